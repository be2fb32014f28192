"""A table of examples, stored by column, with every cell as a small integer code."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

from verify.errors import unknown_name
from verify.exact import Rational, decimal_text

GAP = -1
"""The code of a missing value."""

Cell: TypeAlias = str | Fraction | None


@dataclass(frozen=True, eq=False)
class Nominal:
    """`values` in order of first appearance (or as declared); `codes[row]` indexes them."""

    name: str
    values: Sequence[str]
    codes: Sequence[int] = field(repr=False)

    @classmethod
    def of(cls, name: str, cells: Iterable[str | None], declared: Iterable[str] = ()) -> "Nominal":
        index = {value: code for code, value in enumerate(declared)}
        codes = [GAP if cell is None else index.setdefault(cell, len(index)) for cell in cells]
        return cls(name, tuple(index), tuple(codes))

    @cached_property
    def index(self) -> Mapping[str, int]:
        return {value: code for code, value in enumerate(self.values)}

    def code(self, value: str) -> int:
        if value not in self.index:
            raise unknown_name(f"value of {self.name}", value, self.values)
        return self.index[value]

    def text(self, code: int) -> str:
        return self.values[code]


@dataclass(frozen=True, eq=False)
class Continuous:
    """`values` distinct and ascending, so codes are ordered as the numbers are."""

    name: str
    values: Sequence[Fraction] = field(repr=False)
    codes: Sequence[int] = field(repr=False)

    @classmethod
    def of(cls, name: str, cells: Sequence[Fraction | None]) -> "Continuous":
        values = sorted({cell for cell in cells if cell is not None})
        index = {value: code for code, value in enumerate(values)}
        return cls(name, tuple(values), tuple(GAP if c is None else index[c] for c in cells))

    def text(self, code: int) -> str:
        return decimal_text(self.values[code])


Column: TypeAlias = Nominal | Continuous


@dataclass(frozen=True)
class Case:
    """One row by itself, to be classified. An attribute that is absent or None is missing."""

    id: str
    cells: Mapping[str, Cell]
    label: str | None = None
    weight: Rational = 1


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Attributes and a class without gaps. Rows are indexed from 0 and shown by `row_id`."""

    attributes: tuple[Column, ...]
    target: Nominal
    weights: Sequence[Rational] | None = None
    ids: Nominal | None = None
    """The column that numbers the rows, if the table has one."""
    name: str = "table"

    def __len__(self) -> int:
        return len(self.target.codes)

    def __repr__(self) -> str:
        return (
            f"<Table {self.name}: {len(self)} rows, {len(self.attributes)} attributes, "
            f"class {self.target.name}>"
        )

    @cached_property
    def _positions(self) -> Mapping[str, int]:
        return {column.name: position for position, column in enumerate(self.attributes)}

    def position(self, attribute: str) -> int:
        if attribute not in self._positions:
            raise unknown_name("attribute", attribute, self._positions)
        return self._positions[attribute]

    def column(self, attribute: str) -> Column:
        return self.attributes[self.position(attribute)]

    def row_id(self, row: int) -> str:
        return self.ids.values[self.ids.codes[row]] if self.ids else str(row + 1)

    def rows(self, ids: Iterable[str | int]) -> tuple[int, ...]:
        """The indices of rows named as the user sees them, in the table's order."""
        index = {self.row_id(row): row for row in range(len(self))}
        names = [str(given) for given in ids]
        for name in names:
            if name not in index:
                raise unknown_name("row", name, index)
        return tuple(sorted({index[name] for name in names}))

    def case(self, row: int) -> Case:
        cells: dict[str, Cell] = {
            column.name: None if (code := column.codes[row]) == GAP else column.values[code]
            for column in self.attributes
        }
        weight = 1 if self.weights is None else self.weights[row]
        return Case(self.row_id(row), cells, self.target.values[self.target.codes[row]], weight)
