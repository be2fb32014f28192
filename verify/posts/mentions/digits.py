"""How much a printed number or a working says of the value behind it."""

import math
from typing import NamedTuple

from verify.formulas.shapes import is_figure, is_plain, roughly
from verify.formulas.syntax import Base, Expr, Log, Number, Power

_HAND_PLACES = 3
"""Terms are carried at this many places, however many the calculator then shows."""
_ONE_ROW = 0.1
"""About what one row of a dozen moves an impurity or a gain by."""
_DOUBLE = 1e-12
"""Far above the error of a double below 1000, and far below any printed place that counts."""


class Digits(NamedTuple):
    value: float
    unit: float
    """One in the last printed place; 0 if it is exact."""
    significant: int
    """How many digits would have to agree by chance. None do for 0, 0.5 and 1."""

    @classmethod
    def of(cls, step: Expr, base: Base = 2) -> "Digits | None":
        value = roughly(step, base)
        if not math.isfinite(value):
            return None
        places = [node.places for node in step.walk() if isinstance(node, Number) and node.places]
        if not is_figure(step):
            # Beside longer decimals, or as shares, 1.0 and 0.4 are exact.
            is_curved = any(isinstance(node, Log | Power) for node in step.walk())
            places = [n for n in places if n > 1] or ([] if is_curved else places)
        unit = 10.0 ** -min(places) if places else 0.0
        if round(value, 9) in (0, 0.5, 1):
            return cls(value, unit / 2 if unit < 0.1 else 0, 0)
        if not unit:
            return cls(value, 0, 2 if is_plain(step) else _HAND_PLACES + 1)
        return cls(value, unit, len(str(round(abs(value) / unit))))

    @property
    def is_telling(self) -> bool:
        return self.significant > 1

    @property
    def is_long(self) -> bool:
        return 0 < self.unit < 10.0**-_HAND_PLACES / 2

    def fits(self, value: float) -> bool:
        """Whether rounding or cutting the value may give it."""
        return abs(self.value - value) < self.unit + _DOUBLE * (1 + abs(value))

    def is_rounded(self, value: float) -> bool:
        return abs(self.value - value) < self.unit / 2 + _DOUBLE * (1 + abs(value))

    def is_rounded_or_cut(self, value: float) -> bool:
        return self.is_rounded(value) or (self.fits(value) and abs(self.value) < abs(value))

    def nears(self, value: float) -> bool:
        """Whether a calculation by hand, with rounded terms, may give it."""
        hand = 10.0**-_HAND_PLACES
        drift = self.unit and self.significant and (hand if self.unit <= hand else 0)
        return self.fits(value) or abs(self.value - value) <= drift + min(self.unit, drift) * 1.01

    def may_be_rounding(self, value: float) -> bool:
        """Whether terms that the author rounded in some unknown way may give it: it is a unit off
        in its last place, or is a calculator's long result."""
        return (
            self.nears(value)
            if self.is_long
            else self.fits(value) and self.value > value and not self.is_rounded(value)
        )

    def is_a_digit_from(self, value: float, rivals: int) -> bool:
        """Whether one slipped digit parts it from the value, as would happen with under half
        of all figures by chance, were they tried against so many `rivals`."""
        # The zeros of 0.400 are those of every other tenth, and all quarters end alike.
        count = len(str(round(abs(self.value) / (self.unit or 1))).rstrip("0"))
        count = min(count + 1, self.significant)
        if self.value > 1 and (self.value * 4).is_integer():
            count = min(count, len(str(int(self.value))) + 1)
        # Scores differ by whole tenths all the time: a branch of entropy 1 has such a weight.
        if abs(self.value - value) > max(abs(value), 1) / 10 - self.unit:
            return False
        if abs(self.value - value) < 1.5 * self.unit:
            return False  # It is rounded in some way, or is of something else.
        if not (self.unit and self.is_telling) or 18 * count * rivals > 10**count:
            return False
        own = f"{round(abs(self.value) / self.unit):020}"[: None if self.unit > 1e-12 else -4]
        ways = (f"{way(abs(value) / self.unit):020}" for way in (round, int))
        return any(sum(a != b for a, b in zip(own, way, strict=False)) == 1 for way in ways)

    def is_a_slip_from(self, value: float) -> bool:
        """Whether a slip of the hand or a small error gives it."""
        return self.is_mistyped_for(value) or abs(self.value - value) < abs(value) / 10

    def may_be_meant_for(self, value: float) -> bool:
        """Whether a slip gives it, a lost 2, or a row that is miscounted among a dozen."""
        is_near = abs(self.value - value) < _ONE_ROW
        return is_near or self.is_a_slip_from(value) or self.is_rounded(value / 2)

    def is_mistyped_for(self, value: float) -> bool:
        """Whether a wrong or swapped digit, or a lost zero, gives it."""
        unit = self.unit or 1
        own, right = (str(round(abs(number) / unit)) for number in (self.value, value))
        differing = sum(a != b for a, b in zip(own.zfill(40), right.zfill(40), strict=False))
        is_mistyped = differing < 2 or sorted(own.strip("0")) == sorted(right.strip("0"))
        return self.is_telling and is_mistyped

    def is_transposed_from(self, value: float) -> bool:
        """Whether it has the value's digits, with two neighbours exchanged or a zero lost."""
        if not (self.unit and self.is_telling):
            return False
        own, right = (str(round(number / self.unit)) for number in (self.value, value))
        swaps = (own[:at] + own[at + 1] + own[at] + own[at + 2 :] for at in range(len(own) - 1))
        is_swapped = self.significant > 2 and right != own and right in swaps
        return is_swapped or (self.value < 1 and self.is_rounded(value * 10))

    def meets(self, other: "Digits") -> bool:
        return self.nears(other.value) or other.nears(self.value)
