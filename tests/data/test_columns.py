"""Kinds and roles of columns."""

from fractions import Fraction

import pytest

from tests.data.sample import cells, notes, typed
from verify import InputError, grow, load
from verify.data.inference.roles import build_table


def column(texts, name="x", **options):
    rows = [[text, "ab"[row % 2]] for row, text in enumerate(texts)]
    return build_table([name, "y"], rows, name="t", **options)


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["1,234.5", "2,000", "3"], ["1234.5", "2000", "3"]),
        (["1.234,5", "2.000", "3"], ["1234.5", "2000", "3"]),
        (["1 234,5", "0,25"], ["1234.5", "0.25"]),
        (["1'234.5", ".25", "+7."], ["1234.5", "0.25", "7"]),
        (["1,234,567", "1,234"], ["1234567", "1234"]),
        (["85%", "7.5 %"], ["85", "7.5"]),
        (["$1,200.50", "-$3"], ["1200.5", "-3"]),
        ([f"{n}K" for n in (125, 100, 70, 120, 95, 60)], ["125", "100", "70", "120", "95", "60"]),
        (["1/3", "2", "0.5"], ["1/3", "2", "1/2"]),
        (["0.1", "0.10000000000000000001", "1e-400"], ["0.1", "0.10000000000000000001", "1e-400"]),
        (["9007199254740993", "9007199254740992"], ["9007199254740993", "9007199254740992"]),
        (["-0", "0.0", "007"], ["0", "0", "7"]),
    ],
)
def test_numbers_are_exact(texts, values):
    table = column(texts)
    assert cells(table)["x"] == list(map(Fraction, values))
    assert list(table.column("x").values) == sorted(set(map(Fraction, values)))


def test_a_long_column_is_exact_and_in_order():
    numbers = [row * 7919 % 1000 for row in range(1000)]
    values = column([f"{number}.001" for number in numbers]).column("x").values
    assert list(values) == [number + Fraction(1, 1000) for number in range(1000)]
    assert values[-2:] == (Fraction("998.001"), Fraction("999.001"))


@pytest.mark.parametrize(
    "texts",
    [
        ["0-10", "30-60", ">60"],
        ["2024-01-05", "2024-02-06"],
        ["1st", "2nd", "3rd"],
        ["None", "all", "some"],
        ["+", "-", "+"],
        ["true", "false"],
        ["2", "4", "more"] * 3,
        ["20s", "30s", "20s"],
    ],
)
def test_words_stay_words(texts):
    assert cells(column(texts))["x"] == texts


def test_plus_and_minus_are_classes(read):
    assert cells(read("a,x,-\nb,x,+\na,y,-\nb,y,+\n"))["x3"] == ["-", "+", "-", "+"]


@pytest.mark.parametrize(
    ("texts", "name", "note"),
    [
        (["Sunny", "sunny", "rain"], "x", ("merged", "x", "sunny", "Sunny")),
        (["a", "**a**", "<b>a</b>"], "x", ("merged", "x", "a", "**a**", "<b>a</b>")),
        (["weak.", "weak", "ｗeak"], "x", ("merged", "x", "weak", "weak.", "ｗeak")),
        (["AA", "Aa", "AA"], "x", ("spellings", "x", "AA", "Aa")),
        (["2", "4", "more"] * 3, "x", ("mixed", "x", "more")),
        (["20s", "30s"], "x", ("unit_kept", "x", "s")),
        (["85%", "7%"], "x", ("unit", "x", "%")),
        (["1", "2", "3"] * 2, "x", ("codes", "x", "1", "2", "3")),
        (list("uvwxyz"), "x", ("identifier", "x")),
        (["a", "缺失", "a"], "x", ("missing_like", "x", "缺失")),
        (["east", "west", "NA", "?"], "x", ("several_marks", "", "NA", "?")),
        (["30", "40"], "count", ("weight_like", "count")),
        (["a", "b"], "", ("renamed", "x1", "1")),
        (["a", "b"], "y", ("renamed", "y (2)", "2")),
    ],
)
def test_doubts_are_noted(texts, name, note):
    assert note in notes(column(texts, name))


def test_doubts_about_the_class(read):
    assert ("class_like", "class", "size") in notes(read("class,size\na,big\nb,small\nc,big\n"))
    assert ("identifier", "x") in notes(
        read("x,z,y\n" + "".join(f"{n},{n % 2},{'pq'[n % 2]}\n" for n in range(6)))
    )
    assert ("one_class", "state", "seen") in notes(read("a,state\nx,seen\ny,seen\n"))
    assert load("watermelon-3.0", target="密度").target_is_measurement


@pytest.mark.parametrize(
    ("name", "texts", "numbers_rows"),
    [
        ("ID", ["17", "4", "9"], True),
        ("序号", list("123"), True),
        ("No.", list("123"), True),
        ("Day", ["D1", "D2", "D3"], True),
        ("瓜", [f"瓜{n}" for n in range(1, 7)], True),
        ("会员", [f"{n:02}" for n in range(1, 7)], True),
        ("Student ID", list("74923"), True),
        ("Student No.", list("45678"), True),
        ("PassengerId", list("74923"), True),
        ("客户编号", list("74923"), True),
        ("Store ID", list("74477"), False),
        ("ACID", list("74923"), False),
        ("x", list("123456"), False),
        ("day", ["3", "17", "25"], False),
        ("NO", ["0.5", "0.7", "0.9"], False),
        ("no", ["yes", "no", "yes"], False),
    ],
)
def test_row_numbers(name, texts, numbers_rows):
    table = column(texts, name)
    assert (name not in cells(table)) == numbers_rows
    assert table.row_id(0) == (texts[0] if numbers_rows else "1")


def test_row_numbers_with_a_slip_are_no_attribute():
    table = column(list("123356"), "编号")
    assert (table.attributes, table.ids, table.reading.ignored) == ((), None, ("编号",))


def test_row_numbers_as_an_attribute():
    for source in ("watermelon-2.0", load("watermelon-2.0")):
        table = load(source, nominal="编号")
        assert table.attributes[0].values == tuple(str(n) for n in range(1, 18))
        assert table.ids.name == "编号"


def test_roles_by_name_number_and_index(read):
    text = "a,b,c,d\n1,2,x,7\n3,4,y,8\n"
    wanted = {"a": ["1", "3"], "d": [7, 8], "c": ["x", "y"]}
    assert cells(read(text, target="c", nominal="a", ignore="b")) == wanted
    assert cells(read(text, target="3", nominal="1", ignore="2")) == wanted
    assert cells(read(text, target=-2, nominal=[0], ignore=[1])) == wanted
    assert cells(read(text, target="c", nominal="*", continuous="d", ignore="b")) == wanted
    assert list(cells(read(text, ignore="b, d"))) == ["a", "c"]


def test_gap_marks_can_be_replaced():
    assert cells(column(["NA", "-", "x", ""], missing="x"))["x"] == ["NA", "-", None, None]
    assert cells(column(["5", "-999"], missing=-999))["x"] == [5, None]


def test_a_weight_column(read):
    table = read("a,y,n\nx,yes,2\nz,no,1/3\nz,yes,0\nx,no,4+2/3\n", weights="n")
    assert table.target.name == "y"
    assert list(table.weights) == [2, Fraction(1, 3), 0, Fraction(14, 3)]


def test_rows_without_a_class_leave_the_others_their_numbers(read):
    table = read("a,y\nx,yes\nnew,?\nz,no\nx,no\n")
    assert [table.row_id(row) for row in range(3)] == ["1", "3", "4"]
    assert table.column("a").values == ("x", "z")
    assert ("unlabelled", "y", "2") in notes(table)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (typed(), {"target": "好爪"}, "Did you mean '好瓜'"),
        (typed(), {"nominal": "Note"}, "Did you mean 'note'"),
        (typed(), {"continuous": "色泽"}, "line 2, column '色泽'"),
        (typed(), {"target": "note", "ignore": "note"}, "both the class and ignored"),
        (typed(), {"names": ["a"]}, "5 columns, but 1 names"),
        (typed(), {"weights": "密度"}, "line 5, column '密度': no weight"),
        (typed(), {"decimal": ";"}, "decimal mark"),
        (typed(), {"separator": "::"}, "one character"),
        (typed(), {"sheet": "1"}, "not a workbook"),
        ("a,n,y\nx,1,p\nz,-2,q\n", {"weights": "n"}, "line 3, column 'n': .* -2 is negative"),
        ("a,n,y\nx,0,p\nz,0,q\n", {"weights": "n"}, "every row has weight 0"),
        ("", {}, "is empty"),
        (" \n,,\n", {}, "is empty"),
        ("a,y\n", {}, "no rows"),
        ("a,y\n?,?\n?,?\n", {}, "line 2, column 'y': no class"),
    ],
)  # fmt: skip
def test_refusals(read, content, options, message):
    with pytest.raises(InputError, match=message):
        read(content, **options)


@pytest.mark.parametrize(
    "content",
    [
        "a,y\nx,yes\n",
        "a,y\nx,yes\nz,yes\n",
        "a,b,y\n?,,yes\n?,,no\n?,,yes\n",
        "ID,y\n1,yes\n2,no\n",
    ],
)
@pytest.mark.parametrize("rules", ["id3", "c45", "cart"])
def test_a_degenerate_table_grows_one_leaf(read, content, rules):
    tree = grow(read(content), rules)
    assert not tree.root.children
    assert tree.predict({}).label == "yes"
