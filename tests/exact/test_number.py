import decimal
import pickle
from decimal import Decimal
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import verify
from tests import reference
from verify.exact import digits_text, enclosure, exact, in_base, log, rational, sympy_text

positive = st.fractions(min_value=Fraction(1, 50), max_value=1000, max_denominator=50)
terms = st.lists(
    st.tuples(st.fractions(-9, 9, max_denominator=9), positive), min_size=1, max_size=4
)
MODES = [getattr(decimal, name) for name in dir(decimal) if name.startswith("ROUND_")]


def both(pairs):
    ours = sum(c * log(n) for c, n in pairs)
    return ours, sum(sympy.Rational(c) * sympy.log(sympy.Rational(n), 2) for c, n in pairs)


@given(terms)
def test_digits_and_closed_forms_agree_with_sympy(pairs):
    ours, theirs = both(pairs)
    assert reference.agree(ours, theirs)
    assert reference.agree(ours, ours.to_sympy())
    assert reference.agree(ours, sympy.sympify(sympy_text(ours)))


@given(terms, positive.filter(lambda n: n != 1))
def test_quotients_agree_with_sympy(pairs, divisor):
    ours, theirs = both(pairs)
    assert reference.agree(ours / log(divisor), theirs / sympy.log(sympy.Rational(divisor), 2))


@given(positive, st.sampled_from([64, 100, 300]))
def test_enclosures_hold_the_value(n, bits):
    bounds = enclosure(log(n), bits)
    value = sympy.N(sympy.log(sympy.Rational(n), 2), 150)
    slack = sympy.Rational(1, 10**140)
    assert sympy.Rational(bounds.low) - slack <= value <= sympy.Rational(bounds.high) + slack
    assert bounds.high - bounds.low < Fraction(1, 2 ** (bits - 8))


@given(positive, positive)
def test_equal_values_in_different_forms_are_equal_and_hash_alike(a, b):
    assert log(a * b) == log(a) + log(b)
    assert hash(log(a * b)) == hash(log(a) + log(b))
    assert (log(a) < log(b)) == (a < b)


@given(st.decimals(-10, 10, places=4), st.integers(0, 4), st.sampled_from(MODES))
def test_rounding_is_that_of_the_decimal_module(value, places, mode):
    hidden = exact(value) + log(15) - log(3) - log(5)
    assert hidden.round(places, mode) == value.quantize(Decimal(10) ** -places, mode)


def test_a_thousand_places():
    assert reference.agree(verify.entropy([8, 9]), reference.entropy([8, 9]), digits=1000)


def test_large_integers_are_not_factored():
    p, q = 2**521 - 1, 2**607 - 1
    assert log(p * q) - log(p) == log(q)
    assert log(p * q + 2) > log(p) + log(q)
    assert str(p * q) in str(log(p * q))


def test_other_bases():
    assert reference.agree(in_base(log(3), "e"), sympy.log(3))
    assert log(1000, 10) == 3


def test_floats_do_not_mix_in():
    with pytest.raises(TypeError):
        verify.entropy([1, 2]) + 0.5
    with pytest.raises(verify.InputError, match="not an exact number"):
        verify.entropy([0.5, 2])


def test_the_callers_decimal_context_is_ignored():
    with decimal.localcontext(prec=2, rounding=decimal.ROUND_DOWN):
        assert str(verify.entropy([8, 9]).round(6)) == "0.997503"


def test_text_forms():
    value = verify.entropy([1, 2])
    assert str(value) == "log2(3) - 2/3"
    assert r"\log_2 3" in value.latex()
    assert f"{value:.3f}" == "0.918"
    assert digits_text(value).startswith("0.918295834054489")
    assert pickle.loads(pickle.dumps(value)) == value


@pytest.mark.parametrize("text", ["1e999999999", "1" * 1001])
def test_digit_limit(text):
    with pytest.raises(verify.LimitError, match="1000 digits"):
        rational(text)


def test_places_limit():
    with pytest.raises(verify.LimitError, match="10000"):
        log(3).round(10_001)


def test_numbers_too_close_to_tell_are_never_called_equal():
    ratio = log(3) / log(5)
    with pytest.raises(verify.UndecidedError):
        assert ratio == ratio + Fraction(1, 2**20_000) * log(3)


def test_a_sum_too_long_to_expand_still_has_digits_and_order(monkeypatch):
    monkeypatch.setattr("verify.exact.polynomials.MAX_TERM_PRODUCTS", 10)
    primes = [3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43]
    total = sum(1 / log(p) for p in primes)
    assert total.as_fraction() is None
    expected = sum(1 / sympy.log(p, 2) for p in primes).evalf(30)
    assert str(total.round(10)) == f"{expected:.10f}"
    with pytest.raises(verify.UndecidedError):
        assert total == sum(1 / log(p) for p in reversed(primes))
