"""Every equation and table cell on random tables, against an independent calculation."""

import random
import re
from fractions import Fraction

import pytest

import verify
from tests.derivation.audit import Audit
from tests.derivation.tables import random_rows, table_of

# For each: the rules, what the audit must know of them, and how to find the winners by trial.
SETTINGS = {
    "id3": ({}, {}, ("Gain", False)),
    "c45": ({"rules": "c45"}, {}, None),
    "cart": ({"rules": "cart"}, {}, ("Gini", True)),
    "multiway gini": ({"criterion": "gini"}, {}, ("Gini", False)),
    "error": ({"criterion": "error"}, {}, ("Err", False)),
    "j48": ({"rules": "j48"}, {"unknown_branch": True}, None),
    "sklearn": ({"rules": "sklearn", "criterion": "entropy"}, {"shares_gaps": False}, None),
}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", SETTINGS)
def test_all_that_is_printed_is_true(name, seed):
    rules, conventions, choice = SETTINGS[name]
    draw = random.Random(f"{name} {seed}")
    rows = random_rows(draw.random(), gaps=0.2 if seed else 0)
    shown = {"places": draw.choice([1, 2, 3, 3, 6]), "base": draw.choice([2, 2, "e", 10])}
    text = str(verify.derive(table_of(rows), full=True, max_depth=5, **rules, **shown))
    audit = Audit(rows, **shown, **conventions).read(text, choice)
    assert audit.steps > 10
    assert audit.cells > 10


def test_weighted_rows():
    draw = random.Random(1)
    rows = random_rows(5)
    weights = [Fraction(draw.randint(1, 8), 4) for _ in rows]
    text = str(verify.derive(table_of(rows, weights=weights), full=True, max_depth=3))
    weighted = [{**row, "weight": weight} for row, weight in zip(rows, weights, strict=True)]
    assert Audit(weighted).read(text, ("Gain", False)).steps > 50


def test_the_audit_notices_an_altered_digit():
    rows = random_rows(3)
    text = str(verify.derive(table_of(rows), "c45", node=1))
    start, end = text.index("## Node 1"), text.index("has the highest")
    decimals = list(
        re.compile(r"(?<=\\approx )\d\.\d{3}$|(?<=\| )\d\.\d{3}", re.M).finditer(text, start, end)
    )
    for found in random.Random(0).sample(decimals, 12):
        digit = str((int(found[0][-1]) + 1) % 10)
        with pytest.raises(AssertionError):
            Audit(rows).read(text[: found.end() - 1] + digit + text[found.end() :])


@pytest.mark.parametrize("seed", range(3))
def test_carried_figures_follow_from_the_printed_terms(seed):
    rows = random_rows(seed)
    text = str(verify.derive(table_of(rows), "c45", carry=True, places=2, max_depth=2))
    sums = re.findall(r"\\approx ((?:(?!approx|mathrm)[^\n])*) \\approx (-?[\d.]+)", text)
    assert len(sums) > 10
    for figures, result in sums:
        assert abs(Audit(rows).evaluate(figures) - float(result)) <= 0.005 + 1e-12
