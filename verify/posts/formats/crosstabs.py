"""A crosstab as pandas prints it: the classes, the name of the rows alone on a line, the counts."""

import re
from collections.abc import Iterator

from verify.formulas.parsing_trace import Edit
from verify.posts.formats.blocks import CELL

_CROSSTAB = re.compile(
    r"(?m)^ *\w\S{0,40}(?P<classes>(?: +\S{1,40}){2,9}) *\n(?P<name> *\w\S{0,40} *\n)"
    r"(?P<rows>(?:[^\n]{1,60} \d{1,9} *(?:\n|\Z)){2,})"
)
_SPACES = re.compile(" +")


def crosstab_edits(text: str) -> Iterator[Edit]:
    """They mark its cells."""
    for found in _CROSSTAB.finditer(text):
        width = len(found["classes"].split())
        row = re.compile(rf"(?m)^ *\S.*?((?: +\d+){{{width}}}) *$")
        rows = list(row.finditer(text, *found.span("rows")))
        if len(rows) < len(found["rows"].splitlines()):
            continue
        yield found.start(), found.start(), CELL
        yield from _separators(text, found.span("classes"))
        yield *found.span("name"), ""
        for counts in rows:
            yield counts.start(), counts.start(), CELL
            yield from _separators(text, counts.span(1))


def _separators(text: str, span: tuple[int, int]) -> Iterator[Edit]:
    return ((*spaces.span(), CELL) for spaces in _SPACES.finditer(text, *span))
