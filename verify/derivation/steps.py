"""The record of a derivation. Every format renders this, and nothing but this."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import Generic, Literal, TypeVar

from verify.data.table import Case
from verify.derivation.fit import Fit
from verify.derivation.if_then import IfThen
from verify.derivation.numbering import Numbering
from verify.derivation.presentation import Presentation
from verify.exact import Exact, Rational
from verify.trees.criteria.base import MAX_VALUES_WRITTEN
from verify.trees.nodes import Position
from verify.trees.prediction import Evaluation, Prediction
from verify.trees.pruning import passes
from verify.trees.pruning.cost_complexity import Link, PruningPath, Subtree
from verify.trees.pruning.reduced_error import PruningStep
from verify.trees.quantities import Quantity
from verify.trees.splits import Cut, Split
from verify.trees.splitter import Candidate, Stop
from verify.trees.statistics import Moments, Statistics, weight_of
from verify.trees.terms import Working
from verify.trees.tree import Tree

_T = TypeVar("_T")


@dataclass(frozen=True)
class Some(Generic[_T]):
    """The items that are shown, out of `total`."""

    shown: tuple[_T, ...] = ()
    total: int = 0

    @classmethod
    def first(cls, items: Iterable[_T], most: int, total: int) -> "Some[_T]":
        return cls(tuple(islice(items, most)), total)

    @property
    def left_out(self) -> int:
        return self.total - len(self.shown)

    def __iter__(self) -> Iterator[_T]:
        return iter(self.shown)

    def __bool__(self) -> bool:
        return self.total > 0


@dataclass(frozen=True)
class Group:
    """The rows at a node or in a branch."""

    rows: Some[tuple[str, Rational]]
    """Each row's id and weight."""
    statistics: Statistics
    values: tuple[Rational, ...] = ()
    """In regression, the targets of the rows shown."""
    leaf: Working | None = None
    """In regression, what a leaf of these rows predicts."""

    @property
    def weight(self) -> Rational:
        return weight_of(self.statistics)

    @property
    def terms(self) -> int:
        """In the formula of their impurity: one for each class present, or for each row."""
        if isinstance(self.statistics, Moments):
            return 1 if self.rows.total > MAX_VALUES_WRITTEN else self.rows.total
        return sum(map(bool, self.statistics))

    @property
    def is_weighted(self) -> bool:
        """Whether some row does not count as one."""
        return self.weight != self.rows.total or any(weight != 1 for _, weight in self.rows)


@dataclass(frozen=True)
class SplitWorking:
    """The calculation of one split's score."""

    known: Group | None
    """The rows that have a value, if some have none."""
    branches: tuple[Group, ...]
    workings: tuple[Working, ...]
    """Each after those that it uses."""


@dataclass(frozen=True)
class Alternative:
    """One of an attribute's thresholds or groupings."""

    split: Split
    impurities: tuple[Exact, ...]
    quantity: Quantity
    score: Exact
    best: bool
    working: Working | None = None
    """Of the score, where rounded terms are to be carried through it."""


@dataclass(frozen=True)
class AttributeStep:
    candidate: Candidate
    measures: tuple[Working, ...]
    """Its line in the table of candidates."""
    rejected: bool = False
    """The MDL correction leaves it no gain, so it is no candidate after all."""
    alternatives: Some[Alternative] = Some()
    curve: tuple[tuple[Fraction, Exact], ...] = ()
    """The score at each threshold, or at evenly spaced ones and the best."""
    side_weight: Rational = 0
    """What two of its branches had to hold."""
    routes_missing: bool = False
    """Rows with a missing value are here, and each split sends them whole to one side."""
    values: tuple[str, ...] = ()
    """A continuous attribute's values here, in order, if they are few."""
    ranking: tuple[tuple[str, Fraction], ...] = ()
    """A nominal attribute's values with their means, where only cuts in that order are tried."""
    working: SplitWorking | None = None

    def score(self, quantity: Quantity) -> Working:
        """The one that counts: the corrected one, if there is a correction."""
        return [measure for measure in self.measures if measure.quantity is quantity][-1]

    @property
    def is_binary(self) -> bool:
        """Whether its split is one of several two-way splits that the attribute might offer."""
        test = self.candidate.split.test
        return isinstance(test, Cut) or not test.multiway


@dataclass(frozen=True)
class ForcedStep:
    attribute: AttributeStep
    is_own: bool
    """The split is not the one that its attribute offers, so it has a calculation of its own."""


Detail = Literal["worked", "tables", "brief"]
"""Calculations and tables; tables only; or of the tables of thresholds only the winner's."""
Obstacle = Literal["one-value", "no-values", "sizes", "gap"]


@dataclass(frozen=True)
class NodeSummary:
    number: int
    position: Position
    group: Group
    stop: Stop | None
    """Why it is a leaf, if it is one."""
    tied_labels: tuple[int, ...]
    """The classes that share the majority, if several do."""
    spread: Working | None = None
    """What is small enough to make it a leaf, if that is why it is one."""


@dataclass(frozen=True)
class NodeStep:
    summary: NodeSummary
    impurity: Working | None = None
    detail: Detail = "worked"
    attributes: Some[AttributeStep] = Some()
    obstacles: tuple[tuple[str, Obstacle], ...] = ()
    """The attributes that are not used above and still offer no split."""
    ranked_by: Quantity = Quantity.GAIN
    mean_gain: Working | None = None
    shared_rows: Some[str] = Some()
    """The rows that lack a value of the chosen attribute, and go down every branch."""
    children: Some[NodeSummary] = Some()
    forced: ForcedStep | None = None

    @property
    def worked(self) -> bool:
        return self.detail == "worked"


@dataclass(frozen=True)
class Visit:
    """A classified row, or a share of it, at one node."""

    position: Position
    onward: tuple[tuple[Position, Rational], ...]
    """The children that it goes on to, each with the share of the whole row that gets there."""


@dataclass(frozen=True)
class Classification:
    case: Case
    prediction: Prediction
    visits: Some[Visit]
    votes: tuple[Working, ...]
    """If the row ended in several leaves: each class's vote, or the one mean of their values."""


@dataclass(frozen=True)
class WeakestLinks:
    """One step of cost-complexity pruning."""

    before: Subtree
    links: Some[Link]
    """By node number. If some are left out, these are the weakest."""
    after: Subtree


@dataclass(frozen=True)
class PathSteps:
    path: PruningPath
    steps: Some[WeakestLinks]
    """The last ones, which come nearest the root."""


@dataclass(frozen=True)
class Rival:
    """A tree with forced splits, or the one that the rules give by themselves."""

    root: Position
    training: Evaluation | None
    validation: Evaluation | None


@dataclass(frozen=True)
class Steps:
    tree: Tree
    options: Presentation
    numbering: Numbering
    held_out: tuple[int, ...]
    """The indices of the validation rows, if they are rows of the tree's own table."""
    nodes: Some[NodeStep]
    trimming: tuple[Some[passes.Step], ...]
    """For each kind of pruning that the rules do by themselves, in order."""
    pruning: Some[PruningStep]
    training: Evaluation | None
    validation: Evaluation | None
    classification: Classification | None
    fit: Fit | None
    path: PathSteps | None
    rivals: tuple[Rival, Rival] | None
    if_then: Some[IfThen]
