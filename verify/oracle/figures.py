"""What a node states besides its choice: the threshold's place, the label and the numbers."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from verify.data.table import GAP
from verify.exact import Exact, decimal_places, exact
from verify.oracle.allowance import allowance, ratio_allowance, sums_are_exact
from verify.oracle.findings import NodeFinding, NodeVerdict, Reason
from verify.oracle.given import GivenNode, NodeFigure, Stated
from verify.oracle.layout import Layout
from verify.trees import measures
from verify.trees.measures import Counts
from verify.trees.quantities import Quantity
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Cut, Split
from verify.trees.splitter import Decision, majorities, score_of, score_quantity

_DOUBLE, _SINGLE = Fraction(1, 2**50), Fraction(1, 2**22)
"""Relative errors of a few operations in each precision."""
_PROGRAMS = ("sklearn", "j48")


def judge_threshold(
    node: GivenNode, sample: Sample, right: Split, rules: Rules
) -> NodeFinding | None:
    """`right` is the rules' own form of the node's split."""
    stated, cut = node.threshold, right.test
    if stated is None or not isinstance(cut, Cut) or cut.column is not node.column:
        return None
    finding = NodeFinding(
        NodeVerdict.WRONG, "threshold", Reason.MISPLACED, better=right, threshold=stated
    )
    if stated.value is None or cut.unbounded:
        harmless = replace(finding, verdict=NodeVerdict.DEVIATION)
        return None if stated.value is None else harmless
    if stated.value == cut.threshold:
        return None
    values = cut.column.values
    present = [code for code in sample.counts_by_code(cut.column) if code != GAP]
    low = max((code for code in present if not cut.branch_of(code)), default=present[0])
    high = min((code for code in present if cut.branch_of(code)), default=present[-1])
    lower, upper, error = values[low], values[high], abs(stated.value - cut.threshold)
    size, middle = max(-lower, upper), (lower + upper) / 2
    reach = stated.slack + size * _DOUBLE
    if error <= reach:
        return None
    between = [values[code] for code in range(low, high + 1)]
    on_value = any(abs(stated.value - value) <= reach for value in between)
    if rules.threshold == "table-value" and any(abs(v - middle) <= reach for v in between):
        # A rounded midpoint can fall on either side of a value that equals it.
        below = max(value for value in between if value < middle - reach or value == lower)
        if min(abs(stated.value - below), abs(stated.value - middle)) <= 2 * reach:
            return replace(finding, verdict=NodeVerdict.ROUNDING)
    if on_value and rules.name not in _PROGRAMS:
        return replace(finding, verdict=NodeVerdict.DEVIATION)
    if error <= size * _SINGLE or (not on_value and _is_rounded(stated, exact(cut.threshold), 1)):
        return replace(finding, verdict=NodeVerdict.ROUNDING)
    return finding


def _is_rounded(stated: Stated, value: Exact, least_places: int) -> bool:
    """Whether it is the value, rounded either way at a tie, to the places that it shows."""
    assert stated.value is not None
    shown = stated.text.partition(".")[2]
    places = len(shown) if shown.isdigit() else decimal_places(stated.value) or 0
    return places >= least_places and abs(value - stated.value) * 2 * 10**places <= 1


def judge_label(layout: Layout, index: int, rules: Rules) -> NodeFinding | None:
    node, sample = layout.node(index), layout.sample(index)
    if node.label is None and (node.branches or not (sample.rows or rules.label_empty)):
        return None
    empty = not sample.rows
    while not sample.rows:
        sample = layout.sample(index := layout.parent(index))
    counts, names = sample.counts, sample.table.target.values
    best = majorities(counts)
    reason = Reason.EMPTY_LABEL if empty else Reason.MINORITY
    finding = NodeFinding(
        NodeVerdict.WRONG, "label", reason, labels=tuple(names[code] for code in best)
    )
    if node.label is None:
        return replace(finding, verdict=NodeVerdict.DEVIATION) if empty else finding
    if node.label in best:
        if len(best) == 1 or node.branches:
            return None
        return replace(finding, verdict=NodeVerdict.TIED, reason=Reason.AS_RULES)
    margin = rules.tolerance
    if not sums_are_exact(sample):
        margin += allowance(sample) * sample.weight
    near = max(counts) - counts[node.label] <= margin
    return replace(finding, verdict=NodeVerdict.ROUNDING) if near else finding


def impurity(counts: Counts, rules: Rules) -> Exact:
    measure = {"gini": measures.gini, "error": measures.error}
    return measure.get(rules.criterion, measures.entropy)(counts)


def judge_figures(
    layout: Layout, index: int, rules: Rules, decision: Decision
) -> Iterator[NodeFinding]:
    for figure in layout.node(index).figures:
        truths = list(_truths(figure, layout, index, rules, decision))
        stated = figure.stated
        if not truths:
            if figure.kind == "score":
                yield NodeFinding(NodeVerdict.BEST, "figure", Reason.UNCHECKED, figure=figure)
            continue
        verdict = NodeVerdict.WRONG
        if figure.kind == "impurity" and (margin := truths[0][1]) > _SINGLE:
            # Weights of very different sizes cancel so badly that the loss is worth telling.
            error = 1 if stated.value is None else abs(truths[0][0] - stated.value)
            verdict = NodeVerdict.ROUNDING if error <= margin else verdict
            truths = [(truths[0][0], _SINGLE)]
        if stated.value is not None:
            if any(abs(true - stated.value) <= margin + stated.slack for true, margin in truths):
                continue
            if layout.tree.source == "json" and any(
                abs(true - stated.value) <= _SINGLE * (1 + abs(stated.value))
                or _is_rounded(stated, true, 2)
                for true, _ in truths
            ):
                verdict = NodeVerdict.ROUNDING
        yield NodeFinding(
            verdict,
            "figure",
            Reason.MISREPORTED,
            quantity=score_quantity(rules) if figure.kind == "score" else None,
            given_score=None if stated.value is None else exact(stated.value),
            better_score=truths[0][0],
            figure=figure,
        )


def _truths(
    figure: NodeFigure, layout: Layout, index: int, rules: Rules, decision: Decision
) -> Iterator[tuple[Exact, Fraction]]:
    """Each value that the figure may have, with what doubles can make of it."""
    sample = layout.sample(index)
    margin = allowance(sample)
    match figure.kind:
        case "rows":
            yield exact(len(sample.rows)), Fraction(0)
        case "weight":
            yield exact(sample.weight), margin * sample.weight
        case "errors" if (label := layout.node(index).label) is not None:
            yield exact(sample.weight - sample.counts[label]), margin * sample.weight
        case "share" if sample.rows:
            count = sample.counts[sample.table.target.code(str(figure.subject))]
            yield exact(Fraction(count, sample.weight)), margin
        case "impurity":
            if index and sample.rows:
                # A child's counts are often its parent's less its sibling's.
                parent = layout.sample(layout.parent(index))
                if not sums_are_exact(parent):
                    margin = allowance(parent) * parent.weight / sample.weight
            yield impurity(sample.counts, rules), margin
        case "score":
            is_ratio = score_quantity(rules) is Quantity.GAIN_RATIO
            for candidate in decision.candidates:
                for split in candidate.splits if candidate.attribute == figure.subject else ():
                    score = score_of(split, rules, candidate.cuts)
                    yield score, ratio_allowance(margin, split) if is_ratio else margin
