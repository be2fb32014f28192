import csv
import io
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from typing import get_args

import pytest
from click.testing import CliRunner

from tests.data.sample import cells, typed
from verify import InputError, load
from verify.cli import cli
from verify.data.datasets import DATASETS, WATERMELON_TRAINING_ROWS
from verify.data.reading import Note, NoteKind, Reading
from verify.data.writers import to_csv
from verify.reports.reading import describe_reading, reading_warnings


def run(*arguments, **settings):
    return CliRunner().invoke(cli, ["datasets", *arguments], **settings)


@pytest.mark.parametrize("name", DATASETS)
@pytest.mark.parametrize("form", ["csv", "arff"])
def test_a_printed_table_reads_back_without_a_doubt(read, name, form):
    printed = run(name, "--format", form)
    assert (printed.exit_code, printed.stderr) == (0, "")
    again = read(printed.stdout)
    assert not reading_warnings(again)
    table = load(name)
    if table.target_is_measurement:
        again, table = (replace(t, target=t.numeric_target) for t in (again, table))
    assert cells(again) == cells(table)


@pytest.mark.parametrize("name", ["watermelon-2.0", "watermelon-2.0a", "watermelon-3.0"])
def test_english_names_change_nothing_else(name):
    chinese, english = load(name), load(f"{name}-en")
    assert to_csv(english).isascii()
    assert [c.codes for c in (*english.attributes, english.target)] == [
        c.codes for c in (*chinese.attributes, chinese.target)
    ]


def test_the_training_rows_hold_five_of_each_class():
    table = load("watermelon-2.0")
    labels = Counter(table.case(row).label for row in table.rows(WATERMELON_TRAINING_ROWS))
    assert labels == {"是": 5, "否": 5}


def test_the_list_and_the_books_digits():
    assert [line.split()[0] for line in run().stdout.splitlines()[2:]] == list(DATASETS)
    assert "0.697,0.460,是" in run("watermelon-3.0").stdout


def test_unknown_names():
    with pytest.raises(InputError, match="Did you mean 'weather'"):
        load("wether")
    missing = run("melons.csv")
    assert (missing.exit_code, missing.stderr) == (2, "verify: there is no file 'melons.csv'\n")


def test_options_standard_input_and_warnings():
    options = ["--no-header", "--names", "y,a,n,b", "--target", "y", "--weights", "n"]
    result = run("-", *options, "--ignore", "b", input="p,Big,2,0\nq,big,3,0\n")
    assert result.stdout == "a,n,y\nbig,2,p\nbig,3,q\n"
    assert "big, Big" in result.stderr


def test_a_spreadsheet_runs_nothing_that_is_written(read):
    words = ["=1+1", "+A1", "-A1", "@SUM(A1)", 'a,"b"', "-5"]
    table = load({"=name": words}, ["p", "q"] * 3, nominal="*")
    written = [row[0] for row in csv.reader(io.StringIO(to_csv(table)))]
    assert written == ["'=name", "'=1+1", "'+A1", "'-A1", "'@SUM(A1)", 'a,"b"', "-5"]
    assert cells(read(to_csv(table), nominal="=name")) == cells(table)


def test_how_a_table_was_read(read):
    table = read(("西瓜\n" + typed(";").replace(".", ",").replace("None", "none", 1)).encode("gbk"))
    assert describe_reading(table) == (
        "The table: 6 rows, 3 attributes. The class is 好瓜 (是, 否).",
        "编号 numbers the rows and is not an attribute.",
        "Nominal: 色泽, note.",
        "Continuous: 密度.",
        "Missing values, written as “?”: 1 in 色泽, 1 in 密度.",
        "The file's encoding is gb18030.",
        "Cells are separated by semicolons.",
        "The decimal mark is a comma.",
        "Line 1 is not part of the table: 西瓜",
        "In note, None, none are read as one value, None (--nominal keeps them apart).",
    )
    assert describe_reading(table, "zh")[2:4] == ("离散属性：色泽、note。", "连续属性：密度。")


@pytest.mark.parametrize("kind", get_args(NoteKind))
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_every_note_has_words(kind, lang):
    table = replace(load("weather"), reading=Reading(notes=(Note(kind, "{c}", ("{e}",)),)))
    (sentence,) = reading_warnings(table, lang)
    assert sentence.isascii() == (lang == "en")


def test_plain_tables_need_no_heavy_import(saved):
    program = (
        "import sys, verify; verify.load('weather'); verify.load(sys.argv[1]);"
        "verify.load([[1.5]], ['a']); print({'numpy', 'pandas', 'sympy'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", program, saved(typed(";").replace(".", ","))]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "set()\n"
