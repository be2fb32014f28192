"""Pearson's χ² of a split, with its expected counts."""

from collections.abc import Iterator

from verify.reports.derivation.blocks import (
    Beside,
    Block,
    Equations,
    Formula,
    Tabular,
    cells,
)
from verify.reports.derivation.chapter.definitions import defined, squared, summed
from verify.reports.derivation.chapter.writer import Writer
from verify.reports.formulas import Names, boxes
from verify.reports.formulas.boxes import MINUS, TIMES, Brackets, Stacked, indexed
from verify.reports.formulas.names import size
from verify.trees.chi_square import Contingency
from verify.trees.quantities import Quantity
from verify.trees.splits import Split
from verify.trees.terms import Working


def about(writer: Writer) -> Iterator[Block]:
    names, k = writer.names, boxes.variable("k")
    branch = names.any_branch
    observed, expected, total = indexed("O", branch + k), indexed("E", branch + k), indexed("n", k)
    due = Stacked(size(names.rows(branch)) + TIMES + total, size(names.rows()))
    term = Stacked(squared((Brackets(observed + MINUS + expected),)), expected)
    symbols = {"observed": observed, "expected": expected, "total": total, "k": k}
    yield writer.words.say("about chi", **{key: Formula(math) for key, math in symbols.items()})
    chi_square = defined(names.of(Quantity.CHI_SQUARE), summed(branch), summed(k), (term,))
    yield Equations((defined(expected, (due,)), chi_square))


def calculation(writer: Writer, split: Split, working: Working, names: Names) -> Beside:
    words, table = writer.words, Contingency(split.counts)
    labels = [label for label, total in enumerate(table.class_totals) if total]

    def expected(branch: int, label: int) -> Formula:
        chain = writer.chain(table.expected_working(branch, label), names)
        return Formula(tuple(box for pair in chain.steps for part in pair for box in part)[1:])

    titles = (words.line("expected", label=writer.classes[label]) for label in labels)
    rows = (
        cells(Formula(names.rows(branch)), *(expected(branch, label) for label in labels))
        for branch, weight in enumerate(split.sizes)
        if weight
    )
    counts = Tabular(cells(words.line("subset"), *titles), tuple(rows), "l" * (1 + len(labels)))
    freedom = words.say("freedom", n=table.degrees_of_freedom)
    return Beside((counts,), (*writer.equations([writer.chain(working, names)]), freedom))
