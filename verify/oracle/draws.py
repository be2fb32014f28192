"""Growth where each node saw only a hidden draw of the attributes, or of their thresholds.

The draw is not known, so a choice passes if some draw leads to it.
"""

from dataclasses import replace
from fractions import Fraction

from verify.data.table import MISSING, Column
from verify.exact import Exact, exact
from verify.oracle.choices import by_zero_branch, judge_split, shortfall, strictest
from verify.oracle.findings import Aspect, NodeFinding, NodeVerdict, Reason
from verify.oracle.given import Search
from verify.oracle.site import Site, Strictness
from verify.trees.candidates import possible_splits
from verify.trees.precision import float32
from verify.trees.rules import Rules
from verify.trees.splits import Cut, Split
from verify.trees.splitter import Decision, score_of, weighted_decrease
from verify.wording import Message


def drawn(search: Search, is_leaf: bool, given: Split | None = None) -> NodeFinding:
    excuse = Message(
        "judge.excuses.splitter" if search.random_cuts else "judge.excuses.max_features"
    )
    aspect: Aspect = "leaf" if is_leaf else "split"
    return NodeFinding(NodeVerdict.UNDECIDABLE, aspect, Reason.DRAWN, given, excuse=excuse)


def under_draws(
    finding: NodeFinding, site: Site, rules: Rules, decision: Decision, search: Search
) -> NodeFinding:
    """`finding` holds the node to a full search."""
    if finding.reason is Reason.EARLY_LEAF:
        return _leaf(finding, site, rules, decision, search)
    is_worse = finding.reason in (Reason.WORSE_ATTRIBUTE, Reason.WORSE_CUT)
    if finding.given and (is_worse or (search.random_cuts and finding.reason is Reason.TOO_CLOSE)):
        return _split(finding, finding.given, site, rules, decision, search)
    return finding


def _split(
    finding: NodeFinding, split: Split, site: Site, rules: Rules, decision: Decision, search: Search
) -> NodeFinding:
    """It must be the best that its own attribute offered, and all that surely beat it must have
    been left out of the draw."""
    alone, own_rules, wider = replace(site, only=split.column), rules, decision
    if search.random_cuts:
        own_rules, wider = _between_any(rules), Decision(None)
        alone = replace(
            alone,
            permits=lambda other, strictness: (
                other.branches == split.branches
                and (not site.permits or site.permits(other, strictness))
            ),
        )
    own = judge_split(alone, split.test, own_rules, alone.narrowed(wider, own_rules))
    if own.verdict is NodeVerdict.WRONG:
        return own
    score, quantity = score_of(split, rules), rules.scoring.score

    def rivals(yields: dict[Column, Split], margin: Fraction) -> int:
        others = (other for column, other in yields.items() if column is not split.column)
        return sum(shortfall(score, score_of(other, rules), quantity) > margin for other in others)

    unseen = len(site.sample.table.attributes) - _shown(site, search)
    if rivals(_yields(site, rules, search, 0, decision), Fraction(0)) <= unseen:
        is_exact = own.verdict in (NodeVerdict.BEST, NodeVerdict.TIED)
        return replace(drawn(search, False, split), better=own.better) if is_exact else own
    sure = rivals(
        _yields(site, site.nudged(rules, 1), search, 1), site.arithmetic.lead(site.sample)
    )
    if sure <= unseen:
        return replace(finding, verdict=NodeVerdict.ROUNDING)
    key = "judge.outranked random" if search.random_cuts else "judge.outranked"
    why = Message(key, n=sure, unseen=unseen)
    return replace(finding, verdict=NodeVerdict.WRONG, reason=Reason.WORSE_ATTRIBUTE, remark=why)


def _leaf(
    finding: NodeFinding, site: Site, rules: Rules, decision: Decision, search: Search
) -> NodeFinding:
    least = least_decrease(site, rules, search, 0, decision)
    if least is None or least < rules.min_decrease:
        return drawn(search, True)
    assert decision.winner
    tight = strictest(site, rules, decision, exactly=False)
    least = least_decrease(site, tight, search, 1)
    if finding.verdict is NodeVerdict.ROUNDING or least is None or least < tight.min_decrease:
        return replace(finding, verdict=NodeVerdict.ROUNDING)
    derailed = by_zero_branch(finding, site, rules, to_beat=exact(0))
    return derailed or replace(finding, remark=Message("judge.every draw splits"))


def least_decrease(
    site: Site, rules: Rules, search: Search, strictness: Strictness, known: Decision | None = None
) -> Exact | None:
    """The weighted decrease of the split that the poorest draw makes, or None if it makes none."""
    sample, yields = site.sample, _yields(site, rules, search, strictness, known)
    decreases = sorted(weighted_decrease(split, sample, rules) for split in yields.values())
    barren = [column for column in sample.table.attributes if column not in yields]
    needed = _shown(site, search) - len(barren)
    if not decreases or (needed <= 0 and any(_varies(site, column) for column in barren)):
        return None
    return decreases[max(needed, 1) - 1]


def _shown(site: Site, search: Search) -> int:
    return search.attributes or len(site.sample.table.attributes)


def _varies(site: Site, column: Column) -> bool:
    codes = site.sample.codes_present(column)
    return len({None if c == MISSING else float32(Fraction(column.values[c])) for c in codes}) > 1


def _yields(
    site: Site, rules: Rules, search: Search, strictness: Strictness, known: Decision | None = None
) -> dict[Column, Split]:
    """For each attribute that is sure to offer a split if it is drawn, the poorest that may be."""
    decision = known or site.decision(rules, strictness)
    best = {candidate.split.column: candidate.split for candidate in decision.candidates}
    if not search.random_cuts:
        return best
    yields, rules = {}, _between_any(rules)
    for column in best:
        possible = [split for split, _ in possible_splits(site.sample, column, rules)]
        offers = list(filter(_has_threshold, site.offers(column, rules, strictness)))
        if offers and len(offers) == sum(map(_has_threshold, possible)):
            yields[column] = min(offers, key=lambda split: split.decrease(rules))
    return yields


def _between_any(rules: Rules) -> Rules:
    """Once an attribute varies, its threshold may be drawn between values however close."""
    return replace(rules, min_gap=Fraction(0))


def _has_threshold(split: Split) -> bool:
    return not (isinstance(split.test, Cut) and split.test.unbounded)
