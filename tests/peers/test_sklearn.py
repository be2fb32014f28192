import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeClassifier

import verify
from tests.peers.trials import sklearn_case, sklearn_real_trials, sklearn_trials
from verify import testing

RNG = np.random.default_rng(0)
X, y = RNG.normal(size=(60, 4)), RNG.integers(0, 3, 60)


def fit(kind=DecisionTreeClassifier, labels=y, **settings):
    return kind(random_state=0, **settings).fit(X, labels)


def reasons(judgement):
    return {f.reason for node in judgement.failures for f in node.findings if f.verdict == "wrong"}


def test_no_false_alarm():
    tally = sklearn_trials(range(120))
    assert not tally.alarms
    assert all(tally.verdicts[verdict] for verdict in ("best", "tied", "deviation"))


def test_no_false_alarm_on_real_data():
    tally = sklearn_real_trials(["iris", "wine"])
    assert (tally.trees, tally.alarms, tally.undecided) == (16, [], 0)


@pytest.mark.parametrize("kind", [np.float16, np.float32, np.float64])
def test_values_and_weights_of_any_float_type(kind):
    rows, weights = X.astype(kind), np.round(np.linspace(0.1, 3, 60), 2).astype(kind)
    weights = weights.astype(np.float32) if kind is np.float16 else weights
    model = DecisionTreeClassifier(class_weight={0: kind(0.1)}, ccp_alpha=kind(0.003))
    model.fit(rows, y, weights)
    assert verify.judge(model, verify.load(rows, y, weights=weights)).ok


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_weights_too_small_to_show_in_the_total(kind):
    weights = np.where(np.arange(60) % 2, 1e-16, 1).astype(kind)
    model = DecisionTreeClassifier(criterion="entropy", random_state=0).fit(X, y, weights)
    judgement = verify.judge(model, verify.load(X, y, weights=weights))
    assert judgement.ok
    assert judgement.counts["rounding"]


def test_a_class_weight_finds_its_class_as_python_does():
    model = fit(labels=y > 0, class_weight={1: 2, 0: 1})
    assert verify.judge(model, (X, y > 0), strict=True).ok


def test_shares_of_the_rows_count_the_training_rows():
    model = DecisionTreeClassifier(min_samples_leaf=0.1).fit(X[::2], y[::2])
    judgement = verify.judge(model, (X, y), train=range(1, 61, 2), strict=True)
    assert (judgement.ok, judgement.rules.min_leaf_rows) == (True, 3)
    assert judgement.nodes[0].rows[:2] == ("1", "3")


def test_other_values_are_named_as_the_likely_cause():
    report = str(verify.judge(fit(max_depth=1), (X + 1, y)))
    assert "first check that these are the very rows" in report.splitlines()[1]


def test_under_max_features_the_chosen_attribute_must_still_have_its_best_cut():
    model = DecisionTreeClassifier(max_features=1, max_depth=1, random_state=1).fit(X, y)
    assert verify.judge(model, (X, y)).nodes[0].verdict == "undecidable"
    model.tree_.threshold[0] += 1e-4
    assert reasons(verify.judge(model, (X, y))) == {"misplaced-threshold"}
    model.tree_.threshold[0] = np.median(X[:, model.tree_.feature[0]])
    assert "worse-cut" in reasons(verify.judge(model, (X, y)))


def test_no_false_alarm_under_max_features():
    for seed in range(50):
        rows, labels, weights, settings = sklearn_case(seed)
        model = DecisionTreeClassifier(max_features=1, **settings).fit(rows, labels, weights)
        assert not verify.judge(model, verify.load(rows, labels, weights=weights)).failures, seed


def test_a_tree_a_thousand_levels_deep_has_a_short_report():
    rows, labels = np.arange(1030)[:, None], np.arange(1030) % 2
    model = DecisionTreeClassifier().fit(rows, labels)
    model.tree_.impurity[-2] += 0.1
    judgement = verify.judge(model, (rows, labels))
    assert [len(node.path) for node in judgement.failures] == [1029]
    assert "1,005 more steps" in str(judgement)


@pytest.mark.filterwarnings("ignore:overflow encountered")  # its own check adds X up in float32
def test_generated_tables():
    def learn(X, y, weights):
        return DecisionTreeClassifier(criterion="entropy").fit(X, y, sample_weight=weights)

    assert testing.check_learner(learn, "sklearn", tables=60).passed == 60


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_without_ties_our_tree_is_its_tree(criterion):
    rng = np.random.default_rng(1)
    column, labels, weights = rng.normal(size=(80, 1)), rng.integers(0, 3, 80), rng.random(80)
    table = verify.load(column, labels, weights=weights)
    for theirs, ours in [
        ({"max_leaf_nodes": 7}, {"max_leaves": 7}),
        ({"ccp_alpha": 0.015}, {"ccp_alpha": 0.015}),
        ({"min_impurity_decrease": 0.012}, {"min_decrease": 0.012}),
        ({"min_samples_leaf": 4, "max_depth": 4}, {"min_leaf_rows": 4, "max_depth": 4}),
    ]:
        model = DecisionTreeClassifier(criterion=criterion, **theirs).fit(column, labels, weights)
        tree = verify.grow(table, "sklearn", criterion=criterion, **ours)
        thresholds = sorted(p.test.threshold for p in tree.root.walk() if p.children)
        assert thresholds == sorted(model.tree_.threshold[model.tree_.children_left >= 0])


@pytest.mark.parametrize(
    ("array", "change", "reason"),
    [
        ("threshold", 0.9, "worse-attribute"),
        ("threshold", 1e-4, "misplaced-threshold"),
        ("impurity", 1e-9, "misreported"),
        ("weighted_n_node_samples", 1, "misreported"),
    ],
)
def test_a_changed_tree_is_caught(array, change, reason):
    model = fit()
    getattr(model.tree_, array)[0] += change
    assert reason in reasons(verify.judge(model, (X, y)))


@pytest.mark.parametrize(
    ("fitted", "claimed", "reason"),
    [
        ({"max_depth": 2}, {"max_depth": 3}, "early-leaf"),
        ({"max_depth": 3}, {"max_leaves": 8, "max_depth": None}, "out-of-turn"),
        ({"max_leaf_nodes": 6}, {"max_leaves": 5}, "too-many-leaves"),
        ({"max_leaf_nodes": 6}, {"max_leaves": 7}, "early-leaf"),
        ({"ccp_alpha": 0.04}, {"ccp_alpha": 0.005}, "over-pruned"),
        ({"ccp_alpha": 0.005}, {"ccp_alpha": 0.04}, "under-pruned"),
    ],
)
def test_limits_that_were_not_kept(fitted, claimed, reason):
    model = fit(**fitted)
    if "max_leaves" in claimed and "max_depth" in fitted:
        claimed = claimed | {"max_leaves": model.get_n_leaves()}
    assert verify.judge(model, (X, y), strict=True).ok
    assert reason in reasons(verify.judge(model, (X, y), **claimed))


def test_splitting_a_pure_node_is_a_known_deviation():
    rows, labels, weights = [[0], [1], [2], [3]], [2, 2, 1, 1], [0.1, 0.2, 0.3, 0.3]
    model = DecisionTreeClassifier().fit(rows, labels, sample_weight=weights)
    table = verify.load(rows, labels, weights=weights)
    assert verify.judge(model, table).ok
    assert "pure-node-split" in str(verify.judge(model, table, strict=True))
    assert not verify.judge(model, table, strict=True).ok


@pytest.mark.parametrize(
    ("model", "labels", "word"),
    [
        (fit(max_features=1), y, "max_features"),
        (fit(ExtraTreeClassifier, max_features=None), y, "random splitter"),
    ],
)
def test_settings_that_cannot_be_judged_are_said_to_be_so(model, labels, word):
    with pytest.warns(UserWarning, match=word):
        judgement = testing.assert_tree(model, (X, labels))
    assert not judgement.complete


def test_a_forest_s_trees_are_judged_with_their_draws():
    forest = RandomForestClassifier(3, max_features=None, random_state=0).fit(X, y)
    for model, drawn in zip(forest.estimators_, forest.estimators_samples_, strict=True):
        table = verify.load(X, y, weights=np.bincount(drawn, minlength=len(y)))
        assert verify.judge(model, table, strict=True).ok


def test_a_data_frame_in_another_column_order_with_truth_values():
    frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1] > 0, "class": np.array(list("pqr"))[y]})
    model = DecisionTreeClassifier().fit(frame[["b", "a"]], frame["class"])
    assert verify.judge(model, frame, strict=True).ok


def test_a_large_tree_is_screened_and_a_deep_fault_still_found():
    rng = np.random.default_rng(2)
    rows = rng.normal(size=(3000, 5))
    labels = rows[:, 0] + rng.normal(size=3000) > 0
    model = DecisionTreeClassifier(random_state=0).fit(rows, labels)
    assert sum(verify.judge(model, (rows, labels)).counts.values()) == model.tree_.node_count
    model.tree_.impurity[500] += 1e-6
    (failure,) = verify.judge(model, (rows, labels)).failures
    assert (failure.index, len(failure.rows)) == (500, model.tree_.n_node_samples[500])
    assert failure.path


@pytest.mark.parametrize(
    ("model", "data", "message"),
    [
        (fit(), (X[:50], y[:50]), "fitted on 60 rows"),
        (DecisionTreeClassifier().fit(X, y, y + 1), (X, y), "sample_weight"),
        (fit(), (X[:, :3], y), "fitted on 4 columns"),
        (DecisionTreeClassifier(), (X, y), "not a fitted"),
        (DecisionTreeRegressor().fit(X, X), (X, y), "several outputs"),
        (RandomForestClassifier(2).fit(X, y), (X[:50], y[:50]), "fitted on 60 rows"),
        (RandomForestClassifier(2), (X, y), "not a fitted"),
        (AdaBoostClassifier(n_estimators=2).fit(X, y), (X, y), "AdaBoostClassifier cannot be"),
        (fit(), "weather", "encoded X"),
        (fit().tree_, (X, y), "not its tree_"),
        (GridSearchCV(fit(), {"max_depth": [1]}, cv=2).fit(X, y), (X, y), "best_estimator_"),
        (fit(), (X, np.array(list("pqr"))[y]), "A forest fits its trees on"),
        (fit(labels=np.array(["a", "a ", "b"])[y]), (X, y), "differ only in spacing"),
        (
            DecisionTreeClassifier().fit(pd.DataFrame({"a": X[:, 0], "b": y}), y),
            pd.DataFrame({"c": y, "a": X[:, 0], "b": y}),
            "takes for the class",
        ),
    ],
)
def test_a_mistake_in_the_call_is_no_accusation(model, data, message):
    with pytest.raises(verify.InputError, match=message):
        verify.judge(model, data)
