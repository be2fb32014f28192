"""The chapter that a derivation's steps make: its sections, sentences, tables and equations."""

from verify.derivation.steps import Steps
from verify.reports.derivation.blocks import Beside, Handout
from verify.reports.derivation.chapter import error_based, nodes, opening, reduced_error, results
from verify.reports.derivation.chapter.writer import Writer


def chapter(steps: Steps, lang: str) -> Handout:
    writer = Writer(steps, lang)
    blocks = (
        Beside((opening.data(writer),), (results.grown_tree(writer),)),
        opening.method(writer),
        *nodes.sections(writer),
        *error_based.sections(writer),
        *reduced_error.sections(writer),
        *results.sections(writer),
    )
    return Handout(opening.title(writer), (*blocks, opening.notes(writer)), lang)
