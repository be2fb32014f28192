"""From a path, as a source names it, to the rows there and the splits that it speaks of."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import pairwise

from verify.checking.claims import Condition, Path, Setting
from verify.checking.digits import Figure
from verify.checking.findings import Tally
from verify.data.table import GAP, Column, Continuous, Nominal, Table
from verify.errors import InputError
from verify.exact import decimal_text, exact, rational
from verify.formulas.syntax import Number
from verify.trees.fast.screening import decide_quickly
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Cut, Grouping, Test
from verify.trees.splitter import Decision


@dataclass(frozen=True, eq=False)
class Spot:
    """A node. Paths that differ only in how they print a threshold lead to the same object."""

    path: Path
    sample: Sample
    parent: "Spot | None" = None

    def tally(self) -> Tally:
        table, sample = self.sample.table, self.sample
        rows = tuple(
            tuple(table.row_id(row) for row in sample.rows if table.target.codes[row] == code)
            for code in range(len(table.target.values))
        )
        return Tally(self.path, tuple(table.target.values), sample.counts, rows)

    def has_gaps(self, column: Column) -> bool:
        return any(column.codes[row] == GAP for row in self.sample.rows)


class Locator:
    """Finds each node, and what the rules decide there, once."""

    def __init__(self) -> None:
        self._root = cache(_root)
        self._child = cache(_child)
        self._step = cache(self._take_step)
        self.decision = cache(_decision)

    def spot(self, setting: Setting, path: Path) -> Spot:
        spot = self._root(setting.table, setting.training)
        for condition in path:
            spot = self._step(spot, condition)
        return spot

    def _take_step(self, spot: Spot, condition: Condition) -> Spot:
        column = spot.sample.table.column(condition.attribute)
        if condition.operator == "known":
            return self._child(spot, condition) if spot.has_gaps(column) else spot
        if condition.operator == "in":
            test: Test = grouping(column, condition.values)
        else:
            test = cut(spot.sample, column, condition.values[0])
        return self._child(spot, branch_condition(test, int(condition.operator == ">")))


def _root(table: Table, training: tuple[int, ...] | None) -> Spot:
    return Spot((), Sample.of(table, training))


def _child(spot: Spot, condition: Condition) -> Spot:
    column = spot.sample.table.column(condition.attribute)
    if condition.operator == "known":
        sample = spot.sample.known(column)
    elif isinstance(column, Continuous):
        below, above = spot.sample.divide(Cut(column, rational(condition.values[0])))
        sample = above if condition.operator == ">" else below
    else:
        sample = spot.sample.divide(grouping(column, condition.values))[0]
    return Spot((*spot.path, condition), sample, spot)


def _decision(spot: Spot, rules: Rules) -> Decision:
    tests = [condition.attribute for condition in spot.path if condition.operator != "known"]
    return decide_quickly(spot.sample, rules, len(tests), set(tests))


def grouping(column: Column, values: tuple[str, ...]) -> Grouping:
    """These values against the rest."""
    if not isinstance(column, Nominal):
        raise InputError(f"{column.name} is continuous: it is split by a threshold, not by values")
    codes = tuple(sorted({column.code(value) for value in values}))
    return Grouping(column, (codes, tuple(c for c in range(len(column.values)) if c not in codes)))


def neighbours(sample: Sample, column: Column) -> list[tuple[Fraction, Fraction]]:
    """Each two successive values at a node, between which a threshold may lie."""
    if not isinstance(column, Continuous):
        raise InputError(f"{column.name} is nominal: it has no thresholds")
    codes = sorted({column.codes[row] for row in sample.rows} - {GAP})
    return list(pairwise(column.values[code] for code in codes))


def cut(sample: Sample, column: Column, printed: str) -> Cut:
    """The candidate that a printed threshold names: 0.381 names 0.3815, and 75 the cut above 75."""
    literal, pairs = rational(printed), neighbours(sample, column)
    assert isinstance(column, Continuous)
    meant = [(low + high) / 2 for low, high in pairs if low <= literal < high]
    if places := len(printed.partition(".")[2]):
        figure = Figure(Number(printed, literal, places))
        rounded = [
            midpoint
            for midpoint in ((low + high) / 2 for low, high in pairs)
            if abs(midpoint - literal) < figure.unit and figure.comes_from(exact(midpoint))
        ]
        if len(rounded) == 1:
            meant = rounded
    return Cut(column, meant[0] if meant else literal)


def branch_condition(test: Test, branch: int) -> Condition:
    name = test.column.name
    if isinstance(test, Cut):
        return Condition(name, ">" if branch else "<=", (decimal_text(test.threshold),))
    return Condition(name, "in", tuple(test.column.values[code] for code in test.groups[branch]))


def with_rules(setting: Setting, **changes: object) -> Setting:
    return replace(setting, rules=replace(setting.rules, **changes))  # type: ignore[arg-type]


def without_gaps(node: Path) -> Path:
    """A branch with only the rows that have a value for its test: the books' D̃ᵛ."""
    return node and (*node[:-1], Condition(node[-1].attribute, "known"), node[-1])
