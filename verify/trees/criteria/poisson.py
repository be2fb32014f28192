"""Half the mean Poisson deviance, Σ y·ln(y / mean) / n, for targets that are counts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import lcm

from verify.data.table import Continuous
from verify.errors import InputError
from verify.exact import Exact, LogSum, Rational, in_base
from verify.formulas.syntax import Base, Expr, Log, Product, Quotient
from verify.trees.criteria.base import RegressionCriterion
from verify.trees.statistics import Moments
from verify.trees.terms import added, value_formula, weight_formula
from verify.wording import Message


class Poisson(RegressionCriterion):
    name = "poisson"
    logarithmic = True
    degree = 1

    def check_targets(self, targets: Continuous) -> None:
        if targets.values[0] < 0:
            raise InputError(Message("growth.negative count", name=targets.name))

    def admits(self, branches: Sequence[Moments]) -> bool:
        """A leaf with mean 0 would call every other count impossible."""
        return all(branch.total or not branch.weight for branch in branches)

    def impurity(self, moments: Moments) -> Exact:
        terms = [(total, value) for value, total in _totals(moments).items()]
        return _mean_of_logs([*terms, (-moments.total, moments.mean)], moments.weight)

    def decrease(self, branches: Sequence[Moments]) -> Exact:
        """The rows' own terms cancel."""
        weight, total = sum(b.weight for b in branches), sum(b.total for b in branches)
        terms = [(branch.total, branch.mean) for branch in branches]
        return _mean_of_logs([*terms, (-total, Fraction(total, weight or 1))], weight)

    def formula(self, moments: Moments, base: Base) -> Expr:
        terms = (
            Product(
                (
                    value_formula(total),
                    Log(Quotient(value_formula(y), value_formula(moments.mean)), "e"),
                )
            )
            for y, total in _totals(moments).items()
        )
        return Quotient(added(terms), weight_formula(moments.weight))


def _totals(moments: Moments) -> dict[Rational, Rational]:
    """Σw·y for each value above 0."""
    totals: dict[Rational, Rational] = defaultdict(int)
    for _, value, weight in moments.observations():
        if value:
            totals[value] += weight * value
    return totals


def _mean_of_logs(terms: Iterable[tuple[Rational, Rational]], weight: Rational) -> Exact:
    """Σ c·ln(x) / weight over pairs (c, x), with 0·ln 0 = 0."""
    listed = [(Fraction(c, weight), x) for c, x in terms if c]
    scale = lcm(*(c.denominator for c, _ in listed))
    whole = [(int(c * scale), x) for c, x in listed]
    logs = [pair for c, x in whole for pair in ((c, x.numerator), (-c, x.denominator))]
    return in_base(LogSum.of(logs, scale), "e")
