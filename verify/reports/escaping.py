"""Users' text, made to stay text. Each function keeps it on one line and shows it as typed."""

import html as _html
import re

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")
_MARKDOWN = re.compile(
    r"[\\`*\[\]<|$~#]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])"  # an underscore inside a word is safe
    r"|^>|^[-+=](?=[-+=\s]|$)|:(?=//|[\w+-]+:)|@(?=\w)|(?<=www)\."
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?=\s|$)")
_LATEX = {
    **{char: "\\" + char for char in "#$%&_{}"},
    **{char: f"{{{char}}}" for char in "[]*"},  # they would be arguments of a preceding \\
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
}
_LATEX_SIGNS = {
    "≤": r"\le",
    "≥": r"\ge",
    "≈": r"\approx",
    "≠": r"\ne",
    "∈": r"\in",
    "−": "-",
    "×": r"\times",
    "→": r"\rightarrow",
    "ρ": r"\rho",
    "Δ": r"\Delta",
    "α": r"\alpha",
    "χ": r"\chi",
    "∞": r"\infty",
    "←": r"\leftarrow",
    "✓": r"\surd",
}
_LATEX |= {sign: rf"\ensuremath{{{command}}}" for sign, command in _LATEX_SIGNS.items()}
_IN_MATH = {
    **{char: "\\" + char for char in "#$%&_{}"},
    "\\": r"{\backslash}",
    "^": r"{\hat{\ }}",
    "~": r"{\sim}",
    "<": r"{\lt}",
    ">": r"{\gt}",
    "|": r"{\vert}",
    "`": r"{\grave{\ }}",
}
_MATH_PIECES = re.compile(f"([{re.escape(''.join(_IN_MATH))}])|(?<=-)(?=-)|(?<=')(?=')")
_LIGATURE = re.compile(r"([-,])(?=\1)")


def one_line(text: str) -> str:
    """Line breaks and control characters become a space."""
    return _CONTROLS.sub(" ", text)


def markdown(text: str) -> str:
    r"""For a paragraph, a heading or a table cell.

    >>> print(markdown("a|b <b> $x_1$ 50%"))
    a\|b \<b> \$x_1\$ 50%
    """
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKDOWN.sub(r"\\\g<0>", one_line(text)))


def markdown_code(text: str, in_table: bool = False) -> str:
    """A code span, whatever backticks the text holds."""
    text = one_line(text).replace("|", r"\|") if in_table else one_line(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text or not text else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def html(text: str) -> str:
    """For an element's content or a quoted attribute, in HTML, SVG or MathML.

    Dollars and backslashes are kept as they are, so a page that runs MathJax must switch it off.
    """
    return _html.escape(one_line(text))


def latex(text: str) -> str:
    """For LaTeX's text mode."""
    escaped = "".join(_LATEX.get(char, char) for char in one_line(text))
    return _LIGATURE.sub(r"\1\\kern0pt", escaped)


def math(text: str) -> str:
    r"""For math that MathJax or KaTeX renders, as on GitHub.

    They disagree on escapes inside `\text`, so special characters are set outside it.

    >>> print(math("50%"))
    \text{50}\%
    """
    pieces = filter(None, _MATH_PIECES.split(one_line(text)))
    return "".join(_IN_MATH.get(piece) or rf"\text{{{piece}}}" for piece in pieces)
