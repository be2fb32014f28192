"""The sentences of a derivation as lines of a handout, in which formulas stay formulas."""

import re
from collections.abc import Iterable
from typing import TypeAlias, cast

from verify.errors import unknown_name
from verify.reports.derivation.blocks import Line, Paragraph, Span, bare
from verify.trees.rules import Rules
from verify.wording import LANGUAGES, Message, pieces, sentences

_Value: TypeAlias = Span | Line | int


class Prose:
    def __init__(
        self, lang: str = "en", tables: tuple[str, ...] = ("derivation",), notation: str = ""
    ) -> None:
        """A sentence comes from the first of `tables` that has it, in the terms of `notation`."""
        if lang not in LANGUAGES:
            raise unknown_name(Message("derive.language"), lang, LANGUAGES)
        self.lang, self._tables, self._sentences = lang, tables, sentences(lang)
        pairs = self._sentences.get(f"terms.{notation}", "").split(";")
        self._terms = dict(pair.strip().split("=") for pair in pairs if pair)
        self._term = re.compile("|".join(sorted(self._terms, key=len, reverse=True)) or "(?!)")

    def _key(self, name: str) -> str:
        keys = [f"{table}.{name}" for table in self._tables]
        return next((key for key in keys if key in self._sentences), keys[-1])

    def has(self, name: str) -> bool:
        return self._key(name) in self._sentences

    def line(self, name: str, /, **values: _Value) -> Line:
        # Values go in as lines, so that the book's terms replace our words and never the user's.
        lines = {key: (v,) if isinstance(v, str) else v for key, v in values.items()}
        spans: list[Span] = []
        for piece in cast(Iterable[_Value], pieces(self.lang, self._key(name), lines)):
            if isinstance(piece, tuple):
                spans += piece
            elif isinstance(piece, str):
                spans.append(self._term.sub(lambda found: self._terms[found[0]], piece))
            else:
                spans.append(str(piece) if isinstance(piece, int) else piece)
        return tuple(filter(None, spans))

    def text(self, name: str, /, **values: _Value) -> str:
        return bare(self.line(name, **values))

    def say(self, name: str, /, **values: _Value) -> Paragraph:
        return Paragraph(self.line(name, **values))

    def join(self, lines: Iterable[Line]) -> Line:
        """Sentences, one after another."""
        space = self._sentences["common.space"]
        spaced = [span for line in lines if line for span in (space, *line)]
        return tuple(filter(None, spaced[1:]))

    def listed(self, items: Iterable[str], most: int | None = None) -> str:
        """`a, b and c`, or past the `most`, `a, b and 4 others`."""
        shown = list(items)
        if most and len(shown) > most:
            shown[most:] = [self.text("others", n=len(shown) - most)]
        *rest, last = shown
        comma = self._sentences["common.comma"]
        return self.text("and", rest=comma.join(rest), last=last) if rest else last


def prose_for(rules: Rules, lang: str, notation: str = "", *topics: str) -> Prose:
    """A numeric target has its own form of every sentence that speaks of classes."""
    return Prose(lang, topics + ("numeric",) * rules.scoring.regression + ("derivation",), notation)
