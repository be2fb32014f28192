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

    MEAN = "mean"
    MEDIAN = "median"
    SQUARED_ERROR = "squared_error"
    """Of a node: Σ (y - mean)²."""
    SPLIT_SQUARED_ERROR = "split_squared_error"
    """The sum of the branches' squared errors."""
    SQUARED_ERROR_DECREASE = "squared_error_decrease"
    MSE = "mse"
    WEIGHTED_MSE = "weighted_mse"
    MSE_DECREASE = "mse_decrease"
    VARIANCE = "variance"
    WEIGHTED_VARIANCE = "weighted_variance"
    VARIANCE_DECREASE = "variance_decrease"
    SD = "sd"
    WEIGHTED_SD = "weighted_sd"
    SDR = "sdr"
    CV = "cv"
    """The coefficient of variation: the standard deviation over the size of the mean."""
    MAE = "mae"
    WEIGHTED_MAE = "weighted_mae"
    MAE_DECREASE = "mae_decrease"

    RESIDUAL = "residual"
    LOSS = "loss"
    """The squared error of a whole tree, or of boosted trees."""

    CHI_SQUARE = "chi_square"
    EXPECTED_COUNT = "expected_count"
    RISK = "risk"
    """R(t), of a node as a leaf."""
    SUBTREE_RISK = "subtree_risk"
    LINK = "link"
    """g(t): the risk that a subtree removes for each leaf that it adds."""
    ALPHA = "alpha"
    """Of one subtree in the sequence of cost-complexity pruning."""
    PESSIMISTIC_ERROR = "pessimistic_error"
    """The estimated error rate of a leaf or a subtree."""
    ERROR_LIMIT = "error_limit"
    """The upper confidence limit of one leaf's error rate."""

    IMPURITY = "impurity"
    """This and the next two are those of the rules' criterion, if it has no names of its own."""
    WEIGHTED_IMPURITY = "weighted_impurity"
    IMPURITY_DECREASE = "impurity_decrease"


IMPURITIES = frozenset({Quantity.ENTROPY, Quantity.GINI, Quantity.ERROR})
"""Of class counts."""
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
"""Of a table of class counts."""
REGRESSION_IMPURITIES = frozenset(
    {Quantity.SQUARED_ERROR, Quantity.MSE, Quantity.VARIANCE, Quantity.SD, Quantity.MAE}
)
REGRESSION_NODE_MEASURES = REGRESSION_IMPURITIES | {Quantity.MEAN, Quantity.MEDIAN, Quantity.CV}
REGRESSION_SPLIT_MEASURES = frozenset(
    {Quantity.SPLIT_SQUARED_ERROR, Quantity.SQUARED_ERROR_DECREASE}
    | {Quantity.WEIGHTED_MSE, Quantity.MSE_DECREASE}
    | {Quantity.WEIGHTED_VARIANCE, Quantity.VARIANCE_DECREASE}
    | {Quantity.WEIGHTED_SD, Quantity.SDR}
    | {Quantity.WEIGHTED_MAE, Quantity.MAE_DECREASE}
)
