"""Which rules a tree is held to."""

from collections.abc import Mapping
from dataclasses import replace

from verify.data.table import Table
from verify.oracle.given import GivenTree
from verify.trees.rules import Rules, rule_set


def settle_rules(
    tree: GivenTree, rules: str | Rules | None, overrides: Mapping[str, object]
) -> Rules:
    """What the tree says of itself holds under its own rule set, unless it is overridden."""
    if tree.rules is not None and rules in (None, tree.rules.name):
        return rule_set(tree.rules, **{**tree.settings, **overrides})
    return rule_set(rules or "id3", **overrides)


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
