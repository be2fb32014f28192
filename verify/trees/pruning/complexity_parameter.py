"""rpart's cp rule, which prunes while it grows and is not quite weakest-link pruning.

With α = cp × the root's risk, a split stays if its complexity, the risk saved for each split at
and below it, is above α. Two things set this apart from the textbook. In working that out only a
node's two children may be folded into leaves. And each node hands its children a bound on their
complexity, less α for its own split; a child whose bound is not above α is never tried.

Trees under this rule are at most 30 deep, so it may recurse.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from verify.exact import Rational
from verify.trees.factors import left_branch
from verify.trees.nodes import Position
from verify.trees.rules import Rules
from verify.trees.sample import Sample


class Branch(NamedTuple):
    """A finished subtree, as its parent sees it."""

    risk: Rational
    """Of its top node as a leaf."""
    remaining: Rational
    """Of its leaves, with the folded children among them."""
    splits: int

    @classmethod
    def leaf(cls, risk: Rational) -> "Branch":
        return cls(risk, risk, 0)

    @classmethod
    def above(cls, risk: Rational, left: "Branch", right: "Branch") -> "Branch":
        return cls(risk, left.remaining + right.remaining, left.splits + right.splits + 1)

    @property
    def complexity(self) -> Fraction:
        return Fraction(self.risk - self.remaining, self.splits or 1)


@dataclass(frozen=True)
class ComplexityStep:
    """One node that has a split to offer. Children come before their parent, the left first."""

    position: Position
    alpha: Rational
    risk: Rational
    bound: Rational
    """What its parent hands it; the root's is its own risk."""
    children: tuple[Branch, ...]
    """Left and right as they count here, a folded one as a leaf. None if it was never tried."""
    folded: tuple[Position, ...] = ()

    @property
    def branch(self) -> Branch:
        return Branch.above(self.risk, *self.children) if self.children else Branch.leaf(self.risk)

    @property
    def outcome(self) -> Literal["kept", "pruned", "untried"]:
        if not self.children:
            return "untried"
        return "kept" if self.branch.complexity > self.alpha else "pruned"


def risk_of(sample: Sample, rules: Rules) -> Rational:
    """The weight classified wrongly, or the squared error."""
    return rules.scoring.errors(sample.statistics)


def left_bound(risk: Rational, bound: Rational, alpha: Rational) -> Rational:
    return min(risk, bound) - alpha


def right_bound(risk: Rational, bound: Rational, alpha: Rational, left: Branch) -> Rational:
    """The most that the node could save for each split if the right side came to no risk."""
    with_left = Fraction(risk - left.remaining, left.splits + 1)
    return min(max(with_left, risk - left.risk), bound) - alpha


def foldings(
    risk: Rational, left: Branch, right: Branch, margin: Rational = 0
) -> Iterator[tuple[Branch, Branch]]:
    """The children as they count at their parent: the weaker is folded into a leaf if the parent's
    complexity is above its own, and then likewise the other.

    With a margin, every way that comparisons so close could go. The exact way comes first.
    """

    def is_above(one: Rational, other: Rational) -> tuple[bool, ...]:
        close = margin and -margin <= one - other <= margin
        return (one > other, one <= other) if close else (one > other,)

    def fold(
        pair: tuple[Branch, Branch], sides: tuple[int, ...]
    ) -> Iterator[tuple[Branch, Branch]]:
        if not sides:
            yield pair
            return
        child, leaf = pair[sides[0]], Branch.leaf(pair[sides[0]].risk)
        for folds in is_above(Branch.above(risk, *pair).complexity, child.complexity):
            folded = (pair[0], leaf) if sides[0] else (leaf, pair[1])
            yield from fold(folded, sides[1:]) if folds else (pair,)

    for left_first in is_above(right.complexity, left.complexity):
        order = (0, 1) if left_first else (1, 0)
        yield from fold((left, right), tuple(s for s in order if (left, right)[s].splits))


def prune_by_cp(root: Position, leaves: set[Position]) -> list[ComplexityStep]:
    """Adds to `leaves` the nodes that the rule does not let split."""
    rules, steps = root.rules, []
    assert rules.cp is not None
    alpha = rules.cp * risk_of(root.sample.root, rules)

    def finish(position: Position, bound: Rational) -> Branch:
        risk = risk_of(position.sample, rules)
        if not position.children or position in leaves:
            return Branch.leaf(risk)
        step = ComplexityStep(position, alpha, risk, bound, ())
        if min(risk, bound) > alpha:
            first = left_branch(position.split, position.table.target)
            below = position.children[first], position.children[1 - first]
            left = finish(below[0], left_bound(risk, bound, alpha))
            right = finish(below[1], right_bound(risk, bound, alpha, left))
            counted = next(foldings(risk, left, right))
            changes = zip(below, (left, right), counted, strict=True)
            folded = tuple(child for child, before, after in changes if before != after)
            step = ComplexityStep(position, alpha, risk, bound, counted, folded)
        steps.append(step)
        if step.outcome == "kept":
            return step.branch
        leaves.add(position)
        return Branch.leaf(risk)

    finish(root, risk_of(root.sample, rules))
    return steps
