"""Trees as arrays, with the training rows that reach each node."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from verify.trees.fast.bounds import Array


@dataclass(frozen=True, eq=False)
class FlatTree:
    """Two-way cuts in scikit-learn's layout: arrays by node, with the root first."""

    left: Array
    right: Array
    """-1 at a leaf."""
    feature: Array
    """A position in the table's attributes."""
    threshold: Array
    missing_left: Array

    @classmethod
    def joined(cls, trees: Sequence["FlatTree"]) -> tuple["FlatTree", Array]:
        """The nodes of all in one numbering, and the roots."""
        sizes = np.array([len(tree.left) for tree in trees])
        roots = sizes.cumsum() - sizes
        left, right, *tests = map(np.concatenate, zip(*map(_arrays, trees), strict=True))
        shift = np.where(left < 0, 0, roots.repeat(sizes))
        return cls(left + shift, right + shift, *tests), roots

    def leaves(self, values: Array, rows: Array | None = None, roots: Array | int = 0) -> Array:
        """Where these rows of `values[row, attribute]`, or all, end."""
        rows = np.arange(len(values)) if rows is None else rows
        ends = np.zeros(len(rows), np.intp) + roots
        children, has_missing = np.stack([self.right, self.left], axis=1), np.isnan(values).any()
        moving = np.flatnonzero(self.left[ends] >= 0)
        nodes, offsets = ends[moving], rows[moving] * values.shape[1]
        while len(moving):
            held = values.take(offsets + self.feature.take(nodes))
            goes_left = held <= self.threshold.take(nodes)
            if has_missing:
                goes_left |= np.isnan(held) & self.missing_left.take(nodes)
            nodes = children.take(2 * nodes + goes_left)
            if not (inner := self.left.take(nodes) >= 0).all():
                ends[moving] = nodes
                moving, nodes, offsets = moving[inner], nodes[inner], offsets[inner]
        return ends

    @cached_property
    def ends(self) -> Array:
        """By node: one past the rightmost leaf below it."""
        last = np.where(self.left < 0, np.arange(len(self.left)), self.right)
        while not np.array_equal(further := last[last], last):
            last = further
        return last + 1

    @cached_property
    def parents(self) -> Array:
        """A root is its own."""
        parents, inner = np.arange(len(self.left)), np.flatnonzero(self.left >= 0)
        parents[self.left[inner]] = parents[self.right[inner]] = inner
        return parents

    @property
    def is_preorder(self) -> bool:
        """Whether each subtree is numbered without a break, the left one first."""
        inner = np.flatnonzero(self.left >= 0)
        if (self.left[inner] != inner + 1).any() or (self.right[inner] <= inner).any():
            return False
        return bool((self.right[inner] == self.ends[inner + 1]).all())


def _arrays(tree: FlatTree) -> tuple[Array, ...]:
    return tree.left, tree.right, tree.feature, tree.threshold, tree.missing_left


@dataclass(frozen=True, eq=False)
class FittedTree:
    """A tree in preorder, with what it was grown from. Floats are within 4u of the exact."""

    tree: FlatTree
    rows: Array
    """Those of the table that weigh more than 0."""
    weights: Array | None
    targets: Array
    """For each of those rows: its class code, or its number."""


class Forest:
    """An entry is one row in one tree. In the order of their leaves, any node's are adjacent."""

    def __init__(
        self, values: Array, fits: Sequence[FittedTree], classes: int, whole: bool
    ) -> None:
        """`classes` is 0 for regression. `whole`: all weights are whole and total below 2**26."""
        self.classes, self.whole = classes, whole
        self.tree, self.roots = tree, roots = FlatTree.joined([fit.tree for fit in fits])
        rows = np.concatenate([fit.rows for fit in fits])
        leaves = tree.leaves(values, rows, roots.repeat([len(fit.rows) for fit in fits]))
        order = np.sort(leaves << 32 | np.arange(len(rows))) & 0xFFFFFFFF
        self.rows, self._leaves = rows[order], leaves[order]
        self.targets = np.concatenate([fit.targets for fit in fits])[order]
        self.weighted = any(fit.weights is not None for fit in fits)
        weights = [np.ones(len(fit.rows)) if fit.weights is None else fit.weights for fit in fits]
        self.weights = np.concatenate(weights)[order].astype(np.float64)
        before = np.append(0, np.bincount(leaves, minlength=len(tree.left)).cumsum())
        self.starts = before[:-1]
        self.sizes = before[tree.ends] - self.starts

    def __len__(self) -> int:
        return len(self.sizes)

    def rows_at(self, node: int) -> Array:
        return np.sort(self.rows[self.starts[node] : self.starts[node] + self.sizes[node]])

    def over(self, operation: Any, by_entry: Array) -> Array:
        """By node: a ufunc's reduction of its entries. It means nothing where there are none."""
        return _reduced(operation, by_entry, self.starts, self.starts + self.sizes)

    @cached_property
    def depths(self) -> Array:
        inner = np.flatnonzero(self.tree.left >= 0)
        opened, closed = (
            np.bincount(at, minlength=len(self) + 1) for at in (inner + 1, self.tree.ends[inner])
        )
        return (opened - closed).cumsum()[:-1]

    @cached_property
    def weight(self) -> Array:
        """By node; 1 where it has no rows, so that it can be divided by."""
        return np.where(self.sizes > 0, self.over(np.add, self.weights), 1)

    @cached_property
    def root_of(self) -> Array:
        return self.roots.repeat(np.diff(self.roots, append=len(self)))

    @cached_property
    def counts(self) -> Array:
        """[node, class]"""
        places = self._leaves * self.classes + self.targets
        at_leaves = np.bincount(places, self.weights, len(self) * self.classes)
        return _reduced(
            np.add, at_leaves.reshape(len(self), -1), np.arange(len(self)), self.tree.ends
        )

    @cached_property
    def least(self) -> Array:
        return self.over(np.minimum, self.targets)

    @cached_property
    def greatest(self) -> Array:
        return self.over(np.maximum, self.targets)

    @cached_property
    def magnitude(self) -> Array:
        """By node: the largest absolute target."""
        return np.maximum(self.greatest, -self.least)

    @cached_property
    def mean(self) -> Array:
        return self.over(np.add, self.weights * self.targets) / self.weight


def _reduced(operation: Any, items: Array, starts: Array, ends: Array) -> Array:
    # In preorder no range starts after the last has ended, so the stretches between cost nothing.
    edges = np.stack([starts, ends], axis=1).ravel()
    return operation.reduceat(np.concatenate([items, items[:1]]), edges)[::2]
