"""Arrays, DataFrames, lists and tables that are already in Python."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from numbers import Real
from typing import Any

from verify.data.cells import cell_text, ranked, text_column
from verify.data.draft import Draft, column_names
from verify.data.formats.series import Categories, library_of, plain_series
from verify.data.inference.columns import ColumnReader
from verify.data.inference.header import SAMPLE_ROWS, stands_apart, unsure
from verify.data.options import Options
from verify.data.reading import Reading
from verify.data.table import Column, Nominal, Table
from verify.errors import InputError
from verify.wording import Message

_SOURCE = Message("memory.source")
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
        raise InputError(Message("layout.empty", source=_SOURCE))
    width, rows = len(series), len(series[0])
    given = options.names or header or [f"x{position}" for position in range(width)]
    if labels is not None:
        series.append(_vector("y", labels))
        label = getattr(labels, "name", None)
        given = [*given, "y" if label in (None, "") else str(label)][: max(len(given), width + 1)]
    if len(given) != len(series):
        raise InputError(Message("layout.names", source=_SOURCE, width=width, n=len(options.names)))
    names, notes = column_names(given)
    for name, cells in zip(names, series, strict=True):
        if len(cells) != rows:
            raise InputError(
                Message("memory.lengths", column=name, n=len(cells), first=names[0], rows=rows)
            )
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
        declared=frozenset(
            name for name, cells in zip(names, series, strict=True) if isinstance(cells, Categories)
        ),
        manner="literal",
    )


def _starts_with_header(series: Sequence[Any], options: Options) -> bool:
    first = [cells[0] for cells in series]
    if options.header is None and all(isinstance(cell, str) for cell in first):
        sample = [map(cell_text, cells[:SAMPLE_ROWS]) for cells in series]
        if stands_apart(list(zip(*sample, strict=False))):
            raise unsure(_row(1), first)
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
    return Draft(
        table.name,
        columns,
        reading,
        typed,
        weights=table.weights,
        numbering=numbering,
        declared=frozenset({table.target.name} if table.target_kind == "nominal" else ()),
        is_settled=True,
        manner="literal",
    )


def with_weights(draft: Draft, given: Any) -> Draft:
    cells = _vector("weights", given)
    if len(cells) != len(draft):
        raise InputError(Message("memory.weights", n=len(cells), rows=len(draft)))
    column, _ = _column("weights", cells, as_numbers=True)
    weights = ColumnReader(replace(draft, typed=frozenset({column.name})), Options()).weights(
        column
    )
    return replace(draft, weights=weights, reading=replace(draft.reading, weights=None))


def _by_column(data: Any) -> tuple[list[str], list[Any]]:
    """The columns' names, if they have any, and their cells."""
    if hasattr(data, "iloc") and hasattr(data, "columns"):
        return list(map(str, data.columns)), [plain_series(cells) for _, cells in data.items()]
    if hasattr(data, "column_names") and library_of(data) == "pyarrow":
        return list(data.column_names), list(map(plain_series, data.columns))
    if hasattr(data, "collect") and library_of(data) == "polars":
        return _by_column(data.collect())
    if hasattr(data, "get_columns"):
        return list(data.columns), list(map(plain_series, data.get_columns()))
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
            raise InputError(Message("memory.shape", shape=data.shape))
        return [], list((data if np.ma.isMaskedArray(data) else np.asarray(data)).T)
    if not _is_collection(data):
        raise InputError(Message("memory.no table", kind=type(data).__name__))
    rows = list(data)
    if set(map(type, rows)) <= {list, tuple} and len(set(map(len, rows))) == 1:
        return [], list(zip(*rows, strict=True))
    if rows and all(isinstance(row, Mapping) for row in rows):
        keys = list(dict.fromkeys(key for row in rows for key in row))
        return list(map(str, keys)), [[row.get(key) for row in rows] for key in keys]
    for number, row in enumerate(rows, 1):
        if len(getattr(row, "shape", ())) > 1:
            raise InputError(Message("memory.nested", place=_row(number)))
        if not _is_collection(row) or not hasattr(row, "__len__") or len(row) != len(rows[0]):
            raise InputError(Message("memory.ragged", place=_row(number)))
    return [], list(zip(*rows, strict=True))


def _row(number: int) -> Message:
    return Message("place.row", source=_SOURCE, n=number)


def _is_collection(given: object) -> bool:
    return hasattr(given, "__iter__") and not isinstance(given, str | bytes)


def _vector(name: str, given: Any) -> Any:
    shape = getattr(given, "shape", None)
    if shape is not None and shape[1:] == (1,):
        return _by_column(given)[1][0]
    if not _is_collection(given) or (shape is not None and len(shape) != 1):
        raise InputError(Message("memory.no vector", name=name))
    return list(given) if shape is None and library_of(given) != "pyarrow" else plain_series(given)


def _is_numeric(cells: Any) -> bool:
    return getattr(getattr(cells, "dtype", None), "kind", "O") in "iuf" and _is_plain(cells)


def _is_plain(cells: Any) -> bool:
    return type(cells).__name__ in ("ndarray", "memmap")


def _has_floats(cells: Any) -> bool:
    kind = getattr(getattr(cells, "dtype", None), "kind", "O")
    return kind == "f" or (
        kind == "O" and any(issubclass(t, float) for t in set(map(type, cells[:])))
    )


def _column(name: str, cells: Any, as_numbers: bool, checked: bool = False) -> tuple[Column, bool]:
    """The column, and whether its kind is settled. Beside a y, truth values are 0 and 1."""
    if isinstance(cells, Categories):
        texts = [cell_text(cell) for cell in cells.cells]
        return Nominal.of(name, [t or None for t in texts], map(cell_text, cells.declared)), True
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
    if isinstance(cells, Categories):
        return _column(name, cells, as_numbers=False)[0]
    if (
        set(map(type, cells)) == {str}
        and "" not in (texts := text_column(name, list(cells))).values
    ):
        return texts
    return Nominal.of(name, [cell_text(cell) or None for cell in cells])
