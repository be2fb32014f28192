"""What a post means by `I(9, 5)`, G or H. Such names are the author's to define."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Literal, NamedTuple

from verify.formulas.shapes import Shape, is_numeric, rebuilt, roughly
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
from verify.posts.mentions.names import IMPURITIES, Measure, measures_in
from verify.posts.mentions.records import Mention, Prose, Result

_G = re.compile(r"(?:GI?|I_\{?G\}?)(?![A-Za-z]|_\{?(?i:gain|r\b|ratio))")
_G_MEANS = {Measure.GINI, Measure.GAIN, Measure.ENTROPY}
"""A post that speaks of entropy has gains too."""
_OF_A_SIDE = re.compile(r"(?i)^G[_({]+(?:left|right|parent|root)\b")
_H = re.compile(r"(?<![A-Za-z(,|=_{])(?<![,|=] )H(?![A-Za-z)])")
_H_AS_A_NAME = re.compile(r"H(?![A-Za-z])")
_H_BY_SHAPE: dict[Shape | None, Measure] = {
    Shape.ENTROPY: Measure.ENTROPY,
    Shape.GINI: Measure.GINI,
}
_SUM_OF_DERIVATIVES = re.compile(r"[GH](?:_\{?\w\}?)?")
_BOOSTING = re.compile(r"(?i)xgboost|lightgbm|hessian|二阶导")
_USES_TRIED = 12
"""Of one name. Each is worked out under every meaning, and a dozen settle it."""


class _Meaning(NamedTuple):
    measure: Literal["entropy", "gini"] | None = None
    """None for the one that the name suggests."""
    base: Base = 2
    total_first: bool = False
    """I(n, k) is of n rows, k of which are positive."""


_USUAL = _Meaning()
_OF_CLASSES = (_USUAL, _Meaning("gini"), _Meaning(base="e"), _Meaning(base=10))
_MEANINGS = [*_OF_CLASSES, *(meaning._replace(total_first=True) for meaning in _OF_CLASSES)]


def with_calls_as_used(mentions: Sequence[Mention]) -> Iterator[Mention]:
    """A call is a step of its chain only under a meaning that the post bears out."""
    uses: dict[str, dict[Result, list[_Meaning]]] = {}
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


def with_g_as_used(mentions: Sequence[Mention]) -> list[Mention]:
    """G or GI is a gain, unless the post works it out as a Gini, or speaks of nothing else."""
    results = [mention for mention in mentions if isinstance(mention, Result)]
    own = {result for result in results if _G.match(result.caption.name)}
    if not own:
        return list(mentions)
    words = (mention.text for mention in mentions if isinstance(mention, Prose))
    spoken = {measure for text in words for measure, _ in measures_in(text)}
    spoken |= {r.caption.measure for r in results if r.caption.measure and r not in own}
    shapes = {result.outline.shape for result in own}
    is_all_gini = Shape.GINI in shapes or spoken & _G_MEANS == {Measure.GINI}
    has_only_gains = Measure.GINI not in spoken and (
        Measure.GAIN in spoken or Shape.DIFFERENCE in shapes
    )

    def as_used(result: Result) -> Result:
        named = result.caption.measure
        is_gini = is_all_gini or (named is Measure.GINI and not has_only_gains)
        is_gini |= Measure.GINI in spoken and bool(_OF_A_SIDE.search(result.caption.name))
        is_gini &= result.outline.shape is not Shape.DIFFERENCE
        measure = Measure.GINI if is_gini else named and Measure.GAIN
        if measure is named or measure is None:
            return result
        return replace(result, caption=replace(result.caption, measures=(measure,)))

    return [as_used(m) if isinstance(m, Result) and m in own else m for m in mentions]


def with_h_as_defined(mentions: Sequence[Mention]) -> Iterator[Mention]:
    """H is an entropy, until a sentence has it with another impurity alone, or a Gini is worked
    under it: scikit-learn's manual writes H for all of them. It then proves nothing."""
    meant = None
    for mention in mentions:
        if isinstance(mention, Prose) and _H.search(mention.text):
            named = [measure for measure, _ in measures_in(mention.text)]
            meant = next((measure for measure in IMPURITIES if measure in named), meant)
        if isinstance(mention, Result) and _H_AS_A_NAME.match(mention.caption.name):
            meant = _H_BY_SHAPE.get(mention.outline.shape, meant)
            if meant not in (None, Measure.ENTROPY) and not mention.outline.shape:
                measures = (meant, Measure.ENTROPY)
                yield replace(
                    mention, caption=replace(mention.caption, measures=measures, is_loose=True)
                )
                continue
        yield mention


def without_boosting_sums(mentions: Sequence[Mention]) -> Iterator[Mention]:
    """Once a post speaks of XGBoost, a lone G or H may be a sum of derivatives."""
    is_boosting = False
    for mention in mentions:
        is_boosting |= isinstance(mention, Prose) and bool(_BOOSTING.search(mention.text))
        if is_boosting and isinstance(mention, Result) and _may_be_a_sum(mention):
            yield replace(mention, caption=replace(mention.caption, is_loose=True))
        else:
            yield mention


def _may_be_a_sum(result: Result) -> bool:
    return not result.outline.shape and bool(_SUM_OF_DERIVATIVES.fullmatch(result.caption.name))


def _as_used(result: Result, name: str, uses: dict[Result, list[_Meaning]]) -> Result:
    others = [fitting for use, fitting in uses.items() if use is not result]
    votes = Counter(meaning for fitting in others for meaning in fitting)
    meaning = max(_MEANINGS, key=votes.__getitem__)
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


def _fitting(result: Result) -> list[_Meaning]:
    """The meanings under which the first step with a call agrees with a later step."""
    steps = [step for step in result.steps if is_numeric(step)]
    index = next((i for i, step in enumerate(steps) if _has_call(step)), len(steps))
    others = list(filter(None, (Digits.of(step) for step in steps if not _has_call(step))))
    for meanings in ([_USUAL], _MEANINGS) if steps[index:] else ():
        values = [(m, roughly(_meant(steps[index], m))) for m in meanings]
        if fitting := [m for m, value in values if any(other.nears(value) for other in others)]:
            return fitting
    return []


def _has_call(step: Expr) -> bool:
    return any(isinstance(node, Impurity) for node in step.walk())


def _as_name(node: Expr) -> Expr:
    return Name(node.name, place=node.place) if isinstance(node, Impurity) else node


def _under(result: Result, meaning: _Meaning) -> Result:
    if meaning == _USUAL:
        return result
    return replace(result, steps=tuple(_meant(step, meaning) for step in result.steps))


def _meant(step: Expr, meaning: _Meaning) -> Expr:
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
