"""What a source says, whether read from a claims file or from a post. No verdicts here.

Attributes, values and classes are named as the table names them.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

from verify.checking.pages import Pages
from verify.data.table import Case, Table
from verify.exact import Exact, Rational
from verify.formulas.syntax import Base, Expr, Number, Place
from verify.trees.quantities import Quantity
from verify.trees.rules import Rules


class Doubt(StrEnum):
    """Why something could not be checked."""

    NO_TABLE = "no-table"
    NODE = "node-uncertain"
    MEANING = "meaning-uncertain"
    UNREADABLE = "unreadable"
    LIMIT = "past-limit"
    DEFINITION = "definition"
    PICTURE = "picture"
    NO_TEXT = "page-without-text"
    DAMAGED = "damaged-text"
    OTHER_PROGRAM = "other-program"
    SILENCED = "silenced"
    UNDEFINED = "undefined"


@dataclass(frozen=True)
class Boosting:
    """One round of boosted regression trees. Its tree is grown on the residuals of those before."""

    round: int
    """From 1."""
    learning_rate: Fraction = Fraction(1)
    start: Literal["zero", "mean"] = "zero"
    leaf_places: int | None = None
    """Leaves are rounded to so many places before they are used, as by hand."""


@dataclass(frozen=True)
class Setting:
    """The table and conventions that a claim is about."""

    table: Table
    rules: Rules = field(default_factory=Rules)
    training: tuple[int, ...] | None = None
    """Row indices at the root; None for all. The others are the validation rows."""
    base: Base = 2
    boosting: Boosting | None = None
    force: tuple[str, ...] = ()
    """Splits that the tree takes whatever they score, as `grow` is given them."""
    summed_risk: bool = False
    """R(t) is a count or a sum, and not divided by the training weight."""


class Condition(NamedTuple):
    """One step from a node to a child. Rows with a gap follow by weight, unless `known` came first.

    `in` takes one or more values, `<=` and `>` one number as printed, and `known` none.
    """

    attribute: str
    operator: Literal["in", "<=", ">", "known"]
    values: tuple[str, ...] = ()


Path: TypeAlias = tuple[Condition, ...]


@dataclass(frozen=True)
class Sketch:
    """A tree as a source draws it: the attribute at each inner node, the label at each leaf."""

    splits: tuple[tuple[Path, str], ...] = ()
    leaves: tuple[tuple[Path, str], ...] = ()


@dataclass(frozen=True)
class Stage:
    """A tree at some moment of pruning. Its ties go as the source's own choices say."""

    pruning: Literal["none", "pre", "post", "cost-complexity"] = "none"
    expanded: tuple[Path, ...] | None = None
    """If given, only these nodes are split."""
    collapsed: tuple[Path, ...] = ()
    """These nodes are leaves."""
    on_equal: bool = False
    """Whether pruning also acts where the accuracy stays the same."""
    subtree: int | None = None
    """k, for T_k in the sequence of cost-complexity pruning. T_0 is the grown tree."""
    ties: Literal["together", "one-by-one"] = "together"
    """How that sequence cuts weakest links that tie."""


@dataclass(frozen=True)
class Subject:
    """A quantity at a node. For a branch's entropy or share, the node is the branch itself."""

    setting: Setting
    quantity: Quantity
    node: Path = ()
    attribute: str | None = None
    threshold: str | None = None
    """As printed: 0.381 names the candidate 0.3815. None means the attribute's best."""
    values: tuple[str, ...] = ()
    """A binary split of these values against the rest. Empty means as the rules split."""
    label: str | None = None
    row: str | None = None
    stage: Stage = Stage()


@dataclass(frozen=True)
class Grounds:
    """Why a claim is taken to be about its subject."""

    lines: tuple[int, ...] = ()
    """Those that state the subject or bear it out."""
    is_stated: bool = True
    """The node and quantity are named, and not only borne out by other figures."""


@dataclass(frozen=True, kw_only=True)
class Claim:
    place: Place
    where: str = ""
    """A page, table or equation number, for a source without lines."""
    doubt: Doubt | None = None
    """Set when the reading is a guess: a match still counts, but a mismatch is a question."""
    is_likely: bool = True
    """Whether the guess is good enough for that question to be asked."""
    grounds: Grounds = Grounds()


@dataclass(frozen=True)
class Reference:
    """What the source's own counts, or its earlier results, make a figure."""

    formula: Expr
    lines: tuple[int, ...]
    quantity: Quantity | None = None
    counts: tuple[tuple[Rational, ...], ...] = ()
    """A node's, or each branch's."""
    is_proved: bool = False
    """The figure can be about nothing else, so a mismatch is an error."""
    is_likely: bool = False
    """A mismatch is worth a question. Otherwise the reference can only confirm."""
    is_of_its_size: bool = False
    """The working shows as many rows, so a node that its digits chose cannot clear it."""
    is_printed: bool = False
    """It is the formula of a program's statement, of which the figure is shown as the output."""


class Imbalance(NamedTuple):
    """The source's counts of a split's branches, which do not add up to those of their node."""

    branches: tuple[tuple[Rational, ...], ...]
    node: tuple[Rational, ...]
    line: int
    """Where the node is counted."""


class OddImpurity(NamedTuple):
    """One in a working that no node of so many rows, which its weights give it, can have."""

    number: Number
    rows: int


@dataclass(frozen=True, kw_only=True)
class Calculation(Claim):
    """A chain `a = b ≈ c` without its leading name. A lone figure is a chain of one step."""

    steps: tuple[Expr, ...]
    """A node without a place was supplied by the reader, and gets no finding."""
    subject: Subject | None = None
    """None where only the arithmetic can be tested."""
    alternatives: tuple[Subject, ...] = ()
    """Other fair readings; the first that fits is taken."""
    name: str = ""
    """What the source calls the quantity."""
    written: str = ""
    """A result such as `\\frac{3}{5}`, as it stands in the source."""
    is_placed: bool = False
    """Its table and node are proved, and the text names its split or branch. A misfit is then
    worth a question even where the source's own counts give the figure."""
    references: tuple[Reference, ...] = ()
    restates: Place | None = None
    """The earlier calculation whose result it repeats, or whose name it has."""
    imbalance: Imbalance | None = None
    is_no_split: bool = False
    """No branches of two classes have its weights and impurities, and make up their node."""
    odd_impurity: OddImpurity | None = None
    least: Exact | None = None
    greatest: Exact | None = None
    """What such a quantity can be."""
    sizes: tuple[Rational, ...] = ()
    """Those of the branches that were counted just before it."""
    notation: Literal["known", "unfamiliar", "open"] = "known"
    """Unfamiliar: neither its name nor its form is a tree's. Open: it has another parse."""


@dataclass(frozen=True, kw_only=True)
class NodeClaim(Claim):
    setting: Setting
    node: Path = ()


@dataclass(frozen=True, kw_only=True)
class Counts(NodeClaim):
    """How many rows a node has, by class and in all."""

    counts: tuple[tuple[str | None, Expr], ...] = ()
    """Each class with its count. Where the classes are None, any order is right."""
    total: Expr | None = None


@dataclass(frozen=True, kw_only=True)
class Rows(NodeClaim):
    rows: tuple[str, ...]
    label: str | None = None
    """If given, the node's rows of this class only."""


@dataclass(frozen=True, kw_only=True)
class Values(NodeClaim):
    """The values that an attribute takes at a node."""

    attribute: str
    values: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Thresholds(NodeClaim):
    """Candidate thresholds of a continuous attribute: all of them, or only some."""

    attribute: str
    thresholds: tuple[Number, ...]
    complete: bool = True


@dataclass(frozen=True, kw_only=True)
class Candidates(NodeClaim):
    """The attributes that are still available at a node."""

    attributes: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Choice(NodeClaim):
    """Each of `attributes` is said to be a best split, by the setting's rules."""

    attributes: tuple[str, ...]
    printed: str = ""
    """The words as they stand at `place`, if they differ from the table's names."""


@dataclass(frozen=True, kw_only=True)
class Label(NodeClaim):
    """The class given to a node. Any tied majority is right."""

    label: str
    pure: bool = False
    """The source also says that all the node's rows have this class."""


@dataclass(frozen=True, kw_only=True)
class Pruning(NodeClaim):
    """Whether a node stays split, given the tree as it stands just before."""

    stage: Stage
    method: Literal["pre", "post", "pessimistic", "weakest-link"]
    """The first two go by validation rows. By the last, a node goes if its g(t) is the least."""
    split: bool


@dataclass(frozen=True, kw_only=True)
class TreeClaim(Claim):
    setting: Setting
    stage: Stage = Stage()


@dataclass(frozen=True, kw_only=True)
class Drawing(TreeClaim):
    sketch: Sketch


@dataclass(frozen=True, kw_only=True)
class RightRows(TreeClaim):
    """The validation rows (training rows, if none are held out) that a tree classifies rightly."""

    rows: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Confusion(TreeClaim):
    labels: tuple[str, ...]
    matrix: tuple[tuple[Expr, ...], ...]
    """One row per true class, one column per predicted class."""


@dataclass(frozen=True, kw_only=True)
class Predicted(TreeClaim):
    case: Case
    label: str


@dataclass(frozen=True, kw_only=True)
class Unchecked(Claim):
    """Something met that cannot be judged; `doubt` says why."""

    printed: str
    name: str = ""


@dataclass(frozen=True, kw_only=True)
class Outscored(Unchecked):
    """A choice of attribute with no table, where the source gives another a better score."""

    by: Place


@dataclass(frozen=True)
class CellDifference:
    """A cell where the source's copy of a textbook table differs from the book's."""

    place: Place
    row: str
    column: str
    printed: str
    book: str


@dataclass(frozen=True)
class TableUse:
    """A table that claims were checked against, and how it was come by."""

    table: Table
    origin: Literal["given", "printed", "recognised"]
    place: Place | None = None
    book: str | None = None
    """The bundled table of which a printed one is a copy."""
    differences: tuple[CellDifference, ...] = ()


@dataclass(frozen=True)
class Source:
    """One document's claims, in reading order."""

    file: str
    claims: tuple[Claim, ...]
    title: str = ""
    credit: str = ""
    tables: tuple[TableUse, ...] = ()
    text: str | None = field(default=None, repr=False)
    """The post as decoded, which places refer to. None for a claims file, whose places are those
    of the source that it describes, and have line 0 where it names none."""
    output: tuple[range, ...] = ()
    """The lines that hold a program's output, which no correction may touch."""
    pages: Pages | None = None
    """For a PDF. `text` is then what was rebuilt from its pages, and cannot be corrected."""
