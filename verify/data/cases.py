"""Rows to classify, read with the columns of the table that a tree was grown on."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from verify.data import numerals
from verify.data.cells import cell_text
from verify.data.draft import Draft
from verify.data.formats.frames import draft_of_memory
from verify.data.inference.class_counts import with_class_counts
from verify.data.inference.columns import ColumnReader
from verify.data.options import Options
from verify.data.reading import Note
from verify.data.table import Case, Column, Continuous, Ordinal, RowCells, Table, cell_at
from verify.errors import InputError
from verify.wording import Message


def make_case(cells: Mapping[str, object] | Sequence[object] | Any, like: Table) -> Case:
    """One row: values by attribute name, or one value for each attribute in order."""
    names = [column.name for column in like.attributes]
    if hasattr(cells, "items"):
        given = {str(name): value for name, value in cells.items()}
        extra = {like.target.name, like.ids and like.ids.name, like.reading.weights}
        for name in given.keys() - extra - set(like.reading.ignored):
            like.position(name)
    elif isinstance(cells, str) or not hasattr(cells, "__len__") or len(cells) != len(names):
        raise InputError(Message("cases.shape", names=", ".join(names)))
    else:
        given = dict(zip(names, cells, strict=True))
    for column in like.attributes:
        _refuse_if_unclear(given.get(column.name), column, like)
    row = {name: [cell_text(given.get(name))] for name in (*names, like.target.name)}
    return cases_of(draft_of_memory(row, None, Options()), like, Options())[0]


def _refuse_if_unclear(cell: object, column: Column, like: Table) -> None:
    """One typed cell has no neighbours to show how it is meant."""
    if hasattr(cell, "__len__") and not isinstance(cell, str):
        raise InputError(Message("cases.one row"))
    if not isinstance(cell, str) or isinstance(column, Ordinal):
        return
    if isinstance(column, Continuous):
        numeral = numerals.split_unit(cell.strip())[0]
        foreign = "," in numeral or ("." in numeral and like.reading.decimal == ",")
        if foreign and numerals.marks_that_fit(numeral) == ".,":
            whole, decimal = numeral.replace(",", "").replace(".", ""), numeral.replace(",", ".")
            raise InputError(
                Message(
                    "cases.unclear", column=column.name, cell=cell, whole=whole, decimal=decimal
                )
            )
    elif cell not in column.index:
        alike = [value for value in column.values if value.casefold() == cell.casefold()]
        if alike:
            raise InputError(
                Message("cases.misspelt", column=column.name, cell=cell, near=alike[0])
            )


def _refuse_other_units(notes: Iterable[Note], like: Table) -> None:
    """55% may be the table's 55 or its 0.55, and 125K its 125 or its 125000."""
    for note in notes:
        if note.kind == "unit" and note not in like.reading.notes:
            column, unit = like.column(note.column), note.examples[0]
            if unit not in numerals.CURRENCY and column.values:
                low, high = column.text(0), column.text(len(column.values) - 1)
                raise InputError(
                    Message("cases.other unit", column=column.name, unit=unit, low=low, high=high)
                )


def cases_of(draft: Draft, like: Table, options: Options) -> tuple[Case, ...]:
    if options.counts:
        draft = with_class_counts(draft, options)
    reader = ColumnReader(draft, options)
    found = _matched(draft, like)
    respell = draft.manner != "literal" or like.reading.format not in ("memory", "arff")
    columns: list[Column] = []
    for model in like.attributes:
        if isinstance(model, Ordinal):
            columns.append(reader.ordinal(found[model.name], model.levels))
        elif isinstance(model, Continuous):
            columns.append(reader.continuous(found[model.name]))
        else:
            columns.append(reader.like(found[model.name], model.values, respell=respell))
    _refuse_other_units(reader.notes, like)
    labels = numbers = ids = None
    if like.target.name in found:
        labels = reader.like(found[like.target.name], like.target.values, respell=respell)
        numbers = like.target.numbers and reader.as_numbers(found[like.target.name])
    if like.ids and like.ids.name in found:
        ids = reader.nominal(found[like.ids.name])
    weights = draft.weights
    if like.reading.weights and like.reading.weights in found:
        weights = reader.weights(found[like.reading.weights])
    named = {model.name: column for model, column in zip(like.attributes, columns, strict=True)}
    return tuple(
        Case(
            (ids and cell_at(ids, row)) or str(row + 1),
            RowCells(named, row),
            cell_at(labels, row) if labels else None,
            1 if weights is None else weights[row],
            cell_at(numbers, row) if numbers else None,
        )
        for row in range(len(draft))
    )


def _matched(draft: Draft, like: Table) -> dict[str, Column]:
    """The draft's columns under the table's names: by name or, where it has none, by position."""
    wanted = [column.name for column in like.attributes]
    found = dict(zip(draft.names, draft.columns, strict=True))
    if draft.reading.header:
        if absent := [name for name in wanted if name not in found]:
            names = ", ".join(draft.names[:30])
            raise InputError(
                Message("cases.no column", source=draft.source, column=absent[0], names=names)
            )
        return found | ({like.target.name: found[draft.target]} if draft.target else {})
    order = [*wanted, like.target.name]
    if like.ids and len(found) == len(order) + 1:
        order.insert(0, like.ids.name)
    if len(found) not in (len(wanted), len(order)):
        raise InputError(
            Message("cases.width", source=draft.source, n=len(found), names=", ".join(order))
        )
    return dict(zip(order, draft.columns, strict=False))
