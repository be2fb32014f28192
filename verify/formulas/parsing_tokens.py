"""The words of a formula in plain text: numbers, functions, symbols, signs and brackets."""

import re
from collections.abc import Iterator
from typing import NamedTuple

NUMBER = r"(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_SCRIPT = r"(?:\ ?[_^](?:\ ?\{(?:[^{}\n]|\{[^{}\n]{0,40}\}){0,60}\}|[-+*]|~?[A-Za-z0-9]+|[^\W_]+))"
_LATIN = r"A-Za-zÀ-ÖØ-öø-ɏͰ-ϿЀ-ӿ"
_WORD = rf"(?:~?[{_LATIN}][{_LATIN}0-9\u0303]*'?|[^\W\d_{_LATIN}]+|[∑∏])"
_TOKEN = re.compile(
    rf"""\s*(?:
    (?P<NUMBER>{NUMBER}(?:\ ?%)?)
  | (?P<LOG>(?:(?:math|np|numpy)\.)?(?i:log|ln|lg|lb|ld)(?![a-df-z]))
  | (?P<ROOT>(?:√|(?:(?:math|np|numpy)\.)?sqrt(?:\[2\])?)(?=\ ?(?:[({{]|[\d.]++(?!\ ?/))))
  | (?P<TIMES>×|\*(?!\*)|[xX](?=\s*[\d(\[{{]|\s+log|\s+-)|[xX](?=log))
  | (?P<NAME>{_WORD}{_SCRIPT}{{0,5}}|\|~?[^\W\d][^|=\n]{{0,24}}\|)
  | (?P<RELATION>≈|~=|=~|==?|~(?=\s*[\d.]))
  | (?P<POWER>\^|\*\*) | (?P<PLUS>\+) | (?P<MINUS>-) | (?P<OVER>/)
  | (?P<OPEN>[(\[{{]) | (?P<CLOSE>[)\]}}]) | (?P<COMMA>,) | (?P<OTHER>\S)
    )""",
    re.VERBOSE,
)
_BASE = re.compile(
    r"\ ?_\ ?(?:\{\ *(\d{1,3}|e)\ *\}|(10(?![\d./])|\d|e))"
    r"|\ ?(10|2|e)(?=\ *[(\[{^]|\ +[\d.])|(2)(?=[\d.])|([3-9])(?=\()"
)
_BRACKET = re.compile(r"[()\[\]\n]")
_ARITHMETIC = re.compile(r"log|[×*]")
_ONLY_NUMBERS = re.compile(r"[-+\d.(){}\[\] ^]*[/.^][-+\d./(){}\[\] ^]*")
_EQUATION = re.compile(r"[=≈] *-?\d*[./]\d")
_SIGN = re.compile(r"\s*[=≈+*×/:-]")
_LONGEST_ARGUMENTS = 240
CONJUNCTIONS = frozenset(("and", "but", "while", "so", "or", "和", "与", "而"))


class Token(NamedTuple):
    kind: str
    start: int
    end: int
    base: str = ""
    """A logarithm's base as written."""


def tokens(text: str) -> Iterator[Token]:
    """A name takes its scripts and its bracketed arguments with it."""
    at = 0
    while found := _TOKEN.match(text, at):
        kind = found.lastgroup or ""
        at, base = found.end(), ""
        if kind == "LOG" and (written := _BASE.match(text, at)):
            at, base = written.end(), written[written.lastindex or 0]
        elif kind == "NAME" and found[kind][0] not in "∑∏":
            at = _past_arguments(text, found.start(kind), at)
        yield Token(kind, found.start(kind), at, base)


def _past_arguments(text: str, name_start: int, at: int) -> int:
    start = at + text.startswith(" ", at)
    if not text.startswith(("(", "["), start) or text[name_start:at] in CONJUNCTIONS:
        return at
    depth = 0
    for found in _BRACKET.finditer(text, start, start + _LONGEST_ARGUMENTS):
        if found[0] == "\n":
            break
        depth += 1 if found[0] in "([" else -1
        if depth == 0:
            inside = text[start : found.end()]
            is_word = at - name_start > 1 or not text[name_start].isascii()
            if _ARITHMETIC.search(inside) or (is_word and _ONLY_NUMBERS.fullmatch(inside)):
                return at
            # In `best (gain = 0.3)` the bracket is an aside; in `H(D|a=1) = 0.3` it is not.
            is_operand = _SIGN.match(text, found.end()) or text[
                max(name_start - 3, 0) : name_start
            ].rstrip().endswith(tuple("=+-×*})"))
            return found.end() if is_operand or not _EQUATION.search(inside) else at
    return at
