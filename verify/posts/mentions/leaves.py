"""A line that gives a leaf its class: `Leaf: yes`, `叶结点：好瓜`."""

import re

from verify.formulas.parsing_trace import Traced

_LEAF = re.compile(
    r"(?i)\W{0,4}(?:leaf(?: node)?|叶子?[结节]点) ?[:=] ?"
    r"\"?(?P<label>[^\s\":=,][^\":=,]{0,39}?)\"?[.。]?"
)


def leaf_label(line: Traced) -> Traced | None:
    found = _LEAF.fullmatch(line.text)
    return line[slice(*found.span("label"))] if found else None
