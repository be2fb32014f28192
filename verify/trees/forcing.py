"""What if: a split that the user names, with the rules' own growth below it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TypeAlias

from verify.data.table import MISSING, Column, Continuous, Nominal, Ordinal, Table
from verify.errors import InputError, unknown_name
from verify.exact import Exact, rational
from verify.trees.builder import grow_nodes
from verify.trees.candidates import possible_splits
from verify.trees.nodes import Position
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Cut, Grouping, Split, Test, branch_text
from verify.trees.splitter import Candidate, best_of, class_code, lower_is_better, score_of
from verify.trees.structure import Node
from verify.wording import Message

Force: TypeAlias = str | Mapping[str, str | None] | Iterable[str]
"""`"X"` for the root, `"X=0: Y"` or `{"X=0": "Y"}` for a node by its conditions, or several.

A split is an attribute, or one of its branches such as `密度≤0.5` or `income∈{low,high}`.
Conditions that the tree lacks are forced too, so a node may be given without a split.
"""

_CONDITION = re.compile(r"\s*(≤|<=|>=|≥|<|>|=|∈)\s*(\{[^}]*\}|[^,，:：]*)")


@dataclass(frozen=True, eq=False)
class ForcedSplit:
    position: Position
    """In the tree as grown, before any pruning."""

    @property
    def split(self) -> Split:
        return self.position.split

    @property
    def best(self) -> Candidate | None:
        """What the rules would have taken; None where they make a leaf."""
        return self.position.decision.winner

    @property
    def score(self) -> Exact:
        own = (c for c in self.position.decision.candidates if c.split.column is self.split.column)
        return score_of(self.split, self.position.rules, next((c.cuts for c in own), None))

    @property
    def cost(self) -> Exact | None:
        """How much worse its score is than the winner's. Below 0, it was barred from winning."""
        if self.best is None:
            return None
        lost = self.best.score - self.score
        return -lost if lower_is_better(self.position.rules.scoring.score) else lost


def grow_forced(
    sample: Sample, rules: Rules, force: Force, greedy: Node
) -> tuple[Position, tuple[ForcedSplit, ...]]:
    """The tree that `greedy` becomes, and its forced splits from the top down."""
    root, forced = Position(greedy, rules, sample), set[tuple[int, ...]]()
    orders = [_conditions(text, sample.table) for text in _orders(force)]
    for conditions in sorted(orders, key=len):
        way: tuple[int, ...] = ()
        for condition in conditions:
            position = root.descend(way)
            test, branch = _test(position, condition)
            if test != position.node.test:
                if any(earlier[: len(way)] == way for earlier in forced):
                    raise InputError(Message("forcing.twice", node=_name(position)))
                root = Position(_regrown(position, test), rules, sample)
                forced.add(way)
            elif condition is conditions[-1]:
                forced.add(way)
            if branch is None and condition is not conditions[-1]:
                raise InputError(Message("forcing.no branch", name=condition[0].name))
            way += (branch or 0,)
    return root, tuple(ForcedSplit(root.descend(way)) for way in sorted(forced))


def node_where(root: Position, conditions: str) -> Position:
    """The node with these conditions, in this tree or else in one that is forced to have it.

    A condition that every row at its node meets is passed over.
    """
    listed = _conditions(conditions, root.table) if conditions.strip() not in ("", "root") else []
    position = root
    for condition in listed:
        test, branch = _test(position, condition)
        if branch is None:
            raise InputError(Message("forcing.no branch", name=condition[0].name))
        if test != position.node.test:
            sizes = position.sample.split(test).sizes
            if 0 < sizes[branch] == sum(sizes):
                continue
            way = [step for _, step in position.steps()]
            position = Position(_regrown(position, test), root.rules, root.sample).descend(way)
        position = position.children[branch]
    return position


_Condition: TypeAlias = tuple[Column, str, str]
"""The sign and the value are empty for an attribute by itself."""


def _orders(force: Force) -> list[str]:
    if isinstance(force, Mapping):
        nodes = {"" if node == "root" else node: split for node, split in force.items()}
        return [",".join(filter(None, pair)) for pair in nodes.items()]
    return [force] if isinstance(force, str) else list(force)


def _conditions(text: str, table: Table) -> list[_Condition]:
    """Names and values may hold any sign, so the longest that the table has is taken."""
    found: list[_Condition] = []
    rest = text.strip()
    while rest or not found:
        names = [
            c.name
            for c in table.attributes
            if re.match(rf"{re.escape(c.name)}\s*($|[≤≥<>=∈,，:：])", rest)
        ]
        column = table.column(
            max(names, key=len, default=re.split("[≤≥<>=∈,，:：]", rest)[0].strip())
        )
        rest = rest[len(column.name) :].lstrip()
        sign = value = ""
        if match := _CONDITION.match(rest):
            sign, value, rest = match[1], match[2], rest[match.start(2) :]
            if isinstance(column, Nominal) and sign == "=":
                known = (
                    v for v in column.values if re.match(rf"{re.escape(v)}\s*($|[,，:：])", rest)
                )
                value = max(known, key=len, default=value)
            rest = rest[len(value) :].lstrip()
        if rest[:1] not in ",，:：":
            raise InputError(Message("forcing.unreadable", text=text))
        found.append((column, {"<=": "≤", ">=": "≥"}.get(sign, sign), value.strip()))
        rest = rest[1:].lstrip()
    return found


def _test(position: Position, condition: _Condition) -> tuple[Test, int | None]:
    """The test that a condition is a branch of, and which."""
    (column, sign, value), sample, rules = condition, position.sample, position.rules
    own = position.node.test if position.children and position.test.column is column else None
    if own and not sign:
        return own, None
    if own:
        ways = [branch_text(own, branch) for branch in range(own.fan)]
        if (text := f"{column.name}{sign}{value}") in ways:
            return own, ways.index(text)
    test: Test | None
    branch = None
    if not sign:
        best = best_of((split for split, _ in possible_splits(sample, column, rules)), rules)
        test = best.split.test if best else None
    elif isinstance(column, Continuous) and sign in "≤>≥<":
        if isinstance(column, Ordinal) and value not in column.levels:
            raise unknown_name(Message("rules.value of", name=column.name), value, column.levels)
        threshold = column.levels.index(value) if isinstance(column, Ordinal) else value
        test, branch = Cut(column, rational(threshold), strict=sign in "<≥"), int(sign in ">≥")
    elif isinstance(column, Nominal) and sign == "=" and rules.nominal_splits == "multiway":
        test, branch = Grouping.by_value(column), column.code(value)
    elif isinstance(column, Nominal) and sign in "=∈":
        names = [value] if sign == "=" else re.split("[,，]", value.strip("{}"))
        group = tuple(sorted({column.code(name.strip()) for name in names}))
        others = tuple(c for c in sample.codes_present(column) if c not in (*group, MISSING))
        test, branch = Grouping(column, (group, others)), 0
        if isinstance(own, Grouping) and set(own.groups) == set(test.groups):
            return own, own.groups.index(group)
    else:
        raise InputError(Message("forcing.sign", name=column.name, sign=sign))
    if test is None:
        raise _no_split(position, column)
    if sign and rules.gap_rows == "best-side" and _parts(sample, test):
        sides = best_of((sample.split(replace(test, gap_branch=b)) for b in (1, 0)), rules)
        test = sides.split.test if sides else test
    return test, branch


def _parts(sample: Sample, test: Test) -> bool:
    return sum(map(bool, sample.split(test).sizes)) > 1


def _no_split(position: Position, column: Column) -> InputError:
    return InputError(Message("forcing.no split", name=column.name, node=_name(position)))


def _name(position: Position) -> str | Message:
    return ", ".join(position.path()) or Message("forcing.root")


def _regrown(position: Position, test: Test) -> Node:
    """The whole tree, with this test at that node and the rules' own growth below it."""
    rules, sample = position.rules, position.sample
    if not _parts(sample, test):
        raise _no_split(position, test.column)
    used = frozenset(step.column.name for step, _ in [*position.steps(), (test, 0)])
    label = class_code(sample, rules)
    children = (
        grow_nodes(part, rules, depth=position.depth + 1, used=used) if part.rows else Node(label)
        for part in sample.divide(test)
    )
    node = Node(label, test, tuple(children))
    while parent := position.parent:
        siblings = list(parent.node.children)
        siblings[position.branch] = node
        node, position = replace(parent.node, children=tuple(siblings)), parent
    return node
