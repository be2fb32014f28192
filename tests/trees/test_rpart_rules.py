"""The rpart rule set without R. Its trees are compared with R's own in tests/peers."""

import pickle
from fractions import Fraction

import pytest

import verify
from tests.peers.rpart_models import random_problem
from verify.trees.builder import grow_nodes, grow_plainly
from verify.trees.nodes import Position
from verify.trees.rules import rule_set
from verify.trees.training_rows import root_sample

SMALL = {"min_split_rows": 2, "min_leaf_rows": 1}


def leaves(tree):
    return [position for position in tree.root.walk() if not position.children]


def test_cp_is_not_weakest_link_pruning():
    """R keeps only the root here, though five leaves cost 34.1 against its 34.72."""
    table = verify.load([[x] for x in range(1, 7)], [0, 5, 0, 1, 5, 1])
    tree = verify.grow(table, "rpart", criterion="squared-error", cp=0.24, **SMALL)
    assert len(leaves(tree)) == 1
    assert "untried" in {step.outcome for step in tree.trimming.steps}
    alpha = Fraction(24, 100) * 28 / 6
    assert len(leaves(verify.grow(table, "cart-regression", ccp_alpha=alpha))) == 5


def test_a_measurement_is_a_regression_unless_the_criterion_is_named():
    assert verify.grow("hours-played", "rpart").rules.criterion == "squared-error"
    assert verify.grow("weather", "rpart").rules.criterion == "gini"
    with pytest.raises(verify.InputError, match="measurement"):
        verify.grow("hours-played", "rpart", criterion="gini")


def test_a_value_at_the_cut_goes_up():
    tree = verify.grow(([[1], [3]], ["low", "high"]), "rpart", **SMALL)
    assert (tree.predict([2]).label, tree.predict([2]).paths) == ("high", (("x0≥2",),))


@pytest.mark.parametrize(
    ("use", "rows", "label"),
    [(2, [(0, 1, 2, 3, 7, 8), (4, 5, 6, 9)], "b"), (1, [(0, 1, 2, 3, 7), (4, 5, 6, 9)], "b"),
     (0, [(0, 1, 2, 3), (4, 5, 6)], "a")],
)  # fmt: skip
def test_rows_follow_a_surrogate_and_then_the_majority(use, rows, label):
    first = [1, 2, 3, 4, 5, 6, 7, None, None, None]
    second = [1, 1, 9, 1, 9, 9, 9, 1, None, 9]
    third = [0] * 10
    table = verify.load(list(zip(first, second, third, strict=True)), list("aaaabbbbaa"))
    tree = verify.grow(table, "rpart", max_depth=1, use_surrogates=use, **SMALL)
    tree = pickle.loads(pickle.dumps(tree))
    assert [tuple(leaf.sample.rows) for leaf in leaves(tree)] == rows
    assert tree.predict({"x1": 9}).label == label


def test_a_minimum_size_can_hide_the_best_subset():
    """By mean the order is a, b, c, and only {b} against {a, c} has two rows on each side."""
    table = verify.load([["a"], ["b"], ["b"], ["c"]], [0, 1, 1, 10])
    settings = {"criterion": "squared-error", "min_split_rows": 2, "min_leaf_rows": 2}
    assert len(leaves(verify.grow(table, "rpart", **settings))) == 1
    assert len(leaves(verify.grow(table, "rpart", nominal_splits="subsets", **settings))) == 2


def test_the_fast_paths_grow_the_same_tree(tmp_path):
    import numpy  # noqa: F401  (once it is imported, small tables take the bulk path)

    for seed in range(40):
        problem = random_problem(seed)
        table = problem.save(tmp_path)
        criterion = {"criterion": "squared-error"} if problem.regression else {}
        rules = rule_set("rpart", **problem.overrides(), **criterion)
        trees = (
            Position(grow(root, rules), rules, root)
            for grow in (grow_nodes, grow_plainly)
            for root in [root_sample(table, rules)]
        )
        fast, plain = ([(p.path(), p.node.label) for p in root.walk()] for root in trees)
        assert fast == plain


@pytest.mark.parametrize(
    "setting", [{"max_depth": None}, {"nominal_splits": "multiway"}, {"use_surrogates": 3}], ids=str
)
def test_settings_that_rpart_cannot_have_are_refused(setting):
    with pytest.raises(verify.InputError, match=next(iter(setting))):
        rule_set("rpart", **setting)
