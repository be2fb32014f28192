"""The rows at a node with their weights. All exact counting of rows happens here.

A row with a missing value goes down every branch at a share of its weight, and shares double their
digits at each level. So a sample keeps only the way it came: a row's weight is its weight at the
root times the shares of the steps that could not route it, multiplied out when someone asks,
either exactly or between bounds.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, partial
from itertools import compress, repeat
from math import lcm
from operator import mul
from typing import NamedTuple, TypeAlias

from verify.data.table import MISSING, Column, Continuous, Table
from verify.errors import LimitError
from verify.exact import Rational
from verify.trees import weight_bounds
from verify.trees.fallback import Fallback
from verify.trees.splits import Cut, Split, Test, branch_text
from verify.trees.statistics import (
    Counts,
    Moments,
    Observation,
    Statistics,
    counts_of,
    nothing_like,
    pooled,
    weight_of,
)
from verify.trees.weight_bounds import BITS, WeightBounds
from verify.wording import Message

MAX_WEIGHT_DIGITS = 20_000
"""Most digits in the common denominator of the weights at one node."""

Terms: TypeAlias = tuple[tuple[int, Rational], ...]
"""A sum of weights, not multiplied out. At one node, equal terms are equal sums."""


class _Step(NamedTuple):
    """One branch of a test, taken by the rows of `parent`."""

    parent: "Sample"
    test: Test
    branch: int


class Sample:
    """Row indices, ascending, each with a weight above zero."""

    def __init__(
        self,
        table: Table,
        rows: Sequence[int],
        weights: Sequence[Rational] | None = None,
        root: "Sample | None" = None,
        targets: Continuous | None = None,
    ) -> None:
        self.table, self.rows, self._root = table, rows, root
        self.targets: Continuous | None = root.targets if root else targets
        """In regression, what is to be predicted: the table's numeric target, or residuals."""
        self.fallback: Callable[[Sample, Test], Fallback] | None = root.fallback if root else None
        """Under surrogate splits, what sends the rows that a test cannot. None are shared out."""
        self.root_weights = weights
        """The rows' weights before any was shared out; None where all are 1."""
        self._step: _Step | None = None
        # Bit i of a row's mask says that its weight carries the share of _sharing[i].
        self._sharing: tuple[_Step, ...] = ()
        self._masks: Sequence[int] | None = None
        self._splits: dict[Test, Split] = {}
        self._share_bounds: dict[Test, list[WeightBounds]] = {}
        self._first_division: tuple[Test, tuple[Sample, ...]] | None = None

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_first_division": None}  # it leads to every sample below

    @classmethod
    def of(
        cls, table: Table, rows: Sequence[int] | None = None, targets: Continuous | None = None
    ) -> "Sample":
        """A root: the given rows, or all, with the table's own weights."""
        rows = range(len(table)) if rows is None else rows
        if (weights := table.weights) is None:
            return cls(table, rows, targets=targets)
        rows = [row for row in rows if weights[row]]
        return cls(table, rows, [weights[row] for row in rows], targets=targets)

    @property
    def root(self) -> "Sample":
        """The training sample that this one was divided from."""
        return self._root or self

    @property
    def shared(self) -> bool:
        """Whether some row is here with only a share of its weight."""
        return self._masks is not None

    def path(self) -> tuple[str, ...]:
        """The branches taken by `divide` on the way here."""
        texts, here = [], self
        while step := here._step:
            texts.append(branch_text(step.test, step.branch))
            here = step.parent
        return tuple(reversed(texts))

    def items(self) -> Iterator[tuple[int, Rational]]:
        """Each row with its weight."""
        numerators, denominator = self.scaled
        weights: Iterable[Rational] = numerators or repeat(1)
        if denominator > 1:
            weights = (Fraction(numerator, denominator) for numerator in weights)
        return zip(self.rows, weights, strict=False)

    def row_ids(self) -> tuple[str, ...]:
        return tuple(map(self.table.row_id, self.rows))

    @cached_property
    def statistics(self) -> Statistics:
        return self._statistics_at(range(len(self.rows)))

    @property
    def counts(self) -> Counts:
        """`statistics`, for a target of classes."""
        return counts_of(self.statistics)

    @cached_property
    def weight(self) -> Rational:
        return weight_of(self.statistics)

    @cached_property
    def count_bounds(self) -> list[WeightBounds]:
        """Bounds on `counts`, which no number of digits stands in the way of."""
        if not self.shared or "statistics" in vars(self):
            return list(map(WeightBounds.of, self.counts))
        labels, classes = self.table.target.codes, len(self.table.target.values)
        lows, highs = [0] * classes, [0] * classes
        for row, low, high in zip(self.rows, *self._weight_bounds(), strict=True):
            label = labels[row]
            lows[label] += low
            highs[label] += high
        return list(map(WeightBounds, lows, highs))

    def share_bounds(self, test: Test) -> list[WeightBounds]:
        """Bounds on each branch's share of the known weight."""
        if test in self._splits:
            return list(map(WeightBounds.of, self._splits[test].shares))
        if test not in self._share_bounds:
            low, high = (ends.__getitem__ for ends in self._weight_bounds())
            parts = self._places(test)[:-1]
            sizes = [
                WeightBounds(sum(map(low, places)), sum(map(high, places))) for places in parts
            ]
            self._share_bounds[test] = weight_bounds.shares(sizes)
        return self._share_bounds[test]

    def codes_present(self, column: Column) -> list[int]:
        """Ascending, so MISSING is first if some row has no value."""
        return sorted(set(map(column.codes.__getitem__, self.rows)))

    def statistics_by_code(self, column: Column) -> dict[int, Statistics]:
        """For each of `codes_present`."""
        if self.targets:
            places = defaultdict(list)
            for place, row in enumerate(self.rows):
                places[column.codes[row]].append(place)
            return {code: self._moments_at(places[code]) for code in sorted(places)}
        codes, labels, nothing = column.codes, self.table.target.codes, self._no_counts()
        found: dict[int, list[Rational]] = defaultdict(nothing.copy)
        for row, weight in zip(self.rows, self.scaled[0] or repeat(1), strict=False):
            found[codes[row]][labels[row]] += weight
        return {code: self._unscaled(found[code]) for code in sorted(found)}

    def known(self, column: Column) -> "Sample":
        """The rows that have a value in `column`."""
        codes = column.codes
        places = [place for place, row in enumerate(self.rows) if codes[row] != MISSING]
        return self._select(places, self._step, self._sharing, self._masks)

    def split(self, test: Test, by_code: dict[int, Statistics] | None = None) -> Split:
        """What a test does here. Pass `statistics_by_code` where it is already at hand."""
        if by_code is None:
            if test not in self._splits:
                *known, missing = map(self._statistics_at, self._places(test))
                self._splits[test] = Split(test, tuple(known), missing)
            return self._splits[test]
        nothing = nothing_like(self.statistics)
        parts: list[list[Statistics]] = [[] for _ in range(test.fan + 1)]
        for code, statistics in by_code.items():
            branch = test.gap_branch if code == MISSING else test.branch_of(code)
            parts[-1 if branch is None else branch].append(statistics)
        *known, missing = (pooled(part) if part else nothing for part in parts)
        return Split(test, tuple(known), missing)

    def terms(self, test: Test | None = None) -> list[list[Terms]]:
        """The class weights of each branch, then of the rows that none takes, without any share
        being worked out. With no test, the class weights of the node."""
        labels, masks, weights = self.table.target.codes, self._masks, self.root_weights
        table = []
        for places in self._places(test) if test else [range(len(self.rows))]:
            sums: list[dict[int, Rational]] = [defaultdict(int) for _ in self._no_counts()]
            for place in places:
                terms = sums[labels[self.rows[place]]]
                terms[masks[place] if masks else 0] += weights[place] if weights else 1
            table.append([tuple(sorted(terms.items())) for terms in sums])
        return table

    def surely_level(self, classes: Iterable[bool]) -> bool:
        """Whether the marked classes have the same terms, and so the same weight."""
        (terms,) = self.terms()
        return len(set(compress(terms, classes))) == 1

    def divide(self, test: Test) -> tuple["Sample", ...]:
        """The children. A row without a value goes down every branch, by the others' shares."""
        if self._first_division and self._first_division[0] == test:
            return self._first_division[1]
        *branches, unrouted = self._places(test)
        if unrouted and self.fallback:
            branch_of_row = self.fallback(self, test).branch_of_row
            for place in unrouted:
                if (taken := branch_of_row(self.rows[place])) is not None:
                    branches[taken].append(place)
            branches, unrouted = list(map(sorted, branches)), []
        masks = self._masks
        if unrouted:
            masks, bit = list(masks or [0] * len(self.rows)), 1 << len(self._sharing)
            for place in unrouted:
                masks[place] |= bit
        children = []
        for branch, places in enumerate(branches):
            step, sharing = _Step(self, test, branch), self._sharing
            if unrouted and places:
                places, sharing = sorted(places + unrouted), (*sharing, step)
            children.append(self._select(places, step, sharing, masks))
        self._first_division = self._first_division or (test, tuple(children))
        return tuple(children)

    def _places(self, test: Test) -> list[list[int]]:
        """Indices into `rows` for each branch, then for the rows that no branch takes whole."""
        parts: list[list[int]] = [[] for _ in range(test.fan + 1)]
        codes = [*map(test.column.codes.__getitem__, self.rows)]
        missing = parts[-1 if test.gap_branch is None else test.gap_branch]
        if isinstance(test, Cut):
            (below, above, _), first_above = parts, test.first_above
            for place, code in enumerate(codes):
                (above if code >= first_above else missing if code == MISSING else below).append(
                    place
                )
            return parts
        homes = {MISSING: missing}
        for code in set(codes) - {MISSING}:
            homes[code] = parts[-1 if (branch := test.branch_of(code)) is None else branch]
        for place, code in enumerate(codes):
            homes[code].append(place)
        return parts

    def _select(
        self,
        places: list[int],
        step: _Step | None,
        sharing: tuple[_Step, ...],
        masks: Sequence[int] | None,
    ) -> "Sample":
        rows, weights = self.rows, self.root_weights
        chosen = [weights[place] for place in places] if weights else None
        part = Sample(self.table, [rows[place] for place in places], chosen, self.root)
        part._step = step
        if masks and any(kept := [masks[place] for place in places]):
            part._sharing, part._masks = sharing, kept
        return part

    def _no_counts(self) -> list[Rational]:
        return [0] * len(self.table.target.values)

    def _statistics_at(self, places: Sequence[int]) -> Statistics:
        if self.targets:
            return self._moments_at(places)
        labels, rows, totals = self.table.target.codes, self.rows, self._no_counts()
        weights = self.scaled[0]
        for place in places:
            totals[labels[rows[place]]] += weights[place] if weights else 1
        return self._unscaled(totals)

    @cached_property
    def whole_targets(self) -> tuple[list[int], int]:
        """Each row's numeric target times a common denominator, and that."""
        assert self.targets
        values, codes = self.targets.values, self.targets.codes
        ratios = [values[codes[row]].as_integer_ratio() for row in self.rows]
        scale = lcm(*{bottom for _, bottom in ratios})
        return [top * (scale // bottom) for top, bottom in ratios], scale

    def _moments_at(self, places: Sequence[int]) -> Moments:
        (targets, scale), (weights, denominator) = self.whole_targets, self.scaled
        values = [targets[place] for place in places]
        weight: Rational = len(values)
        products: Sequence[Rational] = values
        if weights:
            own = [weights[place] for place in places]
            weight, products = sum(own), list(map(mul, own, values))
        return Moments(
            _over(weight, denominator),
            _over(sum(products), denominator * scale),
            _over(sum(map(mul, products, values)), denominator * scale * scale),
            partial(self._observations_at, places),
        )

    def _observations_at(self, places: Sequence[int]) -> Iterator[Observation]:
        (targets, scale), (weights, denominator) = self.whole_targets, self.scaled
        for place in places:
            weight = _over(weights[place], denominator) if weights else 1
            yield Observation(self.rows[place], _over(targets[place], scale), weight)

    def _unscaled(self, counts: Sequence[Rational]) -> Counts:
        denominator = self.scaled[1]
        if denominator == 1:
            return tuple(counts)
        return tuple(Fraction(count, denominator) if count else 0 for count in counts)

    @cached_property
    def scaled(self) -> tuple[Sequence[Rational] | None, int]:
        """The weights times a common denominator, and that: sums of them then need no gcd."""
        if self._masks is None:
            return self.root_weights, 1
        numerators, denominator = self._factors
        factors = map(numerators.__getitem__, self._masks)
        if self.root_weights is None:
            return list(factors), denominator
        return [w * f for w, f in zip(self.root_weights, factors, strict=True)], denominator

    def _weight_bounds(self) -> tuple[list[int], list[int]]:
        """Each row's lower bound, and its upper."""
        masks = self._masks or [0] * len(self.rows)
        lows, highs = ([*map(ends.__getitem__, masks)] for ends in self._factor_bounds)
        if weights := self.root_weights:
            lows = [n * w.numerator // w.denominator for n, w in zip(lows, weights, strict=True)]
            highs = [
                -(-n * w.numerator // w.denominator) for n, w in zip(highs, weights, strict=True)
            ]
        return lows, highs

    @cached_property
    def _factors(self) -> tuple[dict[int, int], int]:
        """By mask: the product of its shares times a common denominator. And that denominator."""
        if self._masks is None:
            return {0: 1}, 1
        bit, (parent, test, branch) = self._last_share_after("_factors")
        above, denominator = parent._factors
        top, bottom = parent.split(test).shares[branch].as_integer_ratio()
        check_digits(denominator := denominator * bottom, self)
        masks = set(self._masks)
        return {m: above[m & ~bit] * (top if m & bit else bottom) for m in masks}, denominator

    @cached_property
    def _factor_bounds(self) -> tuple[dict[int, int], dict[int, int]]:
        """By mask: the lower bound on the product of its shares, and the upper."""
        if self._masks is None:
            return {0: 1 << BITS}, {0: 1 << BITS}
        bit, (parent, test, branch) = self._last_share_after("_factor_bounds")
        (lows, highs), (low, high) = parent._factor_bounds, parent.share_bounds(test)[branch]
        masks = set(self._masks)
        return (
            {m: lows[m ^ bit] * low >> BITS if m & bit else lows[m] for m in masks},
            {m: -(-highs[m ^ bit] * high >> BITS) if m & bit else highs[m] for m in masks},
        )

    @cached_property
    def _last_share(self) -> tuple[int, _Step]:
        """The highest bit of any mask, and its step. The lower bits are masks of its parent."""
        assert self._masks
        index = max(self._masks).bit_length() - 1
        return 1 << index, self._sharing[index]

    def _last_share_after(self, cached: str) -> tuple[int, _Step]:
        """A share needs the weights above it, and those theirs. So that this does not recurse,
        first fill in that cached property from the top down."""
        line = [self._last_share[1].parent]
        while line[-1].shared and cached not in vars(line[-1]):
            line.append(line[-1]._last_share[1].parent)
        for above in reversed(line):
            getattr(above, cached)
        return self._last_share


def _over(top: Rational, bottom: int) -> Rational:
    return top if bottom == 1 else Fraction(top, bottom)


def check_digits(denominator: int, node: Sample) -> None:
    if denominator.bit_length() * 3 > MAX_WEIGHT_DIGITS * 10:
        path, most = node.path(), f"{MAX_WEIGHT_DIGITS:,}"
        raise LimitError(
            Message("growth.long weights", node=", ".join(path), most=most, depth=len(path) - 1)
        )
