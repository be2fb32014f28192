"""The sentences of a derivation as lines of a handout, in which formulas stay formulas."""

from collections.abc import Iterable
from typing import TypeAlias, cast

from verify.errors import unknown_name
from verify.reports.derivation.blocks import Line, Paragraph, Span, bare
from verify.wording import LANGUAGES, Message, pieces, sentences

_Value: TypeAlias = Span | Line | int


class Prose:
    def __init__(self, lang: str = "en", tables: tuple[str, ...] = ("derivation",)) -> None:
        """A sentence comes from the first of `tables` that has it."""
        if lang not in LANGUAGES:
            raise unknown_name(Message("derive.language"), lang, LANGUAGES)
        self.lang, self._tables, self._sentences = lang, tables, sentences(lang)

    def _key(self, name: str) -> str:
        keys = [f"{table}.{name}" for table in self._tables]
        return next((key for key in keys if key in self._sentences), keys[-1])

    def line(self, name: str, /, **values: _Value) -> Line:
        spans: list[Span] = []
        for piece in cast(Iterable[_Value], pieces(self.lang, self._key(name), values)):
            if isinstance(piece, tuple):
                spans += piece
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

    def listed(self, items: Iterable[str]) -> str:
        """`a, b and c`."""
        *rest, last = items
        comma = self._sentences["common.comma"]
        return self.text("and", rest=comma.join(rest), last=last) if rest else last
