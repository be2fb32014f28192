"""How well a post's counts, as they were read, account for its figures.

An author slips now and then. A reading that is mistaken fails again and again.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from verify.checking.claims import Calculation, Claim, Reference, Subject
from verify.formulas.shapes import roughly
from verify.formulas.syntax import Base
from verify.posts.mentions.digits import Digits
from verify.trees.quantities import Quantity
from verify.trees.statistics import Counts
from verify.trees.working import impurity_working

_MEASURES: tuple[tuple[Quantity, Base], ...] = (
    (Quantity.ENTROPY, 2),
    (Quantity.GINI, 2),
    (Quantity.ENTROPY, "e"),
    (Quantity.ENTROPY, 10),
)


def by_track_record(claims: Sequence[Claim]) -> tuple[Claim, ...]:
    claims = _with_habits_asked_once(_with_nodes_outvoted(_without_crowded_subjects(claims)))
    return tuple(_with_counts_borne_out(claims))


def _without_crowded_subjects(claims: Sequence[Claim]) -> list[Claim]:
    """Three different lone figures are not all of one subject, so a guess that says so is ours."""
    guessed = {
        index: claim
        for index, claim in enumerate(claims)
        if isinstance(claim, Calculation) and claim.subject and claim.doubt and claim.is_likely
        if not claim.steps[1:]
    }
    values: dict[Subject | None, set[float]] = {}
    for claim in guessed.values():
        values.setdefault(claim.subject, set()).add(round(roughly(claim.steps[-1]), 2))
    unlikely = {
        index: replace(claim, is_likely=False, is_placed=False)
        for index, claim in guessed.items()
        if len(values[claim.subject]) > 2
    }
    return [unlikely.get(index, claim) for index, claim in enumerate(claims)]


def _with_counts_borne_out(claims: Sequence[Claim]) -> Iterator[Claim]:
    """Where a quantity misses its counts more than once, and more often than it meets them, the
    post may mean something else by it or by them. Counts that would accuse then only ask, and
    those that would ask do so of the first figure, and of any that is a slip away."""
    met: Counter[Quantity | None] = Counter()
    missed: Counter[tuple[Quantity | None, bool]] = Counter()
    for claim in claims:
        if isinstance(claim, Calculation) and (digits := Digits.of(claim.steps[-1])):
            for own in (r for r in claim.references if r.counts and digits.is_telling):
                if digits.nears(roughly(own.formula)):
                    met[own.quantity] += 1
                    break
                missed[own.quantity, own.is_proved] += own.is_proved or _is_far(claim, own)
    doubted = {kind for kind, count in missed.items() if count > max(met[kind[0]], 1)}

    asked: set[Quantity | None] = set()

    def weakened(claim: Calculation, own: Reference) -> Reference:
        if not own.counts or (own.quantity, own.is_proved) not in doubted:
            return own
        if own.is_proved or not _is_far(claim, own):
            return replace(own, is_proved=False)
        is_first = own.quantity not in asked
        asked.add(own.quantity)
        return replace(own, is_likely=is_first)

    for claim in claims:
        if isinstance(claim, Calculation) and doubted:
            yield replace(claim, references=tuple(weakened(claim, r) for r in claim.references))
        else:
            yield claim


def _with_habits_asked_once(claims: Sequence[Claim]) -> list[Claim]:
    """Where three splits or more cannot make up their nodes, the post more likely has other
    classes, or another measure, than we suppose. Only the first is asked about."""
    odd = [
        index
        for index, claim in enumerate(claims)
        if isinstance(claim, Calculation) and (claim.is_no_split or claim.imbalance)
    ]
    spared = set(odd[1:] if odd[2:] else ())
    return [
        replace(claim, is_no_split=False, imbalance=None)
        if index in spared and isinstance(claim, Calculation)
        else claim
        for index, claim in enumerate(claims)
    ]


def _with_nodes_outvoted(claims: Sequence[Claim]) -> list[Claim]:
    """Where several splits agree with one another on a node's classes, and not with the node's own
    counts, it is the node that is asked about, and not each split."""
    splits: dict[tuple[int, Counts], set[tuple[Counts, ...]]] = {}
    for claim in claims:
        if isinstance(claim, Calculation) and (own := claim.imbalance):
            splits.setdefault((own.line, own.node), set()).add(own.branches)
    revised = list(claims)
    for (line, counts), alike in splits.items():
        pooled = {tuple(map(sum, zip_longest(*branches, fillvalue=0))) for branches in alike}
        if len(alike) > 1 and len(pooled) == 1:
            revised = _with_node_recounted(revised, line, counts, *pooled)
    return revised


def _with_node_recounted(claims: list[Claim], line: int, old: Counts, new: Counts) -> list[Claim]:
    figures = [(i, c) for i, c in enumerate(claims) if isinstance(c, Calculation)]
    own = ((i, c, m) for i, c in figures if c.place.line >= line and (m := _measure_of(c, old)))
    if (found := next(own, None)) is None:
        return claims
    index, claim, (impurity, base) = found
    splits = [(i, c) for i, c in figures if c.imbalance and c.imbalance.line == line]
    lines = tuple(split.place.line for _, split in splits)
    working = impurity_working(impurity, new, base)
    reference = Reference(working, lines, impurity, (new,), is_likely=True, is_of_its_size=True)
    changed = {i: replace(split, imbalance=None, is_no_split=False) for i, split in splits}
    changed[index] = replace(claim, references=(reference,))
    return [changed.get(i, other) for i, other in enumerate(claims)]


def _measure_of(claim: Calculation, counts: Counts) -> tuple[Quantity, Base] | None:
    """The impurity of these counts that its result is."""
    digits = Digits.of(claim.steps[-1])
    values = {m: float(impurity_working(m[0], counts, m[1]).value) for m in _MEASURES}
    return next((m for m, value in values.items() if digits and digits.nears(value)), None)


def _is_far(claim: Calculation, reference: Reference) -> bool:
    """It would ask about a figure that no slip of the hand makes of its value."""
    digits = Digits.of(claim.steps[-1])
    if not (reference.is_likely and digits):
        return False
    return not digits.may_be_meant_for(roughly(reference.formula))
