"""Decides the table and node of every statement at once, as the cheapest route through the post.

A post stays at a node for a while, and moves where its words say so. So a figure that fits no
node belongs where its neighbours do, and is certain only if every other route costs clearly more.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import groupby
from operator import itemgetter
from typing import TypeAlias

from verify.checking.claims import Condition, Path
from verify.posts.meaning.context import Hints
from verify.posts.meaning.matches import AGREES, DISAGREES, MISFIT, NO_EVIDENCE, Match, Reference
from verify.posts.meaning.nodes import is_same
from verify.posts.tables.candidates import Candidate

_MARGIN = 1.4
_BEAM = 3.0
_TO_NAMED_NODE, _TO_ROOT, _TO_UNNAMED_NODE = 0.5, 2.5, 4.0
_BACK_TO_NAMED_NODE, _TO_NEXT_NODE, _PER_UNNAMED_STEP = 1.75, 2.0, 2.0
_TO_NAMED_TABLE, _TO_UNNAMED_TABLE, _TO_NO_TABLE = 2.0, 6.0, 4.0
_AGAINST_STRONG_CUE, _AGAINST_WEAK_CUE = 2.5, 0.8
_WITHIN_A_WORKING = 2.0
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

    @cached_property
    def naming(self) -> list[Candidate]:
        """The tables whose words it uses."""
        return [candidate for candidate, r in self.references.items() if r.is_named]

    @cached_property
    def weight(self) -> float:
        return max(reference.weight for reference in self.references.values())


@dataclass(frozen=True)
class Placing:
    candidate: Candidate | None
    node: Path
    match: Match | None
    is_table_certain: bool
    is_node_certain: bool


@dataclass
class _Column:
    """The states that are still in the running at one statement."""

    matches: dict[State, Match | None] = field(default_factory=dict)
    entering: _Costs = field(default_factory=dict)
    staying: _Costs = field(default_factory=dict)
    so_far: _Costs = field(default_factory=dict)
    """Of the cheapest route from the start, with this statement."""


def align(steps: Sequence[Step], nodes: Mapping[Candidate, Sequence[Path]]) -> list[Placing]:
    columns: list[_Column] = []
    for step in steps:
        columns.append(_advance(columns[-1] if columns else None, step, nodes))
    placings = []
    after = dict.fromkeys(columns[-1].so_far, 0.0) if columns else {}
    for index in reversed(range(len(steps))):
        column = columns[index]
        totals = {state: cost + after[state] for state, cost in column.so_far.items()}
        placings.append(_placing(totals, column.matches))
        onward = {state: cost + column.staying[state] for state, cost in after.items()}
        moved = _cheapest_by_table({s: c + column.entering[s] for s, c in onward.items()})
        switched = min(c + _switching_cost(t, steps[index], False) for t, c in moved.items())
        after = {
            state: min(onward.get(state, _NEVER), moved.get(state[0], _NEVER), switched)
            for state in columns[max(index - 1, 0)].so_far
        }
    return _with_witnesses(placings[::-1], steps)


def _advance(
    last: _Column | None, step: Step, nodes: Mapping[Candidate, Sequence[Path]]
) -> _Column:
    """States are tried from the cheapest to reach. So the worse a statement fits where the post
    was, the further the search goes for another place."""
    costs = last.so_far if last else {_NO_TABLE: 0.0}
    cheapest, by_table = min(costs.values()), _cheapest_by_table(costs)
    column = _Column()
    reaching: _Costs = {}
    for candidate, paths in _states(step, nodes):
        switching = cheapest + _switching_cost(candidate, step, last is None)
        to_table = min(by_table.get(candidate, _NEVER), switching)
        for path in paths:
            state = candidate, path
            column.entering[state] = entering = _entering_cost(state, step)
            reaching[state] = min(costs.get(state, _NEVER), to_table + entering)
    best = _NEVER
    for state, cost in sorted(reaching.items(), key=itemgetter(1)):
        candidate, node = state
        # With no table a state costs nothing to try, and every misfit is measured against it.
        if cost > best + _BEAM and candidate is not None:
            continue
        reference = step.references.get(candidate) if candidate else None
        column.matches[state] = match = reference.match(node) if reference else None
        column.staying[state] = staying = _staying_cost(step, state, match)
        column.so_far[state] = cost + staying
        best = min(best, cost + staying)
    return column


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


def _states(
    step: Step, nodes: Mapping[Candidate, Sequence[Path]]
) -> Iterator[tuple[Candidate | None, Sequence[Path]]]:
    if step.pinned_table not in nodes:
        yield None, [()]
    for candidate in step.hints:
        if candidate in nodes and step.pinned_table in (None, candidate):
            yield candidate, nodes[candidate] if step.pinned_node is None else [step.pinned_node]


def _staying_cost(step: Step, state: State, match: Match | None) -> float:
    (candidate, node), named = state, step.naming
    unread = NO_EVIDENCE
    if named:
        unread = 4.0 if all(c.use.origin == "recognised" for c in named) else MISFIT + 0.5
    if candidate is None:
        is_strong = any(step.hints[c].is_strong for c in named)
        return step.weight * (unread + _AGAINST_WEAK_CUE * is_strong)
    if match is None:
        return step.weight * unread
    cost = match.cost + 0.01 * len(node) + _preference(candidate)
    if named and candidate not in named:
        cost = max(cost, unread if match.agreement < AGREES else NO_EVIDENCE)
    hints = step.hints[candidate]
    if hints.trail and not any(is_same(hints.trail[-1], passed) for passed in node):
        against = _AGAINST_STRONG_CUE if hints.is_strong else _AGAINST_WEAK_CUE * step.weight
        return step.weight * cost + against
    return step.weight * cost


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
    cost = _node_cost(node, hints.trail, hints.named, hints.is_decided)
    return cost + _WITHIN_A_WORKING * hints.is_sequel


@lru_cache(maxsize=2**14)
def _node_cost(node: Path, trail: Path, named: frozenset[Condition], is_decided: bool) -> float:
    is_on_trail = [any(is_same(passed, cue) for cue in trail) for passed in node]
    cost = _TO_NEXT_NODE if is_decided else _TO_UNNAMED_NODE
    if any(is_same(node[-1], branch) for branch in named):
        cost = _TO_NAMED_NODE
    elif is_on_trail[-1]:
        cost = _BACK_TO_NAMED_NODE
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
