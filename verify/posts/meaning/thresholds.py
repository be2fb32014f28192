"""Thresholds, listed or one at a time, compared with a node."""

from bisect import bisect
from fractions import Fraction

from verify.checking.claims import Claim, Doubt, Path, Thresholds, Unchecked
from verify.data.table import Continuous
from verify.exact import decimal_text
from verify.formulas.syntax import Number, Place
from verify.posts.meaning.context import Context
from verify.posts.meaning.figures import FigureReference
from verify.posts.meaning.interpreter import BEST
from verify.posts.meaning.matches import AGREES, DISAGREES, NO_EVIDENCE, Match
from verify.posts.notation.measures import Measure
from verify.posts.notation.statements import Figure, Listing


def is_cut(figure: Figure, context: Context) -> bool:
    """Whether a figure is a threshold within the values of the attribute in question."""
    number = figure.steps[-1]
    if figure.wording.measure is not Measure.THRESHOLD or not isinstance(number, Number):
        return False
    named = context.lexicon.mentions(figure.wording.about).names or [context.attribute or ""]
    column = context.survey.columns.get(named[0])
    is_own = named == [context.attribute] and len(figure.steps) == 1 and not figure.position
    return (
        is_own
        and isinstance(column, Continuous)
        and column.values[0] <= number.value <= column.values[-1]
    )


class CutReference:
    """Any number between two values splits alike, so one that is no midpoint is wrong only in
    a post that takes midpoints."""

    is_split, weight = True, 1.0

    def __init__(self, figure: Figure, context: Context, place: Place) -> None:
        number, attribute = figure.steps[-1], context.attribute
        assert isinstance(number, Number)
        assert attribute
        self._number, self._attribute, self._place = number, attribute, place
        self._candidate = context.candidate
        self._is_best = bool(BEST.search(figure.wording.about))
        self._as_best = FigureReference(figure, context, place)
        self.is_named = self._as_best.is_named
        # A value itself, or the mean of two, may be right by another convention or at another node.
        column = context.survey.columns[attribute]
        assert isinstance(column, Continuous)
        values = set(column.values)
        is_mean = any(2 * number.value - value in values for value in values)
        self._must_be_midpoint = context.cuts_at_midpoints and not is_mean
        context.cuts_at_midpoints |= self._is_midpoint(())
        context.cut_at(decimal_text(number.value))

    def _is_midpoint(self, node: Path) -> bool:
        unit = Fraction(10) ** -self._number.places if self._number.places else 0
        sides, value = self._candidate.survey.sides(node, self._attribute), self._number.value
        above = bisect(sides, value, key=lambda side: Fraction(side.values[0]))
        beside = (Fraction(side.values[0]) for side in sides[max(above - 1, 0) : above + 1])
        return any(2 * abs(cut - value) <= unit for cut in beside)

    def match(self, node: Path) -> Match:
        if self._is_best:
            return self._as_best.match(node)
        if self._is_midpoint(node):
            return Match(2.0, AGREES, None, is_guess=True)
        return Match(NO_EVIDENCE, DISAGREES, None)

    def claim(self, node: Path, doubt: Doubt | None) -> Claim | None:
        best = self._as_best.claim(node, doubt) if self._is_best else None
        if best:
            return best
        if self._is_best and self._is_midpoint(node):
            # That does not show it to be the best one.
            return Unchecked(place=self._place, doubt=Doubt.MEANING, printed=self._number.text)
        if not (self._is_midpoint(node) or self._must_be_midpoint):
            return None
        return Thresholds(
            place=self._place,
            doubt=doubt,
            setting=self._candidate.setting(),
            node=node,
            attribute=self._attribute,
            thresholds=(self._number,),
            complete=False,
        )


class ThresholdsReference:
    """A list is taken for thresholds when most of its numbers are, and are not the values."""

    is_split, is_named, weight = True, False, 1.0

    def __init__(self, listing: Listing, context: Context, place: Place) -> None:
        self._listing, self._candidate, self._place = listing, context.candidate, place
        self._survey = context.survey
        units = ((float(n.value), 0.99 * 10.0 ** -(n.places or 9)) for n in listing.numbers)
        self._ranges = [(value - unit, value + unit) for value, unit in units]

    def _best(self, node: Path) -> tuple[float, str, int]:
        options = [(0.0, "", 0)]
        for column in self._survey.table.attributes:
            if isinstance(column, Continuous):
                cuts = [float(side.values[0]) for side in self._survey.sides(node, column.name)]
                share = self._share_among(cuts)
                if share > self._share_among(list(map(float, column.values[: len(cuts) * 9]))):
                    options.append((share, column.name, len(cuts)))
        return max(options)

    def _share_among(self, values: list[float]) -> float:
        """`values` ascend."""
        found = sum(bisect(values, low) < bisect(values, high) for low, high in self._ranges)
        return found / len(self._ranges)

    def match(self, node: Path) -> Match:
        share, attribute, _ = self._best(node)
        if share < 0.7:
            return Match(NO_EVIDENCE, DISAGREES, None)
        return Match(6 * (1 - share), AGREES, (node, attribute), is_telling=True)

    def claim(self, node: Path, doubt: Doubt | None) -> Thresholds | None:
        share, attribute, count = self._best(node)
        numbers = self._listing.numbers
        if share < 0.7:
            return None
        return Thresholds(
            place=self._place,
            doubt=doubt,
            setting=self._candidate.setting(),
            node=node,
            attribute=attribute,
            thresholds=numbers,
            complete=len(numbers) == count,
        )
