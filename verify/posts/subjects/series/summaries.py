"""A sentence that reports the results just before it. Each of its figures should be one of them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations
from math import log

from verify.checking.claims import Calculation, Reference
from verify.posts.mentions.names import measures_in
from verify.posts.mentions.numerals import Numeral, whole_numbers
from verify.posts.subjects.count_guesses import NEAR
from verify.posts.subjects.revision import Revision, has_a_lead
from verify.posts.subjects.series.fits import Fits

_RESULTS_IN_REACH = 10
"""Those of two splits, with their branches."""
_BLOCKS_AFTER = 4
"""A heading and a line or two may lead to the sentence."""
_SCORE = re.compile(r"(?i)\bbits?\b|uncertainty|比特|不确定性")
_OTHER_UNITS = (2, log(2), log(10, 2), log(3, 2))
"""A half, nats, decimal digits, and an entropy of three classes scaled to 1."""


class Summaries:
    def __init__(self, revision: Revision, fits: Fits, printed: set[int]) -> None:
        """`printed` are the lines that a program may have printed."""
        self._revision, self._fits, self._printed = revision, fits, printed

    def consider(self, numeral: Numeral) -> None:
        claim = self._revision.open_claim(numeral.number, numeral.at)
        if not claim or claim.steps[1:] or claim.restates or has_a_lead(claim, claim.references):
            return
        if numeral.line in self._printed or not _has_digits(numeral):
            return
        results = self._of_its_sentence(numeral)
        if results and (revised := self._as_one_of(results, numeral, claim)):
            self._revision.put(revised)

    def _of_its_sentence(self, numeral: Numeral) -> list[Numeral]:
        """The results that its other figures leave over, if all of those are results too. A lone
        figure needs a measure's name, and a result that a slip of the hand parts from it."""
        earlier = (n for n in self._fits.before(numeral) if n.block < numeral.block)
        results = list(filter(_has_digits, earlier))[-_RESULTS_IN_REACH:]
        row = [n for n in self._fits.around(numeral) if n.block == numeral.block]
        words = " ".join(n.words[side] for n in (numeral, *row) for side in ("lead", "trail"))
        # With counts or a name of its own, it works something out.
        is_new = numeral.words["lead"].rstrip().endswith(("=", "≈"))
        is_new |= max(whole_numbers(words), default=0) > 1
        if is_new or numeral.grid is not None or not results:
            return []
        if others := list(filter(_has_digits, row)):
            return _left_over(results, others)
        is_below = numeral.block - results[-1].block <= _BLOCKS_AFTER
        is_named = measures_in(words) or _SCORE.search(words)
        is_report = is_below and is_named and not _is_made_of(numeral, results)
        return self._mistyped(numeral, results) if is_report else []

    def _mistyped(self, numeral: Numeral, results: Sequence[Numeral]) -> list[Numeral]:
        """Of those that a working, a table or a program gives."""
        return [
            own
            for own in results
            if own.line in self._printed or own.grid or (own.result and own.result.workings)
            if numeral.digits.is_mistyped_for(own.digits.value)
            if abs(own.digits.value - numeral.digits.value) < NEAR
        ]

    def _as_one_of(
        self, results: Sequence[Numeral], numeral: Numeral, claim: Calculation
    ) -> Calculation | None:
        digits = numeral.digits
        nearest = min(reversed(results), key=lambda result: abs(result.digits.value - digits.value))
        if digits.is_rounded_or_cut(nearest.digits.value):
            earlier = self._revision.at(nearest.number)
            return replace(claim, restates=earlier.place) if earlier else None
        recurs = any(_has_digits(n) and digits.meets(n.digits) for n in self._fits.around(numeral))
        is_alike = nearest.number.percent == numeral.number.percent
        if recurs or self._fits.is_accounted_for(numeral) or not is_alike:
            return None
        reference = Reference(replace(nearest.number, place=None), (nearest.line,), is_likely=True)
        is_near = digits.may_be_meant_for(nearest.digits.value)
        return replace(claim, references=(*claim.references, reference)) if is_near else None


def _has_digits(numeral: Numeral) -> bool:
    return numeral.digits.is_telling and (numeral.number.places or 0) > 1


def _left_over(results: Sequence[Numeral], reported: Sequence[Numeral]) -> list[Numeral]:
    """None at all, unless each that is reported is one of the results."""
    values = [result.digits.value for result in results]
    if not all(any(map(own.digits.is_rounded_or_cut, values)) for own in reported):
        return []
    return [r for r in results if not any(own.digits.meets(r.digits) for own in reported)]


def _is_made_of(numeral: Numeral, results: Sequence[Numeral]) -> bool:
    """A sentence may compare two results, or give one in another unit."""
    values = [result.digits.value for result in results if result.digits.value]
    made = [own for a, b in permutations(values, 2) for own in (a - b, a + b, a / b)]
    made += (value * unit**power for value in values for unit in _OTHER_UNITS for power in (1, -1))
    return numeral.digits.significant > 2 and any(map(numeral.digits.fits, made))
