"""An author's comments to the checker: `verify: ignore`, `verify: table=weather node=…`."""

import re
from dataclasses import dataclass

from verify.formulas.parsing_trace import Traced
from verify.posts.formats.verbatim import prose_spans

_COMMENT = re.compile(
    r"(?<!`)(?:<!--\s*verify:(.{0,500}?)-->|\[//\]: *# *\( *verify:(.{0,500})\)"
    r"|\[verify:([^\]\n]{0,500})\]|(?<!\\)% *verify:(.{0,500}))"
)
_NEXT_PARAGRAPH = re.compile(r"\s*(?:\x0e[^\x0f]*|(?:.*\S.*(?:\n|$))*)")


@dataclass(frozen=True)
class Comment:
    words: str
    at: int
    covers: range
    """Offsets of the comment's own line or, if it stands alone there, of the next paragraph."""


def take_comments(source: Traced) -> tuple[Traced, list[Comment]]:
    """The text without its comments, and those. A comment shown as code is an example."""
    if "verify:" not in source.text:
        return source, []
    comments, edits = [], []
    for span in prose_spans(source.text):
        for found in _COMMENT.finditer(source.text, *span):
            first, last = _covered(source.text, found)
            covers = range(source.origins[first], source.origins[last - 1] + 1)
            words = found[found.lastindex or 0].strip()
            comments.append(Comment(words, source.origins[found.start()], covers))
            edits.append((*found.span(), ""))
    return source.edited(edits), comments


def _covered(text: str, comment: re.Match[str]) -> tuple[int, int]:
    start = text.rfind("\n", 0, comment.start()) + 1
    end = text.find("\n", comment.end())
    end = len(text) if end < 0 else end
    if (text[start : comment.start()] + text[comment.end() : end]).strip():
        return start, end
    paragraph = _NEXT_PARAGRAPH.match(text, end)
    return start, paragraph.end() if paragraph else end
