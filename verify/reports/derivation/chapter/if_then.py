"""The finished tree as if-then rules, with their coverage and accuracy."""

from collections.abc import Iterator

from verify.derivation.if_then import IfThen
from verify.reports.derivation import captions
from verify.reports.derivation.blocks import Block, Formula, Section, Tabular, cells
from verify.reports.derivation.chapter.writer import Writer


def sections(writer: Writer) -> Iterator[Section]:
    if writer.steps.if_then:
        yield Section(writer.words.line("if-then"), tuple(_rules(writer)))


def _rules(writer: Writer) -> Iterator[Block]:
    words, rules = writer.words, writer.steps.if_then
    numbers, whole = writer.steps.numbering.numbers, writer.steps.tree.sample.weight
    yield words.say("about if-then")
    rows = (
        cells(
            str(numbers[rule.leaf]),
            _premise(writer, rule),
            _conclusion(writer, rule),
            writer.ratio(rule.covered, whole, percent=True),
            _quality(writer, rule),
        )
        for rule in rules
    )
    head = map(words.line, ("node column", "if", "then", "coverage", "rule quality"))
    yield Tabular(cells(*head), tuple(rows), "rllrr")
    if rules.left_out:
        yield writer.cut("rules cut", n=rules.left_out)


def _premise(writer: Writer, rule: IfThen) -> str:
    words = writer.words
    conditions = (captions.condition(test, branch, words) for test, branch in rule.conditions)
    return words.text("conjunction").join(conditions) or words.text("always")


def _conclusion(writer: Writer, rule: IfThen) -> str:
    if not (rule.covered or writer.rules.label_empty):
        return writer.words.text("no class")
    return f"{writer.table.target.name} = {writer.label(rule.leaf)}"


def _quality(writer: Writer, rule: IfThen) -> str | Formula:
    if not rule.covered:
        return "–"
    if writer.is_regression:
        return writer.value(rule.mean_squared_error)
    return writer.ratio(rule.right, rule.covered, percent=True)
