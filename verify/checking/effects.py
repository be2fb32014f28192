"""Whether wrong scores change the split that is chosen."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

from verify.checking.claims import Choice
from verify.checking.findings import Cause, Effect, Finding, Why
from verify.checking.ledger import Belief, Ledger
from verify.checking.locator import Locator, Spot
from verify.checking.truth import CRITERION_OF, Truth, ranking_rules
from verify.data.table import GAP
from verify.exact import Exact, in_base
from verify.trees.quantities import Quantity
from verify.trees.splits import Cut, Test, branch_text
from verify.trees.splitter import all_best
from verify.trees.working import IN_BITS


class Rankings:
    """The source's scores, by node and measure, wherever one of them is wrong."""

    def __init__(self, ledger: Ledger, locator: Locator) -> None:
        groups: dict[Hashable, list[tuple[Truth, Belief]]] = {}
        for truth, belief in ledger.results:
            if truth.subject.quantity in CRITERION_OF:
                groups.setdefault((truth.spot, truth.subject.quantity), []).append((truth, belief))
        self.effects: dict[Finding, Effect] = {}
        for truth, belief in ledger.results:
            if truth.subject.quantity is Quantity.THRESHOLD and belief.finding.wrong:
                self.effects |= _moved_cut(truth, belief, locator)
        self._leaders: dict[Spot, dict[str, list[Finding]]] = {}
        for scores in groups.values():
            errors = [belief.finding for _, belief in scores if belief.finding.wrong]
            if errors and (effect := self._rank(scores, errors, locator)):
                self.effects |= dict.fromkeys(errors, effect)

    def _rank(
        self, scores: list[tuple[Truth, Belief]], errors: list[Finding], locator: Locator
    ) -> Effect | None:
        about, spot = scores[0][0].subject, scores[0][0].spot
        rules, quantity = ranking_rules(about), about.quantity
        decision = locator.decision(spot, rules)
        barred = {c.attribute for c in decision.candidates if not c.eligible}
        shown = [
            (t.split, t, b) for t, b in scores if t.split and t.subject.attribute not in barred
        ]
        true: dict[Test, Exact] = {split.test: truth.value for split, truth, _ in shown}
        # An attribute that the source does not score is taken to have been scored rightly.
        scored = {test.column.name for test in true if not isinstance(test, Cut)} | barred
        for candidate in decision.candidates:
            if candidate.attribute not in scored:
                value = candidate.split.measure(quantity, rules)
                base = about.setting.base if quantity in IN_BITS else 2
                true[candidate.split.test] = in_base(value, base)
        if not true:
            return None
        printed = true | {split.test: belief.value for split, _, belief in shown}
        as_printed = all_best(printed, printed.__getitem__, quantity)
        in_truth = all_best(true, true.__getitem__, quantity)
        involved = {test.column.name for test in (*as_printed, *in_truth)}
        decisive = [f for f in errors if f.subject and f.subject.attribute in involved]
        self._leaders.setdefault(spot, {}).update({t.column.name: decisive for t in as_printed})
        return Effect(spot.path, quantity, tuple(_names(as_printed)), tuple(_names(in_truth)))

    def link(self, finding: Finding, spot: Spot) -> Finding:
        """A choice rests on wrong scores if they put its attribute first."""
        assert isinstance(finding.claim, Choice)
        leaders = self._leaders.get(spot, {})
        errors = [error for name in finding.claim.attributes for error in leaders.get(name, ())]
        if not finding.wrong:
            errors = [
                e for e in errors if e.subject and e.subject.attribute in finding.claim.attributes
            ]
        if not errors:
            return finding
        first = {error.subject and error.subject.attribute: error for error in reversed(errors)}
        follows = tuple(reversed(first.values()))
        causes = (Cause(Why.FOLLOWS),) if finding.wrong else ()
        return replace(finding, follows=follows, causes=causes)


def _moved_cut(truth: Truth, belief: Belief, locator: Locator) -> dict[Finding, Effect]:
    """A wrong best threshold of the winning attribute changes the split, if rows change sides."""
    spot, split = truth.spot, truth.split
    if split is None or not isinstance(cut := split.test, Cut) or truth.subject.threshold:
        return {}
    decision = locator.decision(spot, truth.subject.setting.rules)
    values = (cut.column.values[c] for c in spot.sample.counts_by_code(cut.column) if c != GAP)
    moved = any((belief.value >= value) != (cut.threshold >= value) for value in values)
    if not moved or all(best.attribute != cut.column.name for best in decision.tied):
        return {}
    printed = f"{cut.column.name}≤{belief.finding.printed}"
    effect = Effect(spot.path, Quantity.THRESHOLD, (printed,), (branch_text(cut, 0),))
    return {belief.finding: effect}


def _names(tests: list[Test]) -> Iterator[str]:
    for test in tests:
        multiway = not isinstance(test, Cut) and test.multiway
        yield test.column.name if multiway else branch_text(test, 0)
