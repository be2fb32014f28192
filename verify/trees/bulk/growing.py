"""Growing a whole tree, many nodes at a time."""

from functools import partial

import numpy as np

from verify.trees.bulk.batch import CLASSES, LOOSE, SHARED, Batch
from verify.trees.bulk.bounds import Array
from verify.trees.bulk.contenders import UNSETTLED
from verify.trees.bulk.frame import Frame
from verify.trees.bulk.offers import Recipe, make_test
from verify.trees.bulk.outlook import Outlook, stops_early
from verify.trees.choosing import majority
from verify.trees.nodes import Node
from verify.trees.overgrowth import check_size
from verify.trees.progress import Progress
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Cut, Test


class _Route:
    """A test, and the branch for each of `Frame.codes` that occurs at its node."""

    def __init__(self, test: Test, position: int, first_above: int | None = None) -> None:
        self.test, self.position, self.fan = test, position, len(test.branch_values())
        self.gap_branch = SHARED if test.gap_branch is None else test.gap_branch
        self.first_above, self.branches = 0, []
        if isinstance(test, Cut):
            self.first_above = 1 + (test.first_above if first_above is None else first_above)
        else:
            self.branches = [0, *(test.branch_of(c) or 0 for c in range(len(test.column.values)))]


class _Growth:
    """Nodes are numbered as they are met; the children of one node have adjacent numbers."""

    def __init__(self, sample: Sample, rules: Rules) -> None:
        self.frame = Frame(sample, rules)
        self.labels, self.parents = [0], [0]
        self.inner: dict[int, tuple[Test, int]] = {}
        """Each inner node's test and first child."""
        self._shared = [False]
        """By node: rows were shared out on the way to it."""
        self._samples = {0: sample}
        self._routes: dict[Recipe, _Route] = {}
        self._majorities: dict[tuple[int, ...], int] = {}
        weights = sample.root_weights
        self._root_weights = weights and dict(zip(sample.rows, weights, strict=True))

    def run(self) -> Node:
        root, progress = Batch.of(self.frame), Progress()
        whole = _weight(root)
        pending = self._sift(root)
        while pending:
            batch = pending.pop()
            further = self._split(batch)
            check_size(len(self.inner), self.frame.sample)
            progress.advance((_weight(batch) - sum(map(_weight, further))) / whole)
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
        counts, loose = batch.totals[CLASSES], batch.totals[LOOSE]
        labels = np.where(batch.sizes > 0, counts.argmax(axis=0), -1)
        weights = batch.weight(counts, loose)
        rivals = ((weights.high >= weights.low.max(axis=0)) | batch.lost) & (counts > 0)
        close = np.flatnonzero(rivals.sum(axis=0) > 1)
        for node, level in zip(close.tolist(), rivals.T[close].tolist(), strict=True):
            if loose[node]:
                sample = self._sample(batch, node)
                (terms,) = sample.terms()
                if len({terms[code] for code, rival in enumerate(level) if rival}) > 1:
                    labels[node] = majority(sample.counts, sample.table, self.frame.rules)
                    continue
            labels[node] = self._first_of(tuple(level))
        return labels.tolist()  # type: ignore[no-any-return]

    def _first_of(self, level: tuple[int, ...]) -> int:
        if level not in self._majorities:
            self._majorities[level] = majority(level, self.frame.sample.table, self.frame.rules)
        return self._majorities[level]

    def _split(self, batch: Batch) -> list[Batch]:
        outlook = Outlook(batch)
        sample_of = partial(self._sample, batch)
        winners = outlook.contenders.winners(outlook.splits, sample_of)
        plain = winners != UNSETTLED
        recipes = outlook.contenders.recipes(winners[plain])
        routes = dict(zip(np.flatnonzero(plain).tolist(), map(self._route, recipes), strict=True))
        for node in np.flatnonzero(~plain & ~outlook.leaf).tolist():
            if winner := outlook.decide(node, sample_of(node)).winner:
                position = self.frame.sample.table.position(winner.attribute)
                routes[node], plain[node] = _Route(winner.split.test, position), True
        if not routes:
            return []
        return self._sift(self._divide(batch.select(plain), [routes[n] for n in sorted(routes)]))

    def _route(self, recipe: Recipe) -> _Route:
        if recipe not in self._routes:
            test, (position, codes, *_) = make_test(self.frame, recipe), recipe
            between = isinstance(test, Cut) and not test.unbounded
            self._routes[recipe] = _Route(test, position, codes[1] if between else None)
        return self._routes[recipe]

    def _divide(self, batch: Batch, routes: list[_Route]) -> Batch:
        def spread(numbers: list[int]) -> Array:
            return np.array(numbers).repeat(batch.sizes)

        columns, fans = np.array([r.position for r in routes]), np.array([r.fan for r in routes])
        codes = batch.codes(columns)
        branches = (codes >= spread([route.first_above for route in routes])).astype(np.intp)
        if tables := [branch for route in routes for branch in route.branches]:
            lengths = np.array([len(route.branches) for route in routes])
            grouped = np.flatnonzero(lengths.repeat(batch.sizes))
            places = (lengths.cumsum() - lengths).repeat(batch.sizes) + codes
            branches[grouped] = np.array(tables)[places[grouped]]
        if not codes.all():
            branches = np.where(codes, branches, spread([route.gap_branch for route in routes]))
        sharing = np.minimum.reduceat(branches, batch.starts) == SHARED
        first = len(self.parents)
        for node, route, shares in zip(batch.ids.tolist(), routes, sharing.tolist(), strict=True):
            self.inner[node] = route.test, len(self.parents)
            self.parents += [node] * route.fan
            self._shared += [shares or self._shared[node]] * route.fan
        self.labels += [0] * (len(self.parents) - first)
        return batch.divide(columns, fans, branches, np.arange(first, len(self.parents)))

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


def _weight(batch: Batch) -> float:
    return float(len(batch.rows) if batch.weights is None else batch.weights.sum())


def grow(sample: Sample, rules: Rules) -> Node:
    return _Growth(sample, rules).run()
