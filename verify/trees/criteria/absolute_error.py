"""The mean absolute error about the median, which needs the values and not only their sums."""

from bisect import bisect_left, bisect_right
from fractions import Fraction
from itertools import accumulate

from verify.exact import Exact, Rational, exact
from verify.formulas.syntax import Base, Expr, Quotient
from verify.trees.criteria.base import MAX_VALUES_WRITTEN, RegressionCriterion
from verify.trees.quantities import Quantity
from verify.trees.statistics import Moments
from verify.trees.terms import Working, added, less, value_formula, weight_formula, weighted


def medians(moments: Moments, slack: Rational = 0) -> tuple[Rational, Rational]:
    """The least and the greatest number with at most (weight + slack) / 2 on either side.

    >>> medians(Moments.of([1, 2, 6, 7])), medians(Moments.of([1, 2, 6], [1, 1, 3]))
    ((2, 6), (6, 6))
    """
    rows = sorted((row.value, row.weight) for row in moments.source())
    if not rows:
        return 0, 0
    doubled = list(accumulate(2 * weight for _, weight in rows))
    low = bisect_left(doubled, moments.weight - slack)
    high = bisect_right(doubled, moments.weight + slack, hi=len(rows) - 1)
    return rows[low][0], rows[high][0]


class AbsoluteError(RegressionCriterion):
    name = "absolute-error"
    synonyms = ("mae",)
    impurity_name = Quantity.MAE
    index_name = Quantity.WEIGHTED_MAE
    decrease_name = Quantity.MAE_DECREASE
    shown_by_index = True
    degree = 1

    def leaf_value(self, moments: Moments) -> Fraction:
        return Fraction(sum(medians(moments)), 2)

    def leaf_range(self, moments: Moments, slack: Rational = 0) -> tuple[Rational, Rational]:
        return medians(moments, slack)

    def leaf_working(self, moments: Moments) -> Working:
        low, high = medians(moments)
        formula = value_formula(low)
        if low < high:
            formula = Quotient(added([formula, value_formula(high)]), weight_formula(2))
        return Working(formula, exact(Fraction(low + high, 2)), Quantity.MEDIAN)

    def errors(self, moments: Moments) -> Rational:
        median = medians(moments)[0]
        return sum(w * (y - median if y > median else median - y) for _, y, w in moments.source())

    def impurity(self, moments: Moments) -> Exact:
        return exact(Fraction(self.errors(moments), moments.weight or 1))

    def formula(self, moments: Moments, base: Base) -> Expr:
        rows, weight = moments.observations(), weight_formula(moments.weight)
        if len(rows) > MAX_VALUES_WRITTEN:
            return Quotient(value_formula(self.errors(moments)), weight)
        median = self.leaf_value(moments)

        def distance(value: Rational) -> Expr:
            ends = value_formula(value), self.leaf_working(moments)
            return less(*(ends if value >= median else ends[::-1]))

        return Quotient(added(weighted(row.weight, distance(row.value)) for row in rows), weight)
