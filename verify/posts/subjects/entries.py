"""Each mention as every table that it may be about understands it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from verify.checking.claims import Calculation
from verify.exact import Rational
from verify.formulas.syntax import Base, Place
from verify.posts.mentions.records import (
    ClassCounts,
    DataGrid,
    Leaf,
    Listing,
    Mention,
    Prose,
    Result,
    Selection,
)
from verify.posts.subjects.choices import ChoiceTopic
from verify.posts.subjects.directions import Direction, Directions
from verify.posts.subjects.figures import FigureTopic
from verify.posts.subjects.leaves import LeafTopic
from verify.posts.subjects.lists import CountsTopic, RowsTopic
from verify.posts.subjects.scene import Bearing, Scene
from verify.posts.subjects.tables.candidates import Candidate
from verify.posts.subjects.thresholds import CutTopic, ThresholdsTopic, is_cut
from verify.posts.subjects.topics import Topic

_TABLES_IN_REACH = 3
"""An example and the two before it. Each table in reach is one more to fit by chance."""
_BASES: dict[Base, re.Pattern[str]] = {
    "e": re.compile(r"(?i)\bnats?\b|natural log|\bln\b|log_\{?e|自然对数|e ?为底|奈特"),
    10: re.compile(r"(?i)base.10|log_?\{?10|10 ?为底"),
}


class View(NamedTuple):
    topic: Topic
    bearing: Bearing
    scene: Scene


@dataclass(frozen=True, eq=False)
class Entry:
    mention: Mention
    line: int
    views: dict[Candidate, View]
    """The likeliest table first."""
    printed: Candidate | None
    """The last table that was printed above it."""
    direction: Direction
    sizes: tuple[Rational, ...]
    """The numbers of rows that the post has shown since the entry before, up to its own."""


def calculation(result: Result, place: Place) -> Calculation:
    """As a claim with no subject."""
    return Calculation(place=place, steps=result.steps, name=result.caption.name)


def bases_named_in(words: str) -> list[Base]:
    return [base for base, pattern in _BASES.items() if pattern.search(words)]


def entries_of(
    mentions: Sequence[Mention],
    candidates: Sequence[Candidate],
    directions: Directions,
    words: str,
    locate: Callable[[int], Place],
) -> Iterator[Entry]:
    bases = bases_named_in(words)
    scenes = {candidate: Scene(candidate, bases) for candidate in candidates}
    shown_at = {grid.at: candidate for candidate in candidates for grid in candidate.shown_by}
    ahead = [candidate for candidate in candidates if candidate.shown_by]
    unprinted = [candidate for candidate in candidates if not candidate.shown_by]
    printed: list[Candidate] = []
    sizes: list[Rational] = []
    for mention in mentions:
        sizes += filter(None, [mention.rows])
        # A book's copy stands for the book, and so comes before the book's variants.
        copies = (c for c in ahead[:1] if c.use.book and not c.use.differences)
        in_reach = list(dict.fromkeys((*printed, *copies, *unprinted, *ahead[:1])))
        for candidate in in_reach:
            scenes[candidate].note_grid(mention.grid)
        if isinstance(mention, DataGrid):
            shown = shown_at.get(mention.at)
            for candidate in in_reach:
                scenes[candidate].show_table(is_own=candidate is shown)
            if shown:
                printed = [shown, *(c for c in printed if c is not shown)][:_TABLES_IN_REACH]
                ahead = [candidate for candidate in ahead if candidate is not shown]
            continue
        if isinstance(mention, Prose):
            for candidate in in_reach:
                scenes[candidate].read(mention)
            continue
        direction, views = directions.at(mention.at), {}
        for candidate in [direction.table] if direction.table else in_reach:
            scene = scenes[candidate]
            is_wanted = candidate is direction.table or not candidate.is_directed
            topic = (
                _topic(mention, scene, locate) if is_wanted and not direction.has_no_table else None
            )
            if topic:
                named = topic.attribute if topic.is_named else None
                bearing = scene.bearing(mention.block, named, is_split=topic.is_split)
                views[candidate] = View(topic, bearing, scene)
            if isinstance(topic, ChoiceTopic):
                scene.choose(topic.attributes, mention.block)
        if any(view.topic.is_named and not view.topic.is_foreign for view in views.values()):
            views = {
                candidate: view for candidate, view in views.items() if not view.topic.is_foreign
            }
        if views:
            line, above = locate(mention.at).line, next(iter(printed), None)
            yield Entry(mention, line, views, above, direction, tuple(sizes))
            sizes = []


def _topic(mention: Mention, scene: Scene, locate: Callable[[int], Place]) -> Topic | None:
    place = locate(mention.at)
    match mention:
        case Result() if is_cut(mention, scene):
            return CutTopic(mention, scene, calculation(mention, place))
        case Result():
            figure = FigureTopic(mention, scene, calculation(mention, place))
            return figure if figure.readings else None
        case ClassCounts() if not scene.survey.is_regression:
            return CountsTopic(mention, scene, place)
        case Listing() if any(number.places for number in mention.numbers):
            return ThresholdsTopic(mention, scene, place) if scene.continuous else None
        case Listing():
            return RowsTopic(mention, scene, place)
        case Leaf() if not scene.survey.is_regression:
            leaf = LeafTopic(mention, scene, place)
            return leaf if leaf.label and leaf.named else None
        case Selection():
            choice = ChoiceTopic(mention, scene, locate)
            if not choice.attributes and not mention.is_terse:
                scene.choose((), mention.block)
            return choice if choice.attributes else None
    return None
