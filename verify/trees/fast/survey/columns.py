"""Each attribute's float32 values as ranks."""

import numpy as np

from verify.trees.fast.bounds import Array


class Orders:
    """An order ranks the rows by one attribute, from 1, with its missing values last. An attribute
    that has any gets a second order, in which they come first, at rank 0. So every split that
    scikit-learn tries is a cut in some order."""

    def __init__(self, values: Array, min_gap: float) -> None:
        rows, self.width = values.shape
        self._min_gap = np.float32(min_gap)
        missing = np.isnan(values)
        doubled = np.flatnonzero(missing.any(axis=0))
        self.attribute = np.append(np.arange(self.width), doubled)
        """By order."""
        self.ranks = np.empty((len(self.attribute), rows), np.uint32)
        """[order, row]"""
        self._held = np.full((self.width, rows + 2), np.nan, np.float32)
        self.crowded: dict[int, Array] = {}
        """[attribute][rank]: whether the next value is not apart from this one, where any is so."""
        at_once = max(1, (1 << 16) // rows)
        for first in range(0, self.width, at_once):
            self._rank(first, np.ascontiguousarray(values[:, first : first + at_once].T))
        self.ranks[self.width :] = np.where(missing[:, doubled].T, 0, self.ranks[doubled])
        self.highest = int(self.ranks.max())
        self.bits = self.highest.bit_length()

    def __len__(self) -> int:
        return len(self.attribute)

    def _rank(self, first: int, columns: Array) -> None:
        own = np.arange(first, first + len(columns))[:, None]
        order = _order(columns)
        ordered = np.take_along_axis(columns, order, axis=1)
        lower, upper = ordered[:, :-1], ordered[:, 1:]
        rises = (lower != upper) & (lower == lower)
        ranks = np.ones(ordered.shape, np.uint32)
        ranks[:, 1:] += rises.cumsum(axis=1, dtype=np.uint32)
        self.ranks[own, order], self._held[own, ranks] = ranks, ordered
        close = rises & ~self.apart(lower, upper)
        for place in np.flatnonzero(close.any(axis=1)).tolist():
            self.crowded[first + place] = crowded = np.zeros(self._held.shape[1], bool)
            crowded[ranks[place, :-1][close[place]]] = True

    def held(self, orders: Array, ranks: Array) -> Array:
        """The values of these ranks; NaN for the missing."""
        return self._held[self.attribute[orders], ranks]

    def apart(self, lower: Array, upper: Array) -> Array:
        """`precision.apart`. A missing value is apart from any other."""
        with np.errstate(over="ignore"):
            return ~(upper <= lower + self._min_gap)


def _order(columns: Array) -> Array:
    """`argsort`, by the far quicker sort of integers that hold a value's bits and its row."""
    bits = np.where(np.isnan(columns), np.float32("nan"), columns).view(np.int32)
    ascending = bits ^ ((bits >> 31) & 0x7FFFFFFF)
    keys = ascending.astype(np.int64) << 32 | np.arange(columns.shape[1])
    keys.sort(axis=1)
    return keys & 0xFFFFFFFF
