"""A post's programs, statement by statement, with what is shown as their output."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from verify.formulas.parsing_trace import Traced
from verify.posts.formats.programs import (
    ANSWER_MARK,
    ASKED,
    ASKED_ON,
    STRING_OR_COMMENT,
    is_program,
)
from verify.posts.formats.verbatim import FORMULA_LANGUAGES

_STRUCTURE = re.compile(r"[(\[{]|[)\]}]|;|(?<![-+*/\\])\n")
_ONLY_FIGURES = re.compile(r"(?:[-\d.,()\[\]\s]|array|np\.float64)+")
_PROMPT = re.compile(rf"{ASKED.pattern}|>>? ")
"""Once a block is known for a session, any line may follow the prompt."""
_CODE = re.compile(r"\[\d|\w ?= ?\d")
"""A sentence with such values tells how to change the program before it is run."""
_LINES_OF_A_LEAD = 2
"""`Output:`, or a sentence to that effect. After more, a block is as likely to be another's."""


@dataclass
class Statement:
    code: Traced
    """With the lines that are indented under it."""
    beside: list[Traced] = field(default_factory=list)
    below: list[Traced] = field(default_factory=list)
    """The comment at its end, and those up to the next statement."""


@dataclass
class Cell:
    """A block of code, or one entry at a prompt."""

    statements: list[Statement]
    output: list[Traced] = field(default_factory=list)
    is_prompted: bool = False


def cells_of(parts: Iterable[tuple[str | None, Traced]]) -> list[Cell]:
    """`parts` are prose (None) and verbatim blocks (their language)."""
    cells: list[Cell] = []
    last: Cell | None = None
    for language, part in parts:
        if language is None or language in FORMULA_LANGUAGES:
            lines = _lines(part) if last else []
            bare = list(takewhile(lambda line: _ONLY_FIGURES.fullmatch(line.text), lines))
            if last:
                last.output += bare
                lead = lines[len(bare) :]
                is_lead = not (last.output or lead[_LINES_OF_A_LEAD:] or _CODE.search(part.text))
                last = last if is_lead or not lead else None
        elif ASKED.match(part.text):
            cells += _session(part)
            last = None
        elif is_program(language, part.text):
            cells.append(last := Cell(_statements(part)))
        elif last:
            last.output += _lines(part)
    return cells


def _lines(text: Traced) -> list[Traced]:
    lines = (line.stripped() for line in text.sub(ANSWER_MARK, "").lines())
    return [line for line in lines if line.text]


def _session(text: Traced) -> Iterator[Cell]:
    entries: list[tuple[list[Traced], list[Traced]]] = []
    for line in text.lines():
        if asked := _PROMPT.match(line.text):
            entries.append(([line[asked.end() :]], []))
        elif entries and (more := ASKED_ON.match(line.text)):
            entries[-1][0].append(line[more.end() :])
        elif entries:
            entries[-1][1].extend(_lines(line))
    for code, output in entries:
        yield Cell(_statements(Traced.joined(code, "\n")), output, is_prompted=True)


def _statements(program: Traced) -> list[Statement]:
    marks = list(STRING_OR_COMMENT.finditer(program.text))
    comments = [mark for mark in marks if mark.lastindex]
    code = program.edited((*mark.span(), " " * len(mark[0])) for mark in comments)
    outline = code.edited((*m.span(), "_" * len(m[0])) for m in marks if not m.lastindex).text
    spans = _with_bodies(outline)
    statements = [Statement(code[start:end]) for start, end in spans]
    for comment in comments:
        index = bisect_right(spans, comment.start(), key=lambda span: span[0]) - 1
        if index >= 0 and (end := spans[index][1]) <= comment.start():
            own, is_below = statements[index], outline.find("\n", end, comment.start()) >= 0
            remark = program[slice(*comment.span(comment.lastindex or 0))]
            (own.below if is_below else own.beside).extend(_lines(remark))
    return statements


def _with_bodies(outline: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    margin = indent = 0
    for start, end in _spans(outline):
        text = outline[start:end]
        lead = len(text) - len(text.lstrip())
        if not text.strip():
            continue
        if not start or outline[start - 1] == "\n":
            indent = lead
        if spans and indent > margin:
            spans[-1] = spans[-1][0], start + len(text.rstrip())
        else:
            spans.append((start + lead, start + len(text.rstrip())))
            margin = indent
    return spans


def _spans(outline: str) -> Iterator[tuple[int, int]]:
    """A statement ends with its line or at a semicolon, outside all brackets."""
    start = depth = 0
    for found in _STRUCTURE.finditer(outline):
        depth = max(depth + (found[0] in "([{") - (found[0] in ")]}"), 0)
        if not depth and found[0] in ";\n":
            yield start, found.start()
            start = found.end()
    yield start, len(outline)
