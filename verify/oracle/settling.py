"""Which rules a tree is held to."""

from collections.abc import Mapping

from verify.oracle.given import GivenTree
from verify.trees.rules import Rules, rule_set


def settle_rules(
    tree: GivenTree, rules: str | Rules | None, overrides: Mapping[str, object]
) -> Rules:
    """What the tree says of itself holds under its own rule set, unless it is overridden."""
    if tree.rules is not None and rules in (None, tree.rules.name):
        return rule_set(tree.rules, **{**tree.settings, **overrides})
    return rule_set(rules or "id3", **overrides)
