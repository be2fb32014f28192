"""The look of a formula, apart from any markup language."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from wcwidth import wcswidth


@dataclass(frozen=True)
class Atom:
    kind: Literal["number", "variable", "word", "text", "sign"]
    """A variable is italic, a word is an upright name of ours, and text is the user's."""
    text: str


@dataclass(frozen=True)
class Stacked:
    top: "Math"
    bottom: "Math"


@dataclass(frozen=True)
class Scripts:
    base: "Math"
    below: "Math" = ()
    above: "Math" = ()


@dataclass(frozen=True)
class Tilde:
    letter: str


@dataclass(frozen=True)
class Radical:
    inner: "Math"


@dataclass(frozen=True)
class Brackets:
    inner: "Math"
    plain_only: bool = False
    """Typeset math is clear without them, as around a logarithm's fraction."""


Box: TypeAlias = Atom | Stacked | Scripts | Tilde | Radical | Brackets
Math: TypeAlias = tuple[Box, ...]


def number(text: str) -> Math:
    return (Atom("number", text),)


def variable(letter: str) -> Math:
    return (Atom("variable", letter),)


def word(name: str) -> Math:
    return (Atom("word", name),)


def text(typed: str) -> Math:
    return (Atom("text", typed),)


def sign(symbol: str) -> Math:
    return (Atom("sign", symbol),)


PLUS, MINUS, TIMES, EQUALS, ABOUT, COMMA = map(sign, "+−×=≈,")
NEGATIVE, NEARLY = sign("negative"), sign("nearly")
"""A minus and a ≈ with nothing on their left."""
BESIDE = sign("beside")
"""Multiplication that typeset math leaves unwritten."""
OPEN, CLOSE = sign("open"), sign("close")
"""Tall brackets whose partners are on other lines."""


def indexed(letter: str, index: int | Math) -> Math:
    return (Scripts(variable(letter), number(str(index)) if isinstance(index, int) else index),)


def joined(separator: Math, parts: Iterable[Math]) -> Math:
    return tuple(box for part in parts for box in (*separator, *part))[len(separator) :]


def call(name: Math, *arguments: Math) -> Math:
    return (*name, Brackets(joined(COMMA, arguments)))


def width(math: Math) -> float:
    """Roughly how many digits wide the typeset formula is."""
    return sum(map(_width, math))


def _width(box: Box) -> float:
    match box:
        case Atom("sign", symbol):
            return {"beside": 0.4, "negative": 1.6, ",": 1}.get(symbol, 2.5)
        case Atom("variable"):
            return 1.6
        case Atom():
            return max(len(box.text), wcswidth(box.text))
        case Stacked():
            return max(width(box.top), width(box.bottom)) + 0.5
        case Scripts():
            return width(box.base) + 0.8 * max(width(box.below), width(box.above))
        case Radical():
            return width(box.inner) + 2
        case Brackets():
            return width(box.inner) + (
                0.4 if box.plain_only else 2.6 if is_tall(box.inner) else 1.6
            )
    return 1.6


def is_tall(math: Math) -> bool:
    return any(
        isinstance(box, Stacked)
        or (isinstance(box, Brackets | Radical) and is_tall(box.inner))
        or (isinstance(box, Scripts) and (is_tall(box.base) or box.base == sign("Σ")))
        for box in math
    )


def wrapped(math: Math, limit: float) -> list[Math]:
    """Lines of about `limit` digits, each after the first starting with a plus or a minus."""
    terms: list[Math] = [()]
    for box in _opened(math, limit):
        if terms[-1] and (box,) in (PLUS, MINUS):
            terms.append(())
        terms[-1] += (box,)
    lines = [terms[0]]
    for term in terms[1:]:
        if width(lines[-1] + term) > limit:
            lines.append(())
        lines[-1] += term
    return lines


def _opened(math: Math, limit: float) -> Iterable[Box]:
    """The boxes, with the long brackets of a long formula taken apart so that lines can break."""
    too_long = width(math) > limit
    for box in math:
        if too_long and isinstance(box, Brackets) and width(box.inner) > limit * 0.6:
            yield from (*OPEN, *_opened(box.inner, limit), *CLOSE)
        elif isinstance(box, Stacked) and width(box.top) > limit:
            yield Stacked(number("1"), box.bottom)
            yield from (*TIMES, *OPEN, *_opened(box.top, limit), *CLOSE)
        elif isinstance(box, Radical) and width(box.inner) > limit:
            yield from (*OPEN, *_opened(box.inner, limit))
            yield Scripts(CLOSE, above=(Stacked(number("1"), number("2")),))
        else:
            yield box
