"""What is found at one node."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Literal, TypeAlias

from verify.errors import VerifyError
from verify.exact import Exact, exact
from verify.oracle.given import NodeFigure, Stated
from verify.trees.quantities import Quantity
from verify.trees.splits import Split
from verify.trees.splitter import Stop
from verify.wording import Message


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

    def gravity(self) -> int:
        return _GRAVITY[self]


_GRAVITY = {verdict: rank for rank, verdict in enumerate(NodeVerdict)}
Aspect: TypeAlias = Literal[
    "split", "leaf", "threshold", "label", "figure", "pruning", "prediction"
]


class Reason(StrEnum):
    AS_RULES = "as-rules"
    WORSE_ATTRIBUTE = "worse-attribute"
    WORSE_CUT = "worse-cut"
    """Its own attribute has a better threshold, subset or side for the missing values."""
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
    DRAWN = "drawn"
    """Not what a full search does, but some draw of attributes or thresholds does it."""
    HIDDEN = "hidden"
    """The model, or its printout, does not hold what the judge needs."""
    NOT_MONOTONIC = "not-monotonic"
    ZERO_BRANCH = "zero-branch"
    WRONG_VALUE = "wrong-value"
    IMPOSSIBLE = "impossible-figure"
    """Within rounding of the truth, but outside what such a figure can be."""
    MISPREDICTED = "mispredicted"
    PREDICT_FAILED = "predict-failed"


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
    probe: str | None = None
    """The kind of row on which a prediction went wrong."""
    message: Message | None = None
    """What it is, where the reason's usual sentence will not do."""
    remark: Message | None = None
    """A sentence to follow that."""
    excuse: Message | str | None = None
    """Why it cannot be decided, with the setting that would help if there is one."""
    search: Callable[[], tuple[Explanation, ...] | None] = field(
        default=tuple, compare=False, repr=False
    )
    """For its causes, which takes far longer than judging. None: the node is beyond its reach."""

    @property
    def causes(self) -> tuple[Explanation, ...]:
        return self.search() or ()

    @property
    def is_right(self) -> bool:
        """As far as can be known."""
        return self.verdict in (NodeVerdict.BEST, NodeVerdict.TIED) or self.reason is Reason.DRAWN

    @property
    def loss(self) -> Exact | None:
        if self.given_score is None or self.better_score is None:
            return None
        # A ratio may be a rational in disguise, and the closed form is then much shorter.
        given, better = (s.as_fraction() or s for s in (self.given_score, self.better_score))
        return abs(exact(better) - given)


def gravest(findings: Iterable[NodeFinding]) -> NodeVerdict:
    verdicts = (finding.verdict for finding in findings)
    return max(verdicts, key=NodeVerdict.gravity, default=NodeVerdict.BEST)


def hidden(excuse: Message) -> NodeFinding:
    """`excuse` says what hides the truth, and which setting would help."""
    return NodeFinding(NodeVerdict.UNDECIDABLE, "split", Reason.HIDDEN, excuse=excuse)


def doubted(finding: NodeFinding, excuse: Message | str) -> NodeFinding:
    """What would be wrong, were the truth not hidden."""
    if finding.verdict is not NodeVerdict.WRONG:
        return finding
    return replace(finding, verdict=NodeVerdict.UNDECIDABLE, excuse=excuse)


def message_of(error: VerifyError) -> Message | str:
    return error.args[0] if isinstance(error.args[0], Message) else str(error)
