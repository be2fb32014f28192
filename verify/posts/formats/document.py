"""A file of any format, opened for reading."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from verify.errors import LimitError
from verify.formulas.parsing import Origin
from verify.formulas.parsing_trace import Traced
from verify.formulas.syntax import Place
from verify.posts.formats.blocks import Block
from verify.posts.formats.comments import Comment, take_comments
from verify.posts.formats.latex import latex_as_markdown, with_macros_expanded
from verify.posts.formats.layout import blocks_of, segments
from verify.posts.formats.markdown import with_pictures_read
from verify.posts.formats.markup import without_markup
from verify.posts.formats.notebook import notebook_as_markdown
from verify.posts.formats.topic import blocks_on_topic, texts_of

MAX_TEXT = 2_000_000
"""Characters, without tags, scripts and embedded pictures."""

_LINE_END = re.compile(r"\r\n|\r|\n")
_RETURN = re.compile(r"\r\n?")
_RESERVED = re.compile("[\x1f\ufffc]")
_FRONT_MATTER = re.compile(r"\A---\n(?:[\w -].*\n|\n){1,60}?---\n")
_EMBEDDED = re.compile(r"base64,[A-Za-z0-9+/=]{200,}")
_NOT_TEXT = re.compile(
    r'base64,[A-Za-z0-9+/=]*|"(?:image|application)/[\w.+-]+": *"[^"]*'
    r"|<(?:script|style)[^<>]*>[^<]*+(?:<(?!/s)[^<]*+)*+|<[/A-Za-z][^<>]*+>"
)
_WEIGHT_OF_A_TAG = 8
_SHORT_POST = 40_000
_PAGES = (".html", ".htm", ".xhtml")
_LATEX = (".tex", ".ltx", ".latex")


@dataclass(frozen=True)
class Document:
    origin: Origin
    blocks: tuple[Block, ...]
    comments: tuple[Comment, ...]
    words: str
    """All its text, programs included, without markup."""

    @cached_property
    def on_topic(self) -> set[int]:
        """The indices of the blocks that are about decision trees."""
        return blocks_on_topic(self.blocks)

    @cached_property
    def words_on_topic(self) -> str:
        """A short post is on one topic, and its programs name the columns too."""
        if len(self.words) < _SHORT_POST:
            return self.words
        blocks = (block for index, block in enumerate(self.blocks) if index in self.on_topic)
        return "\n".join(text for block in blocks for text in texts_of(block))


def open_document(text: str, suffix: str) -> Document:
    """`suffix` is that of the file's name. Plain text is read as Markdown."""
    suffix = suffix.lower()
    _check_size(text)
    source = notebook_as_markdown(text) if suffix == ".ipynb" else Traced.of(text)
    source = source.sub(_EMBEDDED, "")
    source, comments = take_comments(source.sub(_RETURN, "\n").sub(_RESERVED, " "))
    if suffix in _LATEX:
        source = latex_as_markdown(source)
    elif suffix in _PAGES:
        source = without_markup(source, is_page=True)
    else:
        source = Traced.joined(
            without_markup(with_pictures_read(part), is_page=False) if language is None else part
            for language, part in segments(source.sub(_FRONT_MATTER, ""))
        )
    source = with_macros_expanded(source)
    return Document(_origin(text), tuple(blocks_of(source)), tuple(comments), source.text)


def _check_size(text: str) -> None:
    if len(text) <= MAX_TEXT:
        return
    readable = done = 0
    for count, found in enumerate(chain(_NOT_TEXT.finditer(text), [None])):
        start, end = found.span() if found else (len(text), len(text))
        readable, done = readable + start - done, end
        if readable + count * _WEIGHT_OF_A_TAG > MAX_TEXT:
            raise LimitError(
                f"a post may have at most {MAX_TEXT:,} characters of text; check it in parts"
            )


def _origin(text: str) -> Origin:
    starts = [0, *(end.end() for end in _LINE_END.finditer(text))]

    def locate(offset: int) -> Place:
        line = bisect_right(starts, offset)
        return Place(line, offset - starts[line - 1] + 1)

    return Origin(text, locate)
