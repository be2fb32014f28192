"""Columns get their roles and become a table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from verify.data.columns import ColumnReader
from verify.data.doubts import attribute_doubts, class_doubts
from verify.data.draft import Draft
from verify.data.layout import draft_of_rows
from verify.data.numbering import row_number_columns
from verify.data.options import Options, find_column, find_columns
from verify.data.reading import Note, Reading
from verify.data.table import GAP, Column, Continuous, Nominal, Table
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
        nominal, continuous = (
            find_columns([name for name in given if name != "*"], names)
            for given in (options.nominal, options.continuous)
        )
        left = [name for name in names if name != weights and name not in ignored]
        if not left:
            raise InputError(f"{draft.source} has no column left for the class")
        target = find_column(options.target, names) if options.target else draft.target or left[-1]
        roles: dict[str, str] = {}
        for role, columns in {
            "the class": [target],
            "the weights": [weights] if weights else [],
            "ignored": ignored,
            "nominal": [name for name in nominal if name != target],
            "continuous": continuous,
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
    ids = next(filter(_names_each_row, map(reader.nominal, numbering)), None)
    attributes: list[Column] = []
    unused = []
    for column in free:
        if column.name in roles.continuous:
            attributes.append(reader.continuous(column))
        elif column.name in roles.nominal:
            attributes.append(reader.nominal(column))
        elif column in numbering:
            unused.append(column.name)
        elif "*" in options.nominal:
            attributes.append(reader.nominal(column))
        elif "*" in options.continuous:
            attributes.append(reader.continuous(column))
        else:
            attributes.append(reader.inferred(column))
            if column.name not in draft.typed:
                reader.notes += attribute_doubts(attributes[-1])
    target = reader.nominal(by_name[roles.target])
    weights = draft.weights
    if roles.weights:
        weights = weights_of(reader.continuous(by_name[roles.weights]), draft)
    reading = replace(
        draft.reading.noting(*reader.notes, *class_doubts(target)),
        decimal=reader.decimal,
        ignored=tuple(n for n in (*roles.ignored, *unused) if not ids or n != ids.name),
        weights=roles.weights,
        gap_marks=tuple(reader.gap_marks),
    )
    table = _labelled(Table(tuple(attributes), target, weights, ids, name, reading), draft)
    if table.weights is not None and not any(table.weights):
        raise InputError(f"{draft.source}: every row has weight 0")
    return table


def _names_each_row(column: Nominal) -> bool:
    return len(column.values) == len(column.codes)


def weights_of(column: Continuous, draft: Draft) -> tuple[Rational, ...]:
    if GAP in column.codes:
        raise InputError(f"{draft.place(column.codes.index(GAP), column.name)}: no weight is given")
    values = [int(value) if value.denominator == 1 else value for value in column.values]
    if values[0] < 0:
        place = draft.place(column.codes.index(0), column.name)
        raise InputError(f"{place}: the weight {column.text(0)} is negative")
    return tuple(map(values.__getitem__, column.codes))


def _labelled(table: Table, draft: Draft) -> Table:
    """Without the rows that have no class. The others keep their numbers."""
    labels = table.target
    if GAP not in labels.codes:
        return table
    kept = [row for row, code in enumerate(labels.codes) if code != GAP]
    if draft.target is not None or 2 * len(kept) <= len(table):
        raise InputError(
            f"{draft.place(labels.codes.index(GAP), labels.name)}: no class is given "
            f"({len(table) - len(kept)} of {len(table)} rows have none). If another column is the "
            f"class, name it with --target; if the mark is a class, give --missing ''"
        )
    lost = tuple(table.row_id(row) for row, code in enumerate(labels.codes) if code == GAP)
    reading = table.reading.noting(Note("unlabelled", labels.name, lost))
    return replace(table.select(kept, declared=draft.typed), reading=reading)
