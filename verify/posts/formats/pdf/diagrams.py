"""Trees that are drawn with each node's counts in a row of boxes, and its impurity beside them."""

import re
from collections.abc import Sequence
from math import dist

from verify.posts.formats.pdf.lattices import Lattice
from verify.posts.formats.pdf.lines import PrintedLine
from verify.posts.formats.pdf.words import Word, box_of, text_of

_LABEL = re.compile(r"[^\W\d]+[=≈][\d./]+")
_REACH = 2.5


def add_counts_to_labels(lines: Sequence[PrintedLine], lattices: Sequence[Lattice]) -> None:
    """Only nearness says whose label it is, so the counts may bear it out but not refute it."""
    labels = [cell for line in lines for cell in line.cells if _LABEL.fullmatch(text_of(cell))]
    for lattice in lattices:
        node = lattice.box
        near = [
            label
            for label in labels
            if max(node.beside(box_of(label)), node.above(box_of(label))) < _REACH * label[0].size
        ]
        if near and (counts := _counts(lattice, lines)):
            label = min(near, key=lambda c: dist((box_of(c).x, box_of(c).y), (node.x, node.y)))
            labels.remove(label)
            first, text = label[0], f"[{', '.join(counts)}]: "
            box = first.box._replace(left=first.box.left - 0.01, right=first.box.left)
            word = Word(text, [None] * len(text), box, first.baseline, first.size, first.order)
            word.is_damaged = True
            label.insert(0, word)


def _counts(lattice: Lattice, lines: Sequence[PrintedLine]) -> list[str]:
    cells = [cell for line in lines for cell in line.cells if lattice.box.holds(box_of(cell))]
    is_one_row = len(lattice.rules) == 2 and len(lattice.uprights) - 1 == len(cells) > 1
    texts = [text_of(cell) for cell in sorted(cells, key=lambda cell: cell[0].box.left)]
    return texts if is_one_row and all(map(str.isdecimal, texts)) else []
