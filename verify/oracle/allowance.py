"""How far a right program's doubles can stray from the exact numbers."""

from dataclasses import replace
from fractions import Fraction

from verify.exact import Rational
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Split

SCORE_ALLOWANCE = Fraction(1, 2**44)
"""512 units of roundoff: a score is a few dozen operations on numbers below 64."""


def sums_are_exact(sample: Sample) -> bool:
    """Whether doubles add these weights, and their squares, without rounding."""
    weights = sample.root_weights
    if sample.shared:
        return False
    return weights is None or (all(w.denominator == 1 for w in weights) and sum(weights) < 2**26)


def allowance(sample: Sample) -> Fraction:
    """For a score. Each rounded addition of a weight adds a unit, times a logarithm below 64."""
    if sums_are_exact(sample):
        return SCORE_ALLOWANCE
    return SCORE_ALLOWANCE * (1 + Fraction(len(sample.rows), 8))


def ratio_allowance(margin: Fraction, split: Split) -> Fraction:
    """Split information is at least the share of all branches but the heaviest."""
    total = sum(split.sizes) + sum(split.unknown)
    return 2 * margin * total / ((sum(split.sizes) - max(split.sizes)) or total)


def scored_exactly(split: Split, sample: Sample) -> bool:
    """Whether every share in a split's score is a power of two, so that doubles lose nothing."""

    def is_power(part: Rational, whole: Rational) -> bool:
        times = Fraction(whole, part or whole)
        return times.denominator == 1 and times.numerator.bit_count() == 1

    groups = (split.sizes, split.known, *split.counts)
    shares = ((part, sum(group)) for group in groups if any(group) for part in group)
    return sums_are_exact(sample) and not any(split.unknown) and all(is_power(*s) for s in shares)


def nudged(rules: Rules, sample: Sample, direction: int) -> Rules:
    """The rules with each limit as much tighter (1) or looser (-1) as rounding can make it."""
    margin = direction * allowance(sample)
    rounded_sums = not rules.tolerance and not sums_are_exact(sample)

    def shifted(limit: Fraction, by: Fraction) -> Fraction:
        return max(Fraction(0), limit + by) if limit else limit

    whole = direction * allowance(sample.root)
    return replace(
        rules,
        min_weight=rules.min_weight * (1 + margin * rounded_sums),
        min_weight_fraction=shifted(rules.min_weight_fraction, whole),
        min_gain=shifted(rules.min_gain, margin),
        min_decrease=shifted(rules.min_decrease, whole),
        ccp_alpha=shifted(rules.ccp_alpha, whole),
    )
