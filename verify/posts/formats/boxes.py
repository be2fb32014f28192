"""A tree drawn with characters, whose nodes stand side by side, as one line for each node."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from verify.formulas.parsing_trace import Traced

_NEWLINE = re.compile("\n")
_GAP = re.compile(r"[│┃║|] +[│┃║|]")
_SPACES = re.compile(r"(?<=\S) {4,}(?=\S)")
_WORD = re.compile(r"\w")
_EDGES = re.compile(r"[ /\\|│↓↙↘v_-]+")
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
    scored, counted = (
        [index for index, row in enumerate(rows) if all(pattern.search(p.text) for p in row)]
        for pattern in (_IMPURITY, _COUNTS)
    )
    is_paired = rows[0][1:] and len(scored) == len(counted) == 1 and scored != counted
    if is_paired and _are_one_level(run[min(*scored, *counted) : max(*scored, *counted) + 1]):
        for node in zip(*rows, strict=True):
            yield Traced.joined((part for part in node if _WORD.search(part.text)), ", ")
    else:
        yield from (line for line, _ in run)


def _are_one_level(run: Sequence[tuple[Traced, list[Traced]]]) -> bool:
    """No line of edges parts them, and each node's parts stand under one another."""
    if any(_EDGES.fullmatch(line.text) for line, _ in run):
        return False
    spans = [
        [(p.origins[0] - line.origins[0], p.origins[-1] - line.origins[0]) for p in parts if p.text]
        for line, parts in (run[0], run[-1])
    ]
    return all(a <= d and c <= b for (a, b), (c, d) in zip(*spans, strict=True))
