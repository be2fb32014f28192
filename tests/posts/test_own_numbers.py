"""With no table, a post is held to its own counts and to what it has worked out."""

import pytest

from tests.posts.reports import pipe_table

ROOT = "H(S) = -9/14 log2(9/14) - 5/14 log2(5/14) = 0.940\n\n"
FIRST = "H(a) = -2/5 log2(2/5) - 3/5 log2(3/5) = 0.971\n\n"
SECOND = "H(b) = -7/9 log2(7/9) - 2/9 log2(2/9) = 0.764\n\n"


def average_and_gain(second):
    average = 5 / 14 * 0.971 + 9 / 14 * second
    return (
        f"H(S|x) = 5/14 × 0.971 + 9/14 × {second} = {average:.3f}\n\n"
        f"Gain = 0.940 - {average:.3f} = {0.940 - average:.3f}\n"
    )


def test_a_split_that_holds_together_raises_nothing(check):
    read = check(ROOT + FIRST + SECOND + average_and_gain(0.764))
    assert (read.wrong, read.asked) == ([], [])


def test_a_term_that_is_not_its_branchs_is_asked_about_with_all_that_uses_it(check):
    read = check(ROOT + FIRST + SECOND + average_and_gain(0.918))
    assert (read.wrong, read.asked) == ([], ["0.918", "0.937", "0.003"])
    assert (read["0.937"].right, read["0.003"].right) == ("0.838", "0.102")


def test_the_roots_entropy_at_a_lower_node_is_asked_about(check):
    branch = "H(c) = -1/3 log2(1/3) - 2/3 log2(2/3) = 0.918\n\n"
    read = check(ROOT + FIRST + branch + "Gain = 0.940 - 3/5 × 0.918 - 2/5 × 0 = 0.389\n")
    assert (read.wrong, read["0.389"].right) == ([], "0.420")


def test_branches_that_add_up_in_no_order_are_asked_about(check):
    second = "H(b) = -8/9 log2(8/9) - 1/9 log2(1/9) = 0.503\n\n"
    read = check(ROOT + FIRST + second + average_and_gain(0.503))
    assert (read.wrong, read.asked) == ([], ["0.670", "0.270"])
    assert "(2, 3), (8, 1)" in read["0.670"].causes[0]


@pytest.mark.parametrize(("scale", "wrong"), [((1, 1, 0.8), ["0.384"]), ((0.8, 0.8, 0.8), [])])
def test_a_name_that_misses_all_its_counts_may_mean_something_else(check, scale, wrong):
    rows = [["shop", "yes", "no", "Gini"]]
    for name, yes, no, factor in zip("CDE", (1, 2, 3), (6, 7, 2), scale, strict=True):
        rows.append([name, yes, no, f"{factor * 2 * yes * no / (yes + no) ** 2:.3f}"])
    read = check(pipe_table(rows))
    assert read.wrong == wrong
    assert "0.384" in read.wrong + read.asked


GINIS = (
    "Gini(left) = 1 - (3/4)^2 - (1/4)^2 = 0.375\n\nGini(right) = 1 - (1/6)^2 - (5/6)^2 = 0.278\n\n"
)


@pytest.mark.parametrize(
    "text",
    [
        "Entropy(S) = (9/14)log2(9/14) + (5/14)log2(5/14) = -0.940",
        "Entropy(a) = -(3/5)log2(2/5) - (2/5)log2(3/5) = 1.088",
        "Gini = 1 - (3/5)^2 + (2/5)^2 = 0.8",
        "Gini = 1 - (3/5)^2 = 0.64",
        "Gain(S, wind) = 0.722 - 8/14 × 0.811 - 6/14 × 1 = -0.170",
        "Gain(S, wind) = 0.940 - 8/14 × 0.811 + 6/14 × 1 = 0.905",
        GINIS + "Gini(split) = 0.375 + 0.278 = 0.653",
        GINIS + "Gini(split) = 4/10 × 0.375 + 5/10 × 0.278 = 0.289",
        "H(S) = 0.940\n\nH(S|wind) = 0.892\n\nGain(wind) = 0.904 - 0.892 = 0.012",
    ],
)
def test_sound_arithmetic_does_not_clear_a_working_of_the_wrong_form(check, text):
    read = check(text + "\n")
    assert (read.wrong, read.asked[-1:]) == ([], [text.split()[-1]])


def test_a_pure_branch_among_nested_entropies_is_no_flaw(check):
    read = check("H(D|age) = 5/14 I(2,3) + 4/14 I(4,0) + 5/14 I(3,2) = 0.694\n")
    assert read.passes("0.694", "arithmetic")


def test_each_row_of_two_sides_is_a_split_of_its_own(check):
    rows = [
        ["cut", "left", "right", "weighted entropy"],
        ["x < 2", "2 yes, 0 no", "3 yes, 3 no", "0.750"],
        ["x < 3", "3 yes, 2 no", "2 yes, 1 no", "0.915"],
    ]
    read = check(pipe_table(rows))
    assert (read.wrong + read.asked, read["0.915"].right) == (["0.915"], "0.951")


@pytest.mark.parametrize(
    ("scores", "chosen", "asked"),
    [
        ("Gain(rent) = 0.246\n\nGain(pets) = 0.151", "pets", ["pets"]),
        ("Gain(rent) = 0.246\n\nGain(pets) = 0.151", "rent", []),
        ("Gain(rent) = 0.246\n\nGain(pets) = 0.246", "pets", []),
        ("Weighted Gini(rent) = 0.34\n\nWeighted Gini(pets) = 0.41", "pets", ["pets"]),
        ("Gain(rent) = 0.24, Gain(pets) = 0.15\n\nGR(rent) = 0.13, GR(pets) = 0.16", "pets", []),
    ],
)
def test_a_choice_is_held_to_the_scores_before_it(check, scores, chosen, asked):
    read = check(f"{scores}\n\nSo we choose {chosen} as the root.\n")
    assert (read.wrong, read.asked) == ([], asked)
