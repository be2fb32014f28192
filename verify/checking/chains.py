"""Judging a chain `a = b ≈ c`, figure by figure, against a reference formula.

With a table or counts the reference is the true working; otherwise it is the chain's first step.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_DOWN, ROUND_HALF_UP
from fractions import Fraction
from typing import Any, NamedTuple

from verify.checking.alignment import Pair, align, is_fraction
from verify.checking.carries import Carry, carried_values
from verify.checking.causes import guess_causes
from verify.checking.claims import Calculation
from verify.checking.digits import DEFAULT_PLACES, Figure
from verify.checking.findings import Basis, Cause, Edit, Finding, Route, Verdict, Why
from verify.checking.ledger import Belief
from verify.checking.ranges import Ranges
from verify.checking.slips import with_one_share_moved, with_short_decimals_exact
from verify.checking.tracer import Tracer
from verify.checking.truth import Truth, Truths
from verify.exact import Exact, decimal_text, exact, fraction_text
from verify.formulas.shapes import logarithms, substituted
from verify.formulas.syntax import Expr, Impurity, Name, Number, Part, Quotient
from verify.trees.criteria import MEASURED_BY
from verify.trees.quantities import IMPURITIES, REGRESSION_NODE_MEASURES, Quantity
from verify.trees.terms import Working

_COUNTED = Quantity.CLASS_SHARE, Quantity.BRANCH_SHARE, Quantity.WEIGHT
_AMOUNTS = {
    *REGRESSION_NODE_MEASURES,
    *(quantity for quantity, criterion in MEASURED_BY.items() if criterion.regression),
    Quantity.LOSS,
}
_FEWEST_CARRIED_PLACES = 2
"""Terms cut to one place give almost anything: 0.3 for a gain of 0.108."""
_HAND_ERROR = Fraction(3, 100)
"""Parts at two places move a result by less. Further off, no route is sought."""


class Judged(NamedTuple):
    finding: Finding
    truth: Truth | None
    belief: Belief | None


@dataclass(frozen=True)
class _Origin:
    """The part of the step before that a figure was worked out from."""

    pair: Pair
    errors: tuple[Finding, ...]
    holds: bool
    """Whether the figure can follow from it, rounding allowed for."""


class Chain:
    def __init__(
        self,
        claim: Calculation,
        reference: Expr,
        ranges: Ranges,
        truths: Truths,
        tracer: Tracer,
        basis: Basis,
    ) -> None:
        self._claim, self._reference, self._ranges = claim, reference, ranges
        self._truths, self._tracer = truths, tracer
        self._basis, self._on_data = basis, basis != "arithmetic"
        self._about: dict[str, Any] = {}
        self._steps: list[Expr] = [] if self._on_data else [reference]
        self._errors: dict[Expr, Finding] = {}

    def judge(self, steps: Sequence[Expr], **about: Any) -> Iterator[Judged]:
        """`about` are further fields for every finding."""
        self._about = about
        for step in steps:
            pairs = self._pairs(step)
            if self._ranges.loose(step) is None:
                continue
            earlier = align(step, self._steps[-1], self._ranges) if self._steps else []
            origins = {pair.printed: pair for pair in earlier}
            sound = True
            for pair in pairs:
                result = step is steps[-1] and pair.printed is step
                judged = self._judge(pair, self._origin(pair, step, origins), result)
                if judged is None:
                    continue
                if pair.printed.place is None:
                    sound &= not judged.finding.wrong
                    continue
                if judged.finding.wrong:
                    self._errors[pair.printed] = judged.finding
                if result or _worth_listing(pair, judged.finding):
                    yield judged
            # What the reader supplied is not the source's to answer for, and excuses nothing.
            if sound:
                self._steps.append(step)

    def _pairs(self, step: Expr) -> list[Pair]:
        """The step's figures with their counterparts. Its names get their values on the way."""
        ranges = self._ranges
        pairs = align(step, self._reference, ranges, self._tracer.believes)
        values = {p.printed: (ranges.value(p.reference), p.sign) for p in pairs}
        ranges.name(
            {
                printed: value * sign
                for printed, (value, sign) in values.items()
                if isinstance(printed, Name) and value is not None
            }
        )
        order = {node: index for index, node in enumerate(step.walk())}
        pairs.sort(key=lambda pair: order[pair.printed])
        return [pair for pair in pairs if not isinstance(pair.printed, Name)]

    def _origin(self, pair: Pair, step: Expr, origins: dict[Expr, Pair]) -> _Origin | None:
        if not self._steps:
            return None
        source = origins.get(pair.printed) or Pair(step, self._steps[-1])
        inside = set(source.reference.walk())
        errors = tuple(
            finding
            for node, finding in self._errors.items()
            if node in inside or source.reference in node.walk()
        )
        holds = self._ranges.overlap(*source)
        if not holds and (figure := Figure.of(source.printed)) and figure.places is not None:
            values = carried_values(
                source.reference, figure.places, Carry.SHOWN, self._ranges, modes=(ROUND_HALF_UP,)
            )
            holds = any(figure.is_rounded(value * source.sign) for value in values)
        return _Origin(source, errors, holds)

    def _carries(
        self, figure: Figure, pair: Pair, allowed: Carry, printed: dict[Expr, Exact] | None = None
    ) -> bool:
        own, *fewer = _carried_places(figure)
        ways = [(own, allowed)]
        for places in fewer:
            coarse = (
                Carry.IMPURITIES | Carry.GAINS if places == DEFAULT_PLACES else Carry.IMPURITIES
            )
            ways.append((places, allowed & coarse if own > DEFAULT_PLACES else allowed))
        return any(
            figure.comes_from(value * pair.sign)
            for places, kinds in ways
            for value in carried_values(pair.reference, places, kinds, self._ranges, printed)
        )

    def _by_hand(self, figure: Figure, formula: Expr, sign: int = 1) -> bool:
        """Whether rounding any of its parts gives the figure. That is allowed only where it can
        hide no miscount: in a working that is shown, or in one node's impurity."""
        face, is_unshown = self._ranges.value(formula), isinstance(formula, Working)
        if not is_unshown and any(isinstance(node, Part) for node in formula.walk()):
            return False
        if face is None or abs(face * sign - figure.value) > _HAND_ERROR * max(abs(face), exact(1)):
            return False
        own = _carried_places(figure)[0]
        for places in range(_FEWEST_CARRIED_PLACES, min(own, DEFAULT_PLACES + 1) + 1):
            # Logarithms cut off at fewer places than the result has would give almost any slip.
            may_cut = places == own or not logarithms(formula)
            modes = (ROUND_HALF_UP, ROUND_DOWN) if may_cut else (ROUND_HALF_UP,)
            for value in carried_values(formula, places, Carry.ANY, self._ranges, modes=modes):
                is_padded = not is_unshown and figure.value == (value * sign).round(places)
                if is_padded or figure.comes_from(value * sign):
                    return True
        return False

    def _judge(self, pair: Pair, origin: _Origin | None, result: bool) -> Judged | None:
        printed, ranges = pair.printed, self._ranges
        value, face = ranges.value(pair.reference), ranges.value(printed)
        if value is None or face is None:
            return None
        value, figure = value * pair.sign, Figure.of(printed)
        truth = self._tracer.truth_of(pair.reference)
        finding = Finding(
            claim=self._claim,
            place=(figure.number.place if figure else printed.place) or self._claim.place,
            verdict=Verdict.CORRECT,
            basis=self._basis,
            printed=figure.text if figure else "",
            expr=printed,
            subject=truth.subject if truth else None,
            term=not result,
            value=value,
            working=pair.reference,
            rows=truth.rows if truth else None,
            **self._about,
        )
        if self._is_right(pair, figure, face, value):
            finding = self._right_despite(finding, origin, truth) if result else finding
        else:
            finding = self._explain(finding, pair, origin, truth, face)
        belief = Belief(face, finding, figure.unit if figure else Fraction(0))
        return Judged(finding, truth, belief if figure or is_fraction(printed) else None)

    def _right_despite(
        self, finding: Finding, origin: _Origin | None, truth: Truth | None
    ) -> Finding:
        """A right result may stand under a working, or rest on counts, that are wrong."""
        if origin and origin.errors and not origin.holds:
            return replace(finding, follows=origin.errors, causes=(self._broken(origin),))
        return replace(finding, follows=self._tracer.despite(truth))

    def _broken(self, origin: _Origin) -> Cause:
        step = origin.pair.reference
        return Cause(Why.ARITHMETIC, step=step, gives=self._ranges.value(step))

    def _is_right(self, pair: Pair, figure: Figure | None, face: Exact, value: Exact) -> bool:
        if figure and figure.places is not None:
            return figure.is_rounded(value)
        if _has_decimals(pair.printed) or _has_decimals(pair.reference):
            # A weight of 0.5 may be off by a tenth, which would excuse any whole step.
            step = with_short_decimals_exact(pair.printed) if self._on_data else pair.printed
            return self._ranges.overlap(*pair._replace(printed=step))
        return face == value

    def _explain(
        self, finding: Finding, pair: Pair, origin: _Origin | None, truth: Truth | None, face: Exact
    ) -> Finding:
        """A figure that is not the rounded value is either rounding or wrong."""
        value, figure = finding.value, Figure.of(pair.printed)
        assert value is not None
        right = _right(pair, figure, value)
        causes, follows = self._tracer.trace(pair, face)
        if origin and origin.errors:
            follows = tuple(dict.fromkeys((*follows, *origin.errors))) if origin.holds else follows
        route = None
        if not follows:
            route = self._route(pair, origin, truth, value, finding.term)
        elif figure and not finding.term and set(follows) <= set(self._errors.values()):
            # A slip in its working does not make a result wrong that is only cut short.
            route = figure.route(value)
        if not (route or finding.term) and origin and self._holds_when_mended(origin):
            route = Route.OWN_WORKING
        if route:
            finding = replace(finding, verdict=Verdict.ROUNDING, route=route, right=right)
            drift = self._drift(figure, pair, truth) if figure and not finding.term else None
            return replace(finding, drift=drift)
        if follows and not causes:
            causes = (Cause(Why.FOLLOWS),)
        repeated = any(cause.why is Why.REPEATS for cause in causes)
        if origin and not origin.holds and origin.pair.printed is pair.printed and not repeated:
            causes = (self._broken(origin), *causes)
            follows = follows or origin.errors
        if not follows and truth and _shows_counts(pair.printed, truth):
            causes, follows = self._miscount(truth)
        if not follows and not any(cause.why is Why.MISCOUNT for cause in causes):
            shown = figure or _as_figure(face)
            causes = (*guess_causes(shown, value, truth, self._truths), *causes)
        edits = _edits(pair, figure, value) if self._basis == "data" else ()
        return replace(
            finding, verdict=Verdict.WRONG, right=right, causes=causes, follows=follows, edits=edits
        )

    def _holds_when_mended(self, origin: _Origin) -> bool:
        """Whether the step before gives the figure once its own slips are put right."""
        right: dict[Expr, Expr] = {
            number: replace(number, value=Fraction(error.value.round(number.places)))
            for error in origin.errors
            if isinstance(number := error.expr, Number) and number.places and error.value
        }
        if origin.holds or not 0 < len(right) == len(origin.errors):
            return False
        mended = substituted(origin.pair.reference, right)
        return self._ranges.overlap(*origin.pair._replace(reference=mended))

    def _drift(self, figure: Figure, pair: Pair, truth: Truth | None) -> Exact | None:
        """Its distance from its value and from all that the source shows, as a share of its own
        size where that passes 1. None where that is within its last place."""
        ranges = self._ranges
        if figure.places is None or (truth and self._tracer.excused_before(truth, figure)):
            return None
        if truth and truth.subject.quantity in _AMOUNTS:
            return None  # Squares magnify what their means lose.
        faces = (ranges.value(formula) for formula in (pair.reference, *self._steps))
        least: Exact = min(abs(abs(face) - abs(figure.value)) for face in faces if face is not None)
        if least <= figure.unit or any(
            self._is_within(figure, pair.printed, s) for s in self._steps
        ):
            return None
        earlier = None if self._steps else self._tracer.sound_figures(pair.reference)
        if earlier and self._carries(figure, pair, Carry.UNSHOWN, earlier):
            return None
        return least / max(abs(figure.value), Fraction(1))

    def _is_within(self, figure: Figure, printed: Expr, step: Expr) -> bool:
        """Whether the digits that a step hides may give it. Shares move together, and each is one
        number, though it be written twice."""
        moved = [v for v in map(self._ranges.value, with_one_share_moved(step)) if v is not None]
        if moved:
            return min(moved) - figure.unit <= figure.value <= max(moved) + figure.unit
        return self._ranges.overlap(printed, step)

    def _miscount(self, truth: Truth) -> tuple[tuple[Cause, ...], tuple[Finding, ...]]:
        """The chain's first wrong count at a node stands for the others there."""
        causes = (Cause(Why.MISCOUNT, (truth.spot.tally(),)),)
        return causes, tuple(f for f in self._errors.values() if f.causes == causes)[:1]

    def _route(
        self, pair: Pair, origin: _Origin | None, truth: Truth | None, value: Exact, term: bool
    ) -> Route | None:
        figure, ranges = Figure.of(pair.printed), self._ranges
        if figure and (route := figure.route(value)):
            return route
        inherited = bool(origin and origin.holds and not origin.errors)
        if term or not self._on_data:
            if inherited and _has_decimals(origin.pair.reference if origin else pair.printed):
                return Route.OWN_WORKING
            if figure is None:
                step = with_short_decimals_exact(pair.printed) if self._on_data else pair.printed
                is_near = ranges.overlap_if_carried(step, pair.reference, pair.sign)
                return Route.CARRIED if is_near else None
        if figure is None:
            return None
        if figure.places is None:
            counted = truth and truth.subject.quantity is not Quantity.THRESHOLD
            whole = Figure(replace(figure.number, places=0), figure.minus)
            # Sums of squares and means are rounded to whole numbers; counts and entropies are not.
            is_amount = truth.subject.quantity in _AMOUNTS if truth else figure.value > 100
            exact_claim = ((counted or term) and not is_amount) or figure.value in (0, 1)
            return Route.TRUNCATED if not exact_claim and whole.comes_from(value) else None
        sound = [s for s in self._steps if not any(node in self._errors for node in s.walk())]
        if not term and any(
            self._carries(figure, Pair(pair.printed, s), Carry.SHOWN) or self._by_hand(figure, s)
            for s in sound
        ):
            return Route.OWN_WORKING
        own = origin.pair if origin and term and not origin.errors else None
        if own and own.printed is pair.printed and self._by_hand(figure, own.reference, own.sign):
            return Route.OWN_WORKING
        if truth and (route := self._tracer.excused_before(truth, figure)):
            return route
        # A score's own terms may be carried only where it has too many digits to hide a miscount.
        allowed = Carry.ANY if term else Carry.SHOWN if figure.significant > 2 else Carry.UNSHOWN
        is_impurity = isinstance(pair.reference, Working) and pair.reference.quantity in IMPURITIES
        if self._carries(figure, pair, allowed) or (
            is_impurity and self._by_hand(figure, pair.reference, pair.sign)
        ):
            return Route.CARRIED
        earlier = self._tracer.sound_figures(pair.reference)
        return Route.CARRIED if earlier and self._carries(figure, pair, allowed, earlier) else None


def _carried_places(figure: Figure) -> tuple[int, ...]:
    """A calculator gives more places than the terms put into it had, and 0.050 may be 0.05."""
    places = max(figure.places or 0, _FEWEST_CARRIED_PLACES)
    if places > DEFAULT_PLACES:
        return places, DEFAULT_PLACES, _FEWEST_CARRIED_PLACES
    is_padded = places > _FEWEST_CARRIED_PLACES and figure.number.text.endswith("0")
    return (places, places - 1) if is_padded else (places,)


def _has_decimals(expr: Expr) -> bool:
    return not isinstance(expr, Part) and any(
        isinstance(node, Number) and node.places is not None for node in expr.walk()
    )


def _worth_listing(pair: Pair, finding: Finding) -> bool:
    """The 1 of `1 - p²`, or a figure copied from the step before, is listed only if wrong."""
    copied = finding.basis == "arithmetic" and Figure.of(pair.reference) is not None
    return finding.wrong or bool(finding.subject) or (_has_decimals(pair.printed) and not copied)


def _shows_counts(printed: Expr, truth: Truth) -> bool:
    if isinstance(printed, Impurity):
        return truth.subject.quantity in IMPURITIES
    return truth.subject.quantity in _COUNTED and not _has_decimals(printed)


def _as_figure(value: Exact) -> Figure:
    """An expression's value, to look for causes with."""
    rounded = Fraction(value.round(DEFAULT_PLACES))
    return Figure(Number("", rounded, DEFAULT_PLACES))


def _counted_fraction(pair: Pair) -> tuple[Number, Number] | None:
    formula = pair.reference.definition if isinstance(pair.reference, Part) else pair.reference
    return _plain_fraction(formula)


def _plain_fraction(expr: Expr) -> tuple[Number, Number] | None:
    if isinstance(expr, Quotient) and is_fraction(expr):
        top, bottom = expr.top, expr.bottom
        if isinstance(top, Number) and isinstance(bottom, Number):
            return top, bottom
    return None


def _right(pair: Pair, figure: Figure | None, value: Exact) -> tuple[str, ...]:
    """The value, written as the source writes this figure."""
    if isinstance(pair.reference, Working) and pair.reference.quantity is Quantity.THRESHOLD:
        return (decimal_text(value.as_fraction() or 0),)
    if figure:
        return (figure.written(value) + "%" * figure.number.percent,)
    if is_fraction(pair.printed) and (counted := _counted_fraction(pair)):
        return (f"{counted[0].text}/{counted[1].text}",)
    if is_fraction(pair.printed) and (fraction := value.as_fraction()) is not None:
        return (fraction_text(fraction),)
    return (f"{value.round(DEFAULT_PLACES + 1):f}",)


def _edits(pair: Pair, figure: Figure | None, value: Exact) -> tuple[Edit, ...]:
    if figure:
        return figure.edits(value)
    printed, counted = _plain_fraction(pair.printed), _counted_fraction(pair)
    if not printed or not counted:
        return ()
    changes = [
        (old, new) for old, new in zip(printed, counted, strict=True) if old.text != new.text
    ]
    edits = tuple(Edit(old.place, old.text, new.text) for old, new in changes if old.place)
    return edits if len(edits) == len(changes) else ()
