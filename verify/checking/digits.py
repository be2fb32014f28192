"""A printed figure, and what its digits alone say about a value."""

from dataclasses import dataclass
from decimal import ROUND_DOWN
from fractions import Fraction

from verify.checking.findings import Edit, Route, Why
from verify.exact import Exact, exact
from verify.formulas.syntax import Expr, Negation, Number

DEFAULT_PLACES = 3
"""As the textbooks print."""
_EXTRA_PLACES = 3
"""Added so that a small value is not corrected to 0.000."""
_FLOAT_ERROR = Fraction(1, 2**45)
"""256 units in the last place of a double just below 1: ample for a sum of a few dozen terms."""
_SINGLE_PLACES, _SINGLE_ERROR = range(7, 10), Fraction(1, 2**21)
"""The same for single precision, of which programs print no more places than these."""


@dataclass(frozen=True)
class Figure:
    number: Number
    minus: Negation | None = None

    @classmethod
    def of(cls, expr: Expr) -> "Figure | None":
        if isinstance(expr, Negation) and isinstance(expr.operand, Number):
            return cls(expr.operand, expr)
        return cls(expr) if isinstance(expr, Number) else None

    @property
    def value(self) -> Fraction:
        return -self.number.value if self.minus else self.number.value

    @property
    def places(self) -> int | None:
        return self.number.places

    @property
    def unit(self) -> Fraction:
        return Fraction(0) if self.places is None else Fraction(10) ** -self.places

    @property
    def text(self) -> str:
        return "-" * bool(self.minus) + self.number.text + "%" * self.number.percent

    @property
    def significant(self) -> int:
        return len(str(int(self.number.value / self.unit))) if self.unit and self.value else 0

    def is_rounded(self, value: Exact) -> bool:
        """Whether it is the correctly rounded value. An exact half goes up."""
        return (value if self.places is None else value.round(self.places)) == self.value

    def route(self, value: Exact) -> Route | None:
        """How the digits come from the value, if not by correct rounding."""
        if (places := self.places) is None:
            return None
        if abs(value - self.value) > self.unit + _FLOAT_ERROR:
            is_single = places in _SINGLE_PLACES and abs(value - self.value) <= _SINGLE_ERROR
            return Route.FLOAT_TAIL if is_single else None
        if value.round(places, ROUND_DOWN) == self.value:
            return Route.TRUNCATED
        if any(self.is_rounded(exact(value.round(places + more))) for more in (1, 2)):
            return Route.ROUNDED_TWICE
        # Below 13 places, rounding twice has already covered so small an error.
        if abs(value - self.value) <= _FLOAT_ERROR + self.unit / 2:
            return Route.FLOAT_TAIL
        return None

    def comes_from(self, value: Exact) -> bool:
        return self.is_rounded(value) or self.route(value) is not None

    def written(self, value: Exact) -> str:
        """The value in this figure's style, without a percent sign."""
        places = self._places_for(value)
        shown = (value * 100).round(places - 2) if self.number.percent else value.round(places)
        text = f"{shown:f}"
        if self.number.text.startswith("."):
            text = text.removeprefix("0")
        return text.replace(".", ",") if "," in self.number.text else text

    def _places_for(self, value: Exact) -> int:
        """The figure's own, unless they would hide what is wrong: 0.48 should be 0.048."""
        places = self.places
        if places is None:
            places = 0 if value == value.round() else DEFAULT_PLACES
        elif self.significant > 1 and self.is_rounded(value * 10):
            return places + 1
        showing = (n for n in range(places, places + _EXTRA_PLACES + 1) if value.round(n))
        return next(showing, places) if self.value else places

    def edits(self, value: Exact) -> tuple[Edit, ...]:
        """The changes that make it right; none if more than digits and a sign are needed."""
        number, written = self.number, self.written(value)
        if number.place is None or not set(number.text) <= set("0123456789.,"):
            return ()
        if not self.minus:
            return (Edit(number.place, number.text, written),)
        digits = Edit(number.place, number.text, written.removeprefix("-"))
        if written.startswith("-"):
            return (digits,)
        return (Edit(self.minus.place, "-", ""), digits) if self.minus.place else ()

    def typing_slip(self, value: Exact) -> Why | None:
        """The slip of the hand that turns the value's digits into these."""
        if self.places is None or self.significant < 2 or (value < 0) != bool(self.minus):
            return None
        if any(self.is_rounded(value * Fraction(10) ** shift) for shift in (-1, 1)):
            return Why.DECIMAL_POINT
        printed = str(int(self.number.value / self.unit))
        right = str(int(Fraction(abs(value).round(self.places)) / self.unit))
        width = max(len(printed), len(right))
        printed, right = printed.zfill(width), right.zfill(width)
        differing = [i for i in range(width) if printed[i] != right[i]]
        if len(differing) == 2 and differing[1] - differing[0] == 1:
            return Why.SWAPPED_DIGITS if sorted(printed) == sorted(right) else None
        if len(differing) == 1 and width >= 3:
            return Why.SLIPPED_DIGIT
        return Why.DECIMAL_POINT if _zero_dropped(printed, right) else None


def _zero_dropped(printed: str, right: str) -> bool:
    """As in 0.48 for 0.048, where the figure's own places hide the last digit."""
    return len(printed) >= 3 and right[0] == "0" and printed[:-1] == right[1:]
