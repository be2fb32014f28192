"""What sends a row that a node's own test cannot: surrogate splits, then the majority."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from verify.data.table import Cell, Column, cell_at
from verify.exact import Rational, decimal_text, rational
from verify.trees.splits import Cut, Test


@dataclass(frozen=True)
class Surrogate:
    test: Test
    flipped: bool
    """Its first branch stands for the node's second."""
    agreed: Rational = 0
    """The weight that it sends as the node's own test does."""
    total: Rational = 0
    """The weight that this is out of."""
    majority: Rational = 0
    """What agrees if all go to the heavier side."""

    @property
    def agreement(self) -> Fraction:
        return Fraction(self.agreed, self.total)

    @property
    def adjusted(self) -> Fraction:
        """How much of the way from the majority to full agreement it goes."""
        return Fraction(self.agreed - self.majority, self.total - self.majority)


@dataclass(frozen=True)
class Fallback:
    """What decides the branch of a row that a node's own test cannot."""

    surrogates: tuple[Surrogate, ...]
    """The best first."""
    heavier: int | None
    """The branch for the rest. If None they stay at the node."""

    def branch(self, cell_of: Callable[[Column], Cell]) -> int | None:
        for surrogate in self.surrogates:
            branch = branch_for(surrogate.test, cell_of(surrogate.test.column))
            if branch is not None:
                return branch ^ surrogate.flipped
        return self.heavier

    def branch_of_row(self, row: int) -> int | None:
        return self.branch(partial(cell_at, row=row))


def branch_for(test: Test, cell: Cell) -> int | None:
    """None for a missing value, and for a level that no row at the node had."""
    if cell is None:
        return None
    if isinstance(test, Cut):
        return test.side(Fraction(rational(cell)))
    code = test.column.index.get(cell if isinstance(cell, str) else decimal_text(cell))
    return None if code is None else test.branch_of(code)
