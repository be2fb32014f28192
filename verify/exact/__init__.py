"""Exact real numbers made of rationals, logarithms and square roots. Knows nothing of trees."""

from verify.exact.intervals import Interval
from verify.exact.number import (
    Exact,
    LogSum,
    digits_text,
    enclosure,
    exact,
    in_base,
    log,
    log_terms,
    sympy_text,
)
from verify.exact.rationals import (
    Rational,
    RationalLike,
    decimal_places,
    decimal_text,
    fraction_text,
    rational,
)
from verify.exact.roots import root_terms, sqrt

__all__ = [
    "Exact",
    "Interval",
    "LogSum",
    "Rational",
    "RationalLike",
    "decimal_places",
    "decimal_text",
    "digits_text",
    "enclosure",
    "exact",
    "fraction_text",
    "in_base",
    "log",
    "log_terms",
    "rational",
    "root_terms",
    "sqrt",
    "sympy_text",
]
