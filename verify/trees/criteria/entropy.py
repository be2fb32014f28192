"""Entropy in bits, -Σ p·log2(p), whose decrease is the information gain."""

from collections.abc import Sequence
from typing import ClassVar

from verify.exact import Exact, LogSum
from verify.formulas.syntax import Base, Expr, Log, Negation, Product
from verify.trees.criteria.base import ClassCriterion
from verify.trees.quantities import Quantity
from verify.trees.statistics import Counts, whole_numbers
from verify.trees.terms import added, shares, weight_formula


class Entropy(ClassCriterion):
    name = "entropy"
    synonyms: ClassVar[tuple[str, ...]] = ("gain", "log-loss")
    impurity_name = Quantity.ENTROPY
    index_name = Quantity.CONDITIONAL_ENTROPY
    decrease_name = Quantity.GAIN
    in_bits = logarithmic = True

    def impurity(self, counts: Counts) -> Exact:
        return self.index([counts])

    def index(self, branches: Sequence[Counts]) -> Exact:
        rows = whole_numbers(branches)
        return LogSum.of([term for row in rows for term in _terms(row)], sum(map(sum, rows)) or 1)

    def decrease(self, branches: Sequence[Counts]) -> Exact:
        rows = whole_numbers(branches)
        terms = _terms([sum(column) for column in zip(*rows, strict=True)])
        for row in rows:
            terms += _terms(row, -1)
        return LogSum.of(terms, sum(map(sum, rows)) or 1)

    def formula(self, counts: Counts, base: Base) -> Expr:
        return entropy_formula(counts, Quantity.CLASS_SHARE, base)


def _terms(counts: Sequence[int], sign: int = 1) -> list[tuple[int, int]]:
    """total × entropy = total·log2(total) - Σ n·log2(n)."""
    total = sum(counts)
    return [(sign * total, total), *((-sign * n, n) for n in counts)]


def entropy_formula(weights: Counts, share: Quantity, base: Base) -> Expr:
    """A weight of 0 stays in: 0·log 0 is 0."""
    # Each share is built twice, as nodes are told apart by identity.
    pairs = zip(shares(weights, share), shares(weights, share), strict=True)
    terms = [Product((p, Log(q, base))) for p, q in pairs]
    return Negation(added(terms)) if terms else weight_formula(0)
