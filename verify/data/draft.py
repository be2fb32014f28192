"""What every reader hands on: named columns that have no roles yet."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from verify.data.cells import clean
from verify.data.reading import Note, Reading
from verify.data.table import Column
from verify.exact import Rational


@dataclass(frozen=True)
class Draft:
    source: str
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

    def __len__(self) -> int:
        return len(self.columns[-1].codes)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def place(self, row: int, column: str) -> str:
        if self.lines is None:
            return f"{self.source}, row {row + 1}, column {column!r}"
        unit = "row" if self.reading.format == "workbook" else "line"
        return f"{self.source}, {unit} {self.lines[row]}, column {column!r}"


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
