"""A figure that is said again has the verdict that it had."""

from dataclasses import replace

from verify.checking.arithmetic import question
from verify.checking.claims import Calculation, Doubt, Grounds
from verify.checking.digits import Figure
from verify.checking.findings import Cause, Finding, Route, Verdict, Why
from verify.checking.ledger import Ledger, is_common
from verify.formulas.evaluation import value_of
from verify.formulas.syntax import Expr


def as_a_repeat(claim: Calculation, last: Expr, ledger: Ledger) -> Finding | None:
    earlier, figure = ledger.results_at.get(claim.restates), Figure.of(last)
    if earlier and earlier.suspicion:
        return asked_again(claim, last, ledger)
    if earlier is None or figure is None or earlier.expr is None or earlier.value is None:
        return None
    grounds, value = (
        Grounds((*earlier.claim.grounds.lines, earlier.place.line), False),
        earlier.value,
    )
    own = replace(
        earlier,
        claim=replace(claim, grounds=grounds),
        place=figure.number.place or claim.place,
        printed=figure.text,
        expr=last,
        edits=(),
        causes=(),
        follows=(),
        route=None,
        drift=None,
        right=(figure.written(value),),
    )
    if figure.is_rounded(value):
        return replace(own, verdict=Verdict.CORRECT, right=())
    if route := figure.route(value):
        return replace(own, verdict=Verdict.ROUNDING, route=route)
    before = Figure.of(earlier.expr)
    is_longer = bool(before and before.comes_from(value_of(last)))
    is_same = figure.comes_from(value_of(earlier.expr))
    if is_longer and not is_same and earlier.basis != "arithmetic":
        return None  # Its further digits are not that value's, so it is of something else.
    if not (is_same or is_longer):
        if before and abs(before.value - figure.value) <= min(before.unit, figure.unit):
            return None  # Two roundings, or two things.
        causes = (Cause(Why.CHANGED),)
        changed = replace(own, verdict=Verdict.WRONG, causes=causes, earlier=earlier.place)
        return question(changed, Doubt.MEANING)
    if earlier.wrong:
        return _as_the_same_error(own, earlier, figure, claim)
    return replace(own, verdict=Verdict.ROUNDING, route=earlier.route or Route.CARRIED)


def _as_the_same_error(
    own: Finding, earlier: Finding, figure: Figure, claim: Calculation
) -> Finding | None:
    assert earlier.value is not None
    is_tied = claim.subject is not None and claim.subject == earlier.subject
    if figure.significant < 2 and figure.text != earlier.printed:
        return None  # Too many figures round to one digit.
    if figure.value in (0, 1) and not is_tied:
        return None
    # Only a figure that the text ties to the same subject is corrected with it.
    edits = figure.edits(earlier.value) if is_tied and earlier.edits else ()
    error = replace(own, causes=(Cause(Why.REPEATS),), follows=(earlier,), edits=edits)
    is_namesake = claim.name != "" and claim.name == getattr(earlier.claim, "name", "")
    is_told = claim.notation == "known" and not is_common(figure.number)
    return error if is_tied or is_namesake or is_told else question(error, Doubt.MEANING)


def asked_again(claim: Calculation, last: Expr, ledger: Ledger) -> Finding | None:
    """For the repeat of a question. A lone figure that only misfits the source's own numbers is
    asked about once."""
    earlier, figure = ledger.results_at.get(claim.restates), Figure.of(last)
    if not (earlier and figure and (error := earlier.suspicion)):
        return None
    is_weak = error.basis != "data" and not getattr(earlier.claim, "steps", ())[1:]
    if is_weak or ledger.result_printed_as(figure.number) is not earlier:
        return None
    again = replace(error, claim=claim, expr=last, printed=figure.text, follows=())
    causes, place = (Cause(Why.QUESTIONED),), figure.number.place or claim.place
    return question(
        replace(again, place=place, causes=causes, earlier=earlier.place), Doubt.MEANING
    )
