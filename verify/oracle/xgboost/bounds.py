"""What XGBoost's floats can make of a node's sums, its value and a split's gain. u is 2**-24.

Everything here is an enclosure of what a right XGBoost computes. It is worked in doubles, whose own
errors of a few 2**-53 are paid for by the spare u in each bound.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from verify.oracle.xgboost.gradients import Gradients
from verify.oracle.xgboost.saved import Array, SavedTree
from verify.oracle.xgboost.settings import Settings

U = 2.0**-24
LEAST_GAIN = float(np.float32(1e-6))
"""XGBoost splits only for more than this."""
_UNDERFLOW = 2.0**-60
"""Added to a sum's error. Its square is above all that single precision loses near 0."""


class Sums(NamedTuple):
    """Σg and Σh of some rows, with how far XGBoost's may be from them. Floats, or arrays alike."""

    g: Any
    h: Any
    g_error: Any
    h_error: Any


class Range(NamedTuple):
    low: Any
    likely: Any
    high: Any

    def holds(self, stated: Any) -> Array:
        return np.asarray((self.low <= stated) & (stated <= self.high))

    def at(self, index: Any) -> "Range":
        return Range(*(part[index] for part in self))


def adding_error(terms: Array, depth: int) -> float:
    """For any sum of some of these single-precision terms, in a tree of this depth.

    Proof. XGBoost adds them in doubles. If all are multiples of a power of two q and their absolute
    total A is below 2**53·q, every partial sum is a double, and nothing is lost. Otherwise n terms
    in any order are off by n·2**-53·A, and so are their bins' sums. A node's histogram may be its
    parent's less its sibling's, which adds such an error at each level, and one side of a split is
    the node less the other, which doubles it. Our own sums add two more.
    """
    sizes = abs(terms[terms != 0])
    total = float(sizes.sum())
    if not len(sizes) or total < 2.0**52 * float(np.spacing(np.float32(sizes.min()))):
        return 0.0
    return (len(sizes) + 2) * (2 * depth + 6) * 2.0**-52 * total


def node_sums(tree: SavedTree, gradients: Gradients, leaves: Array, depth: int) -> Sums:
    """Arrays by node. `leaves` has each row's."""
    sums = np.array([np.bincount(leaves, part, len(tree.left)) for part in gradients])
    for index in reversed(tree.inner):
        sums[:, index] = sums[:, tree.left[index]] + sums[:, tree.right[index]]
    g_error, h_error = (adding_error(terms, depth) for terms in gradients[:2])
    return Sums(sums[0], sums[1], sums[2] + g_error, sums[3] + h_error)


def at(sums: Sums, index: Any) -> Sums:
    return Sums(*(part[index] for part in sums))


def cover(sums: Sums) -> Range:
    """Σh, as it is stored in single precision."""
    error = sums.h_error + 2 * U * sums.h + _UNDERFLOW**2
    return Range(sums.h - error, sums.h, sums.h + error)


@dataclass(frozen=True)
class Penalties:
    """Ranges, since a saved model's are only known to lie within some."""

    reg_lambda: Range
    reg_alpha: Range

    @classmethod
    def of(cls, settings: Settings) -> "Penalties":
        return cls(Range(*[settings.reg_lambda] * 3), Range(*[settings.reg_alpha] * 3))

    def _parts(self, sums: Sums) -> tuple[Range, Range]:
        """Σg moved towards 0 by α, and Σh + λ. Σg may be rounded before α is taken off."""
        error = sums.g_error + U * abs(sums.g) + _UNDERFLOW
        lows, highs = (
            [_shrunk(total, alpha) for alpha in (self.reg_alpha.low, self.reg_alpha.high)]
            for total in (sums.g - error, sums.g + error)
        )
        weights = (np.maximum(sums.h - sums.h_error, 0), sums.h, sums.h + sums.h_error)
        return (
            Range(np.minimum(*lows), _shrunk(sums.g, self.reg_alpha.likely), np.maximum(*highs)),
            Range(*map(np.add, weights, self.reg_lambda)),
        )

    def score(self, sums: Sums) -> Range:
        """T(Σg)² / (Σh + λ), which rises with |Σg| and falls with Σh. No weight scores 0."""
        top, bottom = self._parts(sums)
        least = np.maximum(np.maximum(top.low, -top.high), 0)
        return Range(
            _over(least**2, bottom.high, sums.h > sums.h_error),
            _over(top.likely**2, bottom.likely, sums.h > 0),
            _over(np.maximum(-top.low, top.high) ** 2, bottom.low, sums.h + sums.h_error > 0),
        )

    def gain(self, left: Sums, right: Sums, node: Sums) -> Range:
        """Proof of the 8u. A score's square, its divisor (twice) and their quotient are rounded to
        single precision: 4u of that score. Adding two scores and taking off the third are each off
        by u of the three together. That is 6u, and the rest pays for products of errors."""
        one, other, whole = map(self.score, (left, right, node))
        up, down = 1 + 8 * U, 1 - 8 * U
        return Range(
            (one.low + other.low) * down - whole.high * up,
            one.likely + other.likely - whole.likely,
            (one.high + other.high) * up - whole.low * down,
        )

    def weight(self, sums: Sums, least_cover: float) -> Range:
        """-T(Σg) / (Σh + λ), or 0 where Σh is below the minimum.

        Proof of the 8u. The dividend, the divisor (twice) and the quotient are rounded; a leaf is
        then multiplied by a learning rate that may have been divided among parallel trees: 6u."""
        top, bottom = self._parts(sums)
        ends = [
            _over(-t, b, t != 0) for t in (top.low, top.high) for b in (bottom.low, bottom.high)
        ]
        low, high = np.minimum.reduce(ends), np.maximum.reduce(ends)
        low, high = low - 8 * U * abs(low), high + 8 * U * abs(high)
        lightest, heaviest = sums.h - sums.h_error, cover(sums).high
        may_vanish = (lightest < least_cover) | (lightest <= 0)
        vanishes = (heaviest < least_cover) | (sums.h + sums.h_error <= 0)
        return Range(
            np.where(vanishes, 0, np.where(may_vanish, np.minimum(low, 0), low)),
            _over(-top.likely, bottom.likely, (sums.h >= least_cover) & (sums.h > 0)),
            np.where(vanishes, 0, np.where(may_vanish, np.maximum(high, 0), high)),
        )


def _shrunk(total: Any, alpha: Any) -> Any:
    return total - np.clip(total, -alpha, alpha)


def _over(top: Any, bottom: Any, where: Any) -> Any:
    """0 elsewhere; infinite over 0."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(where, np.divide(top, bottom), 0.0)
