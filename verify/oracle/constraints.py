"""Constraints on splits and values that depend on the way to a node, or on a program's floats."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from verify.exact import Rational
from verify.oracle.allowance import Arithmetic, sum_error
from verify.oracle.given import Search
from verify.oracle.site import Strictness
from verify.trees.criteria.base import RegressionCriterion
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Split
from verify.trees.statistics import Moments, Statistics


class Spread(NamedTuple):
    """An exact number, between the least and the most that a right program can make of it."""

    low: Rational
    exact: Rational
    high: Rational

    def at_most(self, other: "Spread", strictness: Strictness) -> bool:
        return self[1 + strictness] <= other[1 - strictness]


class Corridor(NamedTuple):
    """Where the monotonic constraints above a node keep its predictions."""

    floor: Spread | None = None
    ceiling: Spread | None = None

    def holds(self, value: Spread, strictness: Strictness) -> bool:
        above = not self.floor or self.floor.at_most(value, strictness)
        return above and (not self.ceiling or value.at_most(self.ceiling, strictness))

    def clipped(self, value: Spread) -> Spread:
        if self.floor:
            value = Spread(*map(max, value, self.floor))
        return Spread(*map(min, value, self.ceiling)) if self.ceiling else value


class Monotony:
    """A split on a constrained attribute needs both its values in order and within the corridor,
    which it then divides midway between them."""

    def __init__(self, search: Search, rules: Rules, arithmetic: Arithmetic) -> None:
        self._search, self._criterion, self._arithmetic = search, rules.scoring, arithmetic

    def value(self, statistics: Statistics, sample: Sample) -> Spread:
        """Of a node, or of one side of a split of `sample`."""
        return self._valuer(sample)(statistics)

    def _valuer(self, sample: Sample) -> Callable[[Statistics], Spread]:
        arithmetic, criterion = self._arithmetic, self._criterion
        error = 2 * arithmetic.value(sample) * sample.weight
        exactly = arithmetic.weighs_exactly(sample)
        slack = 0 if exactly else arithmetic.share(sample) * sample.weight

        def value(statistics: Statistics) -> Spread:
            if isinstance(statistics, Moments):
                assert isinstance(criterion, RegressionCriterion)
                weight, true = statistics.weight, criterion.leaf_value(statistics)
                low, high = (true, true) if exactly else criterion.leaf_range(statistics, slack)
            else:
                weight = sum(statistics)
                low = true = high = Fraction(statistics[self._search.rising_class], weight or 1)
            return Spread(low - error / (weight or 1), true, high + error / (weight or 1))

        return value

    def permits(self, corridor: Corridor, sample: Sample) -> Callable[[Split, Strictness], bool]:
        value = self._valuer(sample)

        def permitted(split: Split, strictness: Strictness) -> bool:
            if not (direction := self._search.monotonic.get(split.column.name)):
                return True
            lower, upper = map(value, split.branches[::direction])
            inside = corridor.holds(lower, strictness) and corridor.holds(upper, strictness)
            return inside and lower.at_most(upper, strictness)

        return permitted

    def divided(self, corridor: Corridor, split: Split, sample: Sample) -> list[Corridor]:
        """For each branch. A split that breaks the constraint is wrong once, and binds nothing."""
        direction = self._search.monotonic.get(split.column.name)
        if not (direction and self.permits(corridor, sample)(split, -1)):
            return [corridor] * len(split.branches)
        values = zip(*map(self._valuer(sample), split.branches), strict=True)
        middle = Spread(*(Fraction(sum(pair), 2) for pair in values))
        return [corridor._replace(ceiling=middle), corridor._replace(floor=middle)][::direction]


def positive_sums(sample: Sample, arithmetic: Arithmetic) -> Callable[[Split, Strictness], bool]:
    """Where a side's sum must be above 0, a program may take one that is barely so for 0."""
    error = sum_error(Fraction(len(sample.rows))) * arithmetic.magnitude(sample) * sample.weight

    def permitted(split: Split, strictness: Strictness) -> bool:
        sums = (side.total for side in split.branches if isinstance(side, Moments) and side.weight)
        return strictness < 1 or all(total > error + arithmetic.epsilon for total in sums)

    return permitted
