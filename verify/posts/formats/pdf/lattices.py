"""Tables with a rule around each cell. Their text may wrap and spread as it likes."""

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from verify.checking.pages import Box
from verify.posts.formats.pdf.drawings import Drawings
from verify.posts.formats.pdf.lines import PrintedLine
from verify.posts.formats.pdf.words import Word

Cell: TypeAlias = list[list[Word]]
"""Its lines."""

_DOUBLE_RULE = 3.5
"""Points. Rules that are closer are one border."""
_MOST_CROSSINGS = 40_000
"""More is graph paper."""


@dataclass
class Lattice:
    rules: list[Box]
    uprights: list[Box]

    def __post_init__(self) -> None:
        self.box = Box.around([*self.rules, *self.uprights])

    def rows(self, lines: Sequence[PrintedLine]) -> list[list[Cell]]:
        """A cell that spans columns is given to the first. Empty rows and columns are left out."""
        levels = _borders(rule.y for rule in self.rules)
        columns = _borders(upright.x for upright in self.uprights)
        cells: dict[tuple[int, int], dict[PrintedLine, list[Word]]] = {}
        for line in sorted(lines, key=lambda line: -line.baseline):
            height = line.baseline + 0.3 * line.size
            walls = sorted(wall.x for wall in self.uprights if wall.bottom < height < wall.top)
            for word in line.words:
                passed = bisect(walls, word.box.x)
                column = bisect(columns, walls[passed - 1]) if passed else 0
                place = -bisect(levels, height), column
                cells.setdefault(place, {}).setdefault(line, []).append(word)
        used_rows, used_columns = (sorted({place[axis] for place in cells}) for axis in (0, 1))
        return [[list(cells.get((r, c), {}).values()) for c in used_columns] for r in used_rows]


def _borders(positions: Iterable[float]) -> list[float]:
    borders: list[float] = []
    for position in sorted(positions):
        if not borders or position - borders[-1] > _DOUBLE_RULE:
            borders.append(position)
    return borders


def lattices_in(drawings: Drawings) -> Iterator[Lattice]:
    """Each set of rules that hang together."""
    if len(drawings.rules) * len(drawings.uprights) > _MOST_CROSSINGS:
        return
    free_rules, free_uprights = set(drawings.rules), set(drawings.uprights)
    for first in drawings.uprights:
        if first not in free_uprights:
            continue
        free_uprights.remove(first)
        rules: list[Box] = []
        uprights = [first]
        for upright in uprights:
            for rule in _take_touching(upright, free_rules):
                rules.append(rule)
                uprights += _take_touching(rule, free_uprights)
        if rules:
            yield Lattice(rules, uprights)


def _take_touching(stroke: Box, others: set[Box]) -> list[Box]:
    met = [other for other in others if stroke.beside(other) < 1 and stroke.above(other) < 1]
    others.difference_update(met)
    return met
