"""What a program does that changes no tree grown here, but that its judge must know."""

from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Quirks:
    random_ties: bool = False
    """It breaks ties between attributes at random."""
    subtracts_siblings: bool = False
    """A node's sums are its parent's less its sibling's, so that rounding leaves a trace."""
    for_measurements: str | None = None
    """The criterion that it turns to by itself where the target is a measurement."""
    numbers_only: bool = False
    """It takes no nominal attributes."""
    fixed_threshold: bool = False
    """Where it puts a threshold is known, so another place is a fault and not a convention."""
    middle_median: bool = False
    """Of several medians it takes the middle, where others may take any."""
    epsilon: Fraction = Fraction(0)
    """In regression it takes an impurity, or a shortfall in the decrease, up to this for 0."""
