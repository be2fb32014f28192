"""The sentences of a derivation, from `en.toml` and `zh.toml`.

In a sentence, `{name}` takes a value, and `{name:row|rows}` the word that agrees with a number.
"""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from string import Formatter
from typing import TypeAlias

from verify.errors import unknown_name
from verify.reports.derivation.blocks import Line, Paragraph, Span, bare

LANGUAGES = ("en", "zh")
_Value: TypeAlias = Span | Line | int


@cache
def sentences(lang: str) -> dict[str, str]:
    import tomllib

    return tomllib.loads((Path(__file__).parent / f"{lang}.toml").read_text(encoding="utf-8"))


class Words:
    def __init__(self, lang: str = "en") -> None:
        if lang not in LANGUAGES:
            raise unknown_name("language", lang, LANGUAGES)
        self.lang, self._sentences = lang, sentences(lang)

    def line(self, key: str, /, **values: _Value) -> Line:
        spans: list[Span] = []
        for literal, name, forms, _ in Formatter().parse(self._sentences[key]):
            spans.append(literal)
            value = () if name is None else values[name]
            if forms:
                spans.append(forms.split("|")[value != 1])
            elif isinstance(value, int):
                spans.append(str(value))
            else:
                spans += value if isinstance(value, tuple) else (value,)
        return tuple(filter(None, spans))

    def text(self, key: str, /, **values: _Value) -> str:
        return bare(self.line(key, **values))

    def say(self, key: str, /, **values: _Value) -> Paragraph:
        return Paragraph(self.line(key, **values))

    def join(self, lines: Iterable[Line]) -> Line:
        """Sentences, one after another."""
        spaced = [span for line in lines if line for span in (self._sentences["space"], *line)]
        return tuple(filter(None, spaced[1:]))

    def listed(self, items: Iterable[str]) -> str:
        """`a, b and c`."""
        *rest, last = items
        comma = self._sentences["comma"]
        return self.text("and", rest=comma.join(rest), last=last) if rest else last
