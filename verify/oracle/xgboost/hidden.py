"""The settings that a saved model's trees betray, where none are given."""

from collections.abc import Sequence
from itertools import chain, islice, product

import numpy as np

from verify.oracle.xgboost.bounds import Penalties, Range, Sums, U, at, cover
from verify.oracle.xgboost.figures import Laid, roundings
from verify.oracle.xgboost.saved import Array, SavedTree
from verify.oracle.xgboost.settings import Settings

PENALTIES = ("reg_lambda", "reg_alpha")
_ENOUGH, _MOST_SPLITS = 6, 60
_MOST_BOXES, _GRID = 2000, 128
_LARGEST = int(np.finfo(np.float32).max.view(np.int32))
_PINNED = 2.0**-13
"""Penalties are known well enough where they leave most weights no wider a range, relatively."""


def most_lenient(trees: Sequence[SavedTree], settings: Settings) -> Settings:
    """With each hidden limit as tight as the trees' own splits allow, so that a split which they
    lack is one that no such limit would have barred."""
    if not (grown := [tree for tree in trees if tree.inner]):
        return settings
    # `exact` keeps a gain below gamma where a stronger split lies under it.
    lowest = [(t, i) for t in grown for i in t.inner if not any(map(t.children, t.children(i)))]
    limits = {
        "max_depth": max(max(tree.depths.values()) for tree in grown),
        "min_child_weight": float(min(tree.cover[list(tree.parents)].min() for tree in grown)),
        "gamma": float(min(tree.gain[index] for tree, index in lowest)),
    }
    sound = {name: limit for name, limit in limits.items() if 0 <= limit < np.inf}
    return settings.assuming(sound)


def read_off(trees: Sequence[Laid], settings: Settings) -> tuple[Settings, Penalties | None]:
    """With values for the hidden settings that the trees bear out, the defaults if they do; and
    what the penalties must lie within, unless that is too wide to judge a leaf by."""
    deepest = max(max(tree.depths.values()) for tree, *_ in trees)
    covers = (cover(at(sums, tree.leaves)).high.min() for tree, sums, _ in trees if tree.inner)
    usual = min(covers, default=np.inf) >= settings.min_child_weight
    settings = settings.assuming(
        {
            "max_depth": max(settings.max_depth, deepest),
            "min_child_weight": settings.min_child_weight * usual,
        }
    )
    if not settings.hidden & set(PENALTIES):
        return settings, Penalties.of(settings)
    free = [name in settings.hidden for name in PENALTIES]
    splits, hull = _first_that_fit(trees, settings, free)
    narrower = (
        splits.hull(settings, [free[0] and own, free[1] and not own]) for own in (True, False)
    )
    guesses = (
        settings.assuming(dict(zip(PENALTIES, pair, strict=True)))
        for found in filter(None, chain([hull], narrower))
        for pair in islice(product(*map(_shortest, (found.reg_lambda, found.reg_alpha))), 4)
    )
    fitting = (own for own in chain([settings], guesses) if splits.fit(Penalties.of(own)))
    likely = next(fitting, None)
    if likely is None and hull is not None:
        likely = settings.assuming({name: getattr(hull, name).likely for name in PENALTIES})
    if hull is None or likely is None:
        return settings, None
    hull = Penalties(*(getattr(hull, n)._replace(likely=getattr(likely, n)) for n in PENALTIES))
    return likely, hull if splits.pins(hull) else None


def _first_that_fit(
    trees: Sequence[Laid], settings: Settings, free: Sequence[bool]
) -> tuple["_Splits", Penalties | None]:
    """As few trees as pin the penalties, since a wrong leaf spoils the figures of all after it."""
    splits, count = _Splits(trees[:1]), 1
    hull = splits.hull(settings, free)
    while hull and count < len(trees) and not (splits.count >= _ENOUGH and splits.pins(hull)):
        more = _Splits(trees[: (count := 2 * count)])
        if not (narrower := more.hull(settings, free)):
            break
        splits, hull = more, narrower
    return splits, hull


def _shortest(known: Range) -> list[float]:
    found = [own for own in (0.0, *roundings(known.likely)) if known.holds(own)]
    return list(dict.fromkeys(found))[:2]


class _Splits:
    """The first splits of a model. Their stored weights and gains hang on λ and α alone."""

    def __init__(self, trees: Sequence[Laid]) -> None:
        inner = ((laid, i) for laid in trees for i in laid.tree.inner if i not in laid.slips)
        chosen = list(islice(inner, _MOST_SPLITS))
        self.count = len(chosen)
        self._weights = np.array([laid.tree.weight[index] for laid, index in chosen])
        self._gains = np.array([laid.tree.gain[index] for laid, index in chosen])
        sums = [[at(laid.sums, own) for own in (*laid.tree.children(i), i)] for laid, i in chosen]
        self._sums = [Sums(*own) for own in np.reshape(sums, (-1, 3, 4)).transpose(1, 2, 0)]
        """Left, right and whole."""

    def fit(self, penalties: Penalties) -> Array:
        """For each of them, if they are columns of several."""
        with np.errstate(all="ignore"):
            gains, weights = penalties.gain(*self._sums), penalties.weight(self._sums[2], 0)
        # Infinite less infinite bounds nothing.
        is_off = (gains.low > self._gains) | (gains.high < self._gains)
        return np.asarray((weights.holds(self._weights) & ~is_off).all(axis=-1))

    def hull(self, settings: Settings, free: Sequence[bool]) -> Penalties | None:
        """Around all penalties that fit; None if none do.

        Boxes of them are halved, and those dropped that cannot hold a fit. They are kept as the
        bits of single-precision numbers, which come in the numbers' own order.
        """
        given = np.array([getattr(settings, name) for name in PENALTIES], np.float32).view(np.int32)
        boxes = np.array(
            [[[0, _LARGEST] if own else [bits] * 2 for own, bits in zip(free, given, strict=True)]]
        )
        while 0 < len(boxes) <= _MOST_BOXES and self._wide(boxes).any():
            for side in (0, 1):
                is_wide = self._wide(boxes)[:, side]
                upper = boxes[is_wide]
                upper[:, side, 0] = upper[:, side].sum(axis=1) // 2 + 1
                boxes[is_wide, side, 1] = upper[:, side, 0] - 1
                boxes = np.concatenate([boxes, upper])
            ends = _numbers(boxes)[..., None]
            boxes = boxes[
                self.fit(Penalties(*(Range(e[0], e[0], e[1]) for e in ends.transpose(1, 2, 0, 3))))
            ]
        if not len(boxes):
            return None
        lows, highs = (
            _numbers(boxes).min(axis=(0, 2)).tolist(),
            _numbers(boxes).max(axis=(0, 2)).tolist(),
        )
        return Penalties(*(Range(a, (a + b) / 2, b) for a, b in zip(lows, highs, strict=True)))

    def _wide(self, boxes: Array) -> Array:
        """[box, penalty]: whether halving its range could still narrow the hull."""
        low, high = _numbers(boxes).transpose(2, 0, 1)
        scales = [abs(np.concatenate([own[part] for own in self._sums[:2]])) for part in (1, 0)]
        least = [own[own > 0].min(initial=np.inf) for own in scales]
        fine = (high.max(axis=0) - low.min(axis=0)) / _GRID
        return np.asarray(high - low > np.maximum(4 * U * (low + least), fine))

    def pins(self, hull: Penalties) -> bool:
        with np.errstate(all="ignore"):
            weights = [hull.weight(own, 0) for own in self._sums[:2]]
            widths = [
                (own.high - own.low)[own.likely != 0] / abs(own.likely[own.likely != 0])
                for own in weights
            ]
        return len(found := np.concatenate(widths)) > 0 and np.median(found) <= _PINNED


def _numbers(bits: Array) -> Array:
    return bits.astype(np.int32).view(np.float32).astype(float)
