"""From a tree to all its steps."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from typing import TypeVar

from verify.data.table import Case
from verify.derivation.fit import Fit, fit_of
from verify.derivation.nodes import node_step, stop_of
from verify.derivation.numbering import Numbering
from verify.derivation.presentation import Presentation
from verify.derivation.steps import Classification, Detail, NodeStep, Some, Steps, Visit
from verify.errors import LimitError
from verify.exact import Rational, exact
from verify.formulas.syntax import Product, Sum
from verify.trees.nodes import Label, Position
from verify.trees.prediction import Evaluation, Prediction, classify, evaluate
from verify.trees.progress import Progress
from verify.trees.pruning import passes
from verify.trees.pruning.reduced_error import PruningStep
from verify.trees.quantities import Quantity
from verify.trees.splitter import Stop
from verify.trees.terms import Working, share, value_formula, weight_formula
from verify.trees.tree import Tree

_Step = TypeVar("_Step", bound=passes.Step | PruningStep)
_AFTER_SCORING = (None, Stop.NO_GAIN, Stop.NO_MEAN)


def derive_steps(
    tree: Tree,
    options: Presentation,
    held_out: tuple[int, ...] = (),
    validation: Sequence[Case] = (),
    case: Case | None = None,
) -> Steps:
    """`validation` are the held-out rows to test the tree on, and `case` is a row to classify."""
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
        _nodes(wanted, numbering, options),
        tuple(foremost(list(steps)) for _, steps in kinds),
        foremost(tree.pruning.steps if tree.pruning else ()),
        _training(tree, options),
        evaluate(tree.root, validation) if validation else None,
        _classification(tree.root, case, options) if case else None,
        _fit(tree, options),
    )


def _fit(tree: Tree, options: Presentation) -> Fit | None:
    def predict(case: Case) -> Fraction:
        return Fraction(classify(tree.root, case).label)

    if not tree.rules.scoring.regression:
        return None
    return fit_of(tree.sample, [tree.root], predict, options.limits.plotted)


def _kind(step: passes.Step) -> object:
    return step.rule if isinstance(step, passes.LimitStep) else type(step)


def _nodes(wanted: list[Position], numbering: Numbering, options: Presentation) -> Some[NodeStep]:
    limits, progress = options.limits, Progress()
    detail: Detail = "tables" if options.tables_only else "worked"
    shown, length = wanted[: limits.nodes], 0
    steps: list[NodeStep] = []
    for position in shown:
        progress.advance(1 / len(shown))
        step = node_step(position, numbering.numbers, options, detail)
        if steps and detail != "brief" and length + _length(step) > limits.worked_lines:
            detail = "brief"
            step = node_step(position, numbering.numbers, options, detail)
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


def _training(tree: Tree, options: Presentation) -> Evaluation | None:
    try:
        return _on_training_rows(tree, options.limits.voted_rows) if options.whole else None
    except LimitError:  # a vote needs the long weights of a deep leaf; the rest can do without
        if options.full:
            raise
        return None


def _on_training_rows(tree: Tree, most_votes: int) -> Evaluation | None:
    """Growth has already sent each row to its leaves; only a shared-out row needs a vote."""
    table = tree.table
    labels: dict[int, Label | None] = {}
    for leaf in (position for position in tree.root.walk() if not position.children):
        for row in leaf.sample.rows:
            labels[row] = None if row in labels else leaf.label
    if sum(label is None for label in labels.values()) > most_votes:
        return None
    cases, predicted = [], []
    for row, weight in tree.sample.items():
        label = labels[row]
        cases.append(replace(table.case(row), weight=weight))
        predicted.append(classify(tree.root, table.case(row)).label if label is None else label)
    return Evaluation(table, tuple(cases), tuple(predicted))


def _classification(root: Position, case: Case, options: Presentation) -> Classification:
    prediction = classify(root, case)
    shares: dict[Position, Rational] = {}
    for arrival in prediction.arrivals:
        for position in arrival.position.lineage():
            shares[position] = shares.get(position, 0) + arrival.share
    visits = (
        Visit(position, tuple((c, shares[c]) for c in position.children if c in shares))
        for position in shares
    )
    votes = tuple(_vote(prediction, label) for label in range(len(prediction.votes)))
    if root.rules.scoring.regression and len(prediction.arrivals) > 1:
        votes = (_mean_of_leaves(prediction),)
    return Classification(
        case, prediction, Some.first(visits, options.limits.nodes, len(shares)), votes
    )


def _mean_of_leaves(prediction: Prediction) -> Working:
    terms = []
    for arrival in prediction.arrivals:
        value = Fraction(arrival.position.label)
        reaching = share(*Fraction(arrival.share).as_integer_ratio(), Quantity.BRANCH_SHARE)
        terms.append(
            Product((reaching, Working(value_formula(value), exact(value), Quantity.MEAN)))
        )
    return Working(Sum(tuple(terms)), exact(Fraction(prediction.label)), Quantity.MEAN)


def _vote(prediction: Prediction, label: int) -> Working:
    terms = []
    for arrival in prediction.arrivals:
        sample = arrival.position.rows_or_parents
        reaching = share(*Fraction(arrival.share).as_integer_ratio(), Quantity.BRANCH_SHARE)
        of_class = share(sample.counts[label], sample.weight, Quantity.CLASS_SHARE)
        if sample.counts[label]:
            terms.append(Product((reaching, of_class)))
    formula = Sum(tuple(terms)) if terms else weight_formula(0)
    return Working(formula, exact(prediction.votes[label]), Quantity.CLASS_SHARE, label=label)
