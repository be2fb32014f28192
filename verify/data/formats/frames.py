"""Arrays, DataFrames, lists and tables that are already in Python."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from numbers import Real
from typing import Any

from verify.data.cells import cell_text, ranked, text_column
from verify.data.draft import Draft, column_names
from verify.data.inference.columns import ColumnReader
from verify.data.inference.header import SAMPLE_ROWS, stands_apart, unsure
from verify.data.inference.roles import weights_of
from verify.data.options import Options
from verify.data.reading import Reading
from verify.data.table import Column, Nominal, Table
from verify.errors import InputError

_SOURCE = "the data"
_ABOUT_ROLES = ("codes", "identifier", "class_like", "weight_like", "one_class", "many_classes")


def draft_of_memory(data: Any, labels: Any, options: Options) -> Draft:
    header, series = _by_column(data)
    if (
        series
        and len(series[0])
        and not header
        and labels is None
        and _starts_with_header(series, options)
    ):
        header, series = [str(cells[0]) for cells in series], [cells[1:] for cells in series]
    if not series or not len(series[0]):
        raise InputError("the data is empty")
    width, rows = len(series), len(series[0])
    given = options.names or header or [f"x{position}" for position in range(width)]
    if labels is not None:
        series.append(_vector("y", labels))
        label = getattr(labels, "name", None)
        given = [*given, "y" if label is None else str(label)][: max(len(given), width + 1)]
    if len(given) != len(series):
        raise InputError(f"the data has {width} columns, but {len(options.names)} names are given")
    names, notes = column_names(given)
    for name, cells in zip(names, series, strict=True):
        if len(cells) != rows:
            raise InputError(f"{name!r} has {len(cells)} rows, but {names[0]!r} has {rows}")
    checked = _is_numeric(data) and len(data.shape) == 2
    if checked:
        from verify.data.arrays import check_finite

        check_finite(_SOURCE, data, names)
    found = [
        _column(name, cells, as_numbers=labels is not None, checked=checked)
        for name, cells in zip(names[:width], series, strict=False)
    ]
    if labels is not None:
        found.append((_labels(names[-1], series[-1]), True))
    reading = Reading(header=bool(header), floats=any(map(_has_floats, series[:width])))
    return Draft(
        _SOURCE,
        [column for column, _ in found],
        reading.noting(*notes),
        frozenset(column.name for column, typed in found if typed),
        target=None if labels is None else names[-1],
        numbering=None if labels is None else (),
    )


def _starts_with_header(series: Sequence[Any], options: Options) -> bool:
    first = [cells[0] for cells in series]
    if options.header is None and all(isinstance(cell, str) for cell in first):
        sample = [map(cell_text, cells[:SAMPLE_ROWS]) for cells in series]
        if stands_apart(list(zip(*sample, strict=False))):
            raise unsure(f"{_SOURCE}, row 1", first)
    return bool(options.header)


def draft_of_table(table: Table) -> Draft:
    """The table's columns again, so that options can give them other roles."""
    columns = [*table.attributes, table.target]
    typed = frozenset(column.name for column in columns)
    if table.ids and table.ids.name not in typed:
        columns.insert(0, table.ids)
    # Advice on a column's role may no longer hold.
    notes = tuple(note for note in table.reading.notes if note.kind not in _ABOUT_ROLES)
    reading = replace(table.reading, notes=notes)
    numbering = (table.ids.name,) if table.ids and table.ids.name not in typed else ()
    return Draft(table.name, columns, reading, typed, weights=table.weights, numbering=numbering)


def with_weights(draft: Draft, given: Any) -> Draft:
    cells = _vector("weights", given)
    if len(cells) != len(draft):
        raise InputError(f"there are {len(cells)} weights for {len(draft)} rows")
    column, _ = _column("weights", cells, as_numbers=True)
    weights = weights_of(_reader(column).continuous(column), draft)
    return replace(draft, weights=weights, reading=replace(draft.reading, weights=None))


def _by_column(data: Any) -> tuple[list[str], list[Any]]:
    """The columns' names, if they have any, and their cells."""
    if hasattr(data, "iloc") and hasattr(data, "columns"):
        return list(map(str, data.columns)), [cells for _, cells in data.items()]
    if hasattr(data, "columns"):
        return list(map(str, data.columns)), [data[name].to_numpy() for name in data.columns]
    if isinstance(data, Mapping):
        return list(map(str, data)), [_vector(str(name), cells) for name, cells in data.items()]
    if names := getattr(getattr(data, "dtype", None), "names", None):
        return list(names), [data[name] for name in names]
    if hasattr(data, "toarray"):
        return _by_column(data.toarray())
    if hasattr(data, "shape"):
        import numpy as np

        if len(data.shape) != 2:
            raise InputError(f"the data needs rows and columns, but its shape is {data.shape}")
        return [], list((data if np.ma.isMaskedArray(data) else np.asarray(data)).T)
    if not _is_collection(data):
        raise InputError(
            f"cannot read a table from {type(data).__name__}: "
            "give a name, a path, a DataFrame, an array or a list of rows"
        )
    rows = list(data)
    if set(map(type, rows)) <= {list, tuple} and len(set(map(len, rows))) == 1:
        return [], list(zip(*rows, strict=True))
    if rows and all(isinstance(row, Mapping) for row in rows):
        keys = list(dict.fromkeys(key for row in rows for key in row))
        return list(map(str, keys)), [[row.get(key) for row in rows] for key in keys]
    for number, row in enumerate(rows, 1):
        if len(getattr(row, "shape", ())) > 1:
            raise InputError(f"{_SOURCE}, row {number} is a table; give X and y as load(X, y)")
        if not _is_collection(row) or not hasattr(row, "__len__") or len(row) != len(rows[0]):
            raise InputError(f"{_SOURCE}, row {number}: each row must be a list of the same length")
    return [], list(zip(*rows, strict=True))


def _is_collection(given: object) -> bool:
    return hasattr(given, "__iter__") and not isinstance(given, str | bytes)


def _vector(name: str, given: Any) -> Any:
    shape = getattr(given, "shape", None)
    if shape is not None and shape[1:] == (1,):
        return _by_column(given)[1][0]
    if not _is_collection(given) or (shape is not None and len(shape) != 1):
        raise InputError(f"{name} must hold one value for each row")
    return list(given) if shape is None else given


def _is_numeric(cells: Any) -> bool:
    return getattr(getattr(cells, "dtype", None), "kind", "O") in "iuf" and _is_plain(cells)


def _is_plain(cells: Any) -> bool:
    return type(cells).__name__ in ("ndarray", "memmap")


def _has_floats(cells: Any) -> bool:
    kind = getattr(getattr(cells, "dtype", None), "kind", "O")
    return kind == "f" or (kind == "O" and any(issubclass(t, float) for t in set(map(type, cells))))


def _column(name: str, cells: Any, as_numbers: bool, checked: bool = False) -> tuple[Column, bool]:
    """The column, and whether its kind is settled. Beside a y, truth values are 0 and 1."""
    if hasattr(cells, "cat"):
        declared = map(cell_text, cells.cat.categories)
        return Nominal.of(name, [cell_text(cell) or None for cell in cells], declared), True
    if hasattr(cells, "iloc"):
        plain = type(cells.dtype).__module__.startswith("numpy") and cells.dtype.kind in "biuf"
        cells = cells.to_numpy() if plain else list(cells)
    if as_numbers and _is_plain(cells) and cells.dtype.kind == "b":
        cells = cells.view("uint8")
    if _is_numeric(cells):
        from verify.data.arrays import ArrayColumn, check_finite

        if not checked:
            check_finite(_SOURCE, cells[:, None], [name])
        return ArrayColumn(name, cells), True
    if _is_plain(cells) and cells.dtype.kind in "UO":
        cells = cells.tolist()
    kinds = set(map(type, cells))
    if kinds == {str}:
        return text_column(name, cells), False
    if kinds <= {int, float} and all(abs(cell) < 2**53 for cell in cells):
        return ranked(name, cells), True
    texts = [cell_text(cell) for cell in cells]
    known = [cell for cell, text in zip(cells, texts, strict=True) if text]
    if known and all(_is_number(cell, as_numbers) for cell in known):
        column = Nominal.of(name, [text or None for text in texts])
        return _reader(column).continuous(column), True
    return text_column(name, texts), False


def _is_number(cell: object, truth_too: bool) -> bool:
    if type(cell).__name__ in ("bool", "bool_"):
        return truth_too
    return isinstance(cell, Real | Decimal)


def _reader(column: Column) -> ColumnReader:
    return ColumnReader(Draft(_SOURCE, [column], typed=frozenset({column.name})), Options())


def _labels(name: str, cells: Any) -> Column:
    if _is_plain(cells) and cells.dtype.kind != "O":
        from verify.data.arrays import label_column

        return label_column(name, cells)
    if hasattr(cells, "cat"):
        return _column(name, cells, as_numbers=False)[0]
    if hasattr(cells, "iloc") and type(cells.dtype).__module__.startswith("numpy"):
        return _labels(name, cells.to_numpy())
    if (
        set(map(type, cells)) == {str}
        and "" not in (texts := text_column(name, list(cells))).values
    ):
        return texts
    return Nominal.of(name, [cell_text(cell) or None for cell in cells])
