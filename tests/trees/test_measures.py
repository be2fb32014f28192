from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import verify
from tests import reference
from verify.exact import log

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
