"""The key: each question's answer in brief, and then the whole derivation."""

import shlex
from collections.abc import Iterator

from verify.data.numerals import looks_numeric
from verify.data.options import MISSING_MARKS
from verify.data.table import Nominal, Ordinal, Table
from verify.derivation.exercises.excerpt import MAX_WHOLE_ROWS
from verify.derivation.exercises.search import Problem
from verify.reports.derivation import captions
from verify.reports.derivation.blocks import Bullets, Code, Formula, Handout, Line, Section, Strong
from verify.reports.derivation.chapter import chapter
from verify.reports.derivation.chapter.writer import Writer
from verify.reports.derivation.exercise.sheet import asked_for, exercise_prose, title
from verify.reports.derivation.prose import Prose
from verify.reports.formulas import Names
from verify.trees.terms import Working
from verify.wording import Wording

TABLE_FILE = "table.csv"


def answer_key(problem: Problem, writer: Writer, numbered: bool) -> Handout:
    words = exercise_prose(writer)
    brief = Bullets(tuple(_answers(writer, words)), numbered=True)
    # A derivation ends with notes on how its table was read, and this one was not read.
    *working, _ = chapter(writer.steps, words.lang).blocks
    notes = (
        words.line("made with", seed=problem.plan.seed, n=problem.variant),
        *((note,) for note in source_notes(problem)),
        words.line("marking", command=Code(_marking_command(problem, words.lang))),
    )
    blocks = (
        Section(words.line("in brief"), (brief,), tone="boxed"),
        *working,
        Section(words.line("for the teacher"), (Bullets(notes),), tone="small"),
    )
    return Handout(
        words.line("title key", title=title(problem, writer, numbered)), blocks, words.lang
    )


def _answers(writer: Writer, words: Prose) -> Iterator[Line]:
    def result(working: Working, names: Names) -> Formula:
        return Formula(writer.chain(working, names, closed=False).shortened().math)

    steps = writer.steps
    root, tree = steps.nodes.shown[0], steps.tree.root
    assert root.impurity
    assert steps.classification
    yield words.line("answer impurity", equation=result(root.impurity, writer.names))
    spans: list[str | Formula] = []
    for attribute in root.attributes:
        measures = {measure.quantity: measure for measure in attribute.measures}
        names = writer.names_for(attribute.candidate.split.test)
        for n, quantity in enumerate(asked_for(root)):
            comma = words.text("answer comma" if n else "answer and")
            spans += [comma, result(measures[quantity], names)]
    lines = [words.line("answer root", scores=tuple(spans[1:]))]
    if barred := [a.candidate.attribute for a in root.attributes if not a.candidate.eligible]:
        lines.append(words.line("answer barred", names=writer.named(barred), n=len(barred)))
    yield words.join([*lines, words.line("answer choice", name=Strong(tree.test.column.name))])
    yield words.line("answer tree", leaves=sum(not node.children for node in tree.walk()))
    label = Strong(
        captions.label_text(steps.classification.prediction.label, writer.options.places)
    )
    yield words.line("answer value" if writer.is_regression else "answer class", label=label)


def source_notes(problem: Problem) -> list[str]:
    plan, source, notes = problem.plan, problem.plan.source, []
    if source is None:
        return []
    words = Wording(plan.lang, "exercise")
    if len(problem.rows) < len(source):
        left = sorted(set(range(len(source))) - set(problem.rows))
        is_most = len(left) < len(problem.rows)
        phrase, rows = ("rows left", left) if is_most else ("rows taken", list(problem.rows))
        ids = "{" + ", ".join(map(source.row_id, rows)) + "}"
        notes.append(words(phrase, ids=ids, n=len(source)))
        is_small = plan.rows is None and len(source) <= MAX_WHOLE_ROWS
        if is_small and problem.variant == 1 and not plan.allow_ties:
            notes.append(words("not whole"))
    if len(problem.table.attributes) < len(source.attributes):
        names = words.listed(column.name for column in problem.table.attributes)
        notes.append(words("attributes taken", names=names, n=len(source.attributes)))
    return notes


def _marking_command(problem: Problem, lang: str) -> str:
    regression = problem.rules.scoring.regression
    flags = [] if problem.topic else _reading_flags(problem.table, regression)
    flags += ["--lang", lang] * (lang != "en")
    return shlex.join(["verify", "check", "answers/", "--data", TABLE_FILE, *flags])


def _reading_flags(table: Table, regression: bool) -> list[str]:
    """What a CSV file cannot say of its columns."""
    flags = ["--target", table.target.name]
    if regression:
        flags += ["--continuous", table.target.name]
    columns = [*table.attributes, *[table.target] * (not regression)]
    for column in columns:
        if isinstance(column, Ordinal):
            flags += ["--ordinal", f"{column.name}={','.join(column.levels)}"]
        elif isinstance(column, Nominal) and any(map(looks_numeric, column.values)):
            flags += ["--nominal", column.name]
    if any(isinstance(c, Nominal) and MISSING_MARKS.intersection(c.values) for c in columns):
        flags += ["--missing", "?"]
    if table.weights is not None:
        flags += ["--weights", table.reading.weights or "weight"]
    return flags
