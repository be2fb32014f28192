"""The splits that one attribute offers at a node."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from operator import add, sub

from verify.data.table import GAP, Column, Continuous, Nominal
from verify.errors import LimitError
from verify.trees.measures import Counts, class_totals
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Cut, Grouping, Split

MAX_SUBSET_VALUES = 16
"""Most values at a node for which all 2^(n-1) - 1 groupings are tried."""


def candidate_splits(sample: Sample, column: Column, rules: Rules) -> Iterator[Split]:
    """Lowest cut or smallest group first. There are none without two distinct known values."""
    by_code = sample.counts_by_code(column)
    present = [code for code in by_code if code != GAP]
    if len(present) < 2:
        return
    if isinstance(column, Continuous):
        splits = _cuts(column, by_code, present)
    else:
        splits = (sample.split(test, by_code) for test in _groupings(column, present, rules))
    for split in splits:
        if not rules.min_weight or sum(size >= rules.min_weight for size in split.sizes) >= 2:
            yield split


def _cuts(column: Continuous, by_code: dict[int, Counts], present: list[int]) -> Iterator[Split]:
    above = class_totals(by_code[code] for code in present)
    below: Counts = (0,) * len(above)
    unknown = by_code.get(GAP, below)
    for code, following in pairwise(present):
        below, above = tuple(map(add, below, by_code[code])), tuple(map(sub, above, by_code[code]))
        midpoint = (column.values[code] + column.values[following]) / 2
        yield Split(Cut(column, midpoint), (below, above), unknown)


def _groupings(column: Nominal, present: Sequence[int], rules: Rules) -> Iterator[Grouping]:
    if rules.nominal_splits == "multiway":
        yield Grouping.by_value(column)
        return
    largest = len(present) // 2 if rules.nominal_splits == "subsets" else 1
    if largest > 1 and len(present) > MAX_SUBSET_VALUES:
        raise LimitError(
            f"{column.name} has {len(present)} values at one node; subset splits are limited to "
            f"{MAX_SUBSET_VALUES}. Use --nominal-splits one-vs-rest or multiway, or --ignore it"
        )
    for size in range(1, largest + 1):
        for group in combinations(present, size):
            # Two halves would otherwise appear twice, once each way round.
            if 2 * size < len(present) or group[0] == present[0]:
                yield Grouping(column, (group, tuple(c for c in present if c not in group)))
