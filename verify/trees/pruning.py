"""Pruning against held-out rows, before or after a split is made."""

from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from verify.data.table import Case
from verify.errors import unknown_name
from verify.trees.nodes import Node, Position, build
from verify.trees.predicting import Evaluation, classify, evaluate
from verify.trees.splits import Test

Method = Literal["pre", "post"]


@dataclass(frozen=True)
class PruningStep:
    """The whole tree's results with one node as a leaf and with it split."""

    position: Position
    as_leaf: Evaluation
    as_split: Evaluation
    split: bool
    """Whether the split stays."""


@dataclass(frozen=True)
class Pruned:
    """Positions are those of the unpruned tree, so the lost branches can still be shown."""

    method: Method
    unpruned: Position
    steps: tuple[PruningStep, ...]
    collapsed: frozenset[Position]
    before: Evaluation
    after: Evaluation


def keeps_split(as_leaf: Evaluation, as_split: Evaluation, method: Method, on_equal: bool) -> bool:
    """Zhou's rule: the tree changes only for a strict rise in accuracy.

    So at equal accuracy pre-pruning does not split and post-pruning does not prune. With
    `on_equal` the change is made there too.
    """
    rise = as_split.right_weight - as_leaf.right_weight
    return rise > 0 if rise else on_equal == (method == "pre")


def prune(root: Position, cases: Iterable[Case], method: Method, on_equal: bool = False) -> Pruned:
    """Pre-pruning visits nodes depth first; post-pruning visits the deepest first."""
    if method not in ("pre", "post"):
        raise unknown_name("pruning", method, ["pre", "post"])
    before = evaluate(root, cases)
    visitors = _visitors(root, before.cases)
    inner = [position for position in root.walk() if position.children]
    collapsed = set(inner if method == "pre" else ())
    current = evaluate(root, before.cases, collapsed)
    opened: set[Position | None] = {None}
    steps = []
    for position in inner if method == "pre" else sorted(inner, key=lambda p: -p.depth):
        if method == "pre" and position.parent not in opened:
            continue
        collapsed ^= {position}
        predicted = list(current.predicted)
        for index in visitors[position]:
            predicted[index] = classify(root, current.cases[index], collapsed).label
        changed = replace(current, predicted=tuple(predicted))
        as_leaf, as_split = (current, changed) if method == "pre" else (changed, current)
        split = keeps_split(as_leaf, as_split, method, on_equal)
        steps.append(PruningStep(position, as_leaf, as_split, split))
        current = as_split if split else as_leaf
        if split:
            opened.add(position)
            collapsed.discard(position)
        else:
            collapsed.add(position)
    return Pruned(method, root, tuple(steps), frozenset(collapsed), before, current)


def _visitors(root: Position, cases: Iterable[Case]) -> dict[Position, set[int]]:
    """For each node, the rows that pass it: only their class can change when it does."""
    visitors = defaultdict(set)
    for index, case in enumerate(cases):
        for arrival in classify(root, case).arrivals:
            for position in arrival.position.lineage():
                visitors[position].add(index)
    return visitors


def collapse(root: Position, collapsed: Container[Position]) -> Node:
    """The tree with these nodes made leaves."""

    def expand(position: Position) -> tuple[int, Test | None, list[Position]]:
        if position in collapsed:
            return position.node.label, None, []
        return position.node.label, position.node.test, list(position.children)

    return build(root, expand)
