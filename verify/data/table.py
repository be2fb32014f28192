"""A table of examples, stored by column, with every cell as a small integer code."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypeVar

from verify.data.reading import Reading
from verify.errors import InputError, unknown_name
from verify.exact import Rational, decimal_text, rational
from verify.wording import Message

if TYPE_CHECKING:
    from numpy.typing import NDArray

MISSING = -1
"""The code of a missing value."""

Cell: TypeAlias = str | Fraction | None
_Value = TypeVar("_Value")


@dataclass(frozen=True, eq=False)
class Nominal:
    """`values` in order of first appearance (or as declared); `codes[row]` indexes them."""

    name: str
    values: Sequence[str]
    codes: Sequence[int] = field(repr=False)
    numbers: "Continuous | None" = field(default=None, repr=False)
    """The same cells as numbers, kept for a target whose every cell is one."""

    @classmethod
    def of(cls, name: str, cells: Iterable[str | None], declared: Iterable[str] = ()) -> "Nominal":
        index = {value: code for code, value in enumerate(declared)}
        codes = [MISSING if cell is None else index.setdefault(cell, len(index)) for cell in cells]
        return cls(name, tuple(index), tuple(codes))

    @cached_property
    def index(self) -> Mapping[str, int]:
        return {value: code for code, value in enumerate(self.values)}

    def code(self, value: str) -> int:
        if value not in self.index:
            raise unknown_name(Message("table.value of", column=self.name), value, self.values)
        return self.index[value]

    def text(self, code: int) -> str:
        return self.values[code]

    def missing_count(self) -> int:
        return self.codes.count(MISSING)


@dataclass(frozen=True, eq=False)
class Continuous:
    """`values` distinct and ascending, so codes are ordered as the numbers are."""

    name: str
    values: Sequence[Fraction] = field(repr=False)
    codes: Sequence[int] = field(repr=False)
    places: int = field(default=0, repr=False)
    """The decimal places, where the source wrote every number with the same."""
    array: "NDArray[Any] | None" = field(default=None, repr=False)
    """The caller's own integers or floats, if they came as an array. NaN is missing."""

    @classmethod
    def of(cls, name: str, cells: Sequence[Fraction | None]) -> "Continuous":
        values = sorted({cell for cell in cells if cell is not None})
        index = {value: code for code, value in enumerate(values)}
        return cls(name, tuple(values), tuple(MISSING if c is None else index[c] for c in cells))

    def text(self, code: int) -> str:
        return decimal_text(self.values[code])

    def written(self, code: int) -> str:
        """With the source's trailing zeros: 0.460 where `text` gives 0.46."""
        whole, _, decimals = self.text(code).partition(".")
        return f"{whole}.{decimals:0<{self.places}}" if self.places else self.text(code)

    def missing_count(self) -> int:
        return self.codes.count(MISSING)


@dataclass(frozen=True, eq=False)
class Ordinal(Continuous):
    """Categories in a declared order. The number of each is its place in `levels`, from 0.

    >>> size = Ordinal.ranking("size", ["L", "S", None], ["S", "M", "L"])
    >>> size.text(size.codes[0]), size.level_at(Fraction(1, 2))
    ('L', 'S')
    """

    levels: Sequence[str] = ()

    @classmethod
    def ranking(cls, name: str, cells: Iterable[str | None], levels: Sequence[str]) -> "Ordinal":
        named = Nominal.of(name, (), levels)
        ranks = Continuous.of(name, [c if c is None else Fraction(named.code(c)) for c in cells])
        return cls(name, ranks.values, ranks.codes, levels=tuple(levels))

    def text(self, code: int) -> str:
        return self.level_at(self.values[code])

    def level_at(self, threshold: Rational) -> str:
        """The last level that is at most `threshold`: a cut there reads "≤ that level"."""
        return self.levels[int(threshold)]


class LazyValues(Sequence[_Value]):
    """A tree looks at few of a column's values, so they are converted on demand."""

    def __init__(self, numbers: Any, convert: Callable[[Any], _Value]) -> None:
        self._numbers, self._convert = numbers, convert
        self._made: dict[int, _Value] = {}

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(map(self._convert, self._numbers[index]))
        if index not in self._made:
            self._made[index] = self._convert(self._numbers[index])
        return self._made[index]

    def __iter__(self) -> Iterator[_Value]:
        return map(self._convert, self._numbers)


def exact_values(numbers: Any, convert: Callable[[Any], Fraction]) -> Sequence[Fraction]:
    return tuple(map(convert, numbers)) if len(numbers) <= 256 else LazyValues(numbers, convert)


Column: TypeAlias = Nominal | Continuous


class RowCells(Mapping[str, Cell]):
    """A row's cells, each read when it is first asked for: a tree looks at few."""

    __slots__ = ("_columns", "_read", "_row")

    def __init__(self, columns: Mapping[str, Column], row: int) -> None:
        self._columns, self._row = columns, row
        self._read: dict[str, Cell] = {}

    def __getitem__(self, name: str) -> Cell:
        if name not in self._read:
            self._read[name] = cell_at(self._columns[name], self._row)
        return self._read[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    def __repr__(self) -> str:
        return repr(dict(self))


@dataclass(frozen=True)
class Case:
    """One row by itself, to be classified. An attribute that is absent or None is missing."""

    id: str
    cells: Mapping[str, Cell]
    label: str | None = None
    weight: Rational = 1
    number: Fraction | None = None
    """The label as a number, where its source has been read so."""

    @property
    def value(self) -> Fraction:
        """The target of a regression."""
        return _number(self.label or "", self.id) if self.number is None else self.number


def _number(label: str, row: str) -> Fraction:
    try:
        return Fraction(rational(label))
    except InputError:
        raise InputError(Message("table.target is no number", row=row, cell=label[:40])) from None


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Attributes, and a target in every row. Rows are indexed from 0 and shown by `row_id`."""

    attributes: tuple[Column, ...]
    target: Nominal
    weights: Sequence[Rational] | None = None
    ids: Nominal | None = None
    """The column that numbers the rows, if the table has one."""
    name: str = "table"
    reading: Reading = field(default_factory=Reading)
    numbers: Sequence[int] | None = None
    """Each row's number in the source, counted from 1, if some rows were left out."""
    target_kind: Literal["nominal", "continuous"] | None = None
    """What the user or the source says of the target, if anything."""

    def __len__(self) -> int:
        return len(self.target.codes)

    def __repr__(self) -> str:
        return (
            f"<Table {self.name}: {len(self)} rows, {len(self.attributes)} attributes, "
            f"class {self.target.name}>"
        )

    @cached_property
    def numeric_target(self) -> Continuous:
        """The target as exact numbers, for regression."""
        target = self.target
        if target.numbers is not None:
            return target.numbers
        numbers: dict[int, Fraction] = {}
        for row, code in enumerate(target.codes):
            if code not in numbers:
                numbers[code] = _number(target.values[code], self.row_id(row))
        return Continuous.of(target.name, [numbers[code] for code in target.codes])

    @cached_property
    def target_is_measurement(self) -> bool:
        """The target's numbers are plainly amounts, and no codes of classes."""
        if self.target_kind is not None or self.target.numbers is None:
            return self.target_kind == "continuous"
        return is_measurement(self.target.numbers)

    @cached_property
    def _positions(self) -> Mapping[str, int]:
        return {column.name: position for position, column in enumerate(self.attributes)}

    @cached_property
    def _columns(self) -> Mapping[str, Column]:
        return {column.name: column for column in self.attributes}

    def position(self, attribute: str) -> int:
        if attribute not in self._positions:
            raise unknown_name(Message("table.attribute"), attribute, self._positions)
        return self._positions[attribute]

    def column(self, attribute: str) -> Column:
        return self.attributes[self.position(attribute)]

    def row_id(self, row: int) -> str:
        if self.ids:
            return self.ids.values[self.ids.codes[row]]
        return str(self.numbers[row] if self.numbers else row + 1)

    def select(self, rows: Sequence[int], declared: Container[str] = ()) -> "Table":
        """Only these rows. Values that no longer occur are lost, except in `declared` columns."""

        def nominal(column: Nominal) -> Nominal:
            cells = [cell_at(column, row) for row in rows]
            kept = Nominal.of(column.name, cells, column.values if column.name in declared else ())
            return replace(kept, numbers=column.numbers and continuous(column.numbers))

        def continuous(column: Continuous) -> Continuous:
            cells = [cell_at(column, row) for row in rows]
            kept = Continuous.of(column.name, cells)
            if isinstance(column, Ordinal):
                return replace(column, values=kept.values, codes=kept.codes)
            return replace(kept, places=column.places)

        return replace(
            self,
            attributes=tuple(
                nominal(c) if isinstance(c, Nominal) else continuous(c) for c in self.attributes
            ),
            target=nominal(self.target),
            weights=self.weights and [self.weights[row] for row in rows],
            ids=self.ids and nominal(self.ids),
            numbers=[self.numbers[row] if self.numbers else row + 1 for row in rows],
        )

    def rows(self, ids: Iterable[str | int]) -> tuple[int, ...]:
        """The indices of rows named as the user sees them, in the table's order."""
        index = {self.row_id(row): row for row in range(len(self))}
        names = [str(given) for given in ids]
        for name in names:
            if name not in index:
                raise unknown_name(Message("table.row"), name, index)
        return tuple(sorted({index[name] for name in names}))

    def case(self, row: int) -> Case:
        cells = RowCells(self._columns, row)
        weight = 1 if self.weights is None else self.weights[row]
        number = cell_at(self.target.numbers, row) if self.target.numbers else None
        return Case(self.row_id(row), cells, cell_at(self.target, row), weight, number)


def is_measurement(column: Continuous) -> bool:
    """Codes are few and recur, or they are whole numbers that run on from 0 or 1."""
    values, distinct = column.values, len(column.values)
    seldom_repeat = 2 * distinct > len(column.codes)
    if any(value.denominator > 1 for value in values):
        return distinct > 10 or (distinct > 2 and seldom_repeat)
    if distinct < 5 or (-1 <= values[0] <= 1 and 2 * (values[-1] - values[0]) < 3 * distinct):
        return False
    return distinct > 20 or seldom_repeat


def cell_at(column: Column, row: int) -> Any:
    """A row's value, as text or a fraction, or None where it is missing."""
    return None if (code := column.codes[row]) == MISSING else column.values[code]
