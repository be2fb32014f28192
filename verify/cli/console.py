"""Output for a console whose encoding lacks some of our signs, as GBK lacks ₂ and −."""

import codecs
import io
import sys
from unicodedata import decomposition, normalize

_SPELT = {"−": "-", "×": "*", "≈": "~", "≤": "<=", "→": "->", "←": "<-", "\u0303": "~"}
_SPELT |= {"“": '"', "”": '"', "…": "...", "│": "|", "├": "+", "└": "`", "─": "-"}
_SCRIPTS = {"<sub>": "_", "<super>": "^"}


def prepare_streams() -> None:
    codecs.register_error("spell", _spell)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A console keeps its own encoding; files and pipes get UTF-8, as JSON and HTML need.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="spell")


def _spell(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    char = error.object[error.start]
    mark = _SCRIPTS.get(decomposition(char).partition(" ")[0], "")
    bare = normalize("NFKC", char) if mark else char
    spelt = mark + _SPELT.get(bare, bare)
    return spelt.encode("ascii", "backslashreplace").decode(), error.start + 1
