import io
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from tests.data.sample import EXPECTED, cells, typed
from verify import InputError, load

TENTHS = [Fraction(3, 10), None, Fraction(1, 10), Fraction(3, 10)]
LABELS = ["b", "a", "b", "a"]


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64, object])
def test_a_float_is_the_decimal_that_it_prints_as(dtype):
    table = load(np.array([[0.3], [np.nan], [0.1], [0.3]], dtype), LABELS)
    assert cells(table) == {"x0": TENTHS, "y": LABELS}
    assert table.column("x0").missing_count() == 1
    assert table.reading.floats


def test_floats_keep_their_order_and_come_back():
    numbers = np.random.default_rng(3).normal(size=400) * 10.0 ** np.arange(-200, 200)
    numbers = np.concatenate([numbers, np.nextafter(numbers, 0), [0.0, -0.0, 5e-324]])
    for data in (numbers[:, None], numbers[:, None].tolist()):
        column = load(data, np.zeros(len(numbers))).column("x0")
        assert list(column.values) == sorted({Fraction(repr(x)) for x in numbers.tolist()})
        assert [float(column.values[code]) for code in column.codes] == numbers.tolist()


def test_an_array_is_neither_copied_nor_sorted_by_loading(monkeypatch):
    data = np.random.default_rng(0).random((50, 3))
    monkeypatch.setattr(np, "unique", None)
    table = load(data, ["a", "b"] * 25)
    assert all(np.shares_memory(column.array, data) for column in table.attributes)


def test_large_integers_and_exact_numbers():
    big = [2**63 - 1, 2**63 - 2]
    assert cells(load(np.array([big]).T, [0, 1]))["x0"] == big
    exact = [Fraction(1, 3), Decimal("0.1"), 10**30]
    assert cells(load([[value] for value in exact], [0, 1, 0]))["x0"] == list(map(Fraction, exact))


@pytest.mark.parametrize(
    "labels",
    [[2, 1, 2], np.array([2.0, 1, 2]), np.array([["2"], ["1"], ["2"]]), pd.Series([2, 1, 2])],
)
def test_classes_are_text_in_order_of_appearance(labels):
    target = load([[0], [1], [2]], labels).target
    assert (target.values, list(target.codes)) == (("2", "1"), [0, 1, 0])


@pytest.mark.parametrize("read_with", [{}, {"na_values": "?"}, {"dtype": str}])
def test_a_dataframe_reads_as_its_file(read_with):
    frame = pd.read_csv(io.StringIO(typed()), keep_default_na=False, **read_with)
    assert cells(load(frame)) == EXPECTED
    assert cells(load(frame.convert_dtypes())) == EXPECTED
    assert cells(load(frame.iloc[:, 1:-1], frame["好瓜"])) == EXPECTED


def test_categories_keep_their_order_and_truth_values_their_words():
    frame = pd.DataFrame({"c": pd.Categorical([1, 3], [3, 2, 1]), "w": [True, False], "y": [0, 1]})
    assert load(frame).column("c").values == ("3", "2", "1")
    assert cells(load(frame))["w"] == ["True", "False"]


def test_beside_y_every_column_is_a_feature_as_in_scikit_learn():
    frame = pd.DataFrame({"id": [1, 2], "w": [True, False]})
    assert cells(load(frame, [0, 1])) == {"id": [1, 2], "w": [1, 0], "y": ["0", "1"]}
    assert list(cells(load(load(frame, [0, 1]), ignore="w"))) == ["id", "y"]


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ([["x", 1, "p"], ["z", None, "q"]], {"names": ["a", "b", "y"]}),
        ([["a", "b", "y"], ["x", 1, "p"], ["z", "?", "q"]], {"header": True}),
        ([{"a": "x", "b": 1, "y": "p"}, {"a": "z", "y": "q"}], {}),
        ({"a": ["x", "z"], "b": np.array([1, np.nan]), "y": ["p", "q"]}, {}),
        (np.array([["x", "1", "p"], ["z", "-", "q"]]), {"names": ["a", "b", "y"]}),
    ],
)
def test_lists_and_dicts(data, options):
    assert cells(load(data, **options)) == {"a": ["x", "z"], "b": [1, None], "y": ["p", "q"]}


def test_masks_names_codes_and_weights():
    data = np.ma.array([[1, 7], [2, 8]], mask=[[0, 1], [0, 0]])
    table = load(data, [0, 1], names=["a", "b"], nominal=[0], weights=np.array([0.1, 2]))
    assert cells(table) == {"a": ["1", "2"], "b": [None, 8], "y": ["0", "1"]}
    assert list(table.weights) == [Fraction(1, 10), 2]


def test_a_table_survives_pickling():
    table = load(np.arange(600.0).reshape(300, 2), np.arange(300) % 2)
    assert cells(table) == cells(pickle.loads(pickle.dumps(table)))


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((np.array([[1.0], [np.inf]]), [0, 1]), {}, "row 2, column 'x0': inf"),
        (([[1.0], [float("inf")]], [0, 1]), {}, "row 2, column 'x0': 'inf'"),
        (([[1], [2]], [0, np.nan]), {}, "row 2, column 'y': no class"),
        (([[1], [2]], [0]), {}, "'y' has 1 rows, but 'x0' has 2"),
        (([[1], [2, 3]], [0, 1]), {}, "row 2"),
        ((np.zeros(3), [0, 1, 0]), {}, "shape"),
        ((np.zeros((2, 2)), np.zeros((2, 2))), {}, "one value for each row"),
        ((np.zeros((0, 2)), []), {}, "empty"),
        (([[1], [2]], [0, 1]), {"weights": [1]}, "1 weights for 2 rows"),
        (([[1], [2]], [0, 1]), {"weights": [1, -1]}, "row 2.*negative"),
        (([[1], [2]], [0, 1]), {"names": list("abcd")}, "4 names"),
        (([["a", "class"], ["x", "p"], ["z", "p"]],), {}, "names or a row of data"),
        (("weather", [0, 1]), {}, "y goes with"),
        ((42,), {}, "cannot read a table from int"),
    ],
)
def test_refusals(arguments, options, message):
    with pytest.raises(InputError, match=message):
        load(*arguments, **options)


def test_x_and_y_given_as_one_pair():
    frame = pd.DataFrame({"a": [1, 2, 3], "b": [2, 3, 4]})
    assert cells(load((frame, ["p", "q", "p"]))) == cells(load(frame, ["p", "q", "p"]))
    assert load((frame, ["p", "q", "p"], [1, 2, 3])).weights == (1, 2, 3)
    with pytest.raises(InputError, match="4 parts"):
        load((frame, [], [], []))
