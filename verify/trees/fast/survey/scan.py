"""Every admissible cut of a block's nodes, compared with the one that the tree made."""

import math
from typing import Any, NamedTuple, TypeGuard

import numpy as np

from verify.trees.fast.bounds import Array
from verify.trees.fast.survey.block import PLACES, ranges
from verify.trees.fast.survey.columns import Orders
from verify.trees.fast.survey.kernels import ClassKernel, Kernel

_MOST_NEAR = 8
"""Cuts for each order at a node. Proving more of them tied would cost more than it saves."""


class Cuts(NamedTuple):
    orders: Array
    places: Array
    lower: Array
    upper: Array
    """The ranks on either side."""

    def at(self, chosen: Array) -> "Cuts":
        return Cuts(*(part[chosen] for part in self))


class Scan:
    """`best`, `worst` and `varies` are [attribute, node]. A cut that is not admissible, and an
    attribute without cuts, score -inf."""

    def __init__(
        self,
        kernel: Kernel,
        orders: Orders,
        least_rows: int,
        least_weight: Array | None,
        random_cuts: bool,
    ) -> None:
        """`least_weight` is by node. `worst` is worked out only for `random_cuts`."""
        self.kernel, self.block, self.orders = kernel, kernel.block, orders
        block, self._least_weight, self._random = kernel.block, least_weight, random_cuts
        as_given = kernel.scores(kernel.carried[None].copy())[0]
        self.given, self.uncut = (
            as_given[block.starts + block.given_rows - 1],
            as_given[block.lasts],
        )
        self.margin = 2 * kernel.error
        """By node: two scores that differ by more than this are surely in that order."""
        self.unsure = np.zeros(len(block.nodes), bool)
        """By node: some side is too near the least weight to tell."""
        shape = len(orders), len(block.nodes)
        self._best, self._worst = np.empty(shape), np.full(shape, np.inf)
        self._varies = np.empty(shape, bool)
        self._sized = np.minimum(block.rows_left, block.rows_right) >= max(1, least_rows)
        is_leaf = block.forest.tree.left[block.nodes] < 0
        self._floor = block.spread(np.where(is_leaf, np.inf, self.given - self.margin))
        self._ceiling = block.spread(self.given + self.margin)
        self._prepare_keys()
        at_once = max(1, PLACES // len(block.rows))
        runs = [(0, orders.width), (orders.width, len(orders))]
        scanned = (
            self._scan(first, min(first + at_once, end))
            for start, end in runs
            for first in range(start, end, at_once)
        )
        found = [self._tally(kernel)] if self._pays_to_tally(kernel) else list(scanned)
        self.near = Cuts(*map(np.concatenate, zip(*found, strict=True)))
        """The admissible cuts that may score just what the given one does."""
        self.best = self._by_attribute(np.maximum, self._best)
        self.worst = self._by_attribute(np.minimum, self._worst)
        self.worst[self.worst == np.inf] = -np.inf
        self.varies = self._varies[: orders.width]

    def _by_attribute(self, operation: Any, by_order: Array) -> Array:
        width = self.orders.width
        merged, doubled = by_order[:width], self.orders.attribute[width:]
        merged[doubled] = operation(merged[doubled], by_order[width:])
        return merged

    def _prepare_keys(self) -> None:
        """One sort of integers that hold node, rank and what is carried orders every node."""
        block, carried = self.block, self.kernel.carried
        self._low = int(carried.max()).bit_length()
        shift = self._low + self.orders.bits
        bits = shift + (len(block.nodes) - 1).bit_length()
        self._kind: Any = np.uint32 if bits <= 32 else np.int64
        assert bits < 64, "a block of many nodes has few places"
        self._keys = (block.node_of << shift | carried).astype(self._kind)

    def _scan(self, first: int, end: int) -> Cuts:
        block, kind = self.block, self._kind
        keys = self.orders.ranks[first:end].take(block.rows, axis=1, mode="wrap")
        keys = keys.astype(kind, copy=False)
        keys <<= kind(self._low)
        keys |= self._keys
        keys.sort(axis=1)
        carried = (keys & kind((1 << self._low) - 1)).astype(np.int64, copy=False)
        keys >>= kind(self._low)
        keys &= kind((1 << self.orders.bits) - 1)
        cuts = self._cuts(first, keys)
        barred = ~(cuts & self._admissible(carried, cuts))
        scores = self.kernel.scores(carried)
        np.putmask(scores, barred, -np.inf)
        self._best[first:end] = np.maximum.reduceat(scores, block.starts, axis=1)
        self._varies[first:end] = keys[:, block.starts] != keys[:, block.lasts]
        if self._random:
            # A threshold between two values never sets the missing ones against all others.
            own = np.arange(first, end)[:, None]
            cuts[:, :-1] &= ~np.isnan(self.orders.held(own, keys[:, 1:]))
            drawn = np.where(cuts, scores, np.inf)
            self._worst[first:end] = np.minimum.reduceat(drawn, block.starts, axis=1)
        near = np.flatnonzero((scores >= self._floor) & (scores <= self._ceiling))
        orders, places = np.divmod(near, len(block.rows))
        return Cuts(orders + first, places, keys.take(near), keys.take(near + 1))

    def _pays_to_tally(self, kernel: Kernel) -> TypeGuard[ClassKernel]:
        """Attributes of few values, with nothing but the number of rows to bar a cut."""
        block, orders = self.block, self.orders
        if not (isinstance(kernel, ClassKernel) and kernel.whole) or block.forest.weighted:
            return False
        is_plain = self._least_weight is None and not (self._random or orders.crowded)
        cells = len(block.nodes) * orders.highest * kernel.classes
        return is_plain and len(orders) == orders.width and cells < len(block.rows)

    def _tally(self, kernel: ClassKernel) -> Cuts:
        """As `_scan`, from the count of each class at each value, with no sort."""
        block, orders = self.block, self.orders
        shape = kernel.classes, len(block.nodes), orders.highest
        firsts = (block.targets * shape[1] + block.node_of) * shape[2] - 1
        near = []
        for order, ranks in enumerate(orders.ranks):
            cells = firsts + ranks.take(block.rows, mode="wrap")
            counts = np.bincount(cells, minlength=math.prod(shape)).reshape(shape)
            left, held = counts.cumsum(axis=2), counts.any(axis=0)
            scores = kernel.side_scores(left) + kernel.side_scores(left[..., -1:] - left)
            places = block.starts[:, None] + left.sum(axis=0) - 1
            scores = np.where(held & self._sized[places], scores, -np.inf)
            self._best[order], self._varies[order] = scores.max(axis=1), held.sum(axis=1) > 1
            # A cut's upper value is the next one that its node holds.
            values = np.flatnonzero(held)
            scores, places = scores.take(values), places.take(values)
            at = np.flatnonzero((scores >= self._floor[places]) & (scores <= self._ceiling[places]))
            lower, upper = (values[side] % shape[2] + 1 for side in (at, at + 1))
            near.append((np.full(len(at), order), places[at], lower, upper))
        return Cuts(*map(np.concatenate, zip(*near, strict=True)))

    def _cuts(self, first: int, ranks: Array) -> Array:
        """[order, place]: whether the rules tell the values on either side apart."""
        block, orders = self.block, self.orders
        cuts = np.empty(ranks.shape, bool)
        np.not_equal(ranks[:, :-1], ranks[:, 1:], out=cuts[:, :-1])
        cuts[:, block.lasts] = False
        for own, attribute in enumerate(orders.attribute[first : first + len(ranks)].tolist()):
            if (crowded := orders.crowded.get(attribute)) is None:
                continue
            # A value that is apart from the next is apart from all above it.
            line = ranks[own]
            close = np.flatnonzero(crowded.take(line, mode="wrap") & cuts[own])
            neighbours = (orders.held(first + own, line[at]) for at in (close, close + 1))
            cuts[own, close] = orders.apart(*neighbours)
        if first >= orders.width:
            # The attribute's first order has all the cuts of a node without missing values, and
            # the one that sets them against the others.
            cuts &= (ranks > 0) & (ranks[:, block.starts] == 0).repeat(block.sizes, axis=1)
        return cuts

    def _admissible(self, carried: Array, cuts: Array) -> Array:
        kernel, block = self.kernel, self.block
        admissible = self._sized & kernel.admits(carried)
        if self._least_weight is None:
            return admissible
        # The limit is off as the root's weight is, and a side by less than that in units.
        least = self._least_weight / kernel.weight_unit
        rows = block.forest.sizes[block.forest.root_of[block.nodes]]
        doubt = (rows + 16) * 2.0**-50 * (least + kernel.totals)
        excess = np.minimum(*kernel.sides(carried)) - block.spread(least)
        close = (cuts & (abs(excess) <= block.spread(doubt))).any(axis=0)
        self.unsure[block.node_of[close]] = True
        return admissible & (excess > 0)

    def is_given(self, cuts: Cuts) -> Array:
        """Whether each is the tree's own test, with its threshold where the rules put it."""
        block, orders, tree = self.block, self.orders, self.block.forest.tree
        own = block.node_of[cuts.places]
        nodes = block.nodes[own]
        lower, upper = (orders.held(cuts.orders, at).astype(np.float64) for at in cuts[2:])
        threshold = tree.threshold[nodes]
        if self._random:
            placed = (lower <= threshold) & (threshold < upper)
        else:
            placed = threshold == np.where(np.isnan(upper), np.inf, lower / 2 + upper / 2)
        # With the threshold in place, as many rows go left only if the missing ones go alike.
        alike = block.rows_left[cuts.places] == block.given_rows[own]
        return placed & alike & (orders.attribute[cuts.orders] == tree.feature[nodes])

    def is_tied(self, cuts: Cuts) -> Array:
        """Whether each near cut is proved to score just what the given one does: no other score
        is so near, or it parts the rows alike, or its sides have the same whole class weights."""
        block, own = self.block, self.block.node_of[cuts.places]
        tied = self.kernel.tells_ties()[own]
        tried = np.flatnonzero(~tied & (np.bincount(own)[own] <= _MOST_NEAR * len(self.orders)))
        through = np.maximum(block.sizes[own[tried]], block.forest.classes).cumsum()
        for some in np.split(tried, np.flatnonzero(np.diff(through // (8 * PLACES))) + 1):
            if len(some):
                tied[some] = self._alike(cuts.at(some), own[some])
        return tied

    def _alike(self, cuts: Cuts, own: Array) -> Array:
        block, forest, sizes = self.block, self.block.forest, self.block.sizes[own]
        places, cut_of = ranges(block.starts[own], sizes), np.arange(len(own)).repeat(sizes)
        ranks = self.orders.ranks[cuts.orders[cut_of], block.rows[places]]
        goes_left = ranks <= cuts.lower[cut_of]
        went_left = block.rows_left[places] <= block.given_rows[own][cut_of]
        moved = np.bincount(cut_of, goes_left != went_left, len(own))
        alike = (moved == 0) | (moved == sizes)
        if not (isinstance(kernel := self.kernel, ClassKernel) and forest.whole):
            return alike
        cells = cut_of * forest.classes + block.targets[places]
        left = np.bincount(cells, block.weights[places] * goes_left, len(own) * forest.classes)
        left, nodes = left.reshape(len(own), -1), block.nodes[own]
        mine = kernel.signature(left, forest.counts[nodes] - left)
        given = [forest.counts[side[nodes]] for side in (forest.tree.left, forest.tree.right)]
        for sides in (given, given[::-1]):
            alike |= (mine == kernel.signature(*sides)).all(axis=1)
        return alike
