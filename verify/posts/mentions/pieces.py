"""A fitted function, as its pieces are listed: `T₂(x) = { -0.52, x < 3.5`."""

import re

from verify.posts.mentions.names import Caption, Measure

_FUNCTION = re.compile(r"(?<![A-Za-z])([A-Za-z])(?:_?\{?(\d{1,2})\}?)?\(x\) ?=(?=[^=]*$)")
_PIECE = re.compile(
    r"(-?\d{1,9}\.\d{1,20})[\s,]+(?:if |当)?([A-Za-z]\w{0,20} ?[<>≤≥] ?-?[\d.]+)\W*$"
)


def function_opened(line: str) -> tuple[str, str] | None:
    """The letter and the number of the function whose pieces start here."""
    found = _FUNCTION.search(line[-200:])
    return (found[1], found[2] or "1") if found else None


def piece_in(line: str, function: tuple[str, str]) -> tuple[int, int, Caption] | None:
    """Where a leaf's value stands. A sum of trees, such as f₂, has no leaves of its own."""
    (letter, number), found = function, _PIECE.search(line, max(len(line) - 80, 0))
    if not found or (letter != "T" and number != "1") or re.search(r"\d$", line[: found.start()]):
        return None
    name = f"{letter}_{number}({found[2]})"
    return *found.span(1), Caption(name, (Measure.MEAN,), found[2], is_symbol=True)
