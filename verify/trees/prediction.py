"""One row's way down a tree, and how a tree does on many."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import isnan, nan

from verify.data.table import Case, Table
from verify.errors import InputError
from verify.exact import Rational, exact, rational
from verify.trees import weight_bounds
from verify.trees.fallback import branch_for
from verify.trees.nodes import Label, Position
from verify.trees.sample import check_digits
from verify.trees.splitter import majorities, majority
from verify.trees.statistics import Counts, class_totals
from verify.trees.surrogates import for_new_rows
from verify.trees.weight_bounds import WeightBounds
from verify.wording import Message

_SHARED, _UNSEEN = -1, -2
"""In place of a branch: the row goes down them all, or the node has none for its value."""
_ERROR_PER_NODE = 2.0**-50
"""What each node that a row reaches adds to the error of a vote in floats.

Proof. A vote is at most 1. A node brings in one share of a branch and at most one of a class, each
off by u = 2**-53 and multiplied by numbers whose total is at most 1, then two products and a sum,
each rounded by u: 5u in all. The other 3u pay for the errors of errors, and for underflow.
"""


@dataclass(frozen=True)
class Arrival:
    """Where a row, or a share of it, ends."""

    position: Position
    share: Rational
    unseen: bool = False
    """It stopped at an inner node, which has no branch for its value."""


@dataclass(frozen=True, eq=False)
class Prediction:
    """All but the label is worked out on demand, as exact shares can be very long."""

    label: Label
    """The class or, in regression, the leaves' values averaged by the row's shares."""
    _start: Position = field(repr=False)
    _case: Case = field(repr=False)
    _collapsed: Container[Position] = field(repr=False)

    @cached_property
    def arrivals(self) -> tuple[Arrival, ...]:
        """Several where a missing value sent the row down several branches."""
        return tuple(_arrivals(self._start, self._case, self._collapsed))

    @cached_property
    def votes(self) -> Counts:
        """With several arrivals, each class's share: Σ share × the class's part of that leaf."""
        voted = isinstance(self.label, str) and len(self.arrivals) > 1
        return _votes(self.arrivals) if voted else ()

    @property
    def tied(self) -> tuple[str, ...]:
        """With several arrivals, all classes that have the highest vote."""
        target = self._start.sample.table.target
        return tuple(map(target.text, majorities(self.votes))) if self.votes else ()

    @property
    def paths(self) -> tuple[tuple[str, ...], ...]:
        reached = Labeller(self._start, self._collapsed).walk(self._case, self._start)
        return tuple(position.path() for position, _, is_end in reached if is_end)


def classify(root: Position, case: Case, collapsed: Container[Position] = ()) -> Prediction:
    """Classify a row, treating the `collapsed` nodes as leaves."""
    return Prediction(Labeller(root, collapsed).label(case, root), root, case, collapsed)


def _arrivals(start: Position, case: Case, collapsed: Container[Position]) -> Iterator[Arrival]:
    shares: dict[Position, Rational] = {start: 1}
    for position, _, is_end in Labeller(start, collapsed).walk(case, start):
        if position is not start and (parent := position.parent):
            is_shared = _branch(parent, case) == _SHARED
            part = parent.split.shares[position.branch] if is_shared else 1
            shares[position] = shares[parent] * part
        if is_end:
            unseen = bool(position.children) and position not in collapsed
            yield Arrival(position, shares[position], unseen)


def _branch(position: Position, case: Case) -> int:
    test = position.test
    cell = case.cells.get(test.column.name)
    if position.rules.gap_rows == "surrogates":
        if (sent := branch_for(test, cell)) is None and (fallback := position.sample.fallback):
            rows = [len(child.sample.rows) for child in position.children]
            rest = for_new_rows(fallback(position.sample, test), rows, position.rules)
            sent = rest.branch(lambda other: case.cells.get(other.name))
        return _UNSEEN if sent is None else sent
    if cell is None:
        return _SHARED if test.gap_branch is None else test.gap_branch
    branch = branch_for(test, cell)
    return _UNSEEN if branch is None else branch


def _average(arrivals: Iterable[Arrival]) -> Fraction:
    total = Fraction(0)
    for arrival in arrivals:
        total += arrival.share * rational(arrival.position.label)
        check_digits(total.denominator, arrival.position.sample)
    return total


def _votes(arrivals: Iterable[Arrival]) -> Counts:
    votes: Counts = ()
    for arrival in arrivals:
        sample = arrival.position.rows_or_parents
        own = tuple(arrival.share * Fraction(count, sample.weight) for count in sample.counts)
        votes = class_totals([votes, own]) if votes else own
        check_digits(max(vote.denominator for vote in votes), sample)
    return votes


class Labeller:
    """Labels rows, with exact shares only where a vote is close. `collapsed` may change between
    calls."""

    def __init__(self, root: Position, collapsed: Container[Position] = ()) -> None:
        self._collapsed, self._table = collapsed, root.sample.table
        self._branch_shares: dict[Position, list[tuple[Position, float]]] = {}
        self._class_shares: dict[Position, list[float]] = {}

    def label(self, case: Case, start: Position) -> Label:
        """`start` is any node that the row reaches whole."""
        ends, error = [], 0.0
        for position, share, is_end in self.walk(case, start):
            error += _ERROR_PER_NODE
            if is_end:
                ends.append((position, share))
        if len(ends) == 1:
            return ends[0][0].label
        if start.rules.scoring.regression:
            return _average(_arrivals(start, case, self._collapsed))
        classes = self._table.target.values
        votes = [0.0] * len(classes)
        for position, share in ends:
            if position not in self._class_shares:
                self._class_shares[position] = _floats(
                    weight_bounds.shares(position.rows_or_parents.count_bounds)
                )
            for code, part in enumerate(self._class_shares[position]):
                votes[code] += share * part
        bar = max(votes) - 2 * error
        leaders = [code for code, vote in enumerate(votes) if vote >= bar]
        if len(leaders) == 1 and not isnan(sum(votes)):
            return classes[leaders[0]]
        exactly = _votes(_arrivals(start, case, self._collapsed))
        return classes[majority(exactly, self._table, start.rules)]

    def walk(self, case: Case, start: Position) -> Iterator[tuple[Position, float, bool]]:
        """Each node that the row reaches, depth first, with its share and whether it ends."""
        pending = [(start, 1.0)]
        while pending:
            position, share = pending.pop()
            is_leaf = not position.children or position in self._collapsed
            branch = _UNSEEN if is_leaf else _branch(position, case)
            yield position, share, branch == _UNSEEN
            if branch == _SHARED:
                pending += [(c, share * part) for c, part in reversed(self._shares_below(position))]
            elif branch != _UNSEEN:
                pending.append((position.children[branch], share))

    def _shares_below(self, position: Position) -> list[tuple[Position, float]]:
        if position not in self._branch_shares:
            bounds = position.sample.share_bounds(position.test)
            parts = zip(position.children, _floats(bounds), bounds, strict=True)
            self._branch_shares[position] = [(c, part) for c, part, (_, high) in parts if high]
        return self._branch_shares[position]


def _floats(shares: list[WeightBounds]) -> list[float]:
    """Each within 2**-53 of the truth, or NaN."""
    return [
        low / 2**weight_bounds.BITS if high - low < 2**weight_bounds.BITS >> 54 else nan
        for low, high in shares
    ]


def visitors(root: Position, cases: Iterable[Case]) -> dict[Position, list[int]]:
    """For each node, the rows that pass it: only their label can change when it does."""
    passing, labeller = defaultdict(list), Labeller(root)
    for index, case in enumerate(cases):
        for position, _, _ in labeller.walk(case, root):
            passing[position].append(index)
    return passing


def whole_way(case: Case, root: Position) -> Position:
    """The last node that the row reaches whole."""
    while root.children and (branch := _branch(root, case)) >= 0:
        root = root.children[branch]
    return root


@dataclass(frozen=True)
class Evaluation:
    """Rows with a known target, and what a tree predicted for each."""

    table: Table
    cases: tuple[Case, ...]
    predicted: tuple[Label, ...]

    def __post_init__(self) -> None:
        if not self.total_weight:
            raise InputError(Message("evaluation.no rows"))
        for case in self.cases:
            if case.label is None:
                raise InputError(Message("evaluation.no target", row=case.id))

    def __repr__(self) -> str:
        name = "mean_squared_error" if self.regression else "accuracy"
        return f"<Evaluation: {len(self.cases)} rows, {name} {exact(getattr(self, name)):.4f}>"

    @property
    def regression(self) -> bool:
        return not isinstance(self.predicted[0], str)

    @cached_property
    def loss(self) -> Rational:
        """What pruning lowers: the weight of the rows classified wrongly, or the squared error."""
        return sum(map(loss_of, self.cases, self.predicted))

    @property
    def residuals(self) -> tuple[Fraction, ...]:
        """Each row's target less its prediction."""
        if not self.regression:
            raise InputError(Message("evaluation.no squared error"))
        pairs = zip(self.cases, self.predicted, strict=True)
        return tuple(case.value - rational(value) for case, value in pairs)

    @property
    def squared_error(self) -> Fraction:
        pairs = zip(self.cases, self.residuals, strict=True)
        return Fraction(sum(case.weight * residual**2 for case, residual in pairs))

    @property
    def mean_squared_error(self) -> Fraction:
        return self.squared_error / self.total_weight

    def _classes(self) -> Iterator[tuple[Case, str]]:
        if self.regression:
            raise InputError(Message("evaluation.no accuracy"))
        return zip(self.cases, map(str, self.predicted), strict=True)

    def _right(self) -> Iterable[Case]:
        return (case for case, label in self._classes() if case.label == label)

    @property
    def right(self) -> tuple[str, ...]:
        """The ids of the rows classified rightly."""
        return tuple(case.id for case in self._right())

    @cached_property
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
        pairs = self._classes()
        labels = dict.fromkeys(
            map(str, [*self.table.target.values, *(c.label for c in self.cases)])
        )
        matrix: dict[str, dict[str, Rational]] = {true: dict.fromkeys(labels, 0) for true in labels}
        for case, label in pairs:
            matrix[str(case.label)][label] += case.weight
        return matrix


def loss_of(case: Case, predicted: Label) -> Rational:
    if isinstance(predicted, str):
        return case.weight * (predicted != case.label)
    return case.weight * (case.value - predicted) ** 2


def evaluate(
    root: Position, cases: Iterable[Case], collapsed: Container[Position] = ()
) -> Evaluation:
    cases, labeller = tuple(cases), Labeller(root, collapsed)
    predicted = tuple(labeller.label(case, root) for case in cases)
    return Evaluation(root.sample.table, cases, predicted)
