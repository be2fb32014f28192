"""A split information against the weights in the working of the same split's gain."""

from collections.abc import Iterator
from typing import NamedTuple

from verify.checking.claims import Reference
from verify.formulas.shapes import Shape
from verify.formulas.syntax import Base
from verify.posts.mentions.names import Measure
from verify.posts.mentions.records import Result
from verify.posts.subjects.count_tables import is_score
from verify.posts.subjects.earlier_results import words_of
from verify.posts.subjects.loose_counts import BLOCKS_BACK
from verify.trees.quantities import Quantity
from verify.trees.statistics import Counts
from verify.trees.working import impurity_working


class _Weights(NamedTuple):
    sizes: Counts
    words: frozenset[str]
    line: int
    block: int


class OwnWeights:
    def __init__(self) -> None:
        self._waiting: list[_Weights] = []
        """The splits that were worked out since the last split information; with no sizes where
        the working leaves a branch out."""

    def references(self, result: Result, line: int, base: Base) -> Iterator[Reference]:
        """It only asks: rows with a missing value may make a branch of their own."""
        words = words_of(result)
        if result.caption.measure is Measure.SPLIT_INFO:
            waiting, self._waiting = self._waiting, []
            if len({split.sizes for split in waiting}) == 1 and waiting[0].sizes:
                sizes, theirs, at, block = waiting[0]
                is_next = not (words or theirs) and result.block - block <= BLOCKS_BACK
                is_its = is_next or bool(words & theirs and result.caption.is_symbol)
                if is_its and not (result.caption.is_loose or result.position):
                    working = impurity_working(Quantity.ENTROPY, sizes, base)
                    yield Reference(working, (at,), Quantity.SPLIT_INFO, (sizes,), is_likely=True)
        elif is_score(result) and result.outline.shape in (Shape.AVERAGE, Shape.DIFFERENCE):
            sizes = result.outline.counts
            if sizes or not result.outline.minuend or result.outline.total:
                self._waiting = [*self._waiting[-1:], _Weights(sizes, words, line, result.block)]
