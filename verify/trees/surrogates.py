"""Surrogate splits, as rpart finds them: other attributes that stand in for a missing value."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias
from weakref import WeakKeyDictionary

from verify.data.table import MISSING, Column, Continuous, Nominal, Table
from verify.exact import Rational
from verify.trees.factors import left_branch
from verify.trees.fallback import Fallback, Surrogate
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Cut, Grouping, Test

_Tally: TypeAlias = Mapping[int, Sequence[Rational]]
"""By another attribute's code: the weight sent down each branch, then the rows of each."""


@dataclass(frozen=True)
class SurrogateRouter:
    """Finds each node's fallback when a row first needs it."""

    rules: Rules
    _found: WeakKeyDictionary[Sample, dict[Test, Fallback]] = field(
        default_factory=WeakKeyDictionary, compare=False, repr=False
    )

    def __reduce__(self) -> tuple[object, ...]:
        return SurrogateRouter, (self.rules,)

    def __call__(self, sample: Sample, test: Test) -> Fallback:
        known = self._found.setdefault(sample, {})
        if test not in known:
            left = left_branch(sample.split(test), sample.table.target)
            offers = all_surrogates(sample, test, left, self.rules)
            known[test] = fallback(offers, sample.split(test).sizes, self.rules)
        return known[test]


def with_some_value(table: Table, rows: Sequence[int] | None) -> list[int]:
    """rpart leaves out a row that has nothing but its target. A weight counts as something."""
    chosen = range(len(table)) if rows is None else rows
    if table.weights is not None:
        return list(chosen)
    return [row for row in chosen if any(c.codes[row] != MISSING for c in table.attributes)]


def fallback(ranked: Sequence[Surrogate], sizes: Sequence[Rational], rules: Rules) -> Fallback:
    kept = tuple(ranked[: rules.max_surrogates]) if rules.use_surrogates else ()
    follows = rules.use_surrogates == 2 and rules.max_surrogates
    return Fallback(kept, larger_side(sizes) if follows else None)


def larger_side(sizes: Sequence[Rational]) -> int | None:
    return None if sizes[0] == sizes[1] else int(sizes[1] > sizes[0])


def for_new_rows(grown: Fallback, rows: Sequence[int], rules: Rules) -> Fallback:
    """In predicting, rpart's majority is the child with more rows, whatever they weigh."""
    return replace(grown, heavier=larger_side(rows) if rules.use_surrogates == 2 else None)


def all_surrogates(sample: Sample, test: Test, left: int, rules: Rules) -> list[Surrogate]:
    """Each other attribute's best, if it beats the majority. Of equals the first column leads."""
    offers = (_best_on(*own, left, rules) for own in _tallies(sample, test))
    useful = [offer for offer in offers if offer and offer.agreed > offer.majority]
    return sorted(useful, key=lambda offer: -offer.agreement)


def close_calls(sample: Sample, test: Test, margin: Rational) -> Iterator[Column]:
    """The attributes whose surrogate, or whether they have one, hangs on so little weight."""
    for column, tally, unknown in _tallies(sample, test):
        sums = _sums(tally)
        if isinstance(column, Continuous):
            agreed = sorted((cut[0] for cut in _cuts(tally, sums)), reverse=True)[:2]
            leads = [agreed[0] - own for own in agreed[1:]]
        else:
            agreed = [sum(max(entry[:2]) for entry in tally.values())]
            leads = [entry[0] - entry[1] for entry in tally.values() if any(entry[2:])]
        if agreed and agreed[0] + margin >= max(sums[:2]):
            majorities = max(sums[:2]), max(sums[0] + unknown[0], sums[1] + unknown[1])
            leads += [agreed[0] - majority for majority in majorities]
            if any(-margin <= lead <= margin for lead in leads):
                yield column


def _tallies(sample: Sample, test: Test) -> Iterator[tuple[Column, _Tally, Sequence[Rational]]]:
    """For each other attribute; with the entry of its missing values apart."""
    codes = test.column.codes
    sent = {
        row: (branch, weight)
        for row, weight in sample.items()
        if codes[row] != MISSING and (branch := test.branch_of(codes[row])) is not None
    }
    for column in (own for own in sample.table.attributes if own is not test.column):
        tally: dict[int, list[Rational]] = defaultdict(lambda: [0, 0, 0, 0])
        for row in sample.rows:
            entry = tally[column.codes[row]]
            if row in sent:
                branch, weight = sent[row]
                entry[branch] += weight
                entry[2 + branch] += 1
        yield column, tally, tally.pop(MISSING, [0, 0, 0, 0])


def _sums(tally: _Tally) -> list[Rational]:
    return [sum(entry[place] for entry in tally.values()) for place in range(4)]


def _best_on(
    column: Column, tally: _Tally, unknown: Sequence[Rational], left: int, rules: Rules
) -> Surrogate | None:
    sums = _sums(tally)
    if isinstance(column, Continuous):
        found = _best_cut(column, tally, sums)
    else:
        found = _best_grouping(column, tally, sums, left)
    if rules.surrogate_style == "all-rows":
        sums = [known + other for known, other in zip(sums, unknown, strict=True)]
    return found and Surrogate(*found, sums[0] + sums[1], max(sums[:2]))


def _cuts(tally: _Tally, sums: Sequence[Rational]) -> Iterator[tuple[Rational, bool, int, int]]:
    """Those that send two rows each way: what agrees, whether flipped, and the codes around it.
    Rows that the node's test cannot send do not count, but their values are still neighbours."""
    last = MISSING
    below: Sequence[Rational] = (0, 0, 0, 0)
    for code in sorted(tally):
        if 2 <= below[2] + below[3] <= sums[2] + sums[3] - 2:
            straight = below[0] + sums[1] - below[1]
            flipped = sums[0] + sums[1] - straight
            yield max(straight, flipped), flipped > straight, last, code
        below, last = [a + b for a, b in zip(below, tally[code], strict=True)], code


def _best_cut(
    column: Continuous, tally: _Tally, sums: Sequence[Rational]
) -> tuple[Test, bool, Rational] | None:
    """The lowest of the best."""
    best = max(_cuts(tally, sums), key=lambda cut: cut[0], default=None)
    if best is None or best[0] <= max(sums[:2]):
        return None
    agreed, flipped, lower, upper = best
    middle = (column.values[lower] + column.values[upper]) / 2
    return Cut(column, middle, strict=True), flipped, agreed


def _best_grouping(
    column: Nominal, tally: _Tally, sums: Sequence[Rational], left: int
) -> tuple[Test, bool, Rational] | None:
    """Each level goes where most of its weight went; at a tie, where most of all the weight did.

    Where a cut must send two rows each way, rpart 4.1.19 asks of a factor that it send two rows
    the wrong way. So it passes over a factor that would be a perfect surrogate.
    """
    default = left if sums[left] > sums[1 - left] else 1 - left
    sides = {
        code: default if entry[0] == entry[1] else int(entry[1] > entry[0])
        for code, entry in sorted(tally.items())
        if entry[2] or entry[3]
    }
    if sum(tally[code][3 - side] for code, side in sides.items()) < 2:
        return None
    groups = tuple(tuple(code for code in sides if sides[code] == side) for side in (0, 1))
    return Grouping(column, groups), False, sum(tally[code][side] for code, side in sides.items())
