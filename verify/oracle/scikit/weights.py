"""The weights that one tree was grown on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any, NamedTuple

import numpy as np

from verify.data.table import LazyValues, Table
from verify.errors import InputError
from verify.exact import Rational
from verify.oracle.allowance import MOST_WHOLE_WEIGHT
from verify.trees.fast.survey import Array
from verify.trees.sample import Sample
from verify.wording import Message


class _Factor(NamedTuple):
    values: Sequence[Rational]
    places: Array
    """By row: which of them it has."""


@dataclass(frozen=True, eq=False)
class RowWeights:
    """Of all the table's rows: as doubles, within 4u, and exactly on demand."""

    floats: Array
    factors: tuple[_Factor, ...]
    are_integers: bool

    @classmethod
    def of(cls, root: Sample) -> "RowWeights":
        floats, weights = np.zeros(len(root.table)), root.root_weights
        rows = slice(None) if len(root.rows) == len(floats) else np.asarray(root.rows, np.intp)
        if weights is None:
            floats[rows] = 1
            return cls(floats, (), True)
        floats[rows] = [weight.numerator / weight.denominator for weight in weights]
        are_integers = all(weight.denominator == 1 for weight in weights)
        return cls(floats, (_Factor(weights, (floats > 0).cumsum() - 1),), are_integers)

    @classmethod
    def of_counts(cls, counts: Array) -> "RowWeights":
        return cls(counts.astype(np.float64), (_Factor(range(counts.max() + 1), counts),), True)

    @classmethod
    def by_class(cls, factors: Sequence[Rational], codes: Array) -> "RowWeights":
        are_integers = all(factor.denominator == 1 for factor in factors)
        return cls(np.array(factors, float)[codes], (_Factor(factors, codes),), are_integers)

    def __mul__(self, other: "RowWeights") -> "RowWeights":
        are_integers = self.are_integers and other.are_integers
        return RowWeights(self.floats * other.floats, self.factors + other.factors, are_integers)

    def exact(self, row: int) -> Rational:
        """Of one of `rows`."""
        return prod(values[places[row]] for values, places in self.factors)

    @cached_property
    def rows(self) -> Array:
        return np.flatnonzero(self.floats)

    @cached_property
    def whole(self) -> bool:
        """Whether doubles add them, and their squares, without rounding."""
        return self.are_integers and bool(self.floats.sum() < MOST_WHOLE_WEIGHT)

    @cached_property
    def fractional(self) -> bool:
        """Whether one is surely not whole. Fractional factors may give a whole product."""
        return bool((abs(self.floats - np.rint(self.floats)) > self.floats / 2**40).any())

    @cached_property
    def are_ones(self) -> bool:
        return self.are_integers and bool(self.floats.max() <= 1)

    def sample(self, table: Table, rows: Array, **origin: Any) -> Sample:
        """Of some of `rows`. `origin` is its root, or a root's targets."""
        listed = rows.tolist()
        weights: Sequence[Rational] | None = None
        if self.whole and not self.are_ones:
            weights = self.floats[rows].astype(np.int64).tolist()
        elif not self.are_ones:
            weights = LazyValues(listed, self.exact)
        sample = Sample(table, listed, weights, **origin)
        if self.whole:
            sample.weight = int(self.floats[rows].sum())
        return sample

    def check(self, tree: Any) -> None:
        """Other rows than a `tree_` was fitted on are a mistake in the call. But a total that the
        tree's own children contradict is the tree's fault."""
        children = [tree.children_left[0], tree.children_right[0]] * int(tree.children_left[0] >= 0)
        for kind, stated, true in (
            ("rows", tree.n_node_samples, len(self.rows)),
            ("weight", tree.weighted_n_node_samples, self.floats.sum()),
        ):
            whole, margin = stated[0], stated[0] / 2**30
            if abs(whole - true) > margin and (
                not children or abs(stated[children].sum() - whole) <= margin
            ):
                own, given = (Message(f"estimator.{kind}", n=f"{n:.12g}") for n in (whole, true))
                raise InputError(Message("estimator.other rows", own=own, given=given))
