"""What the rules do at one node: the label, every attribute's score, the ties and the winner."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TypeVar

from verify.data.table import Column, Continuous, Table
from verify.exact import Exact, exact
from verify.trees.candidates import candidate_splits
from verify.trees.measures import Counts
from verify.trees.quantities import Quantity
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Split

_T = TypeVar("_T")


class Stop(StrEnum):
    """Why a node is a leaf."""

    EMPTY = "empty"
    PURE = "pure"
    DEPTH = "depth"
    NO_CANDIDATE = "no-candidate"
    """No attribute is left, the rows agree on all that are, or no split is heavy enough."""
    NO_GAIN = "no-gain"
    """The best split gains nothing, or less than `min_gain`."""


@dataclass(frozen=True)
class Candidate:
    """An attribute's best splits, all exactly tied, with the score of the first."""

    splits: tuple[Split, ...]
    score: Exact
    eligible: bool = True
    """False where the mean-gain filter bars it."""

    @property
    def split(self) -> Split:
        return self.splits[0]

    @property
    def attribute(self) -> str:
        return self.split.column.name


@dataclass(frozen=True)
class Decision:
    stop: Stop | None
    candidates: tuple[Candidate, ...] = ()
    tied: tuple[Candidate, ...] = ()
    """All that share the winning score, in column order."""
    winner: Candidate | None = None
    mean_gain: Exact | None = None


def score_quantity(rules: Rules) -> Quantity:
    """The measure that the rules rank attributes by."""
    if rules.criterion == "gini":
        return Quantity.GINI_INDEX if rules.gini_missing == "index" else Quantity.GINI_DECREASE
    return {
        "entropy": Quantity.GAIN,
        "gain-ratio": Quantity.GAIN_RATIO,
        "error": Quantity.ERROR_DECREASE,
    }[rules.criterion]


def cut_quantity(rules: Rules) -> Quantity:
    """The measure that ranks the splits of one attribute."""
    by_gain = rules.criterion == "gain-ratio" and rules.cut_by == "gain"
    return Quantity.GAIN if by_gain else score_quantity(rules)


def lower_is_better(quantity: Quantity) -> bool:
    return quantity in (Quantity.GINI_INDEX, Quantity.ERROR_INDEX, Quantity.CONDITIONAL_ENTROPY)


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


def best_of(splits: Iterable[Split], rules: Rules) -> Candidate | None:
    """The candidate made of one attribute's splits."""
    ranking = cut_quantity(rules)
    best = all_best(splits, lambda split: split.measure(ranking, rules), ranking)
    return Candidate(tuple(best), best[0].measure(score_quantity(rules), rules)) if best else None


def available(table: Table, rules: Rules, used: Collection[str]) -> list[Column]:
    """The columns that may be tried below the attributes `used` on the way from the root."""
    return [
        column
        for column in table.attributes
        if rules.reuse_continuous or not isinstance(column, Continuous) or column.name not in used
    ]


def decide(sample: Sample, rules: Rules, depth: int = 0, used: Collection[str] = ()) -> Decision:
    if not sample.rows:
        return Decision(Stop.EMPTY)
    if sum(map(bool, sample.counts)) == 1:
        return Decision(Stop.PURE)
    if rules.max_depth is not None and depth >= rules.max_depth:
        return Decision(Stop.DEPTH)
    columns = available(sample.table, rules, used)
    offers = (best_of(candidate_splits(sample, column, rules), rules) for column in columns)
    return rank([candidate for candidate in offers if candidate], rules)


def rank(candidates: Sequence[Candidate], rules: Rules) -> Decision:
    if not candidates:
        return Decision(Stop.NO_CANDIDATE)
    mean = None
    if rules.criterion == "gain-ratio" and rules.mean_gain_filter:
        mean = sum((c.split.gain for c in candidates), exact(0)) / len(candidates)
        candidates = [replace(c, eligible=c.split.gain >= mean) for c in candidates]
    eligible = (c for c in candidates if c.eligible)
    tied = all_best(eligible, lambda c: c.score, score_quantity(rules))
    winner = next((c for name in rules.prefer for c in tied if c.attribute == name), tied[0])
    if _gains_too_little(winner, rules):
        return Decision(Stop.NO_GAIN, tuple(candidates), tuple(tied), None, mean)
    return Decision(None, tuple(candidates), tuple(tied), winner, mean)


def _gains_too_little(winner: Candidate, rules: Rules) -> bool:
    if rules.split_zero_gain and not rules.min_gain:
        return False
    gini = rules.criterion == "gini"
    gained = winner.split.measure(Quantity.GINI_DECREASE, rules) if gini else winner.score
    return not gained or gained < rules.min_gain


def majorities(counts: Counts) -> list[int]:
    """The codes of all classes that share the highest weight."""
    most = max(counts)
    return [code for code, count in enumerate(counts) if count == most]


def majority(counts: Counts, table: Table, rules: Rules) -> int:
    tied = majorities(counts)
    return next((code for code in tied if table.target.values[code] == rules.prefer_label), tied[0])
