"""The tests that a node can make, and what one does to the node's rows."""

from bisect import bisect_right
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import ClassVar, Self, TypeAlias

from verify.data.table import Column, Continuous, Nominal, Ordinal
from verify.exact import Exact, Rational, decimal_text, exact
from verify.trees.chi_square import Contingency
from verify.trees.criteria.entropy import Entropy
from verify.trees.precision import float32
from verify.trees.quantities import Quantity
from verify.trees.rules import Rules
from verify.trees.statistics import (
    Counts,
    Statistics,
    counts_of,
    nothing_like,
    pooled,
    weight_of,
)

BranchValue: TypeAlias = str | tuple[str, ...]


@dataclass(frozen=True)
class Grouping:
    """One branch per group of a nominal attribute's value codes."""

    column: Nominal
    groups: tuple[tuple[int, ...], ...]
    multiway: bool = False
    gap_branch: int | None = field(default=None, kw_only=True)
    """The one branch that takes rows with a missing value; None shares them out by weight."""

    @classmethod
    def by_value(cls, column: Nominal) -> "Grouping":
        return cls(column, tuple((code,) for code in range(len(column.values))), multiway=True)

    @cached_property
    def _branches(self) -> dict[int, int]:
        return {code: branch for branch, group in enumerate(self.groups) for code in group}

    def branch_of(self, code: int) -> int | None:
        return self._branches.get(code)

    @property
    def fan(self) -> int:
        return len(self.groups)

    def branch_values(self) -> tuple[BranchValue, ...]:
        names = [tuple(self.column.values[code] for code in group) for group in self.groups]
        return tuple(group[0] if self.multiway else group for group in names)


@dataclass(frozen=True)
class Cut:
    """Branch 0 takes values up to the threshold, branch 1 those above."""

    column: Continuous
    threshold: Fraction
    gap_branch: int | None = field(default=None, kw_only=True)
    float32: bool = field(default=False, kw_only=True)
    """A value is rounded to float32 before it is compared."""
    unbounded: bool = field(default=False, kw_only=True)
    """Known against missing: every value takes branch 0. `threshold` is the column's largest."""
    strict: bool = field(default=False, kw_only=True)
    """The threshold itself takes branch 1."""

    fan: ClassVar[int] = 2
    """The number of branches."""

    @classmethod
    def known_or_not(cls, column: Continuous) -> "Cut":
        return cls(column, column.values[len(column.values) - 1], gap_branch=1, unbounded=True)

    def side(self, value: Fraction) -> int:
        if self.unbounded:
            return 0
        top, bottom = (float32(value) if self.float32 else value).as_integer_ratio()
        excess = top * self.threshold.denominator - self.threshold.numerator * bottom
        return int(excess >= 0 if self.strict else excess > 0)

    @cached_property
    def first_above(self) -> int:
        return bisect_right(self.column.values, 0, key=self.side)

    def branch_of(self, code: int) -> int | None:
        return int(code >= self.first_above)

    def branch_values(self) -> tuple[BranchValue, ...]:
        return ("<", ">=") if self.signs == "<≥" else ("<=", ">")

    @property
    def signs(self) -> str:
        """For each branch. An ordinal cut is always written by the last level below it."""
        return "<≥" if self.strict and not isinstance(self.column, Ordinal) else "≤>"


Test: TypeAlias = Grouping | Cut


def threshold_text(cut: Cut) -> str:
    """The whole decimal; for a cut between float32 values, the digits that name its double.

    For an ordinal attribute, the last level below the cut.
    """
    if cut.unbounded:
        return "inf"
    if isinstance(cut.column, Ordinal):
        return cut.column.level_at(cut.threshold - (cut.strict and not cut.threshold % 1))
    return decimal_text(Fraction(repr(float(cut.threshold))) if cut.float32 else cut.threshold)


def branch_text(test: Test, branch: int) -> str:
    """`outlook=sunny`, `income∈{low,high}` or `密度≤0.3815`: the same in every language."""
    name, value = test.column.name, test.branch_values()[branch]
    if isinstance(test, Cut) and not test.unbounded:
        return f"{name}{test.signs[branch]}{threshold_text(test)}"
    if isinstance(test, Cut) or not test.groups[-1]:
        return f"{name}{'≠='[branch]}?"
    return f"{name}={value}" if isinstance(value, str) else f"{name}∈{{{','.join(value)}}}"


@dataclass(frozen=True)
class Split:
    """A test with the statistics of the rows that it sends down each branch."""

    test: Test
    branches: tuple[Statistics, ...]
    missing: Statistics
    """Of the rows that no branch takes whole."""

    @property
    def column(self) -> Column:
        return self.test.column

    @cached_property
    def sizes(self) -> Counts:
        return tuple(map(weight_of, self.branches))

    @cached_property
    def missing_weight(self) -> Rational:
        return weight_of(self.missing)

    @property
    def has_missing(self) -> bool:
        return bool(self.missing_weight)

    @property
    def weight(self) -> Rational:
        """Of the node."""
        return sum(self.sizes) + self.missing_weight

    @cached_property
    def shares(self) -> tuple[Fraction, ...]:
        """Each branch's share of the known weight."""
        known = sum(self.sizes)
        return tuple(Fraction(size, known) for size in self.sizes)

    @property
    def routed(self) -> Statistics:
        """Of all the branches together."""
        return pooled(self.branches)

    @property
    def counts(self) -> tuple[Counts, ...]:
        """`branches`, for a target of classes."""
        return tuple(map(counts_of, self.branches))

    def on_known_rows(self) -> Self:
        return replace(self, missing=nothing_like(self.missing))

    @cached_property
    def rho(self) -> Rational:
        """The known rows' share of the node's weight."""
        return Fraction(sum(self.sizes), self.weight) if self.has_missing else 1

    @cached_property
    def gain(self) -> Exact:
        return self._scaled(Entropy().decrease(self.counts))

    def _scaled(self, value: Exact) -> Exact:
        return value * self.rho if self.has_missing else value

    def outcomes(self, rules: Rules) -> Counts:
        """The weights whose entropy is the split information."""
        if rules.split_info == "unknown-branch" and self.has_missing:
            return (*self.sizes, self.missing_weight)
        return self.sizes

    def measure(self, quantity: Quantity, rules: Rules) -> Exact:
        """Any criterion's index or decrease, the split information, the gain ratio, χ² or ρ.

        A gain ratio needs two outcomes that hold rows. ρ does not scale the decrease of a sum,
        which shrinks with the known rows by itself.
        """
        match quantity:
            case Quantity.GAIN:
                return self.gain
            case Quantity.SPLIT_INFO:
                return Entropy().impurity(self.outcomes(rules))
            case Quantity.GAIN_RATIO:
                return self.gain / self.measure(Quantity.SPLIT_INFO, rules)
            case Quantity.CHI_SQUARE:
                return Contingency(self.counts).chi_square
            case Quantity.RHO:
                return exact(self.rho)
        criterion = rules.criterion_of(quantity)
        if quantity is criterion.index_name:
            index = criterion.index(self.branches)
            return self._scaled(index) if criterion.scales_index else index
        assert quantity is criterion.decrease_name, f"{quantity} is not a measure of a split"
        decrease = criterion.decrease(self.branches)
        return decrease if criterion.is_sum else self._scaled(decrease)

    def decrease(self, rules: Rules) -> Exact:
        """The fall in the rules' own impurity."""
        return self.measure(rules.scoring.decrease_name, rules)
