"""What a page's geometry becomes, before anything is made of its meaning."""

import pypdfium2
import pytest

from tests.posts.pdf.typesetting import glyphs, line, lines, pdf, rule, slide, table, width
from tests.posts.reports import PLANT_ROWS
from verify.posts.formats.blocks import Grid, Line
from verify.posts.formats.pdf.glyphs import words_by_direction
from verify.posts.formats.pdf.reader import read_pdf
from verify.posts.formats.pdf.words import Box


def texts(*pages):
    found = read_pdf(pdf(*pages))
    return [block.text.text for block in found.blocks if isinstance(block, Line)]


def grids(*pages):
    return [block.texts() for block in read_pdf(pdf(*pages)).blocks if isinstance(block, Grid)]


@pytest.mark.parametrize(
    ("set_as", "read_as"),
    [
        ("H = −⟨4|5⟩ log_{2} ⟨4|5⟩", "H = -{4/5} log_{2} {4/5}"),
        ("Gini = 1 − (⟨9|14⟩)^{2} − 0.4^{2}", "Gini = 1 - ({9/14})^{2} - 0.4^{2}"),
        ("mean = ⟨3 + 7 + 8|3⟩ = 6", "mean = {{3 + 7 + 8}/3} = 6"),
        ("Ent(D^{1}) ≈ H(S_{weak})", "Ent(D^{1}) ≈ H(S_{weak})"),
        ("s = √{16 + 9} = 5", "s = √{16 + 9} = 5"),
        ("g = 0.9 ∸ 0.7", "g = 0.9 - 0.7"),
        ("p = 1∕4 = 0․25", "p = 1/4 = 0.25"),
        ("gain = 4.8 × 10^{-2}", "gain = 4.8 × 10^{-2}"),
    ],
)
@pytest.mark.parametrize("size", [8, 12, 24])
def test_a_formula_is_written_in_one_line(set_as, read_as, size):
    found = read_pdf(pdf(line(set_as, size=size)))
    assert ([block.text.text for block in found.blocks], found.damaged) == ([read_as], [])


def test_a_sum_takes_its_limits():
    limits = glyphs("k=1", 99, 689, 8) + glyphs("K", 103, 712, 8)
    page = line("Gini = 1 −", 44) + glyphs("∑", 100, 698, 16) + limits + line("p_{k}", 116)
    assert texts(page) == ["Gini = 1 - ∑_{k=1}^{K} p_{k}"]


def test_stretched_brackets_make_no_scripts_of_their_neighbours():
    brackets = glyphs("(", 80, 696, tall=2.4) + glyphs(")", 94, 696, tall=2.4)
    page = line("p = 2") + brackets + line("⟨1|4⟩", 85) + line("= 0.5", 100)
    assert texts(page)[0].replace(" ", "") == "p=2({1/4})=0.5"


def test_an_underline_is_no_fraction():
    page = lines("we count 14 rows", "and have 9 left", step=14)
    page += rule(50 + width("we count "), 698, width("14"))
    assert " ".join(texts(page)) == "we count 14 rows and have 9 left"


def test_a_turned_page():
    assert texts("0 1 -1 0 750 0 cm\n" + line("p = ⟨1|4⟩ = 0.25")) == ["p = {1/4} = 0.25"]


@pytest.mark.parametrize(
    "parts",
    [
        ("g = 0.9 −", "0.5 × 0.8 = 0.5"),
        ("g = 0.9 − 0.5 × 0.8", "= 0.5"),
        ("g = 0.9 − 0.5", "× 0.8 =", "0.5"),
    ],
)
def test_a_formula_that_wraps(parts):
    assert texts(lines(*parts, step=15)) == ["g = 0.9 - 0.5 × 0.8 = 0.5"]


def test_a_formula_goes_on_past_running_heads_and_page_numbers():
    def page(number, chapter, body):
        head = line(chapter, y=770, size=9) + line(str(number), 540, 770, 9)
        return head + body + line("Notes on trees", y=30, size=9)

    first = page(7, "The root", line("g = 0.9 − 0.5 × 0.8", y=150))
    assert texts(first, page(8, "Leaves", line("= 0.5", y=720))) == ["g = 0.9 - 0.5 × 0.8 = 0.5"]


def test_labels_under_a_formula_are_none_of_its_steps():
    page = line("g = 0.9 − 0.4") + line("children", 100, 684, 8) + line("= 0.5", 60, 668)
    assert texts(page) == ["g = 0.9 - 0.4 = 0.5"]


def test_an_item_does_not_finish_the_formula_above_it():
    assert texts(lines("1. g = 0.9 − 0.4 =", "2. H = 0.7", step=15)) == [
        "g = 0.9 - 0.4 =",
        "H = 0.7",
    ]


def test_bullets_and_equation_numbers_are_no_factors():
    assert texts(line("• 0.5 × 0.8 = 0.4") + line("(3)", 540)) == ["0.5 × 0.8 = 0.4"]


def test_the_scale_of_a_plot_is_left_out():
    assert texts(lines("Gain(S, t)", "0.4", "0.3", "0.2")) == ["Gain(S, t)"]


def test_the_scales_of_a_plot_are_left_out_among_its_labels():
    page = lines("SSE(D, t)", "2000", "t = 10", "1500", "best", "1000", "6 7 8 9")
    assert texts(page) == ["SSE(D, t)", "t = 10", "best"]
    assert texts(lines("Counts", "2 4 3")) == ["Counts", "2 4 3"]


def test_a_square_that_touches_the_line_above_stays_with_its_base():
    above = line("rows 6, 7,", 91 - width("rows 6, 7,"), 707)
    assert (
        texts(above + line("p = 0.4^{2} = 0.16", 91 - width("p = 0.4")))[1] == "p = 0.4^{2} = 0.16"
    )


def test_displayed_formulas_do_not_run_into_one_another():
    formulas = ["Cost(S) = Gain(S) + log n", "Split(S) = H(A) + 1"]
    assert texts(lines(*formulas, step=16)) == formulas


def test_columns_are_read_in_turn():
    left = lines("a = 0.9 − 0.4", "= 0.5", step=15)
    right = lines("b = 0.8 − 0.7", "= 0.1", x=320, step=15)
    assert texts(left + right) == ["a = 0.9 - 0.4 = 0.5", "b = 0.8 - 0.7 = 0.1"]


def test_larger_type_is_a_heading():
    blocks = read_pdf(pdf(slide("The root", "All the rows of the table start here."))).blocks
    assert [block.heading for block in blocks] == [1, 0]


@pytest.mark.parametrize("is_ruled", [False, True])
def test_a_table(is_ruled):
    assert grids(table(PLANT_ROWS, is_ruled=is_ruled)) == [PLANT_ROWS]


def test_cells_that_wrap_between_rules():
    rows = [["kind of\nlight", "soil", "does it\nlive"], ["half\nshade", "clay", "no"]]
    rows += [["dim", "", "yes"], ["bright", "wet\nsand", "yes"]]
    expected = [[cell.replace("\n", " ") for cell in row] for row in rows]
    assert grids(table(rows, is_ruled=True)) == [expected]


def test_rules_around_the_header_alone():
    rules = "".join(rule(46, y, 270) for y in (713, 695, 545))
    rules += "".join(rule(46 + 90 * n, 545, 0.5, 168) for n in range(4))
    assert grids(table(PLANT_ROWS) + rules) == [PLANT_ROWS]


def test_cells_with_fractions_and_spaces():
    rows = [["light", "share", "entropy"], ["half shade", "⟨3|8⟩", "0.918"], ["dim", "⟨5|8⟩", "0"]]
    assert grids(table(rows, step=32)) == [
        [rows[0], ["half shade", "{3/8}", "0.918"], ["dim", "{5/8}", "0"]]
    ]


def test_a_table_goes_on_under_its_header_on_the_next_page():
    pages = table(PLANT_ROWS[:5], y=200), table([PLANT_ROWS[0], *PLANT_ROWS[5:]])
    assert grids(*pages) == [PLANT_ROWS]


def test_a_table_beside_text():
    page = table(PLANT_ROWS, column=60) + lines("p = 5/8", "q = 3/8", x=350, step=18)
    assert (grids(page), texts(page)) == ([PLANT_ROWS], ["p = 5/8", "q = 3/8"])


def test_letters_that_are_set_a_little_apart_are_one_word():
    page, x = "", 50
    for letter in "gain":
        page += glyphs(letter, x, 700)
        x += width(letter) + 0.9
    with pypdfium2.PdfDocument(pdf(page)) as document:
        (words,) = words_by_direction(document[0].get_textpage(), Box(0, 0, 600, 800)).values()
    assert [word.text for word in words] == ["gain"]
