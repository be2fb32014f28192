"""A document apart from its format. Every `str` in it is plain text, which the writers escape."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

from wcwidth import wcswidth

from verify.derivation.picture import Picture
from verify.reports.escaping import one_line
from verify.reports.formulas import Equation, Math, boxes, plain


@dataclass(frozen=True)
class Formula:
    math: Math


@dataclass(frozen=True)
class Strong:
    text: str


@dataclass(frozen=True)
class Code:
    text: str


Span: TypeAlias = str | Formula | Strong | Code
Line: TypeAlias = tuple[Span, ...]


@dataclass(frozen=True)
class Paragraph:
    line: Line
    aside: bool = False
    """It is about the document, such as what was left out, and not about the tree."""


@dataclass(frozen=True)
class Bullets:
    items: tuple[Line, ...]
    numbered: bool = False


@dataclass(frozen=True)
class Listing:
    """Lines in a font of fixed width, with their spaces kept."""

    lines: tuple[str, ...]


class EquationRow(NamedTuple):
    """A row without a name goes on with the chain above; one without a relation, with the step."""

    name: Math
    relation: Math
    rest: Math
    exact_form: bool = False


@dataclass(frozen=True)
class Equations:
    chains: tuple[Equation, ...]

    def rows(self, limit: float) -> Iterator[EquationRow]:
        """Lines about `limit` digits wide, to be aligned at their relations."""
        room = max(limit - max(boxes.width(chain.name) for chain in self.chains), limit * 0.4)
        for chain in self.chains:
            yield from _rows(chain.name, chain.steps, room)
            if chain.closed:
                rows = _rows(chain.name, ((boxes.EQUALS, chain.closed),), room)
                yield from (row._replace(exact_form=True) for row in rows)


def _rows(name: Math, steps: tuple[tuple[Math, Math], ...], room: float) -> list[EquationRow]:
    if len(steps) > 1:  # the result stays on the line of the step before it
        *earlier, (relation, step), (last, result) = steps
        steps = (*earlier, (relation, step + last + result))
    rows: list[EquationRow] = []
    for relation, step in steps:
        longer = rows[-1].rest + relation + step if rows else ()
        if rows and boxes.width(longer) <= room:
            rows[-1] = rows[-1]._replace(rest=longer)
            continue
        first, *others = boxes.wrapped(step, room)
        rows.append(EquationRow(() if rows else name, relation, first))
        rows += (EquationRow((), (), line) for line in others)
    return rows


@dataclass(frozen=True)
class Tabular:
    head: tuple[Line, ...]
    rows: tuple[tuple[Line, ...], ...]
    align: str
    """`l` or `r` for each column."""
    marked: frozenset[int] = frozenset()
    """The rows to draw the eye to."""

    @property
    def widths(self) -> list[float]:
        """Of the columns in digits, with the space between them."""
        columns = zip(self.head, *self.rows, strict=True)
        return [max(map(width, column)) + 2.4 for column in columns]


@dataclass(frozen=True)
class TreeFigure:
    picture: Picture


@dataclass(frozen=True)
class Plot:
    x_name: str
    y_name: str
    dots: tuple[tuple[Fraction, Fraction], ...]
    line: tuple[tuple[Fraction, Fraction], ...]
    marked: tuple[tuple[Fraction, Fraction], str] | None = None
    """A point to draw the eye to, with its label."""
    from_zero: bool = False
    restates: bool = False
    """It only draws the table before it, so formats that plot in characters leave it out."""


@dataclass(frozen=True)
class Section:
    title: Line
    blocks: tuple["Block", ...]
    foldable: bool = False
    anchor: int | None = None
    """The node that it is about."""
    tone: Literal["plain", "boxed", "small"] = "plain"
    """A box is for what a reader looks for first, and small print for what comes last."""


@dataclass(frozen=True)
class Beside:
    """Two runs of blocks, side by side where the format and the width allow, or else in turn."""

    left: tuple["Block", ...]
    right: tuple["Block", ...]


Block: TypeAlias = (
    Paragraph | Bullets | Listing | Equations | Tabular | TreeFigure | Plot | Section | Beside
)


@dataclass(frozen=True)
class Handout:
    title: Line
    blocks: tuple[Block, ...]
    lang: str


def bare(line: Line) -> str:
    """The line as plain text."""
    return "".join(
        span
        if isinstance(span, str)
        else plain(span.math)
        if isinstance(span, Formula)
        else span.text
        for span in line
    )


def width(line: Line) -> float:
    """Roughly how many digits wide the typeset line is."""
    return sum(
        boxes.width(span.math) if isinstance(span, Formula) else wcswidth(one_line(bare((span,))))
        for span in line
    )


def cells(*contents: Span | Line) -> tuple[Line, ...]:
    return tuple(content if isinstance(content, tuple) else (content,) for content in contents)
