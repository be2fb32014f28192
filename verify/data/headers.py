"""Whether a row names the columns, judged by how it differs from the rows below it."""

from collections.abc import Sequence
from typing import Literal

from verify.data.cells import clean
from verify.data.numerals import looks_numeric
from verify.data.options import GAP_MARKS, Options
from verify.errors import InputError

SAMPLE_ROWS = 500

_Sign = Literal["word over numbers", "new word", "number", "repeated"]


def is_header(place: str, rows: Sequence[Sequence[str]], options: Options) -> bool:
    first = [clean(cell) for cell in rows[0]]
    if len(first) > 2 and first[:-1] == [str(n) for n in range(len(first) - 1)]:
        return _numbered_header(place, rows)
    # A header that comes again, as in joined files, would otherwise look like data.
    others = [row for row in rows[1:SAMPLE_ROWS] if row != rows[0]]
    signs = _signs(first, others)
    names = signs.count("word over numbers") + signs.count("new word")
    data = signs.count("number") + signs.count("repeated")
    recurs = len(others) < len(rows[1:SAMPLE_ROWS])
    if not data and (not recurs or len(first) > 2 or "word over numbers" in signs):
        return True
    named = options.target in first and signs[first.index(options.target)] != "repeated"
    if signs[-1] in ("new word", "word over numbers") and (named or names > data):
        return True
    if "word over numbers" not in signs and data > names and signs[-1] in ("repeated", "number"):
        return False
    raise _unsure(place, first)


def _numbered_header(place: str, rows: Sequence[Sequence[str]]) -> bool:
    """pandas names columns 0, 1, 2, …, which may also be a row of data."""
    if _signs([clean(cell) for cell in rows[0]], rows[1:SAMPLE_ROWS])[-1] == "repeated":
        raise _unsure(place, rows[0])
    return True


def _unsure(place: str, cells: Sequence[str]) -> InputError:
    return InputError(
        f"{place}: {', '.join(cells)[:60]!r} may be the columns' names or a row of data. "
        "Say which with --header or --no-header"
    )


def stands_apart(rows: Sequence[Sequence[str]]) -> bool:
    """The first row is unlike the others in every column, though they are like one another."""
    if len(rows) < 8 or len(rows[0]) < 3:
        return False
    signs = _signs([clean(cell) for cell in rows[0]], rows[1:])
    alike = all(2 * len(set(cells)) < len(rows) for cells in list(zip(*rows, strict=True))[-2:])
    return set(signs) <= {"word over numbers", "new word"} and alike


def _signs(first: Sequence[str], others: Sequence[Sequence[str]]) -> list[_Sign | None]:
    signs: list[_Sign | None] = []
    for position, cell in enumerate(first):
        below = {clean(text) for text in {row[position] for row in others}} - GAP_MARKS - {""}
        numeric = 2 * sum(map(looks_numeric, below)) > len(below)
        if not cell or cell in GAP_MARKS:
            signs.append(None)
        elif cell in below:
            signs.append("repeated")
        elif numeric:
            signs.append("number" if looks_numeric(cell) else "word over numbers")
        else:
            signs.append("new word")
    return signs
