"""The figures that stand in one column, in one row, in like lines, or under one name."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from verify.posts.mentions.names import without_link
from verify.posts.mentions.numerals import Numeral

_EACH_SIDE = 3
"""The other attributes of a node. Further on, a list may have gone to the next node."""
BLOCKS_APART = 12
"""Of two uses of a name: a split's counts and workings may stand between."""
_NAME = re.compile(
    r"((?:[A-Za-zÀ-ɏΑ-ω]+|[^\W\d_]{1,2})[_^]?)(?:\{.*\}|\w{0,2})? ?(?:[(\[].*[)\]])?\W*$"
)


class Peers:
    def __init__(self, numerals: Sequence[Numeral]) -> None:
        self._widths = Counter(numeral.block for numeral in numerals)
        self._places: dict[Numeral, list[tuple[list[Numeral], int]]] = {}
        latest: dict[Hashable, list[Numeral]] = {}
        for numeral in numerals:
            for key, gap in self._keys(numeral):
                series = latest.get(key)
                if series is None or numeral.block - series[-1].block > gap:
                    series = latest[key] = []
                self._places.setdefault(numeral, []).append((series, len(series)))
                series.append(numeral)

    def of(self, numeral: Numeral) -> Iterator[list[Numeral]]:
        """In each of its series, the figures nearest to it."""
        for series, at in self._places[numeral]:
            yield [*series[max(at - _EACH_SIDE, 0) : at], *series[at + 1 : at + 1 + _EACH_SIDE]]

    def in_lines(self, numeral: Numeral) -> list[Numeral]:
        """Those in its column, or at its place in the lines around it."""
        return next(self.of(numeral))

    def whole_list(self, numeral: Numeral) -> list[Numeral]:
        return self._places[numeral][0][0]

    def are(self, one: Numeral, other: Numeral) -> bool:
        return any(a is b for a, _ in self._places[one] for b, _ in self._places[other])

    def _keys(self, numeral: Numeral) -> Iterator[tuple[Hashable, int]]:
        """What the figures of a series share, and how many blocks may part two of them."""
        if numeral.grid is not None:
            yield ("column", numeral.grid, numeral.column), BLOCKS_APART
        else:
            yield ("lines", self._widths[numeral.block], numeral.column), 1
            if name := _NAME.search(without_link(numeral.words["lead"])[-60:]):
                yield ("name", name[1]), BLOCKS_APART
        yield ("row", numeral.block), 0
