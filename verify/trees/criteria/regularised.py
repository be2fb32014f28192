"""Least squares with a penalty on each leaf's value, as in XGBoost.

Give each row the weight h and the target -g/h. Then Σw is Σh and Σw·y is -Σg, so this one criterion
serves every loss, and its decrease is XGBoost's gain.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from verify.exact import Exact, Rational, exact
from verify.formulas.syntax import Base, Expr, Quotient
from verify.trees.criteria.base import RegressionCriterion
from verify.trees.quantities import Quantity
from verify.trees.statistics import Moments, pooled
from verify.trees.terms import Working, added, less, squared, value_formula, weight_formula


@dataclass(frozen=True)
class Regularised(RegressionCriterion):
    """The least that Σw·(y - v)² + λ·v² + 2α·|v| can be made by a leaf's value v."""

    name = "regularised"
    synonyms = ("regularized",)
    is_sum = True

    reg_lambda: Fraction = Fraction(0)
    reg_alpha: Fraction = Fraction(0)

    def _shrunk(self, total: Rational) -> Rational:
        return total - max(-self.reg_alpha, min(total, self.reg_alpha))

    def leaf_value(self, moments: Moments) -> Fraction:
        """
        >>> Regularised(Fraction(1), Fraction(2)).leaf_value(Moments.of([3, 5]))
        Fraction(2, 1)
        """
        weight = moments.weight
        return (
            Fraction(self._shrunk(moments.total), weight + self.reg_lambda)
            if weight
            else Fraction(0)
        )

    def _saved(self, moments: Moments) -> Fraction:
        """Against a leaf of 0. XGBoost calls it a node's score."""
        return self._shrunk(moments.total) * self.leaf_value(moments)

    def impurity(self, moments: Moments) -> Exact:
        return exact(moments.squares - self._saved(moments))

    def decrease(self, branches: Sequence[Moments]) -> Exact:
        """The rows' own squares cancel."""
        whole = pooled(branches)
        assert isinstance(whole, Moments)
        return exact(sum(map(self._saved, branches)) - self._saved(whole))

    def admits(self, branches: Sequence[Moments]) -> bool:
        """One more leaf can cost more than it saves."""
        return self.decrease(branches) >= 0

    def errors(self, moments: Moments) -> Rational:
        return (
            moments.squared_error + moments.weight * (moments.mean - self.leaf_value(moments)) ** 2
        )

    def _terms(self, moments: Moments) -> tuple[Expr, Expr]:
        total, weight = value_formula(moments.total), weight_formula(moments.weight)
        if taken := moments.total - self._shrunk(moments.total):
            total = less(total, value_formula(taken))
        return total, added([weight, value_formula(self.reg_lambda)]) if self.reg_lambda else weight

    def formula(self, moments: Moments, base: Base) -> Expr:
        total, weight = self._terms(moments)
        return less(value_formula(moments.squares), Quotient(squared(total), weight))

    def leaf_working(self, moments: Moments) -> Working:
        formula = Quotient(*self._terms(moments)) if moments.weight else weight_formula(0)
        return Working(formula, exact(self.leaf_value(moments)), Quantity.MEAN)
