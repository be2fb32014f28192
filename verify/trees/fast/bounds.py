"""Arrays of enclosures, and the impurities that they enclose."""

from fractions import Fraction
from math import inf, nextafter
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from verify.exact import Rational
from verify.trees.fast.estimates import log2
from verify.trees.quantities import Quantity

Array: TypeAlias = Any
"""A NumPy array. Most of NumPy's own annotations give up on these, so shapes are in docstrings."""

WIDER = 2.0**-45
"""A relative margin that covers up to 250 roundings."""
_HUGE = 10**300


class Bounds(NamedTuple):
    """low <= the true value <= high, for floats or arrays of them."""

    low: Any
    high: Any

    @classmethod
    def of(cls, value: Rational) -> "Bounds":
        """The nearest floats on either side, which are the same where a float holds the value."""
        if not -_HUGE <= value <= _HUGE:
            return cls(float(_HUGE) / 2, inf) if value > 0 else cls(-inf, float(-_HUGE) / 2)
        near = float(value)
        if Fraction(near) == value:
            return cls(near, near)
        return cls(nextafter(near, -inf), nextafter(near, inf))

    @classmethod
    def around(cls, middle: Array, error: Any) -> "Bounds":
        return cls(middle - error, middle + error)

    def at(self, index: Any) -> "Bounds":
        return Bounds(self.low[index], self.high[index])

    def times(self, factor: "Bounds") -> "Bounds":
        """For numbers that are not negative."""
        return Bounds(self.low * factor.low * (1 - WIDER), self.high * factor.high * (1 + WIDER))

    def over(self, divisor: "Bounds") -> "Bounds":
        """For a number that is not negative and a divisor above zero."""
        low = np.maximum(self.low, 0) / divisor.high * (1 - WIDER)
        return Bounds(low, self.high / np.maximum(divisor.low, 2.0**-900) * (1 + WIDER))

    def below(self, other: "Bounds") -> "Truth":
        return Truth(self.high < other.low, self.low < other.high)


class Truth(NamedTuple):
    """Whether something surely holds, and whether it possibly does."""

    surely: Any
    possibly: Any

    @classmethod
    def of(cls, fact: Any) -> "Truth":
        return cls(fact, fact)

    @property
    def unsure(self) -> Any:
        return self.surely != self.possibly

    def __invert__(self) -> "Truth":
        return Truth(~self.possibly, ~self.surely)

    def __or__(self, other: "Truth") -> "Truth":
        return Truth(self.surely | other.surely, self.possibly | other.possibly)

    def __and__(self, other: "Truth") -> "Truth":
        return Truth(self.surely & other.surely, self.possibly & other.possibly)


def x_log_x(counts: Array) -> Array:
    """x·log2(x), which is 0 at 0."""
    numbers = counts.astype(np.float64)
    return numbers * log2(*np.frexp(numbers))


def mass(counts: Array, impurity: Quantity, logs: Array | None) -> Array:
    """Weight × impurity, with classes along the first axis. `logs` may tabulate `x_log_x`."""
    size = counts.sum(axis=0)
    if impurity is Quantity.ERROR:
        return (size - counts.max(axis=0)).astype(np.float64)
    if impurity is Quantity.GINI:
        return size - np.square(counts, dtype=np.float64).sum(axis=0) / np.maximum(size, 1)
    term = x_log_x if logs is None else logs.take
    return term(size) - term(counts).sum(axis=0)
