"""Counts and results in the layouts that authors give them. Values are worked out in floats."""

import pytest

from tests.posts.reports import PLANT_ROWS, PLANTS, WEATHER, pipe_table
from tests.posts.test_consistent_slips import entropy, worked


def weighted(*branches):
    return sum(sum(counts) * entropy(*counts) for counts in branches) / sum(map(sum, branches))


def gain(*branches):
    return entropy(*map(sum, zip(*branches, strict=True))) - weighted(*branches)


STACKED = pipe_table(
    [
        ["", "yes", "no"],
        *(["north", 21, 9], ["south", 8, 22]),
        *(["young", 17, 3], ["old", 12, 28]),
    ]
)
SOLD = pipe_table(
    [
        ["shop", "visitors", "bought", "entropy"],
        ["east", 40, 9, f"{entropy(9, 31):.3f}"],
        ["west", 25, 18, f"{entropy(18, 7):.3f}"],
    ]
)
SIDES = [
    ["side", "yes", "no", "entropy"],
    ["near", 17, 3, f"{entropy(17, 3):.3f}"],
    ["far", 12, 28, f"{entropy(12, 28):.3f}"],
]
TWO_UP = [["attribute", "gain"] * 2, ["Outlook", 0.247, "Wind", "{}"]]
WITH_EMOJI = pipe_table([["🌞 light", "🌱 soil", "lives"], *PLANT_ROWS[1:]])

CASES = {
    "two attributes in one table": (STACKED + "IG = {}", gain((17, 3), (12, 28))),
    "a column of sizes and one of successes": (
        SOLD + "The weighted entropy is {}.",
        weighted((9, 31), (18, 7)),
    ),
    "a last row that is weighted": (
        pipe_table([*SIDES, ["加权", "", "", "{}"]]),
        weighted((17, 3), (12, 28)),
    ),
    "a split under the name of a node": (
        "All: 11 yes, 7 no\n\nColour\n\nred: 8 yes, 2 no\n\nblue: 3 yes, 5 no\n\nE(colour) = {}",
        weighted((8, 2), (3, 5)),
    ),
    "two branches lined up with spaces": (
        "```\nside   pi  ni  I(pi,ni)\nnear   4   3   0.985\nfar    1   6   {}\n```",
        entropy(1, 6),
    ),
    "pairs in a cell": (
        pipe_table(
            [
                ["attribute", "branches", "info"],
                ["size", "4:0, 2:4", f"{weighted((4, 0), (2, 4)):.3f}"],
                ["colour", "4:1, 2:3", "{}"],
            ]
        ),
        weighted((4, 1), (2, 3)),
    ),
    "a bare ratio": (
        WEATHER + "For wind, gain = 0.048, split info = 0.985, ratio = {}",
        gain((6, 2), (3, 3)) / entropy(8, 6),
    ),
    "a second header": (
        pipe_table([*SIDES, ["side", "yes", "no", "Gini"], ["near", 17, 3, "{}"]]),
        1 - 0.85**2 - 0.15**2,
    ),
    "a figure that spans two rows": (
        pipe_table([SIDES[0], ["near", 17, 3, "{}"], ["far", 12, 28, ""]]),
        weighted((17, 3), (12, 28)),
    ),
    "cells that span rows in HTML": (
        "<table><tr><th>name</th><th>value</th><th>yes</th><th>no</th><th>entropy</th></tr>\n"
        "<tr><td rowspan=2>dye</td><td>red</td><td>3</td><td>1</td><td rowspan=2>0.875</td></tr>\n"
        "<tr><td>tan</td><td>2</td><td>4</td></tr>\n"
        "<tr><td rowspan=2>cut</td><td>wide</td><td>4</td><td>1</td><td rowspan=2>{}</td></tr>\n"
        "<tr><td>slim</td><td>1</td><td>4</td></tr></table>",
        weighted((4, 1), (1, 4)),
    ),
    "split information after the weights": (
        "Gain = 0.971 - 12/30 × 0.811 - 18/30 × 0.650 = 0.257\n\nSplitInfo = {}",
        entropy(12, 18),
    ),
    "thresholds beside a value T": (
        pipe_table([["on", "x", "class"], *zip("TTTFFFFT", "12345678", "++-+----", strict=True)])
        + "Entropy = 0.954\n\nGain(on) = 0.049\n\n"
        + pipe_table([["split", "gain"], [2.5, f"{gain((2, 0), (1, 5)):.3f}"], [4.5, "{}"]]),
        gain((3, 1), (0, 4)),
    ),
    "a table in two blocks": (WEATHER + pipe_table(TWO_UP), gain((6, 2), (3, 3))),
    "an emoji before a name": (
        WITH_EMOJI + "Gain(light) = 0.549\n\nGain(soil) = {}",
        gain((2, 2), (3, 1)),
    ),
    "a name with an underscore": (
        PLANTS.replace("soil", "soil_kind") + "Gain light = 0.549\n\nGain soil_kind = {}",
        gain((2, 2), (3, 1)),
    ),
}


@pytest.mark.parametrize(("text", "value"), CASES.values(), ids=CASES)
def test_the_right_figure_passes_and_another_is_raised(check, text, value):
    right, other = f"{value:.3f}", f"{value + 0.032:.3f}"
    read = check("Entropy\n\n" + text.replace("{}", right) + "\n")
    assert read.wrong == read.asked == []
    assert read[right].verdict == "correct"
    read = check("Entropy\n\n" + text.replace("{}", other) + "\n")
    assert read.wrong + read.asked == [other]
    assert read[other].right == right


def test_the_class_may_be_declared_after_its_name(check):
    rows = [[soil, lives, light] for light, soil, lives in PLANT_ROWS]
    read = check("Here lives is the class label.\n\n" + pipe_table(rows) + "Entropy(S) = 0.954\n")
    assert read.passes("0.954")


def test_weights_in_decimals_are_held_to_the_counts(check):
    rows = [
        ["", "yes", "no", "gini"],
        ["first", 80, 136, "0.466"],
        ["others", 469, 206, "0.424"],
    ]
    # 0.439 is also 206/469.
    read = check(pipe_table(rows) + "0.352 × 0.466 + 0.648 × 0.424 = 0.439\n")
    assert "0.439" in read.asked


def test_shares_inside_a_weighted_sum_must_add_up(check):
    branch = "(-5/14 log2(5/14) - 5/14 log2(5/14))"
    read = check(f"H(S|a) = 2/5 × {branch} + 3/5 × {branch} = 1.061\n")
    assert read.asked == ["1.061"]


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("Gini: 4/10 × 0.375 + 5/10 × 0.444 = 0.41667", "0.41667"),
        ("B(1/3) = 0.918\n\nRem = 2/12 B(0/2) + 4/12 B(4/4) + 6/12 B(2/4) = 0.459", "0.459"),
        ("I(9,5) = 0.940\n\nE = 5/14 I(2,3) + 4/14 I(4,0) + 5/14 I(3,3) = 0.694", "0.694"),
    ],
)
def test_a_mistyped_size_is_the_fault_of_the_working(check, text, result):
    read = check(f"Entropy\n\n{text}\n")
    assert len(read.wrong) == 1
    assert read[result].verdict in ("correct", "rounding")


def test_the_weight_of_a_pure_branch_is_asked_about_and_not_the_result(check):
    read = check("H(Y|C) = 6/11 × 0.918 + 6/11 × 0 = 0.501\n\nGain = 0.845 - 0.501 = 0.344\n")
    assert (read.wrong, read.asked) == ([], ["6/11"])


def test_a_plain_mean_cannot_make_up_its_node(check):
    read = check(f"H(right) = {worked(3, 5)}\n\nGain = 1 - (0 + 0.954) / 2 = 0.523\n")
    assert read.asked == ["0.523"]


def test_the_gain_of_the_root_does_not_pass_in_the_list_of_a_node(check):
    gains = "temperature gain 0.571\nhumidity gain 0.971\nwind gain 0.048"
    read = check(f"{WEATHER}Gain(S, Wind) = 0.048\n\n```\n[outlook = sunny] 5 days\n{gains}\n```\n")
    assert read.wrong + read.asked == ["0.048"]
    assert read["0.048"].right == "0.020"


def test_a_plain_mean_is_held_to_counts_further_up(check):
    others = pipe_table([SIDES[0], ["wet", 20, 10, "0.918"], ["dry", 9, 21, "0.881"]])
    read = check(pipe_table(SIDES) + others + "Side: (0.610 + 0.881) / 2 = 0.746\n")
    assert (read.asked, read["0.746"].right) == (["0.746"], "0.791")


def test_a_term_is_held_to_the_working_in_the_line_above(check):
    terms = " ".join(f"- ({n}/12)log2({n}/12)" for n in (3, 4, 5))
    read = check(f"H = {terms}\nH = 0.250 + 0.528 + 0.526\nH = 1.304\n")
    assert (read.wrong, read.asked) == ([], ["0.250", "1.304"])


def test_the_arguments_of_a_call_keep_their_order(check):
    read = check("Entropy\n\nE(5,1) = 0.650\n\nE(2,3) = 0.971\n\nE(3,1) = 0.918\n")
    assert (read.wrong, read["0.918"].right) == (["0.918"], "0.811")


def test_split_information_is_not_the_entropy_of_the_classes(check):
    lines = f"H(outlook) = {worked(5, 4, 5)}\n\nH(temperature) = {worked(4, 6, 4)}\n\n"
    read = check(f"{WEATHER}{lines}H(wind) = {worked(9, 5)}\n")
    assert (read.asked, read["0.940"].right) == (["0.940"], "0.985")


def test_another_attribute_does_not_clear_the_score_under_a_heading(check):
    read = check(f"{WEATHER}## Temperature\n\nWe count again.\n\n8/14 × 0.811 + 6/14 × 1 = 0.892\n")
    assert read.wrong == []
    assert (read.asked, read["0.892"].right) == (["0.892"], "0.911")


def test_weights_are_checked_in_a_working_of_names(check):
    text = f"E(S) = {worked(5, 10)}\n\nE(a) = 0.902\n\nE(b) = {worked(1, 8)}\n\n"
    read = check(text + "Gain = E(S) - 9/15 E(a) - 6/15 E(b) = 0.176\n")
    assert "0.176" in read.asked
