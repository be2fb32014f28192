import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from itertools import combinations
from math import log, log2

import numpy as np
import pytest
from hypothesis import find, given, settings

import verify
from tests.oracle.hunting import causes, hunt
from tests.oracle.planted import FAULTS, Learner
from verify import testing
from verify.oracle.conform import search, shrinker
from verify.oracle.conform.examples import EXTREME_SCALES, PLAIN_SCALES, TableSpec

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=60)


@pytest.mark.parametrize("fault", FAULTS)
def test_each_planted_fault_is_caught_shrunk_and_named(fault):
    rules, kinds = FAULTS[fault]
    failure = hunt(Learner(rules, fault), rules, kinds).failure
    assert len(failure.example.rows) <= 10
    assert fault in causes(failure.judgement)


@pytest.mark.parametrize("rules", ["id3", "c45", "sklearn"])
def test_a_right_learner_in_floats_passes_strictly(rules):
    assert testing.check_learner(Learner(rules), rules, tables=100, strict=True).passed == 100


def test_id3_as_books_give_it_passes_though_it_splits_on_constant_attributes():
    def entropy(y):
        return -sum(n / len(y) * log2(n / len(y)) for n in map(y.count, set(y)))

    def learn(X, y, *, left=None):
        left = list(range(len(X[0]))) if left is None else left
        if len(set(y)) == 1 or not left:
            return max(y, key=y.count)

        def parts(j):
            for value in sorted({row[j] for row in X}):
                rows = [i for i, row in enumerate(X) if row[j] == value]
                yield value, [X[i] for i in rows], [y[i] for i in rows]

        best = min(left, key=lambda j: sum(len(part) * entropy(part) for *_, part in parts(j)))
        rest = [j for j in left if j != best]
        return {best: {value: learn(*part, left=rest) for value, *part in parts(best)}}

    options = {"kinds": "nominal", "gaps": False, "tables": 150}
    assert testing.check_learner(learn, "id3", **options).counts["deviation"]
    with pytest.raises(AssertionError, match="sends all known rows one way"):
        testing.check_learner(learn, "id3", strict=True, **options)


def test_the_shrunk_table_can_be_pasted():
    learn = Learner("sklearn", "constant-with-gaps")
    with pytest.raises(AssertionError) as raised:
        testing.check_learner(learn, "sklearn")
    names = {}
    exec(str(raised.value).split("\n\n")[1], names)
    with pytest.raises(AssertionError, match="constant-with-gaps"):
        testing.assert_tree(learn(names["X"], names["y"]), (names["X"], names["y"]), "sklearn")


def test_a_crash_is_shrunk_and_keeps_its_traceback():
    def learn(X, y):
        assert len(X) < 3, "too many"
        return Learner("id3")(X, y)

    with pytest.raises(
        AssertionError, match=r"(?s)to 3 rows.*raised AssertionError: too many"
    ) as raised:
        testing.check_learner(learn, "id3")
    assert "too many" in str(raised.value.__cause__)


def test_shrinking_gives_up_at_its_limit(monkeypatch):
    monkeypatch.setattr(shrinker, "MAX_SHRINK_RUNS", 7)
    assert shrinker.shrink(100, lambda n: [n - 1], lambda n: True) == 93


def test_shrinking_ends_after_a_few_stalls():
    class Stalling(search.Learner):
        stalls = 0

        def fit(self, example):
            if len(example.rows) < 12:
                return Learner("id3")(example.X, example.y, example.weights)
            self.stalls += 1
            raise search.Misbehaved("stall", "no answer")

        def forget(self):
            pass

    plan = search.Plan("id3", {}, TableSpec("nominal", False, False, 24), 100, 0, strict=False)
    assert search.search(program := Stalling(), plan).failure.kind == "stall"
    assert program.stalls == search.MAX_STALLS + 3  # the first, its repeat and the last


def test_shrinking_ends_after_some_large_tables():
    sizes = []

    def learn(X, y):
        sizes.append(len(X))
        assert len(X) < 40
        return majority(X, y)

    with pytest.raises(AssertionError, match="to 40 rows"):
        testing.check_learner(learn, "id3", min_split_rows=40)
    assert sum(size > 24 for size in sizes) < search.MAX_LARGE_RUNS + 10


def test_an_optional_third_parameter_is_not_taken_for_weights():
    def learn(X, y, depth=0):
        assert depth == 0
        return Learner("id3")(X, y)

    assert not testing.check_learner(learn, "id3", tables=20).plan.spec.weights


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tables": 0}, "at least 1"),
        ({"max_rows": 501}, "500 rows"),
        ({"kinds": "text"}, "kinds"),
        ({"weights": True}, "X, y, weights"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(verify.VerifyError, match=message):
        testing.check_learner(lambda X, y: 0, "id3", **options)


def test_scores_are_held_to_what_their_type_can_hold():
    entropy, true = verify.entropy([1, 3]), 2 - 0.75 * log2(3)
    for good in (true, np.float32(true), "0.811", Decimal("0.81"), entropy):
        testing.assert_score(good, entropy)
    testing.assert_score(0.811, entropy, tolerance=1e-3)
    testing.assert_score(Fraction(3, 8), verify.gini([1, 3]))
    for bad in (true + 1e-10, "0.812", "1", 1, float("nan"), None, Fraction(true)):
        with pytest.raises(AssertionError, match=r"expected 0\.81127812445913286"):
            testing.assert_score(bad, entropy)


def test_a_score_function_is_checked_and_shrunk():
    def entropy(counts, logarithm=log2):
        return -sum(n / sum(counts) * logarithm(n / sum(counts)) for n in counts if n)

    def unweighted(table):
        totals = [sum(column) for column in zip(*table, strict=True)]
        return entropy(totals) - sum(map(entropy, table)) / len(table)

    testing.check_score(entropy, "entropy")
    with pytest.raises(AssertionError, match=r"entropy\(\[1, 1\]\).*natural logarithm"):
        testing.check_score(lambda counts: entropy(counts, log), "entropy")
    with pytest.raises(AssertionError, match=r"gain\(\[\[[01], [01]\], \[[01], [01]\]\]\)"):
        testing.check_score(unweighted, "gain")


@SEEDED
@given(testing.tables("id3", max_rows=10))
def test_a_drawn_table_is_what_load_makes_of_it(example):
    tree = Learner("id3")(example.X, example.y, example.weights)
    loaded = verify.load(example.X, example.y, weights=example.weights)
    assert testing.assert_tree(tree, loaded).counts == verify.judge(tree, example.table).counts


def test_the_strategies_reach_the_hard_cases():
    def decision(example):
        return verify.grow(example.table, max_depth=1).root.decision

    quick = settings(SEEDED, max_examples=200, phases=["generate"])
    for wanted in (
        lambda example: len(decision(example).tied) > 1,
        lambda example: decision(example).winner and not decision(example).winner.score,
        lambda example: example.weights and any(None in row for row in example.rows),
    ):
        assert wanted(find(testing.tables(), wanted, settings=quick))
    assert find(testing.split_counts(), lambda t: all(t[0]) and not verify.gain(t), settings=quick)


def test_no_test_library_is_needed():
    script = """
import sys
sys.modules.update(dict.fromkeys(["sklearn", "pandas", "pytest", "hypothesis"]))
from verify.testing import assert_tree
assert_tree({"x0": {"a": 0, "b": 1}}, ([["a"], ["b"]], [0, 1]))
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def majority(X, y):
    return max(y, key=y.count)


def test_tables_are_sized_to_a_minimum_leaf():
    with pytest.raises(AssertionError, match="It is a leaf, but the rules split it"):
        testing.check_learner(majority, "cart", kinds="continuous", gaps=False, min_leaf_rows=13)


@pytest.mark.parametrize("limit", [{"max_depth": 10}, {"max_leaves": 30}])
def test_some_table_outgrows_a_limit_on_the_tree(limit, monkeypatch):
    monkeypatch.setattr(shrinker, "MAX_SHRINK_RUNS", 0)
    monkeypatch.setattr(search, "_WITNESSES", 0)
    with pytest.raises(AssertionError, match=r"greatest depth|more than 30 leaves"):
        testing.check_learner(Learner("id3"), "id3", tables=20, **limit)


@pytest.mark.parametrize("options", [{"max_rows": 24, "min_leaf_rows": 20}, {"min_leaf_rows": 61}])
def test_a_run_without_a_split_is_no_pass(options):
    with pytest.raises(AssertionError, match="No split was judged"):
        testing.check_learner(majority, "cart", tables=10, **options)


def test_a_limit_that_never_mattered_is_reported(recwarn):
    def stump(X, y):
        return verify.grow(verify.load(X, y), max_depth=1)

    testing.check_learner(stump, "id3", tables=20, max_depth=1, min_leaf_rows=1)
    assert not recwarn
    with pytest.warns(UserWarning, match="Not tried: .*a table on which max_depth makes a diff"):
        testing.check_learner(Learner("id3"), "id3", tables=20, kinds="nominal", max_depth=10)


@pytest.mark.parametrize("places", [2, 4, 6])
def test_rounded_thresholds_are_caught(places):
    def rounded(node):
        for branch in node.get("branches", ()):
            rounded(branch["node"])
            node["threshold"] = round(node["threshold"], places)
        return node

    with pytest.raises(AssertionError, match="threshold-rounded"):
        testing.check_learner(lambda X, y: rounded(Learner("id3")(X, y)), "id3", kinds="continuous")


@pytest.mark.parametrize("precision", [np.float32, np.float64])
def test_any_two_generated_values_can_be_cut_in_either_precision(precision):
    for scale in (*PLAIN_SCALES, *EXTREME_SCALES):
        for low, high in combinations(scale, 2):
            middle = precision(low) / 2 + precision(high) / 2
            tree = {0: {f"<={float(middle)}": 0, f">{float(middle)}": 1}}
            table = ([[value] for value in (low, high, *scale)], [0, 1, *[0] * len(scale)])
            for rules in ("cart", "sklearn"):
                testing.assert_tree(tree, table, rules, train=[1, 2])
