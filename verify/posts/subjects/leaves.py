"""The class given to a leaf, as one table understands it."""

import re

from verify.checking.claims import Doubt, Label, Path
from verify.exact import Rational
from verify.formulas.syntax import Place
from verify.posts.mentions.records import Leaf
from verify.posts.mentions.vocabulary import other_words
from verify.posts.subjects.scene import Scene
from verify.posts.subjects.topics import Agreement, Placement, Topic

_NO_PATH = re.compile(r"(?i)[!≠∉¬|]|<>|\b(?:or|no)\b|[或否]")
"""Signs that the conditions named do not all hold."""


class LeafTopic(Topic):
    is_named = True

    def __init__(self, leaf: Leaf, scene: Scene, place: Place) -> None:
        self._survey, self._place = scene.survey, place
        self.label = scene.lexicon.label(leaf.label)
        found = scene.lexicon.find(leaf.above)
        conditions = [c for b in found.branches if b.is_plain and (c := scene.condition_of(b))]
        is_path = not (other_words(found.rest) or _NO_PATH.search(found.rest))
        self.named = tuple(conditions) if is_path and len(conditions) == len(found.branches) else ()
        """The conditions in the line above, which may be only the last of those that lead here."""
        self._node = scene.trail if set(self.named) <= set(scene.trail) else self.named

    def _count(self, node: Path) -> tuple[Rational, Rational]:
        """The weight of its class there, and that of the largest."""
        counts = self._survey.spot(node).sample.counts
        return counts[self._survey.table.target.values.index(self.label or "")], max(counts)

    def fit(self, node: Path) -> Agreement:
        own, most = self._count(self._node)
        return Agreement.WEAK if own == most else Agreement.NONE

    def claim(self, placement: Placement) -> Label | None:
        if not self._survey.size(self._node):
            return None  # It takes its class from a node above, by a rule that books differ on.
        # Where no row that meets the named conditions has the class, further ones cannot matter.
        is_proved = not self._count(self.named)[0]
        doubt = None if is_proved else Doubt.NODE
        return Label(
            place=self._place,
            doubt=Doubt.NO_TABLE if placement.doubt is Doubt.NO_TABLE else doubt,
            grounds=placement.grounds,
            setting=self._survey.setting(),
            node=self._node,
            label=self.label or "",
        )
