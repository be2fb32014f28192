"""What a node states besides its choice: the threshold's place, the label and the numbers."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from verify.data.table import MISSING
from verify.exact import Exact, Rational, decimal_places, exact
from verify.oracle.allowance import SINGLE, needs_positive_sums, ratio_allowance
from verify.oracle.constraints import Spread
from verify.oracle.findings import NodeFinding, NodeVerdict, Reason
from verify.oracle.given import GivenNode, NodeFigure, Stated
from verify.oracle.layout import Layout
from verify.trees.criteria.base import RegressionCriterion
from verify.trees.quantities import Quantity
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Cut, Split
from verify.trees.splitter import Decision, majorities, score_of
from verify.trees.statistics import Moments

_DOUBLE = Fraction(1, 2**50)
"""The relative error of a few operations."""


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
    present = [code for code in sample.codes_present(cut.column) if code != MISSING]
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
    if on_value and not rules.quirks.fixed_threshold:
        return replace(finding, verdict=NodeVerdict.DEVIATION)
    if error <= size * SINGLE or (not on_value and _is_rounded(stated, exact(cut.threshold), 1)):
        return replace(finding, verdict=NodeVerdict.ROUNDING)
    return finding


def _is_rounded(stated: Stated, value: Exact, least_places: int) -> bool:
    """Whether it is the value, rounded either way at a tie, to the places that it shows."""
    assert stated.value is not None
    shown = stated.text.partition(".")[2]
    places = len(shown) if shown.isdigit() else decimal_places(stated.value) or 0
    return places >= least_places and abs(value - stated.value) * 2 * 10**places <= 1


def _filled(layout: Layout, index: int) -> int:
    """The node or, if it has no rows, the nearest above it that has."""
    while not layout.sample(index).rows:
        index = layout.parent(index)
    return index


def judge_label(layout: Layout, index: int, rules: Rules) -> NodeFinding | None:
    node, empty = layout.node(index), not layout.sample(index).rows
    if node.branches and any(figure.kind == "share" for figure in node.figures):
        return None  # its label is only read off the shares
    if node.value or (node.label is None and (node.branches or (empty and not rules.label_empty))):
        return None
    sample = layout.sample(index := _filled(layout, index))
    if rules.scoring.regression:
        verdict = NodeVerdict.DEVIATION if empty else NodeVerdict.WRONG
        value = exact(rules.scoring.leaf_value(sample.statistics))
        return NodeFinding(verdict, "label", Reason.WRONG_VALUE, better_score=value)
    counts, margin = sample.counts, rules.tolerance
    if layout.tree.search.monotonic and len(counts) == 2:
        rising = layout.tree.search.rising_class
        share = _constrained(layout, index)
        counts = tuple(share.exact if code == rising else 1 - share.exact for code in (0, 1))
        margin += 2 * (share.high - share.low)
    elif not layout.arithmetic.weighs_exactly(sample):
        margin += layout.arithmetic.share(sample) * sample.weight
    best, names = majorities(counts), sample.table.target.values
    reason = Reason.EMPTY_LABEL if empty else Reason.MINORITY
    labels = tuple(names[code] for code in best)
    finding = NodeFinding(NodeVerdict.WRONG, "label", reason, labels=labels)
    if node.label is None:
        return replace(finding, verdict=NodeVerdict.DEVIATION) if empty else finding
    if node.label in best:
        if len(best) == 1 or node.branches:
            return None
        return replace(finding, verdict=NodeVerdict.TIED, reason=Reason.AS_RULES)
    near = max(counts) - counts[node.label] <= margin
    return replace(finding, verdict=NodeVerdict.ROUNDING) if near else finding


def _constrained(layout: Layout, index: int) -> Spread:
    """What a node predicts, held within the monotonic constraints above it."""
    sample = layout.sample(index)
    return layout.corridor(index).clipped(layout.monotony.value(sample.statistics, sample))


def impossible(figure: NodeFigure) -> NodeFinding:
    return NodeFinding(NodeVerdict.ROUNDING, "figure", Reason.IMPOSSIBLE, figure=figure)


def judge_figures(
    layout: Layout, index: int, rules: Rules, decision: Decision
) -> Iterator[NodeFinding]:
    for figure in layout.node(index).figures:
        truths = list(_truths(figure, layout, index, rules, decision))
        if not truths and figure.kind == "score":
            yield NodeFinding(NodeVerdict.BEST, "figure", Reason.UNCHECKED, figure=figure)
        if not truths:
            continue
        stated, verdict = figure.stated.value, _verdict(figure, truths, layout, index, rules)
        if verdict is not NodeVerdict.BEST and (summed := _summed(figure, layout, index, rules)):
            other = _verdict(summed, truths, layout, index, rules)
            verdict = min(verdict, other, key=NodeVerdict.gravity)
        if verdict is not NodeVerdict.BEST:
            is_value = figure.kind == "value"
            yield NodeFinding(
                verdict,
                "label" if is_value else "figure",
                Reason.WRONG_VALUE if is_value else Reason.MISREPORTED,
                quantity=rules.scoring.score if figure.kind == "score" else None,
                given_score=None if stated is None else exact(stated),
                better_score=truths[0][0],
                figure=figure,
            )
        elif stated is not None and figure.kind != "value":
            below = stated < 0 and all(true >= 0 for true, _ in truths)
            if below or (figure.kind == "share" and stated > 1):
                yield impossible(figure)


def _summed(figure: NodeFigure, layout: Layout, index: int, rules: Rules) -> NodeFigure | None:
    """Where the rules' impurity is a sum over the rows, programs often report its mean."""
    stated = figure.stated
    if figure.kind != "impurity" or not rules.scoring.is_sum or stated.value is None:
        return None
    weight = layout.sample(index).weight
    return replace(figure, stated=Stated(stated.value * weight, "", stated.slack * weight))


def _verdict(
    figure: NodeFigure,
    truths: list[tuple[Exact, Fraction]],
    layout: Layout,
    index: int,
    rules: Rules,
) -> NodeVerdict:
    stated, verdict, arithmetic = figure.stated, NodeVerdict.WRONG, layout.arithmetic
    sample = layout.sample(index)
    if figure.kind == "impurity":
        statistics = sample.statistics
        if stated.value is None and needs_positive_sums(rules.scoring):
            assert isinstance(statistics, Moments)
            if statistics.total <= arithmetic.epsilon + arithmetic.impurity(sample, None):
                return NodeVerdict.DEVIATION  # the logarithm of a mean of 0
        scale = arithmetic.scale(layout.sample(layout.parent(index)) if index else sample)
        true, margin = truths[0]
        if margin > (noticed := SINGLE * scale + arithmetic.epsilon):
            # Weights of very different sizes cancel so badly that the loss is worth telling.
            error = scale if stated.value is None else abs(true - stated.value)
            verdict = NodeVerdict.ROUNDING if error <= margin else verdict
            truths = [(true, noticed)]
    if (value := stated.value) is None:
        return verdict
    if any(abs(true - value) <= margin + stated.slack for true, margin in truths):
        return NodeVerdict.BEST
    if not layout.tree.may_round:
        return verdict
    size = Fraction(1)
    if rules.scoring.regression and figure.kind != "weight":
        filled = layout.sample(_filled(layout, index))
        size = arithmetic.magnitude(filled) if figure.kind == "value" else arithmetic.scale(filled)
    single = SINGLE * (size + abs(value))
    rounded = (abs(true - value) <= single or _is_rounded(stated, true, 2) for true, _ in truths)
    return NodeVerdict.ROUNDING if any(rounded) else verdict


def _truths(
    figure: NodeFigure, layout: Layout, index: int, rules: Rules, decision: Decision
) -> Iterator[tuple[Exact, Fraction]]:
    """Each value that the figure may have, with what doubles can make of it."""
    sample, arithmetic = layout.sample(index), layout.arithmetic
    margin = arithmetic.share(sample)
    match figure.kind:
        case "rows":
            yield exact(len(sample.rows)), Fraction(0)
        case "weight":
            yield exact(sample.weight), margin * sample.weight
        case "errors" if (label := layout.node(index).label) is not None:
            yield exact(sample.weight - sample.counts[label]), margin * sample.weight
        case "share" | "count" if sample.rows:
            code, search = sample.table.target.code(str(figure.subject)), layout.tree.search
            share = Fraction(sample.counts[code], sample.weight)
            if search.monotonic:
                low, own, high = _constrained(layout, index)
                share = Fraction(own if code == search.rising_class else 1 - own)
                margin += high - low
            whole = sample.weight if figure.kind == "count" else 1
            yield exact(share * whole), margin * whole
        case "value" if layout.node(index).branches or not layout.tree.refitted:
            yield from _values(layout, _filled(layout, index), rules)
        case "impurity":
            parent = layout.sample(layout.parent(index)) if index else None
            yield rules.scoring.impurity(sample.statistics), arithmetic.impurity(sample, parent)
        case "score":
            margin = arithmetic.score(sample)
            is_ratio = rules.scoring.score is Quantity.GAIN_RATIO
            for candidate in decision.candidates:
                for split in candidate.splits if candidate.attribute == figure.subject else ():
                    score = score_of(split, rules, candidate.cuts)
                    yield score, ratio_allowance(margin, split) if is_ratio else margin


def _values(layout: Layout, index: int, rules: Rules) -> Iterator[tuple[Exact, Fraction]]:
    sample, arithmetic, criterion = layout.sample(index), layout.arithmetic, rules.scoring
    moments, margin = sample.statistics, arithmetic.value(sample)
    assert isinstance(criterion, RegressionCriterion)
    assert isinstance(moments, Moments)

    def between(low: Rational, high: Rational) -> tuple[Exact, Fraction]:
        return exact(Fraction(low + high, 2)), Fraction(high - low, 2) + margin

    if layout.tree.search.monotonic:
        low, own, high = _constrained(layout, index)
        yield from (between(own, own), between(low, high))
        return
    yield exact(criterion.leaf_value(moments)), margin
    exactly = arithmetic.weighs_exactly(sample)
    low, high = criterion.leaf_range(
        moments, 0 if exactly else arithmetic.share(sample) * moments.weight
    )
    if not rules.quirks.middle_median:
        yield between(low, high)
    elif low < high and not exactly:
        # Rounded weights may tip the balance to any of these values, or level it between two.
        values = sorted({value for _, value, _ in moments.source() if low <= value <= high})
        middles = (Fraction(sum(pair), 2) for pair in pairwise(values))
        yield from (between(value, value) for value in (*values, *middles))
