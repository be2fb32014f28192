"""Where a finding stands in its line."""

import re

from wcwidth import wcswidth

from verify.checking.claims import Choice, Counts
from verify.checking.findings import Finding
from verify.formulas.syntax import Expr, Number
from verify.reports.escaping import one_line

_BEFORE, _AFTER = 60, 25
_WORD = re.compile(r"\d+(?:\.\d+)?|[A-Za-z]+")
_LABEL_AFTER = re.compile(r" ?[+-]|[ *]*[A-Za-z]+|[ 个条例]*[^\W\d_a-zA-Z]{1,2}")
_LABEL_BEFORE = re.compile(r"(?:[A-Za-z]+|[^\W\d_a-zA-Z]{1,2}) *[:=：] *$")
_OPENERS, _CLOSERS = "([{（", ")]}）"
_COMMAND = re.compile(r"(?:\\[A-Za-z]+|[A-Za-z]+[₀-₉_]*)$")
_BRACED = re.compile(r"(?<=[_^])\{(\w)\}(?!\d)|\{(\d+/\d+)\}(?![\d^])")
_BARE_FRACTION = re.compile(r"\\[dt]?frac ?$")
"""Of one digit over another, as in `\\frac12`."""

Span = tuple[int, int]


def extent(finding: Finding, line: str) -> Span:
    """The start and end of the characters to mark: the figure, or all those of a statement."""
    claim, start = finding.claim, finding.place.column - 1
    if finding.printed and line.startswith(finding.printed, start):
        return start, start + len(finding.printed)
    word = _WORD.match(line, start)
    spans = [(start, word.end() if word else start + 1), *_numbers(finding.expr, finding)]
    if isinstance(claim, Counts):
        spans += [*_numbers(claim.total, finding), *_counts(claim, finding, line)]
    elif isinstance(claim, Choice):
        names = [re.compile(re.escape(name), re.IGNORECASE) for name in claim.attributes]
        spans += [found.span() for name in names if (found := name.search(line, start))]
    return _balanced(line, min(low for low, _ in spans), max(high for _, high in spans))


def _numbers(expr: Expr | None, finding: Finding) -> list[Span]:
    return [
        (node.place.column - 1, node.place.column - 1 + len(node.text))
        for node in (expr.walk() if expr else ())
        if isinstance(node, Number) and node.place and node.place.line == finding.place.line
    ]


def _counts(claim: Counts, finding: Finding, line: str) -> list[Span]:
    """Each count, and the class named before the first or after the last."""
    labelled = sorted(
        (span, label or "") for label, count in claim.counts for span in _numbers(count, finding)
    )
    spans = [span for span, _ in labelled]
    if not labelled or not (label := labelled[-1][1]):
        return spans
    (start, first_end), (last_start, end) = spans[0], spans[-1]
    if _LABEL_BEFORE.search(line, max(last_start - _AFTER, 0), last_start):
        before = _LABEL_BEFORE.search(line, max(start - _AFTER, 0), start)
        return [*spans, before.span()] if before else spans
    named = re.compile(rf"[^\d,;.，；。、|]{{0,12}}?{re.escape(label)}(?![A-Za-z])", re.IGNORECASE)
    is_named_after = len(spans) > 1 and _LABEL_AFTER.match(line, first_end)
    after = named.match(line, end) or (is_named_after and _LABEL_AFTER.match(line, end))
    return [*spans, after.span()] if after else spans


def _balanced(line: str, start: int, end: int) -> Span:
    """Widened to the brackets that it would otherwise leave open, where they stand just outside."""
    unclosed = unopened = 0
    for char in line[start:end]:
        if char in _CLOSERS and not unclosed:
            unopened += 1
        else:
            unclosed += (char in _OPENERS) - (char in _CLOSERS)
    while unclosed and (rest := line[end:].lstrip()) and rest[0] in _CLOSERS:
        end, unclosed = len(line) - len(rest) + 1, unclosed - 1
    while unopened and (lead := line[:start].rstrip()) and lead[-1] in _OPENERS:
        command = _COMMAND.search(lead, max(len(lead) - _AFTER, 0), len(lead) - 1)
        start, unopened = command.start() if command else len(lead) - 1, unopened - 1
    bare = _BARE_FRACTION.search(line, max(start - _AFTER, 0), start)
    return bare.start() if bare else start, end


def without_braces(text: str) -> str:
    """A PDF's text is rebuilt with braces around scripts and stacked fractions."""
    return _BRACED.sub(lambda found: found[1] or found[2], text)


def excerpt(finding: Finding, line: str, *, is_rebuilt: bool = False) -> tuple[str, str]:
    """The line, cut to a readable length, and carets that line up under wide characters too."""
    line = line.rstrip("\r\n")
    start, end = extent(finding, line)
    end = min(end, start + _BEFORE)
    before = "..." + line[start - _BEFORE : start] if start > _BEFORE + 3 else line[:start]
    after = line[end : end + _AFTER] + "..." if len(line) > end + _AFTER + 3 else line[end:]
    before, marked, after = map(one_line, (before, line[start:end], after))
    if is_rebuilt:
        before, marked, after = map(without_braces, (before, marked, after))
    return before + marked + after, " " * wcswidth(before) + "^" * max(wcswidth(marked), 1)
