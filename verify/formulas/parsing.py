r"""One grammar for arithmetic in plain text and LaTeX. Nothing is ever evaluated here.

>>> [type(step).__name__ for step in parse_chain(r"Ent(D) = I(8,9) = 1 - \frac{1}{400} ≈ 0.998")]
['Name', 'Impurity', 'Sum', 'Number']
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from verify.errors import InputError, LimitError
from verify.formulas.parsing_tex import plain
from verify.formulas.parsing_tokens import NUMBER, Token, tokens
from verify.formulas.parsing_trace import Traced
from verify.formulas.syntax import (
    Base,
    Expr,
    Impurity,
    Log,
    Name,
    Negation,
    Number,
    Place,
    Power,
    Product,
    Quotient,
    Root,
    Sum,
)
from verify.wording import Message

if TYPE_CHECKING:
    from lark import Lark
    from lark import Token as Terminal

MAX_DIGITS = 100
"""In one number, counting the zeros that its exponent stands for."""
MAX_NESTING = 40
MAX_TOKENS = 4000
"""In one step of a chain."""

_WEIGHT_AFTER = re.compile(r"(?:\.\d{1,20}|(?<![\d.])0) ?\{\d{1,9}/\d{1,9}\}")
r"""Beside `0.722\frac{5}{7}`, a `1\frac{2}{7}` is a product too."""

_GRAMMAR = """
?start: sum
?sum: term addend*
?addend: _PLUS term | MINUS term -> negation
?term: product | MINUS term -> negation | _PLUS term
?product: factor
    | product _TIMES signed -> times
    | product factor -> times
    | product _OVER signed -> over
?signed: factor | MINUS signed -> negation
?factor: power | LOG factor -> log | ROOT factor -> root
?power: atom | atom _POWER signed -> raised
?atom: LEAF -> leaf | OPEN sum _CLOSE -> group
%declare LEAF LOG ROOT MINUS OPEN _PLUS _TIMES _OVER _POWER _CLOSE
"""
_IMPURITY = re.compile(
    r"(?i)(?P<name>i|e|h|b|ent|entropy|entropie|entrop[ií]a|info|information|gini|熵|信息熵)"
    r"(?:_\{?\w+\}?)? ?(?P<arguments>[(\[].*[)\]])"
)
_COUNT = rf" *[+-]?(\{{?{NUMBER}(?: */ *{NUMBER})?\}}?) *(?:\^?\{{?[+-]\}}?|[^\W\d]+)? *"
_COUNTS = re.compile(rf"{_COUNT}(?:[,;]{_COUNT})*")
_GROUP = re.compile(r"[(\[]([^()\[\]]+)[)\]]")
_RAISED_DIGITS = frozenset("⁰¹²³⁴⁵⁶⁷⁸⁹")
_ONE = Number("1", Fraction(1))
_BASES: dict[str, Base] = {"ln": "e", "lg": 10, "lb": 2, "ld": 2}


@dataclass(frozen=True)
class Origin:
    """The text that a `Traced` points into, and how its offsets become places."""

    text: str
    locate: Callable[[int], Place]

    def printed(self, part: Traced) -> str:
        return self.text[part.origins[0] : part.origins[-1] + 1]

    def number(self, part: Traced) -> Number:
        """An unsigned number, with or without a percent sign."""
        digits = part.stripped("% ")
        mantissa, _, exponent = digits.text.lower().partition("e")
        if len(digits.text) > MAX_DIGITS or len(mantissa) + abs(int(exponent or 0)) > MAX_DIGITS:
            raise LimitError(Message("formula.digits", limit=MAX_DIGITS))
        percent = part.text.endswith("%")
        places = len(mantissa.partition(".")[2]) - int(exponent or 0) + 2 * percent
        printed = self.printed(digits)
        return Number(
            digits.text if printed in _RAISED_DIGITS else printed,
            Fraction(digits.text) / (100 if percent else 1),
            places if places > 0 else None,
            percent,
            place=self.locate(digits.origins[0]),
        )


def parse_chain(text: str, locate: Callable[[int], Place] | None = None) -> tuple[Expr, ...]:
    """The steps of `a = b ≈ c`. `locate` turns an offset in `text` into a place."""
    origin = Origin(text, locate or (lambda offset: Place(1, offset + 1)))
    flat = plain(Traced.of(text)).stripped("$ \n\r")
    commas = (
        (token.start, token.end, ".")
        for token in tokens(flat.text)
        if token.kind == "COMMA"
        and re.fullmatch(r"\d,\d", flat.text[token.start - 1 : token.end + 1])
    )
    flat = flat.edited(commas)
    signs = [Token("", 0, 0), *(t for t in tokens(flat.text) if t.kind == "RELATION")]
    signs.append(Token("", len(flat.text), 0))
    return tuple(parse_step(flat[a.end : b.start], origin) for a, b in pairwise(signs))


def parse_step(step: Traced, origin: Origin) -> Expr:
    """One side of an equation, already in plain text."""
    from lark import Token as Terminal
    from lark import UnexpectedInput

    words = list(tokens(step.text))
    if len(words) > MAX_TOKENS:
        raise LimitError(Message("formula.length", limit=MAX_TOKENS))
    _check_brackets(step.text, words)
    if len(words) == 1 and words[0].kind == "NUMBER":
        return origin.number(step.stripped())
    parser = _parser().parse_interactive()
    try:
        for kind, value in _terminals(step, words, origin):
            terminal = Terminal(kind, "")
            terminal.value = value
            parser.feed_token(terminal)
        expr: Expr = parser.feed_token(Terminal("$END", ""))
    except UnexpectedInput:
        raise _unreadable(step.text) from None
    _check_depth(expr)
    return expr


def _unreadable(text: str) -> InputError:
    return InputError(Message("formula.unreadable", text=text.strip()[:80]))


def _check_brackets(text: str, words: Sequence[Token]) -> None:
    depth = 0
    for word in words:
        depth += (word.kind == "OPEN") - (word.kind == "CLOSE")
        if depth > MAX_NESTING:
            raise LimitError(Message("formula.depth", limit=MAX_NESTING))
    if depth:
        raise InputError(Message("formula.brackets", text=text.strip()[:80]))


def _check_depth(expr: Expr) -> None:
    level = [expr]
    for _ in range(MAX_NESTING + 1):
        level = [child for node in level for child in node.children()]
        if not level:
            return
    raise LimitError(Message("formula.depth", limit=MAX_NESTING))


def _terminals(step: Traced, words: Sequence[Token], origin: Origin) -> Iterator[tuple[str, Any]]:
    def kinds(start: int, count: int) -> str:
        return " ".join(word.kind for word in words[max(start, 0) : start + count])

    def number(index: int) -> Number:
        return origin.number(step[words[index].start : words[index].end])

    at = 0
    while at < len(words):
        word, used = words[at], 1
        part = step[word.start : word.end]
        place = origin.locate(part.origins[0])
        after_log = at > 0 and words[at - 1].kind == "LOG"
        if kinds(at, 2) == "NUMBER NUMBER":
            raise InputError(Message("formula.no sign", text=step.text.strip()[:80]))
        if after_log and kinds(at, 3) == "NUMBER OVER NUMBER":
            yield "LEAF", Quotient(number(at), number(at + 2), place=place)
            used = 3
        elif after_log and word.kind == "POWER":
            pass  # `\log_2^{x}` is a common way to raise the argument above the base.
        elif not after_log and _is_mixed_number(step.text, words[max(at - 1, 0) : at + 7], word):
            fraction = Quotient(number(at + 2), number(at + 4), place=number(at + 2).place)
            yield "LEAF", Sum((number(at), fraction), place=place)
            used = 6
        elif word.kind == "NUMBER":
            yield "LEAF", number(at)
        elif word.kind == "NAME":
            yield "LEAF", _impurity(part, origin) or Name(part.text, place=place)
        elif word.kind == "LOG":
            base = int(word.base) if word.base.isdigit() else word.base
            yield "LOG", (base or _BASES.get(part.text[-2:].lower()), place)
        elif word.kind in ("MINUS", "OPEN", "ROOT"):
            yield word.kind, place
        elif word.kind in ("PLUS", "TIMES", "OVER", "POWER", "CLOSE"):
            yield "_" + word.kind, None
        else:
            raise _unreadable(step.text)
        at += used


def _is_mixed_number(text: str, around: Sequence[Token], whole: Token) -> bool:
    r"""`4\frac{2}{3}` is a sum, unless it is the coefficient of a logarithm or an exponent."""
    found = re.compile(r"\d+ ?\{(\d{1,9})/(\d{1,9})\}(?!\^)").match(text, whole.start)
    if not found or int(found[1]) >= int(found[2]) or _WEIGHT_AFTER.search(text):
        return False
    return not any(word.kind in ("LOG", "POWER") for word in around)


def _impurity(call: Traced, origin: Origin) -> Impurity | None:
    found = _IMPURITY.fullmatch(call.text)
    if not found:
        return None
    arguments = call[found.start("arguments") :]
    if _GROUP.sub("", arguments.text).strip("()[], "):
        return None
    groups = []
    for group in _GROUP.finditer(arguments.text):
        if not _COUNTS.fullmatch(group[1]):
            return None
        counts = re.compile(_COUNT).finditer(arguments.text, *group.span(1))
        groups.append(tuple(parse_step(arguments[slice(*c.span(1))], origin) for c in counts))
    is_lone = [len(group) for group in groups] == [1]
    if is_lone and (found["name"] == "B" or (found["name"] == "H" and _is_share(groups[0][0]))):
        # Russell and Norvig's entropy of a Boolean variable that is true with this probability.
        groups = [(groups[0][0], Sum((_ONE, Negation(groups[0][0]))))]
    if not groups or min(map(len, groups)) < 2:
        return None
    measure = "gini" if found["name"].lower() == "gini" else "entropy"
    return Impurity(found["name"], measure, tuple(groups), place=origin.locate(call.origins[0]))  # type: ignore[arg-type]


def _is_share(argument: Expr) -> bool:
    return isinstance(argument, Quotient) or (
        isinstance(argument, Number) and 0 < argument.value < 1
    )


class _Builder:
    """The parser calls the method named after each rule."""

    def leaf(self, parts: tuple["Terminal"]) -> Any:
        return parts[0].value

    def sum(self, terms: list[Expr]) -> Expr:
        return Sum(tuple(terms), place=terms[0].place)

    def negation(self, parts: tuple["Terminal", Expr]) -> Expr:
        return Negation(parts[1], place=parts[0].value)

    def times(self, parts: tuple[Expr, Expr]) -> Expr:
        left, right = parts
        factors = left.factors if isinstance(left, Product) else (left,)
        return Product((*factors, right), place=left.place)

    def over(self, parts: tuple[Expr, Expr]) -> Expr:
        left, right = parts
        if isinstance(left, Product) and isinstance(last := left.factors[-1], Number):
            # The same value, with the 3/5 of `0.97 * 3/5` kept together as a fraction.
            fraction = Quotient(last, right, place=last.place)
            return replace(left, factors=(*left.factors[:-1], fraction))
        return Quotient(left, right, place=left.place)

    def raised(self, parts: list[Expr]) -> Expr:
        return Power(parts[0], parts[1], place=parts[0].place)

    def log(self, parts: tuple["Terminal", Expr]) -> Expr:
        base, place = parts[0].value
        return Log(parts[1], base, place=place)

    def root(self, parts: tuple["Terminal", Expr]) -> Expr:
        return Root(parts[1], place=parts[0].value)

    def group(self, parts: tuple["Terminal", Expr]) -> Expr:
        return parts[1]


@cache
def _parser() -> "Lark":
    from lark import Lark

    return Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_Builder())
