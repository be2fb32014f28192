"""A post's text with its wrong figures corrected, and every other character left alone."""

import re
from typing import NamedTuple

from verify.checking.claims import Calculation, NodeClaim, Source, TreeClaim
from verify.checking.findings import Audit, Edit, Finding

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|$)")
_MINUS_SIGNS = "-−–－"


class Fix(NamedTuple):
    text: str
    fixed: tuple[Finding, ...]
    left: tuple[Finding, ...]
    unconfirmed: tuple[Finding, ...]
    """Those of `left` that would be corrected if their table were given, and not recognised."""
    proposed: str
    """The text with these corrected too."""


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
    recognised = {use.table.name for use in audit.source.tables if use.origin == "recognised"}
    fixed: list[Finding] = []
    left: list[Finding] = []
    unconfirmed: list[Finding] = []
    edited: set[Finding] = set()
    for errors in by_claim.values():
        if not all(_is_settled(finding, lines, audit.source, edited) for finding in errors):
            left += errors
            continue
        edited.update(errors)
        if _table_name(errors[0]) in recognised:
            left += errors
            unconfirmed += errors
        else:
            fixed += errors
    proposed = _edited(lines, [*fixed, *unconfirmed])
    return Fix(_edited(lines, fixed), tuple(fixed), tuple(left), tuple(unconfirmed), proposed)


def _is_settled(finding: Finding, lines: list[str], source: Source, edited: set[Finding]) -> bool:
    """A figure that repeats an `edited` one, of the same subject, is stated by that."""
    repeats = any(
        earlier in edited
        and (earlier.subject, earlier.printed) == (finding.subject, finding.printed)
        for earlier in finding.follows
    )
    is_proved = finding.basis == "data" and (finding.claim.grounds.is_stated or repeats)
    is_output = any(finding.place.line in output for output in source.output)
    applies = bool(finding.edits) and all(_applies(edit, lines) for edit in finding.edits)
    return is_proved and applies and not is_output and source.pages is None


def _table_name(finding: Finding) -> str:
    claim = finding.claim
    if isinstance(claim, NodeClaim | TreeClaim):
        return claim.setting.table.name
    subject = finding.subject or (claim.subject if isinstance(claim, Calculation) else None)
    return subject.setting.table.name if subject else ""


def _edited(lines: list[str], findings: list[Finding]) -> str:
    lines = list(lines)
    edits = {edit.place: edit for finding in findings for edit in finding.edits}
    for (line, column), old, new in sorted(edits.values(), reverse=True):
        text = lines[line - 1]
        lines[line - 1] = text[: column - 1] + new + text[column - 1 + len(old) :]
    return "".join(lines)


def _applies(edit: Edit, lines: list[str]) -> bool:
    line, column = edit.place
    found = lines[line - 1][column - 1 :][: len(edit.old)] if line <= len(lines) else ""
    return found == edit.old or (edit.old == "-" and found != "" and found in _MINUS_SIGNS)
