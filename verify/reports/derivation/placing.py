"""Where each node of a picture goes. Units are pixels, at a font size of 14."""

from dataclasses import dataclass
from itertools import pairwise

from wcwidth import wcwidth

from verify.derivation.picture import Picture, Shape
from verify.reports.derivation.captions import edge_caption, node_caption
from verify.reports.derivation.wording import Words

TITLE_SIZE, SMALL_SIZE, EDGE_SIZE = 14, 11, 12
TITLE_HEIGHT, SMALL_HEIGHT = 24, 14
DROP = 38
"""From the rail that joins a node's branches down to the children; the branch's text is here."""
_STEM, _GAP, _MARGIN = 14, 14, 10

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
    shape: Shape
    lines: list[str]
    edge: str
    x: float
    """Of the centre."""
    top: float
    width: float
    height: float


def colours(shape: Shape) -> tuple[str, str, str]:
    """Fill, outline and text, as hexadecimal digits."""
    if shape.state == "pruned":
        return "ffffff", FAINT, "6e7781"
    fill, outline = "f6f8fa", "57606a"
    if shape.is_leaf and shape.label is not None:
        fill, outline = CLASS_COLOURS[shape.label % len(CLASS_COLOURS)]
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


def place(picture: Picture, words: Words) -> tuple[list[Placed], float, float]:
    """The nodes, and the width and height of the whole.

    Each subtree has a strip of its own, as wide as its widest text, so nothing can overlap.
    """
    shapes, children = picture.shapes, picture.children()
    captions = [node_caption(shape, picture, words) for shape in shapes]
    edges = [edge_caption(shape, words) for shape in shapes]
    widths = [
        20 + max(24, text_width(title, TITLE_SIZE), *(text_width(s, SMALL_SIZE) for s in small))
        for title, *small in captions
    ]
    # How far each strip reaches to the left and right of its node, and each node from its parent.
    left, right, offset = ([0.0] * len(shapes) for _ in range(3))
    for index in reversed(range(len(shapes))):
        own = (max(widths[index], text_width(edges[index], EDGE_SIZE) + 6) + _GAP) / 2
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
    heights = [TITLE_HEIGHT + SMALL_HEIGHT * (len(lines) - 1) + 2 for lines in captions]
    placed: list[Placed] = []
    for index, shape in enumerate(shapes):
        x, top = _MARGIN + left[0], float(_MARGIN + 6)
        if shape.parent is not None:
            above = placed[shape.parent]
            x, top = above.x + offset[index], above.top + above.height + _STEM + DROP
        size = widths[index], heights[index]
        placed.append(Placed(shape, captions[index], edges[index], x, top, *size))
    bottom = max(node.top + node.height for node in placed)
    return placed, left[0] + right[0] + 2 * _MARGIN, bottom + _MARGIN


def branch_line(node: Placed, placed: list[Placed]) -> list[tuple[float, float]]:
    """The corners of the line from a node's parent down to it."""
    assert node.shape.parent is not None
    above, rail = placed[node.shape.parent], node.top - DROP
    return [
        (above.x, above.top + above.height),
        (above.x, rail),
        (node.x, rail),
        (node.x, node.top),
    ]
