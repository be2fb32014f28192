"""Formulas that copy and paste has flattened three times over.

A browser copies KaTeX as `1 2 \\frac{1}{2} 21`: spaced symbols, the source, and the symbols as
drawn. All three hold the same letters and digits. Only the source is kept.
"""

import re
from collections.abc import Iterator
from itertools import accumulate

from verify.formulas.parsing_trace import Edit, Traced
from verify.posts.formats.blocks import IDEOGRAPH

_SYMBOL = r"(?:[\d.]+|log|ln|max|min|&\w+;|\S)"
_SPACED = re.compile(rf"(?<![A-Za-z\d.])(?:{_SYMBOL} ){{4,}}")
_CHARACTER = re.compile(
    rf"\\(?:begin|end)\{{\w+\}}|\\(?!log|ln|max|min)[A-Za-z]+|([A-Za-z\d]|{IDEOGRAPH})"
)
_CLOSERS = re.compile(r"[)\]}∣|%\u200b]*")
_STARTS_TRIED = 3
"""A word or two of the sentence may look like the first of the spaced symbols."""
_LONGEST_FORMULA = 3000
"""Characters. It bounds the search for the other two copies."""


def without_flattened_copies(source: Traced) -> Traced:
    return source.edited(_copies(source.text))


def _copies(text: str) -> Iterator[Edit]:
    at = 0
    while run := _SPACED.search(text, at):
        at = run.end()
        starts = [run.start() + word.start() for word in re.finditer(r"\S+", run[0])]
        for start in starts[:_STARTS_TRIED]:
            if bounds := _three_copies(text, start, run.end()):
                source_start, source_end, at = bounds
                yield start, source_start, "$"
                yield source_end, at, "$"
                break


def _three_copies(text: str, start: int, spaced_end: int) -> tuple[int, int, int] | None:
    reach = start + min(12 * (spaced_end - start), 3 * _LONGEST_FORMULA)
    line_end = text.find("\n", start, reach)
    found = _CHARACTER.finditer(text, start, reach if line_end < 0 else line_end)
    places = [character.start() for character in found if character[1]]
    # Sums of cubes stand in for multisets: the drawn copy has denominators before numerators.
    sums = [0, *accumulate(ord(text[place]) ** 3 for place in places)]
    spaced = sum(place < spaced_end for place in places)
    for size in range(min(spaced, len(places) // 3), 1, -1):
        if sums[size] * 2 == sums[2 * size] and sums[size] * 3 == sums[3 * size]:
            first_command = text.find("\\", places[size - 1], places[size])
            source_start = text.rfind(
                " ", start, first_command if first_command > 0 else places[size]
            )
            source_end = text.rfind(" ", places[2 * size - 1], places[2 * size])
            closers = _CLOSERS.match(text, places[3 * size - 1] + 1)
            # The equal terms of a sum are no copies: the drawn one has lost its spaces.
            spaces = [text.count(" ", places[i], places[i + size - 1]) for i in (0, 2 * size)]
            if closers and 0 < source_start < source_end and 2 * spaces[1] < spaces[0]:
                return source_start + 1, source_end, closers.end()
    return None
