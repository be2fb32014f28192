"""What the rules decide at the nodes of a given tree, proved for many nodes at a time."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from verify.exact import Exact
from verify.trees.bulk.batch import Batch
from verify.trees.bulk.contenders import UNSETTLED
from verify.trees.bulk.frame import Frame
from verify.trees.bulk.offers import Recipe, make_test
from verify.trees.bulk.outlook import Outlook, stops_early
from verify.trees.bulk.routes import Route, follow
from verify.trees.choosing import Candidate, Decision, Stop, counts_in_mean, early_stop, score_of
from verify.trees.progress import Progress
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.screening import decide_quickly
from verify.trees.splits import Test


class _Foreseen(Decision):
    """Equal in every field to what `decide` gives. The losers are scored only on demand."""

    _complete: Callable[[], Decision]

    def __init__(self, complete: Callable[[], Decision], **proved: object) -> None:
        vars(self).update(proved, _complete=complete)

    @cached_property
    def _whole(self) -> Decision:
        return self._complete()

    @cached_property
    def candidates(self) -> tuple[Candidate, ...]:
        return self._whole.candidates

    @cached_property
    def tied(self) -> tuple[Candidate, ...]:
        return self._whole.tied

    @cached_property
    def mean_gain(self) -> Exact | None:
        return self._whole.mean_gain


@dataclass(frozen=True)
class Foresight:
    """Why a node is a leaf, or else all its best splits, the winner first."""

    frame: Frame
    stop: Stop | None
    recipes: Sequence[Recipe] = ()
    cuts: int | None = None

    def decision(self, sample: Sample, depth: int, used: Collection[str]) -> Decision:
        rules = self.frame.rules

        def complete() -> Decision:
            return decide_quickly(sample, rules, depth, used)

        if stop := early_stop(sample, rules, depth):
            return Decision(stop)
        if self.stop:
            return _Foreseen(complete, stop=self.stop, winner=None)
        best = {}
        for position, recipes in groupby(self.recipes, key=lambda recipe: recipe[0]):
            splits = tuple(sample.split(make_test(self.frame, recipe)) for recipe in recipes)
            score = score_of(splits[0], rules, self.cuts)
            in_mean = counts_in_mean(sample, splits[0].column, rules)
            best[position] = Candidate(splits, score, cuts=self.cuts, in_mean=in_mean)
        tied = tuple(best[position] for position in sorted(best))
        return _Foreseen(complete, stop=None, tied=tied, winner=best[self.recipes[0][0]])


def foresee(
    root: Sample,
    rules: Rules,
    fork_of: Callable[[int], tuple[Test, Sequence[int]] | None],
    sample_of: Callable[[int], Sample],
) -> dict[int, Foresight]:
    """For the nodes at which the bounds settle it; not those that stop early, which is plain.

    The root is node 0. `fork_of` gives a node's test, which must have a branch for every value
    at the node, and its children.
    """
    frame, progress = Frame(root, rules), Progress()
    found: dict[int, Foresight] = {}
    pending = [Batch.of(frame)]
    whole = pending[0].load
    while pending:
        batch = pending.pop()
        further, load = [], batch.load
        if (going_on := ~stops_early(batch).surely).any():
            batch = batch.select(going_on)
            found |= _settled(batch, sample_of)
            forks = [fork_of(node) for node in batch.ids.tolist()]
            if inner := [fork for fork in forks if fork]:
                routes = [Route(test, root.table.position(test.column.name)) for test, _ in inner]
                ids = np.array([child for _, children in inner for child in children])
                below, _ = follow(batch.select(np.array(list(map(bool, forks)))), routes, ids)
                further = list(below.pieces())
        progress.advance((load - sum(piece.load for piece in further)) / whole)
        pending += further
    return found


def _settled(batch: Batch, sample_of: Callable[[int], Sample]) -> dict[int, Foresight]:
    outlook, ids = Outlook(batch), batch.ids.tolist()
    winners = outlook.contenders.winners(outlook.splits, lambda node: sample_of(ids[node]))
    found = {}
    for node in np.flatnonzero(outlook.leaf).tolist():
        found[ids[node]] = Foresight(batch.frame, outlook.why_leaf(node))
    for node in np.flatnonzero(winners != UNSETTLED).tolist():
        recipes = outlook.contenders.tied(node)
        cuts = int(outlook.lists.cuts[recipes[0][0], node]) or None
        found[ids[node]] = Foresight(batch.frame, None, recipes, cuts)
    return found
