"""Slips whose arithmetic holds, so that only the rest of the post shows them.

Each case is a right text and the edits that spoil it. Values are worked out here, in plain floats.
"""

import random
from math import log2

import pytest

from tests.posts.reports import PLANTS, WEATHER, pipe_table


def entropy(*counts):
    return -sum(n / sum(counts) * log2(n / sum(counts)) for n in counts if n)


def worked(*counts):
    total = sum(counts)
    terms = " ".join(f"- ({n}/{total})log2({n}/{total})" for n in counts)
    return f"{terms} = {entropy(*counts):.3f}"


def in_decimals(share):
    terms = " ".join(f"- {p:.2f} log2({p:.2f})" for p in (share, 1 - share))
    return f"{terms} = {entropy(share, 1 - share):.3f}"


GERMINATED = pipe_table(
    [["soil", "sprouted", "failed"], ["peat", 14, 6], ["loam", 10, 8], ["sand", 2, 10]]
)
SHOPS = "Entropy\n\n" + pipe_table(
    [["group", "yes", "no"], ["a", 230, 190], ["b", 130, 50], ["c", 180, 60], ["d", 180, 180]]
)
GAINS = "\n\nGain(S, Outlook) = 0.247\n\nGain(S, Humidity) = 0.152\n\nGain(S, Wind) = 0.048"


@pytest.mark.parametrize(
    ("text", "right", "spoiled"),
    [
        ("The box has 11 yes and 5 no. We use it throughout.\n\nH(D) = {}", (11, 5), (12, 4)),
        ("Von 16 Pilzen sind genau 11 essbar, die übrigen 5 giftig.\n\nH = {}", (11, 5), (12, 4)),
        ("Ent(D) = {}, since we kept 11 of them and threw 5 of them away.", (11, 5), (12, 4)),
        ("Left: 3 yes, 3 no. Right: 4 yes, 2 no.\n\nH(1) = 1\n\nH(2) = {}", (4, 2), (5, 1)),
        (
            "A bag has 6 yes, 3 no: H = 0.918. All have 9 yes, 6 no. So, well:\n\nH = {}",
            (9, 6),
            (10, 5),
        ),
        (GERMINATED + "Ent(D) = {}", (26, 24), (30, 20)),
        (GERMINATED + "Here is the second.\n\nEnt(D2) = {}", (10, 8), (11, 7)),
        ("It has 5 small, 4 middling and 6 large.\n\nSplitInfo(size) = {}", (5, 4, 6), (5, 3, 7)),
        ("# Outlook, humidity and wind\n\nEntropy(S) = {}" + GAINS, (9, 5), (10, 4)),
        (WEATHER + "Now for temperature.\n\nEnt(D2) = {}", (4, 2), (5, 1)),
    ],
)
def test_a_miscounted_working_is_asked_about(check, text, right, spoiled):
    clean, read = (check(text.format(worked(*counts))) for counts in (right, spoiled))
    assert clean.wrong == clean.asked == read.wrong == []
    assert read.asked == [f"{entropy(*spoiled):.3f}"]


def test_the_question_gives_the_value_of_the_counts_that_were_stated(check):
    read = check(f"We kept 11 of them and threw 5 of them away.\n\nEnt(D) = {worked(12, 4)}")
    assert f"(11, 5), it should be {entropy(11, 5):.3f}" in read["0.811"].message


@pytest.mark.parametrize(
    "text",
    [
        # Another branch of the same size, which is not counted in words.
        f"One half has 3 yes, 3 no. It is as mixed as can be.\n\nH(a) = 1\n\nH(b) = {worked(5, 1)}",
        # The classes are counted, and the working is of an attribute's values.
        f"There are 9 yes and 5 no, and we go on.\n\nSplitInfo(a) = {worked(8, 6)}",
        # A second example with the rows of a textbook's root, which it counts itself.
        f"{WEATHER}My own diary has 10 yes and 4 no.\n\nH(diary) = {worked(10, 4)}",
        # Three branches of the root, where the table has two classes.
        f"{WEATHER}info = {worked(5, 4, 5)}",
        # So few rows are of any node.
        f"{WEATHER}Gain(sunny, wind) = 0.020\n\nWe turn to menus, of which we have a few."
        f"\n\nEntropy(S) = {worked(4, 1)}",
        # The sizes of wind's branches.
        f"{WEATHER}info = {worked(8, 6)}",
        # Its name holds its counts.
        f"A node has 3 red, 2 green, 2 blue: 7 in all. The next has 1 red, 1 green, 5 blue.\n\n"
        f"Entropy (1 Tea, 3 Milk, 3 Juice) = {worked(1, 3, 3)}",
        # A part of a whole.
        f"白班 80 人中有 36 人离开，夜班 120 人中有 18 人离开。\n\nH = {in_decimals(0.15)}",
        # The misclassification rate, under no name that we know.
        "Gain(S, a) = 5/14 - (5/14 × 2/5 + 4/14 × 0 + 5/14 × 2/5) = 0.071",
        "The stump has 2 leaves: 1 yes, 1 no.\n\nStep 1: Yes: 9, No: 5. Step 2: Entropy = 0.940.",
        # Half the Gini is a measure of its own.
        "gini = (2/8) × (6/8) = 0.1875\n\nafter = 8/14 × 0.1875 + 6/14 × 0.25 = 0.2143\n\n"
        "gain = 0.2296 - 0.2143 = 0.0153",
        # The figure with like digits would make the decrease negative.
        "Entropy = 0.154\n\nGain = 0.954 - 0.811 = 0.143",
        f"With 6 rows, 2 features and 4 yes we get\n\nH = {worked(4, 2)}",
        "gini = 0.5\nsamples = 70\nvalue = [35, 35]\nX[1] <= 2.8\ngini = 0.153\nsamples = 36\n"
        "value = [33, 3]",
    ],
)
def test_a_working_of_other_rows_is_left_alone(check, text):
    read = check(text)
    assert read.wrong == read.asked == []


@pytest.mark.parametrize(
    "counts",
    [
        "There are 12 yes and 8 no in all. It is mixed.\n\nSo we calculate:",
        "Of the 20 guests, 12 stayed and 8 left.",
        "P(yes) = 12/20 = 0.60\n\nP(no) = 8/20 = 0.40",
    ],
)
def test_shares_in_decimals_are_held_to_the_counts_above_them(check, counts):
    assert check(f"{counts}\n\nEntropy = {in_decimals(0.6)}").asked == []
    assert check(f"{counts}\n\nEntropy = {in_decimals(0.72)}").asked == ["0.855"]


def gain_line(start, weights, impurities):
    terms = list(zip(weights, (round(impurity, 3) for impurity in impurities), strict=True))
    total = sum(weights)
    gain = round(start, 3) - sum(size / total * impurity for size, impurity in terms)
    taken = " - ".join(f"{size}/{total} × {impurity:.3f}" for size, impurity in terms)
    return f"Gain(a) = {start:.3f} - {taken} = {gain:.3f}"


def test_no_real_split_of_two_classes_is_said_not_to_exist(check):
    chance, lines = random.Random(5), []
    for _ in range(60):
        branches = [
            (chance.randint(0, 9), chance.randint(1, 9)) for _ in range(chance.randint(2, 4))
        ]
        start = entropy(*map(sum, zip(*branches, strict=True)))
        lines.append(gain_line(start, list(map(sum, branches)), [entropy(*b) for b in branches]))
    reads = list(map(check, lines))
    assert all(read.wrong == read.asked == [] and read.results for read in reads)


@pytest.mark.parametrize(
    ("start", "weights", "impurities"),
    [
        # The branches are (6, 2) and (1, 5), and so the node is (7, 7).
        (1, (6, 8), (entropy(6, 2), entropy(1, 5))),
        (entropy(9, 5), (8, 6), (entropy(6, 2), entropy(1, 5))),
        (1, (8, 6), (entropy(5, 3), entropy(1, 5))),
    ],
)
def test_a_split_that_cannot_exist_is_asked_about(check, start, weights, impurities):
    assert check(gain_line(1, (8, 6), (entropy(6, 2), entropy(1, 5)))).asked == []
    read = check(gain_line(start, weights, impurities))
    assert read.wrong == []
    assert "if there are two classes" in read[read.asked[0]].message


@pytest.mark.parametrize(
    "before",
    [
        f"H(D) = {worked(15, 4, 5)}",
        "The whole has 15 red, 4 green, 5 blue, and its half has 3 red, 1 green, 3 blue.",
    ],
)
def test_more_classes_may_split_in_any_way(check, before):
    line = gain_line(entropy(12, 1, 1), (8, 6), (entropy(7, 1), entropy(5, 1)))
    assert check(line).asked
    assert check(f"{before}\n\n{line}").asked == []


@pytest.mark.parametrize(
    ("text", "right", "spoiled"),
    [
        (
            "Gini(left) = 0.32\n\nGini(right) = 0.48\n\nWeighted Gini = 0.5 × 0.32 + 0.5 × {} = {}",
            ("0.48", "0.40"),
            ("0.42", "0.37"),
        ),
        (
            "H(S) = 0.985\n\nH(l) = 0.811\n\nH(r) = 0.918\n\n"
            "Gain = {} - 4/7 × 0.811 - 3/7 × 0.918 = {}",
            ("0.985", "0.128"),
            ("0.958", "0.101"),
        ),
        (
            "Entropy = 0.954\n\nDanach = 0.5 × 0.811 + 0.5 × 1 = 0.906\n\nRest = 0.954 - {} = {}",
            ("0.906", "0.048"),
            ("0.806", "0.148"),
        ),
        (
            "Gini(a) = {}/10 × (1 - (3/6)² - (3/6)²) + {}/10 × (1 - (3/4)² - (1/4)²) = {}",
            ("6", "4", "0.45"),
            ("8", "2", "0.475"),
        ),
        (
            GERMINATED + "Gain(water) = 0.12\n\nH(peat) = 0.881, H(loam) = 0.991, H(sand) = 0.650"
            "\n\nH(Y | soil) = {} = {}",
            ("20/50 × 0.881 + 18/50 × 0.991 + 12/50 × 0.650", "0.865"),
            ("(0.881 + 0.991 + 0.650)/3", "0.841"),
        ),
        (
            "left: 2 yes, 5 no, entropy 0.863\n\nright: 3 yes, 1 no, entropy 0.811\n\n"
            "H(D|A) = {} = {}",
            ("7/11 × 0.863 + 4/11 × 0.811", "0.844"),
            ("1/2 × (0.863 + 0.811)", "0.837"),
        ),
        (
            "left: 2 yes, 5 no, entropy 0.863\n\nright: 3 yes, 0 no, entropy 0\n\n"
            "x: 4 yes, 1 no\n\ny: 1 yes, 4 no\n\nH(D|A) = {} = {}",
            ("7/10 × 0.863 + 3/10 × 0", "0.604"),
            ("(0.863 + 0)/2", "0.432"),
        ),
        (
            "Entropy\n\n|a|yes|no|entropy|\n|-|-|-|-|\n|b|20|40|0.918|\n|c|100|40|0.863|\n\n"
            "E = {} × 0.863 + {} × 0.918 = {}",
            ("0.7", "0.3", "0.880"),
            ("0.6", "0.4", "0.885"),
        ),
        (
            "a: 5 yes, 3 no; b: 4 yes, 4 no\n\nH(D|A) = 1/2 × 0.954 + 1/2 × {} = {}",
            ("1", "0.977"),
            ("0.954", "0.954"),
        ),
        (
            SHOPS + "E(screen) = {} × 0.9934 + {} × 0.8524 = {}",
            ("0.7", "0.3", "0.9511"),
            ("0.3", "0.7", "0.8947"),
        ),
        (
            SHOPS + "E(screen) = 0.7 × {} + 0.3 × 0.8524 = {}",
            ("0.9934", "0.9511"),
            ("0.8113", "0.8236"),
        ),
        (
            "Gini\n\n|a|yes|no|\n|-|-|-|\n|b|18|2|\n|c|22|38|\n|d|30|14|\n|e|10|26|\n\n"
            "Gini(a) = {} = {}",
            ("0.25 × 0.18 + 0.75 × 0.464", "0.393"),
            ("(0.18 + 0.464)/2", "0.322"),
        ),
        (
            WEATHER + "Wind splits it in two.\n\nTo be fair to all, we divide.\n\n"
            "## Another criterion\n\nGainRatio(Temperature) = 0.029/{} = {}",
            ("1.557", "0.019"),
            ("0.911", "0.032"),
        ),
        ("H = 0.5 × 1 + 0.2 × 2.32{} = {}", (" + 0.3 × 1.74", "1.486"), ("", "0.964")),
        ("SplitInfo = 2 × (3/8) log2(8/3) + (1/4) log2(4) = 1.061 + .5 = {}", ["1.561"], ["1.511"]),
        ("GainRatio(a) = {}", ["0.42"], ["1.42"]),
    ],
)
def test_a_term_that_is_not_the_one_given_is_asked_about(check, text, right, spoiled):
    clean, read = (check(text.format(*figures)) for figures in (right, spoiled))
    assert clean.wrong == clean.asked == read.wrong == []
    assert spoiled[-1] in read.asked


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        # It is the entropy that wind leaves.
        (WEATHER.replace("Entropy(S) =", "9 天打、5 天不打，熵 0.89。\n\nH ="), "0.89"),
        # It is the Gini decrease, which does not start from 1.
        (WEATHER + "Gain(S, Wind) = 1.000 - (8/14 × 0.946 + 6/14 × 1) = 0.031", "0.031"),
        # It is the entropy of the coin, which has ten rows.
        (
            PLANTS + "A coin has 5 yes, 5 no.\n\nThat was an aside, and we go back to our plants."
            f"\n\nH(dim) = {worked(2, 2)}",
            "1.000",
        ),
        # It is the entropy of the four rows, and its weights are of ten.
        (
            "A bag has 3 yes, 1 no, and its entropy is 0.811.\n\nGain = 0.2\n\n"
            "H(l) = 0.722\n\nH(r) = 0.971\n\nEntropy = 5/10 × 0.651 + 5/10 × 0.971 = 0.811",
            "0.651",
        ),
        # It is the entropy of the classes.
        (WEATHER + f"风分两种，大的占 6 天，小的占 8 天。\n\nH(wind) = {worked(5, 9)}", "0.940"),
        # It is the entropy of (1, 4) in nats.
        (
            "Outlook, humidity and wind\n\nA bag has 1 yes, 4 no, and so the entropy 0.722.\n\n"
            "H(S | outlook) = 0.694\n\nH(S | wind) = 0.501",
            "0.501",
        ),
        # It is the entropy of an earlier node of nine rows.
        (
            WEATHER + f"A bag has 6 yes, 3 no, so its entropy is 0.918.\n\n"
            f"## Temperature\n\nEnt(D2) = {worked(4, 2)}\n\nEnt(D3) = {worked(3, 1)}\n\n"
            f"## The root again\n\nEntropy(S) = {worked(12, 2)}",
            "0.592",
        ),
    ],
)
def test_a_subject_that_fits_by_chance_clears_nothing(check, text, printed):
    read = check(text)
    assert printed in read.asked + read.wrong


def test_a_textbook_that_is_not_earned_has_no_counts_to_ask_for(check):
    read = check(
        f"Outlook, humidity and wind in my own diary\n\nEntropy(S) = {worked(10, 4)}\n\n"
        f"Entropy(wind = weak) = {worked(6, 2)}\n\nEntropy(outlook = rain) = {worked(3, 2)}\n\n"
        f"Entropy(humidity = high) = {worked(5, 2)}\n\nEntropy(S) = {worked(10, 4)}"
    )
    assert read.wrong == read.asked == []


def test_branches_that_make_up_the_tables_root_and_are_not_its_own(check):
    read = check(
        PLANTS + "Gain(light) = 0.549\n\n## Soil\n\n"
        "* one kind → 4 yes, 2 no\n* the other → 1 yes, 1 no\n\nSo we have\n\nIG = 0.02\n"
    )
    assert (read.asked, read["0.02"].right) == (["0.02"], "0.05")


def test_impurities_in_fractions_do_not_outgrow_the_table(check):
    read = check(
        PLANTS + "Gini(D, light) = 4/8 × 3/8 + 4/8 × 0 = 0.1875\n\n"
        "Split = 7/8 × 20/49 + 1/8 × 0 = 0.357\n\nGini(T_{clay}) = 1 - (1/5)^2 - (4/5)^2 = 0.32\n\n"
        "Gini(T_{sand}) = 1 - (1/3)^2 - (2/3)^2 = 0.444\n"
    )
    assert [read[printed].right for printed in ("0.32", "0.444")] == ["0.50", "0.375"]
