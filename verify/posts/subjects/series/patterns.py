"""The ways in which a figure may come of what stands around it. None needs a word of ours."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations, permutations
from typing import NamedTuple, TypeAlias

from verify.formulas.syntax import Expr, Negation, Quotient, Sum
from verify.posts.mentions.numerals import Numeral, whole_numbers
from verify.posts.subjects.count_groups import Group
from verify.posts.subjects.count_values import CountedValue
from verify.posts.subjects.tables.candidates import Candidate
from verify.posts.subjects.tables.survey import Query
from verify.trees.quantities import Quantity as Q
from verify.trees.statistics import Counts

OF_A_NODE = (Q.ENTROPY, Q.GINI)
OF_A_SIDE = (Q.CONDITIONAL_ENTROPY, Q.GAIN, Q.GINI_INDEX, Q.GINI_DECREASE)
OF_A_SPLIT = (*OF_A_SIDE, Q.SPLIT_INFO, Q.GAIN_RATIO)
_MOST_COUNTS = 12
"""Four branches of three classes."""
_OPERANDS = 3
"""A ratio may have a weighted sum, or a split information, between it and its gain."""


class Pattern(NamedTuple):
    words: str
    """Those of a numeral that say what it is of; empty where none need say so."""
    form: Hashable


class TableValue(NamedTuple):
    candidate: Candidate
    query: Query
    value: float


class Combination(NamedTuple):
    """A difference or a quotient of two earlier figures."""

    first: Numeral
    second: Numeral
    is_difference: bool

    @property
    def value(self) -> float:
        first, second = self.first.digits.value, self.second.digits.value
        return first - second if self.is_difference else first / second

    @property
    def formula(self) -> Expr:
        first, second = (replace(n.number, place=None) for n in (self.first, self.second))
        return Sum((first, Negation(second))) if self.is_difference else Quotient(first, second)


Value: TypeAlias = CountedValue | TableValue | Combination


def counted_values(numeral: Numeral) -> Iterator[tuple[Pattern, Value]]:
    """By the whole numbers before it."""
    for words, text in numeral.words.items():
        for form, value in _counted(whole_numbers(text)) if words != "trail" else ():
            yield Pattern(words, form), value


def by_a_share(row: Sequence[Numeral]) -> Iterator[tuple[Pattern, Value]]:
    """By the first decimal of its row, as in a table of the entropy against p."""
    shares = (first.number.value for first in row[:1] if not first.is_long)
    for share in (share for share in shares if 0 < share < 1):
        counts = share.numerator, share.denominator - share.numerator
        for quantity in OF_A_NODE:
            yield Pattern("share", quantity), CountedValue(quantity, Group((), given=(counts,)))


@lru_cache(maxsize=1024)
def _counted(numbers: tuple[int, ...]) -> list[tuple[Hashable, CountedValue]]:
    return [
        ((layout, quantity), CountedValue(quantity, Group((), given=counts)))
        for layout, counts in (_layouts(numbers) if 1 < len(numbers) <= _MOST_COUNTS else ())
        if all(map(sum, counts))
        for quantity in (OF_A_SPLIT if counts[1:] else OF_A_NODE)
    ]


def _layouts(numbers: tuple[int, ...]) -> Iterator[tuple[Hashable, tuple[Counts, ...]]]:
    """Classes, or so many of so many, among which a total or a number may stand."""
    size = len(numbers)
    yield ("classes", size), (numbers,)
    for places in combinations(range(size), 2) if size < 4 else ():
        low, high = sorted(numbers[at] for at in places)
        yield ("two", size, places), ((low, high),)
        yield ("part", size, places), ((low, high - low),)
    for skipped in (0, 1) if size > 3 else ():
        own = numbers[skipped:]
        yield ("classes", size, skipped), (numbers[skipped : size - 1 + skipped],)
        for width in (w for w in (2, 3) if len(own) % w == 0 and len(own) > w):
            rows = tuple(own[at : at + width] for at in range(0, len(own), width))
            yield ("branches", skipped, width), rows
            if width == 2:
                yield ("parts", skipped), tuple((min(row), max(row) - min(row)) for row in rows)


def combinations_before(
    numeral: Numeral, earlier: Sequence[Numeral]
) -> Iterator[tuple[Pattern, Value]]:
    """Of the figures to its left or above it; or one of those, taken from a figure further back."""
    earlier = [n for n in earlier if n.digits.significant]
    beside = [n for n in reversed(earlier) if numeral.block - n.block < _OPERANDS]
    above = [n for n in reversed(earlier) if (n.grid, n.column) == (numeral.grid, numeral.column)]
    starts = {n.digits.value: n for n in reversed(earlier)}
    for words, near in ("lead", beside), ("above", above if numeral.grid is not None else []):
        for (i, first), (j, second) in permutations(enumerate(near[:_OPERANDS]), 2):
            yield Pattern(words, (i, "-", j)), Combination(first, second, True)
            yield Pattern(words, (i, "/", j)), Combination(first, second, False)
        for start, first in starts.items() if near else ():
            if first.at < near[0].at and start > near[0].digits.value:
                yield Pattern(words, start), Combination(first, near[0], True)
