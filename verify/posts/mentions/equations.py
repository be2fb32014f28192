"""Finds each chain `name = a = b ≈ c` in a line of prose and formulas."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from verify.errors import InputError, LimitError
from verify.formulas.parsing import Origin, parse_step
from verify.formulas.parsing_tex import GAP
from verify.formulas.parsing_tokens import CONJUNCTIONS, tokens
from verify.formulas.parsing_trace import Traced
from verify.formulas.syntax import Expr, Name
from verify.posts.formats.blocks import IDEOGRAPH, PICTURE
from verify.posts.mentions.names import Caption, caption_of

_SIGNS = ("PLUS", "MINUS", "TIMES", "OVER", "POWER")
_FUNCTIONS = ("LOG", "ROOT")
_SYMBOL = re.compile(
    rf"(?!{IDEOGRAPH})\w$|[∑∏|~]|\w*? ?[_^]|[A-Za-z]+\d? ?[(\[]|[A-Za-z]\d$|.*[熵益率数] ?\("
)
_COUNTS_CALL = re.compile(r"\w+(?:_\{\w+\})? ?[(\[]+ *[+-]?[\d.{]")
_UNIT = re.compile(r"(?i)(?:bit|nat)s?\b|比特")
_CLAUSE_MARKS = frozenset(",;。!?:")
_COMPARISONS = frozenset("→<>≤≥≠、\"'")
_ROUGHLY = re.compile(r"[≈~] ?[({]*\d[)}]* ?/ ?[({]*\d\d?[)}]*")
_AMBIGUOUS = re.compile(r"log2\d{2,}(?![\d./])|\^ ?1/2")
"""`178log2178` is what is left of a fraction copied from a rendered page; `^1/2` is a root."""


@dataclass(frozen=True)
class Equation:
    start: int
    """Of its first step, or of the `=` after its name."""
    end: int
    caption: Caption
    steps: tuple[Expr, ...]
    """A step that cannot be read is a `Name`."""
    is_past_limit: bool = False
    follows_word: bool = False
    """No `=` or mark parts its first step from the word before, which may be a part of it."""


def equations_in(line: Traced, origin: Origin) -> Iterator[Equation]:
    if "=" in line.text or "≈" in line.text:
        yield from _Finder(line, origin).chains()


class _Finder:
    def __init__(self, line: Traced, origin: Origin) -> None:
        self.line, self.origin, self.text = line, origin, line.text
        self.words = list(tokens(line.text))

    def chains(self) -> Iterator[Equation]:
        free = at = 0
        while at < len(self.words):
            if self._kind(at) != "RELATION":
                at += 1
                continue
            first = self._formula_start(at, free)
            lead_start = self.words[free - 1].end if free else 0
            caption = caption_of(self.text[lead_start : self.words[first].start])
            spans = [(first, at)] if first < at else []
            if self._holds_counts(first) and first + 1 == at:
                caption = caption_of(self.text[lead_start : self.words[at].start])
            while self._kind(at) == "RELATION":
                end = self._step_end(at + 1, is_named=bool(caption.measure or spans))
                if end > at + 1 and not self._is_approximate(at, end):
                    spans.append((at + 1, end))
                at = end
            is_open = len(spans) == 1 and self._kind(at) in _SIGNS
            if spans and (is_open or self._is_one_of_several(first, at)):
                caption = replace(caption, is_loose=True)
            if spans:
                yield self._chain(first, spans, caption)
                # `Outlook = Sunny: 2/5 = …` is no chain, and its words may lead the next one.
                free = at if self._kind(at - 1) != "NAME" or len(spans) > 1 else free

    def _is_approximate(self, relation: int, end: int) -> bool:
        """`≈ 1` says `nearly one`, and is no figure. Nor is the 1/4 of `= 0.246 ≈ 1/4`."""
        is_lone = end == relation + 2 and self._word(relation + 1) in ("0", "1")
        if is_lone and self._word(relation) in ("≈", "~"):
            return True
        is_rounded = self._kind(relation - 2) == "RELATION" and "." in self._word(relation - 1)
        step = self.text[self.words[relation].start : self.words[end - 1].end]
        return is_rounded and self._kind(end) != "RELATION" and bool(_ROUGHLY.fullmatch(step))

    def _is_one_of_several(self, first: int, end: int) -> bool:
        """`Gain(a), Gain(b) = 0.1, 0.2`."""
        is_listed = self._kind(first - 2) == "COMMA" and self._is_symbol(first - 3)
        return is_listed and self._kind(end) == "COMMA" and self._kind(end + 1) == "NUMBER"

    def _chain(self, first: int, spans: list[tuple[int, int]], caption: Caption) -> Equation:
        start, end = self.words[first].start, self.words[spans[-1][1] - 1].end
        try:
            steps = tuple(self._step(*span) for span in spans)
            follows_word = first == spans[0][0] and self._kind(first - 1) == "NAME"
            return Equation(start, end, caption, steps, follows_word=follows_word)
        except LimitError:
            return Equation(start, end, caption, (), is_past_limit=True)

    def _step(self, first: int, end: int) -> Expr:
        step = self.line[self.words[first].start : self.words[end - 1].end]
        unread = Name(step.text, place=self.origin.locate(step.origins[0]))
        if _AMBIGUOUS.search(step.text):
            return unread
        try:
            return parse_step(step, self.origin)
        except InputError:
            return unread

    def _kind(self, at: int) -> str:
        return self.words[at].kind if 0 <= at < len(self.words) else ""

    def _word(self, at: int) -> str:
        return self.text[self.words[at].start : self.words[at].end] if self._kind(at) else ""

    def _space_before(self, at: int) -> str:
        return self.text[self.words[at - 1].end : self.words[at].start] if at else ""

    def _is_symbol(self, at: int) -> bool:
        return self._kind(at) == "NAME" and bool(_SYMBOL.match(self._word(at)))

    def _holds_counts(self, at: int) -> bool:
        return self._kind(at) == "NAME" and bool(_COUNTS_CALL.match(self._word(at)))

    def _formula_start(self, relation: int, free: int) -> int:
        """Where the arithmetic before a first `=` starts; at the `=` itself if there is none."""
        start, depth = relation, 0
        for at in range(relation - 1, free - 1, -1):
            kind = self._kind(at)
            depth += (kind == "CLOSE") - (kind == "OPEN")
            is_foreign = kind in ("OTHER", "COMMA", "RELATION", "NAME")
            if depth < 0 or (is_foreign and not self._holds_counts(at)):
                break
            ends_operand = kind in ("NUMBER", "CLOSE") and self._kind(at + 1) not in _SIGNS
            is_apart = GAP in self._space_before(at + 1) and at + 1 < relation
            if depth == (kind == "CLOSE") and ends_operand and is_apart:
                break
            if depth == 0:
                start = at
        is_lone_number = start + 1 == relation and self._kind(start) == "NUMBER"
        return relation if is_lone_number or self._is_cut_short(start, free) else start

    def _is_cut_short(self, start: int, free: int) -> bool:
        """Whether what starts here is only the tail of a formula that is not understood."""
        before, space = self._word(start - 1), self._space_before(start)
        if self._kind(start) in ("PLUS", "TIMES", "OVER", "POWER") or before in set("…_|√!"):
            return True
        if GAP in space or self._holds_counts(start):
            return False
        is_function = before.isascii() and before.isalpha() and self._kind(start) == "OPEN"
        if (is_function and not space) or before in ("sqrt", "exp"):
            return True
        is_operand = self._is_symbol(start - 1) or self._kind(start - 1) in ("NUMBER", *_SIGNS)
        is_operand |= self._kind(start - 1) == "CLOSE" and self._kind(start) == "MINUS"
        return (is_operand and start > free) or self._is_unknown_sign(start - 1)

    def _is_unknown_sign(self, at: int) -> bool:
        """Whether something that the grammar lacks stands between two operands."""
        word = self._word(at)
        if self._kind(at - 1) not in ("NUMBER", "CLOSE") or word in _COMPARISONS:
            return False
        if self._kind(at + 1) not in ("NUMBER", "OPEN", *_FUNCTIONS) or GAP in self._space_before(
            at + 1
        ):
            return False
        if word in ".,":
            is_decimal = self._kind(at - 1) == self._kind(at + 1) == "NUMBER"
            return is_decimal and not self._space_before(at + 1) and not self._is_listed(at)
        return self._kind(at) == "OTHER" and word not in _CLAUSE_MARKS and word != PICTURE

    def _is_listed(self, comma: int) -> bool:
        """In `= 0.5,2/3 = …` the comma parts two results."""
        is_result = self._kind(comma - 2) == "RELATION" or "." in self._word(comma - 1)
        return self._word(comma) == "," and is_result

    def _step_end(self, start: int, is_named: bool) -> int:
        end = self._formula_end(start)
        if self._kind(end) == "RELATION":
            return end
        # A step in words, or one that is damaged, still belongs to the chain.
        is_result = end > start and all(self._kind(at) != "NAME" for at in range(start, end))
        is_clean = (
            self._kind(end) not in (*_SIGNS, "NUMBER", *_FUNCTIONS) and self._word(end) != "…"
        )
        is_clean &= not self._is_unknown_sign(end) and not self._opens_formula(end)
        is_lone = end == start + 1 + (self._kind(start) == "MINUS")
        is_clean |= is_lone and bool(re.search(r"\.\d\d", self._word(end - 1)))
        is_clean |= is_lone and self._starts_another(end)
        if is_result and (is_clean and (end < start + 3 or not self._is_glued(end))):
            return end
        depth, has_sign = 0, False
        for at in range(start, min(start + 400, len(self.words))):
            kind = self._kind(at)
            depth += (kind == "OPEN") - (kind == "CLOSE")
            has_sign |= kind in _SIGNS or kind in _FUNCTIONS
            if kind == "RELATION" and has_sign and is_named:
                return at
            is_word = kind == "NAME" and not self._is_symbol(at)
            if at >= end > start and is_word and GAP in self._space_before(at):
                break
            ends_clause = self._word(at) in _CLAUSE_MARKS or self._word(at) in CONJUNCTIONS
            if kind == "RELATION" or (depth <= 0 and ends_clause):
                break
        return end if is_clean else start

    def _starts_another(self, at: int) -> bool:
        """`1/2 = 0.5 1/4 = 0.25` is two equations with only space between them."""
        kinds = tuple(self._kind(at + step) for step in range(-1, 4))
        is_share = kinds[2:] == ("OVER", "NUMBER", "RELATION")
        return kinds[:2] == ("NUMBER", "NUMBER") and (is_share or len(self._space_before(at)) > 1)

    def _opens_formula(self, at: int) -> bool:
        """`1/6 (-0 - 0 × undefined)` goes on in its bracket; `0 (all yes)` does not."""
        is_signed = (
            self._kind(at + 1) in ("MINUS", *_FUNCTIONS, "OPEN") or self._kind(at + 2) in _SIGNS
        )
        is_remark = self._kind(at - 2) == "RELATION" and self._kind(at + 1) in ("NAME", "NUMBER")
        return self._kind(at) == "OPEN" and is_signed and not is_remark

    def _is_glued(self, at: int) -> bool:
        """Whether a formula runs on into something that is not understood."""
        if self._kind(at) == "NAME":
            return self._word(at).isascii() and self._kind(at + 1) in ("NUMBER", "OPEN", *_SIGNS)
        return self._word(at) in ("_", "|", "√", "!", "\\")

    def _formula_end(self, start: int) -> int:
        """The end of the longest well-formed formula that starts here."""
        end, depth, after_operand = start, 0, False
        for at in range(start, len(self.words)):
            kind = self._kind(at)
            if kind in ("OTHER", "COMMA", "RELATION") or (kind == "CLOSE" and not depth):
                break
            is_operand = kind not in (*_SIGNS, "CLOSE")
            if after_operand and is_operand and not self._multiplies(at, start, depth):
                break
            if depth and kind == "NAME" and not self._is_symbol(at):
                break
            depth += (kind == "OPEN") - (kind == "CLOSE")
            after_operand = kind in ("NUMBER", "NAME", "CLOSE")
            if after_operand and not depth:
                end = at + 1
        if end > start + 1 and self._is_dash_before_words(end - 2):
            return end - 2
        return end

    def _is_dash_before_words(self, at: int) -> bool:
        is_word = self._kind(at + 1) == "NAME" and not self._is_symbol(at + 1)
        return self._kind(at) == "MINUS" and is_word and self._kind(at + 2) != "RELATION"

    def _multiplies(self, at: int, start: int, depth: int) -> bool:
        """Whether what stands next to an operand is a factor, and not the next thing said."""
        kind, space = self._kind(at), self._space_before(at)
        if kind == "NUMBER" and self._kind(at - 1) == "NUMBER":
            return False
        if depth:
            return True
        if GAP in space or (self._kind(at - 1) == "NAME" and not self._is_symbol(at - 1)):
            return False
        after_number = self._kind(at - 1) == "NUMBER" and (
            at == start + 1 or (at == start + 2 and self._kind(start) == "MINUS")
        )
        if after_number and len(space) > 1:
            return False  # Two equations side by side.
        if kind == "NAME" and _UNIT.match(self._word(at)):
            return False
        if kind == "NAME":
            goes_on = self._kind(at + 1) in _SIGNS or self._holds_counts(at)
            return self._is_symbol(at) and (not after_number or goes_on or not space)
        if kind == "OPEN" and after_number and space:
            # `0.94 (2)` and `0.36 (5/14)` at the end of a chain are remarks.
            close = next((i for i in range(at, at + 40) if self._kind(i) in ("CLOSE", "")), at)
            return self._kind(close + 1) in ("RELATION", *_FUNCTIONS, "OPEN", "CLOSE", *_SIGNS)
        return True
