"""Another program's tree as it was stated, with its names looked up in the table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from verify.data.table import Column
from verify.trees.rules import Rules


@dataclass(frozen=True)
class Stated:
    """A number as a program gave it."""

    value: Fraction | None
    """None where it is not finite."""
    text: str
    slack: Fraction = Fraction(0)
    """What the format loses in any case, as Weka's two decimals do."""


@dataclass(frozen=True)
class NodeFigure:
    kind: Literal["weight", "rows", "errors", "impurity", "count", "share", "score", "value"]
    """A value is what a node of a regression tree predicts."""
    stated: Stated
    subject: str | None = None
    """The class of a count or a share, or the attribute of a score."""


@dataclass(frozen=True)
class GivenBranch:
    child: int
    values: tuple[str, ...] = ()
    """The nominal values that it takes."""
    others: bool = False
    """It takes all values but those."""
    missing: bool = False


@dataclass(frozen=True)
class GivenNode:
    label: int | None = None
    """The code of its class."""
    column: Column | None = None
    branches: tuple[GivenBranch, ...] = ()
    """Under a threshold, the lower side and then the upper."""
    threshold: Stated | None = None
    relations: tuple[str, str] = ("<=", ">")
    """Of those two sides to the threshold."""
    figures: tuple[NodeFigure, ...] = ()

    @property
    def strict(self) -> bool:
        """A value that equals the threshold goes to the upper side."""
        return self.relations[1] == ">="

    @property
    def value(self) -> Stated | None:
        return next((figure.stated for figure in self.figures if figure.kind == "value"), None)


@dataclass(frozen=True)
class Search:
    """Where a program did not look at every split that its rules offer."""

    attributes: int | None = None
    """Each node was shown so many, drawn at random, and more until one of them varied."""
    random_cuts: bool = False
    """Each attribute offered one threshold, drawn at random."""
    monotonic: Mapping[str, int] = field(default_factory=dict)
    """The attributes with which predictions must rise (1) or fall (-1)."""
    rising_class: int = 0
    """The code of the class whose share is such a prediction."""

    @property
    def is_drawn(self) -> bool:
        return self.attributes is not None or self.random_cuts

    @property
    def is_full(self) -> bool:
        return not self.is_drawn and not self.monotonic


@dataclass(frozen=True)
class GivenTree:
    """Node 0 is the root, and a node comes after its parent."""

    nodes: Sequence[GivenNode]
    rules: Rules | None = None
    """The rule set that the tree itself names."""
    settings: Mapping[str, object] = field(default_factory=dict)
    """The overrides of it that the tree itself states."""
    search: Search = field(default_factory=Search)
    may_round: bool = False
    """Its figures may have been rounded to be printed, or held in single precision."""
    refitted: bool = False
    """Its leaves' values were worked out afterwards, as in boosting, and not by its rules."""
