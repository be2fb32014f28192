"""What a post means by `I(9, 5)`. The name is the author's to define, so only its uses tell."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Literal, NamedTuple

from verify.formulas.shapes import is_numeric, rebuilt, roughly
from verify.formulas.syntax import (
    Base,
    Expr,
    Impurity,
    Log,
    Name,
    Number,
    Product,
)
from verify.posts.mentions.digits import Digits
from verify.posts.mentions.records import Mention, Result

_USES_TRIED = 12
"""Of one name. Each is worked out under every meaning, and a dozen settle it."""


class Meaning(NamedTuple):
    measure: Literal["entropy", "gini"] | None = None
    """None for the one that the name suggests."""
    base: Base = 2
    total_first: bool = False
    """I(n, k) is of n rows, k of which are positive."""


_USUAL = Meaning()
_OF_CLASSES = (_USUAL, Meaning("gini"), Meaning(base="e"), Meaning(base=10))
MEANINGS = [*_OF_CLASSES, *(meaning._replace(total_first=True) for meaning in _OF_CLASSES)]


def with_calls_as_used(mentions: Sequence[Mention]) -> Iterator[Mention]:
    """A call is a step of its chain only under a meaning that the post bears out."""
    uses: dict[str, dict[Result, list[Meaning]]] = {}
    for result in mentions:
        if isinstance(result, Result) and (name := _called(result)):
            own = uses.setdefault(name, {})
            if len(own) < _USES_TRIED and _can_tell(result):
                own[result] = _fitting(result)
    for mention in mentions:
        if isinstance(mention, Result) and (name := _called(mention)):
            yield _as_used(mention, name, uses[name])
        else:
            yield mention


def _as_used(result: Result, name: str, uses: dict[Result, list[Meaning]]) -> Result:
    others = [fitting for use, fitting in uses.items() if use is not result]
    votes = Counter(meaning for fitting in others for meaning in fitting)
    meaning = max(MEANINGS, key=votes.__getitem__)
    own = uses[result] if result in uses else _fitting(result)
    # Among so many meanings one fits by chance, and nobody changes the order of the arguments.
    own = [m for m in own if m.total_first == meaning.total_first or votes[meaning] < 2]
    if own:
        return _under(result, meaning if meaning in own else own[0])
    # A word such as `Entropy` says what it is, until its uses say otherwise.
    is_spelt_out = len(name) > 1 and not others
    if 2 * votes[meaning] > len(others) or is_spelt_out:
        return _under(result, meaning)
    steps = tuple(rebuilt(step, _as_name) for step in result.steps)
    has_more = sum(map(is_numeric, steps)) > 1
    return replace(result, steps=steps) if has_more else replace(result, is_open=True)


def _called(result: Result) -> str:
    calls = (n for step in result.steps for n in step.walk() if isinstance(n, Impurity))
    # scikit-learn's own nodes have no place: their meaning is known.
    return next((call.name.casefold() for call in calls if call.place), "")


def _can_tell(result: Result) -> bool:
    last = Digits.of(result.steps[-1])
    return sum(map(is_numeric, result.steps)) > 1 and last is not None and last.is_telling


def _fitting(result: Result) -> list[Meaning]:
    """The meanings under which the first step with a call agrees with a later step."""
    steps = [step for step in result.steps if is_numeric(step)]
    index = next((i for i, step in enumerate(steps) if _has_call(step)), len(steps))
    others = list(filter(None, (Digits.of(step) for step in steps if not _has_call(step))))
    for meanings in ([_USUAL], MEANINGS) if steps[index:] else ():
        values = [(m, roughly(meant(steps[index], m))) for m in meanings]
        if fitting := [m for m, value in values if any(other.nears(value) for other in others)]:
            return fitting
    return []


def _has_call(step: Expr) -> bool:
    return any(isinstance(node, Impurity) for node in step.walk())


def _as_name(node: Expr) -> Expr:
    return Name(node.name, place=node.place) if isinstance(node, Impurity) else node


def _under(result: Result, meaning: Meaning) -> Result:
    if meaning == _USUAL:
        return result
    return replace(result, steps=tuple(meant(step, meaning) for step in result.steps))


def meant(step: Expr, meaning: Meaning) -> Expr:
    def change(call: Expr) -> Expr:
        if not isinstance(call, Impurity) or meaning == _USUAL:
            return call
        groups = tuple(map(_as_classes, call.groups)) if meaning.total_first else call.groups
        call = replace(call, groups=groups, measure=meaning.measure or call.measure)
        if meaning.base == 2 or call.measure == "gini":
            return call
        return Product((call, Log(Number("2", Fraction(2)), meaning.base)), place=call.place)

    return rebuilt(step, change)


def _as_classes(group: tuple[Expr, ...]) -> tuple[Expr, ...]:
    match group:
        case (Number(value=total), Number(value=part) as positive) if total >= part:
            return positive, Number.exact(total - part)
    return group
