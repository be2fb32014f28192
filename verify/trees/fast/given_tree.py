"""What the rules decide at the nodes of a given tree, proved for many nodes at a time."""

from collections.abc import Callable

import numpy as np

from verify.trees.fast.batch import Batch
from verify.trees.fast.best_splits import BestSplits, ForkOf
from verify.trees.fast.candidates import make_test
from verify.trees.fast.contenders import UNSETTLED
from verify.trees.fast.frame import Frame
from verify.trees.fast.routes import Route, follow
from verify.trees.fast.splitter import BatchSplitter, stops_early
from verify.trees.progress import Progress
from verify.trees.rules import Rules
from verify.trees.sample import Sample


def best_splits(
    root: Sample,
    rules: Rules,
    fork_of: ForkOf,
    sample_of: Callable[[int], Sample],
) -> dict[int, BestSplits]:
    frame, progress = Frame(root, rules), Progress()
    found: dict[int, BestSplits] = {}
    pending = [Batch.of(frame)]
    whole = pending[0].load
    while pending:
        batch = pending.pop()
        further, load = [], batch.load
        if (going_on := ~stops_early(batch).surely).any():
            batch = batch.select(going_on)
            for _, part in batch.by_classes():
                found |= _settled(part, sample_of)
            forks = [fork_of(node) for node in batch.ids.tolist()]
            if inner := [fork for fork in forks if fork]:
                routes = [Route(test, root.table.position(test.column.name)) for test, _ in inner]
                ids = np.array([child for _, children in inner for child in children])
                below, _ = follow(batch.select(np.array(list(map(bool, forks)))), routes, ids)
                further = list(below.pieces())
        progress.advance((load - sum(piece.load for piece in further)) / whole)
        pending += further
    return found


def _settled(batch: Batch, sample_of: Callable[[int], Sample]) -> dict[int, BestSplits]:
    splitter, ids, frame = BatchSplitter(batch), batch.ids.tolist(), batch.frame
    winners = splitter.contenders.winners(splitter.splits, lambda node: sample_of(ids[node]))
    found = {}
    for node in np.flatnonzero(splitter.leaf).tolist():
        found[ids[node]] = BestSplits(frame.rules, splitter.why_leaf(node))
    for node in np.flatnonzero(winners != UNSETTLED).tolist():
        recipes = splitter.contenders.tied(node)
        cuts = int(splitter.lists.cuts[recipes[0][0], node]) or None
        found[ids[node]] = BestSplits(
            frame.rules, None, [make_test(frame, r) for r in recipes], cuts
        )
    return found
