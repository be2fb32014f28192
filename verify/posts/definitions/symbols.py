"""The grammar of a formula in symbols. Whatever it does not know makes the whole unreadable."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, TypeAlias

from verify.formulas.parsing_tex import GAP

NAMES = {
    "ratio": r"(?i:(?:info(?:rmation)?[ _]?)?gain[ _]?(?:ratio|rate))"
    r"|I?GR|(?:g|Gain)_\{?[Rr]\}?(?![a-z])|(?:信息)?增益[率比]",
    "split": r"(?i:split[ _]?(?:info(?:rmation)?|entropy)|intrinsic[ _]?(?:value|info(?:rmation)?))"
    r"|IV|SI|分裂信息|固有值",
    "gini": r"(?i:gini(?:[ _]?(?:index|impurity|split))?)|基尼(?:指数|系数|值|不纯度)",
    "gain": r"(?i:(?:info(?:rmation)?[ _]?)?gain)|IG|g(?= ?\()|信息增益",
    "entropy": r"(?i:entrop(?:y|ie|[ií]a)|ent|info)|H|[EI](?= ?\(|_)|(?:信息|条件)?熵",
}
_SCRIPT = (
    r" ?[_^] ?(?:\{(?:[^{}]|\{[^{}]*\}){0,60}\}|(?:yes|no|pos|neg|left|right)\b|[^\W_]'?|[-+⊕⊖])"
)
_ARGUMENTS = r"\((?:[^()]|\([^()]*\)){1,60}\)"
NAME = re.compile(
    "(?:" + "|".join(f"(?P<{family}>{pattern})" for family, pattern in NAMES.items()) + ")"
    rf"(?P<scripts>(?:{_SCRIPT}){{0,2}})(?P<arguments> ?{_ARGUMENTS})?"
)
_SUM = re.compile(rf"(?:[∑Σ]|(?i:sum)(?![a-z]))((?:{_SCRIPT}){{0,2}})")
_LOG = re.compile(r"(?i:log|ln)(?: ?\{?_ ?\{? ?(\d+|[eb]) ?\}?|(2|10))?(?:\^(?=\{))?")
_NUMBER = re.compile(r"\d{1,3}(?:\.\d{1,3})?(?![\d.])")
_SHARE = re.compile(r"(?:~|hat ?)?(?:Prob|Pr|[pPqρrγw])\u0303?")
_SIZE = re.compile(r"~?[ACDSTNnm]\u0303?")
_SIZE_IN_BARS = re.compile(rf"\| ?~?([A-Z])\u0303?([a-z]{{1,2}}|[12LR]|(?:{_SCRIPT}){{0,2}}) ?\|")
_SCRIPTS = re.compile(_SCRIPT)
_SQUARE = re.compile(r" ?\^ ?(?:2|\{ ?2 ?\})")
_CALL = re.compile(r"\((?![^()]*(?:[-+*×/] ?[^\s)]|log|∑))(?:[^()]|\([^()]*\)){1,30}\)")
"""`p(x)` is a share, and `p(1-p)` a product."""
_BOUND = re.compile(r"(?:forall|∀)? ?([a-z]'?) ?(?:= ?[01]|(?:∈|in |epsilon).*|≠ ?([a-z]'?))?")
_PRIME = re.compile(r"\^\{'\}|\^'|′")
_LETTER = re.compile(r"(?<![A-Za-z])[a-z]{1,2}'?(?![A-Za-z])")
_FIXED = (
    re.compile(r"(?i)[1+⊕l]|yes|pos(?:itive)?|left|true|是|正"),
    re.compile(r"(?i)[02\-⊖r]|no|neg(?:ative)?|right|false|否|反|负"),
)
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_DEEPEST = 30
"""Brackets. The parser recurses, and no definition has ten."""
_MOST_SUMS = 3
"""Over branches, classes and one more; each doubles the readings."""


class UnreadableError(Exception):
    pass


@dataclass(frozen=True)
class Variable:
    kind: Literal["share", "size", "measure"]
    letter: str
    """For a measure, the family of its name."""
    detail: str
    """Its scripts and arguments, without spaces and braces."""
    indices: tuple[str | int, ...]
    """The sums that it varies with; 0 or 1 for one of a pair, as in `p_+` and `p_-`."""
    within: tuple[str, ...] = field(compare=False)
    """The sums around it."""


@dataclass(frozen=True)
class Sigma:
    index: str
    bound: str
    other_than: str | None
    term: "Node"


@dataclass(frozen=True)
class Applied:
    sign: Literal["+", "×", "/", "^", "log"]
    operands: tuple["Node", ...]


Node: TypeAlias = Fraction | Variable | Sigma | Applied


def parse(text: str) -> tuple[Node, int]:
    """The formula that the text starts with, and its length."""
    parser = _Parser(_PRIME.sub(lambda prime: "'".ljust(len(prime[0])), text))
    formula = parser.expression()
    if len(parser.bases) > 1:
        raise UnreadableError
    return formula, parser.at


def _negated(node: Node) -> Node:
    return Applied("×", (Fraction(-1), node))


def _bare(text: str) -> str:
    return re.sub(r"[\s{}]", "", text)


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.at, self.depth = text, 0, 0
        self.sums: list[str] = []
        self.bases: set[str] = set()

    def _take(self, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
        found = self._see(pattern)
        self.at = found.end() if found else self.at
        return found

    def _see(self, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
        at = self.at
        while self.text.startswith(" ", at):
            at += 1
        return re.compile(pattern).match(self.text, at)

    def expression(self) -> Node:
        terms = [self._term()]
        while self._see("[-+]"):
            terms.append(self._term())
        return Applied("+", tuple(terms)) if terms[1:] else terms[0]

    def _term(self) -> Node:
        self.depth += 1
        if self.depth > _DEEPEST:
            raise UnreadableError
        sign = self._take("[-+]")
        node = self._factor()
        while True:
            if self._take("/"):
                node = Applied("/", (node, self._factor()))
            elif self._take(r"[×*]|\.(?= ?(?:log|[(\[{]|[A-Z]\w*\())") or self._opens_factor():
                is_negative = self._take("-")
                factor = self._factor()
                node = Applied("×", (node, _negated(factor) if is_negative else factor))
            else:
                self.depth -= 1
                return _negated(node) if sign and sign[0] == "-" else node

    def _opens_factor(self) -> bool:
        if self._see(
            r"(?i)(?:where|with|which|when|and|sum of|so|since|the)\b|\(\d\d?(?:[.-]\d+)?\) *$"
        ):
            return False
        return any(self._see(p) for p in (r"[(\[{|]", _SUM, _LOG, NAME, _SHARE, _SIZE))

    def _factor(self) -> Node:
        if found := self._take(_SUM):
            return self._sum(found[1])
        if found := self._take(_LOG):
            # One base throughout only changes the unit.
            self.bases.add(found[1] or found[2] or found[0][:3].lower().strip("({ "))
            is_bracketed = self._see(r"[(\[{]")
            argument = self._power()
            if not is_bracketed and self._take("/"):
                argument = Applied("/", (argument, self._power()))
            return Applied("log", (argument,))
        return self._power()

    def _sum(self, limits: str) -> Node:
        scripts = {s.strip()[0]: s.strip()[1:].strip("{} ") for s in _SCRIPTS.findall(limits)}
        lower = _BOUND.fullmatch(scripts.get("_", "i"))
        if not lower or len(self.sums) >= _MOST_SUMS:
            raise UnreadableError
        index, other = lower[1], lower[2]
        if "_" not in scripts:
            index = self._unstated_index()
        if index in self.sums and other:
            index, other = other, index
        if index in self.sums:
            raise UnreadableError
        # One sign may stand for two sums, as in `∑_{i≠j}`.
        added = [other, index] if other and other not in self.sums else [index]
        self.sums += added
        node: Node = Sigma(index, _bare(scripts.get("^", "")), other, self._term())
        del self.sums[-len(added) :]
        return Sigma(added[0], "", None, node) if added[1:] else node

    def _unstated_index(self) -> str:
        ahead = re.finditer(r"[_^(] ?\{? ?([a-z])\b|\b[pPDS]([ijkv])\b", self.text[self.at :])
        letters = (found[1] or found[2] for found in ahead)
        return next((letter for letter in letters if letter not in self.sums), "?")

    def _power(self) -> Node:
        node = self._atom()
        if self._take(r"\^|\*\*"):
            return Applied("^", (node, self._atom()))
        return node

    def _atom(self) -> Node:
        if opening := self._take(r"[(\[{]"):
            node = self.expression()
            if not self._take(re.escape(_CLOSING[opening[0]])):
                raise UnreadableError
            return node
        if number := self._take(_NUMBER):
            return Fraction(number[0])
        if (name := self._see(NAME)) and (name["arguments"] or len(name[0]) > 1):
            self.at = name.end()
            family = next(family for family in NAMES if name[family])
            return self._symbol("measure", family, name["scripts"] + (name["arguments"] or ""))
        if size := self._take(_SIZE_IN_BARS):
            return self._symbol("size", size[1], size[2])
        letter = self._take(_SHARE) or self._take(_SIZE)
        if not letter:
            raise UnreadableError
        is_share = bool(_SHARE.fullmatch(letter[0]))
        name_ = re.sub("~|hat ?|\u0303", "", letter[0])
        detail, is_squared = self._detail(is_share)
        symbol = self._symbol(
            *(("share", name_[0].lower()) if is_share else ("size", name_)), detail
        )
        return Applied("^", (symbol, Fraction(2))) if is_squared else symbol

    def _detail(self, is_share: bool) -> tuple[str, bool]:
        """A letter's scripts and arguments. Typed plainly, `p_i` is `pi`."""
        detail, is_squared = "", False
        if (glued := self.text[self.at : self.at + 1]) and glued in (*self.sums, "1"):
            detail, self.at = glued, self.at + 1
        while True:
            if found := _SQUARE.match(self.text, self.at):
                is_squared = True
            elif found := _SCRIPTS.match(self.text, self.at):
                detail += found[0]
            elif is_share and not is_squared and (found := _CALL.match(self.text, self.at)):
                if detail and re.match(r"\( ?[pPq]", found[0]):
                    return detail, is_squared
                detail += found[0]
            else:
                return detail, is_squared
            self.at = found.end()

    def _symbol(
        self, kind: Literal["share", "size", "measure"], letter: str, detail: str
    ) -> Variable:
        words = _LETTER.findall(detail)
        letters = {part for word in words for part in re.findall("[a-z]'?", word)}
        if kind == "measure":
            letters |= set(re.findall(r"\b[DS]([a-z])\b", detail))
        indices: list[str | int] = [index for index in self.sums if index in letters]
        if not indices and "?" in self.sums and (kind == "share" or detail.strip()):
            indices = ["?"] if kind != "measure" else []
        elif not indices and not self.sums:
            tail = re.sub(r"^[_^(]|\)$", "", _bare(detail))
            tail = re.sub(r"^~?[DS][_^]?", "", tail) if kind == "measure" else tail
            is_argument = kind != "measure" or re.search(r"\(~?[DS]", _bare(detail))
            indices = [n for n, word in enumerate(_FIXED) if is_argument and word.fullmatch(tail)]
        if re.search(f"[{GAP}∑×]|log", detail):
            raise UnreadableError
        return Variable(kind, letter, _bare(detail), tuple(indices), tuple(self.sums))
