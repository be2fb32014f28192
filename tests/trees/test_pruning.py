"""Cost complexity and the books' pessimistic estimates."""

import random
from fractions import Fraction
from itertools import product

import pytest

import verify
from tests.peers import sklearn_paths
from tests.speed.tables import outline, random_table
from verify.formulas.evaluation import value_of
from verify.trees.prediction import evaluate
from verify.trees.pruning.confidence import rounded
from verify.trees.pruning.pessimistic import combined_limit, upper_limit


def leaves_table(*leaves):
    """Each leaf is its cells and then its two class counts."""
    rows = [(cells, label) for *cells, a, b in leaves for label in "a" * a + "b" * b]
    return verify.load([cells for cells, _ in rows], [label for _, label in rows])


def ml_wiki():
    table = leaves_table((1, 4, 0), (2, 0, 6), (3, 4, 0), (4, 0, 2))
    return verify.grow(table, "cart", force="x0>1.5, x0>2.5: x0")


def test_the_ml_wiki_sequence():
    path = ml_wiki().pruning_path("errors")
    links = path.subtrees[0].links
    assert [link.strength for link in links] == [Fraction(1, 6), Fraction(1, 8), Fraction(1, 8)]
    assert path.subtrees[0].weakest == links[1:]
    assert [(t.alpha * 8, t.leaves) for t in path.subtrees] == [(0, 4), (1, 2), (2, 1)]
    singly = ml_wiki().pruning_path("errors", ties="one-by-one")
    assert [(t.alpha * 8, t.leaves) for t in singly.subtrees] == [(0, 4), (1, 3), (1, 2), (2, 1)]
    assert ml_wiki().pruning_path("errors", summed=True).alphas == (0, 2, 4)


@pytest.mark.parametrize("seed", range(2 * len(sklearn_paths.CRITERIA)))
def test_alphas_are_those_of_scikit_learn(seed):
    assert sklearn_paths.check_case(seed)["alphas"] > 2


def all_subtrees(position):
    """Training errors and leaves of every way to prune."""
    found = {(position.sample.weight - max(position.sample.counts), 1)}
    if position.children:
        for parts in product(*map(all_subtrees, position.children)):
            found.add(tuple(map(sum, zip(*parts, strict=True))))
    return found


@pytest.mark.parametrize("seed", range(25))
def test_each_subtree_is_the_smallest_of_least_cost(seed):
    table = random_table(random.Random(seed), most_rows=16)
    rules = {"rules": ["id3", "cart"][seed % 2], "max_depth": 3, "ccp_risk": "errors"}
    tree = verify.grow(table, **rules)
    path, ways = tree.pruning_path(), all_subtrees(tree.root)
    for alpha in {a.as_fraction() + step for a in path.alphas for step in (0, Fraction(1, 999))}:
        best = min((Fraction(errors, tree.sample.weight) + alpha * n, n) for errors, n in ways)
        assert (path.at(alpha).cost(alpha), path.at(alpha).leaves) == best
        if alpha:
            pruned = verify.grow(table, ccp_alpha=alpha, **rules)
            assert outline(pruned.nodes) == outline(path.at(alpha).nodes)
    cases = [*map(table.case, range(len(table)))]
    losses = tuple(evaluate(path.grown, cases, subtree).loss for subtree in path.subtrees)
    assert path.select(cases).losses == losses


@pytest.mark.parametrize("risk", ["errors", "impurity"])
@pytest.mark.parametrize("summed", [False, True])
@pytest.mark.parametrize(
    "grown",
    [("watermelon-2.0a", "id3"), ("hours-played", "sdr"), ("li-hang-5.2", "cart-regression")],
)
def test_workings_give_the_links(grown, summed, risk):
    path = verify.grow(*grown, max_depth=2).pruning_path(risk, summed=summed)
    for subtree, following in zip(path.subtrees, path.subtrees[1:], strict=False):
        assert all(value_of(link.working) == link.strength for link in subtree.links)
        assert subtree.weakest[0].strength == following.alpha


@pytest.mark.parametrize(("z", "as_leaf"), [(None, "2.476"), ("0.6925", "2.507")])
def test_quinlans_voting_subtree(z, as_leaf):
    table = leaves_table(("n", 6, 0), ("y", 9, 0), ("u", 0, 1))
    tree = verify.grow(table, "c45", error_pruning=True, z=z)
    (step,) = tree.trimming.steps
    assert str(rounded(step.as_subtree.bounds, 3)) == "3.273"
    assert str(rounded(step.as_leaf.bounds, 3)) == as_leaf
    assert not tree.root.children
    assert as_leaf in str(verify.derive(table, "c45", error_pruning=True, z=z))


def test_settings_that_would_do_nothing_or_lack_a_proof_are_refused():
    with pytest.raises(verify.InputError, match="risk is for cost-complexity"):
        verify.grow("weather").prune("post", risk="errors")
    with pytest.raises(verify.InputError, match=r"z must be from 0 to 4\.75"):
        verify.grow("weather", error_pruning=True, z=5)


def test_tans_half_an_error_a_leaf():
    table = leaves_table(("p", 8, 4), ("q", 3, 4), ("r", 4, 1), ("s", 5, 1))
    tree = verify.grow(table, pessimistic="tan")
    (step,) = tree.trimming.steps
    assert (step.as_leaf.value, step.as_subtree.value) == (Fraction(21, 60), Fraction(11, 30))
    assert value_of(step.as_subtree) == Fraction(11, 30)
    assert not tree.root.children
    assert verify.grow(table, pessimistic="tan", leaf_penalty="0.3").root.children


def test_witten_and_franks_normal_approximation():
    z = Fraction("0.69")
    limits = [upper_limit((4, 2), z), upper_limit((1, 1), z)]
    limits += [combined_limit([(4, 2), (1, 1), (4, 2)], z), upper_limit((9, 5), z)]
    assert [f"{limit.value:.2f}" for limit in limits] == ["0.47", "0.72", "0.51", "0.45"]
    assert all(value_of(limit) == limit.value for limit in limits)
    table = leaves_table(("none", 4, 2), ("half", 1, 1), ("full", 4, 2))
    (step,) = verify.grow(table, pessimistic="witten-frank").trimming.steps
    assert step.pruned
    assert (step.as_subtree.value, step.as_leaf.value) == (limits[2].value, limits[3].value)


@pytest.mark.parametrize("estimate", ["tan", "witten-frank"])
def test_each_step_follows_its_own_figures(estimate):
    outcomes = set()
    for seed in range(12):
        table = random_table(random.Random(seed), most_rows=20)
        for step in verify.grow(table, "cart", pessimistic=estimate, max_depth=3).trimming.steps:
            assert step.pruned == (step.as_leaf.value <= step.as_subtree.value)
            outcomes.add(step.pruned)
    assert outcomes == {True, False}
