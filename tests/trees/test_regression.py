"""Regression trees against published figures, and against a brute force in plain fractions."""

import json
import pickle
import random
from fractions import Fraction
from itertools import combinations, pairwise

import mpmath
import pytest

import verify
from verify.formulas.evaluation import value_of
from verify.trees.criteria import CRITERIA
from verify.trees.quantities import REGRESSION_NODE_MEASURES, REGRESSION_SPLIT_MEASURES, Quantity
from verify.trees.splitter import Stop
from verify.trees.working import regression_working, split_working

REGRESSION = [name for name, criterion in CRITERIA.items() if criterion.regression]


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
    steps = [(2.5, "5.63"), (3.5, "5.82"), (4.5, "6.55"), (6.5, "6.82"), (None, "8.95")]
    assert [(end, digits(value, 2)) for end, value in model.pieces()] == steps
    assert model.evaluation(map(model.table.case, range(10))).loss == model.losses[-1]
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
    assert model.evaluation(map(model.table.case, range(5))).loss == model.losses[-1]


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


def random_rows(chance):
    """Cells, target and weight."""
    missing, weighted = chance.choice([0, 0, 0.2]), chance.random() < 0.5
    step = chance.choice([1, Fraction(1, 10)])
    rows = []
    for number in range(chance.randint(3, 11)):
        cells = [chance.randrange(5), chance.choice("pqrs"), chance.randrange(3)]
        cells = [None if number and chance.random() < missing else cell for cell in cells]
        weight = chance.choice([1, 2, Fraction(1, 2)]) if weighted else 1
        rows.append((cells, chance.randrange(6) * step, Fraction(weight)))
    return rows


def table_of(rows):
    cells, y, weights = zip(*rows, strict=True)
    return verify.load(list(cells), list(y), weights=list(weights), continuous=["x0", "x2"])


def weight(rows):
    return sum(w for _, _, w in rows)


def mean(rows):
    return sum(w * y for _, y, w in rows) / weight(rows)


def spread(rows, criterion, variance):
    """Weight × impurity: a fraction, or 60 digits of a root or logarithm."""
    if criterion == "absolute-error":
        return min(sum(w * abs(y - centre) for _, y, w in rows) for _, centre, _ in rows)
    if criterion == "poisson":
        return sum(real(w * y) * mpmath.log(real(y / mean(rows))) for _, y, w in rows if y)
    squares = sum(w * (y - mean(rows)) ** 2 for _, y, w in rows)
    divisor = weight(rows) - (variance == "sample" and criterion in ("variance", "sdr"))
    each = squares / divisor if divisor > 0 else Fraction(0)
    return (
        real(weight(rows)) * mpmath.sqrt(real(each)) if criterion == "sdr" else weight(rows) * each
    )


def real(value):
    return mpmath.mpf(value.numerator) / value.denominator if isinstance(value, Fraction) else value


def partitions(known, column, multiway):
    values = sorted({cells[column] for cells, _, _ in known})
    if column != 1:
        groups = [[values[:end], values[end:]] for end in range(1, len(values))]
    elif multiway:
        groups = [[[value] for value in values]] * (len(values) > 1)
    else:
        firsts = (g for size in range(1, len(values)) for g in combinations(values, size))
        groups = [[group, set(values) - set(group)] for group in firsts]
    return [[[r for r in known if r[0][column] in part] for part in parts] for parts in groups]


def best_falls(rows, rules):
    falls = {}
    for column in range(3):
        known = [row for row in rows if row[0][column] is not None]
        for parts in partitions(known, column, rules.nominal_splits == "multiway"):
            if rules.criterion != "poisson" or all(map(mean, parts)):
                whole, *left = (spread(p, rules.criterion, rules.variance) for p in (known, *parts))
                falls.setdefault(f"x{column}", []).append(whole - sum(left))
    return {name: max(found) for name, found in falls.items()}


def children(rows, test):
    column = int(test.column.name[1])

    def branch(cell):
        if column != 1:
            return int(cell > test.threshold)
        return next(b for b, names in enumerate(test.branch_values()) if cell in names)

    known = [row for row in rows if row[0][column] is not None]
    for number in range(test.fan):
        own = [row for row in known if branch(row[0][column]) == number]
        share = weight(own) / weight(known)
        yield own + [(c, y, w * share) for c, y, w in rows if c[column] is None and own]


@pytest.mark.parametrize("criterion", REGRESSION)
def test_every_node_agrees_with_brute_force(criterion):
    for seed in range(25):
        chance = random.Random(seed)
        rows, variance = random_rows(chance), chance.choice(["population", "sample"])
        base = chance.choice(["cart-regression", "sdr"])
        tree = verify.grow(table_of(rows), base, criterion=criterion, variance=variance)
        pending = [(tree.root, rows)]
        while pending:
            position, here = pending.pop()
            if not here:
                assert position.label == position.parent.label
                continue
            with mpmath.workdps(60):
                check_node(position, here)
            if position.children:
                pending += zip(position.children, children(here, position.test), strict=True)


def check_node(position, rows):
    rules = position.rules
    if rules.criterion == "absolute-error":
        least = spread(rows, rules.criterion, None)
        assert sum(w * abs(y - position.label) for _, y, w in rows) == least
    else:
        assert position.label == mean(rows)
    falls = best_falls(rows, rules) if len({y for _, y, _ in rows}) > 1 else {}
    assert bool(position.children) == bool(falls)
    scores = {c.attribute: c.score for c in position.decision.candidates}
    assert scores.keys() == falls.keys()
    scale = 1 if rules.criterion in ("squared-error", "regularised") else weight(rows)
    for name, fall in falls.items():
        if isinstance(fall, Fraction):
            assert scores[name] * scale == fall
        else:
            assert abs(mpmath.mpf(str((scores[name] * scale).round(50))) - fall) < 1e-45
    top = max(map(real, falls.values()), default=0)
    tied = [name for name, fall in falls.items() if top - real(fall) < 1e-45]
    assert [candidate.attribute for candidate in position.decision.tied] == tied
    if tied:
        assert position.test.column.name == tied[0]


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
