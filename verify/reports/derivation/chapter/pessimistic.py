"""Pessimistic pruning as the books print it: a penalty for each leaf, or a confidence limit."""

from collections.abc import Iterator, Sequence

from verify.exact import decimal_text
from verify.reports.derivation.blocks import (
    Beside,
    Block,
    Equations,
    Formula,
    Paragraph,
    Section,
    Tabular,
    cells,
)
from verify.reports.derivation.chapter.definitions import defined, summed, upper_confidence_limit
from verify.reports.derivation.chapter.writer import Writer
from verify.reports.formulas import Equation, Math, boxes
from verify.reports.formulas.boxes import EQUALS, PLUS, TIMES, Stacked, call, indexed, variable
from verify.reports.formulas.names import size
from verify.trees.nodes import Position
from verify.trees.pruning.pessimistic import PessimisticStep, upper_limit, z_of
from verify.trees.terms import Working

_ESTIMATE, _ERRORS, _N, _T = map(variable, "eENt")
_BRANCH = indexed("T", _T)


def section(writer: Writer, steps: Sequence[PessimisticStep]) -> Section:
    met: set[Position] = set()
    blocks = (*_about(writer), *(_step(writer, step, met) for step in steps))
    return Section(writer.words.line("pessimistic"), blocks, foldable=True)


def _about(writer: Writer) -> Iterator[Block]:
    words, rules, leaf = writer.words, writer.rules, variable("l")
    symbols = {"N": _N, "E": _ERRORS, "t": _T, "branch": _BRANCH, "e": _ESTIMATE}
    lines = [words.line("pessimistic symbols", **{k: Formula(s) for k, s in symbols.items()})]
    if rules.pessimistic == "tan":
        penalty = boxes.number(decimal_text(rules.leaf_penalty))
        lines.append(words.line("about tan", penalty=Formula(penalty)))
        errors = summed(leaf) + indexed("E", leaf) + PLUS + size(_BRANCH) + TIMES + penalty
        own, below = (Stacked(_ERRORS + PLUS + penalty, _N),), (Stacked(errors, _N),)
        formulas = [defined(call(_ESTIMATE, _T), own), defined(call(_ESTIMATE, _BRANCH), below)]
    else:
        z = variable("z") + EQUALS + boxes.number(decimal_text(z_of(rules)))
        lines.append(words.line("about witten-frank", z=Formula(z)))
        share = (Stacked(indexed("N", leaf), _N),)
        formulas = [
            defined(variable("f"), (Stacked(_ERRORS, _N),)),
            defined(call(_ESTIMATE, _T), upper_confidence_limit()),
            defined(call(_ESTIMATE, _BRANCH), summed(leaf), share, call(_ESTIMATE, leaf)),
        ]
    yield Paragraph(words.join(lines))
    yield Equations(tuple(formulas))
    yield words.say("pessimistic order")


def _step(writer: Writer, step: PessimisticStep, met: set[Position]) -> Section:
    """`met` are the nodes whose estimates as leaves have been worked out, and gains this step's."""
    words, numbers = writer.words, writer.steps.numbering.numbers
    places = writer.places_to_tell([(step.as_leaf.value, step.as_subtree.value)])
    few = len(step.leaves) <= writer.limits.worked_branches
    by_limit = writer.rules.pessimistic != "tan"

    def node(position: Position) -> Math:
        return indexed("t", numbers[position])

    def equation(name: Math, working: Working, worked: bool = True) -> Equation:
        chain = writer.figures(call(_ESTIMATE, name), working, places, closed=not by_limit)
        return chain if worked else chain.shortened()

    shown = (step.position, *step.leaves) if few else (step.position,)
    weights = ((p, p.sample.weight, writer.criterion.errors(p.sample.counts)) for p in shown)
    rows = (cells(Formula(node(p)), *map(writer.weight, figures)) for p, *figures in weights)
    head = cells(words.line("node column"), words.line("total column", N=Formula(_N)))
    head += cells(words.line("errors column", E=Formula(_ERRORS)))
    worked = not (by_limit and writer.options.tables_only)
    chains = [equation(node(step.position), step.as_leaf, worked)]
    for leaf in (leaf for leaf in shown[1:] if by_limit and leaf.sample.rows):
        limit = upper_limit(leaf.sample.counts, z_of(writer.rules))
        chains.append(equation(node(leaf), limit, worked and leaf not in met))
    met.update(shown)
    chains.append(equation(indexed("T", node(step.position)), step.as_subtree, few))
    blocks = (
        Beside((Tabular(head, tuple(rows), "lrr"),), tuple(writer.equations(chains))),
        words.say("pessimistic leaf" if step.pruned else "pessimistic keep"),
    )
    return Section(writer.title(step.position), blocks)
