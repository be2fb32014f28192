"""The steps of one attribute at one node."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeVar

from verify.data.table import MISSING, Continuous
from verify.derivation.presentation import Presentation
from verify.derivation.steps import Alternative, AttributeStep, Group, Some, SplitWorking
from verify.exact import Exact, in_base
from verify.trees.candidates import candidate_splits, side_weight
from verify.trees.criteria.base import RegressionCriterion
from verify.trees.factors import ranked_levels
from verify.trees.quantities import Quantity
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Cut, Split
from verify.trees.splitter import Candidate
from verify.trees.statistics import Moments, Statistics, weight_of
from verify.trees.terms import Working
from verify.trees.working import corrected_working, split_result, split_working

_T = TypeVar("_T")
MAX_CLASSES_IN_FULL = 3
"""Among more classes than this, those without rows are left out of a formula."""


def impurity_step(statistics: Statistics, rules: Rules, options: Presentation) -> Working:
    if not isinstance(statistics, Moments) and len(statistics) > MAX_CLASSES_IN_FULL:
        statistics = tuple(filter(None, statistics))
    return rules.scoring.working(statistics, options.base)


def group_of(sample: Sample, rules: Rules, options: Presentation) -> Group:
    rows = ((sample.table.row_id(row), weight) for row, weight in sample.items())
    group = Group(Some.first(rows, options.limits.row_ids, len(sample.rows)), sample.statistics)
    criterion, moments, targets = rules.scoring, sample.statistics, sample.targets
    if isinstance(criterion, RegressionCriterion) and isinstance(moments, Moments) and targets:
        shown = sample.rows[: options.limits.row_ids]
        values = tuple(targets.values[targets.codes[row]] for row in shown)
        return replace(
            group, values=values, leaf=criterion.leaf_working(moments) if shown else None
        )
    return group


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
        criterion = self.rules.scoring
        by_index = criterion.shown_by_index and not self.missing
        return criterion.index_name if by_index else criterion.score

    @property
    def _chi_square(self) -> list[Quantity]:
        return [Quantity.CHI_SQUARE] * self.options.chi_square

    def _columns(self) -> list[Quantity]:
        criterion = self.rules.scoring
        rho = [Quantity.RHO] * (self.missing and not criterion.is_sum)
        if criterion.is_ratio:
            return [*rho, criterion.decrease_name, Quantity.SPLIT_INFO, self.ranked_by]
        both = [criterion.index_name, criterion.decrease_name]
        return [*rho, self.ranked_by] if self.missing else both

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
        measures = self._measures(
            candidate, self._columns() + self._chi_square, formulas=self.options.carry
        )
        return AttributeStep(candidate, tuple(measures))

    def detailed(self, step: AttributeStep, worked: bool) -> AttributeStep:
        """`step` with its thresholds or groupings and, if `worked`, its calculation."""
        candidate = step.candidate
        split = candidate.split
        if step.is_binary:
            routes_missing = split.test.gap_branch is not None and any(
                split.column.codes[row] == MISSING for row in self.sample.rows
            )
            splits = list(candidate_splits(self.sample, split.column, self.rules))
            step = replace(
                step,
                alternatives=self._alternatives(splits, candidate),
                curve=self._curve(splits, split, routes_missing),
                routes_missing=routes_missing,
                values=self._values(split) if worked else (),
                ranking=ranked_levels(self.sample, split.column, self.rules),
                side_weight=side_weight(self.sample, split.column, self.rules),
            )
        return self.calculated(step) if worked else step

    def calculated(self, step: AttributeStep) -> AttributeStep:
        candidate, split = step.candidate, step.candidate.split
        limits, statistics = self.options.limits, self.sample.statistics
        classes = 0 if isinstance(statistics, Moments) else sum(map(bool, statistics))
        if len(split.branches) <= limits.worked_branches and classes <= limits.classes:
            step = replace(step, working=self._calculation(candidate))
        return step

    def _values(self, split: Split) -> tuple[str, ...]:
        column = split.column
        codes = sorted({column.codes[row] for row in self.sample.rows} - {MISSING})
        if not isinstance(column, Continuous) or len(codes) > self.options.limits.alternatives:
            return ()
        return tuple(map(column.written, codes))

    @property
    def _cut_by(self) -> Quantity:
        return self.rules.scoring.cut_score if self.rules.scoring.is_ratio else self.ranked_by

    def _alternatives(self, splits: list[Split], candidate: Candidate) -> Some[Alternative]:
        tests, best = [split.test for split in splits], {split.test for split in candidate.splits}
        near = around(splits, tests.index(candidate.split.test), self.options.limits.alternatives)
        return Some(tuple(self._alternative(s, s.test in best) for s in near), len(splits))

    def _alternative(self, split: Split, best: bool) -> Alternative:
        criterion, quantity = self.rules.scoring, self._cut_by
        sides = list(map(criterion.impurity, split.branches))
        if criterion.in_bits:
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
        split, rules, options = candidate.split, self.rules, self.options
        criterion, missing, complete = rules.scoring, split.has_missing, split.on_known_rows()
        first = self.ranked_by if criterion.shown_by_index else criterion.decrease_name
        routed = self.sample.known(split.column) if missing else self.sample
        on_known = [
            replace(impurity_step(statistics, rules, options), branch=branch)
            for branch, statistics in enumerate(split.branches)
            if weight_of(statistics)
        ]
        if missing and first is criterion.decrease_name:
            on_known.insert(0, impurity_step(split.routed, rules, options))
        if options.notation == "lihang" and criterion.index_name is Quantity.CONDITIONAL_ENTROPY:
            on_known.append(self._working(criterion.index_name, complete))
        if missing:
            on_known.append(self._working(first, complete))
        ratio = [Quantity.SPLIT_INFO, Quantity.GAIN_RATIO] * criterion.is_ratio
        scaled = missing and not criterion.is_sum
        workings = [self._working(Quantity.RHO, split)] if scaled else []
        workings += (replace(working, known_only=missing) for working in on_known)
        workings += self._measures(candidate, [first, *ratio, *self._chi_square])
        return SplitWorking(
            group_of(routed, rules, options) if missing else None,
            tuple(group_of(part, rules, options) for part in routed.divide(split.test)),
            tuple(workings),
        )
