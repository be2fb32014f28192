"""Counts and lists of rows, as one table understands them."""

from collections import Counter
from collections.abc import Hashable, Iterator
from fractions import Fraction
from functools import cache

from verify.checking.claims import Condition, Counts, Doubt, Path, Rows
from verify.formulas.syntax import Place
from verify.posts.mentions.records import ClassCounts, Listing
from verify.posts.mentions.vocabulary import other_words
from verify.posts.subjects.arguments import arguments_of
from verify.posts.subjects.readings import Reading, Support
from verify.posts.subjects.scene import Scene
from verify.posts.subjects.tables.survey import Query
from verify.posts.subjects.topics import FEW_ROWS, Agreement, Placement, Topic
from verify.trees.quantities import Quantity


class _AboutRows(Topic):
    """A mention of the rows that a node or one of its branches has."""

    def __init__(self, lead: str, scene: Scene, place: Place) -> None:
        self._survey, self._lexicon, self._place = scene.survey, scene.lexicon, place
        self._readings = list(self._list_readings(lead, scene))
        first = self._readings[0]
        self.is_named = first.support is Support.NAMED
        if first.support < Support.OPEN:
            self.attribute = first.query.node[-1].attribute
        self._is_plain = not other_words(scene.lexicon.find(lead).rest)
        self._best = cache(self._find_best)

    def _list_readings(self, lead: str, scene: Scene) -> Iterator[Reading]:
        found = scene.lexicon.find(lead)
        is_label = not other_words(found.rest) and not any(b.is_plain for b in found.branches)
        # Under a question on one attribute, `yes` is its answer and no value of another.
        owners = {option.attribute for branch in found.branches for option in branch.options}
        is_label &= not owners or scene.attribute in (None, *owners, *scene.stepped)
        said = arguments_of(lead, scene, is_symbol=is_label)
        paths = [(tuple(said.branches), Support.NAMED)] if said.branches else []
        paths += [((condition,), Support.OPEN) for condition in said.possible]
        if scene.branch and not said.branches:
            is_next = scene.branch_passage == scene.passage and type(self) not in scene.given
            is_next &= not said.is_whole
            paths.append(((scene.branch,), Support.IMPLIED if is_next else Support.OPEN))
        # A second set of counts in one row is of all the other values.
        is_second = type(self) in scene.given
        scene.given.add(type(self))
        for path, support in paths:
            reading = Reading(Query(Quantity.WEIGHT, path), support)
            if self._survey.has_missing(path[-1].attribute):
                yield reading._replace(is_known_only=True)
            yield reading
            if path[-1].operator != "in" or is_second:
                other = (*path[:-1], self._survey.other_side(path[-1]))
                yield Reading(Query(Quantity.WEIGHT, other), Support.OPEN)
        if said.branches:
            return
        yield Reading(Query(Quantity.WEIGHT), Support.OPEN)
        yield Reading(Query(Quantity.WEIGHT), Support.OPEN, from_root=True)
        if attribute := scene.attribute:
            yield Reading(Query(Quantity.WEIGHT, (Condition(attribute, "known"),)), Support.OPEN)
            for is_known_only in {False, self._survey.has_missing(attribute)}:
                query = Query(Quantity.WEIGHT, (), attribute)
                yield Reading(query, Support.OPEN, False, is_known_only, "branch")

    def _holds(self, node: Path) -> bool:
        raise NotImplementedError

    def _find_best(self, node: Path) -> tuple[bool, Support, Path]:
        options = [
            (r.support, q.node) for r in self._readings for q in r.queries(node, self._survey)
        ]
        holding = next((option for option in options if self._holds(option[1])), None)
        return holding is not None, *(holding or options[0])

    def fit(self, node: Path) -> Agreement:
        holds, support, path = self._best(node)
        if not holds:
            return Agreement.NONE
        return (
            Agreement.TELLING
            if support < Support.OPEN and self._survey.size(path) > 2
            else Agreement.WEAK
        )

    def is_common(self, node: Path) -> bool:
        return self._survey.size(self._best(node)[2]) < FEW_ROWS - 1

    def subject(self, node: Path) -> Hashable:
        return type(self).__name__, self._best(node)[2]

    def _doubt(self, placement: Placement, is_close: bool) -> Doubt | None:
        is_firm = self._is_plain and is_close
        return placement.doubt or (None if is_firm or placement.rests_on_error else Doubt.MEANING)


class CountsTopic(_AboutRows):
    def __init__(self, counts: ClassCounts, scene: Scene, place: Place) -> None:
        super().__init__(counts.lead, scene, place)
        self._mention = counts
        labels = [self._lexicon.label(word) for word, _ in counts.counts]
        is_labelled = all(labels) and len(set(labels)) == len(labels)
        self._labels = labels if is_labelled else [None] * len(labels)
        self._stated = [count.value for _, count in counts.counts]
        self._is_certain = counts.is_certain and (is_labelled or len(labels) > 1)
        if self.attribute and (self._is_certain or is_labelled):
            self.size = sum(self._stated, Fraction(0))

    def by_class(self) -> tuple[Fraction, ...] | None:
        stated = dict(zip(self._labels, self._stated, strict=True))
        labels = self._survey.table.target.values
        return None if None in stated else tuple(stated.get(name, Fraction(0)) for name in labels)

    def _holds(self, node: Path) -> bool:
        true = self._survey.spot(node).sample.counts
        if (stated := self.by_class()) is not None:
            return stated == true
        return sorted(filter(None, self._stated)) == sorted(filter(None, true))

    def _are_branch_sizes(self) -> bool:
        """An attribute may have the values yes and no too."""
        tallies = (Counter(column.codes).values() for column in self._survey.table.attributes)
        return any(Counter(self._stated) == Counter(sizes) for sizes in tallies)

    def claim(self, placement: Placement) -> Counts | None:
        holds, support, path = self._best(placement.site.node)
        is_sized = sum(self._stated) == self._survey.size(path)
        if holds and not (self._is_certain or support < Support.OPEN):
            return None
        # Below a table, counts of its classes are worth a question, whatever they add up to.
        is_own = placement.is_under_table and self.by_class() is not None
        is_whole = is_own and is_sized and not path and not self._are_branch_sizes()
        if not (holds or is_whole) and (support is Support.OPEN or not self._is_certain):
            return None
        if not (holds or is_sized or placement.rests_on_error or (is_own and self.is_named)):
            return None
        counts = tuple(zip(self._labels, (n for _, n in self._mention.counts), strict=True))
        total = self._mention.total
        return Counts(
            place=self._place,
            doubt=None if holds else self._doubt(placement, is_sized and not is_whole),
            grounds=placement.grounds,
            setting=self._survey.setting(),
            node=path,
            counts=counts,
            # In `5 of 14: 2 yes, 3 no`, the nearest number is not the branch's size.
            total=total if total and total.value == sum(self._stated) else None,
        )


class RowsTopic(_AboutRows):
    def __init__(self, listing: Listing, scene: Scene, place: Place) -> None:
        super().__init__(listing.lead, scene, place)
        rows = scene.candidate.rows_by_number
        self._listed = [rows.get(str(number.value), -1) for number in listing.numbers]
        self._is_plain &= not other_words(scene.lexicon.find(listing.trail).rest)

    def _holds(self, node: Path) -> bool:
        return set(self._survey.spot(node).sample.rows) == set(self._listed)

    def _is_close(self, node: Path) -> bool:
        """Most of the rows are shared, and the list is not that of one class."""
        true, listed = set(self._survey.spot(node).sample.rows), set(self._listed)
        labels = self._survey.table.target.codes
        is_one_class = listed < true and len({labels[row] for row in listed}) == 1
        return (
            2 * len(true & listed) >= len(true | listed) and -1 not in listed and not is_one_class
        )

    def claim(self, placement: Placement) -> Rows | None:
        holds, support, path = self._best(placement.site.node)
        if not holds and (support is Support.OPEN or not self._is_close(path)):
            return None
        return Rows(
            place=self._place,
            doubt=None if holds else self._doubt(placement, is_close=True),
            grounds=placement.grounds,
            is_likely=self._is_plain,
            setting=self._survey.setting(),
            node=path,
            rows=tuple(map(self._survey.table.row_id, self._listed)),
        )
