"""What is decided on bounded weights, against exact weights and against brute force."""

import random
from fractions import Fraction

import pytest

import verify
from tests.speed.tables import outline, random_table
from verify.trees import weight_bounds
from verify.trees.pruning import error_based
from verify.trees.pruning.confidence import estimate_bounds, leaf_estimate
from verify.trees.pruning.subtrees import collapse
from verify.trees.splitter import majority
from verify.trees.weight_bounds import WeightBounds

ONE = 1 << weight_bounds.BITS


def gappy_tables(count):
    tables = (random_table(random.Random(seed)) for seed in range(10**6))
    gappy = (
        table for table in tables if any(column.missing_count() for column in table.attributes)
    )
    return [next(gappy) for _ in range(count)]


def test_rough_counts_hold_the_exact_ones_closely():
    inexact = 0
    for table in gappy_tables(30):
        positions = list(verify.grow(table, min_weight="1/2").root.walk())
        bounds = [position.sample.count_bounds for position in positions]
        for position, counts in zip(positions, bounds, strict=True):
            for (low, high), count in zip(counts, position.sample.counts, strict=True):
                assert low <= count * ONE <= high < low + (ONE >> 100)
                inexact += low < high
    assert inexact > 100


@pytest.mark.parametrize("confidence", [Fraction(1, 10**6), Fraction(1, 4), Fraction(1, 2)])
def test_a_estimate_bounds_holds_the_estimates_of_all_weights_in_its_bounds(confidence):
    chance, reach = random.Random(0), Fraction(1, 64)
    for _ in range(60):
        weight = Fraction(chance.randrange(1, chance.choice([16, 400])), 8)
        errors = Fraction(chance.randrange(int(8 * weight)), 8)
        around = (
            WeightBounds(WeightBounds.of(max(0, x - reach)).low, WeightBounds.of(x + reach).high)
            for x in (weight, errors)
        )
        low, high = estimate_bounds(*around, confidence)
        true = leaf_estimate(weight + reach * chance.choice([-1, 1]), errors + reach, confidence)
        assert low <= true.bounds.low * ONE <= true.bounds.high * ONE <= high


def test_c45_prunes_as_it_does_on_exact_weights(monkeypatch):
    outcomes = set()
    for table in gappy_tables(40):
        settings = {"collapse": True, "error_pruning": True, "min_weight": 1}
        quick = verify.grow(table, "c45", **settings)
        with monkeypatch.context() as exactly:
            exactly.setattr(WeightBounds, "at_least", lambda self, value: None)
            exactly.setattr(
                error_based, "_label", lambda s, rules: majority(s.counts, s.table, rules)
            )
            assert outline(verify.grow(table, "c45", **settings).nodes) == outline(quick.nodes)
        outcomes |= {getattr(step, "outcome", None) for step in quick.trimming.steps}
    assert outcomes >= {"keep", "leaf", "raise"}


def plain_label(tree, row):
    """From the books: share the row out, and let each leaf vote with its class shares."""
    ends, pending = [], [(tree.root, 1)]
    while pending:
        position, share = pending.pop()
        code = position.test.column.codes[row] if position.children else None
        if code == -1:
            sizes = position.split.sizes
            parts = zip(position.children, sizes, strict=True)
            pending += [
                (child, share * Fraction(size, sum(sizes))) for child, size in parts if size
            ]
        elif code is None:
            ends.append((position, share))
        else:
            pending.append((position.children[position.test.branch_of(code)], share))
    votes = [0] * len(tree.table.target.values)
    for position, share in ends:
        sample = position.sample if position.sample.rows else position.parent.sample
        for code, count in enumerate(sample.counts):
            votes[code] += share * Fraction(count, sample.weight)
    label = ends[0][0].node.label if len(ends) == 1 else votes.index(max(votes))
    return tree.table.target.values[label]


def test_votes_in_floats_give_the_exact_label():
    for table in gappy_tables(30):
        tree, rows = verify.grow(table, min_weight=1), range(len(table))
        found = tree.evaluate([row + 1 for row in rows]).predicted
        assert list(found) == [plain_label(tree, row) for row in rows]


@pytest.mark.parametrize(("extra", "label"), [(0, "a"), (Fraction(1, 10**30), "b")])
def test_a_vote_too_close_for_floats(extra, label):
    weights = [Fraction(1, 10), Fraction(2, 10), Fraction(3, 10) + extra]
    tree = verify.grow(verify.load([["p"], ["q"], ["r"]], ["a", "a", "b"], weights=weights))
    assert tree.predict({}).label == label


@pytest.mark.parametrize("method", ["pre", "post"])
def test_each_pruning_step_shows_the_whole_tree_as_it_then_stood(method):
    steps = 0
    for table in gappy_tables(12):
        if len(table) < 6 or table.weights:
            continue
        tree = verify.grow(table, train=range(1, len(table), 2), min_weight="1/2")
        pruned = tree.prune(method, on_equal=True)
        rows = [int(case.id) - 1 for case in pruned.pruning.before.cases]
        leaves = set(tree.root.walk() if method == "pre" else ())
        for step in pruned.pruning.steps:
            both = (
                (leaves | {step.position}, step.as_leaf),
                (leaves - {step.position}, step.as_split),
            )
            for collapsed, shown in both:
                stood = type(tree)(tree.sample, tree.rules, collapse(tree.root, collapsed))
                assert list(shown.predicted) == [plain_label(stood, row) for row in rows]
            rise = step.as_split.accuracy - step.as_leaf.accuracy
            assert step.split == (rise >= 0 if method == "pre" else rise > 0)
            leaves, steps = both[step.split][0], steps + 1
    assert steps > 10
