"""A table that a program gives column by column: `{"wind": ["weak", …], …}`, `x = [1, 2, …]`."""

import re
from collections.abc import Iterator
from itertools import groupby

from verify.formulas.parsing_trace import Traced
from verify.posts.formats.blocks import Grid

_ITEM = re.compile(r"""'([^'\n]{1,40})'|"([^"\n]{1,40})"|(-?\d[\d.]{0,20}|(?i:true|false))""")
_COLUMN = re.compile(
    r"""(?:['"]([^'"\n]{1,40})['"]\s*:|(?<![\w.])(\w{1,40}) *(?:=|<-))\s*"""
    rf"(?:[\w.]{{1,20}}\(\[?|\[)\s*((?:(?:{_ITEM.pattern})\s*,\s*){{4,500}}+(?:{_ITEM.pattern})?)\s*[\])]"
)


def column_grids(program: Traced) -> Iterator[Grid]:
    """Lists of one length that follow one another, turned into rows under their names."""
    columns = []
    for found in _COLUMN.finditer(program.text):
        items = _ITEM.finditer(program.text, *found.span(3))
        cells = [program[slice(*item.span(item.lastindex or 0))] for item in items]
        columns.append([program[slice(*found.span(1 if found[1] else 2))], *cells])
    for _, run in groupby(columns, len):
        if len(alike := list(run)) > 1:
            yield Grid(tuple(zip(*alike, strict=True)))
