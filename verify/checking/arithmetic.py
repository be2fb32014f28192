"""A chain against itself, with no table and no counts: each step must give the next."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product

from verify.checking.brackets import regroupings
from verify.checking.chains import Chain
from verify.checking.claims import Calculation, Doubt
from verify.checking.digits import Figure
from verify.checking.findings import Cause, Finding, Verdict, Why
from verify.checking.ledger import Ledger, is_common
from verify.checking.ranges import Ranges
from verify.checking.slips import (
    Flaw,
    flaws_of,
    idle_weight,
    repairs,
    share_totals,
    short_total_of_classes,
    with_a_branch_resized,
    with_a_square_restored,
    with_one_copied,
    with_shares_moved,
    with_short_decimals_exact,
)
from verify.checking.tracer import Tracer
from verify.checking.truth import Truths
from verify.formulas.shapes import (
    Shape,
    counts_in,
    is_figure,
    is_numeric,
    is_plain,
    logarithms,
    rebuilt,
    roughly,
    shape_of,
    share_in,
    shares_of,
    terms_of,
)
from verify.formulas.syntax import Base, Expr, Negation, Number, Part, Quotient, Sum

_BASES: tuple[Base, ...] = (2, "e", 10)
_SAME_SIZE = 2
"""A slip leaves a value within this factor, unless it is in the first digit or the point."""


def question(suspicion: Finding, doubt: Doubt) -> Finding:
    """What would be an error, if its reading were proved."""
    return Finding(
        claim=suspicion.claim,
        place=suspicion.place,
        verdict=Verdict.UNCHECKED,
        printed=suspicion.printed,
        expr=suspicion.expr,
        term=suspicion.term,
        doubt=doubt,
        suspicion=replace(suspicion, edits=()),
    )


def as_slips(findings: Sequence[Finding]) -> list[Finding]:
    """Under a result that is right, whatever is wrong is the working's own fault."""
    slip = Cause(Why.WORKING)
    marked = {
        f: replace(f, causes=(slip, *f.causes)) for f in findings if f.wrong and not f.follows
    }
    return [
        marked.get(f) or replace(f, follows=tuple(marked.get(cause, cause) for cause in f.follows))
        for f in findings
    ]


class Arithmetic:
    def __init__(
        self, claim: Calculation, steps: Sequence[Expr], truths: Truths, ledger: Ledger
    ) -> None:
        self._claim, self._truths, self._ledger = claim, truths, ledger
        self._all_steps = steps
        self._steps = [s for s in steps if is_numeric(s) and Ranges(2).value(s) is not None]
        is_bare = any(not log.base for log in logarithms(*self._steps))
        self.lacks_brackets = False
        self._bases = _BASES if is_bare else _BASES[:1]

    def against(self, reference: Expr, steps: Sequence[Expr], base: Base = 2) -> list[Finding]:
        ranges = Ranges(base)
        tracer = Tracer(None, self._truths, self._ledger, ranges)
        chain = Chain(self._claim, reference, ranges, self._truths, tracer, "arithmetic")
        return [judged.finding for judged in chain.judge(steps)]

    def by_earlier_results(self, formula: Expr) -> list[Finding]:
        """Where one of those is wrong, a figure that its true value gives is right."""
        found = self.against(formula, self._all_steps)
        if found and found[-1].wrong and self._uses_an_error(formula):
            for truer in self._with_earlier_results(formula), self._with_earlier_workings(formula):
                if (judged := self.against(truer, self._all_steps)) and not judged[-1].wrong:
                    return judged
        return found

    def following(self, result: Finding) -> Finding | None:
        """A lone figure that earlier results give, as an error, if one of those is and their true
        values do not give it."""
        errors = [error for _, error in self._errors_in(self._steps[0])]
        if not errors or any(error.value is None for error in errors):
            return None
        for truer in self._with_earlier_workings, self._with_earlier_results:
            found = self.against(truer(self._steps[0]), [result.expr] if result.expr else [])
            if not (found and found[-1].wrong):
                return None
        return replace(found[-1], causes=(Cause(Why.FOLLOWS),), follows=tuple(errors))

    def findings(self) -> list[Finding]:
        found = self._as_parsed()
        if self._claim.notation != "open":
            return found
        return [question(f, Doubt.UNREADABLE) if f.wrong else f for f in found]

    def _as_parsed(self) -> list[Finding]:
        if len(self._steps) < 2:
            return []
        first, *rest = self._steps
        readings = []
        # A bare `log` is taken in the usual base that makes the chain true, if one does.
        for base in self._bases:
            readings.append(self.against(first, rest, base))
            if not any(finding.wrong for finding in readings[-1]):
                return self._holding(readings[-1], base)
        found = min(readings, key=lambda findings: sum(finding.wrong for finding in findings))
        last = Figure.of(self._steps[-1])
        is_telling = last and (last.significant > 1 or flaws_of(first))
        slipped = (
            self._as_a_slip(found, self._repairs(first, last)) if last and is_telling else None
        )
        # A working of a usual form, with nothing amiss in it, has lost no bracket.
        is_usual = shape_of(first) and shares_of(first)[1:] and not flaws_of(first)
        if not (slipped or is_usual) and (regrouped := self._as_a_slip(found, regroupings(first))):
            # Brackets may be lost in copying, or left to the reader, so this proves no slip.
            self.lacks_brackets = True
            return [question(f, Doubt.UNREADABLE) if f.wrong else f for f in regrouped]
        found = slipped or self._without_bad_advice(found)
        least, result = self._claim.least, found[-1]
        if least is not None and result.wrong and result.value is not None and result.value < least:
            # No such quantity comes to that, so the working is misread or mistyped.
            return [*found[:-1], question(replace(result, right=(), value=None), Doubt.UNREADABLE)]
        # Far apart, and of no known form: more likely misread than miscalculated.
        if self._claim.notation == "unfamiliar" and not all(map(_is_slip_sized, found)):
            return [question(f, Doubt.UNREADABLE) if f.wrong else f for f in found]
        return found

    def _holding(self, found: list[Finding], base: Base) -> list[Finding]:
        """A chain that holds may yet rest on an earlier error, or hold only by a wide margin."""
        first = self._steps[0]
        if not found or found[-1].term:
            return found
        if (known := self._with_earlier_results(first)) is not first:
            truer = self.against(known, self._steps, base)
            if truer and all(finding.follows for finding in truer if finding.wrong):
                found = [f for f in truer if f.wrong or f.expr not in set(first.walk())]
                if found[-1].wrong and self.may_be_coincidence():
                    return [question(found[-1], Doubt.MEANING)]
        if found[-1].verdict is Verdict.ROUNDING and (stricter := self._with_tenths_exact(base)):
            if self._is_past_any_rounding(base):
                return stricter
            return [*found[:-1], question(stricter[-1], Doubt.MEANING)]
        if not found[-1].wrong and (odd := self._odd_shares(found[-1])):
            weight = idle_weight(first) if odd.causes[0].why is Why.SHARES else None
            if weight and weight.place:
                odd = replace(odd, place=weight.place, printed="", expr=weight, term=True)
                return [question(odd, Doubt.MEANING), *found]
            return [*found[:-1], question(odd, Doubt.MEANING)]
        return found

    def may_be_coincidence(self) -> bool:
        """Whether its working may only share digits with the errors that it seems to take up."""
        return all(is_common(number) for number, _ in self._errors_in(self._steps[0]))

    def _with_tenths_exact(self, base: Base) -> list[Finding]:
        """The result, if it is wrong by each step once a 0.5 there is no range."""
        *workings, last = self._steps
        steps = list(map(with_short_decimals_exact, workings))
        if all(new is old for new, old in zip(steps, workings, strict=True)):
            return []
        found = [self.against(step, [last], base) for step in steps]
        return found[0] if all(findings and findings[-1].wrong for findings in found) else []

    def resting_on_question(self) -> Finding | None:
        """A result is no surer than an earlier figure that its working takes up."""
        numbers = (n for step in self._steps[:1] for n in step.walk() if isinstance(n, Number))
        earlier = {number: self._ledger.result_printed_as(number) for number in numbers}
        asked: dict[Expr, Finding] = {
            number: finding.suspicion
            for number, finding in earlier.items()
            if finding and finding.suspicion
            if finding in self._ledger.last() or not _is_usual_impurity(number)
        }
        if not asked or len(self._steps) < 2 or _has_class_shares(self._steps[0]):
            return None
        truer = rebuilt(self._steps[0], lambda n: (n in asked and _as_exact(asked[n])) or n)
        found = self.against(with_short_decimals_exact(truer), self._steps[-1:])
        is_open = any(_as_exact(finding) is None for finding in asked.values())
        # The same digits twice may stand for two different things.
        is_open |= len({number.value for number in earlier if number in asked}) < len(asked)
        # The slack of its other terms excuses nothing that the figure in question has moved.
        last, ranges = Figure.of(self._steps[-1]), Ranges(2)
        before, after = ranges.value(self._steps[0]), ranges.value(truer)
        is_moved = last and before and after and last.unit and abs(after - before) > last.unit
        if not (found and (found[-1].wrong or is_open or (is_moved and found[-1].right))):
            return None
        # What no such quantity comes to is no correction.
        least, value = self._claim.least, found[-1].value
        is_open |= least is not None and value is not None and value < least
        result = replace(found[-1], right=(), value=None, route=None) if is_open else found[-1]
        causes, place = (Cause(Why.QUESTIONED),), next(iter(asked.values())).place
        result = replace(result, verdict=Verdict.WRONG, causes=causes, follows=(), earlier=place)
        return question(result, Doubt.MEANING)

    def _is_past_any_rounding(self, base: Base) -> bool:
        """Two shares move together, which their separate ranges do not show. An impurity is
        concave, so over all that they may be it lies between its values at these three."""
        figure, ranges = Figure.of(self._steps[-1]), Ranges(base)
        values = list(map(ranges.value, with_shares_moved(self._steps[0])))
        known = [value for value in values if value is not None]
        if not (figure and known and len(known) == len(values)):
            return False
        return figure.value + figure.unit < min(known) or max(known) < figure.value - figure.unit

    def _errors_in(self, step: Expr) -> Iterator[tuple[Number, Finding]]:
        """Each number that is an earlier, wrong result, with that result."""
        for number in (node for node in step.walk() if isinstance(node, Number)):
            if (earlier := self._ledger.result_printed_as(number)) and earlier.wrong:
                yield number, earlier

    def _uses_an_error(self, step: Expr) -> bool:
        return any(self._errors_in(step))

    def _with_earlier_results(self, step: Expr) -> Expr:
        """Each decimal that is an earlier result, as the exact value that it stands for."""

        def change(node: Expr) -> Expr:
            earlier = self._ledger.result_printed_as(node) if isinstance(node, Number) else None
            return (earlier and _as_exact(earlier)) or node

        return step if _has_class_shares(step) else rebuilt(step, change)

    def _with_earlier_workings(self, step: Expr) -> Expr:
        """Each error as its working, whose rounded terms leave the right value a range."""

        def change(node: Expr) -> Expr:
            earlier = self._ledger.result_printed_as(node) if isinstance(node, Number) else None
            return (earlier and earlier.wrong and earlier.working) or node

        return rebuilt(step, change)

    def _as_a_slip(self, found: list[Finding], repairs: Iterator[Expr]) -> list[Finding] | None:
        last = self._steps[-1]
        if not (found[-1].wrong and is_plain(last)):
            return None
        for repaired, base in product(repairs, self._bases):
            # Two hundredths apart, no rounding joins them; the exact test follows.
            if abs(roughly(repaired, base) - roughly(last)) < Fraction(1, 50):
                judged = self.against(repaired, self._steps, base)
                if judged and judged[-1].wrong and _has_three_digits(last):
                    # The repaired working's rounded terms leave a range, as the author's do.
                    result = self.against(repaired, [last], base)
                    judged = [*judged[:-1], *result] if result else []
                if judged and not judged[-1].wrong:
                    # Where no term can be blamed, the result is not cleared either.
                    is_located = any(finding.wrong for finding in judged)
                    return (
                        as_slips(judged) if is_located else [question(found[-1], Doubt.UNREADABLE)]
                    )
        return None

    def _repairs(self, first: Expr, last: Figure) -> Iterator[Expr]:
        yield from repairs(first)
        yield from with_a_branch_resized(first)
        yield from with_a_square_restored(first)
        if self._uses_an_error(first):
            yield self._with_earlier_results(first)
        # A second step that agrees with the first bears its terms out.
        is_borne_out = self._steps[2:] and Ranges(2).overlap(self._steps[1], first)
        is_telling = last.significant > 2 or (last.places or 0) > 2
        if is_telling and not (is_borne_out or _has_class_shares(first) or _is_plain_sum(first)):
            ledger = self._ledger
            fresh = [f.expr for f in ledger.last() if isinstance(f.expr, Number)]
            yield from with_one_copied(first, ledger.recent_numbers(), fresh)

    def _without_bad_advice(self, found: list[Finding]) -> list[Finding]:
        """What a malformed working comes to is no correction, as with a negative entropy."""
        if not set(flaws_of(self._steps[0])) - {Flaw.SHORT}:
            return found
        return [replace(f, right=(), value=None) if f.wrong and not f.term else f for f in found]

    def _odd_shares(self, result: Finding) -> Finding | None:
        """Mixed signs, shares that pass one, or weights that leave out rows which no count has
        mentioned."""
        first, flaws = self._steps[0], flaws_of(self._steps[0])
        is_entropy = shape_of(first) is Shape.ENTROPY
        is_mixed = Flaw.SIGN in flaws and roughly(first) > 0 and shape_of(first) is None
        if self._claim.least is not None and (is_mixed or (Flaw.ARGUMENT in flaws and is_entropy)):
            return _without_value(result, Cause(Why.MALFORMED))
        if shape_of(first) is Shape.GINI and len(terms := list(terms_of(first))) == 2:
            total = Ranges(2).value(share) if (share := share_in(terms[1][1])) else None
            if total is not None and 0 < total < 1:
                return _without_value(result, Cause(Why.SHARES, gives=total))
        if shape_of(first) in (None, Shape.PURITY):
            return None
        if short := short_total_of_classes(first):
            return _without_value(result, Cause(Why.SHARES, gives=Ranges(2).value(short)))
        # Where its own shares are whole, those inside its branches are left.
        for shares, of_classes in islice(share_totals(first), bool(counts_in(first)), None):
            total = Ranges(2).value(Sum(tuple(shares)))
            tops = sorted(roughly(s.top) for s in shares if isinstance(s, Quotient))
            sizes = self._claim.sizes
            is_all_there = (
                tops == sorted(sizes)
                and len({roughly(s.bottom) for s in shares if isinstance(s, Quotient)}) == 1
            )
            is_odd = (
                Flaw.SHARES in flaws
                and Flaw.ARGUMENT not in flaws
                and (of_classes or (total is not None and total > 1))
            )
            if (
                total is not None
                and total != 1
                and (is_odd or (Flaw.SHORT in flaws and is_all_there))
            ):
                return _without_value(result, Cause(Why.SHARES, gives=total))
        return None


def _is_plain_sum(step: Expr) -> bool:
    """Equal terms are copied from one another, and not from a result before them."""
    terms = [roughly(term) for _, term in terms_of(step) if is_figure(term)]
    return len(set(terms)) == 1 < len(terms)


def _has_three_digits(step: Expr) -> bool:
    figure = Figure.of(step)
    return figure is not None and figure.significant > 2


def _without_value(result: Finding, cause: Cause) -> Finding:
    return replace(result, verdict=Verdict.WRONG, causes=(cause,), right=(), value=None, route=None)


def _as_exact(result: Finding) -> Part | None:
    if result.value is None or result.working is None:
        return None
    # A working takes up a negative result's digits, and has a sign of its own for them.
    if isinstance(result.expr, Negation):
        return Part(Negation(result.working), -result.value)
    return Part(result.working, result.value)


def _is_usual_impurity(number: Number) -> bool:
    """Further on, 0.918 is as likely to be another node's."""
    return _has_three_digits(number) and is_common(number)


def _has_class_shares(step: Expr) -> bool:
    """The shares of an impurity are no earlier results, whatever their digits."""
    return shape_of(step) is Shape.GINI or any(of_classes for _, of_classes in share_totals(step))


def _is_slip_sized(finding: Finding) -> bool:
    if not finding.wrong or finding.expr is None or finding.value is None:
        return True
    figure = Figure.of(finding.expr)
    if figure and figure.places is None:
        return False  # `(2/2) = 2 rows` may say what the fraction stands for.
    if any(cause.why is not Why.ARITHMETIC for cause in finding.causes) and is_figure(finding.expr):
        return True
    printed, value = abs(roughly(finding.expr)), abs(float(finding.value))
    return printed <= _SAME_SIZE * value and value <= _SAME_SIZE * printed
