"""The judge with a fast path's help against the judge alone, on trees in any form."""

import random
from dataclasses import fields, replace

import pytest

import verify
from tests.speed.tables import random_rules, random_table
from verify.oracle import causes, judgement
from verify.oracle.importers import read_tree
from verify.oracle.layout import Layout
from verify.trees.fast import best_splits_of, bitsets, scope
from verify.trees.rules import rule_set
from verify.trees.splitter import Candidate, Decision, decide
from verify.trees.training_rows import root_sample

SEEDS = 30
_PRUNING = [{}, {}, {"ccp_alpha": "1/50"}, {"max_leaves": 4}, {"collapse": True}]


def cells_worth_numpy(monkeypatch, cells):
    monkeypatch.setattr(scope, "_CELLS_WORTH_NUMPY", cells)
    monkeypatch.setattr(scope, "_CELLS_WORTH_IMPORTING_NUMPY", cells)


def case(seed):
    """A tree and the rules to hold it to, which half the time are not those that it grew by."""
    chance = random.Random(seed)
    if seed % 3:
        table, rules = random_table(chance, most_rows=30), random_rules(chance)
        rules = rule_set(rules, **chance.choice(_PRUNING))
    else:
        table = random_table(chance, nominal=1, complete=True)
        rules = random_rules(chance, ("id3", "c45"))
    grown_by = rules if seed % 2 else replace(random_rules(chance), class_weight=rules.class_weight)
    return verify.grow(table, grown_by), rules


def contents(record):
    """Without regard to the classes that hold them."""
    if isinstance(record, Decision | Candidate):
        return [contents(getattr(record, field.name)) for field in fields(record)]
    return list(map(contents, record)) if isinstance(record, tuple) else record


def test_a_proved_decision_is_the_same_in_every_field(monkeypatch):
    cells_worth_numpy(monkeypatch, 0)
    kinds = set()
    for seed in range(2 * SEEDS):
        tree, rules = case(seed)
        root = root_sample(tree.table, rules)
        layout = Layout(read_tree(tree, tree.table), root, rules)
        for index, best in best_splits_of(root, rules, layout.fork, layout.sample).items():
            place = layout.site(index)
            proved = best.decision(place.sample, place.depth, place.used)
            plain = decide(place.sample, rules, place.depth, place.used)
            assert contents(proved) == contents(plain), seed
            kinds.add(plain.stop or min(len(plain.tied), 2))
    assert kinds >= {1, 2, "no-candidate", "no-gain"}


@pytest.mark.parametrize("first", [0, SEEDS])
def test_every_finding_is_the_same(first, monkeypatch):
    monkeypatch.setattr(causes, "MAX_EXPLAINED_CELLS", 0)  # causes change no verdict
    verdicts = set()
    for seed in range(first, first + SEEDS):
        tree, rules = case(seed)
        with monkeypatch.context() as fast:
            cells_worth_numpy(fast, 0)
            helped = verify.judge(tree, tree.table, rules)
        with monkeypatch.context() as plain:
            cells_worth_numpy(plain, 10**9)
            plain.setattr(bitsets, "can_grow", lambda sample, rules: False)
            plain.setattr(judgement, "best_splits_of", lambda *given: {})
            alone = verify.judge(tree, tree.table, rules)
        assert [n.findings for n in helped.nodes] == [n.findings for n in alone.nodes], seed
        verdicts |= {node.verdict for node in alone.nodes}
    assert verdicts >= {"best", "tied", "wrong"}


def test_equal_cuts_at_a_large_node_tie_under_a_tolerance():
    X, y = [[value] for value in range(300)], ["a"] * 100 + ["b"] * 100 + ["a"] * 100
    table = verify.load(X, y)
    tree = verify.grow(table, "j48")
    assert verify.judge(tree, table).nodes[0].verdict == "tied"
