"""Each figure with the values that the patterns give it, and those of them that its digits fit."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain

from verify.posts.mentions.numerals import Numeral
from verify.posts.subjects.series.patterns import (
    Combination,
    Pattern,
    Value,
    by_a_share,
    combinations_before,
    counted_values,
)
from verify.posts.subjects.series.table_patterns import TablePatterns
from verify.posts.subjects.tables.candidates import Candidate

_IN_VIEW = 40
"""Figures on either side: a node's worth."""


class Fits:
    def __init__(
        self, numerals: Sequence[Numeral], tables: Callable[[Numeral], Sequence[Candidate]]
    ) -> None:
        """`tables` gives those that a figure may be about."""
        self._numerals, self._tables = numerals, tables
        self._indices = {numeral: index for index, numeral in enumerate(numerals)}
        self._patterns_of = cache(TablePatterns)
        self.values = cache(self._values)
        self.fitting = cache(self._fitting)

    def before(self, numeral: Numeral) -> Sequence[Numeral]:
        index = self._indices[numeral]
        return self._numerals[max(index - _IN_VIEW, 0) : index]

    def around(self, numeral: Numeral) -> list[Numeral]:
        index = self._indices[numeral]
        return [*self.before(numeral), *self._numerals[index + 1 : index + _IN_VIEW]]

    def is_accounted_for(self, numeral: Numeral) -> bool:
        """Whether it repeats a figure, or some pattern gives it, though no peer bear that out.
        Two places fit some difference or quotient by chance."""
        if any(numeral.digits.meets(other.digits) for other in self.before(numeral)):
            return True
        values = self.fitting(numeral).values()
        return any(numeral.is_long or not isinstance(value, Combination) for value in values)

    def is_of_data(self, numeral: Numeral) -> bool:
        """Whether it has three digits of something that a table, or counts, give."""
        values = self.fitting(numeral).values() if numeral.digits.significant > 2 else ()
        return any(not isinstance(value, Combination) for value in values)

    def _values(self, numeral: Numeral) -> dict[Pattern, list[Value]]:
        tables = list(map(self._patterns_of, self._tables(numeral)))
        row = [other for other in self.before(numeral) if other.block == numeral.block]
        found: dict[Pattern, list[Value]] = {}
        for pattern, value in chain(
            *(table.named(numeral) for table in tables),
            *(table.at_cuts(numeral, row) for table in tables),
            counted_values(numeral),
            by_a_share(row),
            *(table.unnamed for table in tables),
            combinations_before(numeral, self.before(numeral)),
        ):
            found.setdefault(pattern, []).append(value)
        return found

    def _fitting(self, numeral: Numeral) -> dict[Pattern, Value]:
        return {
            pattern: value
            for pattern, values in self.values(numeral).items()
            for value in reversed(values)
            if _gives(pattern, value, numeral)
        }


def _gives(pattern: Pattern, value: Value, numeral: Numeral) -> bool:
    """Only what its own words name may have been worked by hand, from rounded terms."""
    if isinstance(value, Combination):
        return numeral.digits.fits(value.value)
    if pattern.words:
        return numeral.digits.nears(value.value)
    return numeral.is_long and numeral.digits.fits(value.value)
