"""An error that a post carries on from is raised where it starts, and in all that rests on it."""

import pytest

from tests.posts.reports import PLANTS, WEATHER, pipe_table
from tests.posts.test_consistent_slips import entropy, worked

ROOT = f"H(D) = {worked(9, 5)}\n\n"
SLIPPED = ROOT + "H(D|A) = 8/14 × 0.811 + 6/14 × 1 = 0.829\n\n"  # 0.892
BRANCH = "H(a) = -(6/8)log2(6/8) - (2/8)log2(2/8) = 0.8312\n\nH(b) = 1\n\n"  # 0.811


@pytest.mark.parametrize(
    ("text", "printed", "right"),
    [
        (SLIPPED + "Gain(A) = 0.111", "0.111", "0.048"),
        (SLIPPED + "Gain(A) = H(D) - H(D|A) = 0.111", "0.111", "0.048"),
        (SLIPPED + "Gain(A) = H(D) - 0.829 = 0.111", "0.111", "0.048"),
        (BRANCH + "H(D|A) = 8/14 × H(a) + 6/14 × H(b) = 0.904", "0.904", "0.892"),
        (BRANCH + "H(D|A) = 8/14 × 0.831 + 6/14 × 1 = 0.903", "0.903", "0.892"),
        ("Entropy\n\n(2/7)log2(2/7) = -0.561\n\nH = 0.561 + 0.347 = 0.908", "0.908", "0.863"),
    ],
    ids=["alone", "names", "name and number", "weighted names", "fewer places", "another sign"],
)
def test_a_figure_from_an_error_is_wrong(check, text, printed, right):
    finding = check(text + "\n")[printed]
    assert (finding.verdict, finding.right) == ("wrong", right)


def test_a_figure_from_the_true_value_stands(check):
    assert check(SLIPPED + "Gain(A) = 0.048\n").wrong == ["0.829"]


def test_two_digits_from_an_error_are_only_a_question(check):
    read = check(ROOT + "H(D|A) = 8/14 × 0.811 + 6/14 × 1 = 0.929\n\nGain(A) = 0.011\n")
    assert (read.wrong, read.asked) == (["0.929"], ["0.011"])


def test_a_later_working_shows_what_a_result_was_meant_to_be(check):
    read = check(
        f"{WEATHER}Now a draught.\n\nFirst: {worked(7, 2)}\n\nSecond: {worked(2, 3)}\n\n"
        "Gain(S, Wind) = 0.940 - 9/14 × 0.764 - 5/14 × 0.971 = 0.102\n"
    )
    asked = {f.printed: f.right for f in read.results if f.suspect}
    assert asked["0.764"] == f"{entropy(6, 2):.3f}"


def test_an_impurity_of_miscounted_rows_is_not_cleared_by_another_node(check):
    rows = [["Wind", "Yes", "No", "Entropy"], ["Weak", 5, 3, ""], ["Strong", 4, 2, "0.918"]]
    finding = check(WEATHER + pipe_table(rows))["0.918"]
    assert (finding.verdict, finding.right) == ("wrong", f"{entropy(3, 3):.3f}")


def test_a_branch_that_nothing_names_clears_no_figure(check):
    # 0.811 is the entropy at wind = weak.
    read = check(WEATHER + "## Outlook\n\nSunny: entropy 0.811\n")
    assert "0.811" in read.wrong + read.asked


def test_columns_p_i_and_n_i_are_counts(check):
    rows = [["light", "p_i", "n_i", "I(p_i, n_i)"], ["dim", 2, 2, "1.000"], ["bright", 4, 0, "0"]]
    read = check(PLANTS + "Gain(soil) = 0.049\n\n" + pipe_table(rows))
    assert read["1.000"].right == f"{entropy(1, 3):.3f}"


def test_a_short_name_is_its_attributes(check):
    read = check(WEATHER + "Gain(S, Wind) = 0.048\n\nGain(S, Tempe) = 0.092\n")
    assert (read.wrong, read["0.092"].right) == (["0.092"], "0.029")


def test_one_row_under_the_attributes_names_holds_their_scores(check):
    rows = [["Temperature", "Wind"], [0.029, 0.084]]
    read = check(WEATHER + "The other gains:\n\n" + pipe_table(rows))
    assert read.passes("0.029")
    assert read["0.084"].right == "0.048"


BRANCHES = f"H(a) = {worked(3, 9)}\n\nH(b) = {worked(9, 5)}\n\nH(c) = {worked(4, 2)}\n\n"
SPLITS = {
    "a branch left out": (BRANCHES + "H(D|A) = 12/32 × 0.811 + 14/32 × 0.940 = 0.715", "0.888"),
    "weights out of the root's rows": (
        f"{ROOT}H(S) = {worked(5, 1)}\n\nGain = 0.650 - 4/14 × 0 - 2/14 × 1 = 0.507",
        "0.317",
    ),
    "weights exchanged beside a pure branch": (
        "Before: 5 yes and 5 no.\n\nOne side has 1 yes and 5 no.\n\n"
        "Weighted entropy = 0.6 × 0 + 0.4 × 0.650 = 0.260",
        "0.390",
    ),
    "the root's entropy at a lower node": (
        "All: [12, 10, 10], entropy 1.579\n\nBelow it\n\nold [0, 7, 1]: entropy 0.544\n\n"
        "new [0, 1, 5]: entropy 0.650\n\nGain = 1.579 - 0.589 = 0.990",
        "0.396",
    ),
    "a small gain": (
        "Parent [9+,5-]\n\nLeft [6+,2-]\n\nRight [3+,3-]\n\n"
        "Weighted entropy = 0.892\n\nGain = 0.008",
        "0.048",
    ),
    "a working copied under another name": (
        f"north: 6 yes, 4 no\n\nsouth: 3 yes, 7 no\n\nH(north) = {worked(7, 2)}",
        "0.971",
    ),
}


@pytest.mark.parametrize(("text", "right"), SPLITS.values(), ids=SPLITS)
def test_a_split_is_held_to_its_branches(check, text, right):
    last = check(text + "\n").results[-1]
    assert (last.suspect or last.verdict == "wrong", last.right) == (True, right)


def test_splits_that_agree_outvote_their_node(check):
    text = f"H(S) = {worked(10, 4)}\n\n"
    for name, (one, two) in {"a": ((6, 2), (3, 3)), "b": ((2, 2), (7, 3))}.items():
        sizes = [sum(one), sum(two)]
        value = (sizes[0] * entropy(*one) + sizes[1] * entropy(*two)) / 14
        text += f"H(S|{name}) = {sizes[0]}/14 × I{one} + {sizes[1]}/14 × I{two} = {value:.3f}\n\n"
    read = check(text)
    assert (read.wrong, read.asked, read["0.863"].right) == ([], ["0.863"], "0.940")


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("H = 5/11 × 0.72 + 6/11 × 1 = 0.86", "0.87"),  # 0.45 × 0.72 + 0.54
        (
            "H = -4/16 log2(4/16) - 4/16 log2(4/16) - 5/16 log2(5/16) - 3/16 log2(3/16) = 1.94",
            "1.98",
        ),
    ],
)
def test_what_only_coarse_rounding_gives_is_a_question(check, text, right):
    finding = check(f"Entropy\n\n{text}\n").results[-1]
    assert (finding.suspect, finding.right) == (True, right)
    assert "unless its terms were rounded coarsely" in finding.message


def test_a_questioned_figure_is_questioned_where_it_is_repeated(check):
    read = check(SPLITS["a branch left out"][0] + "\n\nIn short, H(D|A) = 0.715\n")
    assert read.asked == ["0.715", "0.715"]


def test_a_share_that_equals_an_impurity_stays_a_share(check):
    text = (
        "Gini for marital status, home owner and annual income\n\nGini(D) = 0.42\n\n"
        "ΔGini(home owner) = 0.42 - 7/10 × 0.490 = 0.077\n\n"
        "ΔGini({married} | {single, divorced}) = 0.42 - 5/10 × 0 - 5/10 × 0.48 = 0.18\n"
    )
    assert all(f.right != "0.60" for f in check(text).findings)


def test_a_question_gives_each_cause_once(check):
    read = check(f"We kept 11 of them and threw 5 of them away.\n\nEnt(D) = {worked(12, 4)}\n")
    causes = [line for line in read.report.render("text").splitlines() if "likely cause" in line]
    assert causes
    assert len(causes) == len(set(causes))


SPOILED = {
    "a regrouping that gives it by chance": "H = 0.43 × 0.39 + 0.57 × 0.79 = 0.58",  # 0.618
    "shares that move together": "H = -0.64 log2(0.64) - 0.36 log2(0.36) = 0.90",  # 0.943
    "an earlier result that gives it by chance": (
        "H(x) = 0.522\n\nGain = 0.993 - (7/20 × 0.592 + 8/20 × 1 + 5/20 × 0.722)"
        " = 0.993 - 0.788 = 0.255"
    ),
    "an earlier result one digit from a share": (
        "H(x) = 0.863\n\nH = -0.833 log2(0.833) - 0.167 log2(0.167) = 0.610"
    ),
    "a working below its definition": (
        "$$H_{a} = -\\sum _{sky=a} {entropy([p, n])}$$\n\n"
        "$$-(2/5)log2(2/5) - (3/5)log2(3/5) = 0.931$$"
    ),
}


@pytest.mark.parametrize("text", SPOILED.values(), ids=SPOILED)
def test_a_wrong_result_is_raised_and_its_working_is_not_blamed(check, text):
    read = check(f"Entropy\n\n{text}\n")
    assert read.wrong + read.asked == [read.results[-1].printed]


def test_a_result_within_the_rounding_of_its_shares_passes(check):
    # 1/6 and 5/6 give 0.650, where 0.17 and 0.83 give 0.658.
    assert check("H = -0.17 log2(0.17) - 0.83 log2(0.83) = 0.650\n").passes("0.650", "arithmetic")
