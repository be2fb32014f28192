"""A table as CSV or ARFF."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence

from verify.data.numerals import is_plain
from verify.data.table import MISSING, Column, Continuous, Ordinal, Table
from verify.errors import InputError
from verify.exact import decimal_text
from verify.wording import Message


def to_csv(table: Table) -> str:
    """Row numbers first and the class last; the weights, if any, stand before the class."""
    columns = [*table.attributes, table.target]
    if table.ids and all(table.ids.name != column.name for column in columns):
        columns.insert(0, table.ids)
    rows = [[inert_cell(column.name) for column in columns], *_rows(columns, inert_cell, str)]
    if table.weights is not None:
        weights = [inert_cell(table.reading.weights or "weight"), *map(decimal_text, table.weights)]
        rows = [[*row[:-1], weight, row[-1]] for row, weight in zip(rows, weights, strict=True)]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def inert_cell(text: str) -> str:
    """A spreadsheet would run such a cell as a formula; after an apostrophe it stays text."""
    risky = text.startswith(("=", "+", "-", "@", "\t", "\r")) and len(text) > 1
    return f"'{text}" if risky and not is_plain(text) else text


def to_arff(table: Table) -> str:
    """Values are declared in the table's order. Row numbers are left out unless an attribute."""
    target = table.numeric_target if table.target_is_measurement else table.target
    columns = [*table.attributes, target]
    lines = [f"@relation {_quoted(table.name)}", ""]
    for column in columns:
        if isinstance(column, Ordinal):
            kind = "{" + ",".join(map(_quoted, column.levels)) + "}"
        elif isinstance(column, Continuous):
            kind = "numeric"
        else:
            kind = "{" + ",".join(map(_quoted, column.values)) + "}"
        lines.append(f"@attribute {_quoted(column.name)} {kind}")
    rows = [",".join(row) for row in _rows(columns, _quoted, _decimal)]
    for row, weight in enumerate(table.weights or ()):
        rows[row] += "" if weight == 1 else f",{{{_decimal(decimal_text(weight))}}}"
    return "\n".join([*lines, "", "@data", *rows, ""])


def _decimal(text: str) -> str:
    if "/" in text:
        raise InputError(Message("arff.no decimal", number=text))
    return text


def _quoted(text: str) -> str:
    if text != "?" and re.fullmatch(r"""[^\s,{}%'"\\@\x00-\x1f]+""", text):
        return text
    escaped = re.sub(r"""['"\\%]""", r"\\\g<0>", text)
    return "'" + escaped.replace("\n", r"\n").replace("\r", r"\r").replace("\t", r"\t") + "'"


def _rows(
    columns: Sequence[Column], word: Callable[[str], str], number: Callable[[str], str]
) -> Iterator[list[str]]:
    cells = []
    for column in columns:
        if isinstance(column, Ordinal):
            texts = [word(column.text(code)) for code in range(len(column.values))]
        elif isinstance(column, Continuous):
            texts = [number(column.written(code)) for code in range(len(column.values))]
        else:
            texts = [word(value) for value in column.values]
        cells.append(["?" if code == MISSING else texts[code] for code in column.codes])
    return map(list, zip(*cells, strict=True))
