"""Which part of a reference formula each figure in a printed step stands for.

The reference is our own working, or an earlier step of the source. Sums and products match in any
order, terms that are zero may be left out, and any part may be given by its value. A matching
counts only if the step, with the reference's values put in, has the reference's value: so a figure
is never blamed for a formula that is merely arranged in another way.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, product
from math import gcd
from typing import NamedTuple

from verify.checking.ranges import Ranges
from verify.checking.slips import with_short_decimals_exact
from verify.formulas.syntax import (
    Expr,
    Log,
    Name,
    Negation,
    Number,
    Part,
    Power,
    Product,
    Quotient,
    Sum,
)

_MAX_TERMS = 40
_MAX_EXPANSIONS = 16
_MAX_COMPARISONS = 100_000
"""Past these sizes a step is judged whole, which is as right and only less precise."""
# Costs only rank the possible matchings.
_WHOLE, _DROPPED, _NEAR, _SYMBOL, _MISFIT = 2, 4, 8, 10, 20


class Pair(NamedTuple):
    """`printed` should equal `sign` × `reference`."""

    printed: Expr
    reference: Expr
    sign: int = 1


@dataclass(frozen=True)
class _Match:
    cost: int
    pairs: tuple[tuple[Expr, Expr], ...] = ()
    misfits: int = 0
    dropped: int = 0

    def __add__(self, other: "_Match") -> "_Match":
        return _Match(
            self.cost + other.cost,
            self.pairs + other.pairs,
            self.misfits + other.misfits,
            self.dropped + other.dropped,
        )


def is_fraction(expr: Expr) -> bool:
    """5/14, or (4+2/3)/(5+2/3): one figure, though written with several integers."""
    return isinstance(expr, Quotient) and all(
        isinstance(node, Quotient | Sum) or (isinstance(node, Number) and node.places is None)
        for node in expr.walk()
    )


def align(
    step: Expr,
    reference: Expr,
    ranges: Ranges,
    believed: Callable[[Expr, Expr], bool] = lambda printed, reference: False,
) -> list[Pair]:
    """`believed` says that a wrong figure is what the source took that part to be before."""
    whole = [Pair(step, reference)]
    if isinstance(_unsigned(step), Number):
        return whole
    if len(list(step.walk())) * len(list(reference.walk())) > _MAX_COMPARISONS:
        return whole
    found = _Matcher(ranges, believed).match(step, reference)
    pairs = [
        Pair(printed, part, ranges.sign(printed) * ranges.sign(part))
        for printed, part in found.pairs
        if ranges.face(part) is not None
    ]
    if not ranges.holds_with(step, pairs, reference):
        return whole
    # Errors that cancel are less likely than terms that were regrouped.
    regrouped = found.misfits + bool(found.misfits and found.dropped) > 1
    is_equal = regrouped and ranges.overlap(with_short_decimals_exact(step), reference)
    return whole if is_equal else pairs


class _Matcher:
    """Matches up to sign; `align` then tests the signs all at once."""

    def __init__(self, ranges: Ranges, believed: Callable[[Expr, Expr], bool]) -> None:
        self._ranges, self._believed = ranges, believed
        self.match = cache(self._best)

    def _best(self, printed: Expr, reference: Expr) -> _Match:
        printed = _unsigned(printed)
        options = [self._as_whole(printed, reference), *self._by_structure(printed, reference)]
        return min(options, key=lambda option: option.cost)

    def _as_whole(self, printed: Expr, reference: Expr) -> _Match:
        pairs, size = ((printed, reference),), _figures(printed)
        if self._ranges.loose(printed) is None or self._ranges.loose(reference) is None:
            return _Match(_SYMBOL * size + (_MISFIT * size if size > 1 else 0), pairs)
        strict = with_short_decimals_exact(printed) if size > 1 else printed
        if self._ranges.overlap_in_size(strict, reference):
            if _is_unreduced(printed) and isinstance(_opened(reference), Sum):
                return _Match(_NEAR + 1, pairs)  # 5/10 is a share, though an impurity be 0.5.
            # Dearer than one misfit among many figures, which a wide range could hide.
            return _Match((_WHOLE + _MISFIT) * (size > 1), pairs)
        if size == 1 and self._believed(printed, reference):
            return _Match(0, pairs, misfits=1)
        # A fraction in the place of a share is that share, however it was counted.
        share = is_fraction(printed) and is_fraction(_opened(reference))
        if size == 1 and (share or self._ranges.near_in_size(printed, reference)):
            return _Match(_NEAR, pairs, misfits=1)
        return _Match(_MISFIT + _MISFIT * (size - 1) * 3 // 5, pairs, misfits=1)

    def _by_structure(self, printed: Expr, reference: Expr) -> Iterator[_Match]:
        if isinstance(printed, Number | Name) or is_fraction(printed):
            return
        inner = _opened(reference)
        if isinstance(inner, Sum):
            terms = _flattened(printed, Sum)
            for expansion in islice(_expansions(inner), _MAX_EXPANSIONS):
                yield from self._assign(terms, expansion, zeros_optional=True)
        elif isinstance(printed, Product) and isinstance(inner, Product):
            yield from self._assign(_flattened(printed, Product), _flattened(inner, Product))
        elif type(printed) is type(inner) and isinstance(printed, Quotient | Log | Power):
            yield sum(map(self.match, printed.children(), inner.children()), _Match(0))
        elif isinstance(printed, Sum):
            yield from self._assign(_flattened(printed, Sum), [inner], zeros_optional=True)

    def _assign(
        self, printed: Sequence[Expr], parts: Sequence[Expr], zeros_optional: bool = False
    ) -> Iterator[_Match]:
        """The closest pairs first and, among equals, those in the same position."""
        if max(len(printed), len(parts)) > _MAX_TERMS:
            return
        spare = [
            {i for i, term in enumerate(side) if zeros_optional and self._ranges.is_zero(term)}
            for side in (printed, parts)
        ]
        # Only the longer side leaves terms out, and only as many as it must.
        surplus = len(printed) - len(parts)
        longer = int(surplus < 0)
        if abs(surplus) > len(spare[longer]):
            return
        options = sorted(
            (self.match(term, part).cost, abs(i - j), i, j)
            for (i, term), (j, part) in product(enumerate(printed), enumerate(parts))
        )
        free = set(range(len(printed))), set(range(len(parts)))
        total = _Match(_DROPPED * abs(surplus), dropped=abs(surplus))
        for _, _, *pair in options:
            i, j = pair
            left_over = (free[longer] - {pair[longer]}) & spare[longer]
            if i in free[0] and j in free[1] and len(left_over) >= abs(surplus):
                free[0].remove(i)
                free[1].remove(j)
                total += self.match(printed[i], parts[j])
        yield total


def _is_unreduced(expr: Expr) -> bool:
    parts = [part.value for part in expr.children() if isinstance(part, Number)]
    return is_fraction(expr) and len(parts) == 2 and parts[0] > 0 and gcd(*map(int, parts)) > 1


def _unsigned(expr: Expr) -> Expr:
    while isinstance(expr, Negation):
        expr = expr.operand
    return expr


def _opened(expr: Expr) -> Expr:
    while isinstance(expr, Negation | Part):
        expr = expr.children()[0]
    return expr


def _flattened(expr: Expr, kind: type[Sum | Product]) -> list[Expr]:
    expr = _unsigned(expr)
    if not isinstance(expr, kind):
        return [expr]
    return [part for child in expr.children() for part in _flattened(child, kind)]


def _expansions(total: Sum) -> Iterator[list[Expr]]:
    """The terms of a sum, with each inner sum either kept whole or written out."""

    def ways(term: Expr) -> list[list[Expr]]:
        inner = _opened(term)
        deeper = islice(_expansions(inner), _MAX_EXPANSIONS) if isinstance(inner, Sum) else ()
        return [[_unsigned(term)], *deeper]

    for choice in product(*map(ways, total.terms)):
        yield [term for terms in choice for term in terms]


def _figures(expr: Expr) -> int:
    if is_fraction(expr) or not isinstance(expr, Sum | Product | Quotient | Negation | Log | Power):
        return 1
    return sum(map(_figures, expr.children()))
