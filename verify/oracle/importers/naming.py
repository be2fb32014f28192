"""A tree's words and numbers, as the table has them."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

from verify.data.cells import cell_text, clean
from verify.data.table import Column, Nominal, Table
from verify.errors import InputError, unknown_name
from verify.exact import Exact, digits_text, rational
from verify.oracle.given import GivenNode, NodeFigure, Stated
from verify.wording import Message

NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?"
_NOT_FINITE = re.compile(r"[-+]?(inf|infinity|nan)", re.IGNORECASE)


def stated(given: object, what: Message | str, slack: Fraction = Fraction(0)) -> Stated:
    """A float stands for the decimal that it prints as."""
    text = digits_text(given, 30) if isinstance(given, Exact) else str(given).strip()
    if _NOT_FINITE.fullmatch(text):
        return Stated(None, text.lower())
    try:
        return Stated(rational(text), text, slack)
    except InputError:
        raise InputError(Message("given.no number", what=what, text=text[:40])) from None


def find_value(column: Nominal, text: str) -> int | None:
    """A value's code, also where it is `1.0` for `1` or `True` for `TRUE`, or spaced otherwise."""
    if text in column.index:
        return column.index[text]
    key = _meaning(text)
    alike = [code for code, value in enumerate(column.values) if _meaning(value) == key]
    return alike[0] if len(alike) == 1 else None


def _meaning(text: str) -> object:
    text = clean(text)
    if re.fullmatch(NUMBER, text):
        return Decimal(text)
    return text.lower() if text.lower() in ("true", "false") else text


def label_code(table: Table, given: object) -> int | None:
    if given is None:
        return None
    if isinstance(given, Iterable) and not isinstance(given, str | bytes):
        raise InputError(Message("given.many labels", text=str(given)[:40]))
    code = find_value(table.target, given if isinstance(given, str) else cell_text(given))
    if code is None and table.target_is_measurement:
        raise InputError(Message("given.number for class", text=cell_text(given)[:40]))
    if code is None:
        raise unknown_name(Message("given.class"), cell_text(given), table.target.values)
    return code


def labelled(table: Table, given: object, regression: bool) -> GivenNode:
    """A leaf with this class or number."""
    if not regression or given is None:
        return GivenNode(label_code(table, given))
    return GivenNode(figures=(NodeFigure("value", stated(given, Message("given.a value"))),))


def find_attribute(table: Table, given: object) -> Column | None:
    """By name, or by position from 0. The class column is found too, so that it can be refused."""
    columns = (*table.attributes, table.target)
    if isinstance(given, int) and not isinstance(given, bool):
        return columns[given] if -1 <= given < len(columns) else None
    name = cell_text(given)
    alike = [column for column in columns if clean(column.name) == name]
    named = next((column for column in alike if column.name == given), alike[0] if alike else None)
    # JSON turns a position into text where it is a key.
    is_position = named is None and re.fullmatch(r"[0-9]{1,9}", name)
    return find_attribute(table, int(name)) if is_position else named


def attribute(table: Table, given: object) -> Column:
    if not isinstance(given, str) and hasattr(given, "__index__"):
        given = given.__index__()
    if (column := find_attribute(table, given)) is not None:
        return column
    if table.ids and given == table.ids.name:
        raise InputError(Message("given.row numbers", name=given))
    raise unknown_name(Message("given.attribute"), given, [c.name for c in table.attributes])
