"""Comparisons that floats get wrong, built into tables. The winners are the recorded ones."""

import json
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

import verify
from tests.speed.tables import table_of_splits
from verify.oracle import causes
from verify.trees.builder import grow_plainly
from verify.trees.fast import bitsets, scope, splitter
from verify.trees.fast import builder as bulk
from verify.trees.rules import rule_set
from verify.trees.sample import Sample

CASES = json.loads((Path(__file__).parents[1] / "exact" / "hard-cases.json").read_text("utf-8"))
CRITERIA = {"gain": "entropy", "weighted_gini": "gini", "gain_ratio": "gain-ratio"}
PAIRS = [case for case in CASES if "b" in case and case["kind"] != "zero_gain"]
TWO_WAY = [case for case in PAIRS if len(case["a"]) == len(case["b"]) == 2]
WHOLE_GAINS = [c for c in TWO_WAY if c["measure"] == "gain" and "weight" not in c["kind"]]


def name(case):
    return f"{case['kind']} {case['measure']} {case['difference']}"


def ordered(case, swap):
    """The two splits, and the places of those that are best."""
    best = {">": [0], "<": [1], "=": [0, 1]}[case["exact_relation"]]
    if swap:
        return [case["b"], case["a"]], sorted(1 - place for place in best)
    return [case["a"], case["b"]], best


def past_floats(case):
    return abs(Fraction(case["difference"])) < Fraction(1, 10**12)


@pytest.fixture
def exact_steps(monkeypatch):
    """The depths at which a fast path asked for the exact decision."""
    depths, decide = [], splitter.decide

    def spy(sample, rules, depth, *more):
        depths.append(depth)
        return decide(sample, rules, depth, *more)

    monkeypatch.setattr(splitter, "decide", spy)
    monkeypatch.setattr(bitsets, "decide", spy)
    return depths


@pytest.mark.parametrize("swap", [False, True])
@pytest.mark.parametrize("case", PAIRS, ids=name)
def test_between_attributes(case, swap, exact_steps):
    splits, best = ordered(case, swap)
    rules = rule_set(criterion=CRITERIA[case["measure"]], mean_gain_filter=False, max_depth=1)
    tables = [table_of_splits(splits)]
    if case in TWO_WAY:
        tables.append(table_of_splits(splits, continuous=True))
    for sample in map(Sample.of, tables):
        assert grow_plainly(sample, rules).test.column.name == f"a{best[0]}"
        for grow in [bulk.grow, *[bitsets.grow] * bitsets.can_grow(sample, rules)]:
            exact_steps.clear()
            assert grow(sample, rules).test.column.name == f"a{best[0]}"
            if past_floats(case) and case["measure"] != "weighted_gini":  # that ties in integers
                assert exact_steps == [0]


@pytest.mark.parametrize("swap", [False, True])
@pytest.mark.parametrize("case", WHOLE_GAINS, ids=name)
def test_the_judge_tells_a_tie_from_a_near_tie(case, swap):
    splits, best = ordered(case, swap)
    table = table_of_splits(splits, continuous=True)
    X = np.array([column.codes for column in table.attributes]).T
    copies = 1 + 100 // len(X)  # enough rows for the bulk screen
    X, y = np.tile(X, (copies, 1)), np.tile(table.target.codes, copies)
    for place in (0, 1):
        forced = X * (np.arange(2) == place)
        stump = DecisionTreeClassifier(criterion="entropy", max_depth=1).fit(forced, y)
        root = verify.judge(stump, verify.load(X, y)).nodes[0]
        assert root.verdict in verdicts_due(place, best)
        assert root.findings or not past_floats(case)  # a node proved in bulk has none


def verdicts_due(place, best):
    return ("rounding", "wrong") if place not in best else ("tied" if best[1:] else "best",)


@pytest.mark.parametrize("case", PAIRS, ids=name)
def test_any_tree_is_judged_so(case, monkeypatch):
    monkeypatch.setattr(scope, "_CELLS_WORTH_NUMPY", 0)
    monkeypatch.setattr(causes, "MAX_EXPLAINED_CELLS", 0)  # causes change no verdict
    splits, best = ordered(case, swap=False)
    table = table_of_splits(splits)
    rules = rule_set(criterion=CRITERIA[case["measure"]], mean_gain_filter=False, max_depth=1)
    for place, column in enumerate(table.attributes):
        stump = verify.grow(replace(table, attributes=(column,)), rules)
        judgement = verify.judge(stump, table)
        assert judgement.nodes[0].verdict in verdicts_due(place, best)
        if past_floats(case) and case["measure"] != "weighted_gini":
            assert 0 not in judgement.trees[0].layout.best_splits


def test_two_cuts_of_one_column(exact_steps):
    """The recorded 6.5e-17, as the first and the second cut of a column of three values."""
    case = next(case for case in CASES if case["kind"] == "near_tie_float_wrong")
    low, up_to_middle, whole = case["a"][0], case["b"][0], np.sum(case["a"], axis=0)
    counts = np.diff([[0, 0], low, up_to_middle, whole], axis=0).ravel()
    X, y = np.repeat([0, 0, 1, 1, 2, 2], counts)[:, None], np.repeat([0, 1] * 3, counts)
    assert verify.grow(verify.load(X, y), max_depth=1).nodes.test.threshold == Fraction(3, 2)
    assert exact_steps == [0]


@pytest.mark.parametrize(
    "case", [c for c in CASES if "all_candidates" in c], ids=lambda c: c["kind"]
)
def test_a_gain_equal_to_the_mean_is_eligible(case):
    sample, rules = Sample.of(table_of_splits(case["all_candidates"])), rule_set("c45")
    winners = {grow(sample, rules).test for grow in (grow_plainly, bulk.grow, bitsets.grow)}
    assert len(winners) == 1
    assert winners != {None}


def test_zero_gain_is_not_given_a_sign():
    case = next(case for case in CASES if case["kind"] == "zero_gain")
    sample = Sample.of(table_of_splits([case["a"]]))
    assert bulk.grow(sample, rule_set(split_zero_gain=False)).test is None
    assert bulk.grow(sample, rule_set()).test is not None


def test_shares_that_add_up_to_exactly_the_minimum_weight():
    """Under a=p, each side of b holds one whole row and three thirds. Floats cannot tell that
    from a little less, and a minimum a little higher must make a leaf."""
    rows = [("p", "u", "yes"), ("p", "v", "no"), *[("q", None, "maybe")] * 4]
    rows += [(None, "u", "yes"), (None, "v", "no")] * 3
    rows += [("p", None, "yes"), *[("q", None, "maybe")] * 2] * 20
    table = verify.load([row[:2] for row in rows], [row[2] for row in rows])
    for least, splits in ((2, True), (2 + Fraction(1, 10**30), False)):
        root = bulk.grow(Sample.of(table), rule_set(min_weight=least))
        assert root.test.column.name == "x0"
        assert (root.children[0].test is not None) == splits
