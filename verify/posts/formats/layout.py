"""Markdown text cut into blocks, with each formula that runs over several lines put on one."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from verify.formulas.parsing_tex import plain
from verify.formulas.parsing_trace import Traced
from verify.posts.formats.blocks import CELL, Block, Line
from verify.posts.formats.grids import grid_of, with_aligned_grids, with_bars_as_cells
from verify.posts.formats.latex import with_tabulars_as_rows
from verify.posts.formats.markdown import as_plain_text
from verify.posts.formats.typing_habits import repaired
from verify.posts.formats.wiki import wiki_as_markdown

_FENCE = re.compile(r"^[ \t>]*(`{3,}|~{3,})[ \t]*\{?\.?([\w+#-]*)[^`\n]*$", re.MULTILINE)
_FORMULA_LANGUAGES = ("math", "latex", "tex", "katex", "mathjax")
_TEXT_LANGUAGES = ("", "text", "txt", "plain", "plaintext", "output", "console", "markdown", "csv")
_PROGRAM = re.compile(
    r"^\s*(?:def |class \w+.*[:{]$|import \w|from [\w.]+ import|return\b"
    r"|(?:for|if|while|elif) .*[:{]$"
    r"|print ?\(|#include|(?:public|private|double|float|int|var|const) \w+.*[;{]$)",
    re.MULTILINE,
)
_PROMPT = re.compile(r"\s*(?:>>>|In ?\[\d*\]:)")
_OUTPUT_MARK = re.compile(r"^#[#>] ", re.MULTILINE)
"""R Markdown puts it before each line that a program prints."""
_NEWLINE = re.compile("\n")
_TAB = re.compile(r"(?<=\S) *\t")
_TABBED_ROW = re.compile(r"(?m)^[^\n=\t]{1,40}(?:\t[^\n\t=]{1,40})+\t?$")
_HEADING = re.compile(r"\s*(#{1,6})(?!#)")
_OPENS_WITH_RELATION = re.compile(r"(?:- +)?(?=[=≈][^=>])")
_OPENS_WITH_SIGN = re.compile(r"[-+×*/)\]]")
_LEFT_OPEN = re.compile(r"(?:[=≈+×*(\[/]|[\d)\]}=]\s*-)$")
_ENDS_IN_WORKING = re.compile(r"[=≈:][^=≈:]*[-+×*/(][^=≈:]*[\d)\]}]$")
_WORD = re.compile(r"[^\W\d_]{2,}(?<!log)(?<!ln)\b(?![(_^])|:")
_ARGUMENTS = re.compile(r"(?<=\w)(?:_\{[^{}]*\}|\([^()]*\))")
_LONGEST_CONTINUED = 20_000


def segments(source: Traced) -> Iterator[tuple[str | None, Traced]]:
    """Prose (None) and fenced blocks (their language) in turn. Fences stay with their blocks."""
    done = 0
    opening = None
    for fence in _FENCE.finditer(source.text):
        if opening is None:
            opening = fence
        elif fence[1].startswith(opening[1]) and not fence[2]:
            yield None, source[done : opening.start()]
            yield opening[2].lower(), source[opening.start() : fence.end()]
            done, opening = fence.end(), None
    yield None, source[done:]


def blocks_of(source: Traced) -> Iterator[Block]:
    for language, text in segments(source):
        if language is not None:
            text = text[text.text.find("\n") + 1 : text.text.rfind("\n")]
        if language is None or language in _FORMULA_LANGUAGES:
            text = with_tabulars_as_rows(wiki_as_markdown(text))
            text = with_bars_as_cells(_with_tabs_as_cells(text))
            yield from _text_blocks(as_plain_text(text), has_headings=True)
        elif _is_program(language, text.text):
            lines = [Line(line.stripped()) for line in plain(text).split(_NEWLINE)]
            yield from (
                b for b in with_aligned_grids(lines, is_code=True) if not isinstance(b, Line)
            )
        else:
            text = with_bars_as_cells(_with_tabs_as_cells(text.sub(_OUTPUT_MARK, "")))
            yield from _text_blocks(repaired(plain(text)), has_headings=False)


def _is_program(language: str, text: str) -> bool:
    """A pasted session or a program's output is read; a program is not."""
    if language == "output" or _PROMPT.match(text):
        return False
    if language in ("mermaid", "program"):
        return True
    if language in _TEXT_LANGUAGES:
        return bool(_PROGRAM.search(text))
    # Output is often fenced with the name of the language that printed it.
    return bool(_PROGRAM.search(text) or not re.search(r"\d\.\d{3}", text) or "\n    " in text)


def _with_tabs_as_cells(text: Traced) -> Traced:
    edits = []
    for row in _TABBED_ROW.finditer(text.text):
        if tabs := list(_TAB.finditer(text.text, row.start(), row.start() + len(row[0].rstrip()))):
            edits += [(row.start(), row.start(), CELL), *((*tab.span(), CELL) for tab in tabs)]
    return text.edited(edits)


def _text_blocks(text: Traced, *, has_headings: bool) -> Iterator[Block]:
    for is_row, run in groupby(text.split(_NEWLINE), lambda line: CELL in line.text):
        if is_row:
            yield from grid_of(list(run))
        else:
            found = (_line(line.stripped(), has_headings) for line in run)
            yield from with_aligned_grids(
                list(_continued(line for line in found if line.text.text))
            )


def _line(text: Traced, has_headings: bool) -> Line:
    if has_headings and (marks := _HEADING.match(text.text)):
        return Line(text[marks.end() :].stripped("# \u2003"), len(marks[1]))
    return Line(text)


def _continued(lines: Iterable[Line]) -> Iterator[Line]:
    held: Line | None = None
    for line in lines:
        if held and (rest := _continuation(held, line)):
            held = Line(Traced.joined([held.text, rest], " "), held.heading)
            continue
        if held:
            yield held
        held = line
    if held:
        yield held


def _continuation(above: Line, line: Line) -> Traced | None:
    """The line, if it carries on the formula above it."""
    before, text = above.text.text, line.text.text
    if line.heading or len(before) > _LONGEST_CONTINUED:
        return None
    if relation := _OPENS_WITH_RELATION.match(text):
        # Some repeat the sign on both sides of the break.
        return line.text[relation.end() + before.endswith(("=", "≈")) :]
    first_step = re.split("[=≈]", text[:400])[0]
    if (
        above.heading
        or _WORD.search(_ARGUMENTS.sub("(", first_step))
        or not re.search(r"[\d(]", first_step)
    ):
        return None
    if _LEFT_OPEN.search(before[-20:]) and re.search("[=≈]", before):
        return line.text[int(before[-1] == text[0] == "+") :]
    if _OPENS_WITH_SIGN.match(text) and _ENDS_IN_WORKING.search(before[-400:]):
        is_result = re.search(r"[=≈]\s*-?\{?[\d.]+(?:/\d+\}?)?$", before[-40:])
        return None if is_result else line.text
    return None
