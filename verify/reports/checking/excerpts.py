"""Where a finding stands in its line."""

from wcwidth import wcswidth

from verify.checking.findings import Finding
from verify.formulas.syntax import Number
from verify.reports.escaping import one_line

_BEFORE, _AFTER = 50, 25


def extent(finding: Finding, line: str) -> tuple[int, int]:
    """The start and end of the characters to mark."""
    start = finding.place.column - 1
    numbers = (n for n in finding.expr.walk() if isinstance(n, Number)) if finding.expr else ()
    ends = [
        number.place.column - 1 + len(number.text)
        for number in numbers
        if number.place and number.place.line == finding.place.line
    ]
    if finding.printed and line.startswith(finding.printed, start):
        ends.append(start + len(finding.printed))
    ends += [start + len(e.old) for e in finding.edits if e.place == finding.place]
    return start, max([start + 1, *ends])


def excerpt(finding: Finding, line: str) -> tuple[str, str]:
    """The line, cut to a readable length, and carets that line up under wide characters too."""
    line = line.rstrip("\r\n")
    start, end = extent(finding, line)
    end = min(end, start + _BEFORE)
    before = "…" + line[start - _BEFORE : start] if start > _BEFORE else line[:start]
    after = line[end : end + _AFTER] + "…" * (len(line) > end + _AFTER)
    before, marked, after = map(one_line, (before, line[start:end], after))
    return before + marked + after, " " * wcswidth(before) + "^" * max(wcswidth(marked), 1)
