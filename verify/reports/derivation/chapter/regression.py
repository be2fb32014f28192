"""What only a numeric target has: squared errors on some rows, and the fitted steps."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from verify.derivation.fit import Fit
from verify.exact import exact, rational
from verify.reports.derivation.blocks import Block, Formula, Line, Paragraph, Plot, Tabular, cells
from verify.reports.derivation.chapter.writer import Writer
from verify.reports.formulas import boxes
from verify.trees.prediction import Evaluation
from verify.trees.splits import threshold_text


def error(writer: Writer, evaluation: Evaluation) -> Line:
    return writer.words.line(
        "errors",
        n=len(evaluation.cases),
        total=writer.value(evaluation.squared_error),
        mean=writer.value(evaluation.mean_squared_error),
    )


def residuals(writer: Writer, evaluation: Evaluation) -> Iterator[Block]:
    words = writer.words
    yield Paragraph(error(writer, evaluation))
    if not evaluation.loss or len(evaluation.cases) > writer.limits.table_rows:
        return
    head = cells(
        words.line("row"),
        writer.table.target.name,
        words.line("prediction"),
        words.line("residual"),
    )
    found = zip(evaluation.cases, evaluation.predicted, evaluation.residuals, strict=True)
    rows = (
        cells(case.id, writer.datum(case.value), *(writer.figure(exact(rational(v))) for v in rest))
        for case, *rest in found
    )
    yield Tabular(head, tuple(rows), "rrrr")


def fitted_steps(writer: Writer, fit: Fit) -> Iterator[Block]:
    words, target = writer.words, writer.table.target.name
    bounds = [fit.points[0][0], *(cut.threshold for cut in fit.cuts), fit.points[-1][0]]
    line: list[tuple[Fraction, Fraction]] = []
    for low, high, value in zip(bounds, bounds[1:], fit.values, strict=False):
        line += [(low, value), (high, value)]
    yield words.say("fit", name=fit.attribute, target=target)
    yield Plot(fit.attribute, target, fit.points, tuple(line))
    if len(fit.points) < fit.rows:
        yield writer.cut("points cut", shown=len(fit.points), total=fit.rows)


def pieces(writer: Writer, fit: Fit, name: boxes.Math) -> Tabular:
    """The value of the function `name` on each interval."""
    ends = [threshold_text(cut) for cut in fit.cuts]
    x, (below, above) = fit.attribute, tuple(fit.cuts[0].signs)
    after = "<" if above == ">" else "≤"
    intervals = [f"{low} {after} {x} {below} {high}" for low, high in pairwise(ends)]
    intervals = [f"{x} {below} {ends[0]}", *intervals, f"{x} {above} {ends[-1]}"]
    rows = map(cells, intervals, (writer.figure(exact(value)) for value in fit.values))
    return Tabular(cells(writer.words.line("interval"), Formula(name)), tuple(rows), "lr")
