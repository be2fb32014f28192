import operator
from collections import Counter
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import verify
from tests import reference
from verify.exact import log
from verify.formulas.evaluation import value_of
from verify.trees import measures
from verify.trees.keywords import RuleKeywords
from verify.trees.quantities import Quantity
from verify.trees.rules import CONVENTIONS
from verify.trees.working import split_working

weights = st.integers(0, 12) | st.fractions(0, 6, max_denominator=7)
tables = (
    st.integers(2, 4)
    .flatmap(lambda n: st.lists(st.lists(weights, min_size=n, max_size=n), min_size=2, max_size=4))
    .filter(lambda table: any(map(any, table)))
)


@given(tables)
def test_agreement_with_plain_sympy(table):
    for name in ("entropy", "gini"):
        assert reference.agree(getattr(verify, name)(table[0]), getattr(reference, name)(table[0]))
    for name in ("gain", "split_info", "gini_index"):
        assert reference.agree(getattr(verify, name)(table), getattr(reference, name)(table))
    if verify.split_info(table):
        assert reference.agree(verify.gain_ratio(table), reference.gain_ratio(table))


@given(tables)
def test_bounds(table):
    classes = [sum(column) for column in zip(*table, strict=True)]
    assert 0 <= verify.gain(table) <= verify.entropy(classes) <= log(len(classes))
    assert 0 <= verify.gini_index(table) <= verify.gini(classes) <= 1 - Fraction(1, len(classes))
    assume(verify.split_info(table))
    assert 0 <= verify.gain_ratio(table) <= 1


@given(tables, st.fractions(Fraction(1, 9), 9, max_denominator=9))
def test_order_and_scale_change_nothing(table, scale):
    other = [[n * scale for n in reversed(row)] for row in reversed(table)]
    assert verify.gain(other) == verify.gain(table)
    assert verify.gini_index(other) == verify.gini_index(table)


def test_counts_in_every_exact_form():
    assert verify.entropy(["4+2/3", Decimal("0.5")]) == verify.entropy([28, 3])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: verify.entropy([1, -1]), "negative"),
        (lambda: verify.gain([[1, 2], [3]]), "differ in length"),
        (lambda: verify.gain([1, 2]), "one such list per branch"),
        (lambda: verify.gain_ratio([[1, 2], [0, 0]]), "undefined"),
    ],
)
def test_bad_counts(call, message):
    with pytest.raises(verify.InputError, match=message):
        call()


def test_chi_square_of_the_weather():
    tree = verify.grow("weather")
    splits = [candidate.split for candidate in tree.root.decision.candidates]
    workings = [split_working(Quantity.CHI_SQUARE, split, tree.rules) for split in splits]
    expected = [Fraction(266, 75), Fraction(77, 135), Fraction(14, 5), Fraction(14, 15)]
    assert [working.value for working in workings] == expected
    assert [value_of(working) for working in workings] == expected
    assert measures.chi_square([[2, 3, 0], [0, 0, 0], [4, 0, 0], [3, 2, 0]]) == expected[0]


@pytest.mark.parametrize("margins", [False, True])
def test_a_crosstab_is_a_table_of_counts(margins):
    import pandas as pd

    values, classes = list("aaabbbb"), [0, 0, 1, 1, 1, 1, 0]
    table = pd.crosstab(pd.Series(values), pd.Series(classes), margins=margins)
    assert verify.gain(table) == verify.gain([[2, 1], [1, 3]])
    assert verify.entropy(pd.Series(classes).value_counts()) == verify.entropy([3, 4])


def test_counts_as_pandas_and_collections_give_them():
    import pandas as pd

    frame = pd.DataFrame({"a": list("pppqq"), "c": list("yynyy")})
    sizes = frame.groupby(["a", "c"]).size()
    counters = {name: Counter(rows.c) for name, rows in frame.groupby("a")}
    for table in (sizes, sizes.unstack(), counters, counters.values()):
        assert reference.agree(verify.gain(table), reference.gain([[2, 1], [2, 0]]))
    assert verify.gini(Counter(frame.c)) == Fraction(8, 25)
    shares = [pd.crosstab(frame.a, classes, normalize="index") for classes in (frame.c, frame.a)]
    for table in (frame, *shares):
        with pytest.raises(verify.InputError, match="without normalize"):
            verify.gain(table)


def test_a_last_row_and_column_that_only_look_like_totals_are_counts():
    import pandas as pd

    assert verify.split_info(pd.DataFrame([[2, 2], [2, 2]])) == 1


def test_exact_shares_do_as_counts():
    assert verify.gini(["25%", "75 %"]) == Fraction(3, 8)
    assert verify.entropy(["0.25", "0.75"]) == verify.entropy([1, 3])
    assert verify.gini(["1/4", "0.75"]) == Fraction(3, 8)


@pytest.mark.parametrize("operation", [operator.eq, operator.ne, operator.lt, operator.sub])
def test_a_float_is_told_what_to_write(operation):
    for pair in ((verify.gini([1, 1]), 0.5), (0.5, verify.gini([1, 1]))):
        with pytest.raises(TypeError, match=r'Fraction\("0.5"\).*round\(1\) == Decimal\("0.5"'):
            operation(*pair)


def test_every_rule_is_a_keyword():
    assert list(RuleKeywords.__annotations__) == list(CONVENTIONS)
