"""The two ends of a chain, where labels, units and the next formula run into it.

A contradiction proves a slip only if both of its sides belong to one calculation.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from verify.formulas.parsing_trace import Traced
from verify.formulas.shapes import is_figure, is_numeric, is_plain, roughly, unsigned
from verify.formulas.syntax import Expr, Log, Negation, Number, Power, Product, Quotient, Sum
from verify.posts.mentions.digits import Digits
from verify.posts.mentions.names import measures_in
from verify.posts.mentions.vocabulary import other_words

_ITEM = re.compile(r"^\(\d\d?\)(?= [-\d(]|[-\d])(?!-\d+\))|^\d\d?\.(?=1 ?- ?\()")
_ARROW = re.compile(r"(?:→|, or)(?= ?-?\d?\.\d\d)")
_CURVED = re.compile(r"(?:\^\{?2\}?|log[^=a-z]{1,24})[)\] ]*$")
_LAST_WORDS = re.compile(r"(?:[A-Za-z]+ of|[A-Za-z]+|[^\W\dA-Za-z]{1,2}) ?$")
_LOST_HEAD = re.compile(r"[\d)] ?[-+×*/] ?[(\[]+ ?$")
"""A bracket that never closes cuts a working off from its start."""
_CONDITION = re.compile(r"(?:\b(?:for|at|of|when|with|where)|[当在]) ?\w+(?: \w+)? ?= ?$")
_ARGUMENT = re.compile(r"(?i)\b(?:fold|H|I) $")
_TIE = re.compile(r"(?:[=≈:为是]|\b(?:is|are|was|were|be|equals?|gives?|get)) *$")
_TRAIL = re.compile(
    r"\s*(?:bits?\b|比特)?((?:(?!\b(?:and|but|while|which|so|since|because|vs)\b)[^\W\d]| )*)"
)
_UNITS = (100, 1000, 8, 8000, 1024, 8 * 1024, math.log(2))
"""Points of a share, thousands, bytes and nats."""


def without_item_number(line: Traced) -> Traced:
    """The `(2)` that numbers a line is no factor, nor the `2.` of `2.1 - (3/5)² - …` a digit."""
    return line.sub(_ITEM, "").stripped() if _ITEM.match(line.text) else line


def with_arrows_as_signs(line: Traced) -> Traced:
    """After a square or a logarithm, an arrow or `, or` may lead to a result."""
    return line.edited(
        (*found.span(), "=".center(len(found[0])))
        for found in _ARROW.finditer(line.text)
        if _CURVED.search(line.text, max(found.start() - 32, 0), found.start())
    )


def trail_of(after: str) -> str:
    """The rest of a figure's clause, without its unit."""
    found = _TRAIL.match(after)
    return found[1].strip() if found else ""


def trimmed(steps: Sequence[Expr], before: str, after: str) -> Sequence[Expr]:
    """`before` and `after` are the line on either side."""
    if steps[1:] and _is_label(steps[0], steps[1], before, is_last=not steps[2:]):
        steps = steps[1:]
    for index, (earlier, step) in enumerate(pairwise(steps), 1):
        if (head := _head(step)) and _gives(earlier, head) and not _gives(earlier, step):
            return [*steps[:index], head]
    if (
        steps[1:]
        and _is_restated(steps[-2], steps[-1], after)
        and (steps[2:] or is_figure(steps[0]))
    ):
        return steps[:-1]
    return steps


def is_in_doubt(steps: Sequence[Expr], before: str, after: str) -> bool:
    """Whether words may be a part of its first step, as in `1 minus 3/4 × 0.9`; or two figures
    in it belong to chains that stand side by side; or its result is in another unit."""
    if len(steps) < 2:
        return False
    words = _LAST_WORDS.search(before) if is_numeric(steps[0]) else None
    said = words[0].strip() if words and not measures_in(words[0]) else ""
    return (
        any(map(_may_have_decimal_comma, steps))
        or (roughly(steps[-1]) == 0 and bool(re.match(r",\d", after)))
        or bool(_LOST_HEAD.search(before))
        or bool(other_words(said) or said.split()[-1:] == ["of"])
        or any(_are_unrelated(*pair) for pair in pairwise(steps))
        or _is_restated(steps[-2], steps[-1], after)
    )


def _may_have_decimal_comma(step: Expr) -> bool:
    return any(
        isinstance(n, Number) and re.fullmatch(r"\d,(?!000)\d{3}", n.text) and not n.places
        for n in step.walk()
    )


def _gives(step: Expr, later: Expr) -> bool:
    first, second = Digits.of(step), Digits.of(later)
    return bool(first and second and first.meets(second))


def _is_label(first: Expr, second: Expr, before: str, *, is_last: bool) -> bool:
    """The 0 of `entropy for x = 0 = 0.918`, the 1/4 of `entropy at 1/4 = 0.811`, and the ages of
    `21-30 = 0.971`."""
    if not (is_numeric(first) and is_numeric(second)) or _gives(first, second):
        return False
    is_condition = bool(_CONDITION.search(before))
    if isinstance(first, Number):
        return (first.places or 0) < 2 and is_condition
    if not all(isinstance(n := unsigned(t), Number) and not n.places for t in first.children()):
        return False
    if isinstance(first, Sum) and roughly(first) < 0 and (not is_last or roughly(second) >= 0):
        return True
    # No sign ties it to the name before it, or it is a condition's own value.
    is_tied = bool(_TIE.search(before)) and not is_condition
    return (
        isinstance(first, Sum | Quotient)
        and bool(measures_in(before) or _ARGUMENT.search(before))
        and not is_tied
    )


def _head(step: Expr) -> Expr | None:
    """The figure that a remark, a note's mark or the next formula follows: `4/9 (0.444)`."""
    match step:
        case Negation(operand=Product(factors=(Number() as size, Log()))) if size.places:
            return replace(step, operand=size)
        case Product(factors=(Negation(operand=Number(places=places)) as head, Log())) if places:
            return head
        case Product(factors=(head, remark)) if is_plain(head) and is_figure(remark):
            return head if _gives(head, remark) else None
        case Product(factors=(Number() as head, Log())) | Power(base=Number() as head):
            return head if head.places else None
        case Sum(terms=(Number() as head, last)) if (head.places or 0) > 1:
            is_remark = isinstance(n := unsigned(last), Number) and (n.percent or not n.places)
            return head if is_remark else None
    return None


def _are_unrelated(first: Expr, second: Expr) -> bool:
    """Nobody rounds 0.375 to 0.444."""
    digits = [Digits.of(step) for step in (first, second) if isinstance(step, Number)]
    if len(digits) < 2 or not (digits[0] and digits[1]) or digits[0].meets(digits[1]):
        return False
    return not digits[1].is_a_slip_from(digits[0].value)


def _is_restated(step: Expr, last: Expr, after: str) -> bool:
    """Whether the last step gives the one before in another unit, or only its size."""
    value, digits = roughly(step), Digits.of(last)
    if digits is None or not math.isfinite(value) or _gives(step, last):
        return False
    if isinstance(last, Number) and last.percent and re.match(r" [a-z]", after):
        return True
    if digits.value >= 100 and digits.value % 100 == 0:
        zeros = len(text := str(int(digits.value))) - len(text.rstrip("0"))
        return abs(value - digits.value) < 10.0**zeros
    scaled = (value * unit**power for unit in _UNITS for power in (1, -1))
    unit = digits.unit or abs(digits.value) / 100
    return after.lstrip()[:1].isalpha() and any(abs(v - digits.value) < unit for v in scaled)
