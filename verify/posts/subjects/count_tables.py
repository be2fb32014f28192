"""A post's counts, and which of them stand near enough to a figure to be its own."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import takewhile
from math import lcm

from verify.exact import Rational
from verify.formulas.shapes import Shape, is_plain, roughly
from verify.formulas.syntax import Place
from verify.posts.mentions.digits import Digits
from verify.posts.mentions.names import Measure
from verify.posts.mentions.records import ClassCounts, Mention, Prose, Result, Unread
from verify.posts.mentions.vocabulary import is_a_name, last_sentence, other_words
from verify.posts.subjects.count_groups import (
    NODES_IN_REACH,
    CountedNode,
    Group,
    groups_of,
    is_of_classes,
)
from verify.posts.subjects.count_labels import CountLabels
from verify.posts.subjects.loose_counts import loose_counts
from verify.trees.measures import entropy, gini
from verify.trees.statistics import Counts

_IMPURITIES = {Measure.ENTROPY: entropy, Measure.GINI: gini}
_BLOCKS_IN_REACH = 40
"""About a screenful of lines."""
_BLOCKS_APART = 2
"""The branches of a split stand in lines that follow one another, or have a working between."""
_SIDES = re.compile(
    r"(?i)\b(?:left|right|parent|root)\b|[左右根父]|(?<=[_{ ])[LR]\b|(?<![\d.])\d(?![\d.])"
)
_CLAUSE_ENDS = re.compile(r"\s*(?:bits?|比特)?\s*(?:[.,;。()]|$)")
_NEXT_SENTENCE = re.compile(r"[.。]\s*(?:\w+\W+){2}")


def key_words(text: str) -> frozenset[str]:
    """The words that tell one node or attribute from another."""
    return other_words(text) | {_side(side[0].lower()) for side in _SIDES.finditer(text)}


def _side(word: str) -> str:
    return "p" if word == "root" else word[:1]


class CountTables:
    def __init__(self, mentions: Sequence[Mention], locate: Callable[[int], Place]) -> None:
        self.mentions, self._locate = mentions, locate
        self._nodes: list[CountedNode] = []
        self.loose: dict[int, list[CountedNode]] = {}
        """For a figure that no counts give, what the numbers before it may be."""
        for index, mention in enumerate(mentions):
            node = self._node(index, mention, locate(mention.at).line)
            if node and node.size and not self._is_worked_again(node):
                self._nodes.append(node)
            elif not node and (digits := _lone_digits(mention)):
                self._note_loose(index, digits, locate(mention.at).line)
        self._nodes = CountLabels(self._nodes, mentions).borne_out()
        self._indices = [node.index for node in self._nodes]
        self._by_size: dict[Rational, list[CountedNode]] = {}
        for node in filter(is_of_classes, self._nodes):
            self._by_size.setdefault(node.size, []).append(node)
        self.has_more_classes = any(node.counts[2:] for node in filter(is_of_classes, self._nodes))
        self._sizes = sorted(self._sizes_shown())
        self._groups = cache(lambda first, end: list(groups_of(self._nodes[first:end])))

    def _node(self, index: int, mention: Mention, line: int) -> CountedNode | None:
        place = index, line, mention.block, mention.grid
        if isinstance(mention, ClassCounts):
            labels = tuple(
                re.sub(r"(?<=\w{3})s$", "", name.casefold()) for name, _ in mention.counts
            )
            if len({label.partition(" ")[0] for label in labels}) == 1:
                # `10 bought tea and 15 bought coffee`
                labels = tuple(label.partition(" ")[2] or label for label in labels)
            counts = tuple(int(count.value) for _, count in mention.counts)
            if len(set(labels)) < len(labels):
                labels = ("",) * len(labels)
            words = key_words(mention.lead or self._label_above(index))
            is_all = mention.total is None or mention.total.value == sum(counts)
            return CountedNode(*place, labels, counts, words, True, mention.is_certain and is_all)
        if isinstance(mention, Result) and mention.outline.shape in (Shape.ENTROPY, Shape.GINI):
            shown = mention.outline.counts
            if shown and mention.caption.measure is not Measure.SPLIT_INFO:
                return CountedNode(*place, ("",) * len(shown), shown)
        if shares := self._shares_up_to(index):
            return CountedNode(*place, ("",) * len(shares), shares)
        return None

    def _sizes_shown(self) -> Iterator[tuple[int, Rational]]:
        yield from ((node.index, node.size) for node in self._nodes)
        for index, mention in enumerate(self.mentions):
            if isinstance(mention, Result) and mention.rows:
                yield index, mention.rows

    def node_at(self, index: int, counts: Counts) -> CountedNode:
        """For numbers that only may be a node's counts."""
        block = self.mentions[index].block
        return CountedNode(index, self.line_of(index), block, None, ("",) * len(counts), counts)

    def line_of(self, index: int) -> int:
        return self._locate(self.mentions[index].at).line

    def _note_loose(self, index: int, digits: Digits, line: int) -> None:
        mention = self.mentions[index]
        if any(n.is_certain and n.block == mention.block for n in self._nodes[-1:]) or mention.grid:
            return
        named = mention.impurity if isinstance(mention, Result) else None
        measures = [m for name, m in _IMPURITIES.items() if named in (name, None)]

        def gives(counts: Counts) -> bool:
            return any(digits.is_rounded(float(measure(counts))) for measure in measures)

        if any(gives(node.counts) for node in self._nodes[-NODES_IN_REACH // 2 :]):
            return
        # Two digits agree by chance with one in a hundred.
        most = None if digits.significant > 2 else 3 if named else 0
        ways = loose_counts(self.mentions, index)[:most] if measures else []
        nodes = [CountedNode(index - 1, line, mention.block, None, ("",) * len(c), c) for c in ways]
        self._nodes += [node for node in nodes if gives(node.counts)][:1]
        self.loose[index] = nodes

    def _shares_up_to(self, index: int) -> Counts:
        """`p(yes) = 9/14, p(no) = 5/14`, where the last of them makes up the whole."""
        shares: list[Fraction] = []
        for mention in reversed(self.mentions[max(index - NODES_IN_REACH, 0) : index + 1]):
            if isinstance(mention, Prose) and shares:
                continue
            if not (isinstance(mention, Result) and mention.caption.measure is Measure.SHARE):
                break
            plain = next(filter(is_plain, mention.steps), None)
            if plain is None or not 0 < (value := roughly(plain)) < 1:
                break
            shares.insert(0, Fraction(value).limit_denominator(10_000))
            if sum(shares) == 1:
                whole = lcm(*(share.denominator for share in shares))
                return tuple(int(share * whole) for share in shares)
        return ()

    def _label_above(self, index: int) -> str:
        above = self.mentions[index - 1] if index else None
        return above.text if isinstance(above, Prose) and above.is_label else ""

    def _is_worked_again(self, node: CountedNode) -> bool:
        """A working's shares are those of counts that were stated a little earlier."""
        recent = (
            n for n in self._nodes[-NODES_IN_REACH:] if node.block - n.block < _BLOCKS_IN_REACH
        )
        counts = sorted(filter(None, node.counts))
        return not node.is_stated and any(
            other.is_stated and sorted(filter(None, other.counts)) == counts for other in recent
        )

    def _span(self, index: int) -> tuple[int, int]:
        """The nodes before a mention, and those in the rest of its line."""
        block, end = self.mentions[index].block, bisect_left(self._indices, index)
        first = max(end - NODES_IN_REACH, 0)
        while (
            end < len(self._nodes)
            and self._nodes[end].block == block
            and end - first < 2 * NODES_IN_REACH
        ):
            end += 1
        is_far = end > first and block - self._nodes[end - 1].block > _BLOCKS_IN_REACH
        return (end if is_far else first), end

    def nodes_near(self, index: int) -> list[CountedNode]:
        """The nearest first."""
        return [
            node for node in self._nodes[slice(*self._span(index))][::-1] if node.index != index
        ]

    def groups_near(self, index: int) -> list[Group]:
        return self._groups(*self._span(index))

    def groups_ahead(self, index: int) -> list[Group]:
        at = bisect_left(self._indices, index)
        return self._groups(max(at - NODES_IN_REACH // 2, 0), at + NODES_IN_REACH // 2)

    def follow(self, index: int) -> bool:
        """Whether more counts follow it in its own clause, before any other figure."""
        for later in self.mentions[index + 1 : index + 3]:
            if isinstance(later, Prose) and not re.search(r"[.;]( |$)|[。,]", later.text):
                continue
            return isinstance(later, ClassCounts) and later.block == self.mentions[index].block
        return False

    def _results(self, start: int, end: int) -> Iterator[Result]:
        return (mention for mention in self.mentions[start:end] if isinstance(mention, Result))

    def waiting(self, index: int, measure: Measure | None) -> list[CountedNode]:
        """The counts that were stated since the last figure of this measure."""
        found = []
        for node in self.nodes_near(index):
            if node.index > index:
                continue
            later = self._results(node.index, index)
            own = self.mentions[index]
            if any(
                r.caption.measure is measure
                and not (getattr(own, "position", None) and r.block == own.block)
                for r in later
            ):
                break
            found.append(node)
        return [node for node in reversed(found) if node.is_stated]

    def last_list(self, index: int) -> list[CountedNode]:
        """The stated counts since the last score of a split, or else the list before that."""
        found: list[CountedNode] = []
        for node in self.nodes_near(index):
            end = found[-1].index if found else node.index
            if any(map(is_score, self._results(node.index, end))):
                break
            found += [node] if node.is_stated and node.index < index else []
        return found[::-1]

    def since_last_score(self, index: int) -> list[CountedNode]:
        near = [node for node in self.nodes_near(index) if node.index < index]
        fresh = takewhile(lambda node: not self.is_past(node, index), near)
        return list(filter(is_of_classes, fresh))[::-1] or self._taken_up(index, near)

    def _taken_up(self, index: int, near: Sequence[CountedNode]) -> list[CountedNode]:
        """The nodes of an earlier table, in the order of their impurities since the last score."""
        before = list(self._results(max(index - NODES_IN_REACH, 0), index))
        found = []
        for result in takewhile(lambda result: not is_score(result), reversed(before)):
            own = {(n.size, *sorted(n.counts)): n for n in near if _is_impurity_of(result, n)}
            found += list(own.values()) * (len(own) == 1)
        return found[::-1]

    def of_size(self, size: Rational, index: int) -> list[CountedNode]:
        """The nodes before a mention that have so many rows, the latest first."""
        nodes = self._by_size.get(size, [])
        end = bisect_left(nodes, index, key=lambda node: node.index)
        return nodes[max(end - NODES_IN_REACH, 0) : end][::-1]

    def in_turn(self, index: int, measure: Measure | None) -> CountedNode | None:
        """The third of three counts, for the third of the figures that follow them."""
        nodes = self.last_list(index)
        if len(nodes) < 2 or not all(node.is_certain for node in nodes):
            return None
        before = [r for r in self._results(nodes[-1].index, index) if r.caption.measure is measure]
        is_waiting = not any(self._results(nodes[0].index, nodes[-1].index))
        return nodes[len(before)] if is_waiting and len(before) < len(nodes) else None

    def rows_of_branches(self, index: int) -> Iterator[tuple[Digits, Group]]:
        """In a cell's column, the nearest other figures that follow several counts in their rows,
        as it does itself."""
        own = self.mentions[index]
        assert isinstance(own, Result)
        near = range(max(index - 2 * NODES_IN_REACH, 0), index + 2 * NODES_IN_REACH)
        rows = {}
        for at, other in zip(near, self.mentions[near.start : near.stop], strict=False):
            is_alike = isinstance(other, Result) and other.caption.measure is own.caption.measure
            if (
                isinstance(other, Result)
                and is_alike
                and own.grid is not None
                and other.grid == own.grid
            ):
                nodes = [n for n in self.nodes_near(at) if n.block == other.block and n.index < at]
                is_only = other.block not in rows and nodes[1:] and other.digits
                rows[other.block] = (other.digits, Group(tuple(nodes[::-1]))) if is_only else None
        if rows.get(own.block):
            yield from (
                (row[0], row[1]) for b, row in rows.items() if row and row[0] and b != own.block
            )

    def has_siblings(self, node: CountedNode, index: int) -> bool:
        """Whether more counts follow it in a line above a mention."""
        later = (other for other in self.nodes_near(index) if other.index > node.index)
        return any(other.block == node.block < self.mentions[index].block for other in later)

    def is_total(self, node: CountedNode) -> bool:
        rows = [other for other in self.nodes_near(node.index) if other.grid == node.grid]
        return len(rows) > 1 and sum(row.size for row in rows) == node.size

    def is_scored(self, group: Group, index: int, result: Result) -> bool:
        """Whether such a figure has already followed these counts."""
        kind = result.caption.measures[:2], result.caption.is_averaged
        # In a table, a column that has one in each row is of that row alone.
        first = group.nodes[0 if result.grid is not None else -1]
        earlier = self._results(first.index, index)
        return any(
            (r.caption.measures[:2], r.caption.is_averaged) == kind and is_score(r) for r in earlier
        )

    def is_past(self, node: CountedNode, index: int) -> bool:
        """Whether a split has been scored since, so that its words may now name that."""
        return any(map(is_score, self._results(node.index, index)))

    def is_superseded(self, group: Group, index: int) -> bool:
        """Whether a node of other rows has been counted since, as in the next example."""
        later = (n for n in self.nodes_near(index) if group.nodes[-1].index < n.index < index)
        sizes = {group.size, *(node.size for node in group.nodes)}
        return any(node.is_certain and node.size not in sizes for node in later)

    def is_left_behind(self, node: CountedNode, index: int) -> bool:
        """Whether its split has been scored, and a heading has begun something else."""
        between = self.mentions[node.index : index]
        has_heading = any(isinstance(mention, Prose) and mention.heading for mention in between)
        return has_heading and self.is_past(node, index)

    def is_last(self, group: Group, index: int) -> bool:
        """Whether it is the run of counts just before, with no score among them."""
        first, last = group.nodes[0], group.nodes[-1]
        is_one_kind = (
            len(
                {(node.is_stated, node.is_certain or len(node.counts) == 1) for node in group.nodes}
            )
            == 1
        )
        has_parent = len(group.nodes) > 2 and 2 * first.size == group.size
        return (
            is_one_kind
            and not has_parent
            and not any(map(is_score, self._results(first.index, last.index)))
        )

    def is_a_split(self, group: Group, index: int) -> bool:
        """Whether it is in reach and has all the branches: it adds up to a node near it or, as
        the last run of counts, has as many rows as the last or the largest node before it."""
        first, last = group.nodes[0], group.nodes[-1]
        if self.mentions[index].block - last.block > _BLOCKS_IN_REACH:
            return False
        if all(node.size == 1 for node in group.nodes):
            return False  # They are rows of data.
        if group.is_whole or group.given:
            return group.is_whole
        end = bisect_left(self._sizes, (first.index, 0))
        before = [size for _, size in self._sizes[max(end - NODES_IN_REACH, 0) : end]]
        is_known = bool(before) and group.size in (before[-1], max(before))
        return is_known and group.nodes == tuple(self.since_last_score(index))

    def may_be_a_split(self, group: Group, index: int) -> bool:
        """Whether it is one, or is a run of classes' counts with no parent among them."""
        if self.is_a_split(group, index):
            return True
        first, *others = group.nodes
        is_nested = all(
            a >= b for n in others for a, b in zip(first.counts, n.counts, strict=False)
        )
        is_apart = first.grid != others[0].grid or others[0].block - first.block > _BLOCKS_APART
        return all(map(is_of_classes, group.nodes)) and not (is_nested and is_apart)

    def is_next(self, group: Group, index: int) -> bool:
        """Whether no heading, and no words that may change the subject, stand between."""
        between = self.mentions[group.nodes[-1].index + 1 : index]
        own = self.mentions[index].block
        return not any(
            m.heading or (other_words(m.text) and group.nodes[-1].block < m.block < own)
            for m in between
            if isinstance(m, Prose)
        )

    def is_anothers(self, group: Group, index: int, result: Result) -> bool:
        """Whether the figure that followed these counts names another attribute than this one."""
        words = key_words(result.caption.about)
        scores = (r for r in self._results(group.nodes[-1].index, index) if is_score(r))
        theirs = next(filter(None, (key_words(score.caption.about) for score in scores)), None)
        return bool(words and theirs and not words & (theirs | self.words_around(group)))

    def words_around(self, group: Group) -> frozenset[str]:
        """Those among the counts, and in the line or two that lead to them."""
        first, last = group.nodes[0], group.nodes[-1]
        start = first.index
        top = (first.grid or first.block) - 2
        while (
            start
            and self.mentions[start - 1].block >= top
            and first.index - start < _BLOCKS_IN_REACH
        ):
            start -= 1
        labels = (label for node in group.nodes for label in node.labels)
        words = key_words(" ".join(labels)).union(*(node.words for node in group.nodes))
        return words.union(*map(key_words, self._prose(start, last.index)))

    def _prose(self, start: int, end: int) -> Iterator[str]:
        return (mention.text for mention in self.mentions[start:end] if isinstance(mention, Prose))

    def is_tied(self, group: Group, index: int, words: frozenset[str]) -> bool:
        """Whether neither a figure's name nor the words before it bring in anything new."""
        between = map(other_words, self._prose(group.nodes[-1].index, index))
        return words.union(*between) <= self.words_around(group)

    def is_in_sentence(self, group: Group, index: int) -> bool:
        """Whether a figure ends the sentence of its counts, or has a line to itself below."""
        mention, last = self.mentions[index], group.nodes[-1]
        after = next(iter(self.mentions[index + 1 : index + 2]), None)
        is_followed = isinstance(after, Prose) and after.block == mention.block
        if isinstance(after, Prose) and is_followed and not _CLAUSE_ENDS.match(after.text):
            return False
        between = " ".join(self._prose(last.index, index))
        return mention.block - last.block < 2 and not _NEXT_SENTENCE.search(between)

    def is_of_another_sentence(self, group: Group, index: int, result: Result) -> bool:
        """Whether the counts have a name that the figure does not take up, and a stop between."""
        last = group.nodes[-1]
        is_named = bool(last.words) and last.words.isdisjoint(key_words(result.caption.about))
        return is_named and any(re.search(r"\. |。", t) for t in self._prose(last.index, index))

    def is_beside_a_split(self, group: Group, index: int) -> bool:
        node = group.nodes[-1]
        before = self.mentions[max(node.index - NODES_IN_REACH // 4, 0) : index]
        words = (m.text for m in before if isinstance(m, Prose) and m.block == node.block)
        return not any(node.labels) and any(re.search(r"(?i)split|划分|分裂", w) for w in words)

    def words_before(self, group: Group, index: int) -> str:
        """Those in the line of some counts, up to a mention, and just above it."""
        node = group.nodes[-1]
        before = self.mentions[max(node.index - 2, 0) : index] if node.grid is None else ()
        return " ".join(m.text for m in before if isinstance(m, Prose) and node.block - m.block < 2)

    def is_qualified(self, group: Group, index: int) -> bool:
        """Whether the sentence of some counts has words that we do not know, beyond their name.
        Those may take a row away, weigh a class, or bring in another measure."""
        node = group.nodes[0]
        before = self.mentions[max(node.index - NODES_IN_REACH, 0) : node.index]
        lead = " ".join(m.text for m in before if isinstance(m, Prose) and m.block == node.block)
        after = other_words(" ".join(self._prose(node.index, index)))
        is_new = not group.nodes[1:] and after - node.words - key_words(" ".join(node.labels))
        *_, clauses = last_sentence(lead).split(":")
        return node.grid is None and bool(is_new or not is_a_name(clauses))

    def names_both_sides(self, group: Group, index: int) -> bool:
        """Whether the words after one branch's counts turn to the other, which has none."""
        words = key_words(" ".join(self._prose(group.nodes[-1].index, index)))
        return not group.nodes[1:] and (words >= set("lr") or words >= set("左右"))

    def goes_on(self, group: Group, index: int) -> bool:
        """Whether the next row of a cell's table has counts too, and no score of its own."""
        own, after = self.mentions[index], bisect_left(self._indices, index)
        node = next(iter(self._nodes[after : after + 1]), None)
        if not node or own.grid is None or (node.grid, node.block) != (own.grid, own.block + 1):
            return False
        in_row = (
            r for r in self._results(index, node.index + NODES_IN_REACH) if r.block == node.block
        )
        return group.nodes[0].block < own.block and not any(map(is_score, in_row))

    def in_its_line(self, index: int) -> Iterator[Result]:
        own = self.mentions[index]
        near = self._results(max(index - NODES_IN_REACH, 0), index + NODES_IN_REACH)
        return (other for other in near if other.block == own.block and other is not own)

    def rivals(self, index: int) -> Iterator[Result]:
        """The other figures of its measure, and of no split, between the same counts in a line."""
        own, after = self.mentions[index], bisect_left(self._indices, index)
        assert isinstance(own, Result)
        start = self._indices[after - 1] if after else 0
        end = min([*self._indices[after : after + 1], index + NODES_IN_REACH])
        for other in self._results(max(start, index - NODES_IN_REACH), end):
            is_alike = other.block == own.block and other.caption.measure is own.caption.measure
            is_other = (other.caption.about, other.position) != (own.caption.about, own.position)
            if is_alike and is_other and not is_score(other):
                yield other

    def estimates_before(self, index: int) -> set[float]:
        """Results of workings that hold and have no impurity's form, as a pessimistic error's."""
        results = self._results(max(index - NODES_IN_REACH, 0), index)
        own = (r for r in results if r.is_sound and r.outline.shape in (None, Shape.RATIO))
        return {result.digits.value for result in own if result.digits}

    def figures_between(self, node: CountedNode, index: int) -> Iterator[Digits]:
        return (result.digits for result in self._results(node.index, index) if result.digits)

    def figures_before(self, index: int) -> Iterator[Digits]:
        results = self._results(max(index - _BLOCKS_IN_REACH, 0), index)
        return (result.digits for result in results if result.digits)

    def figures_around(self, index: int) -> Iterator[Digits]:
        own = self.mentions[index]
        near = self._results(max(index - _BLOCKS_IN_REACH, 0), index + NODES_IN_REACH)
        return (result.digits for result in near if result.digits and result is not own)

    def siblings(self, node: CountedNode, index: int) -> list[CountedNode]:
        """The counts in its line or table, or in the lines next to it."""
        return [
            other
            for other in self.nodes_near(index)
            if abs(other.block - node.block) < 2 or node.grid == other.grid is not None
        ]

    def figures_ahead(self, index: int) -> Iterator[Digits]:
        """Those up to the next counts."""
        at = bisect_left(self._indices, index + 1)
        end = min(self._indices[at : at + 1] or [len(self.mentions)])
        later = self._results(index + 1, min(end, index + _BLOCKS_IN_REACH))
        return (result.digits for result in later if result.digits)


def _is_impurity_of(result: Result, node: CountedNode) -> bool:
    if result.counts:
        return sorted(result.counts) == sorted(node.counts)
    digits, measure = result.digits, result.impurity and _IMPURITIES.get(result.impurity)
    is_telling = digits and digits.significant > 2
    return bool(digits and measure and is_telling and digits.fits(float(measure(node.counts))))


def _lone_digits(mention: Mention) -> Digits | None:
    digits = None
    if isinstance(mention, Unread) and mention.number:
        digits = Digits.of(mention.number)
    elif isinstance(mention, Result) and mention.caption.measure in (
        *_IMPURITIES,
        Measure.IMPURITY,
        None,
    ):
        digits = None if mention.workings or mention.caption.is_averaged else mention.digits
    return digits if digits and digits.is_telling and digits.unit else None


def is_score(result: Result) -> bool:
    is_named = result.caption.measure in (Measure.GAIN, Measure.GAIN_RATIO, Measure.SPLIT_INFO)
    is_shown = result.outline.shape in (Shape.AVERAGE, Shape.DIFFERENCE)
    return is_named or is_shown or result.caption.is_averaged
