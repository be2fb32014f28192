"""Real XGBoost: its models pass, spoilt ones do not, and what is hidden is said to be."""

import json
import pickle
import re

import numpy as np
import pandas as pd
import pytest
import xgboost
from click.testing import CliRunner
from scipy import sparse
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from xgboost import XGBClassifier, XGBRegressor

import verify
from tests.peers import xgboost_trials
from tests.peers.xgboost_trials import leaves_of, saved, trees_of
from verify.cli import cli
from verify.oracle.xgboost.saved import read_model
from verify.oracle.xgboost.search import Columns
from verify.oracle.xgboost.settings import Settings

rng = np.random.default_rng(0)
X = rng.integers(-25, 25, (80, 3)) / 10
Y = (3 * X[:, 0] + X[:, 1] ** 2 + rng.normal(size=80)).round(2)
X[rng.random(80) < 0.2, 1] = np.nan
LABELS = (Y > 1).astype(int)
METHODS = pytest.mark.parametrize("method", ["exact", "hist"])


def regressor(X=X, y=Y, **settings):
    return XGBRegressor(**{"n_estimators": 3, "max_depth": 3, "n_jobs": 1} | settings).fit(X, y)


def reasons(judgement, verdict="wrong"):
    findings = (finding for node in judgement.remarks for finding in node.findings)
    return {str(finding.reason) for finding in findings if finding.verdict == verdict}


def test_random_models_pass_and_their_faults_are_caught():
    for trials in xgboost_trials.random_trials([*range(24), 35, 63, 166]).values():
        assert (trials.right.alarms, trials.missed) == ([], [])
        assert trials.withheld >= 8


def test_the_first_tree_is_the_one_that_our_rules_grow():
    model = regressor(tree_method="exact", base_score=0, learning_rate=1, reg_alpha=0.5, gamma=0)
    tree = verify.grow((X, Y), "xgboost", max_depth=3, reg_alpha=0.5)
    ours = [float(tree.predict(row).label) for row in X.tolist()]
    assert model.predict(X, iteration_range=(0, 1)) == pytest.approx(ours, rel=1e-5)


@METHODS
@pytest.mark.parametrize(
    ("trained", "told", "reason"),
    [
        ({"gamma": 20}, {"gamma": 0}, "early-leaf"),
        ({"gamma": 0}, {"gamma": 20}, "under-pruned needless-split"),
        ({"min_child_weight": 1}, {"min_child_weight": 12}, "branch-too-small"),
        ({"min_child_weight": 12}, {"min_child_weight": 1}, "worse-cut worse-attribute"),
        ({"max_depth": 4}, {"max_depth": 3}, "needless-split"),
        ({"learning_rate": 0.3}, {"learning_rate": 0.30001}, "wrong-value"),
    ],
)
def test_a_model_is_held_to_each_setting(method, trained, told, reason):
    model = regressor(tree_method=method, **trained)
    assert verify.judge(model, (X, Y)).complete
    judgement = verify.judge(saved(model), (X, Y), params=model.get_xgb_params() | told)
    assert reasons(judgement) & set(reason.split())
    assert judgement.report("md", "zh") != judgement.report("md")
    assert not json.loads(judgement.report("json"))["ok"]


@METHODS
@pytest.mark.parametrize(
    ("name", "change", "said"),
    [
        ("loss_changes", lambda gain: gain * 1.0001, "loss_changes"),
        ("sum_hessian", lambda cover: cover + 1, "sum_hessian"),
        ("base_weights", lambda weight: weight + 0.001, "base_weights"),
        ("split_conditions", lambda threshold: threshold - 0.01, "parts the rows rightly"),
        ("default_left", lambda left: 1 - left, "Missing values go"),
    ],
)
def test_each_stored_number_is_checked(method, name, change, said):
    record = saved(model := regressor(tree_method=method))
    numbers = trees_of(record)[1][name]
    numbers[0] = change(numbers[0])
    judgement = verify.judge(record, (X, Y), params=model.get_xgb_params())
    assert [(node.tree, node.index) for node in judgement.failures] == [(1, 0)]
    assert said in str(judgement)


@METHODS
@pytest.mark.parametrize("kind", [XGBRegressor, XGBClassifier])
def test_a_saved_model_shows_its_penalties_and_a_wrong_leaf(method, kind):
    settings = {"reg_lambda": 2.71828, "reg_alpha": 0.25, "learning_rate": 0.07, "gamma": 0.3}
    y = Y if kind is XGBRegressor else LABELS
    record = saved(kind(n_estimators=5, tree_method=method, max_depth=3, **settings).fit(X, y))
    judgement = verify.judge(record, (X, y))
    assert (judgement.ok, judgement.complete) == (True, True)
    assert re.search(r"learning_rate=0\.07, reg_lambda=2\.718\d*, reg_alpha=0\.25", str(judgement))
    tree = trees_of(record)[1]
    for name in ("split_conditions", "base_weights"):
        tree[name][leaves_of(tree)[0]] *= 1.01
    failures = verify.judge(record, (X, y)).failures
    assert [(node.tree, node.index) for node in failures] == [(1, leaves_of(tree)[0])]


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"subsample": 0.7}, "subsample=1"),
        ({"max_delta_step": 0.5}, "max_delta_step=0"),
        ({"monotone_constraints": (-1, 1, 0)}, "monotone_constraints=None"),
        ({"booster": "dart"}, "booster=gbtree"),
        ({"objective": "reg:absoluteerror"}, "reg:squarederror"),
        ({"objective": lambda y, p: (p - y, np.ones(len(y)) * 2)}, "reg:squarederror"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_modelled_neither_passes_nor_fails(settings, advice):
    judgement = verify.judge(model := regressor(**settings), (X, Y))
    assert (judgement.ok, judgement.failed) == (False, False)
    assert advice in str(judgement)
    judgement = verify.judge(saved(model), (X, Y))
    assert (judgement.ok, judgement.failed) == (False, False)


@pytest.mark.parametrize(
    ("settings", "advice"),
    [({"max_bin": 8}, 'tree_method="exact"'), ({"colsample_bytree": 0.4}, "colsample_bytree=1")],
)
def test_what_a_search_may_not_have_seen_is_undecidable(settings, advice):
    judgement = verify.judge(regressor(**settings), (X, Y))
    assert (judgement.failed, judgement.complete) == (False, False)
    assert advice in str(judgement)


@pytest.mark.parametrize("seed", range(12))
def test_bins_have_an_edge_wherever_we_are_sure_of_one(seed):
    draw = np.random.default_rng(seed)
    rows, bins = draw.choice([300, 5000, 60000]), int(draw.choice([16, 64, 256]))
    values = draw.lognormal(size=(rows, 1)).round(draw.choice([2, 6])).astype(np.float32)
    weights = draw.lognormal(0, seed % 3, rows).astype(np.float32)
    matrix = xgboost.QuantileDMatrix(values, weight=weights, max_bin=bins)
    order = np.argsort(values[:, 0])
    real = np.searchsorted(matrix.get_quantile_cut()[1], values[order, 0], "right")
    stump = read_model(saved(regressor(gamma=1e9)))
    known = Columns(values, weights, stump, Settings(max_bin=bins)).coarse.get(0)
    for step in (1, 2, *(share * rows // bins + 1 for share in (2, 4, 5, 8))) if known else ():
        sure = known.part(order[:-step], order[step:])
        assert (real[:-step] != real[step:])[sure].all()
    assert known is None or sure.any()


def test_a_threshold_between_neighbouring_singles_is_a_fault_of_rounding():
    values, y = np.array([[2**24]] * 2 + [[2**24 + 2]] * 2 + [[np.nan]]), np.array([0, 0, 9, 9, 9])
    model = regressor(values, y, tree_method="exact", n_estimators=1, max_depth=1)
    # XGBoost's own word: it split, and yet every row ends in one leaf.
    assert len(trees_of(saved(model))[0]["left_children"]) == 3
    assert len(set(model.apply(values).ravel())) == 1
    assert "no number between them" in str(judgement := verify.judge(model, (values, y)))
    assert judgement.ok
    assert verify.judge(model, (values, y), strict=True).failed


@pytest.mark.parametrize(
    ("misread", "kind"),
    [(lambda rows: np.nextafter(rows, np.float32(-9)), "threshold"),
     (lambda rows: np.where(np.isnan(rows) & [1, 0, 0], 0, rows), "missing"),
     (lambda rows: np.where(abs(rows) > 99, 0, rows), "unseen")],
)  # fmt: skip
def test_a_right_model_that_is_walked_wrongly(misread, kind):
    class Careless(XGBRegressor):
        def predict(self, rows, **options):
            return super().predict(misread(rows), **options)

    model = Careless(n_estimators=2, tree_method="exact", max_depth=2).fit(X, Y)
    (node,) = verify.judge(model, (X, Y)).failures
    assert node.findings[-1].probe == kind
    assert verify.judge(model, (X, Y), predictions=False).ok


def passes(model, data):
    judgement = verify.judge(model, data)
    return judgement.ok and judgement.complete


def test_the_forms_that_data_takes():
    zeros, weights = np.nan_to_num(X) * (X > 0), rng.random(80) + 0.5
    assert passes(regressor(sparse.csr_matrix(zeros)), (sparse.csr_matrix(zeros), Y))
    assert passes(regressor(zeros, missing=0), (zeros, Y))
    frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "c": X[:, 2] > 0})
    model = XGBClassifier(n_estimators=3).fit(frame, LABELS > 0, sample_weight=weights)
    assert passes(model, (frame[["c", "a", "b"]], LABELS > 0, weights))
    assert passes(pickle.loads(pickle.dumps(model)), (frame, LABELS, weights))
    matrix = xgboost.DMatrix(zeros, Y, weight=weights)
    assert passes(xgboost.train({"lambda": 3, "eta": 0.1}, matrix, 3), matrix)
    words = rng.choice(list("abcdef"), (80, 2))
    assert passes(
        make_pipeline(OneHotEncoder(), XGBRegressor(n_estimators=3)).fit(words, Y), (words, Y)
    )


def test_early_stopping_schedules_and_continued_training():
    stopped = XGBRegressor(early_stopping_rounds=2, learning_rate=1, max_depth=2)
    assert passes(stopped.fit(X, Y, eval_set=[(X, Y[::-1])], verbose=False), (X, Y))
    schedule = xgboost.callback.LearningRateScheduler([0.5, 0.25, 0.1])
    assert passes(regressor(callbacks=[schedule]), (X, Y))
    later = XGBRegressor(n_estimators=2, max_depth=3, learning_rate=0.05)
    assert passes(later.fit(X, Y, xgb_model=regressor()), (X, Y))


@pytest.mark.parametrize(
    ("data", "said"),
    [((X[:70], Y[:70]), "same rows"), ((X, Y[::-1]), "same y"), ((X, Y + 1), "same y"),
     ((X[:, :2], Y), "3")],
)  # fmt: skip
def test_other_data_is_the_callers_mistake(data, said):
    with pytest.raises(verify.InputError, match=said):
        verify.judge(regressor(), data)


@METHODS
def test_other_values_fail_with_a_word_on_the_data(method):
    judgement = verify.judge(regressor(tree_method=method, max_depth=5), (X / 100, Y))
    assert judgement.failed
    assert "the very rows" in str(judgement)
    assert any(not node.rows and node.attribute for node in judgement.nodes)


def test_approx_may_drop_a_light_value_however_few_there_are():
    cells = np.arange(8.0)[:, None]
    data = cells, (cells[:, 0] >= 3).astype(int), np.array([10] * 7 + [10_000])
    model = XGBClassifier(n_estimators=1, max_depth=1, tree_method="approx", base_score=0.5)
    judgement = verify.judge(model.fit(*data[:2], sample_weight=data[2]), data)
    assert not judgement.failed
    assert 'tree_method="exact"' in str(judgement)


def test_the_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = pd.DataFrame(X, columns=list("abc"))
    frame.assign(y=Y).to_csv("data.csv", index=False)
    model = regressor(frame, learning_rate=0.1)
    model.save_model("model.json")
    model.save_model("model.ubj")
    model.get_booster().dump_model("dump.txt")
    (tmp_path / "config.json").write_text(model.get_booster().save_config())
    (tmp_path / "cut.json").write_text((tmp_path / "model.json").read_text().replace("loss_", ""))

    def run(*words):
        result = CliRunner().invoke(cli, ["judge", "data.csv", *words])
        return result.exit_code, result.output

    for params in ([], ["--params", "config.json"], ["--params", "eta=0.1, max_depth=3"]):
        code, output = run("model.json", *params)
        assert code == 0, output
    assert run("model.json", "--params", "defaults")[0] == 1
    for words, said in (
        (["model.ubj"], "model.json"),
        (["dump.txt"], "save_model"),
        (["config.json"], "--params"),
        (["cut.json"], "loss_changes"),
        (["model.json", "--params", "eta"], "eta=0.1"),
        (["model.json", "--params", "eta=0.1,maxdepth=3"], "max_depth"),
    ):
        code, output = run(*words)
        assert (code, said in output) == (2, True), output


def test_the_method_need_not_be_among_the_settings_given():
    model = xgboost.XGBRegressor(n_estimators=3, max_depth=3, tree_method="exact").fit(X, Y)
    assert verify.judge(saved(model), (X, Y), params="max_depth=3").ok
    assert not verify.judge(saved(model), (X, Y), params="max_depth=3,tree_method=hist").ok
