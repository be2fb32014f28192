"""The rules' own pruned tree from some node down, to compare a pruned tree with."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from verify.data.table import GAP
from verify.oracle.choices import decision_at
from verify.oracle.figures import impurity
from verify.oracle.layout import Place
from verify.trees.nodes import Position, build
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Cut, Split, Test
from verify.trees.trimming import trim

Guide: TypeAlias = Callable[[Sample, Split], Test]
"""The test to make at a node, given the rules' own choice."""


def node_key(sample: Sample) -> object:
    return tuple(sample.rows), sample.counts


def regrown(place: Place, rules: Rules, guide: Guide | None = None) -> Position:
    def expand(here: Place) -> tuple[int, Test | None, list[Place]]:
        if _too_pure(here.sample, rules) or (winner := decision_at(here, rules).winner) is None:
            return 0, None, []
        test = guide(here.sample, winner.split) if guide else winner.split.test
        used = here.used | {test.column.name}
        return 0, test, [Place(part, here.depth + 1, used) for part in here.sample.divide(test)]

    grown = build(place, expand)
    return Position(trim(Position(grown, rules, place.sample)).nodes, rules, place.sample)


def _too_pure(sample: Sample, rules: Rules) -> bool:
    """No subtree removes more impurity than its root has, so cost complexity would prune it."""
    if not rules.ccp_alpha or rules.max_leaves or rules.gap_rows == "share":
        return False
    return impurity(sample.counts, rules) * sample.weight <= rules.ccp_alpha * sample.root.weight


def guides(rules: Rules, ties: Mapping[object, Split]) -> Iterator[Guide | None]:
    """The ways in which a right program may have grown what it then pruned, the plainest first."""

    def following(sample: Sample, split: Split) -> Test:
        return ties.get(node_key(sample), split).test

    def in_doubles(slack: float, sample: Sample, split: Split) -> Test:
        test = following(sample, split)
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
    present = sorted({column.codes[row] for row in sample.rows} - {GAP})
    above = bisect_right(present, 0, key=lambda code: cut.branch_of(code) or 0)
    if not 0 < above < len(present):
        return cut
    low, high = present[above - 1 : above + 1]
    limit = float(column.values[low]) / 2 + float(column.values[high]) / 2 + slack
    top = max(low, bisect_right(column.values, limit, low, high, key=float) - 1)
    code = max(code for row in sample.root.rows if (code := column.codes[row]) <= top)
    return replace(cut, threshold=column.values[code])
