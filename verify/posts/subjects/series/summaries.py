"""A sentence that reports the results just before it. Each of its figures should be one of them."""

from collections.abc import Sequence
from dataclasses import replace

from verify.checking.claims import Calculation, Reference
from verify.posts.mentions.names import measures_in
from verify.posts.mentions.numerals import Numeral, whole_numbers
from verify.posts.subjects.revision import Revision, has_a_lead
from verify.posts.subjects.series.fits import Fits

_RESULTS_IN_REACH = 10
"""Those of two splits, with their branches."""
_BLOCKS_AFTER = 2
"""The sentence may have a heading."""


def revise_summaries(
    revision: Revision, numerals: Sequence[Numeral], fits: Fits, printed: set[int]
) -> None:
    for numeral in numerals:
        claim = revision.open_claim(numeral.number, numeral.at)
        if not claim or claim.steps[1:] or claim.restates or numeral.line in printed:
            continue
        results = _reported(numeral, fits, printed)
        is_new = results and not has_a_lead(claim, claim.references)
        if is_new and (revised := _as_one_of(results, numeral, claim, revision, fits)):
            revision.put(revised)


def _reported(numeral: Numeral, fits: Fits, printed: set[int]) -> list[Numeral]:
    """The results that its sentence's other figures leave over. It is a report if all of those are
    results too, or if it names a measure just below a program's output."""
    if numeral.grid is not None or not _has_digits(numeral):
        return []
    earlier = [n for n in fits.before(numeral) if n.block < numeral.block and _has_digits(n)]
    results = earlier[-_RESULTS_IN_REACH:]
    others = [n for n in fits.around(numeral) if n.block == numeral.block]
    words = " ".join(n.words[side] for n in (numeral, *others) for side in ("lead", "trail"))
    # With counts or a formula of its own, it works something out.
    if not results or whole_numbers(words) or "=" in words:
        return []
    if not all(any(n.digits.meets(result.digits) for result in results) for n in others):
        return []
    is_below = results[-1].line in printed and numeral.block - results[-1].block <= _BLOCKS_AFTER
    if not (others or (is_below and (measures_in(words) or "bit" in words))):
        return []
    return [r for r in results if not any(n.digits.meets(r.digits) for n in others)]


def _has_digits(numeral: Numeral) -> bool:
    return numeral.digits.is_telling and (numeral.number.places or 0) > 1


def _as_one_of(
    results: Sequence[Numeral], numeral: Numeral, claim: Calculation, revision: Revision, fits: Fits
) -> Calculation | None:
    digits = numeral.digits
    nearest = min(reversed(results), key=lambda result: abs(result.digits.value - digits.value))
    if digits.is_rounded_or_cut(nearest.digits.value):
        earlier = revision.at(nearest.number)
        return replace(claim, restates=earlier.place) if earlier else None
    recurs = any(_has_digits(n) and digits.meets(n.digits) for n in fits.around(numeral))
    is_alike = nearest.number.percent == numeral.number.percent
    if recurs or fits.is_accounted_for(numeral) or not is_alike:
        return None
    reference = Reference(replace(nearest.number, place=None), (nearest.line,), is_likely=True)
    is_near = digits.may_be_meant_for(nearest.digits.value)
    return replace(claim, references=(*claim.references, reference)) if is_near else None
