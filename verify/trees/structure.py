"""A tree's bare structure: tests and labels, without rows."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from verify.trees.splits import Test

_Seed = TypeVar("_Seed")


@dataclass(frozen=True, eq=False, slots=True)
class Node:
    label: int
    """A code of the table's class. In regression it is 0, and `Position.label` has the value."""
    test: Test | None = None
    children: tuple["Node", ...] = field(default=(), repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickled and copied as a flat list, since both would otherwise recurse at each level.
        flat, pending = [], [self]
        while pending:
            node = pending.pop()
            flat.append((node.label, node.test, len(node.children)))
            pending += reversed(node.children)
        return _assemble, (flat,)


def _assemble(flat: list[tuple[int, Test | None, int]]) -> Node:
    """From each node's label, test and number of children, depth first."""
    built: list[Node] = []
    for label, test, size in reversed(flat):
        built.append(Node(label, test, tuple([built.pop() for _ in range(size)]) if size else ()))
    return built[0]


def build(seed: _Seed, expand: Callable[[_Seed], tuple[int, Test | None, list[_Seed]]]) -> Node:
    """A tree of any depth. `expand` gives a seed's label, test and the seeds of its children."""
    expanded = []
    pending = [seed]
    while pending:
        label, test, seeds = expand(pending.pop())
        expanded.append((label, test, len(seeds)))
        pending += reversed(seeds)
    return _assemble(expanded)
