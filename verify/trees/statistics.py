"""What is kept of some rows' targets. Statistics add up, and that is all the splitter asks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from math import lcm
from operator import add, sub
from typing import NamedTuple, TypeAlias

from verify.exact import Rational

Counts: TypeAlias = tuple[Rational, ...]
"""The weight of each class, in the order of the target's values."""


class Observation(NamedTuple):
    row: int
    value: Rational
    weight: Rational


@dataclass(frozen=True, slots=True)
class Moments:
    """Σw, Σw·y and Σw·y² of a numeric target."""

    weight: Rational = 0
    total: Rational = 0
    squares: Rational = 0
    source: Callable[[], Iterable[Observation]] = field(default=tuple, compare=False, repr=False)

    @classmethod
    def of(cls, values: Iterable[Rational], weights: Iterable[Rational] | None = None) -> "Moments":
        """
        >>> Moments.of([1, 2, 6])
        Moments(weight=3, total=9, squares=41)
        """
        listed = list(values)
        pairs = zip(listed, [1] * len(listed) if weights is None else weights, strict=True)
        rows = [Observation(row, y, w) for row, (y, w) in enumerate(pairs) if w]
        return cls(
            sum(w for _, _, w in rows),
            sum(w * y for _, y, w in rows),
            sum(w * y * y for _, y, w in rows),
            rows.copy,
        )

    @property
    def mean(self) -> Fraction:
        return Fraction(self.total, self.weight or 1)

    @property
    def squared_error(self) -> Fraction:
        """Σw·(y - mean)²"""
        return self.squares - self.total * self.mean

    def observations(self) -> list[Observation]:
        """The rows themselves, in the table's order, for a median or a working."""
        return sorted(self.source())


Statistics: TypeAlias = Counts | Moments


def weight_of(statistics: Statistics) -> Rational:
    return statistics.weight if isinstance(statistics, Moments) else sum(statistics)


def counts_of(statistics: Statistics) -> Counts:
    assert not isinstance(statistics, Moments), "a numeric target has no classes"
    return statistics


def nothing_like(statistics: Statistics) -> Statistics:
    """The statistics of no rows."""
    return Moments() if isinstance(statistics, Moments) else (0,) * len(statistics)


def class_totals(table: Iterable[Counts]) -> Counts:
    return tuple(map(sum, zip(*table, strict=True)))


def misclassified(counts: Counts) -> Rational:
    """The weight outside the largest class."""
    return sum(counts) - max(counts, default=0)


def pooled(parts: Sequence[Statistics]) -> Statistics:
    """The statistics of all the rows of one or more parts."""
    if len(parts) == 1:
        return parts[0]
    if moments := [part for part in parts if isinstance(part, Moments)]:
        return _moments(class_totals(map(_sums, moments)), moments, slice(None))
    return class_totals(map(counts_of, parts))


def sides(parts: Sequence[Statistics]) -> Iterator[tuple[Statistics, Statistics]]:
    """For each cut between two neighbouring parts: all below it pooled, and all above."""
    moments = [part for part in parts if isinstance(part, Moments)]
    sums = list(map(_sums, parts))
    above = class_totals(sums)
    below: Counts = (0,) * len(above)
    for end, part in enumerate(sums[:-1], 1):
        below, above = tuple(map(add, below, part)), tuple(map(sub, above, part))
        if moments:
            yield _moments(below, moments, slice(end)), _moments(above, moments, slice(end, None))
        else:
            yield below, above


def _sums(part: Statistics) -> Counts:
    return (part.weight, part.total, part.squares) if isinstance(part, Moments) else part


def _moments(sums: Counts, parts: Sequence[Moments], taken: slice) -> Moments:
    weight, total, squares = sums
    return Moments(weight, total, squares, partial(_gather, parts, taken))


def _gather(parts: Sequence[Moments], taken: slice) -> Iterator[Observation]:
    return (observation for part in parts[taken] for observation in part.source())


def whole_numbers(table: Sequence[Sequence[Rational]]) -> list[list[int]]:
    """Class counts scaled to integers, which changes no impurity."""
    scale = lcm(*(n.denominator for row in table for n in row))
    return [[n.numerator * (scale // n.denominator) for n in row] for row in table]
