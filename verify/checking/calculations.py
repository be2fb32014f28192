"""The verdict on a calculation: wrong only by a table, by the source's counts or by arithmetic."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice, tee, zip_longest
from typing import Any, NamedTuple

from verify.checking.arithmetic import Arithmetic, as_slips, question
from verify.checking.chains import Chain, Judged
from verify.checking.claims import Calculation, Doubt, Grounds, Reference, Subject
from verify.checking.digits import Figure
from verify.checking.findings import Cause, Finding, Route, Verdict, Why
from verify.checking.ledger import Ledger
from verify.checking.ranges import Ranges
from verify.checking.repeats import as_a_repeat, asked_again
from verify.checking.tracer import Tracer
from verify.checking.truth import Truth, Truths
from verify.data.table import Continuous
from verify.errors import InputError
from verify.exact import exact
from verify.formulas.evaluation import NoValueError, PowerLimitError, value_of
from verify.formulas.shapes import is_numeric, is_plain, logarithms
from verify.formulas.syntax import Base, Expr, Name, Number, Place, Product
from verify.trees.quantities import IMPURITIES, Quantity
from verify.trees.terms import Working

_SHARES = frozenset(
    {Quantity.ACCURACY, Quantity.ERROR, Quantity.CLASS_SHARE, Quantity.BRANCH_SHARE, Quantity.RHO}
)
_USUAL_DRIFT, _COARSE_DRIFT = Fraction(2, 1000), Fraction(5, 1000)
"""What parts at three places, and at two, move a result by. Among all the ways to cut and round
them, one gives most slips that are larger."""


class _Trial(NamedTuple):
    """The chain as judged against one thing that it may be about."""

    findings: list[Finding]
    is_proved: bool
    is_likely: bool
    on_table: Sequence[Judged] = ()
    is_chosen: bool = False
    """The result itself chose the subject, so most of the working must bear that out."""
    is_printed: bool = False
    """It is held to a program's statement, which need not have the form of a working."""

    @property
    def is_clean(self) -> bool:
        return not any(finding.wrong for finding in self.findings)

    @property
    def result(self) -> Finding:
        return self.findings[-1]

    @property
    def terms(self) -> list[Finding]:
        return self.findings[:-1]

    @property
    def is_strained(self) -> bool:
        """Its result needs more than the usual carrying, which is no sign of what that is."""
        return bool(self.result.drift and self.result.drift > _USUAL_DRIFT)

    @property
    def is_far(self) -> bool:
        """No rounding of the figures before it takes its result to its value."""
        value, figure = self.result.value, self.result.expr and Figure.of(self.result.expr)
        return bool(
            figure and value is not None and abs(value - figure.value) > _COARSE_DRIFT + figure.unit
        )

    @property
    def faults_working(self) -> bool:
        return self.result.wrong and any(f.wrong and not f.follows for f in self.terms)


def check_calculation(claim: Calculation, truths: Truths, ledger: Ledger) -> list[Finding]:
    steps = _prepared(claim)
    if not steps:
        return [unchecked(claim, Doubt.DEFINITION)]
    findings = _Calculation(claim, steps, truths, ledger).findings()
    if claim.doubt is Doubt.DAMAGED and any(f.wrong or f.is_question for f in findings):
        return [unchecked(claim, Doubt.DAMAGED)]
    ledger.note_result(findings[-1])
    return findings


class _Calculation:
    def __init__(
        self, claim: Calculation, steps: Sequence[Expr], truths: Truths, ledger: Ledger
    ) -> None:
        self._claim, self._steps, self._truths, self._ledger = claim, steps, truths, ledger
        self._arithmetic = Arithmetic(claim, steps, truths, ledger)
        self._shows_numbers = any(map(is_numeric, steps[:-1]))
        self._on_table = _kept(self._judged_on_table())
        self._on_references = _kept(self._judged_on_references())

    def findings(self) -> list[Finding]:
        *terms, result = self._findings() or [self._unchecked()]
        if result.verdict is Verdict.UNCHECKED:
            return [*terms, result if result.is_question else self._unbalanced() or result]
        is_guessed = result.basis == "data" and self._claim.doubt and not self._shows_numbers
        is_coarse = result.drift and result.drift > (_USUAL_DRIFT if is_guessed else _COARSE_DRIFT)
        if is_coarse and self._ledger.is_post and self._claim.notation != "open":
            error = replace(result, verdict=Verdict.WRONG, route=None, causes=(Cause(Why.COARSE),))
            return [*terms, question(error, Doubt.MEANING)]
        is_true = result.basis == "data" and result.route is not Route.OWN_WORKING
        if result.wrong or result.term or is_true:
            return [*terms, result]
        # It holds by the source's own numbers, which may themselves be in question.
        arithmetic = self._arithmetic_of(result)
        doubted = arithmetic.resting_on_question()
        if result.basis != "data":
            doubted = (
                doubted or self._unbalanced() or self._impossible() or self._of_no_split(result)
            )
        return [*terms, doubted or result]

    def _unbalanced(self) -> Finding | None:
        if (imbalance := self._claim.imbalance) is None:
            return None
        counts = (*imbalance.branches, imbalance.node)
        return self._suspected(Cause(Why.BRANCHES), counts=counts, earlier=Place(imbalance.line))

    def _of_no_split(self, result: Finding) -> Finding | None:
        if result.basis == "counts":
            return None
        if cause := self._of_no_node():
            return self._suspected(cause)
        return self._suspected(Cause(Why.NO_SPLIT)) if self._claim.is_no_split else None

    def _of_no_node(self) -> Cause | None:
        odd = self._claim.odd_impurity
        return odd and Cause(Why.NO_NODE, step=odd.number, gives=exact(odd.rows))

    def _suspected(self, cause: Cause, **details: Any) -> Finding:
        """A question with a cause, and no value to offer."""
        wrong = replace(self._unchecked(), verdict=Verdict.WRONG, basis="arithmetic", **details)
        return question(replace(wrong, causes=(cause,)), Doubt.MEANING)

    def _arithmetic_of(self, result: Finding) -> Arithmetic:
        """A lone figure, or one worked from names, has the earlier results for a working."""
        steps = self._steps
        if not self._shows_numbers and result.working and result.basis == "arithmetic":
            steps = [result.working, steps[-1]]
        claim = replace(self._claim, grounds=result.claim.grounds)
        return Arithmetic(claim, steps, self._truths, self._ledger)

    def _findings(self) -> list[Finding]:
        trials: list[_Trial] = []
        for trial in self._trials():
            if trial.is_clean and not self._is_outranked(trial, trials):
                if asked := self._unless_a_guess(trial, trials) or self._unless_far_fetched(
                    trial, trials
                ):
                    return asked
                is_settled = trial.on_table or trial.is_printed
                return self._accepted(trial) if is_settled else self._or_following(trial)
            trials.append(trial)
        own = self._arithmetic.findings()
        is_broken = any(finding.wrong and not finding.follows for finding in own)
        is_broken |= self._arithmetic.lacks_brackets and any(t.is_proved for t in trials)
        for trial in trials:
            if trial.result.wrong or trial.is_clean or trial.result.term or not trial.is_likely:
                continue
            is_guessed = trial.is_chosen or (trial.on_table and self._claim.doubt is Doubt.NO_TABLE)
            if is_guessed and 2 * sum(f.wrong for f in trial.findings) >= len(trial.findings):
                continue
            if not trial.is_proved and any(map(self._blames_a_right_result, trial.findings)):
                continue
            if is_broken or (trial.is_proved and not self._ledger.is_post):
                return as_slips(self._accepted(trial, only_arithmetic=not trial.is_proved))
            # A chain that holds, with a right result, is only arranged in a way of its own.
            if not any(finding.follows for finding in (*trial.findings, *own)):
                return self._accepted(
                    trial._replace(findings=[trial.result], on_table=trial.on_table[-1:])
                )
        restated = as_a_repeat(self._claim, self._steps[-1], self._ledger)
        repeated = [restated] if restated and not restated.is_question else []
        # Counts under the same name are no proof against a figure that was worked out elsewhere.
        # Nor is a table, if that figure was not tied to it.
        earlier = self._ledger.results_at.get(self._claim.restates)
        is_unplaced = bool(earlier and earlier.is_question) or any(
            f.basis == "arithmetic" and not f.wrong for f in repeated
        )
        for trial in trials:
            # Against counts that are not the working's, a slip in the arithmetic is all it proves.
            if is_broken and not trial.on_table and trial.faults_working and trial.result.counts:
                continue
            if trial.is_proved and (not is_unplaced if trial.on_table else not repeated):
                return self._accepted(trial)
        if any(finding.wrong for finding in own):
            return own
        if repeated and not (earlier and self._is_at_another_node(earlier)):
            return repeated
        if likely := next((trial for trial in trials if trial.is_likely), None):
            return self._asked(likely, own)
        return own or [restated or self._impossible() or self._unchecked()]

    def _blames_a_right_result(self, term: Finding) -> bool:
        if not (term.wrong and isinstance(term.expr, Number)):
            return False
        earlier = self._ledger.result_printed_as(term.expr)
        return earlier is not None and earlier.verdict in (Verdict.CORRECT, Verdict.ROUNDING)

    def _is_outranked(self, clean: _Trial, earlier: Sequence[_Trial]) -> bool:
        """Whether there is better reason to look further than to pass the figure."""
        if clean.is_strained and (
            clean.is_chosen
            or not clean.is_likely
            or any(t.is_clean and not t.is_strained for t in self._trials())
        ):
            return True
        figure = Figure.of(self._steps[-1])
        if figure and clean.result.route and not (clean.is_likely or self._steps[1:]):
            # Only its digits chose the subject, and rounding loosely doubles their chances.
            is_loose = clean.result.route is Route.CARRIED or figure.significant < 3
            if is_loose and clean.result.basis != "arithmetic":
                return True
        if (about := clean.result.subject) and clean.result.route is Route.CARRIED:
            # Under another convention it may need no excuse.
            right = (t.result for t in self._on_table() if t.result.verdict is Verdict.CORRECT)
            if any(
                f.subject and f.subject.quantity is about.quantity and not f.term for f in right
            ):
                return True
        if not clean.on_table:
            # The source's own numbers clear a figure, unless the table has proved those wrong.
            return any(t.is_proved and t.on_table and _is_traced(t, clean) for t in earlier)
        is_of_a_node = clean.result.subject and clean.result.subject.quantity in IMPURITIES
        if clean.is_chosen and any(
            r.is_proved or (r.is_of_its_size and is_of_a_node) for r in self._claim.references
        ):
            return True
        # Its result alone may fit some node, whatever error its working takes up.
        is_open = self._claim.doubt and not any(isinstance(f.expr, Number) for f in clean.terms)
        return bool(is_open) and any(finding.follows for finding in self._arithmetic.findings())

    def _unless_a_guess(self, clean: _Trial, earlier: Sequence[_Trial]) -> list[Finding]:
        """The source's own numbers give it, but its table, or its counts, do not."""
        if clean.on_table:
            return []
        is_by_results = clean.result.basis == "arithmetic"
        for lead in (t for t in earlier[:1] if t.on_table and t.result.wrong):
            # Earlier results say no more than a working that shows them.
            is_idle = is_by_results and self._shows_numbers and lead.is_likely
            is_idle &= not isinstance(clean.result.working, Working)
            if self._claim.is_placed or lead.is_proved or is_idle or _is_recounted(lead, clean):
                return self._asked(lead, clean.findings)
        counted = [t for t in earlier if t.is_likely and t.result.counts and t.is_far]
        is_by_digits = is_by_results and not (self._steps[1:] or clean.is_likely)
        return self._asked(counted[0], []) if counted and is_by_digits else []

    def _unless_far_fetched(self, clean: _Trial, earlier: Sequence[_Trial]) -> list[Finding]:
        """A lone figure that is right only for another subject is asked about, if it needs loose
        rounding too, or stands beside its own counts."""
        is_named = self._claim.grounds.is_stated
        is_other = bool(earlier) and is_named if clean.on_table else not clean.is_likely
        is_loose = is_other and clean.result.verdict is Verdict.ROUNDING
        if self._steps[1:] or not (is_loose or (clean.on_table and (is_other or clean.is_chosen))):
            return []
        counted = [trial for trial in self._on_references() if trial.result.counts]
        # The same line may be read as other counts, or for another impurity.
        right = {trial.result.claim.grounds for trial in counted if trial.is_clean}
        counted = [t for t in counted if t.is_clean or t.result.claim.grounds not in right]
        leads = [trial for trial in (*islice(self._on_table(), 1), *counted) if trial.is_likely]
        if any(lead.is_clean for lead in leads):
            return []
        for lead in (lead for lead in leads if lead.result.wrong and not self._is_given(lead)):
            if is_loose or self._counts_the_root(lead, clean):
                return self._asked(lead, [])
        return []

    def _is_given(self, trial: _Trial) -> bool:
        """Whether the figure just before gave its subject rightly."""
        about = trial.result.subject
        return any(about and f.subject == about and not f.wrong for f in self._ledger.last()[:1])

    def _counts_the_root(self, lead: _Trial, clean: _Trial) -> bool:
        """Whether its own line has the counts of the whole table in which something else fits."""
        spot = next((truth.spot for _, truth, _ in clean.on_table if truth), None)
        while spot and spot.parent:
            spot = spot.parent
        is_root = spot and [sorted(spot.counts)] == list(map(sorted, lead.result.counts))
        return bool(is_root) and self._claim.place.line in lead.result.claim.grounds.lines

    def _is_at_another_node(self, earlier: Finding) -> bool:
        """The same digits under another node's heading are a copied line, and no repeat. The root's
        may be recalled anywhere but in the list of a node's own figures."""
        own, theirs = self._claim.subject, earlier.subject
        is_stated = self._claim.grounds.is_stated and self._claim.is_likely
        is_listed = self._claim.place.line - 1 in self._claim.grounds.lines
        is_apart = own and theirs and own.node != theirs.node and (theirs.node or is_listed)
        return bool(is_stated and is_apart)

    def _trials(self) -> Iterator[_Trial]:
        trials = self._on_table(), self._on_references()
        # A table that is in doubt comes after the source's own counts.
        return chain(*(reversed(trials) if self._claim.doubt is Doubt.NO_TABLE else trials))

    def _judged_on_table(self) -> Iterator[_Trial]:
        claim, truths = self._claim, self._truths
        for index, truth in enumerate(_possible_truths(claim, truths)):
            ranges = Ranges(truth.subject.setting.base)
            tracer = Tracer(truth, truths, self._ledger, ranges)
            if judged := list(
                Chain(claim, truth.working, ranges, truths, tracer, "data").judge(self._steps)
            ):
                found, is_chosen = (
                    [j.finding for j in judged],
                    bool(claim.doubt and (index or not claim.is_likely)),
                )
                # Some node's impurity can be rounded by hand into most digits.
                is_impurity = truth.subject.quantity in IMPURITIES
                if index and is_impurity and found[-1].route is Route.CARRIED:
                    continue
                # A post need not say which convention it keeps.
                is_conventional = any(cause.why is Why.CONVENTION for cause in found[-1].causes)
                is_proved = not (claim.doubt or (is_conventional and self._ledger.is_post))
                yield _Trial(found, is_proved, claim.is_likely, judged, is_chosen)

    def _judged_on_references(self) -> Iterator[_Trial]:
        for reference in self._claim.references:
            if findings := self._against(reference):
                yield _Trial(
                    findings,
                    reference.is_proved,
                    reference.is_likely,
                    is_printed=reference.is_printed,
                )

    def _against(self, reference: Reference) -> list[Finding]:
        claim = replace(self._claim, grounds=Grounds(reference.lines))
        if not reference.counts:
            arithmetic = Arithmetic(claim, self._steps, self._truths, self._ledger)
            if not reference.is_printed:
                return arithmetic.by_earlier_results(reference.formula)
            statement = Place(reference.lines[0])
            return [
                replace(f, causes=(Cause(Why.OUTPUT),), earlier=statement) if f.wrong else f
                for f in arithmetic.against(reference.formula, self._steps)
            ]
        bases = {log.base for log in logarithms(reference.formula)}
        ranges = Ranges(next(filter(None, bases), 2))
        tracer = Tracer(None, self._truths, self._ledger, ranges)
        steps = Chain(claim, reference.formula, ranges, self._truths, tracer, "counts")
        about = {"counts": reference.counts, "quantity": reference.quantity}
        return [judged.finding for judged in steps.judge(self._steps, **about)]

    def _accepted(self, trial: _Trial, *, only_arithmetic: bool = False) -> list[Finding]:
        if only_arithmetic:
            # The subject is not proved, but the working does not give the result whatever it is.
            own = [
                replace(f, basis="arithmetic", edits=()) if f.wrong else f for f in trial.findings
            ]
            return [replace(f, follows=()) if not f.wrong else f for f in own]
        for _, truth, belief in trial.on_table:
            if truth and belief:
                self._ledger.note_figure(truth, belief)
        return trial.findings

    def _or_following(self, trial: _Trial) -> list[Finding]:
        """What holds by the source's earlier results is still wrong if one of those is."""
        # Many nodes have one impurity, but a split's score is its own.
        is_score = trial.result.quantity not in IMPURITIES
        if is_score and (again := asked_again(self._claim, self._steps[-1], self._ledger)):
            return [again]
        if trial.result.basis == "counts":
            own = self._arithmetic.findings()[-1:]
            # The counts may be those that an impurity just before was found wrong for.
            is_fresh = [
                f for f in own if f.follows and set(f.origins()) <= set(self._ledger.last())
            ]
            return [question(is_fresh[0], Doubt.MEANING)] if is_fresh else trial.findings
        arithmetic = self._arithmetic_of(trial.result)
        if not self._shows_numbers and (error := arithmetic.following(trial.result)):
            # Where only its digits say which results it is of, it takes three to tell.
            figure, is_exact = Figure.of(self._steps[-1]), trial.result.verdict is Verdict.CORRECT
            is_told = is_exact and figure and figure.significant > 2
            is_proved = (
                trial.is_proved or self._steps[1:] or is_told
            ) and not arithmetic.may_be_coincidence()
            return [error if is_proved else question(error, Doubt.MEANING)]
        return arithmetic.findings() or trial.findings

    def _asked(self, trial: _Trial, own: list[Finding]) -> list[Finding]:
        doubt = (self._claim.doubt if trial.on_table else None) or Doubt.MEANING
        terms = [f for f in trial.findings if f.wrong and f.term and f.expr and is_plain(f.expr)]
        if trial.result.basis == "arithmetic" and (cause := self._of_no_node()):
            result = replace(trial.result, causes=(cause,), follows=())
            return [*own[:-1], question(result, doubt)] if result.wrong else own
        if trial.result.basis == "arithmetic" and own and terms:
            # The chain holds, but with another value than one of its terms was given.
            term, place = terms[0], self._source_of(terms[0])
            changed = replace(term, causes=(Cause(Why.CHANGED),), earlier=place)
            causes = (Cause(Why.QUESTIONED),)
            result = replace(trial.result, causes=causes, follows=(), earlier=term.place)
            asked = question(result, doubt) if result.wrong else own[-1]
            return [question(changed, doubt), *own[:-1], asked]
        if trial.result.basis == "arithmetic" and own and not trial.result.wrong:
            return own
        result = trial.result
        if result.basis == "arithmetic" and isinstance(result.working, Number):
            result = replace(result, causes=(Cause(Why.CHANGED),), earlier=self._source_of(result))
        return [*own[:-1], question(result, doubt)] if result.wrong else own

    def _source_of(self, term: Finding) -> Place:
        earlier = (
            self._ledger.result_printed_as(term.working)
            if isinstance(term.working, Number)
            else None
        )
        lines = term.claim.grounds.lines
        is_ahead = min(lines) > self._claim.place.line
        return earlier.place if earlier and not is_ahead else Place(min(lines))

    def _impossible(self) -> Finding | None:
        figure, least, most = Figure.of(self._steps[-1]), self._claim.least, self._claim.greatest
        is_low = figure and least is not None and figure.value + figure.unit < least
        if not (is_low or (figure and most is not None and figure.value - figure.unit > most)):
            return None
        return self._suspected(Cause(Why.IMPOSSIBLE))

    def _unchecked(self) -> Finding:
        return unchecked(self._claim, _obstacle(self._claim, self._steps))


def _kept(trials: Iterator[_Trial]) -> Callable[[], Iterator[_Trial]]:
    """Each trial is judged when it is first needed, and only then."""

    def from_the_first() -> Iterator[_Trial]:
        nonlocal trials
        trials, fresh = tee(trials)
        return fresh

    return from_the_first


def _is_recounted(on_table: _Trial, cleared: _Trial) -> bool:
    """Whether the source's branches add up, class by class, to the node's true counts."""
    spot = next((truth.spot for _, truth, _ in on_table.on_table[::-1] if truth), None)
    pooled = map(sum, zip_longest(*cleared.result.counts, fillvalue=0))
    is_split = on_table.is_likely and len(cleared.result.counts) > 1
    # Those of a measurement may be of any of its cuts.
    if (about := on_table.result.subject) and not about.threshold:
        columns = (c for c in about.setting.table.attributes if c.name == about.attribute)
        is_split &= not any(isinstance(column, Continuous) for column in columns)
    return bool(spot and is_split) and sorted(pooled) == sorted(spot.counts if spot else ())


def _is_traced(on_table: _Trial, cleared: _Trial) -> bool:
    is_own = cleared.result.basis == "counts" and (cleared.is_likely or cleared.findings[1:])
    return not is_own or any(f.follows for f in on_table.findings)


def unchecked(claim: Calculation, doubt: Doubt) -> Finding:
    last = claim.steps[-1] if claim.steps else None
    figure = last and Figure.of(last)
    return Finding(
        claim=claim,
        place=(figure and figure.number.place) or claim.place,
        verdict=Verdict.UNCHECKED,
        printed=figure.text if figure else "",
        expr=last,
        doubt=doubt if doubt is Doubt.LIMIT else claim.doubt or doubt,
    )


def _obstacle(claim: Calculation, steps: Sequence[Expr]) -> Doubt:
    """Why nothing in the chain could be judged."""
    for step in steps:
        try:
            value_of(step)
        except PowerLimitError:
            return Doubt.LIMIT
        except NoValueError:
            if not any(isinstance(node, Name) for node in step.walk()):
                return Doubt.UNREADABLE
    return Doubt.UNDEFINED if claim.subject else Doubt.NO_TABLE


def _possible_truths(claim: Calculation, truths: Truths) -> Iterator[Truth]:
    def is_rounded(truth: Truth) -> bool:
        return figure is not None and figure.is_rounded(truth.value)

    figure, bases = Figure.of(claim.steps[-1]), {log.base for log in logarithms(*claim.steps)}
    for subject in filter(None, (claim.subject, *claim.alternatives)):
        for reading in _in_bases(subject, bases):
            try:
                # Of tied answers, or of two conventions, the one that it rounds comes first.
                yield from sorted(truths.all(reading), key=lambda truth: not is_rounded(truth))
            except InputError:
                continue


def _in_bases(subject: Subject, bases: set[Base | None]) -> Iterator[Subject]:
    """A chain that writes ln throughout may well mean nats."""
    yield subject
    if len(bases) == 1 and (base := next(iter(bases))) not in (None, subject.setting.base):
        assert base is not None
        yield replace(subject, setting=replace(subject.setting, base=base))


def _prepared(claim: Calculation) -> list[Expr]:
    """The steps that hold figures, with the result last and percentages as shares."""
    steps = [s for s in claim.steps if any(isinstance(node, Number) for node in s.walk())]
    if steps and Figure.of(steps[0]) and not any(map(Figure.of, steps[1:])):
        steps.reverse()
    is_share = claim.subject is not None and claim.subject.quantity in _SHARES
    if is_share or any(isinstance(step, Number) and step.percent for step in steps):
        return [_as_share(step, is_share) for step in steps]
    return steps


def _as_share(step: Expr, at_most_one: bool) -> Expr:
    """`5/7 × 100` and a bare `71.4` are written for a percentage as often as `71.4%` is."""
    if isinstance(step, Product):
        kept = tuple(f for f in step.factors if not (isinstance(f, Number) and f.text == "100"))
        if len(kept) == len(step.factors) - 1:
            return kept[0] if len(kept) == 1 else replace(step, factors=kept)
    if at_most_one and isinstance(step, Number) and not step.percent and 10 <= step.value <= 100:
        return replace(step, value=step.value / 100, places=(step.places or 0) + 2, percent=True)
    return step
