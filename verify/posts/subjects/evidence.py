"""What the words and the right figures around a mention say of its table and node."""

from bisect import bisect_left
from collections.abc import Hashable, Sequence
from functools import cache
from itertools import chain

from verify.checking.claims import Path
from verify.formulas.shapes import Shape
from verify.posts.mentions.records import Result
from verify.posts.subjects.entries import Entry
from verify.posts.subjects.nodes import below, children, is_on
from verify.posts.subjects.scene import Scene
from verify.posts.subjects.tables.candidates import Candidate
from verify.posts.subjects.tables.survey import Query
from verify.posts.subjects.topics import FEW_ROWS, Agreement, Site, Topic
from verify.posts.subjects.witnesses import MAX_NODES, Witnesses, fit_at, named_sites, usual_nodes
from verify.trees.quantities import IMPURITIES, Quantity

REACH = 24
"""Figures on either side that speak for one: a node's worth, in what may be a log of thousands."""
_BRANCHES_NAMED = 4
"""A node, and the three branches below it."""
_SCREENFUL = 50
"""Lines. A reader who has to scroll for a table is told its name."""


def _nearest(indices: Sequence[int], index: int) -> list[int]:
    at = bisect_left(indices, index)
    near = (other for other in indices[max(at - REACH, 0) : at + REACH] if other != index)
    return sorted(near, key=lambda other: abs(other - index))


def _back_from(index: int) -> range:
    """A mention and a few nodes' worth before it, the nearest first."""
    return range(index, max(index - 4 * REACH, 0) - 1, -1)


def _nodes_below_choices(scene: Scene) -> list[Path]:
    nodes: list[Path] = [()]
    for node in nodes:
        if len(nodes) < MAX_NODES:
            untested = scene.chosen - {step.attribute for step in node}
            attributes = dict.fromkeys((*scene.winners(node), *sorted(untested) * bool(node)))
            nodes += children(scene.survey, node, attributes, is_binary=False)
    return nodes


class Evidence:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries, self._witnesses = entries, Witnesses(entries)
        self._at = self._witnesses.sites
        self._order = list(self._at)
        self.proved: dict[int, Site] = {}
        """The mentions that are proved wrong so far. They too show where the post is."""
        self.from_the_book: dict[Candidate, int] = {}
        """For a textbook's table printed with other cells, the first figure that is not its."""
        self.blind_sites = cache(self._by_evidence)
        self.is_misfit = cache(self._is_misfit)
        self._departure = cache(self._find_departure)
        self._nodes_below_choices = cache(_nodes_below_choices)
        self._usual_nodes = cache(usual_nodes)
        self._support = cache(self._find_support)
        self._passages: dict[tuple[Candidate, int], list[int]] = {}
        self._telling: dict[Candidate, list[int]] = {}
        """The witnesses that another table with the same names would hardly fit too."""
        for index, entry in enumerate(entries):
            for candidate, view in entry.views.items():
                self._passages.setdefault((candidate, view.bearing.passage), []).append(index)
                if (site := self.witness_on(index, candidate)) and not view.topic.is_common(
                    site.node
                ):
                    self._telling.setdefault(candidate, []).append(index)
        self.sites = [self._choose(index) for index in range(len(entries))]

    def topic(self, index: int, site: Site) -> Topic:
        return self._entries[index].views[site.candidate].topic

    def witness_on(self, index: int, candidate: Candidate) -> Site | None:
        return next((site for site in self._at.get(index, ()) if site.candidate is candidate), None)

    def meaning(self, witness: int, like: Site) -> Hashable:
        site = (
            like if like in self._at.get(witness, ()) else self.witness_on(witness, like.candidate)
        )
        return site and self.topic(witness, site).meaning(site.node)

    def around(self, index: int) -> list[int]:
        """The nearest witness before it, and the nearest after."""
        order, at = self._order, bisect_left(self._order, index)
        after = at + (order[at : at + 1] == [index])
        return [*order[max(at - 1, 0) : at], *order[after : after + 1]]

    def passage(self, index: int, candidate: Candidate) -> list[int]:
        """The mentions from which only harmless words part it, the nearest first."""
        passage = self._entries[index].views[candidate].bearing.passage
        return _nearest(self._passages[candidate, passage], index)

    def _is_tied(self, other: int, index: int, candidate: Candidate) -> bool:
        views = [self._entries[i].views.get(candidate) for i in (other, index)]
        return all(views) and len({view.bearing.passage for view in views if view}) == 1

    def bears_out(self, witness: int, index: int, site: Site) -> bool:
        """Whether another mention is at the site, and no word between the two leads elsewhere."""
        if site not in self._at.get(witness, ()) and self.proved.get(witness) != site:
            return False
        first, last = (self._entries[i] for i in sorted((witness, index)))
        if first.printed is not last.printed:
            return False
        (one, start, scene), (other, end, _) = (e.views[site.candidate] for e in (first, last))
        own = {one.attribute, other.attribute}
        moves = scene.moves[start.moves : end.moves]
        return all(move and (move.attribute in own or is_on(move, site.node)) for move in moves)

    def _by_evidence(self, index: int) -> list[Site]:
        """The sites that a mention may be at, the likeliest first, with its result hidden."""
        entry, around = self._entries[index], self.around(index)
        if entry.direction.node is not None:
            return list(named_sites(entry))
        spoken = [site for other in around for site in self._at[other]]

        def evidence(site: Site) -> tuple[object, ...]:
            topic, bearing, _ = entry.views[site.candidate]
            witnesses = [other for other in around if self.bears_out(other, index, site)]
            beside = [other for other in around if self._is_tied(other, index, site.candidate)]
            is_in_force = any(other.candidate is site.candidate for other in spoken)
            return (
                is_in_force and topic.shows(site.node),
                topic.is_named,
                is_in_force and self.is_stated(index, site, beside),
                any(self._is_tied(other, index, site.candidate) for other in witnesses),
                site.candidate is entry.printed,
                len(witnesses),
                is_in_force,
                site.node == (bearing.trail if bearing.is_stated else ()),
            )

        sites = (
            s for s in dict.fromkeys((*spoken, *named_sites(entry))) if s.candidate in entry.views
        )
        return sorted(sites, key=evidence, reverse=True)

    def _choose(self, index: int) -> Site | None:
        entry, sites = self._entries[index], self.blind_sites(index)
        site = self._fitting_site(index, sites)
        own = next((other for other in sites if other.candidate is entry.printed), None)
        if site and own and self._is_right_only_in_the_book(index, site, own):
            self.from_the_book[own.candidate] = index
            return own
        return own if site and own and self._is_stale(index, site, own) else site

    def _is_right_only_in_the_book(self, index: int, site: Site, printed: Site) -> bool:
        """It is the first figure to show that a copy's other cells matter. Either those are
        mistyped or the figures are not the copy's, so one question covers them all."""
        entry, copy = self._entries[index], printed.candidate
        is_of_its_book = copy.use.book == site.candidate.table.name and copy is not site.candidate
        if not is_of_its_book or copy in self.from_the_book or site.node or printed.node:
            return False
        topic = self.topic(index, printed)
        is_tied = topic.is_named or topic.is_labelled
        return is_tied and site in self._at.get(index, ()) and not fit_at(entry, printed)

    def _fitting_site(self, index: int, sites: list[Site]) -> Site | None:
        if index in self._at:
            if sites and self._strays_from(index, sites[0]):
                return sites[0]
            return next((site for site in sites if site in self._at[index]), self._at[index][0])
        # A weak fit may be at a site that the figures around it are at, or that its line names.
        entry, around = self._entries[index], self.around(index)
        allowed = (
            s
            for s in sites
            if s is sites[0]
            or any(self.bears_out(o, index, s) for o in around)
            or self._is_just_named(index, s)
        )
        fitting = (site for site in allowed if fit_at(entry, site))
        # A node that has been split on an attribute has no score for it, but its neighbours' may.
        spoken = (s for s in sites if s is sites[0] or any(s in self._at[o] for o in around))
        scored = (s for s in spoken if self.topic(index, s).subject(s.node) is not None)
        return next(chain(fitting, scored, sites), None)

    def _is_just_named(self, index: int, site: Site) -> bool:
        """Whether its line names the last step to a node, at which it scores a named attribute."""
        topic, bearing, _ = self._entries[index].views[site.candidate]
        is_score = topic.is_split and topic.scores_as_named(site.node)
        return is_score and bearing.is_in_line and site.node == bearing.trail

    def _strays_from(self, index: int, site: Site) -> bool:
        """The text states a node below the root, and this figure alone is right only elsewhere."""
        if not site.node or site in self._at[index]:
            return False
        is_listed = self._is_said_to_be_at(index, site) and self._goes_on_a_list(index, site)
        if not (is_listed or self.is_stated(index, site, ())):
            return False
        beside = (o for o in self.around(index) if self._is_said_to_be_at(o, site))
        return all(site in self._at[other] for other in beside)

    def _goes_on_a_list(self, index: int, site: Site) -> bool:
        """The line above scores another attribute under the same name, and is right at the site."""
        above, own = self._entries[max(index - 1, 0)], self._entries[index]
        if own.line - above.line != 1 or not self.bears_out(index - 1, index, site):
            return False
        first, second = self.topic(index - 1, site), self.topic(index, site)
        return first.is_split and first.head == second.head and first.attribute != second.attribute

    def _is_said_to_be_at(self, other: int, site: Site) -> bool:
        view = self._entries[other].views.get(site.candidate)
        return view is not None and view.bearing.trail == site.node

    def _is_stale(self, index: int, site: Site, printed: Site) -> bool:
        """It would be put in a textbook's table, where the post works with a different one."""
        if site.candidate.use.origin != "recognised":
            return False
        telling = _nearest(self._telling.get(printed.candidate, []), index)
        own = [other for other in telling if not self.witness_on(other, site.candidate)]
        is_named = (topic := self.topic(index, printed)).is_named and not topic.is_numbered
        return len(own) > 1 and is_named and printed not in self._at.get(index, ())

    def is_placed_by_its_result(self, index: int, site: Site) -> bool:
        """Whether the evidence alone would have given it another subject."""
        blind = next(iter(self.blind_sites(index)), site)
        subjects = {self._witnesses.subject(index, one) for one in (site, blind)}
        is_elsewhere = index in self._at and site not in self._at[index]
        return index in self._witnesses.strays or len(subjects) > 1 or is_elsewhere

    def _is_misfit(self, index: int) -> bool:
        site, mention = self.sites[index], self._entries[index].mention
        if site is None or not isinstance(mention, Result) or not mention.digits:
            return False
        topic = self.topic(index, site)
        return topic.is_named and mention.digits.is_telling and not topic.fit(site.node)

    def _find_support(self, index: int, candidate: Candidate) -> list[int]:
        """The telling witnesses near a mention, within its own example."""
        printed = self._entries[index].printed
        near = _nearest(self._telling.get(candidate, []), index)
        return [o for o in near if candidate is printed or self._entries[o].printed is printed]

    def is_far_from_use(self, index: int, candidate: Candidate) -> bool:
        """Whether neither the table nor a telling figure of it stands within a screenful."""
        lines = [self._entries[other].line for other in self._support(index, candidate)[:1]]
        lines += [candidate.use.place.line] if candidate.use.place else []
        return all(abs(self._entries[index].line - line) > _SCREENFUL for line in lines)

    def is_earned(self, index: int, candidate: Candidate) -> bool:
        """Authors reuse a textbook's names, and even some of its columns, for rows of their own.
        So a table that is not printed just above needs right figures for two attributes, for as
        many as it fails on, and for one that it does not fail on."""
        support = self._support(index, candidate)
        if candidate.use.origin == "given" or candidate is self._entries[index].printed:
            return candidate.use.origin == "given" or bool(support)
        right = {self._scored(other, candidate) for other in support} - {None}
        first, last = min([index, *support]), max([index, *support])
        wrong = {
            self._scored(other, candidate)
            for other in range(max(first, index - REACH), min(last, index + REACH) + 1)
            if self.is_misfit(other) and (site := self.sites[other]) and site == (candidate, ())
        }
        is_anchored = any(self._is_at_a_known_node(other, candidate) for other in support)
        return is_anchored and len(right) >= max(len(wrong), 2) and not right <= wrong

    def _is_at_a_known_node(self, witness: int, candidate: Candidate) -> bool:
        """A few rows fit some unnamed node of any table."""
        site = self.witness_on(witness, candidate)
        if site is None or not self.topic(witness, site).attribute:
            return False
        return not site.node or self.is_stated(witness, site, ())

    def _scored(self, index: int, candidate: Candidate) -> Hashable:
        """Its attribute or, where the table has only one, its subject."""
        topic = self._entries[index].views[candidate].topic
        return topic.attribute if candidate.table.attributes[1:] else topic.subject(())

    def is_in_use(self, index: int, candidate: Candidate) -> bool:
        """Whether agreeing with the table is more than chance, and a misfit worth a look."""
        entry = self._entries[index]
        if candidate.use.origin == "given" or candidate is entry.printed:
            return True

        def is_said(other: int) -> bool:
            topic = self._entries[other].views[candidate].topic
            return topic.is_named or (topic.is_labelled and bool(topic.attribute))

        named = list(filter(is_said, self._support(index, candidate)))
        if is_said(index):
            return bool(named or self.witness_on(index, candidate))
        return bool(named) and any(self.witness_on(o, candidate) for o in self.around(index))

    def is_stated(self, index: int, site: Site, witnesses: Sequence[int]) -> bool:
        """The words name the node, and the nearest right figure under them is not elsewhere."""
        bearings = {i: self._entries[i].views[site.candidate].bearing for i in (index, *witnesses)}
        alike = [other for other in witnesses if bearings[other].trail == site.node]
        is_belied = bool(alike) and site not in self._at[alike[0]]
        return bearings[index].is_stated and bearings[index].trail == site.node and not is_belied

    def is_still_at_root(self, index: int, site: Site) -> bool:
        """Nothing has led below it: no branch, no choice, no figure, and no other table."""
        _, bearing, scene = self._entries[index].views[site.candidate]
        if site.node or bearing.is_stated:
            return False
        if before := [other for other in self.around(index) if other < index]:
            return self.bears_out(before[0], index, site)
        return all(
            move and move.attribute in scene.stepped for move in scene.moves[: bearing.moves]
        )

    def follows_a_choice(self, index: int, site: Site) -> bool:
        _, bearing, scene = self._entries[index].views[site.candidate]
        return None in scene.moves[: bearing.moves]

    def is_led_to(self, index: int, site: Site) -> bool:
        """A few rows fit some node of any table. So each step to a node must have been named as a
        branch, or chosen as a split, or be one that the post's criterion takes after a choice."""
        _, bearing, scene = self._entries[index].views[site.candidate]
        moves = scene.moves[max(bearing.moves - REACH**2, 0) : bearing.moves]
        named = {move.attribute for move in moves if move}
        named |= scene.chosen if None in moves else set()
        return all(
            step.attribute in named
            or (None in moves and step.attribute in scene.winners(site.node[:depth]))
            for depth, step in enumerate(site.node)
        )

    def fits_training_rows(self, index: int, site: Site) -> bool:
        entry = self._entries[index]
        parts = (c for c in entry.views if c.training and c.use is site.candidate.use)
        return any(fit_at(entry, Site(part, ())) is Agreement.TELLING for part in parts)

    def fits_further_on(self, index: int, site: Site) -> bool:
        """Once a split is chosen, a post may go on to any node below it without a word that we
        know, or start again. Whether the mention and those beside it are right at such a node."""
        if not (site.node or self.follows_a_choice(index, site)):
            return self._is_perfect_below(index, site)
        beside = [o for o in self.passage(index, site.candidate) if abs(o - index) < 2]
        _, bearing, scene = self._entries[index].views[site.candidate]
        # Headings of one level may name a path all the same.
        last = list(
            filter(None, scene.moves[max(bearing.moves - _BRANCHES_NAMED, 0) : bearing.moves])
        )
        named = (below((), last[at:]) for at in range(len(last) - 1))
        for node in (*self._nodes_below_choices(scene), *(path for path in named if path[1:])):
            own, *others = (
                fit_at(self._entries[i], Site(site.candidate, node)) for i in (index, *beside)
            )
            # One figure that is right for a node above is a common mistake.
            is_above = node == site.node[: len(node)]
            if own and (others and all(others) if is_above else any(others) or not others):
                return True
        return False

    def _is_perfect_below(self, index: int, site: Site) -> bool:
        """A program prints the winner of each node in turn, and the last ones often gain 1."""
        entry = self._entries[index]
        digits = entry.mention.digits if isinstance(entry.mention, Result) else None
        topic, _, scene = entry.views[site.candidate]
        if not (digits and digits.value and not digits.significant and topic.is_split):
            return False
        is_after_winner = not scene.stepped.isdisjoint(scene.winners(()))
        return is_after_winner and any(map(topic.fit, self._usual_nodes(scene)))

    def is_right_further_down(self, index: int, site: Site) -> bool:
        """Whether it has the very digits of a node that the post's tree comes to later."""
        topic, _, scene = self._entries[index].views[site.candidate]
        later = (node for node in self._usual_nodes(scene) if node != site.node[: len(node)])
        return topic.is_split and any(topic.fit(node) is Agreement.TELLING for node in later)

    def is_never_right(self, index: int, site: Site) -> bool:
        impurity, candidate = self.topic(index, site).impurity, site.candidate
        if impurity is None or candidate.use.origin == "given":
            return False
        near = range(max(index - REACH, 0), min(index + REACH, len(self._entries)))
        views = ((other, self._entries[other].views.get(candidate)) for other in near)
        alike = [other for other, view in views if view and view.topic.impurity == impurity]
        is_right = any(self.witness_on(other, candidate) for other in alike)
        return not is_right and sum(map(self.is_misfit, alike)) > 1

    def has_turned(self, index: int, site: Site) -> bool:
        """Whether the post has turned to an altered copy of the table, of which many figures stay
        right. It has if it gives the node other counts, or gives two things a second value."""
        near = range(max(index - REACH, 0), min(index + REACH, len(self._entries)))
        printed = self._entries[index].printed
        here = [o for o in near if self.sites[o] == site and self._entries[o].printed is printed]
        departures = [d for other in here if (d := self._departure(other)) and d[1] < index]
        recounted = (
            self.topic(other, site).is_of_other_counts(site.node) for other in here if other < index
        )
        origin = site.candidate.use.origin
        if origin == "recognised" and self._is_root_recounted(index, site.candidate):
            return True
        return len(dict(departures)) > 1 or (origin != "given" and any(recounted))

    def is_of_other_rows(self, index: int, candidate: Candidate) -> bool:
        """Whether the post counts other rows than a textbook's, whose names it only shares, since
        it last scored a split of the book's root rightly."""
        rows, has_fewer = len(candidate.table), False
        for other in _back_from(index):
            entry = self._entries[other]
            if other != index and self._scores_the_root(other, candidate):
                return False
            if other != index and self._is_a_split_of_other_rows(other, candidate):
                return True
            if (most := next((n for n in reversed(entry.sizes) if n >= rows), None)) is not None:
                if most > rows:
                    return True
                has_fewer = False
                break
            has_fewer |= any(size > FEW_ROWS for size in entry.sizes)
        is_other = has_fewer or self._starts_from_other_classes(index, candidate)
        return is_other and not self.is_earned(index, candidate)

    def _is_a_split_of_other_rows(self, index: int, candidate: Candidate) -> bool:
        """Whether it weighs branches, and no branch of the table's root has as many rows."""
        result, survey = self._entries[index].mention, candidate.survey
        if not (isinstance(result, Result) and result.outline.shape is Shape.AVERAGE):
            return False
        names = (column.name for column in candidate.table.attributes)
        sizes = (survey.size((branch,)) for name in names for branch in survey.branches((), name))
        is_large = len(candidate.table) > result.rows > FEW_ROWS
        return is_large and index not in self._at and result.rows not in sizes

    def has_outgrown(self, index: int, candidate: Candidate) -> bool:
        """Whether the post has counted more rows than a table that it printed has, by more than a
        miscount, since it last scored a split of that table's root rightly."""
        most, shown = len(candidate.table) + 1, candidate.use.place
        if not shown or candidate.table.weights:
            return False
        for other in _back_from(index):
            entry = self._entries[other]
            if entry.line < shown.line:
                return False
            if other != index and self._scores_the_root(other, candidate):
                return False
            if any(size > most for size in entry.sizes):
                return True
        return False

    def _scores_the_root(self, index: int, candidate: Candidate) -> bool:
        is_right = Site(candidate, ()) in self._at.get(index, ())
        return is_right and self._entries[index].views[candidate].topic.scores_as_named(())

    def _starts_from_other_classes(self, index: int, candidate: Candidate) -> bool:
        """The first impurity that a post works out of all the rows is the root's."""
        mentions = (entry.mention for entry in self._entries[max(index - REACH, 0) : index])
        worked = (m.counts for m in mentions if isinstance(m, Result))
        first = next((counts for counts in worked if sum(counts) == len(candidate.table)), None)
        if first is None or candidate.survey.is_regression:
            return first is not None
        return sorted(first) != sorted(candidate.survey.spot(()).sample.counts)

    def _is_root_recounted(self, index: int, candidate: Candidate) -> bool:
        """Whether other counts for the root came later than any right score there."""
        root = Site(candidate, ())
        for other in reversed(range(max(index - REACH**2, 0), index)):
            if self.sites[other] == root and (topic := self.topic(other, root)):
                if topic.is_of_other_counts(()):
                    return True
                if topic.is_split and root in self._at.get(other, ()):
                    return False
        return False

    def _find_departure(self, index: int) -> tuple[Hashable, int] | None:
        """For a figure that misfits, its subject and the last figure to give that rightly."""
        site = self.sites[index]
        if site is None or index in self._at or self.topic(index, site).fit(site.node):
            return None
        subject = self._witnesses.subject(index, site)
        right = self._witnesses.given.get(subject, []) if subject[1] else []
        before = bisect_left(right, index)
        return (subject, right[before - 1]) if before else None

    def given_at_root(self, candidate: Candidate) -> list[Quantity]:
        return [q for q in IMPURITIES if (candidate, Query(q)) in self._witnesses.given]

    def is_given_rightly(self, index: int, site: Site, *, in_a_list: bool = False) -> bool:
        """What the post gives rightly and also otherwise is more likely a new subject than a
        slip, unless it stands in a list that repeats the others rightly."""
        subject = self._witnesses.subject(index, site)
        right = [other for other in self._witnesses.given.get(subject, ()) if other != index]
        if subject[1] is None or index in self._at:
            return False
        return any(not in_a_list or self._is_tied(other, index, site.candidate) for other in right)
