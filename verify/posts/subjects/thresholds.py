"""Thresholds, listed or one at a time, as one table understands them."""

from bisect import bisect
from collections.abc import Hashable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache

from verify.checking.claims import Calculation, Claim, Doubt, Path, Thresholds, Unchecked
from verify.data.table import Continuous
from verify.exact import decimal_text
from verify.formulas.syntax import Number, Place
from verify.posts.mentions.names import Measure
from verify.posts.mentions.records import Listing, Result
from verify.posts.subjects.figures import FigureTopic
from verify.posts.subjects.interpreter import BEST
from verify.posts.subjects.scene import Scene
from verify.posts.subjects.tables.survey import Query
from verify.posts.subjects.topics import Agreement, Placement, Topic


def is_cut(result: Result, scene: Scene) -> bool:
    """Whether a figure is a threshold within the values of the attribute in question."""
    number = result.steps[-1]
    if result.caption.measure is not Measure.THRESHOLD or not isinstance(number, Number):
        return False
    named = scene.lexicon.find(result.caption.about).names or [scene.attribute or ""]
    column = scene.survey.columns.get(named[0])
    is_own = named == [scene.attribute] and len(result.steps) == 1 and not result.position
    return (
        is_own
        and isinstance(column, Continuous)
        and column.values[0] <= number.value <= column.values[-1]
    )


def _unit(number: Number) -> Fraction:
    return Fraction(10) ** -number.places if number.places else Fraction(0)


class CutTopic(Topic):
    """Any number between two values splits alike, so one that is no midpoint is wrong only in
    a post that takes midpoints."""

    is_split = True

    def __init__(self, result: Result, scene: Scene, claim: Calculation) -> None:
        number, attribute = result.steps[-1], scene.attribute
        assert isinstance(number, Number)
        assert attribute
        self._number, self.attribute, self._place = number, attribute, claim.place
        self._survey = scene.survey
        self._as_best = (
            FigureTopic(result, scene, claim) if BEST.search(result.caption.about) else None
        )
        # A value itself, or the mean of two, may be right by another convention or at another node.
        column = scene.survey.columns[attribute]
        assert isinstance(column, Continuous)
        values = set(column.values)
        is_mean = any(2 * number.value - value in values for value in values)
        self._must_be_midpoint = scene.cuts_at_midpoints and not is_mean
        scene.cuts_at_midpoints |= self._is_midpoint(())
        scene.cut_at(decimal_text(number.value))

    def _is_midpoint(self, node: Path) -> bool:
        value = self._number.value
        near = self._survey.cuts_near(node, self.attribute or "", value)
        return any(2 * abs(cut - value) <= _unit(self._number) for cut in near)

    def _is_first_of_its_cut(self, node: Path) -> bool:
        """Under `<` and `≥`, the value just above the best midpoint splits as that does."""
        query = self.subject(node)
        best = self._survey.answer(query) if isinstance(query, Query) else None
        below = self._survey.cut_below(node, self.attribute or "", self._number.value)
        return bool(best and below and float(Fraction(below.values[0])) == best.value)

    def fit(self, node: Path) -> Agreement:
        if self._as_best:
            return self._as_best.fit(node)
        return Agreement.WEAK if self._is_midpoint(node) else Agreement.NONE

    def subject(self, node: Path) -> Hashable:
        return self._as_best and self._as_best.subject(node)

    def claim(self, placement: Placement) -> Claim | None:
        node = placement.site.node
        if self._as_best and (best := self._as_best.claim(placement)):
            is_open = self._is_first_of_its_cut(node)
            return replace(best, doubt=Doubt.MEANING, is_likely=False) if is_open else best
        if self._as_best and self._is_midpoint(node):
            # That does not show it to be the best one.
            return Unchecked(place=self._place, doubt=Doubt.MEANING, printed=self._number.text)
        if not (self._is_midpoint(node) or self._must_be_midpoint):
            return None
        return Thresholds(
            place=self._place,
            doubt=placement.doubt,
            grounds=placement.grounds,
            setting=self._survey.setting(),
            node=node,
            attribute=self.attribute or "",
            thresholds=(self._number,),
            complete=False,
        )


class ThresholdsTopic(Topic):
    """A list is of thresholds when most of its numbers are, and fewer are the values themselves."""

    is_split = True

    def __init__(self, listing: Listing, scene: Scene, place: Place) -> None:
        self._numbers, self._survey, self._place = listing.numbers, scene.survey, place
        self._continuous = scene.continuous
        self._best = cache(self._find_best)

    def _find_best(self, node: Path) -> tuple[int, str, int]:
        options = [(0, "", 0)]
        for name in self._continuous:
            column = self._survey.columns[name]
            assert isinstance(column, Continuous)
            cuts = [Fraction(side.values[0]) for side in self._survey.sides(node, name)]
            if (found := self._among(cuts)) > max(
                self._among(column.values), len(self._numbers) / 2
            ):
                options.append((found, name, len(cuts)))
        return max(options)

    def _among(self, ascending: Sequence[Fraction]) -> int:
        def is_among(number: Number) -> bool:
            above = bisect(ascending, number.value)
            beside = ascending[max(above - 1, 0) : above + 1]
            return any(v == number.value or abs(v - number.value) < _unit(number) for v in beside)

        return sum(map(is_among, self._numbers))

    def fit(self, node: Path) -> Agreement:
        return Agreement.TELLING if self._best(node)[0] else Agreement.NONE

    def shows(self, node: Path) -> bool:
        """The other numbers of the list bear each one out."""
        return self._best(node)[2] == len(self._numbers)

    def claim(self, placement: Placement) -> Thresholds | None:
        node = placement.site.node
        found, attribute, count = self._best(node)
        if not found:
            return None
        is_complete = len(self._numbers) == count
        return Thresholds(
            place=self._place,
            doubt=placement.doubt or (None if is_complete else Doubt.NODE),
            grounds=placement.grounds,
            setting=self._survey.setting(),
            node=node,
            attribute=attribute,
            thresholds=self._numbers,
            complete=is_complete,
        )
