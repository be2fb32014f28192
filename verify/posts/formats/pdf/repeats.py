"""What pages repeat: running heads, page numbers, and slides that build up."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from verify.formulas.parsing_tex import GAP
from verify.posts.formats.pdf.page import Row

_MARGIN = 0.16
"""The share of a page's height, at either end, in which running heads stand."""
_TELLING = 20
"""So many letters recur by design, even where the margins of the pages differ."""
_MOST_NUMBERS = 9
"""A handout has up to nine slides on a page, each with its number."""
_PAGE_NUMBER = re.compile(r"(?i)[-– ]*(?:page|第)? ?\d{1,3} ?(?:(?:/|of) ?\d{1,3}|页)?[-– ]*")
_NUMBER_APART = re.compile(rf"^\d{{1,3}}(?={GAP})|(?<={GAP})\d{{1,3}}$")
_FIGURE = re.compile(r"[=≈]|\d\.\d\d")


def without_furniture(pages: Sequence[list[Row]], body_size: float) -> list[list[Row]]:
    """A formula or a table goes on across them."""

    def key(row: Row) -> tuple[str, int] | None:
        is_title = row.size > 1.15 * body_size and any(map(str.isalpha, row.text))
        is_marginal = not (_MARGIN < row.height < 1 - _MARGIN or is_title)
        if row.table or not (is_marginal or row.is_picture) or _FIGURE.search(row.text):
            return None
        words = re.sub(r"\d+|\s", "", row.text)
        # A running head changes with the chapter, but its page number keeps step.
        if not row.is_picture and (number := _NUMBER_APART.search(row.text)):
            words = str(int(number[0]) - row.page)
        return words, round(row.baseline / 3 if len(words) < _TELLING else row.height)

    counts = Counter(found for rows in pages for found in set(map(key, rows)) if found)
    running = {found for found, count in counts.items() if count > max(1, len(pages) / 3)}
    numbers = {row for rows in pages for row in _page_numbers(rows)}
    return [
        [row for row in rows if key(row) not in running and row not in numbers] for rows in pages
    ]


def _page_numbers(rows: Sequence[Row]) -> Iterator[Row]:
    """Many lone numbers are the ticks of a plot."""
    marginal = (row for row in rows if not row.table and not 0.2 < row.height < 0.85)
    numbers = [row for row in marginal if _PAGE_NUMBER.fullmatch(row.text)]
    for row in numbers if len(numbers) <= _MOST_NUMBERS else ():
        others = (other for other in rows if other is not row and other.box.beside(row.box) < 0)
        if all(other.box.above(row.box) > row.size for other in others):
            yield row


def without_build_ups(pages: Sequence[list[Row]]) -> Iterator[list[Row]]:
    """Only a slide's last step is read. Each of its rows is taken from the first to show it."""
    held: list[Row] = []
    for rows in pages:
        if held and _is_part(held, rows):
            earlier: dict[str, list[Row]] = {}
            # With the same text on both, the earlier step showed some of it only faintly.
            for row in reversed(held) if _texts(held) != _texts(rows) else ():
                earlier.setdefault(row.text, []).append(row)
            for row in rows:
                if earlier.get(row.text):
                    first = earlier[row.text].pop()
                    row.page, row.cells = first.page, first.cells
        elif held:
            yield held
        held = rows
    if held:
        yield held


def _is_part(earlier: Sequence[Row], later: Sequence[Row]) -> bool:
    remaining = iter(_texts(later))
    return all(any(_holds(whole, part) for whole in remaining) for part in _texts(earlier))


def _texts(rows: Sequence[Row]) -> list[str]:
    cells = (cell.text for row in rows if not row.is_picture for cell in row.cells)
    return [text for cell in cells for text in cell.split(GAP) if text]


def _holds(whole: str, part: str) -> bool:
    """At its start or, for a long part, anywhere. But 0.9 is not the beginning of 0.94."""
    start = whole.find(part)
    is_placed = start == 0 or (start > 0 and len(part) >= _TELLING)
    return is_placed and not re.match(r"\d[\d.]", whole[start + len(part) - 1 :])


def repeated_rows(earlier: Sequence[Row], later: Sequence[Row]) -> set[Row]:
    """The rows that stay on a slide of which only a lesser part changes.

    A slide may centre its text anew, so they keep their place across the page only.
    """

    def key(row: Row) -> tuple[str, int]:
        return row.text, round(row.box.left)

    shown = set(map(key, earlier))
    same = {row for row in later if key(row) in shown}
    return same if 2 * len(same) > len(earlier) else set()
