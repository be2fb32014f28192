"""What follows for a PDF's claims from the way that its text was come by."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from verify.checking.claims import Claim, Doubt, Unchecked
from verify.formulas.syntax import Place
from verify.posts.formats.document import Document


def with_pages_considered(claims: Sequence[Claim], document: Document) -> tuple[Claim, ...]:
    """Damaged text proves no error, and a page without text is owned up to."""
    locate = document.origin.locate
    spans = sorted((locate(span.start), locate(span.stop - 1)) for span in document.damaged)
    starts = [start for start, _ in spans]

    def considered(claim: Claim) -> Claim:
        index = bisect_right(starts, claim.place) - 1
        is_damaged = index >= 0 and claim.place <= spans[index][1]
        if is_damaged and not isinstance(claim, Unchecked):
            return replace(claim, doubt=Doubt.DAMAGED)
        return claim

    lines = document.pages.without_text if document.pages else ()
    skipped = (Unchecked(place=Place(line), printed="", doubt=Doubt.NO_TEXT) for line in lines)
    return (*map(considered, claims), *skipped)
