"""Nodes that a post counts, and the runs of them that may be the branches of a split."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby, pairwise

from verify.exact import Rational
from verify.posts.mentions.counts import NEGATIVE, POSITIVE
from verify.posts.mentions.records import Result
from verify.trees.statistics import Counts

NODES_IN_REACH = 16
"""Four attributes of three values, with their parents. More would fit a figure by chance."""


@dataclass(frozen=True, eq=False)
class CountedNode:
    index: int
    """Of its mention."""
    line: int
    block: int
    grid: int | None
    labels: tuple[str, ...]
    counts: Counts
    words: frozenset[str] = frozenset()
    is_stated: bool = False
    """It is counted in words, and not only shown by the shares of a working."""
    is_certain: bool = False

    @property
    def size(self) -> Rational:
        return sum(self.counts)

    @property
    def as_part_of_whole(self) -> "Group | None":
        """`7 tries, 5 won` has the form of two classes, and is 5 against 2. So are
        `7 tries, 5 won, 2 lost`."""
        if self.is_stated and self.counts[2:] and 2 * self.counts[0] == self.size:
            return Group((self,), given=(self.counts[1:],))
        if len(self.counts) != 2 or not self.is_stated:
            return None
        # An n may count the rows as well as the negatives, and stand last.
        order = -1 if self.labels[1].casefold() == "n" else 1
        (whole, part), label = self.counts[::order], self.labels[::order][0].casefold()
        if whole <= part or (label != "n" and label in (*POSITIVE, *NEGATIVE)):
            return None
        return Group((self,), given=((part, whole - part),))


@dataclass(frozen=True)
class Group:
    """One node, or the branches of a split."""

    nodes: tuple[CountedNode, ...]
    is_whole: bool = False
    """They add up to a parent, or fill a table."""
    given: tuple[Counts, ...] = ()
    """The counts, where they are not simply the nodes'."""

    @cached_property
    def counts(self) -> tuple[Counts, ...]:
        return self.given or _aligned(self.nodes)

    @property
    def size(self) -> Rational:
        return sum(map(sum, self.counts))

    @cached_property
    def pooled(self) -> "Group":
        return Group(self.nodes, given=(tuple(map(sum, zip(*self.counts, strict=True))),))

    def is_fresh(self, result: Result) -> bool:
        """It stands in the figure's own list or paragraph."""
        return result.block - self.nodes[-1].block <= 2 * len(self.nodes) + 2


def _signed(labels: tuple[str, ...]) -> Sequence[str]:
    """A post that says `positive` in one line writes `+` in the next."""
    signs = ["+" if name in POSITIVE else "-" if name in NEGATIVE else name for name in labels]
    return signs if len(set(signs)) == len(labels) else labels


def _aligned(nodes: Sequence[CountedNode]) -> tuple[Counts, ...]:
    """By label where all have labels, and otherwise in the order given."""
    if all(all(node.labels) for node in nodes):
        by_label = [dict(zip(_signed(n.labels), n.counts, strict=True)) for n in nodes]
        labels = dict.fromkeys(label for counts in by_label for label in counts)
        return tuple(tuple(counts.get(label, 0) for label in labels) for counts in by_label)
    width = max(len(node.counts) for node in nodes)
    return tuple((*node.counts, *[0] * (width - len(node.counts))) for node in nodes)


def is_of_classes(node: CountedNode) -> bool:
    return node.is_certain or not node.is_stated


def groups_of(nodes: Sequence[CountedNode]) -> Iterator[Group]:
    """The latest first: runs that add up to another node or fill a table, then the last runs."""
    found = dict(_stacked_splits(nodes))
    for end in range(len(nodes), 1, -1):
        for start in range(end - 2, -1, -1):
            run = tuple(nodes[start:end])
            outside = [*nodes[:start], *nodes[end : end + 1]]
            if any(a < end and start < b for a, b in found):
                continue
            if _is_table(run, outside) or any(_adds_up(run, parent) for parent in outside):
                found[start, end] = Group(run, is_whole=True)
    yield from (found[span] for span in sorted(found, key=lambda span: -span[1]))
    for group in found.values():
        if group.nodes[0].grid is not None and not all(node.is_certain for node in group.nodes):
            columns = tuple(filter(any, zip(*group.counts, strict=True)))
            yield from [Group(group.nodes, given=columns)] if columns[1:] else []
    for start in range(len(nodes) - 2, max(len(nodes) - NODES_IN_REACH // 2, 0) - 1, -1):
        run = tuple(nodes[start:])
        if (start, len(nodes)) not in found:
            yield Group(run)
        yield from _with_a_pure_rest(run, nodes[:start])


def _stacked_splits(nodes: Sequence[CountedNode]) -> Iterator[tuple[tuple[int, int], Group]]:
    """One table may hold several attributes' branches, which all add up to the same classes."""
    for grid, rows in groupby(enumerate(nodes), lambda item: item[1].grid):
        places, own = zip(*rows, strict=True)
        sums = [tuple(accumulate(column)) for column in zip(*_aligned(own), strict=True)]
        totals = list(zip(*sums, strict=True))
        for first in totals[1 : len(own) // 2 + 1] if grid is not None else ():
            multiples = {tuple(n * times for n in first) for times in range(1, len(own))}
            ends = [0, *(at + 1 for at, total in enumerate(totals) if total in multiples)]
            spans = list(pairwise(ends))
            is_whole = totals[-1] == tuple(n * len(spans) for n in first)
            if is_whole and spans[1:] and all(end - start > 1 for start, end in spans):
                for start, end in spans:
                    yield (places[start], places[0] + end), Group(own[start:end], is_whole=True)
                break


def _adds_up(run: Sequence[CountedNode], parent: CountedNode) -> bool:
    if sum(node.size for node in run) != parent.size:
        return False
    nodes = (*run, parent)
    if not all(all(n.labels) for n in nodes) and all(map(is_of_classes, nodes)):
        return True
    if len(parent.counts) < 2:
        return False
    *branches, whole = _aligned((*run, parent))
    return tuple(map(sum, zip(*branches, strict=True))) == whole


def _is_table(run: Sequence[CountedNode], outside: Sequence[CountedNode]) -> bool:
    grid = run[0].grid
    blocks = {node.block for node in run}
    is_all = all(node.grid == grid for node in run) and all(node.grid != grid for node in outside)
    # Where each row has several counts, each row is a split of its own.
    is_row = len(blocks) == 1 and blocks.isdisjoint(node.block for node in outside)
    is_all = is_row or (is_all and len(blocks) == len(run))
    has_total = any(2 * node.size == sum(other.size for other in run) for node in (run[0], run[-1]))
    return grid is not None and is_all and not (has_total and len(run) > 2)


def _with_a_pure_rest(
    run: Sequence[CountedNode], earlier: Sequence[CountedNode]
) -> Iterator[Group]:
    """A branch of one class often goes without counts, since its impurity is 0."""
    for parent in earlier if all(all(node.labels) for node in run) else ():
        *branches, whole = _aligned((*run, parent))
        rest = tuple(
            n - sum(column) for n, column in zip(whole, zip(*branches, strict=True), strict=True)
        )
        if all(parent.labels) and min(rest) == 0 and sum(map(bool, rest)) == 1:
            yield Group(tuple(run), given=(*branches, rest))
            return
