"""A report that an author can mend a post from: what is wrong first, what passed last."""

from collections.abc import Iterable, Iterator, Sequence

from tabulate import tabulate

from verify.checking.claims import Choice
from verify.checking.findings import Audit, Finding, Problem, Verdict
from verify.exact import Exact
from verify.reports.checking.explanations import (
    Explaining,
    corrected_working,
    decimal,
    listed_results,
)
from verify.reports.escaping import markdown, markdown_code
from verify.reports.formulas import latex

_MAX_EXACT = 400


def table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """Cells must be escaped already."""
    return tabulate(list(rows), list(header), tablefmt="github", disable_numparse=True)


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def markdown_report(audits: Sequence[Audit], lang: str) -> str:
    say = Explaining(lang)
    blocks = []
    if several := len(audits) > 1:
        rows = ([markdown(a.source.file), markdown(say.outcome(a))] for a in audits)
        blocks += [markdown(say.total(audits)), table(map(say.words, ["file", "result"]), rows)]
    for audit in audits:
        blocks += ["# " + markdown(say.title(audit, several)), *_blocks(audit, say)]
    return "\n\n".join(blocks) + "\n"


def _blocks(audit: Audit, say: Explaining) -> Iterator[str]:
    words, source = say.words, audit.source
    if source.credit:
        yield markdown(source.credit)
    yield f"**{markdown(say.outcome(audit))}** {markdown(say.coverage(audit))}"
    if tables := list(say.tables(audit)):
        yield _bullets(map(markdown, tables))
    if audit.problems:
        yield "## " + words("wrong heading")
        for number, problem in enumerate(audit.problems, 1):
            yield from _problem(number, problem, say)
    if rounding := [f for f in audit.findings if f.route]:
        yield "## " + words("rounding heading")
        yield words("rounding lead")
        yield _table(
            say,
            ["printed", "right", "decimal", "why"],
            rounding,
            ([say.right(f), _decimal(f), words(f"routes.{f.route}")] for f in rounding if f.route),
        )
    if notes := list(say.notes(audit)):
        yield "## " + words("notes heading")
        yield _bullets(
            _labelled(say, say.place(finding), markdown(note)) for finding, note in notes
        )
    if unchecked := listed_results(audit, Verdict.UNCHECKED):
        yield "## " + words("unchecked heading")
        yield _table(say, ["printed", "why"], unchecked, ([say.doubt(f)] for f in unchecked))
    if passed := listed_results(audit, Verdict.CORRECT):
        yield "## " + words("passed heading")
        cells = ([_decimal(f) or _tie(f, say), words(f.basis)] for f in passed)
        yield _table(say, ["printed", "decimal", "against"], passed, cells)
        if terms := audit.count(Verdict.CORRECT) - len(passed):
            yield words("passed terms", count=terms)


def _bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _labelled(say: Explaining, label: str, escaped: str) -> str:
    return say.words("labelled", label=f"**{markdown(sentence(label))}**", text=escaped)


def _decimal(finding: Finding) -> str:
    return "" if finding.value is None else decimal(finding.value)


def _tie(finding: Finding, say: Explaining) -> str:
    tied = isinstance(finding.claim, Choice) and len(finding.right) > 1
    return say.words("tie", names=say.listed(finding.right)) if tied else ""


def _table(
    say: Explaining, columns: list[str], findings: Iterable[Finding], cells: Iterable[list[str]]
) -> str:
    """Where, what and as printed, then the given cells."""
    rows = (
        [markdown(cell) for cell in (say.place(f), say.topic(f), say.printed(f), *more)]
        for f, more in zip(findings, cells, strict=True)
    )
    return table(map(say.words, ["where", "what", *columns]), dict.fromkeys(map(tuple, rows)))


def _problem(number: int, problem: Problem, say: Explaining) -> Iterator[str]:
    words = say.words
    errors = (*problem.roots, *problem.consequences)
    # The title names the score that comes out wrong, which is what a reader sees in the post.
    scores = [f for f in errors if not f.term and f.subject and f.subject.attribute]
    lead = scores[0] if scores else problem.roots[0]
    yield f"### {number}. {markdown(sentence(say.headline(lead)))}"
    yield from (_labelled(say, words("tree"), markdown(effect)) for effect in say.effects(problem))
    for finding in problem.roots:
        yield from _error(finding, say)
    if problem.consequences:
        yield f"#### {words('follows heading')}"
        terms = [finding for finding in problem.consequences if finding.term]
        for finding in problem.consequences:
            if not finding.term:
                yield from _error(finding, say)
        if terms:
            yield words("terms lead")
            yield _table(say, ["printed", "right"], terms, ([say.right(f)] for f in terms))


def _error(finding: Finding, say: Explaining) -> Iterator[str]:
    words = say.words
    yield _labelled(say, say.place(finding), markdown(say.headline(finding)))
    details = [_labelled(say, label, markdown(cause)) for label, cause in say.causes(finding)]
    if evidence := say.evidence(finding):
        details.append(_labelled(say, words("evidence"), markdown(evidence)))
    repeated = any(
        earlier.subject == finding.subject for earlier in finding.follows if not earlier.term
    )
    if finding.value is not None and not repeated:
        details.append(_labelled(say, words("exact"), _exact(finding.value)))
    if details:
        yield _bullets(details)
    if not repeated and (working := corrected_working(finding)):
        yield f"```math\n{latex(working)}\n```"


def _exact(value: Exact) -> str:
    closed, digits = str(value), decimal(value)
    if closed == digits or len(closed) > _MAX_EXACT:
        return digits
    relation = "=" if value == value.round(6) else "≈"
    return f"{markdown_code(closed)} {relation} {digits}"
