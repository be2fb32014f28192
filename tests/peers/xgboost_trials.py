"""Random models from XGBoost given to the judge, as they are and with a fault put in."""

import json

import numpy as np
import xgboost
from sklearn import datasets
from sklearn.base import clone

import verify
from tests.peers.models import Trials, blinded, fitted, targets
from tests.peers.trials import sklearn_case

VERSION = xgboost.__version__
ALONE = "JSON alone"
"""It hides settings that can excuse a fault, so there a fault counts as caught unless it passes."""
_CHOICES = {
    "learning_rate": [0.05, 0.1, 1, 0.123456],
    "reg_lambda": [0, 0.1, 2.5, 10],
    "reg_alpha": [0.1, 0.5, 2],
    "gamma": [0.01, 0.2, 1, 5],
    "min_child_weight": [0, 0, 0.1, 0.5, 3],
    "max_depth": [1, 2, 3, 10],
}
_RARE = {
    "base_score": [0.5, 0.2],
    "scale_pos_weight": [3, 0.4],
    "num_parallel_tree": [2, 3],
    "colsample_bytree": [0.5],
    "colsample_bynode": [0.5],
    "max_bin": [4, 16],
    "grow_policy": ["lossguide"],
    "max_leaves": [3, 5],
}


def _lopsided(rng):
    """A larger table, whose rare values and uneven weights try the bins."""
    rows = 600
    X = np.column_stack([rng.geometric(0.2, rows), rng.lognormal(0, 4, rows), rng.zipf(1.5, rows)])
    X[rng.random(X.shape) < rng.choice([0, 0.3])] = np.nan
    return X, rng.integers(0, 4, rows), [None, rng.lognormal(0, 3, rows)][rng.integers(2)]


def random_case(seed):
    """An estimator, X, y and weights. Half are logistic, and half `exact`."""
    rng = np.random.default_rng([seed, 3])
    X, y, weights = _lopsided(rng) if seed % 25 == 24 else sklearn_case(seed)[:3]
    settings = {
        "n_estimators": int(rng.integers(1, 6)),
        "tree_method": "exact" if seed % 2 else rng.choice(["hist"] * 4 + ["approx"]).item(),
        "random_state": seed,
        "n_jobs": 1,
    }
    for choices, chance in ((_CHOICES, 0.45), (_RARE, 0.05)):
        for name, values in choices.items():
            if rng.random() < chance:
                settings[name] = values[rng.integers(len(values))]
    if settings["tree_method"] == "exact":
        settings.pop("colsample_bynode", None)
    if weights is not None:
        weights[:2] += weights[:2] == 0
    if seed % 4 < 2:
        return xgboost.XGBRegressor(**settings), X, targets(rng, len(X), False), weights
    y[:2] = 0, 1
    if rng.random() < 0.15:
        return xgboost.XGBRegressor(objective="reg:logistic", **settings), X, y / y.max(), weights
    return xgboost.XGBClassifier(**settings), X, y % 2, weights


def saved(model):
    return json.loads(model.get_booster().save_raw("json"))


def trees_of(record):
    return record["learner"]["gradient_booster"]["model"]["trees"]


def leaves_of(tree):
    nodes = [0]
    for node in nodes:
        if tree["left_children"][node] >= 0:
            nodes += tree["left_children"][node], tree["right_children"][node]
    return [node for node in nodes if tree["left_children"][node] < 0]


def with_leaf_altered(model, y, rng):
    """By a thousandth of the largest target or value."""
    record = saved(model)
    tree = trees_of(record)[rng.integers(len(trees_of(record)))]
    leaves, values = leaves_of(tree), tree["split_conditions"]
    size = max(abs(y).max(), *(abs(values[leaf]) for leaf in leaves))
    values[rng.choice(leaves)] += 1e-3 * float(size or 1)
    return record


def _beats_root(model, full, blind, column, y, weights, **limits):
    """Whether XGBoost itself, shown the column, does clearly better at the first root."""

    def root(X, **settings):
        stump = clone(model).set_params(n_estimators=1, max_depth=1, **settings)
        return trees_of(saved(fitted(stump, X, y, weights)))[0]

    own, rival = root(full, **limits), root(blind, gamma=0)
    wins = own["left_children"][0] > 0 and own["split_indices"][0] == column
    return wins and own["loss_changes"][0] > 1.01 * max(rival["loss_changes"][0], 1e-6)


def _wins_at_any_weight(model, record, *tables):
    """A saved model may have had any `min_child_weight` that its leaves keep to."""
    grown = [(tree, leaves) for tree in trees_of(record) if (leaves := leaves_of(tree)) != [0]]
    if not grown:
        return False
    lightest = min(tree["sum_hessian"][leaf] for tree, leaves in grown for leaf in leaves)
    return _beats_root(model, *tables, min_child_weight=1.001 * lightest)


def _is_coarse(model, cells):
    if model.tree_method == "approx" and "logistic" in model.objective:
        return True
    return model.tree_method != "exact" and len(np.unique(cells)) > (model.max_bin or 256)


def _forms(model):
    """Each with what the judge is told of it."""
    record = saved(model)
    return {
        "estimator": (model, {}),
        "JSON with params": (record, {"params": model.get_xgb_params()}),
        ALONE: (record, {}),
    }


def add(trials, name, model, X, y, weights=None):
    """`trials` are by form."""
    data, grown = (X, y) if weights is None else (X, y, weights), fitted(model, X, y, weights)
    altered = with_leaf_altered(grown, y, np.random.default_rng(0))
    for form, (source, told) in _forms(grown).items():
        trials[form].right.add(name, verify.judge(source, data, **told))
        wrong = altered
        if form == "estimator":
            wrong = clone(model)
            wrong.load_model(bytearray(json.dumps(altered), "ascii"))
            told = {"params": grown.get_xgb_params()}
        trials[form].altered += 1
        judgement = verify.judge(wrong, data, **told)
        if judgement.ok or not (judgement.failed or form == ALONE):
            trials[form].missed.append((name, "altered leaf"))
    if model.colsample_bytree or model.colsample_bynode:
        return
    root = trees_of(saved(grown))[0]["split_indices"][0]
    # A saved model does not say that it was grown by `exact`, so its bins may have been coarse.
    binned = clone(model).set_params(tree_method="hist")
    for full, blind, column in blinded(X, y, root):
        if not _is_coarse(model, full[:, column]) and _beats_root(
            model, full, blind, column, y, weights
        ):
            for form, (source, told) in _forms(fitted(model, blind, y, weights)).items():
                if form == ALONE and (
                    _is_coarse(binned, full[:, column])
                    or not _wins_at_any_weight(model, source, full, blind, column, y, weights)
                ):
                    continue
                trials[form].withheld += 1
                judgement = verify.judge(source, (full, *data[1:]), **told)
                if judgement.ok or not (judgement.failed or form == ALONE):
                    trials[form].missed.append((name, "withheld column"))
            return


def _trials(cases):
    trials = {form: Trials() for form in ("estimator", "JSON with params", ALONE)}
    for name, case in cases:
        add(trials, name, *case)
    return trials


def random_trials(seeds):
    return _trials((seed, random_case(seed)) for seed in seeds)


def real_trials(**settings):
    kinds = {"diabetes": xgboost.XGBRegressor, "breast_cancer": xgboost.XGBClassifier}
    return _trials(
        ((name, method), (kind(tree_method=method, **settings), *load(return_X_y=True)))
        for name, kind in kinds.items()
        for load in [getattr(datasets, f"load_{name}")]
        for method in (None, "exact")
    )
