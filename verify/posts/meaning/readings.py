"""One way to read a statement, and the questions that it asks of a table at a node."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from verify.checking.claims import Condition, Path
from verify.posts.meaning.nodes import above, below
from verify.posts.tables.survey import Question, Survey


class Basis(IntEnum):
    """How a reading was come by."""

    NAMED = 0
    IMPLIED = 1
    """By the words before the figure."""
    GUESSED = 2


class Reading(NamedTuple):
    """A question whose node is still to be put below the node that the post is at."""

    question: Question
    basis: Basis
    from_root: bool = False
    is_known_only: bool = False
    every: str = ""
    """Stands for one question for each of the attribute's `branch`es or binary `side`s."""

    def questions(self, node: Path, survey: Survey) -> Iterator[Question]:
        question, attribute = self.question, self.question.attribute
        node = below(() if self.from_root else node, question.node)
        if attribute is None:
            if self.is_known_only:
                node = (*node[:-1], Condition(node[-1].attribute, "known"), node[-1])
            yield question._replace(node=node)
            return
        node = above(node, attribute)
        if self.is_known_only:
            node = (*node, Condition(attribute, "known"))
        if self.every == "branch":
            for branch in survey.branches(node, attribute):
                yield question._replace(node=(*node, branch), attribute=None)
        elif self.every == "side":
            for side in survey.sides(node, attribute):
                yield question._replace(node=node, side=side)
        elif self.every == "half":
            for side in survey.sides(node, attribute):
                for half in side, survey.other_side(side):
                    yield question._replace(node=(*node, half), attribute=None)
        else:
            yield question._replace(node=node)
