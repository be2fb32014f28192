"""Tracing a figure back to what the source said earlier."""

from fractions import Fraction

from verify.checking.alignment import Pair
from verify.checking.digits import Figure
from verify.checking.findings import Cause, Finding, Route, Why
from verify.checking.ledger import Belief, Ledger
from verify.checking.ranges import Ranges
from verify.checking.truth import Truth, Truths
from verify.errors import VerifyError
from verify.exact import Exact, enclosure
from verify.formulas.evaluation import NoValueError, value_of
from verify.formulas.syntax import Expr, Number


class Tracer:
    """For one chain. Without a `truth`, only repeated digits can be traced."""

    def __init__(self, truth: Truth | None, truths: Truths, ledger: Ledger, ranges: Ranges) -> None:
        self.truth, self._truths, self._ledger, self._ranges = truth, truths, ledger, ranges

    def truth_of(self, part: Expr) -> Truth | None:
        if self.truth is None or part is self.truth.working:
            return self.truth
        try:
            return self._truths.of(self.truth.parts[part]) if part in self.truth.parts else None
        except VerifyError:
            return None

    def _mistaken(self, part: Expr) -> list[Belief]:
        truth = self.truth_of(part) if self._ledger.has_errors else None
        return self._ledger.mistaken(truth) if truth else []

    def believes(self, printed: Expr, part: Expr) -> bool:
        bounds = self._ranges.loose(printed)
        beliefs = self._mistaken(part)
        return bool(bounds and any(bounds.overlaps(enclosure(b.value)) for b in beliefs))

    def sound_figures(self, formula: Expr) -> dict[Expr, Exact]:
        """The rounded figures that were printed earlier for its parts, and are not wrong."""
        truths = ((part, self.truth_of(part)) for part in formula.walk() if part is not formula)
        beliefs = ((part, self._ledger.figures.get(truth.key)) for part, truth in truths if truth)
        return {part: b.value for part, b in beliefs if b and b.unit and not b.finding.wrong}

    def excused_before(self, truth: Truth, figure: Figure) -> Route | None:
        belief = self._ledger.figures.get(truth.key)
        return belief.finding.route if belief and figure.comes_from(belief.value) else None

    def despite(self, truth: Truth | None) -> tuple[Finding, ...]:
        """The miscount behind a figure that came out right all the same."""
        belief = truth and self._ledger.from_miscount(truth)
        return (belief.finding,) if truth and belief and belief.value == truth.value else ()

    def trace(self, pair: Pair, face: Exact) -> tuple[tuple[Cause, ...], tuple[Finding, ...]]:
        """The earlier mistakes that give this figure, if any do."""
        if self.truth is None:
            return self._repeated(pair)
        if not self._ledger.has_errors:
            return (), ()
        figure, truth = Figure.of(pair.printed), self.truth_of(pair.reference)
        earlier = truth and self._ledger.figures.get(truth.key)
        if (
            earlier
            and earlier.finding.wrong
            and (figure.comes_from(earlier.value) if figure else face == earlier.value)
        ):
            return (Cause(Why.REPEATS),), (earlier.finding,)
        for latest in (True, False):
            if used := self._reproduced(pair, face, latest):
                return (Cause(Why.FOLLOWS),), used
        return (), ()

    def _repeated(self, pair: Pair) -> tuple[tuple[Cause, ...], tuple[Finding, ...]]:
        """With no table, only its digits and its true value tie a term to an earlier result."""
        printed = pair.printed
        earlier = self._ledger.result_printed_as(printed) if isinstance(printed, Number) else None
        value = self._ranges.value(pair.reference)
        # A term has a sign of its own for the digits of a negative result.
        if earlier and earlier.wrong and value is not None and earlier.value in (value, -value):
            return (Cause(Why.REPEATS),), (earlier,)
        return (), ()

    def _reproduced(self, pair: Pair, face: Exact, latest: bool) -> tuple[Finding, ...]:
        """Recompute with the source's wrong figures (`latest`), or with its wrong counts alone."""
        used: list[Belief] = []

        def given(part: Expr) -> Exact | None:
            beliefs = [
                belief
                for belief in self._mistaken(part)
                if belief.finding.expr is None or (latest and part is not pair.reference)
            ]
            used.extend(beliefs[:1])
            return beliefs[0].value if beliefs else None

        try:
            believed = value_of(pair.reference, given, self._ranges.base) * pair.sign
        except NoValueError:
            return ()
        true = self._ranges.value(pair.reference)
        if not used or true is None:
            return ()
        numbers = (Figure(node) for node in pair.printed.walk() if isinstance(node, Number))
        unit = max([Fraction(0), *(b.unit for b in used), *(figure.unit for figure in numbers)])
        miss = abs(believed - face)
        if miss <= 2 * unit and miss < abs(true * pair.sign - face):
            return tuple(dict.fromkeys(belief.finding for belief in used))
        return ()
