"""What a forced split costs: at its node, and in the whole tree."""

from collections.abc import Iterator
from fractions import Fraction

from verify.derivation.steps import ForcedStep, NodeStep
from verify.exact import in_base
from verify.reports.derivation import captions
from verify.reports.derivation.blocks import (
    Block,
    Bullets,
    Formula,
    Line,
    Section,
    Strong,
    Tabular,
    cells,
)
from verify.reports.derivation.chapter.writer import Writer
from verify.reports.formulas import Names
from verify.trees.forcing import ForcedSplit
from verify.trees.prediction import Evaluation
from verify.trees.pruning.subtrees import leaves_of
from verify.trees.splitter import lower_is_better


def verdict(writer: Writer, step: NodeStep, forced: ForcedStep) -> Iterator[Line]:
    words, position = writer.words, step.summary.position
    test, best = position.test, position.decision.winner
    if forced.attribute.is_binary:
        yield words.line("forced branch", condition=captions.condition(test, 0, words))
    else:
        yield words.line("forced", name=Strong(test.column.name))
    if best is None:
        yield words.line("forced leaf")
        return
    winner = next(a for a in step.attributes if a.candidate.attribute == best.attribute)
    own, rival = forced.attribute.score(step.ranked_by), winner.score(step.ranked_by)
    cost = (rival.value - own.value) * (-1 if lower_is_better(step.ranked_by) else 1)
    places = writer.places_to_tell([(own.value, rival.value), (cost, cost * 0)])
    scores = {
        key: writer.stated(Names(writer.options.notation, t).of_working(w), w.value, places)
        for key, t, w in (("own", test, own), ("rival", best.split.test, rival))
    }
    key = "forced costs" if cost > 0 else "forced barred" if cost else "forced free"
    yield words.line(key, best=best.attribute, cost=writer.figure(cost, places), **scores)


def sections(writer: Writer) -> Iterator[Section]:
    if writer.steps.rivals:
        yield Section(writer.words.line("what if"), tuple(_comparison(writer)))


def _cost(writer: Writer, forced: ForcedSplit) -> Line:
    number, name = writer.steps.numbering.numbers[forced.position], forced.split.column.name
    if forced.best is None or (cost := forced.cost) is None:
        return writer.words.line("leaf at", n=number, name=name)
    if writer.criterion.in_bits and not writer.criterion.is_ratio:
        cost = in_base(cost, writer.options.base)
    figure = writer.figure(cost, writer.places_to_tell([(cost, cost * 0)]))
    key = "costs at" if cost > 0 else "barred at" if cost else "free at"
    return writer.words.line(key, n=number, name=name, best=forced.best.attribute, cost=figure)


def _comparison(writer: Writer) -> Iterator[Block]:
    words, rivals = writer.words, writer.steps.rivals
    assert rivals

    def error(evaluation: Evaluation | None) -> str | Formula:
        if evaluation is None:
            return "…"
        if writer.is_regression:
            return writer.value(Fraction(evaluation.loss))
        return writer.ratio(evaluation.loss, evaluation.total_weight)

    head = ["tree column", "leaves column", "depth column", "training error"]
    head += ["validation error"] * bool(rivals[0].validation)
    rows = []
    for key, rival in zip(("with force", "without force"), rivals, strict=True):
        depths = [leaf.depth for leaf in leaves_of(rival.root)]
        errors = map(error, (rival.training, rival.validation))
        row = cells(words.line(key), str(len(depths)), str(max(depths)), *errors)
        rows.append(row[: len(head)])
    forced = writer.steps.tree.forced
    yield Bullets(tuple(_cost(writer, split) for split in forced))
    yield words.say("about what if")
    yield Tabular(cells(*map(words.line, head)), tuple(rows), "lrrrr"[: len(head)])
