"""A page's text layer, as words."""

from collections.abc import Iterator
from ctypes import addressof, c_double, create_string_buffer
from math import atan2, hypot, pi
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from verify.checking.pages import Box
from verify.posts.formats.pdf.symbols import UNKNOWN, Ink, symbol_shown
from verify.posts.formats.pdf.words import Word, centred

_BRACKETS = "()[]{}|"
_PIECES = {"⎛": "(", "⎞": ")"}
_ACCENTS = dict.fromkeys("¯ˉ‾", "\u0304") | {"˜": "\u0303", "ˆ": "\u0302", "´": "\u0301"}
_WITHIN_WORD = 0.13
"""Ems. TeX's thinnest space is a sixth."""


class _Style(NamedTuple):
    font: str
    size: float
    turns: int
    """Quarter turns of the baseline from the horizontal."""
    is_invisible: bool
    is_stretched: bool


def turned(box: Box, turns: int) -> Box:
    for _ in range(turns):
        box = Box(box.bottom, -box.right, box.top, -box.left)
    return box


def words_by_direction(text_page: Any, bounds: Box) -> dict[int, list[Word]]:
    """For each number of quarter turns, the words that run that way."""
    directions: dict[int, list[Word]] = {}
    for turns, glyph in _glyphs(text_page, bounds):
        words = directions.setdefault(turns, [])
        if words and words[-1].text in _ACCENTS and _takes_accent(glyph, words[-1]):
            glyph.follows_space = words.pop().follows_space
        if glyph.text in _ACCENTS and any(_takes_accent(word, glyph) for word in words[-2:]):
            continue
        if not (words and _absorbs(words[-1], glyph)):
            words.append(glyph)
    return directions


def _takes_accent(word: Word, mark: Word) -> bool:
    """TeX draws an accent apart from its letter, before or after it."""
    place = mark.boxes[0]
    for index, box in enumerate(word.boxes):
        is_under = place and box and box.left < place.x < box.right and place.above(box) < word.size
        if is_under and word.text[index].isalpha():
            word.text = word.text[: index + 1] + _ACCENTS[mark.text] + word.text[index + 1 :]
            word.boxes.insert(index + 1, None)
            return True
    return False


def _absorbs(word: Word, glyph: Word) -> bool:
    if word.text == UNKNOWN or word.text in _ACCENTS or glyph.text in _ACCENTS:
        return False
    if word.is_centred or glyph.is_centred or abs(word.size - glyph.size) > 0.05 * word.size:
        return False
    if abs(word.baseline - glyph.baseline) > 0.04 * word.size:
        return False
    is_same_place = glyph.boxes[0] == word.boxes[-1]
    if is_same_place and word.text.endswith(glyph.text) and glyph.text != "f":
        return True  # Word gives each italic letter of a formula twice.
    distance = (glyph.box.left - word.box.right) / word.size
    if glyph.follows_space or not (is_same_place or -0.35 < distance < _WITHIN_WORD):
        return False
    word.text += glyph.text
    word.boxes += glyph.boxes
    (left, bottom, right, top), box = word.box, glyph.box
    word.box = Box(left, min(bottom, box.bottom), max(right, box.right), max(top, box.top))
    word.is_damaged |= glyph.is_damaged
    return True


def _glyphs(page: Any, bounds: Box) -> Iterator[tuple[int, Word]]:
    styles: dict[int, _Style] = {}
    left, right, bottom, top, x, y = (c_double() for _ in range(6))
    loose = pdfium.FS_RECTF()
    follows_space = False
    for index, character in _characters(page):
        drawn = pdfium.FPDFText_GetTextObject(page, index)
        if not drawn or (character.isspace() and pdfium.FPDFText_IsGenerated(page, index)):
            continue
        if (key := addressof(drawn.contents)) not in styles:
            styles[key] = _style(page, index, drawn)
        font, size, turns, is_invisible, is_stretched = styles[key]
        pdfium.FPDFText_GetCharBox(page, index, left, right, bottom, top)
        place = Box(left.value, bottom.value, right.value, top.value)
        # Slides keep what a later step uncovers outside the page.
        if not 0.5 < size < 500 or place.beside(bounds) > 0 or place.above(bounds) > 0:
            continue
        ink = turned(place, turns)
        is_mapped = not pdfium.FPDFText_HasUnicodeMapError(page, index)
        if character.isspace() and ink.height < 0.02 * size:
            follows_space = True
            continue
        pdfium.FPDFText_GetCharOrigin(page, index, x, y)
        pdfium.FPDFText_GetLooseCharBox(page, index, loose)
        advance = turned(Box(loose.left, loose.bottom, loose.right, loose.top), turns)
        baseline = (y.value, -x.value, -y.value, x.value)[turns]
        if character == "\x02" and pdfium.FPDFText_IsHyphen(page, index):
            character, is_mapped = "-", True
        text = symbol_shown(character, font, is_mapped, Ink.of(ink, advance, baseline, size))
        if not text:
            continue
        box = Box(advance.left, ink.bottom, advance.right, ink.top)
        is_large = is_stretched or ink.height > 1.12 * size or ink.top < baseline + 0.1 * size
        if text in "∑∏√⎛⎞" or (text in _BRACKETS and is_large):
            glyph = centred(_PIECES.get(text, text), [place], box, size, index)
        else:
            glyph = Word(text, [place] * len(text), box, baseline, size, index)
        glyph.is_stretched = is_stretched and glyph.is_centred
        glyph.is_bold = "bold" in font.lower() or "BX" in font
        # Invisible text is what character recognition made of a scan.
        glyph.is_damaged, glyph.follows_space = is_invisible or text == "√", follows_space
        follows_space = False
        yield turns, glyph


def _characters(page: Any) -> Iterator[tuple[int, str]]:
    high = 0
    for index in range(pdfium.FPDFText_CountChars(page)):
        code = pdfium.FPDFText_GetUnicode(page, index)
        if 0xD800 <= code < 0xDC00:
            high = code
            continue
        if high and 0xDC00 <= code < 0xE000:
            code = 0x10000 + ((high - 0xD800) << 10) + code - 0xDC00
        high = 0
        yield index, chr(code) if code < 0x110000 else UNKNOWN


def _style(page: Any, index: int, drawn: Any) -> _Style:
    name, matrix = create_string_buffer(128), pdfium.FS_MATRIX()
    pdfium.FPDFText_GetFontInfo(page, index, name, len(name), None)
    pdfium.FPDFText_GetMatrix(page, index, matrix)
    size = pdfium.FPDFText_GetFontSize(page, index)
    across = hypot(matrix.a, matrix.b) or 1
    scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / across
    quarters = atan2(matrix.b * size, matrix.a * size) / (pi / 2)
    is_slanted = abs(quarters - round(quarters)) > 0.1  # a watermark, or the label of an edge
    return _Style(
        name.value.decode("latin-1").rpartition("+")[2],
        0 if is_slanted else abs(size) * scale,
        round(quarters) % 4,
        pdfium.FPDFTextObj_GetTextRenderMode(drawn) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE,
        scale > 1.15 * across,
    )
