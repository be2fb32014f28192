"""What the caller asks of the judge, whatever program the model is of."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from verify.data.loader import load
from verify.data.table import Table
from verify.errors import InputError
from verify.oracle.given import GivenTree
from verify.trees.rules import Rules, rule_set
from verify.trees.sample import Sample
from verify.trees.training_rows import root_sample, suited
from verify.wording import Message


@dataclass(frozen=True, eq=False)
class Request:
    data: Any
    """As the caller gave it. Only a pipeline needs that; all else takes `table`."""
    rules: str | Rules | None = None
    overrides: Mapping[str, object] = field(default_factory=dict)
    strict: bool = False
    pruned: bool = False
    train: Iterable[str | int] | None = None
    predictions: bool = True
    """A model that can predict is held to its own trees."""
    generated: bool = False
    """The table is one of many, and may lack a class or an attribute that the rules name."""
    read: Callable[[Any], Table] = load

    @cached_property
    def table(self) -> Table:
        return self.data if isinstance(self.data, Table) else self.read(self.data)

    @property
    def asks_regression(self) -> bool:
        """Whether the caller's own rules are for a numeric target."""
        criterion = {name: value for name, value in self.overrides.items() if name == "criterion"}
        return suited(rule_set(self.rules or "id3", **criterion), self.table).scoring.regression

    def rules_for(self, tree: GivenTree) -> Rules:
        """What the tree says of itself holds under its own rule set, unless it is overridden."""
        if tree.rules is not None and self.rules in (None, tree.rules.name):
            rules = rule_set(tree.rules, **{**tree.settings, **self.overrides})
        else:
            rules = rule_set(self.rules or "id3", **self.overrides)
        rules = suited(rules, self.table)
        return applicable(rules, self.table) if self.generated else rules

    def root(self, rules: Rules) -> Sample:
        """The training rows."""
        rows = None if self.train is None else self.table.rows(self.train)
        if not (root := root_sample(self.table, rules, rows)).rows:
            raise InputError(Message("given.no rows"))
        return root


def applicable(rules: Rules, table: Table) -> Rules:
    """Without what names a class or an attribute that this generated table happens to lack."""
    classes, names = table.target.values, [column.name for column in table.attributes]
    return replace(
        rules,
        class_weight=tuple(
            w for w in rules.class_weight if "=" not in w or w.rpartition("=")[0] in classes
        ),
        prefer=tuple(name for name in rules.prefer if name in names),
        prefer_label=rules.prefer_label if rules.prefer_label in classes else None,
    )
