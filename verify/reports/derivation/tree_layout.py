"""Where each node of a picture goes. Units are pixels, at a font size of 14."""

from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

from wcwidth import wcwidth

from verify.derivation.picture import DrawnNode, Picture
from verify.reports.derivation.captions import edge_caption, node_caption
from verify.reports.derivation.prose import Prose

TITLE_SIZE, SMALL_SIZE, EDGE_SIZE = 14, 11, 12
TITLE_HEIGHT, SMALL_HEIGHT = 24, 14
DROP = 38
"""From the rail that joins a node's branches down to the children; the branch's text is here."""
_STEM, _SPACING, _MARGIN = 14, 14, 10
_INDENT, _ROW = 26, 36
MAX_PAGE_WIDTH = 1300
"""A wider tree would shrink past legibility on a page, and is drawn with a line for each node."""
Point: TypeAlias = tuple[float, float]

# Fill and outline of leaves, by class. They stay apart for the colour-blind, and text names them.
CLASS_COLOURS = (
    ("dcecf9", "2b6ca3"),
    ("fdebd3", "b5650d"),
    ("ddf2e6", "1c7c54"),
    ("f3e1f0", "96488a"),
    ("fbf6cf", "857a10"),
    ("e6e4f7", "5a51a8"),
)
INK, FAINT, PATH = "24292f", "8c959f", "cf222e"


@dataclass(frozen=True)
class Placed:
    shape: DrawnNode
    left: float
    top: float
    width: float
    height: float
    texts: list[tuple[Point, str]]
    """The title and then the small print, each with its centre."""
    edge: tuple[Point, str]
    """The branch's text, with its centre."""
    branch: list[Point]
    """The corners of the line from the parent."""

    @property
    def foot(self) -> Point:
        return self.left + self.width / 2, self.top + self.height


def colours(shape: DrawnNode) -> tuple[str, str, str]:
    """Fill, outline and text, as hexadecimal digits."""
    if shape.state == "pruned":
        return "ffffff", FAINT, "6e7781"
    fill, outline = "f6f8fa", "57606a"
    if shape.is_leaf and (shape.label, shape.value) != (None, None):
        fill, outline = CLASS_COLOURS[(shape.label or 0) % len(CLASS_COLOURS)]
    return fill, PATH if shape.on_path else outline, INK


def text_width(text: str, size: float) -> float:
    """An upper estimate for common sans-serif fonts, since the viewer picks the font."""

    def ems(char: str) -> float:
        if wcwidth(char) == 0:
            return 0
        if wcwidth(char) == 2 or char in "mwMW@%":
            return 1.05
        if char in " ,.:;!'|iljtfr/()":
            return 0.45
        return 0.66 if char.isascii() and (char.islower() or char.isdigit()) else 0.85

    return size * sum(map(ems, text))


def place(picture: Picture, words: Prose, in_page: bool) -> tuple[list[Placed], float, float]:
    """The nodes, and the width and height of the whole."""
    placed = _top_down(picture, words)
    if in_page and _extent(placed)[0] > MAX_PAGE_WIDTH:
        placed = min(placed, _indented(picture, words), key=_extent)
    return placed, *_extent(placed)


def _extent(placed: list[Placed]) -> Point:
    right = max(
        *(node.left + node.width for node in placed),
        *(x + text_width(text, EDGE_SIZE) / 2 for (x, _), text in (node.edge for node in placed)),
    )
    return right + _MARGIN + _SPACING / 2, max(node.foot[1] for node in placed) + _MARGIN


def _top_down(picture: Picture, words: Prose) -> list[Placed]:
    """Each subtree has a strip of its own, as wide as its widest text, so nothing can overlap."""
    shapes, children = picture.nodes, picture.children()
    captions = [node_caption(shape, picture, words) for shape in shapes]
    edges = [edge_caption(shape, words) for shape in shapes]
    widths = [
        20 + max(24, text_width(title, TITLE_SIZE), *(text_width(s, SMALL_SIZE) for s in small))
        for title, *small in captions
    ]
    # How far each strip reaches to the left and right of its node, and each node from its parent.
    left, right, offset = ([0.0] * len(shapes) for _ in range(3))
    for index in reversed(range(len(shapes))):
        own = (max(widths[index], text_width(edges[index], EDGE_SIZE) + 6) + _SPACING) / 2
        left[index] = right[index] = own
        if below := children[index]:
            for before, child in pairwise(below):
                offset[child] = offset[before] + right[before] + left[child]
            middle = offset[below[-1]] / 2
            if len(below) % 2:
                middle = offset[below[len(below) // 2]]
            for child in below:
                offset[child] -= middle
            left[index] = max(own, left[below[0]] - offset[below[0]])
            right[index] = max(own, right[below[-1]] + offset[below[-1]])
    placed: list[Placed] = []
    for index, (shape, lines) in enumerate(zip(shapes, captions, strict=True)):
        x, top, branch = _MARGIN + left[0], float(_MARGIN + 6), []
        if shape.parent is not None:
            above, foot = placed[shape.parent].foot
            x, top = above + offset[index], foot + _STEM + DROP
            branch = [(above, foot), (above, top - DROP), (x, top - DROP), (x, top)]
        width, height = widths[index], TITLE_HEIGHT + SMALL_HEIGHT * (len(lines) - 1) + 2
        texts = [((x, top + 13 + SMALL_HEIGHT * n + 2 * bool(n)), s) for n, s in enumerate(lines)]
        edge = (x, top - DROP + 16), edges[index]
        placed.append(Placed(shape, x - width / 2, top, width, height, texts, edge, branch))
    return placed


def _indented(picture: Picture, words: Prose) -> list[Placed]:
    """Depth first, like an outline: each node has a line, and hangs below its parent."""
    children, height = picture.children(), TITLE_HEIGHT + 2
    placed: dict[int, Placed] = {}
    pending = [0]
    while pending:
        index = pending.pop()
        pending += reversed(children[index])
        shape, top = picture.nodes[index], _MARGIN + 6 + _ROW * len(placed)
        left, y, caption = float(_MARGIN + 5), top + height / 2, edge_caption(shape, words)
        centre, branch = left, []
        if shape.parent is not None:
            above, room = placed[shape.parent], text_width(caption, EDGE_SIZE) + 2 * _SPACING
            x = above.left + _INDENT
            centre, left = x + room / 2, x + room
            branch = [(x, above.top + height), (x, y), (left, y)]
        texts, right = [], left + 16
        for n, line in enumerate(node_caption(shape, picture, words)):
            room = text_width(line, SMALL_SIZE if n else TITLE_SIZE)
            texts.append(((right + room / 2, y), line))
            right += room + 8
        edge = (centre, y), caption
        placed[index] = Placed(shape, left, top, right - left, height, texts, edge, branch)
    return [placed[index] for index in sorted(placed)]
