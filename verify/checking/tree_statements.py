"""Checking what a source says about a whole tree: its shape, pruning and predictions."""

from dataclasses import replace
from fractions import Fraction

from verify.checking.claims import Confusion, Drawing, Path, Predicted, Pruning, RightRows
from verify.checking.findings import Finding
from verify.checking.stages import StagedTree, Stages, deciding_sample
from verify.checking.statements import count_edits, states, verdict_on
from verify.errors import InputError
from verify.exact import exact, fraction_text
from verify.trees.nodes import Position
from verify.trees.prediction import classify
from verify.trees.pruning.reduced_error import keeps_split
from verify.trees.splitter import majorities


def check_pruning(claim: Pruning, stages: Stages) -> Finding:
    tree = stages.tree(claim.setting, claim.stage)
    position = tree.need(claim.node)
    if not position.children:
        return verdict_on(claim, not claim.split)
    as_leaf = replace(tree, collapsed=tree.collapsed | {position}).evaluate()
    below = set(position.children) if claim.method == "pre" else set()
    as_split = replace(tree, collapsed=(tree.collapsed | below) - {position}).evaluate()
    split = keeps_split(as_leaf, as_split, claim.method, claim.stage.on_equal)
    scores = ("leaf", exact(as_leaf.accuracy)), ("split", exact(as_split.accuracy))
    return verdict_on(claim, split == claim.split, scores=scores)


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
        raise InputError("the drawing shares no node with the tree")
    return findings


def _drawn_node(
    claim: Drawing, tree: StagedTree, position: Position, path: Path, name: str, is_split: bool
) -> Finding:
    leaf = tree.is_leaf(position)
    if leaf:
        codes = majorities(deciding_sample(position).counts)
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


def check_prediction(claim: Predicted, stages: Stages) -> Finding:
    tree = stages.tree(claim.setting, claim.stage)
    prediction = classify(tree.root, claim.case, tree.collapsed)
    codes = majorities(deciding_sample(prediction.arrivals[0].position).counts)
    right = prediction.tied or tuple(map(claim.setting.table.target.text, codes))
    return verdict_on(claim, claim.label in right, printed=claim.label, right=right)
