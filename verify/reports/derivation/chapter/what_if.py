"""What a forced split costs: at its node, and in the whole tree."""

from collections.abc import Iterator
from fractions import Fraction

from verify.derivation.steps import ForcedStep, NodeStep
from verify.reports.derivation import captions
from verify.reports.derivation.blocks import Block, Formula, Line, Section, Strong, Tabular, cells
from verify.reports.derivation.chapter.writer import Writer
from verify.reports.formulas import Names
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
    yield words.say("about what if")
    yield Tabular(cells(*map(words.line, head)), tuple(rows), "lrrrr"[: len(head)])
