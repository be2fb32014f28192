"""The names of all that can be computed at a node."""

from enum import StrEnum


class Quantity(StrEnum):
    ENTROPY = "entropy"
    GINI = "gini"
    ERROR = "error"
    """The misclassification rate of the node as a leaf."""
    WEIGHT = "weight"
    """Of the node's rows, of those of one class, or of one row."""
    CLASS_SHARE = "class_share"
    BRANCH_SHARE = "branch_share"
    """A branch's part of its parent's known weight."""
    RHO = "rho"
    CONDITIONAL_ENTROPY = "conditional_entropy"
    GAIN = "gain"
    SPLIT_INFO = "split_info"
    GAIN_RATIO = "gain_ratio"
    GINI_INDEX = "gini_index"
    GINI_DECREASE = "gini_decrease"
    ERROR_INDEX = "error_index"
    ERROR_DECREASE = "error_decrease"
    MEAN_GAIN = "mean_gain"
    THRESHOLD = "threshold"
    """The best threshold of an attribute."""
    BRANCHES = "branches"
    ACCURACY = "accuracy"
    MISCLASSIFIED = "misclassified"
    """How many rows a tree gets wrong."""


IMPURITIES = frozenset({Quantity.ENTROPY, Quantity.GINI, Quantity.ERROR})
SPLIT_MEASURES = frozenset(
    {
        Quantity.CONDITIONAL_ENTROPY,
        Quantity.GAIN,
        Quantity.SPLIT_INFO,
        Quantity.GAIN_RATIO,
        Quantity.GINI_INDEX,
        Quantity.GINI_DECREASE,
        Quantity.ERROR_INDEX,
        Quantity.ERROR_DECREASE,
    }
)
