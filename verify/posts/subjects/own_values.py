"""Means and spreads against the lists of values that the post itself gives."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from verify.checking.claims import Reference
from verify.data.table import Nominal
from verify.formulas.shapes import Shape
from verify.posts.mentions.names import SPREADS, Measure, decreased_in
from verify.posts.mentions.records import ClassCounts, Listing, Mention, Prose, Result
from verify.posts.mentions.vocabulary import other_words
from verify.posts.subjects.interpreter import FAMILIES
from verify.posts.subjects.tables.survey import has_two_divisors
from verify.trees.criteria import MEASURED_BY
from verify.trees.quantities import Quantity
from verify.trees.rules import Rules
from verify.trees.splits import Grouping, Split
from verify.trees.statistics import Moments
from verify.trees.terms import Working
from verify.trees.working import regression_working, split_working

_NUMBER = r"-?\d{1,9}(?:\.\d{1,9})?"
_LIST = re.compile(rf"(?<![\w.]){_NUMBER}(?: ?[,、] ?{_NUMBER}){{2,200}}(?!\.?\d)")
_LISTS_RECALLED = 3
"""A node and its two sides."""
_BLOCKS_IN_REACH = 12
"""A list, its mean, the squared deviations one to a line, and their sum."""


class _Values(NamedTuple):
    moments: Moments
    block: int
    line: int
    measured: set[Measure | None]
    """What has had its figure since."""


class OwnValues:
    def __init__(self) -> None:
        self._lists: deque[_Values] = deque(maxlen=_LISTS_RECALLED)
        self._spread: Measure | None = None
        """The one that the post has been using."""

    def note(self, mention: Mention, line: int) -> None:
        lists: list[list[Fraction]] = []
        if isinstance(mention, Listing):
            lists = [[number.value for number in mention.numbers]]
        elif isinstance(mention, ClassCounts) and not any(label for label, _ in mention.counts):
            lists = [[count.value for _, count in mention.counts]]
        elif isinstance(mention, Prose):
            found = _LIST.findall(mention.text)
            lists = [list(map(Fraction, re.findall(_NUMBER, text))) for text in found]
        for values in lists:
            self._lists.appendleft(_Values(Moments.of(values), mention.block, line, set()))

    def references(self, result: Result) -> Iterator[Reference]:
        digits, measure = result.digits, result.caption.measure
        named = (m for m in (*result.caption.measures, decreased_in(result.caption.name)))
        self._spread = next((m for m in named if m in SPREADS), self._spread)
        lists = [v for v in self._lists if result.block - v.block <= _BLOCKS_IN_REACH]
        if not (digits and lists):
            return
        is_split = result.caption.is_averaged or result.outline.shape is Shape.AVERAGE
        options = [
            *(self._of_nodes(measure, lists) if not is_split else ()),
            *(self._of_splits(measure, lists) if self._spread else ()),
        ]
        fitting = next((option for option in options if digits.nears(float(option[0].value))), None)
        # Its own list is the one just before it, if that has had no such figure yet.
        is_own = measure not in lists[0].measured and result.block - lists[0].block <= 2
        is_plain = not (result.caption.is_loose or other_words(result.caption.name))
        lists[0].measured.add(measure)
        if fitting:
            yield Reference(*fitting)
        elif options and (is_own or is_split) and is_plain and not result.is_sound:
            working, lines = options[0]
            yield Reference(working, lines, is_likely=True)

    def _of_nodes(
        self, measure: Measure | None, lists: Sequence[_Values]
    ) -> Iterator[tuple[Working, tuple[int, ...]]]:
        quantities = [Quantity.MEAN] if measure is Measure.MEAN else []
        if measure in SPREADS:
            quantities = [at_node for at_node, _, _ in FAMILIES[measure]]
        for values in lists:
            for quantity in quantities:
                for rules in _conventions(quantity) if values.moments.weight > 1 else ():
                    yield regression_working(quantity, values.moments, rules), (values.line,)

    def _of_splits(
        self, measure: Measure | None, lists: Sequence[_Values]
    ) -> Iterator[tuple[Working, tuple[int, ...]]]:
        if measure not in (*SPREADS, Measure.GAIN, Measure.IMPURITY) or not self._spread:
            return
        for size in range(2, len(lists) + 1):
            branches = lists[size - 1 :: -1]
            test = Grouping.by_value(Nominal.of("", map(str, range(size))))
            split = Split(test, tuple(branch.moments for branch in branches), Moments())
            lines = tuple(sorted({branch.line for branch in branches}))
            for _, average, decrease in FAMILIES[self._spread]:
                quantity = decrease if measure is Measure.GAIN else average
                yield split_working(quantity, split, _conventions(quantity)[0]), lines


def _conventions(quantity: Quantity) -> list[Rules]:
    criterion = MEASURED_BY.get(quantity, MEASURED_BY[Quantity.SQUARED_ERROR]).name
    usual = [Rules(criterion=criterion)]
    return usual + [Rules(criterion=criterion, variance="sample")] * has_two_divisors(quantity)
