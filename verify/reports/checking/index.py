"""The index of several reports, with the figures on which their sources disagree."""

from collections.abc import Mapping, Sequence

from verify.checking.disagreements import Disagreement, disagreements
from verify.checking.findings import Audit, Verdict
from verify.reports.checking.explanations import decimal
from verify.reports.checking.markdown import table
from verify.reports.checking.review import Review
from verify.reports.escaping import markdown
from verify.wording import Wording


def index_report(audits: Mapping[str, Audit], others: Mapping[str, str], lang: str) -> str:
    """`audits` by folder; `others` are further pages, by path, with their titles."""
    words = Wording(lang, "check")
    reviews = {name: Review(audit, lang) for name, audit in audits.items()}
    rows = (
        [
            f"[{markdown(say.source.title)}]({name}/report.md)",
            *(str(len(listed)) for listed in (say.mistakes, say.consequences)),
            say.tree_word(say.changes_tree) if say.mistakes else "",
            *map(str, (len(say.rounded), say.audit.checked.total(), len(say.unchecked))),
        ]
        for name, say in reviews.items()
    )
    names = "source", "mistakes", "follow", "tree", "rounding", "checked", "unchecked"
    header = [words(f"columns.{name}") for name in names]
    columns = [words(f"columns.{name}") for name in ("table", "what", "right", "printed")]
    blocks = [
        "# " + words("index.title"),
        words("index.lead"),
        table(header, rows),
        "## " + words("index.disagree"),
        table(
            columns, (_row(found, reviews[found.figures[0][0]]) for found in disagreements(audits))
        ),
        "## " + words("index.also"),
        "\n".join(f"- [{markdown(title)}]({path})" for path, title in others.items()),
    ]
    return "\n\n".join(blocks) + "\n"


def _row(found: Disagreement, say: Review) -> Sequence[str]:
    words, (_, first) = say.words, found.figures[0]
    assert first.value is not None
    sources: dict[tuple[str, Verdict], list[str]] = {}
    for name, finding in found.figures:
        sources.setdefault((finding.printed, finding.verdict), []).append(name)
    figures = (
        words(
            "index.figure by",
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
