"""What a working comes to with brackets that its author did not type."""

from collections.abc import Iterator
from dataclasses import replace

from verify.formulas.shapes import rebuilt
from verify.formulas.syntax import Expr, Log, Negation, Power, Product, Quotient, Root, Sum

_MOST_TERMS = 12
"""Each run of terms is tried, and of more runs one would give the result by chance."""


def regroupings(step: Expr) -> Iterator[Expr]:
    """`70 + 75 / 2` as a mean, `k × a + b` as k times the sum, `3^2/5` as a share's square."""
    yield rebuilt(step, _squared_whole)
    yield rebuilt(step, _log_of_quotient)
    terms = step.terms if isinstance(step, Sum) else ()
    if len(terms) > _MOST_TERMS:
        return
    for start in range(len(terms)):
        for end in range(start + 2, len(terms) + 1):
            for joined in _joined(terms[start:end]):
                yield Sum((*terms[:start], joined, *terms[end:]))


def _squared_whole(node: Expr) -> Expr:
    match node:
        case Quotient(top=Power(base=top, exponent=exponent), bottom=bottom):
            return Power(Quotient(top, bottom), exponent)
    return node


def _log_of_quotient(node: Expr) -> Expr:
    match node:
        case Quotient(top=Product(factors=(*own, Log() as log)), bottom=bottom):
            return Product((*own, replace(log, argument=Quotient(log.argument, bottom))))
    return node


def _joined(terms: tuple[Expr, ...]) -> Iterator[Expr]:
    """The first or last operation of a run, as one on the whole run."""
    first, *middle, last = terms
    match last:
        case Quotient(top=top, bottom=bottom):
            yield from _under_root(Quotient(Sum((first, *middle, top)), bottom), first)
        case Negation(operand=Quotient(top=top, bottom=bottom)):
            yield Quotient(Sum((first, *middle, Negation(top))), bottom)
        case Product(factors=(*own, Quotient(top=top, bottom=bottom))):
            yield Quotient(Sum((first, *middle, Product((*own, top)))), bottom)
        case Product(factors=(*own, factor)):
            yield Product((Sum((first, *middle, Product(tuple(own)))), factor))
    match first:
        case Quotient(top=top, bottom=bottom):
            yield Quotient(top, Sum((bottom, *middle, last)))
        case Product(factors=(*own, Quotient(top=top, bottom=bottom))):
            yield Quotient(Product((*own, top)), Sum((bottom, *middle, last)))
    match first:
        case Product(factors=(factor, *own)):
            yield Product((factor, Sum((Product(tuple(own)), *middle, last))))
    for index, term in enumerate(middle, 1):
        if isinstance(term, Quotient):
            yield Quotient(Sum((*terms[:index], term.top)), Sum((term.bottom, *terms[index + 1 :])))


def _under_root(mean: Expr, first: Expr) -> Iterator[Expr]:
    """A root sign before the first term covers them all."""
    yield mean
    if root := next((node for node in first.walk() if isinstance(node, Root)), None):
        yield Root(rebuilt(mean, lambda node: node.radicand if node is root else node))
