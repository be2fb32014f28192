"""Which columns only number the rows."""

import re
from collections.abc import Sequence

from verify.data.draft import Draft
from verify.data.table import Column, Continuous

_ID_NAME = re.compile(
    r"(row|sample|record|case)?[ _]?(id|no\.?|nr\.?)|#|№|[rt]id|idx|rowname|s/n|unnamed: \d+"
    r"|(样本|样例|数据|记录)?(编号|序号|編號|序號)|行号|学号|lfd\.? ?nr\.?"
)
_COUNTER_NAME = re.compile(
    r"index|row|number|num|n°|nummer|day|example|sample|instance|record|case|item|.*[ _]id"
    r"|样本|样例|实例|记录|日期|天|天数|索引|计数"
)
_NUMBERED = re.compile(r"(\D{0,12})(\d{1,9})(\D{0,2})")


def row_number_columns(draft: Draft, among: Sequence[Column]) -> list[Column]:
    """Those named as ids and nearly all distinct, or that count the rows under a fitting name."""
    if draft.target is not None:
        return []
    unnamed = {note.column for note in draft.reading.notes if note.kind == "renamed"}
    found = []
    for column in among:
        name, first = column.name.casefold(), column is draft.columns[0]
        if column.name in draft.typed and not isinstance(column, Continuous):
            continue  # declared as categories, one per row, on purpose
        if _ID_NAME.fullmatch(name):
            numbers = 2 * len(column.values) > len(draft)
        elif first and column.name in unnamed:
            numbers = len(column.values) == len(draft) and _counts(column, in_order=False)
        elif _COUNTER_NAME.fullmatch(name):
            numbers = _counts(column, in_order=False) and _is_run(column)
        else:
            nameless = not draft.reading.header and draft.reading.format != "memory"
            numbers = first and len(among) > 1 and len(draft) > 4 and _counts(column, in_order=True)
            numbers = numbers and (nameless or not column.text(0)[0].isdigit())
        if numbers:
            found.append(column)
    return sorted(found, key=lambda column: column.name in unnamed or ":" in column.name)


def _serials(column: Column) -> list[int] | None:
    """1, 2, 3 from cells such as 1, 2, 3 or D1, D2, D3, if they are all distinct."""
    if len(column.values) != len(column.codes):
        return None
    serials, shapes = [], set()
    for code in column.codes:
        found = _NUMBERED.fullmatch(column.text(code))
        if not found or shapes - {found.group(1, 3)}:
            return None
        shapes.add(found.group(1, 3))
        serials.append(int(found[2]))
    return serials


def _counts(column: Column, in_order: bool) -> bool:
    serials = _serials(column)
    return serials is not None and (
        not in_order or (serials == sorted(serials) and _is_run(column))
    )


def _is_run(column: Column) -> bool:
    serials = _serials(column) or [2]
    return min(serials) <= 1 and max(serials) - min(serials) == len(serials) - 1
