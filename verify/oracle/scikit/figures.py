"""What the nodes of many trees report, against the same allowances as in the exact judge."""

from collections.abc import Sequence

import numpy as np

from verify.oracle.allowance import (
    SCORE_ALLOWANCE,
    SINGLE,
    class_allowance,
    target_allowance,
    value_allowance,
)
from verify.oracle.scikit.reading import TreeArrays
from verify.trees.fast.survey import Array, Forest, kernel_for
from verify.trees.rules import Rules

_U = 2.0**-53
_SHORT = 1 - 2.0**-20
"""Times an allowance, this pays for rounding it and the comparison with it."""


class Reports:
    """By node: whether all its figures are proved to be within their allowances."""

    def __init__(self, forest: Forest, trees: Sequence[TreeArrays], rules: Rules) -> None:
        self._forest, self._rules = forest, rules
        self.rows, self.weight, self.impurity, self.value = (
            np.concatenate([getattr(tree, name) for tree in trees])
            for name in ("rows", "weight", "impurity", "value")
        )
        kernel = kernel_for(rules.scoring)
        assert kernel
        self._true_impurity = kernel.impurities(forest)
        rounded = forest.sizes * (not forest.whole)
        self._share = _SHORT * float(SCORE_ALLOWANCE) * class_allowance(rounded)
        self._sums = (rounded + 4) * _U
        """The relative error of our own sums of weights."""

    def _sizes_hold(self) -> Array:
        forest = self._forest
        room = (self._share - self._sums) * forest.weight
        return (self.rows == forest.sizes) & (abs(self.weight - forest.weight) <= room)

    def of_classes(self, labels: Sequence[int]) -> tuple[Array, Array]:
        """And whether its label, at a leaf, ties with another.

        Proof of our own errors. A share is off by a factor within 1 ± e, where e is twice that of
        a sum. This moves entropy H by at most e·(H + 1.45), and Gini by 2e. With k classes
        present, the logarithms add (64 + 2H)u, and the products and their sum (k + 1)u·H.
        """
        forest, true = self._forest, self._true_impurity
        stated = np.zeros(forest.counts.shape)
        stated[:, labels] = self.value
        shares, parents = forest.counts / forest.weight[:, None], forest.tree.parents
        room = (self._share - 2 * self._sums)[:, None]
        hold = ((abs(stated - shares) <= room) & (stated >= 0) & (stated <= 1)).all(axis=1)
        present = np.count_nonzero(shares, axis=1)
        error = 2 * self._sums * (true + 2) + ((present + 3) * (true + 1) + 64) * _U
        allowed = self._share
        if not forest.whole:
            inherited = self._share[parents] * forest.weight[parents] / forest.weight
            allowed = np.minimum(inherited, float(SINGLE))
        hold &= abs(self.impurity - true) <= allowed - error
        most = forest.counts.max(axis=1, keepdims=True)
        near = forest.counts >= most * (1 - 4 * self._sums * (not forest.whole))[:, None]
        label = np.array(labels)[self.value.argmax(axis=1)]
        is_leaf, tied = forest.tree.left < 0, near.sum(axis=1) > 1
        hold &= ~is_leaf | (near[np.arange(len(label)), label] & (forest.whole | ~tied))
        return hold & self._sizes_hold(), tied & is_leaf

    def of_numbers(self, least_magnitude: int, refitted: bool) -> Array:
        """Our own sums are each taken afresh, and so are off by a quarter of `sum_error`. That
        leaves the mean within a quarter of its allowance, and the impurity within a sixteenth of
        the node's own."""
        forest, criterion, parents = self._forest, self._rules.scoring, self._forest.tree.parents
        magnitude = np.maximum(forest.magnitude, least_magnitude)
        scale = magnitude**criterion.degree
        if criterion.logarithmic:
            scale = scale * (63 + abs(np.frexp(magnitude)[1]))
        own = target_allowance(forest.sizes, scale)
        inherited = own[parents] * forest.weight[parents] / forest.weight
        allowed = np.minimum(inherited, float(SINGLE) * scale[parents])
        allowed += float(self._rules.quirks.epsilon)
        hold = abs(self.impurity - self._true_impurity) <= _SHORT * allowed - own / 16
        mean = abs(self.value[:, 0] - forest.mean) <= value_allowance(forest.sizes, magnitude) / 2
        return hold & (mean | (refitted & (forest.tree.left < 0))) & self._sizes_hold()
