"""What is found at one node."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, TypeAlias

from verify.exact import Exact, exact
from verify.oracle.given import NodeFigure, Stated
from verify.trees.quantities import Quantity
from verify.trees.splits import Split
from verify.trees.splitter import Stop


class NodeVerdict(StrEnum):
    """From the mildest. A node has the gravest verdict among its findings."""

    BEST = "best"
    TIED = "tied"
    ROUNDING = "rounding"
    DEVIATION = "deviation"
    UNDECIDABLE = "undecidable"
    WRONG = "wrong"

    def fails(self, strict: bool) -> bool:
        return self is NodeVerdict.WRONG or (
            strict and self in (NodeVerdict.ROUNDING, NodeVerdict.DEVIATION)
        )


Aspect: TypeAlias = Literal["split", "leaf", "threshold", "label", "figure", "pruning"]


class Reason(StrEnum):
    AS_RULES = "as-rules"
    WORSE_ATTRIBUTE = "worse-attribute"
    WORSE_CUT = "worse-cut"
    """Its own attribute has a better threshold, subset or side for the gaps."""
    BELOW_MEAN = "below-mean"
    CORRECTED_AWAY = "corrected-away"
    NEEDLESS = "needless-split"
    ONE_SIDED = "one-sided"
    TOO_SMALL = "branch-too-small"
    TOO_CLOSE = "values-too-close"
    REUSED = "attribute-reused"
    SHAPE = "shape"
    MISSING_ROUTED = "gap-routing"
    CLASS_COLUMN = "class-column"
    NO_BRANCH = "value-without-branch"
    EARLY_LEAF = "early-leaf"
    MISPLACED = "misplaced-threshold"
    MINORITY = "minority-label"
    EMPTY_LABEL = "empty-branch-label"
    MISREPORTED = "misreported"
    UNCHECKED = "unchecked-score"
    """The attribute is no candidate here, so the rules give it no score."""
    PRUNED = "pruned"
    RAISED = "raised"
    OVER_PRUNED = "over-pruned"
    UNDER_PRUNED = "under-pruned"
    NOT_PRUNED = "not-pruned"
    NOT_RAISED = "not-raised"
    OUT_OF_TURN = "out-of-turn"
    TOO_MANY_LEAVES = "too-many-leaves"
    UNREACHED = "unreached"
    LIMIT = "limit"


@dataclass(frozen=True)
class Explanation:
    """What would explain a finding: another convention, another rule set or a known fault."""

    kind: Literal["convention", "rules", "fault"]
    name: str
    value: object = None


@dataclass(frozen=True)
class NodeFinding:
    verdict: NodeVerdict
    aspect: Aspect
    reason: Reason = Reason.AS_RULES
    given: Split | None = None
    better: Split | None = None
    """What the rules do here or, where the tree is right, their form of its split."""
    quantity: Quantity | None = None
    given_score: Exact | None = None
    better_score: Exact | None = None
    """The better split's score, or the true value of a figure."""
    stop: Stop | None = None
    figure: NodeFigure | None = None
    threshold: Stated | None = None
    labels: tuple[str, ...] = ()
    """The right labels, or the values that have no branch."""
    excuse: str | None = None
    """Why it cannot be decided: a setting, "pruned", "ties", "digits" or a limit's message."""
    causes: tuple[Explanation, ...] = ()
    too_large: bool = False
    """No cause was looked for."""

    @property
    def loss(self) -> Exact | None:
        if self.given_score is None or self.better_score is None:
            return None
        # A ratio may be a rational in disguise, and the closed form is then much shorter.
        given, better = (s.as_fraction() or s for s in (self.given_score, self.better_score))
        return abs(exact(better) - given)
