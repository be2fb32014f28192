"""What a page draws besides its text: rules, brackets that were stretched, and anything else."""

from collections.abc import Iterator
from ctypes import c_float, c_int
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, TypeAlias

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from verify.checking.pages import Box
from verify.posts.formats.pdf.glyphs import turned

MAX_STROKES = 60_000
"""Objects and points of their outlines that are read on one page."""

_Point: TypeAlias = tuple[float, float]
_THIN = 2.6
"""Points. The bar of a fraction in 40-point type is about this thick."""
_LONGEST_OUTLINE = 600
"""Segments. More is a drawing, not a rule or a letter."""
_LETTER = 45
"""Points. Larger shapes are frames and backgrounds, not parts of a line."""


@dataclass
class Drawings:
    rules: list[Box] = field(default_factory=list)
    uprights: list[Box] = field(default_factory=list)
    brackets: list[tuple[str, Box]] = field(default_factory=list)
    marks: list[Box] = field(default_factory=list)
    """Shapes that could be letters or signs."""
    radicals: list[Box] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    is_whole: bool = True


def drawings_of(page: Any, turns: int) -> Drawings:
    collector = _Collector(turns)
    count = pdfium.FPDFPage_CountObjects(page)
    collector.read((pdfium.FPDFPage_GetObject(page, index) for index in range(count)), PdfMatrix())
    found = collector.found
    found.rules = _joined(found.rules)
    found.uprights = [turned(box, 3) for box in _joined([turned(b, 1) for b in found.uprights])]
    return found


def _joined(rules: list[Box]) -> list[Box]:
    """A table's rules are often drawn cell by cell."""
    joined: list[Box] = []
    for rule in sorted(rules, key=lambda rule: (round(rule.y), rule.left)):
        if joined and abs(joined[-1].y - rule.y) < 1 and joined[-1].beside(rule) < 0.7:
            rule = Box.around([joined.pop(), rule])
        joined.append(rule)
    return joined


def _matrix(drawn: Any) -> PdfMatrix:
    raw = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(drawn, raw)
    return PdfMatrix.from_raw(raw)


def _box(points: list[_Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


class _Collector:
    def __init__(self, turns: int) -> None:
        self.found = Drawings()
        self.budget = MAX_STROKES
        self.turn = PdfMatrix().rotate(90 * turns)

    def read(self, objects: Iterator[Any], outer: PdfMatrix) -> None:
        for drawn in objects:
            self.budget -= 1
            if self.budget < 0:
                self.found.is_whole = False
                return
            kind = pdfium.FPDFPageObj_GetType(drawn)
            if kind == pdfium.FPDF_PAGEOBJ_FORM:
                self._form(drawn, outer)
            elif kind == pdfium.FPDF_PAGEOBJ_PATH:
                self._path(drawn, outer)
            elif kind == pdfium.FPDF_PAGEOBJ_SHADING:
                box = self._bounds(drawn, outer)
                self.found.marks += [box] * (max(box.width, box.height) < _LETTER)
            elif kind == pdfium.FPDF_PAGEOBJ_IMAGE:
                self._image(self._bounds(drawn, outer))

    def _image(self, box: Box) -> None:
        """Some programs draw a rule as a picture of one pixel."""
        if not self._rule(box):
            self.found.pictures.append(box)

    def _bounds(self, drawn: Any, outer: PdfMatrix) -> Box:
        sides = [c_float() for _ in range(4)]
        pdfium.FPDFPageObj_GetBounds(drawn, *sides)
        return Box(*outer.multiply(self.turn).on_rect(*(side.value for side in sides)))

    def _form(self, form: Any, outer: PdfMatrix) -> None:
        count = pdfium.FPDFFormObj_CountObjects(form)
        parts = [pdfium.FPDFFormObj_GetObject(form, i) for i in range(min(count, MAX_STROKES))]
        kinds = set(map(pdfium.FPDFPageObj_GetType, parts))
        if count > 1 and kinds == {pdfium.FPDF_PAGEOBJ_PATH}:
            self.found.pictures.append(self._bounds(form, outer))
        else:
            self.read(iter(parts), _matrix(form).multiply(outer))

    def _path(self, path: Any, outer: PdfMatrix) -> None:
        count, fill, stroke = pdfium.FPDFPath_CountSegments(path), c_int(), c_int()
        pdfium.FPDFPath_GetDrawMode(path, fill, stroke)
        if count > _LONGEST_OUTLINE:
            self.found.pictures.append(self._bounds(path, outer))
            return
        self.budget -= count
        for outline in _outlines(path, count, _matrix(path).multiply(outer).multiply(self.turn)):
            box = _box(outline)
            sides = [_box(list(side)) for side in pairwise(outline)]
            is_square = all(min(side.width, side.height) < 0.1 for side in sides)
            if self._rule(box):
                continue
            if not is_square and _is_radical(outline, box):
                self.found.radicals.append(box)
            if not stroke.value and (bracket := _bracket(outline, box)):
                self.found.brackets.append((bracket, box))
            elif is_square and stroke.value:
                for side in sides:
                    self._rule(side)
            elif max(box.width, box.height) < _LETTER and not (is_square and len(sides) < 6):
                self.found.marks.append(box)

    def _rule(self, box: Box) -> bool:
        thickness, length = sorted((box.width, box.height))
        is_rule = thickness < _THIN and length > max(2, 3 * thickness)
        if is_rule:
            (self.found.rules if box.width > box.height else self.found.uprights).append(box)
        return is_rule


def _outlines(path: Any, count: int, matrix: PdfMatrix) -> list[list[_Point]]:
    outlines: list[list[_Point]] = [[]]
    x, y = c_float(), c_float()
    for index in range(count):
        segment = pdfium.FPDFPath_GetPathSegment(path, index)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        if pdfium.FPDFPathSegment_GetType(segment) == pdfium.FPDF_SEGMENT_MOVETO:
            outlines.append([])
        outlines[-1].append(matrix.on_point(x.value, y.value))
    return [outline for outline in outlines if len(outline) > 1]


def _is_radical(outline: list[_Point], box: Box) -> bool:
    """A roof, with all the rest of the shape at its left."""
    lower = [x for x, y in outline if y < box.top - 0.15 * box.height]
    is_hooked = bool(lower) and max(lower) < box.left + min(box.height, 0.75 * box.width)
    return len(outline) > 4 and box.height < 2 * _LETTER and is_hooked


def _bracket(outline: list[_Point], box: Box) -> str:
    """Office draws the brackets of a formula as shapes: narrow, and open to one side."""
    if not 2 * box.width < box.height < 3 * _LETTER:
        return ""

    def crossings(level: float) -> list[float]:
        y = box.bottom + level * box.height
        return [
            (x0 + (x1 - x0) * (y - y0) / (y1 - y0) - box.left) / box.width
            for (x0, y0), (x1, y1) in pairwise([*outline, outline[0]])
            if min(y0, y1) <= y < max(y0, y1)
        ]

    middle, ends = crossings(0.5), (crossings(0.015), crossings(0.985))
    if len(middle) != 2 or not all(ends):
        return ""
    if max(middle) < 0.6 and all(max(end) > 0.8 for end in ends):
        return "("
    return ")" if min(middle) > 0.4 and all(min(end) < 0.2 for end in ends) else ""
