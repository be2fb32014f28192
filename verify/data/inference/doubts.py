"""What a reader of the table might not expect, though it is read as written."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from verify.data import numerals
from verify.data.inference.header import CLASS_NAMES
from verify.data.inference.row_numbers import counts_rows
from verify.data.reading import Note
from verify.data.table import MISSING, Column, Continuous, Nominal

_GAP_LIKE = {"?", "n/a", "n.a.", "nan", "null", "missing", ".", "/", "\\", "缺失", "空", "#n/a"}
_WEIGHT_NAMES = {"count", "counts", "freq", "sample_weight", "权重", "频数", "计数", "样本数"}
_DRESSING = re.compile(r" |</?[a-z]{1,6}>|&nbsp;|^\*\*|\*\*$|\x1b\[[\d;]*m")
"""Spaces, and markup left over from a page or a terminal."""
_FEW_CODES = 5
_FEW_ROWS = 6
"""In a smaller table it is no surprise that all of a column's values differ."""


def attribute_doubts(column: Column) -> Iterator[Note]:
    if isinstance(column, Nominal):
        yield from spelling_doubts(column)
        if len(column.values) == len(column.codes) >= _FEW_ROWS:
            yield Note("identifier", column.name)
    elif column.name.casefold() in _WEIGHT_NAMES:
        yield Note("weight_like", column.name)
    elif len(column.codes) >= _FEW_ROWS and counts_rows(column):
        yield Note("identifier", column.name)
    elif _looks_coded(column):
        yield Note("codes", column.name, tuple(map(column.text, range(len(column.values)))))


def class_doubts(column: Nominal) -> Iterator[Note]:
    yield from spelling_doubts(column)
    if len(column.values) == 1 < len(column.codes):
        yield Note("one_class", column.name, tuple(column.values))
    if len(column.values) >= _FEW_ROWS and 3 * len(column.values) > 2 * len(column.codes):
        yield Note("many_classes", column.name)


def target_doubts(target: str, attributes: Iterable[Column]) -> Iterator[Note]:
    """For a class that was taken by its position."""
    if target.casefold() in _WEIGHT_NAMES:
        yield Note("weight_like", target)
    elif target.casefold() not in CLASS_NAMES:
        for column in attributes:
            if column.name.casefold() in CLASS_NAMES - {"y"}:
                yield Note("class_like", column.name, (target,))


def _looks_coded(column: Continuous) -> bool:
    # With two values a cut and a nominal split divide the rows alike.
    return (
        2 < len(column.values) <= _FEW_CODES
        and len(column.codes) - column.codes.count(MISSING) >= 2 * len(column.values)
        and all(value.denominator == 1 and abs(value) < 10 for value in column.values)
    )


def spelling_doubts(column: Nominal) -> Iterator[Note]:
    letters = "".join(column.values)
    if letters.isascii() and letters.isalpha():
        words = set(map(str.lower, column.values))
        if len(words) == len(column.values) and words.isdisjoint(_GAP_LIKE):
            return
    alike: dict[object, list[str]] = {}
    for text in column.values:
        folded = _DRESSING.sub("", unicodedata.normalize("NFKC", text)).casefold() or text
        key = numerals.parse(folded) if numerals.is_plain(folded) else folded.rstrip(".。")
        alike.setdefault(key, []).append(text)
        if folded in _GAP_LIKE or (text.startswith("#") and text.endswith(("!", "?"))):
            yield Note("gap_like", column.name, (text,))
    for texts in alike.values():
        if len(texts) > 1:
            yield Note("spellings", column.name, tuple(texts))
