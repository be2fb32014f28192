"""Decides the table and node of every statement at once, as the cheapest route through the post.

A post stays at a node for a while, and moves where its words say so. So a figure that fits no
node belongs where its neighbours do, and is certain only if every other route costs clearly more.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TypeAlias

from verify.checking.claims import Path
from verify.posts.meaning.context import Hints
from verify.posts.meaning.matches import AGREES, DISAGREES, MISFIT, NO_EVIDENCE, Match, Reference
from verify.posts.meaning.nodes import is_same
from verify.posts.tables.candidates import Candidate

_MARGIN = 1.4
_TO_NAMED_NODE, _TO_ROOT, _TO_UNNAMED_NODE = 0.5, 2.5, 4.0
_TO_NEXT_NODE, _PER_UNNAMED_STEP = 2.0, 2.0
_TO_NAMED_TABLE, _TO_UNNAMED_TABLE, _TO_NO_TABLE = 2.0, 6.0, 4.0
_AGAINST_STRONG_CUE, _AGAINST_WEAK_CUE = 2.5, 0.8
_NEVER = float("inf")

State: TypeAlias = tuple[Candidate | None, Path]
_NO_TABLE: State = (None, ())
_Costs: TypeAlias = dict[State, float]


@dataclass(frozen=True)
class Step:
    """One statement, as each table in reach understands it."""

    references: Mapping[Candidate, Reference]
    hints: Mapping[Candidate, Hints]
    pinned_table: Candidate | None = None
    pinned_node: Path | None = None
    """Where the author's comment puts it."""


@dataclass(frozen=True)
class Placing:
    candidate: Candidate | None
    node: Path
    match: Match | None
    is_table_certain: bool
    is_node_certain: bool


def align(steps: Sequence[Step], nodes: Mapping[Candidate, Sequence[Path]]) -> list[Placing]:
    matches = [dict(_matches(step, nodes)) for step in steps]
    staying = [_staying_costs(step, found) for step, found in zip(steps, matches, strict=True)]
    entering = [
        {state: _entering_cost(state, step) for state in costs}
        for step, costs in zip(steps, staying, strict=True)
    ]
    before: list[_Costs] = []
    costs: _Costs = {_NO_TABLE: 0.0}
    for stay, enter, step in zip(staying, entering, steps, strict=True):
        cheapest, by_table = min(costs.values()), _cheapest_by_table(costs)
        costs = {
            state: stay[state]
            + min(
                costs.get(state, _NEVER),
                enter[state] + by_table.get(state[0], _NEVER),
                enter[state] + cheapest + _switching_cost(state[0], step, not before),
            )
            for state in stay
        }
        before.append(costs)
    placings = []
    after = dict.fromkeys(costs, 0.0)
    for index in reversed(range(len(steps))):
        totals = {state: cost + after[state] for state, cost in before[index].items()}
        placings.append(_placing(totals, matches[index]))
        onward = {state: cost + staying[index][state] for state, cost in after.items()}
        moved = _cheapest_by_table({s: c + entering[index][s] for s, c in onward.items()})
        switched = min(c + _switching_cost(t, steps[index], False) for t, c in moved.items())
        after = {
            state: min(onward.get(state, _NEVER), moved.get(state[0], _NEVER), switched)
            for state in before[max(index - 1, 0)]
        }
    return _with_witnesses(placings[::-1], steps)


def _with_witnesses(placings: Sequence[Placing], steps: Sequence[Step]) -> list[Placing]:
    """The cheapest route may still be a poor one. A stay at a node must be borne out by a figure
    or by plain words, and a stay with a table by a figure, unless the table was asked for."""
    found = []
    for candidate, with_table in _stays(placings, steps):
        is_sure = _is_borne_out(with_table) or any(
            step.pinned_table or (candidate and candidate.use.origin == "given")
            for _, step in with_table
        )
        for node, run in groupby(with_table, lambda pair: pair[0].node):
            at_node = list(run)
            is_witnessed = _is_borne_out(at_node)
            for placing, step in at_node:
                hints = step.hints[candidate] if candidate else Hints()
                is_said = (
                    step.pinned_node is not None or len(node) == len(hints.trail) * hints.is_strong
                )
                found.append(
                    replace(
                        placing,
                        is_table_certain=placing.is_table_certain
                        and is_sure
                        and not (hints.is_supposed and step.pinned_table is None),
                        is_node_certain=placing.is_node_certain
                        and (is_witnessed or is_said or not node),
                    )
                )
    return found


def _stays(
    placings: Sequence[Placing], steps: Sequence[Step]
) -> list[tuple[Candidate | None, list[tuple[Placing, Step]]]]:
    """The runs with one table. Another example, once announced, starts a run of its own."""
    stays: list[tuple[Candidate | None, list[tuple[Placing, Step]]]] = []
    for placing, step in zip(placings, steps, strict=True):
        candidate = placing.candidate
        is_new = candidate is not None and step.hints[candidate].is_example_named
        if not stays or stays[-1][0] is not candidate or is_new:
            stays.append((candidate, []))
        stays[-1][1].append((placing, step))
    return stays


def _is_borne_out(stay: Sequence[tuple[Placing, Step]]) -> bool:
    matches = (placing.match for placing, _ in stay if placing.match)
    return any(m.is_telling and m.agreement > DISAGREES and not m.is_guess for m in matches)


def _cheapest_by_table(costs: _Costs) -> dict[Candidate | None, float]:
    cheapest: dict[Candidate | None, float] = {}
    for (table, _), cost in costs.items():
        cheapest[table] = min(cost, cheapest.get(table, _NEVER))
    return cheapest


def _matches(
    step: Step, nodes: Mapping[Candidate, Sequence[Path]]
) -> Iterator[tuple[State, Match | None]]:
    if step.pinned_table not in nodes:
        yield _NO_TABLE, None
    for candidate in step.hints:
        if candidate in nodes and step.pinned_table in (None, candidate):
            reference = step.references.get(candidate)
            for node in nodes[candidate] if step.pinned_node is None else [step.pinned_node]:
                yield (candidate, node), reference.match(node) if reference else None


def _staying_costs(step: Step, matches: Mapping[State, Match | None]) -> _Costs:
    named = [c for c, reference in step.references.items() if reference.is_named]
    weight = max((reference.weight for reference in step.references.values()), default=1.0)
    unread = NO_EVIDENCE
    if named:
        unread = 4.0 if all(c.use.origin == "recognised" for c in named) else MISFIT + 0.5
    costs = {}
    for state, match in matches.items():
        candidate, node = state
        cost, against_cue = unread, 0.0
        if candidate and match:
            hints = step.hints[candidate]
            cost = match.cost + 0.01 * len(node) + _preference(candidate)
            if named and candidate not in named:
                cost = max(cost, unread if match.agreement < AGREES else NO_EVIDENCE)
            if hints.trail and not any(is_same(hints.trail[-1], passed) for passed in node):
                against_cue = _AGAINST_STRONG_CUE if hints.is_strong else _AGAINST_WEAK_CUE * weight
        elif candidate is None:
            strong = any(h.is_strong for c, h in step.hints.items() if c in named)
            cost += _AGAINST_WEAK_CUE * strong
        costs[state] = weight * cost + against_cue
    return costs


def _preference(candidate: Candidate) -> float:
    """Between tables that fit alike: a printed one, then the plainest of a book's."""
    recognised = 0.02 * (candidate.use.origin == "recognised") + 0.1 * candidate.is_variant
    return recognised + 0.002 * len(candidate.table.attributes)


def _entering_cost(state: State, step: Step) -> float:
    candidate, node = state
    if candidate is None:
        is_new = any(hints.is_example_named for hints in step.hints.values())
        return _TO_NAMED_NODE if is_new else _TO_NO_TABLE
    hints = step.hints[candidate]
    if not node:
        return _TO_NAMED_NODE if hints.is_root_named or hints.is_table_shown else _TO_ROOT
    trail = hints.trail
    is_on_trail = [any(is_same(passed, cue) for cue in trail) for passed in node]
    if is_on_trail[-1] or any(is_same(node[-1], named) for named in hints.named):
        return _TO_NAMED_NODE + _PER_UNNAMED_STEP * is_on_trail[:-1].count(False)
    cost = _TO_NEXT_NODE if hints.is_decided else _TO_UNNAMED_NODE
    return cost + _PER_UNNAMED_STEP * is_on_trail[:-1].count(False)


def _switching_cost(candidate: Candidate | None, step: Step, is_first: bool) -> float:
    if candidate is None:
        return 0.0
    if step.hints[candidate].is_table_shown or (is_first and candidate.use.origin == "given"):
        return -_TO_NAMED_NODE
    reference = step.references.get(candidate)
    if is_first:
        return 0.0
    return _TO_NAMED_TABLE if reference and reference.is_named else _TO_UNNAMED_TABLE


def _placing(totals: _Costs, matches: Mapping[State, Match | None]) -> Placing:
    best = min(totals, key=totals.__getitem__)
    match = matches[best]
    is_table_certain = is_node_certain = True
    for state, total in totals.items():
        other = matches[state]
        if match is None or total >= totals[best] + _MARGIN:
            continue
        if other is None or (state[0] is not best[0] and other.agreement > match.agreement):
            is_table_certain = False
        elif state[0] is best[0] and other.identity != match.identity:
            is_node_certain = False
    return Placing(*best, match, is_table_certain, is_node_certain)
