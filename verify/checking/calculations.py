"""Choosing how to read a calculation: against which quantity, or as arithmetic alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from verify.checking.chains import Chain, Judged
from verify.checking.claims import Calculation, Doubt, Subject
from verify.checking.digits import Figure
from verify.checking.findings import Finding, Verdict
from verify.checking.ledger import Ledger
from verify.checking.ranges import Ranges
from verify.checking.tracer import Tracer
from verify.checking.truth import Truth, Truths
from verify.errors import InputError
from verify.formulas.evaluation import NoValueError, PowerLimitError, value_of
from verify.formulas.syntax import Base, Expr, Log, Name, Number, Product
from verify.trees.quantities import Quantity

_BASES: tuple[Base, ...] = (2, "e", 10)
_ABOUT_MEANING = (None, Doubt.NO_TABLE, Doubt.NODE, Doubt.MEANING)
"""Doubts that leave the arithmetic itself certain."""
_CARRYING_DRIFT = Fraction(1, 100)
"""How far logarithms taken to two places can move a result."""
_SHARES = frozenset(
    {Quantity.ACCURACY, Quantity.ERROR, Quantity.CLASS_SHARE, Quantity.BRANCH_SHARE, Quantity.RHO}
)


def check_calculation(claim: Calculation, truths: Truths, ledger: Ledger) -> list[Finding]:
    steps = _prepared(claim)
    if not steps:
        return [unchecked(claim, Doubt.DEFINITION)]
    readings = []
    for truth in _possible_truths(claim, truths):
        ranges = Ranges(truth.subject.setting.base)
        chain = Chain(claim, truth.working, ranges, truths, Tracer(truth, truths, ledger, ranges))
        if judged := list(chain.judge(steps)):
            readings.append(judged)
            if not _faults(judged)[1]:
                break
    best = min(readings, key=lambda judged: _faults(judged)[0], default=None)
    if readings and not _faults(readings[-1])[1]:
        best = readings[-1]
    if best is None or (claim.doubt and _faults(best)[1]):
        findings = _by_arithmetic(claim, steps, truths, ledger)
        ledger.worked_out.update(f.printed for f in findings if not f.term and not f.wrong)
        suspicion = best[-1].finding if best and _is_suspect(best[-1].finding) else None
        return findings or [replace(unchecked(claim, _obstacle(claim, steps)), suspicion=suspicion)]
    if len(steps) == 1 and _may_be_carried(best[-1], ledger):
        return [unchecked(claim, Doubt.MEANING)]
    for _, truth_of_figure, belief in best:
        if truth_of_figure and belief:
            ledger.note_figure(truth_of_figure, belief)
    return [judged.finding for judged in best]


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


def _is_suspect(finding: Finding) -> bool:
    """Worth a second look: only the node is a guess, or the figure is a slip away."""
    return finding.wrong and (finding.claim.doubt is Doubt.NODE or bool(finding.causes))


def _may_be_carried(judged: Judged, ledger: Ledger) -> bool:
    """A near miss that repeats the result of a sound chain whose terms were not understood."""
    finding, belief = judged.finding, judged.belief
    if not finding.wrong or finding.follows or finding.printed not in ledger.worked_out:
        return False
    assert finding.value is not None
    return belief is not None and abs(belief.value - finding.value) < _CARRYING_DRIFT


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


def _faults(reading: Sequence[Judged]) -> tuple[bool, bool]:
    """Whether the last figure is wrong, and whether any is."""
    return reading[-1].finding.wrong, any(judged.finding.wrong for judged in reading)


def _possible_truths(claim: Calculation, truths: Truths) -> Iterator[Truth]:
    bases = {log.base for log in _logs(claim.steps)}
    for subject in filter(None, (claim.subject, *claim.alternatives)):
        for reading in _in_bases(subject, bases):
            try:
                yield from truths.all(reading)
            except InputError:
                continue


def _in_bases(subject: Subject, bases: set[Base | None]) -> Iterator[Subject]:
    """A chain that writes ln throughout may well mean nats."""
    yield subject
    if len(bases) == 1 and (base := next(iter(bases))) not in (None, subject.setting.base):
        assert base is not None
        yield replace(subject, setting=replace(subject.setting, base=base))


def _logs(steps: Sequence[Expr]) -> list[Log]:
    return [node for step in steps for node in step.walk() if isinstance(node, Log)]


def _by_arithmetic(
    claim: Calculation, steps: Sequence[Expr], truths: Truths, ledger: Ledger
) -> list[Finding]:
    """A bare `log` is taken in the usual base that makes the chain true, if one does."""
    readings = []
    for base in _BASES if any(log.base is None for log in _logs(steps)) else _BASES[:1]:
        ranges = Ranges(base)
        first, *rest = [step for step in steps if ranges.value(step) is not None] or [steps[0]]
        chain = Chain(claim, first, ranges, truths, Tracer(None, truths, ledger, ranges))
        readings.append([judged.finding for judged in chain.judge(rest)])
        if not any(finding.wrong for finding in readings[-1]):
            return readings[-1]
    best = min(readings, key=lambda findings: sum(finding.wrong for finding in findings))
    return best if claim.doubt in _ABOUT_MEANING else []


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
