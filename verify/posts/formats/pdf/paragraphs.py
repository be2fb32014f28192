"""Which rows belong together. A PDF marks neither its headings nor where a line merely wraps."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto

from verify.posts.formats.blocks import IDEOGRAPH
from verify.posts.formats.pdf.page import Row

_RESULT = re.compile(r"[=≈] ?-?(?:\d*\.\d|[{(]|\d+ ?[-+×*/])|\) ?[=≈]")
_LEFT_OPEN = re.compile(r"(?:[-–=≈+×*⋅·/(\[]|log(?:_\{\w+\}|2)?)$")
_OPENS_WITH_SIGN = re.compile(r"[-–=≈+×*⋅·/)\]]")
_OPENS_WITH_TERM = re.compile(r"[\d({\[]|log")
_ENDS_IN_WORKING = re.compile(r"[=≈][^=≈]*(?:[\d)}\]] ?[-–+×*⋅·(]|log)[^=≈]*[\d)\]}]$")
_NUMBERED = re.compile(r"\(?\d{1,2}[.)、] |\(\d{1,2}\)|\d(?:\.\d)+\s+[^\W\d]")
_SHORTEST_WRAPPED = 6
"""Ems. Shorter lines are labels."""


class Join(Enum):
    """How a row goes on from the one before."""

    APART = auto()
    BELOW = auto()
    WRAPPED = auto()
    GUESSED = auto()
    """A formula seems to go on, but nothing proves it."""


def body_size(pages: Sequence[Sequence[Row]]) -> float:
    sizes: Counter[float] = Counter()
    for row in (row for rows in pages for row in rows):
        sizes[round(row.size, 1)] += len(row.text) * (row.table is None)
    return max(sizes, key=lambda size: sizes[size], default=10)


def heading_levels(pages: Sequence[Sequence[Row]], usual: float) -> dict[Row, int]:
    headings = []
    for rows in pages:
        body = max(usual, body_size([rows[1:]]) if rows[1:] else 0)
        is_plain = 2 * sum(row.is_bold for row in rows) < len(rows)
        for above, row in zip([None, *rows], rows, strict=False):
            if above and re.search("[-+=×*]$", above.text):
                continue
            is_set_off = (
                row.is_bold and is_plain and len(row.text) < 40 and row.text[-1] not in ".。"
            )
            is_large = row.size > (0.98 if is_set_off else 1.05 if row.is_bold else 1.18) * body
            is_label = len(row.text) < 100 and not row.is_item and not row.table
            is_formula = _RESULT.search(row.text) or _LEFT_OPEN.search(row.text)
            if is_large and is_label and not is_formula and re.search(r"[^\W\d]{2}", row.text):
                headings.append(row)
    sizes = sorted({round(row.size) for row in headings}, reverse=True)
    return {row: min(sizes.index(round(row.size)) + 1, 6) for row in headings}


def join_of(above: Row, row: Row, so_far: str, margin: float) -> Join:
    """`so_far` is the line up to the end of `above`, and `margin` where its neighbours end."""
    if above.table or row.table or above.is_picture or row.is_picture:
        return Join.APART
    size = max(above.size, row.size)
    is_open = bool(_LEFT_OPEN.search(so_far[-12:])) or _has_open_bracket(so_far)
    is_open &= bool(re.search(r"[=≈]|log", so_far)) and not opens_item(row)
    is_unfinished = bool(_ENDS_IN_WORKING.search(so_far[-300:])) and not row.is_item
    has_term = bool(_OPENS_WITH_TERM.match(row.text)) and not _NUMBERED.match(row.text)
    has_sign = bool(_OPENS_WITH_SIGN.match(row.text))
    distance = above.box.bottom - row.box.top
    is_below = -size < distance < 2.5 * size and above.baseline > row.baseline
    if not is_below or row.box.beside(above.box) > 8 * size or row.page > above.page + 1:
        # At the head of the next page or column.
        is_next = row.height > above.height + 0.3
        goes_on = (has_term and (is_open or is_unfinished)) or (has_sign and "=" in so_far)
        return Join.GUESSED if is_next and goes_on else Join.APART
    if is_open and (has_term or has_sign or _has_open_bracket(so_far)):
        return Join.BELOW if so_far[-1] == row.text[0] else Join.WRAPPED
    if is_unfinished and has_term:
        return Join.GUESSED
    is_full = above.box.right + row.first_word + 0.5 * size > margin
    is_full |= bool(re.fullmatch(r"[a-z][a-z] [a-z]{3}", f"{so_far[-2:]} {row.text[:3]}"))
    is_alike = abs(above.size - row.size) < 0.1 * size and distance < 1.3 * size
    is_long = (
        above.box.width > _SHORTEST_WRAPPED * size and row.box.left < above.box.left + 4 * size
    )
    if is_full and is_alike and is_long and not row.is_item and _is_mid_sentence(so_far, row.text):
        return Join.WRAPPED
    return Join.BELOW


def opens_item(row: Row) -> bool:
    return row.is_item or bool(re.match(r"\d{1,2}[.、] +[^\W\d]", row.text))


def _has_open_bracket(text: str) -> bool:
    step = text[-400:]
    opened = sum(map(step.count, "([")) - sum(map(step.count, ")]"))
    return opened > 0 and not re.search(r"[=≈] ?-?[\d.]+$", step)


def _is_mid_sentence(before: str, after: str) -> bool:
    if _NUMBERED.match(after) or re.match(r"[^\s=]{1,40}(?:\([^=]*\))? ?[=≈]", after):
        ends_in_word = bool(re.search(r" [a-z]{2,}$", before[-30:]))
        return before[-1] == "," or (ends_in_word and not _NUMBERED.match(after))
    if before[-1] in ".。!?！？:：;；":
        return before[-1] in ":：" and after[0].isdigit()
    is_word = before[-1].isalpha() or before[-1] in ",，、-“”<>≤≥"
    return is_word or bool(
        re.match(rf"[a-z]+\b(?!\()|{IDEOGRAPH}", after) and "=" not in before[-12:]
    )
