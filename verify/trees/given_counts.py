"""Class counts as users hold them: lists, dicts, a pandas Series or a crosstab."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from verify.errors import InputError
from verify.exact import Rational, rational
from verify.trees.statistics import Counts
from verify.wording import Message


class GivenCounts(NamedTuple):
    """A row for each branch, with the names that came with it."""

    rows: list[Counts]
    branches: tuple[object, ...] = ()
    classes: tuple[object, ...] = ()
    attribute: object = None
    target: object = None
    is_node: bool = False
    """One list of counts was given, and not a list of such."""


def read_counts(counts: Any) -> GivenCounts:
    """
    >>> read_counts({"sunny": {"yes": 2, "no": 3}, "overcast": {"yes": 4}})[:3]
    ([(2, 3), (4, 0)], ('sunny', 'overcast'), ('yes', 'no'))
    """
    given = _read(counts)
    if len({len(row) for row in given.rows}) > 1:
        raise InputError(Message("counts.ragged"))
    if any(n < 0 for row in given.rows for n in row):
        raise InputError(Message("counts.negative"))
    return given


def read_count(given: object) -> Rational:
    """A count or an exact share, which may be a percentage."""
    if type(given) is int:
        return given
    if isinstance(given, str) and given.rstrip().endswith("%"):
        return Fraction(rational(given.rstrip()[:-1]), 100)
    return rational(given)


def _read(counts: Any) -> GivenCounts:
    if hasattr(counts, "unstack"):
        if hasattr(counts, "columns"):
            return _crosstab(counts)
        if counts.index.nlevels > 1:  # from groupby([attribute, class]).size()
            return _crosstab(counts.unstack())
    keys, items = _entries(counts)
    if not any(map(_is_list, items)):
        return GivenCounts([tuple(map(read_count, items))], classes=keys, is_node=True)
    rows = list(map(_entries, items))
    if not any(labels for labels, _ in rows):
        return GivenCounts([tuple(map(read_count, cells)) for _, cells in rows], keys)
    if any(cells and not labels for labels, cells in rows):
        raise InputError(Message("counts.shape"))
    classes = tuple({label: None for labels, _ in rows for label in labels})
    named: list[Mapping[object, object]] = [dict(zip(*row, strict=True)) for row in rows]
    filled = [tuple(read_count(row.get(label, 0)) for label in classes) for row in named]
    return GivenCounts(filled, keys, classes)


def _is_list(given: object) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str | bytes)


def _entries(given: Any) -> tuple[tuple[object, ...], list[Any]]:
    """The names, if it has any, and the items. Iterating a data frame would give its columns."""
    if not _is_list(given) or hasattr(given, "columns"):
        raise InputError(Message("counts.shape"))
    if hasattr(given, "items"):
        pairs = list(given.items())
        return tuple(name for name, _ in pairs), [item for _, item in pairs]
    return (), list(given)


def _crosstab(frame: Any) -> GivenCounts:
    cells = frame.to_numpy(dtype=object).tolist()
    rows = [tuple(map(_cell, row)) for row in cells]
    floats = [cell for row in cells for cell in row if isinstance(cell, float) and cell > 0]
    if floats and max(map(max, rows)) <= 1:  # the shares of branches that are all pure
        raise InputError(Message("counts.not counts", cell=floats[0]))
    branches, classes = tuple(frame.index), tuple(frame.columns)
    # Totals would pass for one more branch and one more class.
    if min(len(branches), len(classes)) > 1 and _has_margins(rows):
        last = branches[-1][0] if isinstance(branches[-1], tuple) else branches[-1]
        if isinstance(last, str) and last == classes[-1]:
            rows, branches, classes = [row[:-1] for row in rows[:-1]], branches[:-1], classes[:-1]
    return GivenCounts(rows, branches, classes, frame.index.name, frame.columns.name)


def _cell(cell: object) -> Rational:
    """pandas leaves a gap where no row has a pair of values, which turns the counts to floats."""
    if isinstance(cell, float):
        if cell != cell:
            return 0
        if cell.is_integer():
            return int(cell)
        raise InputError(Message("counts.not counts", cell=cell))
    if isinstance(cell, str) and not any(map(str.isdigit, cell)):
        raise InputError(Message("counts.not counts", cell=cell))
    return read_count(cell)


def _has_margins(rows: list[Counts]) -> bool:
    return all(sum(line[:-1]) == line[-1] for line in [*rows, *zip(*rows, strict=True)])
