"""Formulas as people type them without LaTeX, or as copying leaves them, put into one notation."""

import re

from verify.formulas.parsing_tex import GAP
from verify.formulas.parsing_trace import Edit, Traced

_IN_PIECES = re.compile(rf"{GAP}(?=[-+×] ?{GAP})|(?<={GAP}[-+×]){GAP}")
_LONE_SCRIPT = re.compile(rf"{GAP}([_^](?:\w|\{{\w\}})){GAP}")
"""A sign or an index that alone is set as a formula, as in `$-$ log$_2$`, parts nothing."""
_LOST_SQUARE = re.compile(r"(?<!log)(?<!log2)\( ?(?:\d+ ?/ ?\d+|0?\.\d+) ?\)(?=2(?![\d./]))")
_LOST_EXPONENT = re.compile(r"(?<=\d) ?[×x*] ?10(-\d\d?)(?![\d./×*])(?<!10-0)")
_DIGRAPHS = {"<=": "≤", ">=": "≥", "!=": "≠", "...": "…", "<>": ","}
_DIGRAPH = re.compile(r"[<>!]=|<>|={1,2}>|-{1,2}>(?!\d)|\.\.\.")
_OTHER_LOG = re.compile(r"l ?o ?g(?<!log)(?= ?[_2(])|lg(?<![A-Za-z]lg)(?![A-Za-z])")
"""`lg` has base 2 for some and base 10 for others, as a bare `log` has."""
_LOG = r"(?:log|ln)[\d_{} ]{0,5}[({\d]"
_MISPLACED_BASE = re.compile(r"log(?:_?2 ?[*×]|\^2(?=[({ ])|\^\{2\}|\[2\](?= ?\())(?= ?[({\d])")
_FACTOR = r"(?:[(\[{]|[\d.]+ ?(?:[-+=≈)\]}/×*]|\. |$)|[A-Z]\w{0,8} ?\()"
_DOT_FOR_TIMES = re.compile(
    rf"\.(?:(?<=[\d)\]}}] \.)(?= ?{_LOG}| {_FACTOR})"
    rf"|(?<=\d\.)(?={_LOG}|[({{]-?[\d({{])"
    rf"|(?<=\d[)}}]\.)(?= ?{_LOG}|[(\[{{]|[A-Z]\w{{0,8}}\(| ?\d\.\d| ?[01] ?[-+=)\]]))",
    re.MULTILINE,
)
_OTHER_POINT = re.compile(r"。(?<=[-+×*=]0。)(?=\d\d)|\{,\}(?<=(?<![\d.])0\{,\})(?=\d)")
_LONE_COMMA = re.compile(r",(?:(?<=[-+×*]0,)|(?<=\d [-+×*] 0,))(?=\d\d+ ?[-+×*=≈])")
"""One decimal comma in a working that has points."""
_RAISED_FRACTION = re.compile(r"\^\{(\d{1,9})\}/_\{(\d{1,9})\}")
_COLON_FOR_OVER = re.compile(r"(\+[\d.,×* ]{1,40}\) ):(?= \d{1,7} ?[=≈])")
_PANDOCS_DASH = re.compile(r"--(?<=[\d)] --)(?= )")
_BASE_LAST = re.compile(r"(?i:log)(?=\((?!0,)\(?[\d./ ]{1,40}\)?(, ?(2|10))\))")
"""`log(0.25, 2)`, as in Python and in spreadsheets."""
_WORKED_SHARE = re.compile(r"(?<=\()\d{1,7}/\d{1,7} ?[=≈] ?(?=0?\.\d{1,9}\) ?(?:[×*^]|log|ln))")
"""The factor `(2/5 = 0.4)` is 0.4, and starts no chain."""
_RECURRING = re.compile(r"(?<![\d.])0\.(?:\(\d{1,6}\)|\d{0,6} ?(?:overline|bar|dot) ?\{?\d+\}?)")
"""A recurring decimal is no product, and is not read."""
_SPELT_SIGNS = {"minus": "-", "plus": "+", "times": "×", "divided by": "/"}
_SPELT_SIGNS |= {"减去": "-", "加上": "+", "乘以": "×", "除以": "/"}
_SPELT_SIGN = re.compile(
    rf"(?<=[\d)}}]) ?({'|'.join(_SPELT_SIGNS)}) ?(?=[\d({{][-+×*/\d.(){{}} ]{{0,80}}=)"
)
_UNBRACED_CONDITION = re.compile(
    r"(?<![\w{])[A-Z]_(\w{1,12}=[^\W\d]\w{0,12})(?= [-+=]|$)", re.MULTILINE
)
"""`E_A=T = 0.985`"""
_SPACED_NAME = re.compile(
    r"(?<![\w'])(?:[A-Za-z](?: [a-z]){2,20}(?: [A-Z](?: [a-z]){2,20})?(?= ?\(|[_)}])"
    r"|(?:[A-Z](?: [A-Z]){2,8}|I [GV])(?=[(_]))"
)
"""TeX ignores spaces, and programs that read formulas off a page put one after every letter."""
_STRAY = re.compile(
    r",(?<=:,)(?= ?\d)"
    r"| (?<== 0\. )(?=\d\d)|,(?<=[1-9],)(?=000(?![\d.]))|,(?<=/[1-9],)(?=\d{3}(?![\d./]))"
)


def _base_first(found: re.Match[str]) -> list[Edit]:
    return [(found.end(), found.end(), f"_{{{found[2]}}}"), (*found.span(1), "")]


def _braced(found: re.Match[str]) -> list[Edit]:
    return [(found.start(1), found.start(1), "{"), (found.end(), found.end(), "}")]


def _closed(found: re.Match[str]) -> list[Edit]:
    return [(at, at + 1, "") for at in range(found.start() + 1, found.end(), 2)]


def _on_the_line(found: re.Match[str]) -> list[Edit]:
    return [(found.start(), found.start() + 1, ""), (found.end(1), found.start(2), "/")]


def repaired(text: Traced) -> Traced:
    """`(3/5)2` was a square, and the dot of `(3/5).log2(3/5)` is a multiplication sign."""
    text = text.sub(_IN_PIECES, " ").sub(_LONE_SCRIPT, lambda found: f"{found[1]} ")
    squares = ((found.end(), found.end(), "^") for found in _LOST_SQUARE.finditer(text.text))
    text = text.edited(squares).sub(_LOST_EXPONENT, lambda found: f"e{found[1]}")
    text = text.edited(
        edit for found in _BASE_LAST.finditer(text.text) for edit in _base_first(found)
    )
    conditions = _UNBRACED_CONDITION.finditer(text.text)
    text = text.edited(edit for found in conditions for edit in _braced(found))
    raised = _RAISED_FRACTION.finditer(text.text)
    text = text.edited(edit for found in raised for edit in _on_the_line(found))
    colons = _COLON_FOR_OVER.finditer(text.text)
    text = text.edited((found.end(1), found.end(), "/") for found in colons)
    text = text.sub(_WORKED_SHARE, "")
    text = text.sub(_LONE_COMMA, ".").sub(_RECURRING, "…").sub(_PANDOCS_DASH, "-")
    text = text.sub(_OTHER_LOG, "log").sub(_OTHER_POINT, ".").sub(_STRAY, "")
    text = text.edited(
        edit for found in _SPACED_NAME.finditer(text.text) for edit in _closed(found)
    )
    text = text.sub(_MISPLACED_BASE, "log_2 ").sub(_DOT_FOR_TIMES, "×")
    text = text.sub(_SPELT_SIGN, lambda found: _SPELT_SIGNS[found[1]])
    return text.sub(_DIGRAPH, lambda found: _DIGRAPHS.get(found[0], "→"))
