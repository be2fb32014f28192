"""From a tree to all its steps."""

from collections.abc import Sequence
from fractions import Fraction
from heapq import nsmallest
from itertools import groupby, pairwise, starmap
from typing import TypeVar

from verify.data.table import Case
from verify.derivation.fit import Fit, fit_of
from verify.derivation.if_then import IfThen
from verify.derivation.nodes import node_step, stop_of
from verify.derivation.numbering import Numbering, before_validation
from verify.derivation.predictions import classification, on_training
from verify.derivation.presentation import Presentation
from verify.derivation.steps import (
    Detail,
    NodeStep,
    PathSteps,
    Rival,
    Some,
    Steps,
    WeakestLinks,
)
from verify.trees.nodes import Position
from verify.trees.prediction import classify, evaluate
from verify.trees.progress import Progress
from verify.trees.pruning import passes
from verify.trees.pruning.cost_complexity import PruningPath, Subtree
from verify.trees.pruning.reduced_error import PruningStep
from verify.trees.pruning.subtrees import leaves_of
from verify.trees.splitter import Stop
from verify.trees.tree import Tree

_Step = TypeVar("_Step", bound=passes.Step | PruningStep)
_AFTER_SCORING = (None, Stop.NO_GAIN, Stop.NO_MEAN)


def derive_steps(
    tree: Tree,
    options: Presentation,
    held_out: tuple[int, ...] = (),
    validation: Sequence[Case] = (),
    case: Case | None = None,
    path: PruningPath | None = None,
) -> Steps:
    """`validation` are the held-out rows to test the tree on, `case` is a row to classify, and
    `path` a sequence of its subtrees to show although none was chosen."""
    numbering = Numbering.of(tree)
    wanted = _wanted(numbering, options)
    first = {numbering.numbers[position] for position in wanted}

    def foremost(steps: Sequence[_Step]) -> Some[_Step]:
        """Those at the nodes asked for, and then those nearest the root, in their own order."""
        numbers = [numbering.numbers[step.position] for step in steps]
        ranked = sorted(range(len(steps)), key=lambda i: (numbers[i] not in first, numbers[i]))
        kept = sorted(ranked[: options.limits.pruning_steps])
        return Some(tuple(steps[index] for index in kept), len(steps))

    kinds = groupby(tree.trimming.steps if tree.trimming else (), key=_kind)
    return Steps(
        tree,
        options,
        numbering,
        held_out,
        _nodes(wanted, numbering, options, {split.position.path() for split in tree.forced}),
        tuple(foremost(list(steps)) for _, steps in kinds),
        foremost(tree.pruning.steps if tree.pruning else ()),
        on_training(tree.root, options) if options.whole else None,
        evaluate(tree.root, validation) if validation else None,
        classification(tree.root, case, options) if case else None,
        _fit(tree, options),
        _path(tree.selection.path if tree.selection else path, numbering, options),
        _rivals(tree, validation, options),
        _if_then(tree, options),
    )


def _path(
    path: PruningPath | None, numbering: Numbering, options: Presentation
) -> PathSteps | None:
    def step(before: Subtree, after: Subtree) -> WeakestLinks:
        weakest = nsmallest(options.limits.alternatives, before.links, key=lambda t: t.strength)
        weakest.sort(key=lambda link: numbering.numbers[link.position])
        return WeakestLinks(before, Some(tuple(weakest), len(before.links)), after)

    if path is None:
        return None
    pairs = list(pairwise(path.subtrees))
    shown = starmap(step, pairs[-options.limits.pruning_steps :])
    return PathSteps(path, Some(tuple(shown), len(pairs)))


def _rivals(
    tree: Tree, validation: Sequence[Case], options: Presentation
) -> tuple[Rival, Rival] | None:
    def rival(root: Position) -> Rival:
        tested = evaluate(root, validation) if validation else None
        return Rival(root, on_training(root, options), tested)

    return (rival(before_validation(tree)), rival(tree.greedy.root)) if tree.greedy else None


def _if_then(tree: Tree, options: Presentation) -> Some[IfThen]:
    leaves = list(leaves_of(tree.root)) if options.if_then else []
    return Some.first(map(IfThen, leaves), options.limits.table_rows, len(leaves))


def _fit(tree: Tree, options: Presentation) -> Fit | None:
    def predict(case: Case) -> Fraction:
        return Fraction(classify(tree.root, case).label)

    if not tree.rules.scoring.regression:
        return None
    return fit_of(tree.sample, [tree.root], predict, options.limits.plotted)


def _kind(step: passes.Step) -> object:
    return step.rule if isinstance(step, passes.LimitStep) else type(step)


def _nodes(
    wanted: list[Position],
    numbering: Numbering,
    options: Presentation,
    forced: set[tuple[str, ...]],
) -> Some[NodeStep]:
    limits, progress = options.limits, Progress()
    detail: Detail = "tables" if options.tables_only else "worked"
    shown, length = wanted[: limits.nodes], 0
    steps: list[NodeStep] = []
    for position in shown:
        progress.advance(1 / len(shown))
        is_forced = bool(forced) and position.path() in forced
        step = node_step(position, numbering.numbers, options, detail, is_forced)
        if steps and detail != "brief" and length + _length(step) > limits.worked_lines:
            detail = "brief"
            step = node_step(position, numbering.numbers, options, detail, is_forced)
        steps.append(step)
        length += _length(step)
        if length > limits.lines:
            break
    return Some(tuple(steps), len(wanted))


def _length(step: NodeStep) -> int:
    """Roughly how many lines the node takes on a page, headings and white space included."""
    terms = step.summary.group.terms
    lines = 20 + 3 * len(step.children.shown) + len(step.attributes.shown)
    for attribute in step.attributes:
        if attribute.alternatives.total > 1:
            lines += 8 + len(attribute.alternatives.shown)
        if working := attribute.working:
            lines += 8 + len(working.branches) + len(working.workings) * (min(terms, 8) + 1) // 2
    return lines


def _wanted(numbering: Numbering, options: Presentation) -> list[Position]:
    """The nodes that get a section. Other leaves are dealt with under their parent."""
    top = numbering.grown if options.node is None else numbering.find(options.node)
    if options.node is not None and options.depth is None:
        return [top]
    below = set(top.walk())
    rules = top.rules
    # Without such a rule no leaf had candidates, and none need be looked at to know it.
    may_refuse = rules.many_values or rules.min_gain or rules.min_decrease or rules.mdl_correction
    return [
        position
        for position in numbering.order
        if position in below
        if options.depth is None or position.depth - top.depth <= options.depth
        if position is top
        or position.children
        or ((may_refuse or not rules.split_zero_gain) and _was_scored(position))
    ]


def _was_scored(leaf: Position) -> bool:
    stop = stop_of(leaf)
    return stop in _AFTER_SCORING or (stop is Stop.NO_CANDIDATE and leaf.rules.mdl_correction)
