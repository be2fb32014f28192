"""A figure is of the pattern that gives its peers. Its own digits only choose among such."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from verify.checking.ledger import is_common
from verify.formulas.shapes import Shape
from verify.posts.mentions.numerals import Numeral
from verify.posts.subjects.count_values import CountedValue
from verify.posts.subjects.interpreter import OF_ONE_SENSE
from verify.posts.subjects.series.fits import Fits
from verify.posts.subjects.series.patterns import Combination, Pattern, TableValue, Value
from verify.posts.subjects.series.peers import Peers
from verify.posts.subjects.series.table_patterns import CUTS
from verify.posts.subjects.tables.survey import Query
from verify.trees.quantities import Quantity

_DIGITS_NEEDED = 5
"""A figure has some hundred patterns, and so many digits fit one by chance once in a thousand."""
MANY_PEERS = 3
"""Beside so many right ones, a named figure is not cleared by having another's digits."""


class SeriesReading(NamedTuple):
    value: Value
    peers: list[Numeral]
    """Those that bear it out."""
    fits: bool
    is_likely: bool = True
    """Not where it only comes near, for then it may be rounding that no route of ours gives."""


class Series:
    def __init__(self, fits: Fits, peers: Peers) -> None:
        self._fits, self._peers = fits, peers

    def reading(self, numeral: Numeral) -> SeriesReading | None:
        """That it is right for something that it does not name comes last."""
        series = [peers for peers in self._peers.of(numeral) if peers]
        if (numeral.number.places or 0) < 2:
            return None
        fitting = dict(self._fitting_readings(numeral, series))
        named = (reading for pattern, reading in fitting.items() if pattern.words)
        exchanged = (reading for peers in series for reading in self._exchanges(numeral, peers))
        odd = (reading for peers in series for reading in self._odd_readings(numeral, peers))
        unnamed = (r for pattern, r in fitting.items() if self._is_free(numeral, pattern, r.peers))
        return next(
            chain(named, exchanged, odd, unnamed, self._gains(numeral), self._stale(numeral)), None
        )

    def _gains(self, numeral: Numeral) -> Iterator[SeriesReading]:
        """What the figure just before leaves of the one before it or, if it is a weighted sum, of
        any earlier one. That needs no peer."""
        last = self._fits.before(numeral)[-2:] if numeral.is_long else ()
        for value in self._fits.fitting(numeral).values() if last else ():
            if isinstance(value, Combination) and value.is_difference and value.second is last[-1]:
                shape = value.second.result and value.second.result.outline.shape
                if value.first is last[0] or shape is Shape.AVERAGE:
                    yield SeriesReading(value, [], fits=True)

    def _stale(self, numeral: Numeral) -> Iterator[SeriesReading]:
        """A list with a figure near each gain of the root, by name or in the table's order, that
        nothing gives: a program's output from before a row was changed."""
        listed, fits = self._peers.whole_list(numeral), self._fits
        for pattern, (first, *_) in fits.values(numeral).items() if listed[2:] else ():
            if not isinstance(first, TableValue) or pattern.words not in ("", "lead"):
                continue
            if first.query != Query(Quantity.GAIN, (), first.query.attribute):
                continue
            owners = listed if pattern.words else [numeral]
            values = [value for n in owners for value in fits.values(n).get(pattern, ())]
            is_whole = len({_attribute_of(value) for value in values}) == len(values) == len(listed)
            pairs = zip(listed, values, strict=False)
            is_near = all(n.is_long and n.digits.may_be_meant_for(v.value) for n, v in pairs)
            if is_whole and is_near and not any(map(fits.is_of_data, listed)):
                yield SeriesReading(values[listed.index(numeral)], [], fits=False)

    def _votes(self, peers: Sequence[Numeral], pattern: Pattern) -> tuple[list[Numeral], int]:
        """The peers that a pattern gives, and how many it gives otherwise."""
        agreeing = [peer for peer in peers if pattern in self._fits.fitting(peer)]
        return agreeing, sum(pattern in self._fits.values(peer) for peer in peers) - len(agreeing)

    def _is_at_another_node(self, peer: Numeral, pattern: Pattern) -> bool:
        """A program's list runs on from one node to the next."""
        fitting = self._fits.fitting(peer)
        if peer.digits.significant < 3 or pattern in fitting:
            return False
        kinds = set(map(_kind_of, self._fits.values(peer).get(pattern, []))) - {None}
        return any(_kind_of(value) in kinds for value in fitting.values())

    def _fitting_readings(
        self, numeral: Numeral, series: Sequence[list[Numeral]]
    ) -> Iterator[tuple[Pattern, SeriesReading]]:
        for pattern, value in self._fits.fitting(numeral).items():
            for agreeing, others in (self._votes(peers, pattern) for peers in series):
                if len(agreeing) >= others and _bear_out([numeral, *agreeing]):
                    yield (
                        pattern,
                        SeriesReading(value, agreeing, True, numeral.digits.fits(value.value)),
                    )

    def _is_free(self, numeral: Numeral, pattern: Pattern, agreeing: list[Numeral]) -> bool:
        """Whether its words name no other value of the pattern, and no peer has taken its own.
        The impurities of a few rows fit something in any table."""
        digits, values = numeral.digits, self._fits.values(numeral)
        if Pattern("lead", pattern.form) in values:
            return False
        own = self._fits.fitting(numeral)[pattern]
        named = (value for other, (value, *_) in values.items() if other.words == "lead")
        attributes = {_attribute_of(value) for value in named} - {None}
        if attributes and _attribute_of(own) not in (None, *attributes):
            return False
        if all(is_common(n.number) and n.digits.significant > 2 for n in (numeral, *agreeing)):
            return False
        twins = (n for n in self._fits.around(numeral) if n.digits.value == digits.value)
        taken = sum(self._peers.are(numeral, twin) for twin in twins)
        return sum(digits.is_rounded_or_cut(value.value) for value in values[pattern]) > taken

    def _exchanges(self, numeral: Numeral, peers: Sequence[Numeral]) -> Iterator[SeriesReading]:
        """It is right for what a peer names, and that for what it names itself."""
        names = ("lead",) if numeral.grid is None else ("lead", "above")
        for peer in (peer for peer in peers if _bear_out([numeral, peer])):
            if any(p.words for p in self._fits.fitting(numeral).keys() & self._fits.fitting(peer)):
                continue  # Both are right as they stand, as at the node beside.
            theirs = self._fits.values(peer)
            for pattern, (own, *_) in self._fits.values(numeral).items():
                if (
                    pattern.words not in names
                    or pattern not in theirs
                    or isinstance(own, Combination)
                ):
                    continue
                is_crossed = peer.digits.fits(own.value) and not numeral.digits.nears(own.value)
                if is_crossed and numeral.digits.fits(theirs[pattern][0].value):
                    yield SeriesReading(own, [peer], fits=False)

    def _odd_readings(self, numeral: Numeral, peers: Sequence[Numeral]) -> Iterator[SeriesReading]:
        """By a pattern that gives most of its peers, and not itself."""
        fits, digits = self._fits, numeral.digits
        patterns = chain.from_iterable(map(fits.fitting, peers)) if digits.is_telling else ()
        for pattern in dict.fromkeys(patterns):
            if pattern not in fits.values(numeral) or pattern in fits.fitting(numeral):
                continue
            agreeing, others = self._votes(peers, pattern)
            others -= sum(self._is_at_another_node(peer, pattern) for peer in peers)
            is_many = len({peer.digits.value for peer in agreeing}) >= MANY_PEERS
            is_agreed = len(agreeing) > 2 * others
            value = self._due(numeral, pattern, peers) if is_agreed else None
            if is_agreed and is_many and not value:
                # The one that its list leaves out may well be given further on.
                value = self._due(numeral, pattern, peers, in_its_list=True)
            # Digits that are the value's in another order speak for it too.
            own = [numeral] if value and digits.is_transposed_from(value.value) else []
            if (
                value
                and (
                    _bear_out(agreeing + own) or self._is_a_pair(numeral, pattern, value, agreeing)
                )
                and self._may_be_meant(numeral, pattern, value, agreeing)
            ):
                yield SeriesReading(value, agreeing, fits=False)

    def _is_a_pair(
        self, numeral: Numeral, pattern: Pattern, value: Value, peers: list[Numeral]
    ) -> bool:
        """A split in two leaves a figure only one peer. That is enough where the peer is next to
        it and is right to three places, and the figure is near what its own words name."""
        is_named = bool(pattern.words) and not isinstance(value, Combination)
        is_borne_out = any(
            peer.digits.is_rounded_or_cut(self._fits.fitting(peer)[pattern].value)
            for peer in peers
            if abs(peer.block - numeral.block) < 2 and peer.is_long and peer.digits.is_telling
        )
        return is_named and is_borne_out and numeral.digits.may_be_meant_for(value.value)

    def _due(
        self,
        numeral: Numeral,
        pattern: Pattern,
        peers: Sequence[Numeral],
        *,
        in_its_list: bool = False,
    ) -> Value | None:
        """The one value of the pattern that no figure gives. Of several, that between those of
        its neighbours: a list goes through the attributes, or the thresholds, in their order."""
        values = self._fits.values(numeral)[pattern]
        around = self._fits.around(numeral)
        # What its own counts, or its threshold, give may turn up elsewhere too.
        is_named = pattern.words in CUTS or isinstance(values[0], CountedValue)
        around = [n for n in around if n.block == numeral.block] if is_named else around
        # A summary gives again what has been given.
        others = [n for n in around if n not in peers]
        repeats = sum(any(peer.digits.meets(n.digits) for n in others) for peer in peers)
        in_its_list |= bool(pattern.words) and 2 * repeats > len(peers) > 1
        around = list(peers) if in_its_list else around
        left = list(values)
        for other in (n for n in around if n.digits.significant != 1):
            taken = [value for value in left if other.digits.fits(value.value)]
            if other in peers:
                # Scores tie. A peer takes one of them, and none that another name has.
                theirs = self._fits.fitting(other).get(pattern, values[0])
                taken = [] if len(values) == 1 and theirs != values[0] else taken[:1]
            left = [value for value in left if value not in taken]
        before = [peer.digits for peer in peers if peer.at < numeral.at][-1:]
        after = [peer.digits for peer in peers if peer.at > numeral.at][:1]
        if left[1:] and before and after:
            left = [
                own
                for first, own, last in zip(values, values[1:], values[2:], strict=False)
                if own in left and before[0].fits(first.value) and after[0].fits(last.value)
            ]
        return left[0] if len({value.value for value in left}) == 1 else None

    def _may_be_meant(
        self, numeral: Numeral, pattern: Pattern, value: Value, agreeing: list[Numeral]
    ) -> bool:
        digits, fitting = numeral.digits, self._fits.fitting(numeral)
        measure = numeral.result and numeral.result.caption.measure
        said = OF_ONE_SENSE.get(measure) if measure else None
        if said and isinstance(value, TableValue) and value.query.quantity is not said:
            return False
        is_named = bool(pattern.words) and not isinstance(value, Combination)
        # A copied line has the digits of another in its list.
        is_copied = any(other.form == pattern.form for other in fitting)
        if is_named and (is_copied or digits.is_transposed_from(value.value)):
            return True
        is_in_range = is_named and digits.value <= 2 * max(value.value, 1)
        is_near = is_in_range or digits.may_be_meant_for(value.value)
        if is_in_range and len(agreeing) >= MANY_PEERS:
            return True
        return is_near and not self._fits.is_accounted_for(numeral)


def _attribute_of(value: Value) -> str | None:
    return value.query.attribute if isinstance(value, TableValue) else None


def _kind_of(value: Value) -> Hashable:
    return (value.candidate, value.query.quantity) if isinstance(value, TableValue) else None


def _bear_out(numerals: Sequence[Numeral]) -> bool:
    """Whether two figures or more have enough digits that would have to agree by chance."""
    digits = {numeral.digits.value: numeral.digits.significant for numeral in numerals}
    return len(digits) > 1 and sum(digits.values()) >= _DIGITS_NEEDED
