"""The values that a formula takes when its parts are rounded before they are used, as by hand.

Where no working is shown, only whole entropies, gains, branch shares and ρ are carried. Carrying
single probabilities as well would excuse real miscounts, such as 0.004 for 0.006.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from decimal import ROUND_DOWN, ROUND_HALF_UP
from enum import Flag, auto
from functools import cache, reduce
from itertools import product
from operator import or_

from verify.checking.alignment import is_fraction
from verify.checking.ranges import Ranges
from verify.exact import Exact, exact
from verify.formulas.evaluation import NoValueError, value_of
from verify.formulas.syntax import (
    Expr,
    Impurity,
    Log,
    Name,
    Negation,
    Part,
    Power,
    Product,
    Quotient,
    Sum,
)
from verify.trees.quantities import IMPURITIES, Quantity
from verify.trees.terms import Working


class Carry(Flag):
    IMPURITIES = auto()
    SHARES = auto()
    GAINS = auto()
    """Inside a ratio or a mean."""
    MEASURES = auto()
    """Split information and the like, inside a larger formula."""
    TERMS = auto()
    """The terms of the outermost sum."""
    PROBABILITIES = auto()
    LOGARITHMS = auto()
    ARGUMENTS = auto()
    """The shares inside logarithms, which a calculator is often given whole."""

    UNSHOWN = IMPURITIES | SHARES | GAINS | MEASURES
    SHOWN = UNSHOWN | TERMS
    ANY = SHOWN | PROBABILITIES | LOGARITHMS | ARGUMENTS


def carried_values(
    formula: Expr,
    places: int,
    allowed: Carry,
    ranges: Ranges,
    printed: Mapping[Expr, Exact] | None = None,
    modes: tuple[str, ...] = (ROUND_HALF_UP, ROUND_DOWN),
) -> Iterator[Exact]:
    """Each kind of part is carried throughout or not at all. `printed` fixes single parts."""
    kinds = {part: kind for part, kind in dict(_kinds(formula)).items() if kind & allowed}
    kinds.pop(formula, None)
    fixed = {part: value for part, value in (printed or {}).items() if part is not formula}

    @cache
    def inside(expr: Expr) -> Carry:
        below = (kinds.get(child, Carry(0)) | inside(child) for child in expr.children())
        return reduce(or_, below, Carry(0))

    @cache
    def value(expr: Expr, mode: str, carried: Carry) -> Exact:
        def given(node: Expr) -> Exact | None:
            if node is expr or node in fixed:
                return fixed.get(node, ranges.symbols.get(node))
            relevant = carried & inside(node)
            inner = value(node, mode if relevant else "", relevant)
            return (
                exact(inner.round(places, mode)) if kinds.get(node, Carry(0)) & carried else inner
            )

        if isinstance(expr, Part) and not carried and not fixed:
            return expr.value
        return value_of(expr, given, ranges.base)

    choices = [(Carry(0), kind) for kind in inside(formula)]
    for mode, chosen in product(modes, product(*choices)):
        carried = reduce(or_, chosen, Carry(0))
        if Carry.ARGUMENTS in carried and Carry.PROBABILITIES in inside(formula) & ~carried:
            continue  # Nobody rounds a share inside its logarithm only.
        with suppress(NoValueError):
            yield value(formula, mode, carried)


def _kinds(formula: Expr) -> Iterator[tuple[Expr, Carry]]:
    """Later entries override earlier ones."""
    for term in _terms(formula.definition if isinstance(formula, Working) else formula):
        yield term, Carry.TERMS
    for node in formula.walk():
        if isinstance(node, Working):
            yield node, _kind_of(node.quantity)
        elif isinstance(node, Log):
            yield node, Carry.LOGARITHMS
            if is_fraction(node.argument):
                yield node.argument, Carry.ARGUMENTS
        elif isinstance(node, Power) and is_fraction(node.base):
            yield node.base, Carry.PROBABILITIES
        elif isinstance(node, Impurity | Name):
            yield node, Carry.IMPURITIES
        elif isinstance(formula, Working):
            continue
        elif isinstance(node, Sum) and any(map(_is_log_term, _terms(node))):
            yield node, Carry.IMPURITIES
        elif isinstance(node, Product):
            kind = Carry.PROBABILITIES if _is_log_term(node) else Carry.SHARES
            yield from ((factor, kind) for factor in node.factors if is_fraction(factor))
        elif isinstance(node, Quotient) and not is_fraction(node):
            yield from ((side, Carry.MEASURES) for side in node.children())


def _kind_of(quantity: Quantity) -> Carry:
    if quantity in IMPURITIES:
        return Carry.IMPURITIES
    if quantity is Quantity.GAIN:
        return Carry.GAINS
    if quantity is Quantity.CLASS_SHARE:
        return Carry.PROBABILITIES
    return Carry.SHARES if quantity in (Quantity.BRANCH_SHARE, Quantity.RHO) else Carry.MEASURES


def _terms(expr: Expr) -> list[Expr]:
    if isinstance(expr, Sum | Negation):
        return [term for child in expr.children() for term in _terms(child)]
    return [expr]


def _is_log_term(term: Expr) -> bool:
    return isinstance(term, Product) and any(isinstance(_terms(f)[0], Log) for f in term.factors)
