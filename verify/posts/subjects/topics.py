"""A mention as one table understands it, and what the rest of the post says of its place."""

from collections.abc import Container, Hashable
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from typing import NamedTuple

from verify.checking.claims import Claim, Doubt, Grounds, Path
from verify.posts.mentions.records import Result
from verify.posts.subjects.tables.candidates import Candidate

FEW_ROWS = 5
"""So few rows have half a dozen impurities, which turn up in every table."""


class Site(NamedTuple):
    """A table, and the node of it that the post is working on."""

    candidate: Candidate
    node: Path


class Agreement(IntEnum):
    NONE = 0
    WEAK = 1
    """It agrees, as a 0 or a 1 would with many things."""
    TELLING = 2
    """It would hardly agree by chance, so it bears the site out for its neighbours."""


@dataclass(frozen=True)
class Placement:
    """Where a mention belongs, by all the evidence but its own result."""

    site: Site
    doubt: Doubt | None
    """None where the table and the node are proved."""
    grounds: Grounds
    is_near: bool
    """The figures beside it are about this site."""
    is_under_table: bool = False
    """The table is given or is the last one printed, and no split of it has been chosen yet."""
    is_between: bool = False
    """The figures on both sides of it are right at this site."""
    has_step: bool = False
    """The figure before it is placed, and is about the same attribute."""
    builds_on_site: bool = False
    """Its working takes up the right figure before it."""
    rests_on_error: bool = False
    """Counts or figures that it uses are proved wrong, so its other numbers will be off too."""
    is_never_right: bool = False
    """Its impurity misfits again and again and never fits, so the post may define it otherwise."""
    is_given_rightly: bool = False
    """Another figure gives its likeliest subject, and is right."""
    given_at_root: Container[Hashable] = ()
    """The impurities of the root that other figures give rightly."""
    may_have_moved_on: bool = False
    """The post has done with this node, and the figure may be of one further down."""
    is_left_behind: bool = False
    """Its place is in doubt, and the table and the figures that tell it from others are far off."""
    kin: Hashable = None
    """What the same name means in the figures beside it."""


class Topic:
    is_split = False
    """It is about a split of the node, and not about one of its branches."""
    is_named = False
    """It uses the table's own words."""
    is_numbered = False
    """It names an attribute only by a number, which any table has."""
    is_labelled = False
    """The words just before it name its attribute or branch."""
    is_foreign = False
    """Its name holds a word that the table does not have."""
    attribute: str | None = None
    """The one that it scores, or is a step towards scoring."""
    head: str | None = None
    """Its name, less what that is about."""
    impurity: Hashable = None
    """The one that its name or form shows."""
    size: Fraction | None = None
    """The rows that it gives a named branch."""

    def fit(self, node: Path) -> Agreement:
        raise NotImplementedError

    def is_common(self, node: Path) -> bool:
        """Whether another table with the same names would be likely to fit it too."""
        return False

    def scores_as_named(self, node: Path) -> bool:
        """Whether what it fits is a split on the attribute that it names."""
        return False

    def is_above(self, node: Path) -> bool:
        """Whether what it fits, when tried at this node, is really of a node higher up."""
        return False

    def uses(self, result: Result) -> bool:
        """Whether that result stands in its working."""
        return False

    def fits_otherwise(self, node: Path) -> bool:
        """Whether it is right for something that it does not name."""
        return False

    def shows(self, node: Path) -> bool:
        """Whether its working, without its result, is of this node."""
        return False

    def is_of_other_counts(self, node: Path) -> bool:
        """Whether it works out the node's own impurity soundly, from counts that are not its."""
        return False

    def subject(self, node: Path) -> Hashable:
        """Equal for two mentions of one thing. None where that is not known."""
        return None

    def meaning(self, node: Path) -> Hashable:
        """What its name means, if it fits."""
        return None

    def claim(self, placement: Placement) -> Claim | None:
        """None where it says nothing that can be told of this site."""
        raise NotImplementedError
