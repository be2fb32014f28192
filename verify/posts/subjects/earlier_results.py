"""A result that the post has given, and what tells it from the others."""

from dataclasses import replace
from typing import NamedTuple

from verify.formulas.shapes import Shape, rebuilt
from verify.formulas.syntax import Expr, Negation, Number, Place
from verify.posts.mentions.digits import Digits
from verify.posts.mentions.names import IMPURITIES, SPREADS, Measure
from verify.posts.mentions.records import Result
from verify.posts.subjects.count_tables import key_words

ANY_IMPURITY = (*IMPURITIES, *SPREADS, Measure.IMPURITY)


class Earlier(NamedTuple):
    result: Result
    digits: Digits
    place: Place
    words: frozenset[str]
    section: frozenset[str]
    """The words of the heading above it."""

    @property
    def number(self) -> Expr:
        """Without a place, since it is not this figure's to answer for."""
        assert self.result.outline.result
        number = rebuilt(self.result.outline.result, lambda node: replace(node, place=None))
        if self.result.impurity and isinstance(number, Negation):
            return number.operand  # No impurity is negative, and a post drops the sign again.
        if isinstance(number, Number) and not self.digits.significant:
            return replace(number, places=None)  # An entropy of 1.0 is no range.
        return number

    @property
    def is_average(self) -> bool:
        return kind_of(self.result) is Shape.AVERAGE


def kind_of(result: Result, *, may_be_average: bool = False) -> Measure | Shape | None:
    """What tells a score of a split from the others of that split."""
    caption = result.caption
    if caption.measure in (Measure.GAIN, Measure.GAIN_RATIO, Measure.SPLIT_INFO):
        return caption.measure
    is_average = (
        caption.is_averaged or result.outline.shape is Shape.AVERAGE or "|" in caption.about
    )
    is_average |= may_be_average and caption.measure in ANY_IMPURITY
    return Shape.AVERAGE if is_average else caption.measure


def words_of(result: Result) -> frozenset[str]:
    return key_words(result.caption.about)
