"""Judging scikit-learn's `export_text`, which rounds thresholds and hides where missing values go.

Of the splits that would be printed so, a right tree made the best. So that one is taken, and if it
is wrong, all are.
"""

from dataclasses import replace

from verify.oracle.allowance import Arithmetic
from verify.oracle.findings import doubted, hidden
from verify.oracle.given import GivenNode, GivenTree, Stated
from verify.oracle.importers.export_text import is_truncated, read_export_text
from verify.oracle.judgement import JudgedModel, JudgedTree
from verify.oracle.layout import Layout
from verify.oracle.request import Request
from verify.oracle.stated_trees import check_task
from verify.trees.candidates import candidate_splits, possible_splits
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Cut, Split
from verify.wording import Message


def judge_export_text(text: str, request: Request) -> JudgedModel:
    from verify.oracle.scikit.training import as_numbers

    request = replace(request, data=as_numbers(request.table))
    printed = read_export_text(text, request.table)
    judged = _judged(printed, request)
    shows_task = any(node.value or node.label is not None for node in printed.nodes)
    if shows_task or not judged.failed or request.table.target.numbers is None:
        return judged
    regression = _judged(replace(printed, settings={"criterion": "mse"}), request)
    is_classes = regression.failed and not request.table.target_is_measurement
    return judged if is_classes else regression


def _judged(printed: GivenTree, request: Request) -> JudgedModel:
    rules = request.rules_for(printed)
    check_task(printed, rules.scoring.regression, rules.name)
    root = request.root(rules)
    tree, rivals = _resolved(printed, root, rules)
    layout = Layout(tree, root, rules)
    judged = JudgedTree.judged(layout, request.pruned)
    found = {index: judged.findings(index) for index in judged.verdicts}
    unsure: set[int] = set()
    for index, findings in found.items():
        if index in unsure:
            excuse = Message("judge.excuses.decimals")
            found[index] = tuple(doubted(finding, excuse) for finding in findings)
        if index in unsure or (index in rivals and (rivals[index] or not findings[0].is_right)):
            unsure.update(layout.children(index))
    if truncated := [index for index in found if is_truncated(tree.nodes[index])]:
        excuse = Message("judge.excuses.truncated")
        found |= dict.fromkeys(truncated, (hidden(excuse),))
        for index, (choice, *rest) in found.items():
            if choice.aspect == "pruning":
                found[index] = (doubted(choice, excuse), *rest)
    return JudgedModel([JudgedTree(layout, found)], request.strict, [Message("export_text.note")])


def _resolved(tree: GivenTree, root: Sample, rules: Rules) -> tuple[GivenTree, dict[int, bool]]:
    """With each cut in full. And for each node that several fit: whether another is as good."""
    nodes, rivals, pending = list(tree.nodes), {}, [(0, root)]
    arithmetic = Arithmetic(root, rules)
    while pending:
        index, sample = pending.pop()
        if not (node := nodes[index]).column:
            continue
        fitting = [s for s in candidate_splits(sample, node.column, rules) if _fits(s, node)]
        if not fitting:
            fitting = [s for s, _ in possible_splits(sample, node.column, rules) if _fits(s, node)]
        fitting.sort(key=lambda split: -split.decrease(rules))
        if len(fitting) > 1:
            lead = fitting[0].decrease(rules) - fitting[1].decrease(rules)
            rivals[index] = lead <= arithmetic.score(sample)
        elif not fitting:
            rivals[index] = True
        nodes[index] = _in_full(node, fitting[0] if fitting else None)
        below = Layout(GivenTree([nodes[index]]), sample, rules).fork(0)
        assert below
        pending += zip(below[1], sample.divide(below[0]), strict=True)
    return replace(tree, nodes=nodes), rivals


def _fits(split: Split, node: GivenNode) -> bool:
    cut, stated = split.test, node.threshold
    assert isinstance(cut, Cut)
    assert stated
    if stated.value is None or cut.unbounded:
        return stated.value is None and cut.unbounded
    return abs(cut.threshold - stated.value) <= stated.slack


def _in_full(node: GivenNode, split: Split | None) -> GivenNode:
    assert node.threshold
    value, missing = node.threshold.value, 1
    if split and isinstance(cut := split.test, Cut):
        value = None if cut.unbounded else cut.threshold
        missing = -1 if cut.gap_branch is None else cut.gap_branch
    branches = (replace(b, missing=side == missing) for side, b in enumerate(node.branches))
    return replace(node, threshold=Stated(value, node.threshold.text), branches=tuple(branches))
