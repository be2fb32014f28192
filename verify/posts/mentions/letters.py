"""What a post means by G, H or a letter of its own. Only its words and workings tell."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from verify.formulas.shapes import Shape
from verify.posts.mentions.names import IMPURITIES, Measure, measures_in
from verify.posts.mentions.records import Mention, Prose, Result

_G = re.compile(r"(?:GI?|I_\{?G\}?)(?![A-Za-z]|_\{?(?i:gain|r\b|ratio))")
_G_MEANS = {Measure.GINI, Measure.GAIN, Measure.ENTROPY}
"""A post that speaks of entropy has gains too."""
_OF_A_SIDE = re.compile(r"(?i)^G[_({]+(?:left|right|parent|root)\b")
_H = re.compile(r"(?<![A-Za-z(,|=_{])(?<![,|=] )H(?![A-Za-z)])")
_H_AS_A_NAME = re.compile(r"H(?![A-Za-z])")
_INDEXED = re.compile(r"([A-Za-z])_\{?\w{1,8}\}?")
_SUM_OF_DERIVATIVES = re.compile(r"[GH](?:_\{?\w+\}?)?")
_BOOSTING = re.compile(r"(?i)xgboost|lightgbm|hessian|二阶导")


def with_letters_as_used(mentions: Iterable[Mention]) -> list[Mention]:
    worked = _with_indices_as_worked(_without_boosting_sums(mentions))
    return _with_g_as_used(list(_with_h_as_defined(worked)))


def _with_g_as_used(mentions: Sequence[Mention]) -> list[Mention]:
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
        if not is_gini and Measure.GINI in spoken and _OF_A_SIDE.search(result.caption.name):
            # A side has an impurity, though it may have a gain of its own too.
            caption = replace(result.caption, measures=(Measure.GINI, Measure.GAIN))
            return replace(result, caption=caption, is_open=not result.workings)
        is_gini &= result.outline.shape is not Shape.DIFFERENCE
        measure = Measure.GINI if is_gini else named and Measure.GAIN
        if measure is named or measure is None:
            return result
        return replace(result, caption=replace(result.caption, measures=(measure,)))

    return [as_used(m) if isinstance(m, Result) and m in own else m for m in mentions]


def _with_h_as_defined(mentions: Iterable[Mention]) -> Iterator[Mention]:
    """H is an entropy, until a sentence has it with another impurity alone, or a Gini is worked
    under it: scikit-learn's manual writes H for all of them. It then proves nothing."""
    meant = None
    for mention in mentions:
        if isinstance(mention, Prose) and _H.search(mention.text):
            named = [measure for measure, _ in measures_in(mention.text)]
            meant = next((measure for measure in IMPURITIES if measure in named), meant)
        if isinstance(mention, Result) and _H_AS_A_NAME.match(mention.caption.name):
            meant = mention.impurity_shown or meant
            if meant not in (None, Measure.ENTROPY) and not mention.outline.shape:
                measures = (meant, Measure.ENTROPY)
                yield replace(
                    mention, caption=replace(mention.caption, measures=measures, is_loose=True)
                )
                continue
        yield mention


def _with_indices_as_worked(mentions: Iterable[Mention]) -> Iterator[Mention]:
    """Once `S_0` has been worked out as an entropy, a lone `S_1` may be one too."""
    worked: dict[str, Measure] = {}
    for mention in mentions:
        if isinstance(mention, Result) and (letter := _indexed_letter(mention)):
            if measure := mention.impurity_shown:
                worked[letter] = measure
            elif letter in worked and not mention.workings:
                caption = replace(mention.caption, measures=(worked[letter],), is_symbol=True)
                yield replace(mention, caption=caption, is_open=True)
                continue
        yield mention


def _indexed_letter(result: Result) -> str:
    found = None if result.caption.measure else _INDEXED.fullmatch(result.caption.name)
    return found[1] if found else ""


def _without_boosting_sums(mentions: Iterable[Mention]) -> Iterator[Mention]:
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
