"""Growing a tree, as in the books."""

from collections.abc import Callable
from typing import NamedTuple

from verify.errors import InputError
from verify.trees.choosing import Decision, decide, majority
from verify.trees.nodes import Node, build
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Split, Test


class _Bud(NamedTuple):
    sample: Sample
    parent_label: int
    depth: int
    used: frozenset[str]


def grow_nodes(
    sample: Sample, rules: Rules, pick: Callable[[Sample, Decision], Split | None] | None = None
) -> Node:
    """Grow from `sample`. Where `pick` names a split, it is taken instead of the winner's."""
    table = sample.table
    if not sample.rows:
        raise InputError("there are no training rows to grow a tree from")
    for name in rules.prefer:
        table.position(name)
    if rules.prefer_label is not None:
        table.target.code(rules.prefer_label)

    def expand(bud: _Bud) -> tuple[int, Test | None, list[_Bud]]:
        here = bud.sample
        label = majority(here.counts, table, rules) if here.rows else bud.parent_label
        decision = decide(here, rules, bud.depth, bud.used)
        if decision.winner is None:
            return label, None, []
        test = ((pick and pick(here, decision)) or decision.winner.split).test
        used = bud.used | {test.column.name}
        return label, test, [_Bud(part, label, bud.depth + 1, used) for part in here.divide(test)]

    return build(_Bud(sample, 0, 0, frozenset()), expand)
