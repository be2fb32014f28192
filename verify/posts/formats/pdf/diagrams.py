"""Trees that are drawn with each node's counts in a row of boxes, and its impurity beside them."""

import re
from collections.abc import Sequence
from math import dist

from verify.posts.formats.pdf.lattices import Lattice
from verify.posts.formats.pdf.lines import PrintedLine
from verify.posts.formats.pdf.words import Word, box_of, text_of

_LABEL = re.compile(r"(?i:ent(?:ropy)?|gini|err(?:or)?|[HE])[=≈][\d./]+")
_REACH = 2.5
"""Ems between a node's box and its label."""


def add_counts_to_labels(lines: Sequence[PrintedLine], lattices: Sequence[Lattice]) -> None:
    """`Gini = 0.5` becomes `Gini(3, 3) = 0.5`, but as damaged: only nearness ties the two."""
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
            _add_arguments(label, f"({', '.join(counts)})")


def _add_arguments(label: Sequence[Word], arguments: str) -> None:
    name = [word for word in label if word.text[0].isalpha()][-1]
    end = len(re.split("[=≈]", name.text)[0])
    name.text = name.text[:end] + arguments + name.text[end:]
    name.boxes[end:end] = [None] * len(arguments)
    name.is_damaged = True


def _counts(lattice: Lattice, lines: Sequence[PrintedLine]) -> list[str]:
    cells = [cell for line in lines for cell in line.cells if lattice.box.holds(box_of(cell))]
    is_one_row = len(lattice.rules) == 2 and len(lattice.uprights) - 1 == len(cells) > 1
    texts = [text_of(cell) for cell in sorted(cells, key=lambda cell: cell[0].box.left)]
    return texts if is_one_row and all(map(str.isdecimal, texts)) else []
