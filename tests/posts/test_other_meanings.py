"""Right figures that stand where a wrong one might, and must not be accused."""

import random

import pytest

from tests.posts.reports import HOURS, PLANTS, WEATHER, pipe_table
from tests.posts.test_consistent_slips import worked


def row(*pairs):
    return "Gini and entropy\n\n" + pipe_table(list(zip(*pairs, strict=True)))


ORDERS = (
    "会员 渠道 用券 复购 人数,是 甲 有 是 20,是 甲 无 是 9,是 乙 无 否 6,是 丙 有 是 5,"
    "否 甲 有 是 10,否 甲 无 否 15,否 乙 有 否 8,否 乙 无 否 17,否 丙 无 否 6,否 丙 有 是 4"
)
SIDES = ("Split", "a"), ("Left", "8 yes, 2 no"), ("Right", "2 yes, 8 no")
RIGHT = {
    "sides named after their counts": (
        "The root has 6 yes and 4 no, entropy 0.971.\n\n"
        "It sends 3 yes, 1 no to the left and 3 yes, 3 no to the right.\n\n"
        "Entropy(left) = 0.811\nEntropy(right) = 1"
    ),
    "the parent's impurity after two branches": row(*SIDES, ("Parent Gini", "0.50")),
    "one side's impurity after two branches": row(
        ("Split", "a"), ("Left", "4 yes, 0 no"), ("Right", "2 yes, 4 no"), ("Entropy", "0.918")
    ),
    "i(t) for the error": (
        "Take the misclassification impurity. A node with 8 yes and 2 no has i(t) = 0.2."
    ),
    "sizes and their positives": (
        "好瓜8个，坏瓜9个，熵为0.998。\n青绿6个，好瓜3个，熵为1。\n乌黑6个，好瓜4个，熵为0.918。"
    ),
    "n for the size": "Gini\n\n" + pipe_table([["leaf", "p_i", "n_i", "Gini"], ["a", 3, 10, 0.42]]),
    "a sum of second derivatives": (
        "The gain in XGBoost.\n\nThe left leaf has 2 yes and 1 no, so G = -0.5 and H = 0.75."
    ),
    "a bound after counts": "The maximum entropy for 3 yes, 2 no is 1.",
    "a share after counts": "Gini\n\nLeaf: 3 yes, 1 no → 0.75\n\nLeaf: 8 yes, 2 no → 1",
    "the size of a WordPress formula": "$latex H = -11/20 log_2(11/20) - 9/20 log_2(9/20)&s=1$",
    "a list of names before a list of figures": (
        WEATHER + "outlook，humidity，wind的条件熵为0.694，0.788，0.892"
    ),
    "fewer names than figures": (
        WEATHER + "outlook 与 wind，humidity的信息增益为0.247，0.048，0.152，0.029"
    ),
    "a base in square brackets": "Entropy = -(2/7)*log[2](2/7) - (5/7)*log[2](5/7) = 0.863",
    "a dash before escaped brackets": r"Gini = 1 – \[(2/7)^2 + (5/7)^2\] = 0.408",
    "I(t) for the error": "误分类率\n\n2 yes, 5 no: I(t) = 0.286",
    "the number of the next question": (
        HOURS + "(1) 求 hours 的最佳分裂点 (2) 画出整棵树。\n\nGini(D) = 0.469"
    ),
    "a column that counts the rows": (
        pipe_table([row.split() for row in ORDERS.split(",")])
        + "Info = 0.9988\n\nInfo_{会员} = 40/100 × I(34,6) + 60/100 × I(14,46) = 0.7142\n\n"
        "增益0.2846，分裂信息0.9710"
    ),
    "a comma in braces, with one place": "Gini\n\n$Gain = 0{,}4 - 120/600 = 0{,}2$",
    "a factor before two brackets": "Gini = 2 (254/274)(20/274) = 0.135",
    "shares side by side": "Entropy\n\n200/600=0.3333  240/600=0.4  160/600=0.2667",
    "shares with one space between": "Entropy\n\n200/600=0.3333 240/600=0.4 160/600=0.2667",
    "lists of rows with only their names between": (
        WEATHER + "outlook: overcast{3,7,12,13} sunny{1,2,8,9,11} rain{4,5,6,10,14}"
    ),
    "a list of rows after a set of one": (
        WEATHER + "Under outlook = sunny, Gain(Humidity) = 0.971.\n\n"
        "temperature: cool{9} mild{8,11}"
    ),
    "a decimal comma after a logarithm": (
        "Entropy: $H = 0,980$ und $G = 0,486$\n\n"
        r"$H = \frac{5}{12}\log2,4 + \frac{7}{12}\log1,714 = 0,980$"
    ),
    "signs and bases set as formulas of their own": (
        "Entropy\n\nE(a) = $-$.75log$_2$.75 $-$ .25log$_2$.25 = .811  "
        "E(lg) = $-$(3/8)log$_2$(3/8) $-$ (5/8)log$_2$(5/8) = .954"
    ),
    "a dash for a minus": "IG = 0.940 -- [(0.5 * 0.985) + (0.5 * 0.592)] = 0.152",
    "a base after the argument": "Entropy = -0.25*LOG(0.25,2) - 0.75*LOG(0.75,2) = 0.811",
    "a result rounded again": "Gain = H(S) - H(S|A) = 0.247 ≈ 0.25\n\nH(S) = 0.9403 = 0.94",
}


@pytest.mark.parametrize("text", RIGHT.values(), ids=RIGHT)
def test_it_draws_nothing(check, text):
    read = check(text + "\n")
    assert read.wrong == read.asked == []


def test_a_bracket_that_never_closes_proves_nothing(check):
    text = "Entropy\n\n7/14*(-2/7*log2(2/7)-5/7*log2(5/7)+7/14*(-6/7*log2(6/7)-1/7*log2(1/7))=0.727"
    assert check(text + "\n").wrong == []


def test_a_lost_bracket_that_no_term_shows_is_a_question(check):
    read = check("Entropy\n\nF1 = 2 × 0.6 × 0.8 / 0.6 + 0.8 = 0.686\n")
    assert (read.wrong, len(read.asked)) == ([], 1)


def wrongly(*counts, printed):
    return worked(*counts).rpartition("= ")[0] + f"= {printed}\n\n"


AFTER_A_SLIP = {
    "the rounding of a right figure": (
        f"H(S) = {wrongly(9, 6, printed=0.917)}H(a) = {worked(3, 6)}\n\n"
        "H(S|x) = 6/15 × 0 + 9/15 × 0.92 = 0.55",
        "0.917",
    ),
    "a second example": (
        f"H(D) = {wrongly(3, 7, printed=0.971)}## Next\n\ng(D,A) = 0.971 - 0.551 = 0.420",
        "0.971",
    ),
    "a weight": (
        "Gini(a) = 1 - (1/5)^2 - (4/5)^2 = 0.375\n\nIts share of the Gini is 0.375 × 0.444 = 0.167",
        "0.375",
    ),
    "a sign that is dropped again": (
        f"H(D) = {wrongly(3, 8, printed=-0.845)}H(D|A) = 4/11 × 0.811 = 0.295\n\n"
        "g(D,A) = H(D) - H(D|A) = 0.550",
        "-0.845",
    ),
    "a number in passing": (
        "Gini(D) = 1 - (1/4)^2 - (3/4)^2 = 0.368\n\nA row is left out about 0.368 of the time.",
        "0.368",
    ),
}


@pytest.mark.parametrize(("text", "slip"), AFTER_A_SLIP.values(), ids=AFTER_A_SLIP)
def test_digits_shared_with_a_slip_are_no_proof(check, text, slip):
    assert check(text + "\n").wrong == [slip]


def test_a_question_names_the_mistake_that_it_may_rest_on(check):
    read = check(AFTER_A_SLIP["a second example"][0] + "\n")
    assert "if it rests on the mistake at line 1" in read["0.420"].message


def test_a_numbered_value_gets_no_other_values_correction(check):
    read = check(
        "用A1,A2,A3,A4表示年龄、有工作、有自己的房子、信贷情况。\n\n"
        "Gini(D,A1=1) = 5/15 × 0.48 + 10/15 × 0.42 = 0.44\n\nGini(D,A1=2) = 0.58\n",
        data="loan-lihang",
    )
    assert (read.wrong, read["0.58"].right) == ([], "0.48")


NAMES = "H(S);Gain;Gain(S, wind);Gini(left);GainRatio(soil);SplitInfo;H(D|A);熵;w;i(t);G;;MSE"
STEPS = (
    "0.247;0.25;1;0;-0.918;3/8;45%;H(S) - H(S|A);0.94 - 0.69;0.247/1.577;I(2,3);1 - (1/4)^2;0/0;"
    "5/14 × 0.971 + 4/14 × 0;0.5 × 1 + 0.5 × 0;(0.5 + 0.8)/2;0.94 - (0.5 + 0.8)/2;-Σ p log2 p;"
    "0.65 - 4/15 × 0 - 2/15 × 1;-(1/4)log2(1/4) - (3/4)log2(3/4);0 × 0.8 + 0 × 1;H(S) - 0.25"
)
WORDS = "3 yes, 1 no;0 yes, 0 no;[2, 0, 2];left: 4 yes;## wind;sunny;so wind is best;{1-, 2+, 3+}"


@pytest.mark.parametrize("seed", range(25))
def test_any_chain_of_usual_steps_gets_a_report(check, seed):
    rng = random.Random(seed)
    lines = []
    for _ in range(25):
        steps = rng.choices(STEPS.split(";"), k=rng.randint(1, 3))
        lines += rng.choices(WORDS.split(";"), k=rng.randint(0, 2))
        lines.append(" = ".join([rng.choice(NAMES.split(";")), *steps]))
    read = check(rng.choice(["", WEATHER, PLANTS]) + "\n\n".join(lines) + "\n")
    assert all(finding.message for finding in read.findings)
    assert read.report.render("text")
