"""Tables of results. A cell's figure is named by its column and its row, either way round."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from verify.formulas.parsing_trace import Traced
from verify.posts.formats.blocks import PICTURE, Grid
from verify.posts.mentions.names import (
    BARE_RATIO,
    IMPURITIES,
    Caption,
    Measure,
    caption_of,
    measures_in,
)

NUMERIC_CELL = re.compile(
    r"(?:≈ ?)?(-?(?:\d+(?:\.\d+)?|\.\d+)(?:e-\d+)?%?|\{?\d+/\d+\}?)(?: ?bits?)?\W{0,3}"
)
_WORKED_CELL = re.compile(
    r"\d *[+×*/] *[\d({]|log|\d ?[^\W\d]+, ?\d|: ?\d|\d/\d+, ?\d|\{\d|\d[+-]\W"
)
_WORKING_HEADER = re.compile(r"(?i)calculation|computation|working|formula|计算|公式")
_FORMULA = re.compile(r"(?:[-+×*/^_.\d(){}\[\] ]|log|ln)+")
_UNIT = re.compile(r" ?\((?:bits?|%|比特)\)$")
_COUNTS_HEADER = re.compile(r"[Il]\(p\w*, ?n\w*\)")
_CUT_HEADER = re.compile(
    r"(?i)[stvθτ]|cut(?:-?off)?|.*(?:mid-?points?|中点|中间值|split(?: positions?| at)?)"
)


def under_one_header(grid: Grid) -> Grid:
    """Without a first row that only names groups of columns."""
    first, *rest = grid.rows
    if not rest[1:] or any(NUMERIC_CELL.fullmatch(cell.text) for cell in rest[0]):
        return grid
    named = [sum(bool(cell.text) for cell in row) for row in (first, rest[0])]
    is_spanning = named[0] < named[1] > 2 and named[0] < len(rest[0]) - 1
    return Grid(tuple(rest)) if is_spanning else grid


def under_each_header(grid: Grid) -> list[Grid]:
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


def with_spans_below(grid: Grid) -> Grid:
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


def unfolded(grid: Grid) -> Grid:
    """A long table may be set in two or three blocks side by side, each under the same header."""
    names = [cell.text for cell in grid.rows[0]]
    for width in range(2, len(names) // 2 + 1) if all(names) else ():
        if names == names[:width] * (len(names) // width):
            header, *body = grid.rows
            blocks = (row[at : at + width] for row in body for at in range(0, len(row), width))
            return Grid((header[:width], *(row for row in blocks if row[0].text)))
    return grid


def with_unit(cell: Traced, header: Traced) -> Traced:
    """A per cent sign in a header stands for one in each cell."""
    if not (header.text.endswith(("%", "%)")) and re.fullmatch(r"[\d.]+", cell.text)):
        return cell
    return Traced.joined([cell, Traced("%", cell.origins[-1:])], "")


def upright(grid: Grid) -> Grid:
    """A table with one column for each threshold, turned to have one row for each."""
    first = grid.rows[0]
    if len(first) > 2 and names_cuts(first[0].text) and NUMERIC_CELL.fullmatch(first[1].text):
        return Grid(tuple(zip(*(row for row in grid.rows if len(row) == len(first)), strict=True)))
    return grid


def with_workings_joined(grid: Grid) -> Grid:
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


def names_cuts(header: str) -> bool:
    named = {header_caption(header).measure, *(m for m, _ in measures_in(header))} - {None}
    return named == {Measure.THRESHOLD} or (not named and bool(_CUT_HEADER.fullmatch(header)))


def header_caption(text: str) -> Caption:
    text = _UNIT.sub("", text)
    if _COUNTS_HEADER.fullmatch(text):
        return Caption(text, (Measure.ENTROPY,))
    return caption_of(text)


def captions_among(headers: Sequence[str]) -> list[Caption]:
    """The B and E of `A, B, … E` are no symbols."""
    letters = {header for header in headers if len(header) == 1}
    return [
        Caption(header, about=header)
        if header in letters and letters & {chr(ord(header) - 1), chr(ord(header) + 1)} - set("GHI")
        else header_caption(header)
        for header in headers
    ]


def column_captions(grid: Grid) -> list[Caption]:
    """A column of whole numbers counts rows, even under `E` or `Error`."""
    captions = captions_among([cell.text for cell in grid.rows[0]])
    for index, caption in enumerate(captions):
        cells = [row[index].text for row in grid.rows[1:] if row[index:]]
        is_whole = all(map(str.isdecimal, cells)) and set(cells) - {"0", "1"}
        if is_whole and caption.measure in IMPURITIES:
            captions[index] = Caption(caption.name)
        elif BARE_RATIO.fullmatch(caption.name) and any(
            c.measure is Measure.GAIN for c in captions
        ):
            captions[index] = replace(caption, measures=(Measure.GAIN_RATIO,), about="")
    return captions


def cell_caption(column: Caption, row: Caption, label: str) -> Caption:
    """`label` is the text of the cells that name the row."""
    named = row if row.measure and (not column.measure or _is_summary(row)) else column
    measures = named.measures + (column.measures if named is row else ())
    beside = column.name if named is row and not column.measure else label
    if named is row and column.measure:
        beside = ""
    return replace(
        named,
        name=" ".join(filter(None, (named.name, f"({beside})" if beside else ""))),
        measures=measures,
        about=" ".join(filter(None, (named.about, beside))),
        is_symbol=False,
        is_cell=True,
        is_loose=named.is_loose and not (named is row and column.measure),
    )


def _is_summary(row: Caption) -> bool:
    """A last row such as `Gain` or `Weighted total` overrules the column's `Entropy`."""
    return row.measure is not Measure.THRESHOLD


def section_starts(grid: Grid) -> set[int]:
    """Where the first column names several rows at once, each run of those is a table by itself."""
    names = [row[0].text for row in grid.rows]
    changes = {n for n in range(2, len(names)) if names[n] and names[n] != names[n - 1]}
    is_shared = len(set(names[1:]) - {""}) < len(names) - 1
    return changes if is_shared and not NUMERIC_CELL.fullmatch(names[1]) else set()


def labelled_rows(grid: Grid) -> Iterator[tuple[str, Sequence[Traced]]]:
    """Each row below the header with its label. An empty first cell repeats the one above."""
    above, first = "", grid.rows[-1][0].text
    is_result = "." in first and NUMERIC_CELL.fullmatch(first)
    if len(grid.rows) == 2 and is_result and not names_cuts(grid.rows[0][0].text):
        yield "", grid.rows[1]  # Its columns alone name its figures.
        return
    for row in grid.rows[1:]:
        above = row[0].text or above
        labels = [above] if not row[0].text else []
        for header, cell in zip(grid.rows[0], row, strict=False):
            is_number = bool(NUMERIC_CELL.fullmatch(cell.text))
            if is_number and names_cuts(header.text):
                labels.append(f"t = {cell.text}")
                continue
            is_worked = labels and "∈" not in cell.text and _WORKED_CELL.search(cell.text)
            if (is_number and cell is not row[0]) or is_worked:
                break
            if cell.text.strip(PICTURE) and not (labels and re.fullmatch(r"\d+[A-Z+-]", cell.text)):
                labels.append(cell.text)
        yield " ".join(labels), row
