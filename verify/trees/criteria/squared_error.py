"""Least squares, in the three forms that books print. All three rank splits alike, except for the
sample variance."""

from dataclasses import dataclass

from verify.exact import Exact, Rational, exact
from verify.formulas.syntax import Base, Expr, Quotient
from verify.trees.criteria.base import MAX_VALUES_WRITTEN, RegressionCriterion
from verify.trees.quantities import Quantity
from verify.trees.statistics import Moments
from verify.trees.terms import added, less, squared, value_formula, weight_formula, weighted


class SquaredError(RegressionCriterion):
    """Σ (y - mean)²"""

    name = "squared-error"
    synonyms = ("sse", "least-squares")
    impurity_name = Quantity.SQUARED_ERROR
    index_name = Quantity.SPLIT_SQUARED_ERROR
    decrease_name = Quantity.SQUARED_ERROR_DECREASE
    least_squares = True
    is_sum = True
    shown_by_index = True

    def impurity(self, moments: Moments) -> Exact:
        return exact(moments.squared_error)

    def formula(self, moments: Moments, base: Base) -> Expr:
        rows = moments.observations()
        if len(rows) > MAX_VALUES_WRITTEN:
            centre = Quotient(squared(value_formula(moments.total)), weight_formula(moments.weight))
            return less(value_formula(moments.squares), centre)
        # The mean is built for each term, as nodes are told apart by identity.
        return added(
            weighted(weight, squared(less(value_formula(value), self.leaf_working(moments))))
            for _, value, weight in rows
        )


class MeanSquaredError(RegressionCriterion):
    name = "mse"
    synonyms = ("mean-squared-error", "friedman-mse")
    impurity_name = Quantity.MSE
    index_name = Quantity.WEIGHTED_MSE
    decrease_name = Quantity.MSE_DECREASE
    least_squares = True
    shown_by_index = True

    def impurity(self, moments: Moments) -> Exact:
        return exact(moments.squared_error / (moments.weight or 1))

    def formula(self, moments: Moments, base: Base) -> Expr:
        return Quotient(SquaredError().formula(moments, base), weight_formula(moments.weight))


@dataclass(frozen=True)
class Variance(RegressionCriterion):
    """The squared error over n or, for a sample, n - 1. A weight of at most 1 is no sample, and
    has variance 0."""

    name = "variance"
    synonyms = ("variance-reduction",)
    impurity_name = Quantity.VARIANCE
    index_name = Quantity.WEIGHTED_VARIANCE
    decrease_name = Quantity.VARIANCE_DECREASE
    least_squares = True

    variance: str = "population"

    def of(self, moments: Moments) -> Rational:
        divisor = moments.weight - (self.variance == "sample")
        return moments.squared_error / divisor if divisor > 0 else 0

    def impurity(self, moments: Moments) -> Exact:
        return exact(self.of(moments))

    def formula(self, moments: Moments, base: Base) -> Expr:
        divisor = weight_formula(moments.weight)
        if self.variance == "sample":
            if moments.weight <= 1:
                return weight_formula(0)
            divisor = less(divisor, weight_formula(1))
        return Quotient(SquaredError().formula(moments, base), divisor)
