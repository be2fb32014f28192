"""C4.5's error-based pruning with subtree raising, as Weka does it.

It is decided on bounds of the weights where they can tell, so that shared-out rows need not be
weighed exactly. A step's own figures are exact, and worked out on demand.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import Literal

from verify.errors import UndecidedError
from verify.exact import Interval
from verify.trees import weight_bounds
from verify.trees.nodes import Position
from verify.trees.pruning.confidence import (
    LeafEstimate,
    estimate_bounds,
    leaf_estimate,
    point,
)
from verify.trees.pruning.subtrees import inner_nodes
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Test, branch_text
from verify.trees.splitter import majority
from verify.trees.statistics import misclassified
from verify.trees.structure import Node, build
from verify.trees.weight_bounds import WeightBounds
from verify.wording import Message

PRUNING_MARGIN = Fraction(1, 10)
"""The simpler tree wins unless its estimate is higher by more than this."""


@dataclass(frozen=True)
class Estimate:
    """The estimated errors of one way to finish a node: the sum over its leaves."""

    _samples: tuple[Sample, ...] = field(repr=False)
    _rules: Rules = field(repr=False)
    enclosure: WeightBounds

    @classmethod
    def of(cls, samples: Iterable[Sample], rules: Rules) -> "Estimate":
        samples = tuple(samples)
        parts = (
            estimate_bounds(
                weight_bounds.total(counts),
                weight_bounds.beside_largest(counts),
                rules.confidence,
                rules.z,
            )
            for counts in (sample.count_bounds for sample in samples)
        )
        return cls(samples, rules, weight_bounds.total(parts))

    @classmethod
    def total(cls, parts: list["Estimate"]) -> "Estimate":
        samples = tuple(chain.from_iterable(part._samples for part in parts))
        return cls(samples, parts[0]._rules, weight_bounds.total(part.enclosure for part in parts))

    @cached_property
    def leaves(self) -> tuple[LeafEstimate, ...]:
        return tuple(
            leaf_estimate(s.weight, misclassified(s.counts), self._rules.confidence, self._rules.z)
            for s in self._samples
        )

    @cached_property
    def bounds(self) -> Interval:
        return sum((leaf.bounds for leaf in self.leaves), point(0))


@dataclass(frozen=True)
class ErrorStep:
    """Bottom up: one node as a leaf, as it stands, and replaced by its heaviest branch."""

    position: Position
    """Where this test stood in the grown tree. Raising moves it, and gives it more rows."""
    path: tuple[str, ...]
    """Where it stands now."""
    sample: Sample
    as_leaf: Estimate
    as_subtree: Estimate
    heaviest: int
    as_raised: Estimate | None
    """The heaviest branch's subtree on all the node's rows; None without subtree raising."""
    outcome: Literal["keep", "leaf", "raise"]
    """After "raise" the nodes of the raised subtree are weighed again."""


def prune_by_errors(grown: Position, leaves: set[Position]) -> tuple[list[ErrorStep], Node]:
    """The steps, and the tree that they leave. `leaves` were made so by earlier passes."""
    root = _Draft.of(grown, leaves)
    steps = list(_steps(root, grown.rules))
    return steps, root.nodes(grown.rules)


@dataclass(eq=False)
class _Draft:
    """A node while it is pruned: its subtree and its rows can both change."""

    origin: Position
    sample: Sample
    children: list["_Draft"]
    settled: Estimate | None = None
    """Of its subtree, once that is pruned."""

    @classmethod
    def of(cls, root: Position, leaves: set[Position]) -> "_Draft":
        drafts = {root: cls(root, root.sample, [])}
        for position in inner_nodes(root, leaves):
            for child in position.children:
                drafts[child] = cls(child, child.sample, [])
                drafts[position].children.append(drafts[child])
        return drafts[root]

    def spread(self, sample: Sample) -> Iterator[tuple["_Draft", Sample]]:
        """This node and all below it, with the rows that they would get from `sample`."""
        pending = [(self, sample)]
        while pending:
            draft, rows = pending.pop()
            yield draft, rows
            if draft.children:
                parts = rows.divide(draft.origin.test)
                pending += reversed(list(zip(draft.children, parts, strict=True)))

    def estimate(self, rules: Rules, sample: Sample) -> Estimate:
        return Estimate.of((rows for end, rows in self.spread(sample) if not end.children), rules)

    def nodes(self, rules: Rules) -> Node:
        def expand(seed: tuple[_Draft, int]) -> tuple[int, Test | None, list[tuple[_Draft, int]]]:
            draft, label = seed
            if draft.sample.rows:
                label = _label(draft.sample, rules)
            test = draft.origin.test if draft.children else None
            return label, test, [(child, label) for child in draft.children]

        return build((self, self.origin.node.label), expand)


def _label(sample: Sample, rules: Rules) -> int:
    counts = sample.count_bounds
    least = max(count.low for count in counts)
    rivals = [count.high >= least for count in counts]
    if sum(rivals) > 1 and not sample.surely_level(rivals):
        return majority(sample.counts, sample.table, rules)
    return majority(tuple(rivals), sample.table, rules)


def _steps(root: _Draft, rules: Rules) -> Iterator[ErrorStep]:
    pending: list[tuple[_Draft, tuple[str, ...], bool]] = [(root, (), False)]
    while pending:
        draft, path, ready = pending.pop()
        if not draft.children:
            draft.settled = Estimate.of([draft.sample], rules)
            continue
        if not ready:
            pending.append((draft, path, True))
            for branch, child in reversed(list(enumerate(draft.children))):
                pending.append((child, (*path, branch_text(draft.origin.test, branch)), False))
            continue
        yield (step := _weigh(draft, path, rules))
        draft.settled = step.as_subtree
        if step.outcome == "leaf":
            draft.children, draft.settled = [], step.as_leaf
        elif step.outcome == "raise":
            raised = draft.children[step.heaviest]
            draft.origin, draft.children = raised.origin, raised.children
            for below, rows in draft.spread(draft.sample):
                below.sample = rows
            pending.append((draft, path, False))


def _weigh(draft: _Draft, path: tuple[str, ...], rules: Rules) -> ErrorStep:
    heaviest = 0
    for branch, child in enumerate(draft.children):
        if not branch or _no_lighter(child.sample, draft.children[heaviest].sample, rules):
            heaviest = branch  # the last of equals
    leaf = Estimate.of([draft.sample], rules)
    subtree = Estimate.total([child.settled for child in draft.children if child.settled])
    raised = None
    if rules.subtree_raising:
        raised = draft.children[heaviest].estimate(rules, draft.sample)
    outcome: Literal["keep", "leaf", "raise"] = "keep"
    if _no_worse(leaf, subtree, rules) and (not raised or _no_worse(leaf, raised, rules)):
        outcome = "leaf"
    elif raised and _no_worse(raised, subtree, rules):
        outcome = "raise"
    return ErrorStep(draft.origin, path, draft.sample, leaf, subtree, heaviest, raised, outcome)


def _no_lighter(one: Sample, other: Sample, rules: Rules) -> bool:
    excess = weight_bounds.total(one.count_bounds).minus(weight_bounds.total(other.count_bounds))
    holds = excess.at_least(-rules.tolerance)
    return one.weight >= other.weight - rules.tolerance if holds is None else holds


def _no_worse(simpler: Estimate, other: Estimate, rules: Rules) -> bool:
    holds = other.enclosure.minus(simpler.enclosure).at_least(-PRUNING_MARGIN - rules.tolerance)
    if holds is not None:
        return holds
    excess = simpler.bounds - other.bounds - point(PRUNING_MARGIN + rules.tolerance)
    if excess.low <= 0 < excess.high:
        raise UndecidedError(Message("pruning.undecided"))
    return excess.high <= 0
