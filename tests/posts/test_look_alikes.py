"""Right texts in which something looks like a part of a proof, and wrong ones that look right."""

import pytest
from click.testing import CliRunner

from tests.posts.reports import PLANT_ROWS, PLANTS, WEATHER, pipe_table
from verify.cli import cli

TITLE = "# Entropy and Gini\n\n"
ALL_GAINS = WEATHER + "Gain(S, Wind) = 0.048\n\nGain(S, Temperature) = 0.029\n\n"
LOAN = "g(D,A1)=0.083，g(D,A2)=0.324，g(D,A3)=0.420，g(D,A4)=0.363\n\n"
LOAN = "用A1,A2,A3,A4表示年龄、有工作、有自己的房子、信贷情况。\n\n" + LOAN
MELONS = "Gain(D,色泽)=0.109，Gain(D,根蒂)=0.143，Gain(D,纹理)=0.381\n\n"
CLASS_FIRST = pipe_table([row[::-1] for row in PLANT_ROWS])

READ_AS_MEANT = {
    "an item's number": ("(2) 5/14 × 0.971 + 5/14 × 0.971 = 0.694", "0.694"),
    "an item's number with no space": ("Gini:\n\n1.1-(3/5)^2-(2/5)^2=0.48", "0.48"),
    "a decimal in brackets": ("Gini = 1 - (1/3)^2 - (2/3)^2 = 4/9 (0.444)", "4/9"),
    "a note's mark": ("Gain = 0.940 - 0.694 = 0.246<sup>[3]</sup>", "0.246"),
    "signs in words": ("Gain is 0.940 minus 10/14 × 0.971 = 0.246.", "0.246"),
    "signs in Chinese": ("信息增益为1减去3/4×0.918=0.311。", "0.311"),
    "a range as a label": ("21-30 = -(2/5)log2(2/5) - (3/5)log2(3/5) = 0.971", "0.971"),
    "nats, then bits": ("H = -(0.6 ln 0.6 + 0.4 ln 0.4) = 0.673 = 0.971 bits", "0.673"),
    "the number of classes for a base": ("H = -4 × (1/4) log(1/4) = 1", "1"),
    "a list of terms": ("- 5/14 × 0.971 = 0.347\n- 4/14 × 0 = 0\n- 5/14 × 0.971 = 0.347", "0"),
    "a logarithm of a quotient": ("alpha = 1/2 ln (1-0.3)/0.3 = 0.42", "0.42"),
    "a value under an alias": (LOAN + "Gini(D,A1=青年)=0.44，Gini(D,A1=中年)=0.48", "0.48"),
    "a value under a code": (LOAN + "Gini(D,年龄=0)=0.44，Gini(D,年龄=1)=0.48", "0.48"),
    "a denied branch": (WEATHER + "Entropy(~Sunny) = 0.764", "0.764"),
    "a branch taken away": (WEATHER + "Entropy(S - Sunny) = 0.764", "0.764"),
    "a class that is declared": (CLASS_FIRST + "We predict lives. Gain(light) = 0.549", "0.549"),
}


@pytest.mark.parametrize(("text", "result"), READ_AS_MEANT.values(), ids=READ_AS_MEANT)
def test_it_is_read_as_meant(check, text, result):
    read = check(TITLE + text + "\n")
    assert read.wrong == []
    assert read[result].verdict in ("correct", "rounding")


UNREMARKABLE = {
    "what a 0 means": "The node has 9 yes and 5 no. A Gini index of 0 is perfect purity.",
    "when it is 0": "We have 9 yes and 5 no.\n\nEntropy is 0 if one class has all the rows.",
    "about 0": "1个正例，999个反例，熵约等于0。",
    "the classes' codes": "I coded the target (No = 0, Yes = 1).\n\nIts entropy is 0.940.",
    "a value in a name": "Entropy for x1 = 0 = 0.918\n\nEntropy(x2=0) = 0.811",
    "a share for an argument": "Entropy (1/4) = 0.811",
    "one fraction over another": "The entropy needs P = 2/14 ÷ 5/14 = 0.4",
    "squares lost in a sum": "Gini = 5/10×(1-0.62-0.42)+5/10×(1-0.82-0.22)=0.4",
    "a coefficient": r"Gini = $2\frac{1}{3}\frac{2}{3}=\frac49$",
    "each branch's term": pipe_table(
        [
            ["size", "yes", "no", "weighted entropy"],
            ["big", 2, 3, "0.347"],
            ["middling", 4, 0, "0"],
            ["small", 3, 2, "0.347"],
        ]
    ),
    "both sides in a row": pipe_table(
        [
            ["split", "left", "right", "Gini left", "Gini right"],
            ["size", "3 yes, 3 no", "0 yes, 4 no", "0.5", "0"],
        ]
    ),
    "attributes one under another": pipe_table(
        [
            ["feature", "value", "yes", "no", "weighted entropy"],
            ["size", "big", 6, 2, "0.892"],
            ["", "small", 3, 3, ""],
            ["shade", "dark", 3, 4, "0.788"],
            ["", "pale", 6, 1, ""],
        ]
    ),
    "the next choice": ALL_GAINS + "Outlook has the highest gain. Then we split on Humidity.",
    "the next choice, in one sentence": MELONS + "选择纹理作为根节点，然后选择根蒂作为划分属性。",
}


@pytest.mark.parametrize("text", UNREMARKABLE.values(), ids=UNREMARKABLE)
def test_it_draws_nothing(check, text):
    read = check(TITLE + text + "\n")
    assert (read.wrong, read.asked) == ([], [])


UNPROVED = {
    "a word for an operation": "The square root of 4/9 = 0.667 is no Gini.",
    "row numbers": "结点包含编号7和15，7为正例，15为反例，基尼值为0.5。",
    "another unit": "The gain in accuracy is 0.95 - 0.90 = 5 percentage points.",
    "a round number": "SSE gain = 12345 - 4321 ≈ 8000",
    "two columns": "```\nIG(a) = 1 - 0.918     IG(b) = 1 - 0.5\n      = 0.082     = 0.5\n```",
    "an exam's logarithms": "Take log2(3) = 1.6.\n\nH = log2(5) - 3/5 × log2(3) - 2/5"
    " = 2.3 - 0.96 - 0.4",
    "weights of classes": "Class weights: positive = 5, negative = 1. Gini = 0.32",
    "branches named yes and no": "按是否有房划分，是：3个，否：7个，Gini=0.343",
    "counts short of their total": "10个样本，A类3个，B类3个，其余为C类，熵为1.571。",
    "an attribute's own entropy": "3个正例，2个反例，特征A的熵为1.522。",
    "a unit in the last place": ALL_GAINS.replace("0.048", "0.049"),
    "words that change the rows": MELONS + "去掉一行以后，Gain(D,触感)=0.046，Gain(D,脐部)=0.289",
    "a ratio to the node's entropy": LOAN + "g_R(D,A2)=0.324/0.971=0.334",
    "a choice to show the working": MELONS + "这里我们选择色泽进行划分，得到三个子集。",
}


@pytest.mark.parametrize("text", UNPROVED.values(), ids=UNPROVED)
def test_it_is_no_proof(check, text):
    read = check(TITLE + text + "\n")
    assert (read.wrong, bool(read.results)) == ([], True)


GAINS = "Gain(light) = 0.954 - 4/8 × 0.811 = 0.549\n\n"
MISCOUNTED = " = 0.954 - (4/8 × 1 + 4/8 × 0) = 0.454"
RAISED = {
    "the root's shares": (PLANTS + "H(S) = -(6/8)log2(6/8) - (2/8)log2(2/8) = 0.811", "0.811"),
    "an attribute under another name": (PLANTS + GAINS + "Gain(ground)" + MISCOUNTED, "0.454"),
    "a table with a row to classify": (
        pipe_table([*PLANT_ROWS, ["dim", "sand", "?"]]) + GAINS + "Gain(soil)" + MISCOUNTED,
        "0.454",
    ),
    "a table under two headers": (
        pipe_table([["", "conditions", "", ""], ["no.", *PLANT_ROWS[0]]])[:-1]
        + "".join(f"| {n} | {' | '.join(row)} |\n" for n, row in enumerate(PLANT_ROWS[1:], 1))
        + f"\n{GAINS}Gain(soil){MISCOUNTED}",
        "0.454",
    ),
    "Gini's fall among gains": (WEATHER + "Gain(S, Wind) = 0.031", "0.031"),
    "the calculator's own log": (
        "H(D) = -7/12 log(7/12) - 5/12 log(5/12) = 0.980\n\n"
        "H(D1) = -4/5 log(4/5) - 1/5 log(1/5) = 0.217",
        "0.217",
    ),
    "a column of calculations": (
        pipe_table(
            [
                ["node", "entropy calculation", "result"],
                ["left", "-(4/5)log2(4/5) - (1/5)log2(1/5)", "0.811"],
            ]
        ),
        "0.811",
    ),
    "shares in per cent": ("With 80% cats and 20% dogs, the Gini impurity is 0.16.", "0.16"),
    "classes in words, then in signs": (
        "Parent: 6 positive and 4 negative.\n\nChildren: [1+,4-] and [4+,1-].\n\n"
        "Gain = 0.971 - 5/10 × 0.722 - 5/10 × 0.722 = 0.249",
        "0.249",
    ),
}


@pytest.mark.parametrize(("text", "figure"), RAISED.values(), ids=RAISED)
def test_it_is_raised(check, text, figure):
    read = check(TITLE + text + "\n")
    assert figure in read.wrong + read.asked


def test_the_roots_counts_are_held_to_the_table_above(check):
    read = check(PLANTS + "The table has 6 yes and 2 no, so its entropy is 0.811.\n")
    assert (read.wrong, len(read.asked), read["0.811"].right) == ([], 2, "0.954")


MELONS_BINNED = (
    "Gain(D,密度)=0.262，Gain(D,纹理)=0.381，Gain(D,色泽)=0.109\n\n把密度分为三档：\n\n"
    "Gain(D,密度)=0.998-(8/17×1.000+5/17×0.722+4/17×0)=0.315"
)
ONE_UNKNOWN = pipe_table([["", "yes", "no"], ["sunny", 2, 3], ["overcast", 3, 0], ["rain", 3, 2]])
DOCUMENTS = {
    "thousands": ("post.md", "SSE = 110^2 + 80^2 + 60^2 = 22,100"),
    "thousands in shares": ("post.md", "Gini = 1,500/2,000 × 0.4 + 500/2,000 × 0.2 = 0.35"),
    "a whole number for a sum of squares": ("post.md", "SSE = 14200/3 = 4733"),
    "a fraction after missing brackets": ("post.md", "The entropy needs P(yes) = 9/9+5 = 9/14"),
    "two labels in a list": ("post.md", "entropy([0, 1]) = 1.0\n\ngini([1, 3]) = 0.375"),
    "ranges for a measurement": ("post.md", MELONS_BINNED),
    "a row with a missing value": (
        "post.md",
        f"{WEATHER}Say that one day's outlook is lost.\n\n{ONE_UNKNOWN}"
        "info(T) = 0.961\n\nsplit info(outlook) = 1.809",
    ),
    "a new row": (
        "post.md",
        WEATHER + "Add a day: Temperature = Mild, Humidity = Normal, Wind = Weak, and we play.\n\n"
        "Entropy(S) = 0.918\n\nGain(S, Outlook) = 0.224",
    ),
    "the book's training rows": (
        "post.md",
        MELONS + "## 剪枝\n\nGini_index(D,色泽) = 0.350\n\nGini_index(D,根蒂) = 0.440",
    ),
    "per cent in a header": (
        "post.md",
        WEATHER + pipe_table([["attribute", "gain ratio (%)"], ["wind", 4.9], ["humidity", 15.2]]),
    ),
    "a program's line on a split": (
        "post.txt",
        "Leaf: counts=[2, 1], gini=0.444\nLeaf: counts=[1, 5], gini=0.278\n"
        "Split on x, counts=[3, 6], gini=0.333",
    ),
    "a draft that is not typeset": (
        "post.tex",
        "\\iffalse\n$Gini = 1-(1/3)^2-(2/3)^2=0.333$\n\\fi\n$Gini = 1-(1/3)^2-(2/3)^2=0.444$\n"
        "\\end{document}\n$Gini = 1-(1/4)^2-(3/4)^2=0.333$",
    ),
}


@pytest.mark.parametrize(("name", "text"), DOCUMENTS.values(), ids=DOCUMENTS)
def test_a_right_document_is_read_and_not_accused(check, name, text):
    read = check(text + "\n", name=name)
    assert read.wrong == []
    assert any(finding.verdict in ("correct", "rounding") for finding in read.results)


def test_a_drawn_trees_source_holds_no_definition(check):
    read = check('1 [label="gini = 0.5\\nsamples = 10\\nvalue = [5, 5]"] ;\n', name="tree.txt")
    assert (read.asked, read["0.5"].verdict) == ([], "correct")


def test_counts_in_a_figures_own_line_outrank_earlier_ones(check):
    read = check("1 spam, 3 ham → H = 0.811\n\nNext week:\n\n15 spam, 55 ham → H = 0.811\n")
    assert read.wrong == ["0.811"]


SUNNY = "Outlook has the highest gain.\n\n## Node: outlook = sunny\n\n"


def test_the_roots_entropy_under_a_heading_leaves_the_node_as_it_is(check):
    read = check(ALL_GAINS + SUNNY + "Ent(D) = 0.940\n\nGain(D, wind) = 0.090\n", data="weather")
    assert (read.asked, read["0.090"].right) == (["0.940"], "0.020")


def test_a_gain_copied_from_another_node_is_raised(check):
    rain = "## Node: outlook = rain\n\nGain(temperature) = 0.571\n\nGain(wind) = 0.971\n"
    read = check(ALL_GAINS + SUNNY + "Gain(temperature) = 0.571\n\nGain(wind) = 0.020\n\n" + rain)
    assert read.wrong + read.asked == ["0.571"]


@pytest.mark.parametrize(
    ("text", "figure"),
    [
        ("- dark: 4 yes, 0 no, entropy 1", "1"),
        ("I(12, 8) = 0.971\n\nE = 10/20 × I(8, 2) + 10/20 × I(5, 5) = 0.861", "0.861"),
        ("Left: 1+ 4-, entropy 0.811", "0.811"),
        (
            "Left: 3 yes, 1 no, Gini 0.375\n\nRight: 1 yes, 5 no, Gini 0.278\n\nGini = 0.326",
            "0.326",
        ),
        ("The node has 3 yes and 7 no.\n\nGini = 1 - (2/8)^2 - (6/8)^2 = 0.375", "0.375"),
    ],
)
def test_a_figure_is_held_to_the_counts_beside_it(check, text, figure):
    read = check(TITLE + text + "\n")
    assert figure in read.wrong + read.asked


@pytest.mark.parametrize(
    "text",
    [
        "A node with 9 yes and 5 no has entropy 0.694 after splitting on outlook.",
        r"Gini = $1 - (1/3)^2 - (2/3)^2 = 4/9 = 0.\overline{4}$",
        "Gain = 0.954 - 0.796 = 0.158 = 16.6% of the parent's entropy",
    ],
)
def test_what_follows_a_figure_is_heeded(check, text):
    read = check(TITLE + text + "\n")
    assert (read.wrong, bool(read.results)) == ([], True)


def test_fix_corrects_a_figure_where_it_is_repeated(saved):
    summary = pipe_table([["attribute", "gain"], ["light", "0.594"], ["soil", "0.094"]])
    text = PLANTS + "Ent(D) = 0.954\n\nGain(light) = 0.594\n\nGain(soil) = 0.094\n\n" + summary
    post, table = saved(text, "post.md"), saved("\n".join(map(",".join, PLANT_ROWS)), "plants.csv")
    assert (
        CliRunner().invoke(cli, ["check", str(post), "--data", str(table), "--fix"]).exit_code == 0
    )
    assert post.read_text() == text.replace("0.594", "0.549").replace("0.094", "0.049")


def test_another_subject_and_loose_rounding_together_excuse_nothing(check):
    """Sunny against the rest has a Gini index of 0.3937, and outlook's own is 0.3429."""
    read = check(WEATHER + "Weighted Gini of Wind = 0.429\n\nWeighted Gini of Outlook = 0.393\n")
    assert (read.wrong, read.asked) == ([], ["0.393"])


def test_the_word_that_heads_a_line_of_branches_names_none_of_them(check):
    read = check(
        "# Decision trees\n\n- Colour: red (1 yes, 1 no), green (1 yes, 2 no)\n\n"
        "H(S; colour) = 0.951\n"
    )
    assert read.wrong == read.asked == []


def test_a_textbook_accuses_nothing_below_a_table_with_its_names(check):
    rows = [("sunny", "weak", "yes")] * 2 + [("sunny", "strong", "no")] * 3
    rows += [("rain", "strong", "yes"), ("rain", "weak", "no")] * 2
    table = pipe_table([["outlook", "wind", "play"], *rows])
    assert check(table + WEATHER + "Gain(S, Wind) = 0.084\n").wrong == []


def test_weights_out_of_other_rows_fit_no_score_by_chance(check):
    """The ten training rows have a Gini index of 0.35 for this attribute."""
    read = check(
        "色泽、根蒂、脐部，留出验证集\n\nGini(D, 色泽) = 0.427\n\nGini(D, 根蒂) = 0.422\n\n"
        "Gini(D, 脐部) = 6/17 × 0.408 + 7/17 × 0.5 + 4/17 × 0 = 0.350\n"
    )
    assert "0.350" in read.wrong + read.asked


def test_a_row_number_has_no_share_of_known_rows(check):
    read = check(
        "色泽、根蒂有缺失值\n\nGain(D, 色泽) = 0.252\n\nGain(D, 根蒂) = 0.171\n\n"
        "其中编号为 {2,3,4,6,7,8,9,10,11,12,14,15,16,17} 的样例，即 ρ = 14/17\n"
    )
    assert read.wrong == read.asked == []
