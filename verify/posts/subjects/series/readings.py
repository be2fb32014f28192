"""A figure is of the pattern that gives its peers. Its own digits only choose among such."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from verify.checking.ledger import is_common
from verify.posts.mentions.numerals import Numeral
from verify.posts.subjects.series.fits import Fits
from verify.posts.subjects.series.patterns import Combination, Pattern, Value
from verify.posts.subjects.series.peers import Peers

_DIGITS_NEEDED = 5
"""A figure has some hundred patterns, and so many digits fit one by chance once in a thousand."""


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
        if not series or (numeral.number.places or 0) < 2:
            return None
        fitting = dict(self._fitting_readings(numeral, series))
        named = (reading for pattern, reading in fitting.items() if pattern.words)
        exchanged = (reading for peers in series for reading in self._exchanges(numeral, peers))
        odd = (reading for peers in series for reading in self._odd_readings(numeral, peers))
        unnamed = (r for pattern, r in fitting.items() if self._is_free(numeral, pattern, r.peers))
        return next(chain(named, exchanged, odd, unnamed), None)

    def _votes(self, peers: Sequence[Numeral], pattern: Pattern) -> tuple[list[Numeral], int]:
        """The peers that a pattern gives, and how many it gives otherwise."""
        agreeing = [peer for peer in peers if pattern in self._fits.fitting(peer)]
        return agreeing, sum(pattern in self._fits.values(peer) for peer in peers) - len(agreeing)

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
        if all(is_common(n.number) and n.digits.significant > 2 for n in (numeral, *agreeing)):
            return False
        twins = (n for n in self._fits.around(numeral) if n.digits.value == digits.value)
        taken = sum(self._peers.are(numeral, twin) for twin in twins)
        return sum(digits.is_rounded_or_cut(value.value) for value in values[pattern]) > taken

    def _exchanges(self, numeral: Numeral, peers: Sequence[Numeral]) -> Iterator[SeriesReading]:
        """It is right for what a peer names, and that for what it names itself."""
        for peer in (peer for peer in peers if _bear_out([numeral, peer])):
            if any(p.words for p in self._fits.fitting(numeral).keys() & self._fits.fitting(peer)):
                continue  # Both are right as they stand, as at the node beside.
            theirs = self._fits.values(peer)
            for pattern, (own, *_) in self._fits.values(numeral).items():
                if pattern.words != "lead" or pattern not in theirs or isinstance(own, Combination):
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
            value = self._due(numeral, pattern, peers) if len(agreeing) > 2 * others else None
            # Digits that are the value's in another order speak for it too.
            own = [numeral] if value and digits.is_transposed_from(value.value) else []
            if value and _bear_out(agreeing + own) and self._may_be_meant(numeral, pattern, value):
                yield SeriesReading(value, agreeing, fits=False)

    def _due(self, numeral: Numeral, pattern: Pattern, peers: Sequence[Numeral]) -> Value | None:
        """The one value of the pattern that no figure gives. Of several, that between those of
        its neighbours: a list goes through the attributes, or the thresholds, in their order."""
        values = self._fits.values(numeral)[pattern]
        given = [n.digits for n in self._fits.around(numeral) if n.digits.significant != 1]
        left = [value for value in values if not any(digits.fits(value.value) for digits in given)]
        before = [peer.digits for peer in peers if peer.at < numeral.at][-1:]
        after = [peer.digits for peer in peers if peer.at > numeral.at][:1]
        if left[1:] and before and after:
            left = [
                own
                for first, own, last in zip(values, values[1:], values[2:], strict=False)
                if own in left and before[0].fits(first.value) and after[0].fits(last.value)
            ]
        return left[0] if len(left) == 1 else None

    def _may_be_meant(self, numeral: Numeral, pattern: Pattern, value: Value) -> bool:
        digits, fitting = numeral.digits, self._fits.fitting(numeral)
        is_named = bool(pattern.words) and not isinstance(value, Combination)
        # A copied line has the digits of another in its list.
        is_copied = any(other.form == pattern.form for other in fitting)
        if is_named and (is_copied or digits.is_transposed_from(value.value)):
            return True
        is_in_range = is_named and digits.value <= 2 * max(value.value, 1)
        is_near = is_in_range or digits.may_be_meant_for(value.value)
        return is_near and not self._fits.is_accounted_for(numeral)


def _bear_out(numerals: Sequence[Numeral]) -> bool:
    """Whether two figures or more have enough digits that would have to agree by chance."""
    digits = {numeral.digits.value: numeral.digits.significant for numeral in numerals}
    return len(digits) > 1 and sum(digits.values()) >= _DIGITS_NEEDED
