"""A document as Markdown that GitHub renders."""

import re
from collections.abc import Iterator

from verify.reports import escaping
from verify.reports.derivation.blocks import (
    Beside,
    Block,
    Bullets,
    Code,
    Equations,
    Formula,
    Handout,
    Line,
    Listing,
    Paragraph,
    Plot,
    Section,
    Strong,
    Tabular,
    TreeFigure,
)
from verify.reports.derivation.graphs import mermaid, outline
from verify.reports.derivation.plot_text import text_plot
from verify.reports.derivation.prose import Prose
from verify.reports.formulas import boxes, latex, plain
from verify.reports.formulas.pages import MathBudget

_FORMULA_WIDTH = 84


def markdown(document: Handout) -> str:
    whole = Section(document.title, document.blocks)
    return "\n\n".join(_Page(Prose(document.lang)).blocks(whole, 1)) + "\n"


class _Page:
    def __init__(self, words: Prose) -> None:
        self._words, self._budget, self._is_spent = words, MathBudget(), False

    def blocks(self, block: Block, level: int) -> Iterator[str]:
        match block:
            case Section():
                yield f"{'#' * level} {_line(block.title)}"
                for inner in block.blocks:
                    yield from self.blocks(inner, level + 1)
            case Beside():
                for inner in (*block.left, *block.right):
                    yield from self.blocks(inner, level)
            case Paragraph():
                yield "> " * block.aside + _line(block.line)
            case Bullets():
                items = enumerate(map(_line, block.items), 1)
                yield "\n".join(
                    f"{n}. {item}" if block.numbered else f"- {item}" for n, item in items
                )
            case Listing():
                yield _fenced("text", "\n".join(map(escaping.one_line, block.lines)))
            case Equations():
                yield from self._equations(block)
            case Tabular():
                yield _table(block)
            case Plot(restates=False):
                yield from self.blocks(Listing(tuple(text_plot(block))), level)
            case TreeFigure():
                if graph := mermaid(block.picture, self._words):
                    yield _fenced("mermaid", graph)
                else:
                    yield "> " + self._words.text("too large to draw")
                    yield _fenced("text", outline(block.picture, self._words))

    def _equations(self, block: Equations) -> Iterator[str]:
        math = aligned(block, "aligned", _FORMULA_WIDTH, web=True)
        if not self._is_spent and self._budget.takes(math):
            yield _fenced("math", math)
            return
        if not self._is_spent:
            yield "> " + self._words.text("plain from here")
        self._is_spent, lines = True, []
        for chain in block.chains:
            lines.append(chain.math)
            lines += [chain.name + boxes.EQUALS + chain.closed] if chain.closed else []
        yield "\n".join(f"- {escaping.markdown(plain(line))}" for line in lines)


def aligned(block: Equations, environment: str, width: float, web: bool) -> str:
    lines = []
    for name, relation, rest, _ in block.rows(width):
        right = latex(relation + rest, web) if relation else r"\qquad {}" + latex(rest, web)
        lines.append(f"{latex(name, web)} &{right}".lstrip())
    return f"\\begin{{{environment}}}\n" + " \\\\\n".join(lines) + f"\n\\end{{{environment}}}"


def _fenced(language: str, text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def _line(line: Line) -> str:
    # Neighbouring texts are escaped together, as two harmless halves can make markup.
    written, text = "", ""
    for span in line:
        if isinstance(span, str | Formula):
            text += span if isinstance(span, str) else plain(span.math)
            continue
        written, text = written + escaping.markdown(text), ""
        written += escaping.markdown_code(span.text) if isinstance(span, Code) else _strong(span)
    return written + escaping.markdown(text)


def _strong(span: Strong) -> str:
    # Asterisks do not work next to punctuation or spaces.
    text = escaping.markdown(span.text)
    return f"**{text}**" if span.text[:1].isalnum() and span.text[-1].isalnum() else text


def _table(grid: Tabular) -> str:
    rule = ["---:" if side == "r" else "---" for side in grid.align]
    rows = [list(map(_line, row)) for row in (grid.head, *grid.rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (rows[0], rule, *rows[1:]))
