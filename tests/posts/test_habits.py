"""Habits of authors that no table of notations lists. Each text has one wrong figure."""

import pytest

from tests.posts.reports import HOURS, PLANT_ROWS, WEATHER, pipe_table

TITLE = "# Decision trees\n\n"
POINTS = pipe_table([["x", "y"], *zip("123456", ["2", "3", "3.5", "8", "9", "9.5"], strict=True)])
"""The squared error left by the cuts 1.5 to 5.5: 38.7, 23, 7/3, 21.3125, 40.2."""
QUESTIONS = [(1.5, "0.357"), (2.5, "0.208"), (3.5, "0.376"), (4.5, "0.188")]

MISTAKES = {
    "G for Gini": (
        TITLE + "G(S) = 1 - (3/8)^2 - (5/8)^2 = 0.469\n\nThe left has 1 yes and 3 no, so G = 0.357",
        ("0.357", "0.375"),
    ),
    "a decimal comma before a full stop": (
        "The node has 3 yes and 1 no, so its entropy is 0,918.",
        ("0,918", "0,811"),
    ),
    "a comma printed after the colon": (
        WEATHER + "Information gain:\n\nOutlook:, 0.247\nWind:, 0.084",
        ("0.084", "0.048"),
    ),
    "questions that leave out the only measurement's name": (
        HOURS
        + pipe_table(
            [["question", "weighted Gini"], *([f"less than {t}?", g] for t, g in QUESTIONS)]
        ),
        ("0.376", "0.367"),
    ),
    "rows in a code fence": (
        "```\n{}\n```\n\n".format("\n".join(map(",".join, PLANT_ROWS)))
        + "Entropy(S) = 0.954\n\nGain(light) = 0.549\n\nGain(soil) = 0.094",
        ("0.094", "0.049"),
    ),
    "a regression's table of cuts": (
        POINTS
        + "A regression tree takes the cut with the least squared error.\n\n"
        + pipe_table(
            [["s", 1.5, 2.5, 3.5, 4.5, 5.5], ["m(s)", "38.70", "23.00", "2.33", "21.31", "46.20"]]
        ),
        ("46.20", "40.20"),
    ),
    "chi-square": (
        WEATHER + "chi-square of Outlook = 3.547\n\nchi-square of Humidity = 2.8\n\n"
        "chi-square of Wind = 0.993",
        ("0.993", "0.933"),
    ),
    "a weakest link": ("g(t) = (6/16 - 2/16)/(3 - 1) = 0.152", ("0.152", "0.125")),
}

SUSPECTS = {
    "half of Gini": (
        "The left node has 3 yes and 1 no.\n\nGini = 3/4 × 1/4 = 0.1875",
        ("0.1875", "0.3750"),
    ),
    "the variance of a list": (
        "# Regression trees\n\nThe node holds the values 2, 4, 9.\n\nmean = 5\n\nvariance = 8.76",
        ("8.76", "8.67"),
    ),
    "a summary that departs from the working": (
        "Gain(S, shape) = 0.971 - 0.551 = 0.420\n\nGain(S, colour) = 0.971 - 0.846 = 0.125\n\n"
        "To sum up:\n\n- Gain(S, shape) = 0.420\n- Gain(S, colour) = 0.371",
        ("0.371", "0.125"),
    ),
}


@pytest.mark.parametrize(("text", "expected"), MISTAKES.values(), ids=MISTAKES)
def test_the_mistake_is_proved(check, text, expected):
    read, (printed, right) = check(text + "\n"), expected
    assert (read.wrong, read.asked, read[printed].right) == ([printed], [], right)


@pytest.mark.parametrize(("text", "expected"), SUSPECTS.values(), ids=SUSPECTS)
def test_what_may_be_a_convention_is_asked_about(check, text, expected):
    read, (printed, right) = check(text + "\n"), expected
    assert (read.wrong, read.asked, read[printed].right) == ([], [printed], right)


@pytest.mark.parametrize(
    "text",
    [
        "Gini = 1 - (2/3)^2 - (1/3)^2 = 0.442",  # 1 - 0.67² - 0.33²
        "The node has 3 yes and 1 no, so its entropy is 0.815.",  # 0.75 × 0.42 + 0.25 × 2
        "Entropy = -(3/4)log2(3/4) - (1/4)log2(1/4) = 0.315 + 0.5 = 0.815",
        "Entropy = -(8/12)log2(8/12) - (4/12)log2(4/12) = 0.91800",
        "Weighted entropy = 4/17 × 0.722 + 13/17 × 0.971 = 0.9112",  # 0.24 and 0.76
    ],
)
def test_parts_that_were_rounded_by_hand_are_no_mistake(check, text):
    assert check(text + "\n").results[-1].verdict == "rounding"


@pytest.mark.parametrize(
    "text",
    [
        "GainRatio = 0.94 - 0.693 / 1.577 = 0.157",
        "threshold = 70 + 75 / 2 = 72.5",
        "Gini = 1 - 3^2/5 - 2^2/5 = 0.48",
        "Variance = (1-0.5)^2 * 15 + (0-0.5)^2 * 15 / 30 = 0.25",
        "SD = √(1-4)^2 + (3-4)^2 + (8-4)^2 / 3 = 2.94",
    ],
)
def test_a_result_that_brackets_would_give_stands_and_its_working_is_asked_about(check, text):
    read = check(TITLE + text + "\n")
    assert (read.wrong, bool(read.asked), read.results[-1].verdict) == ([], True, "correct")


@pytest.mark.parametrize(
    "text",
    [
        "Sunny: 2 yes, 3 no, entropy = 0.347",  # 5/14 of it
        "Sunny: 2 yes, 3 no, Gini = 0.24",
        "With 9 yes and 5 no the entropy of yes is 0.410.",
    ],
)
def test_a_part_of_an_impurity_under_its_name_is_asked_about(check, text):
    read = check(text + "\n")
    assert (read.wrong, len(read.asked)) == ([], 1)


@pytest.mark.parametrize(
    "text",
    [
        "H = -(1/2 log 1/2 + 1/4 log 1/4 + 1/4 log 1/4) = 0.946",
        "Gain = 0.940 - 0.937 = 3 × 10-3",
    ],
)
def test_base_three_and_a_flattened_power_of_ten(check, text):
    assert check(TITLE + text + "\n").results[-1].verdict == "correct"


def test_a_result_is_right_that_an_earlier_figures_true_value_gives(check):
    read = check(
        "H(S) = -9/14 log2(9/14) - 5/14 log2(5/14) = 0.940\n\n"
        "H(S|x) = 5/14 × 0.971 + 5/14 × 0.971 = 0.724\n\nIG = H(S) - H(S|x) = 0.246\n"
    )
    assert (read.wrong, read.asked) == (["0.724"], [])


def test_a_header_with_doubled_spaces(check):
    rows = [["the  light", *PLANT_ROWS[0][1:]], *PLANT_ROWS[1:]]
    assert check(pipe_table(rows) + "Gain(soil) = 0.049\n").passes("0.049")


ROWS = [["cut", "yes", "no", "entropy"], ["a", 3, 1, "0.918"], ["b", 2, 3, "0.971"]]
TYPED = {
    "rows without end tags": (
        "<table>" + "".join("<tr><td>" + "<td>".join(map(str, row)) for row in ROWS) + "</table>",
        "0.918",
    ),
    "a numbered name before a colon": ("a2:6/10[0.444] + 4/10[0.375] = 0.489", "0.489"),
    "a raised fraction": ("Gain = <sup>3</sup>&frasl;<sub>4</sub> × 0.918 = 0.698", "0.698"),
    "a colon for a division": ("Entropy = (0.918 + 0.722) : 2 = 0.802", "0.802"),
    "one decimal comma among points": ("Gain = 0.971 - 0,647 = 0.342", "0.342"),
    "counts in angle brackets": (r"$\text{Entropy}\langle 1, 3\rangle = 0.918$", "0.918"),
    "a working below a sum with a Greek sigma": (
        "H = -Σ p(i) log p(i)\n-(2/5)log2(2/5) - (3/5)log2(3/5) = 0.917",
        "0.917",
    ),
}


@pytest.mark.parametrize(("text", "figure"), TYPED.values(), ids=TYPED)
def test_a_way_of_typing_hides_no_mistake(check, text, figure):
    assert check(TITLE + text + "\n").wrong == [figure]
