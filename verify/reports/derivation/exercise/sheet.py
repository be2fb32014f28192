"""The question sheet. It is made from the solution's steps, and gives none of their results."""

from collections.abc import Iterator

from verify.data.table import Continuous, Nominal
from verify.derivation.exercises.search import Problem
from verify.derivation.steps import NodeStep
from verify.reports.derivation.blocks import (
    Beside,
    Block,
    Bullets,
    Code,
    Formula,
    Handout,
    Line,
    Listing,
    Paragraph,
    Section,
)
from verify.reports.derivation.chapter import opening
from verify.reports.derivation.chapter.writer import Writer
from verify.reports.derivation.prose import Prose
from verify.reports.formulas import plain
from verify.trees.quantities import Quantity


def exercise_prose(writer: Writer) -> Prose:
    tables = ("exercise", "check.quantities", "derivation")
    return Prose(writer.words.lang, tables, writer.options.notation)


def title(problem: Problem, writer: Writer, numbered: bool) -> str:
    words = exercise_prose(writer)
    if writer.options.title:
        text = writer.options.title
    elif problem.topic:
        text = words.text("title", subject=_topic(problem, words).text("subject"))
    else:
        text = words.text("title own", target=problem.table.target.name)
    return words.text("variant", title=text, n=problem.variant) if numbered else text


def _topic(problem: Problem, words: Prose) -> Prose:
    return Prose(words.lang, (f"topics.{problem.topic}",))


def question_sheet(problem: Problem, writer: Writer, numbered: bool) -> Handout:
    """`numbered` says that it is one of several variants."""
    words = exercise_prose(writer)
    asking = (
        words.say("show working", n=writer.options.places),
        Bullets(tuple(_questions(problem, writer, words)), numbered=True),
    )
    stop = words.line("stop regression" if writer.is_regression else "stop")
    rules = (*opening.conventions(writer), stop, *_tie_rules(problem, writer, words))
    hints = [words.line("shortcut")] * (writer.criterion.degree == 2)
    method = (opening.principle(writer), *opening.formulas(writer), Bullets((*rules, *hints)))
    blocks = (
        words.say("student"),
        Paragraph(words.join(_story(problem, writer, words))),
        Beside((opening.data_table(writer),), (Section(words.line("questions"), asking),)),
        Section(words.line("to use"), method),
        Section(words.line("handing in"), tuple(_handing_in(problem, writer, words))),
    )
    return Handout((title(problem, writer, numbered),), blocks, words.lang)


def _story(problem: Problem, writer: Writer, words: Prose) -> Iterator[Line]:
    table = problem.table
    if problem.topic:
        yield _topic(problem, words).line("story", n=len(table))
    else:
        yield words.line("story own" if table.weights is None else "story weighted", n=len(table))
    yield words.line(
        "task regression" if writer.is_regression else "task", target=table.target.name
    )
    if writer.has_missing:
        yield words.line("missing mark")


def asked_for(root: NodeStep) -> list[Quantity]:
    """Of each attribute. A ratio is asked for with its two terms."""
    if root.ranked_by is Quantity.GAIN_RATIO:
        return [Quantity.GAIN, Quantity.SPLIT_INFO, Quantity.GAIN_RATIO]
    return [root.ranked_by]


def _measure(quantity: Quantity, writer: Writer, words: Prose) -> str:
    return words.text(quantity) if words.has(quantity) else plain(writer.names.of(quantity))


def _questions(problem: Problem, writer: Writer, words: Prose) -> Iterator[Line]:
    root, impurity = writer.steps.nodes.shown[0], writer.criterion.impurity_name
    symbol = Formula(writer.names.of(impurity))
    yield words.line("ask impurity", measure=_measure(impurity, writer, words), symbol=symbol)
    measures = words.listed(_measure(quantity, writer, words) for quantity in asked_for(root))
    has_choice = any(attribute.alternatives.total > 1 for attribute in root.attributes)
    scores = words.line("ask best splits" if has_choice else "ask scores", measures=measures)
    yield words.join([scores, words.line("ask root")])
    is_stump = all(child.stop for child in root.children)
    yield words.line("ask stump" if is_stump else "ask tree")
    given = []
    for name, cell in problem.case.cells.items():
        column = problem.table.column(name)
        given.append(f"{name} = {column.text(column.values.index(cell))}")
    yield words.line(
        "ask value" if writer.is_regression else "ask class", cells=words.listed(given)
    )


def _tie_rules(problem: Problem, writer: Writer, words: Prose) -> Iterator[Line]:
    rules = problem.rules
    if not problem.plan.allow_ties:
        return
    lines = [words.line("ties first")]
    if rules.prefer:
        lines.append(words.line("ties preferred", names=writer.named(rules.prefer)))
    if rules.prefer_label is not None:
        lines.append(words.line("ties class preferred", label=rules.prefer_label))
    elif not writer.is_regression:
        lines.append(words.line(f"ties class {rules.label_ties}"))
    yield words.join(lines)
    if rules.label_empty and not problem.plan.is_binary:
        yield words.line("empty branch")


def _handing_in(problem: Problem, writer: Writer, words: Prose) -> Iterator[Block]:
    """A layout that `verify check` reads: a heading for each node, and a line for each result."""
    names, columns = writer.names, problem.table.attributes
    attribute, value, number = (words.text(f"layout {k}") for k in ("attribute", "value", "number"))
    forms = []
    if any(isinstance(column, Nominal) for column in columns):
        forms.append(f"{attribute} = {value}")
        forms += [f"{attribute} in {{{value}, {value}}}"] * problem.plan.is_binary
    if any(isinstance(column, Continuous) for column in columns):
        signs = ("<", ">=") if problem.rules.strict_cuts else ("<=", ">")
        forms += [f"{attribute} {sign} {number}" for sign in signs]
    impurity = plain(names.of(writer.criterion.impurity_name))
    lines = [words.text("layout root"), f"{impurity} = ..."]
    for quantity in asked_for(writer.steps.nodes.shown[0]):
        lines.append(f"{plain(names.of(quantity, attribute))} = ...")
    lines += [words.text("layout choice", attribute=attribute), ""]
    heading = words.text("layout node", conditions=f"{forms[0]}, ...")
    leaf = f"{plain(names.of(Quantity.MEAN))} = ..."
    lines += [heading, words.text("layout more"), ""]
    lines += [heading, leaf if writer.is_regression else words.text("layout leaf"), ""]
    lines += [words.text("layout new"), words.text("layout prediction")]
    about = [words.line("layout")]
    if others := forms[1:]:
        comma = words.text("layout or")
        spans = [span for form in others for span in (comma, Code(form))][1:]
        about.append(words.line("layout conditions", forms=tuple(spans)))
    yield Paragraph(words.join(about))
    yield Listing(tuple(lines))
