"""A right tree that is walked wrongly, and regression behind each door."""

import json
from fractions import Fraction
from itertools import pairwise
from operator import lt

import numpy as np
import pytest
from hypothesis import given

import verify
from tests.oracle.planted import Learner, is_gap, walk
from tests.oracle.test_commands import program, run
from tests.oracle.test_testing import SEEDED
from verify import testing

COMPLETE = {"gaps": False, "tables": 60}


class Model(dict):
    def __init__(self, X, y, **faults):
        super().__init__(Learner("id3")(X, y))
        self.faults = faults

    def predict(self, X):
        return [walk(self, row, **self.faults) for row in X]


def test_right_predictions_pass():
    assert testing.check_learner(lambda X, y: Model(X, y), "id3", tables=80).predicted == 80


@pytest.mark.parametrize(
    ("faults", "words"),
    [
        ({"goes_left": lt}, "at a branch's edge.*it predicts"),
        ({"goes_left": lambda cell, at: cell > at}, "a training row.*it predicts"),
        ({"unseen": lambda node: {}["no branch"]}, "unseen value.*raises KeyError"),
    ],
)
def test_a_wrong_walk_fails(faults, words):
    def learn(X, y):
        return Model(X, y, **faults)

    with pytest.raises(AssertionError, match=words):
        testing.check_learner(learn, "id3", **COMPLETE)
    assert testing.check_learner(learn, "id3", predict=False, **COMPLETE).passed == 60


def test_a_walk_that_raises_on_missing_values_fails():
    def predict(tree, row):
        assert not any(map(is_gap, row))
        return walk(tree, row)

    with pytest.raises(AssertionError, match="raises AssertionError"):
        testing.check_learner(Learner("id3"), "id3", predict=predict)
    assert testing.check_learner(Learner("id3"), "id3", predict=predict, **COMPLETE).predicted == 60


def test_one_tree_is_held_to_its_own_predict():
    X, y = np.array([[1], [3], [5]]), [0, 1, 1]
    assert verify.judge(Model(X.tolist(), y), (X, y)).ok
    wrong = Model(X.tolist(), y, goes_left=lt)
    assert verify.judge(wrong, (X, y)).failures[0].findings[-1].reason == "mispredicted"
    assert verify.judge(wrong, (X, y), predictions=False).ok
    assert "predictions were not checked" in str(verify.judge(wrong, verify.load(X, y)))


@pytest.mark.parametrize(
    ("predictions", "status", "words"),
    [
        ("[walk(tree, row) for row in table['predict']]", 0, "Passed 12"),
        ("[walk(tree, row, lt) for row in table['predict']]", 1, "its own nodes give"),
        ("[]", 1, "one for each"),
    ],
)
def test_a_program_s_predictions(predictions, status, words):
    body = (
        "from operator import lt; from tests.oracle.planted import walk; tree = json.loads(answer);"
        f" answer = json.dumps({{'tree': tree, 'predictions': {predictions}}})"
    )
    result = run("conform", "--tables", 12, *program(body))
    assert (result.exit_code, words in result.stdout) == (status, True), result.stdout


def regression_tree(X, y, weights=None, leaf=lambda values, mean: mean):
    """Least squares by brute force."""
    rows = list(zip(X, y, weights or [1] * len(y), strict=True))

    def mean(rows):
        return sum(v * w for _, v, w in rows) / sum(w for *_, w in rows)

    def loss(parts):
        return sum(w * (v - mean(part)) ** 2 for part in parts for _, v, w in part)

    def grow(rows):
        offers = []
        for j in range(len(X[0]) if len({v for _, v, _ in rows}) > 1 else 0):
            values = sorted({x[j] for x, *_ in rows})
            for low, high in pairwise(values):
                parts = [r for r in rows if r[0][j] <= low], [r for r in rows if r[0][j] > low]
                offers.append((j, low / 2 + high / 2, parts))
        if not offers:
            return leaf([v for _, v, _ in rows], mean(rows))
        j, at, (below, above) = min(offers, key=lambda offer: loss(offer[2]))
        return {j: {f"<={at}": grow(below), f">{at}": grow(above)}}

    return grow(rows)


def test_a_regression_learner():
    options = {"rules": "cart-regression", "kinds": "continuous", **COMPLETE}
    assert testing.check_learner(regression_tree, **options).passed == 60
    with pytest.raises(AssertionError, match="Its value is"):
        testing.check_learner(
            lambda X, y, w: regression_tree(X, y, w, lambda values, _: np.mean(values)), **options
        )


@SEEDED
@given(testing.tables("cart-regression", kinds="continuous", gaps=False, max_rows=8))
def test_drawn_regression_tables(example):
    tree = regression_tree(example.X, example.y, example.weights)
    testing.assert_tree(tree, example.table, "cart-regression")


def test_regression_vectors():
    options = ["--rules", "cart-regression", "--kinds", "continuous", "--no-gaps", "--tables", 20]
    vectors = map(json.loads, run("conform", "--export", *options).stdout.splitlines())
    trees = [vector for vector in vectors if vector["kind"] == "tree"]
    assert [vector["task"] for vector in trees] == ["regression"] * 20
    for vector in trees:
        mean = np.average(vector["labels"], weights=vector["weights"])
        assert float(Fraction(vector["tree"]["label"])) == pytest.approx(mean)


@pytest.mark.parametrize(("impurity", "ok"), [(8, True), (4, True), (2, False)])
def test_a_squared_error_may_be_reported_as_its_sum_or_its_mean(impurity, ok):
    leaf = {"label": 3, "impurity": impurity}
    assert verify.judge(leaf, ([[0], [0]], [1, 5]), "cart-regression").ok == ok
