"""A laid-out formula as plain text, LaTeX or MathML."""

import re
from typing import NamedTuple

from verify.reports import escaping
from verify.reports.formulas.boxes import (
    Atom,
    Box,
    Math,
    Radical,
    Scripts,
    Stacked,
    Tilde,
    is_tall,
    sign,
)


class _Spelling(NamedTuple):
    plain: str
    latex: str
    mathml: str


def _between(symbol: str, command: str | None = None) -> _Spelling:
    operator = f'<mo form="infix" stretchy="false">{escaping.html(symbol)}</mo>'
    return _Spelling(f" {symbol} ", f" {command or symbol} ", operator)


def _tight(symbol: str, command: str, attributes: str = 'stretchy="false"') -> _Spelling:
    return _Spelling(symbol, command, f'<mo lspace="0" rspace="0" {attributes}>{symbol}</mo>')


_TALL = 'stretchy="true" symmetric="true" minsize="2.2em"'
_THIN = '<mspace width="0.17em"></mspace>'
_SIGNS = {
    "+": _between("+"),
    "−": _between("−", "-"),
    "×": _between("×", r"\times"),
    "=": _between("="),
    "≈": _between("≈", r"\approx"),
    "≤": _between("≤", r"\le"),
    "∈": _between("∈", r"\in"),
    "given": _between("|", r"\mid"),
    ",": _Spelling(", ", ", ", "<mo>,</mo>"),
    "Σ": _Spelling("Σ", r"\sum", "<mo>∑</mo>"),
    "beside": _Spelling(" × ", " ", _THIN),
    "space": _Spelling(" ", r"\,", _THIN),
    "negative": _tight("−", "-"),
    "nearly": _tight("≈", r"{\approx}"),
    "positive": _tight("+", "+"),
    "bar": _tight("|", "|"),
    "{": _tight("{", r"\{"),
    "}": _tight("}", r"\}"),
    "%": _Spelling("%", r"\%", '<mi mathvariant="normal">%</mi>'),
    "open": _tight("(", r"\biggl(", _TALL),
    "close": _tight(")", r"\biggr)", _TALL),
}
_COMMANDS = {
    "∞": r"\infty ",
    "ρ": r"\rho ",
    "Δ": r"\Delta ",
    "α": r"\alpha ",
    "χ": r"\chi ",
    "η": r"\eta ",
    "log": r"\log",
    "ln": r"\ln",
    "max": r"\max ",
}
_LOWERED = dict(zip("0123456789aeijklmtvx−", "₀₁₂₃₄₅₆₇₈₉ₐₑᵢⱼₖₗₘₜᵥₓ₋", strict=True))
_RAISED = dict(zip("0123456789+−iv", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁱᵛ", strict=True))


def plain(math: Math) -> str:
    """One line of Unicode text, not escaped for any format."""
    return "".join(map(_plain, math))


def _plain(box: Box) -> str:
    match box:
        case Atom():
            return _SIGNS[box.text].plain if box.kind == "sign" else escaping.one_line(box.text)
        case Stacked():
            return f"{_operand(box.top)}/{_operand(box.bottom)}"
        case Scripts():
            below, above = _script(box.below, _LOWERED, "_"), _script(box.above, _RAISED, "^")
            return plain(box.base) + below + above
        case Tilde():
            return box.letter + "\u0303"
        case Radical():
            return f"√({plain(box.inner)})"
    return f"({plain(box.inner)})"


def _operand(math: Math) -> str:
    compound = any(
        isinstance(box, Stacked) or (isinstance(box, Atom) and _plain(box).endswith(" "))
        for box in math
    )
    return f"({plain(math)})" if compound else plain(math)


def _script(math: Math, small: dict[str, str], mark: str) -> str:
    written = plain(math).replace(" − ", "−")
    typed = any(isinstance(box, Atom) and box.kind == "text" for box in math)
    if not typed and all(char in small for char in written):
        return "".join(map(small.__getitem__, written))
    return mark + (written if written.isalnum() else f"{{{written}}}")


def latex(math: Math, web: bool = True) -> str:
    """Without delimiters. `web` is for GitHub, MathJax and KaTeX; otherwise for LaTeX itself."""
    pieces = [_latex(box, web) for box in math]
    pairs = zip(pieces, [*pieces[1:], ""], strict=False)
    return "".join(p.rstrip(" ") if q.startswith(" ") else p for p, q in pairs).strip()


def _latex(box: Box, web: bool) -> str:
    match box:
        case Atom("sign", symbol):
            return _SIGNS[symbol].latex
        case Atom("text", typed):
            return escaping.math(typed) if web else rf"\text{{{escaping.latex(typed)}}}"
        case Atom("word", name):
            return _COMMANDS.get(name) or r"\mathrm{" + name.replace("_", r"\_") + "}"
        case Atom():
            return _COMMANDS.get(box.text, box.text)
        case Stacked():
            top, bottom = latex(box.top, web), latex(box.bottom, web)
            # Braces count against GitHub's budget, and a single digit needs none.
            if not (web and re.fullmatch("[0-9]", top)):
                return rf"\frac{{{top}}}{{{bottom}}}"
            return rf"\frac{top}" + (bottom if re.fullmatch("[0-9]", bottom) else f"{{{bottom}}}")
        case Scripts():
            written = latex(box.base, web)
            written = f"{{{written}}}" if isinstance(box.base[-1], Scripts) else written
            for mark, script in (("_", box.below), ("^", box.above)):
                if inner := latex(script, web):
                    written += mark + (inner if re.fullmatch(r"\w", inner) else f"{{{inner}}}")
            return written
        case Tilde():
            return rf"\tilde{{{box.letter}}}"
        case Radical():
            return rf"\sqrt{{{latex(box.inner, web)}}}"
    inner = latex(box.inner, web)
    if box.plain_only:
        return " " + inner
    return rf"\left({inner}\right)" if is_tall(box.inner) else f"({inner})"


def mathml(math: Math, display: bool = False) -> str:
    """A `<math>` element, which browsers typeset without scripts. `display` is for full size."""
    return f'<math displaystyle="{str(display).lower()}">{_row(math)}</math>'


def _row(math: Math) -> str:
    inner = "".join(map(_mathml, math))
    return inner if len(math) == 1 else f"<mrow>{inner}</mrow>"


def _mathml(box: Box) -> str:
    match box:
        case Atom("sign", symbol):
            return _SIGNS[symbol].mathml
        case Atom("word", name):
            return f'<mi mathvariant="normal">{name}</mi>'
        case Atom():
            tag = {"number": "mn", "variable": "mi", "text": "mtext"}[box.kind]
            return f"<{tag}>{escaping.html(box.text)}</{tag}>"
        case Stacked():
            return f"<mfrac>{_row(box.top)}{_row(box.bottom)}</mfrac>"
        case Scripts():
            tag = "m" + "sub" * bool(box.below) + "sup" * bool(box.above)
            tag = "munder" if box.base in (sign("Σ"), (Atom("word", "max"),)) else tag
            parts = "".join(_row(part) for part in (box.base, box.below, box.above) if part)
            return f"<{tag}>{parts}</{tag}>"
        case Tilde():
            return f'<mover accent="true"><mi>{box.letter}</mi><mo stretchy="false">~</mo></mover>'
        case Radical():
            return f"<msqrt>{_row(box.inner)}</msqrt>"
    if box.plain_only:
        return f"<mrow>{_THIN}{_row(box.inner)}</mrow>"
    fixed = "" if is_tall(box.inner) else ' stretchy="false"'
    return f"<mrow><mo{fixed}>(</mo>{_row(box.inner)}<mo{fixed}>)</mo></mrow>"
