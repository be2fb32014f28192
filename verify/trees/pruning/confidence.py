"""C4.5's pessimistic estimate of a leaf's errors, as proven bounds about 1e-20 apart."""

from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Literal, TypeAlias

from verify.errors import UndecidedError
from verify.exact import Interval, Rational, exact
from verify.trees import weight_bounds
from verify.trees.weight_bounds import WeightBounds
from verify.wording import Message

_BITS = 90
_PI = Interval(*(Fraction(f"3.141592653589793238462643383279502884{d}") for d in "12"))

Formula: TypeAlias = Literal["empty", "no-errors", "interpolated", "all", "wilson"]


@dataclass(frozen=True)
class LeafEstimate:
    """The errors expected of a leaf of weight N that gets weight e wrong, at confidence CF.

    empty: 0. no-errors: N·(1 - CF^(1/N)). interpolated (0 < e < 1): linear between the values
    for 0 and 1 errors. all (e + 1/2 ≥ N): N. wilson: N·(f + z²/2N + z·√(f/N - f²/N + z²/4N²))
    / (1 + z²/N), with f = (e + 1/2)/N and, unless it is given, z the normal quantile at 1 - CF.
    """

    weight: Rational
    errors: Rational
    formula: Formula
    bounds: Interval


def rounded(bounds: Interval, places: int) -> Decimal:
    """The enclosed value, correctly rounded half up."""
    digits = exact(bounds.low).round(places)
    if digits != exact(bounds.high).round(places):
        raise UndecidedError(Message("pruning.places", places=places))
    return digits


def point(value: Rational) -> Interval:
    return Interval(Fraction(value), Fraction(value))


@lru_cache(maxsize=4096)
def leaf_estimate(
    weight: Rational, errors: Rational, confidence: Fraction, z: Fraction | None = None
) -> LeafEstimate:
    formula: Formula
    if not weight:
        formula, bounds = "empty", point(0)
    elif errors < 1:
        formula, bounds = "no-errors", point(weight) * (point(1) - _root(confidence, weight))
        if errors:
            added_at_one = leaf_estimate(weight, 1, confidence, z).bounds - point(1)
            added = bounds * point(1 - errors) + added_at_one * point(errors)
            formula, bounds = "interpolated", point(errors) + added
    elif errors + Fraction(1, 2) >= weight:
        formula, bounds = "all", point(max(weight, errors))
    else:
        formula, bounds = "wilson", _wilson(weight, errors, z_bounds(confidence, z))
    return LeafEstimate(weight, errors, formula, bounds)


@lru_cache(maxsize=4096)
def estimate_bounds(
    weight: WeightBounds, errors: WeightBounds, confidence: Fraction, z: Fraction | None = None
) -> WeightBounds:
    """The estimate at short numbers near these, widened by 32 times their distance.

    Proof. The four formulas agree where they meet, so it is enough to bound their slopes.
    no-errors: the slope in N is 1 - (1 + x)·e^-x for some x > 0, below 1. all: at most 1. wilson,
    as (r + z²/2 + z·√(r - r²/N + z²/4)) / (1 + z²/N) with r = e + 1/2 < N: the root is at least
    z/2, so each slope is at most 2. interpolated: in N at most 2; in e the difference of two
    estimates that are at most 3/2 + z² + z·√(3/2), which is below 32 as z < 4.8. At N = 0 the
    estimate is 0, as are its limits with e < N.
    """
    dropped = weight_bounds.BITS - _BITS
    near = [max(part.low, 0) >> dropped for part in (weight, errors)]
    distance = weight.high + errors.high - (sum(near) << dropped)
    size, wrong = (Fraction(part, 1 << _BITS) for part in near)
    bounds = leaf_estimate(size, wrong, confidence, z).bounds
    low, high = WeightBounds.of(bounds.low).low, WeightBounds.of(bounds.high).high
    return WeightBounds(low - 32 * distance, high + 32 * distance)


def _wilson(weight: Rational, errors: Rational, z: Interval) -> Interval:
    raised, square = errors + Fraction(1, 2), z * z
    if not z.high:
        return point(raised)
    spread = (point(raised - raised * raised / weight) + square / point(4)).widened(2 * _BITS)
    top = point(raised) + square / point(2) + z * spread.sqrt(_BITS)
    return (top / (point(1) + square / point(weight))).widened(_BITS)


def _root(confidence: Fraction, weight: Rational) -> Interval:
    """confidence^(1/weight), exactly where that is a short fraction.

    Each of the four operations is correctly rounded to 40 digits. With x = ln(confidence)/weight
    and |ln(confidence)| ≥ ln 2, x is off by under |x|·1e-38, and |x|·e^x < 1.
    """
    context = Context(prec=40, Emax=MAX_EMAX, Emin=MIN_EMIN, traps=[])
    base = context.divide(confidence.numerator, confidence.denominator)
    exponent = context.multiply(
        context.ln(base), context.divide(weight.denominator, weight.numerator)
    )
    value = Fraction(context.exp(exponent)) if exponent > -200 else Fraction(0)
    if weight.numerator <= 64 and weight.denominator <= 64:
        guess = value.limit_denominator(10**15)
        if guess**weight.numerator == confidence**weight.denominator:
            return point(guess)
    return Interval(value - Fraction(1, 10**36), value + Fraction(1, 10**36))


def z_bounds(confidence: Fraction, z: Fraction | None) -> Interval:
    return normal_quantile(confidence) if z is None else point(z)


@lru_cache(maxsize=16)
def normal_quantile(confidence: Fraction) -> Interval:
    """The z above which the standard normal has probability `confidence`, from 1e-6 to 1/2.

    >>> rounded(normal_quantile(Fraction(1, 4)), 12)
    Decimal('0.674489750196')
    """
    if confidence == Fraction(1, 2):
        return point(0)
    target = point(2 * (Fraction(1, 2) - confidence) ** 2) * _PI  # the square of z's area
    low, high = Fraction(0), Fraction(8)
    for _ in range(_BITS):
        middle = (low + high) / 2
        area = _area(middle)
        square = area * area
        if square.overlaps(target):
            break
        low, high = (middle, high) if square.high < target.low else (low, middle)
    return Interval(low, high)


def _area(z: Fraction) -> Interval:
    """∫ exp(-t²/2) dt from 0 to z = Σ (-z²/2)^k · z / (k!·(2k+1)).

    The series alternates, and from k = z² its terms shrink, so the next one bounds the rest.
    """
    scale = 1 << 2 * _BITS
    top, bottom, total, k = z.numerator * scale, z.denominator, 0, 0
    while (term := top // (bottom * (2 * k + 1))) or k < z * z:
        total += -term if k % 2 else term
        k += 1
        top, bottom = top * z.numerator**2, bottom * 2 * k * z.denominator**2
    return Interval(Fraction(total - k - 1, scale), Fraction(total + k + 1, scale))
