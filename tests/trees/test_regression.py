"""Regression trees against published figures, and against a brute force in plain fractions."""

import json
import pickle
import random
from collections import Counter
from fractions import Fraction
from itertools import pairwise

import pytest

import verify
from tests.trees import brute_force
from tests.trees.brute_force import random_rows, table_of
from verify.formulas.evaluation import value_of
from verify.trees.quantities import REGRESSION_NODE_MEASURES, REGRESSION_SPLIT_MEASURES, Quantity
from verify.trees.splitter import Stop
from verify.trees.working import regression_working, split_working


def digits(value, places):
    return f"{verify.exact.exact(value):.{places}f}"


def test_li_hang_exercise_5_2():
    root = verify.grow("li-hang-5.2", "cart-regression").root
    assert [p.test.threshold for p in (root, *root.children)] == [5.5, 3.5, 7.5]
    assert [child.label for child in root.children] == [Fraction("5.06"), Fraction("8.176")]
    assert root.split.measure(Quantity.SPLIT_SQUARED_ERROR, root.rules) == Fraction("3.35872")


def test_li_hang_example_8_2():
    model = verify.boost("li-hang-8.2", 6)
    assert [r.tree.root.test.threshold for r in model.rounds] == [6.5, 3.5, 6.5, 4.5, 6.5, 2.5]
    losses = ["1.9300", "0.8007", "0.4780", "0.3056", "0.2289", "0.1722"]
    assert [digits(loss, 4) for loss in model.losses] == losses
    steps = ["5.63", "5.63", "5.82", "6.55", "6.82", "6.82", "8.95", "8.95", "8.95", "8.95"]
    assert [digits(model.predict([x]), 2) for x in range(1, 11)] == steps
    assert model.evaluate().loss == model.losses[-1]
    assert model.evaluate(rounds=2).loss == model.losses[1]
    cut = verify.grow("li-hang-8.2", "cart-regression", force="x<=2.5").root
    assert digits(cut.split.measure(Quantity.SPLIT_SQUARED_ERROR, cut.rules), 3) == "12.083"
    assert value_of(model.rounds[1].loss_working()) == model.losses[1]
    assert len(verify.boost("li-hang-8.2", 50, until="0.2").rounds) == 6
    assert model.rounds[1].tree.evaluate().squared_error == model.losses[1]
    by_hand = verify.boost("li-hang-8.2", 6, leaf_places=2).losses
    assert [digits(loss, 2) for loss in by_hand] == ["1.93", "0.79", "0.47", "0.30", "0.23", "0.17"]


def test_boosting_agrees_with_scikit_learn():
    from sklearn.ensemble import GradientBoostingRegressor

    chance = random.Random(0)
    X = [[chance.randrange(1000)] for _ in range(40)]
    y, weights = [chance.random() for _ in X], [chance.randint(1, 3) for _ in X]
    peer = GradientBoostingRegressor(n_estimators=5, max_depth=2).fit(X, y, weights)
    ours = verify.boost((X, y, weights), 5, learning_rate=0.1, start="mean", max_depth=2)
    assert [float(ours.predict(row)) for row in X] == pytest.approx(peer.predict(X))


@pytest.mark.parametrize("way", ["share", "best-side", "surrogates"])
def test_boosting_with_missing_values(way):
    model = verify.boost(([[x, 0] for x in (1, 2, None, 4, 5)], [1, 2, 9, 7, 6]), 3, gap_rows=way)
    assert model.evaluate().loss == model.losses[-1]


def test_hours_played():
    tree = verify.grow("hours-played", "sdr", min_cv="0.1", min_split_rows=4)
    scores = [digits(c.score, 4) for c in tree.root.decision.candidates]
    assert scores == ["1.6622", "0.4797", "0.2723", "0.2821"]
    assert digits(tree.rules.scoring.impurity(tree.sample.statistics), 4) == "9.3211"
    overcast = tree.root.children[1]
    assert (overcast.label, overcast.decision.stop) == (Fraction("46.25"), Stop.PURE_ENOUGH)
    record = json.loads(tree.to_json())["tree"]
    assert record["label"] == "557/14"
    assert record["scores"]["outlook"]["value"].startswith("1.6621")


@pytest.mark.parametrize("rules", ["id3", "c45", "cart"])
def test_a_measurement_is_not_taken_for_classes(rules):
    with pytest.raises(verify.InputError, match=r"cart-regression.*sdr.*--nominal y"):
        verify.grow("li-hang-5.2", rules)
    insisted = verify.grow(verify.load("li-hang-5.2", nominal="y"), rules)
    assert isinstance(insisted.root.label, str)


def test_rules_of_the_other_task_are_refused():
    with pytest.raises(verify.InputError, match="error_pruning is a rule for classes"):
        verify.grow("hours-played", "sdr", error_pruning=True)
    with pytest.raises(verify.InputError, match="min_cv is a rule for regression"):
        verify.grow("weather", min_cv=1)
    with pytest.raises(verify.InputError, match="no accuracy"):
        _ = verify.grow("hours-played", "sdr").evaluate().accuracy
    with pytest.raises(verify.InputError, match="negative"):
        verify.grow(([[1], [2]], [-1, 3]), "cart-regression", criterion="poisson")


@pytest.mark.parametrize("criterion", brute_force.CRITERIA)
def test_every_node_agrees_with_brute_force(criterion):
    seen = sum((brute_force.check_case(seed, criterion) for seed in range(30)), Counter())
    assert seen["nodes"] > 150


@pytest.mark.parametrize("variance", ["population", "sample"])
def test_every_working_gives_its_value(variance):
    chance = random.Random(1)
    long = [row for _ in range(5) for row in random_rows(chance)]
    for rows in (long, *(random_rows(chance) for _ in range(6))):
        root = verify.grow(table_of(rows), "sdr", variance=variance, criterion="poisson").root
        workings = [
            regression_working(quantity, root.sample.statistics, root.rules)
            for quantity in (*REGRESSION_NODE_MEASURES, Quantity.IMPURITY)
        ]
        workings += [
            split_working(quantity, candidate.split, root.rules)
            for quantity in (*REGRESSION_SPLIT_MEASURES, Quantity.IMPURITY_DECREASE)
            for candidate in root.decision.candidates
        ]
        assert all(value_of(working.definition) == working.value for working in workings)


def test_a_missing_value_averages_the_leaves():
    tree = verify.grow(([[1], [2], [3]], [10, 10, 40]), "cart-regression")
    assert tree.predict([None]).label == 20
    assert pickle.loads(pickle.dumps(tree)).predict([3]).label == 40


def test_hold_out_pruning_by_squared_error():
    x, y = [1, 2, 3, 4, 1, 2, 3, 4], [0, 2, 10, 14, 1, 1, 10, 13]
    tree = verify.grow(([[v] for v in x], y), "cart-regression", train=[1, 2, 3, 4])
    assert tree.evaluate().squared_error == 3
    for method in ("pre", "post", "cost-complexity"):
        pruned = tree.prune(method)
        assert [pruned.predict([v]).label for v in range(1, 5)] == [1, 1, 10, 14]
        assert pruned.evaluate().mean_squared_error == Fraction(1, 4)


def test_losses_never_rise():
    losses = verify.boost("hours-played", 8, learning_rate="1/2").losses
    assert all(later < earlier for earlier, later in pairwise(losses))


def test_boosting_is_evaluated_on_the_rows_held_out():
    model = verify.boost(([[1], [2], [1], [2]], [0, 10, 1, 13]), 1, train=[1, 2])
    assert model.evaluate().residuals == (1, 3)
    assert repr(model.evaluate([1, 4])) == "<Evaluation: 2 rows, mean_squared_error 4.5000>"
    assert repr(model.rules) == "<Rules cart-regression, max_depth=1>"


def test_rpart_boosts_by_least_squares():
    model = verify.boost("li-hang-8.2", 1, "rpart", max_depth=1, min_split_rows=2, min_leaf_rows=1)
    assert digits(model.losses[0], 4) == "1.9300"


@pytest.mark.parametrize("places", [-1, "2", 0.5])
def test_leaves_are_rounded_to_whole_places(places):
    with pytest.raises(verify.InputError, match="leaf_places must be a whole number"):
        verify.boost("li-hang-8.2", 2, leaf_places=places)
