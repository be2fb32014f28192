"""Growing a tree, as in the books. The fast paths give the same tree."""

from collections.abc import Callable, Collection
from typing import NamedTuple, TypeAlias

from verify.errors import InputError
from verify.trees import fast
from verify.trees.node_limit import check_size
from verify.trees.progress import Progress
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Split, Test
from verify.trees.splitter import Decision, class_code, decide
from verify.trees.structure import Node, build
from verify.wording import Message

_Pick: TypeAlias = Callable[[Sample, Decision], Split | None]


class _Bud(NamedTuple):
    sample: Sample
    parent_label: int
    depth: int
    used: frozenset[str]
    part: float
    """Of the work."""


def grow_nodes(
    sample: Sample,
    rules: Rules,
    pick: _Pick | None = None,
    depth: int = 0,
    used: frozenset[str] = frozenset(),
) -> Node:
    """Grow from `sample`, which stands at `depth` below the attributes `used`.

    Where `pick` names a split, it is taken instead of the winner's.
    """
    table = sample.table
    if not sample.rows:
        raise InputError(Message("growth.no rows"))
    for name in rules.prefer:
        table.position(name)
    if rules.prefer_label is not None:
        table.target.code(rules.prefer_label)
    grown = None if pick else fast.grow_quickly(sample, rules, depth, used)
    return grown or grow_plainly(sample, rules, pick, depth, used, fast.decide_quickly)


def grow_plainly(
    sample: Sample,
    rules: Rules,
    pick: _Pick | None = None,
    depth: int = 0,
    used: frozenset[str] = frozenset(),
    decider: Callable[[Sample, Rules, int, Collection[str]], Decision] = decide,
) -> Node:
    progress, splits = Progress(), 0

    def expand(bud: _Bud) -> tuple[int, Test | None, list[_Bud]]:
        nonlocal splits
        here = bud.sample
        label = class_code(here, rules) if here.rows else bud.parent_label
        decision = decider(here, rules, bud.depth, bud.used)
        if decision.winner is None:
            progress.advance(bud.part)
            return label, None, []
        check_size(splits := splits + 1, sample)
        test = ((pick and pick(here, decision)) or decision.winner.split).test
        above, parts = bud.used | {test.column.name}, here.divide(test)
        each = bud.part / sum(len(part.rows) for part in parts)
        return (
            label,
            test,
            [_Bud(p, label, bud.depth + 1, above, each * len(p.rows)) for p in parts],
        )

    return build(_Bud(sample, 0, depth, used, 1), expand)
