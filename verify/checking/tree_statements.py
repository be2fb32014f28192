"""Checking what a source says about a whole tree: its shape, pruning and predictions."""

from dataclasses import replace
from fractions import Fraction

from verify.checking.claims import Confusion, Drawing, Path, Predicted, Pruning, RightRows, Setting
from verify.checking.digits import DEFAULT_PLACES
from verify.checking.findings import Finding, Route, Verdict
from verify.checking.locator import Locator, by_hand, risk_of
from verify.checking.stages import StagedTree, Stages
from verify.checking.statements import count_edits, states, verdict_on, verdict_on_number
from verify.errors import InputError
from verify.exact import Exact, exact, fraction_text, rational
from verify.trees.nodes import Position
from verify.trees.prediction import classify
from verify.trees.pruning.pessimistic import pessimistic_error
from verify.trees.pruning.reduced_error import keeps_split
from verify.trees.pruning.subtrees import inner_nodes, leaves_of
from verify.trees.splitter import majorities
from verify.wording import Message


def check_pruning(claim: Pruning, stages: Stages) -> Finding:
    tree = stages.tree(claim.setting, claim.stage)
    position = tree.need(claim.node)
    if not position.children:
        return verdict_on(claim, not claim.split)
    if claim.method == "pessimistic" or claim.method == "weakest-link":
        decide = _is_worth_keeping if claim.method == "pessimistic" else _is_stronger
        opened = replace(tree, collapsed=tree.collapsed - {position})
        return verdict_on(claim, decide(claim.setting, opened, position) == claim.split)
    as_leaf = replace(tree, collapsed=tree.collapsed | {position}).evaluate()
    below = set(position.children) if claim.method == "pre" else set()
    as_split = replace(tree, collapsed=(tree.collapsed | below) - {position}).evaluate()
    split = keeps_split(as_leaf.loss - as_split.loss, claim.method, claim.stage.on_equal)
    if position.sample.targets:
        return verdict_on(claim, split == claim.split)
    scores = ("leaf", exact(as_leaf.accuracy)), ("split", exact(as_split.accuracy))
    return verdict_on(claim, split == claim.split, scores=scores)


def _is_worth_keeping(setting: Setting, tree: StagedTree, position: Position) -> bool:
    if setting.rules.pessimistic == "none":
        raise InputError(Message("claims.needs estimate"))
    leaves = [end.sample.counts for end in leaves_of(position, tree.collapsed)]
    as_leaf = pessimistic_error([position.sample.counts], setting.rules)
    return pessimistic_error(leaves, setting.rules).value < as_leaf.value


def _is_stronger(setting: Setting, tree: StagedTree, position: Position) -> bool:
    """Than the weakest link."""
    risk = risk_of(setting, tree.root.sample)

    def strength(node: Position) -> Exact:
        risks = [risk.at(end.sample.statistics) for end in leaves_of(node, tree.collapsed)]
        return (risk.at(node.sample.statistics) - sum(risks, exact(0))) / (len(risks) - 1)

    return strength(position) > min(map(strength, inner_nodes(tree.root, tree.collapsed)))


def check_drawing(claim: Drawing, stages: Stages) -> list[Finding]:
    """One finding per node drawn. Below a wrong split there is nothing to compare."""
    tree = stages.tree(claim.setting, claim.stage, claim.sketch)
    drawn = [(path, name, True) for path, name in claim.sketch.splits]
    drawn += [(path, name, False) for path, name in claim.sketch.leaves]
    findings = []
    for path, name, is_split in sorted(drawn, key=lambda node: len(node[0])):
        position = tree.find(path)
        if position and not any(map(tree.is_leaf, position.lineage()[:-1])):
            findings.append(_drawn_node(claim, tree, position, path, name, is_split))
    if not findings:
        raise InputError(Message("truth.no drawn node"))
    return findings


def _drawn_node(
    claim: Drawing, tree: StagedTree, position: Position, path: Path, name: str, is_split: bool
) -> Finding:
    leaf = tree.is_leaf(position)
    if leaf and position.sample.targets:
        value = rational(position.label)
        if not is_split:
            return verdict_on_number(claim, name, value, at=path)
        right: tuple[str, ...] = (f"{exact(value).round(DEFAULT_PLACES):f}",)
    elif leaf:
        codes = majorities(position.rows_or_parents.counts)
        right = tuple(map(claim.setting.table.target.text, codes))
    else:
        right = tuple(candidate.attribute for candidate in position.decision.tied)
    return verdict_on(claim, leaf != is_split and name in right, printed=name, right=right, at=path)


def check_right_rows(claim: RightRows, stages: Stages) -> Finding:
    right = stages.tree(claim.setting, claim.stage).evaluate().right
    return verdict_on(
        claim, set(claim.rows) == set(right), printed=", ".join(claim.rows), right=right
    )


def check_confusion(claim: Confusion, stages: Stages) -> Finding:
    matrix = stages.tree(claim.setting, claim.stage).evaluate().confusion
    for label in claim.labels:
        claim.setting.table.target.code(label)
    true = [[Fraction(matrix[a][b]) for b in claim.labels] for a in claim.labels]
    misses = [
        (printed, weight)
        for row, weights in zip(claim.matrix, true, strict=True)
        for printed, weight in zip(row, weights, strict=True)
        if not states(printed, weight)
    ]
    right = tuple(" ".join(map(fraction_text, weights)) for weights in true)
    return verdict_on(claim, not misses, right=right, edits=count_edits(misses))


def check_prediction(claim: Predicted, stages: Stages, locator: Locator) -> Finding:
    if claim.setting.boosting:
        found = [
            verdict_on_number(claim, claim.label, locator.boosted(setting).value(claim.case))
            for setting in (claim.setting, *by_hand(claim.setting))
        ]
        is_carried = found[0].wrong and not all(finding.wrong for finding in found)
        excused = replace(found[0], verdict=Verdict.ROUNDING, route=Route.CARRIED)
        return excused if is_carried else found[0]
    tree = stages.tree(claim.setting, claim.stage)
    prediction = classify(tree.root, claim.case, tree.collapsed)
    if tree.root.sample.targets:
        return verdict_on_number(claim, claim.label, rational(prediction.label))
    codes = majorities(prediction.arrivals[0].position.rows_or_parents.counts)
    right = prediction.tied or tuple(map(claim.setting.table.target.text, codes))
    return verdict_on(claim, claim.label in right, printed=claim.label, right=right)
