"""Clauses that say which attribute wins: `Outlook has the highest gain`, `选择纹理作为根结点`."""

import re
from collections.abc import Iterator

from verify.formulas.parsing_trace import Traced
from verify.posts.mentions.names import Measure, measures_in

_SENTENCE = re.compile(r"(?:[^.。;!?]|\.(?=\S))+")
_CLAUSE = re.compile(r"(?:[^,]|(?<=\"),(?= ?\"))+")
_SCORE = r"(?:信息增益[率比]?|增益[率比]?|基尼(?:指数|系数|值)?|(?i:gini|gain)\w*)"
_ROLE = (
    r"(?:(?:splitting|decision|first|next|best|our|the|a) )*(?:root|split|node|attribute|feature)"
)
_NAMES = r"(?P<names>.{1,60}?)"
_PATTERNS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:选择|选取|选用|挑选出?|选|取)了?{_NAMES}(?:作为|做为|为"
        rf"|来?进行)[^,]{{0,10}}(?:[划分切][分裂支]|[结节]点)",
        rf"^{_NAMES}被选[为作]",
        rf"\b(?:should|will|must) (?:be )?split on {_NAMES}$",
        rf"根[结节]点[就应]?[为是取选]{_NAMES}$",
        rf"\b(?:winner|root) (?:is|will be){_NAMES}$",
        rf"\b(?:highest|largest|maximum) (?:\w+ ){{0,2}}gain is{_NAMES}(?:$|\bwith)",
        rf"^{_NAMES}(?:取得了?|具有|拥有|有)最[大高小低]的?{_SCORE}",
        rf"^{_NAMES}{_SCORE}值?是?最[大高小低](?!的)",
        rf"(?:最优|最佳|最好)的?(?:划分|分裂|切分)?(?:属性|特征)(?:索引值?)?[为是:]+{_NAMES}$",
        rf"{_SCORE}最[大高小低]的(?:属性|特征)?[为是]{_NAMES}$",
        rf"^{_NAMES}\b(?:has|have|gives?|yields?|provides?|with) (?:the )?"
        r"(?:highest|largest|greatest|maximum|max|best|most|lowest|smallest|minimum|least) "
        r"(?:\w+ ){0,2}(?:gain|gini|ig\b|entropy)",
        rf"\b(?:choose|chose|select|pick|take)s?\b{_NAMES}\b(?:as|for) {_ROLE}",
        rf"^{_NAMES}\b(?:is|becomes|will be|gets"
        rf"|was) (?:(?:chosen|selected|picked) (?:as|for) {_ROLE}"
        r"|(?:the |our )?(?:root|best (?:attribute|feature|split)|winner))",
        rf"\b(?:best|chosen|selected|root) (?:split(?:ting)? )?(?:attribute|feature|node|split)"
        rf"(?: selected| to split on)? ?(?:is|[:=]){_NAMES}$",
        rf"\b(?:so|therefore|hence|thus|we) split (?:\w+ ){{0,2}}on {_NAMES}(?:$|\bbecause"
        r"|\bsince)",
    )
)
_HINT = re.compile(
    r"(?i)选|取|最|est\b|max|min|most|least|chos|choos|select|pick|take|root|split|winner"
)
_LOW = re.compile(r"(?i)lowest|smallest|minimum|least|最[小低]")
_HIGH = re.compile(r"(?i)highest|largest|greatest|max|most|最[大高]")
_LONGEST_CLAUSE = 200


def _names_the_worst(clause: str) -> bool:
    """The lowest gain, or the highest entropy."""
    measures = {measure for measure, _ in measures_in(clause)}
    is_gain = bool(measures & {Measure.GAIN, Measure.GAIN_RATIO}) or "IG" in clause
    return bool(_LOW.search(clause) if is_gain else measures and _HIGH.search(clause))


def selections_in(line: Traced) -> Iterator[tuple[int, int, range, str]]:
    """Each such clause's start and end, where within it the attributes stand, and its sentence."""
    if not _HINT.search(line.text):
        return
    for sentence in _SENTENCE.finditer(line.text):
        if line.text.startswith("?", sentence.end()):
            continue
        for clause in _CLAUSE.finditer(line.text, *sentence.span()):
            text = clause[0][-_LONGEST_CLAUSE:]
            if _names_the_worst(text):
                continue
            if found := next(filter(None, (p.search(text) for p in _PATTERNS)), None):
                yield (
                    clause.end() - len(text),
                    clause.end(),
                    range(*found.span("names")),
                    sentence[0],
                )
