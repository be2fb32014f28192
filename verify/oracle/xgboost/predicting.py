"""A model's own predictions against its trees, walked here."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from verify.oracle.findings import NodeFinding
from verify.oracle.predictions import MAX_PROBED, mispredicted, predict_failed
from verify.oracle.xgboost.bounds import U
from verify.oracle.xgboost.gradients import probabilities, start
from verify.oracle.xgboost.saved import Array, SavedModel
from verify.oracle.xgboost.settings import shown

_MOST_ROWS = 2000
_FAR = 2.0**96


def _probes(model: SavedModel, values: Array) -> Iterator[tuple[str, Array]]:
    """Training rows; and for splits, one of their rows with another value of their feature."""
    yield "training", (rows := values[:: len(values) // _MOST_ROWS + 1])
    splits = [(tree, index) for tree in model.trees for index in tree.inner]
    for tree, index in splits[:: len(splits) // MAX_PROBED + 1]:
        row = rows[np.isin(tree.ends(rows), tree.below(index)).argmax()]
        at = tree.condition[index]
        around = [at, *(np.nextafter(at, np.float32(end)) for end in (-np.inf, np.inf))]
        for kind, cells in (
            ("threshold", around),
            ("missing", [np.nan]),
            ("unseen", [-_FAR, _FAR]),
        ):
            changed = np.tile(row, (len(cells), 1))
            changed[:, tree.feature[index]] = cells
            yield kind, changed[~np.isinf(changed).any(axis=1)]


def judge_predictions(
    source: Any, model: SavedModel, values: Array, missing: float
) -> NodeFinding | None:
    """`source` is an estimator or a booster."""
    groups = list(_probes(model, values))
    kinds = np.repeat([kind for kind, _ in groups], [len(part) for _, part in groups])
    rows, is_estimator = (
        np.concatenate([part for _, part in groups]),
        hasattr(source, "get_booster"),
    )
    trees, seen = model.trees, rows
    if is_estimator:
        trees = trees[: model.best_rounds and model.best_rounds * model.parallel]
        seen = np.where(rows == np.float32(missing), np.float32(np.nan), rows)
    terms = np.array([tree.condition[tree.ends(seen)] for tree in trees], float)
    # Each addition, in whatever order, is off by u of the absolute total.
    error = (len(trees) + 2) * U * (abs(terms).sum(axis=0) + abs(start(model)).max())
    margins = start(model) + terms.sum(axis=0) + np.array([[-1], [0], [1]]) * error
    outputs = probabilities(margins.astype(np.float32)) if model.logistic else margins
    predict = partial(
        source.predict if is_estimator else source.inplace_predict, validate_features=False
    )
    as_margin = {"output_margin": True} if is_estimator else {"predict_type": "margin"}
    asked: list[tuple[Callable[[Array], Any], Array]] = [(partial(predict, **as_margin), margins)]
    if model.logistic and hasattr(source, "predict_proba"):
        asked.append((lambda x: source.predict_proba(x, validate_features=False)[:, 1], outputs))
    is_label = hasattr(source, "predict_proba")
    asked.append((predict, (outputs > 0.5).astype(int) if is_label else outputs))
    for ask, (low, own, high) in asked:
        try:
            with warnings.catch_warnings(action="ignore"):
                answers = np.asarray(ask(rows), float).reshape(len(rows))
        except Exception as failure:
            return predict_failed(kinds[0], _cells(rows[0]), failure)
        if len(wrong := np.flatnonzero(~((low <= answers) & (answers <= high)) & np.isfinite(own))):
            row, numbers = wrong[0], (answers, own)
            given, true = (shown(float(part[row])) for part in numbers)
            return mispredicted(kinds[row], _cells(rows[row]), given, true, len(wrong), len(rows))
    return None


def _cells(row: Array) -> list[float]:
    return [float(shown(cell)) for cell in row]
