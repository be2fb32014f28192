"""The table of a node's candidates, the winner, and what broke a tie."""

from collections.abc import Iterator

from verify.derivation.steps import NodeStep
from verify.reports.derivation.blocks import Block, Formula, Line, Paragraph, Strong, Tabular, cells
from verify.reports.derivation.chapter import what_if
from verify.reports.derivation.chapter.attributes import split_text
from verify.reports.derivation.chapter.writer import Writer
from verify.reports.formulas.names import with_correction
from verify.trees.quantities import Quantity
from verify.trees.splitter import Decision
from verify.trees.terms import Working


def comparison(writer: Writer, step: NodeStep) -> Iterator[Block]:
    if step.mean_gain:
        yield from _mean(writer, step, step.mean_gain)
    if step.attributes:
        yield _table(writer, step)
    if step.attributes.left_out:
        yield writer.cut("candidates cut", n=step.attributes.left_out)


def outcome(writer: Writer, step: NodeStep) -> Iterator[Block]:
    words = writer.words
    kinds: dict[str, list[str]] = {}
    for attribute in step.attributes:
        if attribute.rejected:
            kinds.setdefault("mdl rejected", []).append(attribute.candidate.attribute)
    for name, obstacle in step.obstacles:
        kinds.setdefault(writer.by_criterion(obstacle), []).append(name)
    lines = [
        words.line(kind, names=writer.named(names), n=len(names)) for kind, names in kinds.items()
    ]
    if step.forced:
        lines += what_if.verdict(writer, step, step.forced)
    elif step.children:
        lines += _verdict(writer, step, step.summary.position.decision)
    if lines:
        yield Paragraph(words.join(lines))


def _mean(writer: Writer, step: NodeStep, mean: Working) -> Iterator[Block]:
    words = writer.words
    lines = [words.line("mean")]
    if apart := [a.candidate.attribute for a in step.attributes if not a.candidate.in_mean]:
        lines.append(words.line("out of mean", names=writer.named(apart), n=len(apart)))
    yield Paragraph(words.join(lines))
    chain = writer.chain(mean, writer.names, named=False, closed=False)
    yield from writer.equations([chain.shortened() if step.attributes.left_out else chain])


def _table(writer: Writer, step: NodeStep) -> Tabular:
    words, attributes = writer.words, step.attributes.shown
    decision = step.summary.position.decision
    tied = {candidate.attribute for candidate in decision.tied} if step.children else set()
    marked = frozenset(i for i, a in enumerate(attributes) if a.candidate.attribute in tied)
    scores = [attribute.score(step.ranked_by) for attribute in attributes]
    close = [(scores[min(marked)].value, score.value) for score in scores if marked]
    if step.mean_gain:
        close += [(step.mean_gain.value, a.score(Quantity.GAIN).value) for a in attributes]
    places, carry = writer.places_to_tell(close), writer.options.carry
    measures = [{(m.quantity, m.corrected): m for m in a.measures} for a in attributes]
    columns: list[tuple[Line, str, list[str | Strong]]] = [
        (words.line("attribute column"), "l", [a.candidate.attribute for a in attributes])
    ]
    if any(attribute.is_binary for attribute in attributes):
        tests = (split_text(writer, a.candidate.split.test) * a.is_binary for a in attributes)
        columns.append((words.line("split column"), "l", list(tests)))
    for quantity, corrected in max(measures, key=len):
        name = writer.names.of(quantity)
        # A nominal attribute pays no correction, so its plain figure stands in that column too.
        found = (m.get((quantity, corrected)) or m[quantity, False] for m in measures)
        figures = (writer.carried(w) if carry else writer.figure(w.value, places) for w in found)
        columns.append(
            ((Formula(with_correction(name) if corrected else name),), "r", list(figures))
        )
    if carry:
        columns.append(
            (words.line("exact column"), "r", [writer.figure(s.value, places) for s in scores])
        )
    if step.mean_gain:
        passes = (a.candidate.eligible and not a.rejected for a in attributes)
        answers = (words.text("yes" if passed else "no") for passed in passes)
        columns.append((words.line("passes column"), "l", list(answers)))
    head, align, contents = zip(*columns, strict=True)
    rows = tuple(cells(*row) for row in zip(*contents, strict=True))
    return Tabular(head, rows, "".join(align), marked)


def _verdict(writer: Writer, step: NodeStep, decision: Decision) -> Iterator[Line]:
    words, winner = writer.words, decision.winner
    assert winner
    best = words.text(f"highest {step.ranked_by}")
    filtered = not all(candidate.eligible for candidate in decision.candidates)
    among = words.text("among passing") if filtered else ""
    key = "only one" if len(decision.candidates) == 1 else "wins"
    if len(decision.tied) > 1:
        key = "tie by wish" if winner.attribute in writer.rules.prefer else "tie by order"
    names = writer.named(candidate.attribute for candidate in decision.tied)
    yield words.line(
        key,
        name=winner.attribute,
        names=names,
        best=best,
        among=among,
        chosen=Strong(winner.attribute),
    )
    if not winner.split.decrease(writer.rules):
        yield words.line("zero gain")
