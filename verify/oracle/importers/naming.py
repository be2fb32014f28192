"""A tree's words and numbers, as the table has them."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

from verify.data.cells import cell_text
from verify.data.table import Column, Nominal, Table
from verify.errors import InputError, unknown_name
from verify.exact import Exact, digits_text, rational
from verify.oracle.given import Stated

NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?"
_NOT_FINITE = re.compile(r"[-+]?(inf|infinity|nan)", re.IGNORECASE)


def stated(given: object, what: str, slack: Fraction = Fraction(0)) -> Stated:
    """A float stands for the decimal that it prints as."""
    text = digits_text(given, 30) if isinstance(given, Exact) else str(given).strip()
    if _NOT_FINITE.fullmatch(text):
        return Stated(None, text.lower())
    try:
        return Stated(rational(text), text, slack)
    except InputError:
        raise InputError(f"{what} must be a number, not {text[:40]!r}") from None


def find_value(column: Nominal, text: str) -> int | None:
    """The code of a value, also where it is written `1.0` for `1` or `True` for `TRUE`."""
    if text in column.index:
        return column.index[text]
    key = _meaning(text)
    alike = [code for code, value in enumerate(column.values) if _meaning(value) == key]
    return alike[0] if len(alike) == 1 else None


def _meaning(text: str) -> object:
    if re.fullmatch(NUMBER, text):
        return Decimal(text)
    return text.lower() if text.lower() in ("true", "false") else text


def label_code(table: Table, given: object) -> int | None:
    if given is None:
        return None
    if isinstance(given, Iterable) and not isinstance(given, str | bytes):
        raise InputError(f"a label must be one class, not {str(given)[:40]}")
    code = find_value(table.target, cell_text(given))
    if code is None:
        raise unknown_name("class in the tree:", cell_text(given), table.target.values)
    return code


def find_attribute(table: Table, given: object) -> Column | None:
    """By name, or by position from 0. The class column is found too, so that it can be refused."""
    columns = (*table.attributes, table.target)
    if isinstance(given, int) and not isinstance(given, bool):
        return columns[given] if -1 <= given < len(columns) else None
    name = cell_text(given)
    named = next((column for column in columns if column.name == name), None)
    # JSON turns a position into text where it is a key.
    is_position = named is None and re.fullmatch(r"[0-9]{1,9}", name)
    return find_attribute(table, int(name)) if is_position else named


def attribute(table: Table, given: object) -> Column:
    if not isinstance(given, str) and hasattr(given, "__index__"):
        given = given.__index__()
    if (column := find_attribute(table, given)) is not None:
        return column
    if table.ids and given == table.ids.name:
        raise InputError(
            f"the tree splits on {given}, which numbers the table's rows; "
            f"make it an attribute with --nominal {given} or --continuous {given}"
        )
    raise unknown_name("attribute in the tree:", given, [c.name for c in table.attributes])
