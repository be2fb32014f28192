"""Pasted output whose figures are explained by the lines around them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from verify.formulas.parsing import Origin
from verify.formulas.parsing_trace import Traced
from verify.formulas.syntax import Impurity
from verify.posts.mentions.names import Caption, caption_of, measures_in

_NODE = re.compile(
    r"(gini|entropy) ?= ?-?(\d\.\d{1,20})(?:\s|\\?n|,)+samples ?= ?(\d{1,12})(?:\s|\\?n|,)+"
    r"value ?= ?\[(\d{1,9}(?:\.0?)?(?:,? +\d{1,9}(?:\.0?)?){1,60})\]"
)
_COUNT = re.compile(r"(?<![\d.])\d+")
_PROMPT = re.compile(r"(?:>>>|In ?\[\d*\]:)(.*)")
WEIGHTS = re.compile(r"(?:class|sample)\\?_weight")
"""With these arguments, a node's raw counts do not give its impurity."""
LINES_OF_A_NODE = 3
"""One each for the impurity, the samples and the value."""


class TreeNode(NamedTuple):
    printed: Traced
    impurity: Impurity
    """That of its counts."""
    is_weighted: bool
    """Its counts do not add up to its samples."""


def tree_nodes(lines: Sequence[Traced], origin: Origin) -> Iterator[TreeNode]:
    """scikit-learn's `gini = 0.48, samples = 15, value = [6, 9]`, where it starts in the first
    of `lines`."""
    if "gini" not in lines[0].text and "entropy" not in lines[0].text:
        return
    text = Traced.joined(lines, " ")
    for found in _NODE.finditer(text.text):
        spans = (count.span() for count in _COUNT.finditer(text.text, *found.span(4)))
        counts = tuple(replace(origin.number(text[a:b]), place=None) for a, b in spans)
        # `value = [1.0, 0.0]` of many samples are rounded shares.
        total, samples = sum(count.value for count in counts), int(found[3])
        if found.start() < len(lines[0].text) and not total == 1 < samples:
            if found[1] == "gini":
                impurity = Impurity("Gini", "gini", (counts,))
            else:
                impurity = Impurity("Ent", "entropy", (counts,))
            yield TreeNode(text[slice(*found.span(2))], impurity, total != samples)


def prompted(line: str) -> Caption | None:
    """What the answer to `>>> gain(X, y, 0)  # g(D, A1)` is, by the remark or else the call."""
    found = _PROMPT.match(line)
    if not found:
        return None
    call, _, remark = found[1].partition("#")
    if (caption := caption_of(remark)).measure:
        return caption
    measures = tuple(measure for measure, _ in measures_in(call)[:1])
    return Caption(call.strip(), measures, call, is_loose=True)
