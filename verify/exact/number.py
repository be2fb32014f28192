"""Immutable real numbers whose order, equality and digits are decided, never estimated.

`LogSum` is q + Σ c·log2(n), the form of every entropy and gain; its sign is always decidable. So is
that of a sum of square roots, in `roots`.
`_Compound` joins numbers by + - * /, as in a gain ratio. It is zero if that follows from algebra
and otherwise shows its sign at some precision, unless logarithms obey a relation that nobody
knows: then `UndecidedError` is raised, and no tie is declared.
"""

import numbers
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal
from fractions import Fraction
from math import floor, gcd, lcm
from typing import Any, Literal, TypeAlias, TypeVar

from verify.errors import InputError, LimitError, UndecidedError
from verify.exact import basis, closed_forms, polynomials
from verify.exact.intervals import Interval
from verify.exact.logarithms import ln2_bounds, log2_bounds
from verify.exact.rationals import Rational, rational, unbounded_context
from verify.wording import Message

MAX_PLACES = 10_000
MAX_BITS = 1 << 14
"""Precision, beyond the digits asked for, at which a comparison gives up."""
_FIRST_BITS = 64
_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}

Operand: TypeAlias = "Exact | Rational | Decimal"
_T = TypeVar("_T")


def _precisions(start: int = 0) -> Iterator[int]:
    extra = _FIRST_BITS
    while extra <= MAX_BITS:
        yield start + extra
        extra *= 2


def _undecided() -> UndecidedError:
    return UndecidedError(Message("number.undecided", digits=MAX_BITS * 3 // 10))


class FloatOperandError(InputError, TypeError):
    """A float met an exact number. Even `==` says so, where False would look like an answer."""


def _is_operand(other: object) -> bool:
    if isinstance(other, Exact | numbers.Rational | Decimal):
        return True
    if isinstance(other, numbers.Real):
        places = len(f"{Decimal(str(other)):f}".partition(".")[2])
        raise FloatOperandError(Message("number.float operand", number=str(other), places=places))
    return False


def _arithmetic(symbol: str, swap: bool = False) -> Callable[["Exact", Operand], "Exact"]:
    def method(self: "Exact", other: Operand) -> "Exact":
        if not _is_operand(other):
            return NotImplemented  # type: ignore[no-any-return]
        left, right = (exact(other), self) if swap else (self, exact(other))
        return _combine(symbol, left, right)

    return method


def _order(holds: Callable[[int, int], bool]) -> Callable[["Exact", object], bool]:
    def method(self: "Exact", other: object) -> bool:
        if not _is_operand(other):
            return NotImplemented  # type: ignore[no-any-return]
        return holds(self._compare(exact(other)), 0)

    return method


class Exact(ABC):
    """An exact real number. It mixes with ints, Fractions and Decimals, but not with floats.

    >>> x = log(3) - 1
    >>> x.round(3), x == log(Fraction(3, 2)), x / (x + x)
    (Decimal('0.585'), True, Exact('1/2'))
    """

    __slots__ = ()

    @abstractmethod
    def _enclosure(self, bits: int) -> Interval:
        """An interval that holds the value and shrinks to it as `bits` grows."""

    @abstractmethod
    def as_fraction(self) -> Fraction | None:
        """The value if it is provably rational, otherwise None."""

    def _sign(self) -> int:
        for bits in _precisions():
            bounds = self._enclosure(bits)
            if bounds.low > 0 or bounds.high < 0:
                return 1 if bounds.low > 0 else -1
            if bits == _FIRST_BITS and (value := self.as_fraction()) is not None:
                return (value > 0) - (value < 0)
        raise _undecided()

    def _compare(self, other: "Exact") -> int:
        return 0 if self is other else (self - other)._sign()

    __add__, __radd__ = _arithmetic("+"), _arithmetic("+", swap=True)
    __sub__, __rsub__ = _arithmetic("-"), _arithmetic("-", swap=True)
    __mul__, __rmul__ = _arithmetic("*"), _arithmetic("*", swap=True)
    __truediv__, __rtruediv__ = _arithmetic("/"), _arithmetic("/", swap=True)
    __lt__, __le__ = _order(operator.lt), _order(operator.le)
    __gt__, __ge__ = _order(operator.gt), _order(operator.ge)
    __eq__ = _order(operator.eq)

    def __neg__(self) -> "Exact":
        return self * -1

    def __abs__(self) -> "Exact":
        return -self if self._sign() < 0 else self

    def __bool__(self) -> bool:
        return self._sign() != 0

    def __hash__(self) -> int:
        # No written form is canonical, but the digits are.
        value = self.as_fraction()
        return hash(self.round(15) if value is None else value)

    def __float__(self) -> float:
        """The nearest float."""
        for bits in _precisions():
            bounds = self._enclosure(bits)
            if (nearest := float(bounds.low)) == float(bounds.high):
                return nearest
            if bits == _FIRST_BITS and (value := self.as_fraction()) is not None:
                return float(value)
        raise _undecided()

    def round(self, places: int = 0, rounding: str = ROUND_HALF_UP) -> Decimal:
        """Correctly rounded to `places`, by any rounding mode of the `decimal` module."""
        if abs(places) > MAX_PLACES:
            raise LimitError(Message("number.too many places", places=places, most=MAX_PLACES))
        halves, on_boundary = self._floor(2 * Fraction(10) ** places)
        # Every mode treats all values strictly between two neighbouring halves alike.
        context = unbounded_context()
        stand_in = Decimal(50 * halves + (0 if on_boundary else 25)).scaleb(-places - 2, context)
        rounded = stand_in.quantize(Decimal((0, (1,), -places)), rounding, context)
        return rounded if rounded else rounded.copy_abs()

    def _floor(self, scale: Fraction) -> tuple[int, bool]:
        """floor(self · scale), and whether that is all of it."""
        for attempt, bits in enumerate(_precisions(scale.numerator.bit_length() // 64 * 64)):
            bounds = self._enclosure(bits)
            whole = floor(bounds.high * scale)
            if bounds.low * scale > whole:
                return whole, False
            if attempt == 0 and (value := self.as_fraction()) is not None:
                return floor(value * scale), (value * scale).denominator == 1
        raise _undecided()

    def __round__(self, places: int | None = None) -> Decimal | int:
        """As Python rounds: half to even."""
        rounded = self.round(places or 0, ROUND_HALF_EVEN)
        return int(rounded) if places is None else rounded

    def __format__(self, spec: str) -> str:
        """`f"{x:.3f}"` gives correct digits, half up."""
        _, point, places = spec[:-1].rpartition(".")
        if point and places.isdigit() and spec[-1] in "f%":
            return format(self.round(int(places) + (2 if spec[-1] == "%" else 0)), spec)
        if point or spec[-1:].isalpha():
            raise InputError(Message("number.format", spec=spec))
        return format(str(self), spec)

    def __str__(self) -> str:
        return _fold(self, lambda atom: atom._written(closed_forms.PLAIN), closed_forms.join)

    def __repr__(self) -> str:
        return f"Exact({str(self)!r})"

    def to_sympy(self) -> Any:
        """The closed form as a SymPy expression."""
        return self._symbolic(for_display=False)

    def latex(self) -> str:
        """The closed form as LaTeX, without math delimiters."""
        import sympy

        return str(sympy.latex(self._symbolic(for_display=True)))

    def _repr_latex_(self) -> str:
        decimal = self.round(6)
        if self == decimal:
            return f"${self.latex()}$"
        return rf"${self.latex()} \approx {decimal:f}$"

    def _symbolic(self, for_display: bool) -> Any:
        return _fold(
            self,
            lambda atom: atom._sympy(for_display),
            lambda symbol, left, right: _OPERATIONS[symbol](left, right),
        )


class Atom(Exact):
    """A number that is not held as an operation on two others."""

    __slots__ = ()

    @abstractmethod
    def _written(self, style: closed_forms.Style) -> str: ...

    @abstractmethod
    def _sympy(self, for_display: bool) -> Any: ...

    @abstractmethod
    def _polynomial(self, factors: list[int]) -> polynomials.Quotient:
        """Over `factors`, a coprime basis for all the `_arguments` of an expression."""

    def _arguments(self) -> Iterable[int]:
        """The integers whose logarithms or roots it holds."""
        return ()

    def _joined(self, symbol: str, left: Exact, right: Exact) -> Exact | None:
        """The result of an operation on this and another number, if that is an atom too."""
        return None


class LogSum(Atom):
    """(constant + Σ c·log2(n)) / denominator, all in integers, each n odd and above 1."""

    __slots__ = ("_constant", "_denominator", "_estimate", "_logs")

    def __init__(self, constant: int, logs: dict[int, int], denominator: int) -> None:
        self._constant, self._logs, self._denominator = constant, logs, denominator
        self._estimate: tuple[int, int] | None = None

    @classmethod
    def of(cls, terms: Iterable[tuple[int, int]], denominator: int = 1) -> "LogSum":
        """Σ c·log2(n) / denominator over pairs (c, n). A term with c = 0 is 0, even if n is."""
        constant = 0
        logs: dict[int, int] = {}
        for coefficient, number in terms:
            if coefficient:
                twos = (number & -number).bit_length() - 1
                constant += coefficient * twos
                if (odd := number >> twos) > 1:
                    logs[odd] = logs.get(odd, 0) + coefficient
        return cls(constant, {n: c for n, c in logs.items() if c}, denominator)

    def _bounds(self, bits: int) -> tuple[int, int]:
        """Bounds on value · denominator · 2**bits."""
        if bits == _FIRST_BITS and self._estimate:
            return self._estimate
        low = high = self._constant << bits
        for number, coefficient in self._logs.items():
            least, most = log2_bounds(number, bits)
            low += coefficient * (least if coefficient > 0 else most)
            high += coefficient * (most if coefficient > 0 else least)
        if bits == _FIRST_BITS:
            self._estimate = low, high
        return low, high

    def _enclosure(self, bits: int) -> Interval:
        low, high = self._bounds(bits)
        scale = self._denominator << bits
        return Interval(Fraction(low, scale), Fraction(high, scale))

    def _compare(self, other: Exact) -> int:
        if isinstance(other, LogSum):
            low, high = self._bounds(_FIRST_BITS)
            other_low, other_high = other._bounds(_FIRST_BITS)
            if low * other._denominator > other_high * self._denominator:
                return 1
            if high * other._denominator < other_low * self._denominator:
                return -1
            difference = self._plus(other, -1)
            if not difference._logs:
                return (difference._constant > 0) - (difference._constant < 0)
            return difference._sign()
        return super()._compare(other)

    def as_fraction(self) -> Fraction | None:
        if self._logs and basis.independent(self._logs):
            return None
        return Fraction(self._constant, self._denominator)

    def _plus(self, other: "LogSum", sign: int) -> "LogSum":
        denominator = lcm(self._denominator, other._denominator)
        mine, theirs = denominator // self._denominator, sign * denominator // other._denominator
        logs = {n: c * mine for n, c in self._logs.items()}
        for number, coefficient in other._logs.items():
            logs[number] = logs.get(number, 0) + coefficient * theirs
        constant = self._constant * mine + other._constant * theirs
        return LogSum(constant, {n: c for n, c in logs.items() if c}, denominator)

    def _scaled(self, top: int, bottom: int) -> "LogSum":
        if bottom < 0:
            top, bottom = -top, -bottom
        constant, denominator = self._constant * top, self._denominator * bottom
        shared = gcd(constant, denominator, *(c * top for c in self._logs.values()))
        logs = {n: c * top // shared for n, c in self._logs.items() if top}
        return LogSum(constant // shared, logs, denominator // shared)

    def _terms(self) -> closed_forms.Terms:
        logs = basis.readable(self._logs)
        return Fraction(self._constant, self._denominator), [
            (Fraction(c, self._denominator), n) for n, c in logs.items()
        ]

    def _written(self, style: closed_forms.Style) -> str:
        return closed_forms.write_sum(self._terms(), style.log2)

    def _sympy(self, for_display: bool) -> Any:
        return closed_forms.sympy_sum(self._terms(), for_display)

    def _arguments(self) -> Iterable[int]:
        return self._logs

    def _polynomial(self, factors: list[int]) -> polynomials.Quotient:
        top: polynomials.Polynomial = {(): self._constant} if self._constant else {}
        top.update({(n,): c for n, c in basis.rewrite(self._logs, factors).items()})
        return top, {(): self._denominator}


class _Ln2(Atom):
    """The factor that turns bits into nats."""

    __slots__ = ()

    def _enclosure(self, bits: int) -> Interval:
        low, high = ln2_bounds(bits)
        return Interval(Fraction(low, 1 << bits), Fraction(high, 1 << bits))

    def as_fraction(self) -> None:
        return None

    def _written(self, style: closed_forms.Style) -> str:
        return style.ln2

    def _sympy(self, for_display: bool) -> Any:
        return closed_forms.sympy_ln2(for_display)

    def _polynomial(self, factors: list[int]) -> polynomials.Quotient:
        return {(2,): 1}, {(): 1}  # the symbol 2 is free: the others are odd


class _Compound(Exact):
    __slots__ = ("_estimate", "left", "right", "symbol")

    def __init__(self, symbol: str, left: Exact, right: Exact) -> None:
        self.symbol, self.left, self.right = symbol, left, right
        self._estimate: Interval | None = None

    def _enclosure(self, bits: int) -> Interval:
        if bits != _FIRST_BITS or self._estimate is None:
            bounds = self._enclose(bits)
            if bits != _FIRST_BITS:
                return bounds
            self._estimate = bounds
        return self._estimate

    def _enclose(self, bits: int) -> Interval:
        for working in _precisions(bits - _FIRST_BITS):
            try:
                return self._enclose_at(working)
            except ZeroDivisionError:
                continue  # divisors are not zero, but a tiny one needs more bits to show it
        raise _undecided()

    def _enclose_at(self, bits: int) -> Interval:
        def join(symbol: str, left: Interval, right: Interval) -> Interval:
            result: Interval = _OPERATIONS[symbol](left, right)
            return result.widened(bits)

        return _fold(self, lambda atom: atom._enclosure(bits), join)

    def _compare(self, other: Exact) -> int:
        mine, theirs = self._enclosure(_FIRST_BITS), other._enclosure(_FIRST_BITS)
        if mine.overlaps(theirs):
            return super()._compare(other)
        return 1 if mine.low > theirs.high else -1

    def as_fraction(self) -> Fraction | None:
        arguments: set[int] = set()
        _fold(self, lambda atom: arguments.update(atom._arguments()), lambda *_: None)
        factors = basis.coprime_basis(arguments)
        try:
            quotient = _fold(self, lambda atom: atom._polynomial(factors), polynomials.combine)
        except polynomials.TooManyTermsError:
            return None
        return polynomials.constant_value(quotient)

    def __str__(self) -> str:
        return Exact.__str__(self._simplest())

    def _symbolic(self, for_display: bool) -> Any:
        return Exact._symbolic(self._simplest(), for_display)

    def _simplest(self) -> Exact:
        value = self.as_fraction()
        return self if value is None else exact(value)


def _fold(number: Exact, leaf: Callable[[Atom], _T], join: Callable[[str, _T, _T], _T]) -> _T:
    """Evaluate bottom up without recursion, each shared part once."""
    done: dict[int, _T] = {}
    pending = [number]
    while pending:
        part = pending[-1]
        if id(part) in done:
            pending.pop()
        elif not isinstance(part, _Compound):
            assert isinstance(part, Atom)
            done[id(part)] = leaf(part)
        elif id(part.left) in done and id(part.right) in done:
            done[id(part)] = join(part.symbol, done[id(part.left)], done[id(part.right)])
        else:
            pending += [part.left, part.right]
    return done[id(number)]


def _combine(symbol: str, left: Exact, right: Exact) -> Exact:
    if symbol == "/" and not right:
        raise ZeroDivisionError("division of an exact number by zero")
    if isinstance(left, LogSum) and isinstance(right, LogSum):
        if symbol in "+-":
            return left._plus(right, 1 if symbol == "+" else -1)
        if not right._logs:
            top, bottom = right._constant, right._denominator
            return left._scaled(top, bottom) if symbol == "*" else left._scaled(bottom, top)
        if not left._logs and (symbol == "*" or not left._constant):
            return right._scaled(left._constant, left._denominator)
    for side in (left, right):
        if isinstance(side, Atom) and (joined := side._joined(symbol, left, right)) is not None:
            return joined
    is_one = isinstance(right, LogSum) and not right._logs and right.as_fraction() == 1
    return left if is_one and symbol in "*/" else _Compound(symbol, left, right)


def exact(value: object) -> Exact:
    """An `Exact` from anything that `rational` takes."""
    if isinstance(value, Exact):
        return value
    ratio = value if isinstance(value, int | Fraction) else rational(value)
    return LogSum(int(ratio.numerator), {}, ratio.denominator)


def log(value: Rational, base: Rational | Literal["e"] = 2) -> Exact:
    """The logarithm of a positive rational."""
    if value <= 0:
        raise InputError(Message("number.logarithm"))
    return in_base(LogSum.of([(1, value.numerator), (-1, value.denominator)]), base)


def in_base(bits: Exact, base: Rational | Literal["e"]) -> Exact:
    """A quantity in bits, as it comes out with logarithms to another base."""
    if base == "e":
        return bits * _Ln2()
    if base == 1:
        raise InputError(Message("number.base 1"))
    return bits if base == 2 else bits / log(base)


def enclosure(number: Exact, bits: int = _FIRST_BITS) -> Interval:
    """Rational bounds on a number."""
    return number._enclosure(bits)


def log_terms(number: Exact) -> closed_forms.Terms | None:
    """The q and the pairs (c, n) of q + Σ c·log2(n), if the number is held in that form."""
    return number._terms() if isinstance(number, LogSum) else None


def sympy_text(number: Exact) -> str:
    """The closed form in SymPy's syntax, written without importing SymPy."""
    simplest = number._simplest() if isinstance(number, _Compound) else number
    return _fold(simplest, lambda atom: atom._written(closed_forms.SYMPY), closed_forms.join)


def digits_text(number: Exact, digits: int = 17) -> str:
    """A decimal with at least `digits` correct significant digits, or all of them if it ends."""
    places = digits
    while number and (lacking := digits - len(number.round(places).as_tuple().digits)) > 0:
        places += lacking
    rounded = number.round(places)
    return f"{rounded.normalize(unbounded_context()) if number == rounded else rounded:f}"
