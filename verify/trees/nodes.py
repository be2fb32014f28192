"""Nodes in their places in a tree, which work out rows and scores on demand."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

from verify.data.table import Table
from verify.trees.fast import decide_quickly
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Split, Test, branch_text
from verify.trees.splitter import Decision
from verify.trees.structure import Node

Label: TypeAlias = str | Fraction
"""A class or, in regression, a number."""


class Position:
    """A node in its place. The same node always has the same position object."""

    def __init__(
        self, node: Node, rules: Rules, origin: "Sample | Position", branch: int = 0
    ) -> None:
        self.node, self.rules, self.branch = node, rules, branch
        self.parent = origin if isinstance(origin, Position) else None
        self._sample = origin if isinstance(origin, Sample) else None
        self.table: Table = origin.table
        self.depth: int = self.parent.depth + 1 if self.parent else 0

    def __repr__(self) -> str:
        return f"<Position {', '.join(self.path()) or 'root'}>"

    def __reduce__(self) -> tuple[Any, ...]:
        if self.parent is None:
            return Position, (self.node, self.rules, self._sample)
        root, *below = self.lineage()
        return Position.descend, (root, [position.branch for position in below])

    @cached_property
    def children(self) -> tuple["Position", ...]:
        made = tuple(Position(n, self.rules, self, i) for i, n in enumerate(self.node.children))
        # Of two threads that get here at once, both must end with the same positions.
        kept: tuple[Position, ...] = vars(self).setdefault("children", made)
        return kept

    def lineage(self) -> list["Position"]:
        """The positions from the root down to this one."""
        line = [self]
        while parent := line[-1].parent:
            line.append(parent)
        return line[::-1]

    def descend(self, branches: Iterable[int]) -> "Position":
        position = self
        for branch in branches:
            position = position.children[branch]
        return position

    def steps(self) -> list[tuple[Test, int]]:
        """The tests passed on the way here, each with the branch taken."""
        return [(p.parent.test, p.branch) for p in self.lineage() if p.parent]

    def path(self) -> tuple[str, ...]:
        return tuple(branch_text(test, branch) for test, branch in self.steps())

    @property
    def test(self) -> Test:
        assert self.node.test, "a leaf has no test"
        return self.node.test

    @property
    def sample(self) -> Sample:
        if self._sample is None:
            line = [self]
            while line[-1]._sample is None and (parent := line[-1].parent):
                line.append(parent)
            for above in reversed(line[1:]):
                parts = above.sample.divide(above.test)
                for child, part in zip(above.children, parts, strict=True):
                    child._sample = part
        assert self._sample is not None
        return self._sample

    @property
    def rows_or_parents(self) -> Sample:
        """The rows that label it: an empty node takes those of the nearest above that has any."""
        position = self
        while not position.sample.rows and position.parent:
            position = position.parent
        return position.sample

    @cached_property
    def label(self) -> Label:
        """What it predicts as a leaf."""
        if self.rules.scoring.regression:
            return Fraction(self.rules.scoring.leaf_value(self.rows_or_parents.statistics))
        return self.table.target.values[self.node.label]

    @cached_property
    def split(self) -> Split:
        """What this node's own test does to its rows."""
        return self.sample.split(self.test)

    @cached_property
    def decision(self) -> Decision:
        """What the rules would do with this node's rows, whatever the tree did."""
        steps = () if self.rules.reuse_continuous else self.steps()
        used = {test.column.name for test, _ in steps}
        return decide_quickly(self.sample, self.rules, self.depth, used)

    def walk(self) -> Iterator["Position"]:
        """This position and all below it, depth first."""
        pending = [self]
        while pending:
            position = pending.pop()
            yield position
            pending += reversed(position.children)
