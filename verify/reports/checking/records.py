"""Findings for programs: Python records, JSON and GitHub annotations."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

from verify.checking.findings import Audit, Finding, Verdict
from verify.exact import digits_text, sympy_text
from verify.reports.checking.explanations import Explaining
from verify.reports.checking.names import node_of, symbol
from verify.reports.checking.terminal import code_of, shown_consequences

JSON_VERSION = 1


@dataclass(frozen=True)
class ReportedFinding:
    """One figure or statement. The fields are those of the JSON report; figures are text."""

    file: str
    line: int | None
    column: int | None
    printed: str
    quantity: str
    node: tuple[str, ...] | None
    verdict: str
    basis: str
    value: str | None
    exact: str | None
    right: str | None
    causes: tuple[str, ...]
    codes: tuple[str, ...]
    follows: tuple[int, ...]
    term: bool
    changes_tree: bool | None
    message: str


def finding_records(audits: Sequence[Audit], lang: str) -> tuple[ReportedFinding, ...]:
    say = Explaining(lang)
    findings = [(audit, finding) for audit in audits for finding in audit.findings]
    index = {finding: position for position, (_, finding) in enumerate(findings)}
    changes = {
        finding: problem.changes_tree
        for audit in audits
        for problem in audit.problems
        for finding in (*problem.roots, *problem.consequences)
    }
    return tuple(
        ReportedFinding(
            file=audit.source.file,
            line=finding.place.line or None,
            column=finding.place.column if finding.place.line else None,
            printed=say.printed(finding),
            quantity=symbol(finding) or say.topic(finding),
            node=None if (node := node_of(finding)) is None else tuple(say.conditions(node)),
            verdict=finding.verdict.value,
            basis=finding.basis,
            value=None if finding.value is None else digits_text(finding.value),
            exact=None if finding.value is None else sympy_text(finding.value),
            right=say.right(finding) if finding.wrong or finding.route else None,
            causes=tuple(cause for _, cause in say.causes(finding)),
            codes=_codes(finding),
            follows=tuple(index[cause] for cause in finding.follows),
            term=finding.term,
            changes_tree=changes.get(finding),
            message=_message(finding, say),
        )
        for audit, finding in findings
    )


def _codes(finding: Finding) -> tuple[str, ...]:
    codes = (*(cause.why for cause in finding.causes), finding.route, finding.doubt)
    return tuple(code.value for code in codes if code)


def _message(finding: Finding, say: Explaining) -> str:
    if finding.verdict is Verdict.CORRECT:
        return say.topic(finding)
    if finding.suspicion:
        return say.suspicion(finding.suspicion)
    return say.doubt(finding) if finding.doubt else say.headline(finding)


def json_report(audits: Sequence[Audit], lang: str) -> str:
    say = Explaining(lang)
    files = [
        {
            "file": audit.source.file,
            "tables": list(say.tables(audit)),
            "checked": {basis: audit.checked[basis] for basis in ("data", "arithmetic")},
            "verdicts": {verdict.value: audit.count(verdict) for verdict in Verdict},
        }
        for audit in audits
    ]
    findings = [asdict(finding) for finding in finding_records(audits, lang)]
    report = {"version": JSON_VERSION, "findings": findings, "files": files}
    return json.dumps(report, ensure_ascii=False, indent=1)


def github_report(audits: Sequence[Audit], lang: str) -> str:
    say = Explaining(lang)
    return "\n".join(line for audit in audits for line in _annotations(audit, say))


def _annotations(audit: Audit, say: Explaining) -> Iterator[str]:
    for problem in audit.problems:
        for finding in (*problem.roots, *shown_consequences(problem)):
            causes = (say.words("labelled", label=k, text=v) for k, v in say.causes(finding))
            lines = [say.headline(finding), *causes, *say.effects(problem)]
            where = {"title": code_of(finding)}
            if audit.source.text is None:
                lines[0] = say.words("labelled", label=say.place(finding), text=lines[0])
            else:
                where |= {"line": str(finding.place.line), "col": str(finding.place.column)}
            yield _command("error", {"file": audit.source.file, **where}, lines)
    summary = [*say.tables(audit), say.coverage(audit), say.outcome(audit)]
    yield _command("notice" if audit.checked else "warning", {"file": audit.source.file}, summary)


def _command(level: str, properties: dict[str, str], lines: Sequence[str]) -> str:
    def escaped(text: str, special: str = "%\r\n") -> str:
        return "".join(f"%{ord(char):02X}" if char in special else char for char in text)

    listed = ",".join(f"{k}={escaped(v, _IN_PROPERTY)}" for k, v in properties.items())
    return f"::{level} {listed}::" + escaped("\n".join(lines))


_IN_PROPERTY = "%\r\n:,"
