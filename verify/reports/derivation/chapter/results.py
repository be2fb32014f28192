"""The finished tree: its picture, its accuracy, and a new row's way down it."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from verify.data.table import Case, Cell, Column, Ordinal
from verify.derivation.steps import Classification, Visit
from verify.exact import decimal_text
from verify.reports.derivation import captions
from verify.reports.derivation.blocks import (
    Beside,
    Block,
    Bullets,
    Line,
    Paragraph,
    Section,
    Strong,
    Tabular,
    cells,
)
from verify.reports.derivation.chapter import if_then, regression
from verify.reports.derivation.chapter.writer import Writer
from verify.reports.formulas import boxes, chain
from verify.trees.nodes import Position
from verify.trees.prediction import Evaluation


def _size(writer: Writer, root: Position) -> Line:
    depths = [position.depth for position in root.walk() if not position.children]
    return writer.words.line("tree size", leaves=len(depths), depth=max(depths))


def _is_pruned(writer: Writer) -> bool:
    return bool(writer.steps.tree.pruning or writer.steps.tree.selection or writer.steps.trimming)


def grown_tree(writer: Writer) -> Section:
    numbering = writer.steps.numbering
    lines = [_size(writer, numbering.grown)]
    if forced := [str(numbering.numbers[split.position]) for split in writer.steps.tree.forced]:
        lines.append(
            writer.words.line("forced at", n=len(forced), nodes=writer.words.listed(forced))
        )
    blocks = (Paragraph(writer.words.join(lines)), *writer.picture(numbering.grown))
    return Section(writer.words.line("grown tree" if _is_pruned(writer) else "tree"), blocks)


def sections(writer: Writer) -> Iterator[Section]:
    steps = writer.steps
    if _is_pruned(writer):
        yield Section(writer.words.line("pruned tree"), tuple(_pruned_tree(writer)))
    yield from if_then.sections(writer)
    if steps.fit:
        yield Section(
            writer.words.line("fitted"), tuple(regression.fitted_steps(writer, steps.fit))
        )
    results = regression.residuals if writer.is_regression else _accuracy
    for key, evaluation in (("on training", steps.training), ("on validation", steps.validation)):
        if evaluation:
            yield Section(writer.words.line(key), tuple(results(writer, evaluation)))
        elif key == "on training" and writer.options.whole:
            yield Section(writer.words.line(key), (writer.cut("training cut"),))
    if steps.classification:
        blocks = _classification(writer, steps.classification)
        yield Section(writer.words.line("classifying"), tuple(blocks))


def _pruned_tree(writer: Writer) -> Iterator[Block]:
    words, numbering = writer.words, writer.steps.numbering
    raised = numbering.base is not numbering.grown
    if not (raised or numbering.collapsed):
        yield words.say("nothing pruned")
        return
    notes = [words.line("renumbered")] * raised + [words.line("dashed")] * bool(numbering.collapsed)
    yield Paragraph(words.join([_size(writer, writer.steps.tree.root), *notes]))
    yield from writer.picture(numbering.base, collapsed=numbering.collapsed)


def _accuracy(writer: Writer, evaluation: Evaluation) -> Iterator[Block]:
    words, pairs = writer.words, zip(evaluation.cases, evaluation.predicted, strict=True)
    wrong = [case.id for case, label in pairs if case.label != label]
    result = words.line(
        "some wrong" if wrong else "all right",
        n=len(wrong),
        ids=writer.ids(wrong),
        accuracy=writer.accuracy(evaluation),
    )
    if len(writer.classes) > writer.limits.classes:
        yield from (Paragraph(result), writer.cut("confusion cut", n=len(writer.classes)))
        return
    matrix = evaluation.confusion
    head = cells(words.line("true class"), *(words.line("predicted", label=c) for c in matrix))
    rows = (cells(true, *map(writer.weight, row.values())) for true, row in matrix.items())
    about = Paragraph(words.join([result, words.line("confusion")]))
    yield Beside((about,), (Tabular(head, tuple(rows), "l" + "r" * len(matrix)),))


def _value(column: Column, cell: Cell) -> str:
    if isinstance(column, Ordinal) and isinstance(cell, Fraction):
        return column.level_at(cell)
    return "" if cell is None else cell if isinstance(cell, str) else decimal_text(cell)


def new_row(writer: Writer, case: Case) -> Paragraph:
    words = writer.words
    values = {column.name: case.cells.get(column.name) for column in writer.table.attributes}
    given = [
        f"{name} = {_value(writer.table.column(name), cell)}"
        for name, cell in values.items()
        if cell is not None
    ]
    lines = [words.line("new row", cells=words.listed(given))] if given else []
    if missing := [name for name, cell in values.items() if cell is None]:
        lines.append(words.line("new row gaps", names=writer.named(missing), n=len(missing)))
    return Paragraph(words.join(lines))


def _classification(writer: Writer, step: Classification) -> Iterator[Block]:
    words, prediction = writer.words, step.prediction
    yield new_row(writer, step.case)
    yield Bullets(tuple(_visit(writer, step, visit) for visit in step.visits))
    if step.visits.left_out:
        yield writer.cut("steps cut", n=step.visits.left_out)
    if step.votes:
        yield words.say("votes")
        chains = []
        for vote in step.votes:
            worked = chain(vote, writer.names, writer.options.places, named=False)
            name = boxes.text(words.text("prediction"))
            if vote.label is not None:
                name = boxes.call(boxes.word("Vote"), boxes.text(writer.classes[vote.label]))
            chains.append(
                replace(worked.shortened() if step.visits.left_out else worked, name=name)
            )
        yield from writer.equations(chains)
    tied, label = (
        len(prediction.tied) > 1,
        captions.label_text(prediction.label, writer.options.places),
    )
    lines = [words.line("tied votes", labels=writer.named(prediction.tied))] if tied else []
    lines += [words.line("classified", label=Strong(label)), words.line("marked path")]
    yield Paragraph(words.join(lines))
    yield from writer.picture(writer.steps.tree.root, case=step.case)


def _visit(writer: Writer, step: Classification, visit: Visit) -> Line:
    words, numbers, position = writer.words, writer.steps.numbering.numbers, visit.position
    number, label = numbers[position], writer.label(position)
    if not position.children:
        return words.line("ends", n=number, label=label)
    name = position.test.column.name
    cell = step.case.cells.get(name)
    value = _value(position.test.column, cell)
    if not visit.onward:
        return words.line(
            "no value" if cell is None else "no branch",
            n=number,
            name=name,
            value=value,
            label=label,
        )
    if len(visit.onward) == 1:
        key, following = "gap goes on" if cell is None else "goes on", numbers[visit.onward[0][0]]
        return words.line(key, n=number, name=name, value=value, next=following)
    shares = (
        words.text("share to", share=writer.weight(share), n=numbers[child])
        for child, share in visit.onward
    )
    return words.line("gap shared", n=number, name=name, shares=words.listed(shares))
