"""Sums of square roots, the form of every standard deviation and of its reduction.

Two roots are rational multiples of each other exactly when the product of their radicands is a
square. Roots of which no two are so are linearly independent over the rationals (Besicovitch), so
a sum is zero exactly when each family's coefficient is. No radicand is ever factored.
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import gcd, isqrt, lcm
from typing import Any

from verify.errors import InputError
from verify.exact import basis, closed_forms, polynomials
from verify.exact.intervals import Interval
from verify.exact.number import Atom, Exact, LogSum, exact
from verify.exact.rationals import Rational
from verify.wording import Message

_MOST_PRODUCTS = 4096


def sqrt(value: Rational) -> Exact:
    """The square root of a rational that is not negative.

    >>> sqrt(8) - sqrt(2) == sqrt(2), sqrt(Fraction(9, 4)), sqrt(Fraction(8, 3))
    (True, Exact('3/2'), Exact('2/3*sqrt(6)'))
    """
    if value < 0:
        raise InputError(Message("number.negative root"))
    return _sum_of([(value.numerator * value.denominator, Fraction(1, value.denominator))])


def root_terms(number: Exact) -> closed_forms.Terms | None:
    """The q and the pairs (c, n) of q + Σ c·√n, if the number is held in that form."""
    return number._terms() if isinstance(number, _RootSum) else None


def _sum_of(terms: Iterable[tuple[int, Fraction]]) -> Exact:
    roots: dict[int, Fraction] = {}
    for radicand, coefficient in terms:
        if (root := isqrt(radicand)) ** 2 == radicand:
            radicand, coefficient = 1, coefficient * root
        roots[radicand] = roots[radicand] + coefficient if radicand in roots else coefficient
    roots = {radicand: c for radicand, c in roots.items() if c}
    return _RootSum(roots) if roots.keys() - {1} else exact(roots.get(1, 0))


def _independent(roots: Mapping[int, Fraction]) -> dict[int, Fraction]:
    """The same sum with one root for each family: √b = √(ab)/a · √a."""
    families: dict[int, Fraction] = {}
    for radicand, coefficient in sorted(roots.items()):
        for first in families:
            if (root := isqrt(first * radicand)) ** 2 == first * radicand:
                families[first] += coefficient * Fraction(root, first)
                break
        else:
            families[radicand] = coefficient
    return {radicand: c for radicand, c in families.items() if c}


def _roots_of(number: Exact) -> Mapping[int, Fraction] | None:
    if isinstance(number, LogSum) and not number._logs:
        return {1: Fraction(number._constant, number._denominator)}
    return number._roots if isinstance(number, _RootSum) else None


class _RootSum(Atom):
    """Σ c·√n. The radicand 1 holds the rational part, and no other is a square."""

    __slots__ = ("_roots",)

    def __init__(self, roots: dict[int, Fraction]) -> None:
        self._roots = roots

    def _enclosure(self, bits: int) -> Interval:
        low = high = 0
        for radicand, coefficient in self._roots.items():
            top, bottom = coefficient.as_integer_ratio()
            size = isqrt(top * top * radicand << 2 * bits) // bottom  # the floor of |term|·2^bits
            low += size if top > 0 else -size - 1
            high += size + 1 if top > 0 else -size
        return Interval(Fraction(low, 1 << bits), Fraction(high, 1 << bits))

    def as_fraction(self) -> Fraction | None:
        roots = _independent(self._roots)
        return None if roots.keys() - {1} else roots.get(1, Fraction(0))

    def _joined(self, symbol: str, left: Exact, right: Exact) -> Exact | None:
        ours, theirs = _roots_of(left), _roots_of(right)
        if ours is None or theirs is None:
            return None
        if symbol in "+-":
            sign = 1 if symbol == "+" else -1
            return _sum_of([*ours.items(), *((n, sign * c) for n, c in theirs.items())])
        if symbol == "/":
            if len(theirs) > 1:
                return None
            theirs = {n: 1 / (c * n) for n, c in theirs.items()}
        if len(ours) * len(theirs) > _MOST_PRODUCTS:
            return None
        return _sum_of(
            (m * n // (shared := gcd(m, n)) ** 2, b * c * shared)
            for m, b in ours.items()
            for n, c in theirs.items()
        )

    def _terms(self) -> closed_forms.Terms:
        reduced: dict[int, Fraction] = {}
        for radicand, coefficient in self._roots.items():
            for prime in (2, *basis.small_primes()):
                power, _ = basis.divide_out(radicand, prime * prime)
                radicand, coefficient = radicand // prime ** (2 * power), coefficient * prime**power
            reduced[radicand] = reduced.get(radicand, 0) + coefficient
        roots = _independent(reduced)
        return roots.pop(1, Fraction(0)), [(c, n) for n, c in roots.items()]

    def _written(self, style: closed_forms.Style) -> str:
        return closed_forms.write_sum(self._terms(), "sqrt({})")

    def _sympy(self, for_display: bool) -> Any:
        return closed_forms.sympy_roots(self._terms())

    def _arguments(self) -> Iterable[int]:
        return self._roots

    def _polynomial(self, factors: list[int]) -> polynomials.Quotient:
        denominator = lcm(*(c.denominator for c in self._roots.values()))
        top: polynomials.Polynomial = {}
        for radicand, coefficient in self._roots.items():
            whole, symbols = int(coefficient * denominator), []
            for factor, power in basis.rewrite({radicand: 1}, factors).items():
                if (root := isqrt(factor)) ** 2 == factor:
                    whole *= root**power
                else:
                    whole *= factor ** (power // 2)
                    symbols += [-factor] * (power % 2)
            term = tuple(sorted(symbols))
            top[term] = top.get(term, 0) + whole
        return {term: c for term, c in top.items() if c}, {(): denominator}
