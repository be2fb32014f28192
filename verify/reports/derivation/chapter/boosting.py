"""The chapter of boosted trees: each round's residuals, cuts, tree and loss."""

from collections.abc import Iterator
from fractions import Fraction

from verify.derivation.boosting import BoostingSteps, RoundStep
from verify.derivation.steps import NodeStep
from verify.exact import decimal_text, exact
from verify.reports.derivation.blocks import (
    Beside,
    Block,
    Bullets,
    Equations,
    Formula,
    Handout,
    Paragraph,
    Plot,
    Section,
    Tabular,
    cells,
)
from verify.reports.derivation.chapter import attributes, choice, opening, regression, results
from verify.reports.derivation.chapter.definitions import defined, squared, summed
from verify.reports.derivation.chapter.writer import Writer
from verify.reports.formulas import Equation, Math, boxes
from verify.reports.formulas.boxes import MINUS, PLUS, Brackets, Scripts, indexed, variable
from verify.trees.boosting import Round
from verify.trees.pruning.subtrees import leaves_of
from verify.trees.quantities import Quantity
from verify.trees.terms import Working, added, value_formula

_M, _ANY_ROW = variable("m"), boxes.word("x")
"""The row is upright, as an attribute is often called x."""


def _model(index: int | Math, row: Math = _ANY_ROW) -> Math:
    return boxes.call(indexed("f", index), row)


def _loss(index: int | Math) -> Math:
    return boxes.call(variable("L"), indexed("f", index))


def chapter(steps: BoostingSteps, lang: str) -> Handout:
    writers = [Writer(step.steps, lang, "boosted") for step in steps.rounds]
    first, words = writers[0], writers[0].words
    blocks: list[Block] = [
        Beside(
            (opening.data(first),), (Section(words.line("model"), tuple(_result(first, steps))),)
        ),
        _method(first, steps),
        *map(_round, writers, steps.rounds),
    ]
    if steps.rounds.left_out:
        blocks.append(first.cut("rounds cut", n=steps.rounds.left_out))
    blocks.append(Section(words.line("losses"), tuple(_losses(first, steps))))
    if steps.case:
        blocks.append(Section(words.line("classifying"), tuple(_prediction(first, steps))))
    first.has_cut = any(writer.has_cut for writer in writers)
    return Handout(opening.title(first), (*blocks, opening.notes(first)), lang)


def _result(writer: Writer, steps: BoostingSteps) -> Iterator[Block]:
    last = steps.boosted.rounds[-1]
    yield writer.words.say("model size", n=last.number, loss=writer.value(last.loss))
    if steps.fit:
        yield from regression.fitted_steps(writer, steps.fit)


def _method(writer: Writer, steps: BoostingSteps) -> Section:
    words, first, j = writer.words, steps.boosted.rounds[0], variable("j")
    row, y, before = (Scripts(_ANY_ROW, j),), indexed("y", j), _M + MINUS + boxes.number("1")
    rate = () if first.learning_rate == 1 else boxes.number(decimal_text(first.learning_rate))
    weight = indexed("w", j) + boxes.BESIDE if steps.boosted.sample.root_weights else ()
    square = squared((Brackets(y + MINUS + _model(_M, row)),))
    tree = boxes.call(indexed("T", _M), _ANY_ROW)
    formulas = (
        defined(indexed("r", j), y, MINUS, _model(before, row)),
        defined(_model(_M), _model(before), PLUS, rate and rate + boxes.TIMES, tree),
        defined(_loss(_M), summed(j), weight, square),
    )
    start = writer.stated(_model(0), exact(steps.boosted.start))
    lines = [words.line("about", start=start, m=Formula(_M), tree=Formula(indexed("T", _M)))]
    lines += [words.line("from mean")] * bool(steps.boosted.start)
    if first.places is not None:
        lines.append(words.line("leaves rounded", n=first.places))
    blocks = (
        Paragraph(words.join(lines)),
        Equations(formulas),
        opening.principle(writer),
        *opening.formulas(writer),
        Bullets((*opening.conventions(writer), words.line("rounding", n=writer.options.places))),
    )
    return Section(words.line("method"), blocks)


def _round(writer: Writer, step: RoundStep) -> Section:
    words, round_ = writer.words, step.round
    cuts: list[Block] = [_node(writer, node) for node in step.steps.nodes]
    if step.steps.nodes.left_out:
        cuts.append(writer.cut("nodes cut", n=step.steps.nodes.left_out))
    tree = (*writer.picture(step.steps.tree.root), *_leaves(writer, round_))
    model: list[Block] = [Equations((_loss_equation(writer, round_),))]
    if step.fit and len(step.fit.cuts) < writer.limits.table_rows:
        model.insert(0, regression.pieces(writer, step.fit, _model(round_.number)))
    title = words.line("after round", n=round_.number)
    blocks = (
        Beside(tuple(_residuals(writer, round_)), tuple(cuts)),
        Section(title, (Beside(tree, tuple(model)),), tone="boxed"),
    )
    return Section(words.line("round", n=round_.number), blocks, foldable=True)


def _residuals(writer: Writer, round_: Round) -> Iterator[Block]:
    words, table, rows = writer.words, writer.table, round_.tree.sample.rows
    targets, earlier = table.numeric_target, Formula(_model(round_.number - 1))
    yield words.say("fitted to", tree=Formula(indexed("T", round_.number)), model=earlier)
    lines = []
    for row, residual in zip(rows[: writer.limits.table_rows], round_.residuals, strict=False):
        y = targets.values[targets.codes[row]]
        figures = map(writer.value, (y - residual, residual))
        lines.append(cells(table.row_id(row), writer.datum(y), *figures))
    head = cells(words.line("row"), table.target.name, earlier, words.line("residual"))
    yield Tabular(head, tuple(lines), "rrrr")
    if len(lines) < len(rows):
        yield writer.cut("table cut", shown=len(lines), total=len(rows))


def _leaves(writer: Writer, round_: Round) -> Iterator[Block]:
    """Only where a leaf adds something other than the mean that the picture shows."""
    if round_.learning_rate == 1 and round_.places is None:
        return
    leaves, words = list(leaves_of(round_.tree.root)), writer.words
    rows = (
        cells(writer.title(leaf), writer.label(leaf), writer.value(round_.value(leaf)))
        for leaf in leaves[: writer.limits.branches]
    )
    head = cells(*map(words.line, ("node column", "mean residual", "added")))
    yield Tabular(head, tuple(rows), "lrr")
    if len(leaves) > writer.limits.branches:
        yield writer.cut("children cut", n=len(leaves) - writer.limits.branches)


def _node(writer: Writer, step: NodeStep) -> Section:
    """The tables of cuts, and the comparison if there is more to compare."""
    sections = filter(None, (attributes.section(writer, a) for a in step.attributes))
    blocks = [block for section in sections for block in section.blocks]
    if step.attributes.total > 1 or not blocks:
        blocks += (*choice.comparison(writer, step), *choice.outcome(writer, step))
    blocks = [block for block in blocks if not isinstance(block, Plot)]
    if not step.children:
        blocks.append(writer.words.say("no split"))
    return Section(writer.title(step.summary.position), tuple(blocks))


def _loss_equation(writer: Writer, round_: Round) -> Equation:
    name = _loss(round_.number)
    if len(round_.residuals) > writer.limits.classes:
        return writer.result(name, exact(round_.loss))
    return writer.figures(name, round_.loss_working(), closed=False)


def _losses(writer: Writer, steps: BoostingSteps) -> Iterator[Block]:
    words, rounds, held_out = writer.words, steps.boosted.rounds, steps.validation_losses
    stride = -(-len(rounds) // writer.limits.table_rows)
    best = held_out.index(min(held_out)) if held_out else len(rounds) - 1
    shown = sorted({*range(0, len(rounds), stride), best, len(rounds) - 1})
    head = cells(words.line("round column"), Formula(_loss(_M)))
    head += cells(words.line("validation loss")) if held_out else ()
    rows = (
        cells(str(m + 1), *map(writer.value, (rounds[m].loss, *held_out[m : m + 1]))) for m in shown
    )
    table: list[Block] = [Tabular(head, tuple(rows), "r" * len(head))]
    if len(shown) < len(rounds):
        table.append(writer.cut("losses cut", shown=len(shown), total=len(rounds)))
    if held_out:
        table.append(words.say("best round", n=best + 1))
    points = tuple((Fraction(round_.number), round_.loss) for round_ in rounds)
    plot = Plot("m", words.text("training loss"), points, points, from_zero=True, restates=True)
    yield from [Beside(tuple(table), (plot,))] if len(rounds) > 2 else table


def _prediction(writer: Writer, steps: BoostingSteps) -> Iterator[Block]:
    assert steps.case
    terms = [steps.boosted.start] * bool(steps.boosted.start) + list(steps.terms)
    parts = (Working(value_formula(term), exact(term), Quantity.MEAN) for term in terms)
    total = Working(added(parts), exact(sum(terms)), Quantity.MEAN)
    chain = writer.figures(_model(len(steps.terms)), total)
    yield results.new_row(writer, steps.case)
    yield writer.words.say("sum of rounds")
    yield Equations((chain.shortened() if len(terms) > writer.limits.classes else chain,))
