"""A working as a chain `name = formula ≈ figures ≈ result` that never looks false.

`=` joins two steps only if both are the exact value. Rounded terms get as many places as it takes
for a reader who redoes the sum to reach the printed result.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields, replace
from decimal import Decimal
from fractions import Fraction
from math import lcm
from typing import Any

from verify.exact import Exact, exact
from verify.formulas.evaluation import NoValueError, value_of
from verify.formulas.shapes import logarithms
from verify.formulas.syntax import Expr, Log, Negation, Number, Quotient, Root
from verify.reports.formulas import boxes
from verify.reports.formulas.boxes import Math
from verify.reports.formulas.closed_forms import (
    MAX_DENOMINATOR,
    closed_form,
    fraction_formula,
    is_short,
)
from verify.reports.formulas.layout import Symbol, formula
from verify.reports.formulas.names import Names
from verify.trees.criteria import MEASURED_BY
from verify.trees.quantities import (
    IMPURITIES,
    REGRESSION_NODE_MEASURES,
    REGRESSION_SPLIT_MEASURES,
    Quantity,
)
from verify.trees.terms import Working, value_formula, weight_formula

MAX_GUARD_PLACES = 8
"""Most extra places for a rounded term. If they do not suffice, the step is left out."""
_SHARES = (Quantity.CLASS_SHARE, Quantity.BRANCH_SHARE, Quantity.RHO)
_INDICES = {criterion.index_name for criterion in MEASURED_BY.values()}
_UNNAMED = (Quantity.MEAN, Quantity.MEDIAN, Quantity.RESIDUAL, Quantity.EXPECTED_COUNT)
"""They stand in every term of a sum, where a step with their names would only take room."""
_MEASUREMENTS = {
    *REGRESSION_NODE_MEASURES,
    *REGRESSION_SPLIT_MEASURES,
    Quantity.RESIDUAL,
    Quantity.LOSS,
}
"""Read as decimals, not as fractions."""
MAX_TERM_LENGTH = 40


@dataclass(frozen=True)
class Equation:
    name: Math
    steps: tuple[tuple[Math, Math], ...]
    """Each step with the relation before it: `boxes.EQUALS` or `boxes.ABOUT`."""
    closed: Math = ()
    """The exact form, where it is short but could not follow a rounded step."""
    corrected: Decimal | None = None
    """The correctly rounded value, where carrying rounded terms ended on another."""

    def shortened(self) -> "Equation":
        """Only the name and the result."""
        return replace(self, steps=self.steps[-1:], closed=())

    @property
    def math(self) -> Math:
        """The whole chain on one line."""
        return self.name + tuple(box for relation, step in self.steps for box in relation + step)


def _replaced(expr: Expr, swap: Callable[[Any], Expr], kind: type[Expr] = Working) -> Expr:
    """`expr` with each outermost node of one kind swapped."""
    if isinstance(expr, kind):
        return swap(expr)
    changes: dict[str, object] = {}
    for part in fields(expr):
        child = getattr(expr, part.name)
        if isinstance(child, Expr):
            changes[part.name] = _replaced(child, swap, kind)
        elif part.name in ("terms", "factors"):
            changes[part.name] = tuple(_replaced(item, swap, kind) for item in child)
    return replace(expr, **changes)  # type: ignore[arg-type]


def _shows_counts(part: Working) -> bool:
    return part.quantity in _SHARES and all(map(is_short, _counts(part)))


def _counts(share: Working) -> list[Fraction]:
    return [value_of(side).as_fraction() or Fraction(0) for side in share.definition.children()]


def _opened(working: Working, names: Names) -> Expr:
    """The definition, with the weighted sum inside a gain written out, as most books do."""

    def opened(part: Working) -> Expr:
        named = names.notation == "lihang" and part.quantity is Quantity.CONDITIONAL_ENTROPY
        inline = part.quantity in _INDICES and not (named or part.known_only)
        return part.definition if inline else part

    if variance := variance_in(working):
        return Root(variance)
    return _replaced(working.definition, opened)


def variance_in(working: Working) -> Working | None:
    """What a standard deviation is the root of."""
    if not isinstance(root := working.definition, Root):
        return None
    square = working.value * working.value
    return replace(working, definition=root.radicand, value=square, quantity=Quantity.VARIANCE)


def with_variances(workings: Iterable[Working]) -> list[Working]:
    """Each standard deviation after its variance, unless that is 0."""
    return [
        part for whole in workings for part in (whole.value and variance_in(whole), whole) if part
    ]


def _outermost(expr: Expr) -> list[Working]:
    found: list[Working] = []

    def note(part: Working) -> Expr:
        found.append(part)
        return part

    _replaced(expr, note)
    return found


def terms_of(working: Working, names: Names) -> list[Working]:
    """The quantities that the chain of `working` mentions by name."""
    return [p for p in _outermost(_opened(working, names)) if p.quantity not in _SHARES[:2]]


def by_name(expr: Expr, names: Names) -> Expr:
    """`expr` with its workings named. A class's or branch's share shows its counts."""

    def named(part: Working) -> Expr:
        if part.quantity in _SHARES[:2] and _shows_counts(part):
            return part.definition
        return Symbol("", names.of_working(part))

    return _replaced(expr, named)


def by_value(expr: Expr, places: int = 3, decimals: bool = False) -> Expr:
    """`expr` with its workings as figures: short fractions exactly, the others rounded."""
    return _replaced(expr, lambda part: _figure(part, places, decimals))


def _cleared(part: Working) -> Expr | None:
    """A share as a quotient of whole numbers: 6/14 stays, and (1+1/3)/(4+2/3) becomes 4/14."""
    if not _shows_counts(part):
        return None
    top, bottom = _counts(part)
    scale = lcm(top.denominator, bottom.denominator)
    if scale > 1 and bottom * scale > MAX_DENOMINATOR:
        return None
    return Quotient(weight_formula(top * scale), weight_formula(bottom * scale))


def _figure(part: Working, places: int, decimals: bool = False) -> Expr:
    if cleared := _cleared(part):
        return cleared
    fraction = part.value.as_fraction()
    if decimals or part.quantity in _MEASUREMENTS:
        if fraction is not None and part.value == part.value.round(places):
            return value_formula(fraction)
    elif fraction is not None and is_short(fraction):
        return fraction_formula(fraction)
    return rounded(part.value, places)


def rounded(value: Exact, places: int) -> Expr:
    """The decimal at `places`, or a whole number that is the exact value."""
    decimal = value.round(places)
    if value == (whole := int(decimal)):
        return fraction_formula(Fraction(whole))
    return decimal_formula(decimal, places)


def decimal_formula(decimal: Decimal, places: int) -> Expr:
    size = decimal.copy_abs()
    number = Number(f"{size:f}", Fraction(size), places)
    return Negation(number) if decimal < 0 else number


def _carried(expr: Expr, places: int) -> Expr:
    def figure(part: Working) -> Expr:
        return _figure(part, places) if _shows_counts(part) else carried(part, places)

    return _replaced(expr, figure)


def carried(working: Working, places: int) -> Expr:
    """The figure that a book reaches, which rounds each entropy or gain and goes on with that."""
    terms = terms_of(working, Names())
    try:
        value = value_of(_carried(_opened(working, Names()), places)) if terms else working.value
    except NoValueError:  # a divisor was rounded to 0
        value = working.value
    if value == working.value:
        return rounded(value, places)
    return decimal_formula(value.round(places), places)


def _figures(body: Expr, result: Expr, places: int, carry: bool, decimals: bool) -> Expr | None:
    """`body` in figures that lead to `result`."""

    def attempts() -> Iterator[Expr]:
        if carry:
            yield _carried(body, places)
        for extra in range(MAX_GUARD_PLACES + 1):
            yield by_value(body, places + extra, decimals)

    return first_to_give(result, attempts(), places)


def _logs_evaluated(figures: Expr, result: Expr, places: int) -> Expr | None:
    logs = logarithms(figures)
    if not logs or not all(value_of(log.argument) for log in logs):
        return None

    def attempt(digits: int) -> Expr:
        return _replaced(figures, lambda log: rounded(value_of(log), digits), Log)

    return first_to_give(result, map(attempt, range(places, places + MAX_GUARD_PLACES)), places)


def first_to_give(result: Expr, attempts: Iterable[Expr], places: int) -> Expr | None:
    """The first formula whose figures, taken as printed, round to `result`."""
    for attempt in attempts:
        try:
            if exact(value_of(attempt).round(places)) == value_of(result):
                return attempt
        except NoValueError:
            continue
    return None


def chain(
    working: Working,
    names: Names | None = None,
    places: int = 3,
    *,
    carry: bool = False,
    named: bool = True,
    closed: bool = True,
    logs: bool = False,
    decimals: bool = False,
) -> Equation:
    """The steps from a quantity's name to its decimal.

    `named` and `closed` ask for the formula in names and for the exact form. With `carry`, terms
    are rounded to `places` and the result follows from them, as in the books. `logs` adds to an
    entropy a step that gives each logarithm's value, and `decimals` writes no term as a fraction.
    """
    names = names or Names()
    name = names.of_working(working)
    names = replace(names, known=names.known or working.known_only)
    body, value = _opened(working, names), working.value
    result = carried(working, places) if carry else rounded(value, places)
    steps: list[tuple[Expr, bool]] = []
    parts = _outermost(body)
    readable = all(_shows_counts(part) for part in parts if part.quantity in _SHARES[:2])
    named &= working.quantity is Quantity.CV or not any(p.quantity in _UNNAMED for p in parts)
    if named and parts and readable:
        steps.append((by_name(body, names), True))
    # A pure node's 0 is plain from its counts.
    is_plain = bool(steps) and working.quantity in IMPURITIES and not value
    # A share's own counts may be too long to print; then only its value is given.
    too_long = working.quantity in _SHARES and not parts and not _shows_counts(working)
    figures = None if too_long or is_plain else _figures(body, result, places, carry, decimals)
    if figures and _has_long_term(figures, places):
        figures = None
    if figures:
        steps.append((figures, _is_exact(figures) and value_of(figures) == value))
    if logs and figures and (evaluated := _logs_evaluated(figures, result, places)):
        steps.append((evaluated, _is_exact(evaluated) and steps[-1][1]))
    ends_exactly = value_of(result) == value
    if decimals or working.quantity in _MEASUREMENTS:  # 7307/1000 says no more than 7.307
        closed &= value != value.round(places + MAX_GUARD_PLACES)
    exact_form = closed_form(working) if closed else None
    if exact_form and all(is_exact for _, is_exact in steps):
        steps.append((exact_form, True))
        exact_form = None
    steps.append((result, ends_exactly))
    correct = value.round(places)
    return Equation(
        name,
        _related(steps),
        formula(exact_form) if exact_form else (),
        None if value_of(result) == correct else correct,
    )


def _has_long_term(figures: Expr, places: int) -> bool:
    """As the weight of a row that was shared out many times can be."""
    numbers = (node for node in figures.walk() if isinstance(node, Number))
    return any(len(number.text) > MAX_TERM_LENGTH + places for number in numbers)


def _is_exact(figures: Expr) -> bool:
    return not any(isinstance(node, Number) and node.places is not None for node in figures.walk())


def _related(steps: list[tuple[Expr, bool]]) -> tuple[tuple[Math, Math], ...]:
    related: list[tuple[Math, Math]] = []
    all_exact = True
    for expr, is_exact in steps:
        math = formula(expr)
        if not related or math != related[-1][1]:
            all_exact &= is_exact
            related.append((boxes.EQUALS if all_exact else boxes.ABOUT, math))
    return tuple(related)
