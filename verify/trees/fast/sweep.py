"""Scores every cut of a column in a few passes, however many classes there are, and drops those
that cannot be its best. It serves entropy and Gini on rows of weight 1.

Both measures sum a function of each class's count on each side. When the cut moves past a row,
only the terms of that row's class change, by an amount that depends only on how many of its class
came before. Those amounts are the same for every column, so they are worked out once; a column
only puts them in its own order and takes their running sum, in integers.
"""

from functools import cached_property
from math import ceil

import numpy as np

from verify.trees.fast.batch import CLASSES, Batch
from verify.trees.fast.bounds import Array
from verify.trees.fast.estimates import rounding_error
from verify.trees.quantities import Quantity

_FIXED = 2.0**24
"""n·log2(n) is held in units of its inverse, which fits 63 bits for any n below 2**32."""
_BARRED = -(1 << 62)
_MAX_ENTRIES = 1 << 26
"""Sums of squared counts stay below 2**53."""


class Sweep:
    def __init__(self, batch: Batch) -> None:
        self.batch, rules = batch, batch.frame.rules
        self.gini = batch.frame.impurity is Quantity.GINI
        self.applies = (
            rules.scoring.cut_score is not Quantity.GAIN_RATIO
            and not (rules.tolerance or rules.mdl_correction or rules.min_side_share)
            and self._can_score()
        )

    def _can_score(self) -> bool:
        return (
            self.batch.frame.impurity is not Quantity.ERROR and len(self.batch.rows) <= _MAX_ENTRIES
        )

    def thin(self, cuts: Array, labels: Array, missing: Array) -> None:
        """Clear the `cuts[column, place]` that cannot be best. Missing values come first."""
        batch = self.batch
        if not missing.any():
            cuts &= self._may_be_best(cuts, labels)
        elif batch.frame.rules.gap_rows == "best-side":
            # As they stand, the missing values go left. Turned to the node's end, they go right.
            counts = np.add.reduceat(missing, batch.starts, axis=1, dtype=np.intp)
            (left, right), skip = self._sides, counts.repeat(batch.sizes, axis=1)
            turned = np.arange(cuts.size).reshape(cuts.shape) + skip
            turned -= (skip > right) * (left + right)
            rightward = self._may_be_best(cuts.take(turned) & (skip < right), labels.take(turned))
            kept = self._may_be_best(cuts, labels) | missing
            kept.ravel()[turned[rightward]] = True
            cuts &= kept
        else:
            cuts &= self._may_be_best(cuts, labels) | missing.any(axis=1, keepdims=True)

    def _may_be_best(self, cuts: Array, labels: Array) -> Array:
        batch, cuts = self.batch, cuts & self._allowed
        scores = self._scores(labels)
        np.copyto(scores, _BARRED, where=~cuts)
        best = np.maximum.reduceat(scores, batch.starts, axis=1)
        cuts &= scores >= (best - self._margin).repeat(batch.sizes, axis=1)
        return cuts

    def _scores(self, labels: Array) -> Array:
        order = _by_class(labels, self.batch.classes)
        return self._gini(order) if self.gini else self._entropy(order)

    @cached_property
    def _margin(self) -> Array:
        """By node: the most by which the errors of two scores can differ.

        Proof. A score is a mass, less a constant, so the floats cost each at most half of
        `rounding_error` times the rows. For entropy each of 2·classes + 2 terms is also rounded
        to a unit, by at most a half; the running sums are exact. For Gini they are exact too.
        """
        classes = self.batch.classes
        error = rounding_error(2, classes) * self.batch.sizes
        return error if self.gini else (error * _FIXED).astype(np.int64) + 2 * classes + 3

    @cached_property
    def _sides(self) -> tuple[Array, Array]:
        """By place: the rows up to and including it, and those after it."""
        batch = self.batch
        left = np.arange(1, len(batch.rows) + 1) - batch.starts.repeat(batch.sizes)
        return left, batch.sizes.repeat(batch.sizes) - left

    @cached_property
    def _allowed(self) -> Array:
        limits = self.batch.frame.limits
        least = min(max(1, limits.rows, ceil(limits.weight)), len(self.batch.rows))
        return np.minimum(*self._sides) >= least

    @cached_property
    def _ranks(self) -> tuple[Array, Array]:
        """For entries in order of class and node: how many of the same come before, and after."""
        counts = self.batch.totals[CLASSES].ravel()
        before = np.arange(len(self.batch.rows)) - (counts.cumsum() - counts).repeat(counts)
        return before, counts.repeat(counts) - before - 1

    @cached_property
    def _entropy_parts(self) -> tuple[Array, Array]:
        logs = np.rint(self.batch.frame.logs[: self.batch.sizes.max() + 1] * _FIXED)
        logs = logs.astype(np.int64)
        rises, (before, after), (left, right) = np.diff(logs), self._ranks, self._sides
        return rises[before] - rises[after], logs[left] + logs[right]

    def _entropy(self, order: Array) -> Array:
        # The changes within a node add up to 0, so each node's sum starts afresh.
        changes, sides = self._entropy_parts
        scores = _running(changes, order)
        scores -= sides
        return scores

    @cached_property
    def _gini_parts(self) -> tuple[Array, ...]:
        batch, (before, after), (left, right) = self.batch, self._ranks, self._sides
        squares = np.square(batch.totals[CLASSES]).sum(axis=0)
        through = squares.cumsum()
        return (
            2 * before + 1,
            2 * after + 1,
            (through - squares).repeat(batch.sizes),
            through.repeat(batch.sizes),
            1 / left,
            1 / np.maximum(right, 1),
        )

    def _gini(self, order: Array) -> Array:
        """Σ count² / rows, on the left plus on the right."""
        gained, shed, earlier, through, per_left, per_right = self._gini_parts
        scores = (_running(gained, order) - earlier) * per_left
        scores += (through - _running(shed, order)) * per_right
        return scores


def _by_class(labels: Array, classes: int) -> Array:
    """[column, place]: the places in order of class."""
    if classes > 4:
        return labels.argsort(axis=1, kind="stable")
    # Every column holds the same labels, so each class's places make a rectangle.
    parts = [np.flatnonzero(labels == c).reshape(len(labels), -1) for c in range(classes)]
    order = np.concatenate(parts, axis=1)
    order[1:] -= labels.shape[1] * np.arange(1, len(labels))[:, None]
    return order


def _running(changes: Array, order: Array) -> Array:
    sums = np.empty(order.shape, np.int64)
    for row, places in zip(sums, order, strict=True):
        row[places] = changes
    return sums.cumsum(axis=1, out=sums)
