"""Claims that a later look at the whole post may add to or read anew."""

from collections.abc import Iterable, Sequence
from heapq import merge

from verify.checking.claims import Calculation, Claim, Doubt, Reference, Unchecked
from verify.formulas.syntax import Number, Place
from verify.posts.subjects.directions import Directions


class Revision:
    def __init__(self, claims: Sequence[Claim], directions: Directions) -> None:
        self._directions = directions
        self._claims, self._added = list(claims), list[Claim]()
        self._indices = {_place_of(claim): index for index, claim in enumerate(claims)}

    def at(self, number: Number) -> Claim | None:
        """The one whose result it is."""
        index = self._indices.get(number.place)
        return None if index is None else self._claims[index]

    def open_claim(self, number: Number, at: int, name: str = "") -> Calculation | None:
        """Its claim, or a new one. None where it is silenced, or what it is about is proved."""
        if self._directions.silences(at, at):
            return None
        claim = self.at(number)
        if isinstance(claim, Calculation):
            is_open = claim.doubt and not any(r.is_proved for r in claim.references)
            return claim if is_open else None
        bare = Calculation(
            place=number.place or Place(1), steps=(number,), name=name, doubt=Doubt.MEANING
        )
        return bare if claim is None or isinstance(claim, Unchecked) else None

    def put(self, claim: Calculation) -> None:
        if (index := self._indices.get(_place_of(claim))) is None:
            self._added.append(claim)
        else:
            self._claims[index] = claim

    def claims(self) -> list[Claim]:
        added = sorted(self._added, key=lambda claim: claim.place)
        return list(merge(self._claims, added, key=lambda claim: claim.place))


def has_a_lead(claim: Calculation, references: Iterable[Reference]) -> bool:
    return bool(claim.subject and claim.is_likely) or any(r.is_likely for r in references)


def _place_of(claim: Claim) -> Place | None:
    return claim.steps[-1].place if isinstance(claim, Calculation) else claim.place
