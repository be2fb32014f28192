"""Pruning, judged apart from growth: it can excuse an early leaf or a split that is not best."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeAlias

from verify.exact import Exact, exact
from verify.oracle.draws import least_decrease
from verify.oracle.findings import NodeFinding, NodeVerdict, Reason, doubted
from verify.oracle.given import GivenNode, Search
from verify.oracle.layout import Binding, Layout
from verify.oracle.regrowth import NodeKey, guides, node_key, regrown, too_pure
from verify.oracle.rpart_rules.complexity import after_cp, is_rparts
from verify.oracle.site import Site
from verify.trees.nodes import Position
from verify.trees.pruning.cost_complexity import Risk
from verify.trees.rules import Rules
from verify.trees.splits import Cut, Split
from verify.trees.splitter import weighted_decrease
from verify.wording import Message

Growth: TypeAlias = Mapping[int, NodeFinding]
"""Each node's finding on its split or leaf."""
_Alignment: TypeAlias = tuple[dict[int, Position], dict[int, Position]]
_RIGHT = (NodeVerdict.BEST, NodeVerdict.TIED)


def prunes_by_errors(rules: Rules) -> bool:
    return rules.collapse or rules.error_pruning or rules.pessimistic != "none"


def after_trimming(layout: Layout, rules: Rules, growth: Growth) -> dict[int, NodeFinding]:
    """The findings that stand once the rules' own pruning is taken into account."""
    if prunes_by_errors(rules):
        return _against_reference(layout, rules, growth)
    if is_rparts(rules):
        growth = after_cp(layout, rules, growth)
    found = dict(growth)
    if rules.ccp_alpha:
        found |= _cost_complexity(layout, rules, growth)
    if rules.max_leaves:
        found |= _best_first(layout, rules, found, _decreases(layout, rules, growth))
    return found


def _decreases(layout: Layout, rules: Rules, growth: Growth) -> dict[int, Exact]:
    """Of each split, and of the one that a leaf had at the least."""
    decreases, search = {}, layout.tree.search
    for index, finding in growth.items():
        if search.is_drawn and finding.reason is Reason.EARLY_LEAF:
            decreases[index] = least_decrease(layout.site(index), rules, search, 0) or exact(0)
        elif (split := finding.given or finding.better) and layout.sample(index).rows:
            decreases[index] = weighted_decrease(split, layout.sample(index), rules)
    return decreases


def _against_reference(layout: Layout, rules: Rules, growth: Growth) -> dict[int, NodeFinding]:
    """Ties that the tree shows are followed; those in pruned parts go the rules' own way."""
    ties = {
        node_key(layout.sample(index)): finding.better
        if finding.verdict in _RIGHT
        else finding.given
        for index, finding in growth.items()
        if finding.given and finding.verdict in (NodeVerdict.TIED, NodeVerdict.ROUNDING)
    }
    followed = {key: split for key, split in ties.items() if split}
    found, pending = dict(growth), [0]
    while pending:
        start = pending.pop()
        if not layout.sample(start).rows:
            continue
        aligned, apart = _closest(layout, start, rules, followed)
        for index, position in aligned.items():
            found[index] = _agreed(growth[index], position)
        for index, position in apart.items():
            found[index] = _disagreed(growth[index], position)
            pending += layout.children(index)
    return found


def _closest(layout: Layout, start: int, rules: Rules, ties: Mapping[NodeKey, Split]) -> _Alignment:
    """With the reference that the tree follows furthest."""
    tried = []
    for guide in guides(rules, ties):
        aligned, apart = alignment = _align(
            layout, start, regrown(layout.site(start), rules, guide)
        )
        moved = sum(_is_moved(layout.node(index), at) for index, at in aligned.items())
        if not apart and not moved:
            return alignment
        tried.append(((bool(apart), -len(aligned), moved), alignment))
    return min(tried, key=lambda attempt: attempt[0])[1]


def _is_moved(node: GivenNode, position: Position) -> bool:
    stated, test = node.threshold, position.node.test
    if not (stated and stated.value is not None and isinstance(test, Cut)):
        return False
    return abs(stated.value - test.threshold) > stated.slack + abs(test.threshold) / 2**50


def _align(layout: Layout, start: int, reference: Position) -> _Alignment:
    """The nodes that part their rows as the reference does, and the first that do not."""
    aligned, apart, pending = {}, {}, [(start, reference)]
    while pending:
        index, position = pending.pop()
        theirs = sorted((tuple(layout.sample(c).rows), c) for c in layout.children(index))
        ours = sorted((tuple(c.sample.rows), c.branch) for c in position.children)
        theirs, ours = ([pair for pair in pairs if pair[0]] for pairs in (theirs, ours))
        bound = layout.binding(index) is None or isinstance(layout.binding(index), Binding)
        if bound and [rows for rows, _ in theirs] == [rows for rows, _ in ours]:
            aligned[index] = position
            pending += [
                (c, position.children[b]) for (_, c), (_, b) in zip(theirs, ours, strict=True)
            ]
        else:
            apart[index] = position
    return aligned, apart


def _agreed(finding: NodeFinding, position: Position) -> NodeFinding:
    better = position.split if position.children else None
    if finding.verdict in _RIGHT:
        return replace(finding, better=better)
    if finding.verdict is NodeVerdict.ROUNDING and better:
        return finding
    reason = Reason.RAISED if better else Reason.PRUNED
    return NodeFinding(NodeVerdict.BEST, "pruning", reason, finding.given, better)


def _disagreed(finding: NodeFinding, position: Position) -> NodeFinding:
    better = position.split if position.children else None
    if finding.aspect == "leaf":
        return NodeFinding(NodeVerdict.WRONG, "pruning", Reason.OVER_PRUNED, better=better)
    if finding.verdict in (NodeVerdict.WRONG, NodeVerdict.UNDECIDABLE):
        return finding
    reason = Reason.NOT_RAISED if better else Reason.UNDER_PRUNED
    return NodeFinding(NodeVerdict.WRONG, "pruning", reason, finding.given, better)


def _cost_complexity(layout: Layout, rules: Rules, growth: Growth) -> dict[int, NodeFinding]:
    risk = Risk.of(layout.root, rules)
    decreases = {
        index: risk.removed(layout.sample(index), split.test)
        for index, finding in growth.items()
        if (split := finding.given or finding.better) and layout.sample(index).rows
    }
    found = {}
    below: dict[int, tuple[Exact, int]] = {}
    for index in reversed(layout.walk()):
        finding = growth[index]
        if children := layout.children(index):
            parts = [below.get(child, (exact(0), 1)) for child in children]
            removed = sum((part for part, _ in parts), decreases.get(index, exact(0)))
            below[index] = removed, size = removed, sum(count for _, count in parts)
            excess = removed - rules.ccp_alpha * (size - 1)
            if excess <= 0 and finding.is_right:
                near = excess + layout.arithmetic.decrease() * size >= 0
                verdict = NodeVerdict.ROUNDING if near else NodeVerdict.WRONG
                found[index] = NodeFinding(verdict, "pruning", Reason.UNDER_PRUNED, finding.given)
        elif finding.reason is Reason.EARLY_LEAF and not layout.tree.search.is_full:
            found[index] = _cut_back_unseen(layout.site(index), rules, finding, layout.tree.search)
        elif finding.reason is Reason.EARLY_LEAF:
            found[index] = _cut_back(layout.site(index), rules, finding, decreases[index])
    return found


def _cut_back(site: Site, rules: Rules, finding: NodeFinding, decrease: Exact) -> NodeFinding:
    """A leaf that could be split: would cost complexity have pruned all that grew below it?"""
    rules = replace(rules, max_leaves=None)
    if not regrown(site, rules).children:
        return NodeFinding(NodeVerdict.BEST, "pruning", Reason.PRUNED)
    finding = replace(finding, aspect="pruning", reason=Reason.OVER_PRUNED)
    tight = site.nudged(rules, 1)
    kept = regrown(site, tight)
    if not kept.children:
        return replace(finding, verdict=NodeVerdict.ROUNDING)
    if decrease <= tight.ccp_alpha:
        for position in kept.walk():
            used = (test.column.name for test, _ in position.steps())
            here = site.below(position.sample, used, position.depth)
            if position.children and sum(len(c.splits) for c in here.decision(rules).tied) > 1:
                return doubted(finding, Message("judge.excuses.ties"))
    return finding


def _cut_back_unseen(site: Site, rules: Rules, finding: NodeFinding, search: Search) -> NodeFinding:
    """What a restricted search grew here cannot be grown again. But a first split that removes
    more than alpha survives, whatever comes below it."""
    if too_pure(site.sample, replace(rules, max_leaves=None)):
        return NodeFinding(NodeVerdict.BEST, "pruning", Reason.PRUNED)
    finding = replace(finding, aspect="pruning", reason=Reason.OVER_PRUNED, remark=None)
    tight = site.nudged(rules, 1)
    least = least_decrease(site, tight, search, 1)
    if least is not None and least > tight.ccp_alpha:
        return finding
    finding = replace(finding, message=Message("judge.maybe pruned"))
    return doubted(finding, Message("judge.excuses.pruned search"))


def _best_first(
    layout: Layout, rules: Rules, growth: Growth, decreases: Mapping[int, Exact]
) -> dict[int, NodeFinding]:
    """Of two nodes, best-first growth reaches first the one whose path from their last common
    ancestor has the higher lowest decrease. No leaf may so precede a node that was split."""
    order = layout.walk()
    leaves = [index for index in order if not layout.children(index)]
    assert rules.max_leaves
    if len(leaves) > rules.max_leaves:
        return {0: NodeFinding(NodeVerdict.WRONG, "pruning", Reason.TOO_MANY_LEAVES)}
    early = (Reason.EARLY_LEAF, Reason.OVER_PRUNED)
    waiting = [index for index in leaves if growth[index].reason in early]
    if rules.ccp_alpha:  # pruning came later, so the leaves at the limit are not known
        return {i: doubted(growth[i], Message("judge.excuses.ccp_alpha")) for i in waiting}
    found = {}
    for index in waiting:
        split = growth[index].better
        if split and len(leaves) + len(split.sizes) - 1 > rules.max_leaves:
            found[index] = NodeFinding(NodeVerdict.BEST, "pruning", Reason.PRUNED)
    most_due: dict[int, tuple[Exact, int]] = {
        i: (decreases[i], i) for i in found if growth[i].verdict is NodeVerdict.WRONG
    }
    least_split: dict[int, Exact] = {}
    margin = layout.arithmetic.decrease()
    for index in reversed(order):
        children = layout.children(index)
        if not children or index not in decreases:
            continue
        for child in (child for child in children if child in most_due):
            due, leaf = most_due[child]
            others = [least_split[c] for c in children if c != child and c in least_split]
            if others and due > min(others) + margin and len(children) == 2:
                found[leaf] = replace(growth[leaf], aspect="pruning", reason=Reason.OUT_OF_TURN)
        if dues := [most_due[child] for child in children if child in most_due]:
            due, leaf = max(dues)
            most_due[index] = min(due, decreases[index]), leaf
        least_split[index] = min(
            [decreases[index], *(least_split.get(c, decreases[index]) for c in children)]
        )
    return found
