"""MediaWiki's tables and headings, rewritten as Markdown."""

import re
from collections.abc import Iterator

from verify.formulas.parsing_trace import Edit, Traced
from verify.posts.formats.blocks import CELL

_TABLE = re.compile(r"^\{\|.*(?>(?:\n(?!\|\}|\{\|).*)*)\n\|\}", re.MULTILINE)
"""Atomic, as Python before 3.11.5 gets a possessive repeat wrong around a lookahead."""
_STYLE = r"""(?: *[a-z]+ ?= ?(?:"[^"\n]*"|[\w#]++))+ *\|(?!\|)"""
_MARK = re.compile(
    rf"(?P<row>^\{{\|.*|\n\|-.*|\n\|\}})|(?P<caption>\n\|\+.*)"
    rf"|(?P<cell>(?:\n[|!]|\|\||!!)(?:{_STYLE})?)|\n",
    re.MULTILINE,
)
_HEADING = re.compile(r"^(={2,6})(?!=)[^=\n].{0,200}?(?<!=)(\1) *$", re.MULTILINE)


def wiki_as_markdown(source: Traced) -> Traced:
    source = source.edited(_table_edits(source.text))
    return source.edited(_heading_edits(source.text))


def _table_edits(text: str) -> Iterator[Edit]:
    for table in _TABLE.finditer(text):
        is_row_open = False
        for mark in _MARK.finditer(text, *table.span()):
            if mark["cell"]:
                yield *mark.span(), CELL if is_row_open else "\n" + CELL
            else:
                yield *mark.span(), " "
            is_row_open = bool(mark["cell"]) or (is_row_open and not mark["row"])


def _heading_edits(text: str) -> Iterator[Edit]:
    for found in _HEADING.finditer(text):
        yield *found.span(1), "#" * len(found[1]) + " "
        yield *found.span(2), ""
