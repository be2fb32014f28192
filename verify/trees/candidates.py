"""The splits that one attribute offers at a node."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, pairwise
from typing import NamedTuple, TypeAlias

from verify.data.table import MISSING, Column, Continuous, Nominal
from verify.errors import LimitError
from verify.exact import Rational
from verify.trees.factors import groupings_by_mean, level_means, scans_by_mean
from verify.trees.precision import apart, float32
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Cut, Grouping, Split
from verify.trees.statistics import Statistics, nothing_like, pooled, sides
from verify.wording import Message

MAX_SUBSET_VALUES = 16
"""Most values at a node for which all 2^(n-1) - 1 groupings are tried."""
SIDE_WEIGHT_CAP = 25
"""C4.5 never asks more than this of a cut's sides on account of the node's size."""

_Sized: TypeAlias = tuple[Split, tuple[int, ...]]
"""A split and the number of rows in each branch, which is 0 where no rule asks for it."""


class Limits(NamedTuple):
    """What two branches of a split must hold."""

    weight: Rational
    rows: int

    @classmethod
    def of(cls, sample: Sample, rules: Rules) -> "Limits":
        weight: Rational = rules.min_weight
        if rules.min_weight_fraction:
            weight = max(weight, rules.min_weight_fraction * sample.root.weight)
        return cls(weight, rules.min_leaf_rows)


def side_weight(sample: Sample, column: Column, rules: Rules) -> Rational:
    """The weight that two branches of a split on `column` must hold."""
    least = Limits.of(sample, rules).weight
    if rules.min_side_share and isinstance(column, Continuous):
        classes = len(sample.table.target.values)
        asked = rules.min_side_share * sample.known(column).weight / classes
        if asked > least:
            return min(Fraction(asked), Fraction(SIDE_WEIGHT_CAP))
    return least


def candidate_splits(sample: Sample, column: Column, rules: Rules) -> Iterator[Split]:
    """The admissible splits, lowest cut or smallest group first."""
    weight, rows = side_weight(sample, column, rules), rules.min_leaf_rows
    if weight:
        weight -= rules.tolerance
    # C4.5 compares the number of known rows with a weight here.
    by_share = rules.min_side_share and isinstance(column, Continuous)
    if by_share and len(sample.known(column).rows) < 2 * weight + rules.tolerance:
        return
    for split, sizes in possible_splits(sample, column, rules):
        if weight and sum(size >= weight for size in split.sizes) < 2:
            continue
        if rows >= 2 and sum(size >= rows for size in sizes) < 2:
            continue
        if rules.scoring.admits(split.branches):
            yield split


def possible_splits(sample: Sample, column: Column, rules: Rules) -> Iterator[_Sized]:
    """Every split, however small its branches."""
    by_code = sample.statistics_by_code(column)
    present = [code for code in by_code if code != MISSING]
    best_side = rules.gap_rows == "best-side"
    if len(by_code if best_side else present) < 2:
        return
    rows: Counter[int] = Counter()
    if best_side or rules.min_leaf_rows > 1:
        rows.update(map(column.codes.__getitem__, sample.rows))
    splits: Iterator[_Sized]
    if isinstance(column, Continuous):
        splits = _cuts(sample, column, by_code, rows, rules)
    else:
        tests = groupings(column, present, rules)
        if rules.nominal_splits == "by-mean" and scans_by_mean(sample):
            tests = groupings_by_mean(column, level_means(by_code, sample.table.target))
        splits = (
            (sample.split(test, by_code), tuple(sum(map(rows.__getitem__, g)) for g in test.groups))
            for test in (tests if len(present) > 1 else ())
        )
    if not best_side:
        yield from splits
    elif MISSING not in by_code:
        # A missing value met later follows the larger side.
        yield from (_missing_to(int(sized[1][0] <= sized[1][1]), sized, 0) for sized in splits)
    else:
        known = list(splits)
        yield from (_missing_to(1, sized, rows[MISSING]) for sized in known)
        alone = (
            Cut.known_or_not(column)
            if isinstance(column, Continuous)
            else Grouping(column, (tuple(present), ()), gap_branch=1)
        )
        yield sample.split(alone, by_code), (len(sample.rows) - rows[MISSING], rows[MISSING])
        yield from (_missing_to(0, sized, rows[MISSING]) for sized in known)


def _missing_to(branch: int, sized: _Sized, missing: int) -> _Sized:
    split, rows = sized
    branches = list(split.branches)
    branches[branch] = pooled([branches[branch], split.missing])
    test = replace(split.test, gap_branch=branch)
    routed = Split(test, tuple(branches), nothing_like(split.missing))
    return routed, (rows[0] + missing * (1 - branch), rows[1] + missing * branch)


def _cuts(
    sample: Sample,
    column: Continuous,
    by_code: dict[int, Statistics],
    rows: Counter[int],
    rules: Rules,
) -> Iterator[_Sized]:
    present = [code for code in by_code if code != MISSING]
    missing = by_code.get(MISSING, nothing_like(sample.statistics))
    left, known = 0, rows.total() - rows[MISSING]
    divided = sides([by_code[code] for code in present])
    for (code, following), branches in zip(pairwise(present), divided, strict=True):
        left += rows[code]
        if cut := cut_between(sample, column, code, following, rules):
            yield Split(cut, branches, missing), (left, known - left)


def cut_between(
    sample: Sample, column: Continuous, low: int, high: int, rules: Rules
) -> Cut | None:
    """The cut between two codes that are neighbours at a node, if the rules tell them apart."""
    lower, upper = column.values[low], column.values[high]
    if not apart(lower, upper, rules):
        return None
    single = rules.precision == "float32"
    if rules.threshold == "midpoint" and single:
        return float32_midpoint(column, float32(lower), float32(upper))
    if rules.threshold == "midpoint":
        return Cut(column, (lower + upper) / 2, strict=rules.strict_cuts)
    if rules.threshold == "table-value":
        code = bisect_right(column.values, (lower + upper) / 2, low, high) - 1
        if code > low and len(sample.root.rows) < len(sample.table):
            code = max(c for row in sample.root.rows if (c := column.codes[row]) <= code)
        lower = column.values[code]
    return Cut(column, Fraction(float32(lower)) if single else lower, float32=single)


def float32_midpoint(
    column: Continuous, lower: float, upper: float, gap_branch: int | None = None
) -> Cut:
    return Cut(
        column,
        Fraction(*(lower / 2 + upper / 2).as_integer_ratio()),
        gap_branch=gap_branch,
        float32=True,
    )


def groupings(column: Nominal, present: Sequence[int], rules: Rules) -> Iterator[Grouping]:
    if rules.nominal_splits == "multiway":
        yield Grouping.by_value(column)
        return
    largest = len(present) // 2 if rules.nominal_splits != "one-vs-rest" else 1
    if largest > 1 and len(present) > MAX_SUBSET_VALUES:
        raise LimitError(
            Message("growth.many values", name=column.name, n=len(present), most=MAX_SUBSET_VALUES)
        )
    for size in range(1, largest + 1):
        for group in combinations(present, size):
            # Two halves would otherwise appear twice, once each way round.
            if 2 * size < len(present) or group[0] == present[0]:
                yield Grouping(column, (group, tuple(c for c in present if c not in group)))
