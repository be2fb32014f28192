"""The values of the expressions in one chain, each worked out once."""

from collections.abc import Iterable
from fractions import Fraction

from verify.exact import Exact, Interval, enclosure
from verify.formulas.evaluation import NoValueError, range_of, stands_for, value_of
from verify.formulas.syntax import Base, Expr, Number, Part

_BITS = 128
"""Far finer than any printed place, so that the enclosure widens no range."""
_CARRIED_UNITS = 2
"""How far, in its last place, a figure that was itself carried from rounded terms may be off."""


class Ranges:
    """Every method gives None for an expression without a value."""

    def __init__(self, base: Base) -> None:
        self.base = base
        self.symbols: dict[Expr, Exact] = {}
        """The values of the source's names, once a matching has shown what they stand for."""
        self._loose: dict[Expr, Interval | None] = {}
        self._face: dict[Expr, Interval | None] = {}

    def name(self, symbols: dict[Expr, Exact]) -> None:
        if symbols:
            self.symbols |= symbols
            for known in (self._loose, self._face):
                for expr in [expr for expr, bounds in known.items() if bounds is None]:
                    del known[expr]

    def value(self, expr: Expr) -> Exact | None:
        """The exact value, with decimals at face value."""
        try:
            return value_of(expr, self.given, self.base)
        except NoValueError:
            return None

    def given(self, expr: Expr) -> Exact | None:
        return expr.value if isinstance(expr, Part) else self.symbols.get(expr)

    def loose(self, expr: Expr) -> Interval | None:
        """All that it can be if its decimals were rounded or truncated."""
        return self._range(expr, self._loose, at_face=False)

    def face(self, expr: Expr) -> Interval | None:
        """Tight bounds on `value`."""
        return self._range(expr, self._face, at_face=True)

    def _range(
        self, expr: Expr, known: dict[Expr, Interval | None], at_face: bool
    ) -> Interval | None:
        def given(node: Expr) -> Interval | None:
            if node in self.symbols:
                return enclosure(self.symbols[node], _BITS)
            if isinstance(node, Number):
                return Interval(node.value, node.value) if at_face else stands_for(node)
            return None if node is expr else self._range(node, known, at_face)

        if expr not in known:
            try:
                known[expr] = range_of(expr, given, self.base)
            except NoValueError:
                known[expr] = None
        return known[expr]

    def is_zero(self, expr: Expr) -> bool:
        bounds = self.face(expr)
        return bounds is not None and bounds.low <= 0 <= bounds.high

    def sign(self, expr: Expr) -> int:
        bounds = self.face(expr)
        return -1 if bounds is not None and bounds.high < 0 else 1

    def overlap(self, printed: Expr, reference: Expr, sign: int = 1) -> bool:
        """Whether the two can be equal."""
        mine, theirs = self.loose(printed), self.loose(reference)
        return bool(mine and theirs and mine.overlaps(theirs if sign > 0 else -theirs))

    def overlap_in_size(self, printed: Expr, reference: Expr) -> bool:
        return self.overlap(printed, reference, self.sign(printed) * self.sign(reference))

    def near_in_size(self, printed: Expr, reference: Expr) -> bool:
        """Whether they differ by under one part in a hundred, sign apart."""
        mine, theirs = self.face(printed), self.face(reference)
        return bool(
            mine and theirs and 100 * abs(abs(mine.low) - abs(theirs.low)) < abs(theirs.low)
        )

    def overlap_if_carried(self, printed: Expr, reference: Expr, sign: int) -> bool:
        def given(node: Expr) -> Interval | None:
            if isinstance(node, Number) and node.places is not None:
                slack = _CARRIED_UNITS * Fraction(10) ** -node.places
                return Interval(max(node.value - slack, node.value / 2), node.value + slack)
            return enclosure(self.symbols[node], _BITS) if node in self.symbols else None

        try:
            mine, theirs = range_of(printed, given, self.base), self.loose(reference)
        except NoValueError:
            return False
        return bool(theirs and mine.overlaps(theirs if sign > 0 else -theirs))

    def holds_with(self, step: Expr, pairs: Iterable[tuple[Expr, Expr, int]], whole: Expr) -> bool:
        """Whether `step` has the value of `whole` once each part has that of its counterpart."""
        put_in = {
            printed: bounds if sign > 0 else -bounds
            for printed, reference, sign in pairs
            if (bounds := self.face(reference))
        }

        def given(node: Expr) -> Interval | None:
            return put_in.get(node) or (self.face(node) if isinstance(node, Number) else None)

        try:
            wanted = self.face(whole)
            return bool(wanted and range_of(step, given, self.base).overlaps(wanted))
        except NoValueError:
            return False
