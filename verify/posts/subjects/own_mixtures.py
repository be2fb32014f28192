"""Whether a split can exist: a node's share of a class is the weighted mean of its branches'.

Of two classes, an impurity gives that share, but for which class it is. So this needs neither
counts nor words. It assumes that there are two classes, and so only asks.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from verify.formulas.shapes import (
    Shape,
    distributed,
    is_figure,
    roughly,
    shape_of,
    share_in,
    terms_of,
    unsigned,
)
from verify.formulas.syntax import Base, Expr, Product
from verify.posts.mentions.digits import Digits
from verify.posts.mentions.names import IMPURITIES, SPREADS, Measure
from verify.posts.mentions.records import Result
from verify.posts.subjects.count_tables import CountTables

_MOST_BRANCHES = 5
"""Each may be either way round, and of more ways one fits by chance."""
_SLACK = 1.5
"""Units in the last place: a figure may be cut off, and be worked from rounded terms."""
_HALVINGS = 30
"""They find a share to a billionth."""
_IMPURITIES = (*IMPURITIES, Measure.IMPURITY)
_SCORED = (None, Measure.GAIN, *_IMPURITIES)

_Curve = Callable[[float], float]


class _Span(NamedTuple):
    low: float
    high: float


class _Summand(NamedTuple):
    weight: _Span
    impurity: _Span


class OwnMixtures:
    def __init__(self, tables: CountTables) -> None:
        self._tables = tables
        self._sums: dict[float, list[_Summand]] = {}
        """The branches of each weighted sum, by its result."""
        self._has_two_classes = not tables.has_more_classes

    def misfit(self, result: Result, index: int, impurity: Measure, base: Base) -> bool:
        """Whether no split has the weights and impurities in this gain, or in this weighted sum
        of a node that was counted."""
        curve = _curve(impurity, base)
        self._note_classes(result, curve)
        if not (result.is_sound and result.digits) or result.caption.measure not in _SCORED:
            return False
        step = result.outline.workings[0]
        terms = [part for _, term in terms_of(step) for part in distributed(term)]
        start: _Span | None = None
        counted: list[_Span] = []
        if shape_of(step) is Shape.AVERAGE:
            self._sums[result.digits.value] = branches = _branches(terms)
            nodes = self._tables.of_size(result.outline.total or 0, index)
            counted = [_exactly(float(min(node.counts) / node.size)) for node in nodes]
        elif shape_of(step) is Shape.DIFFERENCE and (start := _span(terms[0])):
            is_one_sum = len(terms) == 2 and is_figure(terms[1])
            branches = self._sums.get(roughly(terms[1]), []) if is_one_sum else _branches(terms[1:])
        else:
            return False
        if not (branches and self._has_two_classes and (counted or (start and start.high))):
            return False
        highest = max(span.low for span in (start, *(b.impurity for b in branches)) if span)
        # A post may turn to another impurity without a word that we know.
        curves = [c for m in IMPURITIES if (c := _curve(m, base))(0.5) >= highest]
        return highest <= curve(0.5) and not any(
            mixed.low <= parent.high and parent.low <= mixed.high
            for other in curves
            for parent in ([_share(start, other)] if start else counted)
            for mixed in _mixtures(branches, other)
        )

    def _note_classes(self, result: Result, curve: _Curve) -> None:
        """An impurity that two classes cannot have, or in a form of its own, ends these checks."""
        measure, digits = result.caption.measure, result.digits
        is_past = digits and digits.value - digits.unit > curve(0.5)
        is_own = result.is_sound and not (result.outline.shape or result.caption.is_averaged)
        if measure in SPREADS or ((is_past or is_own) and measure in _IMPURITIES):
            self._has_two_classes = False


def _curve(impurity: Measure, base: Base) -> _Curve:
    """The impurity of two classes, by the smaller share."""
    if impurity is Measure.GINI:
        return lambda p: 2 * p * (1 - p)
    if impurity is Measure.ERROR:
        return lambda p: p
    unit = 1.0 if base == "e" else math.log(base)
    return lambda p: -sum(q * math.log(q) for q in (p, 1 - p) if q) / unit


def _branches(terms: Sequence[Expr]) -> list[_Summand]:
    """Nothing, unless each is a weight times an impurity, or 0."""
    found = []
    for term in (term for term in terms if not is_figure(term) or roughly(term)):
        share = share_in(term)
        if share is None or not isinstance(term, Product):
            return []
        other = next(factor for factor in term.factors if unsigned(factor) is not share)
        weight, impurity = _span(share), _span(other)
        if not (weight and impurity):
            return []
        found.append(_Summand(weight, impurity))
    return found if len(found) <= _MOST_BRANCHES else []


def _span(figure: Expr) -> _Span | None:
    digits = Digits.of(figure)
    if digits is None or digits.value < 0:
        return None
    return _Span(max(digits.value - _SLACK * digits.unit, 0), digits.value + _SLACK * digits.unit)


def _exactly(value: float) -> _Span:
    return _Span(value, value)


def _share(impurity: _Span, curve: _Curve) -> _Span:
    def bounds(value: float) -> _Span:
        low, high = 0.0, 0.5
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            low, high = (middle, high) if curve(middle) < value else (low, middle)
        return _Span(low, high)

    margin = 2.0**-_HALVINGS
    return _Span(bounds(impurity.low - margin).low, bounds(impurity.high + margin).high)


def _mixtures(branches: Sequence[_Summand], curve: _Curve) -> Iterator[_Span]:
    """A branch that is left out has one class, and may be several."""
    rest = max(1 - sum(branch.weight.low for branch in branches), 0)
    shares = (_share(branch.impurity, curve) for branch in branches)
    for way in product(*((s, _Span(1 - s.high, 1 - s.low)) for s in shares)):
        pairs = list(zip(branches, way, strict=True))
        yield _Span(
            sum(branch.weight.low * share.low for branch, share in pairs),
            sum(branch.weight.high * share.high for branch, share in pairs) + rest,
        )
