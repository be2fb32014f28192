"""Splits that `exact` scores as one division of the rows, and then stores as another.

No number in single precision lies between two neighbours. Scanning upwards, which it does in a
column with missing values, XGBoost 3.2 then takes the lower one for the threshold. Since `x < t`
goes left, that value's rows were scored on the left and are sent to the right.
"""

from typing import TypeAlias

import numpy as np

from verify.oracle.xgboost.bounds import Sums, at
from verify.oracle.xgboost.gradients import Gradients
from verify.oracle.xgboost.saved import Array, SavedTree

Slips: TypeAlias = dict[int, tuple[Sums, Sums]]
"""By node, the two sides as they may have been scored."""


def next_up(value: np.float32) -> np.float32:
    return np.float32(np.nextafter(value, np.float32(np.inf)))


def slips(
    tree: SavedTree,
    values: Array,
    gradients: Gradients,
    leaves: Array,
    sums: Sums,
    incomplete: Array,
) -> Slips:
    """`incomplete` marks the features in which it can happen."""
    found = {}
    for index in tree.inner:
        if tree.default_left[index] or not incomplete[tree.feature[index]]:
            continue
        cells, threshold = values[:, tree.feature[index]], tree.condition[index]
        if not (above := cells == next_up(threshold)).any():
            continue
        here, node = np.isin(leaves, tree.below(index)), at(sums, index)
        if (here & above).any() and (moved := here & (cells == threshold)).any():
            left = at(sums, tree.left[index])
            g, h = left.g + gradients.g[moved].sum(), left.h + gradients.h[moved].sum()
            found[index] = node._replace(g=g, h=h), node._replace(g=node.g - g, h=node.h - h)
    return found
