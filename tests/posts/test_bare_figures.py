"""Figures with no working of their own, against the numbers and the workings around them.

Each text has its right figure for `{}`, worked out in floats.
"""

import math

import pytest

from tests.posts.reports import PLANTS, WEATHER, pipe_table
from tests.posts.test_consistent_slips import entropy
from tests.posts.test_guessed_counts import gini
from tests.posts.test_tables_of_counts import gain

LOANS = "贷款数据有年龄、有工作、有自己的房子、信贷情况四列。\n\n"
ASKED = {
    "named shares": ("With P(wet) = 0.85 and P(dry) = 0.15, H = {}.", entropy(17, 3)),
    "one share": ("At p = 0.35 the entropy is {}.", entropy(7, 13)),
    "shares in words": ("发芽的概率是0.65，不发芽的概率是0.35，熵为{}。", entropy(7, 13)),
    "fractions": ("For 13/30 and 17/30 the entropy formula gives {}.", entropy(13, 17)),
    "odds": ("An 85/15 split has a Gini impurity of {}.", gini(17, 3)),
    "odds in a name": ("Entropy (65/35 split) = {}", entropy(7, 13)),
    "parts of a total": ("45 boats, 28 came back and 17 didn't.\n\nH(all) = {}", entropy(28, 17)),
    "a part and its percentage": (
        "The dock has 22 boats, and 9 leak (41%). Entropy {}",
        entropy(9, 13),
    ),
    "even classes": ("With five equally likely classes the entropy is {}.", math.log2(5)),
    "even classes in Chinese": ("六类样本均匀分布时，基尼指数为{}。", 5 / 6),
    "the most for so many classes": ("The maximum entropy for 6 classes is {}.", math.log2(6)),
    "a table against p": (
        pipe_table([["p", "entropy"], [0.15, "0.610"], [0.25, "{}"], [0.35, "0.934"]]),
        entropy(1, 3),
    ),
    "the gain of counts that are borne out": (
        "One pen (7 hens, 2 ducks) and the other (2 hens, 7 ducks) both have an entropy of 0.764, "
        "so the gain is {}.",
        gain((7, 2), (2, 7)),
    ),
    "the weighted sum of counts that are borne out": (
        "Left: [7, 2]\nRight: [1, 6]\n\nLeft entropy: 0.764\nRight entropy: 0.592\nWeighted: {}",
        (9 * entropy(7, 2) + 7 * entropy(1, 6)) / 16,
    ),
    "a value after a bar": (
        pipe_table([["", "late", "early"], ["fog", 31, 12], ["clear", 4, 33]])
        + f"H(Y|fog) = {{}}\nH(Y|clear) = {entropy(4, 33):.3f}",
        entropy(31, 12),
    ),
    "the one other row": (
        pipe_table(
            [
                ["pond", "n", "frozen", "Gini"],
                ["a", 83, "61 (73%)", "{}"],
                ["b", 97, "18 (19%)", "0.302"],
            ]
        ),
        gini(61, 22),
    ),
    "a gain after a fall": ("The entropy falls from 0.961 to 0.584, a gain of {}.", 0.377),
    "a gain after its row's two cells": (
        pipe_table(
            [["test", "entropy before", "entropy after", "gain"], ["fog", 0.961, 0.584, "{}"]]
        ),
        0.377,
    ),
    "the winner's gain in brackets": (WEATHER + "Outlook has the top gain ({}).", 0.24675),
    "a list with no measure": (
        WEATHER + "Then we get 0.029 for temperature and {} for wind.",
        0.048127,
    ),
    "a program's list that runs through two nodes": (
        LOANS
        + "\n".join(
            f"第{at % 4}个特征的增益为{g}"
            for at, g in enumerate((0.083, 0.324, "{}", 0.363, 0.252, 0.918))
        ),
        gain((6, 0), (3, 6)),
    ),
    "a summary in a column of no name": (
        WEATHER
        + "Gain(S, Wind) = 0.048\n\nGain(S, Temperature) = 0.029\n\n"
        + pipe_table(
            [
                ["", "first"],
                ["outlook", 0.247],
                ["temperature", 0.029],
                ["humidity", "{}"],
                ["wind", 0.048],
            ]
        ),
        0.151836,
    ),
    "a branch that the next working takes up": (
        "Entropy by tide.\n\n* ebb: {}\n* flood: 0.469\n\n9/19 × 0.764 + 10/19 × 0.469 = 0.609",
        0.764,
    ),
    "a sum that the next working takes up": (
        "H = 0.998\n\ntotal {}\ngain = 0.998 - 0.609 = 0.389",
        0.609,
    ),
    "an arrow for a sign": ("Gini: 1 - (2/9)^2 - (7/9)^2 -> {}", gini(2, 7)),
    "a dash after a label": ("Gini\n\nFog - 1 - (2/9)^2 - (7/9)^2 = {}", gini(2, 7)),
    "the root's, in a program's words": (
        PLANTS + "```\n[depth 0] n=8 entropy={}\n  light gain=0.549\n  soil gain=0.049\n```",
        entropy(5, 3),
    ),
    "a gain in other words": (
        "H = 0.998\n\nConditional entropy: 0.5 × 0.764 + 0.5 × 0.469 = 0.617, so we gained {}.",
        0.381,
    ),
    "a ratio in its split information's sentence": (
        "Gain(D, fog) = 0.381\n\nIV(fog) = 0.998, whence the gain ratio g_R = {}.",
        0.381 / 0.998,
    ),
    "a call on labels": ("Gini\n\n```js\ngini(['ash', 'elm', 'elm']); // {}\n```", gini(1, 2)),
    "a session": ("Entropy\n\n```r\n> -2/9*log2(2/9) - 7/9*log2(7/9)\n[1] {}\n```", entropy(2, 7)),
    "an output block": (
        "Gini\n\n```python\nprint(1 - (2/9)**2 - (7/9)**2)\n```\n\nOutput:\n\n```\n{}\n```",
        gini(2, 7),
    ),
    "a comment below": ("Gini\n\n```python\nprint(1 - (2/9)**2 - (7/9)**2)\n# {}\n```", gini(2, 7)),
    "one of two results in a sentence": (
        "Gain(fog) = 0.961 - 0.584 = 0.377\n\nGain(ice) = 0.961 - 0.812 = 0.149\n\n"
        "Fog wins with {} against 0.149.",
        0.377,
    ),
    "a listed split under its short name": (
        "All: 5Y+4N\n\n- Pressure: Low(4Y+1N) + High(1Y+3N)\n- Season: Wet(3Y+3N) + Dry(2Y+1N)\n\n"
        "H(D|F_{Pre}) = {}",
        (5 * entropy(4, 1) + 4 * entropy(1, 3)) / 9,
    ),
    "a picture's description": (
        "![Gain=0.961-0.584={}](https://example.org/gif.latex?Gain=0.961-0.584=0.377)",
        0.377,
    ),
    "a picture's title": (
        '<img src="https://example.org/gif.latex?Gain=0.961-0.584=0.377" '
        'title="Gain=0.961-0.584={}">',
        0.377,
    ),
    "a textbook's gains under other names": (
        "Gain(Himmel) = {}\n\nGain(Wärme) = 0.029\n\nGain(Feuchte) = 0.152\n\nGain(Luft) = 0.048",
        gain((2, 3), (4, 0), (3, 2)),
    ),
    "a textbook's gains in a program's lines": (
        "```\nf0 - gain - 0.083\nf1 - gain - 0.324\nf2 - gain - {}\nf3 - gain - 0.363\n```",
        gain((6, 0), (3, 6)),
    ),
    "a listed gain that a later line takes up": (
        "Gain(a) = {}\nGain(b) = 0.029\nGain(c) = 0.152\nGain(d) = 0.048\n\n"
        "So a goes first, and we keep 0.247 in mind.",
        gain((2, 3), (4, 0), (3, 2)),
    ),
    "one of two that tie": (
        "Gain(D,色泽)=0.108，Gain(D,纹理)=0.381\n\n往下：\n\n"
        "色泽 0.043\n根蒂 0.458\n敲声 0.331\n脐部 {}\n触感 0.458",
        gain((5, 0), (2, 1), (0, 1)),
    ),
    "an attribute's branches in a row": (
        WEATHER + "Outlook: 0.971, 0.000, 0.971\nHumidity: 0.985, {}\nWind: 0.811, 1.000",
        entropy(6, 1),
    ),
    "counts in the sentence before": (
        "Twelve went out and 9 of those returned. That is an entropy of {}.",
        entropy(9, 3),
    ),
    "a letter that was worked out as an entropy": (
        "S_0 = -9/16 log2(9/16) - 7/16 log2(7/16) = 0.989\n\nLeft, 7 red and 2 blue: S_1 = {}",
        entropy(7, 2),
    ),
    "a list that the program names": (
        "Gini\n\n```python\ny = [0, 0, 1, 1, 1, 1, 1, 1, 1]\ngini(y)\n```\n\n    {}",
        gini(2, 7),
    ),
    "G of a side": ("Entropy or Gini gain?\n\nRight: 7 yes, 2 no\n\n$G_{right} = {}$", gini(2, 7)),
    "or for a sign": ("The Gini is 1 - (2/9)^2 - (7/9)^2, or {}.", gini(2, 7)),
}
PROVED = {
    "spaced letters": (WEATHER + "$G a i n(S, W i n d)={}$", 0.048127),
    "spaced capitals": ("7 yes, 2 no: $G I N I(t)={}$", gini(2, 7)),
    "a diagram's box": (
        'Entropy\n\n```mermaid\ngraph TD\nA["fog?"] --> B["7 yes, 2 no<br>entropy = {}"]\n```',
        entropy(2, 7),
    ),
    "a last row of one cell": (
        WEATHER
        + pipe_table(
            [["wind", "yes", "no"], ["weak", 6, 2], ["strong", 3, 3], ["Gain = {}", "", ""]]
        ),
        0.048127,
    ),
    "nodes drawn side by side": (
        "```\n   [7 wet, 2 dry]     [1 wet, 6 dry]\n     H = {}          H = 0.592\n```",
        entropy(7, 2),
    ),
    "boxes drawn side by side": (
        "```\n┌───────────────┐  ┌───────────────┐\n│ fog           │  │ clear         │\n"
        "│ 7 wet, 2 dry  │  │ 1 wet, 6 dry  │\n│ H = {}     │  │ H = 0.592     │\n"
        "└───────────────┘  └───────────────┘\n```",
        entropy(7, 2),
    ),
    "impurities drawn above their counts": (
        "```\n       Gini = 0.463\n      [7 wet, 4 dry]\n       /       \\\n"
        "Gini = 0.278      Gini = {}\n[5 wet, 1 dry]    [2 wet, 3 dry]\n```",
        gini(2, 3),
    ),
    "labels as arguments": ("entropy([0, 0, 1, 1, 1, 1, 1, 1, 1]) = {}", entropy(2, 7)),
}
TEXTS = ASKED | PROVED


def written(text, value):
    return text.replace("{}", f"{value:.3f}") + "\n"


@pytest.mark.parametrize(("text", "value"), TEXTS.values(), ids=TEXTS)
def test_the_right_figure_draws_nothing(check, text, value):
    read = check(written(text, value))
    assert read.wrong == read.asked == []


@pytest.mark.parametrize("slip", [0.028, -0.036])
@pytest.mark.parametrize(("text", "value"), ASKED.values(), ids=ASKED)
def test_a_slip_is_asked_about_with_the_right_value(check, text, value, slip):
    read, printed = check(written(text, value + slip)), f"{value + slip:.3f}"
    assert (read.wrong, read.asked) == ([], [printed])
    assert f"should be {value:.3f}" in read[printed].message


@pytest.mark.parametrize(("text", "value"), PROVED.values(), ids=PROVED)
def test_a_slip_is_proved(check, text, value):
    printed = f"{value + 0.026:.3f}"
    read = check(written(text, value + 0.026))
    assert (read.wrong, read[printed].right) == ([printed], f"{value:.3f}")


QUIET = {
    "shares that were rounded": f"P(a) = 0.06 and P(b) = 0.94, so H = {entropy(4, 67):.3f}.",
    "half a Gini": "At p = 0.1 the Gini is 0.09.",
    "a fall as a percentage": "熵从0.961降到0.584，下降了39.2%。",
    "a figure before a working that takes up an earlier one": (
        "Left Gini 0.134\n\nGain = 0.240 - 0.134 = 0.106\n\nAnother cut leaves 0.220\n\n"
        "Gain = 0.134 - 3/5 × 0 = 0.134"
    ),
    "the output of an earlier line": (
        "Gini\n\n```python\nprint(1 - 2/9)\nprint(1 - 7/9)\n```\n\n    0.777778"
    ),
    "a comment below an assignment": "Gini\n\n```python\nw = 1 - 2/9\n# 0.346\nh = f(x)\n```",
    "a gain in a diagram's box": (
        WEATHER + '```mermaid\ngraph TD\nA -->|Rain| C["3 yes, 2 no<br>Gain(Wind) = 0.971"]\n```'
    ),
    "a list that the program changes": (
        "Gini\n\n```python\ny = [0, 0, 1, 1, 1]\ny.append(0)\ngini(y)\n```\n\n    0.50"
    ),
    "classes with their subject, beside branches of the same words": (
        pipe_table([["fog", "late yes", "late no"], ["yes", 105, 39], ["no", 34, 125]])
        + f"The total Gini for fog is {(144 * gini(105, 39) + 159 * gini(34, 125)) / 303:.3f}."
    ),
    "the economists' Gini": "```python\ngini([1, 2, 3])  # 0.222\n```",
    "a threshold in a diagram's box": (
        'Gini\n\n```mermaid\ngraph TD\nA["age <= 30<br>samples = 14<br>gini = 0.459"]\n```'
    ),
    "a side's sum of derivatives": (
        "Gini gain in XGBoost. The left leaf has 2 yes, 1 no, so $G_{left} = -0.50$."
    ),
    "a sentence that compares two results": (
        "Gain(fog) = 0.961 - 0.589 = 0.372\n\nGain(ice) = 0.961 - 0.785 = 0.176\n\n"
        "The gain of fog is larger by 0.196."
    ),
    "a sentence that gives a result in nats": (
        "Gain = 0.961 - 0.798 = 0.163\n\nWith natural logarithms the gain is 0.113."
    ),
    "a sentence with counts of its own": (
        "Gain = 0.961 - 0.584 = 0.377\n\nWith 40 more boats the gain was 0.357."
    ),
    "a description that was left from another formula": (
        "![Gain=0.881-0.5=0.381](https://example.org/gif.latex?Gain=0.961-0.584=0.377)"
    ),
    "a level's impurities above the next level's counts": (
        "```\n      H = 0.971            H = 0.811\n       /    \\\n"
        "[3 wet, 0 dry]    [0 wet, 2 dry]\n```"
    ),
    "children whose counts are not drawn": (
        "```\n      [7 wet, 4 dry]\n       /      \\\nGini = 0.278      Gini = 0.480\n```"
    ),
    "a child without counts beside one with them": (
        "```\n     7 wet, 4 dry\n      /        \\\n"
        "5 wet, 1 dry      Gini = 0.480\nGini = 0.278\n```"
    ),
    "parts of a whole below their impurities": (
        "```\n        [7 wet, 4 dry]\n         /       \\\n"
        "entropy = 0.650      entropy = 0.971\n   5 of 6               2 of 5\n```"
    ),
    "a condition that shifts one node down": (
        "```\n         /           \\\n  gini = 0.0        y <= 1.5\n"
        "  samples = 7     gini = 0.473\n"
        "value = [7, 0]    samples = 13\n                 value = [5, 8]\n```"
    ),
    "a picture's number in its description": (
        "![Figure 2.1](https://example.org/gif.latex?Gain=1-0.123=0.877)"
    ),
    "a new figure near a result": (
        "Gini(left) = 1 - (4/6)^2 - (2/6)^2 = 0.444\n\nAnother cut has a weighted Gini of 0.476."
    ),
    "counts that repeat": f"entropy([2, 2, 3, 3]) = {entropy(2, 2, 3, 3):.3f}",
    "rows of letters": "Entropy\n\n```\nS H H W\nO C N S\n```\n\nH(S) = 1.0",
    "a variable's output": "Entropy\n\n```python\nh = f(1/2)\nprint(h)\n```\n\n```\n0.693\n```",
}


@pytest.mark.parametrize("text", QUIET.values(), ids=QUIET)
def test_a_figure_of_something_else_draws_nothing(check, text):
    read = check(text + "\n")
    assert read.wrong == read.asked == []


def test_a_question_names_the_later_line_that_has_the_other_value(check):
    text, _ = ASKED["a branch that the next working takes up"]
    assert "it has another value at line 6" in check(written(text, 0.746)).report.render("text")


@pytest.mark.parametrize(
    "text",
    [
        f"```python\nprint(gini([2, 7]))\n```\n\n    {gini(2, 7)}\n\nThat is a Gini of {{}}.",
        "Gain = 0.961 - 0.615 = 0.346\n\n## So\n\nIt takes away {} bits of uncertainty.",
    ],
)
def test_a_sentence_that_reports_a_result_is_held_to_it(check, text):
    assert check(written(text, 0.346))["0.346"].verdict == "correct"
    read = check(written(text, 0.386))
    assert (read.wrong, read.asked) == ([], ["0.386"])
    assert "should be 0.346" in read["0.386"].message


@pytest.mark.parametrize(
    ("text", "is_known"),
    [
        ("Gain(a) = 0.247\n\nGain(b) = 0.029\n\nGain(c) = 0.152", True),
        ("Gain(a) = 0.247\n\nGain(b) = 0.131\n\nGain(c) = 0.077", False),
        ("Gain(a) = 0.247\n\n" + "More on the gain.\n\n" * 13 + "Gain(b) = 0.029", False),
    ],
)
def test_a_book_is_known_by_two_gains_that_stand_together(check, text, is_known):
    read = check(text + "\n")
    assert read.wrong == read.asked == []
    assert ("weather" in "".join(read.tables)) == is_known


def test_a_book_s_variant_excuses_no_slip_in_a_list_of_the_book_s_gains(check):
    """With numbers for its temperatures, the weather table has three of the same gains."""
    read = check(WEATHER + "max{0.247, 0.079, 0.152, 0.048} = 0.247\n")
    assert read.asked == ["0.079"]
    assert "numeric" not in "".join(read.tables)


def test_a_sentence_reports_no_result_from_far_above(check):
    gains = (f"Gain = 0.961 - 0.{n} = 0.{961 - n}\n\n" for n in (584, *range(811, 910, 9)))
    assert check("".join(gains) + "The next gain is 0.387.\n").asked == []


def test_a_right_description_is_not_held_to_a_wrong_picture(check):
    read = check(
        "![Gain=0.961-0.584=0.377](https://example.org/gif.latex?Gain=0.961-0.584=0.337)\n"
    )
    assert (read.wrong, read.asked) == (["0.337"], [])


def test_a_bare_split_between_gain_and_ratio_is_the_split_information(check):
    rows = [
        ["", "gain", "split", "ratio"],
        ["outlook", 0.247, 1.537, 0.156],
        ["wind", 0.048, 0.985, 0.049],
    ]
    assert check(WEATHER + pipe_table(rows))["1.537"].right == f"{entropy(5, 4, 5):.3f}"


def test_the_a_of_a_subscript_is_some_attribute(check):
    read = check(f"{LOANS}g(D,年龄)=0.083，g(D,有工作)=0.324\n\n$H_A(D)={math.log2(3):.3f}$\n")
    assert read.wrong == []


def test_a_table_that_only_a_series_uses_is_named(check):
    text, value = ASKED["a program's list that runs through two nodes"]
    assert "loan-lihang" in check(written(text, value)).tables[0]


def test_a_split_that_its_node_cannot_have_is_tried_where_its_neighbours_are(check):
    read = check(
        WEATHER + "## Outlook = sunny\n\nGain(humidity) = 0.971\n\n"
        "Back at the top, IV(outlook) = 1.537, IV(temperature) = 1.557 and IV(wind) = 0.985.\n"
    )
    assert "should be 1.577" in read["1.537"].message
