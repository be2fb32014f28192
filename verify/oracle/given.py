"""Another program's tree as it was stated, with its names looked up in the table."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Literal, TypeAlias

from verify.data.table import Column
from verify.trees.rules import Rules

if TYPE_CHECKING:
    from verify.trees.fast.surveying import FlatTree

Blindness: TypeAlias = Literal["max_features", "splitter", "monotonic_cst"]
"""A setting under which a split need not be the best."""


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
    kind: Literal["weight", "rows", "errors", "impurity", "share", "score"]
    stated: Stated
    subject: str | None = None
    """The class of a share or the attribute of a score."""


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
    column: Column | None = None
    branches: tuple[GivenBranch, ...] = ()
    """Under a threshold, the lower side and then the upper."""
    threshold: Stated | None = None
    strict: bool = False
    """The lower side is `<`, not `<=`."""
    figures: tuple[NodeFigure, ...] = ()


@dataclass(frozen=True)
class GivenTree:
    """Node 0 is the root, and a node comes after its parent."""

    source: Literal["sklearn", "json", "dict", "weka"]
    nodes: Sequence[GivenNode]
    rules: Rules | None = None
    """The rule set that the tree itself names."""
    settings: Mapping[str, object] = field(default_factory=dict)
    """The overrides of it that the tree itself states."""
    blind: tuple[Blindness, ...] = ()
    flat: "Callable[[], FlatTree] | None" = None
