"""A document as plain text, for a terminal."""

import re
from collections.abc import Iterable, Iterator

from wcwidth import wcswidth

from verify.reports.derivation.blocks import (
    Beside,
    Block,
    Bullets,
    Equations,
    Handout,
    Line,
    Listing,
    Paragraph,
    Plot,
    Section,
    Tabular,
    TreeFigure,
    bare,
)
from verify.reports.derivation.graphs import outline
from verify.reports.derivation.plot_text import text_plot
from verify.reports.derivation.prose import Prose
from verify.reports.escaping import one_line
from verify.reports.formulas import Equation, boxes, plain

WIDTH = 80
_INDENT = "  "
_TERM = re.compile(r"(?= \+ | − (?![^()]*\)))")
"""Where a term starts, but not inside a difference such as (2 − 45/14)²."""


def text(document: Handout) -> str:
    """Headings stand out by the indent of what follows them, which saves a screen's lines."""
    whole = Section(document.title, document.blocks)
    return "\n".join(_lines(whole, Prose(document.lang), top=True)) + "\n"


def _lines(block: Block, words: Prose, top: bool = False) -> Iterator[str]:
    match block:
        case Section():
            yield _line(block.title)
            for inner in block.blocks:
                indent = "" if top and isinstance(inner, Section) else _INDENT
                yield from (indent + line for line in _lines(inner, words))
        case Beside():
            for inner in (*block.left, *block.right):
                yield from _lines(inner, words)
        case Paragraph():
            yield _line(block.line)
        case Bullets():
            for number, item in enumerate(block.items, 1):
                yield (f"{number}. " if block.numbered else "- ") + _line(item)
        case Listing():
            yield from block.lines
        case Equations():
            room = max(wcswidth(plain(chain.name)) for chain in block.chains)
            for chain in block.chains:
                yield from _chain(chain, room)
        case Tabular():
            yield from _table(block)
        case Plot(restates=False):
            yield from text_plot(block)
        case TreeFigure():
            yield from outline(block.picture, words).split("\n")


def _line(line: Line) -> str:
    return one_line(bare(line))


def _padded(cell: str, width: int, side: str = "l") -> str:
    padding = " " * (width - wcswidth(cell))
    return cell + padding if side == "l" else padding + cell


def _table(grid: Tabular) -> Iterator[str]:
    rows = [list(map(_line, row)) for row in (grid.head, *grid.rows)]
    widths = [max(map(wcswidth, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(map(_padded, row, widths, grid.align)).rstrip()


def _chain(chain: Equation, room: int) -> Iterator[str]:
    """Aligned at the first relation, unless that alone would make the chain run over a line."""
    name, steps = plain(chain.name), [plain(relation + step) for relation, step in chain.steps]
    length = len(_INDENT) + wcswidth("".join(steps))
    if room > WIDTH // 3 or length + wcswidth(name) <= WIDTH < length + room:
        room = wcswidth(name)
    yield from _wrapped(_padded(name, room), steps)
    if chain.closed:
        yield from _wrapped(_padded(name, room), [plain(boxes.EQUALS + chain.closed)])


def _wrapped(line: str, steps: Iterable[str]) -> Iterator[str]:
    """Lines break before a relation or, in a step too long for one, before a plus or a minus."""
    margin, limit = " " * min(wcswidth(line), WIDTH // 3), WIDTH - len(_INDENT)
    for number, step in enumerate(steps):
        if number and wcswidth(line + step) > limit:
            yield line
            line = margin
        first, *terms = _TERM.split(step)
        line += first
        for term in terms:
            if wcswidth(line + term) > limit:
                yield line
                line = margin + _INDENT
            line += term
    yield line
