"""Text that is shown as typed: fenced and indented blocks, `<pre>`, LaTeX's `verbatim`.

Every format marks such a block alike, so that no later step has to find it again.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING

from verify.formulas.parsing_trace import Edit, Traced

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

CLOSING = "\n\x0f\n"
FORMULA_LANGUAGES = ("math", "latex", "tex", "katex", "mathjax")

_BLOCK = re.compile("\x0e([^\n\x0e\x0f]*)\n([^\x0e\x0f]*)\x0f")
_MARK = re.compile("[\x0e\x0f]")
_MAY_HOLD_CODE = re.compile(r"```|~~~|    |\t")
_FENCE = re.compile(r"^[ \t]*(?=```|~~~)", re.MULTILINE)
_LANGUAGE = re.compile(r"\s*\{?\.?([\w+#-]*)")
_QUOTE_MARKS = re.compile(r"^[ \t]*(?:> ?)+?(?=>>> |[^>])", re.MULTILINE)
_NOT_CODE = re.compile(
    r"\$\S|\\[A-Za-z(\[]|</?[a-z]+[ >]|!\[|\*\*[^\d\s]|^\s*(?:[*+-]|\d+\.) +[^\d\s(]"
    r"|\A\s*[=≈+][^=]|verify:",
    re.MULTILINE,
)
"""Authors also indent paragraphs, lists and the later steps of a formula."""
_SESSION = re.compile(r"^(?:>>> |#> |## \[\d+\] ).*(?:\n.*\S.*)*", re.MULTILINE)


def opening(language: str = "") -> str:
    return f"\n\x0e{language.lower()}\n"


def segments(source: Traced) -> Iterator[tuple[str | None, Traced]]:
    """Prose (None) and verbatim blocks (their language) in turn."""
    done = 0
    for block in _BLOCK.finditer(source.text):
        yield None, source[done : block.start()].sub(_MARK, "")
        yield block[1], source[slice(*block.span(2))]
        done = block.end()
    yield None, source[done:].sub(_MARK, "")


def prose_spans(text: str) -> Iterator[tuple[int, int]]:
    ends = [0, *(end for block in _BLOCK.finditer(text) for end in block.span()), len(text)]
    return zip(ends[::2], ends[1::2], strict=True)


def marked(language: str, text: Traced) -> Traced:
    if not text.text:
        return text
    start = opening(language)
    return Traced.joined(
        [
            Traced(start, [text.origins[0]] * len(start)),
            text,
            Traced(CLOSING, [text.origins[-1]] * len(CLOSING)),
        ]
    )


def with_code_marked(markdown: Traced) -> Traced:
    if _MAY_HOLD_CODE.search(markdown.text):
        markdown = markdown.edited(_code_edits(markdown.text))
    return Traced.joined(
        _with_sessions_marked(part) if language is None else marked(language, part)
        for language, part in segments(markdown)
    )


def _with_sessions_marked(prose: Traced) -> Traced:
    """A session that was pasted with no fence around it ends with its paragraph."""
    edits: list[Edit] = []
    for found in _SESSION.finditer(prose.text):
        edits += (found.start(), found.start(), opening()), (found.end(), found.end(), CLOSING)
    return prose.edited(edits)


def _code_edits(text: str) -> Iterator[Edit]:
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    blocks = _code_blocks(text)
    if any(_is_unclosed(token, rows) or _holds_fence(token) for token, rows in blocks):
        # Blog editors take a fence at any indentation, where CommonMark does not.
        blocks = _code_blocks(_FENCE.sub("", text))
    for token, rows in blocks:
        start, end = starts[rows.start], starts[rows.stop] - 1
        if token.type == "fence" and not _is_unclosed(token, rows):
            language = _LANGUAGE.match(token.info)
            body = starts[rows.start + 1], starts[rows.stop - 1]
            yield start, body[0], opening(language[1] if language else "")
            if lines[rows.start].lstrip().startswith(">"):
                yield from ((*mark.span(), "") for mark in _QUOTE_MARKS.finditer(text, *body))
            yield body[1], end, CLOSING
        elif token.type == "code_block" and not _NOT_CODE.search(token.content):
            if "".join(lines[rows.stop : rows.stop + 1]).strip():
                continue  # The header of a pasted table is indented, and its rows are not.
            yield start, start, opening()
            yield end, end, CLOSING


def _code_blocks(text: str) -> list[tuple["Token", range]]:
    tokens = _parser().parse(text + "\n")
    return [(t, range(*t.map)) for t in tokens if t.map and t.type in ("fence", "code_block")]


def _is_unclosed(token: "Token", rows: range) -> bool:
    return token.type == "fence" and token.content.count("\n") + 2 > len(rows)


def _holds_fence(token: "Token") -> bool:
    return token.type == "code_block" and bool(_FENCE.search(token.content))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    rules = ["code", "fence", "blockquote", "list", "hr", "heading"]
    return MarkdownIt("zero").enable(rules).disable("inline")
