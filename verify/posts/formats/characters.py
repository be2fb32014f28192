"""Characters that no reader sees."""

import re

from verify.formulas.parsing_trace import Traced

_RETURN = re.compile(r"\r\n?")
_EMBEDDED = re.compile(r"base64,[A-Za-z0-9+/=]{200,}")
_COLOUR = re.compile(r"[\x1b␛](?:\[[\d;?]*[A-Za-z]|\(B)")
_PASTED_COLOUR = re.compile(r"(?:\\(?:033|x1b|e)|\ufffd)?\[\d{1,2}(?:;\d{1,3}){0,9}m")
"""Copying from a terminal loses the escape character. The code that ends a colour gives it away."""
_RESERVED = re.compile("[\x00\x0e\x0f\x1f\ufffc]")
"""Those that mark cells, pictures and verbatim blocks for us."""


def cleaned(text: Traced) -> Traced:
    text = text.sub(_EMBEDDED, "").sub(_COLOUR, "")
    if "[0m" in text.text:
        text = text.sub(_PASTED_COLOUR, "")
    return text.sub(_RETURN, "\n").sub(_RESERVED, " ")
