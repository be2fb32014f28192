"""`Sweep` for rows with weights, and so for a numeric target: running sums of class units."""

from functools import cached_property

import numpy as np

from verify.trees.fast.batch import CLASSES, FEW_CLASSES
from verify.trees.fast.bounds import Array
from verify.trees.fast.sweep import Sweep
from verify.trees.quantities import Quantity


class WeightedSweep(Sweep):
    """What comes with a place is its entry's index."""

    def _can_score(self) -> bool:
        return self.batch.classes <= FEW_CLASSES and not self.batch.frame.limits.weight

    @cached_property
    def _margin(self) -> Array:
        """A score is the mass removed, less a constant, so each is off by a gain's error."""
        batch = self.batch
        weight = batch.total_units
        return 2 * weight * batch.error(slice(None), 2, weight, batch.impurity)

    def _scores(self, entries: Array) -> Array:
        batch = self.batch
        totals = batch.totals[CLASSES]
        if batch.classes == 2 and batch.frame.impurity is Quantity.GINI:
            return self._two_class_gini(entries)
        left = np.stack([*map(self._running, batch.class_units, totals, [entries] * len(totals))])
        return -batch.mass(left) - batch.mass(totals.repeat(batch.sizes, axis=1)[:, None] - left)

    def _running(self, units: Array, totals: Array, entries: Array) -> Array:
        """Each node's sum starts afresh, so all are whole numbers that floats hold exactly."""
        sums = units.take(entries, mode="wrap")
        sums[..., self.batch.starts[1:]] -= totals[:-1]
        return sums.cumsum(axis=-1, out=sums)

    def _two_class_gini(self, entries: Array) -> Array:
        """2·d²·W / (L·R), where the sides weigh L and R and d is what the left holds of one class
        beyond its share.

        Proof that this rounds by less than `rounding_error` allows. d is off by e <= 3u·W, which is
        below 2 units; |d| <= min(L, R); and W / (L·R) <= 2 / min(L, R), with min(L, R) >= 1. So the
        score moves by at most 4·(2e + 2e) <= 48u·W, and the products add 5u·W.
        """
        batch = self.batch
        due, factor = self._even_sides or self._side_terms(entries)
        scores = self._running(batch.class_units[1], batch.totals[1], entries)
        scores -= due
        scores *= scores
        scores *= factor
        return scores

    def _side_terms(self, entries: Array) -> tuple[Array, Array]:
        batch, (whole, share) = self.batch, self._node_terms
        left = self._running(batch.units[0], batch.total_units, entries)
        product = whole - left
        product *= left
        np.maximum(product, 1, out=product)
        left *= share
        return left, np.divide(2 * whole, product, out=product)

    @cached_property
    def _node_terms(self) -> tuple[Array, Array]:
        batch = self.batch
        whole = batch.total_units.astype(np.float64)
        return whole.repeat(batch.sizes), (batch.totals[1] / whole).repeat(batch.sizes)

    @cached_property
    def _even_sides(self) -> tuple[Array, Array] | None:
        """Where all rows weigh the same, so do the sides in every column."""
        return self._side_terms(np.arange(len(self.batch.rows))) if self.batch.even else None
