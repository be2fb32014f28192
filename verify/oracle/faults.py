"""Faults that have been reported against tree libraries, as predictions of what a node shows."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial

from verify.data.table import MISSING, Column, Continuous, Table
from verify.exact import Exact, exact, in_base
from verify.oracle.choices import twin, winning_splits
from verify.oracle.findings import NodeFinding, Reason
from verify.oracle.layout import Binding, Division, Layout
from verify.trees.quantities import Quantity
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Cut, Split, Test
from verify.trees.splitter import Candidate, Decision, Stop, available, best_of, early_stop, rank
from verify.trees.statistics import Statistics

_CLOSE = Fraction(1, 10**6)
_HALF_RANGES = (2**127, 2**1023)
"""Two values above one of these overflow float32 or float64 when they are added."""


@dataclass(frozen=True)
class Scene:
    """One node, with every split that the rules offer there."""

    layout: Layout
    index: int
    rules: Rules

    @cached_property
    def offers(self) -> list[list[Split]]:
        site, rules = self.layout.site(self.index), self.rules
        if early_stop(site.sample, rules, site.depth):
            return []
        columns = available(site.sample.table, rules, site.used)
        offers = (list(site.offers(column, rules)) for column in columns)
        return [splits for splits in offers if splits]

    @cached_property
    def chosen(self) -> Split | None:
        """The offer that the tree took."""
        binding, sample = self.layout.binding(self.index), self.layout.sample(self.index)
        if not isinstance(binding, Binding):
            return None
        return twin(sample.split(binding.test), (s for o in self.offers for s in o), sample)

    def known_values(self, split: Split) -> dict[int, Statistics]:
        by_code = self.layout.sample(self.index).statistics_by_code(split.column)
        return {code: part for code, part in by_code.items() if code != MISSING}

    def follows_without(
        self, skipped: Callable[["Scene", Split], bool], always: bool = True
    ) -> bool:
        """Whether the node is what a program does that overlooks these splits, or some of them."""
        if always and self.chosen and skipped(self, self.chosen):
            return False
        kept = ([s for s in o if s is self.chosen or not skipped(self, s)] for o in self.offers)
        return self.follows(rank(self.candidates(kept), self.rules))

    def candidates(self, offers: Iterable[Iterable[Split]]) -> list[Candidate]:
        return [candidate for splits in offers if (candidate := best_of(splits, self.rules))]

    def follows(self, decision: Decision) -> bool:
        if decision.winner is None:
            return self.layout.binding(self.index) is None
        tests = [split.test for candidate in decision.tied for split in candidate.splits]
        return self.chosen is not None and self.chosen.test in tests

    def follows_score(
        self, score: Callable[["Scene", Split], Exact], as_ratio: bool = False
    ) -> bool:
        """Whether the node is what a program does that ranks by this; `as_ratio`, once the cuts
        are chosen and the mean-gain filter is passed."""
        if self.layout.binding(self.index) is None:
            return not self.offers
        if self.chosen is None:
            return False
        own, rivals = score(self, self.chosen), [s for splits in self.offers for s in splits]
        if as_ratio:
            candidates = self.layout.site(self.index).decision(self.rules).candidates
            rivals = [candidate.split for candidate in candidates if candidate.eligible]
        return all(own >= score(self, split) for split in rivals)


def _constant_where_known(scene: Scene, split: Split) -> bool:
    return len(scene.known_values(split)) < 2


def _beside_repeats(scene: Scene, split: Split) -> bool:
    if not isinstance(split.test, Cut) or split.test.unbounded:
        return False
    by_code = scene.known_values(split)
    sides = [[code for code in by_code if split.test.branch_of(code) == side] for side in (0, 1)]
    return not all(
        scene.rules.scoring.is_pure(by_code[code]) for code in (*sides[0][-1:], *sides[1][:1])
    )


def _filled(split: Split) -> list[Statistics]:
    return [part for part, size in zip(split.branches, split.sizes, strict=True) if size]


def _has_pure_child(scene: Scene, split: Split) -> bool:
    return any(map(scene.rules.scoring.is_pure, _filled(split)))


def _end_cut(side: int) -> Callable[[Scene, Split], bool]:
    def is_end(scene: Scene, split: Split) -> bool:
        sides = [split.test.branch_of(code) for code in scene.known_values(split)]
        return isinstance(split.test, Cut) and not split.test.unbounded and sides.count(side) == 1

    return is_end


def _unweighted(scene: Scene, split: Split) -> Exact:
    impurity = scene.rules.scoring.impurity
    parts = list(map(impurity, _filled(split)))
    return (impurity(split.routed) - sum(parts, exact(0)) / len(parts)) * split.rho


def _carried_split_info(scene: Scene, split: Split) -> Exact:
    position = scene.layout.root.table.position
    earlier = [
        o[0] for o in scene.offers if position(o[0].column.name) < position(split.column.name)
    ]
    infos = (other.measure(Quantity.SPLIT_INFO, scene.rules) for other in (*earlier, split))
    return split.gain / sum(infos, exact(0))


def _inflated(scene: Scene, split: Split) -> Exact:
    """Rows with a missing value stay in the denominator but join no branch."""
    sample, mass = scene.layout.sample(scene.index), scene.rules.scoring.mass
    return (mass(sample.statistics) - sum(map(mass, split.branches), exact(0))) / sample.weight


class _WithoutRho(Split):
    rho = 1


def _forgets_rho(scene: Scene) -> bool:
    offers = ([_WithoutRho(s.test, s.branches, s.missing) for s in o] for o in scene.offers)
    return scene.follows(rank(scene.candidates(offers), scene.rules))


def _is_unused(scene: Scene, column: Column) -> bool:
    return isinstance(column, Continuous) or column.name not in scene.layout.site(scene.index).used


def _is_unused_and_known(scene: Scene, column: Column) -> bool:
    return _is_unused(scene, column) and bool(scene.layout.sample(scene.index).known(column).rows)


def _dilutes_mean(counted: Callable[[Scene, Column], bool], scene: Scene) -> bool:
    """The gains are divided by the number of these attributes, with or without a split."""
    rules, candidates = scene.rules, scene.candidates(scene.offers)
    divisor = sum(counted(scene, column) for column in scene.layout.root.table.attributes)
    mean = sum((candidate.gain for candidate in candidates), exact(0)) / max(divisor, 1)
    eligible = [c for c in candidates if c.gain >= mean - rules.mean_gain_slack]
    return scene.follows(rank(eligible, replace(rules, mean_gain_filter=False)))


def _rounds_thresholds(places: int, scene: Scene) -> bool:
    """Either the best threshold is rounded, or every threshold is before it is tried."""

    def rounded(split: Split) -> set[Fraction]:
        if not isinstance(split.test, Cut):
            return set()
        nudge = Fraction(1, 10 ** (places + 9))  # a double may round a half either way
        return {round(split.test.threshold + by, places) for by in (-nudge, nudge)}

    def is_lost(scene: Scene, split: Split) -> bool:
        if not isinstance(cut := split.test, Cut) or split is scene.chosen:
            return False
        sample = scene.layout.sample(scene.index)
        moved = (
            sample.split(replace(cut, threshold=to)) for to in rounded(split) - {cut.threshold}
        )
        return any(other.branches != split.branches for other in moved)

    node = scene.layout.node(scene.index)
    if node.threshold and (value := node.threshold.value) is not None:
        if value != round(value, places):
            return False
        best = winning_splits(scene.layout.site(scene.index).decision(scene.rules), scene.rules)
        if any(split.column is node.column and value in rounded(split) for split in best):
            return True
    return scene.follows_without(is_lost)


def skips_repeats(scene: Scene) -> bool:
    return scene.follows_without(_beside_repeats, always=False)


def _dropping_missing(sample: Sample, test: Test) -> tuple[Sample, ...]:
    return sample.known(test.column).divide(test)


def _copying_missing(sample: Sample, test: Test) -> tuple[Sample, ...]:
    weights = dict(sample.items())
    missing = [row for row in sample.rows if test.column.codes[row] == MISSING]
    parts = (sorted([*p.rows, *missing]) if p.rows else [] for p in _dropping_missing(sample, test))
    return tuple(Sample(sample.table, p, [weights[r] for r in p], sample.root) for p in parts)


MISSING_ROW_DIVISIONS: dict[str, Division] = {
    "gap-rows-dropped": _dropping_missing,
    "gap-rows-copied": _copying_missing,
}
"""Each fault that changes the rows below a split, with how it divides them."""


def choice_faults(rules: Rules, table: Table) -> Iterator[tuple[str, Callable[[Scene], bool]]]:
    """Each fault that changes what is chosen, with the test of whether a node fits it."""
    if rules.scoring.is_ratio:
        yield "gain-not-ratio", lambda scene: scene.follows_score(lambda _, split: split.gain)
        yield "split-info-not-reset", lambda scene: scene.follows_score(_carried_split_info, True)
    if rules.scoring.filters_by_mean:
        for counted in (_is_unused, _is_unused_and_known, lambda scene, column: True):
            yield "mean-gain-diluted", partial(_dilutes_mean, counted)
    if rules.gap_rows == "best-side":
        yield "constant-with-gaps", lambda scene: scene.follows_without(_constant_where_known)
    elif any(column.missing_count() for column in table.attributes):
        yield "gaps-inflate-gain", lambda scene: scene.follows_score(_inflated)
        yield "rho-forgotten", _forgets_rho
    yield "children-unweighted", lambda scene: scene.follows_score(_unweighted)
    yield "pure-child-rejected", lambda scene: scene.follows_without(_has_pure_child)
    yield "first-cut-skipped", lambda scene: scene.follows_without(_end_cut(0))
    yield "last-cut-skipped", lambda scene: scene.follows_without(_end_cut(1))
    if any(isinstance(column, Continuous) for column in table.attributes):
        for places in range(1, 7):
            yield "threshold-rounded", partial(_rounds_thresholds, places)


def plain_faults(scene: Scene, finding: NodeFinding) -> Iterator[str]:
    """The faults that a finding shows by itself."""
    node = scene.layout.node(scene.index)
    if finding.reason is Reason.CLASS_COLUMN:
        yield "class-column"
    if finding.stop is Stop.PURE and not scene.layout.arithmetic.sums_exactly(scene.layout.root):
        yield "pure-node-split"
    if node.threshold and node.threshold.value is None and isinstance(node.column, Continuous):
        largest = max(abs(node.column.values[0]), abs(node.column.values[-1]))
        if finding.aspect == "split" and any(h <= largest < 2 * h for h in _HALF_RANGES):
            yield "midpoint-overflow"
    if finding.figure:
        yield from _figure_faults(scene, finding)


def _figure_faults(scene: Scene, finding: NodeFinding) -> Iterator[str]:
    layout, rules, figure = scene.layout, scene.rules, finding.figure
    assert figure
    stated, true = finding.given_score, finding.better_score
    guesses: dict[str, Exact] = {}
    criterion = rules.scoring
    in_bits = criterion.in_bits and (figure.kind == "impurity" or not criterion.is_ratio)
    if true is not None and figure.kind in ("impurity", "score") and in_bits:
        guesses["natural-log"] = in_base(true, "e")
    if figure.kind == "impurity" and scene.index:
        parent = layout.parent(scene.index)
        whole = criterion.impurity(layout.sample(parent).statistics)
        others = (layout.sample(c).statistics for c in layout.children(parent) if c != scene.index)
        guesses["parent-minus-left"] = whole - sum(map(criterion.impurity, others), exact(0))
    for splits in scene.offers if figure.kind == "score" else ():
        if splits[0].column.name == figure.subject:
            guesses["gaps-inflate-gain"] = max(_inflated(scene, split) for split in splits)
            if criterion.index_name is Quantity.GINI_INDEX:
                guesses["gini-index"] = min(s.measure(Quantity.GINI_INDEX, rules) for s in splits)
    fitting = [
        n for n, guess in guesses.items() if stated is not None and abs(guess - stated) < _CLOSE
    ]
    yield from fitting
    has_missing = any(column.missing_count() for column in layout.root.table.attributes)
    if has_missing and rules.gap_rows == "best-side" and figure.kind != "score":
        yield "gap-count-leaks"
