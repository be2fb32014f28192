"""Findings as a compiler gives them."""

from collections.abc import Callable, Iterator, Sequence

from verify.checking.findings import Audit, Finding, Problem, Verdict
from verify.checking.fixes import split_lines
from verify.reports.checking.excerpts import excerpt
from verify.reports.checking.explanations import (
    Explaining,
    corrected_working,
    decimal,
    listed_results,
)
from verify.reports.escaping import one_line
from verify.reports.formulas import plain

Paint = Callable[[str, str], str]
"""Text and a colour's name, to coloured text."""
_MAX_EXACT = 100
_MAX_ROUNDING_NOTES = 5
"""More would bury the errors."""


def code_of(finding: Finding) -> str:
    return (
        finding.causes[0].why.value if finding.causes else "value" if finding.expr else "statement"
    )


def terminal_report(audits: Sequence[Audit], lang: str, paint: Paint = lambda text, _: text) -> str:
    say = Explaining(lang)
    reports = ["\n".join(_Page(audit, say, paint).lines()) for audit in audits]
    if len(audits) > 1:
        reports.append(say.total(audits))
    return "\n\n".join(reports)


class _Page:
    def __init__(self, audit: Audit, say: Explaining, paint: Paint) -> None:
        self._audit, self._say, self._paint = audit, say, paint
        self._source = split_lines(audit.source.text or "")
        self._file = one_line(audit.source.file)

    def lines(self) -> Iterator[str]:
        audit, say = self._audit, self._say
        for problem in audit.problems:
            yield from self._problem(problem)
            yield ""
        rounding = [(f, say.headline(f)) for f in listed_results(audit, Verdict.ROUNDING)]
        more = len(rounding) - _MAX_ROUNDING_NOTES
        notes = [*rounding[:_MAX_ROUNDING_NOTES], *say.notes(audit)]
        for finding, note in sorted(notes, key=lambda n: n[0].place):
            yield self._diagnostic(finding, self._paint(say.words("note"), "cyan"), note)
        unchecked: dict[str, list[Finding]] = {}
        for finding in listed_results(audit, Verdict.UNCHECKED):
            unchecked.setdefault(say.doubt(finding), []).append(finding)
        closing = [
            *([say.words("more rounding", count=more)] if more > 0 else []),
            *(
                say.words("unchecked group", why=why, places=say.places(f))
                for why, f in unchecked.items()
            ),
            *say.tables(audit),
            *([say.coverage(audit)] if audit.findings else []),
            say.outcome(audit),
        ]
        yield from (f"{self._file}: {one_line(sentence)}" for sentence in closing)

    def _location(self, finding: Finding) -> str:
        if self._source:
            return f"{self._file}:{finding.place.line}:{finding.place.column}"
        return f"{self._file}: {one_line(self._say.place(finding))}"

    def _diagnostic(self, finding: Finding, level: str, message: str) -> str:
        return f"{self._location(finding)}: {level}: {one_line(message)}"

    def _detail(self, label: str, text: str) -> str:
        label = self._paint(label, "blue")
        return "  = " + self._say.words("labelled", label=label, text=one_line(text))

    def _problem(self, problem: Problem) -> Iterator[str]:
        say, words = self._say, self._say.words
        for finding in problem.roots:
            yield from self._root(finding)
        for finding in shown_consequences(problem):
            yield self._diagnostic(
                finding, self._paint(words("follows"), "yellow"), say.headline(finding)
            )
        yield from (self._detail(words("tree"), effect) for effect in say.effects(problem))

    def _root(self, finding: Finding) -> Iterator[str]:
        say, words = self._say, self._say.words
        level = self._paint(f"{words('error')}[{code_of(finding)}]", "red")
        yield self._diagnostic(finding, level, say.headline(finding))
        if 0 < (number := finding.place.line) <= len(self._source):
            line, carets = excerpt(finding, self._source[number - 1])
            yield f"  {number} | {line}"
            yield f"  {' ' * len(str(number))} | {self._paint(carets, 'red')}"
        yield from (self._detail(label, cause) for label, cause in say.causes(finding))
        if evidence := say.evidence(finding):
            yield self._detail(words("evidence"), evidence)
        if working := corrected_working(finding):
            yield self._detail(words("working"), plain(working))
        if (value := finding.value) is not None and finding.basis == "data":
            closed, digits = str(value), decimal(value)
            if closed != digits and len(closed) <= _MAX_EXACT:
                yield self._detail(words("exact"), f"{closed} ≈ {digits}")


def shown_consequences(problem: Problem) -> list[Finding]:
    """A wrong result stands for the wrong terms of its working."""
    results = {id(f.claim) for f in (*problem.roots, *problem.consequences) if not f.term}
    return [f for f in problem.consequences if not f.term or id(f.claim) not in results]
