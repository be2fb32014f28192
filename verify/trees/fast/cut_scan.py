"""The cuts of one column that may be its best, for the regression criteria of `COSTS`.

Weights and targets are scaled to whole numbers, so the running sums are exact. Only the last step
from sums to a cost is in floats.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from math import frexp, lcm, sqrt
from typing import NamedTuple, TypeAlias

from verify.data.table import MISSING, Column, Continuous
from verify.trees.candidates import Limits, candidate_splits, cut_between
from verify.trees.criteria import Criterion
from verify.trees.criteria.absolute_error import AbsoluteError
from verify.trees.criteria.poisson import Poisson
from verify.trees.criteria.regularised import Regularised
from verify.trees.criteria.squared_error import MeanSquaredError, SquaredError, Variance
from verify.trees.criteria.standard_deviation import StandardDeviation
from verify.trees.fast.estimates import log2
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Cut, Split

_MARGIN = 2.0**-40
"""Over twice the error of a cut's cost: relative, or absolute where it has logarithms."""
_TINY = 2.0**-400
"""Its margin covers underflow, also beneath a root."""
_MOST_REFUSED = 8
"""Each costs a pass over the rows, so after these one pass over all the cuts is the quicker."""
_MOST_BITS = 50
"""`log2` is proved for numbers from 2**-54 to 2**54."""

_Rows: TypeAlias = Sequence[tuple[int, int]]
"""Weights and targets."""


class _Totals(NamedTuple):
    unit: int
    """What a weight of 1 has become."""
    scale: int
    """What a target of 1 has become."""
    weight: int
    total: int
    size: int
    """The greatest size of a target."""
    rules: Rules


def _spreads(rows: _Rows, node: _Totals) -> Iterator[tuple[float, float]]:
    """For each prefix: its share of the weight, and that times its variance over `size`².
    Both are quotients of integers, so correctly rounded."""
    lost = node.unit * (getattr(node.rules.scoring, "variance", None) == "sample")
    weight = total = squares = 0
    scale = node.weight * node.size**2
    for w, y in rows:
        weight, total, squares = weight + w, total + w * y, squares + w * y * y
        spread = weight * squares - total * total
        yield weight / node.weight, spread / ((weight - lost) * scale) if weight > lost else 0.0


def _squares(rows: _Rows, node: _Totals) -> list[float]:
    """Off by a factor 1 ± u."""
    return [mass for _, mass in _spreads(rows, node)]


def _penalised(rows: _Rows, node: _Totals) -> list[float]:
    """Σw·y² - (|Σw·y| - α)² / (Σw + λ). Quotients of integers, so off by a factor 1 ± u."""
    penalty, per = (node.rules.reg_lambda * node.unit).as_integer_ratio()
    taken, parts = (node.rules.reg_alpha * node.unit * node.scale).as_integer_ratio()
    weight, total, squares, scale, costs = 0, 0, 0, node.weight * node.size**2, []
    for w, y in rows:
        weight, total, squares = weight + w, total + w * y, squares + w * y * y
        divisor = (weight * per + penalty) * parts**2
        saved = max(abs(total) * parts - taken, 0) ** 2 * per
        costs.append((squares * divisor - saved) / (divisor * scale))
    return costs


def _deviations(rows: _Rows, node: _Totals) -> list[float]:
    """Off by a factor 1 ± 3u, or by underflow: IEEE rounds a root correctly."""
    return [sqrt(share * mass) for share, mass in _spreads(rows, node)]


def _deviances(rows: _Rows, node: _Totals) -> list[float]:
    """-s·log2(s / w) for shares s of the total and w of the weight.

    Each logarithm is off by less than 66u and is at most 54, so a cost is off by less than 400u.
    """
    weights, totals = accumulate(w for w, _ in rows), accumulate(w * y for w, y in rows)
    return [
        (share := total / node.total) * (log2(*frexp(weight / node.weight)) - log2(*frexp(share)))
        if total
        else 0.0
        for weight, total in zip(weights, totals, strict=True)
    ]


def _distances(rows: _Rows, node: _Totals) -> list[float]:
    """Σw·|y - median|, off by a factor 1 ± u. Fenwick trees over the targets find the median."""
    values = sorted({y for _, y in rows})
    ranks, size = {y: rank for rank, y in enumerate(values, 1)}, len(values)
    weights, totals = [0] * (size + 1), [0] * (size + 1)
    steps = [1 << bit for bit in reversed(range(size.bit_length()))]
    weight, total, scale, costs = 0, 0, node.weight * node.size, []
    for w, y in rows:
        place, product = ranks[y], w * y
        weight, total = weight + w, total + product
        while place <= size:
            weights[place] += w
            totals[place] += product
            place += place & -place
        place = lighter = below = 0
        for step in steps:
            if place + step <= size and 2 * (lighter + weights[place + step]) < weight:
                place += step
                lighter, below = lighter + weights[place], below + totals[place]
        costs.append((total - 2 * below - values[place] * (weight - 2 * lighter)) / scale)
    return costs


COSTS: dict[type[Criterion], Callable[[_Rows, _Totals], list[float]]] = {
    SquaredError: _squares,
    MeanSquaredError: _squares,
    Variance: _squares,
    StandardDeviation: _deviations,
    Regularised: _penalised,
    Poisson: _deviances,
    AbsoluteError: _distances,
}
"""For each prefix of some rows, its mass up to a scale and to terms that no cut changes."""


class CutScan:
    """Stands in for `candidate_splits` at one node."""

    def __init__(self, sample: Sample, rules: Rules) -> None:
        (targets, scale), (scaled, unit) = sample.whole_targets, sample.scaled
        weights = [1] * len(targets)
        if scaled:
            common = lcm(*{weight.denominator for weight in scaled})
            weights, unit = [int(weight * common) for weight in scaled], unit * common
        self._rows = list(zip(weights, targets, strict=True))
        total = sum(w * y for w, y in self._rows)
        self._node = _Totals(unit, scale, sum(weights), total, max(map(abs, targets)), rules)
        self._costs, self._limits = COSTS[type(rules.scoring)], Limits.of(sample, rules)
        self._bounded = not rules.scoring.logarithmic or (
            min(weights) << _MOST_BITS > self._node.weight
            and min(w * y for w, y in self._rows if y) << _MOST_BITS > total
        )
        # A sample variance has no bound where a weight is barely above 1.
        self._bounded &= rules.variance == "population" or unit < 1 << 500

    def __call__(self, sample: Sample, column: Column, rules: Rules) -> Iterable[Split]:
        if not (self._bounded and isinstance(column, Continuous)):
            return candidate_splits(sample, column, rules)
        found: dict[int, Split] = {}
        bar, refused = None, 0
        for cost, order, low, high, branch in sorted(self._cuts(sample, column, rules)):
            if bar is not None and cost > bar:
                break
            cut = (
                Cut.known_or_not(column)
                if high == MISSING
                else cut_between(sample, column, low, high, rules)
            )
            if not cut:
                continue
            split = sample.split(replace(cut, gap_branch=branch))
            if rules.scoring.admits(split.branches):
                found[order] = split
                if bar is None:
                    bar = cost + _MARGIN * (1 if rules.scoring.logarithmic else cost + _TINY)
            elif (refused := refused + 1) > _MOST_REFUSED:
                return candidate_splits(sample, column, rules)
        return [found[order] for order in sorted(found)]

    def _cuts(
        self, sample: Sample, column: Continuous, rules: Rules
    ) -> list[tuple[float, int, int, int, int | None]]:
        """Those with large enough sides: the cost, the place among `possible_splits`, the two codes
        and the branch for missing values."""
        coded = sorted(zip(map(column.codes.__getitem__, sample.rows), self._rows, strict=True))
        missing = [row for code, row in coded if code == MISSING]
        codes = [code for code, _ in coded[len(missing) :]]
        known = [row for _, row in coded[len(missing) :]]
        layouts: list[tuple[_Rows, list[int], int | None]] = [(known, codes, None)]
        if rules.gap_rows == "best-side" and missing:
            none = [MISSING] * len(missing)
            layouts = [(known + missing, codes + none, 1), (missing + known, none + codes, 0)]
        cuts: list[tuple[float, int, int, int, int | None]] = []
        least, fewest = self._limits.weight * self._node.unit, max(self._limits.rows, 1)
        for rows, order, branch in layouts:
            below, above = self._costs(rows, self._node), self._costs(rows[::-1], self._node)
            weights = [0, *accumulate(w for w, _ in rows)]
            for size in range(fewest, len(rows) - fewest + 1):
                low, high = order[size - 1], order[size]
                if low in (high, MISSING) or (
                    least and min(weights[size], weights[-1] - weights[size]) < least
                ):
                    continue
                side = branch
                if rules.gap_rows == "best-side" and not missing:
                    side = int(2 * size <= len(rows))
                cuts.append(
                    (below[size - 1] + above[len(rows) - size - 1], len(cuts), low, high, side)
                )
        return cuts
