"""A split's working against the nodes that the post counted, or worked out, just before it.

Sizes are all that ties a term to its node, so these ask and never accuse.
"""

from collections.abc import Iterator, Sequence
from itertools import permutations, product
from typing import NamedTuple

from verify.checking.claims import Imbalance, Reference
from verify.formulas.shapes import Shape, is_plain, rebuilt, roughly, shape_of, share_in, terms_of
from verify.formulas.syntax import Base, Expr, Number, Product, Quotient
from verify.posts.mentions.digits import Digits
from verify.posts.mentions.names import Measure
from verify.posts.mentions.records import Result
from verify.posts.subjects.count_tables import CountedNode, CountTables, Group, is_score
from verify.posts.subjects.interpreter import FAMILIES
from verify.trees.statistics import Counts
from verify.trees.terms import Working
from verify.trees.working import impurity_working

_MOST_CLASSES, _MOST_BRANCHES = 3, 5
"""Counts without labels are tried in every order, and of more orders one adds up by chance."""


class _Term(NamedTuple):
    size: int
    impurity: Number
    node: CountedNode | None


class _Sum(NamedTuple):
    total: int
    terms: list[_Term]


class OwnTerms:
    def __init__(self, tables: CountTables) -> None:
        self._tables = tables
        self._measure = Measure.ENTROPY
        self._base: Base = 2
        self._last: tuple[Digits | None, int] = None, 0
        """The latest weighted sum, and the rows that it is of."""

    def use(self, impurity: Measure, base: Base) -> None:
        self._measure, self._base = impurity, base

    def references(self, result: Result, index: int) -> Iterator[Reference]:
        """The working again, with each impurity that is not its node's put right."""
        if not result.is_sound or result.outline.shape not in (Shape.AVERAGE, Shape.DIFFERENCE):
            return
        step, shown = result.outline.workings[0], self._sum(result, index)
        nodes = {term.impurity: term.node for term in shown.terms if term.node} if shown else {}
        total = shown.total if shown else self._total_of(step)
        if result.outline.shape is Shape.AVERAGE:
            self._last = result.digits, total
        parents, minuend = self._tables.of_size(total, index), result.outline.minuend
        if parents and isinstance(minuend, Number):
            nodes[minuend] = next((n for n in parents if self._fits(minuend, n)), parents[0])
        misfits: dict[Expr, CountedNode] = {
            number: node for number, node in nodes.items() if not self._fits(number, node)
        }
        if misfits:
            formula = rebuilt(step, lambda n: self._working(misfits[n]) if n in misfits else n)
            lines = tuple(sorted({node.line for node in misfits.values()}))
            yield Reference(formula, lines, is_likely=True)

    def imbalance(self, result: Result, index: int) -> Imbalance | None:
        """Branches that have all the rows of a node, and in no order its classes."""
        if not is_score(result) or result.caption.measure is Measure.SPLIT_INFO:
            return None
        nodes, pure = self._tables.since_last_score(index), []
        if shown := self._sum(result, index):
            nodes = [term.node for term in shown.terms if term.node]
            pure = [term.size for term in shown.terms if not (term.node or term.impurity.value)]
        elif nodes and 2 * nodes[0].size == sum(node.size for node in nodes):
            nodes = nodes[1:]
        total = sum(node.size for node in nodes) + sum(pure)
        parents = self._tables.of_size(total, index) if len(nodes) + len(pure) > 1 else []
        if not parents or any(_may_add_up(nodes, pure, parent) for parent in parents):
            return None
        counts = (*(node.counts for node in nodes), *((size, 0) for size in pure))
        return Imbalance(counts, parents[0].counts, parents[0].line)

    def _sum(self, result: Result, index: int) -> _Sum | None:
        """Its terms, if the nodes just before have the sizes of all that are not 0."""
        step = next(iter(result.outline.workings), None)
        if step is None or shape_of(step) not in (Shape.AVERAGE, Shape.DIFFERENCE):
            return None
        weighted = list(filter(None, (_weighted(term) for _, term in terms_of(step))))
        totals = {roughly(share.bottom) for share, _ in weighted}
        free, terms = self._tables.since_last_score(index), []
        # Of two nodes of one size, each term that fits takes its own first.
        for share, number in sorted(
            weighted, key=lambda term: not any(self._fits(term[1], node) for node in free)
        ):
            sized = [node for node in reversed(free) if node.size == roughly(share.top)]
            node = next((n for n in sized if self._fits(number, n)), None)
            node = node or (sized[0] if sized and number.value else None)
            if number.value and not node:
                return None
            free = [other for other in free if other is not node]
            terms.append(_Term(int(roughly(share.top)), number, node))
        is_tied = len(totals) == 1 and any(term.node for term in terms)
        return _Sum(int(totals.pop()), terms) if is_tied else None

    def _total_of(self, difference: Expr) -> int:
        """That of the weighted sum which it takes away, or 0."""
        average, total = self._last
        taken = [roughly(term) for is_taken, term in terms_of(difference) if is_taken]
        return total if average and taken == [average.value] else 0

    def _working(self, node: CountedNode) -> Working:
        return impurity_working(FAMILIES[self._measure][0][0], node.counts, self._base)

    def _fits(self, number: Number, node: CountedNode) -> bool:
        digits = Digits.of(number)
        value = float(self._working(node).value)
        return digits is not None and (digits.nears(value) or round(value, 1) == digits.value)


def _weighted(term: Expr) -> tuple[Quotient, Number] | None:
    """The 5/14 and the 0.971 of their product."""
    share = share_in(term)
    if not (isinstance(term, Product) and isinstance(share, Quotient) and is_plain(share)):
        return None
    return next(((share, f) for f in term.factors if isinstance(f, Number)), None)


def _may_add_up(nodes: Sequence[CountedNode], pure: Sequence[int], parent: CountedNode) -> bool:
    *branches, whole = Group((*nodes, parent)).counts
    is_labelled = all(all(node.labels) for node in (*nodes, parent))
    if len(whole) > len(parent.counts):
        return True  # Other labels may be those of another column.
    if len(whole) > _MOST_CLASSES or len(nodes) + len(pure) > _MOST_BRANCHES:
        return True
    ways: list[set[Counts]] = [{b} if is_labelled else set(permutations(b)) for b in branches]
    ways += [set(permutations((size, *[0] * (len(whole) - 1)))) for size in pure]
    sums = (tuple(map(sum, zip(*order, strict=True))) for order in product(*ways))
    return whole in sums
