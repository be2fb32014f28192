"""Counts in wording that we do not know: `9 of the 12 stayed`, `five passes and two fails`.

They are only the last few numbers before a figure, so they confirm it or ask, and never accuse.
"""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain
from math import lcm

from verify.formulas.shapes import is_plain
from verify.formulas.syntax import Number
from verify.posts.mentions.records import ClassCounts, Mention, Prose, Result
from verify.posts.mentions.vocabulary import SPELT_NUMBERS, last_sentence
from verify.trees.statistics import Counts

_NUMBER = re.compile(
    rf"(?<![\w.^{{])(?:\d{{1,6}}(?:/[1-9]\d{{0,3}})?)(?!\.?\d)|(?<=[^\W_\x00-\x7f])\d{{1,6}}(?![./]?\d)"
    rf"|(?i:\b(?:{'|'.join(SPELT_NUMBERS)})\b)"
)
_BASE = re.compile(r"(?i)base.\d+|以 ?\d+ ?为底")
_PERCENT = re.compile(r"(?<![\d.])(\d\d?) ?%")
_MOST_CLASSES = 4
"""Of more numbers in a sentence, some are not counts."""
BLOCKS_BACK = 3
"""A label, its counts and a line or two of results."""


def loose_counts(mentions: Sequence[Mention], index: int) -> list[Counts]:
    """The ways to take the last numbers before a mention, the likeliest first."""
    numbers: list[Fraction] = []
    percents: list[Fraction] = []
    for mention in reversed(mentions[max(index - 3 * BLOCKS_BACK, 0) : index]):
        if len(numbers) >= _MOST_CLASSES or mentions[index].block - mention.block > BLOCKS_BACK:
            break
        if isinstance(mention, Prose):
            numbers[:0] = map(Fraction, numerals_in(mention.text))
            percents[:0] = map(Fraction, _PERCENT.findall(mention.text[-400:]))
        elif isinstance(mention, ClassCounts) and not mention.is_certain:
            if mention.is_listed:
                break
            numbers[:0] = (count.value for _, count in mention.counts)
    ways = chain(_ways(numbers[-_MOST_CLASSES:]), _shares(percents[-_MOST_CLASSES:]))
    return list(dict.fromkeys(map(in_whole_numbers, filter(all, ways))))


def counts_of_a_sentence(mentions: Sequence[Mention], index: int) -> list[Counts]:
    """Two classes, or so many of so many, if its sentence has no other number before a mention."""
    before = mentions[index - 1] if index else None
    if not isinstance(before, Prose) or before.block != mentions[index].block:
        return []
    own = last_sentence(before.text)
    if not (numerals_in(own) or _PERCENT.search(own)):
        # `9 of the 11 lived. That is an impurity of …`
        own = last_sentence(before.text.removesuffix(own).rstrip(".?! 。;"))
    if len(numerals_in(own)) > 2:
        own = own.partition(":")[2]  # The number of `Bag 2:` counts nothing.
    numbers = list(map(Fraction, numerals_in(own)))
    percents = list(map(Fraction, _PERCENT.findall(own)))
    ways = _ways(numbers) if len(numbers) == 2 else () if numbers else _shares(percents)
    return list(map(in_whole_numbers, filter(all, ways)))


def whole_numbers_around(mentions: Sequence[Mention], index: int) -> list[tuple[int, int]]:
    """Those of the few lines up to a mention's own, each with the index of its mention."""
    block = mentions[index].block
    near = range(max(index - 4 * BLOCKS_BACK, 0), min(index + BLOCKS_BACK, len(mentions)))
    return [
        (int(number), at)
        for at in near
        if at != index and 0 <= block - mentions[at].block <= BLOCKS_BACK
        for number in _numbers_in(mentions[at])
        if number.denominator == 1
    ]


def _numbers_in(mention: Mention) -> Iterator[Fraction]:
    if isinstance(mention, Prose):
        yield from (
            Fraction(part) for text in numerals_in(mention.text) for part in text.split("/")
        )
    elif isinstance(mention, ClassCounts):
        yield from (count.value for _, count in mention.counts)
    elif isinstance(mention, Result) and is_plain(mention.steps[0]):
        yield from (node.value for node in mention.steps[0].walk() if isinstance(node, Number))


def numerals_in(words: str) -> list[str]:
    words = _PERCENT.sub("", _BASE.sub("", words[-400:]))
    return [str(SPELT_NUMBERS.get(text.lower(), text)) for text in _NUMBER.findall(words)]


def _shares(percents: list[Fraction]) -> Iterator[list[Fraction]]:
    """Those that make a whole, or else the last one against the rest."""
    whole = [percents[at:] for at in range(len(percents)) if sum(percents[at:]) == 100]
    yield from whole or ([share, 100 - share] for share in percents[-1:])


def _ways(numbers: list[Fraction]) -> Iterator[list[Fraction]]:
    for run in (numbers, numbers[:-1], numbers[:-2]):
        if run[1:]:
            yield run[-2:]
            yield [min(run[-2:]), abs(run[-1] - run[-2])]  # So many of so many.
        yield from (run[-size:] for size in range(3, len(run) + 1))


def in_whole_numbers(numbers: list[Fraction]) -> Counts:
    scale = lcm(*(number.denominator for number in numbers))
    return tuple(int(number * scale) for number in numbers)
