"""An earlier figure that is taken up again with two digits exchanged, or a zero lost."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.checking.claims import Reference
from verify.formulas.shapes import Shape, substituted
from verify.formulas.syntax import Number
from verify.posts.mentions.digits import Digits
from verify.posts.mentions.numerals import Numeral
from verify.posts.subjects.series.fits import Fits
from verify.posts.subjects.series.peers import Peers

_CUT = re.compile(r"[<>≤≥] ?\d")
_JUST_BEFORE = 12
"""Of three digits, one in forty is a transposition of one of so many figures by chance."""


def transposed(numeral: Numeral, fits: Fits, peers: Peers) -> Reference | None:
    """In a sentence, or as an operand of its working. Its peers are other things than it, however
    like their digits."""
    earlier, result = fits.before(numeral), numeral.result
    if result and result.workings:
        step = result.outline.workings[0]
        is_simple = result.is_sound and result.outline.shape in (Shape.DIFFERENCE, Shape.RATIO)
        numbers = (n for n in step.walk() if isinstance(n, Number) and is_simple)
        for number in numbers:
            for source in _sources(number, earlier):
                formula = substituted(step, {number: replace(source.number, place=None)})
                return Reference(formula, (source.line,), is_likely=True)
        return None
    for source in _sources(numeral.number, earlier) if numeral.grid is None else ():
        is_twice = any(numeral.digits.meets(peer.digits) for peer in peers.in_lines(numeral))
        if _CUT.search(numeral.words["label"]) and not _CUT.search(source.words["label"]):
            continue
        if not (is_twice or peers.are(numeral, source) or fits.is_accounted_for(numeral)):
            return Reference(replace(source.number, place=None), (source.line,), is_likely=True)
    return None


def is_in_a_new_list(numeral: Numeral, fits: Fits, peers: Peers) -> bool:
    """Whether most lines beside it give new figures, as those of a summary do not."""
    beside = peers.in_lines(numeral)
    old = [n for n in beside if any(n.digits.meets(other.digits) for other in fits.before(n))]
    return len(beside) > max(2 * len(old), 1)


def _sources(number: Number, earlier: Sequence[Numeral]) -> Iterator[Numeral]:
    digits = Digits.of(number)
    if (
        digits
        and digits.significant > 2
        and not any(digits.meets(other.digits) for other in earlier)
    ):
        for other in earlier[: -_JUST_BEFORE - 1 : -1]:
            is_alike = other.number.percent == number.percent and other.digits.unit <= digits.unit
            if is_alike and digits.is_transposed_from(other.digits.value):
                yield other
