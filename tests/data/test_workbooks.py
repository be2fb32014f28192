import datetime
from fractions import Fraction

import openpyxl
import pytest

from tests.data.sample import EXPECTED, HEADER, ROWS, cells, notes
from verify import InputError, load


def as_excel_holds(text):
    try:
        return float(text)
    except ValueError:
        return None if text == "?" else text


MELONS = [HEADER, *([as_excel_holds(text) for text in row] for row in ROWS)]


@pytest.fixture
def workbook(tmp_path):
    def save(sheets, merge=""):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        for cells_merged in merge.split():
            sheet.merge_cells(cells_merged)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


def test_a_table_under_a_title_away_from_the_corner(workbook):
    rows = [[], [None, "西瓜数据集"], [], *([None, *row] for row in MELONS)]
    table = load(workbook({"data": rows}, merge="B2:F2"))
    assert cells(table) == EXPECTED
    assert (table.row_id(0), table.reading.sheet) == ("1", "data")
    assert ("skipped", "", "2", "西瓜数据集") in notes(table)


def test_sheets(workbook):
    path = workbook({"cover": [["Notes"]], "train": MELONS, "test": MELONS[:3]})
    assert ("other_sheets", "", "cover", "test") in notes(load(path))
    assert (len(load(path)), len(load(path, sheet="test"))) == (6, 2)
    with pytest.raises(InputError, match="Did you mean 'test'"):
        load(path, sheet="tset")


def test_cells_are_what_the_sheet_shows(workbook):
    day = datetime.datetime(2024, 5, 1)
    rows = [["x", "windy", "when", "y"], [0.1 + 0.2, True, day, 1], ["0.3", False, day, 0]]
    assert cells(load(workbook({"s": rows}))) == {
        "x": [Fraction(3, 10)] * 2,
        "windy": ["TRUE", "FALSE"],
        "when": ["2024-05-01"] * 2,
        "y": ["1", "0"],
    }


def test_a_decimal_comma_leaves_true_numbers_alone(workbook):
    path = workbook({"s": [["x", "y"], [1.234, "a"], ["0,5", "b"]]})
    assert cells(load(path, decimal=","))["x"] == [Fraction("1.234"), Fraction("0.5")]


def test_a_cell_merged_down_a_column(workbook):
    rows = [["sky", "y"], ["sunny", "a"], [None, "b"], ["dull", "a"]]
    assert cells(load(workbook({"s": rows}, merge="A2:A3")))["sky"] == ["sunny", "sunny", "dull"]


def test_a_failed_formula_is_missing(workbook):
    table = load(workbook({"s": [["x", "y"], [1.5, "a"], ["#DIV/0!", "b"], [2.5, "a"]]}))
    assert (cells(table)["x"][1], notes(table)) == (None, {("error_cells", "")})


def test_a_formula_without_a_saved_result_stops_only_where_it_is_needed(workbook):
    rows = [["sky", "x", "y"], ["sun", 1.5, "a"], ["rain", 2, "b"], ["sun", 2.5, "a"]]
    assert len(load(workbook({"s": [*rows, ["Total", "=SUM(B2:B4)", 3]], "t": [["=1"]]}))) == 3
    path = workbook({"s": [*rows, ["rain", "=1+1", "b"]]})
    with pytest.raises(InputError, match="row 5, column 'x': this formula has no saved result"):
        load(path)
    assert len(load(path, ignore="x")) == 4


def test_a_header_of_two_tiers(workbook):
    rows = [["sky", "air", None, "play"], [None, "heat", "damp", None]]
    rows += [
        ["sun", "low", None, "no"],
        ["rain", "high", "low", "yes"],
        ["sun", "low", "high", "no"],
    ]
    table = load(workbook({"s": rows}, merge="A1:A2 B1:C1 D1:D2 B3:C3"))
    assert cells(table) == {
        "sky": ["sun", "rain", "sun"],
        "heat": ["low", "high", "low"],
        "damp": ["low", "low", "high"],
        "play": ["no", "yes", "no"],
    }


def test_a_message_gives_the_sheets_own_row(workbook):
    rows = [[], ["x", "y"], [1.5, "a"], ["tall", "b"], [2.5, "a"]]
    with pytest.raises(InputError, match="row 4, column 'x': 'tall'"):
        load(workbook({"s": rows}))


def test_empty_and_broken_workbooks(workbook, read):
    with pytest.raises(InputError, match="is empty"):
        load(workbook({}))
    for content in (workbook({"s": MELONS}).read_bytes()[:900], b"\xd0\xcf\x11\xe0" + bytes(600)):
        with pytest.raises(InputError, match="not a workbook that can be read"):
            read(content)
