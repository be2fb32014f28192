"""Cells as clean text, whatever they came as."""

import numbers
import re
import unicodedata
from collections.abc import Sequence
from datetime import datetime, time
from decimal import Decimal
from fractions import Fraction
from itertools import count

from verify.data.table import MISSING, Continuous, Nominal, exact_values
from verify.exact import decimal_text, rational

UNSAVED = "#UNSAVED!"
"""Stands in a workbook's cell whose formula has no saved result."""
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff\u00ad\x1a]")


def clean(text: str) -> str:
    """Without what no one can see: outer, doubled and zero-width spaces, loose accents."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


def cell_text(value: object) -> str:
    """A Python or NumPy value as a cell: empty if missing, and a float as it prints.

    >>> [cell_text(value) for value in (1.0, 0.1, 1e-7, True, None, float("nan"), " a ")]
    ['1', '0.1', '0.0000001', 'True', '', '', 'a']
    """
    if isinstance(value, str):
        return clean(value)
    if isinstance(value, bytes):
        return clean(value.decode(errors="backslashreplace"))
    if isinstance(value, bool) or (type(value) is int and abs(value) < 2**64):
        return str(value)
    if value is None or type(value).__name__ in ("NAType", "NaTType", "MaskedConstant"):
        return ""
    if type(value).__name__ in ("datetime64", "timedelta64"):
        return "" if value != value else clean(str(value))
    if isinstance(value, numbers.Rational):
        return decimal_text(rational(value))
    if isinstance(value, numbers.Real | Decimal):
        number = Decimal(str(value))
        if not number.is_finite():
            return "" if number.is_nan() else str(value)
        return decimal_text(rational(number))
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return clean(str(value))


def text_column(name: str, cells: Sequence[str]) -> Nominal:
    """A column that is yet to be typed: every cleaned text is a value, "?" too."""
    index = code = dict(zip(dict.fromkeys(cells), count()))
    if not ((joined := "".join(index)).isascii() and joined.isprintable() and " " not in joined):
        index = {}
        code = {cell: index.setdefault(clean(cell), len(index)) for cell in code}
    return Nominal(name, tuple(index), tuple(map(code.__getitem__, cells)))


def ranked(name: str, numbers: Sequence[float], places: int = 0) -> Continuous:
    """A column of finite Python numbers, each standing for the decimal that it prints as."""
    distinct = sorted(set(numbers))
    codes = tuple(map(dict(zip(distinct, count())).__getitem__, numbers))
    return Continuous(name, exact_values(distinct, _printed), codes, places)


def _printed(number: float) -> Fraction:
    return Fraction(number if isinstance(number, int) else Decimal(repr(number)))


def recode(codes: Sequence[int], new: Sequence[int]) -> tuple[int, ...]:
    """`new[code]` for each code. What is missing stays so."""
    return tuple(map([*new, MISSING].__getitem__, codes))
