"""One result slips. It alone is blamed, and the value that is offered is the right one."""

import math

import pytest

from tests.posts.reports import HOURS, PLANTS, pipe_table


def entropy(*counts, base=2):
    return f"{-sum(n / sum(counts) * math.log(n / sum(counts), base) for n in counts):.3f}"


def working(name, yes, no, result, log="log2"):
    terms = " ".join(f"- {n}/{yes + no} {log}({n}/{yes + no})" for n in (yes, no))
    return f"Entropy({name}) = {terms} = {result}\n\n"


@pytest.mark.parametrize("base", [2, math.e, 10])
@pytest.mark.parametrize("slipped", range(3))
@pytest.mark.parametrize("options", [{}, {"data": "weather"}])
def test_a_bare_logarithm_is_corrected_in_the_posts_base(check, base, slipped, options):
    nodes = [("S", 9, 5), ("Outlook=sunny", 2, 3), ("Wind=weak", 6, 2)]
    right = [entropy(yes, no, base=base) for _, yes, no in nodes]
    printed = [f"{float(r) - 0.07:.3f}" if at == slipped else r for at, r in enumerate(right)]
    text = "".join(working(*node, p, "log") for node, p in zip(nodes, printed, strict=True))
    read = check(text, **options)
    assert (read.wrong, read[printed[slipped]].right) == ([printed[slipped]], right[slipped])


def test_a_result_that_fits_the_next_row_does_not_outvote_its_working_and_counts(check):
    header = ["bed", "soil", "lives = yes", "lives = no"]
    counts = pipe_table([header, ["North Bed", "yes", 10, 5], ["North Bed", "no", 25, 10]])
    root, slip = working("S", 35, 15, entropy(35, 15)), entropy(25, 10)
    read = check(counts + root + working("S_{North=yes}", 10, 5, slip))
    assert (read.wrong, read[slip].right) == ([slip], entropy(10, 5))


def test_a_result_is_not_excused_by_counts_that_its_working_does_not_use(check):
    read = check("A jar holds 8 red, 2 blue.\n\nSo we get Gini = 1 - 0.8^2 - 0.2^2 = 0.37\n")
    assert (read.wrong + read.asked, read["0.37"].right) == (["0.37"], "0.32")


def test_a_slip_in_the_arithmetic_proves_nothing_about_the_shares(check):
    read = check("- dry: 6 yes, 2 no\n\n" + working("dry", 1, 2, "0.868"))
    assert (read.wrong, read["0.868"].right) == (["0.868"], entropy(1, 2))


def test_the_word_error_in_a_sentence_does_not_change_the_criterion(check):
    worked = "Entropy(S) = 0.954\n\nH(S|light) = 4/8 × 0.811 + 4/8 × 0 = 0.406\n\n"
    read = check(PLANTS + worked + "This is no typing error, and the gain is 0.599.\n")
    assert read["0.599"].right == "0.549"


@pytest.mark.parametrize(
    ("listed", "corrections"),
    [("2.5, 5.7, 4.5", {"5.7": "3.5"}), ("3.5, 2.5, 4.5", {}), ("4.5, 2.5, 2.7", {"2.7": "3.5"})],
)
def test_a_wrong_threshold_becomes_the_one_that_its_list_lacks(check, listed, corrections):
    thresholds = f"The candidate thresholds of hours are {{1.5, {listed}, 5.5, 6.5, 7.5}}.\n"
    read = check(f"{HOURS}Gini(D) = 0.469\n\n{thresholds}")
    assert {printed: read[printed].right for printed in read.wrong} == corrections
    assert read.passes("7.5")


def test_a_neighbour_that_fits_two_meanings_settles_neither(check):
    """At 4.5 both sides, and so their mean, have a Gini of 3/8. At 5.5 the mean is 5/8 × 8/25."""
    rows = pipe_table([["hours", "passed"], *zip("12345678", "NNNYNYYY", strict=True)])
    scores = {"2.5": "0.333", "4.5": "0.375", "5.5": "0.240", "6.5": "0.333"}
    read = check(rows + "".join(f"hours < {cut} Gini={gini}\n\n" for cut, gini in scores.items()))
    assert read["0.240"].right == "0.200"


def test_so_many_of_so_many_are_not_two_classes(check):
    read = check("晴天 7 次赢了 3 次。\n\nH(晴) = 0.985\n\n雨天 7 次赢了 5 次。\n\nH(雨) = 0.823\n")
    assert (read.wrong, read["0.985"].verdict) == ([], "correct")


def test_an_impurity_that_is_weighed_at_once_is_blamed_without_its_product(check):
    read = check(working("night", 1, 3, "0.761 × 4/10 = 0.325"))
    assert (read.wrong, read["0.761"].right) == (["0.761"], entropy(1, 3))


def test_one_digit_that_a_wrong_result_rounds_to_is_no_repeat_of_it(check):
    read = check("Gain = 1 - 0.96 = 0.09\n\nWe stop at a small gain.\n\nGain = 0.1\n")
    assert read.wrong == ["0.09"]


def test_a_root_of_other_counts_is_no_textbooks_though_its_result_slips(check):
    """0.985 and 0.811 are the weather table's too, by chance."""
    title = "# Outlook, temperature, humidity and wind in our club\n\n"
    worked = working("S", 8, 6, "0.935") + working("Outlook=overcast", 3, 1, entropy(3, 1))
    others = "Entropy(Humidity=high) = 0.985\n\nEntropy(Wind=weak) = 0.811\n"
    read = check(title + worked + others)
    assert (read.wrong, read["0.935"].right) == (["0.935"], entropy(8, 6))


def test_a_result_that_is_cut_short_stands_under_a_slipped_term(check):
    """10/14 × 0.48 is 0.342857."""
    read = check("Gini(S, Outlook) = 0.4 × 0.48 + 0.3 × 0 + 0.4 × 0.46 = 0.342\n", data="weather")
    assert (read["0.342"].verdict, read["0.342"].right) == ("rounding", "0.343")


def test_a_branch_that_is_only_supposed_proves_no_miscount_of_other_rows(check):
    first = "Entropy(S) = 0.954\n\n" + working("light_1", 1, 3, entropy(1, 3))
    read = check(PLANTS + first + "Entropy(soil_3) = -(1/5 log5(1/5) + 4/5 log2(4/5)) = 0.682\n")
    assert read.wrong == ["0.682"]


@pytest.mark.parametrize(
    ("bases", "asked"),
    [
        ((2, math.e, math.e, math.e), [1]),
        ((math.e, math.e, math.e, 10), [3]),
        ((math.e, math.e, 2, 2), []),
    ],
)
def test_the_first_working_in_another_base_is_asked_about(check, bases, asked):
    counts = [(2, 5), (3, 8), (4, 9), (2, 9)]
    printed = [entropy(*node, base=base) for node, base in zip(counts, bases, strict=True)]
    parts = zip("abcd", counts, printed, strict=True)
    read = check("".join(working(name, *node, result, "log") for name, node, result in parts))
    assert (read.wrong, read.asked) == ([], [printed[at] for at in asked])


@pytest.mark.parametrize(("words", "is_asked"), [("", True), ("Natural logs come later. ", False)])
def test_a_lone_figure_in_nats_among_bits_is_asked_about(check, words, is_asked):
    stray = entropy(3, 8, base=math.e)
    read = check(f"{words}2 yes, 5 no: entropy 0.863\n\n3 yes, 8 no: entropy {stray}\n")
    assert (read.wrong, read.asked) == ([], [stray] * is_asked)
