"""Tables of results, rearranged to have one header and a row for each thing."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from verify.formulas.parsing_trace import Traced
from verify.posts.formats.blocks import Grid
from verify.posts.mentions.grids import NUMERIC_CELL, header_caption, names_cuts
from verify.posts.mentions.names import IMPURITIES, measures_in

_WORKING_HEADER = re.compile(r"(?i)calculation|computation|working|formula|计算|公式")
_FORMULA = re.compile(r"(?:[-+×*/^_.\d(){}\[\] ]|log|ln)+")


def in_plain_layout(grid: Grid) -> Iterator[Grid]:
    for part in _under_each_header(grid):
        yield _with_workings_joined(_upright(_with_spans_below(_unfolded(under_one_header(part)))))


def under_one_header(grid: Grid) -> Grid:
    """Without a first row that only names groups of columns."""
    first, *rest = grid.rows
    if not rest[1:] or any(NUMERIC_CELL.fullmatch(cell.text) for cell in rest[0]):
        return grid
    named = [sum(bool(cell.text) for cell in row) for row in (first, rest[0])]
    is_spanning = named[0] < named[1] > 2 and named[0] < len(rest[0]) - 1
    return Grid(tuple(rest)) if is_spanning else grid


def _under_each_header(grid: Grid) -> list[Grid]:
    """A row of words alone, between rows of numbers, heads a table of its own."""

    def numbers(row: Sequence[Traced]) -> int:
        return sum(bool(NUMERIC_CELL.fullmatch(cell.text)) for cell in row[1:])

    starts = [
        at
        for at, (above, row, below) in enumerate(
            zip(grid.rows, grid.rows[1:], grid.rows[2:], strict=False), 1
        )
        if min(numbers(above), numbers(below)) > 1
        if all(cell.text and not re.search(r"\d\.\d|^\W*$", cell.text) for cell in row[1:])
        if not numbers(row) and any(header_caption(cell.text).measure for cell in row[1:])
    ]
    parts = [Grid(grid.rows[start:end]) for start, end in pairwise((0, *starts, None))]
    return parts if starts else [grid]


def _with_spans_below(grid: Grid) -> Grid:
    """A figure that spans the rows of several branches is their split's, and follows them."""
    header, *body = grid.rows
    nothing = Traced("", [])
    if not body or any(len(row) > len(header) for row in body):
        return grid
    body = [(*row, *[nothing] * (len(header) - len(row))) for row in body]
    spanning = [at for at in range(1, len(header)) if _spans_rows(header[at], body, at)]
    filled = {tuple(bool(row[at].text) for row in body) for at in spanning}
    if len(filled) != 1 or not header[-1].text:
        return grid
    rows = []
    starts = [number for number, row in enumerate(body) if row[spanning[0]].text]
    for start, end in pairwise((*starts, len(body))):
        first, second = body[start : start + 2]
        for row in body[start:end]:
            rows.append(tuple(nothing if at in spanning else c for at, c in enumerate(row)))
        name = first[0] if first[0].text and not second[0].text else _said("split", header[-1])
        rest = (cell if at in spanning else nothing for at, cell in enumerate(first[1:], 1))
        rows.append((name, *rest))
    names = (
        Traced.joined([_said("weighted", cell), cell], " ")
        if at in spanning and header_caption(cell.text).measure in IMPURITIES
        else cell
        for at, cell in enumerate(header)
    )
    return Grid((tuple(names), *rows))


def _spans_rows(name: Traced, body: Sequence[Sequence[Traced]], column: int) -> bool:
    """Each of its figures has an empty cell below, and not only where a pure branch has none."""
    cells = "".join("x" if row[column].text else " " for row in body)
    blank = [[cell.text for cell in row] for row in body if not row[column].text]
    has_counts = all(sum(map(str.isdecimal, row)) > 1 for row in blank)
    is_named = header_caption(name.text).measure is not None
    is_mixed = any("0" not in row for row in blank)
    return is_named and has_counts and is_mixed and bool(re.fullmatch("(?:x +)+", cells))


def _said(word: str, beside: Traced) -> Traced:
    return Traced(word, list(beside.origins[:1]) * len(word))


def _unfolded(grid: Grid) -> Grid:
    """A long table may be set in two or three blocks side by side, each under the same header."""
    names = [cell.text for cell in grid.rows[0]]
    for width in range(2, len(names) // 2 + 1) if all(names) else ():
        if names == names[:width] * (len(names) // width):
            header, *body = grid.rows
            blocks = (row[at : at + width] for row in body for at in range(0, len(row), width))
            return Grid((header[:width], *(row for row in blocks if row[0].text)))
    return grid


def _upright(grid: Grid) -> Grid:
    """A table with one column for each threshold, turned to have one row for each."""
    first = grid.rows[0]
    if len(first) > 2 and names_cuts(first[0].text) and NUMERIC_CELL.fullmatch(first[1].text):
        return Grid(tuple(zip(*(row for row in grid.rows if len(row) == len(first)), strict=True)))
    return grid


def _with_workings_joined(grid: Grid) -> Grid:
    """A column of calculations and the next, of their results, as one column of chains."""
    header = grid.rows[0]
    at = next((i for i, cell in enumerate(header[:-1]) if _WORKING_HEADER.search(cell.text)), None)
    if at is None or any(len(row) != len(header) for row in grid.rows):
        return grid
    name = max(header[at : at + 2][::-1], key=lambda cell: bool(measures_in(cell.text)))
    rows = [(*header[:at], name, *header[at + 2 :])]
    for row in grid.rows[1:]:
        working, result = row[at : at + 2]
        if not (_FORMULA.fullmatch(working.text) and NUMERIC_CELL.fullmatch(result.text)):
            return grid
        rows.append((*row[:at], Traced.joined([working, result], " = "), *row[at + 2 :]))
    return Grid(tuple(rows))
