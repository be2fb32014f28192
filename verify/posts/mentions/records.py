"""What a post says, in reading order and in its own words."""

from dataclasses import dataclass
from functools import cached_property

from verify.checking.claims import Doubt
from verify.checking.slips import Flaw, flaws_of
from verify.exact import Rational
from verify.formulas.parsing_trace import Traced
from verify.formulas.shapes import Outline, Shape, is_plain, outline_of, terms_of
from verify.formulas.syntax import Expr, Number, Quotient
from verify.posts.formats.blocks import Grid
from verify.posts.mentions.digits import Digits
from verify.posts.mentions.names import IMPURITIES, SPREADS, Caption, Measure


@dataclass(frozen=True, kw_only=True, eq=False)
class Mention:
    at: int
    """Its offset in the file."""
    block: int
    """Counts lines and rows of tables, to tell how near two mentions are."""
    grid: int | None = None
    """The first block of the table in which it stands."""

    @property
    def rows(self) -> Rational:
        """How many it shows a node to have; 0 if it does not."""
        return 0


def _is_fraction(factor: Expr) -> bool:
    return isinstance(factor, Quotient) and is_plain(factor)


@dataclass(frozen=True, kw_only=True, eq=False)
class Prose(Mention):
    """Words between figures, which say what the next ones are about."""

    text: str
    heading: int = 0
    is_label: bool = False
    """A heading, or a short line or cell that acts as one."""
    is_row: bool = False
    """It names a row of a table of results, and nothing after that row."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Result(Mention):
    """A number, alone or at the end of its working."""

    steps: tuple[Expr, ...]
    caption: Caption
    position: tuple[int, int] | None = None
    """Which of how many, in `the gains of A and B are 0.1 and 0.2`."""
    end: int = 0
    """The offset of its last character."""
    trail: str = ""
    """The words after it in its clause, which may qualify it."""
    is_open: bool = False
    """Its notation has another parse, which could not be worked out."""
    is_uncounted: bool = False
    """It stands at a node of a drawing that shows no counts."""

    @cached_property
    def outline(self) -> Outline:
        return outline_of(self.steps)

    @cached_property
    def digits(self) -> Digits | None:
        return Digits.of(self.outline.result) if self.outline.result else None

    @cached_property
    def workings(self) -> tuple[Digits, ...]:
        return tuple(filter(None, map(Digits.of, self.outline.workings)))

    @cached_property
    def is_sound(self) -> bool:
        """Whether it shows a well-formed working that gives about its result."""
        digits = self.digits
        return bool(digits and self.is_well_formed and all(w.meets(digits) for w in self.workings))

    @cached_property
    def counts(self) -> tuple[int, ...]:
        """Those that the sound working of an entropy or a Gini shows."""
        return self.outline.counts if self.is_worked_impurity else ()

    @property
    def rows(self) -> Rational:
        total = (self.outline.shape and self.is_sound and self.outline.total) or 0
        # The 49 of `7/14 × 24/49` is a Gini's, and counts no rows.
        terms = (term for step in self.outline.workings[:1] for _, term in terms_of(step))
        is_in_fractions = any(sum(map(_is_fraction, term.children())) > 1 for term in terms)
        return (sum(self.outline.counts) if total and is_in_fractions else 0) or total

    @property
    def is_percentage(self) -> bool:
        return isinstance(last := self.steps[-1], Number) and last.percent

    @property
    def is_worked_impurity(self) -> bool:
        """By the author: the reader makes a working of the counts in a program's line."""
        is_written = all(step.place for step in self.outline.workings)
        return self.is_sound and is_written and self.outline.shape in (Shape.ENTROPY, Shape.GINI)

    @cached_property
    def is_well_formed(self) -> bool:
        workings = self.outline.workings
        return bool(workings) and not set(flaws_of(workings[0])) - {Flaw.SHORT}

    @property
    def impurity_shown(self) -> Measure | None:
        """The one whose form its working has."""
        by_shape = {Shape.ENTROPY: Measure.ENTROPY, Shape.GINI: Measure.GINI}
        return by_shape.get(self.outline.shape) if self.outline.shape else None

    @property
    def impurity(self) -> Measure | None:
        """The one that its working or name shows the post to be using."""
        if self.impurity_shown:
            return self.impurity_shown
        named = (m for m in self.caption.measures[:2] if m in IMPURITIES + SPREADS)
        return None if self.caption.is_any_impurity else next(named, None)


@dataclass(frozen=True, kw_only=True, eq=False)
class ClassCounts(Mention):
    """Rows counted by class: `6 samples (4 yes, 2 no)`. A label may be empty, as in `[4, 2]`."""

    lead: str
    counts: tuple[tuple[str, Number], ...]
    total: Number | None = None
    is_certain: bool = True
    """Its labels are known for classes. `14 rows and 4 columns` has the same form."""

    @property
    def rows(self) -> Rational:
        is_pair = self.is_listed and len(self.counts) == 2 and self.counts[0][1].place
        return sum(count.value for _, count in self.counts) if self.is_certain or is_pair else 0

    @property
    def is_listed(self) -> bool:
        """Its numbers are bare, or are tallied from a list of labels, so none is a total."""
        return all(not label or number.place is None for label, number in self.counts)


@dataclass(frozen=True, kw_only=True, eq=False)
class Listing(Mention):
    """Numbers in a list: rows, or the values or thresholds of an attribute."""

    lead: str
    numbers: tuple[Number, ...]
    trail: str = ""
    """The rest of the clause."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Selection(Mention):
    """A clause that says which attribute is best or is chosen."""

    clause: Traced
    names: range
    """The part of the clause in which the chosen attributes stand."""
    sentence: str
    is_terse: bool = False
    """`Split on wind` may as well announce the attribute that is tried next."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Leaf(Mention):
    """The class given to a leaf."""

    label: str
    above: str
    """The line before, which may name the node."""


@dataclass(frozen=True, kw_only=True, eq=False)
class DataGrid(Mention):
    """A table of examples."""

    cells: Grid


@dataclass(frozen=True, kw_only=True, eq=False)
class Unread(Mention):
    printed: str
    doubt: Doubt
    name: str = ""
    number: Number | None = None
