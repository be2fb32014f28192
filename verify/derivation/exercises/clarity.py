"""Whether a tree can be found by hand without doubt. Each `True` that is yielded is one flaw."""

from collections.abc import Iterator
from fractions import Fraction

from verify.exact import Exact, exact
from verify.trees.candidates import candidate_splits
from verify.trees.nodes import Position
from verify.trees.quantities import Quantity
from verify.trees.splitter import Candidate, majorities
from verify.trees.statistics import Moments
from verify.trees.working import regression_working

LEAD = Fraction(1, 20)
"""The least lead of a winner, as a share of the node's impurity; for a ratio, as it stands."""
CLEARANCE = Fraction(1, 100)
"""The least distance of a gain from the mean gain, or of a variation from its limit."""


def doubts(position: Position) -> Iterator[bool]:
    """Ties, and calls so close that rounded figures might decide them otherwise."""
    rules, sample = position.rules, position.sample
    if not sample.rows:
        yield True
        return
    statistics = sample.statistics
    if rules.min_cv and isinstance(statistics, Moments) and statistics.total:
        variation = regression_working(Quantity.CV, statistics, rules).value
        yield abs(variation - rules.min_cv) < CLEARANCE
    if position.children:
        yield from _in_choice(position)
    elif not rules.scoring.regression:
        yield len(majorities(sample.counts)) > 1


def _in_choice(position: Position) -> Iterator[bool]:
    decision, rules = position.decision, position.rules
    winner, scoring = decision.winner, rules.scoring
    assert winner
    impurity = scoring.impurity(position.sample.statistics)

    def is_close(one: Exact, other: Exact, quantity: Quantity) -> bool:
        return abs(one - other) < LEAD * (exact(1) if quantity is Quantity.GAIN_RATIO else impurity)

    yield winner.split.decrease(rules) < LEAD * impurity
    for candidate in decision.candidates:
        yield len(candidate.splits) > 1
        if candidate.eligible and candidate.attribute != winner.attribute:
            yield is_close(candidate.score, winner.score, scoring.score)
        if decision.mean_gain is not None and len(decision.candidates) > 1:
            yield abs(candidate.gain - decision.mean_gain) < CLEARANCE
    best = winner.split.measure(scoring.cut_score, rules)
    yield any(is_close(score, best, scoring.cut_score) for score in _other_cuts(position, winner))


def _other_cuts(position: Position, winner: Candidate) -> Iterator[Exact]:
    rules = position.rules
    for split in candidate_splits(position.sample, winner.split.column, rules):
        if split.test != winner.split.test:
            yield split.measure(rules.scoring.cut_score, rules)
