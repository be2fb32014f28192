"""A file of any format, opened for reading."""

import re
from bisect import bisect_right
from dataclasses import dataclass

from verify.formulas.parsing import Origin
from verify.formulas.parsing_trace import Traced
from verify.formulas.syntax import Place
from verify.posts.documents.blocks import Block
from verify.posts.documents.comments import Comment, take_comments
from verify.posts.documents.latex import latex_as_markdown, with_macros_expanded
from verify.posts.documents.layout import blocks_of, segments
from verify.posts.documents.markdown import with_pictures_read
from verify.posts.documents.markup import without_markup
from verify.posts.documents.notebook import notebook_as_markdown

_LINE_END = re.compile(r"\r\n|\r|\n")
_RETURN = re.compile(r"\r\n?")
_RESERVED = re.compile("[\x1f\ufffc]")
_FRONT_MATTER = re.compile(r"\A---\n(?:[\w -].*\n|\n){1,60}?---\n")
_PAGES = (".html", ".htm", ".xhtml")
_LATEX = (".tex", ".ltx", ".latex")


@dataclass(frozen=True)
class Document:
    origin: Origin
    blocks: tuple[Block, ...]
    comments: tuple[Comment, ...]
    words: str
    """All its text, programs included, without markup."""


def open_document(text: str, suffix: str) -> Document:
    """`suffix` is that of the file's name. Plain text is read as Markdown."""
    suffix = suffix.lower()
    source = notebook_as_markdown(text) if suffix == ".ipynb" else Traced.of(text)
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


def _origin(text: str) -> Origin:
    starts = [0, *(end.end() for end in _LINE_END.finditer(text))]

    def locate(offset: int) -> Place:
        line = bisect_right(starts, offset)
        return Place(line, offset - starts[line - 1] + 1)

    return Origin(text, locate)
