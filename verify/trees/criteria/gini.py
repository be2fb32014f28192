"""Gini impurity, 1 - Σ p²."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from verify.exact import Exact, exact
from verify.formulas.syntax import Base, Expr
from verify.trees.criteria.base import ClassCriterion
from verify.trees.quantities import Quantity
from verify.trees.statistics import Counts, whole_numbers
from verify.trees.terms import added, less, shares, squared, weight_formula


@dataclass(frozen=True)
class Gini(ClassCriterion):
    name = "gini"
    impurity_name = Quantity.GINI
    index_name = Quantity.GINI_INDEX
    decrease_name = Quantity.GINI_DECREASE
    shown_by_index = True

    gini_missing: str = "decrease"

    @property
    def score(self) -> Quantity:
        return self.index_name if self.gini_missing == "index" else self.decrease_name

    def impurity(self, counts: Counts) -> Exact:
        return self.index([counts])

    def index(self, branches: Sequence[Counts]) -> Exact:
        rows = whole_numbers(branches)
        impure = (Fraction(sum(r) ** 2 - sum(n * n for n in r), sum(r)) for r in rows if any(r))
        return exact(sum(impure, Fraction(0)) / (sum(map(sum, rows)) or 1))

    def formula(self, counts: Counts, base: Base) -> Expr:
        return less(weight_formula(1), added(map(squared, shares(counts, Quantity.CLASS_SHARE))))
