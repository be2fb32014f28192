"""`verify.grow` and `verify.boost`."""

from collections.abc import Iterable
from typing import Any, Literal, Unpack

from verify.api.tables import table_of
from verify.exact import rational
from verify.trees import boosting, tree
from verify.trees.boosting import BoostedTrees
from verify.trees.forcing import Force
from verify.trees.keywords import RuleKeywords, Setting
from verify.trees.rules import Rules, rule_set
from verify.trees.training_rows import refuse_measurement, root_sample, suited

__all__ = ["BoostedTrees", "Rules", "Tree", "boost", "grow"]

MAX_DISPLAYED_NODES = 200
"""In a notebook. `print(tree)` gives them all."""


class Tree(tree.Tree):
    """A grown tree. It prints as text, and shows as a picture in a notebook."""

    def __str__(self) -> str:
        return self._text()

    def _text(self, most: int | None = None) -> str:
        from verify.reports.derivation.drawing import drawing

        return drawing(self, "text", most=most)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self._text(MAX_DISPLAYED_NODES))

    def _repr_html_(self) -> str:
        from verify.reports.derivation.drawing import notebook_picture

        return notebook_picture(self, MAX_DISPLAYED_NODES)


def grow(
    data: Any,
    rules: str | Rules = "id3",
    *,
    train: Iterable[str | int] | None = None,
    force: Force | None = None,
    **overrides: Unpack[RuleKeywords],
) -> Tree:
    """Grow a tree on `data`, which is anything that `load` takes, or `(X, y)`.

    `train` names the rows to grow from; the others are then held out for `evaluate` and `prune`.
    `force` names splits to take whatever they score: `"wind"`, or `{"outlook=sunny": "wind"}`.
    Other keywords override single rules.

    >>> grow("weather", "c45").predict({"outlook": "sunny", "humidity": "high"}).label
    'no'
    >>> grow("li-hang-5.2", "cart-regression", max_depth=1).predict({"x": 3}).label
    Fraction(253, 50)
    """
    table = table_of(data)
    chosen = rule_set(rules, **overrides)
    chosen = chosen if "criterion" in overrides else suited(chosen, table)
    refuse_measurement(table, chosen)
    sample = root_sample(table, chosen, None if train is None else table.rows(train))
    return Tree.grown(sample, chosen, force)


def boost(
    data: Any,
    rounds: int,
    rules: str | Rules = "cart-regression",
    *,
    learning_rate: Setting = 1,
    start: Literal["zero", "mean"] = "zero",
    leaf_places: int | None = None,
    until: Setting | None = None,
    train: Iterable[str | int] | None = None,
    **overrides: Unpack[RuleKeywords],
) -> BoostedTrees:
    """Fit regression trees, each to the residuals of those before it.

    They are stumps unless `max_depth` is given. `leaf_places` rounds each leaf before it is used,
    as by hand, and `until` ends the rounds once the loss is at most that.

    >>> [f"{float(loss):.4f}" for loss in boost("li-hang-8.2", 3).losses]
    ['1.9300', '0.8007', '0.4780']
    """
    table = table_of(data)
    depth = rule_set(rules).max_depth
    chosen = rule_set(rules, **{"max_depth": 1 if depth is None else depth, **overrides})
    chosen = chosen if "criterion" in overrides else suited(chosen, table)
    return boosting.boost(
        root_sample(table, chosen, None if train is None else table.rows(train)),
        chosen,
        rounds,
        learning_rate=rational(str(learning_rate)),
        start=start,
        places=leaf_places,
        until=None if until is None else rational(str(until)),
        kind=Tree,
    )
