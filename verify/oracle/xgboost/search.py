"""Every split that the rows of one node offer, all columns at once."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from verify.oracle.xgboost.bounds import Penalties, Range, Sums, cover
from verify.oracle.xgboost.gradients import Gradients
from verify.oracle.xgboost.saved import Array, SavedModel
from verify.oracle.xgboost.settings import Settings
from verify.trees.statistics import Moments

_WIDEST_BIN = 4
"""In even shares of a column's weight. XGBoost takes for edges the values nearest to `max_bin`
evenly spaced ranks, from a sketch whose ranks are off by an eighth of that spacing. So values that
weigh two shares and a quarter together hold an edge; the rest is for ranks in single precision."""


class Columns:
    """The training values as [feature, row], sorted once, and what is known of their bins."""

    def __init__(
        self, values: Array, weights: Array, model: SavedModel, settings: Settings
    ) -> None:
        self.values = np.ascontiguousarray(values.T)
        self.order = np.argsort(self.values, axis=1, kind="stable").astype(np.int32)
        """Missing values come last."""
        self.distinct = [np.unique(column[~np.isnan(column)]) for column in self.values]
        self.is_complete = ~np.isnan(self.values).any(axis=1)
        used = [(tree.feature[i], tree.condition[i]) for tree in model.trees for i in tree.inner]
        self._used = np.array(used, float).reshape(-1, 2)
        self._settings, self._weights = settings, weights.astype(float)
        # Where h varies, `approx` sketches by rank alone, and drops light values however few.
        by_rank = settings.tree_method == "approx" and model.logistic
        self.coarse = {
            feature: self._bins(feature)
            for feature, distinct in enumerate(self.distinct)
            if settings.tree_method != "exact" and len(distinct) > settings.max_bin * (not by_rank)
        }
        """For the columns whose bins may hold several values."""

    def _bins(self, feature: int) -> "_Bins":
        column, distinct = self.values[feature], self.distinct[feature]
        codes, is_known = np.searchsorted(distinct, column), ~np.isnan(column)
        codes = np.minimum(codes, len(distinct) - 1)
        if self._settings.tree_method != "hist":  # `approx` sketches anew for each tree
            return _Bins(*np.zeros((3, len(column))))
        weights = np.bincount(codes[is_known], self._weights[is_known], len(distinct))
        shares = weights * self._settings.max_bin / (weights.sum() or 1)
        edges = np.unique(self._used[self._used[:, 0] == feature, 1])
        through = shares.cumsum()
        return _Bins(
            np.searchsorted(edges, column, "right"), (through - shares)[codes], through[codes]
        )


class _Bins(NamedTuple):
    """What is known of a column's bins, by row."""

    edges: Array
    """How many of the thresholds that the model uses are at or below its value."""
    below: Array
    through: Array
    """The shares of the weight below its value, and up to it."""

    def part(self, lower: Array, upper: Array) -> Array:
        """Whether an edge surely lies between these rows."""
        is_wide = self.below[upper] - self.through[lower] >= _WIDEST_BIN
        return np.asarray((self.edges[lower] != self.edges[upper]) | is_wide)


class Offer(NamedTuple):
    feature: int
    is_left: Array
    """For each of the node's rows."""


class NodeSearch:
    """Arrays here have one place for each offer."""

    def __init__(
        self, columns: Columns, order: Array, gradients: Gradients, node: Sums, settings: Settings
    ) -> None:
        """`order` has the node's rows as sorted by each column."""
        self._columns, self._order, self.gradients, self.node = columns, order, gradients, node
        self.penalties = Penalties.of(settings)
        self._least, self.rows = settings.min_child_weight, order[0]
        values = np.take_along_axis(columns.values, order, axis=1)
        missing = np.isnan(values)
        g, h = gradients.g[order], gradients.h[order]
        # Missing values go right; at the end of the known ones, that sets them apart.
        self.features, self._places = np.nonzero(
            (values[:, 1:] != values[:, :-1]) & ~missing[:, :-1]
        )
        left_g, left_h = (part.cumsum(axis=1)[self.features, self._places] for part in (g, h))
        self._apart = missing[self.features, self._places + 1]
        again = np.flatnonzero(missing[self.features, -1] & ~self._apart)
        self._missing_left = np.arange(len(left_g) + len(again)) >= len(left_g)
        if len(again):
            left_g, left_h = (
                np.append(left, left[again] + (part * missing).sum(axis=1)[self.features[again]])
                for left, part in ((left_g, g), (left_h, h))
            )
            self.features, self._places, self._apart = (
                np.append(part, part[again]) for part in (self.features, self._places, self._apart)
            )
        self._sides = [
            Sums(side_g, side_h, node.g_error, node.h_error)
            for side_g, side_h in ((left_g, left_h), (node.g - left_g, node.h - left_h))
        ]
        self._lighter = np.minimum(left_h, node.h - left_h)
        self.admitted = self._lighter >= self._least

    @cached_property
    def gains(self) -> Range:
        return self.penalties.gain(self._sides[0], self._sides[1], self.node)

    @property
    def surely_admitted(self) -> Array:
        return np.asarray(self._lighter - self.node.h_error >= self._least)

    @property
    def maybe_admitted(self) -> Array:
        return np.asarray(cover(self.node._replace(h=self._lighter)).high >= self._least)

    @cached_property
    def in_bins(self) -> Array:
        """The offers that the bins are sure to allow."""
        allowed = np.ones(len(self.features), bool)
        for feature, bins in self._columns.coarse.items():
            own = np.flatnonzero(self.features == feature)
            allowed[own] = bins.part(*(self._order[feature, self._places[own] + s] for s in (0, 1)))
        return np.asarray(allowed | self._apart)

    def offer(self, place: int) -> Offer:
        feature = int(self.features[place])
        cells, last = self.cells(feature), self._order[feature, self._places[place]]
        is_low = cells <= self._columns.values[feature, last]
        return Offer(feature, np.where(np.isnan(cells), self._missing_left[place], is_low))

    def best(self, among: Array, by: Array) -> int | None:
        places = np.flatnonzero(among)
        return int(places[by[places].argmax()]) if len(places) else None

    def offers(self, among: Array) -> Iterator[Offer]:
        """The likeliest first."""
        places = np.flatnonzero(among)
        return map(self.offer, places[np.argsort(-self.gains.likely[places], kind="stable")])

    def cells(self, feature: int) -> Array:
        return np.asarray(self._columns.values[feature, self.rows])

    def sides(self, offer: Offer) -> tuple[Moments, ...]:
        """Exactly, as the regularised criterion takes them. Its gains need no squares."""
        parts = (self.rows[offer.is_left], self.rows[~offer.is_left])
        return tuple(
            Moments(exact_sum(self.gradients.h[rows]), -exact_sum(self.gradients.g[rows]))
            for rows in parts
        )


def exact_sum(singles: Array) -> Fraction:
    """Every number in single precision is a multiple of 2**-149."""
    return Fraction(sum(map(int, np.ldexp(singles, 149).tolist())), 2**149)


def divided(order: Array, offer: Offer, rows: int) -> tuple[Array, Array]:
    """The children's orders, in a table of so many rows."""
    is_left = np.zeros(rows, bool)
    is_left[order[0]] = offer.is_left
    taken = is_left[order]
    return order[taken].reshape(len(order), -1), order[~taken].reshape(len(order), -1)
