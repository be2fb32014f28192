"""Making a failing table as small and as plain as it will go."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import TypeVar

from verify.oracle.conform.examples import LETTERS, Example
from verify.oracle.predictions import Cell

MAX_SHRINK_RUNS = 2_000
_T = TypeVar("_T")


def shrink(
    start: _T,
    simpler: Callable[[_T], Iterable[_T]],
    fails: Callable[[_T], bool],
    go_on: Callable[[], bool] = lambda: True,
) -> _T:
    """Take the first simpler case that fails too, until there is none."""
    current, seen = start, {start}
    while True:
        for case in simpler(current):
            if len(seen) > MAX_SHRINK_RUNS or not go_on():
                return current
            if case not in seen:
                seen.add(case)
                if fails(case):
                    current = case
                    break
        else:
            return current


def simpler_examples(example: Example) -> Iterator[Example]:
    """The boldest first. Each has fewer cells, missing values or weights, or earlier values."""
    return (case for case in _variants(example) if case.is_usable)


def _variants(example: Example) -> Iterator[Example]:
    rows, labels = example.rows, example.labels
    size, width = len(rows), len(rows[0])
    chunk = size // 2
    while chunk:
        yield from (_without(example, range(at, at + chunk)) for at in range(0, size, chunk))
        chunk //= 2
    for j in range(width):
        yield replace(example, rows=tuple(row[:j] + row[j + 1 :] for row in rows))
    yield replace(example, row_weights=None)
    for j in range(width):
        # All the rows of one value, as in one branch.
        for value in dict.fromkeys(row[j] for row in rows):
            yield _without(example, [i for i, row in enumerate(rows) if row[j] == value])
    yield from (_without(example, pair) for pair in combinations(range(min(size, 24)), 2))
    for j in range(width):
        cells = [row[j] for row in rows]
        for plainer in _plainer_columns(cells):
            changed = zip(rows, plainer, strict=True)
            yield replace(example, rows=tuple((*r[:j], c, *r[j + 1 :]) for r, c in changed))
    targets = sorted({0, *labels})
    if example.regression:
        yield replace(example, labels=tuple(map(targets.index, labels)))
    for i, label in enumerate(labels):
        for lower in targets[: targets.index(label)] if example.regression else range(int(label)):
            yield replace(example, labels=(*labels[:i], lower, *labels[i + 1 :]))
    for i, weight in enumerate(weights := example.row_weights or ()):
        if weight != 1:
            yield replace(example, row_weights=(*weights[:i], 1, *weights[i + 1 :]))


def _without(example: Example, dropped: Sequence[int]) -> Example:
    def kept(items: Sequence[_T]) -> tuple[_T, ...]:
        return tuple(item for i, item in enumerate(items) if i not in dropped)

    weights = example.row_weights
    rows, labels = kept(example.rows), kept(example.labels)
    return Example(rows, labels, weights and kept(weights), example.regression)


def _plainer_columns(cells: list[Cell]) -> Iterator[list[Cell]]:
    values = sorted({cell for cell in cells if cell is not None})
    plain: Sequence[Cell] = LETTERS if isinstance(values[0], str) else range(len(values))
    yield [None if cell is None else plain[values.index(cell)] for cell in cells]
    for i, cell in enumerate(cells):
        for value in values if cell is None else values[: values.index(cell)][:2]:
            yield [*cells[:i], value, *cells[i + 1 :]]
