"""Pasted output whose figures are explained by the lines around them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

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
LINES_OF_A_NODE = 3
"""One each for the impurity, the samples and the value."""


def tree_nodes(lines: Sequence[Traced], origin: Origin) -> Iterator[tuple[Traced, Impurity]]:
    """scikit-learn's `gini = 0.48, samples = 15, value = [6, 9]`, where it starts in the first
    of `lines`: the printed impurity, and that of the counts."""
    if "gini" not in lines[0].text and "entropy" not in lines[0].text:
        return
    text = Traced.joined(lines, " ")
    for found in _NODE.finditer(text.text):
        spans = (count.span() for count in _COUNT.finditer(text.text, *found.span(4)))
        counts = tuple(replace(origin.number(text[a:b]), place=None) for a, b in spans)
        # `value = [1.0, 0.0]` of many samples are rounded shares.
        are_shares = sum(count.value for count in counts) == 1 < int(found[3])
        if found.start() < len(lines[0].text) and not are_shares:
            printed = text[slice(*found.span(2))]
            if found[1] == "gini":
                yield printed, Impurity("Gini", "gini", (counts,))
            else:
                yield printed, Impurity("Ent", "entropy", (counts,))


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
