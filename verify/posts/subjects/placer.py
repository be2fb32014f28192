"""Which table and node each mention is about, and whether that is proved.

A mention's own result is no evidence for its place. It only picks, among the sites that the text
and the other figures allow, one at which it is right.
"""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain, groupby

from verify.checking.claims import Claim, Counts, Doubt, Grounds
from verify.posts.mentions.records import Mention, Result
from verify.posts.subjects.choices import ChoiceTopic
from verify.posts.subjects.entries import Entry
from verify.posts.subjects.evidence import REACH, Evidence
from verify.posts.subjects.figures import FigureTopic
from verify.posts.subjects.lists import CountsTopic
from verify.posts.subjects.topics import Agreement, Placement, Site
from verify.posts.subjects.witnesses import fit_at

_NEIGHBOURS = 4
"""From one right figure to the next, past a 0 or a 1 on either side."""
_LINES_CITED = 3
"""Of the right figures that bear a finding out: enough to look up, and no list to wade through."""


class Placer:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries, self._evidence = entries, Evidence(entries)
        self._errors: deque[int] = deque(maxlen=REACH)
        self._miscounted: set[int] = set()
        """Miscounted branches, and the scores that follow them."""
        self.other_counts: dict[Mention, Counts] = {}
        """The counts that are not those of the node which they seem to be of."""

    def claims(self) -> Iterator[tuple[Mention, Claim]]:
        evidence = self._evidence
        self._find_miscounts()
        for index, (entry, site) in enumerate(zip(self._entries, evidence.sites, strict=True)):
            if site is None or not evidence.is_in_use(index, site.candidate):
                continue
            topic, placement = evidence.topic(index, site), self._placement(index, site)
            is_doubted = (
                placement.doubt is Doubt.NO_TABLE and topic.fit(site.node) < Agreement.TELLING
            )
            if is_doubted and self._is_past_its_table(index, site):
                continue
            if claim := topic.claim(placement):
                if not claim.doubt and not topic.fit(site.node):
                    evidence.proved[index] = site
                    self._errors.appendleft(index)
                if isinstance(claim, Counts) and not topic.fit(site.node):
                    self.other_counts[entry.mention] = claim
                yield entry.mention, claim

    def _is_past_its_table(self, index: int, site: Site) -> bool:
        evidence = self._evidence
        if site.candidate.use.origin == "recognised":
            return evidence.is_of_other_rows(index, site.candidate)
        is_shown = evidence.topic(index, site).shows(site.node)
        return not is_shown and evidence.has_outgrown(index, site.candidate)

    def _placement(self, index: int, site: Site) -> Placement:
        evidence, entry = self._evidence, self._entries[index]
        topic, bearing, _ = entry.views[site.candidate]
        beside = evidence.passage(index, site.candidate)
        on_table = [other for other in beside if evidence.witness_on(other, site.candidate)]
        tied = [other for other in on_table if evidence.bears_out(other, index, site)]
        around = [o for o in evidence.around(index) if evidence.bears_out(o, index, site)]
        step = self._step_towards(index, site)
        is_given, is_directed = (
            site.candidate.use.origin == "given",
            entry.direction.node is not None,
        )
        is_named = is_directed or evidence.is_stated(index, site, on_table)
        is_at_root = evidence.is_still_at_root(index, site)
        rests_on_error = self._rests_on_error(index, site)
        # In a list of results, one may be right by chance, so most must be.
        misfits = [o for o in beside if evidence.is_misfit(o) and o not in evidence.proved]
        is_in_list = (tied or (is_named and on_table)) and len(on_table) > len(misfits)
        is_free = not bearing.is_stated or site.node[: len(bearing.trail)] == bearing.trail
        is_between = self._is_alone_among_right_ones(index, site, around)
        is_proved = bool(
            (is_given and (is_named or is_at_root or bool(tied)))
            or (topic.shows(site.node) and (is_named or (is_free and (around or not site.node))))
            or bool(is_in_list or step)
            or is_between
        )
        # The impurities of a few rows fit some node of any table.
        speaking = (evidence.topic(other, site) for other in (*tied, *step))
        is_told = is_named or not site.node or not all(t.is_common(site.node) for t in speaking)
        is_proved &= is_told or topic.is_split
        # One right figure does not overrule a heading.
        is_proved &= is_free or len(tied) > 1 or topic.shows(site.node)
        if isinstance(topic, ChoiceTopic) and site.node:
            is_proved &= self._follows_placed_scores(index, site)
        is_bound = is_given and tied and (is_named or is_at_root)
        doubt = None
        misfits_here = not (is_directed or topic.fit(site.node))
        if not evidence.is_earned(index, site.candidate) or (
            misfits_here and self._may_be_of_other_rows(index, site, beside)
        ):
            doubt = Doubt.NO_TABLE
        elif (
            misfits_here
            and not is_bound
            and (not evidence.is_led_to(index, site) or evidence.fits_further_on(index, site))
        ):
            doubt = Doubt.NODE
        elif (
            is_directed
            or index in self._miscounted
            or (
                rests_on_error
                and not (topic.fit(site.node) and evidence.is_placed_by_its_result(index, site))
            )
        ):
            pass
        elif not is_proved or (not is_bound and evidence.is_placed_by_its_result(index, site)):
            doubt = Doubt.NODE
        elif evidence.is_given_rightly(index, site, in_a_list=len(tied) > 1):
            doubt = Doubt.MEANING
        lines = {self._entries[o].line for o in [*tied, *step, *around, *on_table][:_LINES_CITED]}
        lines |= {site.candidate.use.place.line} if site.candidate.use.place else set()
        kin = (o for o in (*on_table, *around) if evidence.topic(o, site).head == topic.head)
        is_given_rightly = misfits_here and evidence.is_given_rightly(index, site)
        is_adrift = bool(doubt and misfits_here) and not (is_named or is_between)
        return Placement(
            site,
            doubt,
            Grounds(tuple(sorted(lines)), is_stated=is_named or is_at_root),
            is_near=bool(tied or step or around[1:]) or is_given,
            is_under_table=(is_given or site.candidate is entry.printed)
            and not (site.node or evidence.follows_a_choice(index, site)),
            is_between=is_between,
            has_step=bool(step),
            builds_on_site=self._builds_on(index, site),
            rests_on_error=rests_on_error,
            is_never_right=misfits_here and evidence.is_never_right(index, site),
            is_given_rightly=is_given_rightly,
            given_at_root=evidence.given_at_root(site.candidate),
            may_have_moved_on=is_adrift
            and self._may_have_moved_on(index, site, doubt, is_given_rightly),
            is_left_behind=bool(doubt) and evidence.is_far_from_use(index, site.candidate),
            kin=next(filter(None, (evidence.meaning(other, site) for other in kin)), None),
        )

    def _may_have_moved_on(
        self, index: int, site: Site, doubt: Doubt | None, is_given_rightly: bool
    ) -> bool:
        """It is right further down; or its neighbour too gives a second value, as no slip does."""
        evidence = self._evidence
        beside = (o for o in (index - 1, index + 1) if 0 <= o < len(self._entries))
        again = (o for o in beside if evidence.sites[o] == site and evidence.is_misfit(o))
        # Of a table in doubt, the first such figure is asked about.
        again = (other for other in again if doubt is Doubt.NODE or other < index)
        if is_given_rightly and any(evidence.is_given_rightly(other, site) for other in again):
            return True
        is_done = is_given_rightly or evidence.follows_a_choice(index, site)
        return is_done and evidence.is_right_further_down(index, site)

    def _may_be_of_other_rows(self, index: int, site: Site, beside: Sequence[int]) -> bool:
        """As where its passage has counted a branch otherwise, and that is no proved miscount."""
        evidence = self._evidence
        if evidence.from_the_book.get(site.candidate) == index:
            return True
        if evidence.has_outgrown(index, site.candidate) or self._has_a_namesake(index, site):
            return True
        if evidence.has_turned(index, site) or evidence.fits_training_rows(index, site):
            return True
        unproved = (o for o in beside if o < index and o not in evidence.proved)
        counts = (evidence.topic(o, site) for o in unproved if o not in self._miscounted)
        return site.candidate.use.origin != "given" and any(
            isinstance(topic, CountsTopic) and topic.size and not topic.fit(site.node)
            for topic in counts
        )

    def _has_a_namesake(self, index: int, site: Site) -> bool:
        """Whether it is put in a textbook's table, below one of the post's own with its words."""
        entry = self._entries[index]
        # Below the root, that may be the rows of the node.
        own = entry.views.get(entry.printed) if entry.printed and not site.node else None
        return site.candidate.use.origin == "recognised" and bool(own and own.topic.is_named)

    def _follows_placed_scores(self, index: int, site: Site) -> bool:
        """A choice is at the node of the figures that lead to it."""
        before = range(index)[-2:]
        placed = [other for other in before if self._evidence.bears_out(other, index, site)]
        return bool(placed) and all(o in placed or fit_at(self._entries[o], site) for o in before)

    def _step_towards(self, index: int, site: Site) -> list[int]:
        """The mention before, if it is placed and is about the same attribute."""
        evidence = self._evidence
        attribute = evidence.topic(index, site).attribute
        if not (attribute and index and evidence.bears_out(index - 1, index, site)):
            return []
        return [index - 1] if evidence.topic(index - 1, site).attribute == attribute else []

    def _builds_on(self, index: int, site: Site) -> bool:
        """Its working uses the figure before, which is right at this site."""
        before, evidence = self._entries[index - 1].mention, self._evidence
        is_used = index and isinstance(before, Result) and evidence.topic(index, site).uses(before)
        return bool(is_used) and evidence.bears_out(index - 1, index, site)

    def _is_alone_among_right_ones(self, index: int, site: Site, around: Sequence[int]) -> bool:
        """The figures on both sides are right at this site, or it is the first after its table.
        A turn to other data and back again, for one figure, is all that could excuse it."""
        evidence = self._evidence
        before, after = ([o for o in around if (o > index) is side] for side in (False, True))
        is_first = site.candidate is self._entries[index].printed and not site.node
        is_first &= not any(
            o < index and evidence.witness_on(o, site.candidate) for o in evidence.around(index)
        )
        if not after or not (before or is_first):
            return False
        between = range(min([*before, index]), after[0])
        return len(between) <= _NEIGHBOURS and not any(
            o != index and evidence.is_misfit(o) for o in between
        )

    def _rests_on_error(self, index: int, site: Site) -> bool:
        topic, proved = self._evidence.topic(index, site), self._evidence.proved
        return index in self._miscounted or any(
            isinstance(result := self._entries[other].mention, Result) and topic.uses(result)
            for other in self._errors
            if proved[other] == site or (other == index - 1 and proved[other][0] is site[0])
        )

    def _find_miscounts(self) -> None:
        """Branches that add up to their parent's true counts, and are not the table's."""
        evidence = self._evidence
        placed = [
            (i, site, evidence.topic(i, site)) for i, site in enumerate(evidence.sites) if site
        ]
        # Counts and the workings beside them each tell of the same branches.
        runs = (
            groupby(
                (p for p in placed if p[2].is_split or (p[2].size and isinstance(p[2], kind))),
                lambda item: (item[1].candidate, item[2].attribute, bool(item[2].size)),
            )
            for kind in (CountsTopic, FigureTopic)
        )
        for (candidate, _, has_size), run in chain.from_iterable(runs):
            indices, sites, _ = zip(*run, strict=True)
            if not has_size or len(indices) < 2 or not evidence.is_earned(indices[0], candidate):
                continue
            likely = dict.fromkeys((*evidence.blind_sites(indices[0])[:1], *sites))
            for site in (
                s for s in likely if s.candidate is candidate and self._are_miscounted(indices, s)
            ):
                for index in (*indices, *self._steps_after(indices[-1], site)):
                    self._miscounted.add(index)
                    evidence.sites[index] = site
                break

    def _steps_after(self, last: int, site: Site) -> Iterator[int]:
        """The figures that go on with the same attribute, each kind of score once."""
        attribute, scores = self._evidence.topic(last, site).attribute, set()
        for index in range(last + 1, min(last + REACH, len(self._entries))):
            view = self._entries[index].views.get(site.candidate)
            if not view or view.topic.attribute not in (attribute, None):
                return
            if view.topic.is_split and view.topic.head in scores:
                return
            scores |= {view.topic.head} if view.topic.is_split else set()
            yield from [index] if view.topic.attribute else []

    def _are_miscounted(self, indices: Sequence[int], site: Site) -> bool:
        evidence, parent = self._evidence, site.candidate.survey.spot(site.node).sample
        topics = [evidence.topic(index, site) for index in indices]
        wrong = [index for index, t in zip(indices, topics, strict=True) if not t.fit(site.node)]
        if not wrong or max(Counter(topic.subject(site.node) for topic in topics).values()) > 1:
            return False
        if any(evidence.is_given_rightly(index, site) for index in wrong):
            return False
        # Many nodes have a given size, so the text or a telling figure must have led there.
        others = (other for other in evidence.around(indices[0]) if other < indices[0])
        placed = (other for other in others if evidence.bears_out(other, indices[0], site))
        is_placed = not all(evidence.topic(other, site).is_common(site.node) for other in placed)
        if site.node and not (is_placed or evidence.is_stated(indices[0], site, ())):
            return False
        by_class = [topic.by_class() for topic in topics if isinstance(topic, CountsTopic)]
        if by_class and all(by_class):
            return tuple(map(sum, zip(*filter(None, by_class), strict=True))) == parent.counts
        return sum((topic.size or 0 for topic in topics), Fraction(0)) == parent.weight
