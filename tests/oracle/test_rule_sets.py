"""The real programs' conventions, on tables small enough to work by hand."""

from fractions import Fraction
from math import sqrt
from random import Random
from statistics import NormalDist

import pytest

import verify
from tests.oracle.hunting import causes
from verify.trees import node_limit
from verify.trees.pruning.confidence import leaf_estimate, normal_quantile, rounded
from verify.trees.rules import rule_set

NOISY = [["a"]] * 5 + [["b"]] * 7, list("ppqqq" + "ppppqqq")
"""Its one split saves one training error, which is too few for J48's pruning."""


def leaves(tree):
    return [" ".join(p.path()) for p in tree.root.walk() if not p.children]


@pytest.mark.parametrize(
    ("values", "split"),
    [
        ((16777216, 16777217), False),
        ((1.0, 1.00000012), False),
        ((0, 9e-8), False),
        ((0, 2e-7), True),
    ],
)
def test_sklearn_cannot_tell_close_values_apart(values, split):
    table = verify.load([[value] for value in values], [0, 1])
    assert bool(verify.grow(table, "sklearn").root.children) == split
    assert verify.grow(table, "cart").root.children


def test_sklearn_splits_known_from_missing():
    tree = verify.grow(verify.load([[5], [5], [None], [None]], [0, 0, 1, 1]), "sklearn")
    assert leaves(tree) == ["x0≠?", "x0=?"]
    assert [tree.predict([value]).label for value in (99, None)] == ["0", "1"]


def test_sklearn_gives_a_tied_label_to_the_lowest_class():
    assert verify.grow(verify.load([[0], [0]], [10, 9]), "sklearn").predict([0]).label == "9"


def test_class_weights():
    table = verify.load([[0], [0], [0], [1]], ["a", "a", "a", "b"], weights=[1, 1, 2, 1])
    assert verify.grow(table, class_weight="balanced").sample.counts == (Fraction(8, 3), 2)
    assert verify.grow(table, class_weight={"b": 0.5}).sample.counts == (4, Fraction(1, 2))
    assert verify.grow(table, use_weights=False).sample.counts == (3, 1)


@pytest.mark.parametrize(
    ("name", "rules", "changes", "message"),
    [
        ("watermelon-3.0", "weka-id3", {}, "密度 is continuous"),
        ("watermelon-2.0a", "weka-id3", {}, "no missing values"),
        ("weather", "j48", {"confidence": "0.6"}, "confidence"),
        ("weather", "j48", {"criterion": "gini"}, "MDL"),
        ("weather", "id3", {"gap_rows": "best-side"}, "two-way"),
        ("weather", "id3", {"class_weight": "yes"}, "CLASS=FACTOR"),
        ("weather", "id3", {"max_leaves": 0}, "at least 1"),
    ],
)
def test_refusals(name, rules, changes, message):
    with pytest.raises(verify.InputError, match=message):
        verify.grow(name, rules, **changes)


def test_a_value_too_large_for_float32_is_refused():
    with pytest.raises(verify.InputError, match="too large for float32"):
        verify.grow(verify.load([[1], [1e39]], [0, 1]), "sklearn")


def test_j48_cuts_at_a_training_value():
    table = verify.load([[n] for n in (1, 2, 3, 4, 5, 9, 10, 11)], [0] * 5 + [1] * 3)
    assert leaves(verify.grow(table, "j48")) == ["x0≤5", "x0>5"]
    assert leaves(verify.grow(table, "j48", train=[1, 2, 3, 6, 7, 8])) == ["x0≤3", "x0>3"]


def in_floats(weight, errors, confidence):
    if errors < 1:
        base = weight * (1 - confidence ** (1 / weight))
        return errors + base + errors * (in_floats(weight, 1, confidence) - 1 - base)
    if errors + 0.5 >= weight:
        return max(weight, errors)
    z, f = NormalDist().inv_cdf(1 - confidence), (errors + 0.5) / weight
    spread = sqrt(f / weight - f * f / weight + z * z / (4 * weight**2))
    return weight * (f + z * z / (2 * weight) + z * spread) / (1 + z * z / weight)


@pytest.mark.parametrize("confidence", ["1/4", "1/10", "1/2", "1/1000000"])
@pytest.mark.parametrize(
    ("weight", "errors"),
    [(1, 0), (6, 0), (16, 1), ("17/3", "2/3"), ("7/5", 1), (900, 300), ("1/900", 0)],
)
def test_error_estimates(weight, errors, confidence):
    arguments = Fraction(weight), Fraction(errors), Fraction(confidence)
    bounds = leaf_estimate(*arguments).bounds
    assert float(bounds.low) == pytest.approx(in_floats(*map(float, arguments)), rel=1e-9)
    assert 0 <= bounds.high - bounds.low < 1e-20


def test_the_quantile_is_enclosed():
    from sympy import Rational, erfinv, sqrt

    z, true = normal_quantile(Fraction(1, 4)), (sqrt(2) * erfinv(Rational(1, 2))).evalf(50)
    assert Rational(z.low) < true < Rational(z.high)


def test_a_rational_estimate_rounds_on_its_boundary():
    assert str(rounded(leaf_estimate(Fraction(1, 2), 0, Fraction(1, 4)).bounds, 4)) == "0.4688"


def test_growth_is_judged_apart_from_pruning():
    table = verify.load(*NOISY)
    unpruned = verify.grow(table, "j48", error_pruning=False).to_json()
    assert unpruned != verify.grow(table, "j48").to_json()
    judgement = verify.judge(unpruned, table, "j48")
    assert judgement.ok
    assert [f.reason for f in judgement.remarks[0].findings[1:]] == ["not-pruned"]
    assert "error_pruning" in causes(judgement)
    assert verify.judge(unpruned, table, "j48", error_pruning=False, strict=True).ok
    stump = verify.judge({"label": "否"}, "watermelon-2.0", "j48").failures[0].findings[0]
    assert (stump.aspect, stump.reason) == ("pruning", "over-pruned")


def test_a_tree_that_outgrows_its_rows_is_refused(monkeypatch):
    rng = Random(0)
    X = [[rng.choice([None, rng.random()]) for _ in range(3)] for _ in range(12)]
    table = verify.load(X, [n % 2 for n in range(12)])
    monkeypatch.setattr(node_limit, "MAX_EXTRA_SPLITS", 0)
    with pytest.raises(verify.LimitError, match="passes 12 splits"):
        verify.grow(table)
    assert verify.grow(table, min_weight=2).root.children


def test_a_rule_that_may_be_absent_can_be_switched_off():
    assert rule_set("j48", many_values="none").many_values is None
