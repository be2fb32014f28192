"""Pearson's χ² of a split: how far its class counts lie from those of no association."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from verify.exact import Exact, exact
from verify.formulas.syntax import Product, Quotient
from verify.trees.quantities import Quantity
from verify.trees.statistics import Counts, class_totals
from verify.trees.terms import Working, added, less, squared, weight_formula


@dataclass(frozen=True)
class Contingency:
    """A row for each branch and a column for each class. Empty ones take no part.

    >>> table = Contingency([(3, 4), (6, 1)])
    >>> table.chi_square, table.degrees_of_freedom, table.expected[0]
    (Exact('14/5'), 1, (Fraction(9, 2), Fraction(5, 2)))
    """

    observed: Sequence[Counts]

    @cached_property
    def class_totals(self) -> Counts:
        return class_totals(self.observed)

    @cached_property
    def expected(self) -> tuple[tuple[Fraction, ...], ...]:
        whole = sum(self.class_totals) or 1
        return tuple(
            tuple(Fraction(sum(row) * total, whole) for total in self.class_totals)
            for row in self.observed
        )

    @property
    def degrees_of_freedom(self) -> int:
        branches, classes = sum(map(any, self.observed)), sum(map(bool, self.class_totals))
        return (branches - 1) * (classes - 1) if branches else 0

    def _cells(self) -> list[tuple[int, int]]:
        return [
            (b, k) for b, row in enumerate(self.expected) for k, count in enumerate(row) if count
        ]

    @property
    def chi_square(self) -> Exact:
        pairs = ((self.observed[b][k], self.expected[b][k]) for b, k in self._cells())
        return exact(sum((seen - due) ** 2 / due for seen, due in pairs))

    def expected_working(self, branch: int, label: int) -> Working:
        totals = sum(self.observed[branch]), self.class_totals[label]
        product = Product(tuple(map(weight_formula, totals)))
        formula = Quotient(product, weight_formula(sum(self.class_totals)))
        value = exact(self.expected[branch][label])
        return Working(formula, value, Quantity.EXPECTED_COUNT, branch, label)

    def working(self) -> Working:
        terms = (
            Quotient(
                squared(less(weight_formula(self.observed[b][k]), self.expected_working(b, k))),
                self.expected_working(b, k),
            )
            for b, k in self._cells()
        )
        return Working(added(terms), self.chi_square, Quantity.CHI_SQUARE)
