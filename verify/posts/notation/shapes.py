"""What a working looks like, and roughly what it comes to.

The floats here only help to choose a reading. Verdicts are the checker's, and exact.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from verify.formulas.syntax import (
    Base,
    Expr,
    Impurity,
    Log,
    Name,
    Negation,
    Number,
    Power,
    Product,
    Quotient,
    Sum,
)

_COMMON_VALUES = (0.91829583, 0.81127812, 0.97095059, 0.72192809, 4 / 9, 0.375, 0.48, 0.32)
"""The impurities of five rows or fewer, which turn up in every table."""


class Shape(Enum):
    ENTROPY = auto()
    GINI = auto()
    PURITY = auto()
    """A sum of squares, which some authors call Gini."""
    AVERAGE = auto()
    """Impurities, each with a weight."""
    DIFFERENCE = auto()
    RATIO = auto()


@dataclass(frozen=True)
class Estimate:
    value: float
    slack: float
    """How far the printed decimals may have moved it."""
    digits: int
    """How many digits could agree with a true value; few agree by chance."""
    places: int = 0
    """The decimals printed, unless it is 0, 0.5 or 1."""

    def fits(self, value: float, *, strictly: bool = False) -> bool:
        return abs(self.value - value) <= max(self.slack / (2 if strictly else 1), 1e-9)


@dataclass(frozen=True)
class Outline:
    """What a chain shows of its subject."""

    shape: Shape | None
    result: Estimate | None
    """The last step, if it is a plain number."""
    working: tuple[Estimate, ...]
    total: int | None
    """How many rows its fractions or counts are out of."""
    minuend: Estimate | None
    """What a difference starts from: the node's own impurity."""


def outline_of(steps: Sequence[Expr], base: Base = 2) -> Outline:
    numeric = [step for step in steps if is_numeric(step)]
    result = numeric.pop() if numeric and _is_result(numeric[-1]) else None
    worked = sorted((s for s in steps if not is_figure(s)), key=_has_unknown_shares)
    shape = next(filter(None, map(_shape, worked)), None)
    first = next((step for step in numeric if _shape(step) is Shape.DIFFERENCE), None)
    return Outline(
        shape,
        _estimate(result, base) if result else None,
        tuple(filter(None, (_estimate(step, base) for step in numeric))),
        next(filter(None, map(_total, steps)), None),
        _estimate(first.terms[0], base) if isinstance(first, Sum) else None,
    )


def _has_unknown_shares(step: Expr) -> bool:
    """`1 - p₁² - p₂²` looks like any difference until its numbers are put in."""
    return any(isinstance(node, Name) and node.text[:1] in ("p", "P") for node in step.walk())


def is_numeric(step: Expr) -> bool:
    return not any(isinstance(node, Name) for node in step.walk())


def is_figure(step: Expr) -> bool:
    return isinstance(step.operand if isinstance(step, Negation) else step, Number)


def _is_result(step: Expr) -> bool:
    is_fraction = isinstance(step, Quotient) and all(
        isinstance(part, Number) and not part.places for part in step.children()
    )
    return is_fraction or is_figure(step)


def is_coherent(working: Expr) -> bool:
    """Whether its shares or weights add up to one. If not, the slip is in the working itself."""
    shape = _shape(working)
    terms = [term for _, term in terms_of(working)][shape in (Shape.GINI, Shape.DIFFERENCE) :]
    shares = [[roughly(n) for n in term.walk() if _is_result(n) and n.children()] for term in terms]
    if shape is Shape.ENTROPY and any(len(set(map(abs, own))) > 1 for own in shares):
        return False
    return not all(shares) or abs(sum(abs(own[0]) for own in shares) - 1) < 1e-9


def roughly(expr: Expr, base: Base = 2) -> float:
    """NaN where it has no value."""
    try:
        return _value(expr, math.e if base == "e" else base)
    except (ArithmeticError, ValueError):
        return math.nan


def impurity(measure: str, counts: Sequence[float]) -> float:
    """Entropy in bits, Gini or error."""
    total = sum(counts)
    shares = [count / total for count in counts if count > 0]
    if not shares:
        return 0.0
    if measure == "entropy":
        return -sum(share * math.log2(share) for share in shares)
    return 1 - (sum(share**2 for share in shares) if measure == "gini" else max(shares))


def average_impurity(measure: str, groups: Sequence[Sequence[float]]) -> float:
    total = sum(map(sum, groups))
    return sum(sum(group) * impurity(measure, group) for group in groups) / total if total else 0.0


def _value(expr: Expr, base: float) -> float:
    values = [_value(child, base) for child in expr.children()]
    match expr:
        case Number():
            return float(expr.value)
        case Negation():
            return -values[0]
        case Sum():
            return sum(values)
        case Product():
            return 0.0 if 0 in values else math.prod(values)
        case Quotient():
            return values[0] / values[1]
        case Power():
            return math.pow(*values)
        case Log() if values[0] > 0:
            return math.log(values[0], math.e if expr.base == "e" else expr.base or base)
        case Impurity():
            rest = iter(values)
            return average_impurity(expr.measure, [[next(rest) for _ in g] for g in expr.groups])
    return math.nan


def _estimate(step: Expr, base: Base) -> Estimate | None:
    value = roughly(step, base)
    if not math.isfinite(value):
        return None
    places = [node.places for node in step.walk() if isinstance(node, Number) and node.places]
    is_round = abs(value * 2 - round(value * 2)) < 1e-9
    if not places:
        return Estimate(value, 1e-9, 1 if is_round else 2 if _is_result(step) else 4)
    # `1.0` and `0.5` among longer decimals are exact.
    digits = max(places) if is_figure(step) else min([n for n in places if n > 1] or places)
    slack = max(10.0**-digits * (1.0 if digits < 3 else 2.0), 1e-9)
    if is_round:
        return Estimate(value, 0.004 if digits < 3 else slack, 1)
    if digits == 1 and any(isinstance(node, Log | Power) for node in step.walk()):
        digits, slack = 3, 0.002  # Shares such as 0.3 and 0.7 are exact too.
    printed = digits
    if abs(value) < 10.0 ** (1 - digits) or any(abs(value - v) < slack for v in _COMMON_VALUES):
        digits = min(digits, 2)
    return Estimate(value, slack, digits, printed)


def terms_of(expr: Expr) -> Iterator[tuple[bool, Expr]]:
    """The terms through all brackets, each with whether it is subtracted."""
    pending = [(False, expr)]
    while pending:
        negated, node = pending.pop()
        if isinstance(node, Negation):
            pending.append((not negated, node.operand))
        elif isinstance(node, Sum):
            pending += [(negated, term) for term in reversed(node.terms)]
        else:
            yield negated, node


def _is_log_term(term: Expr) -> bool:
    while isinstance(term, Quotient):
        term = term.top
    factors = term.factors if isinstance(term, Product) else (term,)
    return any(isinstance(f.operand if isinstance(f, Negation) else f, Log) for f in factors)


def _has_whole_log(term: Expr) -> bool:
    arguments = (node.argument for node in term.walk() if isinstance(node, Log))
    return any(isinstance(argument, Number) and argument.value > 1 for argument in arguments)


def _is_square(term: Expr) -> bool:
    if isinstance(term, Product) and len(term.factors) == 2:
        first, second = term.factors
        return type(first) is type(second) and roughly(first) == roughly(second)
    return isinstance(term, Power)


def _shape(step: Expr) -> Shape | None:
    if isinstance(step, Impurity):
        single = Shape.GINI if step.measure == "gini" else Shape.ENTROPY
        return Shape.AVERAGE if len(step.groups) > 1 else single
    if isinstance(step, Quotient):
        return Shape.RATIO if is_numeric(step) and _total(step) is None else None
    (negated, first), *others = terms_of(step)
    if not others or any(isinstance(n, Name) and "∑" in n.text for n in step.walk()):
        return None
    if any(_is_log_term(term) and _has_whole_log(term) for _, term in ((negated, first), *others)):
        return None  # A closed form, such as log 5 - 3/5 log 3 - 2/5, shows nothing.
    if _is_log_term(first) and all(_is_log_term(term) or is_figure(term) for _, term in others):
        # -∑ p(x, y) log p(y | x) is a conditional entropy: its arguments add up to 2 or more.
        shares = [roughly(node.argument) for node in step.walk() if isinstance(node, Log)]
        is_joint = len(shares) > 2 and max(shares) <= 1 and sum(shares) > 1.9
        return Shape.AVERAGE if is_joint else Shape.ENTROPY
    if all(not minus and _is_square(term) for minus, term in ((negated, first), *others)):
        return Shape.PURITY
    if not negated and all(minus for minus, _ in others):
        is_gini = roughly(first) == 1 and all(_is_square(term) for _, term in others)
        return Shape.GINI if is_gini else Shape.DIFFERENCE
    terms = [first, *(term for _, term in others)]
    is_weighted = any(isinstance(term, Product) and not _is_log_term(term) for term in terms)
    is_positive = not any(roughly(f) < 0 for term in terms for f in term.children())
    is_added = not negated and not any(minus for minus, _ in others)
    return Shape.AVERAGE if is_weighted and is_positive and is_added else None


def _total(step: Expr) -> int | None:
    totals = []
    for node in step.walk():
        if isinstance(node, Impurity):
            totals.append(sum(map(roughly, node.children())))
        elif isinstance(node, Quotient) and isinstance(node.bottom, Number):
            totals.append(float(node.bottom.value) if node.bottom.places is None else 0)
    largest = max(totals, default=0)
    return int(largest) if 1 < largest < 1e9 and largest == int(largest) else None


def is_worked(steps: Sequence[Expr]) -> bool:
    """Whether a chain with no known name holds arithmetic that is worth checking.

    Sums of whole numbers are left out: they are as often dates, ranges or code.
    """
    numeric = [step for step in steps if is_numeric(step)]
    return (
        len(numeric) > 1
        and not all(map(is_figure, numeric))
        and any(
            isinstance(node, Quotient | Log | Impurity)
            or (isinstance(node, Number) and node.places)
            for step in numeric
            for node in step.walk()
        )
    )
