"""With no table, a figure can still be checked against what the post itself said before it.

What is recalled goes in front of a chain as a step with no place.
"""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import pairwise

from verify.checking.claims import Calculation
from verify.formulas.syntax import (
    Expr,
    Impurity,
    Name,
    Negation,
    Number,
    Place,
    Product,
    Quotient,
    Sum,
)
from verify.posts.formats.blocks import IDEOGRAPH
from verify.posts.notation.measures import IMPURITIES, Measure, measures_in
from verify.posts.notation.mending import rebuilt
from verify.posts.notation.shapes import (
    Outline,
    Shape,
    is_coherent,
    is_figure,
    is_numeric,
    outline_of,
    roughly,
)
from verify.posts.notation.statements import Figure, Listing, Tally, Words, impurity_shown

_REMEMBERED = 60
_NEAR = 12
"""Lines within which stated counts may explain a figure."""
_LARGEST_RECALLED = 400
_MIDPOINT_WORDS = re.compile(
    r"(?i)threshold|candidate|mid-?point|split|cut|[划切]分点|候选|中[点位]"
)
_WORD = re.compile(r"[a-z]{3,}|" + IDEOGRAPH)
_SMALL_WORDS = {"the", "for", "and", "has", "with", "total", *"的信息为是属性特征"}
_OVER_BRANCHES = re.compile(r"(?i)\||total|sum|parent|all\b|[合总]计")
_TWO = Number("2", Fraction(2))


class Recall:
    def __init__(self) -> None:
        self._tallies: deque[Tally] = deque(maxlen=8)
        self._unused: set[Measure] = set()
        """The impurities that have had no figure since the last counts."""
        self._results: deque[tuple[Figure, Expr]] = deque(maxlen=_REMEMBERED)
        """Earlier figures, each with the working that gives it."""
        self._values: deque[Listing] = deque(maxlen=4)
        self._untied: dict[Fraction, Expr] = {}
        """The last working of each result that was checked by arithmetic alone."""
        self._impurity = Measure.ENTROPY

    def read(self, statement: Words | Tally) -> None:
        if isinstance(statement, Tally):
            self._tallies.append(statement)
            self._unused = set(IMPURITIES)
        elif named := [m for m, _ in measures_in(statement.text) if m in IMPURITIES]:
            self._impurity = named[-1]

    def completed(self, figure: Figure, outline: Outline, claim: Calculation) -> Calculation:
        is_worked = bool(outline.working)
        working = self._with_earlier_figures(figure) if is_worked else None
        if outline.result and not is_worked:
            working = self._from_names(figure, outline) or self._explaining(figure, outline)
        self.note(figure, working)
        return replace(claim, steps=(working, *claim.steps)) if working else claim

    def with_restated_working(self, figure: Figure, claim: Calculation) -> Calculation:
        """A result that no table explained keeps its rounding where it is said or used again."""
        first = next(step for step in figure.steps if is_numeric(step))
        numbers = (node for node in first.walk() if isinstance(node, Number))
        if not any(number.value in self._untied for number in numbers):
            return claim
        filled = rebuilt(
            first, lambda n: self._untied.get(n.value, n) if isinstance(n, Number) else n
        )
        return replace(claim, steps=(_unplaced(filled), *claim.steps))

    def note(
        self, figure: Figure, working: Expr | None = None, *, is_on_table: bool = False
    ) -> None:
        """Remembers a figure, also one that a table has explained."""
        *workings, result = [step for step in figure.steps if is_numeric(step)]
        if workings and isinstance(result, Number) and result.places and result.value * 4 % 1:
            self._untied.pop(result.value, None)
            if not is_on_table and figure.outline.result and _fits(workings[-1], figure.outline):
                self._untied[result.value] = workings[-1]
        first = working or next((s for s in figure.steps if is_numeric(s)), None)
        if (
            first
            and is_figure(figure.steps[-1])
            and sum(1 for _ in first.walk()) < _LARGEST_RECALLED
        ):
            self._results.append((figure, first))
        self._unused -= set(figure.wording.measures)
        self._impurity = impurity_shown(figure) or self._impurity

    def _with_earlier_figures(self, figure: Figure) -> Expr | None:
        """The first step, with each earlier result that it reuses written out again."""
        workings: dict[Fraction, Expr] = {}
        for earlier, working in self._results:
            result = earlier.steps[-1]
            if isinstance(result, Number) and figure.block - earlier.block < 3 * _NEAR:
                is_telling = (result.places or 0) > 1 and result.value * 4 % 1
                is_impurity = earlier.outline.shape or earlier.wording.measure in IMPURITIES
                if is_telling and is_impurity and not is_figure(working) and is_coherent(working):
                    # Where two workings gave the same digits, the one that really does is meant.
                    rivals = filter(None, (working, workings.get(result.value)))
                    workings[result.value] = min(rivals, key=partial(_distance, result))
        first = next(step for step in figure.steps if is_numeric(step))
        reuses = any(isinstance(node, Number) and node.value in workings for node in first.walk())
        if not reuses or figure.outline.shape in (None, Shape.ENTROPY, Shape.GINI):
            return None
        return _unplaced(
            rebuilt(first, lambda n: workings.get(n.value, n) if isinstance(n, Number) else n)
        )

    def _from_names(self, figure: Figure, outline: Outline) -> Expr | None:
        """`Gain = H(D) - H(D|A) = 0.2`, where both have been given."""
        known: dict[str, list[Expr]] = {}
        for earlier, _ in self._results:
            known.setdefault(earlier.wording.name.replace(" ", ""), []).append(earlier.steps[-1])
        for step in figure.steps:
            names = [n.text.replace(" ", "") for n in step.walk() if isinstance(n, Name)]
            if names and not isinstance(step, Name) and all(name in known for name in names):
                filled = rebuilt(
                    step, lambda n: known[n.text.replace(" ", "")][-1] if isinstance(n, Name) else n
                )
                is_plain = all(len({roughly(value) for value in known[n]}) == 1 for n in names)
                if _fits(filled, outline) or (is_plain and _is_off(filled, outline, 0.1)):
                    return _unplaced(filled)
        return None

    def _explaining(self, figure: Figure, outline: Outline) -> Expr | None:
        assert outline.result
        for working in self._from_counts(figure):
            is_telling = outline.result.digits > 1 or self._tallies[-1].block >= figure.block - 3
            if is_telling and _fits(working, outline):
                return working
        for earlier, working in reversed(self._results):
            is_same = roughly(earlier.steps[-1]) == outline.result.value and not is_figure(working)
            if is_same and _may_repeat(figure, earlier, is_sound=_fits(working, outline)):
                return _unplaced(working)
        if outline.result.digits > 1 and figure.wording.measure:
            combined = (w for w in self._from_results(figure) if _fits(w, outline))
            if (fitting := next(combined, None)) is not None:
                return _unplaced(fitting)
        return self._from_own_counts(figure)

    def _from_results(self, figure: Figure) -> Iterator[Expr]:
        """The last impurities weighted by their rows, and a gain from those and an earlier one."""
        nodes = [
            (earlier.outline.total, working)
            for earlier, working in self._results
            if earlier.outline.total and earlier.wording.measure in IMPURITIES
            if earlier.outline.shape is not Shape.AVERAGE
        ]
        for size in range(2, min(len(nodes), 6) + 1):
            total = sum(rows for rows, _ in nodes[-size:])
            after = Sum(
                tuple(Product((_fraction(rows, total), working)) for rows, working in nodes[-size:])
            )
            if figure.wording.measure is Measure.GAIN:
                yield from (Sum((w, Negation(after))) for rows, w in nodes if rows == total)
            else:
                yield after

    def _from_own_counts(self, figure: Figure) -> Expr | None:
        """`[3+, 4-], entropy 0.9`: nothing else can be meant."""
        wording = figure.wording
        own = [tally for tally in self._tallies if tally.block == figure.block]
        is_plain = (
            not (wording.is_hedged or wording.is_averaged) and wording.measure in self._unused
        )
        if wording.measure and is_plain and (len(own) == 1 or (own and wording.is_cell)):
            measure = self._impurity if wording.is_any_impurity else wording.measure
            if measure is not Measure.ERROR and not _OVER_BRANCHES.search(wording.about):
                return _impurity(measure, own[-1:])
        return None

    def _from_counts(self, figure: Figure) -> Iterator[Expr]:
        near = [tally for tally in self._tallies if figure.block - tally.block <= _NEAR]
        own = [tally for tally in near if tally.block == figure.block]
        kind = figure.wording.measure
        for measure in dict.fromkeys((kind, self._impurity, *IMPURITIES)) if kind else ():
            if measure not in IMPURITIES or (kind in IMPURITIES[1:] and measure is not kind):
                continue
            if kind is not Measure.GAIN:
                singles = own[-1:] if own and figure.wording.is_cell else near[::-1]
                yield from (_impurity(measure, [tally]) for tally in singles)
            for size in range(2, len(near) + 1):
                after = _impurity(measure, near[-size:])
                if kind is Measure.GAIN:
                    yield Sum((_impurity(measure, [_pooled(near[-size:])]), Negation(after)))
                elif not figure.wording.is_cell or len(own) == size:
                    yield after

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
        if 2 * sum(_fits(half, outline_of([n])) for half, n in pairs) <= len(pairs):
            return []
        return [Calculation(place=n.place or Place(1), steps=(half, n)) for half, n in pairs]


def _fraction(top: Fraction | int, bottom: Fraction | int) -> Expr:
    return Quotient(Number(str(top), Fraction(top)), Number(str(bottom), Fraction(bottom)))


def _unplaced(expr: Expr) -> Expr:
    return rebuilt(expr, lambda node: replace(node, place=None))


def _distance(first: Expr, second: Expr) -> float:
    return abs(roughly(first) - roughly(second))


def _fits(working: Expr, outline: Outline) -> bool:
    return outline.result is not None and outline.result.fits(roughly(working))


def _is_off(working: Expr, outline: Outline, at_most: float) -> bool:
    return outline.result is not None and abs(outline.result.value - roughly(working)) <= at_most


def _may_repeat(figure: Figure, earlier: Figure, *, is_sound: bool) -> bool:
    """The same digits under another attribute's name are a copied line, and no repeat."""
    own, other = (_own_words(f.wording.about) for f in (figure, earlier))
    if own and other:
        return bool(own & other)
    is_named_alike = figure.wording.name == earlier.wording.name
    if not (is_sound or is_named_alike or figure.block - earlier.block < 3):
        return False
    measures = {f.wording.measure for f in (figure, earlier)} - {None, Measure.IMPURITY}
    is_telling = figure.outline.result and figure.outline.result.digits > 1
    return len(measures) < 2 and bool(is_telling or is_named_alike)


def _own_words(about: str) -> set[str]:
    for _, found in reversed(measures_in(about)):
        about = f"{about[: found.start()]} {about[found.end() :]}"
    return set(_WORD.findall(about.casefold())) - _SMALL_WORDS


def _impurity(measure: Measure, tallies: list[Tally]) -> Expr:
    groups = tuple(tuple(Number(n.text, n.value) for _, n in tally.counts) for tally in tallies)
    if measure is Measure.ERROR:
        total = sum((n.value for group in groups for n in group), Fraction(0))
        wrong = total - sum(max(n.value for n in group) for group in groups)
        return _fraction(wrong, total)
    return (
        Impurity("Gini", "gini", groups)
        if measure is Measure.GINI
        else Impurity("Ent", "entropy", groups)
    )


def _pooled(tallies: list[Tally]) -> Tally:
    totals: dict[str, Fraction] = {}
    for tally in tallies:
        for label, count in tally.counts:
            totals[label] = totals.get(label, Fraction(0)) + count.value
    return replace(tallies[0], counts=tuple((k, Number(str(n), n)) for k, n in totals.items()))
