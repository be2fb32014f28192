"""What the bounds prove about each node of a batch. Each step mirrors one in `choosing`."""

from collections.abc import Callable, Collection, Hashable, Iterable
from functools import cached_property

import numpy as np

from verify.data.table import Column
from verify.trees.bulk.batch import CLASSES, LOOSE, Batch
from verify.trees.bulk.bounds import WIDER, Array, Bounds, Truth
from verify.trees.bulk.frame import Frame
from verify.trees.bulk.offers import make_test
from verify.trees.bulk.scores import Shortlists
from verify.trees.candidates import candidate_splits
from verify.trees.choosing import Decision, available, counts_in_mean, decide
from verify.trees.estimates import likeness
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Split, Test

_FEW = 24
"""With more splits of a column in the running, one sweep over all of them is the quicker."""


def stops_early(batch: Batch) -> Truth:
    """`choosing.early_stop`"""
    frame, counts = batch.frame, batch.totals[CLASSES]
    rules, limits = frame.rules, frame.limits
    certain = (counts > 0).sum(axis=0) <= 1
    certain |= rules.max_depth is not None and batch.depth >= rules.max_depth
    certain |= batch.sizes < max(rules.min_split_rows, 2 * limits.rows)
    light = Truth.of(certain)
    if rules.tolerance:
        # Rounding may change which class is the largest, but not the rest by more than LOOSE.
        rest = batch.weight(batch.total_units - counts.max(axis=0), batch.totals[LOOSE])
        light |= rest.below(frame.weight(rules.tolerance))
    if limits.weight:
        light |= batch.total_weight.below(frame.weight(2 * limits.weight - rules.tolerance))
    return Truth(np.where(batch.lost, certain, light.surely), light.possibly | batch.lost)


class Outlook:
    """For nodes that are not known to stop early.

    A node is a `leaf`, or `splits` by one of its contenders, or neither is proved. Contenders
    are numbered by node, and within a node in the order in which the rules break a tie.
    """

    def __init__(self, batch: Batch) -> None:
        self.batch, self.lists = batch, Shortlists(batch)
        rules = batch.frame.rules
        self._filtered = rules.criterion == "gain-ratio" and rules.mean_gain_filter
        self._running = self._may_win()
        stops = self._stops() | stops_early(batch)
        unsure = self.lists.unsure.any(axis=0)
        self.leaf: Array = stops.surely & ~unsure
        self.splits: Array = ~stops.possibly & ~unsure
        self._gather(self._running)

    def _may_win(self) -> Array:
        """[column, node]: `choosing.rank` may end with this column in the lead."""
        lists = self.lists
        eligible = Truth.of(lists.offered)
        if self._filtered:
            eligible &= self._reaches_mean()
        best = np.where(eligible.surely, lists.score.low, -np.inf).max(axis=0)
        reach = np.where(eligible.possibly, lists.score.high, 0) + self.batch.frame.tolerance.high
        result: Array = eligible.possibly & (reach >= best)
        return result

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
        """No candidate or no mean; `choosing.gains_too_little`; `min_decrease`."""
        batch, running = self.batch, self._running
        frame, rules = batch.frame, batch.frame.rules
        none = ~running.any(axis=0)

        def winners(bounds: Bounds) -> Bounds:
            low = np.where(running, bounds.low, np.inf).min(axis=0)
            high = np.where(running, bounds.high, 0).max(axis=0)
            return Bounds(np.where(none, 0, low), high)

        stops = Truth.of(none)
        if rules.min_gain or not rules.split_zero_gain:
            gained = winners(self.lists.gain if rules.criterion == "gini" else self.lists.score)
            if rules.min_gain:
                stops |= gained.below(Bounds.of(rules.min_gain))
            if not rules.split_zero_gain:
                stops |= ~frame.tolerance.below(gained)
        if rules.min_decrease:
            gain = winners(self.lists.gain)
            if rules.mdl_correction:  # min_decrease looks at the gain before the correction
                gain = Bounds(gain.low, np.full(len(batch), 64.0))
            removed = Bounds(np.maximum(gain.low, 0), gain.high).times(batch.total_weight)
            stops |= removed.below(frame.weight(rules.min_decrease * frame.sample.root.weight))
        return stops

    def _gather(self, running: Array) -> None:
        frame, offers = self.batch.frame, self.lists.offers
        chosen = [np.flatnonzero(running.ravel()[part.segments]) for part in offers]
        self._offers = [part.at(kept) for part, kept in zip(offers, chosen, strict=True)]
        none = [np.empty(0, np.intp)]
        segments = np.concatenate(none + [part.segments for part in self._offers])
        columns, nodes = np.divmod(segments, len(self.batch))
        precedence = np.arange(len(frame.columns))
        for place, name in enumerate(reversed(frame.rules.prefer)):
            precedence[frame.sample.table.position(name)] = -1 - place
        self._order = np.lexsort((precedence[columns], nodes))
        self.columns, self.nodes = columns[self._order], nodes[self._order]
        """By contender."""
        self.counts = np.bincount(nodes, minlength=len(self.batch))
        self.firsts = self.counts.cumsum() - self.counts
        """By node: how many contenders it has, and the number of the first."""

    def field(self, part: Callable[..., Array]) -> Array:
        """By contender: one number that `part` takes from its `Offers`."""
        found = np.concatenate([np.empty(0, np.intp), *map(part, self._offers)])
        return found[self._order]

    def _listed(self, part: Callable[..., Array], contenders: Array) -> list:  # type: ignore[type-arg]
        """For these contenders: what `part` takes from their `Offers`, as Python lists."""
        wanted = np.zeros(len(self._order), bool)
        wanted[self._order[contenders]] = True
        found, start = [], 0
        for offers in self._offers:
            kept = wanted[start : (start := start + len(offers.segments))]
            found += part(offers).T[kept].tolist()
        return [found[place] for place in (wanted.cumsum() - 1)[self._order[contenders]].tolist()]

    def recipes(self, contenders: Array) -> list[tuple[int, list[int], int, int]]:
        """The arguments of `make_test` for these contenders."""
        return list(
            zip(
                self.columns[contenders].tolist(),
                self._listed(lambda offers: offers.codes, contenders),
                self.field(lambda offers: offers.choices)[contenders].tolist(),
                self.field(lambda offers: offers.gap_branches)[contenders].tolist(),
                strict=True,
            )
        )

    def tied(self, sample_of: Callable[[int], Sample]) -> Array:
        """By node: it splits, and its contenders are proved to score the same, so that all of
        them are best. That needs no arithmetic: their tables of weights are alike."""
        batch = self.batch
        ratio = batch.frame.rules.criterion == "gain-ratio"
        doubtful = self.splits & (self.counts > 1)
        cuts = self.lists.cuts[self.columns, self.nodes]
        unequal = self.any(cuts != cuts[self.firsts[self.nodes]])
        if not ratio:
            doubtful &= self.any(~self._perfect()) | unequal
        tied: Array = self.splits & ~doubtful
        doubtful &= ~unequal
        exact = batch.totals[LOOSE] == 0
        contenders = np.flatnonzero((doubtful & exact)[self.nodes])
        tables = self._listed(lambda offers: offers.branches[CLASSES], contenders)
        known = self._listed(lambda offers: offers.branches[CLASSES].sum(axis=1), contenders)
        kinds: dict[int, set[Hashable]] = {}
        for node, table, held in zip(self.nodes[contenders].tolist(), tables, known, strict=True):
            kinds.setdefault(node, set()).add(likeness(table, held, ratio))
        tied[[node for node, found in kinds.items() if len(found) == 1]] = True
        for node in np.flatnonzero(doubtful & ~exact).tolist():
            tied[node] = self._alike_unweighed(node, sample_of(node), ratio)
        return tied

    def any(self, marked: Array) -> Array:
        """By node, from a mark by contender."""
        return np.bincount(self.nodes[marked], minlength=len(self.batch)) > 0

    def _perfect(self) -> Array:
        """By contender: it sends every row down a pure branch."""

        def pure_rows(offers) -> Array:  # type: ignore[no-untyped-def]
            pure = (offers.branches[CLASSES] > 0).sum(axis=0) == 1
            return (offers.branches[-2] * pure).sum(axis=0)  # type: ignore[no-any-return]

        result: Array = self.field(pure_rows) == self.batch.sizes[self.nodes]
        return result

    def _alike_unweighed(self, node: int, sample: Sample, ratio: bool) -> bool:
        first, kinds = self.firsts[node], set()
        for recipe in self._all_recipes[first : first + self.counts[node]]:
            *branches, unknown = sample.terms(make_test(self.batch.frame, *recipe))
            kinds.add(likeness(branches, unknown, ratio))
            if len(kinds) > 1:
                return False
        return True

    @cached_property
    def _all_recipes(self) -> list[tuple[int, list[int], int, int]]:
        return self.recipes(np.arange(len(self.nodes)))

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
        recipes: dict[int, list[tuple[list[int], int, int]]] = {}
        for offers in lists.offers:
            for place in np.flatnonzero(offers.segments % len(batch) == node).tolist():
                if wanted[position := int(offers.segments[place]) // len(batch)]:
                    recipes.setdefault(position, []).append(
                        (
                            offers.codes[:, place].tolist(),
                            int(offers.choices[place]),
                            int(offers.gap_branches[place]),
                        )
                    )

        def splits_of(sample: Sample, column: Column, rules: Rules) -> Iterable[Split]:
            position = sample.table.position(column.name)
            listed = recipes.get(position, [])
            if lists.unsure[position, node] or len(listed) > _FEW:
                return candidate_splits(sample, column, rules)
            tests: list[Test] = [make_test(frame, position, *recipe) for recipe in listed]
            return map(sample.split, tests)

        return decide(sample, frame.rules, batch.depth, used, splits_of)


def decide_alone(sample: Sample, rules: Rules, depth: int, used: Collection[str]) -> Decision:
    """The complete decision at one node that does not stop early."""
    allowed = set(available(sample.table, rules, used))
    barred = np.array([[column not in allowed] for column in sample.table.attributes])
    return Outlook(Batch.of(Frame(sample, rules), depth, barred)).decide(0, sample, complete=True)
