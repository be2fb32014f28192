"""Lines whose cells stand in columns, with or without rules between them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from verify.checking.pages import Box
from verify.posts.formats.pdf.lines import PrintedLine
from verify.posts.formats.pdf.words import Word, box_of

_ROW_DISTANCE = 3.2
_HALF_A_LINE = 0.85
"""Cells of one and of two lines are centred on their row, so their baselines lie this close."""
_ITEM = re.compile(r"\(?\w{1,2}[.)、]")


@dataclass(eq=False)
class PrintedTable:
    columns: list[Box] = field(default_factory=list)
    lines: list[PrintedLine] = field(default_factory=list)
    header: list[PrintedLine] = field(default_factory=list)
    """Those of its lines that are known to make one first row."""

    @property
    def box(self) -> Box:
        return Box.around(line.box for line in self.lines)

    def takes(self, cells: Sequence[list[Word]]) -> bool:
        """Whether each cell keeps to one column, and has it alone."""
        met = [self._columns_under(box_of(cell)) for cell in cells]
        used = [column for columns in met for column in columns]
        is_known = 2 * len(used) > len(cells) or not self.columns
        return is_known and max(map(len, met)) < 2 and len(set(used)) == len(used)

    def add(self, line: PrintedLine) -> None:
        self.lines.append(line)
        for box in map(box_of, line.cells):
            met = [self.columns.pop(index) for index in reversed(self._columns_under(box))]
            self.columns = sorted([*self.columns, Box.around([box, *met])])

    def _columns_under(self, box: Box) -> list[int]:
        return [index for index, column in enumerate(self.columns) if column.beside(box) < 0]

    def split(self, line: PrintedLine) -> list[list[Word]]:
        """Its words by the column that is nearest."""
        cells: list[list[Word]] = [[] for _ in self.columns]
        for cell in line.cells:
            for word in cell:
                box = word.box if len(self._columns_under(box_of(cell))) > 1 else box_of(cell)
                distances = [column.beside(box) for column in self.columns]
                cells[distances.index(min(distances))].append(word)
        return cells

    def rows(self, rules: Sequence[Box]) -> list[list[list[list[Word]]]]:
        """For each cell of each row, its lines. Where rows are ruled off, only rules part them."""
        lines = sorted(self.lines, key=lambda line: -line.baseline)
        box = self.box
        levels = [rule.y for rule in rules if -rule.beside(box) > box.width / 2]
        pairs = list(pairwise(lines))
        ruled = [any(b.baseline < y < a.baseline for y in levels) for a, b in pairs]
        is_ruled = sum(ruled) > max(1, len(pairs) / 3)
        rows = [[[cell] for cell in self.split(lines[0])]]
        for (above, line), has_rule in zip(pairs, ruled, strict=True):
            cells = self.split(line)
            distance = (above.baseline - line.baseline) / line.size
            is_wrapped = not all(cells) and (is_ruled or len(line.cells) == 1)
            is_same = not has_rule and (distance < _HALF_A_LINE or is_wrapped)
            if not (is_same or line in self.header):
                rows.append([[] for _ in cells])
            for parts, cell in zip(rows[-1], cells, strict=True):
                parts.append(cell)
        return [[[part for part in parts if part] for parts in row] for row in rows]


def tables_in(lines: Sequence[PrintedLine]) -> list[PrintedTable]:
    free = sorted(lines, key=lambda line: -line.baseline)
    tables = []
    taken: set[PrintedLine] = set()
    for index, line in enumerate(free):
        if line in taken or len(line.cells) < 2 or _is_text(line) or _has_result(line):
            continue
        table = PrintedTable()
        table.add(line)
        _grow(table, [other for other in free[index + 1 : index + 600] if other not in taken])
        full = [line for line in table.lines if len(line.cells) > 1]
        if len(full) > 2 or (len(full) == 2 and min(len(line.cells) for line in full) > 2):
            _add_header(
                table, [o for o in reversed(free[max(index - 30, 0) : index]) if o not in taken]
            )
            tables.append(table)
            taken.update(table.lines)
    return tables


def _is_text(line: PrintedLine) -> bool:
    """Equations side by side or lined up, and the items of a list, are no rows."""
    cells = list(map(_text, line.cells))
    equations = sum(bool(re.search(r"(?<![<>])[=≈]", cell)) for cell in cells)
    is_item = line.is_item or (len(cells) == 2 and bool(_ITEM.fullmatch(cells[0])))
    return is_item or equations == len(cells) or any(cell[0] in "=≈" for cell in cells)


def _has_result(line: PrintedLine) -> bool:
    return bool(re.search(r"\) ?[=≈]|(?<![<>])[=≈]-?(?:\d*\.\d|[{(])", _text(line.words)))


def _grow(table: PrintedTable, below: Sequence[PrintedLine]) -> None:
    box, last = table.box, table.lines[0]
    waiting: list[PrintedLine] = []
    """Lone cells: parts of a row if another row follows, or if they hang close under the last."""
    for line in below:
        if line.box.beside(box) > 0:
            continue
        above = waiting[-1] if waiting else last
        if above.baseline - line.baseline > _ROW_DISTANCE * line.size or _is_text(line):
            break
        if not table.takes(line.cells) or not 0.7 < line.size / last.size < 1.4:
            break
        is_close = last.baseline - line.baseline < _HALF_A_LINE * line.size
        if len(line.cells) == 1 and not is_close:
            if above.baseline - line.baseline > 1.45 * line.size:
                break
            waiting.append(line)
            continue
        for part in (*waiting, line):
            table.add(part)
        box, last, waiting = Box.around([box, line.box]), line, []


def _add_header(table: PrintedTable, above: Sequence[PrintedLine]) -> None:
    """Names that are wider than their columns crowd one another, or wrap."""
    box, last = table.box, table.lines[0]
    first, *others = ([_text(cell) for cell in table.split(line)] for line in table.lines)
    lacks_header = any(a and a == b for row in others for a, b in zip(first, row, strict=True))
    lacks_header |= all(re.search(r"\d", cell) for cell in first[1:])
    header: list[PrintedLine] = []
    named = {0}
    for line in (line for line in above if line.box.beside(box) < 0):
        distance = (line.baseline - last.baseline) / last.size
        margin = 4 * line.size
        is_within = box.left - margin < line.box.left and line.box.right < box.right + margin
        cells = table.split(line)
        is_sentence = line.words[-1].text[-1] in ":：.。" or max(map(len, cells)) > 3
        is_sought = lacks_header and len(named) < len(cells) and distance < 2.2
        if not is_within or is_sentence or not (distance < _HALF_A_LINE or is_sought):
            break
        header.append(line)
        named.update(index for index, cell in enumerate(cells) if cell)
        last = line
    if not lacks_header or len(named) == len(table.columns):
        table.header = header if lacks_header else [*header, table.lines[0]]
        table.lines += header


def _text(words: Sequence[Word]) -> str:
    return "".join(word.text for word in words)
