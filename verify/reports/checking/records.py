"""Findings for programs: Python records and JSON."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import NamedTuple

from verify.checking.findings import Finding, Verdict
from verify.exact import digits_text, sympy_text
from verify.reports.checking.advice import settling
from verify.reports.checking.marks import Batch
from verify.reports.checking.names import node_of, symbol
from verify.reports.checking.review import BASES, Review

JSON_VERSION = 1


class ReportedProof(NamedTuple):
    kind: str
    lines: tuple[int, ...]
    pages: tuple[int, ...] = ()
    """For a PDF, in place of lines."""


@dataclass(frozen=True)
class ReportedFinding:
    """One figure or statement. The fields are those of the JSON report; figures are text."""

    file: str
    line: int | None
    column: int | None
    page: int | None
    printed: str
    quantity: str
    node: tuple[str, ...] | None
    verdict: str
    suspect: bool
    basis: str
    proof: ReportedProof | None
    value: str | None
    exact: str | None
    right: str | None
    causes: tuple[str, ...]
    codes: tuple[str, ...]
    mistake: int | None
    follows: tuple[int, ...]
    term: bool
    changes_tree: bool | None
    message: str
    advice: str | None


def finding_records(say: Review, start: int = 0) -> Iterator[ReportedFinding]:
    """`start` is the position of the first one in the whole report."""
    findings, source = say.audit.findings, say.source
    index = {finding: position for position, finding in enumerate(findings, start)}
    mistakes = {root: mistake for mistake in say.mistakes for root in mistake.problem.roots}
    causes: dict[Finding, Finding] = {}
    changes: dict[Finding, bool | None] = {}
    for problem in say.audit.problems:
        for finding in (*problem.roots, *problem.consequences):
            causes.setdefault(finding, problem.roots[0])
            changes.setdefault(finding, problem.changes_tree)
    for finding in findings:
        error, mistake = finding.suspicion or finding, mistakes.get(finding)
        repeated = (causes[finding],) if finding in causes and not mistake else ()
        line = None if source.pages else finding.place.line or None
        yield ReportedFinding(
            file=source.file,
            line=line,
            column=finding.place.column if line else None,
            page=source.pages.page_of(finding.place) if source.pages else None,
            printed=(not finding.term and getattr(finding.claim, "written", ""))
            or say.printed(finding),
            quantity=symbol(error) or say.topic(error),
            node=None if (node := node_of(error)) is None else tuple(say.conditions(node)),
            verdict=finding.verdict.value,
            suspect=finding.is_question,
            basis=error.basis,
            proof=_proof(finding, say),
            value=None if finding.value is None else digits_text(finding.value),
            exact=None if finding.value is None else sympy_text(finding.value),
            right=say.right(error) if error.wrong or error.route else None,
            causes=tuple(cause for _, cause in say.causes(error)),
            codes=_codes(finding),
            mistake=mistake.number if mistake else None,
            follows=tuple(index[cause] for cause in finding.follows or repeated if cause in index),
            term=finding.term,
            changes_tree=changes.get(finding),
            message=say.root_line(mistake, finding) if mistake else _message(finding, say),
            advice=settling(source, finding).text(say.words.lang) if finding.is_question else None,
        )


def _proof(finding: Finding, say: Review) -> ReportedProof | None:
    if (proof := finding.proof) is None:
        return None
    if say.source.pages:
        return ReportedProof(proof.kind, (), tuple(say.numbered(proof.lines)))
    return ReportedProof(proof.kind, proof.lines)


def _as_json(finding: ReportedFinding) -> dict[str, object]:
    proof = finding.proof._asdict() if finding.proof else None
    if proof and not proof["pages"]:
        del proof["pages"]
    return asdict(finding) | {"proof": proof}


def _codes(finding: Finding) -> tuple[str, ...]:
    codes = (*(cause.why for cause in finding.causes), finding.route, finding.doubt)
    return tuple(code.value for code in codes if code)


def _message(finding: Finding, say: Review) -> str:
    if finding.verdict is Verdict.CORRECT:
        return say.topic(finding)
    if finding.is_question:
        return say.question(finding)
    return say.doubt(finding) if finding.verdict is Verdict.UNCHECKED else say.headline(finding)


def json_report(batch: Batch) -> str:
    findings: list[dict[str, object]] = []
    for say in batch.reviews:
        findings += map(_as_json, finding_records(say, len(findings)))
    report = {
        "version": JSON_VERSION,
        "findings": findings,
        "files": list(map(_file, batch.reviews)),
        "unread": [{"file": f, "message": e.text(batch.words.lang)} for f, e in batch.unread],
    }
    return json.dumps(report, ensure_ascii=False, indent=1)


def _file(say: Review) -> dict[str, object]:
    return {
        "file": say.source.file,
        "tables": say.tables(apart=True),
        "checked": {basis: say.audit.checked[basis] for basis in BASES},
        "verdicts": {verdict.value: say.audit.count(verdict) for verdict in Verdict},
        "mistakes": len(say.mistakes),
        "follow": len(say.consequences),
        "questions": len(say.questions),
        "root": say.root_choice,
        "chosen": say.chosen_root,
        "changes_tree": say.changes_tree,
    }
