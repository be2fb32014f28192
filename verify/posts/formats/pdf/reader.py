"""A PDF as the same blocks as any post, with a text of its own for places to point into."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress, groupby, pairwise

import pypdfium2
import pypdfium2.raw as pdfium

from verify.checking.pages import PDFIUM, Box, Pages
from verify.errors import InputError, LimitError
from verify.formulas.parsing_tex import plain
from verify.formulas.parsing_trace import Traced
from verify.posts.formats.blocks import PICTURE, Block, Grid, Line
from verify.posts.formats.layout import continued
from verify.posts.formats.pdf.page import Row, rows_of
from verify.posts.formats.pdf.paragraphs import Join, body_size, heading_levels, join_of, opens_item
from verify.posts.formats.pdf.repeats import repeated_rows, without_build_ups, without_furniture
from verify.posts.formats.pdf.words import Text
from verify.posts.formats.typing_habits import repaired
from verify.wording import Message

MAX_PAGES = 300
MAX_CHARACTERS = 500_000
MAX_ON_A_PAGE = 30_000

_FIGURE = re.compile(r"\d\.\d|[=≈] ?\d")
_LIST_NUMBER = re.compile(r"\A\d{1,2}[.)、]\s+")
_IN_BRACKETS = re.compile(r"(?<=[{(/]\|) | (?=\|[})/])|(?<=\() | (?=\))")
_MEAN = re.compile("(\\w)\u0304")
_NEIGHBOURS = 3
"""Lines on either side that show where the right margin is."""


@dataclass
class Extract:
    text: str
    blocks: list[Block]
    damaged: list[range]
    pages: Pages


def read_pdf(content: bytes) -> Extract:
    with PDFIUM:
        pages = _pages(content)
    usual = body_size(pages)
    pages = without_furniture(pages, usual)
    has_text = [not all(row.is_picture for row in rows) for rows in pages]
    without_text = [number for number, found in enumerate(has_text, 1) if not found]
    pages = list(without_build_ups(list(compress(pages, has_text))))
    writer = _Writer(heading_levels(pages, usual))
    for earlier, rows in zip([[], *pages], pages, strict=False):
        writer.repeated |= repeated_rows(earlier, rows)
    writer.write([row for rows in pages for row in rows], without_text)
    return Extract(
        "".join(line + "\n" for line in writer.lines),
        writer.blocks,
        writer.damaged,
        Pages(content, tuple(writer.numbers), tuple(writer.boxes), tuple(writer.without_text)),
    )


def _pages(content: bytes) -> list[list[Row]]:
    try:
        with pypdfium2.PdfDocument(content) as document:
            _check_size(document)
            pages = []
            for number, page in enumerate(document, 1):
                pages.append(rows_of(page, number))
                page.close()
            return pages
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
        raise InputError(Message("formats.locked" if is_locked else "formats.broken PDF")) from None


def _check_size(document: pypdfium2.PdfDocument) -> None:
    if len(document) > MAX_PAGES:
        raise LimitError(Message("formats.too many pages", n=len(document), limit=MAX_PAGES))
    total = 0
    for number, page in enumerate(document, 1):
        count = page.get_textpage().count_chars()
        page.close()
        total += count
        if count > MAX_ON_A_PAGE:
            raise LimitError(Message("formats.full page", page=number, limit=f"{MAX_ON_A_PAGE:,}"))
        if total > MAX_CHARACTERS:
            raise LimitError(Message("formats.long PDF", limit=f"{MAX_CHARACTERS:,}"))


@dataclass
class _Writer:
    """Gives each row a line of the text, and makes blocks that trace to those lines."""

    headings: dict[Row, int]
    repeated: set[Row] = field(default_factory=set)
    lines: list[str] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    boxes: list[tuple[Box | None, ...]] = field(default_factory=list)
    without_text: list[int] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    damaged: list[range] = field(default_factory=list)
    offset: int = 0
    doubtful: set[int] = field(default_factory=set)
    """The offsets of text that may be damaged."""
    fresh: set[int] = field(default_factory=set)
    """Those of text that the slide before did not show."""

    def write(self, rows: Sequence[Row], without_text: list[int]) -> None:
        for is_table, run in groupby(rows, lambda row: row.table is not None):
            for part in _tables(list(run)) if is_table else self._passages(list(run)):
                self._skip([number for number in without_text if number < part[0][0].page])
                without_text = [number for number in without_text if number > part[0][0].page]
                (self._table if is_table else self._passage)(part)
        self._skip(without_text)

    def _skip(self, numbers: Sequence[int]) -> None:
        for number in numbers:
            self._line(Text().add(PICTURE), number)
            self.without_text.append(len(self.lines))

    def _line(self, text: Text, page: int) -> Traced:
        traced = Traced.of(text.text, self.offset)
        self.lines.append(text.text)
        self.numbers.append(page)
        self.boxes.append(tuple(text.boxes))
        self.offset += len(text.text) + 1
        return traced

    def _table(self, rows: list[tuple[Row, Join]]) -> None:
        grid, start = [], self.offset
        for row, _ in rows:
            text = Text()
            spans: list[slice] = []
            for cell in row.cells:
                text.add(" | " if spans else "", cell)
                spans.append(slice(len(text.text) - len(cell.text), len(text.text)))
            traced = self._line(text, row.page)
            grid.append(tuple(_plain(traced[span]) for span in spans))
        if any(cell.is_damaged for row, _ in rows for cell in row.cells):
            self.damaged.append(range(start, self.offset - 1))
        has_results = any("." in cell.text for row in grid for cell in row)
        is_repeated = has_results and all(row in self.repeated for row, _ in rows)
        if not is_repeated and any(cell.text for row in grid for cell in row):
            self.blocks.append(Grid(tuple(grid)))

    def _passages(self, rows: list[Row]) -> Iterator[list[tuple[Row, Join]]]:
        """Runs of rows of which each stands under the last."""
        passage, so_far = [(rows[0], Join.APART)], rows[0].text
        for index, (above, row) in enumerate(pairwise(rows)):
            around = rows[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS + 1]
            margin = max(
                other.box.right
                for other in around
                if abs(other.box.left - above.box.left) <= 2 * above.size
                and (other is above or not other.is_picture)
            )
            how = join_of(above, row, so_far, margin)
            levels = self.headings.get(above, 0), self.headings.get(row, 0)
            if above.is_picture and row.is_picture and above.page == row.page:
                continue
            if opens_item(row) and how is Join.BELOW and row.text[0] not in "=≈":
                how = Join.APART
            if how is Join.APART or (any(levels) and (how, levels[0]) != (Join.WRAPPED, levels[1])):
                yield passage
                passage, how = [], Join.APART
            passage.append((row, how))
            is_joined = how in (Join.WRAPPED, Join.GUESSED) or row.text[0] in "=≈+-"
            so_far = f"{so_far[-400:]} {row.text}" if is_joined else row.text
        yield passage

    def _passage(self, rows: list[tuple[Row, Join]]) -> None:
        joined: list[Traced] = []
        for row, how in rows:
            text = self._line(row.cells[0], row.page)
            if row.cells[0].is_damaged or how is Join.GUESSED:
                self.doubtful.update(text.origins)
            if row not in self.repeated:
                self.fresh.update(text.origins)
            if how in (Join.WRAPPED, Join.GUESSED):
                joined[-1] = _wrapped(joined[-1], text)
                continue
            # The rest of a formula whose beginning is lost.
            if how is Join.APART and text.text[0] in "+×*)]":
                self.doubtful.update(text.origins)
            joined.append(text.sub(_LIST_NUMBER, ""))
        heading = self.headings.get(rows[0][0], 0)
        texts = map(_plain, joined)
        for line in continued(Line(text, heading) for text in texts if text.text):
            origins = line.text.origins
            if not self.doubtful.isdisjoint(origins):
                self.damaged.append(range(min(origins), max(origins) + 1))
            if not (self.fresh.isdisjoint(origins) and _FIGURE.search(line.text.text)):
                self.blocks.append(line)


def _plain(text: Traced) -> Traced:
    return repaired(plain(text.sub(_IN_BRACKETS, "").sub(_MEAN, lambda x: "bar" + x[1]))).stripped()


def _wrapped(above: Traced, below: Traced) -> Traced:
    if re.search(r"[A-Za-z][a-z]-$", above.text[-3:]) and below.text[0].islower():
        return Traced.joined([above[:-1], below])
    is_unspaced = above.text[-1] > "\u2e7f" and below.text[0] > "\u2e7f"
    return Traced.joined([above, below], "" if is_unspaced else " ")


def _tables(rows: list[Row]) -> Iterator[list[tuple[Row, Join]]]:
    """A table goes on at the head of the next page, perhaps under its header again."""
    held: list[Row] = []
    for _, run in groupby(rows, lambda row: row.table):
        part = list(run)
        if held and part[0].page > held[-1].page and len(part[0].cells) == len(held[0].cells):
            held += part[part[0].text == held[0].text :]
            continue
        if held:
            yield [(row, Join.BELOW) for row in held]
        held = part
    yield [(row, Join.BELOW) for row in held]
