"""The record of how a table was read: every choice that its columns do not show."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

NoteKind = Literal[
    "skipped",  # a line that is no row: `examples` are its number and its text
    "aside",  # cells to the right of the table: `examples` is the first
    "unlabelled",  # rows left out for want of a class: `examples` are their ids
    "spellings",  # values kept apart that differ only in case or form
    "merged",  # spellings that are read as one value, which is the first of `examples`
    "names",  # a column of names, left out
    "mark_kept",  # a usual mark of a missing value that is read as a value
    "mixed",  # a nominal column of numbers and words: `examples` are the words
    "unit",  # a continuous column whose unit was dropped: `examples` is the unit
    "unit_kept",  # a nominal column of numbers with a unit
    "codes",  # a continuous column of a few small whole numbers
    "identifier",  # an attribute that differs in every row
    "missing_like",  # a value that may have been meant as missing
    "many_classes",  # a class column with nearly as many values as rows
    "one_class",
    "class_like",  # an attribute named like a class: `examples` is the class that was taken
    "weight_like",  # a column named like the rows' weights
    "several_marks",  # different marks of a missing value, of which one may be a value
    "error_cells",  # a workbook holds failed formulas
    "renamed",  # a column whose name was taken or empty
    "other_sheets",  # `examples` are the sheets not read
    "other_tables",  # `examples` are the lines where further Markdown tables start
]


@dataclass(frozen=True)
class Note:
    kind: NoteKind
    column: str = ""
    examples: tuple[str, ...] = ()


@dataclass(frozen=True)
class Reading:
    format: Literal["bundled", "text", "markdown", "workbook", "arff", "memory"] = "memory"
    encoding: str | None = None
    separator: str | None = None
    decimal: str = "."
    sheet: str | None = None
    header: bool = True
    ignored: tuple[str, ...] = ()
    weights: str | None = None
    """The column that holds the weights."""
    missing_marks: tuple[str, ...] = ()
    """Those that were met."""
    floats: bool = False
    """Some numbers came as floats, and each stands for the shortest decimal that rounds to it."""
    notes: tuple[Note, ...] = ()
    file: Path | None = field(default=None, compare=False)
    """Where it was read from, so that nothing made of it is saved there."""

    def noting(self, *notes: Note) -> "Reading":
        if not notes:
            return self
        return replace(self, notes=tuple(dict.fromkeys((*self.notes, *notes))))
