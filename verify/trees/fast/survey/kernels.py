"""Every cut's score in floats, with a bound on its error. u is 2**-53.

A node's mass is its weight times its impurity. A score is the mass that a cut removes, in some unit
and plus some constant of the node's, so the last place, which cuts nothing off, holds the constant.

Sums are taken in integers, which is exact. Weights that are not whole are scaled to total
T = 2**52 at each node and rounded up. Over a node of n rows that moves them by at most n + 8uT,
which is n + 4 units, in all.
"""

from abc import ABC, abstractmethod
from functools import cached_property, lru_cache

import numpy as np

from verify.trees.criteria import Criterion
from verify.trees.criteria.entropy import Entropy
from verify.trees.criteria.gini import Gini
from verify.trees.criteria.poisson import Poisson
from verify.trees.criteria.squared_error import MeanSquaredError
from verify.trees.fast.bounds import Array
from verify.trees.fast.estimates import log2
from verify.trees.fast.survey.block import Block
from verify.trees.fast.survey.forest import Forest

_T = 2.0**52
_U = 2.0**-53
_LN2 = 0.6931471805599453
_FIXED = 2.0**24
"""A table holds x·log2(x) in units of its inverse."""
_MOST_TABULATED = 1 << 22
_FEW_CLASSES = 4


def _x_log_x(numbers: Array) -> Array:
    """Off by at most (64 + 2·|log2(x)|)u·x, and 0 at 0."""
    floats = numbers.astype(np.float64)
    return floats * log2(*np.frexp(floats))


@lru_cache(maxsize=4)
def _log_table(bits: int) -> Array:
    return np.rint(_x_log_x(np.arange(1 << bits)) * _FIXED).astype(np.int64)


class Kernel(ABC):
    carried: Array
    """By place: the small number that is sorted along with its rank, and tells its row."""
    error: Array
    """By node: the most by which a score is off."""
    unit: Array
    """By node: the mass that a score of 1 stands for, to within 8u."""

    def __init__(self, block: Block, whole: bool = False) -> None:
        self.block = block
        self.weight_unit = np.ones(len(block.nodes))
        if not whole:
            self.weight_unit = block.forest.weight[block.nodes] / _T
        self.units = np.ceil(block.weights / block.spread(self.weight_unit)).astype(np.int64)
        self.totals = block.totals(self.units)
        self._total = block.spread(self.totals)
        self.carried = np.arange(len(self.units))

    @staticmethod
    @abstractmethod
    def impurities(forest: Forest) -> Array:
        """By node. How far these are off is said where they are used."""

    @abstractmethod
    def scores(self, carried: Array) -> Array:
        """[order, place]: of the cut after each place."""

    def admits(self, carried: Array) -> Array | bool:
        """`Criterion.admits`"""
        return True

    def tells_ties(self) -> Array:
        """By node: whether scores within five times the error of each other are equal."""
        return np.zeros(len(self.block.nodes), bool)

    def _units_of(self, carried: Array) -> Array:
        return self.units.take(carried, mode="wrap")

    @cached_property
    def _even_sides(self) -> tuple[Array, Array]:
        left = self.block.rows_left * self.units
        return left, self._total - left

    def sides(self, carried: Array) -> tuple[Array, Array]:
        """The units of weight up to each place, and after it."""
        if not self.block.forest.weighted:
            return self._even_sides
        left = self.block.running(self._units_of(carried), self.totals)
        return left, self._total - left

    @cached_property
    def _even_divisors(self) -> tuple[Array, Array]:
        return _divisors(*self._even_sides)

    def _per_weight(self, left: Array, right: Array, sides: tuple[Array, Array]) -> Array:
        """left / its weight + right / its weight, made in place."""
        weights = _divisors(*sides) if self.block.forest.weighted else self._even_divisors
        left /= weights[0]
        right /= weights[1]
        left += right
        return left


def _divisors(left: Array, right: Array) -> tuple[Array, Array]:
    return left.astype(np.float64), np.maximum(right, 1).astype(np.float64)


def _squared(numbers: Array) -> Array:
    floats = numbers.astype(np.float64)
    return np.multiply(floats, floats, out=floats)


def _mixed(counts: Array) -> Array:
    """[cut, class]: a side's mass depends only on these, which for a pure side are all 0."""
    return np.sort(counts, axis=1) * (np.count_nonzero(counts, axis=1) > 1)[:, None]


class ClassKernel(Kernel):
    """Both measures sum a function of each class's weight on each side."""

    def __init__(self, block: Block) -> None:
        forest = block.forest
        self.whole = forest.whole and forest.weight[block.nodes].max() < _MOST_TABULATED
        super().__init__(block, self.whole)
        self.classes, self.unit = forest.classes, self.weight_unit
        self._label_bits = (self.classes - 1).bit_length()
        if self.whole:
            self.carried = (self.units - 1) << self._label_bits | block.targets
        places = block.targets * len(block.nodes) + block.node_of
        counts = np.bincount(places, self.units, self.classes * len(block.nodes))
        self.counts = counts.astype(np.int64).reshape(self.classes, -1)
        """[class, node]. Sums below 2**53 are exact in floats."""
        self.sweeps = self.whole and self.classes > _FEW_CLASSES

    def _units_of(self, carried: Array) -> Array:
        return (carried >> self._label_bits) + 1 if self.whole else super()._units_of(carried)

    def _labels_of(self, carried: Array) -> Array:
        if not self.whole:
            return self.block.targets.take(carried, mode="wrap")
        return carried & ((1 << self._label_bits) - 1) if self.block.forest.weighted else carried

    @abstractmethod
    def _term(self, weights: Array) -> Array: ...

    @staticmethod
    def signature(left: Array, right: Array) -> Array:
        """From the sides' whole weights [cut, class]: equal rows are exactly tied cuts."""
        return np.hstack((_mixed(left), _mixed(right)))

    @abstractmethod
    def side_scores(self, counts: Array) -> Array:
        """A side's part of a score, from its whole weights [class, …]."""

    def _sums(self, carried: Array, sides: tuple[Array, Array]) -> tuple[Array, Array]:
        """Of the terms of the classes on the left, and on the right."""
        if self.sweeps:
            return self._swept(carried)
        block, labels = self.block, self._labels_of(carried)
        units = self._units_of(carried) if block.forest.weighted else 1
        rest, sums = sides, None
        for label in range(1, self.classes):
            own = labels.copy() if self.classes == 2 else (labels == label).astype(np.int64)
            if block.forest.weighted or not self.whole:
                own *= units if block.forest.weighted else self.units
            left = block.running(own, self.counts[label])
            right = self._spread_counts[label] - left
            rest, terms = (rest[0] - left, rest[1] - right), (self._term(left), self._term(right))
            sums = terms if sums is None else (sums[0] + terms[0], sums[1] + terms[1])
        assert sums
        np.add(sums[0], self._term(rest[0]), out=sums[0])
        np.add(sums[1], self._term(rest[1]), out=sums[1])
        return sums

    @cached_property
    def _spread_counts(self) -> Array:
        return self.counts.repeat(self.block.sizes, axis=1)

    def _swept(self, carried: Array) -> tuple[Array, Array]:
        """However many classes there are: as the cut passes a row, only its own class's terms
        change. These terms are whole, so the changes add up to them exactly."""
        block = self.block
        labels = self._labels_of(carried).astype(np.min_scalar_type(self.classes))
        by_class = labels.argsort(axis=1, kind="stable")
        by_class += len(block.rows) * np.arange(len(labels))[:, None]
        if block.forest.weighted:
            changes = self._changes(self._units_of(carried).take(by_class))
        else:
            changes = self._even_changes
        gained, shed = np.empty((2, *labels.shape), np.int64)
        gained.ravel()[by_class], shed.ravel()[by_class] = changes
        whole = self._whole_terms
        return block.running(gained, whole), block.spread(whole) - block.running(shed, whole)

    @cached_property
    def _whole_terms(self) -> Array:
        return self._term(self.counts).sum(axis=0).astype(np.int64)

    @cached_property
    def _class_runs(self) -> tuple[Array, Array]:
        """For places in order of class and node: the units before their run, and in it."""
        places = self.block.targets * len(self.block.nodes) + self.block.node_of
        rows, counts = np.bincount(places, minlength=self.counts.size), self.counts.ravel()
        return (counts.cumsum() - counts).repeat(rows), counts.repeat(rows)

    def _changes(self, units: Array) -> tuple[Array, Array]:
        earlier, whole = self._class_runs
        through = units.cumsum(axis=-1) - earlier
        after, term = whole - through, self._term
        gained, shed = term(through) - term(through - units), term(after + units) - term(after)
        return gained.astype(np.int64), shed.astype(np.int64)

    @cached_property
    def _even_changes(self) -> tuple[Array, Array]:
        return self._changes(self.units)


class _Gini(ClassKernel):
    """Σ count² / weight on each side.

    Proof of the error. With k classes, each of two quotients is off by a factor within
    1 ± (k + 3)u, and together they are at most the weight. Moving one row's weight by a unit moves
    its side's quotient by at most 2.
    """

    def __init__(self, block: Block) -> None:
        super().__init__(block)
        self.error = (self.classes + 8) * _U * self.totals + 2 * (block.sizes + 4) * (
            not self.whole
        )

    @staticmethod
    def impurities(forest: Forest) -> Array:
        return 1 - np.square(forest.counts / forest.weight[:, None]).sum(axis=1)

    def tells_ties(self) -> Array:
        """With whole weights that total W, a score's denominator is at most W²/4. So two that
        differ do so by at least 16/W⁴."""
        return self.whole & (self.error * self.totals.astype(np.float64) ** 4 < 3)

    def _term(self, weights: Array) -> Array:
        return _squared(weights)

    def side_scores(self, counts: Array) -> Array:
        return self._term(counts).sum(axis=0) / np.maximum(counts.sum(axis=0), 1)

    def scores(self, carried: Array) -> Array:
        sides = self.sides(carried)
        left, right = (part.astype(np.float64, copy=False) for part in self._sums(carried, sides))
        return self._per_weight(left, right, sides)


class _Entropy(ClassKernel):
    """Σ count·log2(count) - weight·log2(weight) on each side.

    Proof of the error. The terms of the classes, and those of the sides, are off by 172u times the
    weight. From a table each of the 2k + 2 is also off by half a step, and their sums are exact.
    Otherwise each of k + 3 sums adds at most 2·54u times the weight, and moving one row's weight
    by a unit moves two terms by at most 55 each.
    """

    def __init__(self, block: Block) -> None:
        super().__init__(block)
        error = (344 + 108 * (self.classes + 3)) * _U * self.totals
        if self.whole:
            self._table = _log_table(int(self.totals.max()).bit_length())
            self.unit, self.error = self.unit / _FIXED, error * _FIXED + self.classes + 1
        else:
            self.error = error + 110 * (block.sizes + 4)

    @staticmethod
    def impurities(forest: Forest) -> Array:
        return -_x_log_x(forest.counts / forest.weight[:, None]).sum(axis=1)

    def _term(self, weights: Array) -> Array:
        return self._table.take(weights, mode="wrap") if self.whole else _x_log_x(weights)

    @staticmethod
    def signature(left: Array, right: Array) -> Array:
        """A class's term is the same on either side, and is 0 for a weight of 1."""
        sides = _mixed(left), _mixed(right)
        counts = np.sort(np.hstack(sides), axis=1)
        return np.column_stack((counts * (counts > 1), *(side.sum(axis=1) for side in sides)))

    def side_scores(self, counts: Array) -> Array:
        return self._term(counts).sum(axis=0) - self._term(counts.sum(axis=0))

    @cached_property
    def _even_terms(self) -> Array:
        return sum(map(self._term, self._even_sides))

    def scores(self, carried: Array) -> Array:
        sides = self.sides(carried)
        scores, right = self._sums(carried, sides)
        scores += right
        scores -= sum(map(self._term, sides)) if self.block.forest.weighted else self._even_terms
        return scores.astype(np.float64, copy=False)


class _SumKernel(Kernel):
    """For a criterion of each side's weight W and S = Σ weight·z, where z is the target brought
    into [-1, 1]. Each product is rounded away from 0, so |S| <= W, and it is 0 only if z is."""

    def _set_targets(self, scaled: Array) -> None:
        products = np.clip(scaled, -1, 1) * self.units
        self._products = np.copysign(np.ceil(abs(products)), products).astype(np.int64)
        self._sums = self.block.totals(self._products)
        self._sum = self.block.spread(self._sums)

    def _side_sums(self, carried: Array) -> tuple[Array, Array]:
        left = self.block.running(self._products.take(carried, mode="wrap"), self._sums)
        return left, self._sum - left


class _Squares(_SumKernel):
    """S² / W on each side, with the targets centred.

    Proof of the error. A float target is within 4u·M of the true one, M being the node's largest,
    so z is within d = 8u·(M/radius + 1). The sums S are then off by d·T + 2(n + 4) together, and
    the weights by n + 4. Where |S| <= W, the slope of S²/W is at most 2 in S and 1 in W. The
    floats add 4u·T.
    """

    def __init__(self, block: Block) -> None:
        super().__init__(block)
        forest, nodes = block.forest, block.nodes
        least, greatest = forest.least[nodes], forest.greatest[nodes]
        centre, radius = least / 2 + greatest / 2, greatest / 2 - least / 2
        self._set_targets((block.targets - block.spread(centre)) / block.spread(radius))
        self.unit = self.weight_unit * radius * radius
        drift = 8 * _U * (forest.magnitude[nodes] / radius + 1)
        self.error = 3 * drift * _T + 5 * (block.sizes + 4) + 4

    @staticmethod
    def impurities(forest: Forest) -> Array:
        squares = forest.over(np.add, forest.weights * np.square(forest.targets))
        return squares / forest.weight - np.square(forest.mean)

    def scores(self, carried: Array) -> Array:
        left, right = map(_squared, self._side_sums(carried))
        return self._per_weight(left, right, self.sides(carried))


class _Poisson(_SumKernel):
    """S·log2(S / W) on each side, with the targets over their largest.

    Proof of the error. The sums S are off by 8u·T + 2(n + 4) together, and the weights by n + 4.
    Between 0 <= S <= W <= 2**53, one of them whole, a term moves by at most 56 for a unit of S and
    2 for a unit of W. The floats add 256u·T.
    """

    def __init__(self, block: Block) -> None:
        super().__init__(block)
        greatest = block.forest.greatest[block.nodes]
        self._set_targets(block.targets / block.spread(greatest))
        self.unit = self.weight_unit * greatest * _LN2
        self.error = 114.0 * (block.sizes + 4) + 352

    @staticmethod
    def impurities(forest: Forest) -> Array:
        own = forest.over(np.add, forest.weights * _x_log_x(forest.targets)) / forest.weight
        return (own - _x_log_x(forest.mean)) * _LN2

    def scores(self, carried: Array) -> Array:
        pairs = zip(self._side_sums(carried), _divisors(*self.sides(carried)), strict=True)
        return sum(_x_log_x(total / weight) * weight for total, weight in pairs)

    def admits(self, carried: Array) -> Array:
        return np.minimum(*self._side_sums(carried)) > 0


_KERNELS: dict[type[Criterion], type[Kernel]] = {
    Gini: _Gini,
    Entropy: _Entropy,
    MeanSquaredError: _Squares,
    Poisson: _Poisson,
}


def kernel_for(criterion: Criterion) -> type[Kernel] | None:
    """None for a criterion that is judged by the plain path alone."""
    return _KERNELS.get(type(criterion))
