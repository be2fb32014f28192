"""A post's choice of attribute compared with a node."""

from collections.abc import Callable

from verify.checking.claims import Choice, Doubt, Path, Unchecked
from verify.formulas.syntax import Place
from verify.posts.meaning.aliases import ATTRIBUTE_ALIAS, alias_key
from verify.posts.meaning.context import ROOT_WORDS, Context
from verify.posts.meaning.matches import AGREES, DISAGREES, MISFIT, Match
from verify.posts.meaning.nodes import below
from verify.posts.notation.measures import Measure, measures_in
from verify.posts.notation.statements import Decision
from verify.trees.quantities import Quantity

_WAYS: dict[Measure, dict[tuple[Quantity, bool], dict[str, object]]] = {
    Measure.GAIN: {(Quantity.GAIN, False): {}},
    Measure.GAIN_RATIO: {
        (Quantity.GAIN_RATIO, False): {"criterion": "gain-ratio", "mean_gain_filter": False},
        (Quantity.GAIN_RATIO, True): {"criterion": "gain-ratio"},
    },
    Measure.GINI: {
        (Quantity.GINI_DECREASE, False): {"criterion": "gini"},
        (Quantity.GINI_DECREASE, True): {"criterion": "gini", "nominal_splits": "subsets"},
    },
}
"""For each criterion, the ways in which it is applied, with their conventions."""


def _by_alias(text: str, context: Context) -> list[tuple[int, int, str]]:
    aliases = (found for found in ATTRIBUTE_ALIAS.finditer(text) if found[0] != "A")
    return [(*a.span(), name) for a in aliases if (name := context.aliases.get(alias_key(a)))]


class ChoiceReference:
    is_split, is_named, weight = True, True, 0.4

    def __init__(
        self, decision: Decision, context: Context, locate: Callable[[int], Place]
    ) -> None:
        self._candidate, self._survey = context.candidate, context.survey
        clause = decision.clause
        found = context.lexicon.mentions(clause.text)
        named = [
            (start, end, name)
            for start, end, name in found.attributes or _by_alias(found.rest, context)
            if start in decision.names and name != context.candidate.numbering.name
        ]
        self.attributes = tuple(dict.fromkeys(name for _, _, name in named))
        self._branches = [
            c for b in found.branches if b.is_plain and (c := context.condition_of(b))
        ]
        self._is_root = bool(ROOT_WORDS.search(found.rest))
        said = [measure for measure, _ in measures_in(clause.text)] + [context.criterion]
        criteria = [measure for measure in said if measure in _WAYS]
        if Measure.GAIN in criteria and context.criterion is Measure.GINI:
            criteria.insert(0, Measure.GINI)
        self._ways = {way: rules for m in criteria for way, rules in _WAYS[m].items()}
        self._compared = context.compared(decision.block)
        if named:
            self._place = locate(clause.origins[named[0][0]])
            self._printed = ", ".join(dict.fromkeys(clause.text[a:b] for a, b, _ in named))
        context.choose(self.attributes)

    def _judge(self, node: Path) -> tuple[bool, Path, dict[str, object]]:
        """A subtree has a root too, so that word may mean either node."""
        nodes = [below(node, self._branches), *[()] * self._is_root]
        options = [
            (set(self.attributes) <= set(self._survey.best(path, *way)), path, rules)
            for path in nodes
            for way, rules in self._ways.items()
        ]
        return next((option for option in options if option[0]), options[0])

    def match(self, node: Path) -> Match:
        holds, path, _ = self._judge(node)
        if holds:
            return Match(1.0, AGREES, len(path))
        return Match(MISFIT, DISAGREES, len(path))

    def _is_firm(self, node: Path) -> bool:
        """The post has compared attributes here, among them one that is truly better."""
        best = {name for way in self._ways for name in self._survey.best(node, *way)}
        return len(self._compared) > 1 and bool(best & self._compared)

    def claim(self, node: Path, doubt: Doubt | None) -> Choice | Unchecked:
        holds, path, rules = self._judge(node)
        if doubt or (path and not self._compared and not self._branches):
            # Some attribute wins at every node, so a choice that holds says little of where.
            return Unchecked(place=self._place, doubt=doubt or Doubt.NODE, printed=self._printed)
        return Choice(
            place=self._place,
            doubt=None if holds or (path == node and self._is_firm(path)) else Doubt.NODE,
            setting=self._candidate.setting(**rules),
            node=path,
            attributes=self.attributes,
            printed=self._printed,
        )
