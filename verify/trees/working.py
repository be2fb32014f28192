"""The working of one quantity, with the counts put in. Derivations and corrections share it.

The criteria write out a node's impurity; the measures of a split are built on that here.
"""

from collections.abc import Sequence
from dataclasses import replace

from verify.errors import InputError
from verify.exact import Exact, exact, in_base
from verify.formulas.syntax import Base, Expr, Log, Name, Negation, Product
from verify.formulas.syntax import Quotient as Over
from verify.trees.chi_square import Contingency
from verify.trees.criteria.absolute_error import AbsoluteError
from verify.trees.criteria.entropy import entropy_formula
from verify.trees.criteria.squared_error import SquaredError
from verify.trees.quantities import Quantity
from verify.trees.rules import Rules
from verify.trees.splits import Split
from verify.trees.splitter import mdl_penalty, score_of
from verify.trees.statistics import Moments, Statistics
from verify.trees.terms import Working, added, less, share, weight_formula
from verify.wording import Message

_DEFAULTS = Rules()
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


def impurity_working(
    quantity: Quantity, statistics: Statistics, base: Base = 2, rules: Rules = _DEFAULTS
) -> Working:
    """Any criterion's impurity of a node. `rules` say which variance is meant."""
    return rules.criterion_of(quantity).working(statistics, base)


def regression_working(quantity: Quantity, moments: Moments, rules: Rules = _DEFAULTS) -> Working:
    """Any of `REGRESSION_NODE_MEASURES`."""
    if quantity is Quantity.MEAN:
        return SquaredError().leaf_working(moments)
    if quantity is Quantity.MEDIAN:
        return AbsoluteError().leaf_working(moments)
    if quantity is not Quantity.CV:
        return impurity_working(quantity, moments, rules=rules)
    if not moments.total:
        raise InputError(Message("counts.no cv"))
    deviation, mean = (regression_working(q, moments, rules) for q in (Quantity.SD, Quantity.MEAN))
    size = mean if moments.total > 0 else Negation(mean)
    return Working(Over(deviation, size), deviation.value / abs(mean.value), quantity)


def split_working(quantity: Quantity, split: Split, rules: Rules, base: Base = 2) -> Working:
    """Whatever `Split.measure` takes."""

    def part(quantity: Quantity) -> Working:
        return split_working(quantity, split, rules, base)

    formula: Expr
    if quantity is Quantity.RHO:
        formula = share(sum(split.sizes), split.weight, quantity).definition
    elif quantity is Quantity.CHI_SQUARE:
        formula = Contingency(split.counts).working().definition
    elif quantity is Quantity.GAIN_RATIO:
        formula = Over(part(Quantity.GAIN), part(Quantity.SPLIT_INFO))
    elif quantity is Quantity.SPLIT_INFO:
        formula = entropy_formula(split.outcomes(rules), Quantity.BRANCH_SHARE, base)
    else:
        criterion = rules.criterion_of(quantity)
        is_index = quantity is criterion.index_name
        if split.has_missing and (criterion.scales_index or not is_index):
            formula = split_working(quantity, split.on_known_rows(), rules, base)
            formula = replace(formula, known_only=True)
            formula = formula if criterion.is_sum else Product((part(Quantity.RHO), formula))
        elif is_index:
            formula = criterion.index_formula(split.branches, base)
        else:
            formula = less(criterion.working(split.routed, base), part(criterion.index_name))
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
    if quantity in IN_BITS or (rules.scoring.in_bits and quantity in rules.scoring.quantities()):
        value = in_base(value, base)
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
        per_row = share(1, split.weight, Quantity.BRANCH_SHARE)
        penalty = Product((per_row, Log(weight_formula(cuts), base)))
        formula = less(split_working(quantity, split, rules, base), penalty)
    return replace(split_result(quantity, split, rules, base, cuts), definition=formula)


def mean_gain_working(splits: Sequence[Split], rules: Rules, base: Base = 2) -> Working:
    return mean_working([split_working(Quantity.GAIN, split, rules, base) for split in splits])


def mean_working(gains: Sequence[Working]) -> Working:
    value: Exact = sum((gain.value for gain in gains), exact(0)) / len(gains)
    return Working(Over(added(gains), weight_formula(len(gains))), value, Quantity.MEAN_GAIN)
