"""A post's choice of attribute, as one table understands it."""

import re
from collections.abc import Callable
from typing import Any

from verify.checking.claims import Choice, Doubt, Path, Unchecked
from verify.formulas.syntax import Place
from verify.posts.mentions.names import Measure, measures_in
from verify.posts.mentions.records import Selection
from verify.posts.mentions.vocabulary import other_words
from verify.posts.subjects.aliases import ATTRIBUTE_ALIAS, alias_key
from verify.posts.subjects.nodes import below
from verify.posts.subjects.scene import CRITERIA, ROOT_WORDS, Scene
from verify.posts.subjects.topics import Agreement, Placement, Topic

_ASKED = re.compile(r"(?i)(?<!, )\bwhich\b")
"""`see which has the highest gain` names no winner."""
_BEST = re.compile(r"(?i)est\b|\b(?:max|min|most|least|win|root)|[最根]")
_THEREFORE = re.compile(r"(?i)\b(?:so|therefore|hence|thus)\b|[故∴]|因此|所以|于是")
_USUAL = Measure.GAIN, Measure.GAIN_RATIO, Measure.GINI


def _by_alias(text: str, scene: Scene) -> list[tuple[int, int, str]]:
    aliases = (found for found in ATTRIBUTE_ALIAS.finditer(text) if found[0] != "A")
    return [(*a.span(), name) for a in aliases if (name := scene.aliases.get(alias_key(a)))]


class ChoiceTopic(Topic):
    is_split = is_named = True

    def __init__(self, selection: Selection, scene: Scene, locate: Callable[[int], Place]) -> None:
        self._survey, clause = scene.survey, selection.clause
        found, sentence = scene.lexicon.find(clause.text), scene.lexicon.find(selection.sentence)
        named = [
            (start, end, name)
            for start, end, name in found.attributes or _by_alias(found.rest, scene)
            if start in selection.names and name != scene.candidate.numbering.name
        ]
        if selection.is_terse and not {name for _, _, name in named} <= set(scene.scored):
            named = []  # It has no score yet, so it may be the next one to try.
        self.attributes = tuple(dict.fromkeys(name for _, _, name in named))
        self._branches = [c for b in found.branches if b.is_plain and (c := scene.condition_of(b))]
        self._is_root = bool(ROOT_WORDS.search(found.rest))
        said = [m for m, _ in measures_in(clause.text) if not self._survey.is_regression]
        self._names_criterion = bool(said)
        criteria = [m for m in (*said, scene.criterion) if m in (*_USUAL, scene.criterion)]
        self._ways = [way for measure in dict.fromkeys(criteria) for way in CRITERIA[measure]]
        self._compared = set(scene.scored)
        before, _, after = selection.sentence.rpartition(clause.text)
        is_inferred = _THEREFORE.search(before[-8:] + clause.text[: selection.names.start])
        self._is_first = bool(
            scene.compared or (is_inferred and set(sentence.names) - set(found.names))
        )
        is_last = not after.strip() and not re.search(r"= ?\d", clause.text[: selection.names.stop])
        is_claimed = _BEST.search(selection.sentence) or _THEREFORE.search(selection.sentence)
        is_bound = scene.candidate.use.origin == "given"
        self._is_verdict = bool(is_claimed or is_last) and (is_bound or not selection.is_terse)
        self._rivals = set(sentence.names) - set(self.attributes)
        self._is_plain = not other_words(sentence.rest) and not _ASKED.search(found.rest)
        if named:
            self._place = locate(clause.origins[named[0][0]])
            self._printed = ", ".join(dict.fromkeys(clause.text[a:b] for a, b, _ in named))

    def _judge(self, node: Path) -> tuple[bool, Path, dict[str, Any]]:
        """A subtree has a root too, so that word may mean either node."""
        options = (
            (set(self.attributes) <= set(self._survey.best(path, **way)), path, way)
            for path in (below(node, self._branches), *[()] * self._is_root)
            for way in self._ways
        )
        first = next(options)
        return first if first[0] else next((option for option in options if option[0]), first)

    def _wins_otherwise(self, node: Path) -> bool:
        """By a criterion that its clause does not rule out."""
        if self._names_criterion or self._survey.is_regression:
            return False
        ways = (way for measure in _USUAL for way in CRITERIA[measure])
        return any(set(self.attributes) <= set(self._survey.best(node, **way)) for way in ways)

    def fit(self, node: Path) -> Agreement:
        return Agreement.WEAK if self._judge(node)[0] else Agreement.NONE

    def claim(self, placement: Placement) -> Choice | Unchecked | None:
        node = placement.site.node
        holds, path, way = self._judge(node)
        if holds and path and not (self._compared or self._branches):
            # Some attribute wins at every node, so a choice that holds says little of where.
            return Unchecked(place=self._place, doubt=Doubt.NODE, printed=self._printed)
        best = {name for way in self._ways for name in self._survey.best(path, **way)}
        # The post has compared the attributes here, and the sentence does not leave the best out.
        is_firm = len(self._compared) > 1 and bool(best & self._compared) and path == node
        is_likely = self._is_plain and (not self._rivals or bool(best & self._rivals))
        # A second choice is of the next node, and a choice that claims nothing may be an example.
        is_likely &= self._is_first
        is_certain = is_firm and is_likely and self._is_verdict and not self._wins_otherwise(path)
        return Choice(
            place=self._place,
            doubt=None if holds else placement.doubt or (None if is_certain else Doubt.MEANING),
            grounds=placement.grounds,
            is_likely=is_likely and is_firm,
            setting=self._survey.setting(**way),
            node=path,
            attributes=self.attributes,
            printed=self._printed,
        )
