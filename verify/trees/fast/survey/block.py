"""The entries of a run of nodes, side by side."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from verify.trees.fast.bounds import Array
from verify.trees.fast.survey.forest import Forest

PLACES = 1 << 15
"""About how many are worked on at once, which keeps them in the processor's cache."""


def ranges(starts: Array, sizes: Array) -> Array:
    """Each start's `size` numbers, one range after another."""
    return (starts - (sizes.cumsum() - sizes)).repeat(sizes) + np.arange(sizes.sum())


class Block:
    """A place is one entry at one node. As they stand, a node's left child's places come first."""

    def __init__(self, forest: Forest, nodes: Array) -> None:
        self.forest, self.nodes, self.sizes = forest, nodes, forest.sizes[nodes]
        self.lasts = self.sizes.cumsum() - 1
        self.starts = self.lasts + 1 - self.sizes
        entries = ranges(forest.starts[nodes], self.sizes)
        self.rows, self.targets = forest.rows.take(entries), forest.targets.take(entries)
        self.weights = forest.weights.take(entries)
        self.node_of = self.spread(np.arange(len(nodes)))
        self.rows_left = np.arange(1, len(entries) + 1) - self.spread(self.starts)
        """By place: the rows up to and including it."""
        self.rows_right = self.spread(self.sizes) - self.rows_left

    def spread(self, by_node: Array) -> Array:
        return by_node.repeat(self.sizes)

    def totals(self, by_place: Array) -> Array:
        return np.add.reduceat(by_place, self.starts)

    def running(self, ordered: Array, totals: Array) -> Array:
        """[order, place]: sums of integers that start afresh at each node, made in place."""
        ordered[:, self.starts[1:]] -= totals[:-1]
        return ordered.cumsum(axis=1, out=ordered)

    @cached_property
    def given_rows(self) -> Array:
        """By node: the rows that the tree sends left, which at a leaf is all."""
        left = self.forest.tree.left[self.nodes]
        return np.where(left < 0, self.sizes, self.forest.sizes[left])


def blocks(forest: Forest, nodes: Array) -> Iterator[Block]:
    through = forest.sizes[nodes].cumsum()
    for run in np.split(nodes, np.flatnonzero(np.diff((through - 1) // PLACES)) + 1):
        if len(run):
            yield Block(forest, run)
