"""A program's log: one line over and over, under a counter. Its figures are of no tree."""

import re
from collections.abc import Iterator, Sequence

from verify.posts.formats.blocks import Block, Line

_NUMBER = re.compile(r"\d[\d.]*")
_COUNTER = re.compile(r"[^\d<>≤≥=]{0,40}(\d{1,9})(?!\.?\d)")
"""The line's first number, if it is whole and no threshold."""
_FEWEST_ENTRIES = 100
"""Among so many figures some are a digit from a true one, and nobody works them by hand."""
_LINES_OF_AN_ENTRY = 4
"""A counter, a progress bar and a line or two of scores."""


def logs_in(blocks: Sequence[Block]) -> Iterator[range]:
    """The indices of each log's lines."""
    runs: dict[str, list[list[tuple[int, int]]]] = {}
    for index, block in enumerate(blocks):
        if isinstance(block, Line) and (counter := _COUNTER.match(block.text.text)):
            own = runs.setdefault(" ".join(_NUMBER.sub("", block.text.text).split()), [])
            last, count = own[-1][-1] if own else (0, 0)
            if not own or index - last > _LINES_OF_AN_ENTRY or int(counter[1]) <= count:
                own.append([])
            own[-1].append((index, int(counter[1])))
    for run in (run for own in runs.values() for run in own if len(run) >= _FEWEST_ENTRIES):
        (first, _), (before, _), (last, _) = run[0], *run[-2:]
        yield range(first, 2 * last - before)
