"""Counts and rows compared with a node."""

import re
from collections.abc import Iterator
from itertools import chain

from verify.checking.claims import Condition, Counts, Doubt, Path, Rows
from verify.formulas.syntax import Place
from verify.posts.meaning.arguments import arguments_of
from verify.posts.meaning.context import Context
from verify.posts.meaning.matches import AGREES, DISAGREES, MISFIT, NO_EVIDENCE, PARTLY, Match
from verify.posts.meaning.readings import Basis, Reading
from verify.posts.notation.statements import Listing, Tally
from verify.posts.tables.survey import Question
from verify.trees.quantities import Quantity

_NOT_THE_NODE = re.compile(
    r"(?i)验证|测试|正确|错误|缺失的|valid|test|correct|wrong|missing|\bif\b|假[设如]"
)


class _AboutRows:
    """A statement about which rows a node or one of its branches has."""

    is_split = False

    def __init__(self, lead: str, block: int, context: Context, place: Place) -> None:
        self._candidate, self._survey, self._place = context.candidate, context.survey, place
        self._lexicon = context.lexicon
        self._readings = list(self._list_readings(lead, block, context))
        self.is_named = self._readings[0].basis is Basis.NAMED

    def _list_readings(self, lead: str, block: int, context: Context) -> Iterator[Reading]:
        is_plain = any(branch.is_plain for branch in context.lexicon.mentions(lead).branches)
        said = arguments_of(lead, context, is_symbol=len(lead) < 12 and not is_plain)
        branch = context.branch(block)
        paths = [(tuple(said.branches), Basis.NAMED)] if said.branches else []
        paths += [((condition,), Basis.GUESSED) for condition in said.possible]
        if branch and not said.branches:
            is_next = context.branch(block + 10) and "counts" not in context.given
            paths.append(((branch,), Basis.IMPLIED if is_next else Basis.GUESSED))
        context.given.add("counts")
        for path, basis in paths:
            reading = Reading(Question(Quantity.WEIGHT, path), basis)
            if self._survey.has_gaps(path[-1].attribute):
                yield reading._replace(is_known_only=True)
            yield reading
            if path[-1].operator != "in":
                other = (*path[:-1], self._survey.other_side(path[-1]))
                yield Reading(Question(Quantity.WEIGHT, other), Basis.GUESSED)
        if said.branches:
            return
        yield Reading(Question(Quantity.WEIGHT), Basis.GUESSED)
        yield Reading(Question(Quantity.WEIGHT), Basis.GUESSED, from_root=True)
        if attribute := context.attribute:
            known = (Condition(attribute, "known"),)
            yield Reading(Question(Quantity.WEIGHT, known), Basis.GUESSED)
            for is_known_only in {False, self._survey.has_gaps(attribute)}:
                question = Question(Quantity.WEIGHT, (), attribute)
                yield Reading(question, Basis.GUESSED, False, is_known_only, "branch")

    def _agreement(self, node: Path) -> float:
        raise NotImplementedError

    def _best(self, node: Path) -> tuple[float, Basis, Path]:
        options = (
            (self._agreement(question.node), reading.basis, question.node)
            for reading in self._readings
            for question in reading.questions(node, self._survey)
        )
        first = next(options)
        return next((option for option in chain([first], options) if option[0] == AGREES), first)

    def match(self, node: Path) -> Match:
        agreement, basis, path = self._best(node)
        identity = tuple(sorted(self._survey.counts(path)))
        if basis is Basis.GUESSED:
            return Match(
                1.0 if agreement == AGREES else NO_EVIDENCE, agreement, identity, is_guess=True
            )
        cost = {AGREES: 0.0, PARTLY: 3.0}.get(agreement, MISFIT)
        return Match(
            cost, agreement, identity, is_telling=agreement == AGREES and sum(identity) > 3
        )

    def _is_firm(self, agreement: float, basis: Basis) -> bool:
        return basis is Basis.NAMED or (basis is Basis.IMPLIED and agreement > DISAGREES)

    def _node_meant(self, node: Path) -> Path | None:
        agreement, basis, path = self._best(node)
        return path if agreement == AGREES or self._is_firm(agreement, basis) else None


class TallyReference(_AboutRows):
    weight = 0.4

    def __init__(self, tally: Tally, context: Context, place: Place) -> None:
        super().__init__(tally.lead, tally.block, context, place)
        self._tally = tally
        labels = [self._lexicon.label(word) for word, _ in tally.counts]
        is_labelled = all(labels) and len(set(labels)) == len(labels)
        self._labels = labels if is_labelled else [None] * len(labels)

    def _agreement(self, node: Path) -> float:
        true = [round(count, 6) for count in self._survey.counts(node)]
        stated = [float(count.value) for _, count in self._tally.counts]
        if self._labels[0] is None:
            holds = sorted(filter(None, stated)) == sorted(filter(None, true))
        else:
            index = self._survey.table.target.index
            holds = stated == [true[index[label or ""]] for label in self._labels]
        return AGREES if holds else PARTLY if sum(stated) == sum(true) else DISAGREES

    def _is_firm(self, agreement: float, basis: Basis) -> bool:
        is_known = self._labels[0] is not None or agreement > DISAGREES
        return is_known and super()._is_firm(agreement, basis)

    def claim(self, node: Path, doubt: Doubt | None) -> Counts | None:
        if (path := self._node_meant(node)) is None:
            return None
        numbers = (count for _, count in self._tally.counts)
        counts = tuple(zip(self._labels, numbers, strict=True))
        total = self._tally.total
        # In `5 of 14: 2 yes, 3 no`, the nearest number is not the branch's size.
        if total and total.value != sum(count.value for _, count in counts):
            total = None
        setting = self._candidate.setting()
        return Counts(
            place=self._place, doubt=doubt, setting=setting, node=path, counts=counts, total=total
        )


class RowsReference(_AboutRows):
    weight = 0.8

    def __init__(self, listing: Listing, context: Context, place: Place) -> None:
        super().__init__(listing.lead, listing.block, context, place)
        table = self._survey.table
        by_number = {re.sub(r"^\D+", "", table.row_id(row)): row for row in range(len(table))}
        self._listed = [by_number.get(str(number.value), -1) for number in listing.numbers]
        self._is_hedged = bool(_NOT_THE_NODE.search(listing.lead + listing.trail))

    def _agreement(self, node: Path) -> float:
        true, listed = self._survey.rows(node).keys(), set(self._listed)
        if true.isdisjoint(listed):
            return DISAGREES
        if true == listed:
            return AGREES
        labels = self._survey.table.target.codes
        is_one_class = listed < true and len({labels[row] for row in listed}) == 1
        is_close = 2 * len(true & listed) >= len(true | listed) and -1 not in listed
        return PARTLY if is_close and not is_one_class else DISAGREES

    def _is_firm(self, agreement: float, basis: Basis) -> bool:
        return basis < Basis.GUESSED and agreement > DISAGREES and not self._is_hedged

    def claim(self, node: Path, doubt: Doubt | None) -> Rows | None:
        if (path := self._node_meant(node)) is None:
            return None
        rows = tuple(map(self._survey.table.row_id, self._listed))
        setting = self._candidate.setting()
        return Rows(place=self._place, doubt=doubt, setting=setting, node=path, rows=rows)
