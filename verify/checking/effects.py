"""Whether wrong scores change the split that is chosen, and which mistakes are to blame."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TypeAlias

from verify.checking.claims import Choice
from verify.checking.digits import Figure
from verify.checking.findings import Cause, Effect, Finding, Why
from verify.checking.ledger import Belief, Ledger
from verify.checking.locator import Locator, Spot
from verify.checking.problems import Origins
from verify.checking.truth import Truth, ranking_rules
from verify.data.table import MISSING
from verify.exact import Exact, exact
from verify.formulas.evaluation import NoValueError, value_of
from verify.trees.quantities import Quantity
from verify.trees.splits import Cut, Test, branch_text
from verify.trees.splitter import all_best
from verify.trees.working import split_working

_Scores: TypeAlias = list[tuple[Truth, Belief]]
_Shown: TypeAlias = dict[Test, tuple[Truth, Belief]]
_Mistakes: TypeAlias = frozenset[Finding]


class Rankings:
    """The source's scores, by node and criterion, wherever one of them is wrong."""

    def __init__(self, ledger: Ledger, locator: Locator) -> None:
        self._locator, self._roots = locator, Origins()
        self._cuts: dict[Finding, Effect] = {}
        self._scores: dict[Spot, dict[Hashable, _Scores]] = {}
        self._rankings: dict[Spot, list[_Ranking]] = {}
        for truth, belief in ledger.results:
            if (criterion := _criterion_ranked_by(truth)) is not None:
                scores = self._scores.setdefault(truth.spot, {}).setdefault(criterion, [])
                scores.append((truth, belief))
            elif truth.subject.quantity is Quantity.THRESHOLD and belief.finding.wrong:
                self._cuts |= _moved_cut(truth, belief, locator)

    def _at(self, spot: Spot, choice: Finding | None = None) -> list["_Ranking"]:
        """As the scores stand at the source's first choice there."""
        if spot not in self._rankings:
            self._rankings[spot] = [
                _Ranking(scores, _deciding(scores, choice), self._locator, self._roots)
                for scores in self._scores.get(spot, {}).values()
                if any(belief.finding.wrong for _, belief in scores)
            ]
        return self._rankings[spot]

    @property
    def effects(self) -> dict[Finding, list[Effect]]:
        """By mistake. The source's choices count once they have been through `link`."""
        found = {root: [effect] for cut, effect in self._cuts.items() for root in self._roots(cut)}
        for ranking in (ranking for spot in self._scores for ranking in self._at(spot)):
            for root, effect in ranking.effects():
                found.setdefault(root, []).append(effect)
        return found

    def link(self, finding: Finding, spot: Spot) -> Finding:
        """A choice rests on wrong scores if they put its attribute first."""
        claim = finding.claim
        assert isinstance(claim, Choice)
        follows: list[Finding] = []
        for ranking in self._at(spot, finding):
            errors = ranking.behind(claim.attributes, finding.wrong)
            if errors or ranking.criterion == claim.setting.rules.criterion:
                ranking.chosen += claim.attributes
            follows += errors
        if not follows:
            return finding
        causes = (Cause(Why.FOLLOWS),) if finding.wrong else ()
        return replace(finding, follows=tuple(follows), causes=causes)


class _Ranking:
    """The splits of one node, ranked as the source scores them and in truth."""

    def __init__(self, scores: _Scores, shown: _Shown, locator: Locator, origins: Origins) -> None:
        self._locator, self._origins = locator, origins
        self._errors = [belief.finding for _, belief in scores if belief.finding.wrong]
        first = next(iter(shown.values()))[0]
        self._spot, self._quantity = first.spot, first.subject.quantity
        rules = ranking_rules(first.subject)
        self.criterion, self.chosen = rules.criterion, tuple[str, ...]()

        candidates = locator.decision(self._spot, rules).candidates
        barred = {candidate.attribute for candidate in candidates if not candidate.eligible}
        shown = {test: pair for test, pair in shown.items() if test.column.name not in barred}
        self._figures = {test: belief.finding for test, (_, belief) in shown.items()}
        truths = {test: truth for test, (truth, _) in shown.items()}
        scored = {test.column.name for test in shown if not isinstance(test, Cut)} | barred
        for split in (c.split for c in candidates if c.attribute not in scored):
            about = replace(first.subject, attribute=split.column.name, threshold=None, values=())
            working = split_working(self._quantity, split, rules, about.setting.base)
            truths.setdefault(split.test, Truth(about, self._spot, working, split))

        true = {test: truth.value for test, truth in truths.items()}
        self._printed = true | {test: belief.value for test, (_, belief) in shown.items()}
        self._shifts: dict[_Mistakes, dict[Test, Exact]] = {}
        for test, (truth, belief) in shown.items():
            for mistakes, shift in self._shares(truth, belief):
                self._shifts.setdefault(mistakes, {})[test] = shift
        self._spread({test: truth for test, truth in truths.items() if test not in shown})
        self._in_truth, self._as_printed = self._best(true), self._best(self._printed)
        self._blamed = self._blame()

    def _roots(self, error: Finding) -> _Mistakes:
        return frozenset(self._origins(error))

    def _best(self, scores: Mapping[Test, Exact]) -> list[Test]:
        return all_best(scores, scores.__getitem__, self._quantity)

    def _shares(self, truth: Truth, belief: Belief) -> Iterable[tuple[_Mistakes, Exact]]:
        """How far each mistake moves a score. Those that cannot be told apart share the rest."""
        if not belief.finding.wrong:
            return ()
        shares: dict[_Mistakes, Exact] = {}
        left = self._roots(belief.finding)
        if impurity := self._node_impurity(belief.finding):
            shares[self._roots(impurity)] = self._shift(truth, impurity, _face(impurity))
            left -= self._roots(impurity)
        for root in left:
            slip = next((cause for cause in root.causes if cause.why is Why.ARITHMETIC), None)
            if root.follows and slip and slip.gives is not None:
                printed, given = (self._shift(truth, root, v) for v in (_face(root), slip.gives))
                if printed != given:
                    shares[frozenset([root])] = printed - given
                    left -= {root}
        rest = belief.value - truth.value - sum(shares.values(), exact(0))
        bearer = left or next(iter(shares))
        return (shares | {bearer: shares.get(bearer, exact(0)) + rest}).items()

    def _node_impurity(self, score: Finding) -> Finding | None:
        """The wrong figure for the node's own impurity that a score rests on."""
        for error in _ancestors(score):
            about = error.subject
            is_plain = about and about.attribute is None and about.label is None
            if about and is_plain and self._locator.spot(about.setting, about.node) is self._spot:
                return error
        return None

    def _shift(self, truth: Truth, error: Finding, value: Exact | None) -> Exact:
        """How much a score moves if the part of its working that `error` is about has `value`."""
        if (about := error.subject) is None:
            return exact(0)
        spot = self._locator.spot
        parts = {
            part: value
            for part, other in truth.parts.items()
            if (other.quantity, other.attribute) == (about.quantity, about.attribute)
            and spot(other.setting, other.node) is spot(about.setting, about.node)
        }
        try:
            return value_of(truth.working, parts.get, about.setting.base) - truth.value
        except NoValueError:
            return exact(0)

    def _spread(self, unscored: Mapping[Test, Truth]) -> None:
        """Splits that the source does not score have their true values, from its own impurity."""
        impurities = [self._node_impurity(figure) for figure in self._figures.values()]
        if not impurities or None in impurities or (impurity := impurities[-1]) is None:
            return
        if len(shifts := self._shifts.get(self._roots(impurity), {})) == len(impurities):
            for test, truth in unscored.items():
                shifts[test] = self._shift(truth, impurity, _face(impurity))
                self._printed[test] += shifts[test]

    def _misleads(self, mended: Iterable[_Mistakes]) -> bool:
        """Whether a split that is not among the best comes first, with these mistakes mended."""
        scores = dict(self._printed)
        for test, shift in (pair for each in mended for pair in self._shifts[each].items()):
            scores[test] -= shift
        return not set(self._best(scores)) <= set(self._in_truth)

    def _blame(self) -> set[Finding]:
        """The mistakes without which the right split leads, and those that mislead on their own."""
        if not self._misleads([]) or self._misleads(self._shifts):
            return set()
        leaders = {*self._as_printed, *self._in_truth}
        involved = [each for each, shifts in self._shifts.items() if leaders & shifts.keys()]
        decisive = [
            each
            for each in involved
            if not self._misleads([each]) or self._misleads(self._shifts.keys() - {each})
        ]
        return {root for each in decisive or involved for root in each}

    def behind(self, attributes: tuple[str, ...], is_wrong: bool) -> list[Finding]:
        """The wrong scores that a choice of these attributes rests on."""
        leading = [test for test in self._as_printed if test.column.name in attributes]
        if is_wrong:
            misled = any(test not in self._in_truth for test in leading)
            leading = list(dict.fromkeys([*self._as_printed, *self._in_truth])) if misled else []
        errors = [self._figures[test] for test in leading if test in self._figures]
        return [f for f in errors if f.wrong and (not is_wrong or self._roots(f) & self._blamed)]

    def effects(self) -> Iterator[tuple[Finding, Effect]]:
        misled = {test.column.name for test in self._as_printed if test not in self._in_truth}
        # Scores that the source itself passes over do not shape its tree.
        is_heeded = not self.chosen or bool(misled & set(self.chosen))
        chosen = () if is_heeded else tuple(dict.fromkeys(self.chosen))
        names = tuple(_names(self._as_printed)), tuple(_names(self._in_truth))
        for root in {root for error in self._errors for root in self._roots(error)}:
            changes = is_heeded and root in self._blamed
            if self._in_truth:
                yield root, Effect(self._spot.path, self._quantity, *names, changes, chosen)


def _criterion_ranked_by(truth: Truth) -> str | None:
    if truth.split is None:
        return None
    rules = ranking_rules(truth.subject)
    ranking = rules.scoring.index_name, rules.scoring.decrease_name, rules.scoring.score
    return rules.criterion if truth.subject.quantity in ranking else None


def _deciding(scores: _Scores, choice: Finding | None) -> _Shown:
    """Each split's last score before the choice, in the measure given for most splits, and last."""
    by_measure: dict[Quantity, _Shown] = {}
    for truth, belief in scores:
        assert truth.split is not None
        shown = by_measure.pop(truth.subject.quantity, {})
        is_late = choice is not None and belief.finding.place.line > choice.place.line
        if not (is_late and truth.split.test in shown):
            shown[truth.split.test] = truth, belief
        by_measure[truth.subject.quantity] = shown
    return max(reversed(by_measure.values()), key=len)


def _ancestors(error: Finding) -> Iterator[Finding]:
    """Nearest first."""
    queue, met = list(error.follows), set(error.follows)
    for finding in queue:
        yield finding
        queue += [earlier for earlier in finding.follows if earlier not in met]
        met.update(finding.follows)


def _face(error: Finding) -> Exact | None:
    figure = error.expr and Figure.of(error.expr)
    return exact(figure.value) if figure else None


def _moved_cut(truth: Truth, belief: Belief, locator: Locator) -> dict[Finding, Effect]:
    """A wrong best threshold of the winning attribute changes the split, if rows change sides."""
    spot, split = truth.spot, truth.split
    if split is None or not isinstance(cut := split.test, Cut) or truth.subject.threshold:
        return {}
    decision = locator.decision(spot, truth.subject.setting.rules)
    values = (
        cut.column.values[c] for c in spot.sample.statistics_by_code(cut.column) if c != MISSING
    )
    moved = any((belief.value >= value) != (cut.threshold >= value) for value in values)
    if not moved or all(best.attribute != cut.column.name for best in decision.tied):
        return {}
    printed = f"{cut.column.name}≤{belief.finding.printed}"
    effect = Effect(spot.path, Quantity.THRESHOLD, (printed,), (branch_text(cut, 0),), True)
    return {belief.finding: effect}


def _names(tests: list[Test]) -> Iterator[str]:
    for test in tests:
        multiway = not isinstance(test, Cut) and test.multiway
        yield test.column.name if multiway else branch_text(test, 0)
