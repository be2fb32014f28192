"""With no table, a post is held to its own counts and to what it has worked out."""

import pytest

from tests.posts.reports import HOURS, pipe_table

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


def test_a_figure_from_the_true_value_of_an_error_is_not_accused(check):
    read = check(
        f"{ROOT}H(S|x) = 5/14 × 0.970 + 5/14 × 0.970 = 0.724\n\nIG(S, x) = H(S) - H(S|x) = 0.246"
    )
    assert read.wrong == ["0.724"]


def test_an_unfinished_working_is_listed_as_unchecked(check):
    read = check(
        "```python\nwings = [1, 1, 1, 1, 0, 0, 0]\nswims = [1, 0, 0, 1, 1, 0, 1]\n"
        "label = [1, 1, 1, 0, 0, 0, 0]\n```\n\n"
        "Gain(wings) = 0.985 - (4/7 * 0.811 + 3/7 * 0) = 0.522\n\n"
        "Gain(swims) = 0.985 - (4/7 * 1 + 3/7 * 0.918) = ?"
    )
    assert (read.findings[-1].line, read.findings[-1].verdict) == (9, "unchecked")


@pytest.mark.parametrize(
    "text",
    [
        "分支1里含3正3反，熵为1。\n\n分支2里含4正2反，熵为0.918。",
        "分支 1 里含 3 红 3 蓝，熵为 1。\n\n分支 2 里含 4 红 2 蓝，熵为 0.918。",
        "分支1里含3正，熵为0。\n\n分支2里含4正，熵为0。",
    ],
)
def test_a_branchs_number_is_none_of_its_counts(check, text):
    assert check(text).wrong == []


def test_counts_may_be_joined_by_a_plus(check):
    assert check("Left: 4Y+2N, entropy 0.818").wrong == ["0.818"]


def test_a_crosstab_is_read_as_pandas_prints_it(check):
    pandas = pytest.importorskip("pandas")
    rows = [("far north", "no")] * 3 + [("far north", "yes")] + [("south", "yes")] * 4
    frame = pandas.DataFrame(rows, columns=["region", "bought"])
    text = f"```\n{pandas.crosstab(frame.region, frame.bought)}\n```\n\nThe information gain is "
    # 0.954434 - 0.811278 / 2
    assert check(f"{text}0.549.").passes("0.549", "counts")
    assert check(f"{text}0.579.").wrong == ["0.579"]


def test_rows_of_a_list_are_no_split_to_ask_about(check):
    cells = zip(
        "0011011", "0101101", "0010101", ["no", "no", "yes", "yes", "yes", "no", "yes"], strict=True
    )
    rows = ",\n ".join(f'[{a}, {b}, {c}, "{label}"]' for a, b, c, label in cells)
    read = check(f"```python\ndata = [{rows}]\n```\n\n```\n第0个特征的增益为0.128\n```")
    assert read.asked == []


def test_cuts_in_any_order_are_of_one_node(check):
    text = HOURS + "hours < 4.5 Gini=0.188\n\nhours < 3.5 Gini={}\n\nhours < 5.5 Gini=0.300"
    assert check(text.format("0.367")).passes("0.367")
    assert check(text.format("0.327"))["0.327"].right == "0.367"


def test_a_textbook_is_not_earned_by_attributes_that_also_fail_on_it(check):
    read = check(
        "Outlook, humidity and wind, with my own days\n\nGain(S, Outlook) = 0.247\n\n"
        "H(outlook = overcast) = 0.811\n\nH(humidity = normal) = 0.863\n\n"
        "H(humidity = high) = 0.985"
    )
    assert read.wrong == []


@pytest.mark.parametrize(("label", "is_known"), [("10-19", True), ("10-20", False)])
def test_a_row_that_names_a_range_is_not_the_best_split(check, label, is_known):
    ages = ["0-9"] * 4 + ["10-19"] * 2 + ["20-29"] * 2
    table = pipe_table([["age", "pet"], *zip(ages, "YYYNYNNN", strict=True)])
    scores = pipe_table([["group", "Gini(D, age)"], ["0-9", "0.375"], [label, "0.500"]])
    read = check(f"{table}Gini(D) = 0.5\n\nGini(D, age=20-29) = 0.333\n\n{scores}")
    assert read.wrong == []
    assert read.passes("0.500") or not is_known


@pytest.mark.parametrize(
    "text",
    [
        pipe_table([["pot", "tall", "short"], ["a", 3, 0], ["b", 2, 0]]) + "GainRatio = 0.375",
        "We have 4 yes and 2 no.\n\nGainRatio = -(5/6)log2(5/6) - (1/6)log2(1/6) = 0.650",
    ],
)
def test_one_branch_has_no_gain_ratio_to_compare_with(check, text):
    assert check(text).wrong == []
