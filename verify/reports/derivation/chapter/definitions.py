"""The general formulas, in the chosen notation."""

from collections.abc import Iterator
from dataclasses import replace

from verify.data.table import Continuous
from verify.formulas.syntax import Base
from verify.reports.derivation.chapter.writer import Writer
from verify.reports.formulas import Equation, Math, Names, boxes
from verify.reports.formulas.boxes import (
    MINUS,
    NEGATIVE,
    PLUS,
    TIMES,
    Brackets,
    Radical,
    Scripts,
    Stacked,
    indexed,
    number,
)
from verify.reports.formulas.layout import log_name
from verify.reports.formulas.names import size, with_correction
from verify.trees.quantities import Quantity

_K, _J = boxes.variable("k"), boxes.variable("j")
_SHARE: Math = (Scripts(boxes.variable("p"), _K),)
_SPACE, _ONE, _Y = boxes.sign("space"), number("1"), indexed("y", _J)
FROM_SQUARES = (Quantity.SQUARED_ERROR, Quantity.MSE, Quantity.VARIANCE, Quantity.SD)
_ROOT_OF = {Quantity.SD: Quantity.VARIANCE}


def defined(name: Math, *parts: Math) -> Equation:
    return Equation(name, ((boxes.EQUALS, boxes.joined((), parts)),))


def summed(index: Math) -> Math:
    return (Scripts(boxes.sign("Σ"), index), *_SPACE)


def squared(base: Math) -> Math:
    if len(base) == 1 and isinstance(base[0], Scripts):
        return (replace(base[0], above=number("2")),)
    return (Scripts(base, above=number("2")),)


def _times_log(factor: Math, argument: Math, base: Base) -> Math:
    return (*factor, *boxes.BESIDE, *log_name(base), Brackets(argument, plain_only=True))


def _part(names: Names) -> Math:
    return (Stacked(size(names.rows(names.any_branch)), size(names.rows())),)


def over(top: Math, *bottom: Math) -> Math:
    return (Stacked(top, boxes.joined((), bottom)),)


def upper_confidence_limit() -> Math:
    """Of a rate f that was seen in N rows."""
    f, n, z = map(boxes.variable, "fNz")
    f2, n2, z2 = map(squared, (f, n, z))
    spread = over(f, n) + MINUS + over(f2, n) + PLUS + over(z2, number("4"), n2)
    top = (*f, *PLUS, *over(z2, number("2"), n), *PLUS, *z, Radical(spread))
    return over(top, number("1"), PLUS, over(z2, n))


def zero_log(base: Base) -> Math:
    return _times_log(number("0"), number("0"), base)


def _each_row(writer: Writer) -> Math:
    return summed(_J) + (indexed("w", _J) + boxes.BESIDE if _is_weighted(writer) else ())


def _impurity(writer: Writer) -> Iterator[Equation]:
    """The impurity's formula, after those that it uses. For one that is not here, the wording of
    its criterion says what it measures."""
    names, each, count = writer.names, _each_row(writer), size(writer.names.rows())
    squares = each + squared((Brackets(_Y + MINUS + names.of(Quantity.MEAN)),))
    divisor = count + MINUS + _ONE if writer.rules.variance == "sample" else count
    per_row = over(_ONE, count) + boxes.BESIDE
    formulas = {
        Quantity.MEAN: per_row + each + _Y,
        Quantity.ENTROPY: NEGATIVE + summed(_K) + _times_log(_SHARE, _SHARE, writer.options.base),
        Quantity.GINI: _ONE + MINUS + summed(_K) + squared(_SHARE),
        Quantity.ERROR: (*_ONE, *MINUS, Scripts(boxes.word("max"), _K), *_SPACE, *_SHARE),
        Quantity.SQUARED_ERROR: squares,
        Quantity.MSE: per_row + squares,
        Quantity.VARIANCE: over(_ONE, divisor) + boxes.BESIDE + squares,
        Quantity.SD: (Radical(names.of(Quantity.VARIANCE)),),
        Quantity.MAE: per_row + each + size(_Y + MINUS + names.of(Quantity.MEDIAN)),
    }
    impurity = writer.criterion.impurity_name
    leaf = None if names.shrunk else writer.leaf_quantity
    for quantity in (leaf, _ROOT_OF.get(impurity), impurity):
        if quantity in formulas:
            yield defined(names.of(quantity), formulas[quantity])


def from_sums(writer: Writer) -> Math:
    """The sum of squared deviations as it is worked out for many rows."""
    each, names = _each_row(writer), writer.names
    squares = each + squared((Brackets(_Y + MINUS + names.of(Quantity.MEAN)),))
    correction = over(squared((Brackets(each + _Y),)), size(names.rows()))
    return squares + boxes.EQUALS + each + squared(_Y) + MINUS + correction


def _is_weighted(writer: Writer) -> bool:
    shared = writer.rules.gap_rows == "share" and writer.has_missing
    return shared or writer.steps.tree.sample.root_weights is not None


def definitions(writer: Writer, missing: bool) -> Iterator[Equation]:
    names, rules, criterion = writer.names, writer.rules, writer.criterion
    base = writer.options.base
    impurity, index, decrease = criterion.quantities()
    branch = names.any_branch
    # With missing values, a split is scored on the known rows, and only then scaled.
    scored = replace(names, known=missing)
    part = () if criterion.is_sum else _part(scored) + boxes.BESIDE
    yield from _impurity(writer)
    yield defined(scored.of(index), summed(branch), part, scored.of(impurity, branch=branch))
    yield defined(scored.of(decrease), scored.of(impurity), MINUS, scored.of(index))
    if missing and criterion.is_sum:
        yield defined(names.of(decrease), scored.of(decrease))
    elif missing:
        rho, scaled = names.of(Quantity.RHO), index if criterion.scales_index else decrease
        yield defined(rho, (Stacked(size(scored.rows()), size(names.rows())),))
        yield defined(names.of(scaled), rho, TIMES, scored.of(scaled))
    gain = names.of(Quantity.GAIN)
    if rules.mdl_correction and any(isinstance(c, Continuous) for c in writer.table.attributes):
        penalty = _times_log(over(_ONE, size(names.rows())), boxes.variable("n"), base)
        yield defined(with_correction(gain), gain, MINUS, penalty)
    if criterion.is_ratio:
        information = names.of(Quantity.SPLIT_INFO)
        part = _part(scored if rules.split_info == "known" else names)
        yield defined(information, NEGATIVE, summed(branch), _times_log(part, part, base))
        yield defined(names.of(Quantity.GAIN_RATIO), (Stacked(gain, information),))
