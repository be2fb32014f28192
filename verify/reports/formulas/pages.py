"""What a page needs for its formulas to be drawn: a font in HTML, and a budget on GitHub."""

from base64 import b64encode
from functools import cache
from pathlib import Path

from verify.files import read_bytes

MAX_FORMULA_COST, MAX_PAGE_COST = 1000, 2000
"""GitHub charges a formula 1 and each of its `{` another, and draws none past these limits."""


class MathBudget:
    """The formulas of one Markdown page.

    >>> budget = MathBudget()
    >>> [budget.takes("{}" * braces) for braces in (1000, 999, 999, 0)]
    [False, True, True, False]
    """

    def __init__(self) -> None:
        self._left = MAX_PAGE_COST

    def takes(self, latex: str) -> bool:
        """Whether GitHub would still draw this formula; if so it is charged."""
        cost = 1 + latex.count("{")
        fits = cost <= min(self._left, MAX_FORMULA_COST)
        self._left -= cost * fits
        return fits


@cache
def math_style(scope: str = "") -> str:
    """CSS for the MathML within `scope`. `tools/math_font.py` says why it brings a font."""
    font = b64encode(read_bytes(Path(__file__).with_name("math.woff"))).decode()
    return (
        f"@font-face{{font-family:'Verify Math';src:url(data:font/woff;base64,{font})}}\n"
        f"{scope} math{{font-family:'Verify Math','STIX Two Text','Times New Roman',"
        "'Liberation Serif',Times,'DejaVu Serif','Songti SC','Noto Serif CJK SC',serif;"
        "font-size:1.1em}\n"
        # Otherwise the browser takes the letters of Unicode's math alphabet, which few fonts have.
        f"{scope} mi:not([mathvariant]){{text-transform:none;font-style:italic;"
        "padding-right:.06em}\n"
    )
