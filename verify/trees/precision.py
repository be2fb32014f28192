"""Values as a program holds them. IEEE rounding is exactly defined: nothing is estimated."""

from fractions import Fraction
from struct import Struct

from verify.errors import InputError
from verify.exact import decimal_text
from verify.trees.rules import Rules
from verify.wording import Message

_SINGLE = Struct("<f")


def float32(value: Fraction | float) -> float:
    """The value read as a double and then rounded to single precision."""
    try:
        rounded: float = _SINGLE.unpack(_SINGLE.pack(float(value)))[0]
    except OverflowError:
        raise _too_large(value, "float32") from None
    return rounded


def apart(lower: Fraction, upper: Fraction, rules: Rules) -> bool:
    """Whether `lower + min_gap < upper` in the rules' precision."""
    if rules.precision == "float32":
        # A double holds over twice the digits, so rounding its sum gives the float32 sum.
        return float32(float32(lower) + float32(rules.min_gap)) < float32(upper)
    if rules.precision == "float64":
        try:
            return float(lower) + float(rules.min_gap) < float(upper)
        except OverflowError:
            raise _too_large(max(lower, upper, key=abs), "float64") from None
    return not rules.min_gap or lower + rules.min_gap < upper


def _too_large(value: Fraction | float, precision: str) -> InputError:
    digits = len(decimal_text(abs(int(value))))
    return InputError(Message("growth.too large", digits=digits, precision=precision))
