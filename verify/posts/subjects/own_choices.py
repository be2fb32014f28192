"""A choice of attribute against the scores that the post itself has just given."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from verify.checking.claims import Doubt, Outscored
from verify.formulas.shapes import Shape
from verify.formulas.syntax import Place
from verify.posts.mentions.digits import Digits
from verify.posts.mentions.names import Measure
from verify.posts.mentions.records import Result, Selection
from verify.posts.subjects.count_tables import is_score, key_words


class _Score(NamedTuple):
    words: frozenset[str]
    digits: Digits
    place: Place


class OwnChoices:
    def __init__(self, locate: Callable[[int], Place]) -> None:
        self._locate = locate
        self._scores: dict[Measure | None, list[_Score]] = {}
        """Those since the last choice, by their kind; None for weighted impurities."""

    def note(self, result: Result) -> None:
        caption, words = result.caption, key_words(result.caption.about)
        if not (result.digits and words and caption.measure and is_score(result)):
            return
        if caption.measure is Measure.SPLIT_INFO or caption.is_loose:
            return
        kind = caption.measure if caption.measure in (Measure.GAIN, Measure.GAIN_RATIO) else None
        kind = kind or (Measure.GAIN if result.outline.shape is Shape.DIFFERENCE else None)
        scores = self._scores.setdefault(kind, [])
        if any(score.words == words for score in scores):
            scores.clear()  # A name that comes again is at another node.
        scores.append(_Score(words, result.digits, self._locate(result.end)))

    def claims(self, selection: Selection) -> Iterator[Outscored]:
        """Where another attribute beats it by every kind of score that it was given."""
        named = selection.clause[selection.names.start : selection.names.stop].stripped()
        scores, self._scores = self._scores, {}
        words, said = key_words(named.text), key_words(selection.sentence)
        rivals = []
        for kind, alike in scores.items():
            sign = 1 if kind else -1
            own = [score for score in alike if score.words == words]
            best = max(alike, key=lambda score: sign * score.digits.value)
            if own and (own[0].digits.meets(best.digits) or best.words <= said):
                return
            rivals += [best] * bool(own)
        if rivals and not selection.is_terse:
            place = self._locate(named.origins[0])
            yield Outscored(
                place=place, doubt=Doubt.MEANING, printed=named.text, by=rivals[0].place
            )
