"""The cp rule replayed on a given tree, growing again what it pruned away.

What was pruned away may have held ties, and doubles may have tipped a close comparison. So a replay
carries every result that could follow, and a node is wrong only if none of them fits it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import product

from verify.errors import LimitError
from verify.exact import Rational
from verify.oracle.choices import winning_splits
from verify.oracle.findings import NodeFinding, NodeVerdict, Reason, doubted
from verify.oracle.layout import Layout
from verify.oracle.rpart_rules.fallbacks import (
    divided,
    every_division,
    possible_fallbacks,
    waiting_rows,
)
from verify.oracle.rpart_rules.offers import Offers
from verify.oracle.site import Site
from verify.trees.factors import left_branch
from verify.trees.pruning.complexity_parameter import (
    Branch,
    foldings,
    left_bound,
    right_bound,
    risk_of,
)
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Split
from verify.wording import Message

MAX_REPLAYED = 20_000
"""Pairs of children tried below one leaf, once ties are followed."""
_FEW_WAITING = 5
"""So many rows can be sent in 243 ways."""
_LEVELS = (NodeVerdict.BEST, NodeVerdict.TIED, NodeVerdict.ROUNDING)
"""A replay follows the rules' own choices; then exact ties too; then all that doubles may do."""


class Replay:
    def __init__(
        self, layout: Layout, rules: Rules, level: NodeVerdict, of_leaves: bool = True
    ) -> None:
        """Without `of_leaves`, nothing is grown again."""
        self._of_leaves = of_leaves
        assert rules.cp is not None
        self._layout, self._rules, self._level = layout, rules, level
        self.alpha, self.margin = rules.cp * risk_of(layout.root, rules), Fraction(0)
        if level is NodeVerdict.ROUNDING:
            # A risk is a sum over the root's rows at most, and so off as a score is there.
            whole = 1 if rules.scoring.is_sum else layout.root.weight
            self.margin = Offers(layout.site(0), rules).margin * whole
        self.fitting: set[int] = set()
        """The nodes that are split, or are leaves, as some replay has them."""
        self.unsure: set[int] = set()
        """The leaves below which not every possibility could be followed."""
        self.bounds: dict[int, Rational] = {}
        self.branches: dict[int, set[Branch]] = {}
        self._given: dict[tuple[int, Rational], set[Branch]] = {}
        self._grown: dict[tuple[tuple[int, ...], int, Rational], set[Branch]] = {}
        self._forks: dict[tuple[tuple[int, ...], int], list[tuple[Sample, ...]]] = {}
        self._work, self._complete, self._top = 0, True, layout.root
        self._follow(0, risk_of(layout.root, rules))

    def _may_pass(self, value: Rational) -> bool:
        return value > self.alpha or bool(self.margin and value + self.margin >= self.alpha)

    def _may_fail(self, value: Rational) -> bool:
        return value <= self.alpha + self.margin

    def _lefts(self, split: Split) -> tuple[int, ...]:
        """Which child is grown first hangs on R's order of the classes, which may be any."""
        left = left_branch(split, self._layout.root.table.target)
        either = self._level is not NodeVerdict.BEST and not self._rules.scoring.regression
        return (left, 1 - left) if either else (left,)

    def _follow(self, index: int, bound: Rational) -> set[Branch]:
        """What a node of the given tree may hand to its parent."""
        if (index, bound) in self._given:
            return self._given[index, bound]
        layout = self._layout
        sample, fork = layout.sample(index), layout.fork(index)
        risk = risk_of(sample, self._rules)
        self.bounds.setdefault(index, bound)
        found = {Branch.leaf(risk)}
        if fork is None or len(fork[1]) != 2:
            if self._of_leaves and index not in self.fitting and self._may_be_leaf(index, bound):
                self.fitting.add(index)
        else:
            found = {
                Branch.above(risk, *pair)
                for first in self._lefts(sample.split(fork[0]))
                for left in self._follow(fork[1][first], left_bound(risk, bound, self.alpha))
                for right in self._follow(
                    fork[1][1 - first], right_bound(risk, bound, self.alpha, left)
                )
                for pair in foldings(risk, left, right, self.margin)
            }
            kept = {branch for branch in found if self._may_pass(branch.complexity)}
            if kept and self._may_pass(min(risk, bound)):
                self.fitting.add(index)
            found = kept or found
        self.branches.setdefault(index, set()).update(found)
        self._given[index, bound] = found
        return found

    def _may_be_leaf(self, index: int, bound: Rational) -> bool:
        self._work, self._complete, site = 0, True, self._layout.site(index)
        self._top = site.sample
        try:
            if any(not branch.splits for branch in self._grow(site, bound, top=True)):
                return True
        except LimitError:
            self._complete = False
        if not self._complete:
            self.unsure.add(index)
        return False

    def _grow(self, site: Site, bound: Rational, top: bool = False) -> Iterator[Branch]:
        """Every way in which rpart may finish these rows."""
        risk = risk_of(site.sample, self._rules)
        if self._may_fail(min(risk, bound)) or not site.sample.rows:
            yield Branch.leaf(risk)
        for parts in self._forks_at(site) if self._may_pass(min(risk, bound)) and risk else ():
            if not parts:
                yield Branch.leaf(risk)
                continue
            # Folding only raises a complexity, so it is at least what the split saves by itself.
            saved = risk - sum(risk_of(part, self._rules) for part in parts)
            if top and not self._may_fail(saved):
                continue
            first, second = (site.below(part, ()) for part in parts)
            for left in self._finished(first, left_bound(risk, bound, self.alpha)):
                for right in self._finished(second, right_bound(risk, bound, self.alpha, left)):
                    self._work += self._level is not NodeVerdict.BEST
                    if self._work > MAX_REPLAYED:
                        raise LimitError(Message("rpart.excuses.pruned away"))
                    for pair in foldings(risk, left, right, self.margin):
                        branch = Branch.above(risk, *pair)
                        yield from [branch] * self._may_pass(branch.complexity)
                        yield from [Branch.leaf(risk)] * self._may_fail(branch.complexity)

    def _finished(self, site: Site, bound: Rational) -> set[Branch]:
        key = tuple(site.sample.rows), site.depth, bound
        if key not in self._grown:
            self._grown[key] = set(self._grow(site, bound))
        return self._grown[key]

    def _forks_at(self, site: Site) -> list[tuple[Sample, ...]]:
        """The children of each possible choice, the left first; none for a leaf."""
        key = tuple(site.sample.rows), site.depth
        if key not in self._forks:
            forks = (parts for split in self._choices(site) for parts in self._parts(site, split))
            distinct = {tuple(tuple(part.rows) for part in parts): parts for parts in forks}
            self._forks[key] = list(distinct.values())
        return self._forks[key]

    def _choices(self, site: Site) -> list[Split | None]:
        if self._level is NodeVerdict.ROUNDING:
            offers = Offers(site, self._rules)
            survives = self.alpha + self.margin
            self._complete &= all(
                site.sample is self._top and offers.surely_saves(column) > survives
                for column in offers.level_ties(followed=False)
            )
            return list(offers.choices())
        winners: list[Split | None] = [*winning_splits(site.decision(self._rules), self._rules)]
        return winners[: 1 if self._level is NodeVerdict.BEST else None] or [None]

    def _parts(self, site: Site, split: Split | None) -> Iterator[tuple[Sample, ...]]:
        if split is None:
            yield ()
            return
        sample, lefts = site.sample, self._lefts(split)
        divisions = [list(sample.divide(split.test))]
        for left in lefts if self._level is not NodeVerdict.BEST and sample.fallback else ():
            rests, are_all = possible_fallbacks(
                sample, split.test, left, self._rules, site.arithmetic
            )
            self._complete &= are_all or (sample is self._top and self._always_survives(split))
            divisions += [divided(sample, split.test, rest.branch_of_row) for rest in rests]
        yield from ((parts[left], parts[1 - left]) for parts, left in product(divisions, lefts))

    def _always_survives(self, split: Split) -> bool:
        """Whether the leaf's split saves more than cp asks, wherever its waiting rows go."""
        risk = risk_of(self._top, self._rules)
        return len(waiting_rows(self._top, split.test)) <= _FEW_WAITING and not any(
            self._may_fail(risk - sum(risk_of(part, self._rules) for part in parts if part.rows))
            for parts in every_division(self._top, split.test)
        )


def is_rparts(rules: Rules) -> bool:
    return rules.cp is not None or rules.gap_rows == "surrogates"


def after_cp(
    layout: Layout, rules: Rules, growth: Mapping[int, NodeFinding]
) -> dict[int, NodeFinding]:
    """The findings that stand once rpart's search and its cp rule are taken into account."""
    found = {i: Offers(layout.site(i), rules).reconsidered(own) for i, own in growth.items()}
    if rules.cp is None:
        return found
    waiting = {
        index
        for index, own in found.items()
        if own.reason is Reason.EARLY_LEAF
        or (own.aspect == "split" and own.verdict.gravity() <= NodeVerdict.ROUNDING.gravity())
    }
    exactly = replay = Replay(layout, rules, NodeVerdict.BEST)
    for level in _LEVELS:
        if waiting and level is not NodeVerdict.BEST:
            replay = Replay(layout, rules, level)
        for index in waiting & replay.fitting:
            if level is NodeVerdict.ROUNDING:
                found[index] = replace(_breach(found[index], index, exactly), verdict=level)
            elif found[index].aspect == "leaf":
                found[index] = NodeFinding(level, "pruning", Reason.PRUNED)
        waiting -= replay.fitting
    for index in waiting:
        found[index] = _breach(found[index], index, exactly)
        if index in replay.unsure:
            found[index] = doubted(found[index], Message("rpart.excuses.pruned away"))
    return found


def _breach(finding: NodeFinding, index: int, replay: Replay) -> NodeFinding:
    def digits(value: Rational) -> str:
        return f"{float(value):.7g}"

    alpha = digits(replay.alpha)
    if finding.aspect == "leaf":
        remark = Message("rpart.over alpha", alpha=alpha)
        return NodeFinding(
            NodeVerdict.WRONG, "pruning", Reason.OVER_PRUNED, better=finding.better, remark=remark
        )
    (branch,) = replay.branches[index]
    remark = Message("rpart.complexity", value=digits(branch.complexity), alpha=alpha)
    if branch.complexity > replay.alpha:
        bound = min(branch.risk, replay.bounds[index])
        remark = Message("rpart.bound", value=digits(bound), alpha=alpha)
    return NodeFinding(
        NodeVerdict.WRONG, "pruning", Reason.UNDER_PRUNED, finding.given, remark=remark
    )
