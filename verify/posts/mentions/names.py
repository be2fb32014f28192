"""The names that posts give to quantities, in symbols and in words."""

import re
from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto
from functools import lru_cache

from verify.formulas.parsing_tokens import tokens


class Measure(Enum):
    """What a name says by itself. Most stand for several quantities; the arguments decide."""

    ENTROPY = auto()
    GINI = auto()
    ERROR = auto()
    IMPURITY = auto()
    """Whichever the post is using."""
    SQUARED_ERROR = auto()
    VARIANCE = auto()
    DEVIATION = auto()
    MEAN = auto()
    LOSS = auto()
    """Of boosted trees, after some round."""
    ABSOLUTE_ERROR = auto()
    CHI_SQUARED = auto()
    GAIN = auto()
    GAIN_RATIO = auto()
    MEAN_GAIN = auto()
    SPLIT_INFO = auto()
    THRESHOLD = auto()
    ACCURACY = auto()
    SHARE = auto()
    RHO = auto()


IMPURITIES = (Measure.ENTROPY, Measure.GINI, Measure.ERROR)
SPREADS = (Measure.SQUARED_ERROR, Measure.VARIANCE, Measure.DEVIATION, Measure.ABSOLUTE_ERROR)

_J = r"[ _\-{}]{0,3}"
_WORDS = {
    Measure.MEAN_GAIN: rf"(?:mean|average|avg){_J}(?:info(?:rmation)?{_J})?gain|平均(?:信息)?增益"
    rf"|gain{_J}(?:mean|avg|average)|增益的?平均[值数]?",
    Measure.GAIN_RATIO: rf"(?:info(?:rmation)?{_J})?gain{_J}(?:rati?o|rate|radio|r\b)"
    r"|增益比?[率比]",
    Measure.SPLIT_INFO: rf"split(?:ting)?{_J}(?:info(?:rmation)?|entropy)"
    rf"|intrinsic{_J}(?:value|info\w*)"
    r"|固有值|固有信息|[分划][裂分]信息[量度]?|内在信息|属性熵|特征熵|分裂熵",
    Measure.GAIN: rf"(?:info(?:rmation)?{_J})?gains?|mutual{_J}info\w*|增益|信息增量|互信息"
    r"|ganancia|ganho|informationsgewinn"
    rf"|(?:gini|entropy|impurity|error){_J}(?:decrease|reduction|drop)"
    rf"|(?:variance|deviation){_J}(?:decrease|reduction)|(?-i:SDR)"
    r"|(?:decrease|reduction|drop) (?:in|of) (?:the )?(?:gini|entropy|impurity|variance)"
    r"|(?:基尼(?:指数|系数|值)?|熵|不纯度|杂质|混乱度|方差|标准差)的?(?:下降|减少|降低|[少降]了)[量值]?(?![到至])",
    Measure.SQUARED_ERROR: rf"(?:(?:mean|sum of){_J})?squared?{_J}(?:errors?|loss|residuals)"
    r"|(?-i:SSE|MSE|RSS|SSR)|mse|[平均]方(?:损失)?误差和?|平方损失|[误残]差平方和",
    Measure.ABSOLUTE_ERROR: rf"(?:mean{_J})?absolute{_J}error|(?-i:MAE)|(?:平均)?绝对误差",
    Measure.VARIANCE: r"variance|方差",
    Measure.DEVIATION: rf"(?:standard|std\.?){_J}dev(?:iation)?s?|stdev|(?-i:SD)|标准差",
    Measure.CHI_SQUARED: rf"chi{_J}squared?|(?:chi|χ)\^\{{?2\}}?|卡方值?",
    Measure.GINI: rf"ginis?(?:{_J}(?:index|impurity|coefficient|score|split|value))?"
    r"|基尼(?:指数|系数|值|不纯度|杂质)?|지니|(?-i:\bGI\b)",
    Measure.ENTROPY: r"entroph?(?:y|ies|ys|ie|ia|ía|s)|ent|info|(?:expected|average) information"
    r"|remainder|disorder|엔트로피|熵|期望信息量?|信息期望|信息需求|信息量",
    Measure.ERROR: rf"(?:mis)?classification{_J}(?:error|rate)|misclassification(?={_J}impurity)"
    rf"|err(?:or)?(?:{_J}(?:rate|index))?"
    r"|误差率|错误率|[错误]分类?率"
    r"|分类误差|(?-i:\bME\b)",
    Measure.IMPURITY: rf"impurity|不纯度|杂质|混乱度|weighted{_J}(?:average|sum|total|avg|mean)"
    r"|加权(?:平均值?|求?和|后)",
    Measure.THRESHOLD: rf"threshold|(?:split(?:ting)?|cut){_J}(?:point|value)|[划切]分点"
    r"|分[割裂界]点|阈值",
    Measure.MEAN: r"mean\b(?! +(?:abs|that|the\b|of the g))|(?<!加权)平?均值",
    Measure.ACCURACY: r"accuracy|精度|准确率|正确率|准确度",
}
_MEASURE = re.compile(
    "|".join(f"(?P<{measure.name}>{words})" for measure, words in _WORDS.items()),
    re.IGNORECASE,
)
_SYMBOLS = {
    Measure.GAIN_RATIO: r"(?:g_?\{?[Rr]\}?|GR|IGR|G_\{?[Rr](?:atio)?\}?)",
    Measure.GAIN: r"(?:IG|ig|g(?!\([tT]_?\{?\d*\}?\))|G|MI|Δ ?[A-Za-z]*|I(?= ?\([^()]*;))",
    Measure.SPLIT_INFO: r"(?:IV|SI|iv|[Ss]plit(?=\([^()]+,))",
    Measure.GINI: r"(?:GI|I_\{?G\}?)",
    Measure.ENTROPY: r"(?:H|E|I|EI|[Rr]em|[Bi](?=\())",
    Measure.SQUARED_ERROR: r"m(?=\((?:s|[\d.]+|s ?= ?[\d.]+)\))",
    Measure.LOSS: r"L(?=\((?:y ?, ?)?f)",
    Measure.VARIANCE: r"[Vv]ar",
    Measure.MEAN: r"c(?=_?\{?[12LR]\}?$)",
    Measure.RHO: r"ρ",
    Measure.SHARE: r"~?[pPrγ]",
}
_SYMBOL_END = r"(?:(?![A-Za-z])|(?=A\d\())"
"""`HA1(D)` is what copying leaves of a subscript."""
_SYMBOL = {measure: re.compile(symbol + _SYMBOL_END) for measure, symbol in _SYMBOLS.items()}
_AVERAGED = re.compile(
    r"(?i)weight|average|avg|expected|conditional|remainder|\brem\b|combined|after|children|∑"
    r"|(?<![/:-]\d\d )split\b"
    r"|^E ?\["
    r"|条件|加权|期望|平均|[划分][分裂]后"
)
_OF_A_GAIN = re.compile(
    r"(?i)(?P<GINI>gini|基尼)|(?P<VARIANCE>variance|方差)|(?P<DEVIATION>deviation|SDR|标准差)"
)
_HINTS = re.compile(
    r"(?i)(?P<GAIN>\b(?:reduction|decrease|improvement|gained)\b|^下降$|^drop$|下降[了量]|减少[了量]|降幅)[^\d]{0,16}$"
    r"|(?P<IMPURITY>\b(?:cost|weighted)\)?|加权|^(?:expected|avg|combined))$"
)
"""Everyday words that, beside figures of a tree, most often mean these."""
_FALLS_BY = re.compile(r"(?i)\b(?:fall|fell|drop|decreas|reduc|lower|down)\w* [^\d]{0,40}?\bby$")
BARE_RATIO = re.compile(r"(?i)(?:and |so )?(?:the |a )?ratio|比值")
_CLAUSE_END = re.compile(r"[,;。!?\u2003]|\. |\.$")
_LINK = re.compile(
    r"(?:[\s:=≈→\"'(\-]|\b(?:is|are|was|of|be|equals?|to|as|about|approximately|around|only|just|at)\b"
    r"|➡|分别|依次|[只仅]有|仅|高达|[约仍则均都就也]|[为是]|等于|达到?|[至到]了?"
    r"|如下){0,12}$"
)
_LONGEST_LEAD = 160
"""Characters. A clause is shorter, and a bound keeps a long line's time linear."""


@dataclass(frozen=True)
class Caption:
    """How a figure is introduced."""

    name: str = ""
    measures: tuple[Measure, ...] = ()
    """The nearest to the figure comes first."""
    about: str = ""
    """A symbol's scripts and arguments, or else the whole clause."""
    _: KW_ONLY
    is_symbol: bool = False
    is_cell: bool = False
    is_averaged: bool = False
    """It is said to be weighted over the branches of a split."""
    is_loose: bool = False
    """The figure is not plainly tied to the name, and may be a part of what that names."""

    @property
    def is_any_impurity(self) -> bool:
        """`I(S)` is whichever impurity the post has been speaking of."""
        return bool(
            re.match(r"(?:Δ ?|E ?\[ ?)?(?:[IiE]|[Rr]em(?:ainder)?)(?![A-Za-z]|_\{?G\b)", self.name)
        )

    @property
    def is_extreme(self) -> bool:
        """It names the most or the least that the measure can be."""
        return bool(re.search(r"(?i)\b(?:max|min)(?:im\w+)?\b|最[大小]", self.name))

    @property
    def measure(self) -> Measure | None:
        return self.measures[0] if self.measures else None


@lru_cache(maxsize=256)
def measures_in(text: str) -> tuple[tuple[Measure, re.Match[str]], ...]:
    """The quantities that a text names in words, in order."""
    return tuple(
        (Measure[found.lastgroup or ""], found)
        for found in _MEASURE.finditer(text)
        if not _is_within_word(text, found)
    )


def measures_of_prose(text: str) -> list[Measure]:
    """`Error` may head a section; in a sentence it is an everyday word."""
    is_sentence = bool(text.split()[3:])
    return [m for m, found in measures_in(text) if not is_sentence or found[0].lower() != "error"]


def without_measures(text: str) -> str:
    for _, found in reversed(measures_in(text)):
        text = f"{text[: found.start()]} {text[found.end() :]}"
    return text


def decreased_in(text: str) -> Measure | None:
    """The impurity of which a gain, such as `variance reduction`, is the decrease."""
    found = _OF_A_GAIN.search(text)
    return Measure[found.lastgroup or ""] if found else None


def _is_within_word(text: str, found: re.Match[str]) -> bool:
    before, after = text[found.start() - 1 : found.start()], text[found.end() : found.end() + 1]
    if not found[0].isascii():
        return False
    joined_before = before.isascii() and before.isalpha() and not found[0][0].isupper()
    return joined_before or (after.isascii() and after.islower() and len(found[0]) < 6)


def last_clause(text: str) -> str:
    """Commas within brackets do not end a clause."""
    text = text[-_LONGEST_LEAD:].rstrip(" \u2003")
    depth = 0
    for at in range(len(text) - 1, -1, -1):
        depth += (text[at] in ")]}") - (text[at] in "([{")
        if (
            depth <= 0
            and text[at] != "\u2003"
            and _CLAUSE_END.match(text[at : at + 2] + " "[at + 1 < len(text) :])
        ):
            return text[at + 1 :].strip()
    return text.strip()


def without_link(lead: str) -> str:
    """A clause without the `is`, `:` or `为` that ties it to its figure."""
    link = _LINK.search(lead, max(len(lead) - 40, 0))
    return lead[: link.start()] if link else lead


@lru_cache(maxsize=256)
def caption_of(lead: str) -> Caption:
    """`lead` is the text before a figure or its first `=`."""
    clause = without_link(lead[-_LONGEST_LEAD:])
    # 精度, 为 0.7: the comma is only a pause.
    clause = last_clause(clause.rstrip(",") if lead.rstrip().endswith(("为", "是")) else clause)
    named = measures_in(clause)
    measures = tuple(dict.fromkeys(measure for measure, _ in reversed(named)))
    last = [*tokens(clause)][-1:]
    if not last or last[0].kind != "NAME":
        return _in_words(clause, measures)
    start = last[0].start
    start -= 2 * clause[:start].endswith("Δ ")
    symbol = clause[start:]
    head = re.split(r"[(\[]", symbol)[0].rstrip()
    if _is_operand(clause[:start], has_arguments=head != symbol):
        is_gain = len(named) == 2 and clause[:start].rstrip().endswith("-")
        return Caption(clause, (Measure.GAIN,) if is_gain else (), clause, is_loose=True)
    in_head = [found for _, found in named if start <= found.end() - 1 < start + len(head)]
    if in_head:
        first = min(start, in_head[0].start())
        measures = (*(Measure[found.lastgroup or ""] for found in in_head[::-1]),)
        if symbol.startswith("Δ"):
            measures = (Measure.GAIN, *measures)
        about = clause[in_head[-1].end() :]
        # `Gini gain`, `weighted entropy`: the words just before belong to the name.
        before = re.search(r"(?:[A-Za-z]+[ -]){0,2}$|$", clause[:first])
        qualifier = before[0] if before else ""
        measures += tuple(measure for measure, _ in measures_in(qualifier))
        if not re.search(r"[(\[_^]", about):
            return _in_words(clause, measures)
        is_averaged = bool(_AVERAGED.search(qualifier + head + about))
        name = (qualifier if is_averaged or len(measures) > 1 else "") + clause[first:]
        return Caption(name, measures, about, is_symbol=True, is_averaged=is_averaged)
    for measure, pattern in _SYMBOL.items():
        if found := pattern.match(symbol):
            about = symbol[found.end() :]
            if not about and measures and len(symbol) == 1 and measure is not Measure.SHARE:
                break
            is_averaged = bool(_AVERAGED.search(symbol) or clause.startswith("∑"))
            said = about or clause[:start]
            if measure is Measure.MEAN:
                said = "left" if re.search("[1L]", about) else "right"
            return Caption(symbol, (measure,), said, is_symbol=bool(about), is_averaged=is_averaged)
    # In `Gain for credit_rating`, the last word is a column's name.
    is_column = measures and re.fullmatch(r"[A-Za-z]{2,}(?:_[A-Za-z]{2,})+", symbol)
    if not is_column and re.fullmatch(r"[a-zα-ω](?:[_^].*|\d)?|[A-Za-z]+_\w+|\|.*", symbol):
        return Caption(symbol, about=symbol)
    return _in_words(clause, measures)


def _in_words(clause: str, measures: tuple[Measure, ...]) -> Caption:
    name = clause.lstrip(" -")
    if measures and measures[0] in (*IMPURITIES, Measure.IMPURITY) and _FALLS_BY.search(clause):
        return Caption(name, (Measure.GAIN, *measures), clause, is_loose=True)
    if not measures and (hint := _HINTS.search(clause)):
        measure = Measure[hint.lastgroup or ""]
        is_averaged = measure is Measure.IMPURITY
        return Caption(name, (measure,), clause, is_averaged=is_averaged, is_loose=True)
    return Caption(name, measures, clause, is_averaged=bool(_AVERAGED.search(clause)))


def _is_operand(before: str, *, has_arguments: bool) -> bool:
    """Whether a symbol is only the last term of a formula, as in `5/14 × H(D1) = …`."""
    if re.search(r"∑\S* ?(?:~?[a-zγ]_\S+ ?)?$", before):
        return False
    if before.endswith(" - ") and not has_arguments:
        return False
    return bool(re.search(r"(?:[\d)}\]] ?[-+×*/]|[×*/]|/\d+[)}]?) *$", before))
