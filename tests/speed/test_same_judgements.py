"""A judgement with the survey against one that takes every node exactly."""

from collections import Counter

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import verify
from verify.oracle.scikit import members
from verify.trees.fast.survey import Proof
from verify.trees.fast.survey.scan import Scan

SEEDS = 25
SETTINGS = {
    "max_depth": 3,
    "min_samples_split": 6,
    "min_samples_leaf": 3,
    "min_weight_fraction_leaf": 0.05,
    "min_impurity_decrease": 0.01,
    "class_weight": "balanced",
    "max_features": 2,
    "splitter": "random",
}


def fitted(seed, regression):
    chance = np.random.default_rng(seed)
    X = chance.integers(0, chance.choice([3, 10, 1000]), (60, 3)) / chance.choice([1, 7, 2e7])
    X[chance.random(X.shape) < chance.choice([0, 0.15])] = np.nan
    y = chance.integers(0, chance.choice([2, 4, 12]), 60)
    weights = [None, None, chance.integers(0, 4, 60), chance.random(60)][chance.integers(4)]
    settings = {name: value for name, value in SETTINGS.items() if chance.random() < 0.15}
    criterion = str(chance.choice(["gini", "entropy"]))
    model = DecisionTreeClassifier(criterion=criterion, random_state=0, **settings)
    if regression:
        settings.pop("class_weight", None)
        y = y * chance.choice([1, 0.1, 1e-3]) + chance.choice([0, 0, 1000])
        criterion = str(chance.choice(["squared_error", "poisson"]))
        model = DecisionTreeRegressor(criterion=criterion, random_state=0, **settings)
    return model.fit(X, y, weights), verify.load(X, y, weights=weights), chance


def spoil(tree, chance):
    """One fault, large or just past what rounding explains, at one node."""
    node, size = chance.integers(tree.node_count), chance.choice([1e-15, 1e-13, 1e-11, 0.3])
    match chance.integers(6):
        case 0:
            tree.threshold[node] += size
        case 1:
            tree.impurity[node] += size
        case 2:
            tree.value[node] = tree.value[node][:, ::-1] + size
        case 3 if tree.feature[node] >= 0:
            tree.feature[node] = (tree.feature[node] + 1) % 3
        case 4:
            tree.missing_go_to_left[node] ^= 1
        case 5 if node > 0:
            tree.weighted_n_node_samples[node] *= 1 + size


def verdicts(model, table):
    return {
        node.index: (
            node.verdict,
            node.rows,
            [f.reason for f in node.findings if f.verdict.fails(True)],
        )
        for node in verify.judge(model, table).nodes
    }


def proofs_that_agree(seed, regression, spoiled, monkeypatch):
    model, table, chance = fitted(seed, regression)
    for _ in range(3 * spoiled):
        spoil(model.tree_, chance)
    monkeypatch.setattr(members, "CELLS_WORTH_SURVEYING", 0)
    surveyed, (tree,) = verdicts(model, table), verify.judge(model, table).trees
    monkeypatch.setattr(members, "CELLS_WORTH_SURVEYING", 10**9)
    assert surveyed == verdicts(model, table), seed
    return tree._proofs.tolist()


@pytest.mark.parametrize("regression", [False, True])
@pytest.mark.parametrize("spoiled", [False, True])
def test_every_node_gets_the_same_verdict(regression, spoiled, monkeypatch):
    proofs = Counter()
    for seed in range(SEEDS):
        proofs.update(proofs_that_agree(seed, regression, spoiled, monkeypatch))
    assert set(proofs) == set(Proof)
    assert proofs[Proof.NONE] < proofs.total() * (0.7 if spoiled else 0.3)


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_tallies_prove_what_sorting_does(criterion, monkeypatch):
    tallied, tally = [], Scan._tally
    monkeypatch.setattr(Scan, "_tally", lambda *given: tallied.append(1) or tally(*given))
    for seed in range(SEEDS):
        chance = np.random.default_rng(seed)
        X, y = chance.integers(0, 4, (400, 3)), chance.integers(0, 2 + seed % 2, 400)
        X[:, 2] = X[:, 0] if seed % 3 else X[:, 2] * (X[:, 2] != 1)
        settings = {"min_samples_leaf": 1 + seed % 4 * 9, "max_features": 2 + seed % 2}
        model = DecisionTreeClassifier(criterion=criterion, max_depth=4, random_state=0, **settings)
        spoil(model.fit(X, y).tree_, chance)
        proofs = verify.judge(model, (X, y)).trees[0]._proofs.tolist()
        with monkeypatch.context() as sorting:
            sorting.setattr(Scan, "_pays_to_tally", lambda *_: False)
            assert verify.judge(model, (X, y)).trees[0]._proofs.tolist() == proofs, seed
    assert len(tallied) == SEEDS


def test_a_node_whose_cuts_all_tie_is_proved_in_bulk():
    """With each point of its own class, every cut leaves the same Gini."""
    X, y = np.random.default_rng(0).random((40, 5)).repeat(3, axis=0), np.arange(120) // 3
    model = DecisionTreeClassifier(random_state=0).fit(X, y)
    (tree,) = verify.judge(model, (X, y)).trees
    assert set(tree._proofs[model.tree_.feature >= 0].tolist()) == {Proof.TIED}
