"""Markdown text cut into blocks, with each formula that runs over several lines put on one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from math import isnan, nan

from verify.errors import InputError, LimitError
from verify.formulas.parsing import parse_chain
from verify.formulas.parsing_tex import plain
from verify.formulas.parsing_trace import Traced
from verify.formulas.shapes import roughly
from verify.posts.formats.blocks import CELL, Block, Line
from verify.posts.formats.columns import column_grids
from verify.posts.formats.crosstabs import crosstab_edits
from verify.posts.formats.grids import grid_of, with_aligned_grids, with_cells_marked
from verify.posts.formats.latex import with_tabulars_as_rows
from verify.posts.formats.markdown import as_plain_text
from verify.posts.formats.programs import as_session, is_program, nodes_in, remarks_in
from verify.posts.formats.sketches import parts_of
from verify.posts.formats.typing_habits import repaired
from verify.posts.formats.verbatim import FORMULA_LANGUAGES
from verify.posts.formats.wiki import wiki_as_markdown

_HEADING = re.compile(r"\s*(#{1,6})(?!#)")
_PADDING = re.compile(r"[\s…⋯$~_.·➡]*(?=[-+×=≈])|- +(?=[=≈])")
"""Authors line a sign up under the one above with anything."""
_OPENS_WITH_RELATION = re.compile(r"[=≈](?:[^=>]|$)")
_OPENS_WITH_SIGN = re.compile(r"[-+×*/)\]]")
_LEFT_OPEN = re.compile(r"(?:[=≈+×*(\[/]|[\d)\]}=]\s*-|log_?\{?2?\}?)$")
_ENDS_IN_WORKING = re.compile(r"[=≈:][^=≈:]*[-+×*/(][^=≈:]*[\d)\]}]$")
_ENDS_IN_NUMBER = re.compile(r"[=≈]\s*(-?\{?[\d.]+(?:/\d+\}?)?)$")
_TERMS_AND_RESULT = re.compile(
    r"([^=≈]{1,600})(?:[=≈][^=≈]*)*?[=≈]\s*(-?\d*\.?\d+)(?![\d/]|\.\d|\s*[-+×*])"
)
_WORD = re.compile(r"[^\W\d_]{2,}(?<!log)(?<!ln)\b(?![(_^])|:")
_ARGUMENTS = re.compile(r"(?<=[\w}\0∑])(?: ?[_^]\{[^{}]*\}|\([^()]*\))")
_DEEPEST_ARGUMENTS = 3
"""As in `Gain(D_{wind=weak}, f(x))`."""
_TERM = re.compile(r"- [\d./(){} ]+[×*][\d./(){} ]+")
_RULE = re.compile(r"[-=]{2,}(?:\s+[-=]+)+")
"""Under the header of a table that is lined up with spaces."""
_LOOK_AHEAD = 6
"""Lines in which a bracket that was left open may close."""
_LONGEST_CONTINUED = 20_000
"""Characters. Each line that is joined copies those before it."""


def blocks_of(language: str | None, text: Traced) -> Iterator[Block]:
    """`language` is that of a verbatim block, and None for prose."""
    if language is None or language in FORMULA_LANGUAGES:
        text = with_cells_marked(with_tabulars_as_rows(wiki_as_markdown(text)))
        yield from _text_blocks(as_plain_text(text), has_headings=True)
        return
    if language == "mermaid":
        text = nodes_in(text)
    elif is_program(language, text.text):
        lines = [Line(line.stripped()) for line in plain(text).lines()]
        yield from (b for b in with_aligned_grids(lines, is_code=True) if not isinstance(b, Line))
        yield from column_grids(text)
        text = remarks_in(text)
    else:
        text = as_session(text)
        text = text.edited(crosstab_edits(text.text))
    for part, is_uncounted in parts_of(text):
        for block in _text_blocks(repaired(plain(with_cells_marked(part))), has_headings=False):
            yield (
                replace(block, is_uncounted=True)
                if is_uncounted and isinstance(block, Line)
                else block
            )


def _text_blocks(text: Traced, *, has_headings: bool) -> Iterator[Block]:
    for is_row, run in groupby(text.lines(), lambda line: CELL in line.text):
        if is_row:
            yield from grid_of(list(run))
        else:
            found = (_line(line.stripped(), has_headings) for line in run)
            lines = (
                line for line in found if line.text.text and not _RULE.fullmatch(line.text.text)
            )
            yield from with_aligned_grids(list(continued(_with_items_added(list(lines)))))


def _line(text: Traced, has_headings: bool) -> Line:
    if has_headings and (marks := _HEADING.match(text.text)):
        return Line(text[marks.end() :].stripped("# \u2003"), len(marks[1]))
    return Line(text)


def _with_items_added(lines: list[Line]) -> list[Line]:
    """Weighted terms as the items of a list, with their sum below: the dashes are no signs."""
    for end, line in enumerate(lines):
        start = end
        while line.text.text[0] in "=≈" and start and _TERM.fullmatch(lines[start - 1].text.text):
            start -= 1
        if end - start > 1 and (not start or lines[start - 1].text.text.endswith(":")):
            terms = Traced.joined((item.text[2:] for item in lines[start:end]), " + ")
            lines[start:end] = [Line(terms), *[Line(terms[:0])] * (end - start - 1)]
    return [line for line in lines if line.text.text]


def continued(lines: Iterable[Line]) -> Iterator[Line]:
    held: Line | None = None
    lines = list(lines)
    for index, line in enumerate(lines):
        if held and (rest := _continuation(held, line, lines[index + 1 : index + _LOOK_AHEAD])):
            held = Line(Traced.joined([held.text, rest], " "), held.heading)
            continue
        if held:
            yield held
        held = line
    if held:
        yield held


def _continuation(above: Line, line: Line, below: Sequence[Line]) -> Traced | None:
    """The line, if it carries on the formula above it."""
    padding = _PADDING.match(line.text.text)
    rest = line.text[padding.end() :] if padding else line.text
    before, text = above.text.text, rest.text
    if line.heading or len(before) > _LONGEST_CONTINUED:
        return None
    if _OPENS_WITH_RELATION.match(text):
        # A lone sign under bare numbers follows the last row of a matrix.
        if len(text) == 1 and re.fullmatch(r"[-\d.\s]+", before):
            return None
        # Some repeat the sign on both sides of the break.
        return rest[int(before.endswith(("=", "≈"))) :]
    first_step = re.split("[=≈]", _without_arguments(text[:600]))[0]
    if above.heading or _WORD.search(first_step) or not re.search(r"[\d(]", first_step):
        return None
    if _LEFT_OPEN.search(before[-20:]) and re.search("[=≈]", before):
        return rest[int(before[-1] == text[0] == "+") :]
    # What follows a definition is its use, and no further term of it.
    if not _OPENS_WITH_SIGN.match(text) or "∑" in _without_arguments(before[-600:]).split("=")[-1]:
        return None
    number = _ENDS_IN_NUMBER.search(before[-40:])
    # In a list whose items are whole workings, the next dash starts the next item.
    is_item = before.startswith("- ") and text.startswith("- ") and before[2:3].isdigit()
    if number and not is_item and _is_first_term(number[1], text, below):
        return rest
    is_result = number and rest.text == line.text.text
    is_working = _ENDS_IN_WORKING.search(_without_arguments(before[-600:]))
    return rest if is_working and not (is_result or _is_an_item(text)) else None


def _is_an_item(text: str) -> bool:
    """After its dash comes a working that gives its result with no help from the line above."""
    found = _TERMS_AND_RESULT.match(text, 2) if text.startswith("- ") else None
    if not found or not re.search(r"\d\)? ?[-+×*/]", found[1]):
        return False
    places = len(found[2].partition(".")[2])
    return places > 1 and abs(_value(found[1]) - float(found[2])) < 2 * 10.0**-places


def _is_first_term(number: str, text: str, below: Sequence[Line]) -> bool:
    """Under `Gain = 0.94`, a line `- 0.69 = 0.25` goes on, and `- 0.5 × 0.8 = 0.4` is an item."""
    for line in below:
        if not _OPENS_WITH_SIGN.match(line.text.text) and line.text.text[0] not in "=≈":
            break
        text += " " + line.text.text
    if not (found := _TERMS_AND_RESULT.match(text)):
        return False
    terms, result = found[1], float(found[2])
    joined, *apart = (abs(_value(form) - result) for form in (number + terms, terms, terms[1:]))
    return not isnan(joined) and not any(distance <= joined for distance in apart)


def _value(formula: str) -> float:
    try:
        return roughly(parse_chain(formula)[0])
    except (InputError, LimitError):
        return nan


def _without_arguments(formula: str) -> str:
    """The words and relations in `H(play | wind = weak)` or `D_{wind=weak}` are part of a name."""
    for _ in range(_DEEPEST_ARGUMENTS):
        formula = _ARGUMENTS.sub("\0", formula)
    return formula.replace("\0", "()")
