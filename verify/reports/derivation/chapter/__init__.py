"""The chapter that a derivation's steps make: its sections, sentences, tables and equations."""

from verify.derivation.steps import Steps
from verify.reports.derivation.blocks import Beside, Handout
from verify.reports.derivation.chapter import (
    cost_complexity,
    nodes,
    opening,
    reduced_error,
    results,
    rule_pruning,
    what_if,
)
from verify.reports.derivation.chapter.writer import Writer


def chapter(steps: Steps, lang: str) -> Handout:
    writer = Writer(steps, lang)
    blocks = (
        Beside((opening.data(writer),), (results.grown_tree(writer),)),
        opening.method(writer),
        *nodes.sections(writer),
        *what_if.sections(writer),
        *rule_pruning.sections(writer),
        *cost_complexity.sections(writer),
        *reduced_error.sections(writer),
        *results.sections(writer),
    )
    return Handout(opening.title(writer), (*blocks, opening.notes(writer)), lang)
