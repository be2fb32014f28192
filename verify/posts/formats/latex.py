"""LaTeX's document structure and private macros, rewritten as Markdown."""

import re
from collections.abc import Iterator

from verify.formulas.parsing_tex import closing_braces
from verify.formulas.parsing_trace import Edit, Traced
from verify.posts.formats.blocks import CELL, PICTURE
from verify.posts.formats.verbatim import marked

MAX_MACRO_GROWTH = 4
"""Macros may make a text this many times as long; uses past that stay as they are."""

_COMMENT = re.compile(r"(?<!\\)%.*|\{[\d.]*\\(?:text|line)width\}|(?<=\\begin\{alignat\*\})\{\d\}")
_NOT_TYPESET = re.compile(
    r"(?s)\\iffalse\b.*?(?:\\(?:fi|else)\b|\Z)|\\begin\{comment\}.*?(?:\\end\{comment\}|\Z)"
    r"|\\end\{document\}.*"
)
_LEVELS = {"chapter": 1, "section": 2, "subsection": 3, "subsubsection": 4}
_HEADING = re.compile(
    r"\\(chapter|(?:sub){0,2}section|paragraph|frametitle|begin\{frame\})\*?(?:\[[^\]\n]*\])?(?=\{)"
)
_VERBATIM = re.compile(
    r"(?m)^[^%\n]*?(\\begin\{([Vv]erbatim\*?|lstlisting|minted|alltt|S(?:in|out)put)\}"
    r"(\[[^\]]*\])?(?:\{(\w+)\})?)((?s:.*?))(?:\\end\{\2\}|\Z)"
)
_LANGUAGE = re.compile(r"language *= *\{?(\w+)")
_PICTURE = re.compile(
    r"\\includegraphics(?:\[[^\]\n]*\])?\{[^{}]*\}"
    r"|\\begin\{tikzpicture\}(?s:.*?)(?:\\end\{tikzpicture\}|\Z)"
)
_BOX = re.compile(r"\\(?:resizebox|multicolumn|multirow)\{([^{}]*)\}\{[^{}]*\}")
_TABULAR = re.compile(r"\\begin\{(tabular[x*]?|longtable|array)\}(?:\{\\\w+\}|\[\w\])?")
_ROW_SIGNS = re.compile(r"\\\\(?:\[[^\]\n]{0,12}\])?|(?<!\\)&|\n")
_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|DeclareMathOperator|def)\*?\{?\\([A-Za-z]+)\}?(?:\[(\d)\]"
    r"|((?:#\d)+))?(?=\{)"
)
_COMMAND = re.compile(r"\\([A-Za-z]+)")
_PARAMETER = re.compile(r"#(\d)")
_MACRO_DEPTH = 3
"""Macros that use macros. One that uses itself must end somewhere."""


def with_listings_marked(source: Traced) -> Traced:
    parts: list[Traced] = []
    done = 0
    for found in _VERBATIM.finditer(source.text):
        option = _LANGUAGE.search(found[3] or "")
        language = found[4] or (option[1] if option else "")
        parts += source[done : found.start(1)], marked(language, source[slice(*found.span(5))])
        done = found.end()
    return Traced.joined([*parts, source[done:]])


def latex_as_markdown(source: Traced) -> Traced:
    source = source.sub(_COMMENT, "").sub(_NOT_TYPESET, "").sub(_PICTURE, PICTURE)
    closing = closing_braces(source.text)
    edits: list[Edit] = []
    for found in _HEADING.finditer(source.text):
        if end := closing.get(found.end()):
            marks = "#" * _LEVELS.get(found[1], 5)
            edits += (found.start(), found.end() + 1, f"\n{marks} "), (end, end + 1, "\n")
    for found in _BOX.finditer(source.text):
        more = int(found[1]) - 1 if "column" in found[0] and re.fullmatch(r"\d", found[1]) else 0
        if end := closing.get(found.end()):
            edits += (found.start(), found.end() + 1, ""), (end, end + 1, "&" * more)
    return source.edited(edits)


def with_tabulars_as_rows(source: Traced) -> Traced:
    if not _TABULAR.search(source.text):
        return source
    return source.edited(_tabular_edits(source.text))


def _tabular_edits(text: str) -> Iterator[Edit]:
    closing = closing_braces(text)
    done = 0
    for found in _TABULAR.finditer(text):
        if found.start() < done:
            continue
        end = text.find(f"\\end{{{found[1]}}}", found.end())
        if end < 0:
            return
        done = end
        # An array without rules lines up equations.
        if found[1] == "array" and "\\hline" not in text[found.end() : end]:
            continue
        start = closing.get(found.end(), found.end() - 1) + 1
        yield found.start(), start, "\n" + CELL
        for sign in _ROW_SIGNS.finditer(text, start, end):
            yield *sign.span(), {"&": CELL, "\n": " "}.get(sign[0], "\n" + CELL)
        yield end, end, "\n"


def with_macros_expanded(source: Traced) -> Traced:
    macros: dict[str, tuple[int, Traced]] = {}
    definitions: list[Edit] = []
    closing = closing_braces(source.text) if _DEFINITION.search(source.text) else {}
    for found in _DEFINITION.finditer(source.text):
        if end := closing.get(found.end()):
            count = int(found[2] or 0) or len(found[3] or "") // 2
            macros[found[1]] = count, source[found.end() + 1 : end]
            definitions.append((found.start(), end + 1, ""))
    longest = MAX_MACRO_GROWTH * len(source.text)
    source = source.edited(definitions)
    for _ in range(_MACRO_DEPTH if macros else 0):
        source = _expanded(source, macros, longest - len(source.text))
    return source


def _expanded(source: Traced, macros: dict[str, tuple[int, Traced]], room: int) -> Traced:
    closing = closing_braces(source.text)
    parts = []
    done = 0
    for found in _COMMAND.finditer(source.text):
        if found[1] not in macros or found.start() < done:
            continue
        count, body = macros[found[1]]
        end = found.end()
        arguments: dict[str, Traced] = {}
        while len(arguments) < count and end in closing:
            arguments[str(len(arguments) + 1)] = source[end + 1 : closing[end]]
            end = closing[end] + 1
        names = _PARAMETER.findall(body.text)
        if not set(names) <= set(arguments):
            continue
        room -= len(body.text) + sum(len(arguments[name].text) for name in names)
        if room < 0:
            break
        parts.append(source[done : found.start()])
        if "#" not in body.text and not re.fullmatch(r"[\d.]+", body.text):
            body = Traced(body.text, [source.origins[found.start()]] * len(body.text))
        first, *others = body.split(_PARAMETER)
        parts.append(first)
        for name, piece in zip(names, others, strict=True):
            parts += arguments[name], piece
        done = end
    return Traced.joined([*parts, source[done:]])
