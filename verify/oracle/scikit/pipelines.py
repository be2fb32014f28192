"""A pipeline's last step, judged on the table that the others give it."""

import warnings
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np

from verify.data.loader import parts_of
from verify.errors import InputError
from verify.oracle.allowance import SINGLE
from verify.oracle.findings import NodeFinding
from verify.oracle.judgement import JudgedModel, JudgedTree
from verify.oracle.predictions import mispredicted, predict_failed
from verify.oracle.request import Request
from verify.oracle.scikit.predicting import shown
from verify.wording import Message


def judge_pipeline(
    pipeline: Any, request: Request, judge: Callable[[Any, Request], JudgedModel]
) -> JudgedModel:
    *before, (_, last) = pipeline.steps
    steps = [(name, step) for name, step in before if step not in (None, "passthrough")]
    if not steps:
        return judge(last, request)
    for name, step in steps:
        if not hasattr(step, "transform"):
            raise InputError(Message("estimator.resampler", name=name))
    given, labels, weights = _parts(pipeline, request.data)

    def judged(table: Any) -> JudgedModel:
        data = (table, labels) if weights is None else (table, labels, weights)
        found = judge(last, replace(request, data=data))
        return JudgedModel(found.trees, found.strict, [*found.notes, Message("judge.pipeline")])

    try:
        transformed = _transformed(steps, given)
    except Exception as error:
        raise InputError(Message("estimator.transform", error=str(error)[:300])) from error
    if not (found := judged(transformed)).failed:
        if request.predictions and (wrong := _check_predict(pipeline, steps, given, transformed)):
            found.trees[0].add(0, wrong)
            return JudgedModel(found.trees, found.strict, found.notes)
        return found
    # Some steps, such as a target encoder, give other numbers as they are fitted than afterwards.
    copies = deepcopy(steps)
    refitted = _transformed(copies, given, labels)
    if _same(refitted, _transformed(copies, given)):
        return found
    if not (again := judged(refitted)).failed:
        return again
    excuse = Message("judge.excuses.fit_transform")
    trees = [JudgedTree.undecidable(tree.layout, excuse, tree.name) for tree in found.trees]
    return JudgedModel(trees, found.strict, found.notes)


def _check_predict(
    pipeline: Any, steps: list[tuple[str, Any]], given: Any, transformed: Any
) -> NodeFinding | None:
    """The last step was held to its trees, and the pipeline is held to its last step."""
    with warnings.catch_warnings(action="ignore"):
        own = np.asarray(pipeline.steps[-1][1].predict(transformed))
        try:
            answers = np.asarray(pipeline.predict(given)).reshape(own.shape)
        except Exception as error:
            return predict_failed("training", _row(transformed, 0), error)
    differs = answers != own
    if own.dtype.kind == answers.dtype.kind == "f":  # threads add up trees in any order
        differs = ~(abs(answers - own) <= float(SINGLE) * abs(own).max())
    wrong = np.flatnonzero(differs).tolist()
    if not wrong or not _same(transformed, _transformed(steps, given)):
        return None
    row = wrong[0]
    cells = _row(transformed, row)
    return mispredicted("training", cells, answers[row], own[row], len(wrong), len(own))


def _parts(pipeline: Any, data: Any) -> tuple[Any, Any, Any]:
    """X as the pipeline takes it, y and the weights."""
    if isinstance(data, tuple) and len(data) in (2, 3) and len(getattr(data[0], "shape", ())) < 2:
        return data[0], data[1], data[2] if data[2:] else None  # X may be a list of texts
    given, labels, weights = parts_of(data)
    if labels is not None:
        return given, labels, weights
    features = list(getattr(pipeline, "feature_names_in_", ()))
    others = [name for name in getattr(data, "columns", ()) if name not in features]
    if not features or len(others) != 1:
        raise InputError(Message("estimator.pipeline data"))
    return data[features], data[others[0]], None


def _transformed(steps: list[tuple[str, Any]], given: Any, labels: Any = None) -> Any:
    """With labels, as in fitting them anew."""
    with warnings.catch_warnings(action="ignore"):
        for _, step in steps:
            given = step.transform(given) if labels is None else step.fit_transform(given, labels)
    is_objects = isinstance(given, np.ndarray) and given.dtype == object
    return given.astype(np.float64) if is_objects else given


def _same(table: Any, other: Any) -> bool:
    return np.array_equal(_singles(table), _singles(other), equal_nan=True)


def _row(table: Any, row: int) -> list[float]:
    return shown(_singles(table)[row])


def _singles(table: Any) -> Any:
    return np.asarray(table.toarray() if hasattr(table, "toarray") else table, np.float32)
