"""Trees that are very deep, and weights that are very long."""

import copy
import pickle
import sys

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

import verify
from verify.trees import node_limit
from verify.trees.fast.frame import MAX_CLASSES
from verify.trees.sample import MAX_WEIGHT_DIGITS

DEPTH = 2000


@pytest.fixture(scope="module")
def deep():
    """Classes that alternate along one column are split off one row at a time."""
    assert sys.getrecursionlimit() < DEPTH
    return verify.grow(verify.load(np.arange(DEPTH + 1)[:, None], np.arange(DEPTH + 1) % 2))


def depth_of(tree):
    return max(position.depth for position in tree.root.walk())


def test_a_deep_tree_predicts(deep):
    assert depth_of(deep) == DEPTH
    assert [deep.predict([x]).label for x in (0, DEPTH - 1, DEPTH)] == ["0", "1", "0"]
    assert len(deep.predict([DEPTH]).paths[0]) == DEPTH
    assert deep.predict({}).votes[0] * (DEPTH + 1) == DEPTH // 2 + 1


def test_a_deep_tree_is_pruned(deep):
    rows = [DEPTH - 1, DEPTH, DEPTH + 1]
    post = deep.prune("post", rows, on_equal=True)
    assert (len(post.pruning.steps), post.evaluate(rows).accuracy) == (DEPTH, 1)
    assert len(deep.prune("pre", [DEPTH + 1], on_equal=True).pruning.steps) > 0


def test_a_deep_tree_is_judged(deep):
    judgement = verify.judge(deep, deep.table)
    assert judgement.ok
    assert judgement.complete
    assert len(judgement.nodes) == 2 * DEPTH + 1


def test_a_deep_estimator_is_judged():
    X, y = np.arange(1100)[:, None], np.arange(1100) % 2
    model = DecisionTreeClassifier().fit(X, y)
    assert model.get_depth() > sys.getrecursionlimit()
    assert verify.judge(model, (X, y)).ok


def test_a_deep_tree_is_printed_and_copied_but_too_deep_for_json(deep):
    assert str(deep).count("\n") >= 2 * DEPTH - 1
    assert depth_of(pickle.loads(pickle.dumps(deep))) == depth_of(copy.deepcopy(deep)) == DEPTH
    with pytest.raises(verify.LimitError, match="JSON cannot hold a tree deeper than"):
        deep.to_json()


@pytest.fixture(scope="module")
def incomplete():
    chance = np.random.default_rng(0)
    X = chance.integers(0, 999, (500, 9)).astype(float)
    X[chance.random(X.shape) < 0.25] = np.nan
    return verify.grow(verify.load(X, chance.integers(0, 2, 500)), min_weight=1)


def test_exact_weights_past_the_digit_limit_are_refused_with_an_option_that_helps(incomplete):
    refusals = []
    for position in incomplete.root.walk():
        try:
            assert position.sample.weight > 0
        except verify.LimitError as error:
            refusals.append((position, str(error)))
    position, message = min(refusals, key=lambda refusal: refusal[0].depth)
    assert (
        f"node {', '.join(position.path())} need more than {MAX_WEIGHT_DIGITS:,} digits" in message
    )
    assert f"--max-depth {position.depth - 1}," in message
    shallow = verify.grow(incomplete.table, min_weight=1, max_depth=position.depth - 1)
    assert all(position.sample.weight > 0 for position in shallow.root.walk())


def test_labels_and_pruning_need_no_such_weights(incomplete):
    assert incomplete.evaluate().accuracy > 0.9
    assert incomplete.predict({"x0": 500}).label in "01"
    pruned = verify.grow(incomplete.table, min_weight=1, collapse=True, error_pruning=True)
    assert 1 < len(list(pruned.root.walk())) < len(list(incomplete.root.walk()))


def test_a_measurement_given_as_the_class_is_refused():
    X = np.arange(MAX_CLASSES + 1)[:, None]
    with pytest.raises(verify.LimitError, match="has 1,001 values; the limit is 1,000"):
        verify.grow(verify.load(X, X[:, 0], nominal="y"))
    assert (
        verify.grow(verify.load(X[1:], X[1:, 0], nominal="y"), max_depth=1).nodes.test.threshold
        == 500.5
    )


@pytest.mark.parametrize("rows", [18, 300], ids=["plain path", "bulk path"])
def test_a_tree_that_outgrows_its_table_is_refused_with_the_option_that_helps(rows, monkeypatch):
    monkeypatch.setattr(node_limit, "MAX_EXTRA_SPLITS", 5)
    chance = np.random.default_rng(0)
    X = chance.choice(np.array(["a", "b", "c", None, None]), (rows, 8))
    table = verify.load(X, chance.integers(0, 2, rows))
    with pytest.raises(verify.LimitError, match=rf"passes {rows + 5} splits.*--min-weight 2"):
        verify.grow(table)
    assert verify.grow(table, min_weight=2).nodes.test
