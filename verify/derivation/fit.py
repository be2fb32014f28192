"""A regression on one attribute as a curve: the rows' points, and the steps fitted to them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from verify.data.table import MISSING, Case, Ordinal
from verify.trees.nodes import Position
from verify.trees.sample import Sample
from verify.trees.splits import Cut


@dataclass(frozen=True)
class Fit:
    attribute: str
    points: tuple[tuple[Fraction, Fraction], ...]
    """All of the `rows`, or evenly spaced ones."""
    rows: int
    cuts: tuple[Cut, ...]
    values: tuple[Fraction, ...]
    """Up to each cut, and above the last."""


def fit_of(
    sample: Sample, roots: Iterable[Position], predict: Callable[[Case], Fraction], most: int
) -> Fit | None:
    """None unless the trees test one measured attribute only, at no more than `most` thresholds."""
    tests = [position.test for root in roots for position in root.walk() if position.children]
    cuts = {t.threshold: t for t in tests if isinstance(t, Cut) and not t.unbounded}
    if len({test.column.name for test in tests}) != 1 or not 0 < len(cuts) <= most:
        return None
    ends, targets = sorted(cuts), sample.targets
    assert targets
    column = cuts[ends[0]].column
    if isinstance(column, Ordinal):
        return None
    rows = sorted(
        (row for row in sample.rows if column.codes[row] != MISSING), key=column.codes.__getitem__
    )
    kept = sorted({*range(0, len(rows), -(-len(rows) // most)), len(rows) - 1})
    points = tuple(
        (column.values[column.codes[rows[place]]], targets.values[targets.codes[rows[place]]])
        for place in kept
    )
    # A threshold itself may round to the far side in single precision; a step's middle cannot.
    bounds = [points[0][0], *ends, points[-1][0]]
    middles = ((low + high) / 2 for low, high in pairwise(bounds))
    values = tuple(predict(Case("", {column.name: x})) for x in middles)
    return Fit(column.name, points, len(rows), tuple(cuts[end] for end in ends), values)
