"""The splits that may still win at each node, and the ties among them that need no arithmetic."""

from collections.abc import Callable
from functools import cached_property
from itertools import compress
from operator import ne
from typing import Any

import numpy as np

from verify.trees.fast.batch import CLASSES, LOOSE, ROWS
from verify.trees.fast.bounds import Array
from verify.trees.fast.estimates import likeness
from verify.trees.fast.offers import Offers, Recipe, make_test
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
        self._ratio = frame.rules.criterion == "gain-ratio"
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

    def field(self, part: Callable[[Offers], Array]) -> Array:
        """By contender: the number that `part` takes from its `Offers`."""
        return np.concatenate([np.empty(0, np.intp), *map(part, self._offers)])[self._order]

    def any(self, marked: Array) -> Array:
        """By node, from a mark by contender."""
        return np.bincount(self.nodes[marked], minlength=len(self._batch)) > 0

    def _listed(self, part: Callable[[Offers], list[Any]], chosen: Array) -> list[Any]:
        """As `field`, for some contenders, where `part` gives a list of anything."""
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
                self.field(lambda offers: offers.choices)[chosen].tolist(),
                self.field(lambda offers: offers.gap_branches)[chosen].tolist(),
                strict=True,
            )
        )

    def winners(self, among: Array, sample_of: Callable[[int], Sample]) -> Array:
        """By node: the contender that wins, or UNSETTLED. Only nodes in `among` are tried.

        The winner is a contender. So if all are alike, all are best and the first wins.
        """
        cuts = self._lists.cuts[self.columns, self.nodes]
        among = among & ~self.any(cuts != cuts[self._firsts[self.nodes]])
        doubtful = among & (self.counts > 1)
        if not self._ratio:
            doubtful &= self.any(self.field(_pure_rows) < self._batch.sizes[self.nodes])
        winners = np.where(among & ~doubtful, self._firsts, UNSETTLED)
        exact = self._batch.totals[LOOSE] == 0
        alike = self._alike(doubtful & exact)
        winners[alike] = self._firsts[alike]
        for node in np.flatnonzero(doubtful & ~exact).tolist():
            winners[node] = self._winner_unweighed(node, sample_of(node))
        return winners

    def tied(self, node: int) -> list[Recipe]:
        """All the best splits of a node that has got one of `winners`, in their order."""
        return [self._all_recipes[n] for n in self._numbers(node) if n not in self._beaten]

    def _numbers(self, node: int) -> range:
        return range(self._firsts[node], self._firsts[node] + self.counts[node])

    def _alike(self, among: Array) -> Array:
        """Of these nodes, whose units are exact, those whose contenders have one signature."""
        chosen = np.flatnonzero(among[self.nodes])
        criterion, nodes = self._batch.frame.rules.criterion, self.nodes[chosen]
        found = self._listed(lambda o: signatures(o.branches[CLASSES], criterion), chosen)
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


def _pure_rows(offers: Offers) -> Array:
    """The rows sent down pure branches. If that is all of them, nothing can score higher."""
    pure = (offers.branches[CLASSES] > 0).sum(axis=0) == 1
    return (offers.branches[ROWS] * pure).sum(axis=0)
