"""Cost-complexity and pessimistic pruning, and χ²."""

import json
import re
from pathlib import Path

import pytest

import verify
from tests.derivation.audit import Audit
from tests.derivation.audit_numeric import LinksOfClasses, LinksOfNumbers, PessimisticAudit
from tests.derivation.tables import HELD_OUT, measured_rows, random_rows, staircase, table_of

FOLDER = Path(__file__).parents[2] / "worked_examples" / "regression-and-pruning"


def outline(table, rules, **options):
    return str(verify.derive(table, rules, tables_only=True, full=True, **options))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("rules", "kind"),
    [
        ("cart", "Gini"),
        ("cart", "errors"),
        ("id3", "Ent"),
        ("cart-regression", "SSE"),
        ("sdr", "SD"),
    ],
)
def test_every_link_and_alpha_is_true(rules, kind, seed):
    numeric = kind in ("SSE", "SD")
    rows = measured_rows(seed) if numeric else random_rows(seed, gaps=0)
    table, risk = table_of(rows), "errors" if kind == "errors" else "impurity"
    audit = (LinksOfNumbers if numeric else LinksOfClasses)(rows)
    audit.learn(outline(table, rules, max_depth=3))
    options = {"prune": "cost-complexity", "ccp_risk": risk, "max_depth": 3, "depth": 0}
    audit.read(str(verify.derive(table, rules, **options)), kind)
    assert audit.steps > 10
    assert audit.cells > 3


@pytest.mark.parametrize(
    ("ties", "alphas"), [("one-by-one", "0 1/8 1/8 1/4"), ("together", "0 1/8 1/4")]
)
def test_the_ml_wikis_sequence(ties, alphas):
    options = {"prune": "cost-complexity", "ccp_risk": "errors", "tied_links": ties}
    derivation = verify.derive(FOLDER / "links.csv", "cart", **options)
    record = json.loads(derivation.render("json"))["steps"]["cost_complexity"]
    assert [tree["alpha"]["exact"] for tree in record["subtrees"]] == alphas.split()
    assert [link["g"]["exact"] for link in record["subtrees"][0]["links"]] == ["1/6", "1/8", "1/8"]
    assert "Nodes 3 and 5 tie exactly" in str(derivation)
    assert record["chosen"] is None


def test_summed_risks():
    options = {"prune": "cost-complexity", "ccp_risk": "errors", "summed_risk": True}
    assert "| T₂ | 4 | 1 | 8 | 1 |" in str(verify.derive(FOLDER / "links.csv", "cart", **options))


def test_the_choice_on_validation_rows():
    table = verify.load(FOLDER / "links.csv")
    # Only the whole tree says yes to the first row, and only a pruned one no to the others.
    held_out = verify.load(
        {"size": ["small", "large", "large"], "distance": ["near"] * 3, "age": ["new"] * 3}
        | {"buy": ["yes", "no", "no"]}
    )
    options = {"prune": "cost-complexity", "ccp_risk": "errors", "validation": held_out}
    derivation = verify.derive(table, "cart", **options)
    assert re.findall(r"^\| T.* (\d/3) ", str(derivation), re.M) == ["1/3", "3/3", "1/3"]
    assert "T₁ does best on the validation rows" in str(derivation)
    assert derivation.render("text").count("→") == 2
    assert str(verify.derive(derivation.tree)).count("T₁ does best") == 1


def test_of_equal_subtrees_the_smallest_is_chosen():
    options = {"prune": "cost-complexity", "validation": HELD_OUT[:1], "depth": 0}
    assert "so the smallest, " in str(verify.derive("watermelon-2.0", **options))


def test_a_long_sequence_is_cut():
    table = verify.load([[n] for n in range(60)], [n * n + 0.5 for n in range(60)])
    text = str(verify.derive(table, "cart-regression", prune="cost-complexity", depth=0))
    assert re.search(r"The first \d+ steps are not shown", text)
    assert re.search(r"Only 20 of the \d+ subtrees", text)
    deep = str(verify.derive(staircase(45), "cart", prune="cost-complexity", depth=0))
    assert "more links are not listed" in deep


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("book", ["tan", "witten-frank"])
def test_every_pessimistic_estimate_is_true(book, seed):
    rows = random_rows(seed, gaps=0) + random_rows(seed + 9, gaps=0)
    table = table_of(rows)
    audit = PessimisticAudit(rows).learn(outline(table, "id3", max_depth=2))
    audit.read(str(verify.derive(table, pessimistic=book, max_depth=2, depth=0)), book)
    assert audit.steps > 5


def test_tans_example():
    text = (FOLDER / "tan.en.md").read_text(encoding="utf-8")
    assert r"\frac{10 + 1 \times 0.5}{30}" in text
    assert r"\frac{9 + 4 \times 0.5}{30} = \frac{11}{30}" in text
    assert "so the node is pruned" in text


@pytest.mark.parametrize("seed", range(3))
def test_every_chi_square_is_true(seed):
    rows = random_rows(seed, gaps=0.1 * seed)
    text = str(verify.derive(table_of(rows), ("id3", "cart")[seed % 2], chi_square=True, depth=1))
    assert "Expected p" in text
    assert Audit(rows).read(text).steps > 10


def test_the_weathers_chi_squares():
    derivation = verify.derive("weather", chi_square=True, node=1)
    attributes = json.loads(derivation.render("json"))["steps"]["nodes"][0]["attributes"]
    found = [attribute["measures"]["chi_square"]["exact"] for attribute in attributes]
    assert found == ["266/75", "77/135", "14/5", "14/15"]
    assert attributes[2]["branches"][0]["expected"] == {"no": "5/2", "yes": "9/2"}
    assert r"= \frac{266}{75} \approx 3.547" in str(derivation)


def test_witten_and_franks_example():
    text = (FOLDER / "witten-frank.en.md").read_text(encoding="utf-8")
    assert r"\frac6{14} \times 0.474 + \frac2{14} \times 0.719" in text
    assert "so the node is pruned" in text


def test_a_leafs_limit_is_worked_out_once():
    text = str(verify.derive("watermelon-2.0-en", pessimistic="witten-frank", depth=0))
    worked = re.findall(r"^e\(t_\{?(\d+)\}?\) &= \\frac", text, re.M)
    assert sorted(map(int, worked)) == [n for n in range(1, 15) if n != 12]  # 12 has no rows


def test_li_hang_calls_the_risk_c():
    text = str(verify.derive("loan-lihang", "cart", prune="cost-complexity", notation="lihang"))
    assert r"g(t) &= \frac{C(t) - C(T_t)}{|T_t| - 1}" in text
    assert "R(" not in text


@pytest.mark.parametrize(
    ("source", "slips", "carried"),
    [
        ("li-hang-5.2", [], []),
        (
            "li-hang-8.2",
            [],
            ["12.07", "8.36", "11.73", "-0.52", "0.79", "0.47", "0.30", "6.56", "6.83"],
        ),
        ("sayad", [("0.17", "0.48")], []),
        ("ml-wiki", [("3", "2")], []),
    ],
)
def test_the_published_slips(source, slips, carried):
    findings = verify.check(FOLDER.parent / source / "claims.toml").findings
    assert [(f.printed, f.right) for f in findings if f.verdict == "wrong"] == slips
    assert [f.printed for f in findings if f.verdict not in ("correct", "wrong")] == carried
