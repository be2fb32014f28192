"""A judgement for people: the terminal and Markdown."""

from collections.abc import Iterator

from verify.exact import Exact
from verify.oracle.findings import Finding, Verdict
from verify.oracle.judgement import JudgedNode, Judgement
from verify.reports.escaping import markdown, markdown_code, one_line
from verify.reports.judging import wording

MOST_NODES_SHOWN = 20
_MOST_CAUSES = 2
_LONGEST_FORM = 240


def judgement_text(judgement: Judgement) -> str:
    lines = [_headline(judgement)]
    for node in _shown(judgement):
        lines += ["", f"{node.verdict}: {_where(node)}", f"  {wording.rows_text(node)}"]
        for finding in _remarkable(node):
            lines.append(f"  {wording.finding_text(finding, node, judgement.rules)}")
            for name, digits, value in wording.scores(finding):
                form = _form(value, digits)
                lines.append(f"    {name}: {digits}" + (f" (exactly {form})" if form else ""))
            lines += [f"  Would be explained by {cause}." for cause in _causes(finding)]
    return "\n".join(map(one_line, [*lines, "", *_summary(judgement)]))


def judgement_markdown(judgement: Judgement) -> str:
    blocks = [f"# {markdown(_headline(judgement))}", *map(markdown, _summary(judgement))]
    for node in _shown(judgement):
        blocks.append(f"## {node.verdict.capitalize()}: {markdown(_where(node))}")
        blocks.append(markdown(wording.rows_text(node)))
        for finding in _remarkable(node):
            blocks.append(markdown(wording.finding_text(finding, node, judgement.rules)))
            if rows := [_row(*score) for score in wording.scores(finding)]:
                blocks.append("\n".join(["| | value | exactly |", "|---|--:|---|", *rows]))
            if causes := [f"- {markdown(cause)}" for cause in _causes(finding)]:
                blocks += ["Would be explained by:", "\n".join(causes)]
    return "\n\n".join(blocks)


def _row(name: str, digits: str, value: Exact) -> str:
    form = _form(value, digits)
    return f"| {markdown(name)} | {digits} | {form and markdown_code(form, in_table=True)} |"


def _form(value: Exact, digits: str) -> str:
    form = str(value)
    return "" if form == digits else form if len(form) <= _LONGEST_FORM else "as in --format json"


def _headline(judgement: Judgement) -> str:
    rules, table = wording.rules_text(judgement.rules), judgement.table
    subject = "The tree" if table.name == "table" else f"The tree for {table.name}"
    if failures := len(judgement.failures):
        strictly = ", taken strictly," * judgement.strict
        return f"{subject} breaks {rules}{strictly} at {wording.counted(failures, 'node')}."
    if judgement.vacuous:
        return f"{subject} cannot be judged by {rules}."
    return f"{subject} follows {rules}{'' if judgement.complete else ' where it can be judged'}."


def _shown(judgement: Judgement) -> list[JudgedNode]:
    """Failures come first. Of the undecidable, one example is enough."""
    failing = set(judgement.failures)
    doubtful = [node for node in judgement.remarks if node.verdict is Verdict.UNDECIDABLE]
    left_out = set(doubtful[1:]) - failing
    nodes = [node for node in judgement.remarks if node not in left_out]
    return sorted(nodes, key=lambda node: node not in failing)[:MOST_NODES_SHOWN]


def _where(node: JudgedNode) -> str:
    return ", ".join(node.path) or "the root"


def _remarkable(node: JudgedNode) -> Iterator[Finding]:
    return (f for f in node.findings if f.verdict not in (Verdict.BEST, Verdict.TIED))


def _causes(finding: Finding) -> list[str]:
    """The likeliest few of each kind."""
    faults = [cause for cause in finding.causes if cause.kind == "fault"][:_MOST_CAUSES]
    others = [cause for cause in finding.causes if cause.kind != "fault"][:_MOST_CAUSES]
    return [wording.cause_text(cause) for cause in finding.causes if cause in (*faults, *others)]


def _summary(judgement: Judgement) -> Iterator[str]:
    counts = judgement.counts
    parts = ", ".join(f"{count:,} {verdict}" for verdict, count in counts.items() if count)
    yield f"{wording.counted(sum(counts.values()), 'node')}: {parts}."
    if hidden := len(judgement.remarks) - len(_shown(judgement)):
        yield f"Not shown: {wording.counted(hidden, 'more node')}; --format json lists all."
    if not judgement.strict and (counts[Verdict.ROUNDING] or counts[Verdict.DEVIATION]):
        yield "Rounding and known deviations pass; --strict fails them."
    yield from wording.not_judged(judgement)
