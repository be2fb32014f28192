"""The pruning that a rule set does by itself, on the training rows, after growth.

C4.5's pruning is decided on rough weights where they can tell, so that shared-out rows need not be
weighed exactly. A step's own figures are exact, and worked out on demand.
"""

from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from heapq import heappop, heappush
from itertools import chain
from typing import Literal, TypeAlias

from verify.errors import UndecidedError
from verify.exact import Exact, Interval, Rational, exact
from verify.trees import weight_bounds
from verify.trees.nodes import Node, Position, build
from verify.trees.pruning.error_based import LeafEstimate, leaf_estimate, point, rough_estimate
from verify.trees.pruning.reduced_error import collapse
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Test, branch_text
from verify.trees.splitter import majority, weighted_decrease
from verify.trees.weight_bounds import Rough

COLLAPSE_MARGIN = Fraction(1, 1000)
"""A subtree must lower the training errors by more than this."""
PRUNING_MARGIN = Fraction(1, 10)
"""The simpler tree wins unless its estimate is higher by more than this."""


@dataclass(frozen=True)
class CollapseStep:
    """Top down: training errors of a node of the grown tree as a leaf and as it was grown."""

    position: Position
    collapsed: bool
    _leaves: Set[Position] = field(repr=False)
    """The nodes that other rules had made leaves before."""

    @property
    def as_leaf(self) -> Rational:
        return _errors(self.position.sample)

    @cached_property
    def as_subtree(self) -> Rational:
        return _errors_below(self.position, self._leaves)


@dataclass(frozen=True)
class Estimate:
    """The estimated errors of one way to finish a node: the sum over its leaves."""

    _samples: tuple[Sample, ...] = field(repr=False)
    _confidence: Fraction
    roughly: Rough

    @classmethod
    def of(cls, samples: Iterable[Sample], rules: Rules) -> "Estimate":
        samples = tuple(samples)
        parts = (
            rough_estimate(
                weight_bounds.total(counts), weight_bounds.beside_largest(counts), rules.confidence
            )
            for counts in (sample.rough_counts for sample in samples)
        )
        return cls(samples, rules.confidence, weight_bounds.total(parts))

    @classmethod
    def total(cls, parts: list["Estimate"]) -> "Estimate":
        samples = tuple(chain.from_iterable(part._samples for part in parts))
        return cls(
            samples, parts[0]._confidence, weight_bounds.total(part.roughly for part in parts)
        )

    @cached_property
    def leaves(self) -> tuple[LeafEstimate, ...]:
        return tuple(leaf_estimate(s.weight, _errors(s), self._confidence) for s in self._samples)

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


@dataclass(frozen=True)
class LimitStep:
    """A node of the grown tree made a leaf by `max_leaves` or `ccp_alpha`."""

    position: Position
    rule: Literal["max_leaves", "ccp_alpha"]
    decrease: Exact
    """Weighted impurity that its split removes or, for `ccp_alpha`, its subtree per added leaf."""


Step: TypeAlias = CollapseStep | ErrorStep | LimitStep


@dataclass(frozen=True)
class Trimming:
    grown: Position
    steps: tuple[Step, ...]
    nodes: Node = field(repr=False)
    """What is left."""


def trims(rules: Rules) -> bool:
    return bool(rules.max_leaves or rules.ccp_alpha or rules.collapse or rules.error_pruning)


def trim(grown: Position) -> Trimming:
    rules = grown.rules
    steps: list[Step] = []
    leaves: set[Position] = set()
    if rules.max_leaves:
        steps += _limit_leaves(grown, rules.max_leaves, leaves)
    if rules.ccp_alpha:
        steps += _cost_complexity(grown, leaves)
    if rules.collapse:
        steps += _collapse(grown, leaves)
    if not rules.error_pruning:
        return Trimming(grown, tuple(steps), collapse(grown, leaves))
    root = _Draft.of(grown, leaves)
    steps += _prune_by_errors(root, rules)
    return Trimming(grown, tuple(steps), root.nodes(rules))


def _inner(root: Position, leaves: Set[Position]) -> Iterator[Position]:
    """Depth first. A node that is added to `leaves` when met is not entered."""
    pending = [root]
    while pending:
        position = pending.pop()
        if position.children and position not in leaves:
            yield position
            if position not in leaves:
                pending += reversed(position.children)


def _decrease(position: Position) -> Exact:
    return weighted_decrease(position.split, position.sample, position.rules)


def _limit_leaves(root: Position, most: int, leaves: set[Position]) -> Iterator[LimitStep]:
    order = {position: index for index, position in enumerate(root.walk())}
    frontier = [(-_decrease(root), 0, root)] if root.children else []
    size = 1
    while frontier:
        loss, _, position = heappop(frontier)
        if size + len(position.children) - 1 > most:
            leaves.add(position)
            yield LimitStep(position, "max_leaves", -loss)
            continue
        size += len(position.children) - 1
        for child in position.children:
            if child.children:
                heappush(frontier, (-_decrease(child), order[child], child))


def _cost_complexity(root: Position, leaves: set[Position]) -> Iterator[LimitStep]:
    """The smallest subtree of least cost, which is where weakest-link pruning ends."""
    kept: dict[Position, tuple[Exact, int]] = {}
    for position in reversed(list(_inner(root, leaves))):
        below = [kept.get(child, (exact(0), 1)) for child in position.children]
        removed = sum((part for part, _ in below), _decrease(position))
        size = sum(count for _, count in below)
        if removed > root.rules.ccp_alpha * (size - 1):
            kept[position] = removed, size
        else:
            leaves.add(position)
            yield LimitStep(position, "ccp_alpha", removed / (size - 1))


def _errors(sample: Sample) -> Rational:
    return sample.weight - max(sample.counts)


def _errors_below(top: Position, leaves: Set[Position]) -> Rational:
    below = (child for position in _inner(top, leaves) for child in position.children)
    return sum(_errors(end.sample) for end in below if end in leaves or not end.children)


def _collapse(root: Position, leaves: set[Position]) -> Iterator[CollapseStep]:
    def errors(position: Position) -> Rough:
        return weight_bounds.beside_largest(position.sample.rough_counts)

    below: dict[Position, Rough] = {}
    earlier = frozenset(leaves)
    for position in reversed(list(_inner(root, leaves))):
        below[position] = weight_bounds.total(below.get(c) or errors(c) for c in position.children)
    for position in _inner(root, leaves):
        collapsed = below[position].minus(errors(position)).at_least(-COLLAPSE_MARGIN)
        if collapsed is None:
            added = _errors_below(position, earlier) - _errors(position.sample)
            collapsed = added >= -COLLAPSE_MARGIN
        if collapsed:
            leaves.add(position)
        yield CollapseStep(position, collapsed, earlier)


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
        for position in _inner(root, leaves):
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
    counts = sample.rough_counts
    least = max(count.low for count in counts)
    rivals = [count.high >= least for count in counts]
    if sum(rivals) > 1 and not sample.surely_level(rivals):
        return majority(sample.counts, sample.table, rules)
    return majority(tuple(rivals), sample.table, rules)


def _prune_by_errors(root: _Draft, rules: Rules) -> Iterator[ErrorStep]:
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
    excess = weight_bounds.total(one.rough_counts).minus(weight_bounds.total(other.rough_counts))
    holds = excess.at_least(-rules.tolerance)
    return one.weight >= other.weight - rules.tolerance if holds is None else holds


def _no_worse(simpler: Estimate, other: Estimate, rules: Rules) -> bool:
    holds = other.roughly.minus(simpler.roughly).at_least(-PRUNING_MARGIN - rules.tolerance)
    if holds is not None:
        return holds
    excess = simpler.bounds - other.bounds - point(PRUNING_MARGIN + rules.tolerance)
    if excess.low <= 0 < excess.high:
        raise UndecidedError("two error estimates differ by the pruning margin to 20 digits")
    return excess.high <= 0
