import json
import random
from collections import Counter
from fractions import Fraction

import pandas as pd
import pytest
import sympy
from click.testing import CliRunner
from wcwidth import wcswidth

import verify
from tests.derivation.test_handouts import formula_costs
from tests.teaching.solver import assert_shows
from verify.api.derivations import FORMATS
from verify.cli import cli

OUTLOOK = ["2,3", "4,0", "3,2"]


def run(*arguments):
    return CliRunner().invoke(cli, ["split", *arguments], catch_exceptions=False)


def results(text):
    """Each name with the last figure of its chain."""
    lines = text.replace("\n    ", " ").splitlines()
    chains = [line.replace("≈", "=").split(" = ") for line in lines]
    return {chain[0].strip(): chain[-1].strip() for chain in chains if len(chain) > 1}


def entropy(counts):
    shares = [sympy.Rational(n) / sum(counts) for n in counts if n]
    return -sum(p * sympy.log(p, 2) for p in shares)


def gini(counts):
    return 1 - sum((sympy.Rational(n) / sum(counts)) ** 2 for n in counts)


def expected(table):
    totals, sizes = list(map(sum, zip(*table, strict=True))), list(map(sum, table))
    whole = sympy.Rational(sum(sizes))

    def left(impurity):
        return sum(sum(row) / whole * impurity(row) for row in table if any(row))

    due = [(n, sum(row) * t / whole) for row in table for n, t in zip(row, totals, strict=True)]
    gain = entropy(totals) - left(entropy)
    return {
        "Ent(D)": entropy(totals),
        "Ent(D | a)": left(entropy),
        "Gain(D, a)": gain,
        "IV(a)": entropy(sizes),
        "Gain_ratio(D, a)": gain / entropy(sizes),
        "Gini(D)": gini(totals),
        "Gini_index(D, a)": left(gini),
        "ΔGini(D, a)": gini(totals) - left(gini),
        "Err_index(D, a)": 1 - sum(map(max, table)) / whole,
        "χ²(D, a)": sum((n - e) ** 2 / e for n, e in due if e),
    }


@pytest.mark.parametrize("seed", range(12))
def test_every_result_agrees_with_sympy(seed):
    draw = random.Random(seed)
    classes, parts = draw.randint(2, 6), draw.choice([1, 1, 2, 3])
    table = [[Fraction(draw.randint(0, 9), parts) for _ in range(classes)] for _ in range(4)]
    table = table[: draw.randint(2, 4)] + [[0] * classes] * (seed % 3 == 0)
    shown = results(run(*(",".join(map(str, row)) for row in table), "--chi2", "--error").output)
    for name, value in expected(table).items():
        assert_shows(shown[name], value.evalf(60))


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_usual_split_fits_a_screen(lang):
    lines = run(*OUTLOOK, "--lang", lang).output.splitlines()
    assert len(lines) < 24
    assert max(map(wcswidth, lines)) <= 80


def test_the_figures_of_the_books():
    """Mitchell's outlook, Witten and Frank's ratio, and Zhou's 色泽, carried as he does."""
    shown = results(run(*OUTLOOK).output)
    assert [shown[n] for n in ("Gain(D, a)", "IV(a)", "Gain_ratio(D, a)")] == [
        *("0.247", "1.577", "0.156")
    ]
    carried = run("3,3", "4,2", "1,4", "--carry").output
    assert results(carried)["Gain(D, a)"] == "0.109"
    assert "Gain(D, a) ≈ 0.108" in carried


def test_one_argument_is_a_node():
    assert results(run("9,5").output) == {"Ent(D)": "0.940", "Gini(D)": "0.459", "Err(D)": "0.357"}
    assert str(verify.split([9, 5])) + "\n" == run("[9，5]").output == run("9, 5").output
    assert run("[9+,5-]").output == run("9,5").output
    assert run("25%,75%").output == run("0.25,0.75").output


def test_one_branch_with_rows_has_no_ratio():
    worked = verify.split([[0, 0], [1, 2]])
    assert worked.measures["gain"] == 0
    assert "gain_ratio" not in worked.measures
    assert "undefined" in str(worked)


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("form", FORMATS)
def test_names_are_shown_and_stay_text(form, lang):
    names = ["--classes", "是,<b>$n$", "--attribute", "a_1&", "--lang", lang, "--chi2"]
    output = run("<=30=2,3", "-5=4,0", *names, "--format", form).output
    assert "是" in output
    assert "=30" in output
    assert ("<b>$n$" in output) == (form in ("text", "json", "dot"))


def test_json_and_files(tmp_path):
    assert run("a=2,3", "b=4,1/2", "-o", str(tmp_path / "s.json")).exit_code == 0
    record = json.loads((tmp_path / "s.json").read_text(encoding="utf-8"))
    assert record["branches"][1] == {"value": "b", "counts": {"Class 1": "4", "Class 2": "1/2"}}
    gain = expected([[2, 3], [4, Fraction(1, 2)]])["Gain(D, a)"]
    assert abs((sympy.sympify(record["measures"]["gain"]["exact"]) - gain).evalf(50)) < 1e-40
    assert [w["branch"] for w in record["workings"][:4]] == [None, "a", "b", None]


@pytest.mark.parametrize(("size", "has_math"), [(12, True), (20, False)])
def test_a_large_split_stays_within_githubs_budget(size, has_math):
    table = [[10 + b * k for k in range(size)] for b in range(size)]
    page = verify.split(table, chi2=True, error=True).render("md")
    costs = formula_costs(page)
    assert bool(costs) == has_math
    assert all(cost <= 1000 for cost in costs)
    assert sum(costs) <= 2000
    assert "- χ²(D, a)" in page  # in plain text, past the budget


@pytest.mark.parametrize("margins", [False, True])
def test_a_crosstab_brings_its_names(margins):
    frame = pd.DataFrame({"wind": list("wwsss"), "play": ["yes", "yes", "no", "no", "yes"]})
    worked = verify.split(pd.crosstab(frame.wind, frame.play, margins=margins))
    plain = verify.split([[2, 1], [0, 2]], branches="s,w", classes=["no", "yes"], attribute="wind")
    assert str(worked) == str(plain)
    assert "<math" in worked._repr_html_()
    assert str(verify.split(frame.play.value_counts())) == str(verify.split({"yes": 3, "no": 2}))


def test_counters_need_not_hold_every_class():
    counted = verify.split({"s": Counter("nny"), "w": Counter("yy")})
    assert str(counted) == str(verify.split({"s": [2, 1], "w": ["0", "2"]}, classes=["n", "y"]))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("9 5", "9,5 is one node"),
        ("2, 3", "lacks a count"),
        ("2,3 4", "'4' has 1 count, but '2,3' has 2"),
        ("2,x", "is not a branch's counts"),
        ("2,3 -1,2", "negative"),
        ("0,0 0,0", "no rows"),
        ("2,3 1,1 --classes a,b,c", "2 classes, but 3"),
        ("2,3 1,1 --classes a,a", "two classes are named 'a'"),
        ("a=2,3 a=1,1", "two branches are named 'a'"),
        ("2,3 --chi2", "two or more"),
        ("2,3 --clases a,b", "Did you mean '--classes'"),
        ("1,2 " * 501, "at most 1000"),
        ("0,0 --lang zh", "没有样本"),
    ],
    ids=lambda text: text[:24],
)
def test_refusals(arguments, cause):
    result = run(*arguments.split())
    assert result.exit_code == 2
    assert cause in result.stderr


@pytest.mark.parametrize("counts", [[], 5, "2,3", [[1, 2], 3], [[0.1, 0.9]], [[1, 2], {"a": 1}]])
def test_refusals_in_python(counts):
    with pytest.raises(verify.InputError):
        verify.split(counts)
