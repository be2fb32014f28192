"""Weakest-link pruning: the nested subtrees that each have the least R(T) + α·leaves for some α."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from heapq import heapify, heappop, heappush
from typing import Literal, TypeAlias

from verify.data.table import Case
from verify.errors import unknown_name
from verify.exact import Exact, Rational, exact
from verify.formulas.syntax import Expr, Product, Quotient
from verify.trees.keywords import Setting
from verify.trees.nodes import Position
from verify.trees.prediction import Labeller, evaluate, loss_of, visitors
from verify.trees.pruning.subtrees import collapse, inner_nodes, leaves_of
from verify.trees.quantities import Quantity
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.splits import Test
from verify.trees.statistics import Statistics, weight_of
from verify.trees.structure import Node
from verify.trees.terms import Working, added, less, share, value_formula, weight_formula
from verify.wording import Message

RiskKind: TypeAlias = Literal["errors", "impurity"]
Ties: TypeAlias = Literal["together", "one-by-one"]


@dataclass(frozen=True)
class Risk:
    """R(t): a node's training errors or its weighted impurity, per unit of training weight."""

    rules: Rules
    kind: RiskKind
    whole: Rational
    """The training weight, or 1 for risks that are sums."""

    @classmethod
    def of(cls, sample: Sample, rules: Rules) -> "Risk":
        return cls(rules, rules.ccp_risk, sample.root.weight)

    def at(self, statistics: Statistics) -> Exact:
        criterion = self.rules.scoring
        if self.kind == "errors":
            return exact(Fraction(criterion.errors(statistics), self.whole))
        return criterion.mass(statistics) / self.whole

    def removed(self, sample: Sample, test: Test) -> Exact:
        """By one split. Rows that are shared out count in the children, as they do in R(T)."""
        left = (self.at(part.statistics) for part in sample.divide(test))
        return self.at(sample.statistics) - sum(left, exact(0))

    def working(self, statistics: Statistics) -> Working:
        criterion, whole = self.rules.scoring, weight_formula(self.whole)
        formula: Expr
        if self.kind == "errors":
            written = value_formula if criterion.regression else weight_formula
            formula = written(criterion.errors(statistics))
        else:
            formula = criterion.working(statistics)
        if self.kind == "impurity" and not criterion.is_sum:
            weight = weight_of(statistics)
            part = share(weight, self.whole, Quantity.WEIGHT).definition
            formula = Product((part if self.whole != 1 else weight_formula(weight), formula))
        elif self.whole != 1:
            formula = Quotient(formula, whole)
        return Working(formula, self.at(statistics), Quantity.RISK)

    def subtree_working(self, leaves: Iterable[Statistics]) -> Working:
        """R(T_t). Leaves without rows add nothing."""
        parts = [self.working(leaf) for leaf in leaves if weight_of(leaf)]
        total = sum((part.value for part in parts), exact(0))
        return Working(added(parts), total, Quantity.SUBTREE_RISK)

    def link_working(self, node: Statistics, leaves: Sequence[Statistics]) -> Working:
        """g(t) = (R(t) - R(T_t)) / (leaves - 1)"""
        own, below = self.working(node), self.subtree_working(leaves)
        formula = Quotient(less(own, below), less(weight_formula(len(leaves)), weight_formula(1)))
        return Working(formula, (own.value - below.value) / (len(leaves) - 1), Quantity.LINK)


@dataclass(frozen=True, eq=False)
class Link:
    """An inner node of one subtree of the sequence."""

    position: Position
    risk: Exact
    subtree_risk: Exact
    leaves: int
    _subtree: "Subtree" = field(repr=False)

    @property
    def strength(self) -> Exact:
        """g(t): the α at which the node as a leaf costs as much as its subtree."""
        return (self.risk - self.subtree_risk) / (self.leaves - 1)

    @cached_property
    def working(self) -> Working:
        ends = [end.sample.statistics for end in leaves_of(self.position, self._subtree)]
        return self._subtree.path.risk.link_working(self.position.sample.statistics, ends)


@dataclass(frozen=True, eq=False)
class Subtree:
    """T_k. A position of the grown tree is `in` it if it has been made a leaf."""

    path: "PruningPath" = field(repr=False)
    number: int
    alpha: Exact
    """From this α until the next subtree's, it has the least cost."""
    leaves: int
    risk: Exact
    cut: tuple[Position, ...] = field(repr=False)
    """The nodes of the subtree before it that became leaves."""

    def __contains__(self, position: object) -> bool:
        first = self.path.cut_at.get(position) if isinstance(position, Position) else None
        return first is not None and first <= self.number

    @cached_property
    def collapsed(self) -> frozenset[Position]:
        return frozenset(end for end in leaves_of(self.path.grown, self) if end.children)

    @property
    def nodes(self) -> Node:
        return collapse(self.path.grown, self)

    @cached_property
    def links(self) -> tuple[Link, ...]:
        """Every inner node, depth first."""
        below = _totals(self.path.grown, self, self.path.risks)
        return tuple(Link(p, self.path.risks[p], *below[p], self) for p in reversed(below))

    @cached_property
    def weakest(self) -> tuple[Link, ...]:
        """All the links with exactly the least g(t)."""
        least = min((link.strength for link in self.links), default=None)
        return tuple(link for link in self.links if link.strength == least)

    def cost(self, alpha: Rational | Exact) -> Exact:
        return self.risk + self.leaves * alpha


def _totals(
    root: Position, collapsed: Container[Position], risks: dict[Position, Exact]
) -> dict[Position, tuple[Exact, int]]:
    """For the inner nodes, last first: the risk and the number of the leaves below."""
    below: dict[Position, tuple[Exact, int]] = {}
    for position in reversed(list(inner_nodes(root, collapsed))):
        parts = [below.get(child) or (risks[child], 1) for child in position.children]
        below[position] = sum((risk for risk, _ in parts), exact(0)), sum(n for _, n in parts)
    return below


class PruningPath:
    """`subtrees` runs from the grown tree, at α = 0, to its root alone.

    Tied weakest links go `together`, which gives the smallest subtree of least cost at each α, or
    `one-by-one`, that with the fewest leaves first, so that an α can repeat.
    """

    def __init__(self, grown: Position, risk: Risk, ties: Ties = "together") -> None:
        for kind, given, choices in (
            ("pruning.risk", risk.kind, ("errors", "impurity")),
            ("pruning.ties", ties, ("together", "one-by-one")),
        ):
            if given not in choices:
                raise unknown_name(Message(kind), given, choices)
        self.grown, self.risk, self.ties = grown, risk, ties
        self.risks = {p: risk.at(p.sample.statistics) for p in grown.walk()}
        self.cut_at: dict[Position, int] = {}
        """The number of the first subtree in which a node is a leaf."""
        self.subtrees = tuple(self._subtrees())

    def __repr__(self) -> str:
        return f"<PruningPath: leaves {', '.join(str(tree.leaves) for tree in self.subtrees)}>"

    @property
    def alphas(self) -> tuple[Exact, ...]:
        return tuple(subtree.alpha for subtree in self.subtrees)

    def at(self, alpha: Setting | Exact) -> Subtree:
        """The smallest subtree of least cost."""
        alpha = exact(str(alpha) if isinstance(alpha, float) else alpha)
        return [self.subtrees[0], *(t for t in self.subtrees if t.alpha <= alpha)][-1]

    def _subtrees(self) -> Iterator[Subtree]:
        """A link's strength only rises as weaker ones below it are cut. So the heap may hold an
        old strength, which is renewed when it comes to the top."""
        risks, root = self.risks, self.grown
        below = _totals(root, (), risks)
        order = list(reversed(below))

        def entry(place: int) -> tuple[Exact, int]:
            risk, leaves = below[order[place]]
            return (risks[order[place]] - risk) / (leaves - 1), place

        def subtree(number: int, alpha: Exact, cut: Iterable[Position]) -> Subtree:
            risk, leaves = below.get(root) or (risks[root], 1)
            return Subtree(self, number, alpha, leaves, risk, tuple(cut))

        heap = list(map(entry, range(len(order))))
        heapify(heap)
        yield subtree(number := 0, exact(0), ())
        while root in below:
            weakest: list[tuple[Exact, int]] = []
            while heap and (not weakest or heap[0][0] <= weakest[0][0]):
                old = heappop(heap)
                if order[old[1]] in below:
                    if (new := entry(old[1]))[0] == old[0]:
                        weakest.append(old)
                    else:
                        heappush(heap, new)
            if self.ties == "one-by-one":
                weakest.sort(key=lambda tied: below[order[tied[1]]][1])
                while len(weakest) > 1:
                    heappush(heap, weakest.pop())
            number, cut = number + 1, []
            for position in (order[place] for place in sorted(place for _, place in weakest)):
                if position in below:
                    self._cut(position, below, number)
                    cut.append(position)
            yield subtree(number, weakest[0][0], cut)

    def _cut(
        self, position: Position, below: dict[Position, tuple[Exact, int]], number: int
    ) -> None:
        risk, leaves = below[position]
        rise = self.risks[position] - risk
        for lost in list(inner_nodes(position, self.cut_at)):
            del below[lost]
        self.cut_at[position] = number
        for above in position.lineage()[:-1]:
            below[above] = below[above][0] + rise, below[above][1] - leaves + 1

    def select(self, cases: Iterable[Case]) -> "Selection":
        """The subtree that does best on validation rows; of equals, the smallest."""
        first, collapsed = evaluate(self.grown, cases), set[Position]()
        cases, labeller = first.cases, Labeller(self.grown, collapsed)
        passing, own = visitors(self.grown, cases), list(map(loss_of, cases, first.predicted))
        losses, total = [], first.loss
        for subtree in self.subtrees:
            collapsed.update(subtree.cut)
            for index in {index for position in subtree.cut for index in passing[position]}:
                loss = loss_of(cases[index], labeller.label(cases[index], self.grown))
                total, own[index] = total + loss - own[index], loss
            losses.append(total)
        return Selection(self, cases, tuple(losses))


@dataclass(frozen=True, eq=False)
class Selection:
    path: PruningPath
    cases: tuple[Case, ...] = field(repr=False)
    losses: tuple[Rational, ...]
    """By subtree: `Evaluation.loss`."""

    @property
    def tied(self) -> tuple[Subtree, ...]:
        least = min(self.losses)
        return tuple(tree for tree in self.path.subtrees if self.losses[tree.number] == least)

    @property
    def chosen(self) -> Subtree:
        return self.tied[-1]


def weak_links(root: Position, collapsed: set[Position]) -> Iterator[tuple[Position, Exact]]:
    """Bottom up, the nodes that `ccp_alpha` makes leaves, each with its g(t) by then.

    That leaves the smallest subtree of least cost without the whole sequence being worked out.
    """
    risk = Risk.of(root.sample, root.rules)
    kept: dict[Position, tuple[Exact, int]] = {}
    for position in reversed(list(inner_nodes(root, collapsed))):
        below = [kept.get(child, (exact(0), 1)) for child in position.children]
        removed = sum((part for part, _ in below), risk.removed(position.sample, position.test))
        size = sum(count for _, count in below)
        if removed > root.rules.ccp_alpha * (size - 1):
            kept[position] = removed, size
        else:
            collapsed.add(position)
            yield position, removed / (size - 1)
