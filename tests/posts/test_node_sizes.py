"""Impurities that no node of so many rows has. Values are worked out in floats."""

import random

import pytest

from tests.posts.test_consistent_slips import entropy, worked

ROOT = (
    f"# Decision trees\n\nH = {worked(8, 5)}\n\n"
    "Gain = 0.961 - 6/13 × 0.650 - 7/13 × 0.985 = 0.131\n\n"
    "Gain = 0.961 - 5/13 × 0.722 - 8/13 × 1 = 0.068\n\n"
)


def codes(finding):
    return finding.codes


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("after = 7/13 × 0.523 + 6/13 × 0.918 = 0.705", "0.705"),
        ("after = 6/13 × 0.863 + 7/13 × 0.918 = 0.893", "0.893"),
        ("Gain = 0.961 - 3/7 × 0.918 = 0.568", "0.568"),
        ("left = 3/7 × 0.918 + 4/7 × 0 = 0.393\n\nsaved 0.568", "0.568"),
        ("left = 3/5 × 0.918 = 0.551\n\nGain = 0.961 - 0.551 = 0.410", "0.410"),
    ],
    ids=["slipped", "exchanged", "the root's", "with no working", "in two steps"],
)
def test_an_impurity_of_other_rows_is_asked_about(check, text, printed):
    read = check(ROOT + text + "\n")
    assert (read.wrong, read.asked) == ([], [printed])


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_question_names_the_impurity_and_the_rows(check, lang):
    report = check(ROOT + "after = 7/13 × 0.523 + 6/13 × 0.918 = 0.705\n").report
    cause = {"en": "no node of 7 rows has the impurity 0.523", "zh": "7 个样本的结点"}[lang]
    assert cause in report.render("text", lang=lang)


def test_the_gain_is_given_where_its_node_is_known(check):
    """Of 2 and 1 beside four of one class, the node has 6 and 1, or 5 and 2."""
    read = check(ROOT + f"H = {worked(6, 1)}\n\nGain = 0.961 - 3/7 × 0.918 = 0.568\n")
    assert read["0.568"].right == f"{entropy(6, 1) - 3 / 7 * entropy(2, 1):.3f}"


@pytest.mark.parametrize(
    "text",
    [
        "after = 7/13 × 0.408 + 6/13 × 0.444 = 0.425",
        "after = 7/13 × 0.286 + 6/13 × 0.167 = 0.231",
        f"after = 7/13 × {entropy(4, 1, 1, 1):.3f} + 6/13 × 1.459 = 1.570",
        "after = 1/2 × 0.954 + 1/2 × 0.544 = 0.749",
        f"after = 47/99 × {entropy(20, 15, 6, 3, 3):.3f} + 52/99 × 1 = 1.447",
    ],
    ids=["Gini", "error", "four classes", "reduced", "many rows"],
)
def test_another_measure_or_size_is_left_alone(check, text):
    read = check(ROOT + text + "\n")
    assert "no-such-node" not in [why for f in read.findings if f.suspect for why in codes(f)]


def test_sums_that_nothing_bears_out_need_not_be_of_impurities(check):
    read = check("Decision trees\n\ncost = 7/13 × 0.523 + 6/13 × 0.918 = 0.705\n")
    assert read.wrong == read.asked == []


def test_no_real_tree_draws_such_a_question(check):
    rng, lines = random.Random(5), []
    for _ in range(40):
        branches = [[rng.randint(0, 6) for _ in range(2)] for _ in range(rng.randint(2, 3))]
        branches = [[a + 1, b] for a, b in branches]
        node, places = list(map(sum, zip(*branches, strict=True))), rng.choice([2, 3, 4])
        start, *values = (round(abs(entropy(*c)), places) for c in (node, *branches))
        pairs = list(zip(map(sum, branches), values, strict=True))
        terms = " ".join(f"- {size}/{sum(node)} × {value}" for size, value in pairs)
        gain = start - sum(size / sum(node) * value for size, value in pairs)
        lines.append(f"Gain = {start} {terms} = {abs(gain):.{places}f}\n\n")
    read = check("".join(lines))
    assert "no-such-node" not in [why for f in read.findings if f.suspect for why in codes(f)]


def test_reduced_weights_may_be_of_any_node_up_to_the_largest(check):
    """The branch has 4 rows or 8, and 8 can have 0.544 but not 0.722."""
    line = "left = 4/5 × {} + 1/5 × 0 = {}\n"
    assert check(ROOT + line.format("0.544", "0.435")).asked == []
    assert check(ROOT + line.format("0.722", "0.578")).asked == ["0.578"]


def test_four_classes_are_allowed_for_and_no_more(check):
    def asked(*counts):
        value = round(entropy(*counts), 3)
        return check(f"{ROOT}after = 7/13 × {value} + 6/13 × 0 = {7 / 13 * value:.3f}\n").asked

    assert (asked(3, 2, 1, 1), asked(3, 1, 1, 1, 1)) == ([], ["1.146"])


def test_a_gain_is_given_where_its_branches_make_up_one_node(check):
    """2 to 2, and 3 to 3, beside one row: 6 to 5."""
    read = check(ROOT + "Gain = 0.961 - 4/11 × 1 - 6/11 × 1 - 1/11 × 0 = 0.052\n")
    assert read["0.052"].right == f"{entropy(6, 5) - 10 / 11:.3f}"
