"""What each of the PDF reader's bounds is for. Without its bound, each page is misread."""

from tests.posts.pdf.test_text import grids, texts
from tests.posts.pdf.typesetting import glyphs, line, lines, pdf, picture, rule, table, width
from verify.formulas.parsing_tex import GAP
from verify.posts.formats.blocks import PICTURE
from verify.posts.formats.pdf.reader import read_pdf


def outlines(count, x=50, y=600):
    return "".join(
        f"{x + n * 46 / count} {y} m {x + n * 46 / count + 46 / count} {y} l "
        f"{x + n * 46 / count + 2} {y + 11} l f\n"
        for n in range(count)
    )


def test_letters_set_a_little_apart_are_one_word():
    letters = "".join(
        glyphs(digit, 70 + n * (width("0") + 0.9), 700) for n, digit in enumerate("144")
    )
    assert texts(line("n =") + letters) == ["n = 144"]
    assert not read_pdf(pdf(line("n =") + letters)).damaged


def test_a_space_short_of_a_quad_parts_no_formula():
    page = line("g = 0.9") + line("− 0.2", 50 + width("g = 0.9") + 9)
    assert GAP not in texts(page)[0]


def test_words_drawn_out_of_turn_are_one_line():
    page = line("gain") + line("far below", y=300) + line("is 0.25", 50 + width("gain") + 8)
    assert "gain is 0.25" in texts(page)


def test_an_open_formula_reaches_across_a_gap():
    page = line("g = 0.9 −") + line("far below", y=300) + line("0.2", 50 + width("g = 0.9 −") + 24)
    assert texts(page)[0].replace(GAP, " ") == "g = 0.9 - 0.2"


def test_lines_are_read_from_the_top_however_they_are_drawn():
    assert texts(line("Second.", y=600) + line("First.", y=700)) == ["First.", "Second."]


def test_many_outlines_are_a_formula_and_a_few_an_icon():
    assert PICTURE in texts(line("Text.") + outlines(10))
    assert PICTURE not in texts(line("Text.") + outlines(3))


def test_a_small_picture_behind_a_word_is_no_scan():
    assert texts(picture(40, 650, 200, 100) + line("Gain")) == ["Gain"]


def test_a_lone_page_number_is_dropped():
    assert texts(line("Text.") + line("7", 300, 30)) == ["Text."]


def test_a_short_word_further_into_a_line_makes_no_build_up():
    assert texts(line("Gain"), line("The Gain of wind.")) == ["Gain", "The Gain of wind."]


def test_short_labels_are_not_joined():
    assert texts(lines("dry air", "low sun", step=14)) == ["dry air", "low sun"]


def test_a_rule_drawn_twice_makes_no_column():
    rows = [["sky", "plays"], ["clear", "yes"], ["dull", "no"], ["wet", "no"]]
    assert grids(table(rows, is_ruled=True) + rule(138, 677, 0.5, 18)) == [rows]


def test_a_line_that_ends_before_its_neighbours_is_not_wrapped():
    long = "A first line that shows where the margin of this page really is."
    assert len(texts(lines(long, "We split on the sky at 1", "gain is 0.25", step=14))) == 3


def test_a_cell_of_two_lines_is_centred_on_its_row():
    page = table([["sky", "wind", "plays"], ["dull", "calm", "no"], ["wet", "calm", "no"]])
    page += line("clear", y=649) + line("or fair", y=637)
    page += line("calm", 140, 643) + line("yes", 230, 643)
    page += table([["dry", "gusty", "yes"]], y=622)
    assert ["clear or fair", "calm", "yes"] in grids(page)[0]
