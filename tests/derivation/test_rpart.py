"""What a derivation says of factors, surrogates and cp."""

import pytest

import verify

SMALL = {"min_split_rows": 2, "min_leaf_rows": 1, "criterion": "squared-error"}
SHOPS = verify.load([["c"], ["a"], ["b"], ["b"], ["d"], ["d"]], [0, 9, 1, 2, 4, 6])


@pytest.mark.parametrize(
    ("least", "sentence"),
    [(1, "can be cut in 3 places"), (2, "Of the 3 cuts in this order, 1 leaves enough rows")],
)
def test_a_factor_is_shown_in_the_order_of_its_means(least, sentence):
    text = str(verify.derive(SHOPS, "rpart", **SMALL | {"min_leaf_rows": least}))
    assert "c (0), b (1.500), d (5), a (9)" in text
    assert sentence in text


def test_two_classes_rank_by_a_share_and_more_try_every_grouping():
    X = [["p"], ["p"], ["q"], ["q"], ["r"], ["r"]]
    two, three = (
        str(verify.derive((X, list(y)), "rpart", min_split_rows=2, min_leaf_rows=1))
        for y in ("aabbab", "aabbcc")
    )
    assert "share of class “a”, the values of “x0” are q (0), r (0.500), p (1)" in two
    assert "Ranked by" not in three
    assert "split in two in 3 ways" in three


def test_regression_is_no_variant_of_rpart():
    assert "grown by R's rpart" in str(verify.derive("hours-played", "rpart"))


def test_cp_shows_what_a_split_saves_against_alpha():
    """The root's squared error is 138 - 22²/6, and its sides keep 2 and 133 - 19²/3."""
    text = str(verify.derive(SHOPS, "rpart", cp=0.8, **SMALL))
    assert "0.8 × 57.333, or 45.867" in text
    assert "(57.333 − 2 − 12.667) / 1 ≈ 42.667 | Made a leaf." in text
    assert "Never tried" in text


@pytest.mark.parametrize(
    ("lang", "majority"), [("en", "follows the majority"), ("zh", "随多数进入")]
)
def test_each_row_without_a_value_is_accounted_for(lang, majority):
    first, second = [1, 2, 3, 4, 5, 6, 7, None, None], [1, 1, 9, 1, 9, 9, 9, 1, None]
    table = verify.load(list(zip(first, second, [0] * 9, strict=True)), list("aaaabbbaa"))
    settings = {"min_split_rows": 2, "min_leaf_rows": 1, "max_depth": 1}
    text = str(verify.derive(table, "rpart", lang=lang, **settings))
    assert "| x1 \\< 5 | 6/7 ≈ 0.857 | 4/7 ≈ 0.571 | {8} |" in text
    assert majority in text
