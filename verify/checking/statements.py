"""Checking what a source says about one node: its counts, rows, values, label and split."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from verify.checking.claims import (
    Candidates,
    Choice,
    Claim,
    Counts,
    Label,
    Rows,
    Subject,
    Thresholds,
    Values,
)
from verify.checking.digits import Figure
from verify.checking.findings import Cause, Edit, Finding, Verdict, Why
from verify.checking.ledger import Ledger, Statement
from verify.checking.locator import Locator, Spot, neighbours
from verify.data.table import MISSING, Continuous, Ordinal
from verify.errors import InputError
from verify.exact import Rational, decimal_text, exact, fraction_text, rational
from verify.formulas.evaluation import value_of
from verify.formulas.syntax import Expr, Number
from verify.trees.quantities import Quantity
from verify.trees.splitter import available, majorities
from verify.wording import Message


def verdict_on(claim: Claim, holds: bool, **details: Any) -> Finding:
    details.setdefault("place", claim.place)
    return Finding(claim=claim, verdict=Verdict.CORRECT if holds else Verdict.WRONG, **details)


def states(printed: Expr, weight: Rational) -> bool:
    """Whether a printed count, which may be a rounded fractional weight, is this one."""
    figure = Figure.of(printed)
    return figure.comes_from(exact(weight)) if figure else value_of(printed) == weight


def count_edits(pairs: Sequence[tuple[Expr, Rational]]) -> tuple[Edit, ...]:
    edits = [
        figure.edits(exact(weight)) if (figure := Figure.of(printed)) else ()
        for printed, weight in pairs
    ]
    return tuple(edit for some in edits for edit in some) if all(edits) else ()


def check_counts(claim: Counts, spot: Spot, ledger: Ledger) -> Finding:
    true = spot.counts
    codes = _classes_counted(claim, true)
    pairs = [] if claim.total is None else [(claim.total, spot.sample.weight)]
    pairs += [
        (printed, true[code] if code < len(true) else 0)
        for (_, printed), code in zip(claim.counts, codes, strict=True)
    ]
    misses = [(printed, weight) for printed, weight in pairs if not states(printed, weight)]
    by_class = {code: _rational(p) for (_, p), code in zip(claim.counts, codes, strict=True)}
    complete = all(code in by_class for code, count in enumerate(true) if count)
    stated = tuple(by_class.get(code, 0) for code in range(len(true))) if complete else None
    finding = verdict_on(claim, not misses, right=tuple(fraction_text(w) for _, w in pairs))
    if misses:
        finding = replace(
            finding,
            place=misses[0][0].place or claim.place,
            causes=(Cause(Why.MISCOUNT, (replace(spot.tally(), stated=stated),)),),
            edits=count_edits(misses),
        )
    earlier = ledger.miscounts.get(spot)
    total = sum(by_class.values()) if claim.total is None else _rational(claim.total)
    if misses and earlier and earlier.total == total and stated in (None, earlier.counts):
        return replace(finding, causes=(Cause(Why.REPEATS),), follows=(earlier.finding,))
    ledger.note_counts(spot, Statement(stated, total, finding))
    return finding


def _rational(printed: Expr) -> Rational:
    value = value_of(printed).as_fraction()
    if value is None or value < 0:
        raise InputError(Message("truth.no count"))
    return value


def _classes_counted(claim: Counts, true: Sequence[Rational]) -> Sequence[int]:
    """The class code of each printed count. Without labels, the order that fits best."""
    target = claim.setting.table.target
    if all(label is not None for label, _ in claim.counts):
        return [target.code(str(label)) for label, _ in claim.counts]
    printed = [_rational(count) for _, count in claim.counts]
    padded = [*true, *[0] * (len(printed) - len(true))]
    by_size = sorted(range(len(padded)), key=lambda code: -padded[code])
    ranks = sorted(range(len(printed)), key=lambda index: -printed[index])
    return [by_size[ranks.index(index)] for index in range(len(printed))]


def _listing(claim: Claim, said: Iterable[str], *right: Sequence[str]) -> Finding:
    """A list is right if it is, in any order, one of the `right` ones."""
    listed = list(said)
    fitting = next((names for names in right if set(names) == set(listed)), None)
    shown = right[0] if fitting is None else fitting
    return verdict_on(claim, fitting is not None, printed=", ".join(listed), right=tuple(shown))


def check_rows(claim: Rows, spot: Spot) -> Finding:
    rows = spot.sample.row_ids()
    if claim.label is not None:
        rows = spot.tally().rows[claim.setting.table.target.code(claim.label)]
    return _listing(claim, claim.rows, rows)


def check_values(claim: Values, spot: Spot) -> Finding:
    """A source may list the values at the node, or all that the table has."""
    column = claim.setting.table.column(claim.attribute)
    present = [column.text(code) for code in spot.sample.codes_present(column) if code != MISSING]
    if isinstance(column, Ordinal):
        return _listing(claim, claim.values, present, column.levels)
    if not isinstance(column, Continuous):
        return _listing(claim, claim.values, present, column.values)
    finding = _listing(claim, (decimal_text(rational(value)) for value in claim.values), present)
    return replace(finding, printed=", ".join(claim.values))


def check_candidates(claim: Candidates, spot: Spot, locator: Locator) -> Finding:
    """An attribute with a single value left may be listed or not."""
    table, rules = claim.setting.table, claim.setting.rules
    used = {condition.attribute for condition in spot.path if condition.operator != "known"}
    needed = {candidate.attribute for candidate in locator.decision(spot, rules).candidates}
    allowed = [
        column.name
        for column in available(table, rules, used)
        if column.name not in used or column.name in needed or isinstance(column, Continuous)
    ]
    holds = needed <= set(claim.attributes) <= set(allowed)
    return verdict_on(claim, holds, printed=", ".join(claim.attributes), right=tuple(allowed))


def check_thresholds(claim: Thresholds, spot: Spot) -> list[Finding]:
    """One finding per threshold, and one for the list if it leaves candidates out."""
    pairs = neighbours(spot.sample, claim.setting.table.column(claim.attribute))
    if not pairs:
        raise InputError(Message("truth.no threshold here", column=claim.attribute))
    midpoints = [(low + high) / 2 for low, high in pairs]
    printed, ends = {number.value for number in claim.thresholds}, {*chain(*pairs)}
    if spot.sample.targets and printed <= ends:
        # Books on regression try the values themselves, with or without the last.
        midpoints = sorted({low for low, _ in pairs} | printed)
    in_order = claim.complete and len(claim.thresholds) == len(midpoints)
    in_order &= sorted(claim.thresholds, key=lambda n: n.value) == list(claim.thresholds)
    subject = Subject(claim.setting, Quantity.THRESHOLD, claim.node, claim.attribute)

    def against_nearest(number: Number, among: Sequence[Rational]) -> tuple[Rational, Finding]:
        meant = min(among, key=lambda midpoint: abs(midpoint - number.value))
        return meant, _threshold(claim, number, meant, subject)

    judged = [
        against_nearest(number, [midpoints[index]] if in_order else midpoints)
        for index, number in enumerate(claim.thresholds)
    ]
    # A wrong one stands for a candidate that the list lacks, not for its neighbour again.
    lacking = sorted(set(midpoints) - {meant for meant, finding in judged if not finding.wrong})
    if claim.complete and lacking and not in_order:
        judged = [
            against_nearest(number, lacking) if finding.wrong else (meant, finding)
            for number, (meant, finding) in zip(claim.thresholds, judged, strict=True)
        ]
    met, findings = {meant for meant, _ in judged}, [finding for _, finding in judged]
    if claim.complete and len(claim.thresholds) < len(midpoints):
        missing = tuple(decimal_text(midpoint) for midpoint in midpoints if midpoint not in met)
        findings.append(verdict_on(claim, False, right=missing))
    return findings


def _threshold(claim: Thresholds, number: Number, meant: Rational, subject: Subject) -> Finding:
    figure, value = Figure(replace(number, places=number.places or 0)), exact(meant)
    finding = verdict_on(
        claim,
        figure.is_rounded(value),
        place=number.place or claim.place,
        printed=figure.text,
        expr=number,
        subject=subject,
        value=value,
        right=(decimal_text(meant),),
    )
    if finding.wrong and (route := figure.route(value)):
        return replace(finding, verdict=Verdict.ROUNDING, route=route)
    if finding.wrong:
        slip = figure.typing_slip(value)
        return replace(finding, causes=(Cause(slip),) if slip else (), edits=figure.edits(value))
    return finding


def verdict_on_number(claim: Claim, printed: str, value: Rational, **details: Any) -> Finding:
    """For the value of a leaf, or of a prediction, where a class would stand."""
    number, true = rational(printed), exact(value)
    places = None if "/" in printed else len(printed.partition(".")[2])
    figure = Figure(Number(printed, number, places))
    details |= {"printed": printed, "right": (figure.written(true),)}
    finding = verdict_on(claim, figure.is_rounded(true), **details)
    route = figure.route(true) if finding.wrong else None
    return replace(finding, verdict=Verdict.ROUNDING, route=route) if route else finding


def check_label(claim: Label, spot: Spot) -> Finding:
    """Any majority class is right, and an empty node has its parent's."""
    above, criterion = spot, claim.setting.rules.scoring
    while not above.sample.rows and above.parent:
        above = above.parent
    if criterion.regression:
        return verdict_on_number(claim, claim.label, criterion.leaf_value(above.sample.statistics))
    labels = tuple(map(spot.sample.table.target.text, majorities(above.sample.counts)))
    mixed = claim.pure and sum(map(bool, spot.sample.counts)) > 1
    finding = verdict_on(
        claim, claim.label in labels and not mixed, printed=claim.label, right=labels
    )
    causes = (Cause(Why.MISCOUNT, (spot.tally(),)),) if finding.wrong else ()
    return replace(finding, causes=causes)


def check_choice(claim: Choice, spot: Spot, locator: Locator) -> Finding:
    setting = claim.setting
    for name in claim.attributes:
        setting.table.position(name)
    decision = locator.decision(spot, setting.rules)
    tied = tuple(candidate.attribute for candidate in decision.tied)
    named = [c for c in decision.candidates if c.attribute in (*claim.attributes, *tied)]
    barred = any(not c.eligible and c.score >= decision.tied[0].score for c in named)
    return verdict_on(
        claim,
        set(claim.attributes) <= set(tied),
        printed=claim.printed or ", ".join(claim.attributes),
        subject=Subject(setting, setting.rules.scoring.score, claim.node),
        right=tied,
        scores=tuple((candidate.attribute, candidate.score) for candidate in named),
        causes=(Cause(Why.FILTERED),) if barred else (),
    )
