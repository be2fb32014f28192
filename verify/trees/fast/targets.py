"""A numeric target as two classes, so that least squares can take Gini's path.

At each node the targets are moved and scaled to z in [0, 1], and a row of weight w counts w·z for
one class and w·(1 - z) for the other. The Gini mass of some rows is then 2·(Σwz - (Σwz)²/Σw),
and no split changes the first term. So the fall in Gini is twice the fall in the variance of z.
"""

from fractions import Fraction
from math import lcm
from typing import NamedTuple

import numpy as np

from verify.data.arrays import ArrayColumn
from verify.data.table import Continuous
from verify.trees.fast.bounds import Array
from verify.trees.fast.scope import Unfit

_U = 2.0**-53
_WHOLE = 10**15
"""Decimals of fewer digits are the shortest that round to their doubles."""
_RANGE = 2.0**200


class Targets(NamedTuple):
    """By row of the table."""

    codes: Array
    values: Array
    """The targets times `scale`: exactly if `whole`, and otherwise the nearest floats."""
    scale: int
    whole: bool

    @classmethod
    def of(cls, column: Continuous) -> "Targets":
        raw = column.distinct if isinstance(column, ArrayColumn) else None
        if raw is not None and (raw.dtype.kind in "iu" or raw.dtype == np.float64):
            values, scale, whole = _from_floats(raw.astype(np.float64))
        else:
            values, scale, whole = _from_fractions(list(column.values))
        codes = np.asarray(column.codes)
        return cls(codes, values[codes], scale, whole)


def _from_floats(values: Array) -> tuple[Array, int, bool]:
    if (largest := abs(values).max()) > _RANGE:
        raise Unfit
    for scale in (10**places for places in range(7) if largest * 10**places < _WHOLE):
        if ((whole := np.rint(values * scale)) / scale == values).all():
            return whole, scale, True
    return values, 1, False


def _from_fractions(values: list[Fraction]) -> tuple[Array, int, bool]:
    if (largest := max(-values[0], values[-1])) > _RANGE:
        raise Unfit
    scale = 1
    for denominator in {value.denominator for value in values}:
        if (scale := lcm(scale, denominator)) * (largest + 1) >= _WHOLE:
            return np.array(list(map(float, values))), 1, False
    return np.array([float(value * scale) for value in values]), scale, True


class ScaledTargets(NamedTuple):
    z: Array
    """By entry. The rest is by node."""
    span: Array
    """The power of two that stands for 1 in z."""
    error: Array
    """How far a z can lie from (y - the least y) / span."""
    pure: Array

    @classmethod
    def of(cls, targets: Targets, rows: Array, sizes: Array) -> "ScaledTargets":
        """Proof of the error. With M the largest size of a float at the node, two conversions and
        their difference are off by at most 4u·M in all. The fifth, and the floor on M, pay for
        rounding the bound and for underflow. The span has room for it, so no true z passes 1."""
        filled = sizes > 0
        starts = (sizes.cumsum() - sizes)[filled]

        def ends(by_entry: Array) -> Array:
            found = np.zeros((2, len(sizes)))
            if len(starts):
                found[:, filled] = [f.reduceat(by_entry, starts) for f in (np.minimum, np.maximum)]
            return found

        values = targets.values.take(rows)
        (low, high), (first, last) = ends(values), ends(targets.codes.take(rows))
        slack = 5 * _U * np.maximum(np.maximum(-low, high), 1 / _RANGE) * (not targets.whole)
        span = np.ldexp(1.0, np.frexp(high - low + 2 * slack)[1])
        z = (values - low.repeat(sizes)) / span.repeat(sizes)
        return cls(z, span, slack / span, first == last)
