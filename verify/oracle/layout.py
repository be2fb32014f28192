"""A given tree laid over the training rows."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

from verify.data.table import MISSING, Continuous, Nominal
from verify.errors import InputError, unknown_name
from verify.exact import decimal_text, rational
from verify.oracle.allowance import Arithmetic, needs_positive_sums
from verify.oracle.constraints import Corridor, Monotony, positive_sums
from verify.oracle.findings import NodeFinding, NodeVerdict, Reason
from verify.oracle.given import GivenNode, GivenTree
from verify.oracle.importers.naming import find_value
from verify.oracle.site import Site, Strictness
from verify.trees.fast import BestSplits
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Cut, Grouping, Split, Test, branch_text, threshold_text
from verify.wording import Message

_SIGNS = {"<=": "≤", "<": "<", ">": ">", ">=": "≥"}
Division: TypeAlias = Callable[[Sample, Test], tuple[Sample, ...]]


@dataclass(frozen=True)
class Binding:
    """A node's test, and for each of its branches the node that follows."""

    test: Test
    children: tuple[int, ...]


class Layout:
    """Everything is worked out for the nodes asked about, and no others."""

    def __init__(
        self, tree: GivenTree, root: Sample, rules: Rules, division: Division = Sample.divide
    ) -> None:
        self.tree, self.root, self.rules, self._division = tree, root, rules, division
        self.shortcut: tuple[Callable[[int], Sample], Callable[[int], int]] | None = None
        """Gives any node's rows and parent without a walk from the root."""
        self.arithmetic = Arithmetic(root, rules)
        self._corridors = {0: Corridor()}
        self.best_splits: dict[int, BestSplits] = {}
        self._nodes: dict[int, GivenNode] = {}
        self._samples = {0: root}
        self._ways: dict[int, tuple[int, frozenset[str]]] = {0: (0, frozenset())}
        self._bindings: dict[int, Binding | NodeFinding | None] = {}

    def node(self, index: int) -> GivenNode:
        if index not in self._nodes:
            self._nodes[index] = self.tree.nodes[index]
        return self._nodes[index]

    @cached_property
    def _parents(self) -> dict[int, int]:
        indices = range(len(self.tree.nodes))
        return {branch.child: index for index in indices for branch in self.node(index).branches}

    def parent(self, index: int) -> int:
        return self.shortcut[1](index) if self.shortcut else self._parents[index]

    def ancestors(self, index: int) -> list[int]:
        """From the root down to the parent."""
        line = []
        while index:
            line.append(index := self.parent(index))
        return line[::-1]

    def children(self, index: int) -> tuple[int, ...]:
        """Those that the test leads to."""
        binding = self.binding(index)
        return binding.children if isinstance(binding, Binding) else ()

    def fork(self, index: int) -> tuple[Test, tuple[int, ...]] | None:
        binding = self.binding(index)
        if isinstance(binding, Binding) and binding.children:
            return binding.test, binding.children
        return None

    def walk(self, start: int = 0) -> list[int]:
        """The nodes that a test leads to, depth first."""
        found, pending = [], [start]
        while pending:
            found.append(index := pending.pop())
            pending += reversed(self.children(index))
        return found

    def sample(self, index: int) -> Sample:
        if index not in self._samples and self.shortcut:
            self._samples[index] = self.shortcut[0](index)
        if index not in self._samples:
            undivided = [self.parent(index)]
            while undivided[-1] not in self._samples:
                undivided.append(self.parent(undivided[-1]))
            for above in reversed(undivided):
                self._divide(above)
        return self._samples[index]

    def _divide(self, index: int) -> None:
        for branch in self.node(index).branches:
            self._samples.setdefault(branch.child, Sample(self.root.table, (), root=self.root))
        if isinstance(binding := self.binding(index), Binding):
            parts = self._division(self._samples[index], binding.test)
            self._samples.update(zip(binding.children, parts, strict=True))

    def site(self, index: int) -> Site:
        sample, criterion = self.sample(index), self.rules.scoring
        parent = self.sample(self.parent(index)) if index and criterion.regression else None
        constraints = []
        if self.tree.search.monotonic:
            constraints.append(self.monotony.permits(self.corridor(index), sample))
        if needs_positive_sums(criterion):
            constraints.append(positive_sums(sample, self.arithmetic))

        def permits(split: Split, strictness: Strictness) -> bool:
            return all(constraint(split, strictness) for constraint in constraints)

        return Site(
            sample,
            *self._way(index),
            self.arithmetic,
            parent,
            permits if constraints else None,
            best_splits=self.best_splits.get(index),
        )

    @cached_property
    def monotony(self) -> Monotony:
        return Monotony(self.tree.search, self.rules, self.arithmetic)

    def corridor(self, index: int) -> Corridor:
        if not self.tree.search.monotonic:
            return Corridor()
        for above in () if index in self._corridors else self.ancestors(index):
            if (fork := self.fork(above)) and fork[1][0] not in self._corridors:
                sample = self.sample(above)
                below = self.monotony.divided(self._corridors[above], sample.split(fork[0]), sample)
                self._corridors.update(zip(fork[1], below, strict=True))
        return self._corridors[index]

    def _way(self, index: int) -> tuple[int, frozenset[str]]:
        """A node's depth, and the attributes tested above it."""
        unknown = []
        while index not in self._ways:
            unknown.append(index)
            index = self.parent(index)
        depth, used = self._ways[index]
        for below in reversed(unknown):
            column = self.node(index).column
            assert column
            depth, used, index = depth + 1, used | {column.name}, below
            self._ways[below] = depth, used
        return depth, used

    def path(self, index: int) -> tuple[str, ...]:
        line = self.ancestors(index)
        steps = []
        for above, below in zip(line, [*line[1:], index], strict=False):
            binding, node = self.binding(above), self.node(above)
            if isinstance(binding, Binding) and below in binding.children:
                steps.append(self.branch_text(above, binding.children.index(below)))
            elif node.column:
                values = next(branch.values for branch in node.branches if branch.child == below)
                steps.append(f"{node.column.name}={','.join(values)}")
        return tuple(steps)

    def threshold_text(self, index: int) -> str | None:
        """A node's threshold as the tree has it. The test may hold another that parts the table
        alike: the value below a `<`, or the table's value that a printed one stands for."""
        stated, fork = self.node(index).threshold, self.fork(index)
        if not (stated and fork and isinstance(cut := fork[0], Cut)):
            return None
        if stated.value is None:
            return threshold_text(cut) if cut.unbounded else stated.text
        return decimal_text(Fraction(stated.text))

    def branch_text(self, index: int, branch: int) -> str:
        """In the tree's own terms."""
        binding, node = self.binding(index), self.node(index)
        assert isinstance(binding, Binding)
        threshold, test = self.threshold_text(index), binding.test
        if threshold is None or (isinstance(test, Cut) and test.unbounded):
            return branch_text(test, branch)
        if (
            node.relations == ("<=", ">")
            and isinstance(test, Cut)
            and threshold == threshold_text(test)
        ):
            return branch_text(test, branch)
        return f"{test.column.name}{_SIGNS[node.relations[branch]]}{threshold}"

    def binding(self, index: int) -> Binding | NodeFinding | None:
        """None at a leaf, and a finding where the node's test cannot be applied to its rows."""
        if index not in self._bindings:
            self._bindings[index] = self._bind(index)
        return self._bindings[index]

    def _bind(self, index: int) -> Binding | NodeFinding | None:
        node = self.node(index)
        column = node.column
        if column is None:
            return None
        if column is self.root.table.target:
            return NodeFinding(NodeVerdict.WRONG, "split", Reason.CLASS_COLUMN)
        if isinstance(column, Continuous):
            return _bind_cut(node, column, self.rules)
        if node.threshold:
            raise InputError(
                Message("given.cut of nominal", name=column.name, at=node.threshold.text)
            )
        return _bind_groups(node, column, self.sample(index), self.rules)


def _missing_branch(node: GivenNode, children: tuple[int, ...]) -> int | None:
    marked = (b.child for b in node.branches if b.missing and b.child in children)
    return next((children.index(child) for child in marked), None)


def _bind_cut(node: GivenNode, column: Continuous, rules: Rules) -> Binding:
    values, stated = column.values, node.threshold
    if not len(values):
        raise InputError(Message("given.cut of nothing", name=column.name))
    if stated is None:
        return _bind_two_values(node, column)
    children = tuple(branch.child for branch in node.branches)
    missing, single = _missing_branch(node, children), rules.precision == "float32"
    if stated.value is None:
        if stated.text.lstrip("+").startswith("inf"):
            return Binding(Cut(column, values[-1], gap_branch=missing, unbounded=True), children)
        return Binding(Cut(column, values[0] - abs(values[0]) - 1, gap_branch=missing), children)
    threshold = stated.value
    if not single:
        threshold = _as_in_table(column, threshold, stated.slack)
    elif abs(threshold) < 2**128:
        threshold = Fraction(float(threshold))  # the double that these digits name
    if (
        node.strict
        and values[min(below := bisect_left(values, threshold), len(values) - 1)] == threshold
    ):
        threshold = values[below - 1] if below else threshold - 1
    return Binding(Cut(column, threshold, gap_branch=missing, float32=single), children)


def _as_in_table(column: Continuous, threshold: Fraction, slack: Fraction) -> Fraction:
    """The table's own value, where the threshold is that value as printed or as a double."""
    reach = slack + abs(threshold) / 2**52
    code = bisect_right(column.values, threshold + reach) - 1
    if code < 0 or abs((value := column.values[code]) - threshold) > reach:
        return threshold
    same_double = abs(value) < 2**1023 and float(value) == float(threshold)
    return value if slack or same_double else threshold


def _bind_two_values(node: GivenNode, column: Continuous) -> Binding:
    """A branch for each value of a column of 0 and 1, say, is the one cut that it has."""
    texts = [decimal_text(value) for value in column.values[:3]]
    as_nominal = Nominal(column.name, texts, ())
    codes = [find_value(as_nominal, b.values[0]) if b.values else None for b in node.branches]
    if len(texts) != 2 or codes not in ([0, 1], [1, 0]):
        raise InputError(Message("given.values of continuous", name=column.name))
    children = tuple(node.branches[codes.index(code)].child for code in (0, 1))
    middle = sum(map(rational, texts), Fraction(0)) / 2
    return Binding(Cut(column, middle, gap_branch=_missing_branch(node, children)), children)


def _bind_groups(
    node: GivenNode, column: Nominal, sample: Sample, rules: Rules
) -> Binding | NodeFinding:
    groups: dict[int, tuple[int, ...]] = {}
    strangers = []
    for branch in node.branches:
        found = {value: find_value(column, value) for value in branch.values}
        strangers += [value for value, code in found.items() if code is None]
        codes = {code for code in found.values() if code is not None}
        if branch.others:
            codes = set(range(len(column.values))) - codes
        if codes or branch.missing:
            groups[branch.child] = tuple(sorted(codes))
    taken = [code for group in groups.values() for code in group]
    if len(set(taken)) < len(taken):
        raise InputError(Message("given.value twice", name=column.name))
    lost = sorted(set(map(column.codes.__getitem__, sample.rows)) - {MISSING, *taken})
    if (
        strangers
        and lost
        and not sample.targets
        and set(strangers) <= set(sample.table.target.values)
    ):
        return NodeFinding(NodeVerdict.WRONG, "split", Reason.CLASS_COLUMN)
    if strangers and lost:
        raise unknown_name(Message("given.value", name=column.name), strangers[0], column.values)
    if strangers and rules.many_values is not None:
        raise InputError(Message("given.undeclared", name=column.name, value=strangers[0]))
    # A two-way split that was raised in pruning meets values that it was not grown on.
    may_be_raised = rules.error_pruning and rules.subtree_raising
    if lost and not (may_be_raised and rules.nominal_splits != "multiway"):
        names = tuple(column.values[code] for code in lost)
        return NodeFinding(NodeVerdict.WRONG, "split", Reason.NO_BRANCH, labels=names)
    children, listed = tuple(groups), tuple(groups.values())
    multiway = all(len(group) == 1 for group in listed)
    test = Grouping(column, listed, multiway, gap_branch=_missing_branch(node, children))
    return Binding(test, children)
