"""The figures that their words leave open, as their series would have them.

A pattern is only borne out, and never stated, so it confirms or asks, and never accuses.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace

from verify.checking.claims import (
    Calculation,
    Claim,
    Counts,
    Doubt,
    Grounds,
    Reference,
    Subject,
)
from verify.formulas.shapes import roughly
from verify.posts.mentions.digits import Digits
from verify.posts.mentions.names import Measure
from verify.posts.mentions.numerals import Numeral
from verify.posts.subjects.count_values import CountedValue, reference_to
from verify.posts.subjects.directions import Directions
from verify.posts.subjects.revision import Revision, has_a_lead
from verify.posts.subjects.series.fits import Fits
from verify.posts.subjects.series.operands import as_taken_up
from verify.posts.subjects.series.patterns import TableValue
from verify.posts.subjects.series.peers import Peers
from verify.posts.subjects.series.readings import MANY_PEERS, Series, SeriesReading
from verify.posts.subjects.series.summaries import Summaries
from verify.posts.subjects.series.transpositions import is_in_a_new_list, transposed
from verify.posts.subjects.tables.candidates import Candidate
from verify.trees.quantities import IMPURITIES

_NOT_SCORES = (Measure.SHARE, Measure.THRESHOLD, Measure.ACCURACY)


class SeriesClaims:
    def __init__(
        self,
        numerals: Sequence[Numeral],
        candidates: Sequence[Candidate],
        directions: Directions,
        miscounts: Iterable[Counts],
    ) -> None:
        self._numerals, self._directions = numerals, directions
        self._miscounts = {claim.place.line: claim for claim in miscounts}
        usual = [c for c in candidates if not (c.survey.is_regression or c.is_directed)]
        shown = ((grid.at, c) for c in usual for grid in c.shown_by)
        self._shown = sorted(shown, key=lambda pair: pair[0])
        self._unprinted = [candidate for candidate in usual if not candidate.shown_by]
        self._fits, self._peers = Fits(numerals, self._tables), Peers(numerals)
        self._series = Series(self._fits, self._peers)
        self._taken_up = dict(as_taken_up(numerals, self._fits))

    def among(self, claims: Sequence[Claim]) -> list[Claim]:
        revision = Revision(claims, self._directions)
        for numeral in self._numerals:
            name = numeral.result.caption.name if numeral.result else ""
            if not (claim := revision.open_claim(numeral.number, numeral.at, name)):
                continue
            revised = self._claim(numeral, claim)
            if not revised and numeral.is_compared and not revision.at(numeral.number):
                revised = self._as_a_repeat(numeral, claim, revision)
            if revised:
                revision.put(revised)
        return revision.claims()

    def summing_up(self, claims: Sequence[Claim], output: Sequence[range]) -> list[Claim]:
        """`output` are the lines that a program may have printed."""
        revision = Revision(claims, self._directions)
        printed = {line for lines in output for line in lines}
        summaries = Summaries(revision, self._fits, printed)
        for numeral in self._numerals:
            summaries.consider(numeral)
        return revision.claims()

    def _as_a_repeat(
        self, numeral: Numeral, claim: Calculation, revision: Revision
    ) -> Calculation | None:
        """Each figure of `0.324 > 0.083`."""
        same = (n for n in reversed(self._fits.before(numeral)) if n.digits == numeral.digits)
        earlier = next(filter(None, (revision.at(n.number) for n in same)), None)
        is_told = earlier and numeral.digits.is_telling
        return replace(claim, restates=earlier.place) if earlier and is_told else None

    def _tables(self, numeral: Numeral) -> list[Candidate]:
        """The last one printed, or else the first; and the others, but for the book it copies."""
        direction = self._directions.at(numeral.at)
        if direction.table or direction.has_no_table:
            return []
        after = bisect_left(self._shown, numeral.at, key=lambda pair: pair[0])
        printed = [candidate for _, candidate in self._shown[max(after - 1, 0) :][:1]]
        books = {candidate.use.book for candidate in printed}
        others = (
            c for c in self._unprinted if not (c.table.name in books or (c.is_variant and printed))
        )
        return [*printed, *others]

    def _claim(self, numeral: Numeral, claim: Calculation) -> Calculation | None:
        is_score = not numeral.result or numeral.result.caption.measure not in _NOT_SCORES
        if is_score and not claim.steps[1:] and (reading := self._series.reading(numeral)):
            return self._as_read(claim, numeral, reading)
        operand = self._taken_up.get(numeral)
        if is_score and operand and not has_a_lead(claim, claim.references):
            return _with(claim, operand)
        if not claim.steps[1:] and is_in_a_new_list(numeral, self._fits, self._peers):
            is_repeat = any(numeral.digits.meets(n.digits) for n in self._fits.before(numeral))
            return replace(claim, restates=None) if claim.restates and not is_repeat else None
        reference = None if claim.restates else transposed(numeral, self._fits, self._peers)
        return _with(claim, reference) if reference else None

    def _as_read(self, claim: Calculation, numeral: Numeral, reading: SeriesReading) -> Calculation:
        value = reading.value
        if not reading.fits and self._is_right_as_named(claim, numeral):
            return claim
        if isinstance(value, TableValue):
            tables = (candidate.table.name for candidate in self._unprinted)
            is_guessed = claim.subject and claim.subject.setting.table.name in tables
            is_outvoted = not reading.fits and len(reading.peers) >= MANY_PEERS
            if is_outvoted and self._fits.is_of_data(numeral) and not claim.is_placed:
                claim = replace(claim, subject=None, alternatives=(), restates=None)
            if reading.fits and is_guessed and claim.doubt is Doubt.NO_TABLE:
                claim = replace(claim, subject=None, alternatives=(), is_placed=False)
            return _about(claim, value.candidate.survey.subject(value.query), reading)
        if isinstance(value, CountedValue):
            if node := self._miscounted_node(numeral, value):
                return replace(_about(claim, node, reading._replace(fits=False)), is_placed=True)
            if not reading.fits and numeral.digits.is_transposed_from(value.value):
                # Its own counts have its digits, so whatever else has them does by chance.
                claim = replace(claim, subject=None, alternatives=(), references=())
            return _with(
                claim,
                replace(reference_to(value, is_likely=reading.is_likely), lines=(numeral.line,)),
            )
        # That other figures give it does not answer a question about its counts or its table.
        # But a node's impurity is no difference.
        asking = (r for r in claim.references if not (reading.fits and r.quantity in IMPURITIES))
        if has_a_lead(claim, asking):
            return claim
        lines = tuple(sorted({value.first.line, value.second.line}))
        return _with(claim, Reference(value.formula, lines, is_likely=True))

    def _is_right_as_named(self, claim: Calculation, numeral: Numeral) -> bool:
        is_named = claim.is_likely and numeral.result and numeral.result.caption.is_symbol
        fitting = self._fits.fitting(numeral).values() if is_named else ()
        own = (value for value in fitting if isinstance(value, TableValue))
        return any(value.candidate.survey.subject(value.query) == claim.subject for value in own)

    def _miscounted_node(self, numeral: Numeral, value: CountedValue) -> Subject | None:
        """For the impurity of counts that its line gives, and that are not its node's."""
        stated = self._miscounts.get(numeral.line)
        if stated is None or value.quantity not in IMPURITIES:
            return None
        is_own = sorted(roughly(count) for _, count in stated.counts) == sorted(*value.group.counts)
        return Subject(stated.setting, value.quantity, stated.node) if is_own else None


def _with(claim: Calculation, reference: Reference) -> Calculation:
    return replace(claim, references=(*claim.references, reference))


def _rows_of(subject: Subject) -> tuple[str, tuple[int, ...] | None]:
    return subject.setting.table.name, subject.setting.training


def _about(claim: Calculation, subject: Subject, reading: SeriesReading) -> Calculation:
    """Where it does not fit, another attribute's score at the same node no longer clears it."""
    if own := claim.subject:
        is_elsewhere = claim.is_placed or _rows_of(own) != _rows_of(subject)
        is_elsewhere |= claim.grounds.is_stated and (reading.fits or own.node != subject.node)
        # Its words say more than its place does: that it is of something else, or is not of this.
        digits = Digits.of(claim.steps[-1])
        is_a_slip = reading.peers[1:] and digits and digits.may_be_meant_for(reading.value.value)
        is_denied = own == subject and claim.name and not is_a_slip
        if is_elsewhere if claim.is_likely else is_denied:
            return claim
    earlier = filter(None, (claim.subject, *claim.alternatives))
    others = (
        s
        for s in earlier
        if reading.fits or (s.quantity, s.node) != (subject.quantity, subject.node)
    )
    lines = tuple(sorted({peer.line for peer in reading.peers}))
    is_copied = not reading.fits and claim.restates and claim.restates.line in lines
    return replace(
        claim,
        subject=subject,
        alternatives=tuple(others),
        doubt=claim.doubt if claim.subject == subject else Doubt.MEANING,
        is_likely=reading.is_likely,
        restates=None if is_copied else claim.restates,
        grounds=Grounds(lines, is_stated=False),
    )
