"""What rpart's search at one node is sure to find, and what it may."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

from verify.data.table import MISSING, Column, Nominal
from verify.exact import Exact, exact
from verify.oracle.allowance import SCORE_ALLOWANCE, class_allowance
from verify.oracle.findings import NodeFinding, NodeVerdict, Reason
from verify.oracle.site import Site
from verify.trees.candidates import candidate_splits
from verify.trees.factors import level_means, scans_by_mean
from verify.trees.rules import Rules
from verify.trees.splits import Grouping, Split
from verify.trees.splitter import Stop, early_stop, score_of
from verify.wording import Message

_NEGLIGIBLE = Fraction(1, 10**10)
"""rpart drops an improvement of at most this times the largest that it has met."""
_FEW_LEVELS = 8
"""So many have 127 subsets, each of which is scored at every node that is grown again."""
_OF_SEARCH = (Reason.WORSE_ATTRIBUTE, Reason.WORSE_CUT, Reason.SHAPE, Reason.EARLY_LEAF)


class Offers:
    def __init__(self, site: Site, rules: Rules) -> None:
        self._site, self._sample, self._rules = site, site.sample, rules
        self._means: dict[Nominal, dict[int, Fraction]] = {}

    @cached_property
    def margin(self) -> Fraction:
        """For a score. Class weights are scaled by priors, so not even whole ones add exactly."""
        if self._rules.scoring.regression:
            return self._site.arithmetic.score(self._sample)
        return SCORE_ALLOWANCE * Fraction(class_allowance(Fraction(len(self._sample.rows))))

    @cached_property
    def least(self) -> Exact:
        """A score up to this may be dropped. An improvement is a share of the node's squared error
        or, for classes, a weight times a fall in impurity, and so at most the root's total."""
        criterion, sample = self._rules.scoring, self._sample
        if criterion.regression:
            return criterion.impurity(sample.statistics) * _NEGLIGIBLE + self.margin
        return criterion.mass(sample.root.statistics) * _NEGLIGIBLE / sample.weight + self.margin

    def _ranking(self, column: Column) -> dict[int, Fraction] | None:
        """The levels' means, if the attribute is scanned by them."""
        scanned = self._rules.nominal_splits == "by-mean" and scans_by_mean(self._sample)
        if not (scanned and isinstance(column, Nominal)):
            return None
        if column not in self._means:
            by_code = self._sample.statistics_by_code(column)
            self._means[column] = level_means(by_code, self._sample.table.target)
        return self._means[column]

    def _spacing(self, split: Split) -> Fraction | None:
        """Between the means of the two groups' nearest levels; below 0 where they interleave."""
        if (means := self._ranking(split.column)) is None or not isinstance(split.test, Grouping):
            return None
        # Another program's split may have further branches, which no row here takes.
        groups = ([means[code] for code in group if code in means] for group in split.test.groups)
        one, other = filter(None, groups)
        return max(min(other) - max(one), min(one) - max(other))

    @cached_property
    def _close(self) -> Fraction:
        return 2 * self._site.arithmetic.value(self._sample)

    def level_ties(self, *, followed: bool) -> Iterator[Column]:
        """The factors in which the order of levels with equal means could decide which splits a
        minimum size admits: those whose every order `choices` has `followed`, or the others."""
        for column in self._sample.table.attributes if self._rules.min_leaf_rows > 1 else ():
            means = sorted((self._ranking(column) or {}).values())
            is_tied = any(upper - lower <= self._close for lower, upper in pairwise(means))
            if is_tied and (len(means) <= _FEW_LEVELS) == followed:
                yield column

    def surely_saves(self, column: Column) -> Exact:
        """The risk that a split on this column removes, at the least, if it wins."""
        is_score = self._rules.scoring.is_sum and MISSING not in self._sample.codes_present(column)
        return self._best(losing=True) - self.margin if is_score else exact(0)

    def is_met(self, split: Split) -> bool:
        """Levels with equal means come in the order of R's factor, which is not known."""
        return (spacing := self._spacing(split)) is None or spacing > self._close

    def may_be_lost(self, split: Split) -> bool:
        """A side's class weights come by subtraction: for a cut, only the upper side's. Where
        weights round, one that should be 0 can come out below, and rpart then takes its logarithm
        and passes the split over."""
        if not self._rules.scoring.in_bits or self._site.arithmetic.weighs_exactly(self._sample):
            return False
        sides = split.counts if isinstance(split.test, Grouping) else split.counts[1:]
        known = list(map(sum, zip(*split.counts, strict=True)))
        pairs = (pair for side in sides for pair in zip(side, known, strict=True))
        return any(whole and not part for part, whole in pairs)

    def could_offer(self, split: Split) -> bool:
        if sum(map(bool, split.sizes)) != 2:
            return False
        codes, test = split.column.codes, split.test
        sides = [test.branch_of(codes[row]) for row in self._sample.rows if codes[row] >= 0]
        spacing = self._spacing(split)
        large = min(sides.count(0), sides.count(1)) >= self._rules.min_leaf_rows
        return large and (spacing is None or spacing >= -self._close)

    @cached_property
    def scored(self) -> list[tuple[Split, Exact]]:
        sample, rules = self._sample, self._rules
        splits = (s for c in sample.table.attributes for s in candidate_splits(sample, c, rules))
        return [(split, score_of(split, rules)) for split in splits]

    def _best(self, losing: bool) -> Exact:
        met = (pair for pair in self.scored if self.is_met(pair[0]))
        found = (score for split, score in met if not (losing and self.may_be_lost(split)))
        return max(found, default=exact(0))

    def choices(self) -> Iterator[Split | None]:
        """Every split that doubles could lead rpart to, and None if they could lead it to none."""
        if early_stop(self._sample, self._rules, self._site.depth):
            yield None
            return
        best = self._best(losing=True)
        if best <= self.least:
            yield None
        yield from (split for split, score in self.scored if score + self.margin >= best)
        any_subset = replace(self._rules, nominal_splits="subsets")
        for column in self.level_ties(followed=True):
            offered = filter(self.could_offer, candidate_splits(self._sample, column, any_subset))
            yield from (s for s in offered if score_of(s, self._rules) + self.margin >= best)

    def reconsidered(self, finding: NodeFinding) -> NodeFinding:
        """The finding on a split or a leaf, allowing for the ways of rpart's search."""
        split, better = finding.given, finding.better
        if finding.verdict is not NodeVerdict.WRONG or (split and not self.could_offer(split)):
            return finding
        if finding.reason is Reason.NEEDLESS and finding.stop in (Stop.PURE, Stop.NO_GAIN):
            # Equal targets less their rounded mean are not quite 0, so their sums are not either.
            is_noise = finding.stop is Stop.NO_GAIN or self._rules.scoring.regression
            rounds = is_noise and not (self._rules.min_gain or self._rules.min_decrease)
            return replace(finding, verdict=NodeVerdict.ROUNDING) if rounds else finding
        if finding.reason not in _OF_SEARCH:
            return finding
        own = score_of(split, self._rules) if split else exact(0)
        bar = own + self.margin if split else self.least
        is_sure = better and self.is_met(better) and not self.may_be_lost(better)
        if better and is_sure and score_of(better, self._rules) > bar:
            return finding
        if self._best(losing=False) <= own:
            return NodeFinding(NodeVerdict.TIED, finding.aspect, given=split, better=split)
        if self._best(losing=False) <= bar:
            return replace(finding, verdict=NodeVerdict.ROUNDING)
        if self._best(losing=True) <= bar:
            return replace(finding, verdict=NodeVerdict.ROUNDING, remark=Message("rpart.lost"))
        return finding
