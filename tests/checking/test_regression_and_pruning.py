"""Claims about regression, boosting, pruning sequences and χ², with the books' figures."""

import statistics
from pathlib import Path

import pytest

import verify
from tests.checking.claiming import report, result, wrong
from verify.api.checks import audit_file
from verify.checking.claims_file.schema import FIGURE_KEYS
from verify.checking.claims_file.writer import claims_text
from verify.reports.formulas import formula, plain

HOURS = [25, 30, 46, 45, 52, 23, 43, 35, 38, 46, 48, 52, 44, 30]
WIKI = """data = [["x", "a", "b"],
["1", "4", "0"], ["2", "0", "6"], ["3", "4", "0"], ["4", "0", "2"]]
read = { counts = ["a", "b"] }
rules = "cart"
force = "x>1.5, x>2.5: x"
overrides = { ccp_risk = "errors" }"""
TAN = """data = [["A", "y", "n"],
["p", "8", "4"], ["q", "3", "4"], ["r", "4", "1"], ["s", "5", "1"]]
read = { counts = ["y", "n"] }
overrides = { pessimistic = "tan" }"""
LENSES = """data = [["plan", "bad", "good"],
["none", "4", "2"], ["half", "1", "1"], ["full", "4", "2"]]
read = { counts = ["bad", "good"] }
overrides = { pessimistic = "witten-frank" }"""
SIZES = """data = [["size", "fits"], ["S", "yes"], ["M", "yes"], ["L", "no"], ["L", "no"]]
read = { ordinal = { size = ["S", "M", "L"] } }"""
T2, T3 = '["x>1.5"]', '["x>1.5", "x>2.5"]'

RIGHT = {
    ("li-hang-5.2", ""): [
        'attribute = "x", best_threshold = 5.5',
        'node = "x<=5", mean = "(4.5 + 4.75 + 4.91 + 5.34 + 5.8) / 5 = 5.06"',
        'node = "x>5", leaf = 8.176',
        'attribute = "x", threshold = 5, split_squared_error = 3.35872',
        'attribute = "x", weighted_impurity = 3.359',
        'attribute = "x", thresholds = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]',
        'node = "x<=5", total = 5',
        'node = "x<=5", branch_share = "5/10"',
        'expanded = [[]], tree = { x = { "<=5" = "5.06", ">5" = "8.18" } }',
        "expanded = [[]], loss = 3.359",
        "expanded = [[]], row = 1, residual = -0.56",
        "expanded = [[]], case = { x = 7 }, predicted = 8.176",
        "median = 6.425",
    ],
    ("li-hang-8.2", ""): [
        *(f'round = {m}, attribute = "x", best_threshold = {s}'
          for m, s in enumerate([6.5, 3.5, 6.5, 4.5, 6.5, 2.5], 1)),
        *(f"round = {m}, loss = {loss}"
          for m, loss in enumerate(["1.9300", "0.8007", "0.4780"], 1)),
        "round = 2, row = 1, residual = -0.68",
        'round = 2, node = "x>3.5", mean = 0.22',
        "round = 6, row = 1, predicted = 5.63",
    ],
    ("hours-played", 'rules = "sdr"'): [
        f"sd = {statistics.pstdev(HOURS):.4f}",
        f"mean = {statistics.mean(HOURS):.2f}",
        f"variance = {statistics.pvariance(HOURS):.2f}",
        f"cv = {statistics.pstdev(HOURS) / statistics.mean(HOURS):.3f}",
        'attribute = "outlook", sdr = "9.32 - 7.66 = 1.66"',
        'attribute = "outlook", weighted_sd = "(4/14)*3.49 + (5/14)*7.78 + (5/14)*10.87 = 7.66"',
        'choice = "outlook"',
        'node = "outlook=overcast", rows = [3, 7, 12, 13]',
    ],
    ("weather", ""): [
        'attribute = "humidity", chi_square = "14/5"',
        'attribute = "outlook", chi_square = 3.547',
        'node = "humidity=high", class = "yes", expected_count = "7 * 9 / 14 = 4.5"',
    ],
    ("", WIKI): [
        'risk = "8/16"',
        'link = "(8/16 - 0) / (4 - 1) = 1/6"',
        f'node = {T2}, link = "1/8"',
        f"node = {T3}, link = 0.125",
        f"node = {T3}, weakest = true",
        "weakest = false",
        f'collapsed = [{T3}], subtree_risk = "2/16"',
        'subtree = 1, alpha = "1/8"',
        'subtree = 2, alpha = "1/4"',
        'subtree = 2, ties = "one-by-one", alpha = "1/8"',
        'subtree = 1, link = "1/4"',
        "subtree = 1, misclassified = 4",
    ],
    ("", TAN): [
        'collapsed = [[]], pessimistic_error = "10.5/30"',
        'pessimistic_error = "(9 + 4 * 0.5) / 30 = 11/30"',
        "prune = true",
    ],
    ("", LENSES): [
        'node = "plan=none", error_limit = 0.47',
        'node = "plan=half", error_limit = 0.72',
        'pessimistic_error = "(6/14)*0.47 + (2/14)*0.72 + (6/14)*0.47 = 0.51"',
        "prune = true",
    ],
    ("", SIZES): [
        'node = "size<=M", counts = { yes = 2, no = 0 }',
        'attribute = "size", threshold = "S", gain = 0.311',
        'tree = { size = { "<=M" = "yes", ">M" = "no" } }',
    ],
}  # fmt: skip


@pytest.mark.parametrize(("data", "top"), RIGHT, ids=lambda text: text[:20])
def test_right_figures(data, top, tmp_path):
    found = report(*RIGHT[data, top], data=data, top=top)
    assert [(f.line, f.printed, f.right) for f in found.findings if f.verdict != "correct"] == []
    for lang in ("en", "zh"):
        assert found.render("html", lang)
    saved = Path(tmp_path / "claims.toml")
    saved.write_text(claims_text(found._audit, lambda e: plain(formula(e))), encoding="utf-8")
    again = audit_file(saved).findings
    assert [(f.verdict, f.value) for f in again] == [
        (f.verdict, f.value) for f in found._audit.findings
    ]


@pytest.mark.parametrize(
    ("data", "top", "claim", "expected"),
    [
        ("hours-played", 'rules = "sdr"', 'attribute = "temperature", sdr = 0.17', "0.48"),
        ("hours-played", 'rules = "sdr"', 'choice = "windy"', "outlook"),
        ("li-hang-8.2", "", 'attribute = "x", threshold = 2.5, split_squared_error = 12.80',
         "12.08"),
        ("li-hang-8.2", "", "round = 2, loss = 0.97", "0.80"),
        ("li-hang-5.2", "", 'node = "x<=5", leaf = 5.60', "5.06"),
        ("", WIKI, f'node = {T3}, link = "1/16"', "1/8"),
        ("", WIKI, "weakest = true", "split"),
        ("", TAN, "prune = false", "leaf"),
        ("weather", "", 'attribute = "outlook", chi_square = 4.092', "3.547"),
    ],
)  # fmt: skip
def test_slips(data, top, claim, expected):
    ((_, right),) = wrong(claim, data=data, top=top)
    assert expected in right


@pytest.mark.parametrize(
    "claim", ["round = 2, loss = 0.79", 'round = 2, node = "x<=3.5", mean = -0.52']
)
def test_leaves_rounded_by_hand_are_no_mistake(claim):
    assert result(claim, data="li-hang-8.2").verdict == "rounding"


def test_a_cut_may_be_named_by_the_value_below_it():
    assert not wrong('attribute = "x", best_threshold = 5', data="li-hang-5.2")


def test_the_other_variance_is_named_as_the_cause():
    claim = f"sd = {statistics.stdev(HOURS):.2f}"
    assert "other-convention" in report(claim, data="hours-played").render("json")
    assert not wrong(claim, data="hours-played", top='overrides = { variance = "sample" }')


@pytest.mark.parametrize("key", FIGURE_KEYS)
@pytest.mark.parametrize("data", ["weather-numeric", "hours-played"])
def test_every_quantity_on_either_kind_of_target(key, data):
    """It is judged, left unchecked or refused in words, and its report can be written."""
    extras = ["", 'attribute = "humidity",', 'node = "outlook=sunny", class = "yes",']
    outcomes = []
    for extra in [*extras, "row = 1,", "subtree = 1,", 'node = "outlook=sunny",']:
        try:
            found = report(f"{extra} {key} = 0.123", data=data)
            outcomes += [found.render(form, "zh") for form in ("text", "json")]
        except verify.InputError as error:
            outcomes.append(error.text("zh"))
    assert all("第" in text or "verdict" in text for text in outcomes)
