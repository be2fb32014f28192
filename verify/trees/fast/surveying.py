"""Proves which nodes of another program's tree are plainly right, so that the exact judge need
look only at the rest."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from verify.exact import Rational
from verify.trees.fast.batch import CLASSES, LOOSE, Batch
from verify.trees.fast.bounds import Array
from verify.trees.fast.candidates import ALONE
from verify.trees.fast.contenders import UNSETTLED
from verify.trees.fast.estimates import log2
from verify.trees.fast.frame import Frame
from verify.trees.fast.screening import Unfit, bulk_can
from verify.trees.fast.splitter import BatchSplitter, stops_early
from verify.trees.progress import Progress
from verify.trees.rules import Rules
from verify.trees.sample import Sample

OPEN, BEST, TIED = 0, 1, 2
FIGURE_ERROR = 2.0**-44
"""A node is settled only if its reported figures are proved to be this close to the truth, or
1 + rows/8 times this where some of its rows have weights that are not whole."""


@dataclass(frozen=True, eq=False)
class FlatTree:
    """Two-way cuts in scikit-learn's layout: arrays by node, with the root first."""

    left: Array
    right: Array
    """-1 at a leaf."""
    feature: Array
    """A position in the table's attributes."""
    threshold: Array
    missing_left: Array
    label: Array
    """A code of the table's class."""
    rows: Array
    weight: Array
    impurity: Array
    shares: Array
    """[node, class code]"""


class Screened:
    """`status` is by node. BEST or TIED says that all of this is proved:

    An inner node meets no stop rule, and has an admissible split with exactly the best score, its
    threshold midway between its neighbours and its gaps on the side that the rules give them.
    A leaf meets a stop rule. The label is a majority. The reported rows are right, and the weight
    (relatively), impurity and shares are within FIGURE_ERROR of the truth.

    TIED adds that another split or, at a leaf, another label is as good; BEST that none is.
    """

    def __init__(self, frame: Frame, flat: FlatTree) -> None:
        self._frame, self._flat = frame, flat
        self.status = np.zeros(len(flat.left), np.int8)
        # With the rows in the order of their leaves, those of any node are adjacent.
        self._starts, self._sizes = np.zeros((2, len(flat.left)), np.intp)
        self._rows = np.empty(len(frame.sample.rows), np.intp)
        pending, progress = [Batch.of(frame)], Progress()
        while pending:
            batch = pending.pop()
            self._sizes[batch.ids] = batch.sizes
            self._judge(batch)
            inner = flat.left[batch.ids] >= 0
            leaves = batch.select(~inner)
            places = (self._starts[leaves.ids] - leaves.starts).repeat(leaves.sizes)
            self._rows[places + np.arange(len(places))] = leaves.rows
            progress.advance(len(places) / len(self._rows))
            if inner.any():
                pending += self._divide(batch.select(inner)).pieces()

    def sample(self, node: int) -> Sample:
        start = self._starts[node]
        return self._sample(sorted(self._rows[start : start + self._sizes[node]].tolist()))

    def _sample(self, rows: list[int]) -> Sample:
        root = self._frame.sample
        weights = [self._weights[row] for row in rows] if root.root_weights else None
        return Sample(root.table, rows, weights, root.root)

    @cached_property
    def _weights(self) -> dict[int, Rational]:
        return dict(self._frame.sample.items())

    def _divide(self, batch: Batch) -> Batch:
        flat, ids = self._flat, batch.ids
        columns = flat.feature[ids].astype(np.intp)
        codes = batch.codes(columns)
        values = self._held(columns.repeat(batch.sizes), codes)
        right = ~(values <= flat.threshold[ids].repeat(batch.sizes))
        if not codes.all():
            right = np.where(codes, right, (flat.missing_left[ids] == 0).repeat(batch.sizes))
        children = np.stack([flat.left[ids], flat.right[ids]], axis=1).ravel()
        below = batch.divide(columns, np.full(len(batch), 2), right.astype(np.intp), children)
        self._starts[flat.left[ids]] = self._starts[ids]
        self._starts[flat.right[ids]] = self._starts[ids] + below.sizes[::2]
        return below

    @cached_property
    def _all_held(self) -> tuple[Array, Array]:
        lengths = np.array([len(values) for values in self._frame.held])
        return np.concatenate(self._frame.held), lengths.cumsum() - lengths

    def _held(self, columns: Array, codes: Array) -> Array:
        values, offsets = self._all_held
        return values.take(offsets.take(columns) + codes, mode="clip").astype(np.float64)

    def _judge(self, batch: Batch) -> None:
        flat, ids = self._flat, batch.ids
        leaf, stops = flat.left[ids] < 0, stops_early(batch)
        labels = self._label_status(batch)
        status = np.where(leaf & stops.surely, labels, OPEN)
        going_on = np.flatnonzero(~stops.surely)
        for indices, part in batch.select(~stops.surely).by_classes() if len(going_on) else ():
            splitter, nodes = BatchSplitter(part), going_on[indices]
            as_leaf = np.where(splitter.leaf, labels[nodes], OPEN)
            status[nodes] = np.where(leaf[nodes], as_leaf, self._split_status(splitter))
        self.status[ids] = np.where(self._figures_hold(batch) & (labels != OPEN), status, OPEN)

    def _label_status(self, batch: Batch) -> Array:
        counts, loose = batch.totals[CLASSES], batch.totals[LOOSE]
        weights = batch.weight(counts, loose)
        rivals = (weights.high >= weights.low.max(axis=0)) & (counts > 0)
        labels = self._flat.label[batch.ids]
        among = (rivals & (np.arange(len(counts))[:, None] == labels)).any(axis=0)
        several = np.where(loose == 0, TIED, OPEN)
        return np.where(among, np.where(rivals.sum(axis=0) == 1, BEST, several), OPEN)

    def _split_status(self, splitter: BatchSplitter) -> Array:
        batch, flat, contenders = splitter.batch, self._flat, splitter.contenders
        given, columns = batch.ids[contenders.nodes], contenders.columns
        low = self._held(columns, contenders.field(lambda offers: offers.codes[0]) + 1)
        high = self._held(columns, contenders.field(lambda offers: offers.codes[1]) + 1)
        alone = contenders.field(lambda offers: offers.choices) == ALONE
        gap_branches = contenders.field(lambda offers: offers.gap_branches)
        contends = contenders.any(
            (flat.feature[given] == columns)
            & (flat.threshold[given] == np.where(alone, np.inf, low / 2 + high / 2))
            & ((flat.missing_left[given] == 0) == gap_branches)
        )
        winners = contenders.winners(
            splitter.splits & contends, lambda node: self._sample(batch.rows_of(node))
        )
        return np.where(winners == UNSETTLED, OPEN, np.where(contenders.counts > 1, TIED, BEST))

    def _figures_hold(self, batch: Batch) -> Array:
        """Whether the reported figures are proved to be within FIGURE_ERROR.

        Proof. With u = 2**-53 and k classes present, a computed weight or share is off by a factor
        within 1 ± e, e = 4u where whole units are summed and (2·rows + k + 8)u where the weights
        were rounded. That moves entropy H by at most e·(H + 1.45), and Gini and error by 2e. `log2`
        adds 64u, the products and their sum (k + 1)u·H, and the comparison below a few u more.
        """
        flat, ids, frame = self._flat, batch.ids, batch.frame
        places = batch.labels.astype(np.intp) * len(batch) + batch.nodes
        counts = np.bincount(places, batch.weights, frame.classes * len(batch))
        counts = counts.reshape(frame.classes, len(batch))
        weight, present = counts.sum(axis=0), (counts > 0).sum(axis=0)
        shares = counts / np.where(present, weight, 1)
        if frame.rules.criterion == "gini":
            impurity = 1 - (shares * shares).sum(axis=0)
        elif frame.rules.criterion == "error":
            impurity = 1 - shares.max(axis=0)
        else:
            impurity = -(shares * log2(*np.frexp(np.maximum(shares, 2.0**-54)))).sum(axis=0)
        relative = 2 * batch.sizes + present + 8 if frame.rounded else 4
        error = (relative * (impurity + 2) + (present + 1) * (impurity + 1) + 80) * 2.0**-53
        allowed = np.full(len(batch), FIGURE_ERROR)
        if batch.weights is not None:
            fractional = np.bincount(batch.nodes, batch.weights % frame.unit, len(batch)) > 0
            allowed *= 1 + fractional * batch.sizes / 8
        room = allowed - error
        return (
            (flat.rows[ids] == batch.sizes)
            & (abs(flat.weight[ids] * frame.unit - weight) <= room * weight)
            & (abs(flat.impurity[ids] - impurity) <= room)
            & (abs(flat.shares[ids].T - shares) <= room).all(axis=0)
            & ((shares == 0) | (shares > 2.0**-54)).all(axis=0)
        )


def screen(sample: Sample, rules: Rules, flat: FlatTree) -> Screened | None:
    """None where the rules or the table are not of scikit-learn's kind."""
    if (
        (rules.precision, rules.threshold, rules.gap_rows) != ("float32", "midpoint", "best-side")
        or rules.criterion == "gain-ratio"
        or rules.tolerance
        or rules.mdl_correction
        or sample.shared
        or not bulk_can(sample, rules)
    ):
        return None
    try:
        frame = Frame(sample, rules)
    except Unfit:
        return None
    return Screened(frame, flat) if frame.continuous.all() else None
