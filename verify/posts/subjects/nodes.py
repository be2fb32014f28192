"""Paths to nodes: how they combine, and which of them a post is likely to visit."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from verify.checking.claims import Condition, Path
from verify.posts.subjects.tables.survey import Survey


def below(node: Path, conditions: Iterable[Condition]) -> Path:
    """The node that conditions name when the post is at `node`. A sibling replaces its branch."""
    for condition in conditions:
        tests = [index for index, step in enumerate(node) if is_same_test(step, condition)]
        node = (*(node[: tests[0]] if tests else node), condition)
    return node


def is_same_test(step: Condition, other: Condition) -> bool:
    if step.attribute != other.attribute or "known" in (step.operator, other.operator):
        return False
    if step.operator == "in":
        return not set(other.values) < set(step.values)
    # 0.381 and 0.3815 print one threshold.
    first, second = step.values[0], other.values[0]
    places = min(len(text.partition(".")[2]) for text in (first, second))
    return abs(Fraction(first) - Fraction(second)) < Fraction(10) ** -places


def is_on(condition: Condition, node: Path) -> bool:
    return any(
        step == condition
        or (step.operator == condition.operator != "in" and is_same_test(step, condition))
        for step in node
    )


def above(node: Path, attribute: str) -> Path:
    """Where an attribute can be scored: a node that holds one value of it is past that."""
    for index, step in enumerate(node):
        if step.attribute == attribute and step.operator == "in" and len(step.values) == 1:
            return node[:index]
    return node


def children(
    survey: Survey, node: Path, attributes: Iterable[str], *, is_binary: bool
) -> Iterator[Path]:
    """The mixed nodes below a split on any of these."""
    for attribute in attributes:
        branches = survey.branches(node, attribute)
        mixed = [branch for branch in branches if survey.is_mixed((*node, branch))]
        if is_binary and len(branches) == 3:
            # The other side of a binary split that leaves one value pure.
            others = (survey.other_side(branch) for branch in branches if branch not in mixed)
            mixed += [other for other in others if survey.is_mixed((*node, other))]
        yield from ((*node, branch) for branch in mixed)
