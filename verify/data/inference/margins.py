"""The lines around a table: titles, comments, rules and footers."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from verify.data.cells import clean
from verify.data.inference.header import SAMPLE_ROWS, starts_with_names

_TOTAL = re.compile(r"(grand |sub)?totals?|sum|summe|gesamt|合计|总计|小计|总和", re.IGNORECASE)
_RULE_CHARACTERS = "-=+_:─━ "
_LONGEST_PREAMBLE = 12
_SHAPE_ROWS = 200


class Line(NamedTuple):
    number: int
    cells: Sequence[str]

    @property
    def filled(self) -> list[int]:
        return [position for position, cell in enumerate(self.cells) if clean(cell)]

    @property
    def text(self) -> str:
        return clean(" ".join(self.cells))

    def has_content(self) -> bool:
        """It is neither blank nor a drawn rule."""
        first = next(filter(None, map(clean, self.cells)), "")
        if not first or first.strip(_RULE_CHARACTERS):
            return bool(first)
        return bool(self.text.strip(_RULE_CHARACTERS)) or not re.search("[-=─━]{3}", self.text)


def usual_length(lengths: Iterable[int]) -> int:
    """The commonest length. Lines of one cell count only if there are no others."""
    counts = Counter(length for length in lengths if length > 1)
    return max(counts, key=counts.__getitem__, default=1)


def without_margins(
    lines: list[Line], find_title: bool, spaced: bool
) -> tuple[list[Line], list[Line]]:
    """The table's own lines, and the others. `spaced` says that spaces separate the cells."""
    shape = _Shape(lines[:_SHAPE_ROWS], spaced)
    comments = [line for line in lines if shape.is_comment(line)]
    if comments:
        lines = [line for line in lines if not shape.is_comment(line)]
    start, end = 0, len(lines)
    while find_title and start < end - 1 and shape.is_title(lines[start]):
        start += 1
    if find_title:
        start += shape.preamble(lines[start : start + SAMPLE_ROWS])
    while end > start + 2 and (shape.is_footer(lines[end - 1]) or _is_total_row(lines, end - 1)):
        end -= 1
    return lines[start:end], comments + lines[:start] + lines[end:]


class _Shape:
    """What most lines look like."""

    def __init__(self, sample: Sequence[Line], spaced: bool) -> None:
        self._spaced = spaced
        self._length = usual_length(len(line.cells) for line in sample)
        shapes = [line.filled for line in sample if len(line.cells) == self._length]
        used = Counter(position for shape in shapes for position in shape)
        often = max(used.values()) / 2
        self._columns = sorted(used)
        self._width = max(map(len, shapes))
        self._last = max(position for position, count in used.items() if count >= often)

    def is_comment(self, line: Line) -> bool:
        return len(line.cells) != self._length and line.cells[0].startswith(("#", "//", "%"))

    def is_title(self, line: Line) -> bool:
        if self._spaced:
            return not self._length - 1 <= len(line.cells) <= self._length
        filled = line.filled
        if self._width == 2 and filled[-1] >= self._last:
            return False  # a header over row numbers
        return 2 * len(filled) <= self._width and (len(filled) <= 2 or filled[-1] < self._last)

    def is_footer(self, line: Line) -> bool:
        return self._width > 1 and len(line.filled) == 1 and line.filled[0] < self._last

    def preamble(self, lines: Sequence[Line]) -> int:
        """How many lines to pass over, where names follow a blank or a line of another length."""
        for start, line in enumerate(lines[1:_LONGEST_PREAMBLE], 1):
            before = lines[start - 1]
            regular = len(before.cells) == self._length
            if regular and before.number + 1 == line.number:
                if len(before.filled) == self._width:
                    break
            elif len(line.cells) == self._length and starts_with_names(self._rows(lines[start:])):
                return start
        return 0

    def _rows(self, lines: Sequence[Line]) -> list[list[str]]:
        regular = (line.cells for line in lines if len(line.cells) == self._length)
        return [[cells[position] for position in self._columns] for cells in regular]


def is_total(text: str) -> bool:
    return _TOTAL.fullmatch(clean(text).rstrip(":：")) is not None


def _is_total_row(lines: Sequence[Line], row: int) -> bool:
    position = lines[row].filled[0]
    cell = lines[row].cells[position]
    if not is_total(cell):
        return False

    def recurs(at: int) -> bool:
        return sum(lines[row].cells[at] in line.cells[at : at + 1] for line in lines) > 1

    # No total has a class, while "total" may be a value like "partial".
    last = lines[row].filled[-1]
    return not recurs(position) and not (clean(lines[row].cells[last]).isalpha() and recurs(last))
