"""The fast path for small tables of nominal attributes, where NumPy would cost more than it saves.

A set of rows is the bits of one integer, so counting is `&` and `bit_count`. Float scores with
proven bounds name the winner where it is plain; any other node goes to `choosing.decide`.
"""

from functools import lru_cache
from math import frexp

from verify.data.table import GAP, Nominal
from verify.trees.choosing import decide, majority
from verify.trees.estimates import likeness, log2, rounding_error
from verify.trees.nodes import Node, build
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.screening import OUTSIDE_GROWTH, knows
from verify.trees.splits import Grouping, Test

_MOST_ROWS = 512
_MOST_CLASSES = 16
_KNOWS = OUTSIDE_GROWTH | (
    {"criterion", "mean_gain_filter", "min_gain", "max_depth", "prefer_label", "label_ties"}
    # These change nothing without gaps and continuous attributes.
    | {"cut_by", "split_info", "gini_missing", "reuse_continuous", "missing", "threshold"}
)

_Table = list[tuple[int, ...]]


def can_grow(sample: Sample, rules: Rules) -> bool:
    table = sample.table
    return (
        len(table) <= _MOST_ROWS
        and len(table.target.values) <= _MOST_CLASSES
        and sample.root_weights is None
        and not sample.shared
        and all(isinstance(c, Nominal) and GAP not in c.codes for c in table.attributes)
        and rules.min_gain <= 1
        and knows(_KNOWS, rules)
    )


@lru_cache(maxsize=1 << 12)
def _mass(counts: tuple[int, ...], criterion: str) -> float:
    """Rows × impurity."""
    size = sum(counts)
    if criterion == "error":
        return size - max(counts)
    if criterion == "gini":
        return size - sum(count * count for count in counts) / size
    return size * log2(*frexp(size)) - sum(count * log2(*frexp(count)) for count in counts)


def _row_sets(column: Nominal) -> list[int]:
    sets, bit = [0] * len(column.values), 1
    for code in column.codes:
        sets[code] |= bit
        bit += bit
    return sets


def grow(sample: Sample, rules: Rules) -> Node:
    table = sample.table
    columns = [column for column in table.attributes if isinstance(column, Nominal)]
    classes, by_value = _row_sets(table.target), [_row_sets(column) for column in columns]
    error = rounding_error(max(map(len, by_value), default=0), len(classes))
    tests: dict[int, Test] = {}

    def expand(
        bud: tuple[int, int, int, list[int]],
    ) -> tuple[int, Test | None, list[tuple[int, int, int, list[int]]]]:
        rows, label, depth, varying = bud
        if not rows:
            return label, None, []
        counts = tuple([(rows & of_class).bit_count() for of_class in classes])
        most = max(counts)
        label = counts.index(most) if counts.count(most) == 1 else majority(counts, table, rules)
        if most == rows.bit_count() or depth == rules.max_depth:
            return label, None, []
        splits: dict[int, _Table] = {}
        for position in varying:
            parts = [part for of_value in by_value[position] if (part := rows & of_value)]
            if len(parts) > 1:
                splits[position] = [tuple([(p & c).bit_count() for c in classes]) for p in parts]
        if not splits:
            return label, None, []
        winner = _plain_winner(counts, splits, rules, error)
        if winner is None:
            here = Sample(table, [row for row in sample.rows if rows >> row & 1], root=sample.root)
            if not (chosen := decide(here, rules, depth).winner):
                return label, None, []
            winner = table.position(chosen.attribute)
        if winner not in tests:
            tests[winner] = Grouping.by_value(columns[winner])
        rest = [position for position in splits if position != winner]
        return label, tests[winner], [(rows & v, label, depth + 1, rest) for v in by_value[winner]]

    everything = len(sample.rows) == len(table)
    rows = (1 << len(table)) - 1 if everything else sum(1 << row for row in sample.rows)
    return build((rows, 0, 0, list(range(len(columns)))), expand)


def _plain_winner(
    counts: tuple[int, ...], splits: dict[int, _Table], rules: Rules, error: float
) -> int | None:
    """The column that surely wins and gains enough, if each gain is known to within `error`."""
    criterion, size = rules.criterion, sum(counts)
    before = _mass(counts, criterion)
    scores = {}
    for position, branches in splits.items():
        remaining = 0.0
        for branch in branches:
            remaining += _mass(branch, criterion)
        scores[position] = (before - remaining) / size
    ratio = criterion == "gain-ratio"
    surely = scores
    if ratio:
        # A ratio is at most 1, and its divisor at least 2 / size, as two branches hold rows. So
        # errors e in both move it by less than 2e · size.
        mean, gains = sum(scores.values()) / len(scores), scores
        margin = error * (len(gains) + 2) if rules.mean_gain_filter else float("inf")
        scores = {
            position: gain * size / _mass(tuple(map(sum, splits[position])), criterion)
            for position, gain in gains.items()
            if gain >= mean - margin
        }
        if rules.mean_gain_filter:
            surely = {p: score for p, score in scores.items() if gains[p] >= mean + margin}
        else:
            surely = scores
        error *= 2 * size
    bar = max(surely.values(), default=-1) - 2 * error
    first, *others = [position for position, score in scores.items() if score >= bar]
    if rules.min_gain and scores[first] - 2 * error <= rules.min_gain:
        return None
    if others:
        kind = likeness(splits[first], (), ratio)
        if any(likeness(splits[position], (), ratio) != kind for position in others):
            return None
    return first
