"""Regression trees and boosting. The published figures are Li Hang's and Saed Sayad's."""

import json
import random
import re
from fractions import Fraction
from xml.etree import ElementTree

import pytest

import verify
from tests.derivation.audit_numeric import BoostingAudit, NumericAudit
from tests.derivation.tables import measured_rows, table_of

SETTINGS = {
    "squared-error": ("cart-regression", {}, ("ΔSSE", True)),
    "mse": ("cart-regression", {"criterion": "mse"}, ("ΔMSE", True)),
    "absolute-error": ("cart-regression", {"criterion": "absolute-error"}, ("ΔMAE", True)),
    "variance": ("sdr", {"criterion": "variance"}, ("ΔVar", False)),
    "sdr": ("sdr", {}, ("SDR", False)),
    "sample sdr": ("sdr", {"variance": "sample"}, ("SDR", False)),
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", SETTINGS)
def test_all_that_is_printed_is_true(name, seed):
    rules, overrides, choice = SETTINGS[name]
    draw = random.Random(f"{name} {seed}")
    rows, places = measured_rows(draw.random(), gaps=0.15 * bool(seed)), draw.choice([1, 2, 3, 5])
    derivation = verify.derive(table_of(rows), rules, max_depth=2, places=places, **overrides)
    audit = NumericAudit(rows, places=places)
    audit.sample_variance = "variance" in overrides
    audit.read(str(derivation), choice)
    assert audit.steps > 10
    assert audit.cells > 10


@pytest.mark.parametrize("seed", range(2))
def test_every_poisson_deviance_is_true(seed):
    rows = [{**row, "y": abs(row["y"]) + 1} for row in measured_rows(seed, gaps=0.1 * seed)]
    text = str(verify.derive(table_of(rows), "cart-regression", criterion="poisson", depth=0))
    assert NumericAudit(rows, base="e").read(text, ("ΔImpurity", True)).steps > 10


def test_the_audit_notices_an_altered_digit():
    rows = measured_rows(3)
    text = str(verify.derive(table_of(rows), "sdr", node=1))
    start, end = text.index("## Node 1"), text.index("has the largest")
    decimals = re.compile(r"(?<=\\approx )\d\.\d{3}(?= \\\\$)|(?<=\| )\d\.\d{3}", re.M)
    for found in random.Random(0).sample(list(decimals.finditer(text, start, end)), 8):
        digit = str((int(found[0][-1]) + 1) % 10)
        with pytest.raises(AssertionError):
            NumericAudit(rows).read(text[: found.end() - 1] + digit + text[found.end() :])


def test_li_hangs_exercise():
    text = str(verify.derive("li-hang-5.2", "cart-regression", max_depth=2, places=5))
    assert re.search(r"\| 5.5 \| 5 \| 5.06000 \| .* \| 8.17600 \| .* \| 3.35872 \|", text)
    assert re.findall(r"best threshold is t = (\d\.\d)", text) == ["5.5", "3.5", "7.5"]


def test_hours_played():
    text = str(verify.derive("hours-played", "sdr", min_cv=0.1, min_split_rows=4, places=4))
    assert r"\approx 9.3211" in text
    reductions = re.findall(r"^\| [a-z]+ \| [\d.]+ \| ([\d.]+) \|$", text, re.M)
    assert reductions[:4] == ["1.6622", "0.4797", "0.2723", "0.2821"]
    assert "CV(D) ≈ 0.0755 is low enough, so it is a leaf that predicts 46.25" in text


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize(
    "options",
    [
        {"criterion": "poisson"},
        {"validation": [2, 5, 9], "prune": "post", "classify": {"windy": "true"}},
        {"validation": 0.3, "prune": "pre", "if_then": True, "force": "windy", "carry": True},
        {"validation": [2, 5, 9], "prune": "cost-complexity", "ccp_risk": "errors"},
        {"ccp_alpha": 5, "notation": "mitchell"},
        {"boost": 2, "max_depth": 2, "validation": [3, 4], "classify": {"outlook": "sunny"}},
    ],
)
def test_no_format_speaks_of_classes(options, lang):
    derivation = verify.derive("hours-played", "cart-regression", lang=lang, **options)
    assert not re.search(r"\b[Cc]lass(?!Def| n\d)|[Aa]ccuracy|类别|精度|错分", str(derivation))
    assert ElementTree.fromstring(derivation.render("svg")).get("width")
    assert json.loads(derivation.render("json"))["version"] == 1
    for form in ("html", "tex", "text", "dot"):
        assert "n = " in derivation.render(form)


def test_the_errors_and_the_pruning_on_validation_rows():
    # Trained on 1, 2 and 9, the leaves are 1.5 and 9; the root alone predicts 4.
    table = verify.load({"x": [1, 2, 3, 1, 3], "y": [1, 2, 9, 3, 4]})
    text = str(
        verify.derive(table, "cart-regression", max_depth=1, validation=[4, 5], prune="post")
    )
    assert "split on “x”, the tree has a squared error of 27.250" in text
    assert "a leaf that predicts 4, the tree has a squared error of 1 on" in text
    assert "Pruning lowers the error, so the node is pruned" in text
    assert "squared error of 38 and a mean squared error of 12.667" in text


def test_the_plot_has_every_point_and_each_leafs_step():
    derivation = verify.derive("li-hang-5.2", "cart-regression", max_depth=1)
    plot = ElementTree.fromstring(re.findall("<svg.*?</svg>", derivation.render("html"), re.S)[-1])
    dots = [(float(e.get("cx")), float(e.get("cy"))) for e in plot if e.tag.endswith("circle")]
    (x1, y1), (x10, y10) = dots[0], dots[-1]
    steps = [e for e in plot if e.tag.endswith("polyline")][-1].get("points").split()
    corners = [
        (round(1 + 9 * (x - x1) / (x10 - x1), 1), round(4.5 + 4.5 * (y - y1) / (y10 - y1), 1))
        for x, y in (map(float, corner.split(",")) for corner in steps)
    ]
    assert len(dots) == derivation.render("tex").split("fitted steps")[1].count(" circle ") == 10
    assert corners == [(1, 5.1), (5.5, 5.1), (5.5, 8.2), (10, 8.2)]
    assert re.search("```text\n(.*?)```", str(derivation), re.S)[1].count("o") == 10
    assert "fitted steps" not in str(verify.derive("hours-played", "sdr", depth=0))


def test_json_gives_sums_for_counts():
    steps = json.loads(verify.derive(([[1], [2], [3]], [1, 2, 9]), "sdr").render("json"))["steps"]
    root = steps["nodes"][0]
    assert [root[key] for key in ("weight", "sum", "squares", "label")] == ["3", "12", "86", "4"]
    assert steps["training"] == {"squared_error": "0", "mean_squared_error": "0"}


@pytest.mark.parametrize(
    ("options", "losses"),
    [
        ({"places": 4}, "1.9300 0.8007 0.4780 0.3056 0.2289 0.1722"),
        ({"places": 2, "carry": True}, "1.93 0.79 0.47 0.30 0.23 0.17"),
    ],
)
def test_li_hangs_boosted_stumps(options, losses):
    text = str(verify.derive("li-hang-8.2", boost=6, **options))
    assert " ".join(re.findall(r"threshold is t = (\d\.\d)", text)) == "6.5 3.5 6.5 4.5 6.5 2.5"
    assert " ".join(re.findall(r"^\| \d \| ([\d.]+) \|$", text, re.M)) == losses


@pytest.mark.parametrize("seed", range(4))
def test_every_round_of_boosting_is_true(seed):
    rows = [{"x": row["x"], "y": row["y"]} for row in measured_rows(seed)]
    rate, by_hand, from_mean = Fraction(1, 1 + seed % 2), seed > 1, seed == 1
    options = {"learning_rate": rate, "carry": by_hand, "boost_from": ("zero", "mean")[from_mean]}
    text = str(verify.derive(table_of(rows), boost=4, **options))
    start = sum(row["y"] for row in rows) / len(rows) * from_mean
    audit = BoostingAudit(rows).read(text, rate, start, 3 * by_hand)
    assert audit.steps >= 4
    assert audit.cells > 100


def test_a_boosted_prediction_and_the_validation_loss():
    table = verify.load({"x": [1, 2, 3, 3], "y": [0, 4, 12, 11]})
    derivation = verify.derive(table, boost=2, validation=[4], classify={"x": 3})
    # The first stump is 2 | 12, and the second -2 | 1, so that f₂(3) = 13.
    assert r"&= 12 + 1 = 13" in str(derivation)
    assert "| 1 | 8 | 1 |\n| 2 | 2 | 4 |" in str(derivation)
    assert "least after round 1" in str(derivation)
    record = json.loads(derivation.render("json"))
    assert (record["prediction"], record["rounds"][1]["residuals"]) == ("13", ["-2", "2", "0"])
    assert derivation.boosted.predict({"x": 1}) == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"boost": 2, "node": 1}, "--node is about one tree"),
        ({"boost": 2, "prune": "post"}, "--prune is about one tree"),
        ({"boost": 0}, "rounds"),
        ({"rules": "sdr", "chi_square": True}, "class counts"),
        ({}, "cart-regression"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(verify.InputError, match=message):
        verify.derive("li-hang-8.2", **options)


@pytest.mark.parametrize("name", ["squared-error", "absolute-error", "sample sdr"])
def test_many_weighted_rows_are_worked_out_from_their_sums(name):
    rules, overrides, choice = SETTINGS[name]
    rows = [row for seed in range(3) for row in measured_rows(seed)][:28]
    rows = [{"weight": Fraction(1 + number % 3), **row} for number, row in enumerate(rows)]
    text = str(verify.derive(table_of(rows, weights="weight"), rules, depth=0, **overrides))
    audit = NumericAudit(rows)
    audit.sample_variance = "variance" in overrides
    assert audit.read(text, choice).steps > 10
    shortcut = "Σⱼ wⱼ × (yⱼ − Mean(D))² = Σⱼ wⱼ × yⱼ² − (Σⱼ wⱼ × yⱼ)²/\\|D\\|"
    assert (shortcut in text) == (name != "absolute-error")
    assert ("a single row counts as zero" in text) == audit.sample_variance


def test_rounds_are_whole_numbers_in_the_plot():
    page = verify.derive("li-hang-8.2", boost=3).render("html")
    plot = re.findall("<svg.*?</svg>", page, re.S)[-1]
    assert re.findall('"middle">(.*?)<', plot) == ["1", "2", "3", "m"]


def test_a_penalised_leaf_is_not_called_a_mean():
    table = verify.load({"x": [1, 2, 3, 4], "y": [-3.5, -2.5, 5.5, 6.5]})
    text = str(verify.derive(table, "xgboost", reg_lambda=2))
    assert not re.search("[Mm]ean(?! squared)", text)
    assert "Here λ is 2 and α is 0" in text
    assert r"\mathrm{Leaf}(D) &= \frac6{4 + 2} = 1" in text
    # (-6)²/4 + 12²/4 - 6²/6
    assert re.search(r"^\| 2.5 \| 2 \| −1.500 \| .* \| 3 \| .* \| 39 \|$", text, re.M)
    below = str(verify.derive(table, "xgboost", reg_lambda=2, node=2))
    assert "leaves a branch too small or raises the impurity" in below
