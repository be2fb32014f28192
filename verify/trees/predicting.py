"""One row's way down a tree, and how a tree does on many."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from fractions import Fraction

from verify.data.table import Case, Table
from verify.errors import InputError
from verify.exact import Rational, decimal_text, rational
from verify.trees.choosing import majorities, majority
from verify.trees.nodes import Position
from verify.trees.splits import Cut


@dataclass(frozen=True)
class Arrival:
    """Where a row, or a share of it, ends."""

    position: Position
    share: Rational
    unseen: bool = False
    """It stopped at an inner node, which has no branch for its value."""


@dataclass(frozen=True)
class Prediction:
    label: str
    arrivals: tuple[Arrival, ...]
    """Several where a missing value sent the row down several branches."""
    votes: tuple[Rational, ...] = ()
    """With several arrivals, each class's share: Σ share × the class's part of that leaf."""
    tied: tuple[str, ...] = ()
    """With several arrivals, all classes that have the highest vote."""

    @property
    def paths(self) -> tuple[tuple[str, ...], ...]:
        return tuple(arrival.position.path() for arrival in self.arrivals)


def classify(root: Position, case: Case, collapsed: Container[Position] = ()) -> Prediction:
    """Classify a row, treating the `collapsed` nodes as leaves."""
    arrivals = []
    pending: list[tuple[Position, Rational]] = [(root, 1)]
    while pending:
        position, share = pending.pop()
        if not position.children or position in collapsed:
            arrivals.append(Arrival(position, share))
        elif onward := _branches(position, case):
            pending += [(position.children[b], share * part) for b, part in reversed(onward)]
        else:
            arrivals.append(Arrival(position, share, unseen=True))
    table = root.sample.table
    labels = table.target.values
    if len(arrivals) == 1:
        return Prediction(labels[arrivals[0].position.node.label], tuple(arrivals))
    votes = tuple(map(sum, zip(*map(_votes, arrivals), strict=True)))
    tied = tuple(labels[code] for code in majorities(votes))
    return Prediction(labels[majority(votes, table, root.rules)], tuple(arrivals), votes, tied)


def _branches(position: Position, case: Case) -> list[tuple[int, Rational]]:
    test = position.test
    cell = case.cells.get(test.column.name)
    if cell is None and test.gap_branch is not None:
        return [(test.gap_branch, 1)]
    if cell is None:
        sizes = position.split.sizes
        return [(branch, Fraction(size, sum(sizes))) for branch, size in enumerate(sizes) if size]
    if isinstance(test, Cut):
        return [(test.side(rational(cell)), 1)]
    code = test.column.index.get(cell if isinstance(cell, str) else decimal_text(cell))
    branch = None if code is None else test.branch_of(code)
    return [] if branch is None else [(branch, 1)]


def _votes(arrival: Arrival) -> list[Rational]:
    # An empty leaf votes as its parent.
    sample = next(p.sample for p in reversed(arrival.position.lineage()) if p.sample.rows)
    return [arrival.share * Fraction(count, sample.weight) for count in sample.counts]


@dataclass(frozen=True)
class Evaluation:
    """Rows with a known class, and the class that a tree gave each."""

    table: Table
    cases: tuple[Case, ...]
    predicted: tuple[str, ...]

    def __post_init__(self) -> None:
        if not self.total_weight:
            raise InputError("there are no rows to measure the accuracy on")
        for case in self.cases:
            if case.label is None:
                raise InputError(f"row {case.id} has no class, so it cannot count as right or not")

    def _right(self) -> Iterable[Case]:
        return (c for c, label in zip(self.cases, self.predicted, strict=True) if c.label == label)

    @property
    def right(self) -> tuple[str, ...]:
        """The ids of the rows classified rightly."""
        return tuple(case.id for case in self._right())

    @property
    def right_weight(self) -> Rational:
        return sum(case.weight for case in self._right())

    @property
    def total_weight(self) -> Rational:
        return sum(case.weight for case in self.cases)

    @property
    def accuracy(self) -> Fraction:
        return Fraction(self.right_weight, self.total_weight)

    @property
    def confusion(self) -> dict[str, dict[str, Rational]]:
        """`confusion[true][predicted]`, classes in the table's order."""
        labels = dict.fromkeys([*self.table.target.values, *(str(c.label) for c in self.cases)])
        matrix: dict[str, dict[str, Rational]] = {true: dict.fromkeys(labels, 0) for true in labels}
        for case, label in zip(self.cases, self.predicted, strict=True):
            matrix[str(case.label)][label] += case.weight
        return matrix


def evaluate(
    root: Position, cases: Iterable[Case], collapsed: Container[Position] = ()
) -> Evaluation:
    cases = tuple(cases)
    predicted = tuple(classify(root, case, collapsed).label for case in cases)
    return Evaluation(root.sample.table, cases, predicted)
