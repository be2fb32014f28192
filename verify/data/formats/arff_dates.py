"""ARFF's dates. Weka holds one as milliseconds since 1970, and cuts it as a number."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from verify.errors import InputError
from verify.wording import Message

DEFAULT_PATTERN = "yyyy-MM-dd'T'HH:mm:ss"
_FIELD = re.compile(r"'([^']*)'|([A-Za-z])\2*|.", re.DOTALL)
_CODES = {"d": "%d", "D": "%j", "H": "%H", "h": "%I", "m": "%M", "s": "%S", "a": "%p"}
_CODES |= {"Z": "%z", "X": "%z", "z": "%Z"}
_BY_LENGTH = {
    "y": ("%Y", "%y", "%Y"),
    "M": ("%m", "%m", "%b", "%B"),
    "E": ("%a", "%a", "%a", "%A"),
}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def date_reader(pattern: str) -> Callable[[str], int]:
    """Reads dates in a pattern of Java's SimpleDateFormat. With no zone they are in UTC."""

    def code(field: re.Match[str]) -> str:
        letter, length = field[2], len(field[0])
        if letter is None:
            return (field[0] if field[1] is None else field[1] or "'").replace("%", "%%")
        if letter in _BY_LENGTH:
            return _BY_LENGTH[letter][:length][-1]
        if field[0] == "SSS" or letter in _CODES:
            return _CODES.get(letter, "%f")
        raise InputError(Message("arff.date pattern", pattern=pattern, field=field[0]))

    form = _FIELD.sub(code, pattern)

    def read(text: str) -> int:
        try:
            moment = datetime.strptime(text, form)
        except (ValueError, re.error):
            raise InputError(Message("arff.no date", cell=text[:40], pattern=pattern)) from None
        return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // timedelta(milliseconds=1)

    return read
