"""The fast paths against the plain one, which scores every split exactly."""

import random
from dataclasses import dataclass, fields
from fractions import Fraction

import numpy as np
import pytest

import verify
from tests.speed.tables import outline, random_rules, random_table
from verify.data.table import Continuous, Nominal, Table
from verify.trees.builder import grow_nodes, grow_plainly
from verify.trees.fast import batch, bitsets, runs, scope
from verify.trees.fast import builder as bulk
from verify.trees.fast.splitter import decide_alone
from verify.trees.nodes import Position
from verify.trees.rules import RULE_SETS, Rules, rule_set
from verify.trees.splitter import decide, early_stop
from verify.trees.training_rows import root_sample


def assert_same_tree(table, rules, fast=bulk.grow, rows=None):
    plain = grow_plainly(root_sample(table, rules, rows), rules)
    assert outline(fast(root_sample(table, rules, rows), rules)) == outline(plain)


def case_for_bulk(seed, **shape):
    chance = random.Random(seed)
    table = random_table(chance, **shape)
    while not scope.bulk_can_divide(root_sample(table, rules := random_rules(chance)), rules):
        pass
    return table, rules


@pytest.mark.parametrize("first", range(0, 160, 40))
def test_any_table_under_any_rules(first):
    for seed in range(first, first + 40):
        assert_same_tree(*case_for_bulk(seed))


@pytest.mark.parametrize("seed", range(12))
def test_nodes_taken_in_several_pieces(seed, monkeypatch):
    for module in (batch, runs):
        monkeypatch.setattr(module, "ENTRIES", 16)
    assert_same_tree(*case_for_bulk(seed, most_rows=120))


def test_surrogates_send_the_rows_and_the_bulk_path_only_decides(monkeypatch):
    monkeypatch.setattr(scope, "_CELLS_WORTH_NUMPY", 0)
    for seed in range(20):
        rules = rule_set("rpart", min_split_rows=4, min_leaf_rows=1 + seed % 2)
        assert_same_tree(random_table(random.Random(seed)), rules, grow_nodes)


def test_some_rows_of_a_table():
    for seed in range(30):
        table, rules = case_for_bulk(seed)
        assert_same_tree(table, rules, rows=range(0, len(table), 2))


def test_small_nominal_tables():
    tried = 0
    for seed in range(500):
        chance = random.Random(seed)
        table = random_table(chance, nominal=1, complete=True)
        rules = random_rules(chance, ("id3", "c45", "weka-id3"))
        if bitsets.can_grow(root_sample(table, rules), rules):
            tried += 1
            assert_same_tree(table, rules, bitsets.grow, range(0, len(table), 1 + seed % 2))
    assert tried > 150


def test_a_decision_is_the_same_in_every_field():
    for seed in range(40):
        table, rules = case_for_bulk(seed, most_rows=25)
        sample = root_sample(table, rules)
        for position in Position(grow_plainly(sample, rules), rules, sample).walk():
            used = {test.column.name for test, _ in position.steps()}
            here = position.sample, rules, position.depth
            if not early_stop(*here):
                assert decide_alone(*here, used) == decide(*here, used)


@pytest.mark.parametrize("dtype", ["float64", "float32", "float16", "int64", "uint8"])
@pytest.mark.parametrize("rules", ["sklearn", "j48", "c45"])
def test_arrays_of_every_kind(dtype, rules):
    chance = np.random.default_rng(0)
    X = chance.integers(0, 200, (120, 3)).astype(dtype)
    if X.dtype.kind == "f":
        X = (X / np.array([7, 3e6, 1e5])).astype(dtype)  # neighbours about min_gap apart
        X[chance.random(X.shape) < 0.05] = np.nan
    elif dtype == "int64":
        X[:, 0] += 2**24  # float32 tells only every other one apart
        X[:, 1] += 2**54
    assert_same_tree(verify.load(X, chance.integers(0, 3, 120)), rule_set(rules))


def test_cuts_within_the_tolerance_of_each_other_at_a_large_node():
    for seed in range(6):
        chance = np.random.default_rng(seed)
        X = chance.random((300, 2))
        table = verify.load(X, X[:, 0] + chance.random(300) > 1)
        assert_same_tree(table, rule_set("j48", tolerance="1/200", max_depth=2))


@pytest.mark.parametrize(
    ("values", "weight"),
    [([1, 2, 10**400], 1), ([1, 2, 3], Fraction(1, 10**400)), ([1, 2, 3], 10**400)],
)
def test_numbers_that_no_float_holds(values, weight):
    column = Continuous.of("x", [Fraction(value) for value in values] * 400)
    table = Table((column,), Nominal.of("y", "abaaab" * 200), [1, weight] * 600)
    assert_same_tree(table, rule_set("id3"), grow_nodes)


def test_a_value_too_large_for_float32_is_refused_on_either_path():
    X = np.arange(2000.0)[:, None] * 1e36
    with pytest.raises(verify.InputError, match="too large for float32"):
        verify.grow(verify.load(X, np.arange(2000) % 2), "sklearn")


def test_the_bulk_path_knows_every_rule_of_today():
    """Otherwise a rule set would quietly become a hundred times slower."""
    assert {rule.name for rule in fields(Rules)} == scope._BULK_KNOWS
    sample = root_sample(verify.load("weather"), Rules())
    assert all(
        scope.bulk_can(sample, rules) or scope.scan_can(rules) for rules in RULE_SETS.values()
    )


def test_an_unknown_rule_sends_the_work_to_the_plain_path():
    @dataclass(frozen=True)
    class Later(Rules):
        novelty: bool = True

    sample = root_sample(verify.load("weather"), Rules())
    assert bitsets.can_grow(sample, Rules())
    assert not bitsets.can_grow(sample, rule_set(min_weight=2))
    assert not bitsets.can_grow(sample, Later())
    assert not scope.bulk_can(sample, Later())
