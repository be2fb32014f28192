"""A tree as if-then rules, one for each leaf."""

from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from verify.exact import Rational
from verify.trees.nodes import Position
from verify.trees.splits import Cut, Grouping, Test
from verify.trees.statistics import Moments

_Condition: TypeAlias = tuple[Test, int]


@dataclass(frozen=True)
class IfThen:
    leaf: Position

    @property
    def conditions(self) -> list[_Condition]:
        """Those on the way to the leaf, less any that a later one implies."""
        kept: list[_Condition] = []
        for later in self.leaf.steps():
            kept = [earlier for earlier in kept if not _implies(later, earlier)] + [later]
        return kept

    @property
    def covered(self) -> Rational:
        """The weight of the training rows that meet the conditions."""
        return self.leaf.sample.weight

    @property
    def right(self) -> Rational:
        """The weight of those that have the rule's class."""
        return self.leaf.sample.counts[self.leaf.node.label]

    @property
    def mean_squared_error(self) -> Fraction:
        moments = self.leaf.sample.statistics
        assert isinstance(moments, Moments)
        offset = moments.mean - Fraction(self.leaf.label)  # a median is not the mean
        return moments.squared_error / moments.weight + offset**2


def _implies(later: _Condition, earlier: _Condition) -> bool:
    (test, branch), (above, taken) = later, earlier
    if test.column is not above.column or (test.gap_branch == branch and above.gap_branch != taken):
        return False
    if isinstance(test, Grouping) and isinstance(above, Grouping):
        return set(test.groups[branch]) <= set(above.groups[taken])
    assert isinstance(test, Cut)
    assert isinstance(above, Cut)
    return branch == taken and not test.unbounded
