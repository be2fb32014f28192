"""Settles what a formula's notation leaves open, so that no author is blamed for notation."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from verify.formulas.parsing_trace import Traced
from verify.formulas.shapes import (
    Shape,
    is_figure,
    is_numeric,
    is_plain,
    logarithms,
    rebuilt,
    roughly,
    shape_of,
)
from verify.formulas.syntax import (
    Base,
    Expr,
    Impurity,
    Log,
    Name,
    Negation,
    Number,
    Product,
    Quotient,
    Sum,
)
from verify.posts.mentions.ambiguities import CLOSE, is_misleading, tallied
from verify.posts.mentions.digits import Digits

_WITH_COMMA = re.compile(r"(?<![\d.,(\[{])0,\d(?:\d| *[*×])|\b0\{,\}\d")
_WITH_POINT = re.compile(r"(?<![\d.])0\.\d\d")
_COMMA = re.compile(r"(?<![\d.,])(?:(?<![A-Za-z]\()(?<!\[)|(?<=log\())\d{1,3}(,)\d+(?!\d|[.,]\d)")
_LOG_OF = re.compile(r"l(?:og|d)(?=2,\d)")
_THOUSANDS = re.compile(
    r"[(\[{][\d, ]+[)\]}]|(?<![\d.,/])([1-9]\d{0,2}(?:,\d{3})+)(?![\d,]\d|\d)"
    r"|(?<=/)([1-9]\d{0,2}(?:,\d{3})+)(?![\d/])"
)


def has_decimal_commas(text: str) -> bool:
    return len(_WITH_COMMA.findall(text)) > len(_WITH_POINT.findall(text))


def with_decimal_points(line: Traced) -> Traced:
    """The 2 of `log2,4` is no base, as that of `log2.4` may be."""
    line = line.edited((found.end(), found.end(), " ") for found in _LOG_OF.finditer(line.text))
    return line.edited((*found.span(1), ".") for found in _COMMA.finditer(line.text))


def without_thousands_commas(line: Traced) -> Traced:
    """In a list or a call, such as `I(640,384)`, a comma parts two numbers."""
    grouped = (found for found in _THOUSANDS.finditer(line.text) if found.lastindex)
    commas = (at for found in grouped for at in range(*found.span()) if line.text[at] == ",")
    return line.edited((at, at + 1, "") for at in commas)


def parsed_as_meant(
    steps: Sequence[Expr], *, after_dash: bool, follows_word: bool
) -> tuple[Expr, ...]:
    """`after_dash`: the line starts with `- `, which is a minus sign or the mark of a list."""
    steps = _with_percentages([rebuilt(step, _with_sign_outside) for step in steps])
    if after_dash:
        unsigned = [_without_first_minus(steps[0]), *steps[1:]]
        steps = min(steps, unsigned, key=_disagreement)
    if follows_word:
        steps = _with_certain_start(steps)
    steps = _with_base(_without_running_totals(_with_base_in_front(steps)))
    steps = [_with_labels_tallied(step, steps[-1]) for step in steps]
    return tuple(Name("", place=s.place) if is_misleading(s, steps[-1]) else s for s in steps)


def _with_labels_tallied(step: Expr, last: Expr) -> Expr:
    """The arguments of `gini([0, 0, 1, 1, 1])` may be the rows' labels, and not counts."""
    if not isinstance(step, Impurity) or step.groups[1:] or not is_plain(last):
        return step
    labels = set(map(roughly, step.groups[0]))
    if not 1 < len(labels) <= len(step.groups[0]) / 2 or any(label % 1 for label in labels):
        return step
    return min(step, tallied(step), key=lambda call: abs(roughly(call) - roughly(last)))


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
    shape = shape_of(first)
    if shape in (Shape.ENTROPY, Shape.GINI) or not (is_numbered or isinstance(terms[0], Negation)):
        return steps
    tail = replace(first, terms=terms[1:]) if isinstance(first, Sum) and is_numbered else first
    undashed = _without_first_minus(tail)
    for reading in first, undashed:
        if _disagreement([reading, *rest]) < CLOSE:
            return [reading, *rest]
    if shape_of(undashed) is Shape.GINI:
        return [undashed, *rest]  # Nothing is less 1 and then less some squares.
    return steps if shape and is_numbered else [Name("", place=first.place), *rest]


def _without_running_totals(steps: Sequence[Expr]) -> Sequence[Expr]:
    """`0.5 × 0.9 = 0.45 + 0.2 = 0.65` misuses its first `=`, and has no wrong figure."""
    for index in reversed(range(1, len(steps) - 1)):
        before, step = steps[index - 1 : index + 1]
        value = roughly(before)
        if is_figure(step):
            continue
        if not abs(value - roughly(step)) > CLOSE:
            if _goes_on_from(before, step) and holds(steps[index:]):
                return steps[index:]
            continue
        if slipped := _impurity_weighed(before, step):
            return [*steps[:index], slipped]
        parts = (part.operand if isinstance(part, Negation) else part for part in step.children())
        if any(is_figure(part) and abs(roughly(part) - value) < CLOSE / 5 for part in parts):
            if holds(steps[index:]):
                return steps[index:]
            # The next formula has run into this one's result.
            first = step.children()[0]
            if isinstance(step, Sum) and not is_figure(before) and holds([before, first]):
                # So has the next term, where each is given its own value.
                is_apart = logarithms(step) or holds([step.terms[-1], steps[index + 1]])
                return [*steps[:index], first] if is_figure(first) and is_apart else steps
    return steps


def _goes_on_from(before: Expr, step: Expr) -> bool:
    """`0.997 - 0.616 = 0.381/0.987` moves the value by less than rounding might."""
    if is_figure(before) or not (isinstance(step, Quotient) and is_figure(step.top)):
        return False
    top = Digits.of(step.top)
    return bool(top and top.unit and top.is_telling and top.is_rounded(roughly(before)))


def _impurity_weighed(before: Expr, step: Expr) -> Number | None:
    """The 0.761 of `I(1, 3) = 0.761 × 4/10`, where it has slipped. The weight is a next step."""
    if not (isinstance(before, Impurity) or shape_of(before) in (Shape.ENTROPY, Shape.GINI)):
        return None
    match step:
        case Product(factors=(Number() as figure, Quotient())):
            digits, value = Digits.of(figure), roughly(before)
            if digits and digits.is_a_slip_from(value) and abs(digits.value - value) >= CLOSE / 5:
                return figure
    return None


def apart(steps: Sequence[Expr]) -> list[Sequence[Expr]]:
    """Two whole chains, where the second has lost its name to a picture and starts with `=`."""
    for index in range(1, len(steps) - 1):
        head, tail = steps[:index], steps[index:]
        is_finished = is_figure(head[-1]) and not is_figure(tail[0]) and (index == 1 or holds(head))
        if is_finished and holds(tail[:2]) and not holds([head[-1], tail[0]]):
            return [head, *apart(tail)]
    return [steps]


def holds(steps: Sequence[Expr]) -> bool:
    values = [roughly(step) for step in steps if is_numeric(step)]
    return len(values) > 1 and max(values) - min(values) < CLOSE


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

    if not _disagreement(steps) > CLOSE:
        return steps
    others = [rebuilt(step, as_base) for step in steps]
    return others if _disagreement(others) < CLOSE else steps


def _with_base(steps: Sequence[Expr]) -> Sequence[Expr]:
    """A bare `log` is to base 2, unless the chain's own result shows another base."""
    if all(log.base is not None for log in logarithms(*steps)):
        return steps
    first, *later = [step for step in steps if is_numeric(step)] or steps
    # To the base of the number of classes, an entropy is at most 1.
    shares = [roughly(log.argument) for log in logarithms(first)]
    classes = round(1 / shares[0]) if len(shares) == 1 and 0.1 <= shares[0] < 1 else len(shares)
    bases: tuple[Base, ...] = (2, "e", 10, max(classes, 2))
    result = Digits.of(later[-1]) if later and is_figure(later[-1]) else None
    for base in bases if result else ():
        if result and (working := Digits.of(first, base)) and working.meets(result):
            return steps if base == 2 else [with_bare_logs_in(base, step) for step in steps]
    return steps


def with_bare_logs_in(base: Base, step: Expr) -> Expr:
    return rebuilt(
        step, lambda n: replace(n, base=base) if isinstance(n, Log) and not n.base else n
    )
