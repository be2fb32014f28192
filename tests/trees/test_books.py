"""The trees and steps of Zhou's chapter 4, and of the other books."""

from fractions import Fraction

import pytest

import verify
from tests import reference
from verify.trees.quantities import Quantity
from verify.trees.splitter import Stop

TRAINING = [1, 2, 3, 6, 7, 10, 14, 15, 16, 17]


def shape(position):
    if not position.children:
        return position.sample.table.target.values[position.node.label]
    return {child.path()[-1]: shape(child) for child in position.children}


def at(tree, *path):
    return next(position for position in tree.root.walk() if position.path() == path)


def scores(position):
    return {c.attribute: str(c.score.round(3)) for c in position.decision.candidates}


def tied(position):
    return [candidate.attribute for candidate in position.decision.tied]


def test_figure_4_4():
    tree = verify.grow("watermelon-2.0")
    lowest = {
        "色泽=青绿": "是",
        "色泽=乌黑": {"触感=硬滑": "是", "触感=软粘": "否"},
        "色泽=浅白": "是",
    }
    assert shape(tree.root) == {
        "纹理=清晰": {"根蒂=蜷缩": "是", "根蒂=稍蜷": lowest, "根蒂=硬挺": "否"},
        "纹理=稍糊": {"触感=硬滑": "否", "触感=软粘": "是"},
        "纹理=模糊": "否",
    }
    assert tied(at(tree, "纹理=清晰")) == ["根蒂", "脐部", "触感"]
    assert at(tree, "纹理=清晰", "根蒂=稍蜷", "色泽=浅白").decision.stop is Stop.EMPTY


def test_a_preferred_attribute_wins_only_at_a_tie():
    tree = verify.grow("watermelon-2.0", prefer=["触感"])
    assert tree.root.test.column.name == "纹理"
    assert at(tree, "纹理=清晰").test.column.name == "触感"


@pytest.fixture
def table_4_2():
    return verify.grow("watermelon-2.0", train=TRAINING, prefer="脐部", prefer_label="是")


def steps(tree):
    return [
        (
            step.position.path()[-1:],
            " ".join(step.as_leaf.right),
            " ".join(step.as_split.right),
            step.split,
        )
        for step in tree.pruning.steps
    ]


def test_unpruned(table_4_2):
    assert table_4_2.evaluate().accuracy == Fraction(3, 7)
    assert table_4_2.evaluate().right == ("4", "11", "12")
    assert table_4_2.evaluate().confusion == {"是": {"是": 1, "否": 2}, "否": {"是": 2, "否": 2}}


def test_pre_pruning(table_4_2):
    pruned = table_4_2.prune("pre")
    assert steps(pruned) == [
        ((), "4 5 8", "4 5 8 11 12", True),
        (("脐部=凹陷",), "4 5 8 11 12", "4 8 11 12", False),
        (("脐部=稍凹",), "4 5 8 11 12", "4 5 8 11 12", False),
    ]
    assert shape(pruned.root) == {"脐部=凹陷": "是", "脐部=稍凹": "是", "脐部=平坦": "否"}
    assert pruned.evaluate().accuracy == Fraction(5, 7)


def test_post_pruning(table_4_2):
    pruned = table_4_2.prune("post")
    assert steps(pruned) == [
        (("色泽=乌黑",), "4 8 11 12", "4 11 12", False),
        (("根蒂=稍蜷",), "4 8 11 12", "4 8 11 12", True),
        (("脐部=凹陷",), "4 5 8 11 12", "4 8 11 12", False),
        (("脐部=稍凹",), "4 5 8 11 12", "4 5 8 11 12", True),
        ((), "4 5 8", "4 5 8 11 12", True),
    ]
    colours = {"色泽=青绿": "是", "色泽=乌黑": "是", "色泽=浅白": "是"}
    assert shape(pruned.root) == {
        "脐部=凹陷": "是",
        "脐部=稍凹": {"根蒂=蜷缩": "否", "根蒂=稍蜷": colours, "根蒂=硬挺": "是"},
        "脐部=平坦": "否",
    }
    assert pruned.evaluate().accuracy == Fraction(5, 7)


def test_pruning_on_equal_accuracy(table_4_2):
    pruned = table_4_2.prune("post", on_equal=True)
    assert shape(pruned.root) == {"脐部=凹陷": "是", "脐部=稍凹": "是", "脐部=平坦": "否"}


def test_continuous_values():
    tree = verify.grow("watermelon-3.0")
    best = {c.attribute: c.split.test for c in tree.root.decision.candidates}
    assert best["密度"].threshold == Fraction("0.3815")
    assert best["含糖率"].threshold == Fraction("0.126")
    assert shape(at(tree, "纹理=清晰")) == {"密度≤0.3815": "否", "密度>0.3815": "是"}


def test_a_continuous_attribute_is_cut_again():
    table = verify.load([[1], [2], [3]], ["a", "b", "a"])
    assert shape(verify.grow(table).root) == {
        "x0≤1.5": "a",
        "x0>1.5": {"x0≤2.5": "b", "x0>2.5": "a"},
    }
    assert shape(verify.grow(table, reuse_continuous=False).root) == {"x0≤1.5": "a", "x0>1.5": "a"}


def test_missing_values():
    tree = verify.grow("watermelon-2.0a")
    assert scores(tree.root) == {
        "色泽": "0.252", "根蒂": "0.171", "敲声": "0.145",
        "纹理": "0.424", "脐部": "0.289", "触感": "0.006",
    }  # fmt: skip
    node = at(tree, "纹理=稍糊")
    assert node.sample.weight == 5 + Fraction(2, 3)
    assert node.sample.known(tree.table.column("色泽")).weight == 4 + Fraction(2, 3)
    assert scores(node)["色泽"] == "0.305"
    assert tied(node) == ["敲声"]


@pytest.mark.parametrize(
    ("quantity", "overrides", "expected"),
    [
        ("split_info", {}, reference.entropy([4, 6, 4])),
        ("split_info", {"split_info": "unknown-branch"}, reference.entropy([4, 6, 4, 3])),
        (
            "gini_index",
            {"gini_missing": "index"},
            reference.gini_index([[4, 2], [2, 2], [0, 4]]) * 14 / 17,
        ),
        (
            "gini_decrease",
            {},
            (reference.gini([6, 8]) - reference.gini_index([[4, 2], [2, 2], [0, 4]])) * 14 / 17,
        ),
    ],
)
def test_conventions_for_gaps(quantity, overrides, expected):
    tree = verify.grow("watermelon-2.0a", **overrides)
    colour = tree.root.decision.candidates[0].split
    assert reference.agree(colour.measure(Quantity(quantity), tree.rules), expected)


def test_the_mean_gain_filter_bars_the_highest_ratio():
    rows = ["pxa", "pxa", "pxa", "qxa", "qxb", "rxb", "rxa", "sxb", "syb", "txb"]
    table = verify.load([list(row[:2]) for row in rows], [row[2] for row in rows])
    wide, narrow = [[3, 0], [1, 1], [1, 1], [0, 2], [0, 1]], [[5, 4], [0, 1]]
    assert reference.gain(narrow) < reference.gain(wide)
    best_ratio = "x1" if reference.gain_ratio(narrow) > reference.gain_ratio(wide) else "x0"
    assert tied(verify.grow(table, "c45", mean_gain_filter=False).root) == [best_ratio]
    assert [c.eligible for c in verify.grow(table, "c45").root.decision.candidates] == [True, False]
    clear = at(verify.grow("watermelon-2.0", "c45"), "纹理=清晰")
    assert tied(clear) == ["触感"]


def test_cart_on_the_books_tables():
    assert tied(verify.grow("loan-tan", "cart").root) == ["marital_status", "annual_income"]
    root = verify.grow("all-electronics", "cart").root
    assert set(root.test.branch_values()) == {("middle_aged",), ("youth", "senior")}


@pytest.mark.parametrize(
    ("rows", "overrides", "stop"),
    [
        (["pa", "qa"], {}, Stop.PURE),
        (["pa", "pb"], {}, Stop.NO_CANDIDATE),
        (["pa", "qb"], {"max_depth": 0}, Stop.DEPTH),
        (["pa", "pb", "qa", "qb"], {}, None),
        (["pa", "pb", "qa", "qb"], {"split_zero_gain": False}, Stop.NO_GAIN),
        (["pa", "qb"], {"min_gain": 1}, None),
        (["pa", "pa", "qb"], {"min_gain": 1}, Stop.NO_GAIN),
        (["pa", "pa", "pa", "qb"], {"min_weight": 2}, Stop.NO_CANDIDATE),
    ],
)
def test_stopping_rules(rows, overrides, stop):
    table = verify.load([[row[0]] for row in rows], [row[1] for row in rows])
    assert verify.grow(table, **overrides).root.decision.stop is stop


def test_prediction():
    tree = verify.grow("weather")
    known = tree.predict({"outlook": "sunny", "humidity": "high"})
    assert (known.label, known.paths) == ("no", (("outlook=sunny", "humidity=high"),))
    shared = tree.predict({"humidity": "high", "wind": "strong"})
    assert [a.share for a in shared.arrivals] == [Fraction(n, 14) for n in (5, 4, 5)]
    assert (shared.label, shared.votes) == ("no", (Fraction(10, 14), Fraction(4, 14)))
    unseen = tree.predict({"outlook": "foggy"})
    assert (unseen.label, unseen.arrivals[0].unseen) == ("yes", True)


def test_subset_limit():
    table = verify.load([[f"v{n}"] for n in range(17)], ["a", "b"] * 8 + ["a"])
    with pytest.raises(verify.LimitError, match="one-vs-rest"):
        verify.grow(table, "cart")
