"""Weka's ARFF files, read with every digit, the declared order of values and rows' weights."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.data.cells import recode
from verify.data.draft import Draft, Source, line_of
from verify.data.formats.arff_dates import DEFAULT_PATTERN, date_reader
from verify.data.inference.columns import ColumnReader
from verify.data.limits import check_size
from verify.data.options import Options
from verify.data.reading import Reading
from verify.data.table import Column, Nominal
from verify.errors import InputError, unknown_name
from verify.wording import Message

_TOKEN = re.compile(
    r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|%.*|[{}'"]|[^\0- ,{}%'"][^\0- ,{}%]*"""
)
"""As in Weka, only ASCII's spaces part words."""
_JAVA_SUFFIX = re.compile(r"(?<=[\d.])[dDfF]$")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_NUMERIC = ("numeric", "real", "integer")

_Declared = dict[str, Sequence[str] | str]
"""For each attribute its values, or the name of its type, which for a date has its pattern."""


def is_arff(lines: Sequence[str]) -> bool:
    first = next((text for line in lines if (text := line.strip()) and text[0] != "%"), "")
    return re.match(r"@(relation|attribute)\s", first, re.IGNORECASE) is not None


def draft_of_arff(source: Source, lines: Sequence[str], encoding: str) -> Draft:
    statements = _statements(source, lines)
    declared = _declarations(source, statements)
    check_size(source, len(lines) - len(declared) - 2, len(declared))
    rows, weights, numbers = [], [], []
    for number, tokens in statements:
        weighted = len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}"
        weights.append(tokens[-2] if weighted else "1")
        rows.append(_row(line_of(source, number), tokens[:-3] if weighted else tokens, declared))
        numbers.append(number)
    if not rows:
        raise InputError(Message("arff.no rows", source=source))
    draft = Draft(
        source,
        (),
        Reading("arff", encoding),
        frozenset({*declared, "{weight}"}),
        numbers,
        declared=frozenset(name for name, kind in declared.items() if not isinstance(kind, str)),
        strings=frozenset(name for name, kind in declared.items() if kind == "string"),
        is_settled=True,
        manner="literal",
    )
    reader = ColumnReader(draft, Options())
    columns = [
        _column(name, kind, cells, draft, reader)
        for (name, kind), cells in zip(declared.items(), zip(*rows, strict=True), strict=True)
    ]
    if set(weights) != {"1"}:
        draft = replace(draft, weights=reader.weights(Nominal.of("{weight}", weights)))
    return replace(draft, columns=columns)


def _column(
    name: str,
    kind: Sequence[str] | str,
    cells: Sequence[str | None],
    draft: Draft,
    reader: ColumnReader,
) -> Column:
    column = Nominal.of(name, cells, () if isinstance(kind, str) else kind)
    if not isinstance(kind, str):
        for stray in column.values[len(kind) :]:
            raise unknown_name(Message("arff.value"), stray, kind).at(draft.place_of(column, stray))
        return column
    if kind == "string":
        return column
    numerals: list[str | None] = []
    read = kind not in _NUMERIC and date_reader(kind.removeprefix("date "))
    for text in column.values:
        try:
            numerals.append(str(read(text)) if read else _numeral(text))
        except InputError as error:
            raise error.at(draft.place_of(column, text)) from None
    texts = Nominal.of(name, numerals)
    return reader.continuous(Nominal(name, texts.values, recode(column.codes, texts.codes)))


def _numeral(text: str) -> str | None:
    """Java reads 1.5f as a number, and Weka holds a missing value as NaN."""
    text = text.strip()
    return None if text.lstrip("+-") == "NaN" else _JAVA_SUFFIX.sub("", text)


def _statements(source: Source, lines: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(lines, 1):
        tokens = []
        for found in _TOKEN.finditer(line):
            if found[0] in ("'", '"'):
                raise InputError(Message("arff.open quote", place=line_of(source, number)))
            if found[0][0] != "%":
                tokens.append(found[0])
        if tokens and line.strip():
            yield number, tokens


def _declarations(source: Source, statements: Iterator[tuple[int, list[str]]]) -> _Declared:
    declared: _Declared = {}
    for number, (keyword, *rest) in statements:
        place = line_of(source, number)
        if keyword.lower() == "@data" and declared:
            return declared
        if keyword.lower() == "@relation":
            continue
        if keyword.lower() != "@attribute" or len(rest) < 2:
            raise InputError(Message("arff.no attribute", place=place))
        name, kind = _unquoted(rest[0]), rest[1].lower()
        if name in declared:
            raise InputError(Message("arff.twice", place=place, name=name))
        if kind == "{":
            while rest[-1] != "}":
                if (more := next(statements, None)) is None or more[1][0].startswith("@"):
                    raise InputError(Message("arff.open values", place=place, name=name))
                rest += more[1]
            values = [_unquoted(token) for token in rest[2:-1]]
            declared[name] = list(dict.fromkeys(values))
        elif kind == "date":
            declared[name] = f"date {_unquoted(rest[2]) if rest[2:] else DEFAULT_PATTERN}"
        elif kind in (*_NUMERIC, "string"):
            declared[name] = kind
        else:
            kinds = (*_NUMERIC, "string", "date", "{…}")
            raise unknown_name(Message("arff.type"), kind, kinds).at(place)
        check_size(source, 1, len(declared))
    raise InputError(Message("arff.no data", source=source))


def _row(place: Message, tokens: Sequence[str], declared: _Declared) -> list[str | None]:
    if tokens[0] == "{" and tokens[-1] == "}":
        return _sparse_row(place, tokens[1:-1], declared)
    if len(tokens) != len(declared):
        raise InputError(
            Message("arff.row length", place=place, n=len(tokens), width=len(declared))
        )
    return [None if token == "?" else _unquoted(token) for token in tokens]


def _sparse_row(place: Message, tokens: Sequence[str], declared: _Declared) -> list[str | None]:
    """What is left out is 0, or the first declared value."""
    row: list[str | None] = [
        "0" if isinstance(kind, str) else next(iter(kind), None) for kind in declared.values()
    ]
    indices = tokens[::2]
    if len(tokens) % 2 or not all(i.isdecimal() and int(i[:9]) < len(row) for i in indices):
        raise InputError(Message("arff.sparse", place=place))
    for index, token in zip(indices, tokens[1::2], strict=True):
        row[int(index[:9])] = None if token == "?" else _unquoted(token)
    return row


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1])
