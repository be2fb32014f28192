"""A pass means that what could be judged was judged."""

import json

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.ensemble import GradientBoostingRegressor, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

import verify
from tests.oracle.planted import Learner
from tests.oracle.test_commands import program, run
from verify import testing

IRIS = load_iris(return_X_y=True)


def failures(judgement):
    return [(n.index, f.reason) for n in judgement.failures for f in n.findings if not f.is_right]


@pytest.mark.parametrize(
    "learn",
    [
        lambda X, y, w=None: Learner("id3")(X, y),
        lambda X, y, *, sample_weight=None: Learner("id3")(X, y),
        lambda X, y, depth=0, weights=None: Learner("id3")(X, y),
    ],
)
def test_a_learner_that_ignores_its_weights_fails(learn):
    with pytest.raises(AssertionError, match="weights are ignored"):
        testing.check_learner(learn, "id3")


@pytest.mark.parametrize("model", [DecisionTreeClassifier(), RandomForestClassifier(2)])
def test_an_estimator_that_was_not_given_the_weights_fails(model):
    with pytest.raises(AssertionError, match="sample_weight"):
        testing.check_learner(lambda X, y, w=None: model.fit(X, y), "sklearn", extremes=False)


def test_a_parameter_that_may_be_for_weights_is_asked_about():
    with pytest.raises(verify.InputError, match="weights=True"):
        testing.check_learner(lambda X, y, mass=None: 0, "id3")


def test_a_monotonic_constraint_is_held_to():
    data = [[0], [1]], [1, 0]
    free = DecisionTreeClassifier().fit(*data).set_params(monotonic_cst=[1])
    judgement = verify.judge(free, data)
    assert failures(judgement) == [(0, "not-monotonic")]
    assert not judgement.failures[0].findings[0].causes
    for direction in (1, -1):
        obeys = verify.judge(DecisionTreeClassifier(monotonic_cst=[direction]).fit(*data), data)
        assert (obeys.ok, obeys.complete) == (True, True)


def test_a_leaf_that_every_draw_would_split_is_wrong():
    stump = DecisionTreeClassifier(max_depth=1, max_features=3, random_state=0).fit(*IRIS)
    assert verify.judge(stump, IRIS).ok
    assert failures(verify.judge(stump.set_params(max_depth=None), IRIS)) == [(2, "early-leaf")]


def test_a_split_must_be_on_an_attribute_that_some_draw_makes_the_best():
    X, y = load_breast_cancer(return_X_y=True)
    model = DecisionTreeClassifier(max_features=1, max_depth=1, random_state=0).fit(X, y)
    stumps = (DecisionTreeClassifier(max_depth=1).fit(X[:, [j]], y).tree_ for j in range(30))
    left = [stump.impurity[1:] @ stump.n_node_samples[1:] for stump in stumps]
    better = int(np.sum(left < left[model.tree_.feature[0]]))
    assert better > 1
    assert verify.judge(model.set_params(max_features=30 - better), (X, y)).ok
    for claimed in (31 - better, 29):
        judgement = verify.judge(model.set_params(max_features=claimed), (X, y))
        assert failures(judgement) == [(0, "worse-attribute")]


@pytest.mark.parametrize(("skipped", "status"), [("number", 2), ("number > 249", 0)])
def test_a_program_that_skips_most_tables_does_not_pass(skipped, status):
    body = f"if {skipped}: answer = json.dumps({{'skip': 'no'}})"
    result = run("conform", "--max-rows", 4, "--format", "json", *program(body))
    assert (result.exit_code, json.loads(result.stdout)["ok"]) == (status, not status)


def test_a_function_may_skip_some_tables_but_not_most():
    def learn(X, y):
        if len(X) > most:
            raise testing.SkipTable
        return Learner("id3")(X, y)

    most = 8
    assert 0 < testing.check_learner(learn, "id3", tables=30).skipped < 15
    most = 3
    with pytest.raises(AssertionError, match="Too little was judged"):
        testing.check_learner(learn, "id3", tables=30)


def test_a_model_whose_rows_are_hidden_is_not_ok():
    model = GradientBoostingRegressor(n_estimators=2, subsample=0.5).fit(*IRIS)
    judgement = verify.judge(model, IRIS)
    assert (judgement.ok, judgement.failures) == (False, ())
    assert "subsample=1.0" in str(judgement)


def test_a_negative_impurity_is_rounding():
    leaf = {"label": 0, "impurity": -2.2e-16}, ([[0], [1]], [0, 0])
    model = DecisionTreeClassifier(random_state=0).fit(*IRIS)
    model.tree_.impurity[1] = -2.2e-16
    for tree, data in (leaf, (model, IRIS)):
        assert verify.judge(tree, data).ok
        assert [node.verdict for node in verify.judge(tree, data, strict=True).failures] == [
            "rounding"
        ]


@pytest.mark.parametrize("form", ["text", "md", "json"])
def test_a_report_quotes_the_tree_s_own_test(form):
    tree = {"x0": {"<10": 0, ">=10": 1}}
    report = verify.judge(tree, ([[1], [2], [10], [11]], [0, 1, 1, 1])).report(form)
    assert "x0<10" in report.replace("\\", "")
    assert "x0≤2" not in report


def test_the_tables_hold_values_closer_than_the_rules_tell_apart():
    def learn(X, y):
        text = verify.grow((X, y), "sklearn", min_gap=0).to_json()
        return json.loads(text, object_hook=lambda node: node | {"scores": None})["tree"]

    with pytest.raises(AssertionError, match=r"(?s)take for equal.*min_gap=0.*extremes=False"):
        testing.check_learner(learn, "sklearn")
    assert testing.check_learner(learn, "sklearn", extremes=False, tables=60).passed == 60


def test_two_classes_can_be_asked_for():
    def learn(X, y):
        assert set(y) == {0, 1}
        return Learner("id3")(X, y)

    assert testing.check_learner(learn, "id3", classes=2, tables=40).passed == 40
    with pytest.raises(AssertionError):
        testing.check_learner(learn, "id3", tables=40)
