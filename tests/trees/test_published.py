"""The figures that the classification books print. A star marks one that is not correctly rounded
there, being truncated or carried from rounded terms, and so within one unit of the last place."""

from fractions import Fraction

import pytest

import verify
from verify.data.table import Nominal, Table
from verify.trees.candidates import candidate_splits
from verify.trees.quantities import Quantity

UNIT = Fraction(1, 1000)


def assert_printed(values, figures):
    for value, figure in zip(values, figures.split(), strict=True):
        printed = Fraction(figure.rstrip("*"))
        assert abs(value - printed) < UNIT
        assert (value.round(3) != printed) == figure.endswith("*"), figure


def measures(position, quantity):
    splits = (candidate.split for candidate in position.decision.candidates)
    return [split.measure(Quantity(quantity), position.rules) for split in splits]


def gini_indices(root, name):
    splits = candidate_splits(root.sample, root.table.column(name), root.rules)
    return [split.measure(Quantity.GINI_INDEX, root.rules) for split in splits]


@pytest.mark.parametrize(
    ("table", "quantity", "figures"),
    [
        ("weather", "gain", "0.246* 0.029 0.151* 0.048"),  # Mitchell
        ("weather", "conditional_entropy", "0.693* 0.911 0.788 0.892"),  # Witten and Frank
        ("weather", "gain", "0.247 0.029 0.152 0.048"),
        ("weather", "split_info", "1.577 1.557 1.000 0.985"),
        ("weather", "gain_ratio", "0.156 0.019 0.152 0.049"),
        ("all-electronics", "gain", "0.246* 0.029 0.151* 0.048"),  # Han
    ],
)
def test_at_the_root(table, quantity, figures):
    root = verify.grow(table).root
    assert_printed([verify.entropy(root.sample.counts)], "0.940")
    assert_printed(measures(root, quantity), figures)


def test_mitchells_sunny_branch():
    assert_printed(
        measures(verify.grow("weather").root.children[0], "gain"), "0.570* 0.970* 0.019*"
    )


def test_quinlans_unknown_outlook():
    table = verify.load("weather-numeric-quinlan")
    outlook, temperature, *_ = table.attributes
    cells = [outlook.text(code) for code in outlook.codes]
    assert (cells[11], temperature.values[temperature.codes[11]]) == ("overcast", 72)
    cells[11] = None
    unknown = Table((Nominal.of("outlook", cells),), table.target)
    root = verify.grow(unknown, "c45", split_info="unknown-branch").root
    found = [verify.entropy(root.split.routed)]
    found += [measures(root, name)[0] for name in ("conditional_entropy", "gain", "split_info")]
    assert_printed(found, "0.961 0.747 0.199 1.809")


def test_hans_income():
    root = verify.grow("all-electronics", "c45").root
    assert_printed(
        [measures(root, name)[1] for name in ("split_info", "gain_ratio")], "1.557 0.019"
    )
    root = verify.grow("all-electronics", "cart").root
    found = [verify.gini(root.sample.counts), *gini_indices(root, "income")]
    assert_printed(found, "0.459 0.443 0.458 0.450")


def test_russell_and_norvigs_restaurant():
    gains = {c.attribute: c.score for c in verify.grow("restaurant").root.decision.candidates}
    assert_printed([gains["patrons"]], "0.541")
    assert gains["type"] == 0


def test_tans_income_cuts():
    root = verify.grow("loan-tan", "cart", prefer="annual_income").root
    figures = "0.400 0.375 0.343 0.417 0.400 0.300 0.343 0.375 0.400"
    assert_printed(gini_indices(root, "annual_income"), figures)
    assert root.test.threshold == Fraction("97.5")
