"""Each node's entries in the order of each column, tallied between the places worth cutting."""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from verify.trees.fast.batch import ENTRIES, FEW_CLASSES, LOOSE, ROWS, Batch, tally
from verify.trees.fast.bounds import Array
from verify.trees.fast.sweep import Sweep
from verify.trees.fast.weighted_sweep import WeightedSweep


class Runs(NamedTuple):
    """Stretches of known values, in order of column, node and value.

    A segment is one column at one node, numbered column × nodes + node.
    """

    continuous: bool
    tallies: Array
    """[tally, run]"""
    codes: Array
    """[2, run]: the table's code of the run's last value, and of the value after it."""
    segments: Array
    firsts: Array
    """By segment that has a known value: its number, and the index of its first run."""
    lengths: Array


def runs_of(batch: Batch) -> Iterator[Runs]:
    """For all the columns, a few at a time."""
    frame, entries = batch.frame, len(batch.rows)
    sweep = Sweep(batch) if batch.weights is None else WeightedSweep(batch)
    # Long passes save calls, but pay for fresh memory unless the table's own arrays are larger.
    most = min(max(ENTRIES // 2, frame.codes.size // 8), 2 * ENTRIES)
    at_once = max(1, min(most, 16 * ENTRIES // batch.classes) // entries)
    few_valued = (frame.spans * len(batch) * batch.classes <= entries) & (frame.crowded == 0)
    for continuous, counted in product((True, False), repeat=2):
        columns = np.flatnonzero((frame.continuous == continuous) & (few_valued == counted))
        for first in range(0, len(columns), at_once):
            some = columns[first : first + at_once]
            found = _by_counting(batch, some) if counted else _by_sorting(batch, some, sweep)
            tallies, codes, segments = found
            firsts = np.flatnonzero(np.diff(segments, prepend=-1))
            lengths = np.diff(firsts, append=len(segments))
            yield Runs(continuous, tallies, codes - 1, segments[firsts], firsts, lengths)


def _by_counting(batch: Batch, columns: Array) -> tuple[Array, Array, Array]:
    """Each run's tally, two `Frame.codes` and segment, from a tally of every possible value."""
    span = batch.frame.spans[columns].max()
    cells = span * len(batch)
    groups = np.add(_codes(batch, columns), span * batch.nodes, dtype=np.intp)
    groups[1:] += cells * np.arange(1, len(columns))[:, None]
    tallies = batch.tally(groups, cells * len(columns))
    tallies[ROWS, ::span] = 0  # the missing values
    present = np.flatnonzero(tallies[ROWS])
    column_of, place = np.divmod(present, cells)
    nodes, values = np.divmod(place, span)
    neighbours = np.stack([values, np.roll(values, -1)])
    return tallies.take(present, axis=1), neighbours, columns[column_of] * len(batch) + nodes


def _codes(batch: Batch, columns: Array) -> Array:
    """[column, entry]"""
    codes = np.empty((len(columns), len(batch.rows)), np.uint32)
    for own, column in zip(codes, columns.tolist(), strict=True):
        batch.frame.codes[column].take(batch.rows, out=own, mode="wrap")
    return codes


def _sort(batch: Batch, columns: Array) -> tuple[Array, Array]:
    """[column, place]: the codes in order, and what came with each: its label or, if it has a
    weight, its index. One sort of integers that hold node, code and that does it."""
    frame = batch.frame
    weighted = batch.weights is not None
    low = ((len(batch.rows) if weighted else batch.classes) - 1).bit_length()
    middle = int(frame.spans[columns].max() - 1).bit_length()
    bits = low + middle + (len(batch) - 1).bit_length()
    assert bits <= 64, "pieces of many nodes have few entries"
    kind: Any = np.uint32 if bits <= 32 else np.uint64
    keys = _codes(batch, columns).astype(kind, copy=False)
    keys <<= kind(low)
    keys |= (np.arange(len(batch), dtype=kind) << kind(low + middle)).repeat(batch.sizes)
    keys |= np.arange(len(batch.rows), dtype=kind) if weighted else batch.labels
    keys.sort(axis=1)
    carried = (keys & kind((1 << low) - 1)).astype(np.intp if weighted else batch.labels.dtype)
    keys >>= kind(low)
    keys &= kind((1 << middle) - 1)
    return keys, carried


def _by_sorting(batch: Batch, columns: Array, sweep: Sweep) -> tuple[Array, Array, Array]:
    frame = batch.frame
    codes, carried = _sort(batch, columns)
    ends = np.empty(codes.shape, bool)
    np.not_equal(codes[:, :-1], codes[:, 1:], out=ends[:, :-1])
    for own in np.flatnonzero(frame.crowded[columns]).tolist():
        ordered, held = codes[own], frame.held[columns[own]]
        near = np.flatnonzero(np.diff(ordered) <= frame.crowded[columns[own]])
        ends[own, near] = frame.apart(held.take(ordered[near]), held.take(ordered[near + 1]))
    if frame.continuous[columns[0]] and sweep.applies and 8 * np.count_nonzero(ends) > ends.size:
        sweep.thin(ends, carried, codes == 0)
    ends[:, batch.starts + batch.sizes - 1] = True

    lasts = np.flatnonzero(ends)
    tallies = _tally_runs(batch, carried.ravel(), lasts)
    known = np.flatnonzero(codes.take(lasts))
    if len(known) < len(lasts):
        lasts, tallies = lasts[known], tallies.take(known, axis=1)
    column_of, place = np.divmod(lasts, len(batch.rows))
    neighbours = codes.take(np.stack([lasts, lasts + 1]), mode="wrap").astype(np.intp)
    return tallies, neighbours, columns[column_of] * len(batch) + batch.nodes[place]


def _tally_runs(batch: Batch, carried: Array, lasts: Array) -> Array:
    classes, lengths = batch.classes, np.diff(lasts, prepend=-1)
    if batch.weights is None and classes <= 4 and 8 * len(lasts) < len(carried):
        tallies = np.zeros((classes + 2, len(lasts)), np.int64)
        for label in range(1, classes):
            np.add.reduceat(carried == label, lasts - lengths + 1, out=tallies[label])
        tallies[0], tallies[ROWS] = lengths - tallies.sum(axis=0), lengths
        return tallies
    if batch.weights is not None and classes <= FEW_CLASSES and 4 * len(lasts) < len(carried):
        tallies, firsts = np.zeros((classes + 2, len(lasts)), np.int64), lasts - lengths + 1
        for label, units in enumerate(batch.class_units):
            tallies[label] = np.add.reduceat(units.take(carried, mode="wrap"), firsts)
        tallies[ROWS], loose = lengths, batch.units[1]
        if loose.any():
            tallies[LOOSE] = np.add.reduceat(loose.take(carried), firsts, dtype=np.int64)
        return tallies
    groups = np.arange(len(lasts)).repeat(lengths)
    if batch.weights is None:
        return tally(classes, groups, len(lasts), carried, None, None)
    return batch.tally(groups, len(lasts), carried)
