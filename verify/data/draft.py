"""What every reader hands on: named columns that have no roles yet."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from verify.data.cells import clean
from verify.data.reading import Note, Reading
from verify.data.table import Column, Nominal
from verify.exact import Rational
from verify.wording import Message

Source = Message | str


@dataclass(frozen=True)
class Draft:
    source: Source
    """What to call the input in a message."""
    columns: Sequence[Column]
    reading: Reading = field(default_factory=Reading)
    typed: frozenset[str] = frozenset()
    """The columns whose kind the source states. The others hold text, as `text_column` gives it."""
    lines: Sequence[int] | None = None
    """Where each row stands in the file."""
    weights: Sequence[Rational] | None = None
    target: str | None = None
    """The class, where the source sets it apart."""
    numbering: tuple[str, ...] | None = None
    """The columns that number the rows, where that is known already."""
    declared: frozenset[str] = frozenset()
    """The typed columns whose categories the source lists, in its own order."""
    strings: frozenset[str] = frozenset()
    """The typed columns that the source declares as free text."""
    is_settled: bool = False
    """The source has a convention for the columns' roles, so nobody is asked about them."""
    manner: Literal["careful", "lenient", "literal"] = "careful"
    """A careful reading asks about a cell that may mean two things; the others take it as
    written. All but a literal one join the spellings of a value."""

    def __len__(self) -> int:
        return len(self.columns[-1].codes)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def column(self, name: str) -> Column:
        return self.columns[self.names.index(name)]

    def place(self, row: int, column: str) -> Message:
        key = "row" if self.lines is None or self.reading.format == "workbook" else "line"
        number = row + 1 if self.lines is None else self.lines[row]
        return Message(f"place.cell in {key}", source=self.source, n=number, column=column)

    def place_of(self, column: Nominal, text: str) -> Message:
        """Where this value first stands."""
        if (code := column.index[text]) not in column.codes:
            return Message("place.column", source=self.source, column=column.name)
        return self.place(column.codes.index(code), column.name)


def line_of(source: Source, number: int) -> Message:
    return Message("place.line", source=source, n=number)


def column_names(header: Iterable[str]) -> tuple[list[str], list[Note]]:
    """Distinct names: `x3` for a third column that has none, `a (2)` for a second `a`."""
    given = [clean(name) for name in header]
    reserved = set(given)
    names: dict[str, None] = {}
    notes = []
    for position, name in enumerate(given, 1):
        if not name or name in names:
            name = f"{name} ({position})" if name else f"x{position}"
            while name in reserved:
                name += "'"
            notes.append(Note("renamed", name, (str(position),)))
        names[name] = None
    return list(names), notes
