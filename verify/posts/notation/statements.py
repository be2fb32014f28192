"""What a post states, in reading order and in its own words."""

from dataclasses import dataclass
from functools import cached_property

from verify.checking.claims import Calculation, Doubt
from verify.formulas.parsing_trace import Traced
from verify.formulas.syntax import Expr, Number, Place
from verify.posts.formats.blocks import Grid
from verify.posts.notation.measures import IMPURITIES, Measure, Wording
from verify.posts.notation.shapes import (
    Outline,
    Shape,
    is_coherent,
    is_figure,
    is_numeric,
    outline_of,
)


@dataclass(frozen=True, kw_only=True, eq=False)
class Statement:
    at: int
    """Its offset in the file."""
    block: int
    """Counts lines and rows of tables, to tell how near two statements are."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Words(Statement):
    """Prose between figures, which says what the next ones are about."""

    text: str
    heading: int = 0
    is_label: bool = False
    """A heading, or a short line or cell that acts as one."""
    is_row: bool = False
    """It names a row of a table of results, and nothing after that row."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Figure(Statement):
    """A number or a chain of working."""

    steps: tuple[Expr, ...]
    wording: Wording
    position: tuple[int, int] | None = None
    """Which of how many, in `the gains of A and B are 0.1 and 0.2`."""
    end: int = 0
    """The offset of its last character."""
    is_disputed: bool = False
    """Its sentence speaks of a mistake."""

    @cached_property
    def outline(self) -> Outline:
        return outline_of(self.steps)

    @cached_property
    def rows_counted(self) -> int | None:
        """The rows that its working is about, if its shares or weights add up to one."""
        workings = [step for step in self.steps if is_numeric(step) and not is_figure(step)]
        is_sound = workings and self.outline.shape and is_coherent(workings[0])
        return self.outline.total if is_sound else None

    def calculation(self, place: Place) -> Calculation:
        """As a claim with no subject."""
        return Calculation(place=place, steps=self.steps, name=self.wording.name)


def impurity_shown(figure: Figure) -> Measure | None:
    """Which impurity a figure's working or name shows the post to be using."""
    by_shape = {Shape.ENTROPY: Measure.ENTROPY, Shape.GINI: Measure.GINI}
    if figure.outline.shape in by_shape:
        return by_shape[figure.outline.shape]
    wording = figure.wording
    return (
        wording.measure if wording.measure in IMPURITIES and not wording.is_any_impurity else None
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class Tally(Statement):
    """Rows counted by class: `6 samples (4 yes, 2 no)`."""

    lead: str
    counts: tuple[tuple[str, Number], ...]
    total: Number | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Listing(Statement):
    """Numbers in a list: rows, or the values or thresholds of an attribute."""

    lead: str
    numbers: tuple[Number, ...]
    trail: str = ""
    """The rest of the clause."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Decision(Statement):
    """A clause that says which attribute is best or is chosen."""

    clause: Traced
    names: range
    """The part of the clause in which the chosen attributes stand."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Shown(Statement):
    """A grid that may hold data."""

    grid: Grid


@dataclass(frozen=True, kw_only=True, eq=False)
class Unread(Statement):
    printed: str
    doubt: Doubt
    name: str = ""
