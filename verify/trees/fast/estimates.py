"""What the fast paths rest on: float impurities with a proven error, and provable ties.

Only IEEE's +, -, × and ÷ are used, each off by a factor of at most 1 ± u, u = 2**-53. The
platform's logarithm, whose error nobody promises, is not.

The mass of a node is its weight times its impurity. For entropy, Gini and error alike, mass is
concave in the class weights, rises with each of them, and scales with them. So no split's branches
together have more mass than their node, and a gain is (mass of the known rows - Σ mass of the
branches) / weight of the node, which includes ρ.
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, TypeVar

_Real = TypeVar("_Real", bound=Any)

_ROOT_HALF = 0.7071067811865476
_SERIES = [2.8853900817779268 / odd for odd in range(21, 0, -2)]  # 2 / ln 2


def log2(mantissa: _Real, exponent: Any) -> _Real:
    """log2(mantissa · 2**exponent) from the two results of `frexp`, floats or arrays of them.

    The error is below 64u while |exponent| <= 54.

    Proof. With c = √½ and z = (m - c)/(m + c), log2(m) = -1/2 + 2/ln 2 · (z + z³/3 + ...), and
    |z| < 0.172. Terms past z²¹ add less than u. Rounding c costs less than 2u. z is off by a factor
    1 ± 3u, and Horner's rule on terms that shrink 30-fold each adds at most 6u to that, so the
    series, at most 1/2, is off by less than 5u. The last sum is below 64, so it rounds by 32u.
    """
    z = (mantissa - _ROOT_HALF) / (mantissa + _ROOT_HALF)
    square = z * z
    series = square * _SERIES[0]
    for coefficient in _SERIES[1:-1]:
        series += coefficient
        series *= square
    series += _SERIES[-1]
    result: _Real = series * z + (exponent - 0.5)
    return result


def rounding_error(branches: int, classes: int) -> float:
    """Twice the most by which rounding moves a gain, an impurity or a split information.

    Proof, for whole counts that total W <= 2**53. x·log2(x) is off by less than (64 + 54)u·x. A
    gain has four families of such terms (the known rows, their classes, the branches, their
    classes), each with Σx <= W: 472u·W in all. A term then passes through at most
    branches + classes + 2 sums and one division, each of which adds at most u times the terms'
    absolute total, 4·53·W. Over W that is below 256u·(branches + classes + 5). Gini and error
    have fewer and smaller terms. The other half of the bound pays for the few roundings that
    follow when these numbers, all below 64, are widened, scaled or compared.
    """
    return (branches + classes + 5) * 2.0**-44


def likeness(branches: Iterable[Sequence[Any]], unknown: Sequence[Any], ratio: bool) -> Hashable:
    """Splits of one node with equal likeness have exactly equal scores.

    `unknown` is the class weights of the rows that no branch takes, or else of all the others.
    A weight may be a number or anything else that sorts and is false for nothing. No measure
    depends on the order of branches, nor a branch's mass on the order of classes. A pure branch
    has no mass, though it has a part in a `ratio`. If all known rows are of one class, every
    measure that ranks splits is 0.
    """
    table = list(branches)
    if sum(map(any, zip(*table, strict=True))) < 2:
        return None
    least = 1 if ratio else 2
    held = [weights for counts in table if len(weights := sorted(filter(None, counts))) >= least]
    return tuple(unknown), *map(tuple, sorted(held))
