"""The gradients of each round, from the model's own earlier trees.

XGBoost keeps each row's running prediction in single precision and adds one leaf at a time. IEEE
rounds every such step in one way only, so under squared loss the replay here has its very bits.
The logistic loss also takes a logarithm and an exponential, which libraries may get wrong by a unit
in the last place. Those are enclosed, and since rounding never reverses an order, working each
later step at both ends encloses its result too.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from verify.oracle.xgboost.saved import Array, SavedModel

_ONE, _LEAST_HESSIAN, _MOST_EXPONENT = np.float32(1), np.float32(1e-16), np.float32(88.7)
_LIBRARY = np.array([[-1], [0], [1]]) * 2.0**-22
"""Two units in the last place either way, for the low end, the likely value and the high end."""


class Gradients(NamedTuple):
    """By row, as doubles."""

    g: Array
    h: Array
    g_error: Array
    """How far XGBoost's own may be from these."""
    h_error: Array


def start(model: SavedModel) -> Array:
    """The margin before any tree: [low end, likely value, high end; 1]."""
    score = np.float32(model.base_score)
    if not model.logistic:
        return np.full((3, 1), score)
    # The odds may be worked out in either precision.
    single, double = -np.log(float(_ONE / score - _ONE)), -np.log(1 / float(score) - 1)
    ends = np.array([[min(single, double)], [single], [max(single, double)]])
    return np.asarray(ends + abs(ends) * _LIBRARY, np.float32)


def probabilities(margins: Array) -> Array:
    """[low end, likely value, high end; row], as the margins are."""
    powers = np.exp(np.minimum(-margins, _MOST_EXPONENT).astype(float))
    powers *= 1 - _LIBRARY * (margins != 0)  # C fixes exp(0) at 1
    return np.asarray(_ONE / (powers.astype(np.float32) + _ONE))


def rounds(
    model: SavedModel, values: Array, y: Array, weights: Array
) -> Iterator[tuple[Gradients, Array]]:
    """For each tree, its gradients and the leaf of each row."""
    weights = np.where(y == 1, weights * np.float32(model.positive_weight), weights)
    margins = start(model).repeat(len(y), axis=1)
    for first in range(0, len(model.trees), model.parallel):
        predicted, hessians = margins, np.ones_like(margins)
        if model.logistic:
            predicted = probabilities(margins)
            hessians = np.maximum(predicted * (_ONE - predicted[::-1]), _LEAST_HESSIAN)
        g, h = (((predicted - y) * weights).astype(float), (hessians * weights).astype(float))
        gradients = Gradients(g[1], h[1], *(abs(ends - ends[1]).max(axis=0) for ends in (g, h)))
        for tree in model.trees[first : first + model.parallel]:
            yield gradients, (leaves := tree.ends(values))
            margins = margins + tree.condition[leaves]
