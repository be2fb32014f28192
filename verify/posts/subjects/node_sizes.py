"""A node of a few rows can have only a few impurities, and a weight says how many rows it has.

So a slipped impurity shows without any counts, as does the root's in a gain further down. Weights
need not count rows, so this only asks, and only in a post whose other terms bear it out.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from typing import NamedTuple, TypeAlias

from verify.checking.claims import Calculation, Claim, OddImpurity, Reference
from verify.formulas.shapes import (
    Shape,
    distributed,
    is_figure,
    is_plain,
    outline_of,
    roughly,
    shape_of,
    substituted,
    terms_of,
)
from verify.formulas.syntax import Base, Expr, Number, Quotient
from verify.posts.mentions.digits import Digits
from verify.posts.subjects.own_terms import weighted_terms
from verify.trees.quantities import IMPURITIES, Quantity
from verify.trees.working import impurity_working

_MOST_ROWS = 40
"""More rows have an impurity near any three digits."""
_MOST_CLASSES = 4
_MOST_BRANCHES = 5
"""Each may be either way round."""
_REDUCED = 10
"""Fractions out of so few may have been reduced, unless one of them still can be."""

_Measure: TypeAlias = tuple[Quantity, Base]
_MEASURES: dict[_Measure, Callable[[Sequence[float]], float]] = {
    (Quantity.ENTROPY, 2): lambda shares: -sum(p * math.log2(p) for p in shares if p),
    (Quantity.GINI, 2): lambda shares: 1 - sum(p * p for p in shares),
    (Quantity.ENTROPY, "e"): lambda shares: -sum(p * math.log(p) for p in shares if p),
    (Quantity.ENTROPY, 10): lambda shares: -sum(p * math.log10(p) for p in shares if p),
}


class _Node(NamedTuple):
    impurity: Number
    rows: int


class _Split(NamedTuple):
    branches: tuple[_Node, ...]
    rows: int
    may_be_reduced: bool


def with_sizes_considered(claims: Sequence[Claim]) -> list[Claim]:
    sizes = _Sizes([claim for claim in claims if isinstance(claim, Calculation)])
    return [sizes.revised(claim) if isinstance(claim, Calculation) else claim for claim in claims]


class _Sizes:
    def __init__(self, claims: Sequence[Calculation]) -> None:
        splits = [split for c in claims for step in c.steps[:1] if (split := _split_in(step))]
        counted = (sum(map(sum, r.counts)) for claim in claims for r in claim.references)
        self._most = int(max(*counted, *(split.rows for split in splits), 0, 0))
        nodes = {
            (node.impurity.value, node.rows): node
            for split in splits
            for node in split.branches
            if _is_telling(node.impurity) and node.rows <= _MOST_ROWS
        }.values()
        votes = Counter(m for node in nodes for m in _MEASURES if _can_have(node, m))
        odd = sum(not any(_can_have(node, m) for m in _MEASURES) for node in nodes)
        self._measures = [m for m, count in votes.most_common() if count > max(2 * odd, 1)]
        self._sums: dict[float, _Split] = {}
        """By their results."""
        self._rows: dict[float, int] = {}
        """The most that each impurity has been given, or taken, for."""

    def revised(self, claim: Calculation) -> Calculation:
        digits = Digits.of(claim.steps[-1]) if claim.steps else None
        if not (digits and self._measures):
            return claim
        fitting = [r for r in claim.references if digits.nears(roughly(r.formula))]
        outline = outline_of(claim.steps)
        step = next(iter([*outline.workings, *(r.formula for r in fitting)]), None)
        if step is None or not digits.nears(roughly(step)):
            return claim
        split = _split_in(step)
        if split and shape_of(step) is not Shape.DIFFERENCE:
            self._sums[digits.value] = split
        elif outline.shape in (Shape.ENTROPY, Shape.GINI) and outline.total:
            self._note(digits.value, outline.total)
        for counts in (r.counts for r in fitting[:1] if r.counts and not outline.workings):
            rows = round(sum(map(sum, counts)))
            if fitting[0].quantity in IMPURITIES:
                self._note(digits.value, rows)
            else:
                self._sums[digits.value] = _Split((), rows, may_be_reduced=False)
            return claim
        if odd := split and self._odd_branch(split):
            return replace(claim, odd_impurity=OddImpurity(*odd))
        return self._with_its_start(claim, step, split)

    def _odd_branch(self, split: _Split) -> _Node | None:
        """Reduced fractions may be of any node up to the largest, if that is known."""
        if split.may_be_reduced and self._most <= _REDUCED:
            return None
        times = range(1, self._most // split.rows + 1) if split.may_be_reduced else [1]
        for node in split.branches:
            if not any(self._may_have(node._replace(rows=node.rows * n)) for n in times):
                return node
        return None

    def _with_its_start(self, claim: Calculation, step: Expr, split: _Split | None) -> Calculation:
        """A gain that starts from the impurity of a larger node, which its own cannot have."""
        start, *taken = (term for _, term in terms_of(step))
        if len(taken) == 1 and is_figure(taken[0]):
            split = self._sums.get(roughly(taken[0]))
        is_gain = shape_of(step) is Shape.DIFFERENCE and isinstance(start, Number)
        if not (split and is_gain and isinstance(start, Number) and _is_telling(start)):
            return claim
        value, own = float(start.value), split.rows
        larger = self._rows.get(value, 0)
        sizes = range(own, larger + 1, own) if split.may_be_reduced else [own]
        if larger <= own or any(self._may_have(_Node(start, rows)) for rows in sizes):
            self._note(value, own)
            return claim
        counts = self._classes_of(split)
        if counts is None:
            return replace(claim, odd_impurity=OddImpurity(start, own))
        quantity, base = self._measures[0]
        formula = substituted(step, {start: impurity_working(quantity, counts, base)})
        reference = Reference(formula, (claim.place.line,), is_likely=True)
        return replace(claim, references=(reference,), odd_impurity=OddImpurity(start, own))

    def _classes_of(self, split: _Split) -> tuple[int, int] | None:
        """Those of its node, if its branches make up only one, or only one that the post gave."""
        if not 0 < len(split.branches) <= _MOST_BRANCHES or split.rows > _MOST_ROWS:
            return None
        measure = self._measures[0]
        rest = split.rows - sum(branch.rows for branch in split.branches)
        ways = [
            [n for n in range(b.rows + 1) if _nears(b.impurity, _value((n, b.rows - n), measure))]
            for b in split.branches
        ]
        firsts = {sum(way) for way in product(*ways, {0, rest})}
        found = {(n, split.rows - n) for n in firsts if 0 < 2 * n <= split.rows}
        given = [Digits(value, 0.001, 3) for value, n in self._rows.items() if n == split.rows]
        known = {c for c in found if any(digits.nears(_value(c, measure)) for digits in given)}
        return next((min(own) for own in (found, known) if len(own) == 1), None)

    def _note(self, impurity: float, rows: int) -> None:
        self._rows[impurity] = max(self._rows.get(impurity, 0), rows)

    def _may_have(self, node: _Node) -> bool:
        """A post may turn to another impurity, or to the error, without a word that we know."""
        if node.rows > _MOST_ROWS or not _is_telling(node.impurity):
            return True
        errors = (n / node.rows for n in range(node.rows))
        return (
            any(_nears(node.impurity, error) for error in errors)
            or any(_can_have(node, measure) for measure in _MEASURES)
            or any(_can_have(node, measure, _MOST_CLASSES) for measure in self._measures)
        )


def _split_in(step: Expr) -> _Split | None:
    """Its terms with an impurity in digits, if all weights are fractions of the same rows."""
    if shape_of(step) not in (Shape.AVERAGE, Shape.DIFFERENCE, None):
        return None
    parts = [part for _, term in terms_of(step) for part in distributed(term)]
    terms = [term for part in parts for term in weighted_terms(part)]
    weights = [t.weight for t in terms if isinstance(t.weight, Quotient) and is_plain(t.weight)]
    totals = {round(roughly(weight.bottom)) for weight in weights}
    if len(totals) != 1 or len(weights) < len(terms):
        return None
    rows, sizes = totals.pop(), [round(roughly(weight.top)) for weight in weights]
    if not all(sizes) or sum(sizes) > rows:
        return None
    may_be_reduced = rows <= _REDUCED and all(math.gcd(size, rows) == 1 for size in sizes)
    return _Split(tuple(map(_Node, (t.impurity for t in terms), sizes)), rows, may_be_reduced)


def _is_telling(impurity: Number) -> bool:
    digits = Digits.of(impurity)
    return bool(digits and digits.is_telling and impurity.places)


def _nears(impurity: Number, value: float) -> bool:
    digits = Digits.of(impurity)
    return bool(digits and digits.nears(value))


def _can_have(node: _Node, measure: _Measure, classes: int = 2) -> bool:
    digits = Digits.of(node.impurity)
    return bool(digits and any(map(digits.nears, _values(node.rows, measure, classes))))


@cache
def _values(rows: int, measure: _Measure, classes: int) -> list[float]:
    return [_value(counts, measure) for counts in _partitions(rows, classes, rows)]


def _value(counts: Sequence[int], measure: _Measure) -> float:
    return _MEASURES[measure]([count / sum(counts) for count in counts])


def _partitions(rows: int, classes: int, most: int) -> Iterator[tuple[int, ...]]:
    if not rows:
        yield ()
    for first in range(min(rows, most), 0, -1) if classes else ():
        yield from ((first, *rest) for rest in _partitions(rows - first, classes - 1, first))
