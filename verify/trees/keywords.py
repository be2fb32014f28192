"""The rules as keywords, for editors and type checkers. `Rules` says what each means."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal, TypeAlias, TypedDict

Setting: TypeAlias = int | float | Fraction | Decimal | str
"""A number. A float means the decimal that was typed, and text may be a fraction."""


class RuleKeywords(TypedDict, total=False):
    criterion: str
    variance: Literal["population", "sample"]
    reg_lambda: Setting
    reg_alpha: Setting
    nominal_splits: Literal["multiway", "subsets", "one-vs-rest", "by-mean"]
    mean_gain_filter: bool
    cut_by: Literal["gain", "ratio"]
    split_info: Literal["known", "unknown-branch"]
    gini_missing: Literal["decrease", "index"]
    reuse_continuous: bool
    split_zero_gain: bool
    min_gain: Setting
    min_weight: Setting
    max_depth: int | None
    prefer: str | Sequence[str] | None
    prefer_label: str | None
    label_ties: Literal["first", "sorted"]
    label_empty: bool
    cut_continuous: bool
    precision: Literal["exact", "float64", "float32"]
    min_gap: Setting
    threshold: Literal["midpoint", "table-value", "lower"]
    strict_cuts: bool
    gap_rows: Literal["share", "best-side", "surrogates", "refuse"]
    max_surrogates: int
    use_surrogates: int
    surrogate_style: Literal["all-rows", "known-rows"]
    use_weights: bool
    class_weight: str | Sequence[str] | Mapping[Any, Setting] | None
    min_split_rows: int
    min_leaf_rows: int
    min_weight_fraction: Setting
    min_side_share: Setting
    min_decrease: Setting
    min_impurity: Setting
    min_cv: Setting
    mdl_correction: bool
    mean_gain_slack: Setting
    many_values: Setting | None
    tolerance: Setting
    max_leaves: int | None
    ccp_alpha: Setting
    ccp_risk: Literal["impurity", "errors"]
    cp: Setting | None
    pessimistic: Literal["none", "tan", "witten-frank"]
    leaf_penalty: Setting
    z: Setting | None
    collapse: bool
    error_pruning: bool
    confidence: Setting
    subtree_raising: bool
