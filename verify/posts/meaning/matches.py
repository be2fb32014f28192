"""How well a statement agrees with a node, as a cost: the lower, the likelier.

The costs are rough odds. A figure that agrees to three digits is strong evidence for a node, one
that is 0 or 1 is weak, and one that disagrees is either a slip or about something else.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Protocol

from verify.checking.claims import Claim, Doubt, Path

AGREES, PARTLY, NEARLY, DISAGREES = 1.0, 0.5, 0.25, 0.0


@dataclass(frozen=True)
class Match:
    cost: float
    agreement: float
    identity: Hashable
    """Equal where two nodes lead to the same reading."""
    is_telling: bool = False
    """Whether it agrees or not says something of the table: it would hardly agree by chance."""
    is_guess: bool = False
    is_alien: bool = False
    """It is a sound working on more rows than the table has."""


class Reference(Protocol):
    """A statement as one table understands it."""

    is_split: bool
    """It is about a split of the node, and not about one of its branches."""
    weight: float
    """How much it counts, beside a figure, in deciding on nodes."""
    is_named: bool
    """It uses the table's own words."""

    def match(self, node: Path) -> Match: ...

    def claim(self, node: Path, doubt: Doubt | None) -> Claim | None:
        """None where it says nothing that can be told of this node."""


NO_EVIDENCE = 3.0
MISFIT = 5.0
