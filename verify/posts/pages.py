"""What follows for a PDF's claims from the way that its text was come by."""

from collections.abc import Sequence
from dataclasses import replace

from verify.checking.claims import Calculation, Claim, Doubt, Reference, Unchecked
from verify.formulas.syntax import Place
from verify.posts.formats.document import Document


def with_pages_considered(claims: Sequence[Claim], document: Document) -> tuple[Claim, ...]:
    """Damaged text may confirm but never refute, and a page without text is owned up to."""
    damaged: set[int] = set()
    for span in document.damaged:
        first, last = (document.origin.locate(offset).line for offset in (span[0], span[-1]))
        damaged.update(range(first, last + 1))

    def weighed(reference: Reference) -> Reference:
        is_sound = damaged.isdisjoint(reference.lines)
        return reference if is_sound else replace(reference, is_proved=False, is_likely=False)

    def considered(claim: Claim) -> Claim:
        if isinstance(claim, Unchecked) or claim.doubt is Doubt.SILENCED:
            return claim
        if claim.place.line in damaged:
            return replace(claim, doubt=Doubt.DAMAGED)
        if isinstance(claim, Calculation):
            claim = replace(claim, references=tuple(map(weighed, claim.references)))
        rests_on_damage = not damaged.isdisjoint(claim.grounds.lines)
        return replace(claim, doubt=claim.doubt or Doubt.MEANING) if rests_on_damage else claim

    lines = document.pages.without_text if document.pages else ()
    skipped = (Unchecked(place=Place(line), printed="", doubt=Doubt.NO_TEXT) for line in lines)
    return (*map(considered, claims), *skipped)
