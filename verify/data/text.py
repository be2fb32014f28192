"""A file's bytes as text, and the way back."""

import codecs
import os
from dataclasses import dataclass, field

from verify.errors import InputError
from verify.files import read_bytes, shown_name
from verify.wording import Message

_ENCODINGS = ["utf_8", "utf_16", "gb2312", "cp1252", "gb18030"]
"""The strictest first, since a few accents also decode as rare Chinese characters."""
_WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be"]
_MOST_CHAOS = 0.55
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
            raise InputError(
                Message("text.unsavable", character=character, encoding=self.encoding)
            ) from None


def read_text(path: str | os.PathLike[str], encoding: str | None = None) -> Decoded:
    """Read a file, or standard input for `-`, in the given encoding or else the detected one."""
    return decode(read_bytes(path), shown_name(path), encoding)


def decode(content: bytes, name: Message | str, encoding: str | None = None) -> Decoded:
    encoding = encoding or _detect(content)
    if encoding is None:
        raise InputError(Message("text.undetected", file=name))
    try:
        encoding = _without_mark(codecs.lookup(encoding).name, content)
        text = content.decode(encoding)
    except LookupError:
        raise InputError(Message("text.unknown encoding", encoding=encoding)) from None
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            Message("text.undecodable", file=name, line=line, encoding=encoding)
        ) from None
    if "\0" in text:
        raise InputError(Message("text.zero bytes", file=name, encoding=encoding))
    return Decoded(text.removeprefix(_MARK), encoding, text.startswith(_MARK))


def _detect(content: bytes) -> str | None:
    from charset_normalizer import from_bytes

    # Formulas and ticks look like chaos, so only a code page is turned down for that.
    order = _WIDE_ENCODINGS if b"\0" in content else _ENCODINGS
    matches = from_bytes(content, cp_isolation=order, threshold=100, preemptive_behaviour=False)
    fitting = [
        name
        for match in matches
        for name in match.could_be_from_charset
        if name == "utf_8" or match.bom or match.chaos < _MOST_CHAOS
    ]
    found = min(
        fitting, key=lambda name: _ENCODINGS.index(name) if name in _ENCODINGS else 1, default=None
    )
    return "gb18030" if found == "gb2312" else found


def _without_mark(encoding: str, content: bytes) -> str:
    """The codec that leaves the byte-order mark in the text, and so keeps the byte order."""
    if encoding in ("utf-16", "utf-32"):
        big = content.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE))
        return encoding + ("-be" if big else "-le")
    return encoding.removesuffix("-sig")
