"""Polynomials in independent logarithms and roots, to prove that an expression is rational."""

from fractions import Fraction
from math import prod
from typing import TypeAlias

Polynomial: TypeAlias = dict[tuple[int, ...], int]
"""Sorted tuples of symbols, each with a coefficient that is not zero. The symbol -n is √n, which
stands at most once in a term."""
Quotient: TypeAlias = tuple[Polynomial, Polynomial]

MAX_TERM_PRODUCTS = 200_000


class TooManyTermsError(Exception):
    """The proof is given up."""


def _add(a: Polynomial, b: Polynomial) -> Polynomial:
    total = {term: a.get(term, 0) + b.get(term, 0) for term in a | b}
    return {term: c for term, c in total.items() if c}


def _multiply(a: Polynomial, b: Polynomial) -> Polynomial:
    if len(a) * len(b) > MAX_TERM_PRODUCTS:
        raise TooManyTermsError
    product: Polynomial = {}
    for term_a, c_a in a.items():
        for term_b, c_b in b.items():
            squared = [symbol for symbol in term_a if symbol < 0 and symbol in term_b]
            term = tuple(sorted(s for s in term_a + term_b if s not in squared))
            product[term] = product.get(term, 0) + c_a * c_b * abs(prod(squared))
    return {term: c for term, c in product.items() if c}


def combine(operator: str, left: Quotient, right: Quotient) -> Quotient:
    (a, b), (c, d) = left, right
    if operator == "*":
        return _multiply(a, c), _multiply(b, d)
    if operator == "/":
        return _multiply(a, d), _multiply(b, c)
    if operator == "-":
        c = {term: -coefficient for term, coefficient in c.items()}
    if b == d:
        return _add(a, c), b
    return _add(_multiply(a, d), _multiply(c, b)), _multiply(b, d)


def constant_value(quotient: Quotient) -> Fraction | None:
    """The rational that the quotient equals whatever its symbols stand for, if there is one."""
    top, bottom = quotient
    if not top:
        return Fraction(0)
    if top.keys() != bottom.keys():
        return None
    ratios = {Fraction(c, bottom[term]) for term, c in top.items()}
    return ratios.pop() if len(ratios) == 1 else None
