"""The fast paths on a numeric target, against the plain one."""

import os
import random
from fractions import Fraction

import numpy as np
import pytest

import verify
from tests.speed.tables import outline, random_rules, random_table
from verify.data.table import Continuous
from verify.trees.builder import grow_plainly
from verify.trees.fast import batch, builder, runs, scope
from verify.trees.fast.cut_scan import COSTS, CutScan
from verify.trees.fast.splitter import BatchSplitter, decide_alone
from verify.trees.nodes import Position
from verify.trees.rules import rule_set
from verify.trees.splitter import decide, early_stop
from verify.trees.training_rows import root_sample

SEEDS = int(os.environ.get("SEEDS", 1))
"""A factor on the number of tables, for a longer run."""
LEAST_SQUARES = ["squared-error", "mse", "variance"]


def random_targets(chance, rows):
    """Rich in ties; some lie far from 0, and some differ by less than floats can tell."""
    offset = chance.choice([0, 0, 0, 10**9, Fraction(1, 3**40)])
    step = chance.choice([1, 1, Fraction(1, 10), Fraction(1, 3**30), Fraction(1, 10**400), 10**12])
    trace = chance.choice([0, 0, Fraction(1, 10**25)])
    values = chance.choice([2, 4, 1000])
    return Continuous.of(
        "y",
        [
            Fraction(offset + step * (chance.randrange(values) + trace * chance.randrange(2)))
            for _ in range(rows)
        ],
    )


def case(seed, criteria, can, most_rows=25):
    chance = random.Random(seed)
    table = random_table(chance, most_rows=most_rows)
    while True:
        try:
            rules = rule_set(
                random_rules(chance, ("id3", "cart", "sklearn")),
                criterion=chance.choice(criteria),
                variance=chance.choice(["population", "sample"]),
            )
        except verify.InputError:
            continue
        rules = rule_set(rules, min_cv=chance.choice([0, 0, 0, "1/3"]))
        if hasattr(rules.scoring, "reg_lambda"):
            penalties = [0, 1, "1/3", 20]
            rules = rule_set(
                rules, reg_lambda=chance.choice(penalties), reg_alpha=chance.choice(penalties)
            )
        sample = root_sample(table, rules, targets=random_targets(chance, len(table)))
        if can(sample, rules):
            return sample, rules


def splitting_nodes(sample, rules):
    for position in Position(grow_plainly(sample, rules), rules, sample).walk():
        if not early_stop(position.sample, rules, position.depth):
            used = {test.column.name for test, _ in position.steps()}
            yield position.sample, rules, position.depth, used


@pytest.mark.parametrize("pieces", [False, True])
def test_the_bulk_path_grows_the_same_tree(pieces, monkeypatch):
    for module in (batch, runs) * pieces:
        monkeypatch.setattr(module, "ENTRIES", 16)
    for seed in range(pieces, 100 * SEEDS, 2):
        sample, rules = case(seed, LEAST_SQUARES, scope.bulk_can_divide)
        assert outline(builder.grow(sample, rules)) == outline(grow_plainly(sample, rules)), seed


def test_a_bulk_decision_is_the_same_in_every_field():
    for seed in range(20 * SEEDS):
        for node in splitting_nodes(*case(seed, LEAST_SQUARES, scope.bulk_can_divide)):
            assert decide_alone(*node) == decide(*node), seed


@pytest.mark.parametrize("criterion", [criterion.name for criterion in COSTS])
def test_a_scan_keeps_every_best_cut(criterion):
    for seed in range(15 * SEEDS):
        found = case(seed, [criterion], lambda _, rules: scope.scan_can(rules), most_rows=14)
        for node in splitting_nodes(*found):
            assert decide(*node, CutScan(*node[:2])) == decide(*node), seed


def test_bounds_hold_the_exact_scores(monkeypatch):
    split, checked = builder._Growth._split, []

    def check(growth, nodes):
        lists, rules = BatchSplitter(nodes).lists, nodes.frame.rules
        for node in range(len(nodes)):
            sample = growth._sample(nodes, node)
            low, high = nodes.true_impurity().at(node)
            assert Fraction(low) <= rules.scoring.impurity(sample.statistics) <= Fraction(high)
            for candidate in decide(sample, rules).candidates:
                scores = lists.score.at(sample.table.position(candidate.attribute))
                low, high = nodes.unscaled(scores).at(node)
                assert Fraction(low) <= candidate.score <= Fraction(high)
                checked.append(high - low < 1e-9 * high)
        return split(growth, nodes)

    monkeypatch.setattr(builder._Growth, "_split", check)
    for seed in range(30 * SEEDS):
        rules = rule_set(criterion=LEAST_SQUARES[seed % 3])
        table = random_table(chance := random.Random(seed), most_rows=20)
        builder.grow(root_sample(table, rules, targets=random_targets(chance, len(table))), rules)
    assert sum(checked) > 100


@pytest.mark.parametrize("dtype", ["float64", "float32", "int64"])
@pytest.mark.parametrize("weighted", [False, True])
def test_arrays_of_every_kind(dtype, weighted):
    chance = np.random.default_rng(0)
    X, y = chance.random((70, 3)), (chance.normal(size=70) * 9).astype(dtype)
    X[chance.random(X.shape) < 0.1] = np.nan
    y += 2**55 * (dtype == "int64" and weighted)
    rules = rule_set("sklearn", criterion="mse")
    sample = root_sample(verify.load(X, y, weights=chance.random(70) if weighted else None), rules)
    assert outline(builder.grow(sample, rules)) == outline(grow_plainly(sample, rules))


def test_two_cuts_closer_than_floats_can_tell():
    for last, threshold in ((0, 100), (Fraction(-1, 10**30), 200), (Fraction(1, 10**30), 100)):
        y = [0] * 100 + [1] * 100 + [0] * 99 + [last]
        tree = verify.grow(([[x] for x in range(300)], y), "cart-regression", max_depth=1)
        assert tree.nodes.test.threshold == threshold - Fraction(1, 2)
        assert len(tree.root.decision.winner.splits) == 1 + (not last)
