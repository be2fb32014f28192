"""Growth at one node: was this split, or this leaf, a choice that the rules allow?"""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import partial

from verify.data.table import GAP
from verify.exact import Exact, exact
from verify.oracle.allowance import (
    allowance,
    nudged,
    ratio_allowance,
    scored_exactly,
    sums_are_exact,
)
from verify.oracle.findings import NodeFinding, NodeVerdict, Reason
from verify.oracle.layout import Site
from verify.trees.candidates import candidate_splits, possible_splits
from verify.trees.fast.screening import decide_quickly
from verify.trees.measures import Counts
from verify.trees.quantities import Quantity
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Cut, Split, Test
from verify.trees.splitter import (
    Candidate,
    Decision,
    Stop,
    available,
    conclude,
    cut_quantity,
    early_stop,
    gains_too_little,
    lower_is_better,
    mdl_penalty,
    score_of,
    score_quantity,
    weighted_decrease,
)

_wrong = partial(NodeFinding, NodeVerdict.WRONG, "split")


def decision_at(site: Site, rules: Rules) -> Decision:
    if site.foresight and site.foresight.rules is rules:
        decision = site.foresight.decision(site.sample, site.depth, site.used)
    else:
        decision = decide_quickly(site.sample, rules, site.depth, site.used)
    return narrowed(decision, site, rules)


def narrowed(decision: Decision, site: Site, rules: Rules) -> Decision:
    if site.only is None or not decision.candidates:
        return decision
    own = [candidate for candidate in decision.candidates if candidate.split.column is site.only]
    return conclude(own, site.sample, rules)


def partition(sample: Sample, test: Test) -> frozenset[tuple[int, ...]]:
    return frozenset(tuple(part.rows) for part in sample.divide(test) if part.rows)


def twin(split: Split, others: Iterable[Split], sample: Sample) -> Split | None:
    """The one of `others` that parts the rows as `split` does; on its own attribute if any."""
    tally = _tally(split)
    alike = [other for other in others if _tally(other) == tally]
    alike.sort(key=lambda other: other.column is not split.column)
    if alike and alike[0].test == split.test:
        return alike[0]
    parts = partition(sample, split.test) if alike else None
    return next((other for other in alike if partition(sample, other.test) == parts), None)


def _tally(split: Split) -> tuple[list[Counts], Counts]:
    return sorted(filter(any, split.counts)), split.unknown


def judge_split(site: Site, test: Test, rules: Rules, decision: Decision) -> NodeFinding:
    sample = site.sample
    split = sample.split(test)
    winners = winning_splits(decision, rules)
    same = twin(split, winners, sample)
    if same and same.column is not split.column and _inadmissible(site, split, rules):
        same = None
    fault = None if same else _fault(site, split, rules, rules, decision, Fraction(0))
    if fault is None:
        if same is None or same.column is not split.column:
            same = twin(split, candidate_splits(sample, split.column, rules), sample)
        verdict = NodeVerdict.BEST if winners == [same] else NodeVerdict.TIED
        return NodeFinding(verdict, "split", given=split, better=same)
    if fault.stop is Stop.PURE and rules.name == "sklearn" and not sums_are_exact(sample.root):
        # Its counts are the parent's less the sibling's, so rounded sums leave a trace.
        return replace(fault, verdict=NodeVerdict.DEVIATION)
    if fault.reason is Reason.ONE_SIDED and _is_idle(site, split, rules, decision):
        return replace(fault, verdict=NodeVerdict.DEVIATION)
    loose, tight = nudged(rules, sample, -1), nudged(rules, sample, 1)
    if not rules.tolerance and not scored_exactly(split, sample):
        loose = replace(loose, split_zero_gain=True)
    rivals = decision if tight == rules else decision_at(site, tight)
    if _fault(site, split, rules, loose, rivals, allowance(sample) + rules.tolerance) is None:
        return replace(fault, verdict=NodeVerdict.ROUNDING)
    return fault


def _is_idle(site: Site, split: Split, rules: Rules, decision: Decision) -> bool:
    """ID3 as many books give it uses up the attributes one by one, even those that are constant
    at the node. Where nothing gains, such a one ties with the best and changes no prediction."""
    fresh = not isinstance(split.test, Cut) and split.column.name not in site.used
    no_gain = not any(candidate.split.gain for candidate in decision.candidates)
    return (
        fresh and no_gain and rules.split_zero_gain and not (rules.min_gain or rules.min_decrease)
    )


def winning_splits(decision: Decision, rules: Rules) -> list[Split]:
    if decision.winner is None:
        return []
    return [
        split
        for candidate in decision.tied
        for split in candidate.splits
        if split is candidate.split or score_of(split, rules, candidate.cuts) == candidate.score
    ]


def _inadmissible(site: Site, split: Split, rules: Rules) -> Reason | None:
    sample, column = site.sample, split.column
    if sum(map(bool, split.sizes)) < 2:
        return Reason.ONE_SIDED
    if column not in available(sample.table, rules, site.used):
        return Reason.REUSED
    if twin(split, candidate_splits(sample, column, rules), sample):
        return None
    if twin(split, (other for other, _ in possible_splits(sample, column, rules)), sample):
        return Reason.TOO_SMALL
    routed = split.test.gap_branch is not None
    if routed != (rules.gap_rows == "best-side") and GAP in sample.counts_by_code(column):
        return Reason.MISSING_ROUTED
    return Reason.TOO_CLOSE if isinstance(split.test, Cut) else Reason.SHAPE


def _fault(
    site: Site, split: Split, rules: Rules, limits: Rules, decision: Decision, margin: Fraction
) -> NodeFinding | None:
    """What is wrong with a split that is held to `limits` and may lose by `margin`."""
    better = decision.winner.split if decision.winner else None
    if stop := early_stop(site.sample, limits, site.depth):
        return _wrong(Reason.NEEDLESS, split, stop=stop)
    own = next((c for c in decision.candidates if c.split.column is split.column), None)
    # Its attribute's best split is admissible, which saves listing all the others.
    is_own_best = own and twin(split, own.splits, site.sample)
    if not is_own_best and (reason := _inadmissible(site, split, limits)):
        return _wrong(reason, split, better)
    cuts = own.cuts if own else None
    if own is None and rules.mdl_correction and isinstance(split.test, Cut):
        cuts = sum(1 for _ in candidate_splits(site.sample, split.column, limits))
    gain = split.gain - mdl_penalty(split, cuts)
    if own is None and cuts and gain <= rules.tolerance:
        return _wrong(Reason.CORRECTED_AWAY, split, better, Quantity.GAIN, gain)
    if decision.stop is Stop.NO_MEAN:
        return _wrong(Reason.NEEDLESS, split, stop=Stop.NO_MEAN)
    score, quantity = score_of(split, rules, cuts), score_quantity(rules)
    barred = decision.mean_gain is not None and gain + margin < _bar(decision, rules)
    if not barred and (rival := _beaten_by(split, score, decision, rules, margin)):
        best = decision.tied[0] if rival.eligible and decision.tied else rival
        if best.split.column is not split.column:
            return _wrong(Reason.WORSE_ATTRIBUTE, split, best.split, quantity, score, best.score)
    if own:
        ranking = cut_quantity(rules)
        mine, best_cut = split.measure(ranking, rules), own.split.measure(ranking, rules)
        if _shortfall(mine, best_cut, ranking) > _margin(margin, ranking, split, own.split):
            return _wrong(Reason.WORSE_CUT, split, own.split, ranking, mine, best_cut)
    if barred:
        return _wrong(Reason.BELOW_MEAN, split, better, Quantity.GAIN, gain, decision.mean_gain)
    if rival:
        return _wrong(Reason.WORSE_ATTRIBUTE, split, rival.split, quantity, score, rival.score)
    if gains_too_little(split, score, limits) or (
        limits.min_decrease and weighted_decrease(split, site.sample, rules) < limits.min_decrease
    ):
        return _wrong(Reason.NEEDLESS, split, None, quantity, score, stop=Stop.NO_GAIN)
    return None


def _bar(decision: Decision, rules: Rules) -> Exact:
    return exact(0) if decision.mean_gain is None else decision.mean_gain - rules.mean_gain_slack


def _shortfall(score: Exact, best: Exact, quantity: Quantity) -> Exact:
    return score - best if lower_is_better(quantity) else best - score


def _margin(margin: Fraction, quantity: Quantity, *splits: Split) -> Fraction:
    if quantity is not Quantity.GAIN_RATIO or not margin:
        return margin
    return max(ratio_allowance(margin, split) for split in splits)


def _beaten_by(
    split: Split, score: Exact, decision: Decision, rules: Rules, margin: Fraction
) -> Candidate | None:
    """Another attribute that wins whichever of its tied cuts a program takes."""
    quantity = score_quantity(rules)
    for rival in decision.candidates:
        if rival.split.column is split.column or not rival.eligible:
            continue
        # Rounding can drop a gain that equals the mean, but treats equal terms alike.
        on_the_bar = decision.mean_gain is not None and rival.gain < _bar(decision, rules) + margin
        if on_the_bar and _mixed(rival.split) != _mixed(split):
            continue
        if all(
            _shortfall(score, score_of(other, rules, rival.cuts), quantity)
            > _margin(margin, quantity, split, other)
            for other in rival.splits
        ):
            return rival
    return None


def _mixed(split: Split) -> list[Counts]:
    """The branches that add to the conditional entropy."""
    return [counts for counts in split.counts if sum(map(bool, counts)) > 1]


def early_leaf(winner: Candidate, rules: Rules) -> NodeFinding:
    return NodeFinding(
        NodeVerdict.WRONG,
        "leaf",
        Reason.EARLY_LEAF,
        better=winner.split,
        quantity=score_quantity(rules),
        better_score=winner.score,
    )


def judge_leaf(site: Site, rules: Rules, decision: Decision) -> NodeFinding:
    winner, sample = decision.winner, site.sample
    if winner is None:
        return NodeFinding(NodeVerdict.BEST, "leaf", stop=decision.stop)
    finding, tight = early_leaf(winner, rules), nudged(rules, sample, 1)
    exactly = scored_exactly(winner.split, sample)
    if rules.name == "sklearn" and not (exactly and sums_are_exact(sample.root)):
        # It stops where the decrease, from an impurity that the parent worked out, is below zero.
        tight = replace(tight, min_decrease=max(tight.min_decrease, allowance(sample.root)))
    if not exactly:
        if not rules.split_zero_gain:
            tight = replace(tight, min_gain=max(tight.min_gain, allowance(sample)))
        if decision.mean_gain is not None and len(decision.candidates) > 2:
            tight = replace(tight, mean_gain_slack=rules.mean_gain_slack - allowance(sample))
    if tight != rules and decision_at(site, tight).winner is None:
        return replace(finding, verdict=NodeVerdict.ROUNDING)
    if not rules.min_gain and not rules.min_decrease:
        return finding
    # Cuts that tie on gain differ in ratio, so one of them may fall short of the limit.
    if all(
        any(gains_too_little(s, score_of(s, rules, c.cuts), rules) for s in c.splits)
        for c in decision.candidates
        if c.eligible
    ):
        return NodeFinding(NodeVerdict.TIED, "leaf", stop=Stop.NO_GAIN)
    return finding
