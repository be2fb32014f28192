"""The working of one split, or of one node, from class counts alone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from verify.data.table import Nominal, Table
from verify.derivation.attributes import impurity_step
from verify.derivation.presentation import Presentation
from verify.errors import InputError, LimitError
from verify.trees.chi_square import Contingency
from verify.trees.quantities import Quantity
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Grouping, Split
from verify.trees.statistics import Counts, class_totals
from verify.trees.structure import Node
from verify.trees.terms import Working, less
from verify.trees.tree import Tree
from verify.trees.working import split_working
from verify.wording import Message

MAX_COUNTS = 1000


@dataclass(frozen=True)
class CountTable:
    """A row of class counts for each branch. A single row is a node that is not split."""

    counts: tuple[Counts, ...]
    branches: tuple[str, ...]
    classes: tuple[str, ...]
    attribute: str | None = None
    target: str | None = None

    def __post_init__(self) -> None:
        if (size := sum(map(len, self.counts))) > MAX_COUNTS:
            raise LimitError(Message("split.too many", n=size, most=MAX_COUNTS))
        if not any(self.totals):
            raise InputError(Message("split.no rows"))
        named = (
            ("branch", self.branches, len(self.counts)),
            ("class", self.classes, len(self.totals)),
        )
        for kind, names, needed in named:
            if len(names) != needed:
                raise InputError(Message(f"split.{kind} names", given=len(names), n=needed))
            if twice := [name for name in names if names.count(name) > 1]:
                raise InputError(Message(f"split.{kind} twice", name=twice[0]))
            if not all(name.strip() for name in names):
                raise InputError(Message("split.empty name"))

    @cached_property
    def totals(self) -> Counts:
        return class_totals(self.counts)

    @property
    def is_split(self) -> bool:
        return len(self.counts) > 1

    @cached_property
    def tree(self) -> Tree:
        """The split as a tree, over a table that has a weighted row for each count."""
        cells = [(b, k, n) for b, row in enumerate(self.counts) for k, n in enumerate(row) if n]
        branches, labels, weights = zip(*cells, strict=True)
        column = Nominal(self.attribute or "a", self.branches, branches)
        table = Table((column,), Nominal(self.target or "D", self.classes, labels), weights)
        root = Node(_majority(self.totals))
        if self.is_split:
            leaves = (Node(_majority(row if any(row) else self.totals)) for row in self.counts)
            root = Node(root.label, Grouping.by_value(column), tuple(leaves))
        return Tree(Sample.of(table), Rules(), root)

    @property
    def split(self) -> Split:
        return self.tree.root.split


def _majority(counts: Counts) -> int:
    return counts.index(max(counts))


@dataclass(frozen=True)
class CountSteps:
    table: CountTable
    options: Presentation
    workings: dict[Quantity, tuple[Working, ...]]
    """Under the quantity that each run of workings leads to."""
    contingency: Contingency | None


def count_steps(table: CountTable, options: Presentation, error: bool, chi2: bool) -> CountSteps:
    if not table.is_split:
        if chi2:
            raise InputError(Message("split.chi2 of a node"))
        each = (Rules(criterion=name) for name in ("entropy", "gini", "error"))
        impurities = tuple(impurity_step(table.totals, rules, options) for rules in each)
        return CountSteps(table, options, {Quantity.IMPURITY: impurities}, None)
    workings = {Quantity.GAIN: tuple(_decrease(table, Rules(), options))}
    ratio = [Quantity.SPLIT_INFO] + [Quantity.GAIN_RATIO] * (sum(map(any, table.counts)) > 1)
    workings[Quantity.GAIN_RATIO] = tuple(
        split_working(quantity, table.split, Rules(), options.base) for quantity in ratio
    )
    for rules in [Rules(criterion="gini")] + [Rules(criterion="error")] * error:
        workings[rules.scoring.index_name] = tuple(_decrease(table, rules, options))
    contingency = Contingency(table.counts) if chi2 else None
    if contingency:
        workings[Quantity.CHI_SQUARE] = (contingency.working(),)
    return CountSteps(table, options, workings, contingency)


def _decrease(table: CountTable, rules: Rules, options: Presentation) -> Iterator[Working]:
    """The impurity of the node and of each branch, their weighted sum, and the fall."""
    yield (whole := impurity_step(table.totals, rules, options))
    for branch, counts in enumerate(table.counts):
        if any(counts):
            yield replace(impurity_step(counts, rules, options), branch=branch)
    yield (index := split_working(rules.scoring.index_name, table.split, rules, options.base))
    decrease = split_working(rules.scoring.decrease_name, table.split, rules, options.base)
    # A chain writes an index out one level deep. It stands just above, so that level is its name.
    yield replace(decrease, definition=less(whole, replace(index, definition=index)))
