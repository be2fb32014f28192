"""Whether a row names the columns, judged by how it differs from the rows below it."""

from collections.abc import Sequence
from enum import Enum, auto

from verify.data.cells import clean
from verify.data.numerals import looks_numeric
from verify.data.options import MISSING_MARKS, Options
from verify.errors import InputError

SAMPLE_ROWS = 1000
CLASS_NAMES = frozenset({"class", "label", "target", "y", "play", "类别", "类", "标签", "好瓜"})

_Rows = Sequence[Sequence[str]]


class _Sign(Enum):
    """What a cell is to the column below it."""

    BLANK = auto()
    WORD_OVER_NUMBERS = auto()
    NEW_WORD = auto()
    NUMBER = auto()
    REPEATED = auto()


_NAMING = (_Sign.WORD_OVER_NUMBERS, _Sign.NEW_WORD)
_DATA = (_Sign.NUMBER, _Sign.REPEATED)


def is_header(place: str, rows: _Rows, options: Options) -> bool:
    first, below = [clean(cell) for cell in rows[0]], rows[1:SAMPLE_ROWS]
    # A header that comes again now and then, as in joined files, would look like data.
    others = [row for row in below if row != rows[0]]
    signs = _signs([rows[0], *others])
    if 8 * len(others) < 7 * len(below) and _Sign.WORD_OVER_NUMBERS not in signs:
        signs = _signs(rows)
    names, data = (sum(sign in kinds for sign in signs) for kinds in (_NAMING, _DATA))
    if not data:
        return True
    for position, cell in enumerate(first):
        named = cell == options.target or (position == len(first) - 1 and _names_class(rows))
        if named and signs[position] in _NAMING:
            return True
    if signs[-1] in _NAMING and names > 2 * data:
        return True
    # A class column called y may hold y and n; several words over numbers outweigh that.
    if data == 1 and first[-1].lower() == "y" and signs.count(_Sign.WORD_OVER_NUMBERS) > 1:
        return True
    # pandas names columns 0, 1, 2, …
    counted = len(first) > 2 and first == [str(n) for n in range(len(first))]
    if counted and signs[-1] != _Sign.REPEATED:
        return True
    if not counted and _Sign.WORD_OVER_NUMBERS not in signs and signs[-1] in _DATA:
        return False
    raise unsure(place, first)


def _names_class(rows: _Rows) -> bool:
    name = clean(rows[0][-1]).lower()
    return name in CLASS_NAMES and (name != "y" or all(row[-1].lower() != "n" for row in rows))


def unsure(place: str, cells: Sequence[str]) -> InputError:
    return InputError(
        f"{place}: {', '.join(cells)[:60]!r} may be the columns' names or a row of data. "
        "Say which with --header or --no-header"
    )


def starts_with_names(rows: _Rows) -> bool:
    """The first row is new in every column, and in one of them that is a surprise."""
    signs = _signs(rows)
    labels = {row[-1] for row in rows[1:]}
    surprising = _Sign.WORD_OVER_NUMBERS in signs or len(labels) < len(rows) - 1
    return surprising and all(sign in _NAMING for sign in signs[signs[0] == _Sign.BLANK :])


def stands_apart(rows: _Rows) -> bool:
    """The first row is new in every column, beyond what chance explains."""
    if len(rows) < 3 or len(rows[0]) < 2 or not starts_with_names(rows):
        return False
    if clean(rows[0][-1]).lower() in CLASS_NAMES - {"y"} or _Sign.WORD_OVER_NUMBERS in _signs(rows):
        return True
    # In a short or narrow table such a row may well be data.
    alike = all(2 * len({row[position] for row in rows}) <= len(rows) for position in (-2, -1))
    return alike and len(rows) * min(len(rows[0]), 4) >= 28


def starts_anew(row: Sequence[str], above: _Rows) -> bool:
    """The row has only words, and none that its column has held so far."""
    if len(above) < 4 or len({cells[-1] for cells in above}) > len(above) // 2:
        return False
    words = [clean(cell) for cell in row if clean(cell)]
    signs = set(_signs([row, *above])) - {_Sign.BLANK}
    return len(words) > 1 and signs <= set(_NAMING) and not any(map(looks_numeric, words))


def starts_with_units(rows: _Rows) -> bool:
    """The first row has nothing but words over columns of numbers, and no class."""
    if len(rows) < 3 or clean(rows[0][-1]):
        return False
    signs = _signs([["" if clean(cell) in MISSING_MARKS else cell for cell in rows[0]], *rows[1:]])
    return set(signs) <= {_Sign.BLANK, _Sign.WORD_OVER_NUMBERS}


def _mostly_numeric(texts: Sequence[str]) -> bool:
    sample = texts[:: len(texts) // 20 + 1]
    return 2 * sum(map(looks_numeric, sample)) > len(sample)


def _signs(rows: _Rows) -> list[_Sign]:
    signs = []
    for position, cell in enumerate(map(clean, rows[0])):
        below = set(map(clean, {row[position] for row in rows[1:SAMPLE_ROWS]}))
        known = below - MISSING_MARKS - {""}
        if cell and cell in below:
            signs.append(_Sign.REPEATED)
        elif not cell or cell in MISSING_MARKS:
            signs.append(_Sign.BLANK)
        elif _mostly_numeric(sorted(known)):
            signs.append(_Sign.NUMBER if looks_numeric(cell) else _Sign.WORD_OVER_NUMBERS)
        else:
            signs.append(_Sign.NEW_WORD)
    return signs
