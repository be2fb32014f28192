"""Gradient boosting: each stage is judged on the model's own predictions before it."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import inf
from typing import Any

import numpy as np

from verify.errors import InputError
from verify.oracle.allowance import SINGLE
from verify.oracle.findings import NodeFinding, NodeVerdict, Reason, doubted
from verify.oracle.judgement import JudgedModel, JudgedTree
from verify.oracle.request import Request
from verify.oracle.scikit.losses import LOSSES, ClassLoss, Leeway, Loss, Quantile, Targets
from verify.oracle.scikit.members import Member, after_warm_start, judge_members
from verify.oracle.scikit.predicting import Probes, sum_margin
from verify.oracle.scikit.reading import read_estimator
from verify.oracle.scikit.training import Training
from verify.oracle.scikit.weights import RowWeights
from verify.trees.fast.survey import Array
from verify.trees.sample import Sample
from verify.wording import Message


def judge_boosting(model: Any, training: Training, request: Request) -> JudgedModel:
    if model.loss not in LOSSES:
        raise InputError(Message("estimator.other loss", loss=str(model.loss)))
    weights = RowWeights.of(Sample.of(training.table))
    members = [
        Member(
            read_estimator(estimator, training, None if model.warm_start else model),
            weights,
            _name(model, stage, tree),
            np.zeros(len(training.table)),
        )
        for (stage, tree), estimator in np.ndenumerate(model.estimators_)
    ]
    notes, predicts = [], request.predictions
    if excuse := _hidden_rows(model):
        rules = request.rules_for(members[0].tree)
        trees = [JudgedTree.undecidable(m.layout(training, rules), excuse, m.name) for m in members]
    else:
        weights.check(model.estimators_[0, 0].tree_)
        features = training.values[:, training.positions]
        if _has_own_start(model):
            trees = _after_estimator(model, members, features, training, request)
            notes.append(Message("judge.own start"))
        else:
            trees = _stages(model, members, _start(model, features), training, request)
    if _has_own_start(model) and JudgedModel(trees).vacuous:
        predicts = False  # it may draw its predictions at random
    if predicts and (wrong := _check_sum(model, Probes(model, members, training))):
        trees[0].add(0, wrong)
    return JudgedModel(trees, request.strict, notes)


def _has_own_start(model: Any) -> bool:
    return not (model.init is None or isinstance(model.init, str))


def _stages(
    model: Any, members: list[Member], first: Array, training: Training, request: Request
) -> list[JudgedTree]:
    weights = members[0].weights.floats
    loss = LOSSES[model.loss](_indicators(training), weights, getattr(model, "alpha", 0))
    members = list(_staged(members, loss, first.copy(), model.learning_rate, training))
    why = Message("judge.excuses.earlier stage")
    trees = judge_members(members, training, request, len(members) if model.warm_start else 1, why)
    opening = trees[0]
    if model.warm_start:
        # Where the targets are only the residuals' signs, other residuals need not show in figures.
        trees = [after_warm_start(tree, isinstance(loss, Quantile)) for tree in trees]
    if model.init is None and trees[0] is opening:
        for finding in _start_findings(loss, first[0]):
            opening.add(0, finding)
    return trees


def _after_estimator(
    model: Any, members: list[Member], features: Array, training: Training, request: Request
) -> list[JudgedTree]:
    """The model does not keep what its `init` predicted. A linear one works in float32, and gives
    other digits for rows that lie otherwise in memory. So a failure here proves nothing."""
    for order in (np.ascontiguousarray, np.asfortranarray):
        trees = _stages(model, members, _start(model, order(features)), training, request)
        if not JudgedModel(trees).failed:
            return trees
    excuse = Message("judge.excuses.init")
    return [JudgedTree.undecidable(tree.layout, excuse, tree.name) for tree in trees]


def _name(model: Any, stage: int, tree: int) -> Message:
    if model.estimators_.shape[1] == 1:
        return Message("judge.stage", n=stage)
    return Message("judge.stage of class", n=stage, name=model.classes_[tree])


def _hidden_rows(model: Any) -> Message | None:
    if model.subsample < 1:
        return Message("judge.excuses.subsample")
    return None if model.n_iter_no_change is None else Message("judge.excuses.early stopping")


def _indicators(training: Training) -> Array:
    if (labels := training.labels) is None:
        return training.targets[:, None]
    return 1.0 * (training.targets[:, None] == (labels[1:] if len(labels) == 2 else labels))


def _start(model: Any, features: Array) -> Array:
    """[row, tree of a stage]"""
    with warnings.catch_warnings(action="ignore"):
        return np.array(model._raw_predict_init(features), np.float64)


def _staged(
    members: list[Member], loss: Loss, running: Array, rate: float, training: Training
) -> Iterator[Member]:
    width = running.shape[1]
    for first in range(0, len(members), width):
        stage = members[first : first + width]
        leaves = [member.arrays.flat.leaves(training.values) for member in stage]
        targets = _reading(loss.targets(running), stage[0], loss)
        for tree, (member, ends) in enumerate(zip(stage, leaves, strict=True)):
            yield replace(
                member,
                targets=np.nan_to_num(targets.values[:, tree]),
                least_magnitude=loss.least_magnitude,
                leaf_findings=list(_leaf_findings(member, ends, loss, tree, running, targets)),
            )
        for tree, (member, ends) in enumerate(zip(stage, leaves, strict=True)):
            running[:, tree] += rate * member.arrays.value[ends, 0]


def _reading(readings: Iterable[Targets], member: Member, loss: Loss) -> Targets:
    """The one whose mean and variance the root reports most nearly. All are right."""

    def distance(targets: Targets) -> float:
        values, arrays = targets.values[:, 0], member.arrays
        mean = np.average(values, weights=loss.weights)
        variance = np.average(np.square(values - mean), weights=loss.weights)
        off = abs(mean - arrays.value[0, 0]) if len(arrays) > 1 else 0
        return float(off * off + abs(variance - arrays.impurity[0]))

    listed = list(readings)
    return min(listed, key=distance) if listed[1:] else listed[0]


def _leaf_findings(
    member: Member, ends: Array, loss: Loss, tree: int, running: Array, targets: Targets
) -> Iterator[tuple[int, NodeFinding]]:
    rows = member.weights.rows[ends[member.weights.rows].argsort(kind="stable")]
    for own in np.split(rows, np.flatnonzero(np.diff(ends[rows])) + 1):
        leaf = int(ends[own[0]])
        stated = float(member.arrays.value[leaf, 0])
        if finding := _compared(stated, list(loss.leaf(own, tree, running, targets))):
            yield leaf, finding


def _compared(stated: float, rights: list[Leeway]) -> NodeFinding | None:
    finding = NodeFinding(NodeVerdict.WRONG, "label", Reason.WRONG_VALUE)
    if (first := rights[0]).error == inf:
        rights = [Leeway(first.value, abs(first.value) * float(SINGLE))]
        finding = doubted(finding, Message("judge.excuses.curvature"))
    if any(abs(stated - value) <= error for value, error in rights):
        return None
    message = Message("judge.wrong step", given=stated, true=_digits(rights[0]))
    return replace(finding, message=message)


def _digits(right: Leeway) -> str:
    """It is worked out in floats, and so is shown with its bound."""
    return f"{float(right.value)} ± {2 * right.error:.0e}"


def _start_findings(loss: Loss, first: Array) -> Iterator[NodeFinding]:
    for stated, right in loss.start(first):
        if not abs(stated - right.value) <= right.error:
            message = Message("judge.wrong start", given=float(stated), true=_digits(right))
            yield NodeFinding(NodeVerdict.WRONG, "label", Reason.WRONG_VALUE, message=message)


def _check_sum(model: Any, probes: Probes) -> NodeFinding | None:
    start = _start(model, probes.features)
    steps = model.learning_rate * probes.leaf_values().reshape(len(start), -1, start.shape[1])
    terms = np.concatenate([start[:, None], steps], axis=1)
    own, error = terms.sum(axis=1), sum_margin(terms)
    if _has_own_start(model):  # threads add up a forest's trees in any order
        error += float(SINGLE) * abs(start).max()
    if probes.training.labels is None:
        return probes.compare("predict", own, error)
    loss, most = LOSSES[model.loss], error.max(axis=1, keepdims=True)
    assert issubclass(loss, ClassLoss)
    with np.errstate(over="ignore"):
        votes, shares = own, loss.probabilities(own)
    if own.shape[1] == 1:
        votes, shares = np.hstack([-own, own]), np.hstack([1 - shares, shares])
    return (
        probes.compare("decision_function", own, error)
        or probes.compare_labels(votes, most)
        or probes.compare("predict_proba", shares, 2 * most + (own.shape[1] + 25) * 2.0**-52)
    )
