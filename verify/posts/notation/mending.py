"""Settles what a formula's notation leaves open, so that no author is blamed for notation."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from verify.formulas.parsing_trace import Traced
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
from verify.posts.notation.misleading import is_misleading
from verify.posts.notation.shapes import (
    Estimate,
    Shape,
    is_figure,
    is_numeric,
    outline_of,
    roughly,
)

_CLOSE = 0.01

_WITH_COMMA = re.compile(r"(?<![\d.,(\[{])0,\d(?:\d| *[*×])")
_WITH_POINT = re.compile(r"(?<![\d.])0\.\d\d")
_COMMA = re.compile(r"(?<![\d.,])(?:(?<![A-Za-z]\()(?<!\[)|(?<=log\())\d{1,3}(,)\d+(?![\d.]|,\d)")


def has_decimal_commas(text: str) -> bool:
    return len(_WITH_COMMA.findall(text)) > len(_WITH_POINT.findall(text))


def with_decimal_points(line: Traced) -> Traced:
    return line.edited((*found.span(1), ".") for found in _COMMA.finditer(line.text))


def rebuilt(expr: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """A copy in which `change` has been applied to every node, from the leaves up."""
    parts = [rebuilt(child, change) for child in expr.children()]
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
        case Impurity():
            rest = iter(parts)
            expr = replace(expr, groups=tuple(tuple(next(rest) for _ in g) for g in expr.groups))
    return change(expr)


def mended(steps: Sequence[Expr], *, after_dash: bool, follows_word: bool) -> tuple[Expr, ...]:
    """`after_dash`: the line starts with `- `, which is a minus sign or the mark of a list."""
    steps = _with_percentages([rebuilt(step, _with_sign_outside) for step in steps])
    if after_dash:
        unsigned = [_without_first_minus(steps[0]), *steps[1:]]
        steps = min(steps, unsigned, key=_disagreement)
    if follows_word:
        steps = _with_certain_start(steps)
    steps = _with_base(_without_running_totals(_with_base_in_front(steps)))
    return tuple(Name("", place=s.place) if is_misleading(s, steps[-1]) else s for s in steps)


def with_exact_shares(steps: Sequence[Expr]) -> tuple[Expr, ...]:
    """Taken one by one, the 0.6 and 0.4 of a working stand for so much that any result passes.
    They add up to one and move together; a result beyond their reach, or with the digits of the
    exact one in another order, is judged as if they were exact."""
    result = outline_of(steps).result
    return tuple(_with_exact_shares(step, result) if result else step for step in steps)


def _with_exact_shares(step: Expr, result: Estimate) -> Expr:
    numbers = (node for node in step.walk() if isinstance(node, Number))
    shares = {number.value for number in numbers if number.places == 1 and 0 < number.value < 1}
    if is_figure(step) or not shares or len(shares) > 2 or min(shares) + max(shares) != 1:
        return step

    def moved(by: Fraction) -> Expr:
        def move(node: Expr) -> Expr:
            if not (isinstance(node, Number) and node.places == 1 and node.value in shares):
                return node
            value = node.value + (by if node.value == min(shares) else -by)
            return replace(node, value=value, places=None)

        return rebuilt(step, move)

    reach = [roughly(moved(Fraction(by, 20))) for by in (-1, 0, 1)]
    is_beyond = not min(reach) - result.slack <= result.value <= max(reach) + result.slack
    printed, own = (f"{value:.{result.places}f}" for value in (result.value, reach[1]))
    is_swapped = result.places > 2 and printed != own and sorted(printed) == sorted(own)
    return moved(Fraction(0)) if (is_beyond or is_swapped) and math.isfinite(sum(reach)) else step


def _with_sign_outside(expr: Expr) -> Expr:
    """The minus of `-3/7` is its term's, wherever the fraction bar starts."""
    if isinstance(expr, Quotient) and isinstance(expr.top, Negation) and is_figure(expr.top):
        share = replace(expr, top=expr.top.operand, place=expr.top.operand.place)
        return Negation(share, place=expr.place)
    if isinstance(expr, Product) and isinstance(first := expr.factors[0], Negation):
        rest = replace(expr, factors=(first.operand, *expr.factors[1:]))
        return Negation(rest, place=expr.place)
    return expr


def _with_certain_start(steps: Sequence[Expr]) -> Sequence[Expr]:
    """In `Sunny - 2/5 = 0.4` and `Step 2 - 3/5 = 0.6` the dash is no minus sign, and in
    `parent - 2/5 = 0.6` it is one. Only a reading that holds shows which is meant."""
    first, *rest = steps
    terms = first.terms if isinstance(first, Sum) else (first,)
    is_numbered = len(terms) > 1 and isinstance(terms[0], Number) and terms[0].value >= 1
    is_numbered = is_numbered and isinstance(terms[1], Negation)
    shape = outline_of([first]).shape
    if shape in (Shape.ENTROPY, Shape.GINI) or not (is_numbered or isinstance(terms[0], Negation)):
        return steps
    tail = replace(first, terms=terms[1:]) if isinstance(first, Sum) and is_numbered else first
    for reading in first, _without_first_minus(tail):
        if _disagreement([reading, *rest]) < _CLOSE:
            return [reading, *rest]
    return steps if shape and is_numbered else [Name("", place=first.place), *rest]


def _without_running_totals(steps: Sequence[Expr]) -> Sequence[Expr]:
    """`0.5 × 0.9 = 0.45 + 0.2 = 0.65` misuses its first `=`, and has no wrong figure."""
    for index in reversed(range(1, len(steps) - 1)):
        before, step = steps[index - 1 : index + 1]
        value = roughly(before)
        if is_figure(step) or not abs(value - roughly(step)) > _CLOSE:
            continue
        parts = (part.operand if isinstance(part, Negation) else part for part in step.children())
        if any(is_figure(part) and abs(roughly(part) - value) < _CLOSE / 5 for part in parts):
            if _holds(steps[index:]):
                return steps[index:]
            # The next formula has run into this one's result.
            first = step.children()[0]
            if isinstance(step, Sum) and not is_figure(before) and _holds([before, first]):
                return [*steps[:index], first] if is_figure(first) and _has_log(step) else steps
    return steps


def apart(steps: Sequence[Expr]) -> list[Sequence[Expr]]:
    """Two whole chains, where the second has lost its name to a picture and starts with `=`."""
    for index in range(1, len(steps) - 1):
        head, tail = steps[:index], steps[index:]
        is_finished = (
            is_figure(head[-1]) and not is_figure(tail[0]) and (index == 1 or _holds(head))
        )
        if is_finished and _holds(tail[:2]) and not _holds([head[-1], tail[0]]):
            return [head, *apart(tail)]
    return [steps]


def _holds(steps: Sequence[Expr]) -> bool:
    values = [roughly(step) for step in steps if is_numeric(step)]
    return len(values) > 1 and max(values) - min(values) < _CLOSE


def _has_log(step: Expr) -> bool:
    return any(isinstance(node, Log) for node in step.walk())


def _disagreement(steps: Sequence[Expr], base: Base = 2) -> float:
    values = [roughly(step, base) for step in steps if is_numeric(step)]
    return abs(values[0] - values[-1]) if values else 0.0


def _without_first_minus(expr: Expr) -> Expr:
    if isinstance(expr, Sum):
        return replace(expr, terms=(_without_first_minus(expr.terms[0]), *expr.terms[1:]))
    return expr.operand if isinstance(expr, Negation) else expr


def _with_percentages(steps: Sequence[Expr]) -> Sequence[Expr]:
    """In `3/7 × 100 = 42.9%`, the 100 is 100%."""

    def as_percent(node: Expr) -> Expr:
        if not isinstance(node, Product):
            return node
        factors = (
            replace(f, value=Fraction(1), percent=True)
            if isinstance(f, Number) and f.value == 100
            else f
            for f in node.factors
        )
        return replace(node, factors=tuple(factors))

    if isinstance(steps[-1], Number) and steps[-1].percent:
        return [rebuilt(step, as_percent) for step in steps]
    *working, last = steps
    is_large = isinstance(last, Number) and 5 < last.value <= 100
    if is_large and working and abs(100 * roughly(working[-1]) - roughly(last)) < 1:
        assert isinstance(last, Number)
        share = replace(last, value=last.value / 100, places=(last.places or 0) + 2, percent=True)
        return [*working, share]
    return steps


def _with_base_in_front(steps: Sequence[Expr]) -> Sequence[Expr]:
    """Dutch authors write the base first, as in `2log(3/5)`. The result shows if it is meant."""

    def as_base(node: Expr) -> Expr:
        match node:
            case Product(factors=(*others, Number(text="2"), Log(base=None) as log)) if others:
                return replace(node, factors=(*others, replace(log, base=2)))
        return node

    if not _disagreement(steps) > _CLOSE:
        return steps
    others = [rebuilt(step, as_base) for step in steps]
    return others if _disagreement(others) < _CLOSE else steps


def _with_base(steps: Sequence[Expr]) -> Sequence[Expr]:
    """A bare `log` is to base 2, unless the chain's own result shows another base."""
    if not any(isinstance(n, Log) and n.base is None for step in steps for n in step.walk()):
        return steps
    bases: tuple[Base, ...] = (2, "e", 10)
    for base in bases:
        outline = outline_of(steps, base)
        if not outline.result or not outline.working:
            break
        if abs(outline.working[0].value - outline.result.value) <= 2 * outline.result.slack:
            return steps if base == 2 else [_in_base(step, base) for step in steps]
    return steps


def _in_base(step: Expr, base: Base) -> Expr:
    return rebuilt(
        step, lambda n: replace(n, base=base) if isinstance(n, Log) and not n.base else n
    )
