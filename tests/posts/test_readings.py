"""Which of several readings a figure gets: a right one is not accused, nor a wrong one excused."""

import pytest

from tests.posts.reports import HOURS, PLANT_ROWS, PLANTS, WEATHER, pipe_table
from verify.data.loader import load
from verify.data.writers import to_csv

GAINS = "Gain(light) = 0.549\n\nGain(soil) = 0.049\n\n"


@pytest.mark.parametrize(
    "sentence",
    [
        "The first printing has Gain(S, Wind) = 0.084, which is a typo.",
        "By mistake I had Gain(S, Wind) = 0.084 here.",
        "书上写的 Gain(S, Wind) = 0.084 是笔误。",
    ],
)
def test_a_figure_quoted_as_a_mistake_is_not_accused(check, sentence):
    read = check(WEATHER + sentence)
    assert (read.wrong, read.asked) == ([], ["0.084"])


def test_a_remark_after_a_figure_does_not_excuse_it(check):
    assert check(WEATHER + "Gain(S, Wind) = 0.084，取三位小数会有误差。").wrong == ["0.084"]


def test_a_wiki_cell_that_nearly_is_a_style(check):
    read = check(WEATHER + "{|\n| a" + "=bbbbbbbb" * 40 + "\n|}\n")
    assert read.passes("0.247")


def test_a_base_in_front_of_log(check):
    working = "-(2/5) * 2log(2/5) - (3/5) * 2log(3/5)"
    assert check(f"Entropy = {working} = 0.971").passes("0.971", "arithmetic")
    assert check(f"Entropy = {working} = 0.871").wrong == ["0.871"]


@pytest.mark.parametrize("between", [" {0}{0} ", "\n{0} ", '\n{0} align="left" | '])
def test_a_wiki_table(check, between):
    header, *body = PLANT_ROWS
    rows = ["! " + between.format("!").join(header)]
    rows += ["| " + between.format("|").join(row) for row in body]
    table = '{| class="wikitable"\n|+ Plants\n|-\n' + "\n|-\n".join(rows) + "\n|}\n"
    read = check(table + "== light ==\nGain = 0.549\n== soil ==\nGain = 0.094\n", "post.wiki")
    assert read.passes("0.549")
    assert read.wrong == ["0.094"]


def test_a_frame_whose_header_is_spaced_unevenly(check):
    rows = [f"{n}  {a:>6}  {b}  {c:>3}" for n, (a, b, c) in enumerate(PLANT_ROWS[1:])]
    frame = "\n".join(["```", "    light soil  lives", *rows, "```", ""])
    assert check(frame + GAINS).passes("0.549")


def test_spaced_results_whose_header_has_no_corner(check):
    """The split information of outlook is 1.577406, and of wind 0.985228."""
    results = "         gain    gain ratio\nOutlook  0.247   0.156\nWind     0.048   0.094\n"
    read = check(WEATHER + results)
    assert read.passes("0.156")
    assert read.passes("0.048")
    assert read.wrong == ["0.094"]


def test_a_bare_ratio_after_split_information(check):
    assert check(WEATHER + "Outlook: split info 1.577, ratio 0.156").passes("0.156")


def test_an_average_that_follows_a_slip_is_not_taken_for_a_branch(check):
    """Under soil, clay has Gini 1/2 and sand 3/8."""
    text = "Gini(clay) = 0.5\n\nGini(sand) = 0.5\n\nGini(soil) = 4/8 × 0.5 + 4/8 × 0.5 = 0.50\n"
    read = check(PLANTS + GAINS + text)
    assert (read["0.50"].verdict, read["0.50"].right) == ("wrong", "0.44")


def test_a_copy_with_a_gap_may_quote_the_books_figure(check):
    header, *rows = (row.split(",") for row in to_csv(load("weather")).splitlines())
    rows[11][header.index("outlook")] = "?"
    text = "Gain(outlook) = 0.199, Gain(wind) = 0.048\n\nWithout the gap, Gain(outlook) = 0.247\n"
    read = check(pipe_table([header, *rows]) + text)
    assert read.passes("0.199")
    assert read.wrong == []


@pytest.mark.parametrize("header", ["v", "划分点 t", "split at"])
def test_a_column_of_thresholds(check, header):
    results = pipe_table([[header, "Gini"], [1.5, 0.357], [2.5, 0.208], [3.5, 0.208]])
    read = check(HOURS + results)
    assert read.passes("0.357")
    assert (read["0.208"].verdict, read["0.208"].right) == ("wrong", "0.367")


def test_values_numbered_in_brackets(check):
    """By credit, very good against the rest has Gini index 4/11, good 64/135 and fair 8/25."""
    text = (
        "特征有年龄、有工作、有自己的房子。$A_4$ 信贷情况（1非常好 2好 3一般）\n\n"
        "Gini(D) = 1 - (9/15)^2 - (6/15)^2 = 0.48\n\n"
        "Gini(D,A_4=1) = 0.364\n\nGini(D,A_4=3) = 0.320\n\nGini(D,A_4=2) = 0.364\n"
    )
    finding = check(text)["0.364"]
    assert (finding.suspect, finding.right) == (True, "0.474")


def test_a_post_goes_below_the_best_attribute_that_it_scores(check):
    """The pots' numbers split best, but are no attribute. Under light = dim, soil gains 0.311."""
    rows = [[n or "pot", *row] for n, row in enumerate(PLANT_ROWS)]
    text = "Now for the darker half. Entropy(S) = 0.811\n\nGain(soil) = 0.311\n"
    read = check(pipe_table(rows) + GAINS + text)
    assert read.passes("0.311")


def test_the_known_rows_are_not_taken_for_another_table(check):
    """With gaps, 纹理 gains 0.480035 on its 15 known rows and 0.423560 on all 17."""
    text = (
        "色泽、纹理都有缺失值。\n\n"
        "Ent(D̃) = -6/14 log2(6/14) - 8/14 log2(8/14) = 0.985\n\n"
        "Gain(D, 色泽) = 14/17 × 0.306 = 0.252\n\n"
        "Gain(D̃, 纹理) = 0.997 - (7/15 × 0.592 + 5/15 × 0.722) = 0.480\n\n"
        "Gain(D, 纹理) = 14/17 × 0.480 = 0.395\n"
    )
    finding = check(text)["0.395"]
    assert (finding.suspect, finding.right) == (True, "0.424")


def test_a_frame_printed_by_r(check):
    rows = [" ".join([str(n or " "), *row]) for n, row in enumerate(PLANT_ROWS)]
    frame = "\n".join(["```", *("## " + row for row in rows), "```", ""])
    assert check(frame + GAINS).passes("0.549")


def test_the_class_is_what_stands_before_the_bar(check):
    """Given light, the entropy of lives is 0.405639. That of light itself is printed too."""
    rows = [[light, soil, lives.replace("lives", "fate")] for light, soil, lives in PLANT_ROWS]
    text = "SplitInfo(light) = -4/8 log2(4/8) - 4/8 log2(4/8) = 1\n\nH(fate|light) = 0.406\n"
    assert check(pipe_table(rows) + text).passes("0.406")


def test_a_sound_working_on_other_rows_is_not_given_to_the_last_attribute(check):
    """At the root, light has Gini index 0.1875."""
    text = "## light\n\nGini(light) = 0.1875\n\nFurther down, the weighted Gini is "
    assert check(PLANTS + GAINS + text + "2/5 × 0.5 + 3/5 × 0 = 0.2\n").wrong == []


def test_a_midpoint_is_not_passed_as_the_best_threshold(check):
    """The best is 4.5, with gain 0.548795."""
    read = check(HOURS + "Gain(hours) = 0.549, and the best threshold is 2.5.\n")
    assert read["2.5"].verdict in ("wrong", "unchecked")


@pytest.mark.parametrize(
    ("text", "printed"), [("HA1(D) = 1.577", "1.577"), ("outlook rem=0.6935 ig=0.2467", "0.6935")]
)
def test_names_as_copied_or_printed_by_a_program(check, text, printed):
    assert check(WEATHER + text).passes(printed)


def test_subsets_defined_in_turn_with_braced_numbers(check):
    text = r"Let $D^{1}, D^{2}, D^{3}$ stand for sunny, rain and overcast." + "\n\n"
    read = check(WEATHER + text + "$Ent(D^{1}) = 0.971$\n\n$Ent(D^{3}) = 0.000$\n")
    assert read.passes("0.971")
    assert read.wrong == []


def test_swapped_digits_are_not_excused_by_short_shares(check):
    """The working comes to 0.468996; with 1/9 for 0.1 it would be 0.503258."""
    working = "Entropy = -0.1 log2(0.1) - 0.9 log2(0.9) = "
    assert check(working + "0.496").asked == ["0.496"]
    assert check(working + "0.503").wrong == []


def test_a_gain_stays_at_the_node_of_the_result_that_it_uses(check):
    """The conditional entropy of wind is 0.892159."""
    text = (
        "H(S|Wind) = 8/14 × 0.811 + 6/14 × 1 = 0.829\n\nGain(S, Wind) = 0.940 - 0.829 = 0.111\n\n"
        "Outlook has the highest gain. Under sunny, Gain(S, Temperature) = 0.571\n"
    )
    assert check(WEATHER + text).wrong[-1] == "0.111"


def test_a_table_with_one_column_for_each_example(check):
    assert check(pipe_table(list(zip(*PLANT_ROWS, strict=True))) + GAINS).passes("0.549")


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1)])
def test_the_class_is_the_column_that_the_figures_fit(check, order):
    """Light's own entropy, 1, is printed too."""
    table = pipe_table([[row[index] for index in order] for row in PLANT_ROWS])
    read = check(table + GAINS + "SplitInfo(light) = -4/8 log2(4/8) - 4/8 log2(4/8) = 1.000\n")
    assert read.passes("0.049")
    assert read.wrong == []


@pytest.mark.parametrize("remark", ["The gain of water is 0.381.", "浇水的信息增益是 0.381。"])
def test_the_gain_of_an_attribute_that_the_table_lacks(check, remark):
    text = "Gain(light) = 0.549\n\n## soil\n\nEntropy(clay) = 1.000, Entropy(sand) = 0.811\n\n"
    assert check(PLANTS + text + remark).wrong == []


def test_another_minuend_may_be_of_other_data(check):
    text = "For soil we go on like this.\n\nH_after = 4/8 × 1 + 4/8 × 0.811 = 0.906\n\n"
    read = check(PLANTS + "Gain(light) = 0.549\n\n" + text + "IG = 0.994 - 0.906 = 0.088\n")
    assert (read.wrong, read.asked, read["0.088"].right) == ([], ["0.088"], "0.049")
