"""The numbers that a tree stores, against its rows."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from verify.exact import exact
from verify.oracle.findings import NodeFinding, NodeVerdict, Reason
from verify.oracle.given import NodeFigure
from verify.oracle.importers.naming import stated
from verify.oracle.xgboost.bounds import Penalties, Range, Sums, U, at, cover
from verify.oracle.xgboost.saved import SavedTree
from verify.oracle.xgboost.settings import Settings, shown
from verify.oracle.xgboost.slips import Slips
from verify.wording import Message

_RATES_TRIED = 8
_DIGITS = range(1, 9)
_NEAR = 64 * U
"""For weights worked back from leaves by a learning rate that was itself read off them."""


class Laid(NamedTuple):
    """A tree laid over its rows."""

    tree: SavedTree
    sums: Sums
    slips: Slips


class Figures:
    """One tree's stored numbers beside what they may be."""

    def __init__(self, laid: Laid, settings: Settings, penalties: Penalties) -> None:
        tree, sums, slips = laid
        self._tree, self._sums, self._settings, inner = tree, sums, settings, tree.inner
        is_hidden = "min_child_weight" in settings.hidden
        self._weights = penalties.weight(sums, 0 if is_hidden else settings.min_child_weight)
        # A node below the minimum weight is 0, and only these can be one.
        light = [0, *(child for index in slips for child in tree.children(index))]
        for index in light if is_hidden else ():
            if not tree.children(index) and not tree.weight[index]:
                for part in self._weights:
                    part[index] = 0
        below = (at(sums, side[inner]) for side in (tree.left, tree.right))
        self._gains = penalties.gain(next(below), next(below), at(sums, inner))
        for index, sides in slips.items():
            if (scored := penalties.gain(*sides, at(sums, index))).holds(tree.gain[index]):
                for part, own in zip(self._gains, scored, strict=True):
                    part[inner.index(index)] = own

    def misreported(self) -> Iterator[tuple[int, str, NodeFinding]]:
        """Of the sums, and the inner nodes' weights and gains; each with its name in the JSON."""
        tree, nodes = self._tree, list(self._tree.depths)
        for name, indices, own, true in (
            ("sum_hessian", nodes, tree.cover, cover(at(self._sums, nodes))),
            ("base_weights", tree.inner, tree.weight, self._weights.at(tree.inner)),
            ("loss_changes", tree.inner, tree.gain, self._gains),
        ):
            for place in np.flatnonzero(~true.holds(own[indices])):
                index = indices[place]
                yield index, name, _misreported(name, own[index], true.likely[place])

    def misreported_leaves(self) -> Iterator[tuple[int, NodeFinding]]:
        """A leaf's `base_weights` is its weight, or a copy of its value."""
        tree, leaves = self._tree, self._tree.leaves
        stored, true = tree.weight[leaves], self._weights.at(leaves)
        for place in np.flatnonzero(~true.holds(stored) & (stored != tree.condition[leaves])):
            values = {"weight": stored[place], "value": tree.condition[leaves[place]]}
            message = Message(
                "xgboost.two values",
                true=f"{true.likely[place]:.7g}",
                **{name: shown(value) for name, value in values.items()},
            )
            yield (
                leaves[place],
                NodeFinding(NodeVerdict.WRONG, "figure", Reason.MISREPORTED, message=message),
            )

    def rates(self) -> Range:
        """For each leaf that says anything of it, the learning rates that give its value."""
        leaves = self._tree.leaves
        weights, values = self._weights.at(leaves), self._tree.condition[leaves].astype(float)
        telling = ((weights.low > 0) | (weights.high < 0)) & np.isfinite(values)
        low, likely, high = (values[telling] / part[telling] for part in weights)
        return Range(np.minimum(low, high), likely, np.maximum(low, high))

    def rate(self, preferred: float) -> tuple[float, int]:
        """The learning rate that most leaves bear out, and how many do."""
        rates = self.rates()
        if (fitting := rates.holds(preferred)).all():
            return preferred, int(fitting.sum())
        points = np.append(preferred, rates.low[rates.low > 0])[:, None]
        support = rates.holds(points)
        found = []
        for fitting in support[support.sum(axis=1) == support.sum(axis=1).max()][:_RATES_TRIED]:
            if not fitting.any() or (fitting == support[0]).all():
                return preferred, int(fitting.sum())
            low, high = rates.low[fitting].max(), rates.high[fitting].min()
            middle = (low + high) / 2
            found.append(next((r for r in roundings(middle) if low <= r <= high), middle))
        return min(found, key=lambda rate: len(shown(rate))), int(fitting.sum())

    def wrong_values(self, rate: float) -> Iterator[tuple[int, NodeFinding]]:
        tree, leaves = self._tree, self._tree.leaves
        true = Range(
            *(part * rate if rate else np.zeros(len(leaves)) for part in self._weights.at(leaves))
        )
        for place in np.flatnonzero(~true.holds(tree.condition[leaves])):
            index = leaves[place]
            figure = NodeFigure("value", stated(shown(tree.condition[index]), ""))
            sums = {name: f"{getattr(self._sums, name)[index]:.7g}" for name in "gh"}
            value = figure.stated.value
            finding = NodeFinding(
                NodeVerdict.WRONG,
                "label",
                Reason.WRONG_VALUE,
                given_score=None if value is None else exact(value),
                better_score=exact(Fraction(f"{true.likely[place]:.9g}")),
                figure=figure,
                remark=Message("xgboost.sums", rate=shown(rate), **sums),
            )
            yield index, finding

    def may_be_clipped(self, leaf: int, rate: float) -> bool:
        """Whether `max_delta_step` or a monotone constraint could have given the leaf its value.

        The first holds all weights within one bound, so a clipped one is the largest in the tree,
        and nearer to 0 than its rows would have it. The second holds a weight to the middle of
        those of the two children of some node above. And either way, a weight that is d from its
        best lowers its parent's stored gain by (Σh + λ)·d².
        """
        tree, true = self._tree, self._weights
        if not rate:
            return True
        stored, own = tree.weight[leaf], tree.condition[leaf]
        if stored != own and abs(stored * rate - own) > _NEAR * abs(own):
            return False  # a constraint would have moved its stored weight too
        nodes = list(tree.depths)
        weights = np.where(tree.left < 0, tree.condition / rate, tree.weight).astype(float)
        value, size = weights[leaf], abs(weights[nodes]).max()
        is_bound = (
            abs(value) >= size * (1 - _NEAR) and 0 < value / (true.likely[leaf] or np.inf) < 1
        )
        above, middles = leaf, []
        while (above := tree.parents.get(above, -1)) >= 0:
            middles.append(weights[list(tree.children(above))].mean())
        if not is_bound and not any(abs(value - middle) <= _NEAR * size for middle in middles[1:]):
            return False
        if leaf not in tree.parents:
            return True
        place = tree.inner.index(tree.parents[leaf])
        off = max(true.low[leaf] - value, value - true.high[leaf])
        loss = (self._sums.h[leaf] + self._settings.reg_lambda) * off**2
        # A constrained gain is worked out from rounded weights, with four times the roundings.
        return bool(loss <= 4 * (self._gains.high[place] - self._gains.low[place]))


def _misreported(name: str, given: float, true: float) -> NodeFinding:
    message = Message("xgboost.misreported", name=name, stated=shown(given), true=f"{true:.7g}")
    figure = NodeFigure("weight", stated(shown(given), "")) if name == "sum_hessian" else None
    return NodeFinding(
        NodeVerdict.WRONG, "figure", Reason.MISREPORTED, figure=figure, message=message
    )


def hidden_excuse(names: Sequence[str]) -> Message:
    return Message("xgboost.excuses.hidden", names=", ".join(names))


def roundings(number: float) -> list[float]:
    """The shortest first."""
    return [float(np.float32(f"{number:.{digits}g}")) for digits in _DIGITS]
