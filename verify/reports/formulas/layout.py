"""Laying out a formula's syntax tree, with the brackets that its meaning needs."""

from dataclasses import dataclass
from unicodedata import normalize

from verify.formulas.syntax import (
    Base,
    Expr,
    Impurity,
    Log,
    Name,
    Negation,
    Number,
    Part,
    Power,
    Product,
    Quotient,
    Root,
    Sum,
)
from verify.reports.formulas import boxes
from verify.reports.formulas.boxes import Brackets, Math, Radical, Scripts, Stacked


@dataclass(frozen=True, eq=False)
class Symbol(Name):
    """A name of ours, already laid out."""

    math: Math


def formula(expr: Expr) -> Math:
    """Any formula. Workings are written out, unless `by_name` or `by_value` replaced them."""
    match expr := _written_out(expr):
        case Number():
            # A post's exponent may be printed raised already, as in (2/5)².
            digits = normalize("NFKC", expr.text)
            return boxes.number(digits) + (boxes.sign("%") if expr.percent else ())
        case Symbol():
            return expr.math
        case Name():
            return boxes.text(expr.text)
        case Negation():
            return boxes.NEGATIVE + _bracketed(expr.operand, Sum, Negation)
        case Sum():
            return _sum(expr)
        case Product():
            return _product(expr)
        case Quotient():
            return (Stacked(formula(expr.top), formula(expr.bottom)),)
        case Root():
            return (Radical(formula(expr.radicand)),)
        case Power():
            base = _bracketed(expr.base, Sum, Negation, Product, Quotient, Power, Log, Root)
            return (Scripts(base, above=formula(expr.exponent)),)
        case Log():
            simple = isinstance(_written_out(expr.argument), Number | Quotient)
            return (*log_name(expr.base), Brackets(formula(expr.argument), plain_only=simple))
    assert isinstance(expr, Impurity)
    groups = [boxes.joined(boxes.COMMA, map(formula, group)) for group in expr.groups]
    if len(groups) > 1:
        groups = [boxes.text("[") + group + boxes.text("]") for group in groups]
    return boxes.call(boxes.text(expr.name), *groups)


def log_name(base: Base | None) -> Math:
    if base is None or base == "e":
        return boxes.word("ln" if base else "log")
    return (Scripts(boxes.word("log"), boxes.number(str(base))),)


def _written_out(expr: Expr) -> Expr:
    while isinstance(expr, Part):
        expr = expr.definition
    return expr


def _bracketed(expr: Expr, *looser: type[Expr]) -> Math:
    return (Brackets(formula(expr)),) if isinstance(_written_out(expr), looser) else formula(expr)


def _sum(expr: Sum) -> Math:
    first, *rest = expr.terms
    math = _bracketed(first, Sum)
    for term in rest:
        if isinstance(term, Negation):
            math += boxes.MINUS + _bracketed(term.operand, Sum, Negation)
        else:
            math += boxes.PLUS + _bracketed(term, Sum, Negation)
    return math


def _product(expr: Product) -> Math:
    first, *rest = map(_written_out, expr.factors)
    math = formula(first) if _is_signed_atom(first) else _bracketed(first, Sum, Negation)
    for before, factor in zip((first, *rest), rest, strict=False):
        unwritten = isinstance(before, Number | Quotient) and isinstance(
            factor, Log | Root | Symbol
        )
        math += (boxes.BESIDE if unwritten else boxes.TIMES) + _bracketed(factor, Sum, Negation)
    return math


def _is_signed_atom(expr: Expr) -> bool:
    return isinstance(expr, Negation) and isinstance(_written_out(expr.operand), Number | Quotient)
