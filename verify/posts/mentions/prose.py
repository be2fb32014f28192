"""Figures and lists that stand in sentences: `the gain of Size is 0.31`, `熵为 0.7`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from verify.formulas.parsing import Origin, parse_step
from verify.formulas.parsing_trace import Traced
from verify.formulas.syntax import Expr, Number
from verify.posts.mentions.names import (
    SPREADS,
    Caption,
    Measure,
    caption_of,
    last_clause,
    measures_in,
    without_link,
    without_measures,
)
from verify.posts.mentions.vocabulary import other_words

_DIGITS = r"(?:\d{1,20}(?:\.\d{1,40})?|\.\d{1,40})"
_FIGURE = re.compile(
    rf"(?<![\d.A-Za-z_^/{{])(?:\{{\d{{1,9}}/\d{{1,9}}\}}|\d{{1,9}}/\d{{1,9}}"
    rf"|{_DIGITS}(?:e-\d\d?)?(?: ?%)?)"
    r"(?![\d/^]|\.\d|(?!bit)[A-Za-z]| *[-+*×/~] *[\d({.]| *[个条类种次年月]| *log|\) *[*×]|×"
    r"| *[-+*×/] *(?:∑|max|min|[A-Za-z]+[_(^])"
    r"| ?(?:minus|plus|times|divided|[减加][去上]|[乘除]以))"
)
_NOT_A_VALUE = re.compile(
    r"(?i)(?:[表图式章节第版集例]|table|fig\w*\.?|eq\w*\.?|section|step|[<>≤≥+*×/^]|[\d<>≤≥] ?-"
    r"|\d ?~|minus|plus|times) *\(?$"
)
_AND = re.compile(r"\s*(?:bits?)?\s*(?:[,、]|,? ?and|[和与及])\s*")
_FOR = re.compile(r"\s*(?:bits?\s*)?(?:for |\()([^,;.()\d]{1,30}?)(?=[,;.)]| and |$)")
_FOR_SUBSETS = re.compile(r"\s*\(([^()\d]{0,20}\{[^()\d]{1,60})\)")
_NEXT_IN_LIST = re.compile(
    r"\s*(?:bits?\s*)?(?:\([^()]{1,80}\)|for [^,;.\d]{1,30}?)" + _AND.pattern
)
_LIST = re.compile(rf"(?<![\d.]){_DIGITS}(?:\s*[,、]\s*{_DIGITS}){{2,400}}(?![\d.]\d)")
_SET = re.compile(r"\{\s*[A-Za-z]?\d{1,7}(?:\s*[,、]\s*[A-Za-z]?\d{1,7}){0,400}\s*\}")
_NUMBER = re.compile(_DIGITS)
_AFTER_COUNTS = re.compile(
    r"[\s)\]}]*(?:(?:(?:[:=≈→;(]|->)\s*){1,2}|,? ?it is|is|has|(?<=\s\s))\s*"
    r"(\d?\.\d{1,40}(?![\d%]| *[-+*×/] *[\d(])|[01](?=[.。]?$))"
)
_ONLY_A_MEASURE = re.compile(r"(?i)(?:the|of|for|\W)*")
_IN_ARGUMENTS = re.compile(r"(?:\w\([^()]{1,40}|_\{[^{}]{1,40})= ?$")
_AS_A_CUT = re.compile(r"作?为(?:[划切]分点|阈值)")
_GIVES = re.compile(r"(?i)formula (?:gives|yields)$|公式,?可?得到?$")
_ENDS = re.compile(r"[.;。)]|$")
_NEARLY = re.compile("≈|约|about|approx|around")
_LONGEST_LABEL = 40
"""Characters. After more words, a number need not be the value of what they name."""


@dataclass(frozen=True)
class ProseFigure:
    start: int
    end: int
    value: Expr
    caption: Caption
    position: tuple[int, int] | None = None


def lists_in(line: Traced, origin: Origin) -> Iterator[tuple[int, int, tuple[Number, ...]]]:
    """Sets of row numbers, and lists of three or more decimals."""
    for found in _SET.finditer(line.text):
        is_set = "," in found[0] or "、" in found[0] or line.text[: found.start()].endswith(":")
        if is_set and not line.text[: found.start()].endswith(("_", "^")):
            yield *found.span(), _numbers(line, found, origin)
    for found in _LIST.finditer(line.text):
        caption = caption_of(line.text[max(found.start() - 200, 0) : found.start()])
        if "." in found[0] and caption.measure in (None, Measure.THRESHOLD):
            yield *found.span(), _numbers(line, found, origin)


def _numbers(line: Traced, found: re.Match[str], origin: Origin) -> tuple[Number, ...]:
    spans = (number.span() for number in _NUMBER.finditer(line.text, *found.span()))
    return tuple(origin.number(line[start:end]) for start, end in spans)


def figures_in(text: Traced, origin: Origin) -> Iterator[ProseFigure]:
    """Numbers that follow the name of a quantity, or a short label such as `Outlook:`."""
    runs: list[list[re.Match[str]]] = []
    for found in _FIGURE.finditer(text.text):
        if _NOT_A_VALUE.search(text.text, max(found.start() - 10, 0), found.start()):
            continue
        if runs and _AND.fullmatch(text.text, runs[-1][-1].end(), found.start()):
            runs[-1].append(found)
        else:
            runs.append([found])
    done = 0
    previous: Caption | None = None
    for run in runs:
        lead = text.text[done : run[0].start()]
        if run[1:] and (not caption_of(lead).measure or _ends_in_names(lead, len(run))):
            # The commas of `the gains of A, B and C are …` end no clause.
            lead = "、".join(lead.rsplit(",", len(run) - 1))
        caption = _caption(lead, run[0][0], text.text[run[0].end() :][:8].lstrip(), previous)
        if caption is None:
            continue
        for index, found in enumerate(run):
            value = parse_step(text[found.start() : found.end()], origin)
            own = caption
            if len(run) == 1 and (trail := _FOR_SUBSETS.match(text.text, found.end())):
                own = replace(caption, about=trail[1], is_loose=False)
            elif len(run) == 1 and (trail := _FOR.match(text.text, found.end())):
                own = replace(caption, about=f"{caption.about} {trail[1]}", is_loose=True)
            yield ProseFigure(*found.span(), value, own, (index, len(run)) if run[1:] else None)
        done, previous = run[-1].end(), caption


def _ends_in_names(lead: str, count: int) -> bool:
    """`A, B, C 的增益为` has a name for each of so many figures, with no other word between."""
    *names, last = lead.split(",")[-count:]
    is_listed = all(len(name.split()) < 3 and not re.search(r"\d\.|[。;:]", name) for name in names)
    return is_listed and len(names) == count - 1 and not _AND.search(last)


def figure_after_counts(text: Traced, before: str, origin: Origin) -> ProseFigure | None:
    """`Entropy (4 pass, 1 fail): 0.722`, or only `3 yes, 2 no → 0.971`."""
    found = _AFTER_COUNTS.match(text.text)
    if not found:
        return None
    caption = caption_of(before)
    # A 1 may be the class predicted, and either may be a bound or a change.
    is_plain = _ONLY_A_MEASURE.fullmatch(without_measures(caption.name)) and caption.measure
    if found[1] in ("0", "1") and not (is_plain or (found[1] == "0" and not caption.measure)):
        return None
    if not caption.measure:
        caption = Caption("", (Measure.IMPURITY,), is_loose=True)
    return ProseFigure(*found.span(1), origin.number(text[slice(*found.span(1))]), caption)


def _caption(lead: str, printed: str, text_after: str, previous: Caption | None) -> Caption | None:
    is_figure = "." in printed or (printed == "0" and text_after.startswith("for "))
    is_listed = previous and (previous.measure or text_after.startswith("for "))
    if is_listed and _NEXT_IN_LIST.fullmatch(lead) and is_figure:
        return previous
    caption = caption_of(lead)
    if not caption.measure and _AS_A_CUT.match(text_after):
        return replace(caption, measures=(Measure.THRESHOLD,))
    link = lead[len(without_link(lead)) :]
    is_decimal = "." in printed
    is_closed = text_after[:1] == "}" or (not is_decimal and text_after[:1] in (")", ","))
    is_condition = is_closed and _IN_ARGUMENTS.search(lead)
    is_item = printed.isdecimal() and printed != "0" and lead[-1:] + text_after[:1] == "()"
    if caption.measure is Measure.SHARE or is_condition or is_item:
        return None
    if caption.measure is Measure.THRESHOLD:
        return caption if is_decimal or link.strip() else None
    if caption.measure:
        is_plausible = is_decimal or "%" in printed or "/" in printed or printed in ("0", "1")
        is_plausible |= bool(link.strip()) and text_after.startswith(("bit", "比特"))
        is_amount = caption.measure in (*SPREADS, Measure.MEAN)
        is_plausible |= is_amount and not text_after[:1].isalpha()
        is_adjacent = (is_decimal or is_amount) and len(caption.about) < _LONGEST_LABEL
        is_adjacent |= is_decimal and bool(_GIVES.search(caption.about))
        # `4 yes, 0 no, entropy 0`
        is_adjacent |= bool(_ENDS.match(text_after)) and not other_words(caption.about)
        if not is_plausible or (_NEARLY.search(link) and printed in ("0", "1")):
            return None
        if not (link.strip(" \u2003\"'") or is_adjacent):
            return None
        named = measures_in(caption.about)
        is_bare = not link.strip() and named and named[-1][1].end() == len(caption.about)
        return caption if link.strip(" \u2003\"'(") or is_bare else replace(caption, is_loose=True)
    label = last_clause(without_link(lead))
    if (
        previous
        and previous.measure
        and re.fullmatch(r"\s*(?:bits?)?\s*(?:→|to|[降减]?[到至])\s*", lead)
    ):
        return replace(previous, is_loose=True)
    is_labelled = any(map(str.isalpha, label)) and len(label) <= _LONGEST_LABEL and "=" not in link
    return caption if is_decimal and is_labelled else None
