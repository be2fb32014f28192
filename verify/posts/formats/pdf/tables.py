"""Lines whose cells stand in columns, with or without rules between them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf

from verify.checking.pages import Box
from verify.posts.formats.pdf.lattices import Cell, Lattice
from verify.posts.formats.pdf.lines import BETWEEN_CELLS, WELL_APART, PrintedLine
from verify.posts.formats.pdf.words import Word, box_of, text_of

_ROW_DISTANCE = 3.2
"""Ems between baselines. Slides pad their rows to about three."""
_HALF_A_LINE = 0.85
"""Cells of one and of two lines are centred on their row, so their baselines lie this close."""
_ITEM = re.compile(r"\(?\w{1,2}[.)、]")


@dataclass(eq=False)
class PrintedTable:
    lines: list[PrintedLine]
    rows: list[list[Cell]]

    def __post_init__(self) -> None:
        self.box = Box.around(line.box for line in self.lines)
        self.order = min(line.order for line in self.lines)


def tables_in(
    lines: Sequence[PrintedLine], lattices: Sequence[Lattice], rules: Sequence[Box]
) -> list[PrintedTable]:
    ruled = list(_ruled_tables(lines, lattices))
    taken = {line for table in ruled for line in table.lines}
    aligned = _alignments([line for line in lines if line not in taken])
    return [*ruled, *(PrintedTable(found.lines, found.rows(rules)) for found in aligned)]


def _ruled_tables(
    lines: Sequence[PrintedLine], lattices: Sequence[Lattice]
) -> Iterator[PrintedTable]:
    free = list(lines)
    for lattice in sorted(lattices, key=lambda lattice: lattice.box.width):
        inside = [line for line in free if all(lattice.box.holds(word.box) for word in line.words)]
        if _is_table(rows := lattice.rows(inside)):
            free = [line for line in free if not lattice.box.holds(line.box)]
            yield PrintedTable(inside, rows)


def _is_table(rows: Sequence[Sequence[Cell]]) -> bool:
    """Rules also frame workings, cross plots, and part a header from rows that have none."""
    cells = [cell for row in rows for cell in row]
    if len(rows) < 2 or len(rows[0]) < 2 or 2 * sum(map(bool, cells)) <= len(cells):
        return False
    has_working = any(cell[1:] and re.search("[=≈]", "".join(map(text_of, cell))) for cell in cells)
    has_unruled_rows = any(2 * sum(len(cell) > 1 for cell in row) > len(row) for row in rows[1:])
    return not has_working and not has_unruled_rows


@dataclass(eq=False)
class _Alignment:
    columns: list[Box] = field(default_factory=list)
    lines: list[PrintedLine] = field(default_factory=list)
    header: list[PrintedLine] = field(default_factory=list)
    """Those of its lines that are known to make one first row."""

    @property
    def box(self) -> Box:
        return Box.around(line.box for line in self.lines)

    def takes(self, line: PrintedLine) -> bool:
        """Whether its cells leave the gutters free. A narrow one may have been a mere space."""
        boxes = list(map(box_of, line.cells))
        met = list(map(self._columns_under, boxes))
        wide = WELL_APART * line.size
        bridged = [pair for indices in met for pair in pairwise(indices)]
        if any(self.columns[a].beside(self.columns[b]) > wide for a, b in bridged):
            return False
        sharing = (
            a.beside(b) for (a, i), (b, j) in pairwise(zip(boxes, met, strict=True)) if {*i} & {*j}
        )
        is_known = 2 * sum(map(bool, met)) > len(boxes)
        is_kept = 2 * len(bridged) < len(self.columns) - 1 or not bridged
        return is_known and is_kept and all(distance < wide for distance in sharing)

    def is_plain_to_see(self) -> bool:
        """The spaces of a few lines of prose may lie under one another by chance."""
        rows = [line for line in self.lines if len(line.cells) > 1]
        gutters = [a.beside(b) / self.lines[0].size for a, b in pairwise(self.columns)]
        if len(rows) == 2:
            return (
                min(len(line.cells) for line in rows) > 2 and min(gutters, default=0) > WELL_APART
            )
        return len(rows) > 2 and max(gutters, default=0) > BETWEEN_CELLS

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

    def rows(self, rules: Sequence[Box]) -> list[list[Cell]]:
        """Where rows are ruled off, only rules part them."""
        lines: list[PrintedLine] = []
        for line in sorted(self.lines, key=lambda line: -line.baseline):
            if lines and lines[-1].baseline - line.baseline < 0.2 * line.size:
                line = PrintedLine([*lines.pop().cells, *line.cells])
            lines.append(line)
        box, header = self.box, min((line.baseline for line in self.header), default=inf)
        levels = [rule.y for rule in rules if -rule.beside(box) > box.width / 2]
        ruled = [any(b.baseline < y < a.baseline for y in levels) for a, b in pairwise(lines)]
        is_ruled = sum(ruled) > max(2, len(ruled) / 4)
        close = [a.baseline - b.baseline < _HALF_A_LINE * b.size for a, b in pairwise(lines)]
        rows = [[[cell] for cell in self.split(lines[0])]]
        for index, line in enumerate(lines[1:]):
            cells = self.split(line)
            hangs = len(line.cells) == 1 and close[index + 1 : index + 2] != [True]
            is_wrapped = not all(cells) and (is_ruled or hangs)
            if line.baseline < header - 1 and (ruled[index] or not (close[index] or is_wrapped)):
                rows.append([[] for _ in cells])
            for parts, cell in zip(rows[-1], cells, strict=True):
                parts.append(cell)
        return [[[part for part in parts if part] for parts in row] for row in rows]


def _alignments(lines: Sequence[PrintedLine]) -> list[_Alignment]:
    free = sorted(lines, key=lambda line: -line.baseline)
    tables = []
    taken: set[PrintedLine] = set()
    for index, line in enumerate(free):
        if line in taken or len(line.cells) < 2 or _is_text(line) or _has_result(line):
            continue
        table = _Alignment()
        table.add(line)
        _grow(table, [other for other in free[index + 1 : index + 600] if other not in taken])
        if table.is_plain_to_see():
            _add_header(
                table, [o for o in reversed(free[max(index - 30, 0) : index]) if o not in taken]
            )
            tables.append(table)
            taken.update(table.lines)
    return tables


def _is_text(line: PrintedLine) -> bool:
    """Equations side by side or lined up, a list's items and lines with leaders are no rows."""
    cells = list(map(text_of, line.cells))
    equations = sum(bool(re.search(r"(?<![<>])[=≈]", cell)) for cell in cells)
    is_item = line.is_item or (len(cells) == 2 and bool(_ITEM.fullmatch(cells[0])))
    is_contents = cells.count(".") > 3
    return (
        is_item or is_contents or equations == len(cells) or any(cell[0] in "=≈" for cell in cells)
    )


def _has_result(line: PrintedLine) -> bool:
    return bool(re.search(r"\) ?[=≈]|(?<![<>])[=≈]-?(?:\d*\.\d|[{(])", text_of(line.words)))


def _grow(table: _Alignment, below: Sequence[PrintedLine]) -> None:
    box, last = table.box, table.lines[0]
    waiting: list[PrintedLine] = []
    """Lone cells: parts of a row if another row follows, or if they hang close under the last."""
    for line in below:
        if line.box.beside(box) > 0:
            continue
        above = waiting[-1] if waiting else last
        if above.baseline - line.baseline > _ROW_DISTANCE * line.size or _is_text(line):
            break
        if not table.takes(line) or not 0.7 < line.size / last.size < 1.4:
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


def _add_header(table: _Alignment, above: Sequence[PrintedLine]) -> None:
    """Names that are wider than their columns crowd one another, or wrap."""
    box, last = table.box, table.lines[0]
    first, *others = ([text_of(cell) for cell in table.split(line)] for line in table.lines)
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
