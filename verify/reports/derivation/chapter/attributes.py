"""One attribute at one node: its thresholds or groupings, its branches and its calculation."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from wcwidth import wcswidth

from verify.data.table import Ordinal
from verify.derivation.attributes import MAX_CLASSES_IN_FULL
from verify.derivation.steps import Alternative, AttributeStep, Group, SplitWorking
from verify.reports.derivation import captions
from verify.reports.derivation.blocks import (
    Beside,
    Block,
    Formula,
    Line,
    Paragraph,
    Plot,
    Section,
    Tabular,
    cells,
)
from verify.reports.derivation.chapter import chi_square, rpart
from verify.reports.derivation.chapter.writer import PLOT_PLACES, Writer
from verify.reports.formulas import Names, boxes, plain
from verify.reports.formulas.chains import with_variances
from verify.reports.formulas.names import OF_NODE, OF_SPLIT, threshold_math
from verify.trees.quantities import Quantity
from verify.trees.splits import Cut, Split, Test, threshold_text
from verify.trees.statistics import Moments, Statistics

MAX_CLASS_COLUMNS = 6
MAX_COUNTED_CLASSES = 10
MAX_LABELS_WIDTH = 12
MAX_ARGUMENT_WIDTH = 40
"""In digits. A longer attribute, with its threshold or group, is a letter in formulas."""
MAX_WORKED_PURE_BRANCHES = 6
"""Past this many branches, a pure one's impurity is given without its working."""
_T = boxes.variable("t")


def section(writer: Writer, step: AttributeStep, title: str = "attribute") -> Section | None:
    blocks = list(_alternatives(writer, step)) if step.alternatives.total > 1 else []
    is_ordered = isinstance(step.candidate.split.test, Cut) or len(step.ranking) > 2
    if step.alternatives.total == 1 and step.working and is_ordered:
        blocks.append(Paragraph(writer.words.join([_offer(writer, step), _best(writer, step)])))
    if step.working:
        blocks += _calculation(writer, step.candidate.split, step.working)
    heading = writer.words.line(title, name=step.candidate.attribute)
    return Section(heading, tuple(blocks)) if blocks else None


def _offer(writer: Writer, step: AttributeStep) -> Line:
    if step.ranking:
        return rpart.ranking(writer, step)
    words, rows, weight = writer.words, writer.rules.min_leaf_rows, step.side_weight
    needed = ("side weight", "side rows and weight") if weight else (None, "side rows")
    limit = needed[rows > 1]
    sides = words.line(limit, rows=rows, weight=writer.weight(weight)) if limit else ()
    key = "thresholds" if isinstance(step.candidate.split.test, Cut) else "groupings"
    lines = [words.line(key, name=step.candidate.attribute, n=step.alternatives.total, sides=sides)]
    if step.values:
        lines.append(writer.words.line("values", values="{" + ", ".join(step.values) + "}"))
    return writer.words.join(lines)


def _alternatives(writer: Writer, step: AttributeStep) -> Iterator[Block]:
    lines = [_offer(writer, step)]
    if _counts_unnamed(writer):
        lines.append(writer.words.line("class order", labels=writer.named(writer.classes)))
    yield Paragraph(writer.words.join(lines))
    yield _table(writer, step)
    if step.alternatives.left_out:
        shown, total = len(step.alternatives.shown), step.alternatives.total
        yield writer.cut("alternatives cut", shown=shown, total=total)
    test = step.candidate.split.test
    if len(step.curve) > 2 and isinstance(test, Cut) and not isinstance(test.column, Ordinal):
        name = writer.names.of(
            step.alternatives.shown[0].quantity, boxes.text(test.column.name) + boxes.COMMA + _T
        )
        curve = {threshold: Fraction(score.round(PLOT_PLACES)) for threshold, score in step.curve}
        best = (test.threshold, curve[test.threshold]), f"t = {threshold_text(test)}"
        points = tuple(curve.items())
        yield Plot("t", plain(name), points, points, best, from_zero=True, restates=True)
    yield Paragraph(_best(writer, step))


def split_text(writer: Writer, test: Test) -> str:
    """What tells one of an attribute's two-way splits from the others."""
    if isinstance(test, Cut) and not test.unbounded:
        return threshold_text(test)
    return captions.relation(test, 0, writer.words)[1]


def _counts_unnamed(writer: Writer) -> bool:
    """Whether the classes' names are too long to be repeated in every cell."""
    classes = writer.classes
    return len(classes) <= MAX_COUNTED_CLASSES and wcswidth("".join(classes)) > MAX_LABELS_WIDTH


def _counts(writer: Writer, counts: Statistics) -> str:
    """With few classes the absent ones are given too, so that a column's cells line up."""
    if isinstance(counts, Moments):
        return writer.weight(counts.weight)
    if _counts_unnamed(writer):
        return ", ".join(map(writer.weight, counts))
    if len(counts) > MAX_CLASSES_IN_FULL:
        return captions.counts_text(counts, writer.classes, writer.words)
    pairs = zip(writer.classes, counts, strict=True)
    return ", ".join(f"{label}: {writer.weight(count)}" for label, count in pairs)


def _table(writer: Writer, step: AttributeStep) -> Tabular:
    words, shown, first = writer.words, step.alternatives.shown, step.candidate.split
    is_cut = isinstance(first.test, Cut)
    names = writer.names_for(first.test, known=first.has_missing)
    measures = [writer.criterion.impurity_name]
    if leaf := writer.leaf_quantity:
        measures.insert(0, leaf)
    left, right = ([Formula(names.of(q, branch=b)) for q in measures] for b in (0, 1))
    argument = boxes.text(first.column.name)
    if boxes.width(argument) > MAX_ARGUMENT_WIDTH / 2:
        argument = names.any_attribute
    argument += boxes.COMMA + _T if is_cut else ()
    score = Formula(writer.names.of(shown[0].quantity, argument))
    first_name = (Formula(_T),) if is_cut else words.line("first group")
    inside, outside = ("rows below", "rows above") if is_cut else ("classes in", "classes out")
    below, above = tuple(first.test.signs) if isinstance(first.test, Cut) else ("", "")
    head = cells(first_name, words.line(inside, sign=below), *left)
    head += cells(words.line(outside, sign=above), *right, score)
    best = next(a.score for a in shown if a.best)
    places = writer.places_to_tell((best, a.score) for a in shown)

    def row(alternative: Alternative) -> tuple[Line, ...]:
        split = alternative.split
        label = split_text(writer, split.test)
        sides = []
        for branch, impurity in enumerate(alternative.impurities):
            statistics = split.branches[branch]
            counts = _counts(writer, statistics)
            missing = captions.takes_missing(split.test, branch) and step.routes_missing
            sides += [
                counts + (words.text("with missing") if missing else ""),
                *([writer.value(writer.criterion.leaf_value(statistics))] if leaf else []),
                writer.figure(impurity),
            ]
        carried = [writer.carried(alternative.working)] if alternative.working else []
        return cells(label, *sides, *carried, writer.figure(alternative.score, places))

    extra = cells(words.line("exact column")) if writer.options.carry else ()
    marked = frozenset(index for index, alternative in enumerate(shown) if alternative.best)
    align = ("l" + "r" * 7 if leaf else "llrlrr") + "r" * len(extra)
    return Tabular(head + extra, tuple(map(row, shown)), align, marked)


def _best(writer: Writer, step: AttributeStep) -> Line:
    words, (test, *others) = writer.words, [split.test for split in step.candidate.splits]
    if captions.missing_alone(test):
        best = words.line("best apart")
    elif isinstance(test, Cut):
        equation = _T + boxes.EQUALS + threshold_math(test)
        best = words.line("best threshold", t=Formula(equation))
    else:
        best = words.line("best grouping", condition=captions.condition(test, 0, words))
    if not others:
        return best
    tie = words.line("tied groupings", n=len(others))
    if isinstance(test, Cut) and len(others) <= 5 and not step.routes_missing:
        listed = words.listed(split_text(writer, other) for other in others)
        tie = words.line("tied thresholds", others=listed)
    return words.join([best, tie])


def _calculation(writer: Writer, split: Split, working: SplitWorking) -> Iterator[Beside]:
    names = writer.names_for(split.test)
    parts = with_variances(w for w in working.workings if w.quantity is not Quantity.CHI_SQUARE)
    # Where one measure of the split is built on another, its name stands twice in a line.
    twice = sum(part.quantity in OF_SPLIT for part in parts) > 1
    if boxes.width(names.arguments()) > MAX_ARGUMENT_WIDTH * (0.6 if twice else 1):
        names = replace(names, abridged=True)
    on_known = replace(names, known=working.known is not None)
    subsets: list[Block] = []
    if known := working.known:
        rows = writer.words.say(
            "known rows",
            name=split.column.name,
            rows=Formula(on_known.rows()),
            ids=writer.rows(known),
            counts=writer.counts(known),
        )
        subsets.append(rows)
    subsets.append(_branches(writer, split, working, on_known))
    if names.abridged:
        subsets.append(writer.words.say("short for", symbol=Formula(names.any_attribute)))
    chains = [
        writer.chain(
            part, names, closed=not part.known_only or part.value.as_fraction() is not None
        )
        for part in parts
    ]
    if len(split.branches) > MAX_WORKED_PURE_BRANCHES or writer.is_regression:
        chains = [
            chain.shortened() if part.quantity in OF_NODE and not part.value else chain
            for part, chain in zip(parts, chains, strict=True)
        ]
    yield Beside(tuple(subsets), tuple(writer.equations(chains)))
    if (last := working.workings[-1]).quantity is Quantity.CHI_SQUARE:
        yield chi_square.calculation(writer, split, last, on_known)


def _branches(writer: Writer, split: Split, working: SplitWorking, names: Names) -> Tabular:
    words, classes = writer.words, writer.classes
    titles: list[str | Formula]
    if leaf := writer.leaf_quantity:
        mean = Formula(names.of(leaf, branch=names.any_branch))
        titles, align = [writer.table.target.name, mean], "lr"
    elif len(classes) <= MAX_CLASS_COLUMNS:
        titles, align = list(classes), "r" * len(classes)
    else:
        titles, align = [words.text("classes")], "l"

    def contents(group: Group) -> list[str]:
        if isinstance(group.statistics, Moments):
            return [writer.data(group), writer.figure(group.leaf.value) if group.leaf else ""]
        if len(classes) <= MAX_CLASS_COLUMNS:
            return list(map(writer.weight, group.statistics))
        return [captions.counts_text(group.statistics, classes, words, None)]

    rows = (
        cells(
            Formula(names.rows(branch)),
            captions.condition(split.test, branch, words),
            writer.rows(group) if group.rows else words.text("no rows"),
            *contents(group),
        )
        for branch, group in enumerate(working.branches)
    )
    head = cells(words.line("subset"), words.line("branch"), words.line("rows"), *titles)
    return Tabular(head, tuple(rows), "lll" + align)
