"""The steps of one node."""

from collections.abc import Mapping
from dataclasses import replace

from verify.data.table import MISSING
from verify.derivation.attributes import Scoring, group_of, impurity_step
from verify.derivation.presentation import Presentation
from verify.derivation.steps import (
    AttributeStep,
    Detail,
    ForcedStep,
    NodeStep,
    NodeSummary,
    Obstacle,
    Some,
)
from verify.trees.nodes import Position
from verify.trees.quantities import Quantity
from verify.trees.splitter import (
    Candidate,
    Stop,
    available,
    early_stop,
    majorities,
    rejections,
    score_of,
)
from verify.trees.statistics import Moments
from verify.trees.terms import Working
from verify.trees.working import mean_working, regression_working


def stop_of(position: Position) -> Stop | None:
    if position.children:
        return None
    return early_stop(position.sample, position.rules, position.depth) or position.decision.stop


def tied_labels(position: Position) -> tuple[int, ...]:
    """The classes that share the majority, if several do."""
    statistics = position.sample.statistics
    tied = [] if isinstance(statistics, Moments) or not any(statistics) else majorities(statistics)
    return tuple(tied) if len(tied) > 1 else ()


def summary(
    position: Position, numbers: Mapping[Position, int], options: Presentation
) -> NodeSummary:
    sample, stop = position.sample, stop_of(position)
    return NodeSummary(
        numbers[position],
        position,
        group_of(sample, position.rules, options),
        stop,
        tied_labels(position),
        _spread(position, options) if stop is Stop.PURE_ENOUGH else None,
    )


def _spread(position: Position, options: Presentation) -> Working:
    statistics, rules = position.sample.statistics, position.rules
    if isinstance(statistics, Moments) and rules.scoring.impurity(statistics) > rules.min_impurity:
        return regression_working(Quantity.CV, statistics, rules)
    return impurity_step(statistics, rules, options)


def node_step(
    position: Position,
    numbers: Mapping[Position, int],
    options: Presentation,
    detail: Detail,
    is_forced: bool = False,
) -> NodeStep:
    sample, rules, limits = position.sample, position.rules, options.limits
    children = (summary(child, numbers, options) for child in position.children)
    step = NodeStep(
        summary(position, numbers, options),
        impurity_step(sample.statistics, rules, options) if sample.rows else None,
        detail,
        shared_rows=_shared_rows(position, limits.row_ids),
        children=Some.first(children, limits.branches, len(position.children)),
    )
    if not early_stop(sample, rules, position.depth):
        step = _scored(step, options)
    return replace(step, forced=_forced(step, options)) if is_forced else step


def _forced(step: NodeStep, options: Presentation) -> ForcedStep:
    position = step.summary.position
    for attribute in step.attributes:
        if attribute.candidate.split.test == position.test:
            return ForcedStep(attribute, is_own=False)
    offers = [attribute.candidate for attribute in step.attributes]
    cuts = next((c.cuts for c in offers if c.attribute == position.test.column.name), None)
    splits = [position.split, *(offer.split for offer in offers)]
    scoring = Scoring(position.sample, position.rules, options, any(s.has_missing for s in splits))
    score = score_of(position.split, position.rules, cuts)
    own = scoring.summary(Candidate((position.split,), score, cuts=cuts))
    return ForcedStep(scoring.calculated(own) if step.worked else own, is_own=True)


def _scored(step: NodeStep, options: Presentation) -> NodeStep:
    position, detail, limits = step.summary.position, step.detail, options.limits
    sample, rules = position.sample, position.rules
    decision = position.decision
    obstacles, rejected = _without_split(position)
    offers = sorted(
        [*decision.candidates, *rejected], key=lambda c: sample.table.position(c.attribute)
    )
    splits = [offer.split for offer in offers] + ([position.split] if position.children else [])
    scoring = Scoring(sample, rules, options, any(split.has_missing for split in splits))
    listed = [scoring.summary(offer) for offer in offers]
    listed = [replace(a, rejected=any(a.candidate is c for c in rejected)) for a in listed]
    gains = [
        a.score(Quantity.GAIN) for a in listed if decision.mean_gain is not None and _in_mean(a)
    ]
    detailed = _foremost(listed, position, 1 if detail == "brief" else limits.worked_attributes)
    shown = _foremost(listed, position, limits.attributes)
    return replace(
        step,
        attributes=Some(
            tuple(
                scoring.detailed(attribute, step.worked) if index in detailed else attribute
                for index, attribute in enumerate(listed)
                if index in shown
            ),
            len(listed),
        ),
        obstacles=obstacles,
        ranked_by=scoring.ranked_by,
        mean_gain=mean_working(gains) if gains else None,
    )


def _in_mean(attribute: AttributeStep) -> bool:
    return attribute.candidate.in_mean and not attribute.rejected


def _foremost(attributes: list[AttributeStep], position: Position, most: int) -> set[int]:
    """The indices of the winner, those tied with it and then the first others, `most` in all."""
    decision = position.decision
    winner = decision.winner.attribute if decision.winner else None
    tied = {candidate.attribute for candidate in decision.tied}
    tied |= {position.test.column.name} if position.children else set()
    names = [attribute.candidate.attribute for attribute in attributes]
    order = sorted(range(len(names)), key=lambda i: (names[i] != winner, names[i] not in tied))
    return set(order[:most])


def _without_split(position: Position) -> tuple[tuple[tuple[str, Obstacle], ...], list[Candidate]]:
    """Why attributes are not candidates, and those that only the MDL correction keeps out."""
    sample, rules = position.sample, position.rules
    used = {test.column.name for test, _ in position.steps()}
    offered = {candidate.attribute for candidate in position.decision.candidates}
    others = [c for c in available(sample.table, rules, used) if c.name not in offered]
    known = {c.name: len(set(sample.codes_present(c)) - {MISSING}) for c in others}
    varying = any(values > 1 for values in known.values())
    refused = {r.column.name: r for r in rejections(sample, rules, used)} if varying else {}
    obstacles: list[tuple[str, Obstacle]] = []
    for name, values in known.items():
        if (rejection := refused.get(name)) and rejection.reason != "mdl":
            obstacles.append((name, rejection.reason))
        elif not rejection and name not in used:
            obstacles.append((name, "one-value" if values else "no-values"))
    return tuple(obstacles), [r.candidate for r in refused.values() if r.candidate]


def _shared_rows(position: Position, most: int) -> Some[str]:
    if not position.children or not position.split.has_missing:
        return Some()
    sample, codes = position.sample, position.test.column.codes
    rows = [row for row in sample.rows if codes[row] == MISSING]
    return Some.first(map(sample.table.row_id, rows), most, len(rows))
