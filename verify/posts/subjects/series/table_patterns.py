"""The scores of a table's splits, and the ways in which the words around a figure may pick one."""

import re
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from functools import cache

from verify.checking.claims import Condition, Path
from verify.data.table import Continuous
from verify.posts.mentions.numerals import Numeral, whole_numbers
from verify.posts.subjects.nodes import children
from verify.posts.subjects.series.patterns import (
    OF_A_NODE,
    OF_A_SIDE,
    OF_A_SPLIT,
    Pattern,
    TableValue,
)
from verify.posts.subjects.tables.candidates import Candidate
from verify.posts.subjects.tables.survey import Query

CUTS = "first decimal", "last decimal", "whole number"
_PLAIN = re.compile(r"\d+(?:\.\d+)?")
_MOST_NODES = 6
"""The root, and the mixed nodes of a textbook's tree."""
_MOST_CHOICES = 16
"""Attributes, or thresholds of one: a textbook's table has no more, and of more one fits."""


class TablePatterns:
    def __init__(self, candidate: Candidate) -> None:
        self._candidate, self._survey = candidate, candidate.survey
        nodes: list[Path] = [()]
        for node in nodes:
            best = self._survey.best(node)[:1] if len(nodes) < _MOST_NODES else ()
            nodes += children(self._survey, node, best, is_binary=False)
        self._nodes = nodes[:_MOST_NODES]
        self._named = cache(lambda text, nearest: list(self._named_in(text, nearest)))
        self._at_cut = cache(lambda cut: list(self._scores_at(cut)))
        self.unnamed = [(Pattern("", form), value) for form, value in self._every_score()]
        """For figures whose words name no attribute that we know."""

    def named(self, numeral: Numeral) -> Iterator[tuple[Pattern, TableValue]]:
        """By the attribute or branch that is named nearest to it."""
        for words, text in numeral.words.items():
            for form, value in self._named(text, 0 if words == "trail" else -1):
                yield Pattern(words, form), value

    def at_cuts(
        self, numeral: Numeral, row: Sequence[Numeral]
    ) -> Iterator[tuple[Pattern, TableValue]]:
        """By the number just before it, or the first of its row, if that may be a threshold."""
        before = [other.number.text for other in row]
        cuts = before[:1], before[-1:], whole_numbers(numeral.words["label"])[:1]
        for words, cut in ((w, str(own[0])) for w, own in zip(CUTS, cuts, strict=True) if own):
            for form, value in self._at_cut(cut):
                yield Pattern(words, form), value

    def _scores_at(self, cut: str) -> Iterator[tuple[Hashable, TableValue]]:
        columns = self._survey.table.attributes[:_MOST_CHOICES] if _PLAIN.fullmatch(cut) else ()
        for column in (column for column in columns if isinstance(column, Continuous)):
            if column.values and column.values[0] <= Fraction(cut) < column.values[-1]:
                side = Condition(column.name, "<=", (cut,))
                for quantity in OF_A_SIDE:
                    query = Query(quantity, (), column.name, side)
                    yield from self._at([()], ("at", column.name), query)

    def _named_in(self, text: str, nearest: int) -> Iterator[tuple[Hashable, TableValue]]:
        found = self._candidate.lexicon.find(text)
        for quantity in OF_A_SPLIT if found.attributes else ():
            query = Query(quantity, (), found.attributes[nearest][2], found.side)
            yield from self._at(self._nodes, "split", query)
        for name in found.names[nearest:][:1] if not found.branches else ():
            for branch in self._survey.branches((), name)[:_MOST_CHOICES]:
                for quantity in OF_A_NODE:
                    yield from self._at([()], "branches", Query(quantity, (branch,)))
        # Of several values of one attribute, the nearest need not be the one that is meant.
        owners = [option.attribute for branch in found.branches for option in branch.options[:1]]
        options = found.branches[nearest].options if found.branches else ()
        if len(options) == 1 == owners.count(options[0].attribute):
            for quantity in OF_A_NODE:
                yield from self._at(self._nodes, "branch", Query(quantity, options))
            for quantity in OF_A_SIDE:
                query = Query(quantity, (), options[0].attribute, options[0])
                yield from self._at(self._nodes, "side", query)

    def _every_score(self) -> Iterator[tuple[Hashable, TableValue]]:
        """Splits in two only at the root, since they are many."""
        columns = self._survey.table.attributes
        for name in (column.name for column in columns if len(columns) <= _MOST_CHOICES):
            for quantity in OF_A_SPLIT:
                yield from self._at(self._nodes, "split", Query(quantity, (), name))
            sides = self._survey.sides((), name)
            for side in sides if 2 < len(sides) <= _MOST_CHOICES else ():
                layout = "side" if side.operator == "in" else ("cut", name)
                for quantity in OF_A_SIDE:
                    yield from self._at([()], layout, Query(quantity, (), name, side))

    def _at(
        self, nodes: Sequence[Path], layout: Hashable, query: Query
    ) -> Iterator[tuple[Hashable, TableValue]]:
        own, root = query.attribute or query.node[-1].attribute, self._survey.answer(query)
        for node in (n for n in nodes if not any(step[:2] == (own, "in") for step in n)):
            placed = query._replace(node=(*node, *query.node))
            if not (answer := self._survey.answer(placed)):
                continue
            form = self._candidate, node, layout, query.quantity
            yield form, TableValue(self._candidate, placed, answer.value)
            # A common mistake takes the root's impurity for the node's. A perfect split then has
            # that very figure, which a post may as well recall.
            if node and root and root.before and answer.before and answer.before != answer.value:
                value = answer.value - answer.before + root.before
                yield (form, "from the root"), TableValue(self._candidate, placed, value)
