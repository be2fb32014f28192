"""The rows of many nodes, side by side, with float weights whose errors are bounded.

An entry is one row at one node. Its true weight is its float weight times e^x, |x| <= its drift.
To be summed without further error, the weights of a node are scaled by a power of two and rounded
up to whole units, which total less than 2**52. An entry is loose if it has drifted or been rounded.

A tally is an array whose first axis holds the units of each class, then ROWS, then LOOSE entries.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from verify.trees.fast.bounds import Array, Bounds, mass
from verify.trees.fast.estimates import rounding_error
from verify.trees.fast.frame import Frame
from verify.trees.fast.targets import ScaledTargets
from verify.trees.quantities import Quantity
from verify.trees.splitter import available

CLASSES, ROWS, LOOSE = slice(None, -2), -2, -1
SHARED = -1
"""The branch of an entry that goes down every branch."""
ENTRIES = 1 << 17
"""About how many entries are worked on at once, which keeps them in the processor's cache."""

FEW_CLASSES = 6
_U = 2.0**-53
_MAX_DRIFT = 2.0**-10
_LIGHTEST = 2.0**-800


@dataclass(frozen=True, eq=False)
class Batch:
    frame: Frame
    depth: int
    ids: Array
    """By node: a number of the caller's choosing."""
    sizes: Array
    """By node: how many entries it has. Those of one node are adjacent."""
    rows: Array
    weights: Array | None
    """None where all are exactly 1."""
    drifts: Array | None
    barred: Array | None
    """[column, node]: the column may not be used again. None where the rules bar nothing."""
    renumbered: Array | None = None
    """By entry: its class, if each node numbers its own. See `by_classes`."""

    @classmethod
    def of(cls, frame: Frame, depth: int = 0, used: Collection[str] = ()) -> "Batch":
        """The frame's sample as node 0, below the attributes `used`."""
        given = frame.sample.rows
        rows = np.arange(len(given)) if given == range(len(given)) else np.array(given)
        drifts = None if frame.weights is None else np.full(len(rows), 2 * _U * frame.rounded)
        barred = None
        if not frame.rules.reuse_continuous:
            allowed = set(available(frame.sample.table, frame.rules, used))
            barred = np.array([[column not in allowed] for column in frame.columns])
        sizes = np.array([len(rows)])
        return cls(frame, depth, np.zeros(1, np.intp), sizes, rows, frame.weights, drifts, barred)

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def starts(self) -> Array:
        return self.sizes.cumsum() - self.sizes

    @cached_property
    def nodes(self) -> Array:
        """By entry: the index of its node."""
        return np.arange(len(self)).repeat(self.sizes)

    @cached_property
    def labels(self) -> Array:
        return self.frame.labels.take(self.rows) if self.renumbered is None else self.renumbered

    @cached_property
    def classes(self) -> int:
        return self.frame.classes if self.renumbered is None else int(self.renumbered.max()) + 1

    def by_classes(self) -> Iterator[tuple[Array, "Batch"]]:
        """Groups of nodes, none empty, with about equally many classes present, and their indices.

        No score depends on which class is which, so each node counts only those that it has.
        """
        if self.frame.classes <= FEW_CLASSES:
            yield np.arange(len(self)), self
            return
        present = self.totals[CLASSES] > 0
        numbers = (present.cumsum(axis=0) - 1)[self.labels, self.nodes].astype(self.labels.dtype)
        kinds = np.frexp(np.maximum(present.sum(axis=0), FEW_CLASSES) - 1)[1] // 2
        for kind in np.unique(kinds):
            entries = np.flatnonzero((chosen := kinds == kind).repeat(self.sizes))
            part = replace(self._part(chosen, entries), renumbered=numbers[entries])
            yield np.flatnonzero(chosen), part

    @property
    def load(self) -> float:
        """About its weight, as a measure of the work that is left."""
        return float(len(self.rows) if self.weights is None else self.weights.sum())

    def rows_of(self, node: int) -> list[int]:
        start = self.starts[node]
        return sorted(self.rows[start : start + self.sizes[node]].tolist())

    @cached_property
    def unit(self) -> Array:
        """By node: the weight of one unit, a power of two."""
        if self.weights is None:
            return np.ones(len(self))
        totals = np.bincount(self.nodes, self.weights, len(self))
        return np.ldexp(1.0, np.frexp(totals)[1] - 51)

    @cached_property
    def units(self) -> tuple[Array, Array]:
        """By entry of a weighted batch: its whole units, at least 1, and whether it is loose."""
        assert self.weights is not None
        assert self.drifts is not None
        scaled = self.weights / self.unit.repeat(self.sizes)
        whole = np.maximum(np.ceil(scaled), 1)
        return whole, (whole != scaled) | (self.drifts > 0)

    @cached_property
    def even(self) -> bool:
        """Whether all entries of a weighted batch have one weight."""
        assert self.weights is not None
        return bool(self.weights.min() == self.weights.max())

    @cached_property
    def scaled(self) -> ScaledTargets:
        assert self.frame.targets
        return ScaledTargets.of(self.frame.targets, self.rows, self.sizes)

    @cached_property
    def class_units(self) -> Array:
        """[class, entry], for a weighted batch with few classes."""
        units = self.units[0]
        if self.frame.targets:
            upper = np.rint(self.scaled.z * units)
            return np.stack([units - upper, upper])
        return (np.arange(self.classes)[:, None] == self.labels) * units

    @cached_property
    def pure(self) -> Array:
        """By node."""
        return (
            self.scaled.pure if self.frame.targets else (self.totals[CLASSES] > 0).sum(axis=0) <= 1
        )

    @cached_property
    def exact(self) -> Array:
        """By node: its tallies are the true class weights, up to a scale."""
        exact = self.totals[LOOSE] == 0
        if targets := self.frame.targets:
            steps = self.units[0] / self.scaled.span.repeat(self.sizes)
            exact &= targets.whole & (
                np.bincount(self.nodes, steps != np.rint(steps), len(self)) == 0
            )
        return exact

    def tally(self, groups: Array, count: int, entries: Array | None = None) -> Array:
        """[tally, group] for these entries, by default all, each in one of `count` groups.
        `groups` may have several rows, each of which places all those entries."""
        if self.frame.targets:
            parts = (*self.class_units, np.ones(len(self.rows)), self.units[1])
            taken = (part if entries is None else part.take(entries) for part in parts)
            spread = (np.broadcast_to(part, groups.shape).ravel() for part in taken)
            return np.array([np.bincount(groups.ravel(), part, count) for part in spread], np.int64)
        labels = self.labels if entries is None else self.labels.take(entries)
        units = loose = None
        if self.weights is not None:
            units, loose = (v if entries is None else v.take(entries) for v in self.units)
        return tally(self.classes, groups, count, labels, units, loose)

    @cached_property
    def totals(self) -> Array:
        """[tally, node]"""
        return self.tally(self.nodes, len(self))

    @cached_property
    def total_units(self) -> Array:
        return self.totals[CLASSES].sum(axis=0)

    @cached_property
    def _drift(self) -> Array:
        largest = np.zeros(len(self))
        if self.drifts is not None and (filled := self.sizes > 0).any():
            largest[filled] = np.maximum.reduceat(self.drifts, self.starts[filled])
        return largest

    @cached_property
    def lost(self) -> Array:
        """By node: its floats have drifted too far to prove anything."""
        return self._drift > _MAX_DRIFT

    @cached_property
    def drift(self) -> Array:
        """By node: the largest drift of an entry, where the node is not lost."""
        return np.minimum(self._drift, _MAX_DRIFT)

    def weight(self, units: Array, loose: Array, nodes: Array | slice = slice(None)) -> Bounds:
        """The true weight of some entries of each of `nodes`, given their units and LOOSE.

        Proof. Rounding added less than a unit for each loose entry, and e^r - 1 < 1.01r for a
        drift r <= 2**-10. One more unit pays for rounding the bounds, which are below 2**53. With
        no loose entry the sum is exact.
        """
        error = np.where(loose > 0, loose + 1 + 1.01 * self.drift[nodes] * units, 0)
        unit = self.unit[nodes]
        return Bounds(np.maximum(units - error, 0) * unit, (units + error) * unit)

    @cached_property
    def total_weight(self) -> Bounds:
        return self.weight(self.total_units, self.totals[LOOSE])

    def error(self, nodes: Array | slice, branches: int, units: Array, scale: Array) -> Array:
        """How far a computed (mass - mass) / weight can lie from the truth, at each of `nodes`.

        `units` is the weight that it was divided by, and `scale` the computed value of an impurity
        that neither mass / weight exceeds.

        Proof. (1) Arithmetic: `rounding_error`. (2) Rounding q entries up to whole units: between
        any x > 0 and a larger whole number up to 2**53, x·log2(x) changes by at most 55 per unit,
        and Gini's and error's terms by less. So each of four families of terms moves by at most
        55q, and the weight by q, which moves a quotient below 32 by at most 256q / units.
        (3) Drift: mass and weight rise with every weight and scale with them, so weights within
        e^±r move each of the two quotients by a factor within e^±2r, and their difference by less
        than 5r times the impurity, which is at most `scale` plus the others.
        (4) A numeric target: each entry has at most one unit, and the error of its z times its
        units, in the wrong class. Moving a unit moves a Gini mass by at most 2, and there are two.
        """
        fixed = rounding_error(branches, self.classes)
        error = fixed + 256 * self.totals[LOOSE][nodes] / units
        if self.frame.targets:
            error += 5 * (self.sizes[nodes] / units + self.scaled.error[nodes])
        return error + 5 * self.drift[nodes] * (scale + error)

    def mass(self, counts: Array, impurity: Quantity | None = None) -> Array:
        impurity = impurity or self.frame.impurity
        tabulated = self.weights is None and impurity is Quantity.ENTROPY
        return mass(counts, impurity, self.frame.logs if tabulated else None)

    @cached_property
    def impurity(self) -> Array:
        """By node, as computed from its class weights."""
        return self.mass(self.totals[CLASSES]) / np.maximum(self.total_units, 1)

    def true_impurity(self) -> Bounds:
        """By node, in the criterion's own units.

        Proof for a numeric target. Twice the variance of z is at most the Gini of its two classes,
        and its mass too rises with each weight, so `error` covers the weights. It covers half of
        what the errors of z can do to a sum of squares, whose n terms round by n·u.
        """
        weight = np.maximum(self.total_units, 1)
        error = self.error(slice(None), 1, weight, self.impurity)
        if not self.frame.targets:
            return Bounds.around(self.impurity, error)
        squares = np.bincount(self.nodes, self.class_units[1] * self.scaled.z, len(self))
        doubled = 2 * (squares / weight - (self.totals[1] / weight) ** 2)
        return self.unscaled(Bounds.around(doubled, 2 * error + 4 * _U * self.sizes))

    def unscaled(self, measure: Bounds, mean: bool = False) -> Bounds:
        """By node: an impurity or its fall in the criterion's own units, or else as a `mean`."""
        if not (targets := self.frame.targets):
            return measure
        unit = (self.scaled.span / targets.scale) ** 2 / 2
        measure = Bounds(np.maximum(measure.low, 0), measure.high).times(Bounds(unit, unit))
        if mean or not self.frame.rules.scoring.is_sum:
            return measure
        return measure.times(self.total_weight).over(self.frame.weight(1))

    def select(self, chosen: Array) -> "Batch":
        """Only the nodes where `chosen` is true."""
        if chosen.all():
            return self
        return self._part(chosen, np.flatnonzero(chosen.repeat(self.sizes)))

    def pieces(self) -> Iterator["Batch"]:
        """Runs of whole nodes, small enough for their tallies to stay within tens of megabytes."""
        frame = self.frame
        most = min(ENTRIES, 32 * ENTRIES // frame.classes)
        costs = np.maximum(self.sizes, len(frame.columns) // 8)
        edges = np.flatnonzero(np.diff((costs.cumsum() - costs) // most, prepend=-1)).tolist()
        if len(edges) == 1:
            yield self
            return
        starts = [*self.starts.tolist(), len(self.rows)]
        for first, end in zip(edges, [*edges[1:], len(self)], strict=False):
            yield self._part(slice(first, end), slice(starts[first], starts[end]))

    def _part(self, nodes: Array | slice, entries: Array | slice) -> "Batch":
        return replace(
            self,
            ids=self.ids[nodes],
            sizes=self.sizes[nodes],
            rows=self.rows[entries],
            weights=None if self.weights is None else self.weights[entries],
            drifts=None if self.drifts is None else self.drifts[entries],
            barred=None if self.barred is None else self.barred[:, nodes],
        )

    def codes(self, columns: Array) -> Array:
        """By entry: its code in the column named for its node."""
        codes = self.frame.codes
        return codes.take((columns * codes.shape[1]).repeat(self.sizes) + self.rows)

    def divide(self, columns: Array, fans: Array, branches: Array, ids: Array) -> "Batch":
        """The children, given each node's column and number of branches and each entry's branch."""
        children = (fans.cumsum() - fans).repeat(self.sizes) + branches
        entries = np.flatnonzero(branches != SHARED)
        weights, drifts = self.weights, self.drifts
        if len(entries) < len(branches):
            entries, children, weights, drifts = self._share_out(fans, entries, children[entries])
        order = children.astype(np.min_scalar_type(len(ids))).argsort(kind="stable")
        barred = self.barred
        if barred is not None:
            barred = barred.copy()
            barred[columns, np.arange(len(self))] = self.frame.continuous[columns]
            barred = barred.repeat(fans, axis=1)
        return Batch(
            self.frame,
            self.depth + 1,
            ids,
            np.bincount(children, minlength=len(ids)),
            self.rows.take(entries.take(order)),
            None if weights is None else weights.take(order),
            None if drifts is None else drifts.take(order),
            barred,
        )

    def _share_out(
        self, fans: Array, known: Array, children: Array
    ) -> tuple[Array, Array, Array, Array]:
        """Entries, children, weights and drifts, with the other entries copied to every branch.

        Proof of the drifts. A true sum of n weights is the exact sum of their floats within
        e^±1.005a, where a is their mean drift by weight, as no drift exceeds 2**-10. Summing adds
        n·u, or nothing where no entry of the node is loose. The factor 1.01 also pays for rounding
        a. A share has the drift of its two sums, and dividing and multiplying add 2u. A weight that
        nears underflow, and all that hangs on a lost node, gets an infinite drift.
        """
        weights = np.ones(len(self.rows)) if self.weights is None else self.weights
        drifts = np.zeros(len(self.rows)) if self.drifts is None else self.drifts
        parents = np.arange(len(self)).repeat(fans)
        drifts = np.where(drifts > _MAX_DRIFT, np.inf, drifts)
        weighed = weights[known], (weights * drifts)[known]
        sizes, moved = (np.bincount(children, part, len(parents)) for part in weighed)
        whole, all_moved = (np.bincount(self.nodes[known], part, len(self)) for part in weighed)
        filled = np.flatnonzero(sizes)
        above = parents[filled]
        summing = 2 * _U * self.sizes * (self.totals[LOOSE] > 0)
        shares = sizes[filled] / whole[above]
        added = moved[filled] / sizes[filled] + all_moved[above] / whole[above] + summing[above]
        added = np.where(self.lost[above], np.inf, 1.01 * (added + 2 * _U))

        unknown = np.ones(len(self.rows), bool)
        unknown[known] = False
        missing = np.flatnonzero(unknown)
        per_node = np.bincount(self.nodes[missing], minlength=len(self))
        copies = per_node[above]
        branch = np.arange(len(filled)).repeat(copies)
        offsets = (per_node.cumsum() - per_node)[above] - (copies.cumsum() - copies)
        copied = missing[np.arange(len(branch)) + offsets[branch]]
        parts = weights[copied] * shares[branch]
        drifted = np.where(parts < _LIGHTEST, np.inf, drifts[copied] + added[branch])
        return (
            np.concatenate([known, copied]),
            np.concatenate([children, filled[branch]]),
            np.concatenate([weighed[0], np.maximum(parts, _LIGHTEST)]),
            np.concatenate([drifts[known], drifted * (1 + 4 * _U)]),
        )


def tally(
    classes: int, groups: Array, count: int, labels: Array, units: Array | None, loose: Array | None
) -> Array:
    """[tally, group]. Each group is within one node, so that its float sum is exact."""
    result = np.zeros((classes + 2, count), np.int64)
    places = (np.multiply(labels, count, dtype=np.intp) + groups).ravel()
    if units is not None and groups.ndim > 1:
        units = np.tile(units, len(groups))
    result[CLASSES] = np.bincount(places, units, classes * count).reshape(classes, count)
    if loose is None:
        result[ROWS] = result[CLASSES].sum(axis=0)
    else:
        both = np.bincount((2 * groups + loose).ravel(), minlength=2 * count)
        result[LOOSE], result[ROWS] = both[1::2], both[::2] + both[1::2]
    return result
