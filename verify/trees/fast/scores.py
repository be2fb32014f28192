"""Bounds on the scores of all splits, and for each column at each node those that may be best."""

from typing import NamedTuple

import numpy as np

from verify.trees.candidates import SIDE_WEIGHT_CAP
from verify.trees.fast.batch import CLASSES, LOOSE, ROWS, Batch
from verify.trees.fast.bounds import WIDER, Array, Bounds, Truth
from verify.trees.fast.candidates import SplitArrays, candidates_of
from verify.trees.fast.estimates import log2
from verify.trees.fast.runs import runs_of
from verify.trees.quantities import Quantity

_LARGE_NODE = 100


class _Measures(NamedTuple):
    gain: Bounds
    """The fall in impurity, times ρ."""
    purity: Bounds | None
    """Minus the branches' impurity, times ρ, so that higher is better."""
    information: Bounds | None

    def at(self, chosen: Array) -> "_Measures":
        return _Measures(*(part and part.at(chosen) for part in self))  # type: ignore[arg-type]

    def of(self, quantity: Quantity) -> Bounds:
        if quantity is Quantity.GAIN_RATIO and self.information:
            return self.gain.over(self.information)
        return self.purity or self.gain


class Shortlists:
    """Every array is [column, node], and says nothing where the column is not `offered`."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        shape = len(batch.frame.columns), len(batch)
        self.offers: list[SplitArrays] = []
        """Among them, in order, all the best splits of each column that is not `unsure`; under a
        tolerance, the one that ends in the lead and its later equals."""
        self.offered, self.unsure = np.zeros(shape, bool), np.zeros(shape, bool)
        self.gain = Bounds(np.full(shape, np.inf), np.full(shape, -np.inf))
        self.score = Bounds(np.full(shape, np.inf), np.full(shape, -np.inf))
        self.cuts = np.zeros(shape, np.intp)
        """Under the MDL correction, how many cuts are admissible."""
        self._best = np.full(shape, -np.inf).ravel()
        for runs in runs_of(batch):
            for offers in candidates_of(batch, runs, self.unsure.ravel()):
                self._add(offers, runs.continuous)
        if batch.frame.rules.mdl_correction:
            fails = ~batch.frame.tolerance.below(self.gain) & Truth.of(self.cuts > 0)
            self.unsure |= fails.unsure
            self.offered &= ~fails.possibly
        if batch.barred is not None:
            self.offered &= ~batch.barred
            self.unsure &= ~batch.barred
        self.unsure |= batch.lost
        self.offered &= ~self.unsure

    def _add(self, offers: SplitArrays, continuous: bool) -> None:
        batch = self.batch
        rules = batch.frame.rules
        admissible = _admissible(batch, offers, continuous)
        if not admissible.possibly.all():
            possible = np.flatnonzero(admissible.possibly)
            offers, sure = offers.at(possible), admissible.surely[possible]
        else:
            sure = admissible.surely
        if not len(offers.segments):
            return
        measures = _measure(batch, offers)
        key = measures.of(rules.scoring.cut_score)
        np.maximum.at(self._best, offers.segments, np.where(sure, key.low, -np.inf))
        # Under a tolerance, the split that ends in the lead is within it of the highest.
        contends = key.high + batch.frame.tolerance.high >= self._best[offers.segments]
        corrected = continuous and rules.mdl_correction
        self.unsure.ravel()[offers.segments[~sure & (contends | corrected)]] = True
        if rules.tolerance and continuous:
            _keep_leaders(batch, offers.segments, key, sure, contends)
        if corrected:
            np.add.at(self.cuts.ravel(), offers.segments, 1)
        kept = np.flatnonzero(contends)
        if len(kept) < len(contends):
            offers, measures = offers.at(kept), measures.at(kept)
        if corrected:
            measures = measures._replace(gain=self._corrected(offers, measures.gain))
        self.offers.append(offers)
        self.offered.ravel()[offers.segments] = True
        score = measures.of(rules.scoring.score)
        for held, found in ((self.gain, measures.gain), (self.score, score)):
            np.minimum.at(held.low.ravel(), offers.segments, found.low)
            np.maximum.at(held.high.ravel(), offers.segments, found.high)

    def _corrected(self, offers: SplitArrays, gain: Bounds) -> Bounds:
        """Less log2(cuts) / node weight. `log2` is off by less than WIDER."""
        batch = self.batch
        bits = Bounds.around(log2(*np.frexp(self.cuts.ravel()[offers.segments])), WIDER)
        weight = batch.total_weight.at(offers.segments % len(batch))
        penalty = bits.over(weight).times(batch.frame.weight(1))
        return Bounds(gain.low - penalty.high, gain.high - penalty.low)


def _keep_leaders(batch: Batch, segments: Array, key: Bounds, sure: Array, contends: Array) -> None:
    """At a large node, neighbouring cuts often score within the tolerance of each other. Follow
    the lead as the splitter does and, if every step is sure, let only the last leader contend, with
    any later cut that may equal it."""
    tolerance = batch.frame.tolerance
    close, counts = np.unique(segments[contends], return_counts=True)
    for segment in close[(counts > 1) & (batch.sizes[close % len(batch)] > _LARGE_NODE)]:
        places = np.flatnonzero(segments == segment)
        if not sure[places].all():
            continue
        lows, highs = key.low[places].tolist(), key.high[places].tolist()
        leader = 0
        for place in range(1, len(places)):
            if lows[place] > highs[leader] + tolerance.high:
                leader = place
            elif highs[place] > lows[leader] + tolerance.low:
                break
        else:
            level = (key.high[places] >= lows[leader]) & (key.low[places] <= highs[leader])
            contends[places] = level & (places >= places[leader])


def _admissible(batch: Batch, offers: SplitArrays, continuous: bool) -> Truth:
    """`candidates.candidate_splits`: two branches must be large enough."""
    frame, branches = batch.frame, offers.branches
    rules, limits = frame.rules, frame.limits
    admissible = Truth.of(np.ones(len(offers.segments), bool))
    if limits.rows > 1:
        admissible = Truth.of((branches[ROWS] >= limits.rows).sum(axis=0) >= 2)
    by_share = continuous and rules.min_side_share
    if not (limits.weight or by_share):
        return admissible
    nodes, units = offers.segments % len(batch), branches[CLASSES].sum(axis=0)
    least = frame.weight(limits.weight - rules.tolerance)
    if by_share:
        known = batch.weight(units.sum(axis=0), branches[LOOSE].sum(axis=0), nodes)
        asked = known.times(Bounds.of(rules.min_side_share / frame.classes))
        floor, cap = frame.weight(limits.weight), frame.weight(SIDE_WEIGHT_CAP)
        side = Bounds(*map(np.clip, asked, floor, cap))
        slack = frame.weight(rules.tolerance)
        least = _less(side, slack)
        rows = Bounds(*[branches[ROWS].sum(axis=0) * float(frame.unit)] * 2).times(Bounds(1, 1))
        admissible &= ~rows.below(_less(Bounds(2 * side.low, 2 * side.high), slack))
    heavy = ~batch.weight(units, branches[LOOSE], nodes).below(least)
    return admissible & Truth(*(branch.sum(axis=0) >= 2 for branch in heavy))


def _less(value: Bounds, amount: Bounds) -> Bounds:
    margin = WIDER * (value.high + amount.high)
    return Bounds(value.low - amount.high - margin, value.high - amount.low + margin)


def _measure(batch: Batch, offers: SplitArrays) -> _Measures:
    rules = batch.frame.rules
    nodes, counts = offers.segments % len(batch), offers.branches[CLASSES]
    fan, known, weight = counts.shape[1], counts.sum(axis=1), batch.total_units[nodes]
    error = batch.error(slice(None), fan, batch.total_units, batch.impurity)[nodes]
    remaining = batch.mass(counts).sum(axis=0)
    gain = (batch.mass(known) - remaining) / weight
    # Known rows of one class gain exactly nothing, whatever they weigh.
    mixed = (known > 0).sum(axis=0) > 1
    if batch.frame.targets:
        mixed |= ~batch.exact[nodes]
    purity = information = None
    if rules.scoring.scales_index:
        purity = Bounds.around(-remaining / weight, error)
    if rules.scoring.is_ratio:
        sizes = counts.sum(axis=0)
        if rules.split_info == "unknown-branch":
            sizes = np.concatenate([sizes, [weight - sizes.sum(axis=0)]])
        whole = sizes.sum(axis=0)
        bits = batch.mass(sizes, Quantity.ENTROPY) / whole
        information = Bounds.around(bits, batch.error(nodes, fan + 1, whole, bits))
    return _Measures(Bounds.around(gain * mixed, error * mixed), purity, information)
