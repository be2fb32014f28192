"""A file of any format, opened for reading."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

from verify.checking.pages import Pages
from verify.data.text import decode
from verify.errors import InputError, LimitError
from verify.files import read_bytes, shown_name
from verify.formulas.parsing import Origin
from verify.formulas.parsing_trace import Traced
from verify.formulas.syntax import Place
from verify.posts.formats.blocks import Block
from verify.posts.formats.cells import Cell, cells_of
from verify.posts.formats.characters import cleaned
from verify.posts.formats.comments import Comment, take_comments
from verify.posts.formats.descriptions import StaleFigure, stale_figures
from verify.posts.formats.latex import latex_as_markdown, with_listings_marked, with_macros_expanded
from verify.posts.formats.layout import blocks_of
from verify.posts.formats.markdown import with_pictures_read
from verify.posts.formats.markup import without_markup
from verify.posts.formats.notebook import notebook_as_markdown
from verify.posts.formats.programs import with_outputs_asked
from verify.posts.formats.topic import blocks_on_topic, texts_of
from verify.posts.formats.verbatim import FORMULA_LANGUAGES, marked, segments, with_code_marked
from verify.wording import Message

MAX_TEXT = 2_000_000
"""Characters, without tags, scripts and embedded pictures."""

_LINE_END = re.compile(r"\r\n|\r|\n")
_FRONT_MATTER = re.compile(r"\A---\n(?:[\w -].*\n|\n){1,60}?---\n")
_NOT_TEXT = re.compile(
    r'base64,[A-Za-z0-9+/=]*|"(?:image|application)/[\w.+-]+": *"[^"]*'
    r"|<(?:script|style)[^<>]*>[^<]*+(?>(?:<(?!/s)[^<]*+)*)|<[/A-Za-z][^<>]*+>"
)
_WEIGHT_OF_A_TAG = 8
"""Dropping a tag takes about as long as reading this many characters."""
_SHORT_POST = 40_000
"""Characters. More is a term's notes, whose other chapters use the same letters."""
_PAGES = (".html", ".htm", ".xhtml")
_LATEX = (".tex", ".ltx", ".latex")


@dataclass(frozen=True)
class Document:
    origin: Origin
    blocks: tuple[Block, ...]
    comments: tuple[Comment, ...]
    words: str
    """All its text, programs included, without markup."""
    output: tuple[range, ...] = ()
    """The lines of the file that a program may have printed."""
    cells: tuple[Cell, ...] = ()
    stale_figures: tuple[StaleFigure, ...] = ()
    damaged: tuple[range, ...] = ()
    """Offsets, in order, of text that may differ from what the page shows."""
    pages: Pages | None = None
    is_all_on_topic: bool = False
    """Its table was given, so it needs no word to show that it is about trees."""

    def is_damaged(self, offset: int) -> bool:
        after = bisect_right(self.damaged, offset, key=lambda span: span.start)
        return after > 0 and offset in self.damaged[after - 1]

    @cached_property
    def on_topic(self) -> set[int]:
        """The indices of the blocks that are about decision trees."""
        is_all = self.is_all_on_topic and len(self.words) < _SHORT_POST
        return set(range(len(self.blocks))) if is_all else blocks_on_topic(self.blocks)

    @cached_property
    def words_on_topic(self) -> str:
        """A short post is on one topic, and its programs name the columns too."""
        if len(self.words) < _SHORT_POST:
            return self.words
        blocks = (block for index, block in enumerate(self.blocks) if index in self.on_topic)
        return "\n".join(text for block in blocks for text in texts_of(block))


def read_document(path: str | Path, encoding: str | None = None) -> Document:
    name, content, suffix = shown_name(path), read_bytes(path), Path(path).suffix
    is_pdf = suffix.lower() == ".pdf" or content.startswith(b"%PDF-")
    text = "" if is_pdf else decode(content, name, encoding).text
    try:
        return _open_pdf(content) if is_pdf else open_document(text, suffix)
    except (InputError, LimitError) as error:
        raise type(error)(Message("formats.in file", file=name, fault=error.args[0])) from None


def _open_pdf(content: bytes) -> Document:
    from verify.posts.formats.pdf.reader import read_pdf

    found = read_pdf(content)
    return Document(
        _origin(found.text),
        tuple(found.blocks),
        (),
        "\n".join(text for block in found.blocks for text in texts_of(block)),
        damaged=tuple(found.damaged),
        pages=found.pages,
    )


def open_document(text: str, suffix: str) -> Document:
    """`suffix` is that of the file's name. Plain text is read as Markdown."""
    suffix = suffix.lower()
    _check_size(text)
    source, outputs = _with_verbatim_marked(text, suffix)
    source, comments = take_comments(source)
    prose = (part for language, part in segments(source) if language is None)
    stale = tuple(figure for part in prose for figure in stale_figures(part))
    source = Traced.joined(
        _as_markdown(part, suffix) if language is None else marked(language, part)
        for language, part in segments(source)
    )
    parts = list(segments(with_macros_expanded(source)))
    # Nothing tells a pasted output from a working that was typed in a block, so both are kept.
    outputs += (part for language, part in parts if language not in (None, *FORMULA_LANGUAGES))
    origin = _origin(text)
    return Document(
        origin,
        tuple(block for part in with_outputs_asked(parts) for block in blocks_of(*part)),
        tuple(comments),
        "\n".join(part.text for _, part in parts),
        tuple(dict.fromkeys(_lines_of(part, origin) for part in outputs if part.text.strip())),
        tuple(cells_of(parts)),
        stale,
        # pdftotext ends each page with a form feed, and flattens fractions and scripts.
        damaged=(range(len(text)),) if text.rstrip("\r\n").endswith("\f") else (),
    )


def _with_verbatim_marked(text: str, suffix: str) -> tuple[Traced, list[Traced]]:
    if suffix == ".ipynb":
        return notebook_as_markdown(text)
    source = cleaned(Traced.of(text))
    if suffix in _LATEX:
        return with_listings_marked(source), []
    return source if suffix in _PAGES else with_code_marked(source.sub(_FRONT_MATTER, "")), []


def _as_markdown(prose: Traced, suffix: str) -> Traced:
    if suffix in _LATEX:
        return latex_as_markdown(prose)
    if suffix in _PAGES:
        return without_markup(prose, is_page=True)
    return without_markup(with_pictures_read(prose), is_page=False)


def _lines_of(part: Traced, origin: Origin) -> range:
    offsets = part.stripped().origins
    return range(origin.locate(min(offsets)).line, origin.locate(max(offsets)).line + 1)


def _check_size(text: str) -> None:
    if len(text) <= MAX_TEXT:
        return
    readable = done = 0
    for count, found in enumerate(chain(_NOT_TEXT.finditer(text), [None])):
        start, end = found.span() if found else (len(text), len(text))
        readable, done = readable + start - done, end
        if readable + count * _WEIGHT_OF_A_TAG > MAX_TEXT:
            raise LimitError(Message("formats.too much text", limit=f"{MAX_TEXT:,}"))


def _origin(text: str) -> Origin:
    starts = [0, *(end.end() for end in _LINE_END.finditer(text))]

    def locate(offset: int) -> Place:
        line = bisect_right(starts, offset)
        return Place(line, offset - starts[line - 1] + 1)

    return Origin(text, locate)
