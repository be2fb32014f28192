"""The steps of one attribute at one node."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeVar

from verify.data.table import GAP, Continuous
from verify.derivation.presentation import Presentation
from verify.derivation.steps import Alternative, AttributeStep, Group, Some, SplitWorking
from verify.exact import Exact, in_base
from verify.trees.candidates import candidate_splits, side_weight
from verify.trees.measures import Counts, entropy, error, gini
from verify.trees.quantities import Quantity
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Cut, Split
from verify.trees.splitter import Candidate, cut_quantity, score_quantity
from verify.trees.working import (
    IN_BITS,
    Working,
    corrected_working,
    impurity_working,
    split_result,
    split_working,
)

_T = TypeVar("_T")
FAMILIES = {
    "entropy": (Quantity.ENTROPY, Quantity.CONDITIONAL_ENTROPY, Quantity.GAIN),
    "gain-ratio": (Quantity.ENTROPY, Quantity.CONDITIONAL_ENTROPY, Quantity.GAIN),
    "gini": (Quantity.GINI, Quantity.GINI_INDEX, Quantity.GINI_DECREASE),
    "error": (Quantity.ERROR, Quantity.ERROR_INDEX, Quantity.ERROR_DECREASE),
}
_MEASURES = {Quantity.ENTROPY: entropy, Quantity.GINI: gini, Quantity.ERROR: error}
MAX_CLASSES_IN_FULL = 3
"""Among more classes than this, those without rows are left out of a formula."""


def impurity_of(rules: Rules) -> Quantity:
    return FAMILIES[rules.criterion][0]


def impurity_step(counts: Counts, rules: Rules, options: Presentation) -> Working:
    shown = counts if len(counts) <= MAX_CLASSES_IN_FULL else tuple(filter(None, counts))
    return impurity_working(impurity_of(rules), shown, options.base)


def group_of(sample: Sample, options: Presentation) -> Group:
    rows = ((sample.table.row_id(row), weight) for row, weight in sample.items())
    return Group(Some.first(rows, options.limits.row_ids, len(sample.rows)), sample.counts)


def around(items: Sequence[_T], centre: int, most: int) -> Sequence[_T]:
    start = max(0, min(centre - most // 2, len(items) - most))
    return items[start : start + most]


@dataclass(frozen=True)
class Scoring:
    """How the attributes at one node are scored and shown."""

    sample: Sample
    rules: Rules
    options: Presentation
    missing: bool
    """Whether some candidate has rows that no branch takes whole."""

    @property
    def ranked_by(self) -> Quantity:
        """With no value missing, the largest fall in Gini is the lowest index, as books show."""
        impurity, index, _ = FAMILIES[self.rules.criterion]
        by_index = impurity is not Quantity.ENTROPY and not self.missing
        return index if by_index else score_quantity(self.rules)

    def _columns(self) -> list[Quantity]:
        _, index, decrease = FAMILIES[self.rules.criterion]
        if self.rules.criterion == "gain-ratio":
            return [Quantity.RHO] * self.missing + [decrease, Quantity.SPLIT_INFO, self.ranked_by]
        return [Quantity.RHO, self.ranked_by] if self.missing else [index, decrease]

    def _working(self, quantity: Quantity, split: Split) -> Working:
        return split_working(quantity, split, self.rules, self.options.base)

    def _measures(
        self, candidate: Candidate, quantities: list[Quantity], formulas: bool = True
    ) -> Iterator[Working]:
        split, cuts, rules, base = candidate.split, candidate.cuts, self.rules, self.options.base
        for quantity in quantities:
            if not cuts or quantity is not Quantity.GAIN_RATIO:
                yield (split_working if formulas else split_result)(quantity, split, rules, base)
            if cuts and quantity in (Quantity.GAIN, Quantity.GAIN_RATIO):
                yield (
                    corrected_working(quantity, split, cuts, rules, base)
                    if formulas
                    else split_result(quantity, split, rules, base, cuts)
                )

    def summary(self, candidate: Candidate) -> AttributeStep:
        """A table needs the formulas, which are slow to build, only to carry rounded terms."""
        measures = self._measures(candidate, self._columns(), formulas=self.options.carry)
        return AttributeStep(candidate, tuple(measures))

    def detailed(self, step: AttributeStep, worked: bool) -> AttributeStep:
        """`step` with its thresholds or groupings and, if `worked`, its calculation."""
        candidate = step.candidate
        split = candidate.split
        if step.is_binary:
            routes_missing = split.test.gap_branch is not None and any(
                split.column.codes[row] == GAP for row in self.sample.rows
            )
            splits = list(candidate_splits(self.sample, split.column, self.rules))
            step = replace(
                step,
                alternatives=self._alternatives(splits, candidate),
                curve=self._curve(splits, split, routes_missing),
                routes_missing=routes_missing,
                values=self._values(split) if worked else (),
                side_weight=side_weight(self.sample, split.column, self.rules),
            )
        limits, classes = self.options.limits, sum(map(bool, self.sample.counts))
        if worked and len(split.counts) <= limits.worked_branches and classes <= limits.classes:
            step = replace(step, working=self._calculation(candidate))
        return step

    def _values(self, split: Split) -> tuple[str, ...]:
        column = split.column
        codes = sorted({column.codes[row] for row in self.sample.rows} - {GAP})
        if not isinstance(column, Continuous) or len(codes) > self.options.limits.alternatives:
            return ()
        return tuple(map(column.written, codes))

    @property
    def _cut_by(self) -> Quantity:
        return cut_quantity(self.rules) if self.rules.criterion == "gain-ratio" else self.ranked_by

    def _alternatives(self, splits: list[Split], candidate: Candidate) -> Some[Alternative]:
        tests, best = [split.test for split in splits], {split.test for split in candidate.splits}
        near = around(splits, tests.index(candidate.split.test), self.options.limits.alternatives)
        return Some(tuple(self._alternative(s, s.test in best) for s in near), len(splits))

    def _alternative(self, split: Split, best: bool) -> Alternative:
        impurity, quantity = impurity_of(self.rules), self._cut_by
        sides = [_MEASURES[impurity](counts) for counts in split.counts]
        if impurity in IN_BITS:
            sides = [in_base(side, self.options.base) for side in sides]
        working = self._working(quantity, split) if self.options.carry else None
        return Alternative(split, tuple(sides), quantity, self._score(split), best, working)

    def _score(self, split: Split) -> Exact:
        return split_result(self._cut_by, split, self.rules, self.options.base).value

    def _curve(
        self, splits: list[Split], best: Split, twice: bool
    ) -> tuple[tuple[Fraction, Exact], ...]:
        if not isinstance(best.test, Cut) or best.test.unbounded:
            return ()
        # If missing values go to one side, each threshold comes twice: follow the best's side.
        cuts = {
            split.test.threshold: split
            for split in splits
            if isinstance(split.test, Cut) and not split.test.unbounded
            if not twice or split.test.gap_branch == best.test.gap_branch
        }
        stride = -(-len(cuts) // self.options.limits.plotted)
        chosen = sorted({*list(cuts)[::stride], best.test.threshold})
        return tuple((threshold, self._score(cuts[threshold])) for threshold in chosen)

    def _calculation(self, candidate: Candidate) -> SplitWorking:
        split, options = candidate.split, self.options
        impurity, index, decrease = FAMILIES[self.rules.criterion]
        first = decrease if impurity is Quantity.ENTROPY else self.ranked_by
        missing = any(split.unknown)
        routed = self.sample.known(split.column) if missing else self.sample
        complete = replace(split, unknown=(0,) * len(split.unknown))
        on_known = [
            replace(impurity_step(counts, self.rules, options), branch=branch)
            for branch, counts in enumerate(split.counts)
            if any(counts)
        ]
        if missing and first is decrease:
            on_known.insert(0, impurity_step(split.known, self.rules, options))
        if options.notation == "lihang" and impurity is Quantity.ENTROPY:
            on_known.append(self._working(index, complete))
        if missing:
            on_known.append(self._working(first, complete))
        ratio = [Quantity.SPLIT_INFO, Quantity.GAIN_RATIO] * (self.rules.criterion == "gain-ratio")
        workings = [self._working(Quantity.RHO, split)] if missing else []
        workings += (replace(working, known_only=missing) for working in on_known)
        workings += self._measures(candidate, [first, *ratio])
        return SplitWorking(
            group_of(routed, options) if missing else None,
            tuple(group_of(part, options) for part in routed.divide(split.test)),
            tuple(workings),
        )
