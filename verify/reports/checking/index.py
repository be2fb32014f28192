"""The index of several reports, with the figures on which their sources disagree."""

from collections.abc import Mapping, Sequence

from verify.checking.disagreements import Disagreement, disagreements
from verify.checking.findings import Audit, Verdict
from verify.reports.checking.explanations import Explaining, decimal
from verify.reports.checking.markdown import table
from verify.reports.escaping import markdown


def index_report(audits: Mapping[str, Audit], others: Mapping[str, str], lang: str) -> str:
    """`audits` by folder; `others` are further pages, by path, with their titles."""
    say = Explaining(lang)
    words = say.words
    rows = (
        [
            f"[{markdown(audit.source.title)}]({name}/report.md)",
            str(sum(len(problem.roots) for problem in audit.problems)),
            *(str(audit.count(verdict)) for verdict in Verdict),
        ]
        for name, audit in audits.items()
    )
    header = [words("source"), words("mistakes"), *(words(f"verdicts.{v}") for v in Verdict)]
    columns = map(words, ["table", "what", "right", "printed"])
    blocks = [
        "# " + words("index title"),
        words("index lead"),
        table(header, rows),
        "## " + words("disagree heading"),
        table(columns, (_row(found, say) for found in disagreements(audits))),
        "## " + words("also").capitalize(),
        "\n".join(f"- [{markdown(title)}]({path})" for path, title in others.items()),
    ]
    return "\n\n".join(blocks) + "\n"


def _row(found: Disagreement, say: Explaining) -> Sequence[str]:
    words, (_, first) = say.words, found.figures[0]
    assert first.value is not None
    sources: dict[tuple[str, Verdict], list[str]] = {}
    for name, finding in found.figures:
        sources.setdefault((finding.printed, finding.verdict), []).append(name)
    figures = (
        words(
            "figure by",
            printed=text,
            verdict=words(f"verdicts.{verdict}"),
            sources=say.listed(names),
        )
        for (text, verdict), names in sources.items()
    )
    tables = {f.subject.setting.table.name for _, f in found.figures if f.subject}
    name = say.listed(sorted(tables))
    cells = name, say.topic(first), decimal(first.value), words("clauses").join(figures)
    return list(map(markdown, cells))
