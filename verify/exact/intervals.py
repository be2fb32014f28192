"""Closed intervals with rational ends. Every operation encloses its true result."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor, isqrt

from verify.exact.logarithms import log2_bounds


@dataclass(frozen=True, slots=True)
class Interval:
    low: Fraction
    high: Fraction

    def __neg__(self) -> "Interval":
        return Interval(-self.high, -self.low)

    def __add__(self, other: "Interval") -> "Interval":
        return Interval(self.low + other.low, self.high + other.high)

    def __sub__(self, other: "Interval") -> "Interval":
        return self + -other

    def __mul__(self, other: "Interval") -> "Interval":
        if self.low.numerator >= 0 and other.low.numerator >= 0:
            return Interval(self.low * other.low, self.high * other.high)
        corners = [a * b for a in (self.low, self.high) for b in (other.low, other.high)]
        return Interval(min(corners), max(corners))

    def __truediv__(self, other: "Interval") -> "Interval":
        if other.low <= 0 <= other.high:
            raise ZeroDivisionError("the divisor may be zero")
        return self * Interval(1 / other.high, 1 / other.low)

    def overlaps(self, other: "Interval") -> bool:
        return self.low <= other.high and other.low <= self.high

    def log2(self, bits: int) -> "Interval":
        if self.low <= 0:
            raise ZeroDivisionError("the logarithm's argument may be zero or negative")
        low, high = self.low, self.high
        least = log2_bounds(low.numerator, bits)[0] - log2_bounds(low.denominator, bits)[1]
        most = log2_bounds(high.numerator, bits)[1] - log2_bounds(high.denominator, bits)[0]
        return Interval(Fraction(least, 1 << bits), Fraction(most, 1 << bits))

    def sqrt(self, bits: int) -> "Interval":
        """The roots of those of its values that are not negative."""
        if self.high < 0:
            raise ZeroDivisionError("the root's argument is negative")
        low, high = (isqrt(floor(max(end, 0) * 4**bits)) for end in (self.low, self.high))
        return Interval(Fraction(low, 1 << bits), Fraction(high + 1, 1 << bits))

    def widened(self, bits: int) -> "Interval":
        """Ends moved outward to multiples of 2**-bits, which keeps long calculations small."""
        scale = 1 << bits
        return Interval(
            Fraction(floor(self.low * scale), scale), Fraction(ceil(self.high * scale), scale)
        )
