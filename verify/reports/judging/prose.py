"""A judgement for people: the terminal and Markdown."""

from collections.abc import Iterator

from verify.exact import Exact
from verify.oracle.findings import NodeFinding, NodeVerdict
from verify.oracle.judgement import JudgedNode, Judgement
from verify.reports.escaping import markdown, markdown_code, one_line
from verify.reports.judging import wording

MOST_NODES_SHOWN = 20
_MOST_CAUSES = 2
_MOST_FIGURES = 3
_PATH_ENDS = 12
_LONGEST_FORM = 240


def judgement_text(judgement: Judgement, in_python: bool = False) -> str:
    """`in_python` names settings by their keywords, not their flags."""
    lines = [_headline(judgement, in_python), *wording.other_data(judgement)]
    for node in _shown(judgement):
        lines += ["", f"{node.verdict}: {_where(node)}", f"  {wording.rows_text(node)}"]
        for finding in _remarkable(node):
            lines.append(f"  {wording.finding_text(finding, node, judgement.rules)}")
            for name, digits, value in wording.scores(finding):
                form = _form(value, digits)
                lines.append(f"    {name}: {digits}" + (f" (exactly {form})" if form else ""))
            lines += [f"  Would be explained by {c}." for c in _causes(finding, in_python)]
    return "\n".join(map(one_line, [*lines, "", *_summary(judgement, in_python)]))


def judgement_markdown(judgement: Judgement) -> str:
    lead = [*wording.other_data(judgement), *_summary(judgement)]
    blocks = [f"# {markdown(_headline(judgement))}", *map(markdown, lead)]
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
    return "" if form == digits or len(form) > _LONGEST_FORM else form


def _headline(judgement: Judgement, in_python: bool = False) -> str:
    rules, table = wording.rules_text(judgement.rules, in_python), judgement.table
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
    doubtful = [node for node in judgement.remarks if node.verdict is NodeVerdict.UNDECIDABLE]
    left_out = set(doubtful[1:]) - failing
    nodes = [node for node in judgement.remarks if node not in left_out]
    return sorted(nodes, key=lambda node: node not in failing)[:MOST_NODES_SHOWN]


def _where(node: JudgedNode) -> str:
    path = node.path
    if (hidden := len(path) - 2 * _PATH_ENDS) > 1:
        path = (*path[:_PATH_ENDS], f"… {hidden:,} more steps …", *path[-_PATH_ENDS:])
    return ", ".join(path) or "the root"


def _remarkable(node: JudgedNode) -> list[NodeFinding]:
    """One miscount spoils all of a node's figures, so a few are enough."""
    found = [f for f in node.findings if f.verdict not in (NodeVerdict.BEST, NodeVerdict.TIED)]
    figures = sorted(
        (f for f in found if f.figure), key=lambda f: f.verdict is not NodeVerdict.WRONG
    )
    return [*(f for f in found if not f.figure), *figures[:_MOST_FIGURES]]


def _causes(finding: NodeFinding, in_python: bool = False) -> list[str]:
    """The likeliest few of each kind."""
    faults = [cause for cause in finding.causes if cause.kind == "fault"][:_MOST_CAUSES]
    others = [cause for cause in finding.causes if cause.kind != "fault"][:_MOST_CAUSES]
    return [wording.cause_text(c, in_python) for c in finding.causes if c in (*faults, *others)]


def _summary(judgement: Judgement, in_python: bool = False) -> Iterator[str]:
    counts = judgement.counts
    parts = ", ".join(f"{count:,} {verdict}" for verdict, count in counts.items() if count)
    yield f"{wording.counted(sum(counts.values()), 'node')}: {parts}."
    if hidden := len(judgement.remarks) - len(_shown(judgement)):
        where = "`.nodes` holds" if in_python else "--format json lists"
        yield f"Not shown: {wording.counted(hidden, 'more node')}; {where} all."
    if untried := sum(any(f.too_large for f in node.findings) for node in judgement.failures):
        yield f"No cause was sought at {wording.counted(untried, 'node')}: too large or too many."
    if not judgement.strict and (counts[NodeVerdict.ROUNDING] or counts[NodeVerdict.DEVIATION]):
        setting = wording.setting_text("strict", True, in_python)
        yield f"Rounding and known deviations pass; {setting} fails them."
    yield from wording.not_judged(judgement)
