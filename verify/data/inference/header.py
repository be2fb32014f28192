"""Whether a row names the columns, judged by how it differs from the rows below it."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto

from verify.data.cells import clean
from verify.data.numerals import looks_numeric
from verify.data.options import MISSING_MARKS, Options
from verify.errors import InputError
from verify.wording import Message

SAMPLE_ROWS = 1000
CLASS_NAMES = frozenset({"class", "label", "target", "y", "play", "类别", "类", "标签", "好瓜"})
OUTCOME_NAMES = frozenset({"outcome", "result", "decision", "survived", "结果"})
_ANSWERS = ({"yes", "no"}, {"true", "false"}, {"是", "否"}, {"有", "无"}, {"high", "low"})
"""One of a pair over a column that holds the other is a value, though it does not recur."""
_UNLIKELY = 0.02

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


def is_header(place: Message, rows: _Rows, options: Options) -> bool:
    first, below = [clean(cell) for cell in rows[0]], rows[1:SAMPLE_ROWS]
    # A header that comes again now and then, as in joined files, would look like data.
    others = [row for row in below if row != rows[0]]
    signs = _signs([rows[0], *others])
    if 8 * len(others) < 7 * len(below) and _Sign.WORD_OVER_NUMBERS not in signs:
        signs = _signs(rows)
    names, data = (sum(sign in kinds for sign in signs) for kinds in (_NAMING, _DATA))
    if not data:
        if _is_odd_row(rows, signs):
            raise unsure(place, first)
        return True
    for position, cell in enumerate(first):
        named = cell == options.target or (position == len(first) - 1 and _names_class(rows))
        if named and signs[position] in _NAMING:
            return True
    # Data seldom brings a new value to several columns of few values at once.
    is_unlikely = _Sign.WORD_OVER_NUMBERS in signs or _chance_as_data(rows, signs) < _UNLIKELY
    answers = any(_is_answer(cell, rows, position) for position, cell in enumerate(first))
    if signs[-1] in _NAMING and names > 2 * data and is_unlikely and not answers:
        return True
    # A class column called y may hold y and n; several words over numbers outweigh that.
    if data == 1 and first[-1].lower() == "y" and signs.count(_Sign.WORD_OVER_NUMBERS) > 1:
        return True
    # pandas names columns 0, 1, 2, …
    counted = len(first) > 2 and first == [str(n) for n in range(len(first))]
    if counted and signs[-1] != _Sign.REPEATED:
        return True
    counted |= len(first) > 3 and first == [str(n + 1) for n in range(len(first))]
    # No header has so many names that come again in their own columns.
    recurs = signs.count(_Sign.REPEATED) > 2 * names and _Sign.WORD_OVER_NUMBERS not in signs
    is_unlikely &= not recurs
    is_named = signs[-1] == _Sign.REPEATED and names >= data > 0 and len(first[-1]) > 1
    if not (counted or is_unlikely or (is_named and _names_class(rows))) and signs[-1] in _DATA:
        return False
    raise unsure(place, first)


def _chance_as_data(rows: _Rows, signs: Sequence[_Sign]) -> float:
    """Roughly how often a row would be new where this one is: by the share of values seen once."""
    chance = 1.0
    for position in (position for position, sign in enumerate(signs) if sign == _Sign.NEW_WORD):
        counts = Counter(row[position] for row in rows[1:])
        chance *= (list(counts.values()).count(1) + 0.5) / len(rows)
    return chance


def _is_odd_row(rows: _Rows, signs: Sequence[_Sign]) -> bool:
    """Without the first row, half of the attributes would hold one value only."""
    if len(rows) < 4 or _Sign.WORD_OVER_NUMBERS in signs or _names_class(rows):
        return False
    below = [{clean(row[position]) for row in rows[1:]} for position in range(len(signs) - 1)]
    constant = sum(len(values - MISSING_MARKS - {""}) == 1 == len(values) for values in below)
    return constant > 1 and 2 * constant >= len(below)


def _is_answer(cell: str, rows: _Rows, position: int) -> bool:
    pair = next((pair for pair in _ANSWERS if cell.lower() in pair), None)
    return pair is not None and any(clean(row[position]).lower() in pair for row in rows[1:])


def _names_class(rows: _Rows) -> bool:
    name = clean(rows[0][-1]).lower()
    return name in CLASS_NAMES | OUTCOME_NAMES and (
        name != "y" or all(row[-1].lower() != "n" for row in rows)
    )


def unsure(place: Message, cells: Sequence[str]) -> InputError:
    return InputError(Message("layout.header or data", place=place, cells=", ".join(cells)[:60]))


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
        if cell and (cell in below or _is_answer(cell, rows[:SAMPLE_ROWS], position)):
            signs.append(_Sign.REPEATED)
        elif not cell or cell in MISSING_MARKS:
            signs.append(_Sign.BLANK)
        elif _mostly_numeric(sorted(known)):
            signs.append(_Sign.NUMBER if looks_numeric(cell) else _Sign.WORD_OVER_NUMBERS)
        else:
            signs.append(_Sign.NEW_WORD)
    return signs
