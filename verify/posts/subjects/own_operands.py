"""A working against the earlier results that it should take up. Where one differs, this asks."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from verify.checking.claims import Reference
from verify.exact import Rational
from verify.formulas.shapes import Shape, is_figure, rebuilt, roughly, unsigned
from verify.formulas.syntax import Expr, Number
from verify.posts.mentions.digits import Digits
from verify.posts.mentions.names import Measure
from verify.posts.mentions.records import Result
from verify.posts.subjects.count_tables import is_score
from verify.posts.subjects.earlier_results import ANY_IMPURITY, Earlier, kind_of, words_of
from verify.posts.subjects.own_terms import weighted_terms
from verify.posts.subjects.topics import FEW_ROWS

_OPERANDS: dict[tuple[Measure | None, Shape | None], tuple[Measure | Shape | None, ...]] = {
    (Measure.GAIN, Shape.DIFFERENCE): (None, Shape.AVERAGE),
    (Measure.GAIN_RATIO, Shape.RATIO): (Measure.GAIN, Measure.SPLIT_INFO),
}
BLOCKS_OF_A_SPLIT = 8
"""A label and a working for each branch. Further off, only like digits tie a term to a result."""


def _is_a_slip(operand: Expr, earlier: Earlier) -> bool:
    digits = Digits.of(operand)
    return digits is not None and digits.may_be_meant_for(earlier.digits.value)


class OwnOperands:
    def __init__(self, earlier: Sequence[Earlier], section: frozenset[str]) -> None:
        """`section` has the words of the heading above the working."""
        self._earlier, self._section = earlier, section

    def references(self, result: Result) -> Iterator[Reference]:
        yield from self._by_operands(result)
        yield from self._by_terms(result)

    def _by_operands(self, result: Result) -> Iterator[Reference]:
        """`gain(a) = 0.954 - 0.811`, where a's weighted sum was given as something else."""
        step, words = result.outline.workings[0], words_of(result)
        operands = [unsigned(part) for part in step.children()]
        kinds = _OPERANDS.get((result.caption.measure, result.outline.shape), ())
        is_next = self._is_gain_of_the_last_sum(result, operands)
        kinds = kinds or _OPERANDS[Measure.GAIN, Shape.DIFFERENCE] * is_next
        if len(operands) != len(kinds) or not all(map(is_figure, operands)):
            return
        right: dict[Expr, Earlier] = {}
        for operand, kind in zip(operands, kinds, strict=True):
            alike = [e for e in reversed(self._earlier) if kind and kind_of(e.result) == kind]
            own = [e for e in alike if words and e.words and (words <= e.words or e.words <= words)]
            # With no name, it is that of its own section, if that has only one.
            own = own or [e for e in alike if e.section == self._section and not e.words]
            own = own or (alike[:1] if is_next else [])
            digits = Digits.of(operand)
            own = [e for e in own if _is_a_slip(operand, e) or not self._has_had_its_gain(e)]
            if digits and len(own) == 1 and not digits.meets(own[0].digits):
                right[operand] = own[0]
        # With nothing else in it that was given, it may as well be the working of another node.
        kept = filter(None, (Digits.of(operand) for operand in operands if operand not in right))
        if not any(own.meets(e.digits) for own in kept for e in self._earlier):
            right = {part: e for part, e in right.items() if _is_a_slip(part, e)}
        if kinds[0] is None and not right and (parent := self._other_parent(*operands)):
            right[operands[0]] = parent
        if right:
            formula = rebuilt(step, lambda part: right[part].number if part in right else part)
            lines = tuple(sorted({earlier.place.line for earlier in right.values()}))
            yield Reference(formula, lines, is_likely=True)

    def _has_had_its_gain(self, average: Earlier) -> bool:
        """Then its name may recur at the next node."""
        later = (e for e in self._earlier if average.is_average and e.place > average.place)
        return any(kind_of(e.result) is Measure.GAIN and e.words & average.words for e in later)

    def _is_gain_of_the_last_sum(self, result: Result, operands: list[Expr]) -> bool:
        """Whatever its name, it takes from an earlier result just after a weighted sum."""
        start = Digits.of(operands[0]) if result.outline.shape is Shape.DIFFERENCE else None
        if not (start and self._earlier and self._earlier[-1].is_average):
            return False
        last = self._earlier[-1]
        is_given = any(start.meets(e.digits) for e in self._earlier if e is not last)
        words = words_of(result)
        is_other = (
            result.caption.is_symbol and words and last.words and words.isdisjoint(last.words)
        )
        return is_given and result.block - last.result.block < 3 and not is_other

    def _by_terms(self, result: Result) -> Iterator[Reference]:
        """A split's working that takes up the impurities before it, but for one."""
        step = result.outline.workings[0]
        if result.outline.shape not in (Shape.AVERAGE, Shape.DIFFERENCE):
            return
        terms = [term.impurity for term in weighted_terms(step)]
        start = result.outline.minuend
        rows = result.rows if result.rows > FEW_ROWS else 0
        changed = [*self._changed_branches(terms, start, rows), *self._changed_start(result, terms)]
        if len(changed) == 1 and not self._is_given(changed[0][0]):
            term, earlier = changed[0]
            if result.block - earlier.result.block > BLOCKS_OF_A_SPLIT and not _is_a_slip(
                term, earlier
            ):
                return
            formula = rebuilt(step, lambda part: earlier.number if part is term else part)
            if roughly(formula) >= 0:
                yield Reference(formula, (earlier.place.line,), is_likely=True)

    def _is_given(self, term: Expr) -> bool:
        return any(earlier.digits.fits(roughly(term)) for earlier in self._earlier)

    def _changed_branches(
        self, terms: list[Number], start: Expr | None, rows: Rational
    ) -> Iterator[tuple[Expr, Earlier]]:
        fresh = takewhile(lambda earlier: not is_score(earlier.result), reversed(self._earlier))
        given = [e for e in fresh if e.result.impurity]
        given = [e for e in given if not (start and e.digits.fits(roughly(start)))]
        # That of all its rows is its node's, and the branches come after that.
        given = list(takewhile(lambda e: not (rows and e.result.rows == rows), given))
        mixed = [term for term in terms if term.value], [e for e in given if e.digits.value]
        if terms[1:] and len(given) >= len(terms) and len(mixed[1]) >= len(mixed[0]):
            for term, earlier in zip(reversed(mixed[0]), mixed[1], strict=False):
                if (
                    (digits := Digits.of(term))
                    and digits.is_telling
                    and not digits.meets(earlier.digits)
                ):
                    yield term, earlier

    def _changed_start(self, result: Result, terms: list[Number]) -> Iterator[tuple[Expr, Earlier]]:
        start = result.outline.minuend
        digits = Digits.of(start) if start and is_figure(start) else None
        if not (start and digits) or self._is_given(start):
            return
        nodes = [e for e in reversed(self._earlier) if e.result.impurity and not e.is_average]
        nodes = [e for e in nodes if not any(e.digits.fits(float(t.value)) for t in terms)]
        # Weights of other rows are of another node, though its digits be near.
        nodes = [e for e in nodes if not (result.rows and e.result.rows % result.rows)]
        near = (
            e for e in nodes if digits.significant > 2 and digits.is_mistyped_for(e.digits.value)
        )
        yield from ((start, earlier) for earlier in list(near)[:1])

    def _other_parent(self, minuend: Expr, taken: Expr) -> Earlier | None:
        """The whole set's impurity, where a gain starts from a figure that was never given."""
        first, second = Digits.of(minuend), Digits.of(taken)
        if not (first and second) or any(first.meets(e.digits) for e in self._earlier):
            return None
        nodes = [e for e in self._earlier if kind_of(e.result) in ANY_IMPURITY]
        wholes = [e for e in nodes if not e.words and e.digits.value >= second.value]
        is_split = any(e.is_average and second.meets(e.digits) for e in self._earlier)
        return wholes[0] if is_split and len(wholes) == 1 else None
