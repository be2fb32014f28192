"""The chapter that a derivation's steps make: its sections, sentences, tables and equations."""

from verify.derivation.steps import Steps
from verify.reports.derivation.blocks import Handout
from verify.reports.derivation.chapter import error_based, nodes, opening, reduced_error, results
from verify.reports.derivation.chapter.writer import Writer


def chapter(steps: Steps, lang: str) -> Handout:
    writer = Writer(steps, lang)
    blocks = (
        opening.data(writer),
        opening.method(writer),
        *nodes.sections(writer),
        results.grown_tree(writer),
        *error_based.sections(writer),
        *reduced_error.sections(writer),
        *results.sections(writer),
    )
    table, words = steps.tree.table, writer.words
    title = words.line("title", table=table.name)
    if table.name == "table":  # it came from memory or a pipe, and has no name of its own
        title = words.line("tree for", target=table.target.name)
    return Handout(title, blocks, lang)
