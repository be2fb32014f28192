"""Text that remembers where each of its characters came from, through any rewriting."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

Edit: TypeAlias = tuple[int, int, str]
"""Replace the characters from a start to an end."""
_NEWLINE = re.compile("\n")


@dataclass(slots=True, eq=False)
class Traced:
    text: str
    origins: Sequence[int]
    """For each character, its offset in the original."""

    @classmethod
    def of(cls, text: str, start: int = 0) -> "Traced":
        return cls(text, range(start, start + len(text)))

    @classmethod
    def joined(cls, parts: Iterable["Traced"], separator: str = "") -> "Traced":
        texts: list[str] = []
        origins: list[int] = []
        for part in parts:
            if origins:
                texts.append(separator)
                origins += [origins[-1]] * len(separator)
            texts.append(part.text)
            origins += part.origins
        return cls("".join(texts), origins)

    def __getitem__(self, span: slice) -> "Traced":
        return Traced(self.text[span], self.origins[span])

    def stripped(self, characters: str | None = None) -> "Traced":
        start = len(self.text) - len(self.text.lstrip(characters))
        return self[start : start + len(self.text.strip(characters))]

    def edited(self, edits: Iterable[Edit]) -> "Traced":
        """New characters trace to the start of what they replace. Of two that overlap, the
        earlier edit wins."""
        texts: list[str] = []
        origins: list[int] = []
        done = 0
        for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
            if start < done:
                continue
            texts += self.text[done:start], new
            origins += self.origins[done:start]
            origins += [self.origins[min(start, len(self.text) - 1)]] * len(new)
            done = end
        if not texts:
            return self
        origins += self.origins[done:]
        return Traced("".join(texts) + self.text[done:], origins)

    def sub(self, pattern: re.Pattern[str], new: str | Callable[[re.Match[str]], str]) -> "Traced":
        return self.edited(
            (*found.span(), new if isinstance(new, str) else new(found))
            for found in pattern.finditer(self.text)
        )

    def lines(self) -> list["Traced"]:
        return self.split(_NEWLINE)

    def split(self, pattern: re.Pattern[str]) -> list["Traced"]:
        cuts = [0, *(end for found in pattern.finditer(self.text) for end in found.span())]
        cuts.append(len(self.text))
        return [self[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
