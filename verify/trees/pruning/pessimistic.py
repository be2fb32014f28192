"""Pessimistic pruning as the books print it. Weka's own is in `error_based`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from verify.exact import Exact, Rational, exact, sqrt
from verify.formulas.syntax import Expr, Negation, Product, Quotient, Root, Sum
from verify.trees.nodes import Position
from verify.trees.pruning.confidence import normal_quantile, rounded
from verify.trees.pruning.subtrees import inner_nodes, leaves_of
from verify.trees.quantities import Quantity
from verify.trees.rules import Rules
from verify.trees.statistics import Counts, class_totals, misclassified
from verify.trees.terms import Working, added, share, squared, value_formula, weight_formula

_BOOK_Z = Fraction(69, 100)
"""What Witten and Frank take for 25%, interpolated in C4.5's table; the quantile is 0.6745."""


def z_of(rules: Rules) -> Fraction:
    """The z that is given, else the book's, else the quantile to the two places of a table."""
    if rules.z is not None:
        return rules.z
    if rules.confidence == Fraction(1, 4):
        return _BOOK_Z
    return Fraction(rounded(normal_quantile(rules.confidence), 2))


def penalised_error(leaves: Sequence[Counts], penalty: Rational) -> Working:
    """Tan's estimate of the error rate: (errors + penalty × leaves) / rows.

    >>> penalised_error([(8, 4), (3, 4), (4, 1), (5, 1)], Fraction(1, 2)).value
    Exact('11/30')
    """
    errors, weight = sum(map(misclassified, leaves)), sum(class_totals(leaves))
    charged = Product((weight_formula(len(leaves)), value_formula(penalty)))
    formula = Quotient(Sum((weight_formula(errors), charged)), weight_formula(weight))
    value = exact(Fraction(errors + penalty * len(leaves), weight))
    return Working(formula, value, Quantity.PESSIMISTIC_ERROR)


def _upper_limit(counts: Counts, z: Fraction) -> Exact:
    n, f = sum(counts), Fraction(misclassified(counts), sum(counts))
    return (f + z * z / (2 * n) + z * sqrt((f - f * f) / n + z * z / (4 * n * n))) / (1 + z * z / n)


def upper_limit(counts: Counts, z: Fraction) -> Working:
    """Witten and Frank's estimate of a leaf's error rate, by the normal approximation.

    >>> upper_limit((4, 2), Fraction("0.69")).value.round(2)
    Decimal('0.47')
    """

    def f() -> Expr:
        return share(misclassified(counts), sum(counts), Quantity.ERROR)

    def n() -> Expr:
        return weight_formula(sum(counts))

    def z_squared_over(*factors: Expr) -> Expr:
        bottom = Product(factors) if len(factors) > 1 else factors[0]
        return Quotient(squared(value_formula(z)), bottom)

    spread = Sum(
        (
            Quotient(f(), n()),
            Negation(Quotient(squared(f()), n())),
            z_squared_over(weight_formula(4), squared(n())),
        )
    )
    width = Product((value_formula(z), Root(spread)))
    top = Sum((f(), z_squared_over(weight_formula(2), n()), width))
    formula = Quotient(top, Sum((weight_formula(1), z_squared_over(n()))))
    return Working(formula, _upper_limit(counts, z), Quantity.ERROR_LIMIT)


def combined_limit(leaves: Sequence[Counts], z: Fraction) -> Working:
    """The `upper_limit` of each leaf that has rows, weighted by their number."""
    if len(leaves) == 1:
        return upper_limit(leaves[0], z)
    weight = sum(class_totals(leaves))
    pairs = [
        (share(sum(counts), weight, Quantity.BRANCH_SHARE), upper_limit(counts, z))
        for counts in leaves
        if any(counts)
    ]
    value = sum((part.value * limit.value for part, limit in pairs), exact(0))
    return Working(added(map(Product, pairs)), value, Quantity.PESSIMISTIC_ERROR)


def pessimistic_error(leaves: Sequence[Counts], rules: Rules) -> Working:
    if rules.pessimistic == "tan":
        return penalised_error(leaves, rules.leaf_penalty)
    return combined_limit(leaves, z_of(rules))


@dataclass(frozen=True, eq=False)
class PessimisticStep:
    """Bottom up: the estimated error rates of a node as a leaf and as it stands."""

    position: Position
    pruned: bool
    """Also where the two are equal."""
    _collapsed: frozenset[Position] = field(repr=False)

    @cached_property
    def leaves(self) -> tuple[Position, ...]:
        """Of its subtree, as pruned so far."""
        below = self.position.children
        return tuple(end for child in below for end in leaves_of(child, self._collapsed))

    @cached_property
    def as_leaf(self) -> Working:
        return pessimistic_error([self.position.sample.counts], self.position.rules)

    @cached_property
    def as_subtree(self) -> Working:
        return pessimistic_error([end.sample.counts for end in self.leaves], self.position.rules)


def prune_pessimistically(root: Position, collapsed: set[Position]) -> list[PessimisticStep]:
    rules, z = root.rules, z_of(root.rules)

    def expected_errors(position: Position) -> Exact:
        counts = position.sample.counts
        if rules.pessimistic == "tan":
            return exact(misclassified(counts) + rules.leaf_penalty)
        return _upper_limit(counts, z) * sum(counts) if any(counts) else exact(0)

    kept: dict[Position, Exact] = {}
    order = sorted(inner_nodes(root, collapsed), key=lambda position: -position.depth)
    for position in order:
        parts = (kept[c] if c in kept else expected_errors(c) for c in position.children)
        below = sum(parts, exact(0))
        if expected_errors(position) <= below:
            collapsed.add(position)
        else:
            kept[position] = below
    final = frozenset(collapsed)
    return [PessimisticStep(position, position in final, final) for position in order]
