from fractions import Fraction

import arff
import pytest

from tests.data.sample import cells
from verify import InputError, load
from verify.data.writers import to_arff

HEAD = "@relation r\n@attribute x numeric\n@attribute y {a,b}\n@data\n"


def test_declarations_quotes_gaps_weights_and_sparse_rows(read):
    table = read(
        "% a comment\n@RELATION 'my data'\n\n"
        "@ATTRIBUTE 'the sky' {dull, 'very, bright',\n  '?', NA, never}\n"
        "@attribute size\tREAL % in metres\n@attribute code {2,1}\n@attribute y{no,yes}\n@DATA\n"
        "'very, bright', 0.12345678901234567890123, 1, yes\n"
        "?,?,2,no,{2.5}\n% between rows\n'?' 3 1 no\nNA,1e2,1,no\n{2 1, 3 yes}, {2}\n"
    )
    assert cells(table) == {
        "the sky": ["very, bright", None, "?", "NA", "dull"],
        "size": [Fraction("0.12345678901234567890123"), None, 3, 100, 0],
        "code": ["1", "2", "1", "1", "1"],
        "y": ["yes", "no", "no", "no", "yes"],
    }
    assert table.column("the sky").values == ("dull", "very, bright", "?", "NA", "never")
    assert table.target.values == ("no", "yes")
    assert list(table.weights) == [1, Fraction(5, 2), 1, 1, 2]


@pytest.mark.parametrize(("kind", "count"), [("numeric", 0), ("string", 0), ("{1,2}", 1)])
def test_row_numbers_are_an_attribute_only_if_declared_as_categories(read, kind, count):
    table = read(HEAD.replace("x numeric", f"ID {kind}") + "1,a\n2,b\n")
    assert len(table.attributes) == count


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEAD + "1,a\n2,B\n", "line 6, column 'y': unknown value 'B'. Did you mean 'b'"),
        (HEAD + "1,a\nx,b\n", "line 6, column 'x': 'x' is not a number"),
        (HEAD + "1,a,2\n", "line 5: 3 values for 2 attributes"),
        (HEAD + "1,'a\n", "line 5: a quote is not closed"),
        (HEAD + "{5 a}\n", "line 5: a sparse row"),
        (HEAD + "1,a,{-1}\n", "line 5.*negative"),
        (HEAD, "no rows"),
        (HEAD.replace("@data\n", ""), "no @data"),
        (HEAD.replace("numeric", "relational"), "line 2: unknown attribute type"),
        (HEAD.replace("b}", "b"), "line 3: .* not closed"),
        (HEAD.replace(" y ", " x "), "declared twice"),
    ],
)
def test_refusals(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_another_reader_understands_what_is_written(read):
    words = ["a b", "it's", "50%", "{x}", "?", "a,b", "back\\slash", '"q"', "@data", "西瓜"]
    table = load({"the word": words, "size": [0.5, None] * 5}, ["p", "q"] * 5, missing=[])
    assert cells(read(to_arff(table))) == cells(table)
    theirs = arff.loads(to_arff(table))
    assert theirs["attributes"] == [("the word", words), ("size", "NUMERIC"), ("y", ["p", "q"])]
    assert theirs["data"][:2] == [["a b", 0.5, "p"], ["it's", None, "q"]]


def test_weights_are_written_exactly_or_not_at_all():
    rows = [[1], [2]], ["a", "b"]
    assert to_arff(load(*rows, weights=[1, 0.25])).endswith("1,a\n2,b,{0.25}\n")
    with pytest.raises(InputError, match="1/3"):
        to_arff(load(*rows, weights=[1, "1/3"]))
