"""An impurity's working that holds, but not for the rows that the post has just counted.

Only its size, its name or its place ties it to those, so this asks and never accuses.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise

from verify.formulas.shapes import roughly, shares_of
from verify.posts.mentions.ambiguities import CLOSE
from verify.posts.mentions.names import Measure
from verify.posts.mentions.records import Mention, Result
from verify.posts.subjects.count_groups import NODES_IN_REACH, CountedNode, is_of_classes
from verify.posts.subjects.count_tables import CountTables, key_words
from verify.posts.subjects.loose_counts import BLOCKS_BACK, whole_numbers_around
from verify.trees.measures import entropy, gini
from verify.trees.statistics import Counts


def counted_otherwise(result: Result, index: int, tables: CountTables) -> CountedNode | None:
    if not result.is_worked_impurity:
        return None
    shown = tuple(sorted(filter(None, result.counts)))
    nodes = _of_its_size(shown, result, index, tables) if shown else _above(result, index, tables)
    found = next((n for n in nodes if not _has_its_figure(n, index, tables.mentions)), None)
    return found or _of_its_name(shown, result, index, tables)


def _of_its_name(
    shown: Counts, result: Result, index: int, tables: CountTables
) -> CountedNode | None:
    """The only counts under its name, where they were just given or have nearly its rows."""
    words = key_words(result.caption.about)
    is_plain = words and shown and result.caption.measure is not Measure.SPLIT_INFO
    named = [n for n in tables.nodes_near(index) if is_plain and n.is_certain and words == n.words]
    if len(named) != 1 or _is_meant(named[0].counts, shown):
        return None
    is_close = -1 <= sum(shown) - named[0].size <= 1 or named[0] in tables.since_last_score(index)
    return named[0] if is_close and not _has_its_figure(named[0], index, tables.mentions) else None


def _of_its_size(
    shown: Counts, result: Result, index: int, tables: CountTables
) -> Iterator[CountedNode]:
    near = [node for node in tables.nodes_near(index) if node.is_stated]
    splits = [group for group in tables.groups_near(index) if group.is_whole]
    if any(_is_meant(tuple(map(sum, split.counts)), shown) for split in splits):
        return  # It is their split information.
    near += [tables.node_at(split.nodes[0].index, split.pooled.counts[0]) for split in splits[:1]]
    is_in_name = set(map(str, shown)) <= set(re.findall(r"\d+", result.caption.name))
    if is_in_name or any(_is_meant(node.counts, shown) for node in near):
        return
    sized = [n for n in near if n.size == sum(shown) and len(n.counts) >= max(len(shown), 2)]
    sized = [node for node in sized if not tables.is_left_behind(node, index)]
    # Its own counts may stand after those, in words that we do not know.
    around = whole_numbers_around(tables.mentions, index)
    sized = [n for n in sized if not {*shown} <= {k for k, at in around if at > n.index}]
    if result.caption.measure is Measure.SPLIT_INFO:
        # Its counts are of an attribute's values, and stand in the words just before it.
        sized = [node for node in sized if node.is_stated and not node.is_certain]
        yield from (node for node in sized if result.block - node.block <= BLOCKS_BACK)
    else:
        yield from (node for node in sized if is_of_classes(node) or node.grid is not None)
        yield from _in_passing(shown, index, tables)


def _above(result: Result, index: int, tables: CountTables) -> Iterator[CountedNode]:
    """For shares in decimals, the last counts, if no others give those."""
    shares = sorted(filter(None, map(roughly, shares_of(result.outline.workings[0]))))
    near = [node for node in tables.nodes_near(index) if node.index < index]
    near = [*map(_without_total, near[:1]), *near]
    if result.caption.measure is Measure.SPLIT_INFO or not shares[1:]:
        return
    is_tenths = all(round(share, 1) == share for share in shares)
    parts = (group.counts[0] for node in near if (group := node.as_part_of_whole))
    pooled = (group.pooled.counts[0] for group in tables.groups_near(index))
    ways = (*(node.counts for node in near), *parts, *pooled)
    if any(_has_shares(counts, shares, CLOSE * (5 if is_tenths else 1)) for counts in ways):
        return
    for node in near[:1]:
        is_fresh = result.block - node.block <= BLOCKS_BACK
        if is_of_classes(node) and is_fresh and len(node.counts) == len(shares):
            yield node


def _without_total(node: CountedNode) -> CountedNode:
    """`20 guests, 12 stayed and 8 left` has the form of three classes."""
    first, *others = node.counts
    if node.is_certain or not others[1:] or first != sum(others):
        return node
    return replace(node, labels=node.labels[1:], counts=tuple(others), is_certain=True)


def _has_shares(counts: Counts, shares: Sequence[float], margin: float) -> bool:
    own = sorted(float(count / sum(counts)) for count in counts if count)
    return len(own) == len(shares) and all(
        abs(a - b) <= margin for a, b in zip(own, shares, strict=True)
    )


def _is_meant(counts: Counts, shown: Counts) -> bool:
    """The fractions may have been reduced."""
    own = sorted(filter(None, counts))
    times = sum(own) // sum(shown)
    return own == [count * times for count in shown]


def _in_passing(shown: Counts, index: int, tables: CountTables) -> Iterator[CountedNode]:
    """Two numbers that make up its size, in words that hold none of its own counts."""
    numbers = whole_numbers_around(tables.mentions, index)
    # Those before another figure were that one's.
    first = min((at for _, at in numbers), default=index)
    worked = (at for at in range(first, index) if _is_a_figure(tables.mentions[at]))
    last = max(worked, default=-1)
    numbers = [(number, at) for number, at in numbers if at > last]
    said = [number for number, _ in numbers]
    # `17 of 22` is its own, though 18 and 4 follow.
    if any({*pair} - {*shown} == {sum(shown)} and pair[0] != pair[1] for pair in pairwise(said)):
        return
    for (later, _), (earlier, at) in combinations(reversed(numbers), 2) if len(shown) == 2 else ():
        is_its_own = any(number in shown for number, other in numbers if other >= at)
        if earlier and later and earlier + later == sum(shown) and not is_its_own:
            yield tables.node_at(at, (earlier, later))


def _is_a_figure(mention: Mention) -> bool:
    return isinstance(mention, Result) and bool(mention.workings) and bool(mention.outline.shape)


def _has_its_figure(node: CountedNode, index: int, mentions: Sequence[Mention]) -> bool:
    """Another branch of the same size may go uncounted."""
    values = [float(measure(node.counts)) for measure in (entropy, gini)]
    later = mentions[node.index : index + NODES_IN_REACH // 2]
    return any(
        sorted(other.counts) == sorted(node.counts)
        or (other.digits and not other.workings and any(map(other.digits.nears, values)))
        for other in later
        if isinstance(other, Result)
    )
