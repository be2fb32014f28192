"""Pruning against held-out rows, before or after a split is made."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from verify.data.table import Case
from verify.exact import Rational
from verify.trees.nodes import Label, Position
from verify.trees.prediction import Evaluation, Labeller, evaluate, loss_of, visitors, whole_way
from verify.trees.progress import Progress

Method = Literal["pre", "post"]


@dataclass(frozen=True)
class _History:
    """A large tree has too many steps to keep every row's class at each, so changes are kept."""

    first: Evaluation
    changes: list[dict[int, Label]]

    def after(self, steps: int, more: dict[int, Label]) -> Evaluation:
        predicted = list(self.first.predicted)
        for change in (*self.changes[:steps], more):
            for index, label in change.items():
                predicted[index] = label
        return replace(self.first, predicted=tuple(predicted))


@dataclass(frozen=True, eq=False)
class PruningStep:
    """The whole tree's results with one node as a leaf and with it split."""

    position: Position
    split: bool
    """Whether the split stays."""
    _history: _History = field(repr=False)
    _earlier: int = field(repr=False)
    _if_leaf: dict[int, Label] = field(repr=False)
    _if_split: dict[int, Label] = field(repr=False)

    @cached_property
    def as_leaf(self) -> Evaluation:
        return self._history.after(self._earlier, self._if_leaf)

    @cached_property
    def as_split(self) -> Evaluation:
        return self._history.after(self._earlier, self._if_split)


@dataclass(frozen=True)
class Pruned:
    """Positions are those of the unpruned tree, so the lost branches can still be shown."""

    method: Method
    unpruned: Position
    steps: tuple[PruningStep, ...]
    collapsed: frozenset[Position]
    before: Evaluation
    after: Evaluation


def keeps_split(saved: Rational, method: Method, on_equal: bool) -> bool:
    """Zhou's rule: the tree changes only for a strict rise in accuracy, or fall in squared error.

    So at equal accuracy pre-pruning does not split and post-pruning does not prune. With
    `on_equal` the change is made there too. `saved` is the loss as a leaf less that as a split.
    """
    return saved > 0 if saved else on_equal == (method == "pre")


def prune(root: Position, cases: Iterable[Case], method: Method, on_equal: bool = False) -> Pruned:
    """Pre-pruning visits nodes depth first; post-pruning visits the deepest first."""
    before = evaluate(root, cases)
    cases, pre = before.cases, method == "pre"
    inner = [position for position in root.walk() if position.children]
    collapsed = set(inner if pre else ())
    history = _History(evaluate(root, cases, collapsed) if pre else before, [])
    predicted, labeller = list(history.first.predicted), Labeller(root, collapsed)
    passing, forks = visitors(root, cases), [whole_way(case, root) for case in cases]
    opened: set[Position | None] = {None}
    steps, progress = [], Progress()
    for position in inner if pre else sorted(inner, key=lambda p: -p.depth):
        progress.advance(1 / len(inner))
        if pre and position.parent not in opened:
            continue
        collapsed ^= {position}
        change: dict[int, Label] = {}
        gained: Rational = 0
        for index in passing[position]:
            case, fork = cases[index], forks[index]
            label = labeller.label(case, fork if fork.depth < position.depth else position)
            if label != predicted[index]:
                change[index] = label
                gained += loss_of(case, predicted[index]) - loss_of(case, label)
        split = keeps_split(gained if pre else -gained, method, on_equal)
        either = ({}, change) if pre else (change, {})
        steps.append(PruningStep(position, split, history, len(history.changes), *either))
        if split == pre:
            history.changes.append(change)
            for index, label in change.items():
                predicted[index] = label
        else:
            collapsed ^= {position}
        if split:
            opened.add(position)
    after = replace(before, predicted=tuple(predicted))
    return Pruned(method, root, tuple(steps), frozenset(collapsed), before, after)
