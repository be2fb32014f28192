"""What the checker concludes. Records only: `reports` puts them into words."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, NamedTuple, TypeAlias

from verify.checking.claims import Claim, Doubt, Path, Source, Subject
from verify.exact import Exact
from verify.formulas.syntax import Base, Expr, Place
from verify.trees.quantities import Quantity
from verify.trees.statistics import Counts

Basis: TypeAlias = Literal["data", "counts", "arithmetic"]


class Verdict(StrEnum):
    CORRECT = "correct"
    ROUNDING = "rounding"
    WRONG = "wrong"
    UNCHECKED = "unchecked"


class Route(StrEnum):
    """How a figure that is not the correctly rounded value comes about without any mistake."""

    TRUNCATED = "truncated"
    ROUNDED_TWICE = "rounded-twice"
    FLOAT_TAIL = "float-tail"
    OWN_WORKING = "own-working"
    CARRIED = "carried"


class Why(StrEnum):
    """A kind of cause. The first four are shown by the source; the others are likely guesses."""

    MISCOUNT = "miscount"
    ARITHMETIC = "arithmetic"
    FOLLOWS = "follows"
    REPEATS = "repeats"
    SIGN = "sign"
    LOG_BASE = "log-base"
    UNWEIGHTED = "unweighted"
    FORGOT_RHO = "forgotten-rho"
    KNOWN_ONLY = "known-rows-only"
    COMPLEMENT = "complement"
    MALFORMED = "malformed-working"
    CONVENTION = "other-convention"
    ROOT_IMPURITY = "root-impurity"
    OTHER_NODE = "wrong-node"
    OTHER_ATTRIBUTE = "other-attribute"
    OTHER_SPLIT = "other-split"
    OTHER_QUANTITY = "other-quantity"
    SWAPPED_DIGITS = "swapped-digits"
    SLIPPED_DIGIT = "slipped-digit"
    DECIMAL_POINT = "decimal-point"
    POSSIBLE_MISCOUNT = "possible-miscount"
    FILTERED = "mean-gain-filter"
    WORKING = "slip-in-working"
    IMPOSSIBLE = "impossible-value"
    CHANGED = "changed-value"
    OUTPUT = "not-the-output"
    SHARES = "shares-do-not-add-up"
    BRANCHES = "branches-do-not-add-up"
    NO_SPLIT = "no-such-split"
    NO_NODE = "no-such-node"
    QUESTIONED = "uses-questioned-figure"
    OUTSCORED = "not-the-best-score"
    COARSE = "coarse-rounding"
    DEFINITION = "other-formula"


@dataclass(frozen=True)
class Tally:
    """A node's true class counts and rows, beside the counts that the source took."""

    node: Path
    labels: tuple[str, ...]
    counts: Counts
    rows: tuple[tuple[str, ...], ...]
    """The ids of each class's rows."""
    stated: Counts | None = None


@dataclass(frozen=True)
class Cause:
    why: Why
    tallies: tuple[Tally, ...] = ()
    other: Subject | None = None
    """What the figure is the value of instead."""
    base: Base | None = None
    step: Expr | None = None
    """The source's own expression that does not give the figure..."""
    gives: Exact | None = None
    """...and what it does give."""


class Proof(NamedTuple):
    """What a finding of error rests on: the step before, the source's own counts, or a table."""

    kind: Literal["arithmetic", "counts", "table"]
    lines: tuple[int, ...]


class Edit(NamedTuple):
    place: Place
    old: str
    new: str


@dataclass(frozen=True, eq=False, kw_only=True)
class Finding:
    claim: Claim = field(repr=False)
    place: Place
    verdict: Verdict
    basis: Basis = "data"
    printed: str = ""
    """The figure or words. Empty where they are `expr`, or a statement with several parts."""
    expr: Expr | None = None
    subject: Subject | None = None
    term: bool = False
    """It stands in the working of its claim, and is not the result."""
    value: Exact | None = None
    working: Expr | None = None
    """The formula that gives `value`."""
    right: tuple[str, ...] = ()
    """What should stand there: a figure, or the names, rows or counts that a statement needs."""
    scores: tuple[tuple[str, Exact], ...] = ()
    """For a choice or a pruning step, the values that decide it."""
    rows: tuple[str, ...] | None = None
    """For an accuracy, the rows that are classified rightly."""
    at: Path | None = None
    """For a drawn tree, the node concerned."""
    route: Route | None = None
    drift: Exact | None = None
    """Where its route takes terms that the source does not show, how far that moves it."""
    causes: tuple[Cause, ...] = ()
    follows: tuple["Finding", ...] = field(default=(), repr=False)
    """The wrong findings that this rests on. A right figure may rest on them too."""
    doubt: Doubt | None = None
    suspicion: "Finding | None" = None
    """For an unchecked one, the error that it would be under its likeliest reading."""
    counts: tuple[Counts, ...] = ()
    """The source's own counts that it was checked against: a node's, or each branch's."""
    quantity: Quantity | None = None
    """What it is of those counts."""
    earlier: Place | None = None
    """Where the source gives the same thing another value."""
    edits: tuple[Edit, ...] = ()

    @property
    def proof(self) -> Proof | None:
        if not self.wrong:
            return None
        if self.basis == "arithmetic":
            cited = () if getattr(self.claim, "subject", None) else self.claim.grounds.lines
            lines = {self.claim.place.line, self.place.line, *cited}
            return Proof("arithmetic", tuple(sorted(filter(None, lines))))
        lines = {*self.claim.grounds.lines, self.place.line}
        kind: Literal["table", "counts"] = "table" if self.basis == "data" else "counts"
        return Proof(kind, tuple(sorted(filter(None, lines))))

    @property
    def is_question(self) -> bool:
        return self.verdict is Verdict.UNCHECKED and self.suspicion is not None

    @property
    def wrong(self) -> bool:
        return self.verdict is Verdict.WRONG

    @property
    def is_root(self) -> bool:
        """Whether it holds a mistake of its own."""
        own = any(cause.why is Why.ARITHMETIC for cause in self.causes)
        return self.wrong and (own or not self.follows)

    def origins(self) -> list["Finding"]:
        """The mistakes that it goes back to."""
        met = dict.fromkeys(self.follows)
        pending = list(met)
        while pending:
            earlier = [finding for finding in pending.pop().follows if finding not in met]
            met |= dict.fromkeys(earlier)
            pending += earlier
        return [finding for finding in met if finding.is_root]


@dataclass(frozen=True)
class Effect:
    """Which splits come out best at a node: by the printed scores, and in truth."""

    node: Path
    quantity: Quantity
    as_printed: tuple[str, ...]
    in_truth: tuple[str, ...]
    changes: bool
    """Whether the mistake in hand gives the source another split."""
    chosen: tuple[str, ...] = ()
    """What the source chooses, if its wrong scores do not lead it there."""


@dataclass(frozen=True)
class Problem:
    """One mistake, with everything that follows from it."""

    roots: tuple[Finding, ...]
    """Several where it shows in several figures, as a miscount does in two branches."""
    consequences: tuple[Finding, ...]
    """One that has two causes is in the problem of each."""
    effects: tuple[Effect, ...]
    changes_tree: bool | None
    """None where that cannot be told without a table."""


@dataclass(frozen=True)
class Audit:
    source: Source
    findings: tuple[Finding, ...]
    problems: tuple[Problem, ...]

    def count(self, verdict: Verdict) -> int:
        return sum(finding.verdict is verdict for finding in self.findings)

    @property
    def is_empty(self) -> bool:
        """Nothing has a verdict or a question."""
        return not (self.checked or any(finding.is_question for finding in self.findings))

    @property
    def checked(self) -> Counter[Basis]:
        return Counter(f.basis for f in self.findings if f.verdict is not Verdict.UNCHECKED)
