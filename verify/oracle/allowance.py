"""How far a right program's doubles can stray from the exact numbers. u is 2**-53.

The formulas take fractions or, for the nodes that are checked in bulk, arrays of floats.
"""

from fractions import Fraction
from functools import cached_property
from math import isqrt
from typing import Any

from verify.exact import Rational
from verify.trees.criteria import Criterion
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Split
from verify.trees.statistics import Moments, class_totals

SCORE_ALLOWANCE = Fraction(1, 2**44)
"""512u: a score of classes is a few dozen operations on numbers below 64."""
SINGLE = Fraction(1, 2**22)
"""The relative error of a few operations in single precision."""
MOST_WHOLE_WEIGHT = 2**26
"""Doubles add whole weights up to this total, and their squares, without rounding."""


def class_allowance(rounded_rows: Any) -> Any:
    """In `SCORE_ALLOWANCE`s. Each rounded sum of weights adds u times a logarithm below 64."""
    return (rounded_rows + 8) / 8


def sum_error(rows: Any) -> Any:
    """e: a program's Σw, Σw·y and Σw·y² on one side of a split are off by at most e·W, e·W·M and
    e·W·M², for a node of weight W whose largest target is M.

    Proof. A term is off by a factor within 1 ± 8u, from reading and multiplying it, and each of n
    additions adds u times the absolute total. So a sum taken afresh is off by (n + 8)u of that
    total. One side may be the node's sum less its other rows, and the other the node's less that:
    three such errors. The fourth pays for the products of errors.
    """
    return (rows + 8) / 2**51


def target_allowance(rows: Any, scale: Any) -> Any:
    """For the difference of two scores in regression, or for an impurity. `scale` is M² for squared
    error, M for absolute error and M·(64 + |log2 M|) for Poisson's. No row weighs below 2e·W.

    Proof. A score adds a term for each side, over W. On a side of weight V, let r = e·W/V <= 1/2.
    (1) S²/V is at most M²·V, and as computed at most (1 + r)²/(1 - r) times that, which is
    7e·W·M² more; Σw·y² adds e·W·M². (2) Σw·|y - median| is two of these sums and two weights times
    the median, off by 4e·W·M; a median taken where the halves differ by 2e·W adds as much again.
    (3) S·ln(S/V) moves by at most d·(|ln M| + |ln r| + 2) as S moves by d = e·W·M, where
    |ln r| < 37, and by 2M for each unit of V. So a term is off by at most 8e·W·scale, and two
    scores hold four terms.
    """
    return 32 * sum_error(rows) * scale


def lead_allowance(rows: Any, magnitude: Any, width: Any, imbalance: Any) -> Any:
    """For the difference of two scores in least squares, where one side's sums are the node's less
    the other's. The targets span R = `width`, and W is `imbalance` times the lightest row's weight.
    Far from 0 this is much less than `target_allowance`: most of the error is common to all cuts.

    Proof. With c midway between the targets, S²/V = (S - c·V)²/V + 2c·S - c²·V. Over both sides the
    last two terms add up to the same for every cut, but for one subtraction each: 3u·W·M². In the
    first, S - c·V is at most V·R/2 and off by 2e·W·M, and V is off by e·W <= V/2. That moves it by
    at most 5e·W·M·R + 8(e·W·M)²/V. Squaring, dividing and adding cost 5u·W·M².
    """
    error = sum_error(rows)
    return magnitude * (
        magnitude / 2**49 + error * (20 * width + 32 * error * magnitude * imbalance)
    )


def value_allowance(rows: Any, magnitude: Any) -> Any:
    """For a mean: the quotient of two sums, each taken afresh."""
    return 2 * sum_error(rows) * magnitude


def needs_positive_sums(criterion: Criterion) -> bool:
    return criterion.regression and not criterion.admits([Moments(1)])


class Arithmetic:
    """The allowances at the nodes of one tree."""

    def __init__(self, root: Sample, rules: Rules, least_magnitude: int = 0) -> None:
        """Targets that were worked out from larger numbers are off as those are, and so count as
        no smaller than `least_magnitude`."""
        self.root, self._least_magnitude = root, least_magnitude
        self._criterion, self.epsilon = rules.scoring, rules.quirks.epsilon
        self._routes_whole_rows = rules.gap_rows != "share"
        self._subtracts = rules.quirks.subtracts_siblings
        self._scores: dict[Sample, Fraction] = {}

    @cached_property
    def _whole_weights(self) -> bool:
        weights = self.root.root_weights
        if weights is None:
            return True
        return all(w.denominator == 1 for w in weights) and sum(weights) < MOST_WHOLE_WEIGHT

    @cached_property
    def _whole_targets(self) -> bool:
        if not (targets := self.root.targets):
            return True
        if self._least_magnitude:
            return False
        whole = all(targets.values[targets.codes[row]].denominator == 1 for row in self.root.rows)
        return whole and self.root.weight * self.magnitude(self.root) ** 2 < 2**53

    def weighs_exactly(self, sample: Sample) -> bool:
        return not sample.shared and self._whole_weights

    def sums_exactly(self, sample: Sample) -> bool:
        """Whether doubles hold all the statistics here without rounding."""
        return self.weighs_exactly(sample) and self._whole_targets

    def holds_part(self, share: Fraction) -> bool:
        """Whether doubles hold this share of the whole weight, and every weight held against it."""
        if not self._whole_weights or not self._routes_whole_rows or share > 1:
            return False
        return Fraction(float(share) * int(self.root.weight)) == share * self.root.weight

    def share(self, sample: Sample) -> Fraction:
        """For a part of the weight, and for any score of classes."""
        rounded = 0 if self.weighs_exactly(sample) else len(sample.rows)
        return SCORE_ALLOWANCE * Fraction(class_allowance(Fraction(rounded)))

    def _ends(self, sample: Sample) -> tuple[Fraction, Fraction]:
        """The least target and the greatest."""
        assert sample.targets
        codes, values = [*map(sample.targets.codes.__getitem__, sample.rows)], sample.targets.values
        return (values[min(codes)], values[max(codes)]) if codes else (Fraction(0), Fraction(0))

    def magnitude(self, sample: Sample) -> Fraction:
        """The largest absolute target."""
        return max(Fraction(self._least_magnitude), *map(abs, self._ends(sample)))

    def scale(self, sample: Sample) -> Fraction:
        """What impurities here are of the order of."""
        criterion = self._criterion
        if not criterion.regression:
            return Fraction(1)
        scale = (magnitude := self.magnitude(sample)) ** criterion.degree
        if criterion.logarithmic:
            bits = magnitude.numerator.bit_length() - magnitude.denominator.bit_length()
            scale *= 65 + abs(bits)
        return scale * sample.weight if criterion.is_sum else scale

    def score(self, sample: Sample) -> Fraction:
        if not self._criterion.regression:
            return self.share(sample)
        if sample not in self._scores:
            self._scores[sample] = self._relative(sample) * self.scale(sample) + self.epsilon
        return self._scores[sample]

    def lead(self, sample: Sample) -> Fraction:
        """For one split's lead over another at the same node."""
        criterion, allowed = self._criterion, self.score(sample)
        if not (self._subtracts and criterion.least_squares and sample.rows):
            return allowed
        rows, lightest = Fraction(len(sample.rows)), min(weight for _, weight in sample.items())
        if lightest < 2 * sum_error(rows) * sample.weight:
            return allowed
        least, greatest = self._ends(sample)
        imbalance = Fraction(sample.weight, lightest)
        own: Fraction = lead_allowance(rows, self.magnitude(sample), greatest - least, imbalance)
        return min(allowed, own * sample.weight if criterion.is_sum else own)

    def _relative(self, sample: Sample) -> Fraction:
        rows = Fraction(len(sample.rows))
        if sample.rows and not self.weighs_exactly(sample):
            lightest = min(weight for _, weight in sample.items())
            if lightest < 2 * sum_error(rows) * sample.weight:
                return Fraction(4)  # a side's weight can cancel to nothing, and any split then win
        relative: Fraction = target_allowance(rows, 1)
        # |√a - √b| <= √|a - b|
        return (
            Fraction(isqrt(int(relative * 4**40)) + 1, 2**40)
            if self._criterion.is_root
            else relative
        )

    def impurity(self, sample: Sample, parent: Sample | None) -> Fraction:
        """A child's sums are often its parent's less its sibling's."""
        if parent is None or not sample.rows:
            return self.score(sample)
        if not self._criterion.regression and self.weighs_exactly(parent):
            return self.score(sample)
        return self.score(parent) * (
            1 if self._criterion.is_sum else Fraction(parent.weight, sample.weight)
        )

    def decrease(self, above: Sample | None = None) -> Fraction:
        """For a decrease times its node's share of the weight, at or below `above`, or anywhere.
        In regression the node's own impurity is off, and so are its children's."""
        if not self._criterion.regression:
            return self.share(self.root)
        above = above or self.root
        weight = 1 if self._criterion.is_sum else above.weight
        return 2 * self.score(above) * weight / self.root.weight + self.epsilon

    def value(self, sample: Sample) -> Fraction:
        """For what a node predicts: a number, or the share of a class."""
        if not self._criterion.regression:
            return self.share(sample)
        return Fraction(value_allowance(Fraction(len(sample.rows)), self.magnitude(sample)))

    def scores_exactly(self, split: Split, sample: Sample) -> bool:
        """Whether every share in its score is a power of two, so that doubles lose nothing."""
        if self._criterion.regression or split.has_missing or not self.weighs_exactly(sample):
            return False
        groups = (split.sizes, class_totals(split.counts), *split.counts)
        return all(_is_power(part, sum(group)) for group in groups if any(group) for part in group)


def _is_power(part: Rational, whole: Rational) -> bool:
    times = Fraction(whole, part or whole)
    return times.denominator == 1 and times.numerator.bit_count() == 1


def ratio_allowance(margin: Fraction, split: Split) -> Fraction:
    """Split information is at least the share of all branches but the heaviest."""
    return 2 * margin * split.weight / ((sum(split.sizes) - max(split.sizes)) or split.weight)
