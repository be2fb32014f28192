"""What the bounds prove about each node of a batch. Each step mirrors one in the plain splitter."""

from collections.abc import Collection, Iterable

import numpy as np

from verify.data.table import Column
from verify.trees.candidates import candidate_splits
from verify.trees.fast.batch import CLASSES, LOOSE, Batch
from verify.trees.fast.bounds import WIDER, Array, Bounds, Truth
from verify.trees.fast.candidates import Recipe, make_test
from verify.trees.fast.contenders import Contenders
from verify.trees.fast.frame import Frame
from verify.trees.fast.scores import Shortlists
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Split
from verify.trees.splitter import Decision, Stop, counts_in_mean, decide

_FEW = 24
"""With more splits of a column in the running, one sweep over all of them is the quicker."""


def stops_early(batch: Batch) -> Truth:
    """`splitter.early_stop`"""
    frame, counts = batch.frame, batch.totals[CLASSES]
    rules, limits = frame.rules, frame.limits
    certain = batch.pure.copy()
    certain |= rules.max_depth is not None and batch.depth >= rules.max_depth
    certain |= batch.sizes < max(rules.min_split_rows, 2 * limits.rows)
    light = Truth.of(certain)
    if rules.tolerance:
        # Rounding may change which class is the largest, but not the rest by more than LOOSE.
        rest = batch.weight(batch.total_units - counts.max(axis=0), batch.totals[LOOSE])
        light |= rest.below(frame.weight(rules.tolerance))
    if rules.min_impurity:
        light |= ~Bounds.of(rules.min_impurity).below(batch.true_impurity())
    if limits.weight:
        light |= batch.total_weight.below(frame.weight(2 * limits.weight - rules.tolerance))
    unknown = batch.lost | bool(rules.min_cv)  # no bound on that is proved
    return Truth(np.where(batch.lost, certain, light.surely), light.possibly | unknown)


class BatchSplitter:
    """For nodes that are not known to stop early.

    A node is a `leaf`, or `splits` by one of its contenders, or neither is proved.
    """

    def __init__(self, batch: Batch) -> None:
        self.batch, self.lists = batch, Shortlists(batch)
        rules = batch.frame.rules
        self._filtered = rules.scoring.filters_by_mean
        self._running = self._may_win()
        stops = self._stops() | stops_early(batch)
        unsure = self.lists.unsure.any(axis=0)
        self.leaf = stops.surely & ~unsure
        self.splits = ~stops.possibly & ~unsure
        self.contenders = Contenders(self.lists, self._running)

    def _may_win(self) -> Array:
        """[column, node]: `splitter.rank` may end with this column in the lead."""
        lists = self.lists
        eligible = Truth.of(lists.offered)
        if self._filtered:
            eligible &= self._reaches_mean()
        best = np.where(eligible.surely, lists.score.low, -np.inf).max(axis=0)
        reach = np.where(eligible.possibly, lists.score.high, 0) + self.batch.frame.tolerance.high
        return eligible.possibly & (reach >= best)

    def _reaches_mean(self) -> Truth:
        """Summing n gains below 64 and dividing costs less than (n + 1)·64u < n·WIDER."""
        frame, gain = self.batch.frame, self.lists.gain
        counted = np.array([counts_in_mean(frame.sample, c, frame.rules) for c in frame.columns])
        averaged = self.lists.offered & counted[:, None]
        count = averaged.sum(axis=0)
        low, high = (np.where(averaged, end, 0).sum(axis=0) / np.maximum(count, 1) for end in gain)
        slack, error = Bounds.of(frame.rules.mean_gain_slack), count * WIDER
        bar = Bounds(low - error - slack.high, high + error - slack.low)
        return ~gain.below(bar) & Truth.of(count > 0)

    def _stops(self) -> Truth:
        """No candidate or no mean; `splitter.gains_too_little`; `min_decrease`."""
        batch, running = self.batch, self._running
        frame, rules = batch.frame, batch.frame.rules
        none = ~running.any(axis=0)

        def winners(bounds: Bounds) -> Bounds:
            low = np.where(running, bounds.low, np.inf).min(axis=0)
            high = np.where(running, bounds.high, 0).max(axis=0)
            return Bounds(np.where(none, 0, low), high)

        stops = Truth.of(none)
        if rules.min_gain or not rules.split_zero_gain:
            gained = batch.unscaled(
                winners(self.lists.gain if rules.scoring.scales_index else self.lists.score)
            )
            if rules.min_gain:
                stops |= gained.below(Bounds.of(rules.min_gain))
            if not rules.split_zero_gain:
                stops |= ~frame.tolerance.below(gained)
        if rules.min_decrease:
            gain = batch.unscaled(winners(self.lists.gain), mean=True)
            if rules.mdl_correction:  # min_decrease looks at the gain before the correction
                gain = Bounds(gain.low, np.full(len(batch), 64.0))
            removed = Bounds(np.maximum(gain.low, 0), gain.high).times(batch.total_weight)
            stops |= removed.below(frame.weight(rules.min_decrease * frame.sample.root.weight))
        return stops

    def why_leaf(self, node: int) -> Stop:
        """For a `leaf` that does not stop early."""
        if self._running[:, node].any():
            return Stop.NO_GAIN
        return Stop.NO_MEAN if self.lists.offered[:, node].any() else Stop.NO_CANDIDATE

    def decide(self, node: int, sample: Sample, complete: bool = False) -> Decision:
        """The exact decision, from the splits that the bounds leave. Unless it is to be
        `complete`, its candidates may lack columns that cannot win."""
        batch, lists = self.batch, self.lists
        frame = batch.frame
        barred = [] if batch.barred is None else np.flatnonzero(batch.barred[:, node]).tolist()
        used = {frame.columns[position].name for position in barred}
        if frame.rules.tolerance or frame.rules.mdl_correction:  # these look at every split
            return decide(sample, frame.rules, batch.depth, used)
        wanted = (lists.offered if complete or self._filtered else self._running)[:, node]
        recipes: dict[int, list[Recipe]] = {}
        for offers in lists.offers:
            for place in np.flatnonzero(offers.segments % len(batch) == node).tolist():
                if wanted[position := int(offers.segments[place]) // len(batch)]:
                    recipes.setdefault(position, []).append(offers.recipe(position, place))

        def splits_of(sample: Sample, column: Column, rules: Rules) -> Iterable[Split]:
            position = sample.table.position(column.name)
            listed = recipes.get(position, [])
            if lists.unsure[position, node] or len(listed) > _FEW:
                return candidate_splits(sample, column, rules)
            return [sample.split(make_test(frame, recipe)) for recipe in listed]

        return decide(sample, frame.rules, batch.depth, used, splits_of)


def decide_alone(sample: Sample, rules: Rules, depth: int, used: Collection[str]) -> Decision:
    """The complete decision at one node that does not stop early."""
    return BatchSplitter(Batch.of(Frame(sample, rules), depth, used)).decide(
        0, sample, complete=True
    )
