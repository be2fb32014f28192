"""Right figures that are of other rows, or another quantity, than their place suggests.

Values are worked out in floats.
"""

import math

import pytest

from tests.posts.reports import WEATHER, pipe_table
from tests.posts.test_consistent_slips import entropy, worked
from tests.posts.test_tables_of_counts import gain

DEPTHS = [["depth", "floods"], *zip(range(10, 120, 10), "NNNYYNYYYNN", strict=True)]
WELLS = f"{pipe_table(DEPTHS)}Entropy(S) = {entropy(5, 6):.3f}\n\n"
TIDES = [["tide", "sails"], *zip((2, 3, 5, 8, 9), "YYYNN", strict=True)]
KILNS = "clay glaze cracks,a x Y,a x Y,a z Y,a z Y,b x N,b x Y,b z N,c z N,c x N,c z N,b z N"
POTS = pipe_table([row.split() for row in KILNS.split(",")])
for letter, word in {"a": "buff", "b": "grey", "c": "rust", "x": "matt", "z": "gloss"}.items():
    POTS = POTS.replace(f" {letter} ", f" {word} ")

RIGHT = {
    "the parent's beside its own": (
        f"Left: 7 yes, 2 no, parent entropy = 0.961, entropy = {entropy(7, 2):.3f}\n"
        "Right: 2 yes, 2 no, parent entropy = 0.961, entropy = 1.000"
    ),
    "the children's beside its own": pipe_table(
        [["node", "yes", "no", "entropy", "child entropy"], ["root", 8, 5, "0.961", "0.512"]]
    ),
    "a bound with a sign": "With 7 yes and 1 no, max entropy = 1.0",
    "H for the error": "Here H stands for the error rate.\n\nLeft: 6 yes, 2 no, H = 0.25",
    "H after a Gini that is worked under it": (
        "H(Q) = 1 - (3/8)^2 - (5/8)^2 = 0.469\n\nLeft: 2 yes, 2 no, H = 0.5"
    ),
    "a total before 中": (
        "12人中5人录取、7人落榜，熵为0.980。\n其余9人中2人录取、7人落榜，熵为0.764。\n"
        "另有8人中3人录取、5人落榜，熵分别为0.954和0。"
    ),
    "a range between two thresholds": (
        WELLS + f"Entropy(depth <= 35) = 0\nEntropy(35 < depth <= 95) = {entropy(5, 1):.3f}"
    ),
    "the value above the best midpoint": (
        pipe_table(TIDES)
        + "Ent(D) = 0.971\n\nGain(D, tide ≥ 8) = 0.971\n\nThe best threshold is 8."
    ),
    "a joint entropy beside a conditional one": (
        WEATHER + "H(play | wind) = 0.892\n\n" + f"H(play, wind) = {entropy(6, 2, 3, 3):.3f}"
    ),
    "a joint entropy as a sum": (
        WEATHER + "H(wind) = 0.985, H(play | wind) = 0.892\n\nH(wind, play) = 0.985 + 0.892 = 1.877"
    ),
    "a one-hot column at 0": WEATHER + f"Entropy(rain = 0) = {entropy(6, 3):.3f}",
    "a branch's term of the weighted sum": WEATHER
    + f"Rain (3 yes, 2 no): weighted entropy {5 / 14 * entropy(3, 2):.4f}\n\n"
    + pipe_table(
        [
            ["humidity", "yes", "no", "entropy", "weighted entropy"],
            ["high", 3, 4, "0.985", f"{entropy(3, 4) / 2:.3f}"],
            ["normal", 6, 1, "0.592", f"{entropy(6, 1) / 2:.3f}"],
        ]
    ),
    "a split in two below a heading's denial": (
        POTS + "Gini(D) = 0.496\n\nGini_index(D, clay = buff) = 0.156\n\n## not buff\n\n"
        f"Gini(D) = 0.245\n\nGini_index(D, glaze = matt) = {3 / 7 * 4 / 9:.3f}"
    ),
    "a branch's term, against counts alone": (
        f"In all 8 yes, 5 no.\n\nwet: 5 yes, 1 no, weighted entropy {6 / 13 * entropy(5, 1):.4f}\n"
        f"dry: 3 yes, 4 no, weighted entropy {7 / 13 * entropy(3, 4):.4f}"
    ),
    "a branch's term under the branch's name": (
        WEATHER + "H(S | outlook = rain) = 5/14 × (-3/5 log2(3/5) - 2/5 log2(2/5)) = 0.347"
    ),
    "a branch of another attribute below a named one": (
        POTS + "Gain(clay) = 0.699, Gain(glaze) = 0.052\n\nFor the clay = grey branch:\n\n"
        "H(cracks | clay = grey) = 0.811\n"
        "H(cracks | glaze = matt) = 1\nH(cracks | glaze = gloss) = 0"
    ),
    "weights after their impurities": r"Entropy: $H = 0.650\frac{6}{10} + 1\frac{4}{10} = 0.790$",
    "percentages of different things": "- Trial users (50% of accounts): 55% leave, Gini 0.495",
    "ME for the majority error": (
        WEATHER + "## ME\n\n" + f"Gain(S, Outlook) = {1 / 14:.3f}\n\nGain(S, Wind) = 0"
    ),
    "a fraction that it is near": "Gain = 0.961 - 0.765 = 0.196 ≈ 1/5",
    "shares worked out in their brackets": (
        "Entropy = -(1/5 = 0.2) log2(0.2) - (4/5 = 0.8) log2(0.8) = 0.722"
    ),
    "a value after each term": "Weighted entropy: 4/10 × 0.811 = 0.324 + 6/10 × 0.650 = 0.390",
    "a ratio that runs on from its gain": "gain = 0.991 - 0.612 = 0.379 / 0.985 = 0.385",
    "a bracket after and": "Entropy\n\nCuts: (12+20)/2 = 16 and (30+44)/2 = 37",
    "a change of base": (
        f"H = {worked(8, 5)}\n\nH = -3.322 × (0.615 × lg0.615 + 0.385 × lg0.385) = 0.961"
    ),
}


@pytest.mark.parametrize("text", RIGHT.values(), ids=RIGHT)
def test_it_draws_nothing(check, text):
    read = check(text + "\n")
    assert read.wrong == read.asked == []


DAYS = "SHHW- SHHS- OHHW+ RMHW+ RCNW+ RCNS- OCNS+ SMHW- SCNW+ RMNW+ SMNS+ OMHS+ OHNW+ RMHS-"
INITIALS = pipe_table([[*"OTHW", "Play"], *DAYS.split()])
BINNED = gain((0, 3), (5, 1), (0, 2))
OPEN = {
    "one side counted, and both named": (
        "It sends 9 yes and 1 no to the left and the rest to the right, for a total Gini of 0.24."
    ),
    "a score in the middle row": pipe_table(
        [
            ["shelf", "yes", "no", "gain"],
            ["top", 1, 4, ""],
            ["mid", 3, 0, f"{gain((1, 4), (3, 0), (4, 2)):.3f}"],
            ["low", 4, 2, ""],
        ]
    ),
    "a node's own split in the last row": pipe_table(
        [["node", "yes", "no", "gain"], ["left", 5, 0, "-"], ["right", 2, 6, "0.311"]]
    ),
    "classes weighed until they are even": (
        "With balanced weights, a node with 80 no and 20 yes has gini = 0.5."
    ),
    "the Gini of a curve": (
        "The scorer's Gini is twice its AUC, less one.\nOn 30 yes, 90 no the scorer's Gini is 0.58."
    ),
    "H for the error, under a table": (
        WEATHER + "From here H is the error rate.\n\nWind strong: 3 yes, 3 no, H = 0.5"
    ),
    "raw counts in a weighted tree": (
        "With class_weight={0: 1, 1: 3}:\n\ngini = 0.375, samples = 100, value = [90, 10]"
    ),
    "the counts of one side, beside the split's Gini": pipe_table(
        [["cut", "left yes", "left no", "Gini"], [2.5, 2, 1, 0.476], [4.5, 4, 1, "0.400"]]
    ),
    "one row taken away": (
        f"Without one stray, 7 yes and 3 no have an entropy of {entropy(7, 2):.3f}."
    ),
    "a share of a row added": (
        WEATHER + "Overcast: entropy = 0\n"
        f"Rain: 3 yes, 2 no plus 1/3 of the last, entropy = {entropy(10, 6):.3f}"
    ),
    "a cell that the text changes": (
        POTS + "Now row 5 gets the glaze gloss.\n\nEntropy(S) = 0.994\nGain(S, clay) = 0.699\n"
        f"Gain(S, glaze) = {gain((3, 1), (2, 5)):.3f}"
    ),
    "a path in headings of one level": (
        WEATHER + "### Temperature = Cool\nGain(Wind) = 0.311\n\n"
        "### Outlook = Rain\nEntropy = 1\nGain(Wind) = 1"
    ),
    "one attribute's entropy given another": (
        pipe_table([["x1", "x2", "y"], *zip("0001111", "0110001", "0110000", strict=True)])
        + f"H(y) = {entropy(2, 5):.3f}\nIG(x1) = {gain((1, 2), (4, 0)):.3f}\n\n"
        "H(x2 | x1=0) = 0.918\nH(x2 | x1=1) = 0.811\nH(x2 | x1) = 0.857"
    ),
    "branches below one that only a figure names": (
        POTS + "IG(clay) = 0.699, IG(glaze) = 0.052\n\nH(cracks | clay = grey) = 0.811\n"
        "H(cracks | glaze = matt) = 1\nH(cracks | glaze = gloss) = 0"
    ),
    "weights that the line above brings in": (
        "Every rare row is repeated fourfold.\nSo the node with 80 no and 20 yes has gini = 0.5."
    ),
    "ranges of the author's own": (WELLS + f"Gain(S, depth) = 0.994 - 6/11 × 0.650 = {BINNED:.3f}"),
    "a row's value as the first of the upper side": (
        WELLS + f"Gain(S, depth = 40) = {gain((0, 3), (5, 3)):.3f}"
    ),
    "a denial in signs that we do not know": WEATHER + f"Entropy(S \\ rain) = {entropy(6, 3):.3f}",
}


@pytest.mark.parametrize("text", OPEN.values(), ids=OPEN)
def test_it_is_not_accused(check, text):
    assert check(text + "\n").wrong == []


@pytest.mark.parametrize(
    ("text", "printed", "right"),
    [
        (WELLS + "Entropy(35 < depth <= 95) = 0.560", "0.560", entropy(5, 1)),
        (WEATHER + "Entropy(rain = 0) = 0.981", "0.981", entropy(6, 3)),
        ("12人中5人录取、7人落榜，熵为0.890。", "0.890", entropy(5, 7)),
    ],
)
def test_a_slip_is_held_to_the_rows_that_are_meant(check, text, printed, right):
    assert check(text + "\n")[printed].right == f"{right:.3f}"


@pytest.mark.parametrize(
    "text",
    [
        "After the duplicates are dropped, the node with 7 yes and 3 no has an entropy of {}.",
        "Ignoring stale records 7 yes and 3 no have an entropy of {}.",
        "Once both typos are mended, 7 yes and 3 no have entropy {}.",
        "去掉两个离群点之后，7个正例、3个反例的熵为{}。",
    ],
)
@pytest.mark.parametrize("counts", [(7, 2), (5, 3), (9, 1)])
def test_unknown_words_may_change_the_counts_beside_them(check, text, counts):
    read = check(text.format(f"{entropy(*counts):.3f}") + "\n")
    assert (read.wrong, len(read.asked)) == ([], 1)


@pytest.mark.parametrize(
    "lead", ["", "The damp branch has ", "After the duplicates are dropped: ", "湿度偏高的"]
)
def test_a_name_leaves_the_counts_as_they_stand(check, lead):
    assert check(f"{lead}7 yes, 3 no, entropy = 0.851\n").wrong == ["0.851"]


@pytest.mark.parametrize(
    ("word", "value"),
    [
        ("Smoothed: ", entropy(8, 4)),
        ("Cleaned: ", entropy(7, 2)),
        ("Oversampled: ", entropy(7, 9)),
        ("Resampled: ", entropy(9, 1)),
        ("平滑后：", entropy(8, 4)),
        ("Rényi: ", -math.log2(0.7**2 + 0.3**2)),
    ],
)
def test_one_word_may_change_the_counts_after_it(check, word, value):
    read = check(f"{word}7 yes, 3 no, entropy = {value:.3f}\n")
    assert (read.wrong, read.asked) == ([], [f"{value:.3f}"])


def test_a_split_shows_the_words_before_its_branches_for_their_names(check):
    text = (
        "Root: 8 yes, 8 no, entropy 1\n\nDamp: 7 yes, 3 no, entropy = 0.764\n\nDry: 1 yes, 5 no\n"
    )
    assert check(text).wrong == ["0.764"]


def test_h_is_an_entropy_again_once_the_post_says_so(check):
    text = "H is the Gini here.\n\nNow H is the entropy.\n\nLeft: 6 yes, 2 no, H = 0.871\n"
    assert check(text).wrong == ["0.871"]


def test_weighted_counts_still_prove_a_node_wrong(check):
    text = "With class_weight={0: 1, 1: 3}:\n\ngini = 0.357, samples = 100, value = [90, 30]\n"
    assert check(text).wrong == ["0.357"]


def test_an_initial_that_is_a_value_too_may_name_its_attribute(check):
    read = check(
        INITIALS + "## Majority error\n\n$ME(S) = 5/14 = 0.357$\n\n"
        "Gain(S,O) = 5/14 - (5/14 × 2/5 + 4/14 × 0 + 5/14 × 2/5) = 0.071\n\n"
        "Gain(S,T) = 0\n\nGain(S,H) = 0.071\n\nGain(S,W) = 0\n\nSplit on O. Sunny: ME = 0.4\n\n"
        "Gain(S_s,T) = 0.2\n\nGain(S_s,H) = 0.4\n\nGain(S_s,W) = 0\n\n"
        "## GI\n\nGI(S) = 0.459\n\nGain(S,O) = 0.116\n\nGain(S,T) = 0.019\n\nGain(S,H) = 0.092\n"
    )
    assert read.wrong == []


def test_a_series_does_not_outvote_a_figure_that_is_right_as_named(check):
    rows = zip("TTTTTFFFTT", "FTTFTFFFTF", "YYYNYNNNNN", strict=True)
    read = check(
        pipe_table([["A", "B", "class"], *rows]) + "Gini. I(parent) = 0.48\n"
        "I(A=T) = 0.4898, I(A=F) = 0, Gain(A) = 0.1371\n"
        "I(B=T) = 0.375, I(B=F) = 0.2778, Gain(B) = 0.1633\n"
    )
    assert (read.asked, read.passes("0.1371")) == ([], True)


def test_a_question_offers_no_negative_gain(check):
    read = check(
        f"H = {worked(8, 5)}\n\nH(left) = -1/7 log 1/7 - 6/7 log 6/7 = 0.178\n\n"
        "Gain = 0.301 - 0.178 = 0.123\n"
    )
    assert (read.asked, read["0.123"].right) == (["0.178", "0.123"], None)
