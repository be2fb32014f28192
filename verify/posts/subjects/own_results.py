"""Figures against the post's earlier results: a name keeps its value, a gain is a difference."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice, pairwise

from verify.checking.claims import Calculation, Reference
from verify.formulas.shapes import is_figure, rebuilt, roughly
from verify.formulas.syntax import Expr, Name, Negation, Number, Place, Quotient, Sum
from verify.posts.mentions.digits import Digits
from verify.posts.mentions.names import Measure
from verify.posts.mentions.records import Listing, Prose, Result
from verify.posts.mentions.vocabulary import other_words
from verify.posts.subjects.count_tables import key_words
from verify.posts.subjects.earlier_results import ANY_IMPURITY, Earlier, kind_of, words_of
from verify.posts.subjects.own_operands import OwnOperands

_REMEMBERED = 60
"""The figures of a root with a dozen attributes, which a summary may then repeat."""
_BRANCHES = 6
"""Hardly a split that is worked by hand has more."""
_MIDPOINT_WORDS = re.compile(
    r"(?i)threshold|candidate|mid-?point|split|cut|[划切]分点|候选|中[点位]"
)
_LAST_LETTER = re.compile(r"[,;|] ?([A-Z])\)$")
_CUT = re.compile(r"[<>≤≥] ?(\d{1,9}(?:\.\d{1,9})?)")
_TWO = Number("2", Fraction(2))


class OwnResults:
    def __init__(self) -> None:
        self._earlier: deque[Earlier] = deque(maxlen=_REMEMBERED)
        self._values: deque[Listing] = deque(maxlen=2)
        self._section: frozenset[str] = frozenset()
        self._heading_block = -1
        self._has_new_counts = False
        """Rows have been counted since the last result, so its name may now stand for those."""
        self._is_restating = False
        """The figure before repeated an earlier one, as in a summary."""

    def note(self, result: Result, place: Place) -> None:
        self._has_new_counts = False
        if digits := result.digits:
            self._earlier.append(Earlier(result, digits, place, words_of(result), self._section))

    def note_counts(self) -> None:
        self._has_new_counts = True

    def read(self, prose: Prose) -> None:
        if prose.heading:
            self._section = key_words(prose.text)
            self._heading_block = prose.block

    def changed(self, result: Result) -> Place | None:
        """For a lone score in a summary, the one that was worked out under its name, if that
        has other digits."""
        digits, words = result.digits, words_of(result)
        is_summary = result.grid is not None or self._is_restating
        if not (digits and digits.is_telling and words and is_summary) or result.workings:
            return None
        kind = kind_of(result, may_be_average=True)
        namesakes = [
            earlier
            for earlier in self._earlier
            if kind_of(earlier.result) == kind and words <= (earlier.words or earlier.section)
        ]
        if len(namesakes) != 1 or result.position or digits.meets(namesakes[0].digits):
            return None
        # A second example has the same names, and its own heading.
        return namesakes[0].place if namesakes[0].section != self._section else None

    def restated(self, result: Result) -> Place | None:
        """The earlier figure that a lone one repeats or, by its name, should repeat."""
        digits, was_restating = result.digits, self._is_restating
        self._is_restating = False
        has_lost_working = any(isinstance(s, Name) and not s.text for s in result.steps)
        if digits is None or result.workings or has_lost_working:
            return None
        words, measure = words_of(result), result.caption.measure
        alike = [
            earlier
            for earlier in reversed(self._earlier)
            if len({measure, earlier.result.caption.measure} - {None, Measure.IMPURITY}) < 2
            if _may_be_one(result, earlier)
        ]
        for earlier in alike:
            is_named = earlier.result.caption.name == result.caption.name or words & earlier.words
            is_same = digits.fits(earlier.digits.value) or earlier.digits.fits(digits.value)
            is_same &= earlier.digits.significant > 0 or digits.is_rounded(earlier.digits.value)
            # Two digits that are only near recur by chance among so many.
            shared = min(digits.significant, earlier.digits.significant)
            if is_same and (
                is_named or shared > (1 if digits.value == earlier.digits.value else 2)
            ):
                self._is_restating = True
                return earlier.place
        namesake = next(
            (e for e in alike if words and e.words == words and e.result.workings), None
        )
        is_plain = digits.is_telling and not (result.position or result.caption.is_loose)
        if namesake and not digits.may_be_meant_for(namesake.digits.value):
            # Far from it, only the same measure ties it to its namesake.
            names = {result.caption.name, namesake.result.caption.name}
            is_plain &= bool(measure) and not (result.caption.is_symbol and len(names) > 1)
        if namesake and was_restating and is_plain:
            return namesake.place
        rivals = {earlier.digits.value for earlier in alike}
        alike = [e for e in alike if e.result.caption.measure is measure and e.digits.is_telling]
        alike = [e for e in alike if e.is_average or not result.caption.is_averaged]
        is_described = not result.caption.is_symbol and other_words(result.caption.name)
        alike = [e for e in alike if not is_described or words & e.words]
        # `H(play | sunny)` is another thing than `H(play)`, however near their digits.
        alike = [e for e in alike if not result.caption.is_symbol or _is_namesake(result, e)]
        # What a working in its own line leads up to is new.
        if any(
            e.result.block == result.block and e.result.workings for e in list(self._earlier)[-1:]
        ):
            return None
        near = (e for e in alike if digits.is_a_digit_from(e.digits.value, len(rivals)))
        return next((earlier.place for earlier in near if measure), None)

    def repeated(self, number: Number) -> Place | None:
        """The earlier figure that one in passing words repeats. With other places, it takes three
        digits to tell, unless it comes next."""
        digits = Digits.of(number)
        for back, earlier in enumerate(reversed(self._earlier)) if digits else ():
            assert digits
            short, long = sorted((digits, earlier.digits), key=lambda own: -own.unit)
            is_told = short.significant > (2 if back else 1) and short.is_rounded(long.value)
            if is_told or (earlier.digits.is_telling and short.value == long.value):
                return earlier.place
        return None

    def references(self, result: Result) -> Iterator[Reference]:
        if result.digits is None:
            return
        yield from self._by_names(result)
        if not result.workings and result.digits.is_telling:
            yield from self._by_definition(result, result.digits)
        elif result.is_sound and not (result.workings[1:] or is_figure(result.outline.workings[0])):
            yield from OwnOperands(self._earlier, self._section).references(result)

    def filled(self, result: Result) -> Result:
        """A working in names alone, with the earlier results in their places."""
        step = None if result.workings else next((s for s, _ in self._filled_steps(result)), None)
        return replace(result, steps=(step, result.steps[-1])) if step else result

    def _filled_steps(self, result: Result) -> Iterator[tuple[Expr, dict[str, list[Earlier]]]]:
        """Each step whose names all have values, with the results that gave each its values."""
        known: dict[str, list[Earlier]] = {}
        for earlier in self._earlier if result.steps[1:] else ():
            known.setdefault(_spelt(earlier.result.caption.name), []).append(earlier)

        def fill(node: Expr) -> Expr:
            return known[_spelt(node.text)][-1].number if isinstance(node, Name) else node

        for step in result.steps:
            names = {_spelt(node.text) for node in step.walk() if isinstance(node, Name)}
            if names and not isinstance(step, Name) and names <= known.keys():
                yield rebuilt(step, fill), {name: known[name] for name in names}

    def _by_names(self, result: Result) -> Iterator[Reference]:
        """`Gain = H(D) - H(D|A) = 0.2`, where both have been given."""
        for filled, known in islice(self._filled_steps(result), 1):
            # A name that has had two values may have a third by now.
            is_settled = all(len({e.digits.value for e in own}) == 1 for own in known.values())
            is_fresh = any(own[-1] is self._earlier[-1] for own in known.values())
            is_fresh &= not self._has_new_counts
            printed = {abs(earlier.digits.value) for earlier in self._earlier}
            is_new = any(
                isinstance(node, Number) and node.places and float(node.value) not in printed
                for working in result.outline.workings[:1]
                for node in working.walk()
            )
            # An earlier result may have been cut off, and be used here in full.
            digits, value = result.digits, roughly(filled)
            is_near = bool(digits and digits.nears(value) and not digits.is_rounded(value))
            yield Reference(
                filled,
                tuple(sorted({own[-1].place.line for own in known.values()})),
                is_proved=is_settled and is_fresh and not result.workings,
                is_likely=(is_new or not result.workings) and not is_near,
            )

    def _by_definition(self, result: Result, digits: Digits) -> Iterator[Reference]:
        """A gain from the impurities before it, and a ratio from its gain and split information."""
        recent = list(reversed(self._earlier))
        if result.caption.measure is Measure.GAIN_RATIO:
            tops = [e for e in recent if e.result.caption.measure is Measure.GAIN]
            bottoms = [e for e in recent if e.result.caption.measure is Measure.SPLIT_INFO]
        elif result.caption.measure is Measure.GAIN:
            bottoms = [
                e
                for e in recent
                if e.result.caption.measure in ANY_IMPURITY or e.result.impurity or e.is_average
            ]
            tops = [e for e in bottoms if not e.is_average]
        else:
            return
        words, letter = words_of(result), _letter_of(result)
        bottoms = [e for e in bottoms if not letter or _letter_of(e.result) in (letter, "")]
        cuts = _cuts_of(result)
        bottoms = [e for e in bottoms if not cuts or _cuts_of(e.result) in (cuts, [])]
        own = [e for e in bottoms if e.words & words] or [
            e for e in bottoms[:1] if not (words and e.words) or _is_just_before(e, result)
        ]
        pairs = [(top, bottom) for bottom in own[:2] for top in _likely(tops) if top is not bottom]
        fitting = next((pair for pair in pairs if digits.nears(_combined(result, *pair))), None)
        if fitting:
            yield _reference(result, *fitting, is_likely=False)
        elif in_line := _before_and_after(result, bottoms):
            is_near = digits.may_be_meant_for(_combined(result, *in_line))
            yield _reference(result, *in_line, is_likely=is_near)
        elif pairs and (pairs[0][1].is_average or result.caption.measure is Measure.GAIN_RATIO):
            is_ratio = result.caption.measure is Measure.GAIN_RATIO
            bottom = pairs[0][1]
            # A parent is at least as mixed as its branches together, and names no branch.
            parents = (
                [t for t in tops if t.words == bottom.words or not t.words]
                if is_ratio
                else [
                    t
                    for t in tops
                    if t.digits.value >= bottom.digits.value and t.words <= {"p", "根", "父"}
                ]
            )
            # A sum that has had its gain is done with, and its name may recur at another node.
            later = (e.result.caption.measure for e in recent[: recent.index(bottom)])
            is_here = bottom.result.block > self._heading_block
            is_open = is_ratio or is_here or Measure.GAIN not in later
            is_next = bottom is recent[0] or bottom.words & words or is_ratio
            is_perfect = not is_ratio and digits.value == recent[0].digits.value
            if is_perfect or not (parents and is_open and is_next):
                return
            is_its = bottom.words & words or result.caption.is_symbol or is_ratio
            is_near = digits.may_be_meant_for(_combined(result, parents[0], bottom))
            is_told = is_near and digits.significant > 2 and not result.is_percentage
            is_told &= _is_just_before(bottom, result)
            is_plain = is_told or not (result.caption.is_loose or result.position)
            if is_its or is_near:
                yield _reference(result, parents[0], bottom, is_likely=is_plain)

    def midpoints(self, listing: Listing) -> list[Calculation]:
        """Thresholds listed after the values that they lie between."""
        numbers = listing.numbers
        lists = [v.numbers for v in self._values if len(v.numbers) == len(numbers) + 1]
        self._values.append(listing)
        if not lists or not _MIDPOINT_WORDS.search(listing.lead):
            return []
        # The values are exact, however many decimals they have.
        values = sorted((Number(n.text, n.value) for n in lists[-1]), key=lambda n: n.value)
        halves = [Quotient(Sum(pair), _TWO) for pair in pairwise(values)]
        pairs = list(zip(halves, numbers, strict=True))
        fitting = [half for half, n in pairs if (d := Digits.of(n)) and d.fits(roughly(half))]
        if 2 * len(fitting) <= len(pairs):
            return []
        return [Calculation(place=n.place or Place(1), steps=(half, n)) for half, n in pairs]


def _is_just_before(earlier: Earlier, result: Result) -> bool:
    """In its sentence or line, where their names do not tell them apart."""
    return (
        earlier.result.block == result.block
        and result.grid is None
        and not result.caption.is_symbol
    )


def _before_and_after(gain: Result, impurities: list[Earlier]) -> tuple[Earlier, Earlier] | None:
    """The only two impurities in a gain's line: `from 0.97 to 0.55`, or a row's two cells."""
    own = [earlier for earlier in impurities if earlier.result.block == gain.block]
    if len(own) != 2 or gain.caption.measure is not Measure.GAIN or gain.position:
        return None
    after, before = own
    caption = after.result.caption
    if before.digits.value < after.digits.value or gain.is_percentage:
        return None
    is_a_fall = caption.is_loose and caption.name == before.result.caption.name
    is_a_split = after.is_average and not before.is_average and after.words == before.words
    return (before, after) if is_a_fall or is_a_split else None


def _may_be_one(result: Result, earlier: Earlier) -> bool:
    """The same digits under another attribute's name are a copied line, and no repeat."""
    own, theirs = words_of(result), earlier.words
    if result.caption.is_symbol and earlier.result.caption.is_symbol:
        return own <= theirs or theirs <= own
    return bool(own & theirs) or not (own and theirs)


def _is_namesake(symbol: Result, earlier: Earlier) -> bool:
    theirs = earlier.result.caption
    is_longer = theirs.is_symbol and "=" in symbol.caption.about and "=" not in theirs.about
    return words_of(symbol) <= earlier.words and not is_longer


def _letter_of(result: Result) -> str:
    """The A of `H(D|A)` and `I(Y;A)`, which may be all that names their attribute."""
    found = _LAST_LETTER.search(result.caption.about) if result.caption.is_symbol else None
    return found[1] if found else ""


def _cuts_of(result: Result) -> list[float]:
    return [float(number) for number in _CUT.findall(result.caption.about)]


def _likely(parents: list[Earlier]) -> list[Earlier]:
    """Past one split's branches, only a figure that names no branch can be their parent's."""
    return parents[:_BRANCHES] + [parent for parent in parents[_BRANCHES:] if not parent.words]


def _spelt(name: str) -> str:
    return re.sub(r"[\s{}]", "", name)


def _combined(result: Result, top: Earlier, bottom: Earlier) -> float:
    if result.caption.measure is Measure.GAIN:
        return top.digits.value - bottom.digits.value
    return top.digits.value / (bottom.digits.value or 1)


def _reference(result: Result, top: Earlier, bottom: Earlier, *, is_likely: bool) -> Reference:
    is_gain = result.caption.measure is Measure.GAIN
    formula = (
        Sum((top.number, Negation(bottom.number)))
        if is_gain
        else Quotient(top.number, bottom.number)
    )
    return Reference(
        formula, tuple(sorted({top.place.line, bottom.place.line})), is_likely=is_likely
    )
