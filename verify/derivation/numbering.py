"""Node numbers, which the text and the pictures share, through every stage of pruning."""

from collections.abc import Iterator
from dataclasses import dataclass

from verify.errors import InputError, unknown_name
from verify.trees.nodes import Position
from verify.trees.pruning.error_based import ErrorStep
from verify.trees.splits import branch_text
from verify.trees.tree import Tree
from verify.wording import Message


def numbered(root: Position) -> dict[Position, int]:
    """Level by level, from 1."""
    order = [root]
    for position in order:
        order += position.children
    return {position: number for number, position in enumerate(order, 1)}


def before_validation(tree: Tree) -> Position:
    """The tree as the rules left it, before any pruning on validation rows."""
    if tree.selection:
        return tree.selection.path.grown
    return tree.pruning.unpruned if tree.pruning else tree.root


@dataclass(frozen=True)
class Numbering:
    """A tree as grown, and what pruning made of it."""

    grown: Position
    order: tuple[Position, ...]
    """The grown tree's nodes, by number."""
    numbers: dict[Position, int]
    """For the nodes of every stage. Pruning keeps the numbers, unless it raises a subtree."""
    base: Position
    """The last stage that the finished tree is a part of: `grown`, unless a subtree was raised."""
    collapsed: frozenset[Position]
    """The nodes of `base` that became leaves."""

    @classmethod
    def of(cls, tree: Tree) -> "Numbering":
        trimmed = before_validation(tree)
        grown = base = tree.trimming.grown if tree.trimming else trimmed
        numbers = numbered(grown)
        order = tuple(numbers)
        steps = tree.trimming.steps if tree.trimming else ()
        if any(isinstance(step, ErrorStep) and step.outcome == "raise" for step in steps):
            numbers |= numbered(base := trimmed)
        for later in (trimmed, tree.root):
            numbers |= {new: numbers[old] for old, new in _alike(base, later)}
        lost = (old for old, new in _alike(base, tree.root) if old.children and not new.children)
        return cls(grown, order, numbers, base, frozenset(lost))

    def find(self, name: int | str) -> Position:
        """A node of the grown tree by number, or by conditions such as `纹理=清晰,根蒂=稍蜷`."""
        if str(name).strip().isdecimal():
            if len(str(name)) > 18 or not 1 <= int(name) <= len(self.order):
                raise InputError(Message("derive.no such number", name=name, n=len(self.order)))
            return self.order[int(name) - 1]
        position, rest = self.grown, _bare(str(name))
        while rest and rest != "root":
            if not position.children:
                raise InputError(
                    Message("derive.below a leaf", name=name, path=", ".join(position.path()))
                )
            ways = {branch_text(position.test, c.branch): c for c in position.children}
            fits = [way for way in ways if (rest + ",").startswith(_bare(way) + ",")]
            if not fits:
                kind = Message("derive.branch of", n=self.numbers[position])
                raise unknown_name(kind, rest.partition(",")[0], ways)
            way = max(fits, key=len)
            position, rest = ways[way], rest[len(_bare(way)) + 1 :]
        return position


def _bare(conditions: str) -> str:
    return "".join(conditions.split()).replace("<=", "≤").replace("，", ",")


def _alike(whole: Position, part: Position) -> Iterator[tuple[Position, Position]]:
    """The nodes of a pruned tree, each after the node that it was."""
    pending = [(whole, part)]
    while pending:
        old, new = pending.pop()
        yield old, new
        pending += zip(old.children, new.children, strict=False)
