"""Which path does the work. All give the same results; the plain one knows every rule.

A fast path lists the rules that it knows. Any other that is off its default, such as one added
later, sends the work to the plain path.
"""

import sys
from collections.abc import Set

from verify.trees.candidates import SIDE_WEIGHT_CAP
from verify.trees.fast.cut_scan import COSTS
from verify.trees.quantities import IMPURITIES, Quantity
from verify.trees.rules import Rules
from verify.trees.sample import Sample

OUTSIDE_GROWTH = frozenset(
    {"name", "quirks", "label_empty", "cut_continuous", "use_weights", "class_weight"}
    | {"max_leaves", "ccp_alpha", "collapse", "error_pruning", "confidence", "subtree_raising"}
    | {"ccp_risk", "pessimistic", "leaf_penalty", "z", "cp"}
)
"""Rules that act before a tree is grown, or after."""
_BULK_KNOWS = OUTSIDE_GROWTH | (
    {"criterion", "nominal_splits", "cut_by", "split_info", "gini_missing", "reuse_continuous"}
    | {"mean_gain_filter", "mean_gain_slack", "many_values", "mdl_correction", "tolerance"}
    | {"split_zero_gain", "min_gain", "min_decrease", "max_depth", "min_split_rows"}
    | {"min_weight", "min_weight_fraction", "min_leaf_rows", "min_side_share"}
    | {"prefer", "prefer_label", "label_ties", "precision", "min_gap", "threshold", "gap_rows"}
    | {"variance", "min_impurity", "min_cv", "strict_cuts"}
    | {"reg_lambda", "reg_alpha"}
    | {"max_surrogates", "use_surrogates", "surrogate_style"}
)

_CELLS_WORTH_NUMPY = 150
_CELLS_WORTH_IMPORTING_NUMPY = 1000


class Unfit(Exception):
    """These numbers lie outside what the proofs assume, so the plain path must take them."""


def knows(known: Set[str], rules: Rules) -> bool:
    """Whether every rule that is not `known` is at its default."""
    return rules.unlike_id3 <= known


def bulk_impurity(rules: Rules) -> Quantity | None:
    """The impurity of class weights that the bulk path works with, if any serves the criterion."""
    criterion = rules.scoring
    if criterion.least_squares and not criterion.is_root and rules.variance == "population":
        return Quantity.GINI  # see `targets`
    return criterion.impurity_name if criterion.impurity_name in IMPURITIES else None


def scan_can(rules: Rules) -> bool:
    return type(rules.scoring) in COSTS and not rules.tolerance and knows(_BULK_KNOWS, rules)


def bulk_can(sample: Sample, rules: Rules) -> bool:
    if not (sample.rows and sample.table.attributes and knows(_BULK_KNOWS, rules)):
        return False
    if bulk_impurity(rules) is None or (rules.scoring.regression and rules.tolerance):
        return False
    if rules.min_gap and (rules.precision == "exact" or rules.min_gap > 1):
        return False
    if rules.min_side_share:
        # Known only as C4.5 has it: with rows shared out, and a minimum below the cap.
        high = rules.min_weight > SIDE_WEIGHT_CAP or rules.min_weight_fraction
        if high or rules.gap_rows == "best-side":
            return False
    return rules.tolerance <= 1


def bulk_can_divide(sample: Sample, rules: Rules) -> bool:
    """It can also send the rows down, which it cannot do by surrogates."""
    if rules.gap_rows == "surrogates" and any(c.missing_count() for c in sample.table.attributes):
        return False
    return bulk_can(sample, rules)


def bulk_pays(sample: Sample) -> bool:
    least = _CELLS_WORTH_NUMPY if "numpy" in sys.modules else _CELLS_WORTH_IMPORTING_NUMPY
    return len(sample.rows) * len(sample.table.attributes) >= least
