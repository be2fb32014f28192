"""The terms that workings are made of.

A `Working` is a formula node whose definition holds further workings, down to the counts. It can
be shown to any depth, and evaluating it at any depth gives its exact value.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from verify.exact import Rational, decimal_places, decimal_text, exact, fraction_text
from verify.formulas.syntax import Expr, Negation, Number, Part, Power, Product, Quotient, Sum
from verify.trees.quantities import Quantity
from verify.trees.statistics import Counts


@dataclass(frozen=True, eq=False)
class Working(Part):
    quantity: Quantity
    branch: int | None = None
    """The branch of the enclosing split that this is about."""
    label: int | None = None
    """The class, for a class share or an expected count."""
    known_only: bool = False
    """It is about the rows that have a value (D̃), of a split where some have none."""
    attribute: str | None = None
    """The attribute, for a measure of a split."""
    corrected: bool = False
    """It is a gain less the MDL correction, or a ratio made of that."""


def weight_formula(weight: Rational) -> Expr:
    """A weight as a teacher writes it: 5, 1/3 or 4+2/3."""
    whole, part = divmod(weight, 1)
    if not part:
        return Number(fraction_text(whole), Fraction(whole))
    fraction = Quotient(weight_formula(part.numerator), weight_formula(part.denominator))
    return Sum((weight_formula(whole), fraction)) if whole else fraction


def value_formula(value: Rational) -> Expr:
    """A measurement: exact although it is written as a decimal, or a fraction if it has none."""
    size = abs(Fraction(value))
    written: Expr = Number(decimal_text(size), size)
    if decimal_places(size) is None:
        written = Quotient(weight_formula(size.numerator), weight_formula(size.denominator))
    return Negation(written) if value < 0 else written


def share(
    part: Rational,
    whole: Rational,
    quantity: Quantity,
    branch: int | None = None,
    label: int | None = None,
) -> Working:
    """part/whole, unreduced so that the counts show."""
    formula = Quotient(weight_formula(part), weight_formula(whole))
    return Working(formula, exact(Fraction(part, whole)), quantity, branch, label)


def shares(weights: Counts, quantity: Quantity) -> list[Working]:
    """Of each class or of each branch; none where nothing has weight."""
    whole, of_class = sum(weights), quantity is Quantity.CLASS_SHARE
    return [
        share(weight, whole, quantity, *((None, index) if of_class else (index, None)))
        for index, weight in enumerate(weights if whole else ())
    ]


def added(terms: Iterable[Expr]) -> Expr:
    listed = tuple(terms)
    return Sum(listed) if len(listed) > 1 else listed[0] if listed else weight_formula(0)


def less(term: Expr, taken: Expr) -> Expr:
    return Sum((term, Negation(taken)))


def squared(term: Expr) -> Expr:
    return Power(term, weight_formula(2))


def weighted(weight: Rational, term: Expr) -> Expr:
    return term if weight == 1 else Product((weight_formula(weight), term))
