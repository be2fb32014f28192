"""Columns get their roles and become a table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from verify.data.draft import Draft
from verify.data.inference.columns import ColumnReader
from verify.data.inference.doubts import (
    attribute_doubts,
    class_doubts,
    spelling_doubts,
    target_doubts,
)
from verify.data.inference.layout import draft_of_rows
from verify.data.inference.row_numbers import as_ids, row_number_columns
from verify.data.options import Options, find_column, find_columns
from verify.data.reading import Note, Reading
from verify.data.table import MISSING, Column, Continuous, Table, is_measurement
from verify.errors import InputError
from verify.exact import Rational


def build_table(
    header: Sequence[str] | None,
    rows: Iterable[Sequence[str]],
    /,
    *,
    name: str,
    **options: Any,
) -> Table:
    """A table from cells of text. With no header the columns are x1, x2, …; options as `load`.

    >>> build_table(["ID", "size", "ripe"], [["1", "0.5", "no"], ["2", "?", "yes"]], name="fruit")
    <Table fruit: 2 rows, 1 attributes, class ripe>
    """
    chosen = Options.of(options)
    return assemble(draft_of_rows(name, header, list(rows), chosen, Reading()), chosen, name)


@dataclass(frozen=True)
class _Roles:
    target: str
    weights: str | None
    ignored: list[str]
    nominal: list[str]
    continuous: list[str]

    @classmethod
    def of(cls, draft: Draft, options: Options) -> "_Roles":
        names = draft.names
        weights = find_column(options.weights, names) if isinstance(options.weights, str) else None
        ignored = find_columns(options.ignore, names)
        nominal = find_columns(options.nominal, names)
        continuous = find_columns(options.continuous, names)
        left = [name for name in names if name != weights and name not in ignored]
        if not left:
            raise InputError(f"{draft.source} has no column left for the class")
        target = draft.target or left[-1]
        if options.target is not None:
            target = find_column(options.target, names)
        roles: dict[str, str] = {}
        for role, columns in {
            "the class": [target],
            "the weights": [weights] if weights else [],
            "ignored": ignored,
            "nominal": [name for name in nominal if name != target],
            "continuous": [name for name in continuous if name != target],
        }.items():
            for column in columns:
                if roles.setdefault(column, role) != role:
                    raise InputError(f"column {column!r} cannot be both {roles[column]} and {role}")
        return cls(target, weights, ignored, nominal, continuous)


def assemble(draft: Draft, options: Options, name: str) -> Table:
    roles = _Roles.of(draft, options)
    reader = ColumnReader(draft, options)
    by_name = dict(zip(draft.names, draft.columns, strict=True))
    taken = {roles.target, roles.weights, *roles.ignored}
    free = [column for column in draft.columns if column.name not in taken]
    numbering = row_number_columns(draft, free)
    ids = next(filter(None, (as_ids(reader.nominal(column)) for column in numbering)), None)
    unused = [c.name for c in numbering if c.name not in (*roles.nominal, *roles.continuous)]
    attributes = tuple(
        _attribute(ids if ids and ids.name == c.name else c, roles, options, reader)
        for c in free
        if c.name not in unused
    )
    target = reader.target(by_name[roles.target])
    weights = draft.weights
    if roles.weights:
        weights = weights_of(reader.continuous(by_name[roles.weights]), draft)
    kind: Any = "nominal" if roles.target in roles.nominal else None
    kind = "continuous" if roles.target in roles.continuous else kind
    measured = target.numbers and is_measurement(target.numbers)
    notes = [*reader.notes, *(() if measured else class_doubts(target))]
    if options.target is None and draft.target is None:
        notes += target_doubts(target.name, attributes)
    if options.missing is None and len(marks := tuple(filter(None, reader.gap_marks))) > 1:
        notes.append(Note("several_marks", "", marks))
    earlier = draft.reading
    reading = replace(
        earlier.noting(*notes),
        decimal="," if "," in (reader.decimal, earlier.decimal) else ".",
        ignored=(
            *earlier.ignored,
            *roles.ignored,
            *(n for n in unused if not ids or n != ids.name),
        ),
        weights=roles.weights or earlier.weights,
        gap_marks=tuple(dict.fromkeys((*earlier.gap_marks, *reader.gap_marks))),
    )
    table = _labelled(Table(attributes, target, weights, ids, name, reading, None, kind), draft)
    if table.weights is not None and not any(table.weights):
        raise InputError(f"{draft.source}: every row has weight 0")
    return table


def _attribute(column: Column, roles: _Roles, options: Options, reader: ColumnReader) -> Column:
    if column.name in roles.continuous:
        return reader.continuous(column)
    if column.name in roles.nominal or "*" in options.nominal:
        chosen = reader.nominal(column)
        reader.notes += spelling_doubts(chosen)
        return chosen
    if "*" in options.continuous:
        return reader.continuous(column)
    found = reader.inferred(column)
    if not reader.is_typed(column):
        alone = len(reader._draft.columns) == 2
        reader.notes += (
            ()
            if alone and isinstance(found, Continuous) and len(found.values) > 9
            else attribute_doubts(found)
        )
    return found


def weights_of(column: Continuous, draft: Draft) -> tuple[Rational, ...]:
    if MISSING in column.codes:
        raise InputError(
            f"{draft.place(column.codes.index(MISSING), column.name)}: no weight is given"
        )
    values = [int(value) if value.denominator == 1 else value for value in column.values]
    if values[0] < 0:
        place = draft.place(column.codes.index(0), column.name)
        raise InputError(f"{place}: the weight {column.text(0)} is negative")
    return tuple(map(values.__getitem__, column.codes))


def _labelled(table: Table, draft: Draft) -> Table:
    """Without the rows that have no class. The others keep their numbers."""
    labels = table.target
    if MISSING not in labels.codes:
        return table
    kept = [row for row, code in enumerate(labels.codes) if code != MISSING]
    if draft.target is not None or 2 * len(kept) <= len(table):
        raise InputError(
            f"{draft.place(labels.codes.index(MISSING), labels.name)}: no class is given "
            f"({len(table) - len(kept)} of {len(table)} rows have none). If another column is the "
            f"class, name it with --target; if the mark is a class, give --missing ''"
        )
    lost = tuple(table.row_id(row) for row, code in enumerate(labels.codes) if code == MISSING)
    reading = table.reading.noting(Note("unlabelled", labels.name, lost))
    return replace(table.select(kept, declared=draft.typed), reading=reading)
