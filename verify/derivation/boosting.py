"""The steps of boosted trees: those of each round's tree, and what the rounds add up to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from sys import maxsize

from verify.data.table import Case
from verify.derivation.builder import derive_steps
from verify.derivation.fit import Fit, fit_of
from verify.derivation.presentation import Presentation
from verify.derivation.steps import Some, Steps
from verify.exact import Rational
from verify.trees.boosting import BoostedTrees, Round
from verify.trees.progress import quietly


@dataclass(frozen=True)
class RoundStep:
    round: Round
    steps: Steps
    """Of its tree, whose targets are the residuals."""
    fit: Fit | None
    """Of the rounds so far."""


@dataclass(frozen=True)
class BoostingSteps:
    boosted: BoostedTrees
    rounds: Some[RoundStep]
    fit: Fit | None
    validation_losses: tuple[Rational, ...]
    """After each round, if there are validation rows."""
    case: Case | None
    terms: tuple[Fraction, ...]
    """What each round adds to the prediction for `case`."""


def boosting_steps(
    boosted: BoostedTrees,
    options: Presentation,
    held_out: tuple[int, ...] = (),
    validation: Sequence[Case] = (),
    case: Case | None = None,
) -> BoostingSteps:
    limits, rounds = options.limits, boosted.rounds
    # A depth asks for the nodes alone, without the results of a tree that is only a part.
    nodes_only = replace(options, tables_only=True, depth=maxsize)

    def fit(number: int) -> Fit | None:
        roots = (round_.tree.root for round_ in rounds[:number])
        return fit_of(boosted.sample, roots, partial(boosted.value, rounds=number), limits.plotted)

    def step(round_: Round) -> RoundStep:
        with quietly():
            steps = derive_steps(round_.tree, nodes_only, held_out, validation)
        return RoundStep(round_, steps, fit(round_.number))

    losses, left = [], [row.value - boosted.start for row in validation]
    for round_ in rounds if validation else ():
        left = [rest - round_.added_to(row) for rest, row in zip(left, validation, strict=True)]
        losses.append(sum(row.weight * rest**2 for rest, row in zip(left, validation, strict=True)))
    return BoostingSteps(
        boosted,
        Some.first(map(step, rounds), limits.rounds, len(rounds)),
        fit(len(rounds)),
        tuple(losses),
        case,
        tuple(round_.added_to(case) for round_ in rounds) if case else (),
    )
