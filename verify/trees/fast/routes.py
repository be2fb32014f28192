"""Sending the rows of many nodes down their tests."""

import numpy as np

from verify.trees.fast.batch import SHARED, Batch
from verify.trees.fast.bounds import Array
from verify.trees.splits import Cut, Test


class Route:
    """A test, and the branch for each of `Frame.codes` that occurs at its node."""

    def __init__(self, test: Test, position: int, first_above: int | None = None) -> None:
        self.test, self.position, self.fan = test, position, test.fan
        self.gap_branch = SHARED if test.gap_branch is None else test.gap_branch
        self.first_above, self.branches = 0, []
        if isinstance(test, Cut):
            self.first_above = 1 + (test.first_above if first_above is None else first_above)
        else:
            self.branches = [0, *(test.branch_of(c) or 0 for c in range(len(test.column.values)))]


def follow(batch: Batch, routes: list[Route], ids: Array) -> tuple[Batch, Array]:
    """The children, numbered by `ids`; and by node, whether it shared out any row."""

    def spread(numbers: list[int]) -> Array:
        return np.array(numbers).repeat(batch.sizes)

    columns, fans = np.array([r.position for r in routes]), np.array([r.fan for r in routes])
    codes = batch.codes(columns)
    branches = (codes >= spread([route.first_above for route in routes])).astype(np.intp)
    if tables := [branch for route in routes for branch in route.branches]:
        lengths = np.array([len(route.branches) for route in routes])
        grouped = np.flatnonzero(lengths.repeat(batch.sizes))
        places = (lengths.cumsum() - lengths).repeat(batch.sizes) + codes
        branches[grouped] = np.array(tables)[places[grouped]]
    if not codes.all():
        branches = np.where(codes, branches, spread([route.gap_branch for route in routes]))
    sharing = np.minimum.reduceat(branches, batch.starts) == SHARED
    return batch.divide(columns, fans, branches, ids), sharing
