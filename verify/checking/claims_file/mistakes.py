"""What tomllib and pydantic complain of, in our words, since theirs are English only."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any, cast

from pydantic import ValidationError

from verify.checking.claims_file.schema import BoostingPlan
from verify.errors import unknown_name
from verify.wording import Joined, Message

_CAUSES = {
    "claims.key twice": re.compile("overwrite|Duplicate|twice"),
    "claims.backslash": re.compile("Unescaped|hex value|Escaped"),
    "claims.open quote": re.compile(r"character '\\n'|Unterminated"),
}
_WANTED = {
    "string": "claims.wants text",
    "int": "claims.wants whole",
    "bool": "claims.wants truth",
    "list": "claims.wants list",
    "dict": "claims.wants keys",
    "model": "claims.wants keys",
}


def syntax_mistake(text: str, error: ValueError) -> Message:
    """`text` ends in a line break, so only an open bracket or quote is reported at its end."""
    if not (place := re.search(r"line (\d+), column (\d+)", str(error))):
        return Message("claims.no toml at end")
    line, column = int(place[1]), int(place[2])
    source = text.split("\n")[line - 1]
    shown = "".join(filter(str.isprintable, source[max(0, column - 60) : column + 20])).strip()
    hint = _hint(str(error), source[column - 1 : column])
    return Message("claims.no toml", line=line, column=column, text=shown, hint=hint)


def _hint(complaint: str, found: str) -> Message:
    """Name the character at fault where it only looks right, as a full-width comma does."""
    for key, sign in _CAUSES.items():
        if sign.search(complaint):
            return Message(key)
    if found.isascii():
        return Message("claims.leading zero" if found == "." else "claims.punctuation")
    if found.isalpha():
        return Message("claims.quotes")
    code = f"U+{ord(found):04X} {unicodedata.name(found, '').lower()}".strip()
    return Message("claims.character", character=found, code=code)


def value_mistakes(error: ValidationError, keys: list[str], figure: str) -> Message:
    """One for each key. `keys` are those allowed, and `figure` is the one moved to `steps`."""
    by_key: dict[str, list[Mapping[str, Any]]] = {}
    for mistake in error.errors():
        key = str(mistake["loc"][0])
        by_key.setdefault(figure if figure and key == "steps" else key, []).append(mistake)
    return Joined("; ", (_value_mistake(key, found, keys) for key, found in by_key.items()))


def _value_mistake(key: str, mistakes: list[Mapping[str, Any]], keys: list[str]) -> Message:
    first = mistakes[0]
    kind, limits = first["type"], first.get("ctx", {})
    inner = first["loc"][1:]
    if kind == "extra_forbidden":
        known = list(BoostingPlan.model_fields) if inner else keys
        return cast(Message, unknown_name(Message("claims.key"), first["loc"][-1], known).args[0])
    # A key that may take several forms has a complaint for each, of which none is the cause.
    if len({mistake["type"] for mistake in mistakes}) == 1:
        key = ".".join([key, *(part for part in inner if part in BoostingPlan.model_fields)])
        if "expected" in limits:
            choices = limits["expected"].replace(" or ", ", ")
            return Message("claims.wants choice", key=key, choices=choices)
        if "ge" in limits or "gt" in limits:
            least = limits["ge"] if "ge" in limits else limits["gt"] + 1
            return Message("claims.wants at least", key=key, limit=least)
        if "le" in limits:
            return Message("claims.wants at most", key=key, limit=limits["le"])
        if wanted := _WANTED.get(kind.partition("_")[0]):
            return Message(wanted, key=key)
    return Message("claims.bad value", key=key, given=repr(first["input"])[:60])
