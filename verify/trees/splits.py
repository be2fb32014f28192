"""The tests that a node can make, and what one does to the node's rows."""

from bisect import bisect_right
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import ClassVar, TypeAlias

from verify.data.table import Column, Continuous, Nominal
from verify.exact import Exact, Rational, decimal_text, exact
from verify.trees import measures
from verify.trees.measures import Counts
from verify.trees.precision import float32
from verify.trees.quantities import Quantity
from verify.trees.rules import Rules

BranchValue: TypeAlias = str | tuple[str, ...]


@dataclass(frozen=True)
class Grouping:
    """One branch per group of a nominal attribute's value codes."""

    column: Nominal
    groups: tuple[tuple[int, ...], ...]
    multiway: bool = False
    gap_branch: int | None = field(default=None, kw_only=True)
    """The one branch that takes rows with a gap; None shares them out by weight."""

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

    fan: ClassVar[int] = 2
    """The number of branches."""

    @classmethod
    def known_or_not(cls, column: Continuous) -> "Cut":
        return cls(column, column.values[len(column.values) - 1], gap_branch=1, unbounded=True)

    def side(self, value: Fraction) -> int:
        if self.unbounded:
            return 0
        top, bottom = (float32(value) if self.float32 else value).as_integer_ratio()
        return int(top * self.threshold.denominator > self.threshold.numerator * bottom)

    @cached_property
    def first_above(self) -> int:
        return bisect_right(self.column.values, 0, key=self.side)

    def branch_of(self, code: int) -> int | None:
        return int(code >= self.first_above)

    def branch_values(self) -> tuple[BranchValue, ...]:
        return "<=", ">"


Test: TypeAlias = Grouping | Cut


def threshold_text(cut: Cut) -> str:
    """The whole decimal; for a cut between float32 values, the digits that name its double."""
    if cut.unbounded:
        return "inf"
    return decimal_text(Fraction(repr(float(cut.threshold))) if cut.float32 else cut.threshold)


def branch_text(test: Test, branch: int) -> str:
    """`outlook=sunny`, `income∈{low,high}` or `密度≤0.3815`: the same in every language."""
    name, value = test.column.name, test.branch_values()[branch]
    if isinstance(test, Cut) and not test.unbounded:
        return f"{name}{'≤>'[branch]}{threshold_text(test)}"
    if isinstance(test, Cut) or not test.groups[-1]:
        return f"{name}{'≠='[branch]}?"
    return f"{name}={value}" if isinstance(value, str) else f"{name}∈{{{','.join(value)}}}"


@dataclass(frozen=True)
class Split:
    """A test with the class weights that it sends down each branch."""

    test: Test
    counts: tuple[Counts, ...]
    unknown: Counts
    """Class weights of the rows that no branch takes whole."""

    @property
    def column(self) -> Column:
        return self.test.column

    @cached_property
    def sizes(self) -> Counts:
        return tuple(map(sum, self.counts))

    @cached_property
    def shares(self) -> tuple[Fraction, ...]:
        """Each branch's share of the known weight."""
        known = sum(self.sizes)
        return tuple(Fraction(size, known) for size in self.sizes)

    @property
    def known(self) -> Counts:
        return measures.class_totals(self.counts)

    @cached_property
    def rho(self) -> Rational:
        """The known rows' share of the node's weight."""
        if not any(self.unknown):
            return 1
        return Fraction(sum(self.sizes), sum(self.sizes) + sum(self.unknown))

    @cached_property
    def gain(self) -> Exact:
        return self._scaled(measures.gain(self.counts))

    def _scaled(self, value: Exact) -> Exact:
        return value * self.rho if any(self.unknown) else value

    def outcomes(self, rules: Rules) -> Counts:
        """The weights whose entropy is the split information."""
        if rules.split_info == "unknown-branch" and any(self.unknown):
            return (*self.sizes, sum(self.unknown))
        return self.sizes

    def measure(self, quantity: Quantity, rules: Rules) -> Exact:
        """Any of `SPLIT_MEASURES`, or ρ. A gain ratio needs two outcomes that hold rows."""
        match quantity:
            case Quantity.GAIN:
                return self.gain
            case Quantity.CONDITIONAL_ENTROPY:
                return measures.conditional_entropy(self.counts)
            case Quantity.SPLIT_INFO:
                return measures.entropy(self.outcomes(rules))
            case Quantity.GAIN_RATIO:
                return self.gain / self.measure(Quantity.SPLIT_INFO, rules)
            case Quantity.GINI_INDEX:
                index = measures.gini_index(self.counts)
                return self._scaled(index) if rules.gini_missing == "index" else index
            case Quantity.GINI_DECREASE:
                return self._scaled(measures.gini(self.known) - measures.gini_index(self.counts))
            case Quantity.ERROR_INDEX:
                return measures.error_index(self.counts)
            case Quantity.ERROR_DECREASE:
                return self._scaled(measures.error(self.known) - measures.error_index(self.counts))
            case Quantity.RHO:
                return exact(self.rho)
        raise ValueError(f"{quantity} is not a measure of a split")
