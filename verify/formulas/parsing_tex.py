r"""LaTeX and typographic variants rewritten as the plain text that a reader would see.

>>> plain(Traced.of(r"\text{Ent}(D₁) &= -\frac{3}{6}\,lo{g}_2\tfrac12")).text
'Ent(D_{1})  = -{3/6} log_2{1/2}'
"""

import re
from collections.abc import Iterator

from verify.formulas.parsing_trace import Edit, Traced

GAP = "\u2003"
"""Stands for `\\quad`, which often parts two formulas."""

_SAME_WIDTH = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | str.maketrans(
    "−–—‐‑﹣∗⋅·•∙✕✖⨯÷∕⁄【】〔〕∣│┃║⩽≦⩾≧≒≃≅\xa0\u3000\u2002\u2009\u200a\u202f\t“”„‘’「」Σ⟨⟩〈〉",
    '------*×××××××///[][]||||≤≤≥≥≈≈≈       """\'\'""∑()()',
)
_SUBSCRIPTS = dict(zip("₀₁₂₃₄₅₆₇₈₉₊₋ₐₑᵢⱼₖₙₜᵥ", "0123456789+-aeijkntv", strict=True))
_SUPERSCRIPTS = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵛ", "0123456789+-v", strict=True))
_SCRIPTS = str.maketrans(_SUBSCRIPTS | _SUPERSCRIPTS)


def _each(names: str, replacement: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), replacement)


_SYMBOLS = {
    **_each("times cdot ast centerdot bullet", "×"),
    **_each("approx simeq thickapprox approxeq doteq cong sim fallingdotseq", "≈"),
    **_each("le leq leqslant leqq", "≤"),
    **_each("ge geq geqslant geqq", "≥"),
    **_each("ne neq", "≠"),
    **_each("mid vert lvert rvert Vert textbar |", "|"),
    **_each("quad qquad hfill", GAP),
    **_each("\\ newline cr par item", "\n"),
    **_each("dots ldots cdots", "…"),
    **_each("to rightarrow Rightarrow implies longrightarrow Longrightarrow", "→"),
    **_each(", ; : > enspace thinspace space therefore because", " "),
    **_each("! left right big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr", ""),
    **_each("middle displaystyle textstyle scriptstyle limits nolimits nonumber notag", ""),
    **_each("rm bf it sf tt cal tiny scriptsize footnotesize normalsize", ""),
    **_each("hline toprule midrule bottomrule centering noindent", ""),
    **_each("bfseries itshape pause", ""),
    "div": "/",
    "lt": "<",
    "gt": ">",
    "textless": "<",
    "textgreater": ">",
    " ": " ",
    "lbrace": "{",
    "rbrace": "}",
    "langle": "(",
    "rangle": ")",
    "lbrack": "[",
    "rbrack": "]",
    "colon": ":",
    "in": "∈",
    "sum": "∑",
    "Sigma": "∑",
    "prod": "∏",
    "rho": "ρ",
    "gamma": "γ",
    "Delta": "Δ",
    "pm": "±",
    "triangle": "Δ",
    "alpha": "α",
    "wedge": "∧",
    "land": "∧",
    "notin": "∉",
    "equiv": "=",
    "emptyset": "∅",
    "varnothing": "∅",
    "textunderscore": "_",
    "prime": "'",
}
_WRAPPERS = re.compile(
    r"text(?:rm|bf|it|sf|tt|sc|normal|up)?|math(?:rm|bf|it|sf|tt|cal|bb|scr|op|normal|rel|bin)"
    r"|operatorname|boldsymbol|bm|bold|pmb|[mhf]box|boxed|emph|underline|underbrace|overbrace"
    r"|ensuremath|alert|num|red|blue|green|[lL]arge|LARGE|[hH]uge|small"
)
_WITH_SETTING = re.compile(
    r"(?:text|cell|row)?color|colorbox|label|tag|[hv]space|[hv]?phantom|begin|end|cline"
    r"|cite[pt]?|(?:eq)?ref|scalebox"
)
_FRACTIONS = re.compile(r"[dtcs]?frac|nicefrac")
_TOKEN = re.compile(
    r"\\([A-Za-z]+|[^A-Za-z])|[{&\u200b-\u200d\u2061-\u2064\ufeff]|(?<=[^\s(])~(?![\d.])"
    f"|[{''.join(_SUBSCRIPTS)}]+|[{''.join(_SUPERSCRIPTS)}]+|[½⅓⅔¼¾\U0001d400-\U0001d7ffℎ]"
)
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_ARGUMENT = re.compile(r"\s{0,9}(\\[A-Za-z]+|\S)")
_OPTION = re.compile(
    r"\*?(?:<[\d,+-]{1,9}>)?(?:\[(?:[a-zA-Z!]{1,8}|[\d. -]{1,6}(?:em|ex|pt|cm|mm))\])?"
)
_NUMBER = re.compile(r" *[\d.]+ *")
_NEEDS_NO_BRACES = re.compile(
    r"[^\W\d]+|[,.+\- ]?|\s*\\(?:(?:wide)?tilde|rm|bf|color|mathop|begin).*"
    r"|\\log(?: ?_ ?(?:\d|\{\d\d?\}))?"
    r"|.*(?:=|\\approx).*",
    re.DOTALL,
)
_OVER = re.compile(r"\\over(?![A-Za-z])")
_LONGEST_GLANCE = 600


def plain(source: Traced) -> Traced:
    source = Traced(source.text.translate(_SAME_WIDTH), source.origins)
    return source.edited(_Rewriting(source.text).edits())


def closing_braces(text: str) -> dict[int, int]:
    """For each opening brace that has one, the offset of its partner."""
    partners: dict[int, int] = {}
    opened: list[int] = []
    for found in _BRACE.finditer(text):
        if found[0] == "{":
            opened.append(found.start())
        elif found[0] == "}" and opened:
            partners[opened.pop()] = found.start()
    return partners


class _Rewriting:
    def __init__(self, text: str) -> None:
        self.text = text
        self.closing = closing_braces(text)
        self.claimed: set[int] = set()

    def edits(self) -> Iterator[Edit]:
        from unicodedata import normalize

        for found in _TOKEN.finditer(self.text):
            start, end = found.span()
            first = found[0][0]
            if found[1]:
                yield from self._command(found[1], start, end)
            elif first == "{":
                yield from self._group(start)
            elif first in _SUBSCRIPTS or first in _SUPERSCRIPTS:
                mark = "_" if first in _SUBSCRIPTS else "^"
                yield start, end, f"{mark}{{{found[0].translate(_SCRIPTS)}}}"
            elif first in "½⅓⅔¼¾":
                yield start, end, "{" + normalize("NFKC", first).replace("⁄", "/") + "}"
            elif first.isalnum():
                yield start, end, normalize("NFKC", first)
            else:
                yield start, end, " " if first in "&~" else ""

    def _command(self, name: str, start: int, end: int) -> Iterator[Edit]:
        if name in _SYMBOLS:
            dotted = name in ("left", "right") and self.text.startswith(".", end)
            end = self._past_options(end) if name == "\\" else end + dotted
            yield start, end, _SYMBOLS[name]
        elif _FRACTIONS.fullmatch(name):
            yield from self._fraction(start, end)
        elif _WITH_SETTING.fullmatch(name):
            setting = self._argument(self._past_options(end))
            after = setting[1] if setting else end
            if name == "begin":
                takes_columns = self.text.endswith(("{array}", "{alignat}"), 0, after)
                after = self.closing.get(after, after - 1) + 1 if takes_columns else after
                after = self._past_options(after)
            yield start, after, ""
            if "color" in name:
                yield from self._unwrapped(after)
        elif name in ("tilde", "widetilde"):
            letter = self._argument(end)
            yield start, letter[0] if letter else end, "~"
            yield from self._unwrapped(end)
        elif _WRAPPERS.fullmatch(name):
            yield start, end, ""
            yield from self._unwrapped(end, drop_note=name.endswith("brace"))
        elif name != "over":
            apart = name.isalpha() and self.text[start - 1 : start].isalpha()
            yield start, start + 1, " " if apart else ""

    def _past_options(self, at: int) -> int:
        found = _OPTION.match(self.text, at)
        return found.end() if found else at

    def _argument(self, at: int) -> tuple[int, int] | None:
        found = _ARGUMENT.match(self.text, at)
        if not found:
            return None
        return found.start(1), self.closing.get(found.start(1), found.end(1) - 1) + 1

    def _unwrapped(self, at: int, drop_note: bool = False) -> Iterator[Edit]:
        span = self._argument(at)
        if span and span[0] in self.closing:
            start, end = span
            self.claimed.add(start)
            noted = drop_note and self.text.startswith(("_", "^"), end) and self._argument(end + 1)
            yield start, start + 1, "{" if drop_note else ""
            yield end - 1, noted[1] if noted else end, "}" if drop_note else ""

    def _fraction(self, start: int, end: int) -> Iterator[Edit]:
        top = self._argument(end)
        bottom = top and self._argument(top[1])
        if not top or not bottom:
            return
        yield start, top[0], "{"
        yield top[1], bottom[0], "/"
        yield bottom[1], bottom[1], "}"
        for first, last in top, bottom:
            self.claimed.add(first)
            if first in self.closing and _NUMBER.fullmatch(self.text, first + 1, last - 1):
                yield first, first + 1, ""
                yield last - 1, last, ""

    def _group(self, start: int) -> Iterator[Edit]:
        end = self.closing.get(start)
        if end is None:
            return
        inner = self.text[start + 1 : min(end, start + _LONGEST_GLANCE)]
        for over in _OVER.finditer(inner):
            if inner.count("{", 0, over.start()) == inner.count("}", 0, over.start()):
                yield start, start + 1, "{{"
                yield start + 1 + over.start(), start + 1 + over.end(), "}/{"
                yield end, end + 1, "}}"
                return
        is_script = self.text[max(start - 2, 0) : start].rstrip().endswith(("_", "^"))
        if start not in self.claimed and not is_script and _NEEDS_NO_BRACES.fullmatch(inner):
            yield start, start + 1, ""
            yield end, end + 1, ""
