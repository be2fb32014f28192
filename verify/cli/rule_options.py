"""One command-line option per rule, shared by the commands that take a rule set."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Any, Literal, get_args, get_origin

import click

from verify.trees.rules import RULE_SETS, Rules

_HELP = {
    "criterion": "What a split is scored by.",
    "nominal_splits": "How a nominal attribute is split.",
    "mean_gain_filter": "Under gain ratio, bar attributes below the mean gain.",
    "cut_by": "Under gain ratio, what picks an attribute's threshold or subset.",
    "split_info": "Split information where values are missing.",
    "gini_missing": "What ρ scales in Gini where values are missing.",
    "reuse_continuous": "Let a continuous attribute be cut again lower down.",
    "split_zero_gain": "Split an impure node even at zero gain.",
    "min_gain": "Make a leaf where the best score is below this.",
    "min_weight": "Two branches of a split must hold this weight.",
    "max_depth": "Make leaves at this depth; the root has depth 0.",
    "prefer": "An attribute to take at an exact tie. Repeat it for more.",
    "prefer_label": "The class to take at a tied majority.",
    "label_ties": "Otherwise, the first class in the table or the first when sorted.",
    "label_empty": "Give a branch without rows its parent's label.",
    "cut_continuous": "Cut continuous attributes, or refuse them.",
    "precision": "How continuous values are held.",
    "min_gap": "Neighbouring values must be more than this apart to offer a cut.",
    "threshold": "Where a cut is placed.",
    "gap_rows": "What becomes of rows with a gap.",
    "use_weights": "Count rows by their weights.",
    "class_weight": "balanced, or CLASS=FACTOR. Repeat it for more.",
    "min_split_rows": "Make a leaf of a node with fewer rows.",
    "min_leaf_rows": "Two branches of a split must hold this many rows.",
    "min_weight_fraction": "Two branches must hold this share of the training weight.",
    "min_side_share": "Each side of a cut needs this share of the known weight per class.",
    "min_decrease": "Make a leaf where the best decrease × the node's share is below this.",
    "mdl_correction": "Charge a cut's gain log2(admissible cuts) / node weight.",
    "mean_gain_slack": "A gain this far below the mean still passes the filter.",
    "many_values": "Leave attributes with this many values per row out of the mean, or none.",
    "tolerance": "A score must beat an earlier one by more than this.",
    "max_leaves": "Grow the best node first, up to this many leaves.",
    "ccp_alpha": "Prune by cost complexity at this alpha.",
    "collapse": "Make a leaf of a subtree that does not lower the training errors.",
    "error_pruning": "Prune by C4.5's pessimistic error estimate.",
    "confidence": "The confidence factor of that estimate.",
    "subtree_raising": "In that pruning, let the heaviest branch replace its parent.",
}


def rule_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds `--rules` and the overrides; the command gets `rules` (or None) and `overrides`."""
    conventions = [rule for rule in fields(Rules) if rule.name != "name"]

    @wraps(command)
    def gather(**arguments: Any) -> None:
        given = {rule.name: arguments.pop(rule.name) for rule in conventions}
        command(overrides={k: v for k, v in given.items() if v not in (None, ())}, **arguments)

    for rule in reversed(conventions):
        flag = rule.name.replace("_", "-")
        settings: dict[str, Any] = {"multiple": get_origin(rule.type) is tuple, "default": None}
        if get_origin(rule.type) is Literal:
            settings["metavar"] = "|".join(get_args(rule.type))
        spelling = f"--{flag}/--no-{flag}" if rule.type is bool else f"--{flag}"
        click.option(spelling, rule.name, help=_HELP[rule.name], **settings)(gather)
    return click.option("--rules", metavar="|".join(RULE_SETS), help="The rule set.")(gather)
