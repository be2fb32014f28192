"""A tree drawn with characters. Its lines run across its nodes, so it is read node by node."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple
from unicodedata import east_asian_width

from verify.formulas.parsing_trace import Traced

_NAME = r"(?i:gini|entropy|impurity|\b[HE]|熵|基尼\w{0,3}) ?[=:≈] ?"
_IMPURITY = re.compile(rf"({_NAME})\d(?:\.\d+)?(?![\d./]| ?[-+×*(])")
_GAP = re.compile(
    rf"(?:^ *| +)[│┃║|](?: +[│┃║|])?(?: +|$)|(?<=[^\s=:+×→]) {{3,}}(?=[^\s=≈+×→])|(?<=\]) +(?=\[)"
    rf"|(?<=\)) {{2}}(?=\()|(?<=\d) {{2}}(?={_NAME})"
)
_EDGES = re.compile(r"[ |_]*/[ |_/\\]*\\[ |_]*")
_WORD = re.compile(r"\w")
_COUNTS = re.compile(r"(?<![\d.])\d+(?![\d.])[^\d<>≤≥]{1,16}(?<![\d.])\d+(?!\.?\d)")
_WIDEST = 300
"""Characters. A longer line is no part of a drawing, and its pieces are compared in pairs."""


class Part(NamedTuple):
    text: Traced
    is_uncounted: bool = False
    """It is a node with an impurity, and the counts near it are those of other nodes."""


class _Piece(NamedTuple):
    text: Traced
    left: int
    right: int

    def overlaps(self, other: "_Piece") -> bool:
        return self.left < other.right and other.left < self.right


def parts_of(block: Traced) -> Iterator[Part]:
    """The block as it stands, but for its drawings."""
    if not _IMPURITY.search(block.text):
        yield Part(block)
        return
    parts: list[Part] = []
    for _, run in groupby(block.lines(), lambda line: not line.text.strip()):
        lines = list(run)
        parts += _read(lines) if _is_a_drawing(lines) else map(Part, lines)
    for is_uncounted, alike in groupby(parts, lambda part: part.is_uncounted):
        yield Part(Traced.joined((part.text for part in alike), "\n"), is_uncounted)


def _is_a_drawing(lines: Sequence[Traced]) -> bool:
    """It has edges and an impurity, or a line with one impurity of several nodes."""
    scored = [line for line in lines if _IMPURITY.search(line.text)]
    if not scored or any(len(line.text) > _WIDEST for line in lines):
        return False
    rows = ([_IMPURITY.match(piece.text.text) for piece in _pieces(line)] for line in scored)
    is_level = any(row[1:] and all(row) and len({m[1] for m in row if m}) == 1 for row in rows)
    return is_level or any(_EDGES.fullmatch(line.text) for line in lines)


def _pieces(line: Traced) -> list[_Piece]:
    columns = [0]
    for letter in line.text:
        columns.append(columns[-1] + 1 + (east_asian_width(letter) in "WF"))
    # Tracing the line to itself tells where in it each piece stands.
    parts = (part.stripped(" /\\") for part in Traced.of(line.text).split(_GAP))
    spans = ((p.origins[0], p.origins[-1] + 1) for p in parts if _WORD.search(p.text))
    return [_Piece(line[start:end], columns[start], columns[end]) for start, end in spans]


def _read(lines: Sequence[Traced]) -> Iterator[Part]:
    """A piece goes on the node above it, if each is the only one that the other overlaps."""
    nodes: list[list[_Piece]] = []
    above: list[list[_Piece]] = []
    for pieces in map(_pieces, lines):
        row: list[list[_Piece]] = []
        for piece in pieces:
            over = [node for node in above if node[-1].overlaps(piece)]
            is_one = len(over) == 1 and sum(map(over[0][-1].overlaps, pieces)) == 1
            is_second = is_one and _impurity_in([piece]) and _impurity_in(over[0])
            row.append(over[0] if is_one and not is_second else [])
        nodes += (node for node in row if not node)
        for node, piece in zip(row, pieces, strict=True):
            node.append(piece)
        above = row
    for before, node in zip([[], *nodes], nodes, strict=False):
        yield from _node(node, before)


def _impurity_in(node: Sequence[_Piece]) -> list[int]:
    return [index for index, piece in enumerate(node) if _IMPURITY.search(piece.text.text)]


def _counts_in(node: Sequence[_Piece]) -> list[int]:
    return [index for index, piece in enumerate(node) if _COUNTS.search(piece.text.text)]


def _node(node: Sequence[_Piece], before: Sequence[_Piece]) -> Iterator[Part]:
    """Its other words, and then its counts and its impurity in one line."""
    texts = [piece.text for piece in node]
    scored, counted = _impurity_in(node), _counts_in(node)
    if not scored or any(text.text.startswith("samples") for text in texts):
        # scikit-learn's nodes are read as it writes them.
        yield from (Part(text, bool(scored and not counted)) for text in texts)
        return
    own = [*sorted(counted, key=lambda index: abs(index - scored[0]))[:1], scored[0]]
    yield from (Part(text) for index, text in enumerate(texts) if index not in own)
    # `[9+, 5-]    E = 0.940`
    is_beside = len(node) == 1 and _counts_in(before[-1:]) and not _impurity_in(before)
    is_beside = is_beside and _are_in_a_line(before[-1], node[0])
    line = Traced.joined((texts[index] for index in dict.fromkeys(own)), ", ")
    yield Part(line, not (counted or is_beside))


def _are_in_a_line(first: _Piece, second: _Piece) -> bool:
    """Only the gap between them parts them in the file too."""
    return 0 < second.text.origins[0] - first.text.origins[-1] <= second.left - first.right + 1
