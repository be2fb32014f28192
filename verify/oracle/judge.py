"""Following a given tree, node by node."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import TypeAlias

from verify.data.table import Continuous
from verify.errors import LimitError
from verify.oracle.choices import early_leaf, judge_leaf, judge_split
from verify.oracle.draws import under_draws
from verify.oracle.figures import judge_figures, judge_label, judge_threshold
from verify.oracle.findings import Aspect, NodeFinding, NodeVerdict, Reason, doubted, message_of
from verify.oracle.layout import Layout
from verify.oracle.pruning import after_trimming, prunes_by_errors
from verify.oracle.rpart_rules.complexity import is_rparts
from verify.trees.progress import Progress
from verify.trees.pruning.passes import trims
from verify.trees.rules import Rules
from verify.trees.splitter import Decision
from verify.wording import Message

Found: TypeAlias = Mapping[int, tuple[NodeFinding, ...]]
"""By node: its findings, beginning with the one on its split or leaf."""
_Growth: TypeAlias = dict[int, NodeFinding]
_OF_PRUNING = {Reason.EARLY_LEAF, Reason.OVER_PRUNED, Reason.UNDER_PRUNED, Reason.NOT_RAISED}


def judge_nodes(
    layout: Layout,
    rules: Rules,
    indices: Collection[int],
    pruned: bool = False,
    progress: Progress | None = None,
) -> dict[int, tuple[NodeFinding, ...]]:
    """Rules that prune need all the nodes."""
    decisions: dict[int, Decision] = {}
    growth = {}
    # Pruning explains most early leaves, and whether rounding would do so too is slow to find.
    hasty = prunes_by_errors(rules) and not (rules.min_gain or rules.min_decrease)
    for index in indices:
        growth[index] = _growth(layout, index, rules, decisions, hasty)
        if progress:
            progress.advance(1 / len(indices))
    whole: tuple[NodeFinding, ...] = ()
    if trims(rules) or is_rparts(rules):
        growth, whole = _with_pruning(layout, rules, growth)
    found = {}
    for index, choice in growth.items():
        if pruned and choice.reason in _OF_PRUNING:
            choice = doubted(choice, Message("judge.excuses.pruned"))
        findings = [choice, *(whole if index == 0 else ())]
        if index in decisions:
            findings += _statements(layout, index, rules, choice, decisions[index])
        found[index] = tuple(findings)
    return found


def _growth(
    layout: Layout, index: int, rules: Rules, decisions: dict[int, Decision], hasty: bool = False
) -> NodeFinding:
    binding, search = layout.binding(index), layout.tree.search
    if isinstance(binding, NodeFinding):
        return binding
    try:
        site = layout.site(index)
        decisions[index] = decision = site.decision(rules)
        if binding is None and hasty and decision.winner:
            return early_leaf(decision.winner, rules)
        if binding is None:
            finding = judge_leaf(site, rules, decision)
        else:
            finding = judge_split(site, binding.test, rules, decision)
        return under_draws(finding, site, rules, decision, search) if search.is_drawn else finding
    except LimitError as error:
        aspect: Aspect = "leaf" if binding is None else "split"
        return NodeFinding(NodeVerdict.UNDECIDABLE, aspect, Reason.LIMIT, excuse=message_of(error))


def _with_pruning(
    layout: Layout, rules: Rules, growth: _Growth
) -> tuple[_Growth, tuple[NodeFinding, ...]]:
    """The findings after pruning, and any on the tree as a whole."""
    try:
        found = after_trimming(layout, rules, growth)
    except LimitError as error:
        return _in_doubt(_unhurried(layout, rules, growth), message_of(error)), ()
    if not prunes_by_errors(rules) or not _any_wrong(found):
        return found, ()
    if "error_pruning" not in layout.tree.settings or not rules.error_pruning:
        # A tree that is grown rightly and merely left unpruned is not called wrong.
        unpruned = (NodeFinding(NodeVerdict.DEVIATION, "pruning", Reason.NOT_PRUNED),)
        if not _any_wrong(growth := _unhurried(layout, rules, growth)):
            return growth, unpruned
        if rules.collapse and rules.error_pruning:
            collapsed = after_trimming(layout, replace(rules, error_pruning=False), growth)
            if not _any_wrong(collapsed):
                return collapsed, unpruned
    if rules.error_pruning and rules.subtree_raising and _has_vague_threshold(layout):
        return _in_doubt(found, Message("judge.excuses.digits")), ()
    return found, ()


def _unhurried(layout: Layout, rules: Rules, growth: _Growth) -> _Growth:
    early = [index for index, finding in growth.items() if finding.reason is Reason.EARLY_LEAF]
    return growth | {index: _growth(layout, index, rules, {}) for index in early}


def _any_wrong(found: _Growth) -> bool:
    return any(finding.verdict is NodeVerdict.WRONG for finding in found.values())


def _in_doubt(found: _Growth, excuse: Message | str) -> _Growth:
    return {index: doubted(finding, excuse) for index, finding in found.items()}


def _has_vague_threshold(layout: Layout) -> bool:
    """Whether a printed threshold fits several values, so that raised rows could go either way."""
    for node in map(layout.node, layout.walk()):
        stated, column = node.threshold, node.column
        if stated and stated.value is not None and isinstance(column, Continuous):
            low, high = stated.value - stated.slack, stated.value + stated.slack
            if bisect_right(column.values, high) - bisect_left(column.values, low) > 1:
                return True
    return False


def _statements(
    layout: Layout, index: int, rules: Rules, choice: NodeFinding, decision: Decision
) -> list[NodeFinding]:
    findings = [judge_label(layout, index, rules), *judge_figures(layout, index, rules, decision)]
    if choice.is_right and choice.better and not layout.tree.search.random_cuts:
        sample = layout.sample(index)
        findings.insert(0, judge_threshold(layout.node(index), sample, choice.better, rules))
    return [finding for finding in findings if finding]
