"""Steps that parse, but not as what their author meant. They are left unread."""

import math
from collections import Counter
from dataclasses import replace
from fractions import Fraction

from verify.formulas.shapes import is_figure, is_plain, rebuilt, roughly, terms_of
from verify.formulas.syntax import Expr, Impurity, Number, Power, Product, Quotient, Sum

CLOSE = 0.01
"""Within this, a parse gives a result: hand calculation at two places is off by no more."""


def is_misleading(step: Expr, last: Expr) -> bool:
    """`last` is the chain's last step."""
    value, result = roughly(step), roughly(last)
    if is_figure(step) or not is_plain(last) or not abs(value - result) >= CLOSE:
        return False
    # `176 × 0.918` is 6/17 × 0.918 as copied from a page, and `105/105+39` lacks its brackets.
    if abs(result) <= 5 and abs(value) > 10 and not isinstance(step, Quotient):
        return True
    if isinstance(step, Impurity) and not all(map(_are_counts_or_shares, step.groups)):
        return True
    if any(abs(other - result) < CLOSE / 4 for other in _other_meanings(step)):
        return True
    return any(abs(roughly(rebuilt(step, mend)) - result) < CLOSE for mend in _MENDS)


def _are_counts_or_shares(group: tuple[Expr, ...]) -> bool:
    """In `Gini(0, 2.45)` they are a feature and a threshold, and in `Ent(1, 2, 3, 5)` rows."""
    values = list(map(roughly, group))
    if values[3:] and values == sorted(set(values)) and values[0] >= 1:
        return False
    return all(value % 1 == 0 for value in values) or abs(sum(values) - 1) < 2 * CLOSE


def _other_meanings(step: Expr) -> list[float]:
    match step:
        case Quotient(top=Number(places=None) as top, bottom=Number(places=None) as bottom):
            # `a 70/30 split = 0.881`
            return [roughly(Impurity("", name, ((top, bottom),))) for name in ("entropy", "gini")]
        case Impurity(groups=(group,)) if group[1:]:
            # The arguments may be the rows' labels, or the base may be the number of classes.
            others = _inequalities(list(map(roughly, group))) if step.measure == "gini" else []
            return [roughly(tallied(step)), roughly(step, len(group)), *others]
    return []


def tallied(call: Impurity) -> Impurity:
    """With the arguments of its one group taken for labels, and counted."""
    times = Counter(map(roughly, call.groups[0])).values()
    return replace(call, groups=(tuple(map(Number.exact, times)),))


def _inequalities(incomes: list[float]) -> list[float]:
    """The economists' Gini coefficient, of a population and of a sample."""
    size, total = len(incomes), sum(incomes)
    spread = sum((2 * rank - size + 1) * income for rank, income in enumerate(sorted(incomes)))
    return [spread / (rows * total) for rows in (size, size - 1)] if total else []


def _with_squares(node: Expr) -> Expr:
    """`1 - 0.62 - 0.42`, `1 - 3/5^2 - 2/5^2` and `1 - (3/5)*2 - (2/5)*2` all come to 0.48."""
    if not isinstance(node, Sum):
        return node
    (_, first), *others = terms_of(node)
    shares = [_without_square(term) for _, term in others]
    if roughly(first) != 1 or not abs(sum(shares) - 1) < 2 * CLOSE:
        return node
    return Number("", Fraction(1 - sum(share**2 for share in shares)))


def _with_fractions_divided(node: Expr) -> Expr:
    """`2/14 ÷ 5/14`."""
    match node:
        case Quotient(top=Quotient(top=Quotient() as first, bottom=top), bottom=bottom):
            return Quotient(first, Quotient(top, bottom))
    return node


def _with_coefficient(node: Expr) -> Expr:
    """A whole number before a stacked fraction may multiply it."""
    match node:
        case Product(factors=(Sum(terms=(Number(), Quotient()) as parts), *others)):
            return Product((*parts, *others))
    return node


_MENDS = _with_squares, _with_fractions_divided, _with_coefficient


def _without_square(term: Expr) -> float:
    match term:
        case Quotient(top=top, bottom=Power(base=bottom)):
            return roughly(Quotient(top, bottom))
        case Product(factors=(share, Number(text="2"))):
            return roughly(share)
        case Number(text=text, value=value, places=places) if places and text.endswith("2"):
            return float(value) - 2 * 10.0**-places
    return math.nan
