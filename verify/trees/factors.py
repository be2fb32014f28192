"""The order in which rpart meets a factor's levels, and which side of a split it calls left."""

import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction

from verify.data.table import MISSING, Column, Nominal
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Grouping, Split
from verify.trees.statistics import Moments, Statistics

_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def levels(column: Nominal) -> list[int]:
    """The codes in the order of R's `factor`: numbers by size, and words as in a dictionary.

    >>> levels(Nominal.of("size", ["small", "Medium", "large"]))
    [2, 1, 0]
    """
    names = column.values
    if all(map(_NUMBER.fullmatch, names)):
        return sorted(range(len(names)), key=lambda code: Decimal(names[code]))
    return sorted(range(len(names)), key=lambda c: (names[c].casefold(), names[c].swapcase()))


def mean_of(statistics: Statistics, classes: Sequence[int]) -> Fraction:
    """Of the target or, for classes, of their places in `classes`."""
    if isinstance(statistics, Moments):
        return statistics.mean
    total = sum(place * statistics[code] for place, code in enumerate(classes))
    return Fraction(total, sum(statistics) or 1)


def scans_by_mean(sample: Sample) -> bool:
    """With more than two classes no one order holds the best subset, and all are tried."""
    return sample.targets is not None or len(sample.table.target.values) <= 2


def level_means(by_code: Mapping[int, Statistics], target: Nominal) -> dict[int, Fraction]:
    """What a factor's levels are ranked by: the mean, or the share of the first class."""
    means = {code: part for code, part in by_code.items() if code != MISSING}
    if any(isinstance(part, Moments) for part in means.values()):
        return {code: mean_of(part, ()) for code, part in means.items()}
    classes = levels(target)[::-1]
    return {code: mean_of(part, classes) for code, part in means.items()}


def _in_order(column: Nominal, means: Mapping[int, Fraction]) -> list[int]:
    return sorted((code for code in levels(column) if code in means), key=means.__getitem__)


def ranked_levels(sample: Sample, column: Column, rules: Rules) -> tuple[tuple[str, Fraction], ...]:
    """Each with its mean; none unless the attribute is scanned in that order."""
    if rules.nominal_splits != "by-mean" or not (
        isinstance(column, Nominal) and scans_by_mean(sample)
    ):
        return ()
    means = level_means(sample.statistics_by_code(column), sample.table.target)
    return tuple((column.values[code], means[code]) for code in _in_order(column, means))


def groupings_by_mean(column: Nominal, means: Mapping[int, Fraction]) -> Iterator[Grouping]:
    """The levels up to each mean against the rest. The best of all subsets is among these
    (Breiman and others, 1984), though the best that a minimum size admits need not be."""
    ranked = _in_order(column, means)
    for size in range(1, len(ranked)):
        yield Grouping(column, (tuple(sorted(ranked[:size])), tuple(sorted(ranked[size:]))))


def left_branch(split: Split, target: Nominal) -> int:
    """The branch with the lower mean, which rpart grows first."""
    classes = () if isinstance(split.missing, Moments) else levels(target)
    first, second = (mean_of(branch, classes) for branch in split.branches)
    return int(first >= second)
