"""Tables of results. A cell's figure is named by its column and its row, either way round."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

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
REMARKED_CELL = re.compile(r"(\d*\.\d+) ?(?:\([^\W\d][^()\d]{0,19}\)|←[^\d]{1,16})\W{0,3}")
"""`0.000 (pure)`. The remark may say that it is something else, so it is at most asked about."""
_WORKED_CELL = re.compile(
    r"\d *[+×*/] *[\d({]|log|\d ?[^\W\d]+, ?\d|: ?\d|\d/\d+, ?\d|\{\d|\d[+-]\W"
)
_UNIT = re.compile(r" ?\((?:bits?|%|比特)\)$")
_COUNTS_HEADER = re.compile(r"[Il]\(p\w*, ?n\w*\)")
_CUT_HEADER = re.compile(
    r"(?i)[stvθτ]|cut(?:-?off)?|.*(?:mid-?points?|中点|中间值|split(?: positions?| at)?)"
)


def with_unit(cell: Traced, header: Traced) -> Traced:
    """A per cent sign in a header stands for one in each cell."""
    if not (header.text.endswith(("%", "%)")) and re.fullmatch(r"[\d.]+", cell.text)):
        return cell
    return Traced.joined([cell, Traced("%", cell.origins[-1:])], "")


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
        elif _is_split_information(captions, index):
            captions[index] = replace(caption, measures=(Measure.SPLIT_INFO,), about="")
        elif BARE_RATIO.fullmatch(caption.name) and any(
            c.measure is Measure.GAIN for c in captions
        ):
            captions[index] = replace(caption, measures=(Measure.GAIN_RATIO,), about="")
    return captions


def columns_of_cuts(grid: Grid, captions: Sequence[Caption]) -> set[int]:
    return {
        index
        for index, (cell, caption) in enumerate(zip(grid.rows[0], captions, strict=True))
        if names_cuts(cell.text) and caption.measure is not Measure.SPLIT_INFO
    }


def _is_split_information(captions: Sequence[Caption], index: int) -> bool:
    """A bare `split`, between a gain and a ratio."""
    if not 0 < index < len(captions) - 1 or captions[index].name.casefold() != "split":
        return False
    before, after = captions[index - 1], captions[index + 1]
    is_ratio = after.measure is Measure.GAIN_RATIO or BARE_RATIO.fullmatch(after.name)
    return before.measure is Measure.GAIN and bool(is_ratio)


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
