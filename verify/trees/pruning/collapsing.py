"""C4.5's first pass: a subtree that does not lower the training errors becomes a leaf."""

from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from verify.exact import Rational
from verify.trees import weight_bounds
from verify.trees.nodes import Position
from verify.trees.pruning.subtrees import inner_nodes, leaves_of
from verify.trees.statistics import misclassified
from verify.trees.weight_bounds import WeightBounds

COLLAPSE_MARGIN = Fraction(1, 1000)
"""A subtree must lower the training errors by more than this."""


@dataclass(frozen=True)
class CollapseStep:
    """Top down: training errors of a node of the grown tree as a leaf and as it was grown."""

    position: Position
    collapsed: bool
    _leaves: Set[Position] = field(repr=False)
    """The nodes that other rules had made leaves before."""

    @property
    def as_leaf(self) -> Rational:
        return misclassified(self.position.sample.counts)

    @cached_property
    def as_subtree(self) -> Rational:
        return _errors_below(self.position, self._leaves)


def _errors_below(top: Position, leaves: Set[Position]) -> Rational:
    return sum(misclassified(end.sample.counts) for end in leaves_of(top, leaves))


def collapse_idle(root: Position, leaves: set[Position]) -> Iterator[CollapseStep]:
    def errors(position: Position) -> WeightBounds:
        return weight_bounds.beside_largest(position.sample.count_bounds)

    below: dict[Position, WeightBounds] = {}
    earlier = frozenset(leaves)
    for position in reversed(list(inner_nodes(root, leaves))):
        below[position] = weight_bounds.total(below.get(c) or errors(c) for c in position.children)
    for position in inner_nodes(root, leaves):
        collapsed = below[position].minus(errors(position)).at_least(-COLLAPSE_MARGIN)
        if collapsed is None:
            added = _errors_below(position, earlier) - misclassified(position.sample.counts)
            collapsed = added >= -COLLAPSE_MARGIN
        if collapsed:
            leaves.add(position)
        yield CollapseStep(position, collapsed, earlier)
