"""What a fast path has proved of the decision at one node."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import TypeAlias

from verify.exact import Exact
from verify.trees.fast.one_node import decide_quickly
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Test
from verify.trees.splitter import Candidate, Decision, Stop, counts_in_mean, early_stop, score_of

ForkOf: TypeAlias = Callable[[int], tuple[Test, Sequence[int]] | None]
"""A given tree, whose root is node 0: an inner node's test and children. The test has a branch for
every value at the node."""


class _Unscored(Candidate):
    """Scored on demand: a split that is known to win needs no score."""

    _rules: Rules

    def __init__(self, rules: Rules, **proved: object) -> None:
        vars(self).update(proved, _rules=rules)

    @cached_property
    def score(self) -> Exact:
        return score_of(self.split, self._rules, self.cuts)


class _Proved(Decision):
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
class BestSplits:
    """Why a node is a leaf, or else all its best splits, the winner first."""

    rules: Rules
    stop: Stop | None
    tests: Sequence[Test] = ()
    cuts: int | None = None
    """As in `Candidate`."""

    def decision(self, sample: Sample, depth: int, used: Collection[str]) -> Decision:
        rules = self.rules

        def complete() -> Decision:
            return decide_quickly(sample, rules, depth, used)

        if self.stop:
            stop = early_stop(sample, rules, depth) or self.stop
            return _Proved(complete, stop=stop, winner=None)
        best = []
        for column, tests in groupby(self.tests, key=lambda test: test.column):
            splits, in_mean = tuple(map(sample.split, tests)), counts_in_mean(sample, column, rules)
            best.append(_Unscored(rules, splits=splits, cuts=self.cuts, in_mean=in_mean))
        tied = sorted(best, key=lambda candidate: sample.table.position(candidate.attribute))
        return _Proved(complete, stop=None, tied=tuple(tied), winner=best[0])
