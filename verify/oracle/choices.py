"""Growth at one node: was this split, or this leaf, a choice that the rules allow?"""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import partial

from verify.data.table import MISSING
from verify.exact import Exact, exact
from verify.oracle.allowance import needs_positive_sums, ratio_allowance
from verify.oracle.findings import NodeFinding, NodeVerdict, Reason
from verify.oracle.site import Site, Strictness
from verify.trees.candidates import candidate_splits, possible_splits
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
    early_stop,
    gains_too_little,
    lower_is_better,
    mdl_penalty,
    score_of,
    weighted_decrease,
)
from verify.trees.statistics import Statistics
from verify.wording import Message

_wrong = partial(NodeFinding, NodeVerdict.WRONG, "split")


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


def _tally(split: Split) -> tuple[set[Statistics], Statistics]:
    filled = (part for part, size in zip(split.branches, split.sizes, strict=True) if size)
    return set(filled), split.missing


def judge_split(site: Site, test: Test, rules: Rules, decision: Decision) -> NodeFinding:
    sample, arithmetic = site.sample, site.arithmetic
    split = sample.split(test)
    winners = winning_splits(decision, rules)
    same = twin(split, winners, sample)
    if same and same.column is not split.column and _inadmissible(site, split, rules, 0):
        same = None
    fault = None if same else _fault(site, split, rules, rules, decision, 0)
    if fault is None:
        if same is None or same.column is not split.column:
            same = twin(split, candidate_splits(sample, split.column, rules), sample)
        verdict = NodeVerdict.BEST if winners == [same] else NodeVerdict.TIED
        return NodeFinding(verdict, "split", given=split, better=same)
    if fault.stop is Stop.PURE and _leaves_a_trace(site, rules):
        return replace(fault, verdict=NodeVerdict.DEVIATION)
    if fault.reason is Reason.ONE_SIDED and _is_idle(site, split, rules, decision):
        return replace(fault, verdict=NodeVerdict.DEVIATION)
    loose, tight = site.nudged(rules, -1), site.nudged(rules, 1)
    if not rules.tolerance and not arithmetic.scores_exactly(split, sample):
        loose = replace(loose, split_zero_gain=True)
    rivals = decision if tight == rules and not site.permits else site.decision(tight, 1)
    if _fault(site, split, rules, loose, rivals, -1) is None:
        return replace(fault, verdict=NodeVerdict.ROUNDING)
    return fault


def _leaves_a_trace(site: Site, rules: Rules) -> bool:
    """Whether a sum that is 0 may come out as the rounding error of two others."""
    return rules.quirks.subtracts_siblings and not site.arithmetic.sums_exactly(site.sample.root)


def _is_idle(site: Site, split: Split, rules: Rules, decision: Decision) -> bool:
    """ID3 as many books give it uses up the attributes one by one, even those that are constant
    at the node. Where nothing gains, such a one ties with the best and changes no prediction."""
    fresh = not isinstance(split.test, Cut) and split.column.name not in site.used
    no_gain = not any(candidate.split.decrease(rules) for candidate in decision.candidates)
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


def _inadmissible(site: Site, split: Split, rules: Rules, strictness: Strictness) -> Reason | None:
    sample, column = site.sample, split.column
    if sum(map(bool, split.sizes)) < 2:
        return Reason.ONE_SIDED
    if column not in available(sample.table, rules, site.used):
        return Reason.REUSED
    if not rules.scoring.admits(split.branches):
        return None if strictness < 0 and _leaves_a_trace(site, rules) else Reason.ZERO_BRANCH
    if twin(split, candidate_splits(sample, column, rules), sample):
        return (
            Reason.NOT_MONOTONIC if site.permits and not site.permits(split, strictness) else None
        )
    if twin(split, (other for other, _ in possible_splits(sample, column, rules)), sample):
        return Reason.TOO_SMALL
    routed = split.test.gap_branch is not None
    if routed != (rules.gap_rows == "best-side") and MISSING in sample.codes_present(column):
        return Reason.MISSING_ROUTED
    return Reason.TOO_CLOSE if isinstance(split.test, Cut) else Reason.SHAPE


def _fault(
    site: Site,
    split: Split,
    rules: Rules,
    limits: Rules,
    decision: Decision,
    strictness: Strictness,
) -> NodeFinding | None:
    """What is wrong with a split that is held to `limits` and, loosely, may lose by rounding."""
    margin = site.arithmetic.lead(site.sample) + rules.tolerance if strictness else Fraction(0)
    better = decision.winner.split if decision.winner else None
    if stop := early_stop(site.sample, limits, site.depth):
        return _wrong(Reason.NEEDLESS, split, stop=stop)
    own = next((c for c in decision.candidates if c.split.column is split.column), None)
    # Its attribute's best split is admissible, which saves listing all the others.
    is_own_best = own and twin(split, own.splits, site.sample)
    if not is_own_best and (reason := _inadmissible(site, split, limits, strictness)):
        return _wrong(reason, split, better)
    cuts = own.cuts if own else None
    if own is None and rules.mdl_correction and isinstance(split.test, Cut):
        cuts = sum(1 for _ in candidate_splits(site.sample, split.column, limits))
    gain = split.decrease(rules) - mdl_penalty(split, cuts)
    if own is None and cuts and gain <= rules.tolerance:
        return _wrong(Reason.CORRECTED_AWAY, split, better, Quantity.GAIN, gain)
    if decision.stop is Stop.NO_MEAN:
        return _wrong(Reason.NEEDLESS, split, stop=Stop.NO_MEAN)
    score, quantity = score_of(split, rules, cuts), rules.scoring.score
    barred = decision.mean_gain is not None and gain + margin < _bar(decision, rules)
    if not barred and (rival := _beaten_by(split, score, decision, rules, margin)):
        best = decision.tied[0] if rival.eligible and decision.tied else rival
        if best.split.column is not split.column:
            return _wrong(Reason.WORSE_ATTRIBUTE, split, best.split, quantity, score, best.score)
    if own:
        ranking = rules.scoring.cut_score
        mine, best_cut = split.measure(ranking, rules), own.split.measure(ranking, rules)
        if shortfall(mine, best_cut, ranking) > _margin(margin, ranking, split, own.split):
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


def shortfall(score: Exact, best: Exact, quantity: Quantity) -> Exact:
    return score - best if lower_is_better(quantity) else best - score


def _margin(margin: Fraction, quantity: Quantity, *splits: Split) -> Fraction:
    if quantity is not Quantity.GAIN_RATIO or not margin:
        return margin
    return max(ratio_allowance(margin, split) for split in splits)


def _beaten_by(
    split: Split, score: Exact, decision: Decision, rules: Rules, margin: Fraction
) -> Candidate | None:
    """Another attribute that wins whichever of its tied cuts a program takes."""
    quantity = rules.scoring.score
    for rival in decision.candidates:
        if rival.split.column is split.column or not rival.eligible:
            continue
        # Rounding can drop a gain that equals the mean, but treats equal terms alike.
        on_the_bar = decision.mean_gain is not None and rival.gain < _bar(decision, rules) + margin
        if on_the_bar and _mixed(rival.split) != _mixed(split):
            continue
        if all(
            shortfall(score, score_of(other, rules, rival.cuts), quantity)
            > _margin(margin, quantity, split, other)
            for other in rival.splits
        ):
            return rival
    return None


def _mixed(split: Split) -> list[Statistics]:
    """The branches that add to the conditional entropy."""
    return [counts for counts in split.counts if sum(map(bool, counts)) > 1]


def early_leaf(winner: Candidate, rules: Rules) -> NodeFinding:
    return NodeFinding(
        NodeVerdict.WRONG,
        "leaf",
        Reason.EARLY_LEAF,
        better=winner.split,
        quantity=rules.scoring.score,
        better_score=winner.score,
    )


def strictest(site: Site, rules: Rules, decision: Decision, exactly: bool) -> Rules:
    """The rules under which a node is split only if no rounding can make it a leaf. `exactly`:
    doubles lose nothing in the best score."""
    tight, arithmetic, sample = site.nudged(rules, 1), site.arithmetic, site.sample
    if rules.quirks.subtracts_siblings and not (exactly and arithmetic.sums_exactly(sample.root)):
        # It stops where the decrease, from an impurity that the parent worked out, is below zero.
        tight = replace(tight, min_decrease=max(tight.min_decrease, site.decrease_allowance))
    if not exactly:
        if not rules.split_zero_gain:
            tight = replace(tight, min_gain=max(tight.min_gain, arithmetic.score(sample)))
        if decision.mean_gain is not None and len(decision.candidates) > 2:
            tight = replace(tight, mean_gain_slack=rules.mean_gain_slack - arithmetic.score(sample))
    return tight


def by_zero_branch(
    leaf: NodeFinding, site: Site, rules: Rules, to_beat: Exact
) -> NodeFinding | None:
    """A side whose sum is 0 is barred, but not if rounding leaves a trace of it. Where such a split
    wins, its impurity comes out infinite, and the program gives the node up."""
    sample, criterion = site.sample, rules.scoring
    if not (needs_positive_sums(criterion) and _leaves_a_trace(site, rules)):
        return None
    least = to_beat - site.arithmetic.score(sample)
    for column in sample.table.attributes:
        for split, _ in possible_splits(sample, column, rules):
            if not criterion.admits(split.branches) and score_of(split, rules) >= least:
                return replace(leaf, verdict=NodeVerdict.ROUNDING, remark=Message("judge.trace"))
    return None


def judge_leaf(site: Site, rules: Rules, decision: Decision) -> NodeFinding:
    if (winner := decision.winner) is None:
        return NodeFinding(NodeVerdict.BEST, "leaf", stop=decision.stop)
    finding = early_leaf(winner, rules)
    exactly = site.arithmetic.scores_exactly(winner.split, site.sample)
    tight = strictest(site, rules, decision, exactly)
    if tight == replace(rules, min_decrease=tight.min_decrease) and not site.permits:
        stops = conclude(decision.candidates, site.sample, tight).winner is None
    else:
        stops = site.decision(tight, 1).winner is None
    if stops:
        return replace(finding, verdict=NodeVerdict.ROUNDING)
    if derailed := by_zero_branch(finding, site, rules, winner.score):
        return derailed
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
