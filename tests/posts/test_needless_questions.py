"""Right texts that one misreading would fill with questions. Values are worked out in floats."""

import pytest

from tests.posts.reports import HOURS, PLANT_ROWS, PLANTS, WEATHER, pipe_table
from tests.posts.test_consistent_slips import entropy, in_decimals, worked

READ = {
    "small counts with a repeat": ("Entropy by shelf\n\ntop [3, 7, 0, 3]: H = {:.3f}", (3, 7, 3)),
    "counts that look like codes": ("Entropy by shelf\n\ntop [2, 1, 1]: H = {:.3f}", (2, 1, 1)),
    "codes of rows": ("The labels are [0, 1, 1, 0, 1], so the entropy is {:.3f}.", (2, 3)),
    "counts between slashes": ("The colours come 5/2/6, so the entropy is {:.3f}.", (5, 2, 6)),
    "counts after a character": ("甲(11,4)的熵为{:.3f}", (11, 4)),
    "rows with their signs": ("D1 = {{1-, 4-, 6+, 9-}}, and its entropy is {:.3f}.", (1, 3)),
    "a total with a name": ("夜班：13件，合格9件，返工4件，熵为{:.3f}", (9, 4)),
    "a part of the rows": ("Entropy\n\n|shop|n|sold|entropy|\n|-|-|-|-|\n|a|31|9|{:.3f}|", (9, 22)),
    "letters between the counts": ("熵\n\n小的5P3N，熵为{:.3f}", (5, 3)),
    "signs before the counts": ("Entropy\n\ntop +7 -2   {:.3f}", (7, 2)),
    "counts in the first column": (
        "Entropy\n\n|C1|C2|entropy|\n|-|-|-|\n|3|8|{:.3f}|",
        (3, 8),
    ),
    "two links": ("Entropy\n\nright [0, 2, 19]: ≈ {:.3f}", (2, 19)),
}


@pytest.mark.parametrize(("text", "counts"), READ.values(), ids=READ)
def test_the_counts_are_read(check, text, counts):
    read = check(text.format(entropy(*counts)) + "\n")
    assert read.wrong == read.asked == []
    assert read.passes(f"{entropy(*counts):.3f}", "counts")


COLOUR = (
    f"H(D) = {worked(8, 9)}\n\ngreen: 3 yes, 3 no\n\nblack: 4 yes, 2 no\n\nwhite: 1 yes, 4 no\n\n"
)
LOANS = "Gini of home owner, marital status and annual income\n\nGini(D) = 0.42\n\n" + (
    "Gini(D, home owner) = 0.343\n\nGini(D, annual income, 97.5) = 0.300\n\nMarital status\n\n"
)
SIDES = [["cut", "low", "high", "entropy"], ["a", "2+ 2-", "3+ 5-", "0.970"]]
NUMBERED = (
    pipe_table([["a1", "a2", "class"], *zip("TTTFFFFT", "12345678", "++-+----", strict=True)])
    + "Entropy = 0.954\n\nGain(a1) = 0.049\n\n"
)
CUTS = pipe_table([["cut", "Gini"], ["2.5", "0.208"], ["3.5", "0.367"], ["6.5", "0.375"]])
COUNTED = ["age", "yes", "no", "entropy"]
RIGHT = {
    "another attribute after the counts of one": COLOUR + "Gain(D, weight) = 0.381",
    "a name with a condition": f"H(play) = {worked(9, 5)}\n\nH(play | sky = clear) = 0.970",
    "the logarithm of one over the share": (
        "H = 7/16 log2(16/7) + 9/16 log2(16/9) = 0.989\n\n"
        "Gain = 0.989 - 0.5 × 0.954 - 0.5 × 0.811 = 0.106"
    ),
    "counts squared": "Gini(D) = 1 - (6^2 + 5^2 + 4^2)/15^2 = 0.658",
    "braces round the logarithm": (
        r"$H = -\frac{5}{18}{\log_2}\frac{5}{18} - \frac{13}{18}{\log_2}\frac{13}{18} = 0.852$"
    ),
    "GI for a gain": (
        f"Entropy\n\nH(S) = {worked(15, 9)}\n\nH(a) = {worked(10, 1)}\n\nH(b) = {worked(5, 8)}\n\n"
        "GI(x) = 0.954 - 11/24 × 0.439 - 13/24 × 0.961 = 0.232"
    ),
    "a row of two branches": pipe_table([*SIDES, ["b", "4+ 1-", "1+ 6-", "0.646"]]),
    "numbers that are no counts": "Entropy of the tree\n\ndepth=0 size=10 entropy=0.881",
    "what an entropy of 0 means": WEATHER + "For a pure set, H(S) = 0",
    "a subscript that is a condition": (
        pipe_table([["Z", "c"], *["0a", "0a", "0b", "1a", "1b", "1b", "1b"]])
        + "Gain(D, Z) = 0.128\n\n对$D_{Z=1}$，$Ent(D_{Z=1})=0.811$"
    ),
    "names before their aliases": (
        WEATHER + "Denote Outlook, Temperature, Humidity, Wind as A1, A2, A3, A4.\n\n"
        "g(D, A1) = 0.940 - 0.694 = 0.246\n\ng(D, A2) = 0.029"
    ),
    "a textbook's names for more rows": (
        f"Outlook, humidity and wind\n\nH(outlook = sunny) = {worked(20, 30)}\n\n"
        f"H(S) = {worked(61, 39)}\n\nGain(S, Humidity) = 0.152\n\nH(S) = {worked(61, 39)}\n\n"
        "Gain(S, Wind) = 0.112"
    ),
    "a gain that shares nothing with the table": WEATHER
    + "Take ten days.\n\nH(S) = 1.000\n\nGain(S, Wind) = 1.000 - 0.604 = 0.396",
    "the best of the rows above": (
        WEATHER
        + pipe_table([["attribute", "gain"], ["Outlook", 0.247], ["Wind", 0.048]])
        + "The best gain: 0.940 - 0.694 = 0.246"
    ),
    "a threshold before its word": (
        "Gain(D,色泽)=0.109，Gain(D,纹理)=0.381\n\n密度以0.244为划分点\n\nGain(D,密度)=0.056"
    ),
    "an item that is a whole working": (
        "Gain\n\n- dry: 5+ 2- → .863\n- wet: 1+ 4- → .722\n- 1 - .804 = .196"
    ),
    "a rule of dashes under the header": (
        "```\n"
        + "\n".join("   ".join(row) for row in [PLANT_ROWS[0], ["-----"] * 3, *PLANT_ROWS[1:]])
        + "\n```\n\nGain(light) = 0.549\n\nGain(soil) = 0.049"
    ),
    "values cut short": LOANS + "{S} | {M, div}: 4/10 × 0.5 + 6/10 × 0.278 = 0.367",
    "a value that is not understood": (
        LOANS + "{single} / {married, parted}: 4/10 × 0.5 + 6/10 × 0.278 = 0.367"
    ),
    "the counts of the next clause": (
        "Entropy\n\nAll: 3 yes, 1 no\n\n"
        "Below, the gain is 0.918; here soil gives 1 yes, 0 no and 2 yes, 1 no"
    ),
    "branches side by side": (
        WEATHER + "Outlook   sunny 2+ 3-   overcast 4+ 0-   rain 3+ 2-\n\nGain = 0.247"
    ),
    "a figure after its counts have had theirs": (
        "Entropy\n\n4 yes, 3 no: entropy 0.985\n\nThen we divide by 0.935."
    ),
    "a figure that is some tenths off": (
        "Entropy\n\n5 yes, 6 no\n\nEight elevenths of the right side is 0.694, and its gain 0.3."
    ),
    "a node of the same size in the next exercise": (
        "## One\n\nleft: 2 yes, 2 no\n\nright: 1 yes, 1 no\n\nGain = 1 - 4/6 - 2/6 = 0\n\n"
        f"## Two\n\nEntropy = {worked(3, 1)}"
    ),
    "a pure split at the node that its sentence names": (
        PLANTS + "Gain(light) = 0.549\n\nGain(soil) = 0.049\n\n"
        "For clay soil, light separates the rows (IG = 1.0)."
    ),
    "a condition without braces": (
        PLANTS + "Gini(S) = 0.469\n\nG_soil=clay = 0.500\n\nG_soil=sand = 0.375"
    ),
    "sizes times impurities over the whole": "Gain = 0.985 - (8 × 0.544 + 6 × 0.650)/14 = 0.396",
    "its own counts after others of that size": (
        "Box: 9 yes, 7 no\n\nNext, the jar: 12 ripe 4 green\n\n" + f"H(Y) = {worked(12, 4)}"
    ),
    "a Gini under the letter I": (
        "Impurity\n\nleft [2, 17, 11], right [19, 1, 2]\n\nI(L) = 0.540, I(R) = 0.244\n\n"
        "IG = 0.654 - 30/52 × 0.540 - 22/52 × 0.244 = 0.24"
    ),
    "figures of a drawn tree": "```\nwidth <= 2.5   gini=0.480  n=50  [20, 30]\n```",
    "names after their workings": (
        PLANTS + "Gain(light) = 0.549\n\n"
        "We get 0.954 - 0.905 = 0.049 for soil and 0.954 - 0.405 = 0.549 for light."
    ),
    "a 0 among named gains": (
        WEATHER + "The gains are 0.247 for Outlook, 0 for a constant and 0.048 for the breeze."
    ),
    "a range that is a label": "Entropy of 21-30 = 0.971\n\nEntropy of 31-40 = 0",
    "a share that is a condition": "Entropy at p = 1/4 = 0.811\n\nGini = 1/8 + 1/4 = 0.375",
    "sizes that are a label": "Gini of split 4/6 = 0.417",
    "a threshold that is a fraction": "Gini for x < 1/2 = 0.375",
    "terms that are items": "Weighted Gini:\n\n- 4/10 * 0.375\n- 6/10 * 0.444\n= 0.416",
    "a dash before a remark": "Entropy = 0.5 + 0.311 = 0.811 - 19% less than the parent.",
    "a result as a share of another": "Gain = 0.940 - 0.694 = 0.246 = 26% reduction",
    "numbers of rows": "Ent(1,2,3,5) = 0.811",
    "rounded shares of many samples": "entropy = 0.011, samples = 1000, value = [1.0, 0.0]",
    "a ratio with a colon": "Gini = 1 - (4+9)/25 = 0.48\n\nGini = 1 - (4+9)/25 = 12:25",
    "logarithms side by side": "Entropy\n\n```\nlog2(0.4)=-1.3    log2(0.6)=-0.7\n```",
    "totals in the row of a gain": pipe_table(
        [COUNTED, ["a", 2, 3, 0.971], ["b", 7, 2, 0.764], ["Gain", 9, 5, 0.102]]
    ),
    "the parent of the next example": (
        "Parent: 5 yes, 5 no. Left: 4 yes, 1 no. Right: 1 yes, 4 no.\n\n"
        "Parent: 12 yes, 8 no.\n\nWeighted entropy = 0.743"
    ),
    "a half before a bracket": "G(S) = 0.469\n\nGini gain = 0.469 - 1/2 (0.375 + 0.5) = 0.031",
    "a class that is declared": (
        "Let lives be the class label.\n\n"
        + pipe_table([[lives, soil, light] for light, soil, lives in PLANT_ROWS])
        + "Gain(soil) = 0.049"
    ),
    "a sum that has had its gain": (
        "Info_dept(D) = 1/2 × 0.811 + 1/2 × 0.954 = 0.883\n\nGain(dept) = 0.896 - 0.883 = 0.013\n\n"
        "Info(D1) = 0.954\n\nGain(dept) = 0.954 - 0 = 0.954"
    ),
    "a table against p": (
        "Nodes (300, 100) and (100, 300) have Gini = 0.375.\n\n"
        + pipe_table([["p", "Gini"], [0.1, 0.18], [0.3, 0.42]])
    ),
    "the entropy of an attribute": (
        pipe_table([["X", "Y"], *zip("mhcmmchm", "YNYNNYNY", strict=True)]) + "H(X) = 1.5"
    ),
    "classes with numbers": "类0有0个，类1有6个\n\nGini = 1 - (0/6)^2 - (6/6)^2 = 0",
    "a name with its number below the line": (
        NUMBERED + "对连续属性 $a_2$：\n\n划分点为2.5时，熵 = 2/8 × 0 + 6/8 × 0.650 = 0.488"
    ),
    "the letter of an item": NUMBERED + "(f) a1 has a Gini index of 0.438, and a2 of 0.188.",
    "rows times rates of error": "Pruning: 6 × 0.206 + 9 × 0.143 + 1 × 0.750 = 3.273",
    "a subset with a number": WEATHER + "For the other node:\n\nGain(S_2, Temperature) = 0.318",
    "more rows than the table above has": (
        PLANTS + "Gain(light) = 0.549\n\n## A larger trial\n\n"
        f"H(S) = {worked(21, 19)}\n\nGain(soil) = 0.112"
    ),
    "numbered attributes far from the table": (
        PLANTS + "Gain(light) = 0.549\n\n" + "Some other matter.\n\n" * 30 + "g(D, A2) = 0.324"
    ),
    "another threshold": "H(D) = 0.985\n\nH(D | x ≤ 2.5) = 0.857\n\nGain(D, x ≤ 4.5) = 0.292",
    "a gain far from the difference before it": (
        f"H(D) = {worked(3, 4)}\n\nH(D|A) = 3/7 × 0.918 + 4/7 × 0.811 = 0.857\n\n"
        "Another split, on weight: its gain is 0.592."
    ),
    "a list of new figures": (
        "Gain(a) = 0.918 - 0.602 = 0.316\n\nGain(b) = 0.918 - 0.755 = 0.163\n\nNext:\n\n"
        "- Gain(d) = 0.171\n- Gain(e) = 0.376\n- Gain(f) = 0.722\n- Gain(g) = 0.020"
    ),
    "a second score, right further down the tree": (
        WEATHER + "Gain(S, Temperature) = 0.029\n\nThen once more:\n\nGain(Temperature) = 0.571"
    ),
    "a range": WEATHER + "wind 的信息增益为 0.01~0.1",
    "so many of so many, and then the others": (
        f"We take 22 and keep 17.\n\nThen we take 18 and keep 4.\n\nH = {worked(17, 5)}"
    ),
    "an entropy after a Gini, beside a node of the same size": (
        "Gini\n\na: 3+ 1-, 1+ 4-; b: 2+ 3-, 2+ 2-\n\n"
        "Δ = 0.9911 - 4/9 × 0.8113 - 5/9 × 0.7219 = 0.2295"
    ),
    "a textbook's names, with a weighted sum that is near its own": (
        "年龄、收入、学生、信誉\n\nI(641,383) = 0.9537\n\n"
        "E(年龄) = 0.375 × 0.9183 + 0.25 × 0 + 0.375 × 0.9157 = 0.6877\n\nE(收入) = 0.9361"
    ),
    "two digits that are an earlier figure's": (
        "Gain(a) = 0.055 and Gain(b) = 0.148.\n\nThe mess falls to 0.55 there."
    ),
    "tables of counts side by side": (
        "Entropy\n\n|a|+|-|b|+|-|\n|-|-|-|-|-|-|\n|T|3|1|T|2|3|\n|F|1|4|F|2|2|\n\n"
        "E = 4/9 × 0.8113 + 5/9 × 0.7219 = 0.7616\n\nGain = 0.2295"
    ),
    "a split in two, under no name": (
        WEATHER + "SplitInfo(outlook) = 1.577\n\nBack at the root, is the outlook fine?\n\n"
        "5/14 × 12/25 + 9/14 × 28/81 = 0.394"
    ),
    "a gain that is called information": (
        "Entropy\n\nInfo from light = 0.994 - (5/11 × 0.72 + 6/11 × 0.65) = 0.312\n\n"
        "Info from pot = 0.994 - (6/11 × 1 + 5/11 × 0.97) = 0.008\n\nLight becomes our root node."
    ),
    "a difference that is a digit from an entropy": (
        "熵\n\n正常的 5 人里 1 人有病。\n\n0.971 → 0.361，差 0.610"
    ),
    "like digits that a list has twice": (
        "Gain = 0.131\n\nThen\n\nnow\n\n- so sky is at 0.311\n- and time is at 0.311"
    ),
    "a threshold and its counts in one row": HOURS
    + pipe_table(
        [
            ["threshold", "≤", ">", "weighted Gini"],
            ["2.5", "0,2", "5,1", "0.208"],
            ["4.5", "1,3,0", "4,0,0", "0.188"],
            ["5.5", "2,3,0", "3,0,0", "0.300"],
        ]
    ),
    "names with weights out of other rows": (
        PLANTS + "Gain(light) = 0.549\n\nGain(soil) = 0.049\n\nsoil: Gini = 0.438\n\n"
        "## Another exercise\n\nWe count (4+, 3-) and (0+, 3-).\n\nE_{0} = 0.971\n\n"
        "Δ = E_{0} - 7/10 E_{A=T} - 3/10 E_{A=F} = 0.2813"
    ),
    "the gain of a column of numbers": (
        WEATHER + "Wind is the weakest.\n\n"
        "If we treat the first column as an attribute, its gain is 0.940. IV(wind) = 0.985"
    ),
    "the base among the numbers": "1 root. Using logs to base 2 the root has an entropy of 0.908.",
    "a node's impurity before its weighted sum": (
        f"Gini(a) = 0.343\n\nEntropy(known) = {worked(2, 7)}\n\n"
        "Entropy(children) = 3/9 × 0 + 6/9 × 0.9183 = 0.6122"
    ),
    "shares of all the rows, after the counts of the branches": (
        "Entropy\n\n"
        + pipe_table([["plan", "yes", "no"], ["a", 20, 380], ["b", 220, 380]])
        + f"E(S) = {in_decimals(0.24)}"
    ),
    "a name again, with a value far from its first": (
        "Entropy\n\nH(S|sky) = 4/9 × 0.811 + 5/9 × 0.722 = 0.762\n\n"
        "H(S|time) = 5/9 × 0.971 + 4/9 × 1 = 0.984\n\nSo the entropy for time: 0.984\n\n"
        "It is also sky (0.344 vs. 0.489)."
    ),
    "a gain that is its node's entropy": (
        "Info(D) = 0.899\n\nInfo_{age}(D) = 0.4 × 1 + 0.6 × 0.75 = 0.850\n\n"
        "Info(D_1) = 0.947. There Gain(age) = 0.947."
    ),
    "counts in the sentence after": (
        "With nine rows the entropy goes up to 0.991. The new one makes a branch [3+,2-]."
    ),
    "a result beside its own line's working": (
        "Gain(a) = 0.881 - 0.710 = 0.171\n\nAbove 85: 5/6 × 0.971 = 0.809, gain 0.191"
    ),
    "a threshold's gain with an earlier figure's digits": (
        "Info(b) = 0.911\n\nInfo(c) = 0.788 and Info(d) = 0.892.\n\n## Numbers\n\n"
        "* Temp > 54 : IG = 1 - 4/6 × 0.811 = 0.459\n* Temp > 85 : IG = 0.191"
    ),
    "a working after a table of cuts": (
        HOURS + CUTS + "So the third is\n\nleft = 1 - (1/3)^2 - (2/3)^2 = 0.444\n\n"
        "right = 1 - (4/5)^2 - (1/5)^2 = 0.32\n\n3/8 × 0.444 + 5/8 × 0.32 = 0.367"
    ),
    "a weighted sum a digit from a branch": (
        "Left: 81 yes, 233 no, with an impurity of 0.383.\n\n"
        "The others count for more, and the weighted average is 0.333."
    ),
    "a list of gains after one weighted sum": (
        "H(D) = 0.918\n\nH(D|credit) = 8/15 × 0.811 + 7/15 × 0.985 = 0.892\n\n"
        "Gains are 0.113, 0.227 and 0.409 respectively."
    ),
    "a branch far above a weighted sum": (
        "Entropy = 0.971\n\nEntropy = 1.371\n\n"
        + "Entropy is a measure.\n\n" * 9
        + "Entropy = 3/5 × 0.918 + 2/5 × 0 = 0.551"
    ),
    "numbers that an earlier working has had": (
        "Of these, 4 go left and 2 go right, so H = 4/6 × 0.811 + 2/6 × 1 = 0.874\n\n"
        f"Next, H = {worked(1, 5)}"
    ),
    "a joint share": WEATHER + "P(sunny, yes) = 2/14\n\nP(sunny, no) = 3/14",
}


@pytest.mark.parametrize("text", RIGHT.values(), ids=RIGHT)
def test_a_right_text_draws_nothing(check, text):
    read = check(text + "\n")
    assert read.findings
    assert read.wrong == read.asked == []


def test_counts_that_fail_again_and_again_are_asked_about_once(check):
    figures = {3: 0.12, 4: 0.27, 5: 0.31}
    lines = (f"{n} yes, 9 no: entropy {figure} per day\n\n" for n, figure in figures.items())
    assert check("".join(lines)).asked == ["0.12"]


def test_splits_that_fail_again_and_again_are_asked_about_once(check):
    # Of three classes, which nothing in the text says.
    sums = {"0.450": (0.3, 0.6), "0.350": (0.2, 0.5), "0.250": (0.1, 0.4)}
    lines = [
        f"Gain = 0.990 - 1/2 × {a:.3f} - 1/2 × {b:.3f} = {0.99 - float(mean):.3f}\n\n"
        for mean, (a, b) in sums.items()
    ]
    assert len(check("".join(lines[:2])).asked) == len(lines[:2])
    assert check("".join(lines)).asked == ["0.540"]


def test_a_first_score_that_is_right_only_further_down_is_asked_about(check):
    assert check(WEATHER + "Gain(S, Temperature) = 0.571\n").asked == ["0.571"]


def test_a_split_of_other_rows_leaves_a_textbook_in_doubt(check):
    read = check(
        "Outlook, humidity and wind\n\nGain(S, outlook) = 0.247\n\n"
        "H(S|wind) = 5/11 × 0.722 + 6/11 × 0.918 = 0.829\n\n"
        "Gain(S, humidity) = 0.165\n\nGain(S, wind) = 0.065\n"
    )
    assert not {"0.165", "0.065"} & {*read.asked, *read.wrong}


def test_two_scores_that_are_both_given_anew_are_asked_about_once(check):
    again = "On the other side:\n\nGain(Humidity) = 0.278\n\nGain(Wind) = 0.125\n"
    assert check(f"{WEATHER}Gain(S, Wind) = 0.048\n\n{again}").asked == ["0.278"]


def test_a_question_spreads_to_two_figures(check):
    gains = "".join(f"Gain = 0.964 - 0.{n}00 = 0.{9 - n}64\n\n" for n in range(3, 8))
    read = check(f"12 yes, 6 no.\n\nH = {worked(11, 7)}\n\n{gains}")
    assert read.asked == ["0.964", "0.664", "0.564"]


def test_a_later_nodes_impurity_is_not_the_one_in_question(check):
    filler = "".join(f"Gain = 0.5 - 0.{n}1 = 0.{4 - n}9\n\n" for n in range(4))
    read = check(f"5 yes, 1 no.\n\nH = {worked(4, 2)}\n\n{filler}Gain = 0.918 - 0.667 = 0.251\n")
    assert read.asked == ["0.918"]


UNPROVED = {
    "to the base of its classes": "2 red, 3 green, 5 blue: entropy 0.937",
    "of all the rows together": "Node: 9 yes, 5 no. Total entropy: 13.164 bits.",
    "values merged": WEATHER
    + "Merge hot and mild:\n\nGain(S, Temperature) = 0.940 - 10/14 × 0.971 - 4/14 × 0.811 = 0.015",
    "a name after new counts": (
        "Entropy(parent) = 1.0\n\nEntropy(left) = 0.811\n\nNow the left has 2 yes, 4 no.\n\n"
        "Gain = Entropy(parent) - 0.75 × Entropy(left) = 0.311"
    ),
    "a χ² that comes out negative": "Entropy\n\nχ² = (4-6)^2/6 - (8-6)^2/2 = 2.67",
    "a step that gives it once its term is mended": (
        "Gain = 0.985 - (3/7 × 0.918 + 4/7 × 0.811) = 0.985 - (0.39 + 0.64) = 0.135"
    ),
    "a perfect split further down": (
        pipe_table([*PLANT_ROWS[:3], ["dim", "sand", "yes"], *PLANT_ROWS[4:], PLANT_ROWS[5]])
        + "```\nsplit on light (gain=0.320)\n  split on soil (gain=1.000)\n```"
    ),
    "a lost square": "Gini = 1 - 0.2^2 - 0.8 = 0.3200",
}


@pytest.mark.parametrize("text", UNPROVED.values(), ids=UNPROVED)
def test_a_figure_that_another_reading_gives_is_not_accused(check, text):
    read = check(text + "\n")
    assert read.results
    assert read.results[-1].verdict != "wrong"


def test_three_figures_are_not_all_asked_about_as_one_thing(check):
    def asked(*figures):
        lines = (f"With seed {n}:\n\nGain(S, Wind) = {f}\n\n" for n, f in enumerate(figures))
        return check(WEATHER + "".join(lines)).asked

    assert asked("0.112") == ["0.112"]
    assert asked("0.112", "0.205", "0.317") == []


def test_a_list_that_a_doubted_table_does_not_give_is_asked_about_once(check):
    gains = {"Temperature": 0.322, "Wind": 0.171, "Outlook": 0.420, "Humidity": 0.020}
    lines = "".join(f"Gain(S, {name}) = {value:.3f}\n\n" for name, value in gains.items())
    assert check(f"{WEATHER}One more day comes in.\n\n{lines}").asked == ["0.322"]


def test_a_symbol_with_a_value_is_no_score_of_its_attribute(check):
    text = (
        "We use the Gini gain.\n\nGini(S) = 0.469\n\nG_soil=clay = 0.500\n\nG_soil=sand = 0.375\n"
    )
    assert check(PLANTS + text).wrong == []


def test_a_score_at_another_threshold_is_no_proof(check):
    text = "Gain(D,色泽)=0.109，Gain(D,纹理)=0.381\n\n取最小的那个点\n\nGain(D,密度)=0.056\n"
    assert check(text).wrong == []


def test_counts_above_a_table_are_not_those_of_all_its_rows(check):
    rows = [["cut", "H(left)", "H(right)"], ["x < 1.5", 1, 1], ["x < 2.5", 0.811, 0]]
    assert check("The right part: 3 yes, 3 no, entropy 1.\n\n" + pipe_table(rows)).wrong == []


def test_an_example_is_read_for_as_long_as_it_gives_results(check):
    filler = "".join(f"Then 1/{n} = {1 / n:.3f}\n\n" for n in range(3, 40))
    assert check(f"Entropy\n\n{filler}So 0.94 - 0.69 = 0.52\n").wrong == ["0.52"]
    assert check(f"Entropy\n\n## Other things\n\n{filler}So 0.94 - 0.69 = 0.52\n").wrong == []


def test_an_entropy_beside_a_textbook_table_of_amounts(check):
    read = check(
        f"Hot, mild and cool days\n\nEntropy(S) = {worked(9, 5)}\n\nSD = 9.32, n = 14\n\n"
        "SDR = 9.32 - (4/14 × 3.49 + 5/14 × 7.78 + 5/14 × 10.87) = 1.66\n"
    )
    assert (read.wrong, read["0.940"].verdict) == ([], "correct")
