"""What a drawing of a tree shows, in any format."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from verify.data.table import Case
from verify.trees.nodes import Position
from verify.trees.prediction import classify
from verify.trees.splits import Test
from verify.trees.statistics import Moments, Statistics

MAX_WEIGHT_BITS = 2000


@dataclass(frozen=True)
class DrawnNode:
    """A node, with the branch that leads to it."""

    number: int
    parent: int | None
    """An index into the picture's nodes."""
    above: Test | None
    branch: int
    test: Test | None
    label: int | None
    """None for an empty leaf, under rules that give it no class."""
    statistics: Statistics | None
    """None where shared-out weights have too many digits to be worth working out."""
    state: Literal["kept", "collapsed", "pruned"] = "kept"
    """Pruning made a collapsed node a leaf, and took away the pruned nodes below it."""
    on_path: bool = False
    value: Fraction | None = None
    """What it predicts, in regression."""
    hidden: int = 0
    """How many nodes below it are not drawn."""

    @property
    def is_leaf(self) -> bool:
        return self.test is None or self.state == "collapsed"


@dataclass(frozen=True)
class Picture:
    nodes: tuple[DrawnNode, ...]
    """Level by level, so a parent comes before its children."""
    classes: tuple[str, ...]
    target: str
    places: int = 3

    @property
    def hidden(self) -> int:
        return sum(shape.hidden for shape in self.nodes)

    def children(self) -> list[list[int]]:
        below: list[list[int]] = [[] for _ in self.nodes]
        for index, shape in enumerate(self.nodes):
            if shape.parent is not None:
                below[shape.parent].append(index)
        return below


def picture(
    root: Position,
    numbers: Mapping[Position, int],
    *,
    collapsed: Container[Position] = (),
    case: Case | None = None,
    most: int | None = None,
    places: int = 3,
    whole: bool = True,
) -> Picture:
    """The top of the tree, up to `most` nodes, or twice that to follow the way of `case`.

    A node's children are drawn all or none. Unless `whole`, what was pruned is not drawn.
    """
    arrivals = classify(root, case, collapsed).arrivals if case else ()
    path = {position for arrival in arrivals for position in arrival.position.lineage()}
    shapes: list[DrawnNode] = []
    regression = root.rules.scoring.regression
    order: list[tuple[Position, int | None]] = [(root, None)]
    for index, (position, parent) in enumerate(order):
        children = position.children if whole or position not in collapsed else ()
        room = None if most is None else most * (2 if position in path else 1)
        fits = room is None or len(order) + len(children) <= room
        if fits:
            order += [(child, index) for child in children]
        lost = parent is not None and shapes[parent].state != "kept"
        labelled = bool(position.sample.rows) or root.rules.label_empty
        statistics = _statistics(position) if parent is None or shapes[parent].statistics else None
        shape = DrawnNode(
            numbers[position],
            parent,
            position.parent.test if position.parent else None,
            position.branch,
            position.node.test if children else None,
            position.node.label if labelled and not regression else None,
            statistics,
            "pruned" if lost else "collapsed" if children and position in collapsed else "kept",
            position in path,
            Fraction(position.label) if regression and labelled and statistics else None,
            0 if fits else sum(1 for _ in position.walk()) - 1,
        )
        shapes.append(shape)
    target = root.sample.table.target
    return Picture(tuple(shapes), () if regression else tuple(target.values), target.name, places)


def _statistics(position: Position) -> Statistics | None:
    """A parent with long weights is not gone into: its children's would be twice as long."""
    above = position.parent.sample.statistics if position.parent else ()
    weights = (above.weight, above.total) if isinstance(above, Moments) else above
    if any(weight.denominator.bit_length() > MAX_WEIGHT_BITS for weight in weights):
        return None
    return position.sample.statistics
