"""What a stage of gradient boosting is fitted to, and what its leaves hold. u is 2**-53.

The model's running predictions F are doubles, which the same operations give again bit for bit.
So the residuals y - F are the very ones that it had. Exponentials are not: ours is within 8u, and
the program's is allowed as much.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import factorial, inf
from typing import NamedTuple

import numpy as np

from verify.trees.fast.survey import Array

_U = 2.0**-53
_LN2_HIGH, _LN2_LOW = 6.93147180369123816490e-01, 1.90821492927058770002e-10
_LEAST_CURVATURE = 1e-150
"""Below this the program takes no step."""
_SERIES = [1 / factorial(power) for power in range(14, -1, -1)]


def exp(numbers: Array) -> Array:
    """Within 8u, relatively, from -700 to 700: nobody promises the error of the platform's.

    Proof. x = k·ln 2 + r with |r| < 0.35. The high part of ln 2 has 32 bits, so r is off by less
    than u. Terms past r¹⁴ add less than u. Each step of Horner's rule adds 2u of its
    result, with its coefficient's rounding, and damps what came before threefold: 6u in all.
    """
    clipped = np.clip(numbers, -745, 709)
    halvings = np.rint(clipped / (_LN2_HIGH + _LN2_LOW))
    rest = clipped - halvings * _LN2_HIGH - halvings * _LN2_LOW
    return np.ldexp(np.polyval(_SERIES, rest), halvings.astype(np.intc))


class Leeway(NamedTuple):
    """A right value, and how far a right program may be from it."""

    value: float
    error: float


class Targets(NamedTuple):
    """One reading of a stage: [row, tree of the stage], and Huber's limit."""

    values: Array
    limit: float = inf


@dataclass(frozen=True, eq=False)
class Loss(ABC):
    y: Array
    """[row, tree of a stage]: the target, or 1 for the rows of the tree's class."""
    weights: Array
    alpha: float
    least_magnitude = 0

    @abstractmethod
    def targets(self, running: Array) -> Iterator[Targets]:
        """Minus the gradient: each reading of it, where there are several."""

    @abstractmethod
    def leaf(self, rows: Array, tree: int, running: Array, targets: Targets) -> Iterator[Leeway]:
        """Each value that a leaf with these rows may hold."""

    @abstractmethod
    def start(self, first: Array) -> Iterator[tuple[float, Leeway]]:
        """Each number that the first predictions stand for, with what it should be."""


def _mean(values: Array, weights: Array) -> Leeway:
    """Ours and theirs are each a quotient of two sums."""
    error = 4 * (len(values) + 8) * _U * abs(values).max()
    return Leeway(float((values * weights).sum() / weights.sum()), float(error))


def _quantiles(values: Array, weights: Array, share: float) -> list[float]:
    """The values with at most that share of the weight below, and at least that up to them, as far
    as rounded sums can tell."""
    order = np.argsort(values)
    through = weights[order].cumsum()
    slack = 4 * (len(values) + 8) * _U * through[-1]
    first, last = through.searchsorted(share * through[-1] + np.array([-slack, slack]))
    return sorted(set(values[order][first : last + 1].tolist()))


def _with_middles(values: list[float]) -> list[float]:
    return [*values, *(low / 2 + high / 2 for low, high in pairwise(values))]


class SquaredError(Loss):
    def targets(self, running: Array) -> Iterator[Targets]:
        yield Targets(self.y - running)

    def leaf(self, rows: Array, tree: int, running: Array, targets: Targets) -> Iterator[Leeway]:
        yield _mean(targets.values[rows, 0], self.weights[rows])

    def start(self, first: Array) -> Iterator[tuple[float, Leeway]]:
        yield first[0], _mean(self.y[:, 0], self.weights)


class Quantile(Loss):
    @property
    def share(self) -> float:
        return self.alpha

    def _slopes(self) -> tuple[float, float]:
        return self.share, self.share - 1

    def targets(self, running: Array) -> Iterator[Targets]:
        yield Targets(np.where(self.y >= running, *self._slopes()))
        if (self.y == running).any():  # at the kink either slope is a gradient
            yield Targets(np.where(self.y > running, *self._slopes()))

    def leaf(self, rows: Array, tree: int, running: Array, targets: Targets) -> Iterator[Leeway]:
        residuals = self.y[rows, 0] - running[rows, 0]
        for value in _with_middles(_quantiles(residuals, self.weights[rows], self.share)):
            yield Leeway(value, 2 * _U * abs(residuals).max())

    def start(self, first: Array) -> Iterator[tuple[float, Leeway]]:
        """Without weights it is interpolated between two values."""
        values = self.y[self.weights > 0, 0]
        ends = _quantiles(values, self.weights[self.weights > 0], self.share)
        ends += [np.quantile(values, self.share)] * int(np.ptp(self.weights) == 0)
        low, high = min(ends), max(ends)
        yield first[0], Leeway(low / 2 + high / 2, high / 2 - low / 2 + 8 * _U * abs(values).max())


class AbsoluteError(Quantile):
    @property
    def share(self) -> float:
        return 0.5

    def _slopes(self) -> tuple[float, float]:
        return 1.0, -1.0


class Huber(AbsoluteError):
    def targets(self, running: Array) -> Iterator[Targets]:
        residuals = self.y - running
        for limit in _with_middles(_quantiles(abs(residuals[:, 0]), self.weights, self.alpha)):
            yield Targets(np.clip(residuals, -limit, limit), limit)

    def leaf(self, rows: Array, tree: int, running: Array, targets: Targets) -> Iterator[Leeway]:
        residuals = self.y[rows, 0] - running[rows, 0]
        for median, error in super().leaf(rows, tree, running, targets):
            step = _mean(
                np.clip(residuals - median, -targets.limit, targets.limit), self.weights[rows]
            )
            yield Leeway(median + step.value, step.error + 4 * error)


class ClassLoss(Loss):
    """A leaf holds one Newton step: the mean target over the mean curvature."""

    @abstractmethod
    def _curvature(self, y: Array, targets: Array) -> Array: ...

    @staticmethod
    @abstractmethod
    def probabilities(running: Array) -> Array:
        """Off by at most (trees + 24)u, and twice what `running` is off by."""

    @abstractmethod
    def _most_curvature(self, y: Array, running: Array, tree: int) -> Array:
        """By row: within a factor 2 of a bound on it, whichever way a program works it out."""

    def leaf(self, rows: Array, tree: int, running: Array, targets: Targets) -> Iterator[Leeway]:
        """If a and b > 2d are off by d, then a/b is off by at most 2d·(1 + |a/b|)/b. A small
        probability keeps its digits, but for u times its exponent; 1 less it does not."""
        y, own, trees = self.y[rows, tree], targets.values[rows, tree], self.y.shape[1]
        slope = _mean(own, self.weights[rows]).value
        curvature = _mean(self._curvature(y, own), self.weights[rows]).value
        exponent = min(2 * abs(running[rows]).max(), 750)
        size = max(abs(own).max(), self.least_magnitude * y.max())
        doubt = 4 * (len(rows) + trees + exponent + 24) * _U * size
        factor = (trees - 1) / trees or 1
        step = slope / curvature if curvature >= _LEAST_CURVATURE else 0
        if 2 * self._most_curvature(y, running[rows], tree).max() < _LEAST_CURVATURE:
            yield Leeway(0, 0)
        elif curvature - doubt <= max(doubt, _LEAST_CURVATURE):
            yield Leeway(factor * step, inf)
        else:
            yield Leeway(factor * step, 2 * doubt * (1 + abs(step)) / curvature)

    def start(self, first: Array) -> Iterator[tuple[float, Leeway]]:
        """The priors. A program keeps them off 0 and 1, by up to float32's epsilon."""
        for own, rows in zip(self.probabilities(first[None])[0], self.y.T, strict=True):
            prior = _mean(rows, self.weights)
            extreme = min(prior.value, 1 - prior.value) < 2.0**-23
            yield own, Leeway(prior.value, prior.error + 256 * _U + extreme * 2.0**-22)


class LogLoss(ClassLoss):
    least_magnitude = 1

    @staticmethod
    def probabilities(running: Array) -> Array:
        if running.shape[1] == 1:
            return 1 / (1 + exp(-running))
        odds = exp(running - running.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def targets(self, running: Array) -> Iterator[Targets]:
        yield Targets(self.y - self.probabilities(running))

    def _most_curvature(self, y: Array, running: Array, tree: int) -> Array:
        """The lesser of p and 1 - p, the latter taken without a subtraction."""
        if running.shape[1] == 1:
            return self.probabilities(-abs(running))
        shares = self.probabilities(running)
        return np.minimum(shares[:, tree], np.delete(shares, tree, axis=1).sum(axis=1))

    def _curvature(self, y: Array, targets: Array) -> Array:
        return (y - targets) * (1 - (y - targets))


class Exponential(ClassLoss):
    @staticmethod
    def probabilities(running: Array) -> Array:
        return 1 / (1 + exp(-2 * running))

    def targets(self, running: Array) -> Iterator[Targets]:
        signs = 2 * self.y - 1
        yield Targets(signs * exp(-signs * running))

    def _curvature(self, y: Array, targets: Array) -> Array:
        return abs(targets)

    def _most_curvature(self, y: Array, running: Array, tree: int) -> Array:
        return exp((1 - 2 * y) * running[:, 0])


LOSSES: dict[str, type[Loss]] = {
    "squared_error": SquaredError,
    "absolute_error": AbsoluteError,
    "quantile": Quantile,
    "huber": Huber,
    "log_loss": LogLoss,
    "exponential": Exponential,
}
