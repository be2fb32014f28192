"""What the scans prove of each node's split, or of its being a leaf."""

from enum import IntEnum
from fractions import Fraction

import numpy as np

from verify.trees.fast.bounds import Array
from verify.trees.fast.survey.block import blocks
from verify.trees.fast.survey.columns import Orders
from verify.trees.fast.survey.forest import Forest
from verify.trees.fast.survey.kernels import kernel_for
from verify.trees.fast.survey.scan import Scan
from verify.trees.rules import RULE_SETS, Rules

_MAY_DIFFER = {"criterion", "class_weight", "min_gap", "min_decrease", "max_depth"}
_MAY_DIFFER |= {"min_split_rows", "min_leaf_rows", "min_weight_fraction"}
_RANGE = 2.0**200
"""Weights and targets within this factor of 1 overflow and underflow nowhere."""


class Proof(IntEnum):
    NONE = 0
    BEST = 1
    """A leaf that the rules make, or the only best split, with its threshold in place."""
    TIED = 2
    """As BEST, but another split is exactly as good."""
    DRAWN = 3
    """A full search does better, but some draw of attributes or thresholds does just this."""
    PURE = 4
    """A split of a node whose targets are all alike, and which no other rule stops."""


def can_survey(rules: Rules) -> bool:
    """A rule that is not known here, such as one added later, must be as scikit-learn has it."""
    usual = RULE_SETS["sklearn"]
    changed = {
        n for n in rules.__dataclass_fields__ if getattr(rules, n) != getattr(usual, n, usual)
    }
    return changed <= _MAY_DIFFER and rules.min_gap <= 1 and bool(kernel_for(rules.scoring))


class Survey:
    def __init__(self, values: Array, rules: Rules, drawn: int, random_cuts: bool) -> None:
        """`values[row, attribute]` are float32. Each node was shown `drawn` of the attributes,
        and with `random_cuts` one cut of each."""
        self._rules, self._drawn, self._random = rules, drawn, random_cuts
        self._orders = Orders(values, float(rules.min_gap))

    def proofs(self, forest: Forest) -> Array:
        """By node."""
        rules, kernel = self._rules, kernel_for(self._rules.scoring)
        assert kernel
        proofs = np.zeros(len(forest), np.int8)
        numbers = abs(np.append(forest.weights, forest.targets))
        if numbers.max() > _RANGE or numbers[numbers > 0].min() < 1 / _RANGE:
            return proofs
        stops = forest.sizes < max(2, rules.min_split_rows, 2 * rules.min_leaf_rows)
        if rules.max_depth is not None:
            stops |= forest.depths >= rules.max_depth
        is_leaf, is_pure = forest.tree.left < 0, forest.least == forest.greatest
        one_sided = ~is_leaf & (forest.sizes[forest.tree.left] % np.maximum(forest.sizes, 1) == 0)
        proofs[is_pure & ~(stops | is_leaf | one_sided)] = Proof.PURE
        stops |= is_pure
        proofs[stops & is_leaf & (forest.sizes > 0)] = Proof.BEST
        share = float(min(rules.min_weight_fraction, Fraction(1)))
        for block in blocks(forest, np.flatnonzero(~stops & ~one_sided)):
            nodes = block.nodes
            whole = forest.weight[forest.root_of[nodes]]
            least = share * whole if rules.min_weight_fraction else None
            scan = Scan(kernel(block), self._orders, rules.min_leaf_rows, least, self._random)
            low, high = self._enough(scan, whole)
            found = np.where(
                is_leaf[nodes], self._leaves(scan, low, high), self._splits(scan, high)
            )
            proofs[nodes] = found * ~scan.unsure
        return proofs

    def _enough(self, scan: Scan, root_weight: Array) -> tuple[Array, Array]:
        """By node: a score below the first surely fails `min_decrease`, and one above the second
        surely meets it. The limit is off as the root's weight is."""
        forest = scan.block.forest
        if not self._rules.min_decrease:
            return (np.full(len(root_weight), -np.finfo(float).max),) * 2
        needed = (
            float(min(self._rules.min_decrease, Fraction(_RANGE**2)))
            * root_weight
            / scan.kernel.unit
        )
        rows = forest.sizes[forest.root_of[scan.block.nodes]]
        doubt = 2 * scan.margin + (rows + 32) * 2.0**-52 * needed
        return scan.uncut + needed - doubt, scan.uncut + needed + doubt

    def _leaves(self, scan: Scan, low: Array, high: Array) -> Array:
        """The draw goes on until it has an attribute that varies."""
        barren = (scan.worst if self._random else scan.best) < low
        drawn = (barren.sum(axis=0) >= self._drawn) & (barren & scan.varies).any(axis=0)
        drawn &= (scan.best > high).any(axis=0)
        return np.where((scan.best < low).all(axis=0), Proof.BEST, Proof.DRAWN * drawn)

    def _splits(self, scan: Scan, enough: Array) -> Array:
        block, width = scan.block, self._orders.width
        count = len(block.nodes)
        better = scan.best > scan.given + scan.margin
        near = scan.near
        cells = self._orders.attribute[near.orders] * count + block.node_of[near.places]
        if not self._random:
            kept = ~better.take(cells)
            near, cells = near.at(kept), cells[kept]
        given = scan.is_given(near)
        tied = given.copy()
        tied[~given] = scan.is_tied(near.at(~given))

        def marked(chosen: Array) -> Array:
            """[attribute, node]"""
            return np.bincount(cells[chosen], minlength=width * count).reshape(width, count)

        own, may_beat = marked(given) > 0, better | (marked(~tied) > 0)
        rivals = may_beat
        if self._random:
            is_drawable = ~np.isnan(self._orders.held(near.orders, near.upper))
            rivals = (scan.worst >= scan.given - scan.margin) & (marked(tied & is_drawable) == 0)
        drawn = better.any(axis=0) & ~(own & rivals).any(axis=0)
        drawn &= rivals.sum(axis=0) <= width - self._drawn
        best = np.where(marked(tied).sum(axis=0) > 1, Proof.TIED, Proof.BEST)
        found = np.where(may_beat.any(axis=0), Proof.DRAWN * drawn, best)
        return found * (own.any(axis=0) & (scan.given > enough))
