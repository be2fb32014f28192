"""Clauses that say which attribute wins: `Outlook has the highest gain`, `选择纹理作为根结点`."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from verify.formulas.parsing_trace import Traced
from verify.posts.mentions.names import Measure, measures_in
from verify.posts.mentions.records import ClassCounts, Mention, Result, Selection

_SENTENCE = re.compile(r"(?:[^.。;!?]|\.(?=\S))+")
_CLAUSE = re.compile(r"(?:[^,]|(?<=\"),(?= ?\"))+")
_SCORE = r"(?:信息增益[率比]?|增益[率比]?|基尼(?:指数|系数|值)?|(?i:gini|gain)\w*)"
_ROLE = (
    r"(?:(?:splitting|decision|first|next|best|our|the|a) )*(?:root|split|node|attribute|feature)"
)
_NAMES = r"(?P<names>.{1,60}?)"
_NAME = r"(?P<names>(?:[^.,:;=()]|(?<=\D)\.(?=\w)){1,40}?)"
"""With no room for a list or a figure."""
_SO = r"(?:so|therefore|hence|thus)"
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
        rf"\b{_SO} (?:we|I) split (?:\w+ ){{0,2}}on {_NAMES}(?:$|\bbecause|\bsince)",
        rf"\b{_SO}{_NAME}(?:is |comes |goes )?next$",
        rf"^{_NAME}(?:is|comes out) (?:the )?(?:biggest|largest|highest|best),? {_SO}\b",
        rf"^{_NAME}(?:goes (?:at|on|to) (?:the )?(?:top|root)|wins)$",
        rf"(?:∴|故|因此|所以)应?该?选[择取]?{_NAME}$",
        rf"{_NAME}(?:[-=]+>|[→⇒]) ?root$",
        rf"(?:^|[,∴]|故|因此|所以)应?该?[以用将把]{_NAME}(?:作为|做为|为)(?:根[结节]点|(?:划分|分裂)(?:属性|特征))$",
        rf"(?:∴|故|因此|所以)应?该?按照?{_NAME}来?(?:进行)?(?:划分|分裂)$",
    )
)
_LABELLED = re.compile(
    rf"(?i)\W{{0,4}}(?:root|根[结节]点|(?:划分|分裂)(?:属性|特征)) ?[:=]{_NAME}(?:\([^()]*\))?\W?"
)
_TERSE = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\W{{0,4}}(?:I )?split (?:the root |this node |it )?(?:on|by){_NAME}\.?",
        rf"\W{{0,4}}(?:按照?|选择?){_NAME}(?:进行)?(?:划分|分裂)?。?",
    )
)
"""Each is a whole line."""
_HINT = re.compile(
    r"(?i)选|取|最|est\b|max|min|most|least|chos|choos|select|pick|take|root|split|winner"
    r"|wins|next|\btop\b|根|划分|分裂"
)
_LOW = re.compile(r"(?i)lowest|smallest|minimum|least|最[小低]")
_HIGH = re.compile(r"(?i)highest|largest|greatest|max|most|最[大高]")
_LONGEST_CLAUSE = 200
"""Characters. The patterns backtrack, so a text without stops must not reach them whole."""


def _names_the_worst(clause: str) -> bool:
    """The lowest gain, or the highest entropy."""
    measures = {measure for measure, _ in measures_in(clause)}
    is_gain = bool(measures & {Measure.GAIN, Measure.GAIN_RATIO}) or "IG" in clause
    return bool(_LOW.search(clause) if is_gain else measures and _HIGH.search(clause))


def selections_in(line: Traced, is_heading: bool) -> Iterator[tuple[int, partial[Selection]]]:
    """Each such clause's end, and its mention."""
    if not _HINT.search(line.text):
        return
    found = list(_in_sentences(line))
    whole = None if found else _LABELLED.fullmatch(line.text)
    if not (found or whole or is_heading):
        whole = next(filter(None, (pattern.fullmatch(line.text) for pattern in _TERSE)), None)
    if whole:
        names, is_terse = range(*whole.span("names")), whole.re is not _LABELLED
        yield (
            whole.end(),
            partial(Selection, clause=line, names=names, sentence=line.text, is_terse=is_terse),
        )
    yield from found


def _in_sentences(line: Traced) -> Iterator[tuple[int, partial[Selection]]]:
    for sentence in _SENTENCE.finditer(line.text):
        if line.text.startswith("?", sentence.end()):
            continue
        for clause in _CLAUSE.finditer(line.text, *sentence.span()):
            text = line[max(clause.start(), clause.end() - _LONGEST_CLAUSE) : clause.end()]
            if _names_the_worst(text.text):
                continue
            if found := next(filter(None, (p.search(text.text) for p in _PATTERNS)), None):
                names = range(*found.span("names"))
                yield (
                    clause.end(),
                    partial(Selection, clause=text, names=names, sentence=sentence[0]),
                )


def without_announcements(mentions: Sequence[Mention]) -> list[Mention]:
    """A terse line is a choice where it closes a run of figures, and not where it opens one."""
    figures = {mention.block for mention in mentions if isinstance(mention, Result | ClassCounts)}
    return [
        mention
        for mention in mentions
        if not (isinstance(mention, Selection) and mention.is_terse)
        or (mention.block - 1 in figures and mention.block + 1 not in figures)
    ]
