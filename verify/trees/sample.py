"""The rows at a node with their weights. All exact counting of rows happens here.

A row with a gap goes down every branch at a share of its weight, and shares double their digits
at each level. So a sample keeps only the way it came: a row's weight is its weight at the root
times the shares of the steps that could not route it, multiplied out when someone asks.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import repeat
from typing import TypeAlias

from verify.data.table import GAP, Column, Table
from verify.errors import LimitError
from verify.exact import Rational
from verify.trees.measures import Counts, class_totals
from verify.trees.splits import Split, Test, branch_text

MAX_WEIGHT_DIGITS = 20_000
"""Most digits in the common denominator of the weights at one node."""

Terms: TypeAlias = tuple[tuple[int, Rational], ...]
"""A sum of weights, not multiplied out. At one node, equal terms are equal sums."""


class _Step:
    """One branch of a test, taken by the rows of `parent`."""

    def __init__(self, parent: "Sample", test: Test, branch: int) -> None:
        self.parent, self.test, self.branch = parent, test, branch
        self.depth: int = parent._step.depth + 1 if parent._step else 0
        self.share: Fraction | None = None


class Sample:
    """Row indices, ascending, each with a weight above zero."""

    def __init__(
        self,
        table: Table,
        rows: Sequence[int],
        weights: Sequence[Rational] | None = None,
        root: "Sample | None" = None,
    ) -> None:
        self.table, self.rows, self._root = table, rows, root
        self.root_weights = weights
        """The rows' weights before any was shared out; None where all are 1."""
        self._step: _Step | None = None
        # Bit i of a row's mask says that its weight carries the share of _sharing[i].
        self._sharing: tuple[_Step, ...] = ()
        self._masks: Sequence[int] | None = None

    @classmethod
    def of(cls, table: Table, rows: Sequence[int] | None = None) -> "Sample":
        """A root: the given rows, or all, with the table's own weights."""
        rows = range(len(table)) if rows is None else rows
        if (weights := table.weights) is None:
            return cls(table, rows)
        rows = [row for row in rows if weights[row]]
        return cls(table, rows, [weights[row] for row in rows])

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
        numerators, denominator = self._scaled
        weights: Iterable[Rational] = numerators or repeat(1)
        if denominator > 1:
            weights = (Fraction(numerator, denominator) for numerator in weights)
        return zip(self.rows, weights, strict=False)

    def row_ids(self) -> tuple[str, ...]:
        return tuple(map(self.table.row_id, self.rows))

    @cached_property
    def counts(self) -> Counts:
        """The weight of each class, in the order of `table.target.values`."""
        return self._counts_at(range(len(self.rows)))

    @property
    def weight(self) -> Rational:
        return sum(self.counts)

    def counts_by_code(self, column: Column) -> dict[int, Counts]:
        """Class weights for each code present here, GAP included, in ascending order."""
        codes, labels, nothing = column.codes, self.table.target.codes, self._no_counts()
        found: dict[int, list[Rational]] = defaultdict(nothing.copy)
        for row, weight in zip(self.rows, self._scaled[0] or repeat(1), strict=False):
            found[codes[row]][labels[row]] += weight
        return {code: self._unscaled(found[code]) for code in sorted(found)}

    def known(self, column: Column) -> "Sample":
        """The rows that have a value in `column`."""
        codes = column.codes
        places = [place for place, row in enumerate(self.rows) if codes[row] != GAP]
        return self._select(places, self._step, self._sharing, self._masks)

    def split(self, test: Test, by_code: dict[int, Counts] | None = None) -> Split:
        """What a test does here. Pass `counts_by_code` where it is already at hand."""
        if by_code is None:
            *known, unknown = map(self._counts_at, self._places(test))
            return Split(test, tuple(known), unknown)
        nothing = tuple(self._no_counts())
        parts: list[list[Counts]] = [[] for _ in (*test.branch_values(), None)]
        for code, counts in by_code.items():
            branch = test.gap_branch if code == GAP else test.branch_of(code)
            parts[-1 if branch is None else branch].append(counts)
        *known, unknown = (p[0] if len(p) == 1 else class_totals([nothing, *p]) for p in parts)
        return Split(test, tuple(known), unknown)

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

    def divide(self, test: Test) -> tuple["Sample", ...]:
        """The children. A row with a gap goes down every branch, by the known rows' shares."""
        *branches, unrouted = self._places(test)
        masks = self._masks
        if unrouted:
            masks = list(masks or [0] * len(self.rows))
            for place in unrouted:
                masks[place] |= 1 << len(self._sharing)
        children = []
        for branch, places in enumerate(branches):
            step, sharing = _Step(self, test, branch), self._sharing
            if unrouted and places:
                places, sharing = sorted(places + unrouted), (*sharing, step)
            children.append(self._select(places, step, sharing, masks))
        return tuple(children)

    def _places(self, test: Test) -> list[list[int]]:
        """Indices into `rows` for each branch, then for the rows that no branch takes whole."""
        parts: list[list[int]] = [[] for _ in (*test.branch_values(), None)]
        codes, branch_of, gap_branch = test.column.codes, test.branch_of, test.gap_branch
        for place, row in enumerate(self.rows):
            code = codes[row]
            branch = gap_branch if code == GAP else branch_of(code)
            parts[-1 if branch is None else branch].append(place)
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

    def _counts_at(self, places: Iterable[int]) -> Counts:
        labels, rows, totals = self.table.target.codes, self.rows, self._no_counts()
        weights = self._scaled[0]
        for place in places:
            totals[labels[rows[place]]] += weights[place] if weights else 1
        return self._unscaled(totals)

    def _unscaled(self, counts: Sequence[Rational]) -> Counts:
        denominator = self._scaled[1]
        if denominator == 1:
            return tuple(counts)
        return tuple(Fraction(count, denominator) if count else 0 for count in counts)

    @cached_property
    def _scaled(self) -> tuple[Sequence[Rational] | None, int]:
        """The weights times a common denominator, and that: sums of them then need no gcd."""
        if self._masks is None:
            return self.root_weights, 1
        self._work_out_shares()
        kinds = set(self._masks)
        numerators, denominator = {0: 1}, 1
        for bit, step in self._shares_carried():
            assert step.share is not None
            top, bottom = step.share.as_integer_ratio()
            denominator *= bottom
            if denominator.bit_length() * 3 > MAX_WEIGHT_DIGITS * 10:
                raise self._too_many_digits()
            numerators = {
                prefix: numerators[prefix & (bit - 1)] * (top if prefix & bit else bottom)
                for prefix in {mask & (2 * bit - 1) for mask in kinds}
            }
        factors = map(numerators.__getitem__, self._masks)
        if self.root_weights is None:
            return list(factors), denominator
        return [w * f for w, f in zip(self.root_weights, factors, strict=True)], denominator

    def _shares_carried(self) -> list[tuple[int, _Step]]:
        carried = 0
        for mask in set(self._masks or ()):
            carried |= mask
        return [(1 << i, step) for i, step in enumerate(self._sharing) if carried >> i & 1]

    def _work_out_shares(self) -> None:
        """A share needs the weights above it, and those their shares: go from the top down."""
        needed = {step for _, step in self._shares_carried() if step.share is None}
        pending = list(needed)
        while pending:
            for _, step in pending.pop().parent._shares_carried():
                if step.share is None and step not in needed:
                    needed.add(step)
                    pending.append(step)
        for step in sorted(needed, key=lambda step: step.depth):
            weights = step.parent._scaled[0]
            sizes = [
                sum(weights[place] for place in places) if weights else len(places)
                for places in step.parent._places(step.test)[:-1]
            ]
            step.share = Fraction(sizes[step.branch], sum(sizes))

    def _too_many_digits(self) -> LimitError:
        path = self.path()
        return LimitError(
            f"the exact weights at the node {', '.join(path)} need more than "
            f"{MAX_WEIGHT_DIGITS:,} digits, as sharing out rows with gaps doubles the digits at "
            f"each level. Stop above it with --max-depth {len(path) - 1}, or raise --min-weight "
            "(in Python: max_depth, min_weight)"
        )
