"""Boosted regression trees under squared loss: each is fitted to what the earlier ones left."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from numbers import Integral
from typing import Any, Literal

from verify.data.loader import make_case
from verify.data.table import Case, Continuous, Table
from verify.errors import InputError, LimitError, unknown_name
from verify.exact import Rational, exact, rational
from verify.trees.nodes import Position
from verify.trees.prediction import Evaluation, classify
from verify.trees.progress import Progress, quietly
from verify.trees.pruning.subtrees import leaves_of
from verify.trees.quantities import Quantity
from verify.trees.rules import Rules
from verify.trees.sample import MAX_WEIGHT_DIGITS, Sample
from verify.trees.terms import Working, added, squared, value_formula, weighted
from verify.trees.tree import Tree, cases_for
from verify.wording import Message

MAX_ROUNDS = 1000


@dataclass(frozen=True, eq=False)
class Round:
    number: int
    """From 1."""
    tree: Tree
    """Grown on `residuals`."""
    residuals: tuple[Fraction, ...] = field(repr=False)
    """By training row: what the earlier rounds left."""
    learning_rate: Fraction
    places: int | None

    def value(self, leaf: Position) -> Fraction:
        """What a leaf adds to the prediction."""
        value = rational(leaf.label) * self.learning_rate
        return value if self.places is None else Fraction(exact(value).round(self.places))

    def added_to(self, case: Case) -> Fraction:
        arrivals = classify(self.tree.root, case).arrivals
        return sum((end.share * self.value(end.position) for end in arrivals), Fraction(0))

    @cached_property
    def remaining(self) -> tuple[Fraction, ...]:
        """By training row: what this round leaves."""
        sample = self.tree.sample
        left = dict(zip(sample.rows, self.residuals, strict=True))
        weights, stopped = dict(sample.items()), set(sample.rows)
        for leaf in leaves_of(self.tree.root):
            value = self.value(leaf)
            stopped.difference_update(leaf.sample.rows)
            for row, weight in leaf.sample.items():
                left[row] -= value * weight / weights[row]
        for row in stopped:  # no surrogate could send it on
            left[row] -= self.added_to(sample.table.case(row))
        return tuple(left.values())

    def _weighted(self) -> Iterable[tuple[Rational, Fraction]]:
        return zip((weight for _, weight in self.tree.sample.items()), self.remaining, strict=True)

    @cached_property
    def loss(self) -> Fraction:
        """The squared error of the rounds so far on the training rows."""
        return Fraction(sum(weight * left**2 for weight, left in self._weighted()))

    def loss_working(self) -> Working:
        """Each residual is a part, since it is printed rounded."""
        terms = (
            weighted(weight, squared(Working(value_formula(left), exact(left), Quantity.RESIDUAL)))
            for weight, left in self._weighted()
        )
        return Working(added(terms), exact(self.loss), Quantity.LOSS)


@dataclass(frozen=True, eq=False)
class BoostedTrees:
    sample: Sample
    """The training rows, with the table's own target."""
    rules: Rules
    start: Fraction
    rounds: tuple[Round, ...]

    def __repr__(self) -> str:
        loss = exact(self.rounds[-1].loss)
        return f"<BoostedTrees: {len(self.rounds)} rounds, training loss {loss:.4f}>"

    @property
    def table(self) -> Table:
        return self.sample.table

    @property
    def losses(self) -> tuple[Fraction, ...]:
        return tuple(round_.loss for round_ in self.rounds)

    def value(self, case: Case, rounds: int | None = None) -> Fraction:
        """f_m(x), after that many rounds or all."""
        return sum((round_.added_to(case) for round_ in self.rounds[:rounds]), self.start)

    def predict(self, row: Mapping[str, object] | Sequence[object]) -> Fraction:
        return self.value(make_case(row, self.table))

    def evaluate(self, rows: Any = None, rounds: int | None = None) -> Evaluation:
        """The squared error after that many rounds, or all. `rows` are as for `Tree.evaluate`."""
        cases = tuple(cases_for(self.sample, rows))
        return Evaluation(self.table, cases, tuple(self.value(case, rounds) for case in cases))


def boost(
    sample: Sample,
    rules: Rules,
    rounds: int,
    *,
    learning_rate: Fraction = Fraction(1),
    start: Literal["zero", "mean"] = "zero",
    places: int | None = None,
    until: Fraction | None = None,
    kind: type[Tree] = Tree,
) -> BoostedTrees:
    """With `places`, each leaf is rounded before it is used, as by hand. Boosting ends early once
    the loss is at most `until`, or nothing is left. The trees are of class `kind`."""
    if not (sample.targets and rules.scoring.least_squares):
        raise InputError(Message("boosting.criterion", criterion=rules.criterion))
    if not isinstance(rounds, Integral) or not 1 <= rounds <= MAX_ROUNDS:
        raise InputError(Message("boosting.rounds", given=rounds, most=MAX_ROUNDS))
    if learning_rate <= 0:
        raise InputError(Message("boosting.learning rate", given=learning_rate))
    if places is not None and not (isinstance(places, Integral) and places >= 0):
        raise InputError(Message("rules.whole number", name="leaf_places", given=repr(places)))
    if start not in ("zero", "mean"):
        raise unknown_name(Message("boosting.start"), start, ["zero", "mean"])
    targets, progress = sample.targets, Progress()
    first = Fraction(rules.scoring.leaf_value(sample.statistics) if start == "mean" else 0)
    residuals = tuple(targets.values[targets.codes[row]] - first for row in sample.rows)
    done: list[Round] = []
    for number in range(1, rounds + 1):
        if max(r.denominator for r in residuals).bit_length() * 3 > MAX_WEIGHT_DIGITS * 10:
            raise LimitError(
                Message("boosting.digits", n=number - 1, most=f"{MAX_WEIGHT_DIGITS:,}")
            )
        by_row = dict(zip(sample.rows, residuals, strict=True))
        column = Continuous.of(targets.name, [*map(by_row.get, range(len(sample.table)))])
        rows = Sample(sample.table, sample.rows, sample.root_weights, None, column)
        rows.fallback = sample.fallback
        with quietly():
            tree = kind.grown(rows, rules)
        done.append(last := Round(number, tree, residuals, learning_rate, places))
        residuals = last.remaining
        progress.advance(1 / rounds)
        if last.loss <= (until or 0):
            break
    return BoostedTrees(sample, rules, first, tuple(done))
