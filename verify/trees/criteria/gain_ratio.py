"""The information gain over the entropy of the branches' sizes."""

from dataclasses import dataclass

from verify.trees.criteria.entropy import Entropy
from verify.trees.quantities import Quantity


@dataclass(frozen=True)
class GainRatio(Entropy):
    name = "gain-ratio"
    synonyms = ("ratio",)
    is_ratio = True

    cut_by: str = "gain"
    mean_gain_filter: bool = True

    @property
    def score(self) -> Quantity:
        return Quantity.GAIN_RATIO

    @property
    def cut_score(self) -> Quantity:
        return Quantity.GAIN if self.cut_by == "gain" else Quantity.GAIN_RATIO

    @property
    def filters_by_mean(self) -> bool:
        return self.mean_gain_filter
