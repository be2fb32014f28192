"""What each of the reader's bounds is for. Without its bound, each text is misread."""

import pytest

import verify
from tests.posts.reports import PLANT_ROWS, PLANTS, WEATHER, pipe_table
from verify.checking.ledger import is_common
from verify.checking.ranges import Ranges
from verify.exact import log
from verify.formulas.parsing import parse_chain
from verify.formulas.syntax import Name
from verify.posts.mentions.digits import Digits
from verify.posts.mentions.names import Measure, caption_of


def test_one_figure_between_right_ones_is_proved_across_sentences(check):
    read = check(
        PLANTS + "The entropy is 0.954.\n\nLamps are cheap. The gain of light is 0.594.\n\n"
        "Digging takes longer. The gain of soil is 0.049.\n"
    )
    assert read.wrong == ["0.594"]


def test_a_proof_cites_the_right_figures_beside_it(check):
    assert check(WEATHER + "Gain(S, Wind) = 0.084\n")["0.084"].proof.lines == (3, 5, 7, 9)


def test_the_impurities_of_a_few_rows_earn_no_textbooks_table(check):
    read = check(
        "# A decision tree for outlook, temperature, humidity and wind\n\n"
        "Entropy(Outlook = sunny) = 0.971\n\nEntropy(Temperature = cool) = 0.811\n\n"
        "Entropy(Wind = weak) = 0.650\n"
    )
    assert read.wrong == []


def test_a_gain_is_held_to_a_parent_that_has_a_name(check):
    read = check(
        "Entropy(coastal) = 0.863\n\nThe conditional entropy given rain is 0.571.\n\n"
        "So the gain is 0.292.\n"
    )
    assert read.passes("0.292", "arithmetic")


def test_counts_in_unknown_wording_confirm_a_figure_below_them(check):
    read = check("Out of 13 callers we kept 9.\n\nThe entropy is 0.890.\n")
    assert read.passes("0.890", "counts")


def test_a_table_printed_again_is_no_new_table(check):
    read = check(PLANTS + "Gain(light) = 0.549\n\n" + PLANTS + "Gain(soil) = 0.049\n")
    assert (len(read.tables), read.passes("0.049")) == (1, True)


def test_a_score_may_be_of_two_values_against_two(check):
    rows = [["dye", "fades"], *zip("aaabbbcccdddd", "YYYYYNYNNNNNN", strict=True)]
    rows[1:] = [[{"a": "red", "b": "tan", "c": "sky", "d": "ink"}[d], f] for d, f in rows[1:]]
    # {red, sky} against {tan, ink}: 4 to 2 and 2 to 5.
    read = check(pipe_table(rows) + "Gini(D) = 0.497\n\nGini_index(D, dye) = 0.425\n")
    assert read.passes("0.425")


def test_a_few_first_rows_are_not_the_table(check):
    read = check(
        pipe_table([PLANT_ROWS[0], *PLANT_ROWS[3:6]])
        + "Entropy(S) = 0.918\n\nGain(light) = 0.549\n"
    )
    assert (read.wrong, read.asked) == ([], [])


def test_small_whole_numbers_are_codes(check):
    rows = [["ward", "well"], *zip("000111222", "YYYNNNYYN", strict=True)]
    read = check(pipe_table(rows) + "Entropy(S) = 0.991\n\nGain(ward) = 0.685\n")
    assert read.passes("0.685")


def test_an_exact_figure_fits_a_double_that_is_off_in_its_last_place():
    third = Digits(1 / 3, unit=0, significant=2)
    assert (third.fits(1 - 2 / 3), third.fits(0.3333333)) == (True, False)


def test_a_quantity_named_far_back_in_a_clause_is_not_the_figures(check):
    read = check(WEATHER + "The gain of Wind " + "and of much else " * 12 + "is 0.084\n")
    assert read["0.084"].verdict == "unchecked"


def test_under_an_unknown_name_only_a_result_of_the_right_size_is_a_slip(check):
    read = check("# Decision trees\n\nu = 0.94 + 0.69 + 2 = 3.91\n\nv = 0.94 + 0.69 + 2 = 47.18\n")
    assert (read.wrong, read.asked) == (["3.91"], ["47.18"])


def test_a_lost_minus_is_the_workings_fault_also_with_no_table(check):
    read = check("H(S) = -3/7 log2(3/7) + 4/7 log2(4/7) = 0.985\n")
    assert read.passes("0.985", "arithmetic")
    assert [f.codes[0] for f in read.findings if f.verdict == "wrong"] == ["slip-in-working"]


def test_shares_that_were_cut_off_still_add_up(check):
    read = check("H(S) = -0.66 log2(0.66) - 0.33 log2(0.33) = 0.92\n")
    assert (read.wrong, read.asked, read.passes("0.92", "arithmetic")) == ([], [], True)


def test_a_figure_one_row_off_is_asked_about_under_unsure_counts(check):
    read = check("Entropy\n\nshelf [1, 11]: entropy 0.503\n")
    assert (read.asked, read["0.503"].right) == (["0.503"], "0.414")


def test_a_short_post_with_its_table_needs_no_word_of_trees(check):
    read = check("Outlook: 0.94 - 0.69 = 0.52\n", data="weather")
    assert read.wrong == ["0.52"]


def test_tags_count_towards_the_limit_on_text(check):
    with pytest.raises(verify.LimitError):
        check("<b></b>" * 300_000, "page.html")


def test_branches_in_adjacent_lines_are_a_split(check):
    read = check("Entropy\n\n8 yes, 4 no\n\n1 yes, 3 no\n\nThe conditional entropy is 0.862.\n")
    assert (read.asked, read["0.862"].right) == (["0.862"], "0.892")


def test_a_wrong_result_is_known_at_fewer_places_just_after_it(check):
    read = check("H = -(3/11)log2(3/11) - (8/11)log2(8/11) = 0.684\n\nGain = 0.99 - 0.68 = 0.31\n")
    assert "0.31" in read.wrong + read.asked


def test_a_path_further_on_says_which_way_a_tie_at_the_root_went(check):
    def right(hint, path=""):
        return check(
            f"# 预剪枝\n\n西瓜数据中 Gain(D,纹理)=0.381，Gain(D,色泽)=0.109。\n\n"
            f"验证集上{hint}也好。\n\n结点2划分后的验证集精度为 85.7%。\n\n{path}\n"
        )["85.7%"].right

    assert right("脐部", "结点5：色泽=乌黑，根蒂=稍蜷") == right("色泽") != right("脐部")


def test_a_numbered_attribute_is_asked_about_near_its_table(check):
    read = check(PLANTS + "Gain(light) = 0.549\n\nNow something else.\n\ng(D, A2) = 0.324\n")
    assert read.asked == ["0.324"]


def test_a_whole_entropy_of_a_few_bits_has_its_weight(check):
    read = check("H(S|a) = 3/4 × 2 + 1/2 × 0.811 = 1.906\n")
    assert read.asked == ["1.906"]


def test_a_measure_that_is_named_far_before_a_figure_is_not_its_name():
    near, far = (caption_of("the entropy" + " over there" * times) for times in (2, 20))
    assert (near.measure, far.measure) == (Measure.ENTROPY, None)


def test_a_gain_may_start_from_a_parent_with_a_name_and_branches_after_it(check):
    read = check(
        "Entropy(coastal) = 0.863\n\nEntropy(wet) = 0.722\n\nEntropy(dry) = 0.469\n\n"
        "The weighted entropy is 0.571.\n\nSo the gain is 0.29.\n"
    )
    assert read.passes("0.29", "arithmetic")


def test_a_small_nodes_impurity_may_recur_by_chance():
    common, rare = (parse_chain(text)[0] for text in ("0.918", "0.914"))
    assert (is_common(common), is_common(rare)) == (True, False)


def test_a_term_may_have_been_carried_from_rounded_ones():
    exact_sum, near, far = (parse_chain(f"1/2 × {term}")[0] for term in ("5/7", "0.716", "0.718"))
    ranges = Ranges(2)
    assert ranges.overlap_if_carried(near, exact_sum, 1)
    assert not ranges.overlap_if_carried(far, exact_sum, 1)


def test_the_value_of_a_name_widens_no_range():
    ranges, name = Ranges(2), Name("H")
    ranges.name({name: log(3, 2)})
    bounds = ranges.face(name)
    assert 0 < bounds.high - bounds.low < 1e-30
