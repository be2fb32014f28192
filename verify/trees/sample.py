"""The rows at a node with their weights. All counting of rows happens here."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import repeat

from verify.data.table import GAP, Column, Table
from verify.exact import Rational
from verify.trees.measures import Counts, class_totals
from verify.trees.splits import Split, Test


class Sample:
    """Row indices, ascending, each with a weight above zero."""

    def __init__(
        self, table: Table, rows: Sequence[int], weights: Sequence[Rational] | None = None
    ) -> None:
        self.table, self.rows, self._weights = table, rows, weights

    @classmethod
    def of(cls, table: Table, rows: Sequence[int] | None = None) -> "Sample":
        """A root: the given rows, or all, with the table's own weights."""
        rows = range(len(table)) if rows is None else rows
        if (weights := table.weights) is None:
            return cls(table, rows)
        rows = [row for row in rows if weights[row]]
        return cls(table, rows, [weights[row] for row in rows])

    def items(self) -> Iterator[tuple[int, Rational]]:
        """Each row with its weight."""
        return zip(self.rows, self._weights or repeat(1), strict=False)

    def _select(self, items: Iterable[tuple[int, Rational]]) -> "Sample":
        pairs = list(items)
        return Sample(self.table, [row for row, _ in pairs], [weight for _, weight in pairs])

    def row_ids(self) -> tuple[str, ...]:
        return tuple(map(self.table.row_id, self.rows))

    @cached_property
    def counts(self) -> Counts:
        """The weight of each class, in the order of `table.target.values`."""
        return self._counts_by(self.table.target, whole=True)[0]

    @property
    def weight(self) -> Rational:
        return sum(self.counts)

    def counts_by_code(self, column: Column) -> dict[int, Counts]:
        """Class weights for each code present here, GAP included, in ascending order."""
        return self._counts_by(column)

    def _counts_by(self, column: Column, whole: bool = False) -> dict[int, Counts]:
        codes, labels = column.codes, self.table.target.codes
        classes = len(self.table.target.values)
        found: dict[int, list[Rational]] = {0: [0] * classes} if whole else {}
        for row, weight in self.items():
            code = 0 if whole else codes[row]
            if code not in found:
                found[code] = [0] * classes
            found[code][labels[row]] += weight
        return {code: tuple(found[code]) for code in sorted(found)}

    def known(self, column: Column) -> "Sample":
        """The rows that have a value in `column`."""
        return self._select(item for item in self.items() if column.codes[item[0]] != GAP)

    def split(self, test: Test, by_code: dict[int, Counts] | None = None) -> Split:
        """What a test does here. Pass `counts_by_code` where it is already at hand."""
        nothing = (0,) * len(self.table.target.values)
        branches: list[list[Counts]] = [[] for _ in test.branch_values()]
        unknown: list[Counts] = []
        for code, counts in (by_code or self.counts_by_code(test.column)).items():
            branch = _route(test, code)
            (unknown if branch is None else branches[branch]).append(counts)
        *known, rest = (
            parts[0] if len(parts) == 1 else class_totals([nothing, *parts])
            for parts in (*branches, unknown)
        )
        return Split(test, tuple(known), rest)

    def divide(self, test: Test) -> tuple["Sample", ...]:
        """The children. A row with a gap goes down every branch, by the known rows' shares."""
        codes = test.column.codes
        branches: list[list[tuple[int, Rational]]] = [[] for _ in test.branch_values()]
        shared = []
        for item in self.items():
            branch = _route(test, codes[item[0]])
            (shared if branch is None else branches[branch]).append(item)
        if shared:
            sizes = [sum(weight for _, weight in items) for items in branches]
            for items, size in zip(branches, sizes, strict=True):
                if size:
                    share = Fraction(size, sum(sizes))
                    items += [(row, weight * share) for row, weight in shared]
                    items.sort()
        return tuple(map(self._select, branches))


def _route(test: Test, code: int) -> int | None:
    return test.gap_branch if code == GAP else test.branch_of(code)
