"""Best-first growth up to a number of leaves, as a pass over the whole tree."""

from collections.abc import Iterator
from heapq import heappop, heappush

from verify.exact import Exact
from verify.trees.nodes import Position
from verify.trees.splitter import weighted_decrease


def _decrease(position: Position) -> Exact:
    return weighted_decrease(position.split, position.sample, position.rules)


def unreached(root: Position, most: int, leaves: set[Position]) -> Iterator[tuple[Position, Exact]]:
    """The nodes that stay leaves, each with the weighted decrease that it would have given."""
    order = {position: index for index, position in enumerate(root.walk())}
    frontier = [(-_decrease(root), 0, root)] if root.children else []
    size = 1
    while frontier:
        loss, _, position = heappop(frontier)
        if size + len(position.children) - 1 > most:
            leaves.add(position)
            yield position, -loss
            continue
        size += len(position.children) - 1
        for child in position.children:
            if child.children:
                heappush(frontier, (-_decrease(child), order[child], child))
