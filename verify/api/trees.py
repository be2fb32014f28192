"""`verify.grow`."""

from collections.abc import Iterable
from typing import Any

import verify.api.display  # noqa: F401  (lets trees show themselves)
from verify.api.tables import load
from verify.trees.builder import grow_nodes
from verify.trees.rules import Rules, rule_set
from verify.trees.training_rows import root_sample
from verify.trees.tree import Tree


def grow(
    data: Any,
    rules: str | Rules = "id3",
    *,
    train: Iterable[str | int] | None = None,
    **overrides: object,
) -> Tree:
    """Grow a tree on `data`, which is anything that `load` takes.

    `train` names the rows to grow from; the others are then held out for `evaluate` and `prune`.
    Other keywords override single rules.

    >>> grow("weather", "c45").predict({"outlook": "sunny", "humidity": "high"}).label
    'no'
    """
    table = load(data)
    chosen = rule_set(rules, **overrides)
    sample = root_sample(table, chosen, None if train is None else table.rows(train))
    return Tree.finished(sample, chosen, grow_nodes(sample, chosen))
