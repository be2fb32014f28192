"""Weights between bounds of a fixed length, for where their exact digits would be past counting.

Every lower bound is rounded down and every upper bound up, which is all the proof there is.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from verify.exact import Rational

BITS = 256


class WeightBounds(NamedTuple):
    """low <= value · 2**BITS <= high."""

    low: int
    high: int

    @classmethod
    def of(cls, value: Rational) -> "WeightBounds":
        top, bottom = value.numerator << BITS, value.denominator
        return cls(top // bottom, -(-top // bottom))

    def minus(self, other: "WeightBounds") -> "WeightBounds":
        return WeightBounds(self.low - other.high, self.high - other.low)

    def at_least(self, value: Rational) -> bool | None:
        """None where the bounds cannot tell."""
        top, bottom = value.numerator << BITS, value.denominator
        return True if self.low * bottom >= top else False if self.high * bottom < top else None


def total(parts: Iterable[WeightBounds]) -> WeightBounds:
    return WeightBounds(*map(sum, zip((0, 0), *parts, strict=True)))


def shares(parts: Sequence[WeightBounds]) -> list[WeightBounds]:
    """Each part over their total, which is above zero. A share rises with its own part and falls
    with the others."""
    whole = total(parts)
    return [
        WeightBounds(
            low and (low << BITS) // (low + whole.high - high),
            high and -(-(high << BITS) // (high + whole.low - low)),
        )
        for low, high in parts
    ]


def beside_largest(parts: Sequence[WeightBounds]) -> WeightBounds:
    """The total less the largest part, which rises with every part."""
    return WeightBounds(*(sum(ends) - max(ends) for ends in zip(*parts, strict=True)))
