"""A split's working against the nodes that the post counted, or worked out, just before it.

Sizes are all that ties a term to its node, so these ask and never accuse.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain, permutations, product
from typing import NamedTuple

from verify.checking.claims import Imbalance, Reference
from verify.exact import Rational
from verify.formulas.shapes import (
    Shape,
    counts_in,
    is_plain,
    roughly,
    shape_of,
    share_in,
    substituted,
    terms_of,
)
from verify.formulas.syntax import Base, Expr, Negation, Number, Product, Quotient, Sum
from verify.posts.mentions.digits import Digits
from verify.posts.mentions.names import Measure
from verify.posts.mentions.records import Result
from verify.posts.subjects.count_groups import CountedNode, Group, is_of_classes
from verify.posts.subjects.count_tables import CountTables, is_score
from verify.posts.subjects.interpreter import FAMILIES
from verify.posts.subjects.topics import FEW_ROWS
from verify.trees.measures import entropy, gini
from verify.trees.statistics import Counts
from verify.trees.terms import Working
from verify.trees.working import impurity_working

_MOST_CLASSES, _MOST_BRANCHES = 3, 5
"""Counts without labels are tried in every order, and of more orders one adds up by chance."""


class Term(NamedTuple):
    weight: Expr
    impurity: Number
    node: CountedNode | None = None


class _Sum(NamedTuple):
    total: Rational
    terms: list[Term]

    def size_of(self, term: Term) -> Rational:
        return term.node.size if term.node else round(roughly(term.weight) * self.total)


class OwnTerms:
    def __init__(self, tables: CountTables) -> None:
        self._tables = tables
        self._measure = Measure.ENTROPY
        self._base: Base = 2
        self._last: tuple[Digits | None, Rational] = None, 0
        """The latest weighted sum, and the rows that it is of."""

    def use(self, impurity: Measure, base: Base) -> None:
        self._measure, self._base = impurity, base

    def references(self, result: Result, index: int) -> Iterator[Reference]:
        """The working again, with each impurity that is not its node's put right."""
        if result.is_sound and (weighted := self._as_weighted(result.outline.workings[0], index)):
            yield weighted
        if not result.workings and (unweighted := self._as_unweighted(result, index)):
            yield unweighted
        if not result.is_sound or result.outline.shape not in (Shape.AVERAGE, Shape.DIFFERENCE):
            return
        step, shown = result.outline.workings[0], self._sum(result, index)
        if resized := _with_own_sizes(step):
            yield Reference(resized, (self._tables.line_of(index),), is_likely=True)
        if whole := self._with_branch_left_out(shown, result, index):
            yield whole
        if rescaled := self._with_own_total(result, index):
            yield rescaled
        if not shown and (exchanged := self._with_weights_exchanged(result, index)):
            yield exchanged
        nodes = {term.impurity: term.node for term in shown.terms if term.node} if shown else {}
        total = shown.total if shown else self._total_of(result)
        if result.outline.shape is Shape.AVERAGE:
            self._last = result.digits, total
        parents, minuend = self._tables.of_size(total, index), result.outline.minuend
        if parents and isinstance(minuend, Number):
            nodes[minuend] = next((n for n in parents if self._fits(minuend, n)), parents[0])
        estimates = self._tables.estimates_before(index)
        misfits = {
            number: node
            for number, node in nodes.items()
            # One that stands for a name is an earlier result, and has had its own verdict.
            if number.place and not (self._fits(number, node) or float(number.value) in estimates)
            if not _fits_another_impurity(number, node)
        }
        right: dict[Expr, Expr] = {number: self._working(n) for number, n in misfits.items()}
        lines = {node.line for node in misfits.values()}
        for weight, _, node in shown.terms if shown else ():
            if node and not _is_share(weight, node.size / Fraction(total)):
                right[weight] = _share(node.size, total)
                lines.add(node.line)
        if right:
            formula = substituted(step, right)
            yield Reference(formula, tuple(sorted(lines)), is_likely=True)

    def _with_branch_left_out(
        self, shown: _Sum | None, result: Result, index: int
    ) -> Reference | None:
        """A mixed node that was counted with the others, has the missing rows, and has no term."""
        if shown is None:
            return None
        missing = shown.total - sum(map(shown.size_of, shown.terms))
        used = [term.node for term in shown.terms if term.node]
        others = (n for n in self._tables.since_last_score(index) if n not in used)
        node = next((n for n in others if n.size == missing and max(n.counts) < n.size), None)
        if node is None:
            return None
        term = Product((_share(node.size, shown.total), self._working(node)))
        is_gain = result.outline.shape is Shape.DIFFERENCE
        formula = Sum((result.outline.workings[0], Negation(term) if is_gain else term))
        return Reference(formula, (node.line,), is_likely=True)

    def _with_own_total(self, result: Result, index: int) -> Reference | None:
        """A gain whose weights count all the rows of its node, but out of a larger one."""
        step, start = result.outline.workings[0], result.outline.minuend
        weights = [t.weight for t in weighted_terms(step) if isinstance(t.weight, Quotient)]
        size = round(sum(roughly(weight.top) for weight in weights))
        if not (isinstance(start, Number) and weights[1:]) or size >= (result.outline.total or 0):
            return None
        for node in self._tables.nodes_near(index):
            if self._fits(start, node) and is_of_classes(node):
                right: dict[Expr, Expr] = {w: _share(round(roughly(w.top)), size) for w in weights}
                formula = substituted(step, right)
                return (
                    Reference(formula, (node.line,), is_likely=True) if node.size == size else None
                )
        return None

    def imbalance(self, result: Result, index: int) -> Imbalance | None:
        """Branches that have all the rows of a node, and in no order its classes."""
        if not is_score(result) or result.caption.measure is Measure.SPLIT_INFO:
            return None
        nodes = self._tables.since_last_score(index)
        pure: list[Rational] = []
        if worked := _branches_worked(result):
            nodes, pure = worked
        elif shown := self._sum(result, index):
            nodes = [term.node for term in shown.terms if term.node]
            pure = [shown.size_of(term) for term in shown.terms if not term.node]
        elif nodes and 2 * nodes[0].size == sum(node.size for node in nodes):
            nodes = nodes[1:]
        total = sum(node.size for node in nodes) + sum(pure)
        parents = self._tables.of_size(total, index) if len(nodes) + len(pure) > 1 else []
        if not parents or any(_may_add_up(nodes, pure, parent) for parent in parents):
            return None
        counts = (*(node.counts for node in nodes), *((size, 0) for size in pure))
        return Imbalance(counts, parents[0].counts, parents[0].line)

    def _sum(self, result: Result, index: int) -> _Sum | None:
        step = next(iter(result.outline.workings), None)
        if step is None or shape_of(step) not in (Shape.AVERAGE, Shape.DIFFERENCE):
            return None
        terms = weighted_terms(step)
        nodes = self._tables.since_last_score(index)
        if found := self._by_sizes(terms, nodes) or self._by_impurities(terms, nodes, index):
            return found
        # The counts of several splits may all come before their scores.
        runs = self._runs(len(terms), index) if any(_is_long(t.impurity) for t in terms) else []
        sizes = Counter(sum(node.size for node in run) for run in runs)
        # A node and its branch are no split, though they have the impurities of one.
        shared = (run for run in runs if _are_told(terms) and _has_their_weights(terms, run))
        totals = ((run, sum(node.size for node in run)) for run in shared)
        splits = (run for run, n in totals if sizes[n] > 1 or self._tables.of_size(n, index))
        sums = chain(
            (self._by_impurities(terms, run, index) for run in splits),
            (self._by_shares(terms, run) for run in (nodes, *runs)),
        )
        return next(filter(None, sums), None)

    def _runs(self, length: int, index: int) -> list[list[CountedNode]]:
        """Of stated nodes, the last first."""
        near = [node for node in self._tables.nodes_near(index) if node.is_stated][::-1]
        return [near[at : at + length] for at in reversed(range(len(near) - length + 1))]

    def _by_shares(self, terms: list[Term], nodes: list[CountedNode]) -> _Sum | None:
        """If the last nodes have the terms' weights in turn, and all their impurities but one."""
        last = nodes[-len(terms) :] if terms[1:] else []
        total, pairs = sum(node.size for node in last), list(zip(terms, last, strict=False))
        is_shared = all(_is_share(t.weight, n.size / Fraction(total)) for t, n in pairs)
        fitting = [term for term, node in pairs if self._fits(term.impurity, node)]
        is_told = any(term.impurity.value % 1 for term in fitting)
        # Sizes of 10 and 6 may be a node's and its branch's.
        is_told &= all(term.impurity.value for term in terms)
        if len(last) != len(terms) or not all(node.is_stated for node in last):
            return None
        is_own = is_shared and is_told and len(fitting) == len(terms) - 1
        return _Sum(total, [term._replace(node=node) for term, node in pairs]) if is_own else None

    def _by_sizes(self, terms: list[Term], nodes: list[CountedNode]) -> _Sum | None:
        """If the nodes have the sizes of all the terms that are not 0."""
        fractions = [term.weight for term in terms if isinstance(term.weight, Quotient)]
        totals = {roughly(fraction.bottom) for fraction in fractions}
        if len(totals) != 1 or len(fractions) < len(terms) or not all(map(is_plain, fractions)):
            return None
        total, found = int(totals.pop()), []
        # Of two nodes of one size, each term that fits takes its own first.
        for term in sorted(terms, key=lambda t: not any(self._fits(t.impurity, n) for n in nodes)):
            sized = [n for n in reversed(nodes) if n.size == round(roughly(term.weight) * total)]
            node = next((n for n in sized if self._fits(term.impurity, n)), None)
            node = node or next(
                (n for n in sized if _fits_another_impurity(term.impurity, n)), None
            )
            node = node or (sized[0] if sized and term.impurity.value else None)
            if term.impurity.value and not node:
                return None
            nodes = [other for other in nodes if other is not node]
            found.append(term._replace(node=node))
        return _Sum(total, found) if any(term.node for term in found) else None

    def _by_impurities(
        self, terms: list[Term], nodes: list[CountedNode], index: int
    ) -> _Sum | None:
        """If the last nodes have the terms' impurities, and all the rows of a node."""
        last = nodes[-len(terms) :]
        total, found = sum(node.size for node in last), list[Term]()
        weights = [term.weight for term in terms]
        is_of_all = all(isinstance(w, Quotient) and roughly(w.bottom) == total for w in weights)
        is_whole = terms[1:] and (is_of_all or _is_share(Sum(tuple(weights)), Fraction(1)))
        if not is_whole or len(last) < len(terms):
            return None
        for term in terms:
            # Of nodes with one impurity, that of its own weight comes first.
            left = [n for n in last if not any(other.node is n for other in found)]
            own = [node for node in left if self._fits(term.impurity, node)]
            own.sort(key=lambda node: not _is_share(term.weight, node.size / Fraction(total)))
            found += [term._replace(node=node) for node in own[:1]]
        # The shares of a working may have been reduced, so their sizes need bearing out.
        is_sized = is_of_all or all(n.is_stated for n in last) or self._tables.of_size(total, index)
        return _Sum(total, found) if is_sized and len(found) == len(terms) else None

    def _with_weights_exchanged(self, result: Result, index: int) -> Reference | None:
        """Of two terms, one has the impurity of the last node, and the other has its share."""
        step = result.outline.workings[0]
        terms, nodes = weighted_terms(step), self._tables.since_last_score(index)[-1:]
        for (own, other), node in product(permutations(terms) if len(terms) == 2 else (), nodes):
            is_its = own.impurity.value and self._fits(own.impurity, node)
            total = round(node.size / (roughly(other.weight) or 1))
            # The shares of a working may have been reduced.
            is_reduced = not node.is_stated and round(roughly(own.weight) * total) % node.size == 0
            is_known = total == result.outline.total or self._tables.of_size(total, index)
            share = node.size / Fraction(total or 1)
            is_clear = is_its and is_known and not (is_reduced or self._fits(other.impurity, node))
            if is_clear and _is_share(other.weight, share) and not _is_share(own.weight, share):
                right: dict[Expr, Expr] = {own.weight: _share(node.size, total)}
                right[other.weight] = _share(total - node.size, total)
                return Reference(substituted(step, right), (node.line,), is_likely=True)
        return None

    def _as_weighted(self, step: Expr, index: int) -> Reference | None:
        """For the plain sum of branches' impurities, or their mean where they differ in size."""
        match step:
            case Sum(terms=(Number() as start, Negation(operand=Quotient() as mean))):
                taken = self._as_weighted(mean, index)
                return taken and replace(taken, formula=Sum((start, Negation(taken.formula))))
            case Product(factors=(Quotient(top=Number(value=1), bottom=number), Sum() as summed)):
                return self._as_weighted(Quotient(summed, number), index)
        top = step.top if isinstance(step, Quotient) else step
        if not isinstance(top, Sum):
            return None
        numbers = [term for term in top.terms if isinstance(term, Number)]
        fresh = self._tables.since_last_score(index)
        # The counts of several splits may all come before their scores.
        runs = self._runs(len(numbers), index)[::-1]
        own = (run for run in runs if numbers[1:] and all(map(self._fits, numbers, run)))
        own = (run for run in own if any(map(self._tells, numbers, run)))
        nodes = next(own, fresh[-len(numbers) :])
        count = roughly(step.bottom) if isinstance(step, Quotient) else len(nodes)
        is_mean = len(top.terms) == len(numbers) == len(nodes) == count
        if not (is_mean and all(map(self._fits, numbers, nodes))):
            return None
        return self._weighted_sum(nodes, is_likely=top is step or all(n.is_stated for n in nodes))

    def _as_unweighted(self, result: Result, index: int) -> Reference | None:
        """For a lone figure that is the plain mean of the last branches' impurities."""
        digits = result.digits
        if not (digits and digits.significant > 2):
            return None
        nodes = self._tables.since_last_score(index)[-_MOST_BRANCHES:]
        impurities = [float(self._working(node).value) for node in nodes if nodes[1:]]
        for start in range(len(nodes) - 1):
            if digits.is_rounded(sum(impurities[start:]) / (len(nodes) - start)):
                return self._weighted_sum(nodes[start:], is_likely=True)
        return None

    def _weighted_sum(self, nodes: Sequence[CountedNode], *, is_likely: bool) -> Reference:
        total = sum(node.size for node in nodes)
        terms = (Product((_share(node.size, total), self._working(node))) for node in nodes)
        lines = tuple(sorted({node.line for node in nodes}))
        return Reference(Sum(tuple(terms)), lines, is_likely=is_likely)

    def _total_of(self, result: Result) -> Rational:
        """That of its weights, or of the weighted sum which it takes away; or else 0."""
        step, (average, total) = result.outline.workings[0], self._last
        # Fifths may be tenths that were reduced.
        if (size := sum(counts_in(step))) > FEW_ROWS:
            return size
        taken = [roughly(term) for is_taken, term in terms_of(step) if is_taken]
        return total if average and taken == [average.value] else 0

    def _working(self, node: CountedNode) -> Working:
        return impurity_working(FAMILIES[self._measure][0][0], node.counts, self._base)

    def _tells(self, number: Number, node: CountedNode) -> bool:
        return self._fits(number, node) and ((number.places or 0) > 2 or not number.value)

    def _fits(self, number: Number, node: CountedNode) -> bool:
        digits = Digits.of(number)
        value = float(self._working(node).value)
        return digits is not None and (digits.nears(value) or round(value, 1) == digits.value)


def _is_long(number: Number) -> bool:
    return (number.places or 0) > 2


def _has_their_weights(terms: Sequence[Term], nodes: Sequence[CountedNode]) -> bool:
    """In whatever order."""
    weights, sizes = sorted((t.weight for t in terms), key=roughly), sorted(n.size for n in nodes)
    return all(map(_is_share, weights, (size / Fraction(sum(sizes)) for size in sizes)))


def _are_told(terms: Sequence[Term]) -> bool:
    return all(_is_long(term.impurity) or term.impurity.value in (0, 1) for term in terms)


def weighted_terms(step: Expr) -> list[Term]:
    return list(filter(None, (_weighted(term) for _, term in terms_of(step))))


def _with_own_sizes(step: Expr) -> Expr | None:
    """`7/10 × I(3, 3) + 3/10 × I(3, 1)`, with the weights that its branches' sizes give."""
    terms = [term for _, term in terms_of(step) if isinstance(term, Product)]
    sizes = {
        share: sum(_counts_inside(term))
        for term in terms
        if isinstance(share := share_in(term), Quotient)
    }
    total = sum(sizes.values())
    if len(sizes) < len(terms) or not all(sizes.values()):
        return None
    if {roughly(share.bottom) for share in sizes} != {total}:
        return None
    right: dict[Expr, Expr] = {
        share: _share(size, total) for share, size in sizes.items() if roughly(share.top) != size
    }
    return substituted(step, right) if right else None


def _weighted(term: Expr) -> Term | None:
    """The 5/14 and the 0.971 of their product."""
    share = share_in(term)
    if share is None or not isinstance(term, Product):
        return None
    others = (f for f in term.factors if isinstance(f, Number) and f is not share)
    return next((Term(share, impurity) for impurity in others), None)


def _branches_worked(result: Result) -> tuple[list[CountedNode], list[Rational]] | None:
    """The counts inside `5/14 × I(2, 3)` or `5/14 × (-2/5 log …)`, and the sizes of terms of 0."""
    step, total = next(iter(result.outline.workings), None), result.outline.total
    if not (step and total and shape_of(step) in (Shape.AVERAGE, Shape.DIFFERENCE)):
        return None
    nodes, pure = [], list[Rational]()
    terms = [term for _, term in terms_of(step)]
    # Minus signs that slipped in between the branches make no gain of their sum.
    is_gain = shape_of(step) is Shape.DIFFERENCE and not share_in(terms[0])
    for term in terms[is_gain:]:
        share = share_in(term)
        if isinstance(share, Number):
            # With weights in decimals, the largest denominator is only a branch's.
            total = int(sum(sum(_counts_inside(other)) for other in terms[is_gain:]))
        if share is None or not isinstance(term, Product):
            return None
        size = round(roughly(share) * total)
        counts = _counts_inside(term)
        if not roughly(term):
            pure.append(size)
        elif sum(counts) == size:
            nodes.append(CountedNode(0, 0, 0, None, ("",) * len(counts), tuple(map(int, counts))))
        else:
            return None
    return (nodes, pure) if nodes else None


def _fits_another_impurity(number: Number, node: CountedNode) -> bool:
    """A post may turn to one without a word that we know."""
    digits, values = Digits.of(number), (float(f(node.counts)) for f in (entropy, gini))
    if not (digits and digits.is_telling):
        return False
    return any(map(digits.fits if digits.significant > 2 else digits.is_rounded, values))


def _counts_inside(term: Expr) -> tuple[Fraction, ...]:
    return next(filter(None, map(counts_in, term.children())), ())


def _share(size: Rational, total: Rational) -> Quotient:
    return Quotient(Number.exact(size), Number.exact(total))


def _is_share(weight: Expr, share: Fraction) -> bool:
    digits = Digits.of(weight)
    if digits is None or round(share, 1) == digits.value:
        return digits is not None
    # No rounding makes 0.6 of a share that is 0.7 exactly.
    is_short = bool(digits.unit) and (share * round(1 / digits.unit)).denominator == 1
    return digits.is_rounded(float(share)) if is_short else digits.fits(float(share))


def _may_add_up(
    nodes: Sequence[CountedNode], pure: Sequence[Rational], parent: CountedNode
) -> bool:
    *branches, whole = Group((*nodes, parent)).counts
    is_labelled = all(all(node.labels) for node in (*nodes, parent))
    if len(whole) > len(parent.counts):
        return True  # Other labels may be those of another column.
    if len(whole) > _MOST_CLASSES or len(nodes) + len(pure) > _MOST_BRANCHES:
        return True
    ways: list[set[Counts]] = [{b} if is_labelled else set(permutations(b)) for b in branches]
    ways += [set(permutations((size, *[0] * (len(whole) - 1)))) for size in pure]
    sums = (sorted(map(sum, zip(*order, strict=True))) for order in product(*ways))
    return any(total == sorted(whole) for total in sums)
