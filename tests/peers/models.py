"""Random regression trees and ensembles from scikit-learn, as they are and with a fault put in."""

import warnings
from copy import deepcopy
from dataclasses import dataclass, field

import numpy as np
from sklearn import datasets
from sklearn.base import clone
from sklearn.ensemble import (
    ExtraTreesClassifier,
    ExtraTreesRegressor,
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.tree import (
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    ExtraTreeRegressor,
    export_text,
)

import verify
from tests.peers.trials import Tally, sklearn_case

CRITERIA = ("squared_error", "absolute_error", "poisson")


def targets(rng, rows, counts):
    """Whole and fractional, with many repeats and with none, small, and far from 0."""
    y = [
        lambda: rng.integers(0, 4, rows),
        lambda: rng.integers(0, 100, rows),
        lambda: rng.integers(0, 5, rows) / 10,
        lambda: rng.normal(size=rows),
        lambda: rng.lognormal(0, 2, rows),
        lambda: rng.normal(size=rows) * 10.0 ** rng.choice([-9, -4, 6]),
        lambda: rng.normal(size=rows).round(1) + 10.0 ** rng.choice([3, 6, 8]),
    ][rng.integers(7)]().astype(float)
    if counts:
        y = abs(y)
        y[0] += not y[0]
    return y


def regression_case(seed):
    X, _, weights, settings = sklearn_case(seed)
    rng = np.random.default_rng([seed, 1])
    settings.pop("class_weight", None)
    settings["criterion"] = CRITERIA[seed % 3]
    if rng.random() < 0.15:
        settings["max_features"] = int(rng.integers(1, X.shape[1] + 1))
    if rng.random() < 0.12:
        settings["monotonic_cst"] = rng.integers(-1, 2, X.shape[1])
    kind = ExtraTreeRegressor if rng.random() < 0.1 else DecisionTreeRegressor
    return kind(**settings), X, targets(rng, len(X), seed % 3 == 2), weights


def ensemble_case(seed):
    X, y, weights, settings = sklearn_case(seed)
    rng = np.random.default_rng([seed, 2])
    regression, family = rng.random() < 0.5, seed % 3
    settings["n_estimators"] = int(rng.integers(2, 5))
    settings["max_features"] = [None, None, 1, "sqrt", 0.7][rng.integers(5)]
    y[:2] = 0, 1
    if regression:
        settings.pop("class_weight", None)
        settings["criterion"] = CRITERIA[rng.integers(3)]
        y = targets(rng, len(X), settings["criterion"] == "poisson")
    if family == 2:
        return _boosting(rng, X, y, weights, settings, regression)
    settings["bootstrap"] = bool(rng.random() < 0.7)
    if settings["bootstrap"] and rng.random() < 0.2:
        settings["max_samples"] = int(rng.integers(2, len(X) + 1))
    if not regression and (rng.random() < 0.3 or "class_weight" in settings):
        settings["class_weight"] = ["balanced", "balanced_subsample", {0: 2.5}][rng.integers(3)]
        weights = None if weights is None else weights + (weights == 0)
    if rng.random() < 0.1 and (regression or len(set(y)) == 2):
        settings["monotonic_cst"] = rng.integers(-1, 2, X.shape[1])
    kinds = (
        (RandomForestClassifier, RandomForestRegressor),
        (ExtraTreesClassifier, ExtraTreesRegressor),
    )
    return kinds[family][regression](**settings), X, y, weights


def _boosting(rng, X, y, weights, settings, regression):
    for name in ("class_weight", "criterion"):
        settings.pop(name, None)
    settings["learning_rate"] = rng.choice([0.1, 0.5, 1])
    if rng.random() < 0.1:
        settings["init"] = "zero"
    if weights is not None:
        weights[:2] += weights[:2] == 0
    if regression:
        loss = rng.choice(["squared_error", "squared_error", "absolute_error", "huber", "quantile"])
        model = GradientBoostingRegressor(loss=loss, alpha=rng.choice([0.9, 0.25]), **settings)
    else:
        loss = "exponential" if len(set(y)) == 2 and rng.random() < 0.4 else "log_loss"
        model = GradientBoostingClassifier(loss=loss, **settings)
    return model, np.nan_to_num(X), y, weights


def fitted(model, X, y, weights=None):
    with warnings.catch_warnings(action="ignore"):
        return clone(model).fit(X, y, sample_weight=weights)


def trees_of(model):
    return [tree.tree_ for tree in np.ravel(getattr(model, "estimators_", [model]))]


def with_leaf_altered(model, y, rng):
    """By a thousandth of the largest target or value; in a classifier's tree, of a share."""
    altered = deepcopy(model)
    tree = trees_of(altered)[rng.integers(len(trees_of(altered)))]
    leaf = rng.choice(np.flatnonzero(tree.children_left < 0))
    size = max(abs(tree.value).max(), 1 if hasattr(model, "classes_") else abs(y).max())
    tree.value[leaf, 0, 0] += 1e-3 * (size or 1)
    return altered


def blinded(X, y, root):
    """Tables with a column that may be best, and each with that column blank: the root's own
    column, and for where another ties with that, a new one that parts high targets from low."""
    above = y > (y.min() + y.max()) / 2
    for full, column in ((X, root), (np.column_stack([above, X]), 0)):
        if column >= 0:
            yield full, np.where(np.arange(full.shape[1]) == column, 0, full), column


def beats_root(model, full, blind, column, y, weights):
    """Whether scikit-learn itself, shown the column, does clearly better at the first root."""
    stump = {"max_depth": 1, "max_leaf_nodes": None}
    if "n_estimators" in model.get_params():
        stump["n_estimators"] = 1

    def removed(X, **more):
        tree = trees_of(fitted(clone(model).set_params(**stump, **more), X, y, weights))[0]
        mass = tree.impurity * tree.weighted_n_node_samples
        return (mass[0] - mass[1:].sum()) / mass[0] if tree.node_count > 1 else 0, tree

    (own, tree), (own_blind, _) = removed(full), removed(blind, ccp_alpha=0)
    return tree.node_count > 1 and tree.feature[0] == column and own > own_blind + 0.01


@dataclass
class Trials:
    right: Tally = field(default_factory=Tally)
    altered: int = 0
    withheld: int = 0
    missed: list = field(default_factory=list)
    excused: list = field(default_factory=list)
    """Grown without a column, but just as a right program's Poisson sums could have grown it."""

    def add(self, name, model, X, y, weights=None):
        data, grown = (X, y) if weights is None else (X, y, weights), fitted(model, X, y, weights)
        self.right.add(name, verify.judge(grown, data))
        self.altered += 1
        if verify.judge(with_leaf_altered(grown, y, np.random.default_rng(0)), data).ok:
            self.missed.append((name, "altered leaf"))
        searches_all = repr(model.max_features) in ("None", "1.0")
        if not searches_all or getattr(model, "monotonic_cst", None) is not None:
            return
        spread = 1 if weights is None else weights.max() / weights[weights > 0].min()
        if np.ptp(y) < 1e-5 * abs(y).max() or spread > 1e12:
            return  # a right program's doubles can lose a column here too
        tables = list(blinded(X, y, trees_of(grown)[0].feature[0]))
        # A drawn threshold can make a good column lose, but not a column of two values.
        draws = type(model).__name__.startswith("Extra") and len(X) < 100
        for full, blind, column in tables[-1:] if draws else tables:
            if beats_root(model, full, blind, column, y, weights):
                self.withheld += 1
                judgement = verify.judge(fitted(model, blind, y, weights), (full, *data[1:]))
                if judgement.ok and "whose targets are all 0 may have won" in str(judgement):
                    self.excused.append(name)
                elif judgement.ok:
                    self.missed.append((name, "withheld column"))
                return


def random_trials(case, seeds):
    trials = Trials()
    for seed in seeds:
        with np.errstate(all="ignore"):
            trials.add(seed, *case(seed))
    return trials


REAL_MODELS = {
    "diabetes": [
        *(DecisionTreeRegressor(criterion=criterion) for criterion in CRITERIA),
        RandomForestRegressor(),
        ExtraTreesRegressor(),
        GradientBoostingRegressor(),
    ],
    "breast_cancer": [
        DecisionTreeClassifier(),
        RandomForestClassifier(),
        ExtraTreesClassifier(),
        GradientBoostingClassifier(),
    ],
}


def real_trials(**settings):
    trials = Trials()
    for name, models in REAL_MODELS.items():
        X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
        for model in models:
            own = {key: value for key, value in settings.items() if key in model.get_params()}
            trials.add((name, str(model)), clone(model).set_params(random_state=0, **own), X, y)
    return trials


def printed_trials(seeds, decimals=None):
    """What `export_text` prints of trees for classes and for numbers, by their default rules."""
    tally = Tally()
    for seed in seeds:
        X, y, weights, settings = sklearn_case(seed)
        rng, kind = np.random.default_rng([seed, 3]), DecisionTreeClassifier
        own = {"criterion": settings["criterion"], "max_depth": settings.get("max_depth")}
        if seed % 2:
            kind, own["criterion"] = DecisionTreeRegressor, CRITERIA[seed % 3]
            y = targets(rng, len(X), own["criterion"] == "poisson")
        text = export_text(
            fitted(kind(random_state=seed, **own), X, y, weights),
            decimals=int(rng.choice([1, 2, 2, 5])) if decimals is None else decimals,
            show_weights=bool(rng.integers(2)),
        )
        tally.add(seed, verify.judge(text, (X, y, weights), **own))
    return tally
