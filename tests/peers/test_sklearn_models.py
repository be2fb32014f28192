"""scikit-learn's regression trees, ensembles, pipelines and printouts."""

import json
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_diabetes, load_iris
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import (
    ExtraTreesRegressor,
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler, TargetEncoder
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, export_text

import verify
from tests.peers import models
from verify import testing
from verify.oracle import judgement as judgements

X, y = (part[:60] for part in load_diabetes(return_X_y=True))
IRIS = load_iris(return_X_y=True)


def reasons(judgement):
    return {f.reason for node in judgement.failures for f in node.findings if f.verdict == "wrong"}


@pytest.mark.parametrize("case", [models.regression_case, models.ensemble_case])
def test_random_models_pass_and_their_faults_are_caught(case):
    found = models.random_trials(case, range(36))
    assert (found.right.alarms, found.missed, found.excused) == ([], [], [])
    assert found.withheld > 5


def test_default_models_on_real_data():
    found = models.real_trials(n_estimators=3, max_depth=3)
    assert (found.right.alarms, found.missed + found.excused, found.right.undecided) == ([], [], 0)


@pytest.mark.parametrize("criterion", models.CRITERIA)
def test_generated_tables_by_scikit_learn_s_own_name_for_the_criterion(criterion):
    def learn(X, y, w):
        return models.fitted(DecisionTreeRegressor(criterion=criterion), X, y, w)

    assert testing.check_learner(learn, "sklearn", criterion=criterion, tables=30).predicted == 30


def test_a_regressor_follows_the_textbook_s_rules_too():
    assert verify.judge(DecisionTreeRegressor().fit(X, y), (X, y), "cart-regression").ok


def test_targets_far_from_0():
    blind = np.where(np.arange(10) == DecisionTreeRegressor().fit(X, y).tree_.feature[0], 0, X)
    far, stump = y / 100 + 1e6, DecisionTreeRegressor(max_depth=1, random_state=0)
    assert verify.judge(DecisionTreeRegressor().fit(X, far), (X, far)).ok
    assert reasons(verify.judge(stump.fit(blind, far), (X, far))) == {"worse-attribute"}
    too_far = y / 100 + 1e9
    judgement = verify.judge(stump.fit(blind, too_far), (X, too_far))
    assert judgement.ok
    assert "any choice would have passed" in str(judgement)


def test_poisson_growth_that_a_trace_of_a_zero_sum_stops():
    model, rows, counts, weights = models.regression_case(419)
    judgement = verify.judge(models.fitted(model, rows, counts, weights), (rows, counts, weights))
    assert judgement.ok
    assert "whose targets are all 0 may have won" in str(judgement)


def test_a_least_weight_that_doubles_hold_exactly_excuses_nothing():
    rows, targets = [[0], [1], [1], [1]], [0, 5, 5, 5]
    model = DecisionTreeRegressor(min_weight_fraction_leaf=0.25)
    assert verify.judge(model.fit(rows, targets), (rows, targets), strict=True).ok
    assert reasons(verify.judge(model.fit([[0]] * 4, targets), (rows, targets))) == {"early-leaf"}


def test_truth_values_are_numbers_to_a_regressor():
    assert verify.judge(DecisionTreeRegressor().fit(X, y > 150), (X, y > 150)).ok


@pytest.mark.parametrize(
    ("model", "claim"),
    [
        (DecisionTreeRegressor(), {"criterion": "absolute_error"}),
        (DecisionTreeRegressor(), {"criterion": "poisson"}),
        (RandomForestRegressor(2, max_features=1), {"max_features": 9}),
        (ExtraTreesRegressor(2, max_depth=2), {"max_depth": 3}),
        (RandomForestClassifier(2), {"class_weight": "balanced_subsample"}),
        (GradientBoostingRegressor(n_estimators=2), {"learning_rate": 0.2}),
        (GradientBoostingRegressor(n_estimators=2), {"loss": "huber"}),
        (GradientBoostingClassifier(n_estimators=2), {"loss": "exponential"}),
    ],
)
def test_a_setting_that_was_not_kept(model, claim):
    target = y if "Regressor" in str(model) else y > 170
    model.set_params(random_state=0).fit(X, target)
    assert verify.judge(model, (X, target)).ok
    assert verify.judge(model.set_params(**claim), (X, target)).failures


def test_a_wrong_stage_is_one_mistake():
    model = GradientBoostingRegressor(n_estimators=6, random_state=0).fit(X, y)
    tree = model.estimators_[2, 0].tree_
    true = tree.value[-1, 0, 0]
    tree.value[-1] += 1
    judgement = verify.judge(model, (X, y))
    assert [(node.tree, node.index) for node in judgement.failures] == [(2, tree.node_count - 1)]
    shown, bound = re.search(r"its rows give (\S+) ± (\S+)\.", str(judgement)).groups()
    assert abs(float(shown) - true) <= float(bound) < 1e-9


def test_a_warm_start_with_another_learning_rate_is_no_fault():
    model = GradientBoostingRegressor(n_estimators=2, warm_start=True, random_state=0).fit(X, y)
    judgement = verify.judge(model.set_params(n_estimators=5, learning_rate=0.5).fit(X, y), (X, y))
    assert (judgement.ok, judgement.complete) == (True, False)
    model.estimators_[4, 0].tree_.value[-1] += 1
    assert reasons(verify.judge(model, (X, y))) == {"wrong-value"}


@pytest.mark.parametrize("kind", [RandomForestRegressor, GradientBoostingRegressor])
def test_a_warm_start_on_other_rows_is_no_fault(kind):
    model = kind(n_estimators=1, max_depth=2, warm_start=True, random_state=0).fit(X[:30], y[:30])
    data = X[30:], y[30:]
    judgement = verify.judge(model.set_params(n_estimators=3).fit(*data), data)
    assert judgement.ok
    assert {node.tree for node in judgement.nodes if node.verdict == "undecidable"} == {0}
    models.trees_of(model)[2].value[-1] += 1
    assert reasons(verify.judge(model, data)) == {"wrong-value"}


@pytest.mark.parametrize("order", ["C", "F"])
def test_boosting_that_starts_from_a_linear_model(order):
    for model, targets in (
        (GradientBoostingRegressor(n_estimators=3, init=LinearRegression()), y),
        (GradientBoostingClassifier(n_estimators=3, init=LogisticRegression()), y > 150),
    ):
        judgement = verify.judge(model.fit(np.array(X, order=order), targets), (X, targets))
        assert (judgement.ok, judgement.complete) == (True, True)


def test_a_start_that_cannot_be_repeated_is_neither_a_fault_nor_a_pass():
    model = GradientBoostingClassifier(n_estimators=2, init=DummyClassifier(strategy="stratified"))
    judgement = verify.judge(model.fit(*IRIS), IRIS)
    assert (judgement.ok, judgement.failures) == (False, ())
    assert "init=None" in str(judgement)


def test_a_tiny_score_is_not_printed_as_0():
    data = [[0], [1]], [0, 2e-5]
    report = str(verify.judge(DecisionTreeRegressor().fit([[0], [0]], data[1]), data))
    assert re.search(r"x0≤0.5: 0\.00000000010*\b", report)


def test_a_report_gives_totals_first_and_each_finding_once():
    forest = RandomForestRegressor(3, max_depth=2, random_state=0).fit(X, y)
    for estimator in forest.estimators_:
        estimator.tree_.impurity[:] += 1
    nodes = sum(estimator.tree_.node_count for estimator in forest.estimators_)
    judgement = verify.judge(forest, (X, y))
    report = str(judgement)
    assert report.splitlines()[1] == f"{nodes} nodes in 3 trees: {nodes} wrong."
    assert report.count("It reports its impurity") == 1
    assert f"The same at {nodes - 1} more nodes in 3 trees." in report
    assert len(json.loads(judgement.report("json"))["nodes"]) == nodes
    words = set(re.findall(r"[A-Za-z_]{3,}", judgement.report(lang="zh")))
    assert words <= {"sklearn", "criterion", "mse", "max_depth"}


def test_causes_are_sought_only_when_they_are_read(monkeypatch):
    searches, explained = [], judgements.explained
    monkeypatch.setattr(judgements, "explained", lambda *of: searches.append(of) or explained(*of))
    model = DecisionTreeClassifier(max_depth=1).fit(*IRIS)
    judgement = verify.judge(model, IRIS, max_depth=None)
    finding = judgement.failures[0].findings[0]
    assert (judgement.ok, judgement.counts["wrong"], searches) == (False, 1, [])
    assert "max_depth" in [cause.name for cause in finding.causes]
    assert len(searches) == 1


def test_a_judgement_can_be_sent_to_another_process():
    forest = RandomForestClassifier(2, class_weight="balanced_subsample", random_state=0).fit(*IRIS)
    judgement = verify.judge(forest, IRIS, max_depth=2)
    report = str(judgement)
    assert str(pickle.loads(pickle.dumps(judgement))) == report


@pytest.mark.parametrize("kind", [DecisionTreeRegressor, RandomForestRegressor])
@pytest.mark.parametrize(
    ("spoil", "probe"),
    [
        (lambda X: np.nextafter(X, np.float32(99)), "threshold"),
        (lambda X: np.where(np.isnan(X), np.float32(-99), X), "missing"),
        (lambda X: np.where(abs(X) > 1000, np.float32(0), X), "unseen"),
    ],
)
def test_a_right_tree_that_is_walked_wrongly(kind, spoil, probe):
    class Careless(kind):
        def predict(self, X):
            return super().predict(spoil(np.float32(X)))

    rows = (X * 100).round() + 20
    few = {"n_estimators": 3, "bootstrap": False} if kind is RandomForestRegressor else {}
    model = Careless(random_state=0, **few).fit(rows, y)
    (node,) = verify.judge(model, (rows, y)).failures
    assert (node.findings[-1].reason, node.findings[-1].probe) == ("mispredicted", probe)
    assert verify.judge(model, (rows, y), predictions=False).ok


@pytest.mark.parametrize("kind", [RandomForestClassifier, GradientBoostingClassifier])
def test_wrong_probabilities_with_the_right_classes(kind):
    class Overconfident(kind):
        def predict_proba(self, X):
            return super().predict_proba(X).round(1)

        def predict(self, X):
            return right.predict(X)

    right, model = (k(n_estimators=3, random_state=0).fit(*IRIS) for k in (kind, Overconfident))
    assert verify.judge(right, IRIS).ok
    assert reasons(verify.judge(model, IRIS)) == {"mispredicted"}


FRAME = pd.DataFrame(
    {"a": np.where(X[:, 1] > 0, np.nan, X[:, 2]), "b": list("pqr") * 20, "c": X[:, 8]}
)


def test_a_pipeline():
    prepare = make_column_transformer(
        (SimpleImputer(), ["a"]), (OneHotEncoder(), ["b"]), remainder=StandardScaler()
    )
    pipeline = make_pipeline(prepare, RandomForestRegressor(2, random_state=0)).fit(FRAME, y)
    assert verify.judge(pipeline, (FRAME, y)).ok
    assert verify.judge(pipeline, FRAME.assign(y=y)).ok
    pipeline[-1].estimators_[1].tree_.value[-1] += 1
    assert reasons(verify.judge(pipeline, (FRAME, y))) == {"wrong-value"}


def test_a_pipeline_on_generated_tables():
    def learn(X, y):
        return make_pipeline(SimpleImputer(), DecisionTreeClassifier()).fit(X, y)

    assert testing.check_learner(learn, "sklearn", tables=25, extremes=False).passed == 25


def test_a_pipeline_that_forgets_a_step_in_predicting():
    class Forgetful(Pipeline):
        def predict(self, X):
            return self.steps[-1][1].predict(X)

    pipeline = Forgetful([("scale", StandardScaler()), ("tree", DecisionTreeRegressor())])
    assert reasons(verify.judge(pipeline.fit(X, y), (X, y))) == {"mispredicted"}


def test_a_step_that_fits_on_other_numbers_is_no_fault():
    pipeline = make_pipeline(TargetEncoder(target_type="continuous"), DecisionTreeRegressor())
    judgement = verify.judge(pipeline.fit(FRAME[["b"]], y), (FRAME[["b"]], y))
    assert (judgement.ok, judgement.failures) == (False, ())
    assert "fit_transform" in str(judgement)


@pytest.mark.parametrize("decimals", [0, 2, 6])
def test_export_text_raises_no_false_alarm(decimals):
    assert models.printed_trials(range(decimals, 60, 3), decimals).alarms == []


def test_export_text_with_a_fault():
    text = export_text(DecisionTreeClassifier(random_state=0).fit(*IRIS), show_weights=True)
    assert verify.judge(text, IRIS).complete
    assert verify.judge(repr(text), IRIS).counts == verify.judge(text, IRIS).counts
    for old, new, reason in [
        ("1.75", "1.65", "worse-cut"),
        ("0.80", "0.83", "misplaced-threshold"),
        ("class: 0", "class: 1", "minority-label"),
        ("50.00", "49.00", "misreported"),
    ]:
        assert reason in reasons(verify.judge(text.replace(old, new), IRIS)), old


def test_a_learner_may_return_export_text():
    def learn(X, y):
        return export_text(DecisionTreeClassifier().fit(X, y), decimals=9, max_depth=30)

    outcome = testing.check_learner(learn, "sklearn", tables=15, gaps=False, extremes=False)
    assert outcome.passed == 15


def test_export_text_of_a_single_class():
    data = [[0], [1]], ["only", "only"]
    assert verify.judge(export_text(DecisionTreeClassifier().fit(*data)), data).ok


def test_a_pickle_is_never_loaded(tmp_path):
    (path := tmp_path / "model.PKL").write_bytes(pickle.dumps(DecisionTreeClassifier().fit(*IRIS)))
    with pytest.raises(verify.InputError, match="never loaded"):
        verify.judge(path, IRIS)


def test_export_text_that_is_cut_off():
    text = export_text(DecisionTreeRegressor(random_state=0).fit(X, y), max_depth=2)
    judgement = verify.judge(text, (X, y))
    assert (judgement.ok, judgement.complete) == (True, False)
    assert "larger max_depth" in str(judgement)
