"""A working's exact value as a formula: a fraction, or a sum of logarithms of small primes."""

from fractions import Fraction

from verify.exact import Exact, Rational, log, log_terms, root_terms
from verify.formulas.evaluation import value_of
from verify.formulas.shapes import logarithms
from verify.formulas.syntax import Base, Expr, Log, Negation, Product, Quotient, Sum
from verify.trees.quantities import Quantity
from verify.trees.terms import Working, weight_formula

MAX_DENOMINATOR = 9999
MAX_NUMERATOR = 10**9
"""A longer fraction is of no use to a reader, and is shown as a decimal."""
MAX_SHOWN_LOGS = 7


def is_short(value: Rational) -> bool:
    return abs(value.numerator) <= MAX_NUMERATOR and value.denominator <= MAX_DENOMINATOR


def fraction_formula(value: Rational) -> Expr:
    size = weight_formula(abs(value.numerator))
    if value.denominator > 1:
        size = Quotient(size, weight_formula(value.denominator))
    return Negation(size) if value < 0 else size


def closed_form(working: Working) -> Expr | None:
    """None where it is too long to be of use to a reader."""
    if (fraction := working.value.as_fraction()) is not None:
        return fraction_formula(fraction) if is_short(fraction) else None
    if working.quantity in (Quantity.GAIN_RATIO, Quantity.CV):
        return None  # its two halves have their own, and nothing cancels
    if root_terms(working.value):
        return None  # the working is its exact form already
    bases = {node.base or 2 for node in logarithms(working)}
    base: Base = bases.pop() if bases else 2
    bits = working.value if base == 2 else value_of(working, _in_bits)
    if (found := log_terms(bits)) is None:
        return None
    constant, logs = found
    if base != 2:
        constant, logs = Fraction(0), [(constant, 2), *logs]
    numbers = [constant, *(number for term in logs for number in term)]
    if len(logs) > MAX_SHOWN_LOGS or not all(map(is_short, numbers)):
        return None
    signed = [(c < 0, _times_log(abs(c), n, base)) for c, n in reversed(logs) if c]
    signed += [(constant < 0, fraction_formula(abs(constant)))] if constant else []
    terms = [
        Negation(term) if minus else term for minus, term in sorted(signed, key=lambda t: t[0])
    ]
    return Sum(tuple(terms)) if len(terms) > 1 else terms[0]


def _in_bits(node: Expr) -> Exact | None:
    if isinstance(node, Log) and (argument := value_of(node.argument).as_fraction()):
        return log(argument)
    return None


def _times_log(coefficient: Fraction, number: int, base: Base) -> Expr:
    logarithm = Log(weight_formula(number), base)
    return logarithm if coefficient == 1 else Product((fraction_formula(coefficient), logarithm))
