"""Each text is right with the first figure in its braces, and wrong with the second."""

import re

import pytest

from tests.posts.reports import WEATHER

_CHOICE = re.compile(r"«(.*?)\|(.*?)»")

WORKINGS = [
    "H = -(3/5) log2(3/5) - (2/5) log2(2/5) = «0.971|0.791»",
    r"$H = -\frac{3}{5}\log_2\frac{3}{5}-\dfrac25\log_{2}{\tfrac{2}{5}} \approx «0.971|0.791»$",
    r"$$H = -\left(\cfrac{3}{5} \cdot lo{g}_2 \cfrac{3}{5} + {2 \over 5}\log_2 0.4\right)"
    r" = \color{red}{«0.971|0.791»}$$",
    "熵＝－（3/5×log₂（3/5）＋2/5×log₂（2/5））＝«0.971|0.791»",
    "H = -3/5 log 3/5 - 2/5 log 2/5 = «.971|.791» bits",
    "H = -0.6 lg 0.6 - 0.4 lg 0.4 = «0.971|0.791»",
    "H = -0.6 ln 0.6 - 0.4 ln 0.4 = «0.673|0.971»",
    "H = – (3/5) . log2(3/5) – (2/5).log2(2/5) = «0.971|0.791»",
    "H = -(3/5)*log2*(3/5) - (2/5)*log2*(2/5) = «0.971|0.791»",
    r"$H = \frac{-3}{5}\log_2\frac{3}{5} - \frac{2}{5}\log_2\frac{2}{5} = «0.971|0.791»$",
    "H = -0,6 * log2(0,6) - 0,4 * log2(0,4) = «0,971|0,791»",
    r"H\(D\) = -\(3/5\)\*log2\(3/5\) - \(2/5\)\*log2\(2/5\) = «0.971|0.791»",
    "H = &minus;0.6 log<sub>2</sub>0.6 &minus; 0.4 log<sub>2</sub>0.4 = «0.971|0.791»",
    r"$latex H = -0.6 \log_2 0.6 - 0.4 \log_2 0.4 = «0.971|0.791»$",
    "H = -(3/5) log2(3/5)\n  - (2/5) log2(2/5)\n  = 0.442 + 0.529\n  = «0.971|0.791»",
    "$$\\begin{aligned}\nH &= -0.6\\log_2 0.6 \\\\\n&\\quad -0.4\\log_2 0.4 \\\\\n"
    "&= «0.971|0.791»\n\\end{aligned}$$",
    "$$H = -\\sum_k p_k \\log_2 p_k$$\n$$-0.6\\log_2 0.6 - 0.4\\log_2 0.4 = «0.971|0.931»$$",
    "I(9,5) = 0.940, I(3,2) = «0.971|0.791»",
    "Entropy([3+, 2-]) = «0.971|0.791»",
    "info([9,5]) = «0.940|0.970»",
    "info([3,2],[5,0]) = «0.485|0.458»",
    r"$latex info(\[3,2\])=«0.971|0.791» bits$",
    "B(1/3) = 0.918, B(3/5) = «0.971|0.791»",
    "Gini = 1 - (3/5)² - (2/5)² = «0.48|0.84»",
    "Gini = 1 - (3/5)2 - (2/5)2 = «0.48|0.84»",
    "Gini = 1 - (3/5)**2 - (2/5)**2 = «0.48|0.84»",
    "Weighted Gini = (5/8) x 0.48 + (3/8) x 0 = «0.30|0.40»",
    "Gain = 0.954 - [ (5/8) . 0.971 ] - [ (3/8). 0] = «0.347|0.437»",
    "The decision tree's accuracy = 3/7 × 100 = «42.9%|49.2%»",
    "Entropy: the shares are 250/1,000 = «0.25|0.52»",
]

ON_THE_TABLE = [
    "Gain(S, Wind) = «0.048|0.084»",
    "$g(D, wind) = «0.048|0.084»$",
    "IG(Wind) = «0.048|0.084»",
    "I(Play; Wind) = «0.048|0.084»",
    "H(Play | Wind) = «0.892|0.829»",
    "$Info_{wind}(D) = «0.892|0.829»$",
    "Entropy(Play, Wind) = «0.892|0.829»",
    "SplitInfo(Outlook) = «1.577|1.757»",
    "IV(Outlook) = «1.577|1.757»",
    "IGR(Outlook) = «0.156|0.165»",
    "Gini(D, Outlook = Overcast) = «0.357|0.537»",
    "Entropy(S_sunny) = «0.971|0.791»",
    "Gain(S_sunny, Wind) = «0.020|0.200»",
    "1- Gain(Outlook=Sunny|Temperature) = «0.571|0.751»",
    "Gini(Outlook=Sunny and Wind=Weak) = «0.444|0.344»",
    "The gain of Wind is «0.048|0.084».",
    "Wind has gain «0.048|0.084».",
    "wind 的信息增益为 «0.048|0.084»。",
    "温度和风力的信息增益分别为0.029与«0.048|0.084»。",
    "The gains of Outlook, Temperature and Wind are 0.247, 0.029 and «0.048|0.084».",
    "outlook=rainy时，entropy=«0.971|0.791»",
    "{overcast} | {sunny, rain}: Gini gain = «0.102|0.201»",
    "## Sunny\n\nGain(Humidity) = 0.971\n\nGain(Temperature) = «0.571|0.751»",
    "| Attribute | Gain |\n|---|---|\n| Temperature | 0.029 |\n| Wind | «0.048|0.084» |",
    "| | Temperature | Wind |\n|---|---|---|\n| Gain | 0.029 | «0.048|0.084» |",
    "┌──────┬───────┐\n│ Name │ Gain  │\n├──────┼───────┤\n"
    "│ Wind │ «0.048|0.084» │\n└──────┴───────┘",
    "```\ngain of wind: «0.04812703040826927|0.08412703040826927»\n```",
    "H(Play|Wind) = -(6/14 log2(6/8) + 2/14 log2(2/8)) - (3/14 log2(3/6) + 3/14 log2(3/6))"
    " = «0.892|0.829»",
]

UNPROVED = [
    "Likewise, Temperature gives 0.029 and Wind «0.048|0.084».",
    "Let A and B stand for Temperature and Wind.\n\nGain(B) = «0.048|0.084»",
    "以1，2，3表示outlook的值为sunny、overcast和rain。\n\nGini(D, A1=2) = «0.357|0.537»",
    "I(3,2) = «0.971|0.791»",
    "B(3/5) = «0.971|0.791»",
    "Some 30 remain.\n\nEntropy (4 kept, 1 sold): «0.722|0.672»",
]
"""The name is the author's to define, or words before it may have changed the subject."""

NEVER_WRONG = [
    "Step 2 - 3/5 = 0.6 of the rows go left.",
    "Sunny - 2/5 = 0.4",
    "sqrt(2) * sqrt(8) = 1.414 * 2.828 = 4.0",
    "loss(1.5) = (4.5 - 4.0)^2 = 0.25",
    "chi = ((2 - 5)^2 / 5)^1/2 = 1.34",
    "H = (3/5) ⊗ log2(5/3) + (2/5) ⊗ log2(5/2) = 0.971",
    "The average is 0.5 × 0.9 = 0.45 + 0.2 = 0.65",
    "Gini(S) = 1 - 9/14^2 - 5/14^2 = 0.459",
    "Gini(S) = 1 - 0.642 - 0.362 = 0.46",
    "Gini(Sunny) = (2/5)^2 + (3/5)^2 = 0.52\n\nGini(Overcast) = 1",
    "Entropy(Sunny) ≈ 1",
    "Entropy(No) = 0.531",
    "Weighted entropy of Sunny = 0.347",
    "The entropy before splitting on Wind is 0.940.",
    "H(Play, Outlook) = 2.271",
    "H(Outlook | Play) = 1.331",
    "Gain(Temperature), Gain(Wind) = 0.029, 0.048",
    "Gain(Outlook) - Gain(Wind) = 0.199",
    "Gain(Wind) = ~~0.084~~ 0.048",
    "Gain(Outlook) = 0.2471",
    "Gain(Wind) = 0.050",
    "Gain_MDL(S, Wind) = -0.049",
    "In nats, Gain(Outlook) = 0.171.",
    "Entropy(S) = -(9/14)log(9/14) - (5/14)log(5/14) = 0.283\n\nGain(Wind) = 0.014",
    "Gini(D, Wind = Sunny) = 0.429",
    "A bootstrap sample gave Gain(S, Outlook) = 0.311.",
    "In the test set, Sunny has 1 yes and 1 no.",
    "Suppose day 1 had been a yes.\n\nGain(S, Wind) = 0.863 - (8/14)0.544 - (6/14)1 = 0.124",
    "The feature importances:\n\nOutlook: 0.362\n\nWind: 0.211",
    "ID3 on other rows: H(D|A) = 5/15 × 0.971 + 5/15 × 0.971 + 5/15 × 0.722 = 0.888",
    "Gain(Wind) = 0.940 - Info(Wind)",
    r"$Err(S) = 1 - \max_k\,p_k$",
    "Gain(Wind) = 0.940\n- (8/14) * Entropy(Weak)\n- (6/14) * Entropy(Strong)",
    "The gain of Wind is 0.940 minus 0.892.",
    "The gain of Wind is 0.940 - 0.892.",
    "| Attribute | H(S) | Gain |\n|-|-|-|\n| Wind | 0.940 | 0.048 |",
    "| Wind | Yes | No | Entropy |\n|-|-|-|-|\n| Weak | 6 | 2 | 0.811 |\n| Total | 9 | 5 | 0.892 |",
    "For Wind there are 6 yes, 2 no (Weak) and 3 yes, 3 no (Strong).",
    "Wind has the lowest gain.",
    "风力的基尼指数最大。",
    "Of Humidity and Wind, Humidity has the highest gain.",
    "= -1/3 log2 1/3 - 2/3 log2 2/3 = 0.918\n\n= -1/2 log2 1/2 - 1/2 log2 1/2 = 1",
    "Entropy: 2/6 = 1/3 and 4/6 = 2/3",
    "The entropy at 70/30 = 0.881",
    "Gini(0, 2.45) = 0.333",
    "gini([0,0,1,1,1]) = 0.48",
    "Entropy([20,10]) = 0.637 nats",
    "Gini = 1 - (105/105+39)^2 - (39/105+39)^2 = 0.395",
    "Gini(Outlook=Sunny and Temp.=Mild) = 0.5",
    "## Sunny\n\nWe need the entropy again.\n\n- Humidity: 0.971\n- Temperature: 0.571",
    "The accuracy fell to 996/1000 = 99.6",
    "Written on 2021-03-04 = day 63, with scikit-learn 1.3.2 (section 4.2).",
    "```python\ndef gain(wind):\n    return 0.5  # Gain(Wind) = 0.5\n```",
]


def versions(text):
    right, wrong = _CHOICE.search(text).groups()
    return (_CHOICE.sub(right, text), right), (_CHOICE.sub(wrong, text), wrong)


@pytest.mark.parametrize("text", WORKINGS)
def test_a_working_is_checked_without_a_table(check, text):
    (sound, right), (faulty, wrong) = versions("# Entropy\n\n" + text + "\n")
    read = check(sound)
    assert read.passes(right, "arithmetic")
    assert not read.wrong
    assert check(faulty).wrong == [wrong]


@pytest.mark.parametrize("text", ON_THE_TABLE)
def test_a_figure_is_tied_to_its_quantity(check, text):
    (sound, right), (faulty, wrong) = versions(WEATHER + text + "\n")
    read = check(sound)
    assert read.passes(right)
    assert not read.wrong
    read = check(faulty)
    assert read.wrong == [wrong]
    assert read[wrong].basis == "data"


@pytest.mark.parametrize("text", UNPROVED)
def test_what_falls_short_of_a_proof_is_asked(check, text):
    (sound, right), (faulty, wrong) = versions(WEATHER + text + "\n")
    assert check(sound)[right].verdict == "correct"
    read = check(faulty)
    assert (read.wrong, read.asked, read[wrong].right) == ([], [wrong], right)


@pytest.mark.parametrize("text", NEVER_WRONG)
def test_what_is_right_or_about_something_else_is_not_accused(check, text):
    read = check(WEATHER + text + "\n")
    assert read.passes("0.247")
    assert not read.wrong


def test_a_definition_and_a_picture_are_listed_as_unchecked(check):
    read = check("$Ent(D) = -\\sum_k p_k \\log_2 p_k$\n\n![the gains](gains.png)\n")
    assert [(f.verdict, f.codes) for f in read.findings] == [
        ("unchecked", ("definition",)),
        ("unchecked", ("picture",)),
    ]


def test_a_decimal_that_is_passed_over_is_listed(check):
    read = check(WEATHER + "0.329 is what the third of the four candidates comes to, in the end.")
    assert read["0.329"].verdict == "unchecked"


def test_other_topics_in_long_notes_raise_nothing(check):
    filler = "A line about something else.\n\n" * 30
    read = check(WEATHER + filler + "The discount is 1/4 = 0.75 of the price.\n")
    assert max(finding.line for finding in read.findings) == 7
