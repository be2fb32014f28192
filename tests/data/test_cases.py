from fractions import Fraction

import numpy as np
import pytest

from verify import InputError, load
from verify.data.loader import load_cases, make_case
from verify.data.table import Case

LIKE = load({"ID": [1, 2], "code": [1, 2], "size": [0.5, 2], "y": ["p", "q"]}, nominal="code")
FIRST = {"code": "2", "size": Fraction(3, 2)}


@pytest.mark.parametrize(
    "row",
    [{"code": 2, "size": 1.5}, {"size": "1,5", "code": "2"}, [2.0, "3/2"], np.array([2, 1.5])],
)
def test_a_row_takes_the_tables_kinds(row):
    assert make_case(row, LIKE).cells == FIRST


def test_what_is_left_out_or_marked_is_missing():
    assert make_case({"size": "?"}, LIKE).cells == {"code": None, "size": None}


def test_a_mark_that_the_table_holds_as_a_value_is_one():
    like = load([["+"], ["-"]], ["p", "q"])
    assert make_case(["-"], like).cells == {"x0": "-"}


@pytest.mark.parametrize(
    ("row", "message"),
    [({"siez": 1}, "Did you mean 'size'"), ([1], "code, size"), ({"size": "big"}, "'big'")],
)
def test_bad_rows(row, message):
    with pytest.raises(InputError, match=message):
        make_case(row, LIKE)


@pytest.mark.parametrize(
    "content", ["y;size;ID;code;more\nq;1,5;9;2;x\np;3;8;1;x\n", "9,2,1.5,q\n8,1,3,q\n"]
)
def test_a_file_of_rows_by_name_or_by_position(saved, content):
    assert load_cases(saved(content), LIKE)[0] == Case("9", FIRST, "q")


def test_arrays_tables_and_rows_without_a_class():
    assert load_cases((np.array([[2, 1.5]]), ["q"]), LIKE) == (Case("1", FIRST, "q"),)
    assert load_cases([[2, 1.5]], LIKE) == (Case("1", FIRST),)
    assert load_cases(LIKE, LIKE) == (LIKE.case(0), LIKE.case(1))


def test_a_missing_column(saved):
    with pytest.raises(InputError, match="no column 'size'"):
        load_cases(saved("code,y\n1,p\n"), LIKE)


@pytest.mark.parametrize(
    ("table", "cell", "message"),
    [
        ("x,y\n0.5,p\n0.9,q\n", "55%", "runs from 0.5 to 0.9"),
        ("x,y\n50%,p\n90%,q\n", "5K", "without “K”"),
        ("x;y\n2.100,00;p\n900,50;q\n", "2.500", "write 2500 or 2.5000"),
        ("x,y\n1.5,p\n2.5,q\n", "2,500", "write 2500 or 2.5000"),
        ("x,class\nsunny,p\nrain,q\n", "Sunny", "Did you mean 'sunny'"),
        ("x,y\n1,p\n2,q\n", [1, 2], "one row at a time"),
    ],
)
def test_a_cell_that_can_be_meant_two_ways(read, table, cell, message):
    with pytest.raises(InputError, match=message):
        make_case({"x": cell}, read(table))


@pytest.mark.parametrize(
    ("table", "cell", "value"),
    [
        ("x,y\n50%,p\n90%,q\n", "55%", 55),
        ("x,y\n50,p\n90,q\n", "$55", 55),
        ("x;y\n2,5;p\n0,5;q\n", 2.125, Fraction(17, 8)),
        ("x;y\n2,5;p\n0,5;q\n", "2.5000", Fraction(5, 2)),
    ],
)
def test_a_cell_that_is_clear(read, table, cell, value):
    assert make_case({"x": cell}, read(table)).cells["x"] == value
