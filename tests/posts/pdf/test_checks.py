"""PDFs checked whole. The entropy of (4, 1) is 0.721928, and that of (9, 5) is 0.940286."""

import shutil
import subprocess

import pytest

import verify
from tests.posts.pdf.typesetting import line, lines, pdf, picture, rule, slide, table
from tests.posts.reports import PLANT_ROWS
from verify.posts.formats.pdf.reader import MAX_CHARACTERS, MAX_ON_A_PAGE, MAX_PAGES

RIGHT = "Entropy = −⟨4|5⟩ log_{2} ⟨4|5⟩ − ⟨1|5⟩ log_{2} ⟨1|5⟩ = 0.722"
WRONG = RIGHT.replace("0.722", "0.822")
OTHER = "Entropy = −(9/14) log_{2}(9/14) − (5/14) log_{2}(5/14) = 0.940"


@pytest.fixture
def read(check):
    return lambda *pages: check(pdf(*pages), "a.pdf")


def raised(read):
    return [(f.printed, f.page) for f in read.findings if f.verdict == "wrong" or f.suspect]


def test_a_finding_gives_its_page(read):
    found = read(line(OTHER), line(WRONG))
    assert (found["0.940"].verdict, found["0.940"].page) == ("correct", 1)
    assert raised(found) == [("0.822", 2)]


@pytest.mark.parametrize("is_ruled", [False, True])
def test_figures_are_checked_against_the_printed_table(read, is_ruled):
    gains = lines("Entropy(S) = 0.954", "Gain(S, light) = 0.549", "Gain(S, soil) = 0.094")
    found = read(table(PLANT_ROWS, is_ruled=is_ruled), gains)
    assert found.passes("0.549")
    assert raised(found) == [("0.094", 2)]


def test_a_damaged_table_supports_no_more_than_a_question(read):
    gains = lines("Entropy(S) = 0.954", "Gain(S, light) = 0.549", "Gain(S, soil) = 0.094")
    found = read(table(PLANT_ROWS) + rule(138, 650, 30), gains)
    assert (found.wrong, raised(found)) == ([], [("0.094", 2)])


def test_damaged_counts_refute_nothing(read):
    page = lines("The node has 3 yes and 1 no.", "Its entropy is 0.918.")
    assert raised(read(page)) == [("0.918", 1)]
    assert not raised(read(page + rule(120, 704, 20)))


def test_a_slide_that_builds_up_is_reported_once_where_it_first_shows(read):
    steps = ["We start at the root.", WRONG, OTHER]
    found = read(*(slide("Entropy", *steps[:n]) for n in (1, 2, 3)))
    assert [(f.printed, f.page) for f in found.results] == [("0.822", 2), ("0.940", 3)]


def test_a_step_that_only_brightens_its_text_is_the_one_reported(read):
    assert raised(read("0.9 g " + slide("Entropy", WRONG), slide("Entropy", WRONG))) == [
        ("0.822", 2)
    ]


def test_words_that_a_later_step_puts_in_front(read):
    found = read(slide("Entropy", WRONG), slide("Entropy", f"So we have {WRONG}"))
    assert raised(found) == [("0.822", 2)]


def test_a_slide_whose_remark_changes_is_reported_once(read):
    found = read(*(slide("Entropy", WRONG, OTHER, remark) for remark in ("Why?", "That is why.")))
    assert [(f.printed, f.page) for f in found.results] == [("0.822", 1), ("0.940", 1)]


def test_a_figure_that_changes_between_slides_is_read_on_both(read):
    found = read(slide("Entropy", OTHER, RIGHT), slide("Entropy", OTHER, WRONG))
    assert (found["0.722"].verdict, raised(found)) == ("correct", [("0.822", 2)])


def test_counts_in_a_drawn_node_bear_out_its_label_but_accuse_none(read):
    def node(counts, label, x, y):
        return table([counts], x, y, column=30, is_ruled=True) + line(label, x - 10, y + 20)

    page = node(["9", "5"], "Entropy = 0.940", 250, 700) + node(
        ["4", "1"], "Entropy = 0.5", 99, 600
    )
    found = read(page)
    assert found["0.940"].verdict == "correct"
    assert not raised(found)


DAMAGED = {
    "fractions without bars": line(RIGHT, bars=False),
    "no minus signs": line(RIGHT.replace("−", "   ")),
    "no first minus": line(RIGHT.replace("−", "   ", 1)),
    "no second minus": line("Gain = 0.940    (5/14) × 0.971 = 0.593"),
    "no minus in a definition": line("Entropy =    ∑_{i} p_{i} log_{2} p_{i}"),
    "a minus that is drawn": line("Gain = 0.940   (0.694) = 0.246") + rule(125, 703, 6),
    "a picture for a term": line("Gain = 0.940 − 0.3        = 0.246") + picture(154, 698, 20, 12),
    "text over text": line("Gain = 0.940 − 0.694 = 0.346") + line("0.246", 180, 703),
    "struck out": line(WRONG) + rule(50, 704, 190),
    "recognised in a scan": picture(0, 0, 600, 800) + "3 Tr " + line(WRONG),
    "a footnote's mark": line("Gain = 0.940 − 0.694 = 0.246^{2}"),
    "an equation's number": line("Gain = 0.940 − 0.694 = 0.246(3)"),
    "a line lost between two": lines("Gain = 0.940 − 0.5 × 0.6", "0.394 = 0.246", step=15),
}


@pytest.mark.parametrize("name", DAMAGED)
def test_damaged_text_raises_nothing_and_spares_the_rest(read, name):
    found = read(DAMAGED[name], line("Gini = 1 − 0.5^{2} − 0.5^{2} = 0.75"))
    assert raised(found) == [("0.75", 2)]
    assert any(finding.page == 1 for finding in found.findings)


def test_damaged_text_is_said_to_be_so(read):
    found = read(DAMAGED["recognised in a scan"] + line(OTHER, y=600))
    assert (found["0.822"].codes, found["0.940"].verdict) == (("damaged-text",), "correct")


def test_a_minus_sign_without_a_character_is_told_by_its_shape(read):
    assert raised(read(line(WRONG.replace("−", "∸")))) == [("0.822", 1)]


def test_text_that_was_taken_out_of_a_pdf_accuses_nobody(check):
    text = "Entropy = 45 log2 45 15 log2 15 = 0.722\n\nGain = 0.9 0.5 × 0.8 = 0.5\n\n"
    found = check(text + "Gini = 1 - 0.5 × 12 = 0.75\n\nGain = 0.9 - 0.4 = 0.5\n\n\f", "a.txt")
    assert not raised(found)
    assert found["0.5"].verdict == "correct"


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
@pytest.mark.parametrize("layout", [[], ["-layout"], ["-raw"]])
def test_what_pdftotext_gives(saved, layout):
    path = saved(pdf(lines(RIGHT, RIGHT.replace("−", "∸"), OTHER)), "a.pdf")
    subprocess.run(["pdftotext", *layout, path], check=True)
    verdicts = {finding.verdict for finding in verify.check(path.with_suffix(".txt")).findings}
    assert "correct" in verdicts
    assert "wrong" not in verdicts


@pytest.mark.parametrize(
    "page", ["", picture(0, 0, 600, 800), picture(0, 0, 600, 800) + line("Scanned", y=20)]
)
def test_pages_without_text_are_said_to_be_unchecked(read, page):
    found = read(page, line(RIGHT), page)
    assert [f.page for f in found.findings if f.codes == ("page-without-text",)] == [1, 3]
    assert "or a scan): pages 1, 3" in found.report.render("text")


def test_a_heap_of_glyphs_is_given_up(read):
    heap = "".join(line(str(n % 10), 99 + n % 31, 99 + n % 37, 3 + n % 11) for n in range(3000))
    assert [f.page for f in read(heap, line(RIGHT)).findings if "page-without-text" in f.codes] == [
        1
    ]


def test_a_single_scan_under_a_stamp(read):
    found = read(picture(0, 0, 600, 800) + line("Scanned", y=400), line(RIGHT))
    assert [f.verdict for f in found.findings if f.page == 1] == ["unchecked"]


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<00><00>]"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (pdf(line(RIGHT), trailer=LOCK), "is locked"),
        (pdf(line(RIGHT))[:300], "damaged or cut short"),
        (b"<html>Not found</html>", "not a PDF"),
        (b"", "not a PDF"),
    ],
    ids=["locked", "cut short", "a web page", "empty"],
)
def test_a_file_that_cannot_be_opened(check, content, words):
    with pytest.raises(verify.InputError, match=rf"a\.pdf: .*{words}"):
        check(content, "a.pdf")


def full_page(characters):
    rows = range(characters // 200 + 1)
    return "".join(line(f"{n:5}" + "a b c" * 39, y=790 - 4 * n, size=3) for n in rows)


@pytest.mark.parametrize(
    ("pages", "words"),
    [
        ([""] * (MAX_PAGES + 1), f"at most {MAX_PAGES} pages"),
        (["", full_page(MAX_ON_A_PAGE + 1000)], "and page 2 has more"),
        ([full_page(MAX_CHARACTERS // 20)] * 21, f"at most {MAX_CHARACTERS:,} characters"),
    ],
    ids=["pages", "one page", "all pages"],
)
def test_limits_are_refused_before_any_page_is_laid_out(read, monkeypatch, pages, words):
    monkeypatch.delattr("verify.posts.formats.pdf.reader.rows_of")
    with pytest.raises(verify.LimitError, match=words):
        read(*pages)
