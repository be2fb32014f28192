"""Paths to nodes: how they combine, and which of them a post is likely to visit."""

from collections.abc import Iterable

from verify.checking.claims import Condition, Path
from verify.posts.tables.survey import Question, Survey
from verify.trees.quantities import Quantity

MAX_NODES = 24
"""Nodes that are tried though the post does not name them, from the top of the tree down."""
_CRITERIA = (
    (Quantity.GAIN, False),
    (Quantity.GAIN_RATIO, False),
    (Quantity.GINI_DECREASE, False),
    (Quantity.GINI_DECREASE, True),
)


def below(node: Path, conditions: Iterable[Condition]) -> Path:
    """The node that conditions name when the post is at `node`. A sibling replaces its branch."""
    for condition in conditions:
        tests = [index for index, step in enumerate(node) if _is_same_test(step, condition)]
        node = (*(node[: tests[0]] if tests else node), condition)
    return node


def _is_same_test(step: Condition, other: Condition) -> bool:
    if step.attribute != other.attribute or "known" in (step.operator, other.operator):
        return False
    if step.operator == "in":
        return not set(other.values) < set(step.values)
    first, second = float(step.values[0]), float(other.values[0])
    return abs(first - second) <= 0.003 * abs(first)


def is_same(step: Condition, other: Condition) -> bool:
    """Two ways of printing one threshold are the same."""
    if step.operator in ("in", "known"):
        return step == other
    return step.operator == other.operator and _is_same_test(step, other)


def above(node: Path, attribute: str) -> Path:
    """Where an attribute can be scored: a node that holds one value of it is past that."""
    for index, step in enumerate(node):
        if step.attribute == attribute and step.operator == "in" and len(step.values) == 1:
            return node[:index]
    return node


def winners(survey: Survey, node: Path) -> list[str]:
    """The attributes that some usual criterion would choose."""
    return list(dict.fromkeys(name for by in _CRITERIA for name in survey.best(node, *by)))


def likely_nodes(survey: Survey) -> list[Path]:
    """The mixed nodes of the trees that the usual criteria grow, whichever way ties go."""
    nodes: list[Path] = [()]
    for node in nodes:
        for attribute in winners(survey, node) if len(nodes) < MAX_NODES else ():
            branches = survey.branches(node, attribute)
            if len(branches) == 3:
                # The other side of a binary split that leaves one value pure.
                branches += [
                    survey.other_side(b) for b in branches if not _is_mixed(survey, (*node, b))
                ]
            nodes += [(*node, b) for b in branches if _is_mixed(survey, (*node, b))]
    return nodes[:MAX_NODES]


def below_best_of(survey: Survey, attributes: Iterable[str]) -> list[Path]:
    """The mixed nodes under the root, in a post that leaves the other attributes out."""
    answers = {name: survey.answer(Question(Quantity.GAIN, (), name)) for name in attributes}
    gains = {name: answer.value for name, answer in answers.items() if answer}
    branches = survey.branches((), max(gains, key=gains.__getitem__)) if gains else []
    return [(branch,) for branch in branches[:MAX_NODES] if _is_mixed(survey, (branch,))]


def _is_mixed(survey: Survey, node: Path) -> bool:
    return sum(map(bool, survey.counts(node))) > 1
