"""The working of one quantity, with the counts put in. Derivations and corrections share it.

A `Working` is a formula node whose definition holds further workings, down to the counts. It can
be shown to any depth, and evaluating it at any depth gives its exact value.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from verify.exact import Exact, Rational, exact, fraction_text, in_base
from verify.formulas.syntax import (
    Base,
    Expr,
    Log,
    Name,
    Negation,
    Number,
    Part,
    Power,
    Product,
    Sum,
)
from verify.formulas.syntax import Quotient as Over
from verify.trees import measures
from verify.trees.measures import Counts
from verify.trees.quantities import Quantity
from verify.trees.rules import Rules
from verify.trees.splits import Split
from verify.trees.splitter import mdl_penalty, score_of


@dataclass(frozen=True, eq=False)
class Working(Part):
    quantity: Quantity
    branch: int | None = None
    """The branch of the enclosing split that this is about."""
    label: int | None = None
    """The class, for a class share."""
    known_only: bool = False
    """It is about the rows without a gap (D̃), of a split that has gaps."""
    attribute: str | None = None
    """The attribute, for a measure of a split."""
    corrected: bool = False
    """It is a gain less the MDL correction, or a ratio made of that."""


def weight_formula(weight: Rational) -> Expr:
    """A weight as a teacher writes it: 5, 1/3 or 4+2/3."""
    whole, part = divmod(weight, 1)
    if not part:
        return Number(fraction_text(whole), Fraction(whole))
    fraction = Over(weight_formula(part.numerator), weight_formula(part.denominator))
    return Sum((weight_formula(whole), fraction)) if whole else fraction


def share(
    part: Rational,
    whole: Rational,
    quantity: Quantity,
    branch: int | None = None,
    label: int | None = None,
) -> Working:
    """part/whole, unreduced so that the counts show."""
    formula = Over(weight_formula(part), weight_formula(whole))
    return Working(formula, exact(Fraction(part, whole)), quantity, branch, label)


def _sum(terms: Iterable[Expr]) -> Expr:
    listed = tuple(terms)
    return Sum(listed) if len(listed) > 1 else listed[0] if listed else weight_formula(0)


def _shares(counts: Counts, quantity: Quantity) -> list[Working]:
    whole, of_class = sum(counts), quantity is Quantity.CLASS_SHARE
    return [
        share(count, whole, quantity, *((None, index) if of_class else (index, None)))
        for index, count in enumerate(counts if whole else ())
    ]


def _entropy_formula(shares: Callable[[], list[Working]], base: Base) -> Expr:
    # Each share is built twice, as nodes are told apart by identity.
    terms = [Product((p, Log(q, base))) for p, q in zip(shares(), shares(), strict=True)]
    return Negation(_sum(terms)) if terms else weight_formula(0)


def impurity_working(quantity: Quantity, counts: Counts, base: Base = 2) -> Working:
    """Entropy, Gini or error of a node. A class with no rows stays in: 0·log 0 is 0."""

    def shares() -> list[Working]:
        return _shares(counts, Quantity.CLASS_SHARE)

    if quantity is Quantity.ENTROPY:
        value = in_base(measures.entropy(counts), base)
        return Working(_entropy_formula(shares, base), value, quantity)
    taken: list[Expr]
    if quantity is Quantity.GINI:
        value, taken = measures.gini(counts), [Power(p, weight_formula(2)) for p in shares()]
    else:
        value, taken = measures.error(counts), [*sorted(shares(), key=lambda p: -p.value)[:1]]
    formula = Sum((weight_formula(1), Negation(_sum(taken)))) if taken else weight_formula(0)
    return Working(formula, value, quantity)


_IMPURITY_OF = {
    Quantity.CONDITIONAL_ENTROPY: Quantity.ENTROPY,
    Quantity.GINI_INDEX: Quantity.GINI,
    Quantity.ERROR_INDEX: Quantity.ERROR,
}
_INDEX_OF = {
    Quantity.GAIN: Quantity.CONDITIONAL_ENTROPY,
    Quantity.GINI_DECREASE: Quantity.GINI_INDEX,
    Quantity.ERROR_DECREASE: Quantity.ERROR_INDEX,
}
IN_BITS = frozenset(
    {
        Quantity.ENTROPY,
        Quantity.CONDITIONAL_ENTROPY,
        Quantity.GAIN,
        Quantity.SPLIT_INFO,
        Quantity.MEAN_GAIN,
    }
)
"""The quantities that change with the logarithm's base."""


def split_working(quantity: Quantity, split: Split, rules: Rules, base: Base = 2) -> Working:
    """Any of `SPLIT_MEASURES`, or ρ. Branches without rows are left out of weighted sums."""

    def part(quantity: Quantity) -> Working:
        return split_working(quantity, split, rules, base)

    def on_known_rows(quantity: Quantity) -> Working:
        complete = replace(split, unknown=(0,) * len(split.unknown))
        return replace(split_working(quantity, complete, rules, base), known_only=True)

    gaps = any(split.unknown)
    scaled_index = quantity is Quantity.GINI_INDEX and rules.gini_missing == "index"
    formula: Expr
    if quantity is Quantity.RHO:
        known = sum(split.sizes)
        formula = share(known, known + sum(split.unknown), quantity).definition
    elif quantity is Quantity.GAIN_RATIO:
        formula = Over(part(Quantity.GAIN), part(Quantity.SPLIT_INFO))
    elif quantity is Quantity.SPLIT_INFO:
        outcomes = split.outcomes(rules)
        formula = _entropy_formula(lambda: _shares(outcomes, Quantity.BRANCH_SHARE), base)
    elif gaps and (quantity in _INDEX_OF or scaled_index):
        formula = Product((part(Quantity.RHO), on_known_rows(quantity)))
    elif quantity in _INDEX_OF:
        index = _INDEX_OF[quantity]
        before = impurity_working(_IMPURITY_OF[index], split.known, base)
        formula = Sum((before, Negation(part(index))))
    else:
        formula = _weighted_impurities(_IMPURITY_OF[quantity], split, base)
    return replace(split_result(quantity, split, rules, base), definition=formula)


def split_result(
    quantity: Quantity, split: Split, rules: Rules, base: Base = 2, cuts: int | None = None
) -> Working:
    """The value alone, for where no formula is shown. `cuts` asks for the MDL correction."""
    if not cuts:
        value = split.measure(quantity, rules)
    elif quantity is Quantity.GAIN_RATIO:
        value = score_of(split, rules, cuts)
    else:
        value = split.gain - mdl_penalty(split, cuts)
    value = in_base(value, base) if quantity in IN_BITS else value
    name = split.column.name
    return Working(Name(quantity), value, quantity, attribute=name, corrected=bool(cuts))


def corrected_working(
    quantity: Quantity, split: Split, cuts: int, rules: Rules, base: Base = 2
) -> Working:
    """Gain or gain ratio under the MDL correction for a choice among `cuts` thresholds."""
    formula: Expr
    if quantity is Quantity.GAIN_RATIO:
        gain = corrected_working(Quantity.GAIN, split, cuts, rules, base)
        information = split_working(Quantity.SPLIT_INFO, split, rules, base)
        formula = Over(gain, information)
    else:
        weight = sum(split.sizes) + sum(split.unknown)
        per_row = share(1, weight, Quantity.BRANCH_SHARE)
        penalty = Product((per_row, Log(weight_formula(cuts), base)))
        formula = Sum((split_working(quantity, split, rules, base), Negation(penalty)))
    return replace(split_result(quantity, split, rules, base, cuts), definition=formula)


def _weighted_impurities(impurity: Quantity, split: Split, base: Base) -> Expr:
    shares = _shares(split.sizes, Quantity.BRANCH_SHARE)
    return _sum(
        Product((weight, replace(impurity_working(impurity, counts, base), branch=weight.branch)))
        for weight, counts in zip(shares, split.counts, strict=False)
        if any(counts)
    )


def mean_gain_working(splits: Sequence[Split], rules: Rules, base: Base = 2) -> Working:
    return mean_working([split_working(Quantity.GAIN, split, rules, base) for split in splits])


def mean_working(gains: Sequence[Working]) -> Working:
    value: Exact = sum((gain.value for gain in gains), exact(0)) / len(gains)
    return Working(Over(_sum(gains), weight_formula(len(gains))), value, Quantity.MEAN_GAIN)
