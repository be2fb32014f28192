"""A post's text with its wrong figures corrected, and every other character left alone."""

import re
from typing import NamedTuple

from verify.checking.findings import Audit, Edit, Finding

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|$)")
_MINUS_SIGNS = "-−–－"


class Fix(NamedTuple):
    text: str
    fixed: tuple[Finding, ...]
    left: tuple[Finding, ...]


def split_lines(text: str) -> list[str]:
    """Lines as editors count them, with their ends. `str.splitlines` also breaks at form feeds."""
    return [line for line in _LINE.findall(text) if line]


def fix_post(audit: Audit) -> Fix:
    """A claim is corrected whole or not at all, since half a chain would be false again.

    An error found by arithmetic alone has no edits: either side of the equation may be at fault.
    """
    lines = split_lines(audit.source.text or "")
    by_claim: dict[int, list[Finding]] = {}
    for finding in audit.findings:
        if finding.wrong:
            by_claim.setdefault(id(finding.claim), []).append(finding)
    fixed: list[Finding] = []
    left: list[Finding] = []
    for errors in by_claim.values():
        certain = all(f.edits and all(_applies(e, lines) for e in f.edits) for f in errors)
        (fixed if certain else left).extend(errors)
    edits = {edit.place: edit for finding in fixed for edit in finding.edits}
    for (line, column), old, new in sorted(edits.values(), reverse=True):
        text = lines[line - 1]
        lines[line - 1] = text[: column - 1] + new + text[column - 1 + len(old) :]
    return Fix("".join(lines), tuple(fixed), tuple(left))


def _applies(edit: Edit, lines: list[str]) -> bool:
    line, column = edit.place
    found = lines[line - 1][column - 1 :][: len(edit.old)] if line <= len(lines) else ""
    return found == edit.old or (edit.old == "-" and found != "" and found in _MINUS_SIGNS)
