"""Glyphs that stand together on one baseline. Distances in this package are in ems of a word."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import floor

from verify.checking.pages import Box

AXIS = 0.26
"""How far above the baseline a minus sign, a fraction's bar and a bracket's middle lie."""


@dataclass(slots=True, eq=False)
class Word:
    text: str
    boxes: list[Box | None]
    """For each character, its place on the page."""
    box: Box
    """As wide as it advances and as high as its ink, turned so that it reads left to right."""
    baseline: float
    size: float
    order: int
    """Its turn among all that the page draws."""
    is_bold: bool = False
    is_centred: bool = False
    """A fraction, large bracket or sum, which has no baseline of its own."""
    is_stretched: bool = False
    """A bracket that was pulled tall, so that its size is not its line's."""
    is_damaged: bool = False
    follows_space: bool = False


def centred(text: str, boxes: list[Box | None], box: Box, size: float, order: int) -> Word:
    return Word(text, boxes, box, box.y - AXIS * size, size, order, is_centred=True)


@dataclass(slots=True)
class Text:
    """Characters with their places on the page."""

    text: str = ""
    boxes: list[Box | None] = field(default_factory=list)
    is_damaged: bool = False

    def add(self, *parts: "str | Word | Text") -> "Text":
        for part in parts:
            if isinstance(part, str):
                self.text += part
                self.boxes += [None] * len(part)
            else:
                self.text += part.text
                self.boxes += part.boxes
                self.is_damaged |= part.is_damaged
        return self


def box_of(words: Iterable[Word]) -> Box:
    return Box.around(word.box for word in words)


def text_of(words: Iterable[Word]) -> str:
    return "".join(word.text for word in words)


def size_of(words: Sequence[Word]) -> float:
    return max([word.size for word in words if not word.is_centred] or [words[0].size])


class CrowdedError(Exception):
    """So much text lies on top of other text that the page is a plot or a pattern."""


class Words:
    """A page's words, found by position."""

    _SQUARE = 24
    _EFFORT = 600
    """Entries visited for each word. Dense handouts take under 100."""

    def __init__(self, words: Sequence[Word]) -> None:
        self._squares: dict[tuple[int, int], dict[Word, None]] = defaultdict(dict)
        self._all: dict[Word, None] = {}
        self._effort_left = self._EFFORT * (len(words) + 100)
        for word in words:
            self.add(word)

    def __iter__(self) -> Iterator[Word]:
        return iter(list(self._all))

    def __contains__(self, word: Word) -> bool:
        return word in self._all

    def add(self, word: Word) -> None:
        self._all[word] = None
        for square in self._under(word.box):
            square[word] = None

    def remove(self, words: Iterable[Word]) -> None:
        for word in words:
            del self._all[word]

    def replace(self, parts: Iterable[Word], whole: Word) -> None:
        self.remove(parts)
        self.add(whole)

    def near(self, box: Box, across: float, up: float) -> list[Word]:
        wide = Box(box.left - across, box.bottom - up, box.right + across, box.top + up)
        met = {w: None for square in self._under(wide) for w in square}
        left, bottom, right, top = wide
        return [
            word
            for word in met
            if (b := word.box)[0] <= right and b[2] >= left and b[1] <= top and b[3] >= bottom
            if word in self._all
        ]

    def _under(self, box: Box) -> list[dict[Word, None]]:
        # No page is larger than this, though what is drawn on it may be.
        left, bottom, right, top = (floor(max(-4000, min(v, 4000)) / self._SQUARE) for v in box)
        places = product(range(left, right + 1), range(bottom, top + 1))
        squares = [self._squares[place] for place in places]
        self._effort_left -= len(squares) + sum(map(len, squares))
        if self._effort_left < 0:
            raise CrowdedError
        return squares
