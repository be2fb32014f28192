"""One way to read a mention, and what it asks of a table at a node."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from verify.checking.claims import Condition, Path
from verify.posts.subjects.nodes import above, below
from verify.posts.subjects.tables.survey import MAX_BRANCHES, Query, Survey


class Support(IntEnum):
    """How far the text supports a reading."""

    NAMED = 0
    """By the mention's own name or label."""
    IMPLIED = 1
    """By the words before it."""
    OPEN = 2
    """The text leaves the attribute or branch open, and this is one of them."""
    OTHER = 3
    """The text names something else. A figure that fits this is no slip of the hand."""


class Reading(NamedTuple):
    """A query whose node is still to be put below the node that the post is at."""

    query: Query
    support: Support
    from_root: bool = False
    is_known_only: bool = False
    every: str = ""
    """Stands for one query for each `branch` of the attribute, binary `side`, or `half`."""

    def at_most(self, support: Support) -> "Reading":
        return self._replace(support=max(self.support, support))

    def queries(self, node: Path, survey: Survey) -> Iterator[Query]:
        query, attribute = self.query, self.query.attribute
        node = below(() if self.from_root else node, query.node)
        if attribute is None:
            if self.is_known_only:
                node = (*node[:-1], Condition(node[-1].attribute, "known"), node[-1])
            yield query._replace(node=node)
            return
        node = above(node, attribute)
        if self.is_known_only:
            node = (*node, Condition(attribute, "known"))
        if not self.every:
            yield query._replace(node=node)
        elif self.every == "branch":
            for branch in survey.branches(node, attribute):
                yield query._replace(node=(*node, branch), attribute=None)
        elif len(sides := survey.sides(node, attribute)) > MAX_BRANCHES:
            return
        elif self.every == "side":
            yield from (query._replace(node=node, side=side) for side in sides)
        else:
            for half in (*sides, *map(survey.other_side, sides)):
                yield query._replace(node=(*node, half), attribute=None)
