"""A table with a column of counts for each class becomes weighted rows."""

from dataclasses import replace

from verify.data.draft import Draft, column_names
from verify.data.inference.columns import ColumnReader
from verify.data.inference.margins import is_total
from verify.data.inference.row_numbers import row_number_columns
from verify.data.options import Options, find_columns
from verify.data.table import Column, Continuous, Nominal
from verify.errors import InputError
from verify.wording import Message


def with_class_counts(draft: Draft, options: Options) -> Draft:
    """A row for each count that is not 0, whose class is that column's name."""
    classes = list(dict.fromkeys(find_columns(options.counts, draft.names)))
    if len(classes) < 2:
        raise InputError(Message("counts.too few"))
    if {options.target, draft.target} != {None} or options.weights or draft.weights:
        raise InputError(Message("counts.alone"))
    reader = ColumnReader(draft, options)
    counts = [reader.weights(draft.column(name)) for name in classes]
    cells = [
        (row, label) for row in range(len(draft)) for label, of in enumerate(counts) if of[row]
    ]
    if not cells:
        raise InputError(Message("roles.no weight at all", source=draft.source))
    rows = [row for row, _ in cells]
    named = (*options.nominal, *options.continuous, *options.ignore, *dict(options.ordinal))
    stated = set(find_columns(named, draft.names))
    others = [column for column in draft.columns if column.name not in classes]
    unused = [column.name for column in row_number_columns(draft, others, stated)]
    unused = [name for name in (*unused, *filter(is_total, draft.names)) if name not in stated]
    target = column_names([*draft.names, "class"])[0][-1]
    return replace(
        draft,
        columns=[
            *(_repeated(column, rows) for column in others if column.name not in unused),
            Nominal(target, tuple(classes), tuple(label for _, label in cells)),
        ],
        reading=replace(draft.reading, ignored=(*draft.reading.ignored, *unused)),
        typed=draft.typed | {target},
        declared=draft.declared | {target},
        lines=draft.lines and [draft.lines[row] for row in rows],
        weights=tuple(counts[label][row] for row, label in cells),
        target=target,
        numbering=(),
    )


def _repeated(column: Column, rows: list[int]) -> Column:
    codes = tuple(column.codes[row] for row in rows)
    if isinstance(column, Nominal):
        return Nominal(column.name, column.values, codes)
    return Continuous(column.name, column.values, codes, column.places)
