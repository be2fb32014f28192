"""The splits that may still win at each node, and the ties among them that need no arithmetic."""

from collections.abc import Callable
from functools import cached_property
from itertools import compress
from operator import ne
from typing import Any

import numpy as np

from verify.trees.fast.batch import CLASSES, ROWS, SHARED
from verify.trees.fast.bounds import Array
from verify.trees.fast.candidates import Recipe, SplitArrays, make_test
from verify.trees.fast.estimates import likeness
from verify.trees.fast.scores import Shortlists
from verify.trees.fast.ties import signatures
from verify.trees.sample import Sample

UNSETTLED = -1


class Contenders:
    """Numbered by node, and within a node in the order in which the rules break a tie."""

    def __init__(self, lists: Shortlists, running: Array) -> None:
        """`running[column, node]` says which shortlists to take."""
        self._lists, self._batch, self._running = lists, lists.batch, running
        frame = lists.batch.frame
        self._ratio = frame.rules.scoring.is_ratio
        self._offers = [o.at(np.flatnonzero(running.ravel()[o.segments])) for o in lists.offers]
        segments = np.concatenate([np.empty(0, np.intp), *(o.segments for o in self._offers)])
        columns, nodes = np.divmod(segments, len(self._batch))
        precedence = np.arange(len(frame.columns))
        for place, name in enumerate(reversed(frame.rules.prefer)):
            precedence[frame.sample.table.position(name)] = -1 - place
        self._order = np.lexsort((precedence[columns], nodes))
        self.columns, self.nodes = columns[self._order], nodes[self._order]
        self.counts = np.bincount(nodes, minlength=len(self._batch))
        """By node."""
        self._firsts = self.counts.cumsum() - self.counts
        self._beaten: set[int] = set()

    def _field(self, part: Callable[[SplitArrays], Array]) -> Array:
        """By contender: the number that `part` takes from its `SplitArrays`."""
        return np.concatenate([np.empty(0, np.intp), *map(part, self._offers)])[self._order]

    def _any(self, marked: Array) -> Array:
        """By node, from a mark by contender."""
        return np.bincount(self.nodes[marked], minlength=len(self._batch)) > 0

    def _listed(self, part: Callable[[SplitArrays], list[Any]], chosen: Array) -> list[Any]:
        """As `_field`, for some contenders, where `part` gives a list of anything."""
        wanted = np.zeros(len(self._order), bool)
        wanted[self._order[chosen]] = True
        found, start = [], 0
        for offers in self._offers:
            kept = np.flatnonzero(wanted[start : (start := start + len(offers.segments))])
            if len(kept):
                found += part(offers.at(kept))
        return [found[place] for place in (wanted.cumsum() - 1)[self._order[chosen]].tolist()]

    def recipes(self, chosen: Array) -> list[Recipe]:
        return list(
            zip(
                self.columns[chosen].tolist(),
                map(tuple, self._listed(lambda offers: offers.codes.T.tolist(), chosen)),
                self._field(lambda offers: offers.choices)[chosen].tolist(),
                self._field(lambda offers: offers.gap_branches)[chosen].tolist(),
                strict=True,
            )
        )

    def winners(self, among: Array, sample_of: Callable[[int], Sample]) -> Array:
        """By node: the contender that wins, or UNSETTLED. Only nodes in `among` are tried.

        The winner is a contender. So if all are alike, all are best and the first wins.
        """
        cuts = self._lists.cuts[self.columns, self.nodes]
        among = among & ~self._any(cuts != cuts[self._firsts[self.nodes]])
        doubtful = among & (self.counts > 1)
        exact, numeric = self._batch.exact, self._batch.frame.targets is not None
        if not (self._ratio or numeric):
            doubtful &= self._any(self._field(_pure_rows) < self._batch.sizes[self.nodes])
        doubtful &= ~self._same_partition(doubtful & (numeric | ~exact))
        winners = np.where(among & ~doubtful, self._firsts, UNSETTLED)
        alike = self._alike(doubtful & exact)
        winners[alike] = self._firsts[alike]
        for node in () if numeric else np.flatnonzero(doubtful & ~exact).tolist():
            winners[node] = self._winner_unweighed(node, sample_of(node))
        return winners

    def tied(self, node: int) -> list[Recipe]:
        """All the best splits of a node that has got one of `winners`, in their order."""
        return [self._all_recipes[n] for n in self._numbers(node) if n not in self._beaten]

    def _numbers(self, node: int) -> range:
        return range(self._firsts[node], self._firsts[node] + self.counts[node])

    def _same_partition(self, among: Array) -> Array:
        """Of these nodes, those whose contenders are cuts that all part the rows alike."""
        batch = self._batch
        among = among & ~self._any(~batch.frame.continuous[self.columns])
        among &= self.counts <= 2 * len(batch.frame.columns)  # more cannot all be alike
        chosen = np.flatnonzero(among[self.nodes])
        if not len(chosen):
            return among
        nodes = self.nodes[chosen]
        sizes = batch.sizes[nodes]
        starts = sizes.cumsum() - sizes
        places = np.arange(sizes.sum())
        rows = batch.rows[places + (batch.starts[nodes] - starts).repeat(sizes)]
        codes = batch.frame.codes[self.columns[chosen].repeat(sizes), rows]
        last_below = self._field(lambda offers: offers.codes[0])[chosen].repeat(sizes) + 1
        missing = self._field(lambda offers: offers.gap_branches)[chosen].repeat(sizes)
        branches = np.where(codes > 0, codes > last_below, missing)
        first = starts[chosen.searchsorted(self._firsts[nodes])]
        theirs = branches[places + (first - starts).repeat(sizes)]
        mirrored = np.where(theirs == SHARED, SHARED, 1 - theirs)
        same, swapped = (np.logical_and.reduceat(branches == b, starts) for b in (theirs, mirrored))
        return among & ~self._any(chosen[~(same | swapped)])

    def _alike(self, among: Array) -> Array:
        """Of these nodes, whose units are exact, those whose contenders have one signature."""
        chosen = np.flatnonzero(among[self.nodes])
        impurity, nodes = self._batch.frame.impurity, self.nodes[chosen]
        found = self._listed(
            lambda o: signatures(o.branches[CLASSES], impurity, self._ratio), chosen
        )
        changes = np.fromiter(map(ne, found, found[1:]), bool) & (nodes[1:] == nodes[:-1])
        return among & (np.bincount(nodes[1:][changes], minlength=len(among)) == 0)

    @cached_property
    def _all_recipes(self) -> list[Recipe]:
        return self.recipes(np.arange(len(self.nodes)))

    def _winner_unweighed(self, node: int, sample: Sample) -> int:
        """Compares sums of shares term by term, as their digits may be past counting."""
        lists, frame = self._lists, self._batch.frame
        numbers = list(self._numbers(node))
        tables: dict[int, Any] = {}

        def alike(ratio: bool) -> bool:
            kinds = set()
            for number in numbers:
                if number not in tables:
                    tables[number] = sample.terms(make_test(frame, self._all_recipes[number]))
                *branches, unknown = tables[number]
                kinds.add(likeness(branches, unknown, ratio))
                if len(kinds) > 1:
                    return False
            return True

        if alike(self._ratio):
            return numbers[0]
        # Where all candidates gain the same, each reaches the mean and the ratio alone decides.
        everyone = (self._running[:, node] == lists.offered[:, node]).all()
        if not (self._ratio and everyone and alike(ratio=False)):
            return UNSETTLED
        score = lists.score.at((self.columns[numbers], node))
        close = score.high + frame.tolerance.high >= score.low.max()
        self._beaten.update(compress(numbers, ~close))
        numbers = list(compress(numbers, close))
        return numbers[0] if alike(ratio=True) else UNSETTLED


def _pure_rows(offers: SplitArrays) -> Array:
    """The rows sent down pure branches. If that is all of them, nothing can score higher."""
    pure = (offers.branches[CLASSES] > 0).sum(axis=0) == 1
    return (offers.branches[ROWS] * pure).sum(axis=0)
