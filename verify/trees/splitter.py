"""What the rules do at one node: the label, every attribute's score, the ties and the winner."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from typing import Literal, TypeVar

from verify.data.table import MISSING, Column, Continuous, Table
from verify.exact import Exact, exact, log, rational
from verify.trees.candidates import Limits, candidate_splits, possible_splits
from verify.trees.criteria import MEASURED_BY
from verify.trees.criteria.squared_error import Variance
from verify.trees.quantities import Quantity
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Cut, Split
from verify.trees.statistics import Counts, Moments

_T = TypeVar("_T")
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


class Stop(StrEnum):
    """Why a node is a leaf."""

    EMPTY = "empty"
    PURE = "pure"
    DEPTH = "depth"
    NO_CANDIDATE = "no-candidate"
    """No attribute is left, the rows agree on all that are, or no split is heavy enough."""
    NO_GAIN = "no-gain"
    """The best split gains nothing, or less than `min_gain` or `min_decrease` asks."""
    TOO_SMALL = "too-small"
    """The node has too few rows or too little weight for any split."""
    NO_MEAN = "no-mean"
    """Every candidate has too many values to count in the mean gain, so there is no mean."""
    PURE_ENOUGH = "pure-enough"
    """The impurity is within `min_impurity`, or the coefficient of variation below `min_cv`."""


@dataclass(frozen=True)
class Candidate:
    """An attribute's best splits, all exactly tied, with the score of the first."""

    splits: tuple[Split, ...]
    score: Exact
    eligible: bool = True
    """False where the mean-gain filter bars it."""
    cuts: int | None = None
    """Under the MDL correction, how many cuts were admissible."""
    in_mean: bool = True
    """False where it has too many values to count in the mean gain."""

    @property
    def penalty(self) -> Exact:
        """The MDL correction, log2(cuts) / node weight."""
        return mdl_penalty(self.split, self.cuts)

    @property
    def gain(self) -> Exact:
        """`split.gain` less the MDL correction. This feeds the mean and the ratio."""
        return self.split.gain - self.penalty if self.cuts else self.split.gain

    @property
    def split(self) -> Split:
        return self.splits[0]

    @property
    def attribute(self) -> str:
        return self.split.column.name


@dataclass(frozen=True)
class Rejection:
    """An attribute with two known values at the node that still offers no split."""

    column: Column
    reason: Literal["sizes", "gap", "mdl"]
    """Every split is too light; no neighbours are far enough apart; or the correction wins."""
    candidate: Candidate | None = None
    """For "mdl", its best cut."""


@dataclass(frozen=True)
class Decision:
    stop: Stop | None
    candidates: tuple[Candidate, ...] = ()
    tied: tuple[Candidate, ...] = ()
    """All that share the winning score, in column order."""
    winner: Candidate | None = None
    mean_gain: Exact | None = None


def lower_is_better(quantity: Quantity) -> bool:
    return quantity in MEASURED_BY and quantity is MEASURED_BY[quantity].index_name


def all_best(items: Iterable[_T], score: Callable[[_T], Exact], quantity: Quantity) -> list[_T]:
    """Every item whose score is exactly the best, in the order given."""
    best: list[_T] = []
    record, lowest = exact(0), lower_is_better(quantity)
    for item in items:
        value = score(item)
        if best and (value > record if lowest else value < record):
            continue
        if best and value == record:
            best.append(item)
        else:
            best, record = [item], value
    return best


def _winners(
    items: Iterable[_T], score: Callable[[_T], Exact], quantity: Quantity, rules: Rules
) -> list[_T]:
    """As `all_best`, but under a tolerance the lead changes only for more than that."""
    if not rules.tolerance:
        return all_best(items, score, quantity)
    best: list[_T] = []
    record = to_beat = exact(0)
    for item in items:
        value = -score(item) if lower_is_better(quantity) else score(item)
        if not best or value > to_beat:
            best, record, to_beat = [item], value, value + rules.tolerance
        elif value == record:
            best.append(item)
    return best


def mdl_penalty(split: Split, cuts: int | None) -> Exact:
    return log(cuts) / split.weight if cuts else exact(0)


def score_of(split: Split, rules: Rules, cuts: int | None = None) -> Exact:
    """What attributes are ranked by. `cuts` is as in `Candidate`."""
    if not cuts:
        return split.measure(rules.scoring.score, rules)
    gain = split.gain - mdl_penalty(split, cuts)
    return gain / split.measure(Quantity.SPLIT_INFO, rules) if rules.scoring.is_ratio else gain


def best_of(splits: Iterable[Split], rules: Rules) -> Candidate | None:
    """The candidate made of one attribute's splits."""
    ranking, listed = rules.scoring.cut_score, list(splits)
    best = _winners(listed, lambda split: split.measure(ranking, rules), ranking, rules)
    if not best:
        return None
    cuts = len(listed) if rules.mdl_correction and isinstance(best[0].test, Cut) else None
    return Candidate(tuple(best), score_of(best[0], rules, cuts), cuts=cuts)


def available(table: Table, rules: Rules, used: Collection[str]) -> list[Column]:
    """The columns that may be tried below the attributes `used` on the way from the root."""
    return [
        column
        for column in table.attributes
        if rules.reuse_continuous or not isinstance(column, Continuous) or column.name not in used
    ]


def decide(
    sample: Sample,
    rules: Rules,
    depth: int = 0,
    used: Collection[str] = (),
    splits_of: Callable[[Sample, Column, Rules], Iterable[Split]] = candidate_splits,
) -> Decision:
    """`splits_of` may leave out splits that cannot be their attribute's best."""
    if stop := early_stop(sample, rules, depth):
        return Decision(stop)
    candidates = []
    for column in available(sample.table, rules, used):
        offer = best_of(splits_of(sample, column, rules), rules)
        if offer and survives_correction(offer, rules):
            in_mean = counts_in_mean(sample, column, rules)
            candidates.append(offer if in_mean else replace(offer, in_mean=False))
    return conclude(candidates, sample, rules)


def conclude(candidates: Sequence[Candidate], sample: Sample, rules: Rules) -> Decision:
    decision = rank(candidates, rules)
    if (
        decision.winner
        and rules.min_decrease
        and weighted_decrease(decision.winner.split, sample, rules) < rules.min_decrease
    ):
        return replace(decision, stop=Stop.NO_GAIN, winner=None)
    return decision


def early_stop(sample: Sample, rules: Rules, depth: int) -> Stop | None:
    """What makes a node a leaf before any split is looked at."""
    if not sample.rows:
        return Stop.EMPTY
    criterion, statistics = rules.scoring, sample.statistics
    if criterion.is_pure(statistics):
        return Stop.PURE
    if rules.tolerance and criterion.errors(statistics) < rules.tolerance:
        return Stop.PURE
    if rules.min_impurity and criterion.impurity(statistics) <= rules.min_impurity:
        return Stop.PURE_ENOUGH
    if rules.min_cv and isinstance(statistics, Moments):
        variance = Variance(rules.variance).of(statistics)
        if variance < (rules.min_cv * statistics.mean) ** 2:
            return Stop.PURE_ENOUGH
    if rules.max_depth is not None and depth >= rules.max_depth:
        return Stop.DEPTH
    limits = Limits.of(sample, rules)
    if len(sample.rows) < max(rules.min_split_rows, 2 * limits.rows):
        return Stop.TOO_SMALL
    if limits.weight and sample.weight + rules.tolerance < 2 * limits.weight:
        return Stop.TOO_SMALL
    return None


def survives_correction(candidate: Candidate, rules: Rules) -> bool:
    return not candidate.cuts or candidate.gain > rules.tolerance


def counts_in_mean(sample: Sample, column: Column, rules: Rules) -> bool:
    """Many-valued attributes stay out of the mean gain, unless the table has no others."""
    if rules.many_values is None:
        return True
    limit = rules.many_values * len(sample.root.rows)

    def has_many(attribute: Column) -> bool:
        return not isinstance(attribute, Continuous) and len(attribute.values) >= limit

    return not has_many(column) or all(map(has_many, sample.table.attributes))


def rejections(sample: Sample, rules: Rules, used: Collection[str] = ()) -> list[Rejection]:
    """Why attributes that vary at this node are not among its candidates."""
    found = []
    for column in available(sample.table, rules, used):
        if offer := best_of(candidate_splits(sample, column, rules), rules):
            if not survives_correction(offer, rules):
                found.append(Rejection(column, "mdl", offer))
        elif any(possible_splits(sample, column, rules)):
            found.append(Rejection(column, "sizes"))
        elif len(set(sample.codes_present(column)) - {MISSING}) > 1:
            found.append(Rejection(column, "gap"))
    return found


def rank(candidates: Sequence[Candidate], rules: Rules) -> Decision:
    if not candidates:
        return Decision(Stop.NO_CANDIDATE)
    mean = None
    if rules.scoring.filters_by_mean:
        gains = [c.gain for c in candidates if c.in_mean]
        if not gains:
            return Decision(Stop.NO_MEAN, tuple(candidates))
        mean = sum(gains, exact(0)) / len(gains)
        bar = mean - rules.mean_gain_slack
        candidates = [replace(c, eligible=c.gain >= bar) for c in candidates]
    eligible = (c for c in candidates if c.eligible)
    tied = _winners(eligible, lambda c: c.score, rules.scoring.score, rules)
    preferred = (c for name in rules.prefer for c in tied if c.attribute == name)
    winner = next(preferred, tied[0] if tied else None)
    if winner is None or gains_too_little(winner.split, winner.score, rules):
        return Decision(Stop.NO_GAIN, tuple(candidates), tuple(tied), None, mean)
    return Decision(None, tuple(candidates), tuple(tied), winner, mean)


def gains_too_little(split: Split, score: Exact, rules: Rules) -> bool:
    if rules.split_zero_gain and not rules.min_gain:
        return False
    gained = split.decrease(rules) if rules.scoring.scales_index else score
    return gained < rules.min_gain or (not rules.split_zero_gain and gained <= rules.tolerance)


def weighted_decrease(split: Split, sample: Sample, rules: Rules) -> Exact:
    """The fall in impurity, times the node's share of the training weight."""
    weight = 1 if rules.scoring.is_sum else sample.weight
    return split.decrease(rules) * Fraction(weight, sample.root.weight)


def majorities(counts: Counts) -> list[int]:
    """The codes of all classes that share the highest weight."""
    most = max(counts)
    return [code for code, count in enumerate(counts) if count == most]


def majority(counts: Counts, table: Table, rules: Rules) -> int:
    tied, labels = majorities(counts), table.target.values
    if len(tied) > 1 and rules.label_ties == "sorted":
        numeric = all(_NUMBER.fullmatch(label) for label in labels)
        tied.sort(key=lambda code: rational(labels[code]) if numeric else labels[code])
    return next((code for code in tied if labels[code] == rules.prefer_label), tied[0])


def class_code(sample: Sample, rules: Rules) -> int:
    """What a `Node` with these rows holds as its label."""
    return 0 if rules.scoring.regression else majority(sample.counts, sample.table, rules)
