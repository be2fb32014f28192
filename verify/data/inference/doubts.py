"""Columns whose role may not be the one meant. A doubt that would change the tree is a question."""

import re
from collections.abc import Iterator, Sequence
from shlex import quote

from verify.data.draft import Draft
from verify.data.inference.header import CLASS_NAMES, OUTCOME_NAMES
from verify.data.inference.row_numbers import counts_rows
from verify.data.reading import Note
from verify.data.table import MISSING, Column, Continuous, Nominal, Table
from verify.errors import InputError
from verify.wording import Message

_WEIGHT_NAMES = {"count", "counts", "freq", "sample_weight", "权重", "频数", "计数", "样本数"}
_NAME = re.compile(r"(?i)(.*[ _])?(name|surname|nom|nombre)s?|.*(姓名|名称|名字)")
_VARIABLE = re.compile(r"(?i)[a-z]_?\d*|time|age|years?|months?|size|时间|年龄")
_CLASS_HEADING = re.compile(
    r"(?i)(c|class|类别?)[ _]?\d|#? ?(yes|no|true|false|pos(itive)?|neg(ative)?)"
    r"|[-+−是否]|[正反负][例类]"
)
_REMARKS = re.compile(r"(?i)remarks?|notes|comments?|备注|備註|说明|注释")
_FEW_CODES = 5
_FEW_ROWS = 6
"""In a smaller table it is no surprise that all of a column's values differ."""


def holds_names(column: Column, draft: Draft) -> bool:
    """Its values (nearly) all differ, and it is headed as names, is free text in ARFF, or stands
    first under no heading, where R and pandas write the rows' names."""
    if not isinstance(column, Nominal):
        return False
    if column.name in draft.strings:
        return _all_differ(column)
    is_index = column.name == "Unnamed: 0" or (
        Note("renamed", column.name, ("1",)) in draft.reading.notes
    )
    is_named = column.name not in draft.typed and (is_index or _NAME.fullmatch(column.name))
    return bool(is_named) and _all_differ(column, fewest=3)


def _all_differ(column: Nominal, fewest: int = _FEW_ROWS) -> bool:
    """One name in ten may be there twice."""
    known = len(column.codes) - column.missing_count()
    return known >= fewest and 10 * len(column.values) >= 9 * known


def attribute_doubts(column: Column, table: Table) -> Iterator[Note]:
    """For an attribute that was given its kind by the reader."""
    if isinstance(column, Nominal):
        if _all_differ(column, fewest=4 if len(table.attributes) > 1 else _FEW_ROWS):
            yield Note("identifier", column.name)
    elif column.name.casefold() in _WEIGHT_NAMES:
        if table.weights is None:
            yield Note("weight_like", column.name)
    elif len(column.codes) >= _FEW_ROWS and counts_rows(column):
        if len(table.attributes) > 1:
            yield Note("identifier", column.name)
    elif _looks_coded(column):
        yield Note("codes", column.name, tuple(map(column.text, range(len(column.values)))))


def _looks_coded(column: Continuous) -> bool:
    # With two values a cut and a nominal split divide the rows alike.
    return (
        2 < len(column.values) <= _FEW_CODES
        and len(column.codes) - column.codes.count(MISSING) >= 2 * len(column.values)
        and all(value.denominator == 1 and abs(value) < 10 for value in column.values)
    )


def class_doubts(table: Table, *, by_position: bool) -> Iterator[Note]:
    target, name = table.target, table.target.name.casefold()
    if len(target.values) == 1 < len(table):
        yield Note("one_class", target.name, tuple(target.values))
    many = len(target.values) >= _FEW_ROWS and 3 * len(target.values) > 2 * len(table)
    if many and not (table.target_kind or table.target_is_measurement):
        yield Note("many_classes", target.name)
    if by_position and name in _WEIGHT_NAMES:
        yield Note("weight_like", target.name)
    elif by_position and name not in CLASS_NAMES:
        for column in table.attributes:
            if column.name.casefold() in CLASS_NAMES - {"y"}:
                yield Note("class_like", column.name, (target.name,))


def lies_sideways(table: Table) -> bool:
    """As books print a short table: wider than long, its names down the first column, and a first
    row that is no header."""
    if table.reading.format == "memory" or not 0 < len(table) < len(table.attributes):
        return False
    first, reading = table.attributes[0], table.reading
    repeats = sum(note.kind == "renamed" for note in reading.notes)
    has_names = isinstance(first, Nominal) and _all_differ(first, fewest=len(table))
    return has_names and (not reading.header or repeats > 1)


def ask_about(notes: Sequence[Note], table: Table, source: object, *, by_position: bool) -> None:
    """Stop at the first doubt under which another tree is about as likely to be the one meant."""
    if by_position and (classes := _class_counts(table)):
        target = table.target.name
        flags = {"counts_flag": quote(",".join(classes)), "target_flag": quote(target)}
        raise InputError(Message("roles.class counts", source=source, target=target, **flags))
    if by_position and _REMARKS.fullmatch(table.target.name):
        column, flag = table.target.name, quote(table.target.name)
        raise InputError(Message("roles.remarks", source=source, column=column, flag=flag))
    for note in notes:
        if question := _question(note, table, by_position):
            names = {"column": note.column, "target": table.target.name}
            flags = {f"{key}_flag": quote(name) for key, name in names.items()}
            raise InputError(Message(f"roles.{question}", source=source, **names, **flags))


def _class_counts(table: Table) -> list[str]:
    """The last columns, if they are headed like classes and hold counts, and others are not."""
    if table.target.numbers is None:
        return []
    names: list[str] = []
    for column in (table.target.numbers, *reversed(table.attributes)):
        is_counts = isinstance(column, Continuous) and _are_counts(column)
        if not (is_counts and _CLASS_HEADING.fullmatch(column.name)):
            break
        names.insert(0, column.name)
    return names if 2 <= len(names) <= len(table.attributes) else []


def _are_counts(column: Continuous) -> bool:
    return all(value.denominator == 1 and value >= 0 for value in column.values)


def _question(note: Note, table: Table, by_position: bool) -> str | None:
    target = table.target
    if note.kind == "many_classes":
        return "many classes" if by_position and target.name.casefold() not in CLASS_NAMES else None
    if note.kind == "weight_like" and note.column == target.name:
        return "counts as class" if target.numbers else None
    if note.kind not in ("identifier", "weight_like", "class_like"):
        return None
    column = table.column(note.column)
    if note.kind == "class_like":
        # A passenger's or a product's class is an attribute, beside an outcome of yes or no.
        is_outcome = target.name.casefold() in OUTCOME_NAMES
        return None if is_outcome or len(target.values) == 2 < len(column.values) else "which class"
    if note.kind == "weight_like":
        return "counts" if _is_tally(column, table) else None
    leads = column is table.attributes[0] and not table.ids
    if isinstance(column, Nominal):
        return "names" if leads or _all_differ(column) else None
    return "serials" if leads and not _VARIABLE.fullmatch(column.name) else None


def _is_tally(counts: Column, table: Table) -> bool:
    """Whole numbers beside rows of categories of which no two are the same."""
    assert isinstance(counts, Continuous)
    others = [column for column in (*table.attributes, table.target) if column is not counts]
    return (
        _are_counts(counts)
        and all(len(column.values) < len(table) for column in others)
        and len(set(zip(*(column.codes for column in others), strict=True))) == len(table)
    )
