"""C4.5's error-based pruning, as Weka does it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from verify.exact import Interval, decimal_text, exact
from verify.formulas.syntax import Expr, Sum
from verify.reports.derivation import captions
from verify.reports.derivation.blocks import (
    Block,
    Equations,
    Formula,
    Paragraph,
    Section,
)
from verify.reports.derivation.chapter.definitions import defined, over, upper_confidence_limit
from verify.reports.derivation.chapter.writer import MAX_NAMED_DEPTH, Writer
from verify.reports.formulas import Equation, Math, boxes, formula
from verify.reports.formulas.boxes import EQUALS, MINUS, PLUS, Brackets, Scripts
from verify.reports.formulas.chains import MAX_GUARD_PLACES, decimal_formula, first_to_give, rounded
from verify.reports.formulas.closed_forms import is_short
from verify.trees.pruning import confidence
from verify.trees.pruning.error_based import PRUNING_MARGIN, ErrorStep, Estimate
from verify.trees.terms import weight_formula

MAX_ESTIMATE_PLACES = 7
"""With guard places, this is as far as the estimates' bounds are certain to reach."""
_N, _E, _Z, _F = map(boxes.variable, "Nezf")
_ONE = boxes.number("1")


def section(writer: Writer, steps: Sequence[ErrorStep]) -> Section:
    blocks = (*_about_estimates(writer), *(_error_step(writer, step) for step in steps))
    return Section(writer.words.line("error pruning"), blocks, foldable=True)


def _estimate_name(weight: Math, errors: Math) -> Math:
    return boxes.call(boxes.word("Est"), weight, errors)


def _about_estimates(writer: Writer) -> Iterator[Block]:
    words, level, factor = writer.words, writer.rules.confidence, boxes.word("CF")
    z = confidence.rounded(confidence.z_bounds(level, writer.rules.z), 4)
    letters = {"N": Formula(_N), "e": Formula(_E)}
    yield words.say(
        "about estimates",
        estimate=Formula(_estimate_name(_N, _E)),
        confidence=Formula(factor + EQUALS + boxes.number(decimal_text(level))),
        z=Formula(_Z + boxes.ABOUT + boxes.number(f"{z:f}")),
        **letters,
    )
    root = Scripts(factor, above=over(_ONE, _N))
    yield Equations(
        (
            defined(_estimate_name(_N, boxes.number("0")), _N, (Brackets((*_ONE, *MINUS, root)),)),
            defined(_estimate_name(_N, _E), _N, boxes.TIMES, upper_confidence_limit()),
            defined(_F, over(_E + PLUS + over(_ONE, boxes.number("2")), _N)),
        )
    )
    yield words.say("other estimates", margin=decimal_text(PRUNING_MARGIN), **letters)


def _error_step(writer: Writer, step: ErrorStep) -> Section:
    words, position = writer.words, step.position
    estimates = {"leaf": step.as_leaf, "subtree": step.as_subtree, "raised": step.as_raised}
    chains = (
        replace(_chain(writer, estimate), name=boxes.text(words.text(f"estimate {kind}")))
        for kind, estimate in estimates.items()
        if estimate
    )
    lines = [words.line("tests", name=position.test.column.name)]
    if step.path != position.path():
        moved = ", ".join(step.path[-MAX_NAMED_DEPTH:])
        moved = "…, " + moved if len(step.path) > MAX_NAMED_DEPTH else moved
        lines.append(words.line("moved" if step.path else "moved to root", path=moved))
    if step.as_raised:
        heaviest = captions.condition(position.test, step.heaviest, words)
        lines.append(words.line("heaviest", condition=heaviest))
    outcome = words.say(f"outcome {step.outcome}", margin=decimal_text(PRUNING_MARGIN))
    blocks = (Paragraph(words.join(lines)), Equations(tuple(chains)), outcome)
    return Section(writer.title(position), blocks)


def _figure(bounds: Interval, places: int) -> Expr:
    if bounds.low == bounds.high:
        return rounded(exact(bounds.low), places)
    return decimal_formula(confidence.rounded(bounds, places), places)


def _chain(writer: Writer, estimate: Estimate) -> Equation:
    places = min(writer.options.places, MAX_ESTIMATE_PLACES)
    leaves = [leaf for leaf in estimate.leaves if leaf.weight]
    result = _figure(estimate.bounds, places)
    steps: list[tuple[Math, Math]] = []
    if len(leaves) <= writer.limits.worked_branches:
        short = all(is_short(leaf.weight) and is_short(leaf.errors) for leaf in leaves)

        def weight(value: Fraction | int) -> Math:
            return formula(
                weight_formula(value) if is_short(value) else rounded(exact(value), places + 2)
            )

        names = (_estimate_name(weight(leaf.weight), weight(leaf.errors)) for leaf in leaves)
        steps.append((EQUALS if short else boxes.ABOUT, boxes.joined(PLUS, names)))
        attempts = (
            Sum(tuple(_figure(leaf.bounds, digits) for leaf in leaves))
            for digits in range(places, places + MAX_GUARD_PLACES)
        )
        if len(leaves) > 1 and (figures := first_to_give(result, attempts, places)):
            steps.append((boxes.ABOUT, formula(figures)))
    return Equation((), (*steps, (boxes.ABOUT, formula(result))))
