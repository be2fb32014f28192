"""Tables of examples that a post prints, and how they differ from a textbook's."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from verify.checking.claims import CellDifference
from verify.data.cells import clean
from verify.data.inference.roles import build_table
from verify.data.table import MISSING, Column, Continuous, Nominal, Table
from verify.errors import VerifyError
from verify.formulas.parsing_trace import Traced
from verify.formulas.syntax import Place
from verify.posts.formats.blocks import Grid
from verify.posts.mentions.grid_layouts import under_one_header
from verify.posts.mentions.grids import NUMERIC_CELL, header_caption
from verify.posts.mentions.names import Measure
from verify.posts.subjects.tables.books import Book
from verify.posts.subjects.tables.classes import amount_column, class_column
from verify.posts.subjects.tables.lexicon import book_column, folded

_COUNT_NAME = re.compile(r"(?i)^(?:count|weight|frequency|freq|计数|数量|人数|频数|权重|样本数)$")
_FOR_EACH_ROW = re.compile(r"(?<=^[A-Za-z])_\{?i\}?$")
_CONDITION = re.compile(r"\w ?[=∈] ?\S")
_FEWEST_ROWS = 4
"""Fewer are a sample of the data, or a table of its branches."""
_FEW_CODES = 4
"""Small whole numbers with so few values are codes, not measurements."""


@dataclass(frozen=True, eq=False)
class Printed:
    grid: Grid
    table: Table
    cells: dict[str, list[Traced]]
    """By column, as printed."""


def printed_table(grid: Grid, name: str, words: str) -> Printed | None:
    """The grid as a table of examples, if it is one, and whole. `words` are the post's."""
    found = _table_of(grid, under_one_header(grid).rows, name, words)
    widths = set(map(len, grid.rows))
    is_wide = len(widths) == 1 and min(widths) > len(grid.rows) + 1
    if not found and is_wide and not any(_names_a_result(cell.text) for cell in grid.rows[0]):
        # One column for each example.
        return _table_of(grid, list(zip(*grid.rows, strict=True)), name, words)
    return found


def _table_of(
    grid: Grid, lines: Sequence[tuple[Traced, ...]], name: str, words: str
) -> Printed | None:
    widest = Counter(map(len, lines)).most_common(1)[0][0]
    header, *rows = [row for row in lines if len(row) > 1] or [()]
    rows = [row for row in rows if row[-1].text != "?"]  # A row that is still to be classified.
    if len(rows) < _FEWEST_ROWS or any(len(row) != widest for row in (header, *rows)):
        return None
    if not header[0].text and all(row[0].text.isdigit() for row in rows):
        header = (Traced("ID", ()), *header[1:])  # A DataFrame's index.
    names = [
        clean(_FOR_EACH_ROW.sub("", cell.text)) or f"column {index + 1}"
        for index, cell in enumerate(header)
    ]
    if any(_names_a_result(n) and _has_numbers(rows, at) for at, n in enumerate(names)):
        return None
    if any(NUMERIC_CELL.fullmatch(n) for n in names) or len(set(names)) < len(names):
        return None
    cells = {name: [row[index] for row in rows] for index, name in enumerate(names)}
    texts = {name: _one_spelling([cell.text for cell in column]) for name, column in cells.items()}
    if any("…" in column or "⋮" in column for column in texts.values()):
        return None
    if any(all(_CONDITION.search(cell) for cell in column) for column in texts.values()):
        return None  # Its rows are branches.
    weights = next((n for n in names if _COUNT_NAME.match(n) and texts[n][0].isdigit()), None)
    columns = {name: texts[name] for name in names if name != weights}
    amounts = amount_column(columns, words)
    counts = texts[weights] if weights else ["1"] * len(rows)
    times = [int(count) if count.isdecimal() and len(count) < 10 else 1 for count in counts]
    target = amounts or class_column(columns, times, words)
    if target is None:
        return None
    coded = [n for n in names if n not in (target, weights) and _is_coded(texts[n])]
    coded = [n for n in coded if not _is_cut_between_values(n, words)]
    try:
        table = build_table(
            names,
            list(zip(*texts.values(), strict=True)),
            name=name,
            target=target,
            nominal=coded,
            weights=weights,
            continuous=[
                n
                for n in names
                if amounts and (n == amounts or (len(names) == 2 and texts[n][0].isdigit()))
            ],
        )
    except VerifyError:
        return None
    first = table.attributes[0] if len(table.attributes) > 1 else None
    if first and not table.ids and _names_the_rows(first, texts[first.name], words):
        ids = Nominal.of(first.name, texts[first.name])
        table = replace(table, attributes=table.attributes[1:], ids=ids)
    return Printed(grid, table, cells) if table.attributes and len(table) == len(rows) else None


def _names_a_result(header: str) -> bool:
    return len(header) > 1 and header_caption(header).measure not in (None, Measure.SHARE)


def _has_numbers(rows: Sequence[Sequence[Traced]], column: int) -> bool:
    return any(re.search(r"\d", row[column].text) for row in rows)


def _names_the_rows(column: Column, cells: list[str], words: str) -> bool:
    """Words that all differ; or 1, 2, 3, unless they are a variable's or the post cuts them."""
    if isinstance(column, Nominal):
        return len(column.values) == len(cells)
    is_variable = re.fullmatch(r"[AXax](?:_?\{?\d\}?)?", column.name)
    is_cut = re.search(re.escape(column.name) + r"\W{0,3}[<>≤≥]", words)
    return cells == [str(row + 1) for row in range(len(cells))] and not (is_variable or is_cut)


def _one_spelling(column: list[str]) -> list[str]:
    """`Sunny` and `sunny` in a typed table are one value, as are `125K` and `125`."""
    if all(re.fullmatch(r"[$€£¥]?\d+(?:\.\d+)? ?[Kk]", cell) for cell in column):
        return [cell.strip("$€£¥Kk ") for cell in column]
    if all(re.fullmatch(r"[$€£¥]?\d{1,3}(?:,\d{3})*", cell) for cell in column):
        return [cell.strip("$€£¥").replace(",", "") for cell in column]
    first: dict[str, str] = {}
    return [first.setdefault(re.sub(r"\s|%%$", "", cell).casefold(), cell) for cell in column]


def _is_coded(column: Sequence[str]) -> bool:
    values = set(column)
    return len(values) <= _FEW_CODES < len(column) and values <= set("01234")


def _is_cut_between_values(name: str, words: str) -> bool:
    """As in `Gain(D, name, 1.5)` and `name ≤ 1.5`. A cut at 0.5 may only part two codes."""
    between = r"(?:\W|\\(?:leq?|geq?|text|mathrm)){1,16}"
    return bool(re.search(rf"{re.escape(name)}{between}[1-3]\.5(?!\d)", words))


def rows_of(table: Table, names: Sequence[str]) -> Counter[tuple[str, ...]]:
    """The rows as a multiset, by these columns."""
    columns = {column.name: column for column in (*table.attributes, table.target)}
    return Counter(
        tuple(folded(_text(columns[name], row)) for name in names) for row in range(len(table))
    )


def _text(column: Column, row: int) -> str:
    return "-" if column.codes[row] == MISSING else column.text(column.codes[row])


def differences(
    printed: Printed, book: Book, original: Table, locate: Callable[[int], Place]
) -> list[CellDifference] | None:
    """The cells in which a copy differs from the book's table; None if it is no copy."""
    table = printed.table
    pairs = [(c, book_column(book, original, c.name)) for c in table.attributes]
    matched = [(own, theirs) for own, theirs in pairs if theirs and type(own) is type(theirs)]
    if len(table) != len(original) or not len(matched) == len(pairs) >= min(
        len(original.attributes), 2
    ):
        return None
    if table.target_is_measurement != original.target_is_measurement:
        return None
    matched.append((table.target, original.target))
    ours = [_in_book_words(own, theirs, book) for own, theirs in matched]
    theirs = [[_text(column, row) for row in range(len(table))] for _, column in matched]
    if Counter(zip(*ours, strict=True)) == Counter(zip(*theirs, strict=True)):
        return []
    found = [
        CellDifference(
            locate(cell.origins[0] if cell.text else printed.grid.at),
            table.row_id(row),
            column.name,
            cell.text,
            theirs[index][row],
        )
        for index, (column, _) in enumerate(matched)
        for row, cell in enumerate(printed.cells[column.name])
        if ours[index][row] != theirs[index][row]
    ]
    return found if len(found) <= len(table) * len(matched) // 12 else None


def _in_book_words(own: Column, theirs: Column, book: Book) -> list[str]:
    texts = [_text(own, row) for row in range(len(own.codes))]
    if isinstance(own, Continuous):
        assert isinstance(theirs, Continuous)
        known = {value: theirs.text(code) for code, value in enumerate(theirs.values)}
        return [text if text == "-" else known.get(Fraction(text), text) for text in texts]
    assert isinstance(theirs, Nominal)
    words = {folded(s): v for v in theirs.values for s in book.spellings(theirs.name, v)}
    # A value in words that we do not know is the one that mostly stands in its rows.
    for (text, code), _ in Counter(zip(texts, theirs.codes, strict=True)).most_common():
        if (
            code != MISSING
            and text != "-"
            and theirs.text(code) not in map(words.get, map(folded, texts))
        ):
            words.setdefault(folded(text), theirs.text(code))
    return [words.get(folded(text), text) for text in texts]
