"""Weka's ARFF files, read with every digit, the declared order of values and rows' weights."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.data.draft import Draft
from verify.data.inference.columns import ColumnReader
from verify.data.inference.roles import weights_of
from verify.data.limits import check_size
from verify.data.options import Options
from verify.data.reading import Reading
from verify.data.table import Column, Nominal
from verify.errors import InputError, unknown_name

_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|%.*|[{}'"]|[^\s,{}%'"][^\s,{}%]*""")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_NUMERIC = ("numeric", "real", "integer")

_Declared = dict[str, Sequence[str] | str]
"""For each attribute its values, or the name of its type."""


def is_arff(lines: Sequence[str]) -> bool:
    first = next((text for line in lines if (text := line.strip()) and text[0] != "%"), "")
    return re.match(r"@(relation|attribute)\s", first, re.IGNORECASE) is not None


def draft_of_arff(source: str, lines: Sequence[str], encoding: str) -> Draft:
    statements = _statements(source, lines)
    declared = _declarations(source, statements)
    check_size(source, len(lines) - len(declared) - 2, len(declared))
    rows, weights, numbers = [], [], []
    for number, tokens in statements:
        weighted = len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}"
        weights.append(tokens[-2] if weighted else "1")
        rows.append(_row(f"{source}, line {number}", tokens[:-3] if weighted else tokens, declared))
        numbers.append(number)
    if not rows:
        raise InputError(f"{source} has no rows below @data")
    typed = [name for name, kind in declared.items() if kind != "string"]
    draft = Draft(source, (), Reading("arff", encoding), frozenset({*typed, "{weight}"}), numbers)
    reader = ColumnReader(draft, Options())
    columns: list[Column] = []
    for (name, kind), cells in zip(declared.items(), zip(*rows, strict=True), strict=True):
        column = Nominal.of(name, cells, () if isinstance(kind, str) else kind)
        if not isinstance(kind, str) and len(column.values) > len(kind):
            place = draft.place(column.codes.index(len(kind)), name)
            raise InputError(f"{place}: {unknown_name('value', column.values[len(kind)], kind)}")
        columns.append(reader.continuous(column) if kind in _NUMERIC else column)
    if set(weights) != {"1"}:
        column_of_weights = reader.continuous(Nominal.of("{weight}", weights))
        draft = replace(draft, weights=weights_of(column_of_weights, draft))
    return replace(draft, columns=columns)


def _statements(source: str, lines: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(lines, 1):
        tokens = []
        for found in _TOKEN.finditer(line):
            if found[0] in ("'", '"'):
                raise InputError(f"{source}, line {number}: a quote is not closed")
            if found[0][0] != "%":
                tokens.append(found[0])
        if tokens:
            yield number, tokens


def _declarations(source: str, statements: Iterator[tuple[int, list[str]]]) -> _Declared:
    declared: _Declared = {}
    for number, (keyword, *rest) in statements:
        place = f"{source}, line {number}"
        if keyword.lower() == "@data" and declared:
            return declared
        if keyword.lower() == "@relation":
            continue
        if keyword.lower() != "@attribute" or len(rest) < 2:
            raise InputError(f"{place}: expected @attribute with a name and a type, then @data")
        name, kind = _unquoted(rest[0]), rest[1].lower()
        if name in declared:
            raise InputError(f"{place}: the attribute {name!r} is declared twice")
        if kind == "{":
            while rest[-1] != "}":
                if (more := next(statements, None)) is None or more[1][0].startswith("@"):
                    raise InputError(f"{place}: the values of {name!r} are not closed by }}")
                rest += more[1]
            values = [_unquoted(token) for token in rest[2:-1]]
            declared[name] = list(dict.fromkeys(values))
        elif kind in (*_NUMERIC, "string", "date"):
            declared[name] = kind
        else:
            known = unknown_name("attribute type", kind, (*_NUMERIC, "string", "date", "{…}"))
            raise InputError(f"{place}: {known}")
        check_size(source, 1, len(declared))
    raise InputError(f"{source} has no @data line")


def _row(place: str, tokens: Sequence[str], declared: _Declared) -> list[str | None]:
    if tokens[0] == "{" and tokens[-1] == "}":
        return _sparse_row(place, tokens[1:-1], declared)
    if len(tokens) != len(declared):
        raise InputError(
            f"{place}: {len(tokens)} values for {len(declared)} attributes. "
            "Write a gap as ?, and put quotes around a value that holds a space or a comma"
        )
    return [None if token == "?" else _unquoted(token) for token in tokens]


def _sparse_row(place: str, tokens: Sequence[str], declared: _Declared) -> list[str | None]:
    """What is left out is 0, or the first declared value."""
    row: list[str | None] = [
        "0" if isinstance(kind, str) else next(iter(kind), None) for kind in declared.values()
    ]
    indices = tokens[::2]
    if len(tokens) % 2 or not all(i.isdecimal() and int(i[:9]) < len(row) for i in indices):
        raise InputError(f"{place}: a sparse row holds pairs of an attribute's index and a value")
    for index, token in zip(indices, tokens[1::2], strict=True):
        row[int(index[:9])] = None if token == "?" else _unquoted(token)
    return row


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1])
