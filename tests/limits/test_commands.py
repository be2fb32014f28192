"""Formulas, trees and options past their limits, and tables with next to nothing in them."""

import json

import pytest

import verify
from tests.limits.capped import run_capped

SOUND = "Entropy(S) = -(9/14) log2(9/14) - (5/14) log2(5/14) = 0.940"
FORMULAS = {
    "digits": "1" * 101 + " / 3",
    "exponent of ten": "1e999999999 / 3",
    "tower": "9^9^9^9",
    "exponent": "(1/2)^65",
    "power": "(((9^64)^64)^64)^64",
    "nesting": "(" * 5000 + "1/3" + ")" * 5000,
    "length": "1 + " * 20_000 + "1",
}


@pytest.mark.parametrize("name", FORMULAS)
def test_in_a_post_only_that_formula_goes_unchecked(saved, name):
    post = saved(f"# Information gain\n\nGain(S, a) = {FORMULAS[name]} = 0.5\n\n{SOUND}\n", "a.md")
    result = run_capped("check", post, "--format", "json")
    assert result.returncode == 0, result.stderr[-500:]
    found = {f["line"]: (f["verdict"], f["codes"]) for f in json.loads(result.stdout)["findings"]}
    assert found == {3: ("unchecked", ["past-limit"]), 5: ("correct", [])}


NODE = '{"attribute": "wind", "branches": [{"value": "weak", "node": '
TREES = {
    "deep JSON": ('{"tree": ' + NODE * 5000 + '{"label": "yes"}' + "}]}" * 5000 + "}", "nested"),
    "deep literal": ("{'wind': {'weak': " * 5000 + "'yes'" + "}}" * 5000, "nested"),
    "long literal": ("{'wind': {" + "'weak': 'yes', " * 400_000 + "}}", "5,000,000 characters"),
}


@pytest.mark.parametrize("name", TREES)
def test_trees(saved, name):
    text, message = TREES[name]
    result = run_capped("judge", "weather", saved(text, "tree.txt"), "--rules", "id3")
    assert result.returncode == 2
    assert message in result.stderr


def test_subset_splits(saved):
    table = saved("a,class\n" + "".join(f"v{n % 17},{'pq'[n % 2]}\n" for n in range(34)))
    result = run_capped("derive", table, "--rules", "cart")
    assert result.returncode == 2
    assert "limited to 16" in result.stderr


@pytest.mark.parametrize(("option", "limit"), [("--places", "30"), ("--base", "1000")])
def test_options(option, limit):
    result = run_capped("derive", "weather", option, "1000000000")
    assert result.returncode == 2
    assert limit in result.stderr.replace("1000000000", "")


@pytest.mark.parametrize("rules", ["id3", "c45", "cart", "j48"])
@pytest.mark.parametrize(
    "rows",
    ["x,1,yes\n", "x,1,yes\nz,2,yes\nx,3,yes\n", "?,?,yes\n?,?,no\n?,?,yes\n"],
    ids=["one row", "one class", "all missing"],
)
def test_a_table_with_nothing_to_split_gives_one_leaf(read, rows, rules):
    table = read("a,b,class\n" + rows)
    tree = json.loads(verify.derive(table, rules).render("json"))["tree"]
    assert (tree["label"], "branches" in tree) == ("yes", False)
    assert verify.judge({"version": 1, "tree": {"label": "yes"}}, table, rules).ok
