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
    number,
)
from verify.reports.formulas.layout import log_name
from verify.reports.formulas.names import size, with_correction
from verify.trees.quantities import Quantity

_K, _J = boxes.variable("k"), boxes.variable("j")
_SHARE: Math = (Scripts(boxes.variable("p"), _K),)
_SPACE = boxes.sign("space")


def defined(name: Math, *parts: Math) -> Equation:
    return Equation(name, ((boxes.EQUALS, boxes.joined((), parts)),))


def summed(index: Math) -> Math:
    return (Scripts(boxes.sign("Σ"), index), *_SPACE)


def _times_log(factor: Math, argument: Math, base: Base) -> Math:
    return (*factor, *boxes.BESIDE, *log_name(base), Brackets(argument, plain_only=True))


def _part(names: Names) -> Math:
    return (Stacked(size(names.rows(names.any_branch)), size(names.rows())),)


def over(top: Math, *bottom: Math) -> Math:
    return (Stacked(top, boxes.joined((), bottom)),)


def upper_confidence_limit() -> Math:
    """Of a rate f that was seen in N rows."""
    f, n, z = map(boxes.variable, "fNz")
    f2, n2, z2 = ((Scripts(base, above=number("2")),) for base in (f, n, z))
    spread = over(f, n) + MINUS + over(f2, n) + PLUS + over(z2, number("4"), n2)
    top = (*f, *PLUS, *over(z2, number("2"), n), *PLUS, *z, Radical(spread))
    return over(top, number("1"), PLUS, over(z2, n))


def zero_log(base: Base) -> Math:
    return _times_log(number("0"), number("0"), base)


def _impurity(writer: Writer) -> Iterator[Equation]:
    """Nothing for a criterion that has no formula here: its wording says what it measures."""
    names, impurity = writer.names, writer.criterion.impurity_name
    name, count, y = names.of(impurity), size(names.rows()), (Scripts(boxes.variable("y"), _J),)
    weight: Math = (Scripts(boxes.variable("w"), _J), *boxes.BESIDE) if _is_weighted(writer) else ()
    mean, each = names.of(Quantity.MEAN), summed(_J) + weight
    squares = (*each, Scripts((Brackets(y + MINUS + mean),), above=number("2")))
    if writer.is_regression and impurity is not Quantity.MAE:
        yield defined(mean, (Stacked(number("1"), count),), boxes.BESIDE, each, y)
    match impurity:
        case Quantity.ENTROPY:
            yield defined(
                name, NEGATIVE, summed(_K), _times_log(_SHARE, _SHARE, writer.options.base)
            )
        case Quantity.GINI:
            square = Scripts(boxes.variable("p"), _K, number("2"))
            yield defined(name, number("1"), MINUS, summed(_K), (square,))
        case Quantity.ERROR:
            largest = Scripts(boxes.word("max"), _K)
            yield defined(name, number("1"), MINUS, (largest,), _SPACE, _SHARE)
        case Quantity.SQUARED_ERROR:
            yield defined(name, squares)
        case Quantity.MSE:
            yield defined(name, (Stacked(number("1"), count),), boxes.BESIDE, squares)
        case Quantity.VARIANCE | Quantity.SD:
            variance = names.of(Quantity.VARIANCE)
            count += MINUS + number("1") if writer.rules.variance == "sample" else ()
            yield defined(variance, (Stacked(number("1"), count),), boxes.BESIDE, squares)
            if impurity is Quantity.SD:
                yield defined(name, (Radical(variance),))
        case Quantity.MAE:
            distance = size(y + MINUS + names.of(Quantity.MEDIAN))
            yield defined(name, (Stacked(number("1"), count),), boxes.BESIDE, each, distance)


def _is_weighted(writer: Writer) -> bool:
    shared = writer.rules.gap_rows == "share" and writer.has_missing
    return shared or writer.steps.tree.sample.root_weights is not None


def definitions(writer: Writer, missing: bool) -> Iterator[Equation]:
    names, rules, criterion, base = (
        writer.names,
        writer.rules,
        writer.criterion,
        writer.options.base,
    )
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
        per_row: Math = (Stacked(number("1"), size(names.rows())),)
        penalty = _times_log(per_row, boxes.variable("n"), base)
        yield defined(with_correction(gain), gain, MINUS, penalty)
    if criterion.is_ratio:
        information = names.of(Quantity.SPLIT_INFO)
        part = _part(scored if rules.split_info == "known" else names)
        yield defined(information, NEGATIVE, summed(branch), _times_log(part, part, base))
        yield defined(names.of(Quantity.GAIN_RATIO), (Stacked(gain, information),))
