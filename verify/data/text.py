"""A file's bytes as text, and the way back."""

import codecs
import os
import re
from dataclasses import dataclass, field
from itertools import islice

from verify.errors import InputError
from verify.files import read_bytes, shown_name

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("gb18030", "cp1252"),
)
_FOREIGN_WORD = re.compile(rb"[A-Za-z]{0,8}+(?:[\x80-\xff].?)++[A-Za-z]{0,8}+")
_SAMPLE_LINES = 2000
_MARK = "\ufeff"


@dataclass(frozen=True)
class Decoded:
    text: str = field(repr=False)
    """Without the byte-order mark. Line ends are as in the file."""
    encoding: str
    marked: bool = False
    """The file starts with a byte-order mark."""

    def encode(self, text: str) -> bytes:
        """`text` saved as the file was: `encode(self.text)` is the file, byte for byte."""
        try:
            return (_MARK * self.marked + text).encode(self.encoding)
        except UnicodeEncodeError as error:
            character = error.object[error.start]
            raise InputError(f"{character!r} cannot be saved in {self.encoding}") from None


def read_text(path: str | os.PathLike[str], encoding: str | None = None) -> Decoded:
    """Read a file, or standard input for `-`, in the given encoding or else the detected one."""
    return decode(read_bytes(path), shown_name(path), encoding)


def decode(content: bytes, name: str, encoding: str | None = None) -> Decoded:
    encoding = encoding or _detect(content)
    if encoding is None:
        raise InputError(f"{name} is not a text file. If it is, name its encoding with --encoding")
    try:
        encoding = _without_mark(codecs.lookup(encoding).name, content)
        text = content.decode(encoding)
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}. Try utf-8, gbk or cp1252") from None
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"{name}, line {line}: this is not {encoding} text. "
            "Save the file as UTF-8, or name its encoding with --encoding"
        ) from None
    if "\0" in text:
        raise InputError(f"{name} is not a text file in {encoding}: it holds zero bytes")
    return Decoded(text.removeprefix(_MARK), encoding, text.startswith(_MARK))


def _detect(content: bytes) -> str | None:
    import chardet

    # Chardet weighs all that it is shown, and LaTeX or figures would drown a few Chinese words.
    if not content.isascii() and b"\0" not in content:
        lines = (line for line in content.splitlines() if not line.isascii())
        content = b" ".join(_FOREIGN_WORD.findall(b"\n".join(islice(lines, _SAMPLE_LINES))))
    found = chardet.detect(content, include_encodings=_ENCODINGS)["encoding"]
    return "utf-8" if found == "ascii" else found


def _without_mark(encoding: str, content: bytes) -> str:
    """The codec that leaves the byte-order mark in the text, and so keeps the byte order."""
    if encoding in ("utf-16", "utf-32"):
        big = content.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE))
        return encoding + ("-be" if big else "-le")
    return encoding.removesuffix("-sig")
