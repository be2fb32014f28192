"""The general formulas, in the chosen notation."""

from collections.abc import Iterator
from dataclasses import replace

from verify.data.table import Continuous
from verify.derivation.attributes import FAMILIES
from verify.formulas.syntax import Base
from verify.reports.derivation.chapter.writer import Writer
from verify.reports.formulas import Equation, Math, Names, boxes
from verify.reports.formulas.boxes import MINUS, NEGATIVE, TIMES, Brackets, Scripts, Stacked, number
from verify.reports.formulas.layout import log_name
from verify.reports.formulas.names import size, with_correction
from verify.trees.quantities import Quantity
from verify.trees.splitter import score_quantity

_K = boxes.variable("k")
_SHARE: Math = (Scripts(boxes.variable("p"), _K),)
_SPACE = boxes.sign("space")


def defined(name: Math, *parts: Math) -> Equation:
    return Equation(name, ((boxes.EQUALS, boxes.joined((), parts)),))


def _sum(index: Math) -> Math:
    return (Scripts(boxes.sign("Σ"), index), *_SPACE)


def _times_log(factor: Math, argument: Math, base: Base) -> Math:
    return (*factor, *boxes.BESIDE, *log_name(base), Brackets(argument, plain_only=True))


def _part(names: Names) -> Math:
    return (Stacked(size(names.rows(names.any_branch)), size(names.rows())),)


def zero_log(base: Base) -> Math:
    return _times_log(number("0"), number("0"), base)


def definitions(writer: Writer, missing: bool) -> Iterator[Equation]:
    names, rules, base = writer.names, writer.rules, writer.options.base
    impurity, index, decrease = FAMILIES[rules.criterion]
    branch = names.any_branch
    # With missing values, a split is scored on the known rows, and only then scaled.
    scored = replace(names, known=missing)
    part = _part(scored)
    weighted = _sum(branch) + part + boxes.BESIDE + scored.of(impurity, branch=branch)
    if impurity is Quantity.ENTROPY:
        yield defined(names.of(impurity), NEGATIVE, _sum(_K), _times_log(_SHARE, _SHARE, base))
    else:
        taken: Math = (Scripts(boxes.word("max"), _K), *_SPACE, *_SHARE)
        if impurity is Quantity.GINI:
            taken = (*_sum(_K), Scripts(boxes.variable("p"), _K, number("2")))
        yield defined(names.of(impurity), number("1"), MINUS, taken)
    yield defined(scored.of(index), weighted)
    yield defined(scored.of(decrease), scored.of(impurity), MINUS, scored.of(index))
    if missing:
        rho = names.of(Quantity.RHO)
        scaled = decrease if impurity is Quantity.ENTROPY else score_quantity(rules)
        yield defined(rho, (Stacked(size(scored.rows()), size(names.rows())),))
        yield defined(names.of(scaled), rho, TIMES, scored.of(scaled))
    gain = names.of(Quantity.GAIN)
    if rules.mdl_correction and any(isinstance(c, Continuous) for c in writer.table.attributes):
        per_row: Math = (Stacked(number("1"), size(names.rows())),)
        penalty = _times_log(per_row, boxes.variable("n"), base)
        yield defined(with_correction(gain), gain, MINUS, penalty)
    if rules.criterion == "gain-ratio":
        information = names.of(Quantity.SPLIT_INFO)
        part = _part(scored if rules.split_info == "known" else names)
        yield defined(information, NEGATIVE, _sum(branch), _times_log(part, part, base))
        yield defined(names.of(Quantity.GAIN_RATIO), (Stacked(gain, information),))
