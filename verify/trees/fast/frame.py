"""A table as arrays, and the numbers in a rule set as bounds."""

from fractions import Fraction
from functools import cached_property
from math import inf, lcm
from weakref import WeakKeyDictionary

import numpy as np

from verify.data.arrays import ArrayColumn
from verify.data.table import Column, Continuous, Table
from verify.errors import LimitError
from verify.exact import Rational
from verify.trees.candidates import Limits
from verify.trees.fast.bounds import Array, Bounds, x_log_x
from verify.trees.fast.scope import Unfit, bulk_impurity
from verify.trees.fast.targets import Targets
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.wording import Message

MAX_CLASSES = 1000
"""Every split that is tallied holds a number for each class."""
_EXACT_TOTAL = 2**50
_WEIGHT_RANGE = 2**200


class _Arrays:
    """What is kept for as long as a table lives."""

    def __init__(self, table: Table) -> None:
        self.codes = np.empty((len(table.attributes), len(table)), np.uint32)
        for row, column in zip(self.codes, table.attributes, strict=True):
            np.add(np.asarray(column.codes), 1, out=row, casting="unsafe")
        self.held: dict[tuple[str, Fraction], list[tuple[Array, int]]] = {}


_targets: WeakKeyDictionary[Continuous, Targets] = WeakKeyDictionary()
_labels: WeakKeyDictionary[Table, Array] = WeakKeyDictionary()
_arrays: WeakKeyDictionary[Table, _Arrays] = WeakKeyDictionary()


class Frame:
    """Everything about a sample and its rules that is the same at all nodes below it."""

    def __init__(self, sample: Sample, rules: Rules) -> None:
        self.sample, self.rules = sample, rules
        table = sample.table
        impurity = bulk_impurity(rules)
        assert impurity
        self.columns, self.impurity = table.attributes, impurity
        self.targets: Targets | None = None
        if column := sample.targets:
            self.targets = _targets.get(column) or _targets.setdefault(column, Targets.of(column))
        self.classes = 2 if column else len(table.target.values)
        if self.classes > MAX_CLASSES:
            n, most = f"{self.classes:,}", f"{MAX_CLASSES:,}"
            raise LimitError(Message("growth.many classes", name=table.target.name, n=n, most=most))
        self._arrays = _arrays.get(table) or _arrays.setdefault(table, _Arrays(table))
        self.codes = self._arrays.codes
        """[column, row]: the table's code plus 1, so that a missing value is 0 and sorts first."""
        self.continuous = np.array([isinstance(c, Continuous) for c in self.columns], bool)
        self.spans = np.array([len(column.values) + 1 for column in self.columns])
        self.held, self.crowded = self._held_values()
        self.unit, self.weights, self.rounded = _float_weights(sample)
        """The sample's weights times `unit`, and whether they were rounded. None is all 1."""
        if column and self.weights is None:
            self.weights = np.ones(len(sample.rows))
        self.limits = Limits.of(sample, rules)
        self.tolerance = Bounds.of(rules.tolerance)

    def weight(self, weight: Rational) -> Bounds:
        """A weight in the units of `weights`."""
        return Bounds.of(weight * self.unit)

    @cached_property
    def labels(self) -> Array:
        table = self.sample.table
        if table not in _labels:
            _labels[table] = np.asarray(table.target.codes).astype(
                np.min_scalar_type(self.classes - 1)
            )
        return _labels[table]

    @cached_property
    def logs(self) -> Array:
        """n·log2(n) for every count of rows."""
        return x_log_x(np.arange(len(self.sample.rows) + 1))

    def apart(self, lower: Array, upper: Array) -> Array:
        """`precision.apart` for held values."""
        with np.errstate(over="ignore"):
            return lower + lower.dtype.type(float(self.rules.min_gap)) < upper

    def _crowding(self, held: Array) -> int:
        """Values that are not apart have none between them that are, so their codes differ by at
        most this: the longest run of neighbours that are not."""
        edges = np.flatnonzero(self.apart(held[:-1], held[1:]))
        return int(np.diff(edges, prepend=-1, append=len(held) - 1).max()) - 1

    def _held_values(self) -> tuple[list[Array], Array]:
        """By column: each code's value in the rules' precision, and their `_crowding`."""
        rules = self.rules
        if rules.precision == "exact":
            return [], np.zeros(len(self.columns), np.uint32)
        key = rules.precision, rules.min_gap
        if key not in self._arrays.held:
            held = [_held(column, rules.precision) for column in self.columns]
            self._arrays.held[key] = [(values, self._crowding(values)) for values in held]
        found = self._arrays.held[key]
        return [values for values, _ in found], np.array(
            [crowded for _, crowded in found], np.uint32
        )


def _held(column: Column, precision: str) -> Array:
    """Indexed like `Frame.codes`; a missing value is -inf, apart from every value."""
    if not isinstance(column, Continuous):
        return np.full(1, -inf, precision)
    held = np.empty(len(column.values) + 1, precision)
    raw = column.distinct if isinstance(column, ArrayColumn) else None
    try:
        with np.errstate(over="ignore"):
            # A narrower float stands for its shortest decimal, not for its bits.
            if raw is not None and (raw.dtype.kind in "iu" or raw.dtype in (np.float64, precision)):
                held[1:] = raw.astype(np.float64, copy=False)
            else:
                held[1:] = np.array([float(value) for value in column.values])
    except OverflowError:
        raise Unfit from None
    held[0] = -inf
    if not np.isfinite(held[1:]).all():
        raise Unfit
    return held


def _float_weights(sample: Sample) -> tuple[int, Array | None, bool]:
    """Whole numbers if some small unit makes them so, for then all their sums are exact."""
    if sample.root_weights is None and not sample.shared:
        return 1, None, False
    weights, scale = sample.scaled
    assert weights
    unit = 1
    for denominator in {weight.denominator for weight in weights}:
        if (unit := lcm(unit, denominator)) > _EXACT_TOTAL:
            break
    else:
        whole = [weight.numerator * (unit // weight.denominator) for weight in weights]
        if max(sum(whole), unit * scale) < _EXACT_TOTAL:
            return unit * scale, np.array(whole, np.float64), False
    try:
        floats = np.array([w.numerator / (w.denominator * scale) for w in weights])
    except OverflowError:
        raise Unfit from None
    if floats.min() < 1 / _WEIGHT_RANGE or floats.max() > _WEIGHT_RANGE:
        raise Unfit
    return 1, floats, True
