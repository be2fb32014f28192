"""What the source has said so far, so that later figures can be traced back to it."""

from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import islice
from typing import NamedTuple

from verify.checking.digits import Figure
from verify.checking.findings import Finding
from verify.checking.locator import Spot
from verify.checking.truth import Truth
from verify.exact import Exact, Rational, exact
from verify.formulas.syntax import Number, Place
from verify.trees.measures import entropy, gini
from verify.trees.quantities import IMPURITIES, Quantity
from verify.trees.statistics import Counts
from verify.trees.working import impurity_working

_RECALLED = 30
"""Results that a working may reuse: those of one node. Among more, digits recur by chance."""
_SMALL_NODE = 15
"""The rows of a textbook's table."""
_JUST_BEFORE = 4
"""The branches of one split, which its working takes up whatever else had their digits."""


def is_common(number: Number) -> bool:
    """Whether a right figure may well have these digits too: they are few, or are a share or an
    impurity of a small node, as a copied error's are."""
    places = number.places or 0
    return Figure(number).significant < 3 or number.value in _small_values(places)


@cache
def _small_values(places: int) -> set[Fraction]:
    nodes = [(k, n - k) for n in range(2, _SMALL_NODE + 1) for k in range(1, n)]
    values = [exact(v) for c in nodes for v in (entropy(c), gini(c), Fraction(c[0], sum(c)))]
    return {Fraction(value.round(places)) for value in values}


class Belief(NamedTuple):
    """The value that the source takes a quantity to have, and the finding that shows it."""

    value: Exact
    finding: Finding
    unit: Fraction = Fraction(0)
    """One in the last printed place."""


class Statement(NamedTuple):
    counts: Counts | None
    total: Rational
    finding: Finding


@dataclass
class Ledger:
    figures: dict[Hashable, Belief] = field(default_factory=dict)
    """The latest figure for each thing."""
    results: list[tuple[Truth, Belief]] = field(default_factory=list)
    miscounts: dict[Spot, Statement] = field(default_factory=dict)
    has_errors: bool = False
    is_post: bool = False
    """Its claims were read from a text, and not typed in."""
    results_at: dict[Place | None, Finding] = field(default_factory=dict)
    """The last figure of each calculation, by the calculation's place."""
    _recent: deque[Finding] = field(default_factory=lambda: deque(maxlen=_RECALLED))

    def note_result(self, finding: Finding) -> None:
        if self.is_post and not finding.term:
            self.results_at[finding.claim.place] = finding
            self._recent.appendleft(finding)

    def last(self) -> list[Finding]:
        return list(islice(self._recent, _JUST_BEFORE))

    def recent_numbers(self) -> list[Number]:
        return [finding.expr for finding in self._recent if isinstance(finding.expr, Number)]

    def result_printed_as(self, number: Number) -> Finding | None:
        """The earlier result with these digits, if they are enough to tell it by.

        Digits that the source has also reached rightly are not taken for its mistake.
        """
        if number.value * 4 % 1 == 0:
            return None
        if Figure(number).significant < 2:
            # One digit tells only a small gain, and only where no other result has it.
            same = [
                f for f in self._recent if f.printed == number.text and (number.places or 0) > 1
            ]
            return same[0] if len(same) == 1 and same[0].is_question else None
        figure, last = Figure(number), self.last()
        figures = ((f, f.expr and Figure.of(f.expr)) for f in self._recent)
        printed = [(f, own.number.value) for f, own in figures if own]
        same = [finding for finding, value in printed if value == number.value]
        if not same:
            # It may be taken up with fewer places.
            near = (f for f, value in printed if figure.is_rounded(exact(value)))
            same = [f for f in near if figure.significant > 2 or f in last]
            if not all(f.wrong or f.is_question for f in same):
                return None
        right = (f for f in same if not f.wrong and (f in last or not f.is_question))
        return next(right, same[0] if same else None)

    def note_figure(self, truth: Truth, belief: Belief) -> None:
        self.figures[truth.key] = belief
        self.has_errors |= belief.finding.wrong
        if not belief.finding.term:
            self.results.append((truth, belief))

    def note_counts(self, spot: Spot, statement: Statement) -> None:
        if statement.finding.wrong:
            self.miscounts[spot], self.has_errors = statement, True
        elif statement.counts is not None:
            self.miscounts.pop(spot, None)

    def from_miscount(self, truth: Truth) -> Belief | None:
        """The value by the wrong counts that the source gave for the node, if they bear on it."""
        about, spot = truth.subject, truth.spot
        if (stated := self.miscounts.get(spot)) is None or about.row is not None:
            return None
        counts, weight = stated.counts, stated.total
        if about.quantity is Quantity.BRANCH_SHARE and spot.parent and spot.parent.sample.weight:
            return Belief(exact(Fraction(weight, spot.parent.sample.weight)), stated.finding)
        if counts is None or not any(counts):
            return None
        if about.quantity in IMPURITIES:
            value = impurity_working(about.quantity, counts, about.setting.base).value
        elif about.quantity is Quantity.CLASS_SHARE and about.label is not None:
            count = counts[about.setting.table.target.code(about.label)]
            value = exact(Fraction(count, sum(counts)))
        else:
            return None
        return Belief(value, stated.finding)

    def mistaken(self, truth: Truth) -> list[Belief]:
        """The wrong values that the source has given reason to use for this."""
        beliefs = self.figures.get(truth.key), self.from_miscount(truth)
        return [belief for belief in beliefs if belief and belief.finding.wrong]
