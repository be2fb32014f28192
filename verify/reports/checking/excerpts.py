"""Where a finding stands in its line."""

import re

from wcwidth import wcswidth

from verify.checking.claims import Counts
from verify.checking.findings import Finding
from verify.formulas.syntax import Number
from verify.reports.escaping import one_line

_BEFORE, _AFTER = 76, 25
_WORD = re.compile(r"\d+(?:\.\d+)?|[A-Za-z]+")


def extent(finding: Finding, line: str) -> tuple[int, int]:
    """The start and end of the characters to mark: the figure, or all those of a statement."""
    claim, start = finding.claim, finding.place.column - 1
    exprs = [finding.expr]
    if isinstance(claim, Counts):
        exprs = [claim.total, *(count for _, count in claim.counts)]
    spans = [
        (node.place.column - 1, node.place.column - 1 + len(node.text))
        for expr in filter(None, exprs)
        for node in expr.walk()
        if isinstance(node, Number) and node.place and node.place.line == finding.place.line
    ]
    word = _WORD.match(line, start)
    literal = finding.printed and line.startswith(finding.printed, start)
    spans.append(
        (start, start + len(finding.printed) if literal else word.end() if word else start + 1)
    )
    return min(low for low, _ in spans), max(high for _, high in spans)


def excerpt(finding: Finding, line: str) -> tuple[str, str]:
    """The line, cut to a readable length, and carets that line up under wide characters too."""
    line = line.rstrip("\r\n")
    start, end = extent(finding, line)
    end = min(end, start + _BEFORE)
    before = "..." + line[start - _BEFORE : start] if start > _BEFORE else line[:start]
    after = line[end : end + _AFTER] + "..." * (len(line) > end + _AFTER)
    before, marked, after = map(one_line, (before, line[start:end], after))
    return before + marked + after, " " * wcswidth(before) + "^" * max(wcswidth(marked), 1)
