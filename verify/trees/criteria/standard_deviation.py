"""Standard-deviation reduction, with exact square roots."""

from dataclasses import dataclass

from verify.exact import Exact, sqrt
from verify.formulas.syntax import Base, Expr, Root
from verify.trees.criteria.base import RegressionCriterion
from verify.trees.criteria.squared_error import Variance
from verify.trees.quantities import Quantity
from verify.trees.statistics import Moments


@dataclass(frozen=True)
class StandardDeviation(RegressionCriterion):
    name = "sdr"
    synonyms = ("sd", "standard-deviation")
    impurity_name = Quantity.SD
    index_name = Quantity.WEIGHTED_SD
    decrease_name = Quantity.SDR
    least_squares = is_root = True
    degree = 1

    variance: str = "population"

    def impurity(self, moments: Moments) -> Exact:
        return sqrt(Variance(self.variance).of(moments))

    def formula(self, moments: Moments, base: Base) -> Expr:
        return Root(Variance(self.variance).formula(moments, base))
