"""Which columns only number the rows."""

import re
from collections.abc import Container, Sequence
from shlex import quote

from verify.data.draft import Draft
from verify.data.options import MISSING_MARKS
from verify.data.table import Column, Continuous, Nominal
from verify.errors import InputError
from verify.wording import Message

_ID_NAME = re.compile(
    r"(row|sample|record|case)?[ _]?id|(样本|样例|数据|记录)?(编号|序号|編號|序號)"
)
_LEADING_ID_NAME = re.compile(
    r"(row|sample|record|case|s|sr|lfd)?\.? ?_?n[or]\.?|[#№]|[rt]id|idx|rownames?|s/n|行号|学号"
)
_OWNED_ID_NAME = re.compile(r".+(?:[ _-](?i:id|n[or]\.?)|(?<=[^\W_A-Z])I[Dd]|编号|序号)|[学工]号")
"""Student ID, PassengerId, 客户编号: an id only if no two rows share it."""
_ABBREVIATION = re.compile(
    r"(?!student|customer|client|patient|user|row|sample|record|case|order|employee)"
    r"((.*[ _-])?(id|no)|[rt]id|s/?n|nr)"
)
"""These also stand for an inner diameter, nitric oxide or a signal-to-noise ratio."""
_COUNTER_NAME = re.compile(
    r"index|row|number|num|n°|nummer|day|example|sample|instance|record|case|item|.*[ _]id"
    r"|样本|样例|实例|记录|日期|天|索引"
)
_NUMBERED = re.compile(r"(\D{0,12})(\d{1,9})(?:\.0+)?(\D{0,2})")
_PLAIN_NUMBER = re.compile(r"(?!0\d)\d")
"""Nobody writes a measurement as D1 or 01."""
_FRACTIONAL = re.compile(r"[-+]?\d*[.,]0*[1-9]\d*")
_FEW_ROWS = 5
"""Fewer may count 1, 2, 3 by chance."""


def row_number_columns(
    draft: Draft, among: Sequence[Column], stated: Container[str]
) -> list[Column]:
    """Those named as ids, or that count the rows under a fitting name or none. Named ones first.

    The user has given the kind of the `stated` columns, so nothing is asked about them.
    """
    if draft.numbering is not None:
        return [column for column in among if column.name in draft.numbering]
    renamed = {note.column for note in draft.reading.notes if note.kind == "renamed"}
    named: list[Column] = []
    unnamed: list[Column] = []
    for column in among:
        if column.name in draft.typed - draft.strings and not isinstance(column, Continuous):
            continue  # declared as categories, one for each row, on purpose
        name, leading = column.name.casefold(), column is draft.columns[len(named + unnamed)]
        if (
            _ID_NAME.fullmatch(name)
            or (leading and _LEADING_ID_NAME.fullmatch(name))
            or (_OWNED_ID_NAME.fullmatch(column.name) and _all_differ(column))
        ):
            if not _could_be_ids(column):
                continue
            if draft.manner == "lenient" or not _may_be_measured(column, leading):
                named.append(column)
            elif column.name not in stated and not draft.is_settled:
                flag = quote(column.name)
                raise InputError(
                    Message("roles.ids", source=draft.source, column=column.name, flag=flag)
                )
        elif not leading:
            continue
        elif column.name in renamed or name.startswith("unnamed: "):
            unnamed += [column] * bool(_serials(column))
        elif _COUNTER_NAME.fullmatch(name):
            named += [column] * _is_run(sorted(_serials(column)))
        elif not named + unnamed and counts_rows(column):
            nameless = not draft.reading.header and draft.reading.format != "memory"
            is_label = not _PLAIN_NUMBER.match(column.text(column.codes[0]))
            named += [column] * ((nameless and len(among) > 1) or is_label)
    return named + unnamed


def counts_rows(column: Column) -> bool:
    return len(column.codes) >= _FEW_ROWS and _is_run(_serials(column))


def as_ids(column: Nominal) -> Nominal | None:
    """The column if it tells every row from the others, with 7.0 written 7."""
    values = tuple(text.removesuffix(".0") for text in column.values)
    return (
        Nominal(column.name, values, column.codes) if len({*values}) == len(column.codes) else None
    )


def _all_differ(column: Column) -> bool:
    return len(column.values) == len(column.codes) >= _FEW_ROWS


def _could_be_ids(column: Column) -> bool:
    """A repeated or missing id is a slip; an inner diameter or a count of things is no id."""
    rows, distinct = len(column.codes), len(column.values)
    if distinct < rows and (rows < _FEW_ROWS or 4 * distinct < 3 * rows):
        return False
    return not any(_FRACTIONAL.fullmatch(column.text(code)) for code in range(min(distinct, 100)))


def _may_be_measured(column: Column, leading: bool) -> bool:
    """Only its name speaks for ids: it holds plain numbers, and they count nothing."""
    rows = len(column.codes)
    # So many measurements in whole numbers would repeat.
    if not _ABBREVIATION.fullmatch(column.name.casefold()) or len(column.values) == rows >= 30:
        return False
    texts = [column.text(code).removesuffix(".0") for code in range(len(column.values))]
    texts = [text for text in texts if text and text not in MISSING_MARKS]
    if not texts or not all(re.fullmatch("0|-?[1-9][0-9]{0,4}", text) for text in texts):
        return False
    low, high = min(map(int, texts)), max(map(int, texts))
    is_run = low >= 0 and high - low < rows
    if leading:
        # Some of a table's rows keep their numbers; and a register may start at 1001.
        return not (is_run or (low >= 0 and high <= 2 * rows) or 1000 <= low <= high < 2 * low)
    return not (is_run and low <= 1)


def _serials(column: Column) -> list[int]:
    """1, 2, 3 from distinct cells such as 1, 2, 3 or D1, D2, D3; else nothing."""
    if len(column.values) != len(column.codes):
        return []
    serials: list[int] = []
    shape = None
    for code in column.codes:
        found = _NUMBERED.fullmatch(column.text(code))
        if not found or shape not in (None, found.group(1, 3)):
            return []
        shape = found.group(1, 3)
        serials.append(int(found[2]))
    return serials


def _is_run(serials: list[int]) -> bool:
    return bool(serials) and serials in ([*range(start, start + len(serials))] for start in (0, 1))
