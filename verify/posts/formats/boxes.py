"""A tree drawn with characters, whose nodes stand side by side, as one line for each node."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from verify.formulas.parsing_trace import Traced

_NEWLINE = re.compile("\n")
_GAP = re.compile(r"[│┃║|] +[│┃║|]")
_SPACES = re.compile(r"(?<=\S) {4,}(?=\S)")
_FRAME = "│┃║| "
_IMPURITY = re.compile(r"(?i:gini|entropy|impurity|\b[HE]|熵|基尼\w*) ?[=:≈] ?\d\.\d")
_COUNTS = re.compile(r"(?<![\d.])\d+(?![\d.])[^\d<>≤≥]{1,16}(?<![\d.])\d+(?!\.?\d)")


def with_nodes_in_turn(text: Traced) -> Traced:
    if not _IMPURITY.search(text.text):
        return text
    runs = groupby(((line, _parts(line)) for line in text.split(_NEWLINE)), lambda own: len(own[1]))
    return Traced.joined((line for _, run in runs for line in _in_turn(list(run))), "\n")


def _parts(line: Traced) -> list[Traced]:
    parts = line.split(_GAP if _GAP.search(line.text) else _SPACES)
    return [part.stripped(_FRAME) for part in parts]


def _in_turn(run: Sequence[tuple[Traced, list[Traced]]]) -> Iterator[Traced]:
    """Each has an impurity in one line, and counts in another."""
    rows = [parts for _, parts in run]
    scored = [row for row in rows if all(_IMPURITY.search(part.text) for part in row)]
    counted = [row for row in rows if all(_COUNTS.search(part.text) for part in row)]
    if rows[0][1:] and len(scored) == 1 and len(counted) == 1 and scored != counted:
        for node in zip(*rows, strict=True):
            yield Traced.joined((part for part in node if re.search(r"\w", part.text)), ", ")
    else:
        yield from (line for line, _ in run)
