"""Follows a post with each of its possible tables, and places every statement at a node."""

import re
from collections.abc import Callable, Mapping, Sequence

from verify.checking.claims import Condition, Path
from verify.data.table import Nominal
from verify.formulas.syntax import Base, Place
from verify.posts.meaning.alignment import Placing, Step, align
from verify.posts.meaning.choices import ChoiceReference
from verify.posts.meaning.context import Context
from verify.posts.meaning.directions import Directions
from verify.posts.meaning.figures import FigureReference
from verify.posts.meaning.lists import RowsReference, TallyReference
from verify.posts.meaning.matches import AGREES, Reference
from verify.posts.meaning.nodes import below_best_of, likely_nodes
from verify.posts.meaning.thresholds import CutReference, ThresholdsReference, is_cut
from verify.posts.notation.statements import (
    Decision,
    Figure,
    Listing,
    Shown,
    Statement,
    Tally,
    Words,
)
from verify.posts.tables.candidates import Candidate
from verify.posts.tables.printed import Printed

MAX_PRINTED_IN_REACH = 3
"""A figure may be about any of the last so many tables that the post has printed."""
MAX_NAMED_NODES = 100
_CLASSIFIED = re.compile(r"(?i)正确|错误|classified")
"""Rows that a tree gets right or wrong are no node's."""
_BASE_WORDS: dict[Base, re.Pattern[str]] = {
    "e": re.compile(r"(?i)\bnats?\b|natural log|base[ -]e\b|自然对数|以 ?e ?为底|奈特"),
    10: re.compile(r"(?i)base[ -]10|以 ?10 ?为底"),
}


class Placer:
    def __init__(
        self,
        candidates: Sequence[Candidate],
        printed: Sequence[Printed],
        directions: Directions,
        locate: Callable[[int], Place],
    ) -> None:
        self.candidates, self._directions, self._locate = candidates, directions, locate
        self.nodes: dict[Candidate, list[Path]] = {}
        self.trusted: set[Candidate] = set()
        """The tables against which a figure may be called wrong."""
        self._printed = {id(shown.grid): shown for shown in printed}
        self._contexts: dict[Candidate, Context] = {}
        self._shown = [c for c in candidates if c.shown_by][:1]

    def place(self, statements: Sequence[Statement]) -> dict[Statement, tuple[Step, Placing]]:
        bases = _bases_mentioned(statements)
        self._contexts = {c: Context(c, bases) for c in self.candidates}
        steps = {s: step for s in statements if (step := self._follow(s))}
        for candidate, context in self._contexts.items():
            if any(candidate in step.references for step in steps.values()):
                named = list(context.trails)[:MAX_NAMED_NODES]
                own = below_best_of(context.survey, context.considered)
                nodes = likely_nodes(context.survey) + named + own
                self.nodes[candidate] = list(dict.fromkeys(nodes))
        while True:
            placings = align(list(steps.values()), self.nodes)
            if not self._drop_unfounded(placings, list(steps.values())):
                return dict(zip(steps, zip(steps.values(), placings, strict=True), strict=True))

    def _in_reach(self) -> list[Context]:
        return [c for k, c in self._contexts.items() if not k.shown_by or k in self._shown]

    def _follow(self, statement: Statement) -> Step | None:
        if isinstance(statement, Shown):
            self._show(self._printed[id(statement.grid)])
            return None
        direction = self._directions.at(statement.at)
        if direction.table and direction.table.shown_by and direction.table not in self._shown:
            self._shown.append(direction.table)
        contexts = [
            context
            for context in self._in_reach()
            if not context.candidate.is_directed or context.candidate is direction.table
        ]
        references = {}
        for context in contexts:
            if isinstance(statement, Words):
                context.read(statement)
            elif not direction.has_no_table and (reference := self._refer(statement, context)):
                references[context.candidate] = reference
        if not references:
            return None
        is_split = any(reference.is_split for reference in references.values())
        hints = {c.candidate: c.take_hints(statement.block, is_split=is_split) for c in contexts}
        if direction.table:
            self.trusted.add(direction.table)
            self.nodes.setdefault(direction.table, [()])
        return Step(references, hints, direction.table, direction.node)

    def _show(self, shown: Printed) -> None:
        for candidate in self.candidates:
            if any(grid is shown.grid for grid in candidate.shown_by):
                others = [other for other in self._shown if other is not candidate]
                self._shown = [*others, candidate][-MAX_PRINTED_IN_REACH:]
                for context in self._in_reach():
                    if context.candidate is candidate:
                        context.show_table()
                    elif candidate.use.book is None:
                        context.show_other_table()
                return
        # A part of a table in which a column has one value shows that branch.
        for context in self._in_reach():
            for column in shown.table.attributes:
                if not isinstance(column, Nominal) or len(column.values) != 1:
                    continue
                value = context.lexicon.value(column.name, column.values[0])
                if value and column.name in context.survey.columns:
                    context.enter(Condition(column.name, "in", (value,)), is_strong=True)

    def _refer(self, statement: Statement, context: Context) -> Reference | None:
        place = self._locate(statement.at)
        match statement:
            case Figure() if is_cut(statement, context):
                return CutReference(statement, context, place)
            case Figure():
                figure = FigureReference(statement, context, place)
                return figure if figure.readings else None
            case Tally():
                return TallyReference(statement, context, place)
            case Listing() if any(number.places for number in statement.numbers):
                return ThresholdsReference(statement, context, place)
            case Listing() if not _CLASSIFIED.search(statement.trail):
                return RowsReference(statement, context, place)
            case Decision():
                choice = ChoiceReference(statement, context, self._locate)
                return choice if choice.attributes else None
        return None

    def _drop_unfounded(self, placings: Sequence[Placing], steps: Sequence[Step]) -> bool:
        """A textbook's words prove nothing: authors reuse them for data of their own."""
        dropped = False
        for candidate, agreements in _agreements(placings, steps).items():
            total = sum(agreements)
            is_borne_out = 2 * total >= len(agreements)
            if candidate.use.origin == "recognised":
                if is_borne_out and AGREES in agreements and total > AGREES:
                    self.trusted.add(candidate)
                elif not is_borne_out and candidate not in self.trusted:
                    dropped |= self.nodes.pop(candidate, None) is not None
            elif candidate.use.origin == "given" or 4 * total >= max(len(agreements), 1):
                self.trusted.add(candidate)
        return dropped


def _bases_mentioned(statements: Sequence[Statement]) -> list[Base]:
    text = "\n".join(s.text for s in statements if isinstance(s, Words))
    return [base for base, words in _BASE_WORDS.items() if words.search(text)]


def _agreements(
    placings: Sequence[Placing], steps: Sequence[Step]
) -> Mapping[Candidate, list[float]]:
    """For each table, how well each distinct telling figure agrees with it. One that uses its
    words and has left it, with no other example announced, counts against it."""
    found: dict[Candidate, dict[object, float]] = {}
    last = next((placing.candidate for placing in placings if placing.candidate), None)
    for index, (placing, step) in enumerate(zip(placings, steps, strict=True)):
        if last in step.hints and last in found and step.hints[last].is_example_named:
            last = None
        last = placing.candidate or last
        reference = step.references.get(last) if last else None
        if last and reference and reference.match(placing.node).is_alien:
            found.setdefault(last, {})[index] = -AGREES
        elif last and reference and not placing.candidate:
            if reference.is_named and (at_root := reference.match(())).is_telling:
                found.setdefault(last, {})[index] = at_root.agreement
        elif placing.candidate and (match := placing.match):
            own = found.setdefault(placing.candidate, {})
            if match.is_telling:
                own[match.identity] = max(match.agreement, own.get(match.identity, 0.0))
    return {candidate: list(own.values()) for candidate, own in found.items()}
