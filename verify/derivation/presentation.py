"""What a teacher can ask of a derivation, and how much of it is shown unasked."""

from dataclasses import dataclass, fields
from sys import maxsize

from verify.errors import InputError, unknown_name
from verify.formulas.syntax import Base
from verify.wording import Message

MAX_PLACES = 30
MAX_BASE = 1000
NOTATIONS = ("zhou", "lihang", "mitchell")


@dataclass(frozen=True)
class LengthLimits:
    """The most of each thing that is shown. Whatever is left out, the derivation says so."""

    nodes: int = 30
    worked_lines: int = 1400
    """From the node that would pass this length, only results and the winner's table are given."""
    lines: int = 1600
    """The node that passes this length is the last."""
    worked_attributes: int = 12
    attributes: int = 40
    """In the data, in a node's table of candidates and in a list of names."""
    worked_branches: int = 20
    classes: int = 20
    """In a sentence, a formula or the confusion matrix."""
    branches: int = 30
    alternatives: int = 20
    """Thresholds or groupings in one attribute's table."""
    plotted: int = 400
    row_ids: int = 30
    table_rows: int = 40
    pruning_steps: int = 15
    """Of each kind."""
    rounds: int = 10
    """Of boosting."""
    drawn_nodes: int = 50
    voted_rows: int = 300
    """The training accuracy is left out if more rows than this end in several leaves."""


OVERVIEW = LengthLimits(
    worked_lines=550,
    lines=750,
    worked_attributes=6,
    alternatives=10,
    row_ids=15,
    table_rows=20,
    pruning_steps=8,
    rounds=3,
)
"""For a table too long to be listed, which nobody works through by hand."""
NO_LIMITS = LengthLimits(*(maxsize for _ in fields(LengthLimits)))


@dataclass(frozen=True)
class Presentation:
    places: int = 3
    notation: str = "zhou"
    base: Base = 2
    carry: bool = False
    tables_only: bool = False
    node: int | str | None = None
    depth: int | None = None
    full: bool = False
    title: str | None = None
    closed_forms: bool = True
    rows: int = 0
    """In the table."""
    chi_square: bool = False
    if_then: bool = False

    def __post_init__(self) -> None:
        if type(self.places) is not int or not 1 <= self.places <= MAX_PLACES:
            raise InputError(Message("derive.places", most=MAX_PLACES, given=self.places))
        if self.title is not None and not isinstance(self.title, str):
            raise InputError(Message("derive.title", given=self.title))
        if self.notation not in NOTATIONS:
            raise unknown_name(Message("derive.notation"), self.notation, NOTATIONS)
        if self.base != "e" and (type(self.base) is not int or not 2 <= self.base <= MAX_BASE):
            raise InputError(Message("derive.base", most=MAX_BASE, given=self.base))
        if self.depth is not None and (type(self.depth) is not int or self.depth < 0):
            raise InputError(Message("derive.depth", given=self.depth))

    @property
    def whole(self) -> bool:
        return self.node is None and self.depth is None

    @property
    def limits(self) -> LengthLimits:
        if self.full:
            return NO_LIMITS
        return (
            OVERVIEW
            if self.rows > LengthLimits.table_rows and self.node is None
            else LengthLimits()
        )
