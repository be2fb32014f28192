"""Each figure of a program's output, with the formula of the statement that prints it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from verify.formulas.parsing import Origin
from verify.formulas.parsing_trace import Traced
from verify.formulas.shapes import is_figure
from verify.formulas.syntax import Expr, Number
from verify.posts.formats.cells import Cell, Statement
from verify.posts.mentions.programs.scope import Scope
from verify.posts.mentions.programs.values import Text, Value, leaves

_NUMBER = re.compile(r"(?<![A-Za-z\d.])(-?)(\d{0,12}\.\d{0,24}(?:[eE]-\d\d?)?%?|\d+)(?<!\D\.)")
_DECIMAL = re.compile(r"\.\d")
_WORKING = re.compile(r"[\d)] ?[-+*/×<>] ?[\d(]")
_ANSWER = re.compile(
    r"(?:\S{1,12} ){0,2}[^\d<]{0,12}(?<!> )\d[\d.,()\[\] ]*(?:bits?)?|[-=]> [\d., ]+"
)
_MOST_LABELS = 60
"""Of the lines that one cell prints. Each is looked for in all its output."""


@dataclass(frozen=True, eq=False)
class Printout:
    number: Number
    at: int
    formula: Expr
    line: int
    """That of its statement."""
    cell: int
    slack: float
    """How far the program's own rounding may have moved it."""
    is_in_passing: bool
    """It stands in a comment with more words, which may as well speak of something else."""


class _Template(NamedTuple):
    """What a statement prints in one line: words, formulas, and None for what is not known."""

    parts: tuple[Expr | str | None, ...]
    statement: Statement
    is_echo: bool
    """No print asks for it. A console shows it, but a notebook only if it is the last."""
    slack: float

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(part for part in self.parts if isinstance(part, str))

    @property
    def has_formula(self) -> bool:
        return any(isinstance(part, Expr) and not is_figure(part) for part in self.parts)


def printouts_of(cells: Sequence[Cell], origin: Origin) -> Iterator[Printout]:
    scope = Scope()
    shown = [index for index, cell in enumerate(cells) if _shows_a_decimal(cell)]
    for index, cell in enumerate(cells[: shown[-1] + 1] if shown else ()):
        done = set()
        output = set(cell.output)
        for line, text in _pairs(cell, scope):
            is_in_passing = not (text in output or line.words or _is_an_answer(text.text))
            start = origin.locate(line.statement.code.origins[0]).line
            for formula, figure in _figures(line, text) or ():
                if (at := figure.origins[0]) not in done and not is_figure(formula):
                    done.add(at)
                    yield Printout(
                        origin.number(figure), at, formula, start, index, line.slack, is_in_passing
                    )


def _is_an_answer(remark: str) -> bool:
    """Its figures end it, after a word or two at most."""
    return len(remark) < 200 and bool(_ANSWER.fullmatch(remark))


def _shows_a_decimal(cell: Cell) -> bool:
    remarks = (line for own in cell.statements for line in (*own.beside, *own.below))
    return any(_DECIMAL.search(line.text) for line in (*cell.output, *remarks))


def _pairs(cell: Cell, scope: Scope) -> Iterator[tuple[_Template, Traced]]:
    printed: list[_Template] = []
    unanswered: list[_Template] = []
    unread = scope.unread_prints
    for statement in cell.statements:
        given = scope.read(statement.code.text)
        lines = [line for own in given for line in _lines(own.value, statement, scope.slack)]
        for remark in _figures_in(statement.beside) if len(lines) == 1 else ():
            yield _without_words(lines[0], remark), remark
        # Some consoles answer an assignment too.
        if cell.is_prompted or not any(own.is_assigned for own in given):
            printed += lines
            unanswered += lines
            if below := _figures_in(statement.below):
                yield from _in_turn(unanswered, below) or _in_turn(lines, below[:1])
                unanswered = []
    last = cell.statements[-1] if cell.statements else None
    in_notebook = [line for line in printed if not line.is_echo or line.statement is last]
    in_turn = _in_turn(in_notebook, cell.output) or _in_turn(printed, cell.output)
    is_all = in_turn and unread == scope.unread_prints
    yield from in_turn if is_all else _by_words(in_notebook, cell.output)


def _figures_in(remarks: Sequence[Traced]) -> list[Traced]:
    """A comment with a working of its own is read as that."""
    return [r for r in remarks if _DECIMAL.search(r.text) and not _WORKING.search(r.text)]


def _without_words(line: _Template, remark: Traced) -> _Template:
    """A comment may give the figures alone."""
    if _figures(line, remark):
        return line
    return line._replace(parts=tuple(part for part in line.parts if not isinstance(part, str)))


def _lines(value: Value, statement: Statement, slack: float) -> Iterator[_Template]:
    rows: list[list[Expr | str | None]] = [[]]
    for leaf in leaves(value):
        for index, row in enumerate(leaf.split("\n") if isinstance(leaf, str) else [leaf]):
            rows += [[]] * bool(index)
            rows[-1] += row.split() if isinstance(row, str) else [row]
    is_echo = not isinstance(value, Text)
    return (_Template(tuple(row), statement, is_echo, slack) for row in rows if row)


def _in_turn(
    lines: Sequence[_Template], output: Sequence[Traced]
) -> list[tuple[_Template, Traced]]:
    """Where there are as many of each, or of those with figures."""
    with_decimals = [text for text in output if _DECIMAL.search(text.text)]
    for asked, shown in (lines, output), ([n for n in lines if n.has_formula], with_decimals):
        pairs = list(zip(asked, shown, strict=True)) if len(asked) == len(shown) else []
        if pairs and all(_figures(*pair) is not None for pair in pairs if pair[0].has_formula):
            return pairs
    return []


def _by_words(
    lines: Sequence[_Template], output: Sequence[Traced]
) -> Iterator[tuple[_Template, Traced]]:
    labels = dict.fromkeys(line.words for line in lines if line.has_formula and line.words)
    for words in islice(labels, _MOST_LABELS):
        alike = [line for line in lines if line.words == words]
        found = [
            t for t in output if t.text.startswith(words[0]) and _figures(alike[0], t) is not None
        ]
        yield from zip(alike, found, strict=True) if len(alike) == len(found) else ()


def _figures(line: _Template, text: Traced) -> list[tuple[Expr, Traced]] | None:
    """None unless the text has the line's words, and between them as many numbers as it prints."""
    found: list[tuple[Expr, Traced]] = []
    values: list[Expr | None] = []
    done = 0
    for part in (*line.parts, ""):
        if not isinstance(part, str):
            values.append(part)
            continue
        if (start := text.text.find(part, done) if part else len(text.text)) < 0:
            return None
        numbers = list(_NUMBER.finditer(text.text, done, start))
        if None not in values and len(numbers) != len(values):
            return None
        for value, number in zip(values, numbers, strict=False) if None not in values else ():
            if value and _DECIMAL.search(number[2]) and not number[1]:
                found.append((value, text[slice(*number.span(2))]))
        values, done = [], start + len(part)
    return found
