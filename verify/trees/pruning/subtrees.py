"""A pruned tree as the grown one with a set of its nodes made leaves."""

from collections.abc import Container, Iterator

from verify.trees.nodes import Position
from verify.trees.splits import Test
from verify.trees.structure import Node, build


def inner_nodes(root: Position, collapsed: Container[Position] = ()) -> Iterator[Position]:
    """Depth first. A node that is added to `collapsed` when met is not entered."""
    pending = [root]
    while pending:
        position = pending.pop()
        if position.children and position not in collapsed:
            yield position
            if position not in collapsed:
                pending += reversed(position.children)


def leaves_of(root: Position, collapsed: Container[Position] = ()) -> Iterator[Position]:
    """From left to right."""
    pending = [root]
    while pending:
        position = pending.pop()
        if position.children and position not in collapsed:
            pending += reversed(position.children)
        else:
            yield position


def collapse(root: Position, collapsed: Container[Position]) -> Node:
    """The tree with these nodes made leaves."""

    def expand(position: Position) -> tuple[int, Test | None, list[Position]]:
        if position in collapsed:
            return position.node.label, None, []
        return position.node.label, position.node.test, list(position.children)

    return build(root, expand)
