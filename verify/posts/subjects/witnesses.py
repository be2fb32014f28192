"""The figures that are right, and so show where the post is. Each speaks for its neighbours."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise

from verify.checking.claims import Path
from verify.posts.mentions.names import Measure
from verify.posts.mentions.records import Result
from verify.posts.subjects.entries import Entry, View
from verify.posts.subjects.nodes import below, children
from verify.posts.subjects.scene import Scene
from verify.posts.subjects.tables.candidates import Candidate
from verify.posts.subjects.topics import Agreement, Site

MAX_NODES = 24
"""Of one table, tried though the post does not name them. Each is one more to fit by chance."""


def fit_at(entry: Entry, site: Site) -> Agreement:
    view = entry.views.get(site.candidate)
    return view.topic.fit(site.node) if view else Agreement.NONE


def _shows(entry: Entry, site: Site) -> bool:
    view = entry.views.get(site.candidate)
    return view is not None and view.topic.shows(site.node)


def _is_recalled(view: View, site: Site) -> bool:
    """Under a node's heading, the root's impurity does not take the post back to the root."""
    is_below = view.bearing.is_stated and bool(view.bearing.trail) and not site.node
    return is_below and not (view.topic.is_split or view.topic.attribute)


def named_sites(entry: Entry) -> Iterator[Site]:
    """The node that the words point to in each table, and those above it."""
    for candidate, view in entry.views.items():
        if entry.direction.node is not None:
            yield Site(candidate, entry.direction.node)
            continue
        trail = view.bearing.trail
        yield from (Site(candidate, trail[:depth]) for depth in range(len(trail), -1, -1))


def _is_beside(entry: Entry, other: Entry, site: Site) -> bool:
    own, theirs = (e.views.get(site.candidate) for e in (entry, other))
    return bool(own and theirs and own.bearing.passage == theirs.bearing.passage)


def usual_nodes(scene: Scene) -> list[Path]:
    nodes: list[Path] = [()]
    is_binary = scene.criterion is Measure.GINI
    for node in nodes:
        if len(nodes) >= MAX_NODES:
            break
        # A post may leave attributes out, or choose wrongly.
        is_left_out = scene.stepped.isdisjoint(scene.winners(node))
        own = () if node else scene.chosen | (scene.stepped if is_left_out else set())
        attributes = dict.fromkeys((*scene.survey.best(node), *scene.winners(node), *sorted(own)))
        nodes += children(scene.survey, node, attributes, is_binary=is_binary)
    return nodes[:MAX_NODES]


class Witnesses:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self._visited: dict[Site, None] = {}
        self._nodes: dict[Hashable, list[Path]] = {}
        self.strays: set[int] = set()
        """Those that fit only a site of which nothing else speaks."""
        self.sites = self._confirmed(self._found())
        """For each witness, by its index, the sites that it and those around it agree on."""
        self.given: dict[tuple[Candidate, Hashable], list[int]] = {}
        """Each subject with the witnesses that give it rightly."""
        for index, sites in self.sites.items():
            for candidate, subject in {self.subject(index, site) for site in sites}:
                self.given.setdefault((candidate, subject), []).append(index)

    def subject(self, index: int, site: Site) -> tuple[Candidate, Hashable]:
        return site.candidate, self._entries[index].views[site.candidate].topic.subject(site.node)

    def _found(self) -> dict[int, list[Site]]:
        found: dict[int, list[Site]] = {}
        last: list[Site] = []
        before_last: list[Site] = []
        for index, entry in enumerate(self._entries):
            near = [*last, *named_sites(entry), *before_last, *self._below(entry, last)]
            sites = self._fitting(entry, near)
            is_known = any(fit_at(entry, site) or _shows(entry, site) for site in near)
            if not is_known and entry.direction.node is None and not self._is_copy(index):
                sites = self._fitting(entry, self._usual_sites(entry))
            if sites:
                found[index], self._visited = sites, self._visited | dict.fromkeys(sites)
                before_last, last = (last if set(last).isdisjoint(sites) else before_last), sites
        return found

    def _is_copy(self, index: int) -> bool:
        """The digits of the figure above need no other node to explain them."""
        pair = [entry.mention for entry in self._entries[max(index - 1, 0) : index + 1]]
        digits = [mention.digits for mention in pair if isinstance(mention, Result)]
        return len(digits) == 2 and digits[0] == digits[1]

    @staticmethod
    def _below(entry: Entry, sites: Iterable[Site]) -> Iterator[Site]:
        """The branch that was named last, under the node that the figures were at."""
        for candidate, node in sites:
            if (view := entry.views.get(candidate)) and view.bearing.trail:
                yield Site(candidate, below(node, view.bearing.trail[-1:]))

    @staticmethod
    def _fitting(entry: Entry, sites: Iterable[Site]) -> list[Site]:
        """Where it fits the node that the text states, its result fits others by chance."""
        fitting = [s for s in dict.fromkeys(sites) if fit_at(entry, s) is Agreement.TELLING]
        fitting = [s for s in fitting if not entry.views[s.candidate].topic.is_above(s.node)]
        fitting = [s for s in fitting if not _is_recalled(entry.views[s.candidate], s)]
        bearings = ((site, entry.views[site.candidate].bearing) for site in fitting)
        stated = {s.candidate: s for s, b in bearings if b.is_stated and b.trail == s.node}
        return [s for s in fitting if stated.get(s.candidate, s) == s or _shows(entry, s)]

    def _usual_sites(self, entry: Entry) -> Iterator[Site]:
        """The mixed nodes of the tree that the post's criterion grows, whichever way ties go."""
        yield from self._visited
        in_use = {site.candidate for site in self._visited}
        for candidate, (topic, _, scene) in entry.views.items():
            if topic.is_named + topic.is_split + (candidate in in_use) < 2:
                continue
            key = candidate, scene.criterion
            if key not in self._nodes:
                self._nodes[key] = usual_nodes(scene)
            yield from (Site(candidate, node) for node in self._nodes[key])

    def _confirmed(self, found: dict[int, list[Site]]) -> dict[int, list[Site]]:
        order, joined, unconfirmed = list(found), {}, set()
        for position, index in enumerate(order):
            entry = self._entries[index]
            around = order[max(position - 1, 0) : position] + order[position + 1 : position + 2]
            spoken = {site for other in around for site in found[other]}
            # Within one passage the post does not turn to another table for a single figure.
            held = {
                s.candidate
                for o in around
                for s in found[o]
                if _is_beside(entry, self._entries[o], s)
            }
            spoken |= {s for s in named_sites(entry) if not held or s.candidate in held}
            shown = (_shows(entry, site) for site in found[index])
            if not spoken.isdisjoint(found[index]) or any(shown):
                continue
            # The figure before it may name nothing, and so not have been tried there.
            before = index - 1
            is_free = before >= 0 and before not in found
            if is_free and (shared := self._fitting(self._entries[before], found[index])):
                joined[before] = shared
                continue
            unconfirmed.add(index)
            if not held or any(site.candidate in held for site in found[index]):
                self.strays.add(index)
        kept = {i: sites for i, sites in sorted((found | joined).items()) if i not in unconfirmed}
        for indices in (list(kept), list(kept)[::-1]):
            for earlier, later in pairwise(indices):
                kept[later] = [s for s in kept[later] if s in kept[earlier]] or kept[later]
        return kept
