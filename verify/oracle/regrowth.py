"""The rules' own pruned tree from some node down, to compare a pruned tree with."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from verify.data.table import MISSING
from verify.oracle.site import Site
from verify.trees.builder import grow_nodes
from verify.trees.nodes import Position
from verify.trees.progress import quietly
from verify.trees.pruning.cost_complexity import Risk
from verify.trees.pruning.passes import trim
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Cut, Split, Test
from verify.trees.statistics import Statistics
from verify.trees.structure import Node, build

NodeKey: TypeAlias = tuple[tuple[int, ...], Statistics]
Guide: TypeAlias = Callable[[Sample, Test], Test]
"""The test to make at a node, given the rules' own choice."""


def node_key(sample: Sample) -> NodeKey:
    return tuple(sample.rows), sample.statistics


def regrown(site: Site, rules: Rules, guide: Guide | None = None) -> Position:
    def grow(here: Site) -> Node:
        if not here.sample.rows or too_pure(here.sample, rules):
            return Node(0)
        with quietly():
            return grow_nodes(here.sample, rules, None, here.depth, here.used)

    def guided(seed: tuple[Site, Node]) -> tuple[int, Test | None, list[tuple[Site, Node]]]:
        here, node = seed
        if node.test is None or guide is None:
            return 0, None, []
        test = guide(here.sample, node.test)
        parts = here.sample.divide(test)
        below = [here.below(part, [test.column.name]) for part in parts]
        own = here.sample.divide(node.test)
        same = test.column is node.test.column and [p.rows for p in parts] == [p.rows for p in own]
        return 0, test, list(zip(below, node.children if same else map(grow, below), strict=True))

    grown = build((site, grow(site)), guided) if guide else grow(site)
    return Position(trim(Position(grown, rules, site.sample)).nodes, rules, site.sample)


def too_pure(sample: Sample, rules: Rules) -> bool:
    """No subtree removes more impurity than its root has, so cost complexity would prune it."""
    if not rules.ccp_alpha or rules.max_leaves or rules.gap_rows == "share":
        return False
    return Risk.of(sample, rules).at(sample.statistics) <= rules.ccp_alpha


def guides(rules: Rules, ties: Mapping[NodeKey, Split]) -> Iterator[Guide | None]:
    """The ways in which a right program may have grown what it then pruned, the plainest first."""

    tied_rows = {key[0] for key in ties}

    def following(sample: Sample, own: Test) -> Test:
        # The rows come first, as exact weights may be past the limit where no tie was shown.
        tie = tuple(sample.rows) in tied_rows and ties.get(node_key(sample))
        return tie.test if tie else own

    def in_doubles(slack: float, sample: Sample, own: Test) -> Test:
        test = following(sample, own)
        return _lowered(test, sample, slack) if isinstance(test, Cut) else test

    yield None
    if ties:
        yield following
    # Where a cut stands between its node's values shows only once it is raised to other rows.
    raises = rules.error_pruning and rules.subtree_raising
    if raises and (rules.threshold, rules.precision) == ("table-value", "float64"):
        yield partial(in_doubles, 0.0)  # Weka 3.8
        yield partial(in_doubles, float(rules.tolerance))  # Weka 3.6


def _lowered(cut: Cut, sample: Sample, slack: float) -> Cut:
    """At the largest training value that doubles do not put above the midpoint and `slack`."""
    column = cut.column
    present = sorted({column.codes[row] for row in sample.rows} - {MISSING})
    above = bisect_right(present, 0, key=lambda code: cut.branch_of(code) or 0)
    if not 0 < above < len(present):
        return cut
    low, high = present[above - 1 : above + 1]
    limit = float(column.values[low]) / 2 + float(column.values[high]) / 2 + slack
    top = max(low, bisect_right(column.values, limit, low, high, key=float) - 1)
    code = max(code for row in sample.root.rows if (code := column.codes[row]) <= top)
    return replace(cut, threshold=column.values[code])
