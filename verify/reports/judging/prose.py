"""A judgement for people: the terminal and Markdown."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from verify.exact import Exact
from verify.oracle.findings import NodeFinding, NodeVerdict
from verify.oracle.judgement import PLAIN, JudgedModel, JudgedNode
from verify.reports.escaping import markdown, markdown_code, one_line
from verify.reports.judging.sentences import Voice

MOST_NODES_SHOWN = 20
MOST_UNFOLDED = 3
"""A single tree's failures of one kind are each shown, if there are no more than this."""
_MOST_CAUSES = 2
_MOST_FIGURES = 3
_PATH_ENDS = 12
_LONGEST_FORM = 240
_LONGEST_FRACTION = 30


class _Fold(NamedTuple):
    """A node that is shown, and the others with the same findings."""

    node: JudgedNode
    others: list[JudgedNode]


def judgement_text(judgement: JudgedModel, say: Voice) -> str:
    folds = _folds(judgement)
    lines = [_headline(judgement, say), *say.other_data(judgement), _totals(judgement, say)]
    for node, others in folds[:MOST_NODES_SHOWN]:
        lines += ["", _title(node, say), f"  {say.rows(node)}"]
        for finding in _remarkable(node.findings):
            lines.append(f"  {say.finding(finding, node)}")
            for name, digits, value in say.scores(finding, node):
                form = _form(value, digits)
                shown = say("exactly", digits=digits, form=form) if form else digits
                lines.append("    " + say("named", name=name, text=shown))
            lines += ["  " + say("explained", cause=cause) for cause in _causes(finding, say)]
        lines += [f"  {line}" for line in _likewise(others, say)]
    if notes := list(_notes(judgement, folds, say)):
        lines += ["", *notes] if folds else notes
    return "\n".join(map(one_line, lines))


def judgement_markdown(judgement: JudgedModel, say: Voice) -> str:
    folds = _folds(judgement)
    lead = [*say.other_data(judgement), _totals(judgement, say), *_notes(judgement, folds, say)]
    blocks = [f"# {markdown(_headline(judgement, say))}", *map(markdown, lead)]
    for node, others in folds[:MOST_NODES_SHOWN]:
        title = _title(node, say)
        blocks += [f"## {markdown(title[0].upper() + title[1:])}", markdown(say.rows(node))]
        for finding in _remarkable(node.findings):
            blocks.append(markdown(say.finding(finding, node)))
            if rows := [_row(*score) for score in say.scores(finding, node)]:
                blocks.append("\n".join([say("table head"), "|---|--:|---|", *rows]))
            if causes := [f"- {markdown(cause)}" for cause in _causes(finding, say)]:
                blocks += [say("explained by"), "\n".join(causes)]
        blocks += map(markdown, _likewise(others, say))
    return "\n\n".join(blocks)


def _row(name: str, digits: str, value: Exact) -> str:
    form = _form(value, digits)
    return f"| {markdown(name)} | {digits} | {form and markdown_code(form, in_table=True)} |"


def _form(value: Exact, digits: str) -> str:
    form = str(value)
    longest = _LONGEST_FORM if value.as_fraction() is None else _LONGEST_FRACTION
    return "" if form == digits or len(form) > longest else form


def _headline(judgement: JudgedModel, say: Voice) -> str:
    name, kind = judgement.table.name, "model" if judgement.trees[1:] else "tree"
    subject = say(f"subjects.{kind}") if name == "table" else say(f"subjects.{kind} for", name=name)
    key, where = "follows" if judgement.complete else "follows partly", ""
    if failures := judgement.failures:
        key = "breaks strictly" if judgement.strict else "breaks"
        where = (
            _spread(list(failures), "node", say)
            if judgement.trees[1:]
            else say.counted(len(failures), "node")
        )
        if all(
            f.aspect == "prediction"
            for node in failures
            for f in node.findings
            if f.verdict.fails(judgement.strict)
        ):
            key = "mispredicts"
    elif judgement.vacuous:
        key = "unjudged"
    return say(f"headlines.{key}", subject=subject, rules=say.rules(judgement.rules), where=where)


def _spread(nodes: list[JudgedNode], noun: str, say: Voice) -> str:
    trees = say.counted(len({node.tree for node in nodes}), "tree")
    return say("in trees", nodes=say.counted(len(nodes), noun), trees=trees)


def _totals(judgement: JudgedModel, say: Voice) -> str:
    nodes = say.counted(sum(judgement.counts.values()), "node")
    if judgement.trees[1:]:
        nodes = say("in trees", nodes=nodes, trees=say.counted(len(judgement.trees), "tree"))
    return say("totals", nodes=nodes, tally=say.tally(judgement.counts))


def _kind(node: JudgedNode) -> Hashable:
    """Of its gravest findings; the others are seldom worth another example."""
    findings = node.model.trees[node.tree].findings(node.index)
    gravest = (finding for finding in findings if finding.verdict is node.verdict)
    return node.verdict, frozenset(
        (f.reason, f.excuse, f.stop, f.figure and f.figure.kind, f.message and f.message.key)
        for f in gravest
    )


def _folds(judgement: JudgedModel) -> list[_Fold]:
    """Failures come first."""
    failing, kinds = set(judgement.failures), dict[Hashable, list[JudgedNode]]()
    for node in judgement.remarks:
        kinds.setdefault((node in failing, _kind(node)), []).append(node)
    folds = []
    for first, *others in kinds.values():
        if first in failing and len(others) < MOST_UNFOLDED and not judgement.trees[1:]:
            folds += [_Fold(node, []) for node in (first, *others)]
        else:
            folds.append(_Fold(first, others))
    order = {node: place for place, node in enumerate(judgement.remarks)}
    return sorted(folds, key=lambda fold: (fold.node not in failing, order[fold.node]))


def _likewise(others: list[JudgedNode], say: Voice) -> Iterator[str]:
    if others and others[0].model.trees[1:]:
        yield say("likewise", nodes=_spread(others, "more node", say))
    elif others:
        yield say("likewise", nodes=say.counted(len(others), "more node"))


def _title(node: JudgedNode, say: Voice) -> str:
    path = node.path
    if (hidden := len(path) - 2 * _PATH_ENDS) > 1:
        path = (*path[:_PATH_ENDS], say("more steps", n=f"{hidden:,}"), *path[-_PATH_ENDS:])
    name = node.model.trees[node.tree].name
    where = say("pause").join([*([say.text(name)] if name else []), *(path or [say("root")])])
    return say("named", name=say(f"verdicts.{node.verdict}"), text=where)


def _remarkable(findings: tuple[NodeFinding, ...]) -> list[NodeFinding]:
    """One miscount spoils all of a node's figures, so a few are enough."""
    found = [finding for finding in findings if finding.verdict not in PLAIN]
    figures = [finding for finding in found if finding.figure]
    figures.sort(key=lambda finding: finding.verdict is not NodeVerdict.WRONG)
    return [*(finding for finding in found if not finding.figure), *figures[:_MOST_FIGURES]]


def _causes(finding: NodeFinding, say: Voice) -> list[str]:
    """The likeliest few of each kind."""
    faults = [cause for cause in finding.causes if cause.kind == "fault"][:_MOST_CAUSES]
    others = [cause for cause in finding.causes if cause.kind != "fault"][:_MOST_CAUSES]
    return [say.cause(cause) for cause in finding.causes if cause in (*faults, *others)]


def _notes(judgement: JudgedModel, folds: list[_Fold], say: Voice) -> Iterator[str]:
    counts, failing = judgement.counts, set(judgement.failures)
    if hidden := sum(1 + len(others) for _, others in folds[MOST_NODES_SHOWN:]):
        key = "not shown in python" if say.in_python else "not shown"
        yield say(key, nodes=say.counted(hidden, "more node"))
    shown = (node for node, _ in folds[:MOST_NODES_SHOWN] if node in failing)
    if untried := sum(any(f.search() is None for f in node.findings) for node in shown):
        yield say("no cause sought", nodes=say.counted(untried, "node"))
    if not judgement.strict and (counts[NodeVerdict.ROUNDING] or counts[NodeVerdict.DEVIATION]):
        yield say("lenient", setting=say.setting("strict", True))
    yield from say.not_judged(judgement)
