"""What a working looks like: an entropy, a weighted sum, a difference; and of which counts."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction
from functools import lru_cache

from verify.exact import Interval
from verify.formulas.evaluation import NoValueError, range_of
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

_MOST_BITS = 4
"""The entropy of sixteen classes."""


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
class Outline:
    """What a chain shows of its subject."""

    shape: Shape | None
    result: Expr | None
    """The last step, if it is a plain number or fraction."""
    workings: tuple[Expr, ...]
    """The steps before it that hold only numbers."""
    total: int | None
    """How many rows its fractions or counts are out of."""
    minuend: Expr | None
    """What a difference starts from: the node's own impurity."""

    @property
    def counts(self) -> tuple[int, ...]:
        """Those of the first working that shows any."""
        return tuple(map(int, next(filter(None, map(counts_in, self.workings)), ())))


def outline_of(steps: Sequence[Expr]) -> Outline:
    numeric = [step for step in steps if is_numeric(step)]
    result = numeric.pop() if numeric and is_plain(numeric[-1]) else None
    worked = sorted((s for s in steps if not is_figure(s)), key=_has_unknown_shares)
    difference = next((step for step in numeric if shape_of(step) is Shape.DIFFERENCE), None)
    return Outline(
        next(filter(None, map(shape_of, worked)), None),
        result,
        tuple(numeric),
        next(filter(None, map(_total, steps)), None),
        difference.terms[0] if isinstance(difference, Sum) else None,
    )


def _has_unknown_shares(step: Expr) -> bool:
    """`1 - p₁² - p₂²` looks like any difference until its numbers are put in."""
    return any(isinstance(node, Name) and node.text[:1] in ("p", "P") for node in step.walk())


def is_numeric(step: Expr) -> bool:
    return not any(isinstance(node, Name) for node in step.walk())


def is_figure(step: Expr) -> bool:
    return isinstance(step.operand if isinstance(step, Negation) else step, Number)


def is_plain(step: Expr) -> bool:
    """A number, or one whole number over another."""
    return is_figure(step) or (
        isinstance(step, Quotient)
        and all(isinstance(part, Number) and not part.places for part in step.children())
    )


def roughly(expr: Expr, base: Base = 2) -> float:
    """The double nearest to a tight enclosure of its face value; NaN where it has none.

    This tells parses and subjects apart. Whether a figure is right is decided exactly.
    """
    bounds = _face(expr, base)
    if bounds is not None and bounds.low <= 0 <= bounds.high:
        return 0.0  # A pure branch's entropy has no sign.
    try:
        return math.nan if bounds is None else float(bounds.low)
    except OverflowError:
        return math.nan


@lru_cache(maxsize=4096)
def _face(expr: Expr, base: Base) -> Interval | None:
    def given(node: Expr) -> Interval | None:
        if isinstance(node, Number):
            return Interval(node.value, node.value)
        return None if node is expr else _face(node, base)

    try:
        return range_of(expr, given, base)
    except NoValueError:
        return None


def rebuilt(expr: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """`change` applied to every node, from the leaves up. What it leaves alone is not copied."""
    parts = [] if isinstance(expr, Part) else [rebuilt(c, change) for c in expr.children()]
    if all(new is old for new, old in zip(parts, expr.children(), strict=False)):
        return change(expr)
    match expr:
        case Negation():
            expr = replace(expr, operand=parts[0])
        case Sum():
            expr = replace(expr, terms=tuple(parts))
        case Product():
            expr = replace(expr, factors=tuple(parts))
        case Quotient():
            expr = replace(expr, top=parts[0], bottom=parts[1])
        case Power():
            expr = replace(expr, base=parts[0], exponent=parts[1])
        case Log():
            expr = replace(expr, argument=parts[0])
        case Root():
            expr = replace(expr, radicand=parts[0])
        case Impurity():
            rest = iter(parts)
            expr = replace(expr, groups=tuple(tuple(next(rest) for _ in g) for g in expr.groups))
    return change(expr)


def substituted(expr: Expr, changes: Mapping[Expr, Expr]) -> Expr:
    return rebuilt(expr, lambda node: changes.get(node, node))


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


def unsigned(expr: Expr) -> Expr:
    while isinstance(expr, Negation):
        expr = expr.operand
    return expr


def logarithms(*steps: Expr) -> list[Log]:
    return [node for step in steps for node in step.walk() if isinstance(node, Log)]


def log_in(term: Expr) -> Log | None:
    """The logarithm of a term p·log p."""
    while isinstance(term, Quotient):
        term = term.top
    factors = map(unsigned, term.factors if isinstance(term, Product) else (term,))
    return next((factor for factor in factors if isinstance(factor, Log)), None)


def share_in(term: Expr) -> Expr | None:
    """The p of p·log p or p², or the weight of a branch's impurity."""
    if isinstance(term, Power):
        base = unsigned(term.base)
        is_count = isinstance(base, Number) and not base.places and base.value > 1
        return None if is_count else base
    if not isinstance(term, Product) or len(term.factors) != 2:
        return None
    factors = [f for f in map(unsigned, term.factors) if isinstance(f, Number | Quotient)]
    if any(_is_whole(factor) and roughly(factor) > _MOST_BITS for factor in factors):
        return None  # It counts rows, and the other factor is their rate.
    fractions = [factor for factor in factors if isinstance(factor, Quotient)]
    return next((f for f in (*fractions, *factors) if 0 <= roughly(f) <= 1), None)


def shares_of(step: Expr) -> list[Expr]:
    """The class shares of an impurity, or the weights of an average, alone or in a gain."""
    shape = shape_of(step)
    terms = [term for _, term in terms_of(step)][shape in (Shape.GINI, Shape.DIFFERENCE) :]
    shares = [share_in(term) for term in terms if not is_figure(term)] if shape else []
    return list(filter(None, shares)) if all(shares) else []


def counts_in(step: Expr) -> tuple[Fraction, ...]:
    """The 2 and 3 of 2/5 and 3/5, where its shares have one denominator and add up to one."""
    if isinstance(step, Impurity):
        return tuple(Fraction(sum(map(roughly, g))) for g in _whole_groups(step))
    fractions = [s for s in shares_of(step) if isinstance(s, Quotient) and is_plain(s)]
    tops = tuple(Fraction(roughly(share.top)) for share in fractions)
    return tops if {roughly(share.bottom) for share in fractions} == {sum(tops)} else ()


def _whole_groups(call: Impurity) -> Sequence[Sequence[Expr]]:
    if not all(isinstance(count, Number) and not count.places for count in call.children()):
        return ()
    return call.groups if call.groups[1:] else [(count,) for count in call.groups[0]]


def _has_whole_log(term: Expr) -> bool:
    log = log_in(term)
    return log is not None and isinstance(log.argument, Number) and log.argument.value > 1


def is_square(term: Expr) -> bool:
    if isinstance(term, Product) and len(term.factors) == 2:
        first, second = term.factors
        return type(first) is type(second) and roughly(first) == roughly(second)
    return isinstance(term, Power)


def _are_squared(terms: Sequence[Expr]) -> bool:
    """The 0.36 and 0.16 of shares that add up to one."""
    roots = [math.sqrt(abs(roughly(term))) for term in terms if is_plain(term)]
    return len(roots) == len(terms) > 1 and round(sum(roots), 2) == 1


def _is_twice_p_q(term: Expr) -> bool:
    if not isinstance(term, Product) or len(term.factors) != 3:
        return False
    two, *shares = map(roughly, term.factors)
    return two == 2 and round(sum(shares), 2) == 1


@lru_cache(maxsize=1024)
def shape_of(step: Expr) -> Shape | None:
    if isinstance(step, Impurity):
        single = Shape.GINI if step.measure == "gini" else Shape.ENTROPY
        return Shape.AVERAGE if len(step.groups) > 1 else single
    if isinstance(step, Quotient) and _sized_terms(step):
        return Shape.AVERAGE
    if isinstance(step, Quotient):
        return Shape.RATIO if is_numeric(step) and _total(step) is None else None
    signed = list(terms_of(step))
    (negated, first), *others = signed
    terms = [term for _, term in signed]
    if not others and _is_twice_p_q(first):
        return Shape.GINI
    if not others or any(isinstance(n, Name) and "∑" in n.text for n in step.walk()):
        return None
    if any(map(_has_whole_log, terms)):
        return None  # A closed form, such as log 5 - 3/5 log 3 - 2/5, shows nothing.
    if log_in(first) and all(log_in(term) or is_figure(term) for term in terms):
        # -∑ p(x, y) log p(y | x) is a conditional entropy: its arguments add up to 2 or more.
        shares = [roughly(log.argument) for log in logarithms(step)]
        is_joint = len(shares) > 2 and max(shares) <= 1 and round(sum(shares), 1) >= 2
        return Shape.AVERAGE if is_joint else Shape.ENTROPY
    is_added = not any(minus for minus, _ in signed)
    if is_added and all(
        is_square(term) and 0 <= roughly(share_in(term) or term) <= 1 for term in terms
    ):
        return Shape.PURITY
    if not negated and all(minus for minus, _ in others):
        is_gini = roughly(first) == 1 and (
            all(map(is_square, terms[1:])) or _are_squared(terms[1:])
        )
        return Shape.GINI if is_gini else Shape.DIFFERENCE
    is_weighted = any(isinstance(term, Product) and not log_in(term) for term in terms)
    is_positive = not any(roughly(f) < 0 for term in terms for f in term.children())
    return Shape.AVERAGE if is_weighted and is_positive and is_added else None


def _sized_terms(step: Expr) -> list[tuple[Fraction, Expr]]:
    """Each size and impurity of `(6 × 0.65 + 4 × 0.81) / 10`, if the sizes make up the whole."""
    if not (isinstance(step, Quotient) and isinstance(step.top, Sum) and _is_whole(step.bottom)):
        return []
    found: list[tuple[Fraction, Expr]] = []
    for term in step.top.terms:
        factors = term.factors if isinstance(term, Product) else ()
        size = next(filter(_is_whole, factors), None)
        if size is None or len(factors) != 2 or log_in(term):
            return []
        found += [(Fraction(roughly(size)), f) for f in factors if f is not size]
    return found if sum(size for size, _ in found) == roughly(step.bottom) else []


def _is_whole(expr: Expr) -> bool:
    return isinstance(expr, Number) and not expr.places and expr.value > 0


def distributed(term: Expr) -> list[Expr]:
    """`½(a + b)`, `(a + b) / 2` or `(6 × a + 4 × b) / 10` as impurities with a weight each."""
    match term:
        case Product(factors=(Quotient() as weight, Sum(terms=parts))) if all(
            map(is_figure, parts)
        ):
            is_mean = roughly(weight) * len(parts) <= 1 and min(map(roughly, parts)) >= 0
            return [Product((weight, part)) for part in parts] if is_mean else [term]
    if not (isinstance(term, Quotient) and isinstance(term.top, Sum) and _is_whole(term.bottom)):
        return [term]
    parts, sized = term.top.terms, _sized_terms(term)
    if len(parts) == roughly(term.bottom) and all(isinstance(part, Number) for part in parts):
        sized = [(Fraction(1), part) for part in parts]
    weighted = (Product((Quotient(Number.exact(n), term.bottom), part)) for n, part in sized)
    return list(weighted) or [term]


def _total(step: Expr) -> int | None:
    totals = []
    for node in step.walk():
        if isinstance(node, Impurity):
            totals.append(sum(map(roughly, node.children())))
        elif isinstance(node, Quotient) and not any(
            isinstance(part, Name | Log) or getattr(part, "places", None)
            for part in node.bottom.walk()
        ):
            totals.append(roughly(node.bottom))
    largest = max(filter(math.isfinite, totals), default=0)
    return int(largest) if largest > 1 and largest == int(largest) else None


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
