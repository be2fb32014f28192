"""One page as rows of text: lines, headings and the rows of tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby, pairwise
from math import inf
from typing import Any

from verify.checking.pages import Box
from verify.posts.formats.blocks import PICTURE
from verify.posts.formats.pdf.diagrams import add_counts_to_labels
from verify.posts.formats.pdf.drawings import Drawings, drawings_of
from verify.posts.formats.pdf.formulas import with_formulas_built, written
from verify.posts.formats.pdf.glyphs import turned, words_by_direction
from verify.posts.formats.pdf.lattices import Cell, lattices_in
from verify.posts.formats.pdf.lines import PrintedLine, in_reading_order, lines_of
from verify.posts.formats.pdf.symbols import UNKNOWN
from verify.posts.formats.pdf.tables import PrintedTable, tables_in
from verify.posts.formats.pdf.words import CrowdedError, Text, Words

_LONE_NUMBER = re.compile(r"-?[\d.]+")
_TICK = re.compile(r"-?\d{1,9}(?:\.\d{1,9})?")
_FEWEST_TICKS = 3
"""Any two numbers are evenly spaced."""


@dataclass(eq=False)
class Row:
    cells: list[Text]
    """Just one, unless it is a table's."""
    page: int
    box: Box
    baseline: float
    size: float
    height: float
    """Where it stands, from 0 at the foot of the page to 1 at its head."""
    table: PrintedTable | None = None
    is_item: bool = False
    is_bold: bool = False
    first_word: float = 0
    """Its width, which tells whether it would have fitted on the line above."""

    def __post_init__(self) -> None:
        self.text = " | ".join(cell.text for cell in self.cells)

    @property
    def is_picture(self) -> bool:
        return self.text == PICTURE


def rows_of(page: Any, number: int) -> list[Row]:
    """`page` is pypdfium2's."""
    bounds = Box(*page.get_bbox())
    text_page = page.get_textpage()
    directions = words_by_direction(text_page.raw, bounds)
    text_page.close()
    rows: list[Row] = []
    for turns, words in sorted(directions.items(), key=lambda item: -len(item[1])):
        drawings = drawings_of(page.raw, turns)
        try:
            rows += _rows(Words(words), drawings, number, turned(bounds, turns), not rows)
        except CrowdedError:
            return []
    return list(_without_ticks(rows))


def _without_ticks(rows: list[Row]) -> Iterator[Row]:
    """Lone numbers, one under another or in even steps, are a plot's scales and nobody's results.

    Other labels of the plot, or its marks, may be drawn among them.
    """
    columns: dict[int, list[Row]] = {}
    for row in sorted(rows, key=lambda row: row.baseline):
        if _TICK.fullmatch(row.text.strip(PICTURE + " ")):
            digits = [box for box in row.cells[0].boxes if box]
            columns.setdefault(round(Box.around(digits).right / row.size), []).append(row)
    ticks = {row for row in rows if _is_scale(row.text.split())}
    for column in columns.values():
        for run in zip(*(column[start:] for start in range(_FEWEST_TICKS)), strict=False):
            if _is_scale([row.text.strip(PICTURE + " ") for row in run]):
                ticks.update(run)
    for is_number, group in groupby(rows, lambda row: bool(_LONE_NUMBER.fullmatch(row.text))):
        if is_number and len(alike := list(group)) >= _FEWEST_TICKS:
            ticks.update(alike)
    return (row for row in rows if row not in ticks)


def _is_scale(words: list[str]) -> bool:
    if len(words) < _FEWEST_TICKS or not all(map(_TICK.fullmatch, words)):
        return False
    steps = {after - before for before, after in pairwise(map(Decimal, words))}
    return len(steps) == 1 and min(steps) > 0


def _rows(
    words: Words, drawings: Drawings, page: int, bounds: Box, with_pictures: bool
) -> Iterator[Row]:
    with_formulas_built(words, drawings)
    lines = lines_of(words, drawings)
    lattices = list(lattices_in(drawings))
    add_counts_to_labels(lines, lattices)
    tables = tables_in(lines, lattices, drawings.rules)
    taken = {line for table in tables for line in table.lines}
    parts: list[PrintedLine | PrintedTable] = [*tables, *(x for x in lines if x not in taken)]
    orders = [part.order for part in parts]
    for index in in_reading_order([part.box for part in parts], orders, list(map(_reach, parts))):
        part = parts[index]
        box = part.box
        height = (box.y - bounds.bottom) / (bounds.height or 1)
        if isinstance(part, PrintedTable):
            for cells in part.rows:
                texts = list(map(_cell, cells))
                yield Row(texts, page, box, box.bottom, part.lines[0].size, height, part)
            continue
        text = written(part.words)
        if 3 * text.text.count(UNKNOWN) > len(text.text):
            text = Text().add(PICTURE)
        row = Row([text], page, box, part.baseline, part.size, height)
        row.is_item = part.is_item
        row.is_bold = part.words[0].is_bold and part.words[-1].is_bold
        first = part.words[0]
        row.first_word = first.box.width if first.text.isascii() else first.size
        if with_pictures or not row.is_picture:
            yield row


def _reach(part: PrintedLine | PrintedTable) -> float:
    if isinstance(part, PrintedLine) and part.words[0].text[0] in "=≈+":
        return 2.5 * part.size
    return -inf


def _cell(lines: Cell) -> Text:
    text = Text()
    for words in lines:
        text.add(" " * (text.text[-1:].isascii() and bool(text.text)), written(words))
    return text
