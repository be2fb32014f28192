"""The misclassification rate, 1 - max p."""

from collections.abc import Sequence
from fractions import Fraction

from verify.exact import Exact, exact
from verify.formulas.syntax import Base, Expr
from verify.trees.criteria.base import ClassCriterion
from verify.trees.quantities import Quantity
from verify.trees.statistics import Counts
from verify.trees.terms import less, shares, weight_formula


class Misclassification(ClassCriterion):
    name = "error"
    synonyms = ("misclassification",)
    impurity_name = Quantity.ERROR
    index_name = Quantity.ERROR_INDEX
    decrease_name = Quantity.ERROR_DECREASE
    shown_by_index = True

    def impurity(self, counts: Counts) -> Exact:
        return self.index([counts])

    def index(self, branches: Sequence[Counts]) -> Exact:
        return exact(Fraction(sum(map(self.errors, branches)), sum(map(sum, branches)) or 1))

    def formula(self, counts: Counts, base: Base) -> Expr:
        largest = shares(counts, Quantity.CLASS_SHARE)[self.leaf_value(counts)]
        return less(weight_formula(1), largest)
