"""Each node's entries sorted by each column, and tallied between the places worth cutting."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from verify.trees.bulk.batch import ENTRIES, Batch, tally
from verify.trees.bulk.bounds import Array
from verify.trees.bulk.sweep import Sweep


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


def sorted_runs(batch: Batch) -> Iterator[Runs]:
    """For all the columns, a few at a time."""
    frame = batch.frame
    sweep = Sweep(batch)
    at_once = max(1, min(ENTRIES // 2, 16 * ENTRIES // frame.classes) // len(batch.rows))
    for continuous in (True, False):
        columns = np.flatnonzero(frame.continuous == continuous)
        for first in range(0, len(columns), at_once):
            yield _runs(batch, columns[first : first + at_once], continuous, sweep)


def _sort(batch: Batch, columns: Array) -> tuple[Array, Array]:
    """[column, place]: the codes in order, and what came with each: its label or, if it has a
    weight, its index. One sort of integers that hold node, code and that does it."""
    frame = batch.frame
    weighted = batch.weights is not None
    low = ((len(batch.rows) if weighted else frame.classes) - 1).bit_length()
    middle = max(len(frame.columns[column].values) for column in columns).bit_length()
    bits = low + middle + (len(batch) - 1).bit_length()
    assert bits <= 64, "pieces of many nodes have few entries"
    kind: Any = np.uint32 if bits <= 32 else np.uint64
    keys = np.empty((len(columns), len(batch.rows)), np.uint32)
    for key, column in zip(keys, columns, strict=True):
        frame.codes[column].take(batch.rows, out=key, mode="wrap")
    keys = keys.astype(kind, copy=False)
    keys <<= kind(low)
    keys |= (np.arange(len(batch), dtype=kind) << kind(low + middle)).repeat(batch.sizes)
    keys |= np.arange(len(batch.rows), dtype=kind) if weighted else batch.labels
    keys.sort(axis=1)
    carried = (keys & kind((1 << low) - 1)).astype(np.intp if weighted else batch.labels.dtype)
    keys >>= kind(low)
    keys &= kind((1 << middle) - 1)
    return keys.astype(np.intp), carried


def _runs(batch: Batch, columns: Array, continuous: bool, sweep: Sweep) -> Runs:
    frame = batch.frame
    codes, carried = _sort(batch, columns)
    ends = np.empty(codes.shape, bool)
    np.not_equal(codes[:, :-1], codes[:, 1:], out=ends[:, :-1])
    for column, ordered, marks in zip(columns, codes, ends, strict=True):
        if frame.crowded[column]:
            marks[:-1] = frame.apart(frame.held[column].take(ordered))
    if continuous and sweep.applies and 8 * np.count_nonzero(ends) > ends.size:
        sweep.thin(ends, carried, codes == 0)
    ends[:, batch.starts + batch.sizes - 1] = True

    lasts = np.flatnonzero(ends)
    groups = np.arange(len(lasts)).repeat(np.diff(lasts, prepend=-1))
    if batch.weights is None:
        tallies = tally(frame.classes, groups, len(lasts), carried.ravel(), None, None)
    else:
        tallies = batch.tally(groups, len(lasts), carried.ravel())
    known = np.flatnonzero(codes.take(lasts))
    if len(known) < len(lasts):
        lasts, tallies = lasts[known], tallies.take(known, axis=1)
    column_of, place = np.divmod(lasts, len(batch.rows))
    segments = columns[column_of] * len(batch) + batch.nodes[place]
    firsts = np.flatnonzero(np.diff(segments, prepend=-1))
    neighbours = codes.take(np.stack([lasts, lasts + 1]), mode="wrap") - 1
    lengths = np.diff(firsts, append=len(lasts))
    return Runs(continuous, tallies, neighbours, segments[firsts], firsts, lengths)
