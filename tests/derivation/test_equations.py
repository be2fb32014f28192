"""Every equation and table cell on random tables, against an independent calculation."""

import random
import re
from collections import Counter
from fractions import Fraction

import pytest

import verify
from tests.derivation.audit import TINY, Audit, mp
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


@pytest.mark.parametrize("seed", range(2))
def test_wekas_id3(seed):
    rows = [{name: row[name] for name in "aby"} for row in random_rows(seed, gaps=0)]
    text = str(verify.derive(table_of(rows), "weka-id3", full=True))
    assert Audit(rows).read(text, ("Gain", False)).steps > 10


def estimated_errors(n, e):
    """Witten and Frank's formula, with Weka's special cases."""
    z, f = mp.sqrt(2) * mp.erfinv(mp.mpf(1) / 2), (e + mp.mpf(1) / 2) / n
    if e < 1:
        none = n * (1 - mp.mpf(4) ** (-1 / n))
        return e + none + e * (estimated_errors(n, 1) - 1 - none)
    if f >= 1:
        return max(n, e)
    return n * (f + z**2 / 2 / n + z * mp.sqrt(f / n - f**2 / n + z**2 / 4 / n**2)) / (1 + z**2 / n)


@pytest.mark.parametrize("seed", range(3))
def test_error_estimates_follow_from_their_printed_arguments(seed):
    rows = [row for n in range(4) for row in random_rows(10 * seed + n, gaps=0.04 * seed)]
    text = str(verify.derive(table_of(rows), "j48", depth=0, tables_only=True, full=True))
    text = re.sub(r" \\\\\n&|\\left|\\right", " ", text[text.index("## Error-based") :])
    chains = re.findall(r"^\\text.*? &(.*) ([\d.]+)(?: \\\\)?$", text, re.M)
    assert len(chains) >= 3
    for chain, result in chains:
        leaves = re.findall(r"Est\} ?\((.*?), (.*?)\)", chain)
        total = sum(estimated_errors(*map(Audit(rows).evaluate, leaf)) for leaf in leaves)
        assert abs(total - float(result)) < 0.00055, chain


@pytest.mark.parametrize("seed", range(3))
def test_votes_add_up(seed):
    rows = random_rows(seed)
    text = str(verify.derive(table_of(rows), depth=0, max_depth=2, classify={}))
    votes = re.findall(r"Vote\}.*? &= (.*?)(?: \\\\)?$", text.replace(" \\\\\n&", " "), re.M)
    shares = []
    for vote in votes:
        share, *others = map(Audit(rows).evaluate, vote.split(r"\approx")[0].split("="))
        assert all(abs(share - other) < TINY for other in others)
        shares.append(share)
    # A row with no values is shared out as the training rows were, and so gets their classes.
    counts = Counter(row["y"] for row in rows)
    assert [round(share * len(rows), 9) for share in shares] == list(counts.values())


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
