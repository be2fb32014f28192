"""A picture's description repeats the picture, so its figure is held to the same value."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.checking.claims import Calculation, Claim
from verify.posts.formats.document import Document
from verify.posts.subjects.directions import Directions
from verify.posts.subjects.revision import Revision


def with_descriptions(
    claims: Sequence[Claim], document: Document, directions: Directions
) -> Iterator[Claim]:
    """Each comes just after what it repeats, though it may stand before it."""
    revision, origin = Revision(claims, directions), document.origin
    repeats: dict[int, list[Calculation]] = {}
    for described, shown in document.stale_figures:
        own = revision.open_claim(origin.number(described), described.origins[0])
        if own and (pictured := revision.at(origin.number(shown))):
            repeats.setdefault(id(pictured), []).append(replace(own, restates=pictured.place))
    for claim in claims:
        yield from (claim, *repeats.get(id(claim), ()))
