"""Figures and lists that stand in sentences: `the gain of Size is 0.31`, `熵为 0.7`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from verify.formulas.parsing import Origin, parse_step
from verify.formulas.parsing_trace import Traced
from verify.formulas.syntax import Expr, Number
from verify.posts.notation.measures import (
    Measure,
    Wording,
    last_clause,
    measures_in,
    without_link,
    wording_of,
)

_DIGITS = r"(?:\d{1,20}(?:\.\d{1,40})?|\.\d{1,40})"
_FIGURE = re.compile(
    rf"(?<![\d.A-Za-z_^/{{])(?:\{{\d{{1,9}}/\d{{1,9}}\}}|\d{{1,9}}/\d{{1,9}}"
    rf"|{_DIGITS}(?:e-\d\d?)?(?: ?%)?)"
    r"(?![\d/^]|\.\d|(?!bit)[A-Za-z]| *[-+*×/~] *[\d({.]| *[个条类种次年月]| *log|\) *[*×]"
    r"| ?(?:minus|plus|times|divided|[减加][去上]|[乘除]以))"
)
_NOT_A_VALUE = re.compile(
    r"(?i)(?:[表图式章节第版集例]|table|fig\w*\.?|eq\w*\.?|section|step|[<>≤≥+*×/^]|\d ?-|minus"
    r"|plus|times) *\(?$"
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
_BARE_RATIO = re.compile(r"(?i)(?:and |so )?(?:the |a )?ratio|比值")
_BEFORE_A_RATIO = (Measure.GAIN, Measure.SPLIT_INFO)
_MISTAKE = re.compile(
    r"(?i)\b(?:typo|misprint|errat(?:um|a)\b|mistaken?(?:ly)?\b|erroneous)"
    r"|\b(?:is|was|are|were) (?:wrong|incorrect)\b"
    r"|有误(?![差分判])|[勘笔]误|[算印写抄]错|是错的|误[写算印]"
)
_SENTENCE_END = re.compile(r"[。!?]|\.\s")
_LONGEST_SENTENCE = 200
_LONGEST_LABEL = 40


@dataclass(frozen=True)
class Mentioned:
    start: int
    end: int
    value: Expr
    wording: Wording
    position: tuple[int, int] | None = None


def speaks_of_mistake(line: str, start: int, end: int) -> bool:
    """Whether the sentence around a figure does, as one that quotes a misprint."""
    before = _SENTENCE_END.split(line[max(start - _LONGEST_SENTENCE, 0) : start])[-1]
    after = _SENTENCE_END.split(line[end : end + _LONGEST_SENTENCE])[0]
    return bool(_MISTAKE.search(before) or _MISTAKE.search(after))


def lists_in(line: Traced, origin: Origin) -> Iterator[tuple[int, int, tuple[Number, ...]]]:
    """Sets of row numbers, and lists of three or more decimals."""
    for found in _SET.finditer(line.text):
        is_set = "," in found[0] or "、" in found[0] or line.text[: found.start()].endswith(":")
        if is_set and not line.text[: found.start()].endswith(("_", "^")):
            yield *found.span(), _numbers(line, found, origin)
    for found in _LIST.finditer(line.text):
        wording = wording_of(line.text[max(found.start() - 200, 0) : found.start()])
        if "." in found[0] and wording.measure in (None, Measure.THRESHOLD):
            yield *found.span(), _numbers(line, found, origin)


def _numbers(line: Traced, found: re.Match[str], origin: Origin) -> tuple[Number, ...]:
    spans = (number.span() for number in _NUMBER.finditer(line.text, *found.span()))
    return tuple(origin.number(line[start:end]) for start, end in spans)


def figures_in(text: Traced, origin: Origin) -> Iterator[Mentioned]:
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
    previous: Wording | None = None
    for run in runs:
        lead = text.text[done : run[0].start()]
        if run[1:] and not wording_of(lead).measure:
            # The commas of `the gains of A, B and C are …` end no clause.
            lead = "、".join(lead.rsplit(",", len(run) - 1))
        wording = _wording(lead, run[0][0], previous)
        if wording is None:
            continue
        for index, found in enumerate(run):
            value = parse_step(text[found.start() : found.end()], origin)
            own = wording
            if len(run) == 1 and (trail := _FOR_SUBSETS.match(text.text, found.end())):
                own = replace(wording, about=trail[1], is_hedged=False)
            elif len(run) == 1 and (trail := _FOR.match(text.text, found.end())):
                own = replace(wording, about=f"{wording.about} {trail[1]}", is_hedged=True)
            yield Mentioned(*found.span(), value, own, (index, len(run)) if run[1:] else None)
        done, previous = run[-1].end(), wording


def _wording(lead: str, printed: str, previous: Wording | None) -> Wording | None:
    if previous and previous.measure and _NEXT_IN_LIST.fullmatch(lead) and "." in printed:
        return previous
    wording = wording_of(lead)
    if previous and previous.measure in _BEFORE_A_RATIO and _BARE_RATIO.fullmatch(wording.name):
        wording = replace(wording, measures=(Measure.GAIN_RATIO,))
    link = lead[len(without_link(lead)) :]
    is_decimal = "." in printed
    if wording.measure is Measure.SHARE:
        return None
    if wording.measure is Measure.THRESHOLD:
        return wording if is_decimal or link.strip() else None
    if wording.measure:
        is_plausible = is_decimal or "%" in printed or "/" in printed or printed in ("0", "1")
        is_adjacent = is_decimal and len(wording.about) < _LONGEST_LABEL
        if not is_plausible or ("≈" in link and printed in ("0", "1")):
            return None
        if not (link.strip(" \u2003\"'") or is_adjacent):
            return None
        named = measures_in(wording.about)
        is_bare = not link.strip() and named and named[-1][1].end() == len(wording.about)
        return wording if link.strip(" \u2003\"'(") or is_bare else replace(wording, is_hedged=True)
    label = last_clause(without_link(lead))
    if (
        previous
        and previous.measure
        and re.fullmatch(r"\s*(?:bits?)?\s*(?:→|to|[降减]?[到至])\s*", lead)
    ):
        return replace(previous, is_hedged=True)
    is_labelled = any(map(str.isalpha, label)) and len(label) <= _LONGEST_LABEL and "=" not in link
    return wording if is_decimal and is_labelled else None
