"""The pruning that a rule set does by itself, on the training rows, after growth."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from verify.exact import Exact
from verify.trees.nodes import Position
from verify.trees.pruning.best_first import unreached
from verify.trees.pruning.collapsing import CollapseStep, collapse_idle
from verify.trees.pruning.complexity_parameter import ComplexityStep, prune_by_cp
from verify.trees.pruning.cost_complexity import weak_links
from verify.trees.pruning.error_based import ErrorStep, prune_by_errors
from verify.trees.pruning.pessimistic import PessimisticStep, prune_pessimistically
from verify.trees.pruning.subtrees import collapse
from verify.trees.rules import Rules
from verify.trees.structure import Node


@dataclass(frozen=True)
class LimitStep:
    """A node of the grown tree made a leaf by `max_leaves` or `ccp_alpha`."""

    position: Position
    rule: Literal["max_leaves", "ccp_alpha"]
    decrease: Exact
    """The weighted impurity that its split removes or, for `ccp_alpha`, its g(t)."""


Step: TypeAlias = CollapseStep | ErrorStep | LimitStep | PessimisticStep | ComplexityStep


@dataclass(frozen=True)
class Trimming:
    grown: Position
    steps: tuple[Step, ...]
    nodes: Node = field(repr=False)
    """What is left."""


def trims(rules: Rules) -> bool:
    by_errors = rules.collapse or rules.error_pruning or rules.pessimistic != "none"
    return bool(rules.max_leaves or rules.ccp_alpha or by_errors or rules.cp is not None)


def trim(grown: Position) -> Trimming:
    rules = grown.rules
    steps: list[Step] = []
    leaves: set[Position] = set()
    if rules.cp is not None:
        steps += prune_by_cp(grown, leaves)
    if rules.max_leaves:
        steps += (
            LimitStep(p, "max_leaves", d) for p, d in unreached(grown, rules.max_leaves, leaves)
        )
    if rules.ccp_alpha:
        steps += (LimitStep(p, "ccp_alpha", g) for p, g in weak_links(grown, leaves))
    if rules.collapse:
        steps += collapse_idle(grown, leaves)
    if rules.pessimistic != "none":
        steps += prune_pessimistically(grown, leaves)
    if not rules.error_pruning:
        return Trimming(grown, tuple(steps), collapse(grown, leaves))
    weighed, nodes = prune_by_errors(grown, leaves)
    return Trimming(grown, (*steps, *weighed), nodes)
