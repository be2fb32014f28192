"""A node's section: its rows, its attributes, the choice among them and its branches."""

from collections.abc import Iterator

from verify.derivation.steps import Group, NodeStep, NodeSummary
from verify.exact import Rational
from verify.reports.derivation import captions
from verify.reports.derivation.blocks import (
    Beside,
    Block,
    Bullets,
    Formula,
    Line,
    Paragraph,
    Section,
)
from verify.reports.derivation.chapter import attributes, choice, rpart
from verify.reports.derivation.chapter.writer import Writer
from verify.reports.formulas import Equation
from verify.reports.formulas.chains import with_variances
from verify.trees.splitter import Stop
from verify.trees.terms import Working


def sections(writer: Writer) -> Iterator[Block]:
    nodes = writer.steps.nodes
    detail = "tables" if writer.options.tables_only else "worked"
    for step in nodes:
        number = step.summary.number
        blocks = list(_node(writer, step))
        if step.detail != detail:
            blocks.insert(0, writer.cut("brief from here"))
        detail = step.detail
        yield Section(writer.title(step.summary.position), tuple(blocks), True, number)
    if nodes.left_out:
        yield writer.cut("nodes cut", n=nodes.left_out)


def _node(writer: Writer, step: NodeStep) -> Iterator[Block]:
    words, summary = writer.words, step.summary
    yield Paragraph(_contents(writer, summary.group) if summary.group.rows else words.line("empty"))
    if step.impurity:
        yield from writer.equations(_measures(writer, step, step.impurity))
    yield from filter(None, (attributes.section(writer, a) for a in step.attributes))
    if step.forced and step.forced.is_own:
        yield from filter(None, [attributes.section(writer, step.forced.attribute, "as forced")])
    if step.worked and (step.attributes.left_out or not all(a.working for a in step.attributes)):
        yield writer.cut("attributes cut")
    comparison, outcome = tuple(choice.comparison(writer, step)), list(choice.outcome(writer, step))
    outcome += _branches(writer, step) if step.children else [Paragraph(_fate(writer, summary))]
    if step.attributes:
        yield Section(words.line("choice"), (Beside(comparison, tuple(outcome)),), tone="boxed")
    else:
        yield from outcome


def _measures(writer: Writer, step: NodeStep, impurity: Working) -> Iterator[Equation]:
    group = step.summary.group
    brief = group.terms > writer.limits.classes or (writer.is_regression and not step.worked)
    for working in with_variances(filter(None, (group.leaf, impurity))):
        chain = writer.chain(working, writer.names, logs=step.worked, closed=step.worked)
        yield chain.shortened() if brief else chain


def _contents(writer: Writer, group: Group) -> Line:
    words = writer.words
    # The weights that the table of the data lists need no repeating.
    listed = (writer.table.weights or ())[: writer.limits.table_rows * writer.rules.use_weights]
    given = {writer.table.row_id(row): weight for row, weight in enumerate(listed)}
    by_weight: dict[Rational, list[str]] = {}
    for name, weight in group.rows:
        if weight != given.get(name, 1):
            by_weight.setdefault(weight, []).append(name)
    holds = words.line(
        "holds weight" if group.is_weighted else "holds",
        rows=Formula(writer.names.rows()),
        n=group.rows.total,
        ids=writer.rows(group),
        weight=writer.weight(group.weight),
        counts=writer.data(group) if group.leaf else writer.counts(group),
        target=writer.table.target.name,
    )
    weights = (
        words.line("weights", n=len(ids), ids=words.listed(ids), weight=writer.weight(weight))
        for weight, ids in by_weight.items()
    )
    return words.join([holds, *weights])


def _branches(writer: Writer, step: NodeStep) -> Iterator[Block]:
    if writer.rules.gap_rows == "surrogates":
        yield from rpart.surrogates(writer, step.summary.position)
    elif shared := step.shared_rows:
        ids = writer.ids(shared) if shared.left_out else writer.words.listed(shared)
        name = step.summary.position.test.column.name
        yield writer.words.say("shared rows", n=shared.total, ids=ids, name=name)
    yield Bullets(tuple(_child(writer, child) for child in step.children))
    if step.children.left_out:
        yield writer.cut("children cut", n=step.children.left_out)


def _child(writer: Writer, child: NodeSummary) -> Line:
    words, position, group = writer.words, child.position, child.group
    assert position.parent
    condition = captions.condition(position.parent.test, position.branch, words)
    if not group.rows:
        opening = words.line("empty child", n=child.number, condition=condition)
        return words.join([opening, _fate(writer, child)])
    ids, counts = writer.rows(group), writer.counts(group)
    lines = [words.line("child", n=child.number, condition=condition, ids=ids, counts=counts)]
    if position.parent.split.has_missing and writer.rules.gap_rows == "share":
        sizes = position.parent.split.sizes
        lines.append(
            words.line("child share", share=writer.ratio(sizes[position.branch], sum(sizes)))
        )
    return words.join([*lines, _fate(writer, child)])


def _fate(writer: Writer, node: NodeSummary) -> Line:
    words, rules, label = writer.words, writer.rules, writer.label(node.position)
    if node.stop is None:
        return words.line("split further")
    if node.stop is Stop.EMPTY and not rules.label_empty:
        return words.line("leaf unlabelled")
    spread = writer.chain(node.spread, writer.names).shortened().math if node.spread else ()
    leaf = words.line(f"leaf {node.stop}", label=label, spread=Formula(spread))
    return words.join([leaf, writer.label_tie(node.position)])
