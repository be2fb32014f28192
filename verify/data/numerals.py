"""Numbers as people write them in cells."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction

from verify.errors import LimitError
from verify.exact import rational
from verify.exact.rationals import MAX_DIGITS
from verify.wording import Message

Number = Decimal | Fraction

_PLAIN = re.compile(r"[-+]?(?:[0-9]{1,40}(?:\.[0-9]{0,40})?|\.[0-9]{1,40})(?:[eE][-+]?[0-9]{1,2})?")
_FRACTION = re.compile(r"(?:-|\d+\+)?\d+/0*[1-9]\d*")
CURRENCY = "$€£¥₹"
_WITH_UNIT = re.compile(
    rf"([-+]?)([{CURRENCY}]?) ?([-+]?[\d.,]*\d(?:[ ']\d{{3}}(?:[.,]\d+)?)*) ?"
    rf"([{CURRENCY}%‰]|°?[^\W\d_]{{0,5}}(?:/[^\W\d_]{{1,3}})?)"
)
_WRITTEN = {
    mark: re.compile(
        rf"[-+]?(?=[{mark}]?\d)(?:\d*|[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+"
        rf"|[1-9]\d?(?:,\d\d)+,\d{{3}})(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?"
    )
    for mark, group in (".,", ",.")
}
_SIGNS = str.maketrans("−–’", "--'")


def is_plain(text: str) -> bool:
    return _PLAIN.fullmatch(text) is not None


def folded(text: str) -> str:
    """Full-width digits and typeset signs as ASCII. NFKC alone would read 10² as 102."""
    if text.isascii() or any(unicodedata.category(character) == "No" for character in text):
        return text
    return unicodedata.normalize("NFKC", text).translate(_SIGNS)


def split_unit(text: str) -> tuple[str, str]:
    """The numeral and its unit, or the text and nothing.

    >>> split_unit("125K"), split_unit("-$1,200"), split_unit("0-10")
    (('125', 'K'), ('-1,200', '$'), ('0-10', ''))
    """
    text = folded(text)
    found = _WITH_UNIT.fullmatch(text) if len(text) < 60 else None
    return (found[1] + found[3], found[2] + found[4]) if found else (text, "")


def marks_that_fit(numeral: str) -> str:
    """The decimal marks under which this is a number.

    >>> [marks_that_fit(text) for text in ("0,5", "0.5", "1,234", "7", "seven")]
    [',', '.', '.,', '.,', '']
    """
    return "".join(mark for mark, pattern in _WRITTEN.items() if pattern.fullmatch(numeral))


def looks_numeric(text: str) -> bool:
    if text.isalpha():
        return False
    return is_plain(text) or bool(marks_that_fit(split_unit(text)[0]))


def short_decimal_places(texts: Sequence[str]) -> int | None:
    """None unless all are plain decimals of at most 15 digits; then their common places, or 0.

    Such decimals survive the trip through a float, which keeps their order and equality.
    """
    if not texts or max(map(len, texts)) > 15:
        return None
    joined, places = " ".join(texts) + " ", len(texts[0].partition(".")[2])
    if joined.count(" ") != len(texts):
        return None
    if places and re.fullmatch(rf"(?:-?[0-9]++\.[0-9]{{{places}}} )*+", joined):
        return places
    return 0 if re.fullmatch(r"(?:-?[0-9]++(?:\.[0-9]++)? )*+", joined) else None


def shown_marks(texts: Iterable[str]) -> set[str]:
    """The decimal marks that some text admits alone."""
    fits = (marks_that_fit(split_unit(text)[0]) for text in texts if "," in text or "." in text)
    return {fit for fit in fits if len(fit) == 1}


def parse(numeral: str, mark: str = ".") -> Number | None:
    """The exact value, or None if this is no number.

    >>> parse("1.234,5", ","), parse("1/3"), parse("0,5")
    (Decimal('1234.5'), Fraction(1, 3), None)
    """
    if _FRACTION.fullmatch(numeral):
        return rational(numeral)
    if not _WRITTEN[mark].fullmatch(numeral):
        return None
    exponent = numeral.lower().partition("e")[2]
    if len(numeral) > MAX_DIGITS or abs(int(exponent or 0)) > MAX_DIGITS:
        raise LimitError(Message("cells.too many digits", cell=numeral[:24], limit=MAX_DIGITS))
    groups = "[, ']" if mark == "." else "[. ']"
    return Decimal(re.sub(groups, "", numeral).replace(",", "."))
