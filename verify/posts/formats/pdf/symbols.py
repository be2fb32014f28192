"""What a glyph is, where its font does not say, or says something else."""

import re
from functools import lru_cache
from typing import NamedTuple
from unicodedata import category, normalize

from verify.checking.pages import Box

UNKNOWN = "\ufffd"
DINGBAT = "▪"
"""A bullet where it opens a line, and elsewhere a sign that we cannot read."""
_LARGE_FONT = re.compile("CMEX|MathExtension|[tp]xex")


def _table(codes: str, symbols: str) -> dict[str, str]:
    return dict(zip(codes, symbols, strict=True))


_ADOBE_SYMBOL = _table(
    "\xa3\xb3\xb4\xb8\xb9\xba\xbb\xce\xd5\xd6\xd7\xe5\xae\xde\xb7\xe6\xe7\xe8\xf6\xf7\xf8"
    "\xe9\xea\xeb\xf9\xfa\xfbSDra",
    "≤≥×÷≠≡≈∈∏√⋅∑→⇒•⎛⎛⎛⎞⎞⎞⎛⎛⎛⎞⎞⎞∑Δρα",
) | {sign: sign for sign in " ()*+,-./0123456789:;<=>[]{|}%"}
_TEX_SYMBOLS = _table("\x01\x02\x03\x04\x0f\x11\x14\x15\x18\x19\x21\x32fgjp", "⋅×*÷•≡≤≥~≈→∈{}|√")
_TEX_LARGE = _table("PXQYpqrs02468:<@B13579;=AC", "∑∑∏∏√√√√" + "⎛" * 9 + "⎞" * 9)
_TEX_ITALIC = _table(":;=\x0b\x1a", ".,/αρ")
_TEX_TEXT = {"\x0b": "ff", "\x0c": "fi", "\x0d": "fl", "\x0e": "ffi", "\x1b": "ff", "\x1c": "fi"}
_QUARTZ = _table("⇥⇤⇡⇠⌘\uf8ff⇢↵", "\x02\x03\x19\x18\x11\x14\x1a\x0b")
"""macOS names the first codes of TeX's fonts after the keys of its keyboard."""
_CAMBRIA = _table(
    "".join(map(chr, range(0x0B34, 0x0B41))) + "\u0d45\u0d46\u0d48\u0d4c\u0d4e\u0dcd\u123a\u123b",
    "0123456789+-=+-×=≈∑()",
)
"""Office gives the variants in Cambria Math their glyph numbers for characters."""
_PIECES = dict.fromkeys("⎜⎝⎡⎢⎣\uf8eb\uf8ec\uf8ed\uf8ee\uf8ef\uf8f0", "⎛") | dict.fromkeys(
    "⎟⎠⎤⎥⎦\uf8f6\uf8f7\uf8f8\uf8f9\uf8fa\uf8fb", "⎞"
)
_COMPATIBLE = re.compile("[\u2e80-\u2fdf\ufb00-\ufb06\U0001d400-\U0001d7ffℎ]")
_FLAT = "一ー─~～_¯‾"
"""What else may look like a minus sign."""
_PLAIN = {"\\": "∖", "−": "-", "Σ": "∑", "∆": "Δ", "∣": "|"}


class Ink(NamedTuple):
    """In ems, from the baseline."""

    width: float
    height: float
    top: float
    lean: float
    """How far right of the middle of its advance it lies."""

    @classmethod
    def of(cls, ink: Box, advance: Box, baseline: float, size: float) -> "Ink":
        top, lean = ink.top - baseline, ink.x - advance.x
        return cls(ink.width / size, ink.height / size, top / size, lean / size)

    @property
    def is_minus(self) -> bool:
        return 0 < self.height < 0.11 and 0.4 < self.width < 0.9 and 0.18 < self.top < 0.45


def symbol_shown(character: str, font: str, is_mapped: bool, ink: Ink) -> str:
    """`is_mapped` is false where the font gave no character, and this is only the glyph's code.

    Bitmap fonts have no names, so there the ink must show which of TeX's it is.
    """
    if not font and ink.top < 0.1 and ink.height > 0.9:
        font = "CMEX"
    elif not font and (ink.height > 0.8 if character == "=" else ink.top < 0.2):
        font = "CMMI" if character in ":;=" else ""
    if 0 < ink.height < 0.36 and _LARGE_FONT.search(font):
        return ""  # A piece of an underbrace.
    text = _symbol(character, font, is_mapped)
    if ink.is_minus and text and text not in _FLAT:
        return "-"
    return _by_shape(ink) if text == UNKNOWN or text.isspace() else text


@lru_cache(maxsize=20_000)
def _symbol(character: str, font: str, is_mapped: bool) -> str:
    code = _QUARTZ.get(character, character)
    is_code = not is_mapped or character in _QUARTZ or character < " "
    if _LARGE_FONT.search(font) and character not in "∑∏√()[]{}|":
        return _PIECES.get(character) or _TEX_LARGE.get(code, UNKNOWN)
    # TeX's font of symbols has no digits or small letters, and its italic no colon.
    if re.search(r"CMB?SY|MathSymbols|[tp]xsy", font) and (is_code or character in "2fgjp"):
        return _TEX_SYMBOLS.get(code, UNKNOWN)
    if re.search(r"CMMI|MathItalic", font) and (is_code or character in ":;="):
        return _TEX_ITALIC.get(code, code if code.isascii() and code.isalnum() else UNKNOWN)
    if is_code and re.search(r"^(?:CM|SF|LM)[A-Z]|^$", font) and code in _TEX_TEXT:
        return _TEX_TEXT[code]
    if "Symbol" in font and ("\uf020" <= character <= "\uf0ff" or not is_mapped):
        return _ADOBE_SYMBOL.get(chr(ord(character) & 0xFF), UNKNOWN)
    if "dings" in font.lower():
        return "→" if chr(ord(character) & 0xFF) in "àèð" else DINGBAT
    if "Cambria" in font and "\u0530" <= character <= "\u1cff":
        return _CAMBRIA.get(character, UNKNOWN)
    if character in _PIECES:
        return _PIECES[character]
    if category(character) in ("Cc", "Co", "Cs", "Cn") or character == "\ufffc":
        return UNKNOWN
    if category(character) == "Cf" or "\ufe00" <= character <= "\ufe0f":
        return ""
    if _COMPATIBLE.match(character):
        return normalize("NFKC", character)
    return _PLAIN.get(character, character)


def _by_shape(ink: Ink) -> str:
    """A minus sign, a bar and a bracket can be told by their ink alone."""
    if ink.is_minus:
        return "-"
    if 0 < ink.width < 0.09 and ink.height > 0.55:
        return "|"
    # A bracket leans towards what it encloses.
    if ink.height > 1.05 and ink.width < min(0.65, ink.height / 2.5) and abs(ink.lean) > 0.02:
        return "(" if ink.lean > 0 else ")"
    return UNKNOWN
