"""Following a given tree, node by node."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection
from dataclasses import replace

from verify.data.table import Continuous
from verify.errors import LimitError
from verify.oracle.choices import decision_at, early_leaf, judge_leaf, judge_split, narrowed
from verify.oracle.figures import judge_figures, judge_label, judge_threshold
from verify.oracle.findings import Aspect, NodeFinding, NodeVerdict, Reason
from verify.oracle.layout import Binding, Layout
from verify.oracle.pruning import after_trimming
from verify.trees.progress import Progress
from verify.trees.pruning.passes import trims
from verify.trees.rules import Rules
from verify.trees.splitter import Decision

_FREE_CHOICES = {Reason.WORSE_ATTRIBUTE, Reason.EARLY_LEAF, Reason.OVER_PRUNED, Reason.OUT_OF_TURN}
_EXCUSED = {
    "max_features": _FREE_CHOICES,
    "splitter": {*_FREE_CHOICES, Reason.WORSE_CUT, Reason.TOO_CLOSE},
    "monotonic_cst": {*_FREE_CHOICES, Reason.WORSE_CUT, Reason.MINORITY},
    "pruned": {Reason.EARLY_LEAF, Reason.OVER_PRUNED, Reason.UNDER_PRUNED, Reason.NOT_RAISED},
}


def judge_nodes(
    layout: Layout,
    rules: Rules,
    indices: Collection[int],
    pruned: bool = False,
    progress: Progress | None = None,
) -> dict[int, tuple[NodeFinding, ...]]:
    """The findings at these nodes, each beginning with the one on its split or leaf.

    Rules that prune need all the nodes.
    """
    decisions: dict[int, Decision] = {}
    growth = {}
    # Pruning explains most early leaves, and whether rounding would do so too is slow to find.
    hasty = (rules.collapse or rules.error_pruning) and not (rules.min_gain or rules.min_decrease)
    for index in indices:
        growth[index] = _growth(layout, index, rules, decisions, hasty)
        if progress:
            progress.advance(1 / len(indices))
    whole: tuple[NodeFinding, ...] = ()
    if trims(rules):
        growth, whole = _with_pruning(layout, rules, growth)
    excuses = [*layout.tree.blind, *["pruned"] * pruned]
    found = {}
    for index, choice in growth.items():
        findings = [choice, *(whole if index == 0 else ())]
        if index in decisions:
            if layout.tree.blind == ("max_features",) and choice.reason is Reason.WORSE_ATTRIBUTE:
                choice = _on_its_own_attribute(layout, index, rules, decisions[index])
                findings[0] = choice if choice.verdict is NodeVerdict.WRONG else findings[0]
            findings += _statements(layout, index, rules, choice, decisions[index])
        found[index] = tuple(_excused(finding, excuses) for finding in findings)
    return found


def _growth(
    layout: Layout, index: int, rules: Rules, decisions: dict[int, Decision], hasty: bool = False
) -> NodeFinding:
    binding = layout.binding(index)
    if isinstance(binding, NodeFinding):
        return binding
    site = layout.site(index)
    try:
        decisions[index] = decision = decision_at(site, rules)
        if binding is None and hasty and decision.winner:
            return early_leaf(decision.winner, rules)
        if binding is None:
            return judge_leaf(site, rules, decision)
        return judge_split(site, binding.test, rules, decision)
    except LimitError as error:
        aspect: Aspect = "leaf" if binding is None else "split"
        return NodeFinding(NodeVerdict.UNDECIDABLE, aspect, Reason.LIMIT, excuse=str(error))


def _on_its_own_attribute(
    layout: Layout, index: int, rules: Rules, decision: Decision
) -> NodeFinding:
    """Whichever attributes a node was shown, it must have the best split of the one it took."""
    binding = layout.binding(index)
    assert isinstance(binding, Binding)
    site = replace(layout.site(index), only=binding.test.column)
    return judge_split(site, binding.test, rules, narrowed(decision, site, rules))


def _with_pruning(
    layout: Layout, rules: Rules, growth: dict[int, NodeFinding]
) -> tuple[dict[int, NodeFinding], tuple[NodeFinding, ...]]:
    """The findings after pruning, and any on the tree as a whole."""
    try:
        found = after_trimming(layout, rules, growth)
    except LimitError as error:
        return _in_doubt(_unhurried(layout, rules, growth), str(error)), ()
    if not (rules.collapse or rules.error_pruning) or not _any_wrong(found):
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
        return _in_doubt(found, "digits"), ()
    return found, ()


def _unhurried(
    layout: Layout, rules: Rules, growth: dict[int, NodeFinding]
) -> dict[int, NodeFinding]:
    early = [index for index, finding in growth.items() if finding.reason is Reason.EARLY_LEAF]
    return growth | {index: _growth(layout, index, rules, {}) for index in early}


def _any_wrong(found: dict[int, NodeFinding]) -> bool:
    return any(finding.verdict is NodeVerdict.WRONG for finding in found.values())


def _in_doubt(found: dict[int, NodeFinding], excuse: str) -> dict[int, NodeFinding]:
    return {
        index: replace(finding, verdict=NodeVerdict.UNDECIDABLE, excuse=excuse)
        if finding.verdict is NodeVerdict.WRONG
        else finding
        for index, finding in found.items()
    }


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
    is_right = choice.verdict in (NodeVerdict.BEST, NodeVerdict.TIED)
    if is_right and choice.better and "splitter" not in layout.tree.blind:
        sample = layout.sample(index)
        findings.insert(0, judge_threshold(layout.node(index), sample, choice.better, rules))
    return [finding for finding in findings if finding]


def _excused(finding: NodeFinding, excuses: list[str]) -> NodeFinding:
    if finding.verdict is NodeVerdict.WRONG:
        for excuse in excuses:
            if finding.reason in _EXCUSED[excuse]:
                return replace(finding, verdict=NodeVerdict.UNDECIDABLE, excuse=excuse)
    return finding
