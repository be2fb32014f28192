"""Growing a whole tree, many nodes at a time."""

from collections.abc import Collection, Iterator
from functools import cached_property, partial

import numpy as np

from verify.exact import Rational
from verify.trees.fast.batch import CLASSES, LOOSE, Batch
from verify.trees.fast.candidates import Recipe, make_test
from verify.trees.fast.contenders import UNSETTLED
from verify.trees.fast.frame import Frame
from verify.trees.fast.routes import Route, follow
from verify.trees.fast.splitter import BatchSplitter, stops_early
from verify.trees.node_limit import check_size
from verify.trees.progress import Progress
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Cut, Test
from verify.trees.splitter import majority
from verify.trees.structure import Node


class _Growth:
    """Nodes are numbered as they are met; the children of one node have adjacent numbers."""

    def __init__(self, sample: Sample, rules: Rules) -> None:
        self.frame = Frame(sample, rules)
        self.labels, self.parents = [0], [0]
        self.inner: dict[int, tuple[Test, int]] = {}
        """Each inner node's test and first child."""
        self._shared = [sample.shared]
        """By node: rows were shared out on the way to it."""
        self._samples = {0: sample}
        self._routes: dict[Recipe, Route] = {}
        self._majorities: dict[tuple[int, ...], int] = {}

    @cached_property
    def _root_weights(self) -> dict[int, Rational] | None:
        sample = self.frame.sample
        return (
            dict(zip(sample.rows, sample.root_weights, strict=True))
            if sample.root_weights
            else None
        )

    def run(self, depth: int, used: Collection[str]) -> Node:
        root, progress = Batch.of(self.frame, depth, used), Progress()
        whole = root.load
        pending = self._sift(root)
        while pending:
            batch = pending.pop()
            further = self._split(batch)
            check_size(len(self.inner), self.frame.sample)
            progress.advance((batch.load - sum(piece.load for piece in further)) / whole)
            pending += further
        progress.advance(1)
        return self._nodes()

    def _sift(self, batch: Batch) -> list[Batch]:
        """Label the nodes, and return those that may go on."""
        for node, label in zip(batch.ids.tolist(), self._label(batch), strict=True):
            self.labels[node] = self.labels[self.parents[node]] if label < 0 else label
        going_on = ~stops_early(batch).surely
        return list(batch.select(going_on).pieces()) if going_on.any() else []

    def _label(self, batch: Batch) -> list[int]:
        """-1 for an empty node."""
        if self.frame.targets:
            return [0] * len(batch)
        counts, loose = batch.totals[CLASSES], batch.totals[LOOSE]
        labels = np.where(batch.sizes > 0, counts.argmax(axis=0), -1)
        weights = batch.weight(counts, loose)
        rivals = ((weights.high >= weights.low.max(axis=0)) | batch.lost) & (counts > 0)
        close = np.flatnonzero(rivals.sum(axis=0) > 1)
        for node, level in zip(close.tolist(), rivals.T[close].tolist(), strict=True):
            if loose[node]:
                sample = self._sample(batch, node)
                if not sample.surely_level(level):
                    labels[node] = majority(sample.counts, sample.table, self.frame.rules)
                    continue
            labels[node] = self._first_of(tuple(level))
        return labels.tolist()  # type: ignore[no-any-return]

    def _first_of(self, level: tuple[int, ...]) -> int:
        if level not in self._majorities:
            self._majorities[level] = majority(level, self.frame.sample.table, self.frame.rules)
        return self._majorities[level]

    def _split(self, batch: Batch) -> list[Batch]:
        routes: dict[int, Route] = {}
        for nodes, part in batch.by_classes():
            indices = nodes.tolist()
            routes.update((indices[node], route) for node, route in self._choose(part))
        if not routes:
            return []
        inner = np.zeros(len(batch), bool)
        inner[list(routes)] = True
        return self._sift(self._divide(batch.select(inner), [routes[n] for n in sorted(routes)]))

    def _choose(self, batch: Batch) -> Iterator[tuple[int, Route]]:
        """For the nodes that split."""
        splitter, sample_of = BatchSplitter(batch), partial(self._sample, batch)
        winners = splitter.contenders.winners(splitter.splits, sample_of)
        plain = winners != UNSETTLED
        recipes = splitter.contenders.recipes(winners[plain])
        yield from zip(np.flatnonzero(plain).tolist(), map(self._route, recipes), strict=True)
        for node in np.flatnonzero(~plain & ~splitter.leaf).tolist():
            if winner := splitter.decide(node, sample_of(node)).winner:
                position = self.frame.sample.table.position(winner.attribute)
                yield node, Route(winner.split.test, position)

    def _route(self, recipe: Recipe) -> Route:
        if recipe not in self._routes:
            test, (position, codes, *_) = make_test(self.frame, recipe), recipe
            between = isinstance(test, Cut) and not test.unbounded
            self._routes[recipe] = Route(test, position, codes[1] if between else None)
        return self._routes[recipe]

    def _divide(self, batch: Batch, routes: list[Route]) -> Batch:
        first = len(self.parents)
        below, sharing = follow(batch, routes, first + np.arange(sum(r.fan for r in routes)))
        for node, route, shares in zip(batch.ids.tolist(), routes, sharing.tolist(), strict=True):
            self.inner[node] = route.test, len(self.parents)
            self.parents += [node] * route.fan
            self._shared += [shares or self._shared[node]] * route.fan
        self.labels += [0] * (len(self.parents) - first)
        return below

    def _sample(self, batch: Batch, index: int) -> Sample:
        """The exact rows of a node. Shares are replayed from the root, and only if asked for."""
        node, root = int(batch.ids[index]), self.frame.sample
        if not self._shared[node]:
            rows, weights = batch.rows_of(index), self._root_weights
            return Sample(
                root.table, rows, [weights[r] for r in rows] if weights else None, root.root
            )
        line = [node]
        while line[-1] not in self._samples:
            line.append(self.parents[line[-1]])
        for above in reversed(line[1:]):
            test, first = self.inner[above]
            self._samples.update(enumerate(self._samples[above].divide(test), first))
        return self._samples[node]

    def _nodes(self) -> Node:
        built: list[Node] = [Node(0)] * len(self.labels)
        end = len(built)
        spans = {}
        for node, (test, first) in reversed(self.inner.items()):
            spans[node], end = (test, first, end), first
        for node in range(len(built) - 1, -1, -1):
            if span := spans.get(node):
                built[node] = Node(self.labels[node], span[0], tuple(built[span[1] : span[2]]))
            else:
                built[node] = Node(self.labels[node])
        return built[0]


def grow(sample: Sample, rules: Rules, depth: int = 0, used: Collection[str] = ()) -> Node:
    return _Growth(sample, rules).run(depth, used)
