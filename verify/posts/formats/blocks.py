"""What every format is reduced to."""

from dataclasses import dataclass
from typing import TypeAlias

from verify.formulas.parsing_trace import Traced

CELL = "\x1f"
"""Starts each cell of a table's row, while formats are rewritten as Markdown."""
PICTURE = "\ufffc"
"""Stands where a picture stood."""
IDEOGRAPH = r"[^\W\x00-\u052f]"
"""A letter of a script without spaces. The range of Han characters is slow to compile."""


@dataclass(frozen=True)
class Line:
    """One line, with the lines that continue its formula."""

    text: Traced
    heading: int = 0
    """The level of a heading, from 1."""
    is_uncounted: bool = False
    """It is a node of a drawing, and the counts near it are those of other nodes."""


@dataclass(frozen=True)
class Grid:
    """A table of any kind; the first row is its header, if it has one."""

    rows: tuple[tuple[Traced, ...], ...]

    @property
    def at(self) -> int:
        return next(cell.origins[0] for row in self.rows for cell in row if cell.text)

    def texts(self) -> list[list[str]]:
        return [[cell.text for cell in row] for row in self.rows]


Block: TypeAlias = Line | Grid
