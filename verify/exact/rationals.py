"""Reading and writing rationals without passing through a float."""

import numbers
import re
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal
from fractions import Fraction
from typing import TypeAlias

from verify.errors import InputError, LimitError
from verify.wording import Message

Rational: TypeAlias = int | Fraction
RationalLike: TypeAlias = int | Fraction | Decimal | str

MAX_DIGITS = 1000
"""Most digits in a number given as text, and the largest exponent."""

_MIXED = re.compile(r"(\d+)(?:\s*\+\s*|\s+)(\d+\s*/\s*\d+)")
_EXPONENT = re.compile(r"[eE]([-+]?[\d_]+)$")


def rational(given: object) -> Fraction:
    """The exact value of an int, Fraction, Decimal or text. Floats are refused.

    >>> rational("4+2/3"), rational("0.1")
    (Fraction(14, 3), Fraction(1, 10))
    """
    if isinstance(given, numbers.Rational):
        return Fraction(int(given.numerator), int(given.denominator))
    if not isinstance(given, str | Decimal):
        raise InputError(Message("number.not exact", given=given, kind=type(given).__name__))
    text = str(given).strip()
    try:
        exponent = _EXPONENT.search(text)
        if len(text) > MAX_DIGITS or (exponent and abs(int(exponent[1])) > MAX_DIGITS):
            raise LimitError(Message("number.too long", text=text[:24], most=MAX_DIGITS))
        mixed = _MIXED.fullmatch(text)
        parts = mixed.groups() if mixed else (text,)
        return sum((Fraction(re.sub(r"\s*/\s*", "/", part)) for part in parts), Fraction(0))
    except (ValueError, ZeroDivisionError):
        raise InputError(Message("number.not a number", text=text)) from None


def unbounded_context() -> Context:
    """A private context that never rounds, whatever the caller's thread has set."""
    return Context(prec=MAX_PREC, Emax=MAX_EMAX, Emin=MIN_EMIN)


def fraction_text(value: Rational) -> str:
    """`14/3` or `5`. Unlike `str`, this works past 4,300 digits."""
    numerator = str(Decimal(value.numerator))
    return numerator if value.denominator == 1 else f"{numerator}/{Decimal(value.denominator)}"


def decimal_places(value: Rational) -> int | None:
    """How many places write the value in full, or None if its decimal never ends."""
    denominator = value.denominator
    if pow(10, denominator.bit_length(), denominator):
        return None
    twos = (denominator & -denominator).bit_length() - 1
    fives, rest = 0, denominator >> twos
    while rest > 1:
        fives, rest = fives + 1, rest // 5
    return max(twos, fives)


def decimal_text(value: Rational) -> str:
    """The whole decimal where it ends, otherwise the fraction.

    >>> decimal_text(Fraction(763, 2000)), decimal_text(Fraction(1, 3))
    ('0.3815', '1/3')
    """
    places = decimal_places(value)
    if places is None:
        return fraction_text(value)
    return f"{Decimal(int(value * 10**places)).scaleb(-places, unbounded_context()):f}"
