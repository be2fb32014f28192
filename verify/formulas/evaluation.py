"""The value of a formula: exactly, or as the range that its printed decimals allow."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from operator import add, mul
from typing import TypeVar

from verify.errors import VerifyError
from verify.exact import Exact, Interval, enclosure, exact, log, sqrt
from verify.formulas.syntax import (
    Base,
    Expr,
    Impurity,
    Log,
    Negation,
    Number,
    Part,
    Power,
    Product,
    Quotient,
    Root,
    Sum,
)

MAX_EXPONENT = 64
MAX_POWER_BITS = 1 << 14
_BITS = 128

_Value = TypeVar("_Value", Exact, Interval)


class NoValueError(VerifyError):
    """The formula holds a symbol, is undefined, or is of a kind that is not evaluated."""


class PowerLimitError(NoValueError):
    """A power is too large to work out."""


def value_of(
    expr: Expr, given: Callable[[Expr], Exact | None] = lambda _: None, base: Base = 2
) -> Exact:
    """Decimals count at face value, unless `given` has another value for a node.

    `base` is that of a bare `log`. As in every textbook, 0·log 0 is 0.
    """

    def value(node: Expr) -> Exact:
        if (known := given(node)) is not None:
            return known
        match node:
            case Number():
                return exact(node.value)
            case Part():
                return value(node.definition)
            case Log():
                argument = value(node.argument).as_fraction()
                if argument is None or argument <= 0:
                    raise NoValueError("a logarithm is taken of positive rationals only")
                return log(argument, _base(node, base))
            case Root():
                radicand = value(node.radicand).as_fraction()
                if radicand is None or radicand < 0:
                    raise NoValueError("a root is taken of rationals from 0 only")
                return sqrt(radicand)
        return _arithmetic(node, value, exact(0), base)

    return value(expr)


def range_of(
    expr: Expr, given: Callable[[Expr], Interval | None] = lambda _: None, base: Base = 2
) -> Interval:
    """All values that the formula can have if each decimal was rounded or truncated."""

    def value(node: Expr) -> Interval:
        if (known := given(node)) is not None:
            return known
        match node:
            case Number():
                return stands_for(node)
            case Part():
                return enclosure(node.value, _BITS)
            case Log():
                try:
                    bits = value(node.argument).log2(_BITS)
                except ZeroDivisionError as error:
                    raise NoValueError(str(error)) from None
                return bits * enclosure(log(2, _base(node, base)), _BITS)
            case Root():
                try:
                    return value(node.radicand).sqrt(_BITS)
                except ZeroDivisionError as error:
                    raise NoValueError(str(error)) from None
        return _arithmetic(node, value, enclosure(exact(0)), base)

    return value(expr)


def stands_for(number: Number) -> Interval:
    """The values that round to a printed number, or are cut down to it."""
    # A whole entropy, 1.0 or 0.00, is exact.
    is_exact = number.places is None or (number.value in (0, 1) and not number.percent)
    unit = Fraction(0) if is_exact else Fraction(10) ** -(number.places or 0)
    return Interval(max(Fraction(0), number.value - unit / 2), number.value + unit)


def _base(node: Log, default: Base) -> Base:
    base = default if node.base is None else node.base
    if base != "e" and base < 2:
        raise NoValueError(f"{base} is not a base for logarithms")
    return base


def _arithmetic(node: Expr, value: Callable[[Expr], _Value], zero: _Value, base: Base) -> _Value:
    match node:
        case Negation():
            return -value(node.operand)
        case Sum():
            return reduce(add, map(value, node.terms))
        case Product():
            factors = sorted(node.factors, key=_holds_log)
            product = value(factors[0])
            for factor in factors[1:]:
                if _holds_log(factor) and _is_zero(product):
                    return zero
                product = product * value(factor)
            return product
        case Quotient():
            try:
                return value(node.top) / value(node.bottom)
            except ZeroDivisionError as error:
                raise NoValueError(str(error)) from None
        case Power():
            return _power(value(node.base), value_of(node.exponent, base=base), value)
        case Impurity():
            return value(written_out(node))
    raise NoValueError("the formula holds a symbol")


def _holds_log(expr: Expr) -> bool:
    while isinstance(expr, Negation):
        expr = expr.operand
    return isinstance(expr, Log)


def _is_zero(value: Exact | Interval) -> bool:
    return value.low <= 0 <= value.high if isinstance(value, Interval) else not value


def _power(base: _Value, exponent: Exact, value: Callable[[Expr], _Value]) -> _Value:
    times = exponent.as_fraction()
    if times is None or times.denominator != 1:
        raise NoValueError("only whole exponents are evaluated")
    if abs(times) > MAX_EXPONENT:
        raise PowerLimitError(f"only exponents up to {MAX_EXPONENT} are evaluated")
    bounds = base if isinstance(base, Interval) else enclosure(base)
    size = max(n.bit_length() for end in (bounds.low, bounds.high) for n in end.as_integer_ratio())
    if size * abs(times) > MAX_POWER_BITS:
        raise PowerLimitError("the power has too many digits")
    one = value(_ONE)
    power = reduce(mul, [base] * abs(times.numerator), one)
    if times < 0 and _is_zero(power):
        raise NoValueError("division by zero")
    return power if times >= 0 else one / power


_ONE, _TWO = Number("1", Fraction(1)), Number("2", Fraction(2))


def written_out(call: Impurity) -> Expr:
    """`I(9,5)` as the formula that it abbreviates."""

    def impurity(counts: Sequence[Expr]) -> Expr:
        shares = [Quotient(count, Sum(tuple(counts))) for count in counts]
        if call.measure == "gini":
            return Sum((_ONE, *(Negation(Power(p, _TWO)) for p in shares)))
        return Negation(Sum(tuple(Product((p, Log(p))) for p in shares)))

    groups = [group for group in call.groups if group and value_of(Sum(group))]
    if not groups:
        return Number("0", Fraction(0))
    total = Sum(call.children())
    return Sum(tuple(Product((Quotient(Sum(g), total), impurity(g))) for g in groups))
