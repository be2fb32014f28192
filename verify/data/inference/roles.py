"""Columns get their roles and become a table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from verify.data.draft import Draft
from verify.data.inference.class_counts import with_class_counts
from verify.data.inference.columns import ColumnReader
from verify.data.inference.doubts import (
    ask_about,
    attribute_doubts,
    class_doubts,
    holds_names,
    lies_sideways,
)
from verify.data.inference.layout import draft_of_rows
from verify.data.inference.row_numbers import as_ids, row_number_columns
from verify.data.options import Options, find_column, find_columns
from verify.data.reading import Note, Reading
from verify.data.table import MISSING, Column, Nominal, Table
from verify.errors import InputError
from verify.wording import Message


def build_table(
    header: Sequence[str] | None,
    rows: Iterable[Sequence[str]],
    /,
    *,
    name: str,
    **options: Any,
) -> Table:
    """A table that stands in a document. With no header the columns are x1, x2, ….

    The options are those of `load`. Where a file would be asked about, this is read as written.

    >>> build_table(["ID", "size", "ripe"], [["1", "0.5", "no"], ["2", "?", "yes"]], name="fruit")
    <Table fruit: 2 rows, 1 attributes, class ripe>
    """
    chosen = Options.of(options)
    draft = draft_of_rows(name, header, list(rows), chosen, Reading())
    return assemble(replace(draft, manner="lenient"), chosen, name)


@dataclass(frozen=True)
class _Roles:
    target: str
    weights: str | None
    ignored: list[str]
    nominal: list[str]
    continuous: list[str]
    ordinal: dict[str, tuple[str, ...]]

    @classmethod
    def of(cls, draft: Draft, options: Options) -> "_Roles":
        names = draft.names
        weights = find_column(options.weights, names) if isinstance(options.weights, str) else None
        ignored = find_columns(options.ignore, names)
        nominal = find_columns(options.nominal, names)
        continuous = find_columns(options.continuous, names)
        ordinal = {find_column(name, names): levels for name, levels in options.ordinal}
        left = [name for name in names if name != weights and name not in ignored]
        if not left:
            raise InputError(Message("roles.no column left", source=draft.source))
        target = draft.target or left[-1]
        if options.target is not None:
            target = find_column(options.target, names)
        roles: dict[str, Message] = {}
        for key, columns in {
            "target": [target],
            "weights": [weights] if weights else [],
            "ignored": ignored,
            "nominal": [name for name in nominal if name != target or name in continuous],
            "continuous": [name for name in continuous if name != target],
            "ordinal": list(ordinal),
        }.items():
            role = Message(f"roles.role {key}")
            for column in columns:
                if (first := roles.setdefault(column, role)) != role:
                    raise InputError(Message("roles.both", column=column, first=first, second=role))
        return cls(target, weights, ignored, nominal, continuous, ordinal)

    @property
    def stated(self) -> set[str]:
        """The columns whose kind the user has given by name."""
        return {*self.nominal, *self.continuous, *self.ordinal}


def assemble(draft: Draft, options: Options, name: str) -> Table:
    if options.counts:
        draft = with_class_counts(draft, options)
    roles = _Roles.of(draft, options)
    reader = ColumnReader(draft, options)
    taken = {roles.target, roles.weights, *roles.ignored}
    free = [column for column in draft.columns if column.name not in taken]
    numbering = row_number_columns(draft, free, roles.stated)
    ids = next(filter(None, (as_ids(reader.nominal(column)) for column in numbering)), None)
    unused = [column.name for column in numbering if column.name not in roles.stated]
    target = reader.target(draft.column(roles.target), _target_kind(roles))
    attributes = []
    for column in (column for column in free if column.name not in unused):
        column = ids if ids and ids.name == column.name else column
        attribute = _attribute(column, target, roles, options, reader)
        if (
            draft.target is None
            and column.name not in roles.stated
            and holds_names(attribute, draft)
        ):
            reader.notes.append(Note("names", column.name))
            unused.append(column.name)
        else:
            attributes.append(attribute)
    weights = reader.weights(draft.column(roles.weights)) if roles.weights else draft.weights
    reading = _reading(
        draft, options, roles, reader, [n for n in unused if n != (ids and ids.name)]
    )
    kind = _target_kind(roles) or _declared_kind(draft, roles.target)
    table = Table(tuple(attributes), target, weights, ids, name, reading, target_kind=kind)
    table = _labelled(_with_doubts(table, draft, options, roles), draft)
    if table.weights is not None and not any(table.weights):
        raise InputError(Message("roles.no weight at all", source=draft.source))
    return table


def _target_kind(roles: _Roles) -> Literal["nominal", "continuous"] | None:
    if roles.target in roles.continuous:
        return "continuous"
    return "nominal" if roles.target in roles.nominal else None


def _declared_kind(draft: Draft, target: str) -> Literal["nominal"] | None:
    column = draft.column(target)
    is_declared = target in draft.declared and isinstance(column, Nominal)
    return "nominal" if is_declared else None


def _attribute(
    column: Column, target: Nominal, roles: _Roles, options: Options, reader: ColumnReader
) -> Column:
    if column.name in roles.ordinal:
        return reader.ordinal(column, roles.ordinal[column.name])
    if column.name in roles.continuous:
        return reader.continuous(column)
    if column.name in roles.nominal or "*" in options.nominal:
        return reader.categories(column, as_written=column.name in roles.nominal)
    if "*" in options.continuous:
        return reader.continuous(column)
    return reader.inferred(column, target)


def _reading(
    draft: Draft, options: Options, roles: _Roles, reader: ColumnReader, unused: Sequence[str]
) -> Reading:
    earlier, notes = draft.reading, list(reader.notes)
    if options.missing is None and len(marks := tuple(filter(None, reader.marks_met))) > 1:
        notes.append(Note("several_marks", "", marks))
    return replace(
        earlier.noting(*notes),
        decimal="," if "," in (reader.decimal, earlier.decimal) else ".",
        ignored=(*earlier.ignored, *roles.ignored, *unused),
        weights=roles.weights or earlier.weights,
        missing_marks=tuple(dict.fromkeys((*earlier.missing_marks, *reader.marks_met))),
    )


def _with_doubts(table: Table, draft: Draft, options: Options, roles: _Roles) -> Table:
    by_position = options.target is None and draft.target is None and not table.target_kind
    notes = list(class_doubts(table, by_position=by_position))
    for column in table.attributes:
        is_inferred = column.name not in draft.typed and column.name not in roles.stated
        if is_inferred and "*" not in options.continuous:
            notes += attribute_doubts(column, table)
    if draft.manner != "lenient" and draft.target is None and not draft.is_settled:
        if options.header is None and not options.names and lies_sideways(table):
            raise InputError(Message("roles.sideways", source=draft.source))
        ask_about(notes, table, draft.source, by_position=by_position)
    return replace(table, reading=table.reading.noting(*notes))


def _labelled(table: Table, draft: Draft) -> Table:
    """Without the rows that have no class. The others keep their numbers."""
    labels = table.target
    if MISSING not in labels.codes:
        return table
    kept = [row for row, code in enumerate(labels.codes) if code != MISSING]
    if draft.target is not None or 2 * len(kept) <= len(table):
        place = draft.place(labels.codes.index(MISSING), labels.name)
        raise InputError(
            Message("roles.no class", place=place, n=len(table) - len(kept), rows=len(table))
        )
    lost = tuple(table.row_id(row) for row, code in enumerate(labels.codes) if code == MISSING)
    reading = table.reading.noting(Note("unlabelled", labels.name, lost))
    return replace(table.select(kept, declared=draft.typed), reading=reading)
