"""From a path, as a source names it, to the rows there and the splits that it speaks of."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import pairwise

from verify.checking.claims import Condition, Path, Setting
from verify.checking.digits import Figure
from verify.checking.findings import Tally
from verify.data.table import MISSING, Column, Continuous, Nominal, Ordinal, Table
from verify.errors import InputError
from verify.exact import decimal_text, exact, rational
from verify.formulas.syntax import Number
from verify.trees.boosting import BoostedTrees, boost
from verify.trees.fast import decide_quickly
from verify.trees.pruning.cost_complexity import Risk
from verify.trees.rules import Rules, rule_set
from verify.trees.sample import Sample
from verify.trees.splits import Cut, Grouping, Test, threshold_text
from verify.trees.splitter import Decision
from verify.trees.statistics import Counts
from verify.wording import Message


@dataclass(frozen=True, eq=False)
class Spot:
    """A node. Paths that differ only in how they print a threshold lead to the same object."""

    path: Path
    sample: Sample
    parent: "Spot | None" = None

    @property
    def counts(self) -> Counts:
        """By class. In regression all rows are of one."""
        return (self.sample.weight,) if self.sample.targets else self.sample.counts

    def tally(self) -> Tally:
        table, sample = self.sample.table, self.sample
        if sample.targets:
            return Tally(self.path, ("",), self.counts, (sample.row_ids(),))
        rows = tuple(
            tuple(table.row_id(row) for row in sample.rows if table.target.codes[row] == code)
            for code in range(len(table.target.values))
        )
        return Tally(self.path, tuple(table.target.values), sample.counts, rows)

    def has_missing(self, column: Column) -> bool:
        return any(column.codes[row] == MISSING for row in self.sample.rows)


class Locator:
    """Finds each node, and what the rules decide there, once."""

    def __init__(self) -> None:
        self._root = cache(_root)
        self._rooted = cache(lambda sample: Spot((), sample))
        self.boosted = cache(_boosted)
        """The rounds up to the setting's own."""
        self._child = cache(_child)
        self._step = cache(self._take_step)
        self.decision = cache(_decision)

    def spot(self, setting: Setting, path: Path) -> Spot:
        spot = self._root(setting.table, setting.training, setting.rules.scoring.regression)
        if setting.boosting:
            spot = self._rooted(self.boosted(setting).rounds[-1].tree.sample)
        for condition in path:
            spot = self._step(spot, condition)
        return spot

    def _take_step(self, spot: Spot, condition: Condition) -> Spot:
        column = spot.sample.table.column(condition.attribute)
        if condition.operator == "known":
            return self._child(spot, condition) if spot.has_missing(column) else spot
        if condition.operator == "in":
            test: Test = grouping(column, condition.values)
        else:
            test = cut(spot.sample, column, condition.values[0])
        return self._child(spot, branch_condition(test, int(condition.operator == ">")))


def _root(table: Table, training: tuple[int, ...] | None, regression: bool) -> Spot:
    return Spot((), Sample.of(table, training, table.numeric_target if regression else None))


def _boosted(setting: Setting) -> BoostedTrees:
    assert setting.boosting
    plan, table = setting.boosting, setting.table
    trees = boost(
        Sample.of(table, setting.training, table.numeric_target),
        growing_rules(setting),
        plan.round,
        learning_rate=plan.learning_rate,
        start=plan.start,
        places=plan.leaf_places,
    )
    if len(trees.rounds) < plan.round:
        raise InputError(Message("truth.no round", n=len(trees.rounds)))
    return trees


def by_hand(setting: Setting) -> list[Setting]:
    """The same round of boosting, with the leaves rounded as they are when it is worked by hand."""
    if (plan := setting.boosting) is None or plan.leaf_places is not None:
        return []
    return [replace(setting, boosting=replace(plan, leaf_places=places)) for places in (2, 3)]


def growing_rules(setting: Setting) -> Rules:
    """Boosted trees are stumps unless the rules give a depth."""
    is_stump = setting.boosting and setting.rules.max_depth is None
    return replace(setting.rules, max_depth=1) if is_stump else setting.rules


def for_task(setting: Setting, *, regression: bool) -> Setting:
    """With rules for regression, or for classes: its own, if they are."""
    rules = setting.rules
    if rules.scoring.regression == regression:
        return setting
    splits = "multiway" if rules.nominal_splits == "multiway" else "subsets"
    name = "cart-regression" if regression else "id3"
    return replace(setting, rules=rule_set(name, nominal_splits=splits, variance=rules.variance))


def risk_of(setting: Setting, root: Sample) -> Risk:
    return Risk(setting.rules, setting.rules.ccp_risk, 1 if setting.summed_risk else root.weight)


def _child(spot: Spot, condition: Condition) -> Spot:
    column = spot.sample.table.column(condition.attribute)
    if condition.operator == "known":
        sample = spot.sample.known(column)
    elif isinstance(column, Continuous):
        below, above = spot.sample.divide(Cut(column, threshold_of(column, condition.values[0])))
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
        raise InputError(Message("truth.not by values", column=column.name))
    codes = tuple(sorted({column.code(value) for value in values}))
    return Grouping(column, (codes, tuple(c for c in range(len(column.values)) if c not in codes)))


def neighbours(sample: Sample, column: Column) -> list[tuple[Fraction, Fraction]]:
    """Each two successive values at a node, between which a threshold may lie."""
    if not isinstance(column, Continuous):
        raise InputError(Message("truth.no thresholds", column=column.name))
    codes = sorted({column.codes[row] for row in sample.rows} - {MISSING})
    return list(pairwise(column.values[code] for code in codes))


def threshold_of(column: Column, printed: str) -> Fraction:
    """For an ordinal attribute, the last level below the cut is printed."""
    if isinstance(column, Ordinal):
        return Fraction(Nominal(column.name, column.levels, ()).code(printed))
    return rational(printed)


def cut_name(test: Cut) -> str:
    is_ordinal = isinstance(test.column, Ordinal)
    return threshold_text(test) if is_ordinal else decimal_text(test.threshold)


def cut(sample: Sample, column: Column, printed: str) -> Cut:
    """The candidate that a printed threshold names: 0.381 names 0.3815, and 75 the cut above 75."""
    literal, pairs = threshold_of(column, printed), neighbours(sample, column)
    assert isinstance(column, Continuous)
    meant = [(low + high) / 2 for low, high in pairs if low <= literal < high]
    if (places := len(printed.partition(".")[2])) and not isinstance(column, Ordinal):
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
        return Condition(name, ">" if branch else "<=", (cut_name(test),))
    return Condition(name, "in", tuple(test.column.values[code] for code in test.groups[branch]))


def with_rules(setting: Setting, **changes: object) -> Setting:
    return replace(setting, rules=replace(setting.rules, **changes))  # type: ignore[arg-type]


def known_rows_only(node: Path) -> Path:
    """A branch with only the rows that have a value for its test: the books' D̃ᵛ."""
    return node and (*node[:-1], Condition(node[-1].attribute, "known"), node[-1])
