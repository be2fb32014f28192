import random
from decimal import Decimal
from fractions import Fraction

import sympy

from verify.exact import exact, log, sqrt, sympy_text


def test_ties_need_no_factoring():
    p, q = 2**127 - 1, 2**89 - 1
    assert sqrt(p * q * q) + sqrt(4 * p) == (q + 2) * sqrt(p)
    assert hash(sqrt(8) + sqrt(18)) == hash(sqrt(50))
    assert (sqrt(p * q * q) - q * sqrt(p)).as_fraction() == 0


def test_near_ties_are_told_apart():
    n = 10**40
    assert sqrt(n + 1) + sqrt(n + 5) + sqrt(n + 6) < sqrt(n + 2) + sqrt(n + 3) + sqrt(n + 7)
    assert sqrt(n * n + 1) > n


def test_digits_at_a_boundary():
    assert sqrt(Fraction("1.5625")).round(1) == Decimal("1.3")
    assert (sqrt(8) - 2 * sqrt(2) + Fraction("0.25")).round(1) == Decimal("0.3")
    assert sqrt(Fraction("1.5625") - Fraction(1, 10**60)).round(1) == Decimal("1.2")


def test_quotients_and_logarithms_mix_with_roots():
    assert 1 / (sqrt(3) - sqrt(2)) == sqrt(3) + sqrt(2)
    assert (sqrt(12) * log(9)) / (log(3) * sqrt(3)) == 4
    assert (1 + sqrt(6)) * (sqrt(6) - 1) == 5


def test_random_sums_against_sympy():
    chance = random.Random(0)
    for _ in range(40):
        terms = [
            (
                Fraction(chance.randint(-9, 9), 4),
                Fraction(chance.randrange(200), chance.randint(1, 9)),
            )
            for _ in range(4)
        ]
        ours = sum((c * sqrt(n) for c, n in terms), exact(0))
        theirs = sum(sympy.Rational(c) * sympy.sqrt(sympy.Rational(n)) for c, n in terms)
        assert ours.to_sympy() == theirs == sympy.sympify(sympy_text(ours))
        assert abs(sympy.Rational(str(ours.round(40))) - theirs.evalf(60)) <= 5.001e-41
