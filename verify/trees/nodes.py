"""A tree's bare structure, and positions in it, which work out rows and scores on demand."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from verify.trees.choosing import Decision
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.screening import decide_quickly
from verify.trees.splits import Split, Test, branch_text

_Seed = TypeVar("_Seed")


@dataclass(frozen=True, eq=False, slots=True)
class Node:
    label: int
    """A code of the table's class."""
    test: Test | None = None
    children: tuple["Node", ...] = field(default=(), repr=False)


def build(seed: _Seed, expand: Callable[[_Seed], tuple[int, Test | None, list[_Seed]]]) -> Node:
    """A tree of any depth. `expand` gives a seed's label, test and the seeds of its children."""
    expanded = []
    pending = [seed]
    while pending:
        label, test, seeds = expand(pending.pop())
        expanded.append((label, test, len(seeds)))
        pending += reversed(seeds)
    built: list[Node] = []
    for label, test, size in reversed(expanded):
        built.append(Node(label, test, tuple(built.pop() for _ in range(size))))
    return built[0]


class Position:
    """A node in its place. The same node always has the same position object."""

    def __init__(
        self, node: Node, rules: Rules, origin: "Sample | Position", branch: int = 0
    ) -> None:
        self.node, self.rules, self.branch = node, rules, branch
        self.parent = origin if isinstance(origin, Position) else None
        self._sample = origin if isinstance(origin, Sample) else None
        self.depth: int = self.parent.depth + 1 if self.parent else 0

    @cached_property
    def children(self) -> tuple["Position", ...]:
        return tuple(Position(n, self.rules, self, i) for i, n in enumerate(self.node.children))

    def lineage(self) -> list["Position"]:
        """The positions from the root down to this one."""
        line = [self]
        while parent := line[-1].parent:
            line.append(parent)
        return line[::-1]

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
            for above in self.lineage()[:-1]:
                if above.children[0]._sample is None:
                    parts = above.sample.divide(above.test)
                    for child, part in reversed(list(zip(above.children, parts, strict=True))):
                        child._sample = part
        assert self._sample is not None
        return self._sample

    @cached_property
    def split(self) -> Split:
        """What this node's own test does to its rows."""
        return self.sample.split(self.test)

    @cached_property
    def decision(self) -> Decision:
        """What the rules would do with this node's rows, whatever the tree did."""
        used = {test.column.name for test, _ in self.steps()}
        return decide_quickly(self.sample, self.rules, self.depth, used)

    def walk(self) -> Iterator["Position"]:
        """This position and all below it, depth first."""
        pending = [self]
        while pending:
            position = pending.pop()
            yield position
            pending += reversed(position.children)
