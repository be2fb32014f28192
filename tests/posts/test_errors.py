"""The kinds of error that posts make, and the rounding that is no error."""

import pytest

from tests.posts.reports import HOURS, PLANTS, WEATHER


@pytest.mark.parametrize(
    ("text", "printed", "right", "code"),
    [
        ("Gain(Wind) = 0.084", "0.084", "0.048", "swapped-digits"),
        ("Gain(Wind) = 0.48", "0.48", "0.05", "decimal-point"),
        ("Entropy(Sunny) = -0.971", "-0.971", "0.971", "sign"),
        ("Gain(Temperature) = 0.152", "0.152", "0.029", "other-attribute"),
        ("Gain(Wind) = 0.940 - 0.892 = 0.148", "0.148", "0.048", "arithmetic"),
        ("Gain(Sunny, Temperature) = 0.940 - 0.400 = 0.540", "0.540", "0.571", "follows"),
        ("Entropy(Weak) = -5/8 log2(5/8) - 3/8 log2(3/8) = 0.954", "0.954", "0.811", "follows"),
        ("Sunny: 5 days (1 yes, 4 no)", "5 (1 yes, 4 no)", "5 (2 yes, 3 no)", "miscount"),
        ("晴天：5个样本(1是,4否)", "5 (1 yes, 4 no)", "5 (2 yes, 3 no)", "miscount"),
    ],
)
def test_a_cause_is_named(check, text, printed, right, code):
    finding = check(WEATHER + text)[printed]
    assert finding.verdict == "wrong"
    assert finding.right.startswith(right[:3])
    assert code in finding.codes


@pytest.mark.parametrize(
    "text", ["Gain(Humidity) = 0.151", "Gain(Outlook) = 0.940 - 0.694 = 0.246"]
)
def test_truncating_and_carrying_are_rounding(check, text):
    assert check(WEATHER + text).results[-1].verdict == "rounding"


def test_every_count_on_a_line_is_read_under_its_heading(check):
    read = check(
        WEATHER + "## Sunny branch\n\nTemperature:\n\n"
        "hot: 3 (1 yes, 2 no), mild: 1 (0 yes, 1 no), cool: 1 (1 yes, 0 no)\n\n"
        "Gain(Humidity) = 0.971\n"
    )
    assert [f.verdict for f in read.results if f.line == 13] == ["wrong", "wrong", "correct"]


def test_a_wrong_row_is_found(check):
    finding = check(WEATHER + "S_sunny = {D1, D2, D8, D9, D12}").results[-1]
    assert (finding.verdict, finding.right) == ("wrong", "1, 2, 8, 9, 11")


@pytest.mark.parametrize(("name", "verdict"), [("Outlook", "correct"), ("Humidity", "wrong")])
def test_the_chosen_attribute_is_checked(check, name, verdict):
    assert check(WEATHER + f"So we choose {name} as the root.")[name].verdict == verdict


@pytest.mark.parametrize("name", ["根蒂", "脐部", "触感"])
def test_any_tied_attribute_is_a_right_choice(check, name):
    gains = "Gain(D,色泽)=0.043，Gain(D,敲声)=0.331，Gain(D,根蒂)=0.458"
    assert check(f"## 纹理=清晰\n\n{gains}\n\n选择{name}作为划分属性。")[name].verdict == "correct"


def test_a_slip_that_changes_the_tree_says_so(check):
    assert check(WEATHER + "Gain(Wind) = 0.840")["0.840"].changes_tree
    assert not check(WEATHER + "Gain(Wind) = 0.084")["0.084"].changes_tree


@pytest.mark.parametrize(
    "scores",
    [
        "| threshold | 1.5 | 2.5 | 3.5 |\n|-|-|-|-|\n| Gini | 0.357 | 0.208 | 0.637 |",
        "split 1.5 2.5 3.5 4.5 5.5\ngini 0.357 0.208 0.637 0.188 0.300",
        "Gini(hours <= 2.5) = 0.208\n\nGini(hours < 3.5) = 0.637",
        "Gini(hours, 2.5) = 0.208\n\n## Split point 3.5\n\nWeighted Gini = 0.637",
    ],
)
def test_a_score_is_tied_to_its_threshold(check, scores):
    read = check(HOURS + scores)
    assert read.wrong == ["0.637"]
    assert read["0.637"].right == "0.367"


def test_a_threshold_that_is_no_midpoint_is_wrong_only_among_midpoints(check):
    first = "Split point 2.5:\n\nGini(hours) = 0.208\n\n"
    second = "Split point 4.7:\n\nGini(hours) = 0.188\n"
    assert check(HOURS + first + second).wrong == ["4.7"]
    assert not check(HOURS + second).wrong


def test_the_two_sides_of_a_threshold_are_told_apart(check):
    text = (
        "For the Gini index, hours < 4.5 has 1 yes, 3 no on the left and 4 yes, 0 no on the right."
    )
    read = check(HOURS + "Gini(hours, 2.5) = 0.208\n\n" + text)
    assert not read.wrong
    assert len(read.results) == 3


def test_a_forgotten_share_of_known_rows_is_found(check):
    read = check(
        "有缺失值时：$Gain(\\tilde D,色泽)=0.306$，Gain(D,色泽)=0.252\n\n"
        "Gain(D,根蒂)=0.171，Gain(D,纹理)=0.480，Gain(D,敲声)=0.145"
    )
    assert read.wrong == ["0.480"]
    assert "forgotten-rho" in read["0.480"].codes


def test_an_accuracy_in_pruning_is_checked(check):
    read = check(
        "# 预剪枝\n\n西瓜数据中 Gain(D,纹理)=0.381，Gain(D,色泽)=0.109。\n\n"
        "结点1按脐部划分后，验证集中编号为{4,5,8,11,12}的样本被正确分类，精度为 4/7 = 57.1%。"
    )
    assert read["57.1%"].right == "71.4%"


def test_a_figure_at_an_unknown_node_is_unchecked(check):
    read = check(PLANTS + "Gain(light) = 0.549\n\nIn some other sample the gain is 0.123.")
    assert read["0.123"].verdict == "unchecked"
