"""The splits of many nodes as arrays, in the order of `candidates.possible_splits`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import NamedTuple, TypeAlias

import numpy as np

from verify.data.table import Continuous, Nominal
from verify.trees.candidates import MAX_SUBSET_VALUES, cut_between, float32_midpoint, groupings
from verify.trees.fast.batch import ENTRIES, ROWS, SHARED, Batch
from verify.trees.fast.bounds import Array
from verify.trees.fast.frame import Frame
from verify.trees.fast.runs import Runs
from verify.trees.rules import Rules
from verify.trees.splits import Cut, Grouping, Test

ALONE = -1
"""The choice that sets the rows with a missing value against all others."""
_MOST_VALUES = {"subsets": MAX_SUBSET_VALUES, "one-vs-rest": 1024, "by-mean": 1}
"""A column with more values at a node is left to the plain path."""

Recipe: TypeAlias = tuple[int, tuple[int, ...], int, int]
"""A column's position, and one split's codes, choice and `gap_branch`, from `SplitArrays`."""


class SplitArrays(NamedTuple):
    """Splits with equally many branches. Every array has one place per split on its last axis,
    and all the splits of a segment are in the same `SplitArrays`."""

    segments: Array
    branches: Array
    """[tally, branch, split]. Branches without rows are left out."""
    codes: Array
    """The two neighbours of a cut, or all values present."""
    choices: Array
    """Which of `groupings` it is, or ALONE."""
    gap_branches: Array

    def at(self, chosen: Array) -> "SplitArrays":
        return SplitArrays(*(part.take(chosen, axis=-1) for part in self))

    def recipe(self, position: int, place: int) -> Recipe:
        codes = tuple(self.codes[:, place].tolist())
        return position, codes, int(self.choices[place]), int(self.gap_branches[place])


def make_test(frame: Frame, recipe: Recipe) -> Test:
    position, codes, choice, gap_branch = recipe
    column, rules = frame.columns[position], frame.rules
    test: Test | None
    if isinstance(column, Continuous):
        if choice == ALONE:
            return Cut.known_or_not(column)
        if (rules.precision, rules.threshold) == ("float32", "midpoint"):
            held = frame.held[position].item  # spares making fractions of both
            branch = None if gap_branch == SHARED else gap_branch
            return float32_midpoint(column, held(codes[0] + 1), held(codes[1] + 1), branch)
        test = cut_between(frame.sample, column, codes[0], codes[1], rules)
    elif choice == ALONE:
        test = Grouping(column, (codes, ()))
    else:
        test = next(islice(groupings(column, codes, rules), choice, None))
    assert test, "the screen and the rules disagree on which values are apart"
    return test if gap_branch == SHARED else replace(test, gap_branch=gap_branch)


def candidates_of(batch: Batch, runs: Runs, skipped: Array) -> Iterator[SplitArrays]:
    """Segments that have too many values are marked in `skipped` instead."""
    if not len(runs.segments):
        return
    if runs.continuous:
        yield _cuts(batch, runs)
        return
    rules = batch.frame.rules
    for values in np.unique(runs.lengths).tolist():
        chosen = np.flatnonzero(runs.lengths == values)
        if values > _MOST_VALUES.get(rules.nominal_splits, values):
            skipped[runs.segments[chosen]] = True
        elif rules.nominal_splits != "multiway":
            members = _first_groups(values, rules.nominal_splits)
            at_once = max(1, ENTRIES // (values * max(1, len(members))))
            for first in range(0, len(chosen), at_once):
                yield _two_groups(batch, _by_value(runs, chosen[first : first + at_once]), members)
        elif values > 1:
            yield _by_value(runs, chosen)


def _offers(segments: Array, branches: Array, codes: Array, choice: Array | int = 0) -> SplitArrays:
    zeros = np.zeros(len(segments), np.intp)
    return SplitArrays(segments, branches, codes, zeros + choice, zeros + SHARED)


def _cuts(batch: Batch, runs: Runs) -> SplitArrays:
    # Sums over several nodes may wrap around; their differences within one are still exact.
    through = runs.tallies.cumsum(axis=1)
    lasts = runs.firsts + runs.lengths - 1
    before = through.take(runs.firsts, axis=1) - runs.tallies.take(runs.firsts, axis=1)
    known = through.take(lasts, axis=1) - before
    inner = np.ones(through.shape[1], bool)
    inner[lasts] = False
    places, counts = np.flatnonzero(inner), runs.lengths - 1
    left = through.take(places, axis=1) - before.repeat(counts, axis=1)
    branches = np.stack([left, known.repeat(counts, axis=1) - left], axis=1)
    cuts = _offers(runs.segments.repeat(counts), branches, runs.codes.take(places, axis=1))
    return _route_missing(batch, cuts, runs.segments, known, runs.codes.take(lasts, axis=1))


def _by_value(runs: Runs, chosen: Array) -> SplitArrays:
    places = runs.firsts[chosen] + np.arange(runs.lengths[chosen[0]])[:, None]
    return _offers(runs.segments[chosen], runs.tallies.take(places, axis=1), runs.codes[0][places])


@lru_cache(maxsize=32)
def _first_groups(values: int, nominal_splits: str) -> Array:
    """[grouping, value]: 1 where the value is in the first group."""
    rules = replace(Rules(), nominal_splits=nominal_splits)  # type: ignore[arg-type]
    tests = list(groupings(Nominal("", (), ()), range(values), rules))
    members = np.zeros((len(tests), values), np.int64)
    for row, test in zip(members, tests, strict=True):
        row[list(test.groups[0])] = 1
    return members if values > 1 else members[:0]


def _two_groups(batch: Batch, values: SplitArrays, members: Array) -> SplitArrays:
    known = values.branches.sum(axis=1)
    left = members @ values.branches
    branches = np.stack([left, known[:, None] - left], axis=1).reshape(len(known), 2, -1)
    grouped = _offers(
        np.tile(values.segments, len(members)),
        branches,
        np.tile(values.codes, len(members)),
        np.arange(len(members)).repeat(len(values.segments)),
    )
    return _route_missing(batch, grouped, values.segments, known, values.codes)


def _route_missing(
    batch: Batch, offers: SplitArrays, segments: Array, known: Array, codes: Array
) -> SplitArrays:
    """Under gap_rows=best-side: missing values to the right, alone, then to the left."""
    if batch.frame.rules.gap_rows != "best-side":
        return offers
    left_rows, right_rows = offers.branches[ROWS]
    offers.gap_branches[:] = left_rows <= right_rows
    unknown = batch.totals.take(segments % len(batch), axis=1) - known
    if not len(lacking := np.flatnonzero(unknown[ROWS])):
        return offers
    alone = _offers(segments, np.stack([known, unknown], axis=1), codes, ALONE).at(lacking)
    alone.gap_branches[:] = 1
    missing = unknown.take(segments.searchsorted(offers.segments), axis=1)
    doubled = np.flatnonzero(missing[ROWS])
    leftward = offers.at(doubled)
    leftward.branches[:, 0] += missing.take(doubled, axis=1)
    leftward.gap_branches[:] = 0
    offers.branches[:, 1] += missing
    offers.gap_branches[doubled] = 1
    parts = zip(offers, alone, leftward, strict=True)
    return SplitArrays(*(np.concatenate(part, axis=-1) for part in parts))
