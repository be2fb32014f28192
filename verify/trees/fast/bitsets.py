"""The fast path for entropy on small tables of nominal attributes, where NumPy would cost more
than it saves.

A set of rows is the bits of one integer, so counting is `&` and `bit_count`. Float scores with
proven bounds name the winner where it is plain; any other node goes to the plain splitter.
"""

from functools import cache
from math import frexp

from verify.data.table import MISSING, Nominal
from verify.trees.fast.best_splits import BestSplits, ForkOf
from verify.trees.fast.estimates import likeness, log2, rounding_error
from verify.trees.fast.scope import OUTSIDE_GROWTH, knows
from verify.trees.quantities import Quantity
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Grouping
from verify.trees.splitter import Stop, decide, majority
from verify.trees.structure import Node

_MOST_ROWS = 512
_MOST_CLASSES = 16
_KNOWS = OUTSIDE_GROWTH | (
    {"criterion", "mean_gain_filter", "min_gain", "max_depth", "prefer_label", "label_ties"}
    # These change nothing without missing values and continuous attributes.
    | {"cut_by", "split_info", "gini_missing", "reuse_continuous", "gap_rows", "threshold"}
)


def can_grow(sample: Sample, rules: Rules) -> bool:
    table = sample.table
    return (
        len(table) <= _MOST_ROWS
        and not sample.targets
        and len(table.target.values) <= _MOST_CLASSES
        and sample.root_weights is None
        and not sample.shared
        and rules.scoring.impurity_name is Quantity.ENTROPY
        and all(isinstance(c, Nominal) and MISSING not in c.codes for c in table.attributes)
        and knows(_KNOWS, rules)
    )


@cache
def _logs() -> list[float]:
    """n·log2(n) for every count."""
    return [count * log2(*frexp(count)) for count in range(_MOST_ROWS + 1)]


def _row_sets(column: Nominal) -> list[int]:
    sets, bit = [0] * len(column.values), 1
    for code in column.codes:
        sets[code] |= bit
        bit += bit
    return sets


def grow(sample: Sample, rules: Rules, depth: int = 0) -> Node:
    return _RowSets(sample, rules).run(depth)


def best_splits(root: Sample, rules: Rules, fork_of: ForkOf) -> dict[int, BestSplits]:
    return _RowSets(root, rules).follow(fork_of)


class _RowSets:
    def __init__(self, sample: Sample, rules: Rules) -> None:
        self.sample, self.rules, self.table = sample, rules, sample.table
        self.columns = [c for c in sample.table.attributes if isinstance(c, Nominal)]
        self.classes = _row_sets(sample.table.target)
        self.by_value = [_row_sets(column) for column in self.columns]
        self.error = rounding_error(max(map(len, self.by_value), default=0), len(self.classes))
        self.ratio, self.has_minimum = rules.scoring.is_ratio, bool(rules.min_gain)
        whole = len(sample.rows) == len(self.table)
        self.rows = (1 << len(sample.rows)) - 1 if whole else sum(1 << r for r in sample.rows)

    def follow(self, fork_of: ForkOf) -> dict[int, BestSplits]:
        """As far as the tree's tests have one branch for each value."""
        found, tests = {}, list(map(Grouping.by_value, self.columns))
        pending = [(0, self.rows, 0)]
        while pending:
            node, rows, depth = pending.pop()
            counts = tuple([(rows & of_class).bit_count() for of_class in self.classes])
            if max(counts) == rows.bit_count() or depth == self.rules.max_depth:
                continue
            if not (gains := self._gains(rows, counts, list(range(len(tests))))):
                found[node] = BestSplits(self.rules, Stop.NO_CANDIDATE)
            elif best := self._plainly_best(rows, gains):
                found[node] = BestSplits(self.rules, None, [tests[position] for position in best])
            if (fork := fork_of(node)) and isinstance(test := fork[0], Grouping) and test.multiway:
                of_value = self.by_value[self.table.position(test.column.name)]
                for (code,), child in zip(test.groups, fork[1], strict=True):
                    pending.append((child, rows & of_value[code], depth + 1))
        return found

    def run(self, depth: int) -> Node:
        classes, rules, labels = self.classes, self.rules, self.table.target.codes
        leaves = [Node(label) for label in range(len(classes))]
        tests: dict[int, Grouping] = {}
        top = leaves[:1]
        # Each node is written into its place in its parent's list: a leaf now, any other last.
        pending = [(self.rows, depth, list(range(len(self.columns))), top, 0)]
        inner = []
        while pending:
            rows, depth, varying, siblings, place = pending.pop()
            counts = tuple([(rows & of_class).bit_count() for of_class in classes])
            most = max(counts)
            alone = counts.count(most) == 1
            label = counts.index(most) if alone else majority(counts, self.table, rules)
            siblings[place] = leaves[label]
            if most == rows.bit_count() or (
                rules.max_depth is not None and depth >= rules.max_depth
            ):
                continue
            gains = self._gains(rows, counts, varying)
            if not gains or (winner := self._winner(rows, gains, depth)) is None:
                continue
            if winner not in tests:
                tests[winner] = Grouping.by_value(self.columns[winner])
            children = [leaves[label]] * len(self.by_value[winner])
            inner.append((label, tests[winner], children, siblings, place))
            rest = [position for position in gains if position != winner]
            for branch, of_value in enumerate(self.by_value[winner]):
                if part := rows & of_value:
                    of_last_row = labels[part.bit_length() - 1]
                    if part & classes[of_last_row] == part:
                        children[branch] = leaves[of_last_row]
                    else:
                        pending.append((part, depth + 1, rest, children, branch))
        for label, test, children, siblings, place in reversed(inner):
            siblings[place] = Node(label, test, tuple(children))
        return top[0]

    def _gains(self, rows: int, counts: tuple[int, ...], positions: list[int]) -> dict[int, float]:
        """Within `self.error`, for each of these columns that varies here."""
        logs, classes, size = _logs(), self.classes, rows.bit_count()
        before = logs[size]
        for count in counts:
            before -= logs[count]
        gains = {}
        for position in positions:
            removed = before
            for of_value in self.by_value[position]:
                if part := rows & of_value:
                    if part == rows:
                        break
                    mass = logs[part.bit_count()]
                    for of_class in classes:
                        mass -= logs[(part & of_class).bit_count()]
                    removed -= mass
            else:
                gains[position] = removed / size
        return gains

    def _plainly_best(self, rows: int, gains: dict[int, float]) -> list[int]:
        """All the winning columns, or none if the bounds do not prove them."""
        scores, surely, error = (
            self._ratios(rows, gains) if self.ratio else (gains, gains, self.error)
        )
        bar = max(surely.values(), default=-1) - 2 * error
        close = [position for position, score in scores.items() if score >= bar]
        enough = not self.has_minimum or scores[close[0]] - 2 * error > self.rules.min_gain
        return close if enough and (len(close) == 1 or self._alike(rows, close)) else []

    def _winner(self, rows: int, gains: dict[int, float], depth: int) -> int | None:
        if best := self._plainly_best(rows, gains):
            return best[0]
        here = Sample(
            self.table, [r for r in self.sample.rows if rows >> r & 1], root=self.sample.root
        )
        chosen = decide(here, self.rules, depth).winner
        return self.table.position(chosen.attribute) if chosen else None

    def _ratios(
        self, rows: int, gains: dict[int, float]
    ) -> tuple[dict[int, float], dict[int, float], float]:
        """Of the columns that may reach the mean gain, of those that surely do, and their error.

        A ratio is at most 1, and its divisor at least 2 / size, as two branches hold rows. So
        errors e in gain and divisor move it by less than 2e · size.
        """
        logs, size, mean = _logs(), rows.bit_count(), sum(gains.values()) / len(gains)
        margin, filtered = self.error * (len(gains) + 2), self.rules.mean_gain_filter
        possibly, surely = {}, {}
        for position, gain in gains.items():
            if gain >= mean - margin or not filtered:
                parts = sum(logs[(rows & v).bit_count()] for v in self.by_value[position])
                possibly[position] = gain * size / (logs[size] - parts)
                if gain >= mean + margin or not filtered:
                    surely[position] = possibly[position]
        return possibly, surely, 2 * size * self.error

    def _alike(self, rows: int, positions: list[int]) -> bool:
        if rows.bit_count() == 2:
            return True  # every split parts the two
        kinds = set()
        for position in positions:
            parts = [part for of_value in self.by_value[position] if (part := rows & of_value)]
            table = [[(part & c).bit_count() for c in self.classes] for part in parts]
            kinds.add(likeness(table, (), self.ratio))
        return len(kinds) == 1
