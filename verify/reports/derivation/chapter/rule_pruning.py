"""The pruning that a rule set does by itself, on the training rows."""

from collections.abc import Iterator, Sequence

from verify.exact import decimal_text
from verify.reports.derivation.blocks import (
    Block,
    Section,
    Tabular,
    cells,
)
from verify.reports.derivation.chapter import error_based, pessimistic, rpart
from verify.reports.derivation.chapter.writer import Writer
from verify.trees.pruning.collapsing import COLLAPSE_MARGIN, CollapseStep
from verify.trees.pruning.complexity_parameter import ComplexityStep
from verify.trees.pruning.error_based import ErrorStep
from verify.trees.pruning.passes import LimitStep
from verify.trees.pruning.pessimistic import PessimisticStep


def sections(writer: Writer) -> Iterator[Block]:
    for steps in writer.steps.trimming:
        if limited := [step for step in steps if isinstance(step, LimitStep)]:
            yield _limited(writer, limited[0].rule, limited)
        if collapses := [step for step in steps if isinstance(step, CollapseStep)]:
            yield _collapsing(writer, collapses)
        if errors := [step for step in steps if isinstance(step, ErrorStep)]:
            yield error_based.section(writer, errors)
        if estimates := [step for step in steps if isinstance(step, PessimisticStep)]:
            yield pessimistic.section(writer, estimates)
        if by_cp := [step for step in steps if isinstance(step, ComplexityStep)]:
            yield rpart.cp_section(writer, by_cp)
        if steps.left_out:
            yield writer.cut("steps cut", n=steps.left_out)


def _limited(writer: Writer, rule: str, steps: Sequence[LimitStep]) -> Section:
    words = writer.words
    rows = (cells(writer.title(s.position), writer.figure(s.decrease)) for s in steps)
    head = cells(words.line("node column"), words.line("removed column"))
    by_errors = rule == "ccp_alpha" and writer.rules.ccp_risk == "errors"
    if by_errors:
        head = cells(words.line("node column"), words.line("errors removed column"))
    about = words.say(
        f"about {rule}" + " by errors" * by_errors, limit=decimal_text(getattr(writer.rules, rule))
    )
    return Section(words.line(rule), (about, Tabular(head, tuple(rows), "lr")))


def _collapsing(writer: Writer, steps: Sequence[CollapseStep]) -> Section:
    words = writer.words
    head = map(words.line, ("node column", "errors as leaf", "errors as subtree", "outcome"))
    rows = (
        cells(
            writer.title(step.position),
            writer.weight(step.as_leaf),
            writer.weight(step.as_subtree),
            words.line("collapsed" if step.collapsed else "kept"),
        )
        for step in steps
    )
    marked = frozenset(index for index, step in enumerate(steps) if step.collapsed)
    about = words.say("about collapsing", margin=decimal_text(COLLAPSE_MARGIN))
    return Section(
        words.line("collapsing"), (about, Tabular(tuple(head), tuple(rows), "lrrl", marked))
    )
