"""Where the text that was taken from a PDF stands on its pages."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from threading import Lock
from typing import NamedTuple

from verify.formulas.syntax import Place

PDFIUM = Lock()
"""The library that opens PDFs may be in use by one thread at a time."""


class Box(NamedTuple):
    """In points, with y running upwards."""

    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        lefts, bottoms, rights, tops = zip(*boxes, strict=True)
        return cls(min(lefts), min(bottoms), max(rights), max(tops))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.bottom + self.top) / 2

    def holds(self, other: "Box") -> bool:
        """Whether the other's middle lies within it."""
        return self.left < other.x < self.right and self.bottom < other.y < self.top

    def beside(self, other: "Box") -> float:
        """The horizontal distance; below 0 where they overlap."""
        return max(self.left, other.left) - min(self.right, other.right)

    def above(self, other: "Box") -> float:
        """The vertical distance; below 0 where they overlap."""
        return max(self.bottom, other.bottom) - min(self.top, other.top)


@dataclass(frozen=True)
class Pages:
    content: bytes = field(repr=False)
    """The file, so that a report can show its pages."""
    numbers: tuple[int, ...]
    """For each line of the text, its page, from 1."""
    boxes: tuple[tuple[Box | None, ...], ...] = field(repr=False)
    """For each character of each line; None for those that the page does not show."""
    without_text: tuple[int, ...] = ()
    """The lines that stand for a page which shows something, but has no text."""

    def page_of(self, place: Place) -> int:
        return self.numbers[place.line - 1]

    def box_of(self, place: Place, length: int) -> Box | None:
        start = place.column - 1
        boxes = [box for box in self.boxes[place.line - 1][start : start + length] if box]
        return Box.around(boxes) if boxes else None
