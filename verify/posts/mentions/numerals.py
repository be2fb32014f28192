"""Every decimal that is no part of a working, with what stands around it. No word is understood."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from verify.formulas.parsing import Origin
from verify.formulas.parsing_trace import Traced
from verify.formulas.syntax import Number
from verify.posts.mentions.digits import Digits
from verify.posts.mentions.records import Mention, Result

_DECIMAL = re.compile(r"(?<![A-Za-z\d.])(?:\d{1,3}\.\d{1,20}|\.\d{2,20})(?!\.?\d|e-?\d)(?: ?%)?")
_OPERATOR_BEFORE = re.compile(r"(?:[<>≤≥×*/^+]|(?<![-\s])\s?-|(?<!\S)(?<!-)-(?! )|log\S{0,5}) ?$")
_OPERATOR_AFTER = re.compile(r" ?(?:[×*/^<≤]|[-+] ?[\d(.{]|log)")
_COMPARED_BEFORE = re.compile(r"\.\d{2,20} ?[<>] ?$")
_COMPARED_AFTER = re.compile(r" ?[<>] ?\d?\.\d\d")
_WHOLE = re.compile(r"(?<![A-Za-z\d._^])(?<![_^]\{)(?<![<>≤≥])(?<![<>≤≥] )\d{1,7}(?!\.?\d)")
_MOST_IN_A_ROW = 24
"""A row with more decimals is data."""


class TextRow(NamedTuple):
    """A line, or the cells of a table's row."""

    cells: tuple[Traced, ...]
    block: int
    grid: int | None = None
    is_heading: bool = False


@dataclass(frozen=True, eq=False)
class Numeral:
    number: Number
    digits: Digits
    at: int
    block: int
    grid: int | None
    column: int
    """Its cell or, in a line, its place among the decimals."""
    words: dict[str, str]
    """`lead`, since the decimal before it; `label`, before its row's first; `above`, in its column
    or in the last line without a decimal; and `trail`, up to the next one."""
    result: Result | None = field(repr=False)

    @property
    def line(self) -> int:
        return self.number.place.line if self.number.place else 0

    @property
    def is_compared(self) -> bool:
        return not {self.words["lead"].strip(), self.words["trail"].strip()}.isdisjoint("<>")

    @property
    def is_long(self) -> bool:
        return (self.number.places or 0) > 2


def whole_numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, _WHOLE.findall(text)))


def numerals_of(
    rows: Sequence[TextRow], mentions: Sequence[Mention], origin: Origin
) -> list[Numeral]:
    return list(_Finder(mentions, origin).numerals(rows))


class _Finder:
    def __init__(self, mentions: Sequence[Mention], origin: Origin) -> None:
        self._origin = origin
        results = [mention for mention in mentions if isinstance(mention, Result)]
        self._results = {r.steps[-1].place: r for r in results if isinstance(r.steps[-1], Number)}
        self._workings = sorted((r.at, r.end) for r in results if r.workings)

    def numerals(self, rows: Sequence[TextRow]) -> Iterator[Numeral]:
        line_above, grid, headers = "", None, dict[int, str]()
        for row in rows:
            if row.grid != grid:
                grid, headers = row.grid, {}
            found = list(self._split(row))
            words = [text for text, _, _ in found]
            for index, (lead, column, printed) in enumerate(found[:-1]):
                assert printed
                number = self._origin.number(printed)
                above = line_above if grid is None else headers.get(column, "")
                if (digits := Digits.of(number)) and len(found) <= _MOST_IN_A_ROW:
                    yield Numeral(
                        number,
                        digits,
                        printed.origins[0],
                        row.block,
                        grid,
                        index if grid is None else column,
                        {
                            "lead": lead,
                            "label": words[0],
                            "above": above,
                            "trail": words[index + 1],
                        },
                        self._results.get(number.place),
                    )
            if grid is None and len(found) == 1:
                line_above = words[0]
            for column, cell in enumerate(row.cells):
                if not _DECIMAL.search(cell.text):
                    headers[column] = f"{headers.get(column, '')[-200:]} {cell.text}"

    def _split(self, row: TextRow) -> Iterator[tuple[str, int, Traced | None]]:
        """Each decimal with its cell and the words before it, and then the last words."""
        words = ""
        for column, cell in enumerate(row.cells):
            done = 0
            for found in _DECIMAL.finditer(cell.text) if not row.is_heading else ():
                if self._stands_alone(cell, found):
                    words += self._words(cell[done : found.start()])
                    yield words[-400:], column, cell[slice(*found.span())]
                    words, done = "", found.end()
            words += self._words(cell[done:]) + " ; " * (row.grid is not None)
        yield words[:400], 0, None

    def _stands_alone(self, cell: Traced, found: re.Match[str]) -> bool:
        at = cell.origins[found.start()]
        if (is_result := self._origin.locate(at) in self._results) or self._is_in_a_working(at):
            return is_result
        if _COMPARED_AFTER.match(cell.text, found.end()) or _COMPARED_BEFORE.search(
            cell.text, max(found.start() - 30, 0), found.start()
        ):
            return True
        before = _OPERATOR_BEFORE.search(cell.text, max(found.start() - 10, 0), found.start())
        return not (before or _OPERATOR_AFTER.match(cell.text, found.end()))

    def _words(self, part: Traced) -> str:
        pairs = zip(part.text[-400:], part.origins[-400:], strict=True)
        return "".join(letter for letter, at in pairs if not self._is_in_a_working(at))

    def _is_in_a_working(self, at: int) -> bool:
        after = bisect_right(self._workings, at, key=lambda span: span[0])
        return after > 0 and at <= self._workings[after - 1][1]
