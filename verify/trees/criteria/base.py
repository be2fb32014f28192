"""What a criterion must say, and what follows for all of them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, ClassVar

from verify.data.table import Continuous
from verify.exact import Exact, Rational, exact, in_base
from verify.formulas.syntax import Base, Expr, Product, Quotient
from verify.trees.quantities import Quantity
from verify.trees.statistics import Counts, Moments, misclassified, pooled, weight_of
from verify.trees.terms import Working, added, shares, value_formula, weight_formula, weighted

CRITERIA: dict[str, type["Criterion"]] = {}
"""By name. A class that has a name enters itself."""
MAX_VALUES_WRITTEN = 20
"""The working of a node with more rows starts from their sums."""


@dataclass(frozen=True)
class Criterion(ABC):
    """An impurity of a node's statistics, with the leaf that goes with it.

    A subclass's fields are rules, filled in from the rule set's fields of the same names.
    Its methods take `Counts` or, for regression, `Moments`; those of no rows have impurity 0.
    """

    name: ClassVar[str]
    synonyms: ClassVar[tuple[str, ...]] = ()
    impurity_name: ClassVar[Quantity] = Quantity.IMPURITY
    index_name: ClassVar[Quantity] = Quantity.WEIGHTED_IMPURITY
    decrease_name: ClassVar[Quantity] = Quantity.IMPURITY_DECREASE

    regression: ClassVar[bool] = False
    least_squares: ClassVar[bool] = False
    """It measures distances from the mean by their squares."""
    in_bits: ClassVar[bool] = False
    """Its values change with the logarithm's base."""
    logarithmic: ClassVar[bool] = False
    degree: ClassVar[int] = 0
    """Multiplying a numeric target by c multiplies the impurity by c**degree."""
    is_ratio: ClassVar[bool] = False
    """The score is the decrease over the split information."""
    is_root: ClassVar[bool] = False
    """The impurity is a square root, which magnifies a program's rounding near 0."""
    is_sum: ClassVar[bool] = False
    """The impurity is a sum over the rows, not a mean, so branches add up without weights."""
    shown_by_index: ClassVar[bool] = False
    """Books take the lowest index, which without missing values is the highest decrease."""

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            CRITERIA[cls.name] = cls

    @classmethod
    def quantities(cls) -> tuple[Quantity, Quantity, Quantity]:
        return cls.impurity_name, cls.index_name, cls.decrease_name

    @abstractmethod
    def impurity(self, statistics: Any) -> Exact: ...

    @abstractmethod
    def formula(self, statistics: Any, base: Base) -> Expr:
        """The impurity of some rows, with their numbers put in."""

    @abstractmethod
    def leaf_value(self, statistics: Any) -> Rational:
        """The number that a leaf predicts, or the code of its first most frequent class."""

    @abstractmethod
    def errors(self, statistics: Any) -> Rational:
        """What that leaf gets wrong on its own rows: their weight, or the sum of their losses."""

    @abstractmethod
    def is_pure(self, statistics: Any) -> bool: ...

    def check_targets(self, targets: Continuous) -> None:  # noqa: B027  (most take any)
        """Raises where a numeric target is not of the kind that this can measure."""

    def admits(self, branches: Sequence[Any]) -> bool:
        """Whether a split into these may be a candidate."""
        return True

    def index(self, branches: Sequence[Any]) -> Exact:
        """The impurity that is left in the branches."""
        left = sum(map(self.mass, branches), exact(0))
        return left if self.is_sum else left / (sum(map(weight_of, branches)) or 1)

    def decrease(self, branches: Sequence[Any]) -> Exact:
        return self.impurity(pooled(branches)) - self.index(branches)

    def mass(self, statistics: Any) -> Exact:
        """The impurity as a sum over the rows."""
        impurity = self.impurity(statistics)
        return impurity if self.is_sum else impurity * weight_of(statistics)

    @property
    def score(self) -> Quantity:
        """What ranks the attributes."""
        return self.decrease_name

    @property
    def cut_score(self) -> Quantity:
        """What ranks the splits of one attribute."""
        return self.score

    @property
    def filters_by_mean(self) -> bool:
        """Only attributes with at least the mean gain may win."""
        return False

    @property
    def scales_index(self) -> bool:
        """With missing values ρ multiplies the index too, and the lowest product wins."""
        return self.score is self.index_name

    def working(self, statistics: Any, base: Base = 2) -> Working:
        value = self.impurity(statistics)
        formula = self.formula(statistics, base) if weight_of(statistics) else weight_formula(0)
        return Working(formula, in_base(value, base) if self.in_bits else value, self.impurity_name)

    def index_formula(self, branches: Sequence[Any], base: Base = 2) -> Expr:
        """Branches without rows are left out."""
        parts = shares(tuple(map(weight_of, branches)), Quantity.BRANCH_SHARE)
        impurities = [
            (part, replace(self.working(branch, base), branch=part.branch))
            for part, branch in zip(parts, branches, strict=False)
            if weight_of(branch)
        ]
        return added(pair[1] if self.is_sum else Product(pair) for pair in impurities)


class ClassCriterion(Criterion):
    """A leaf holds the majority class."""

    def leaf_value(self, counts: Counts) -> int:
        return counts.index(max(counts))

    def errors(self, counts: Counts) -> Rational:
        return misclassified(counts)

    def is_pure(self, counts: Counts) -> bool:
        return sum(map(bool, counts)) <= 1


class RegressionCriterion(Criterion):
    """Unless a subclass says otherwise, a leaf holds the mean and errs by squares."""

    regression = True
    degree = 2

    def leaf_value(self, moments: Moments) -> Fraction:
        return moments.mean

    def leaf_range(self, moments: Moments, slack: Rational = 0) -> tuple[Rational, Rational]:
        """The ends of the values that are as good, if sums of weights may be off by `slack`."""
        return self.leaf_value(moments), self.leaf_value(moments)

    def leaf_working(self, moments: Moments) -> Working:
        rows = moments.observations()
        total = value_formula(moments.total)
        if len(rows) <= MAX_VALUES_WRITTEN:
            total = added(weighted(row.weight, value_formula(row.value)) for row in rows)
        mean = Quotient(total, weight_formula(moments.weight)) if rows else total
        return Working(mean, exact(moments.mean), Quantity.MEAN)

    def errors(self, moments: Moments) -> Rational:
        return moments.squared_error

    def is_pure(self, moments: Moments) -> bool:
        return moments.weight * moments.squares == moments.total * moments.total
