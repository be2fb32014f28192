"""Numbers that bear one another out as a node's classes, in whatever words.

Shares make up a whole, parts their total, and so many of so many the percentage beside them.
"""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from verify.formulas.shapes import is_plain, roughly
from verify.posts.mentions.names import Measure
from verify.posts.mentions.records import ClassCounts, Listing, Mention, Prose, Result
from verify.posts.mentions.vocabulary import CHINESE_NUMBERS, last_sentence
from verify.posts.subjects.loose_counts import BLOCKS_BACK, in_whole_numbers, numerals_in
from verify.trees.statistics import Counts

_NUMBER = re.compile(
    r"(?<![A-Za-z\d._^])(?<![_^]\{)(?:(?P<odds>\d\d ?[/:-] ?\d\d)(?![\d/]|\.\d)"
    r"|(?P<share>0?\.\d{1,6}|\d{1,6}/[1-9]\d{0,5})|(?P<percent>\d\d?(?:\.\d)?) ?%"
    r"|(?P<count>\d{1,6}))(?!\.?\d)"
)
_EVEN = re.compile(r"(?i)\bequal(?:ly|\b(?= class))|\buniform|\bequiprob|均匀|等概率|等可能")
_CLASSES = re.compile(r"(?i)\bclasses\b|类")
_MOST_EVEN = 16
"""Classes. A larger number beside `equally` counts their rows."""


class _Number(NamedTuple):
    value: Fraction
    kind: Literal["count", "share", "probability", "percent"]
    """A probability is a share under the name p, so that the rest is the other class."""


def evident_counts(mentions: Sequence[Mention], index: int) -> Counts | None:
    """From the last numbers before a figure that no other of its measure has followed."""
    own, numbers = mentions[index], list[_Number]()
    assert isinstance(own, Result)
    for mention in reversed(mentions[max(index - 4 * BLOCKS_BACK, 0) : index]):
        is_taken = isinstance(mention, Result) and mention.caption.measure is own.caption.measure
        is_apart = isinstance(mention, Prose) and mention.heading
        if is_taken or is_apart or own.block - mention.block >= BLOCKS_BACK:
            break
        if mention.grid is not None and mention.block != own.block:
            break
        numbers[:0] = _numbers_in(mention)
    ways = [] if own.caption.is_extreme else [*_shares(numbers), *_parts(numbers)]
    ways += _even(mentions, index, is_extreme=own.caption.is_extreme)
    return next((in_whole_numbers(way) for way in ways if all(way)), None)


def _numbers_in(mention: Mention) -> Iterator[_Number]:
    if isinstance(mention, Prose):
        for found in _NUMBER.finditer(mention.text[-400:]):
            yield from _read(found)
    elif isinstance(mention, ClassCounts) and _is_a_ratio(mention):
        total = sum(count.value for _, count in mention.counts)
        yield from (_Number(count.value / total, "share") for _, count in mention.counts)
    elif isinstance(mention, ClassCounts):
        yield from (_Number(count.value, "count") for _, count in mention.counts)
    elif isinstance(mention, Listing):
        yield from (_Number(number.value, "share") for number in mention.numbers)
    elif isinstance(mention, Result) and mention.caption.measure in (None, Measure.SHARE):
        plain = next(filter(is_plain, mention.steps), None)
        if plain and 0 < (value := roughly(plain)) < 1:
            share = Fraction(value).limit_denominator(10_000)
            yield _Number(share, "probability" if mention.caption.measure else "share")


def _is_a_ratio(mention: ClassCounts) -> bool:
    """`90/10`, `3:1`"""
    is_bare = not any(label for label, _ in mention.counts)
    return is_bare and all(count.value for _, count in mention.counts)


def _read(found: re.Match[str]) -> Iterator[_Number]:
    if found["odds"]:
        first, second = map(Fraction, re.findall(r"\d+", found[0]))
        if first + second == 100:
            yield from (_Number(part / 100, "share") for part in (first, second))
        elif "/" in found[0] and second:
            yield _Number(first / second, "share")
    elif found["percent"]:
        yield _Number(Fraction(found["percent"]) / 100, "percent")
    else:
        yield _Number(Fraction(found[0]), "share" if found["share"] else "count")


def _shares(numbers: Sequence[_Number]) -> Iterator[list[Fraction]]:
    shares = [number for number in numbers if number.kind != "count"]
    for start in reversed(range(len(shares) - 1)):
        if sum(run := [share.value for share in shares[start:]]) == 1:
            yield run
    if len(shares) == 1 and shares[0].kind == "probability":
        yield [shares[0].value, 1 - shares[0].value]


def _parts(numbers: Sequence[_Number]) -> Iterator[list[Fraction]]:
    counts = [number.value for number in numbers if number.kind == "count"]
    for first, *parts in (counts[-size:] for size in (3, 4) if len(counts) >= size):
        if first == sum(parts):
            yield parts
    if counts[1:] and numbers[-1].kind == "percent":
        part, whole = sorted(counts[-2:])
        if part and abs(part / whole - numbers[-1].value) * 100 < 1:
            yield [part, whole - part]


def _even(mentions: Sequence[Mention], index: int, *, is_extreme: bool) -> Iterator[list[Fraction]]:
    """`three equally likely classes`, or `the maximum for three classes`."""
    before = mentions[max(index - BLOCKS_BACK, 0) : index]
    line = (m.text for m in before if isinstance(m, Prose) and m.block == mentions[index].block)
    words = last_sentence(" ".join(line))
    sizes = {Fraction(numeral) for numeral in numerals_in(words)}
    sizes |= {Fraction(number) for word, number in CHINESE_NUMBERS.items() if word in words}
    whole = [int(size) for size in sizes if size.denominator == 1]
    if (
        (_CLASSES if is_extreme else _EVEN).search(words)
        and len(whole) == 1
        and 1 < whole[0] <= _MOST_EVEN
    ):
        yield [Fraction(1)] * whole[0]
