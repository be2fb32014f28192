"""What the words beside a post's counts mean, as the figures around them show."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.posts.mentions.records import Mention, Result
from verify.posts.subjects.count_groups import NODES_IN_REACH, CountedNode
from verify.trees.measures import entropy, gini
from verify.trees.statistics import Counts


class CountLabels:
    def __init__(self, nodes: Sequence[CountedNode], mentions: Sequence[Mention]) -> None:
        self._nodes, self._mentions = nodes, mentions
        self._counted_blocks = {node.block for node in nodes if node.is_stated}

    def borne_out(self) -> list[CountedNode]:
        """Words are labels of classes if impurities beside their counts agree to three digits.
        Where those agree only with the second count as a part of the first, that is what it is."""
        agreeing: Counter[tuple[str, ...]] = Counter()
        as_they_stand, as_parts = agreeing.copy(), agreeing.copy()
        for node in self._nodes:
            if node.is_stated and not node.is_certain:
                agreeing[node.labels] += self._agreeing_digits(node, node.counts)
                is_no_part = node.counts[0] < node.counts[-1] and node.labels[-1] != "n"
                as_they_stand[node.labels] += is_no_part or self._is_taken_up(node, node.counts)
                part = node.as_part_of_whole
                as_parts[node.labels] += bool(part and self._is_taken_up(node, part.counts[0]))

        def borne_out(node: CountedNode) -> CountedNode:
            plain, parts = agreeing[node.labels], as_parts[node.labels]
            is_a_part = parts and not as_they_stand[node.labels] and all(node.labels)
            if is_a_part and (part := node.as_part_of_whole):
                labels, is_certain = (node.labels[1], ""), parts > 1
                return replace(node, labels=labels, counts=part.counts[0], is_certain=is_certain)
            return replace(node, is_certain=True) if node.is_stated and plain > 2 else node

        return list(map(borne_out, self._nodes))

    def _is_taken_up(self, node: CountedNode, counts: Counts) -> bool:
        """Whether an impurity beside it, or a working further on, is of these counts."""
        later = self._results_after(node)
        is_worked = any(sorted(result.counts) == sorted(counts) for result in later)
        return is_worked or bool(self._agreeing_digits(node, counts))

    def _agreeing_digits(self, node: CountedNode, counts: Counts) -> int:
        results = self._results_after(node)
        has_next = node.block + 1 in self._counted_blocks
        near = (r for r in results if r.block <= node.block + (not has_next))
        # A result that its own working does not give is no witness.
        beside = [r.digits for r in near if r.digits and (r.is_sound or not r.workings)]
        impurities = [float(measure(counts)) for measure in (entropy, gini) if beside]
        fitting = (d.significant for d in beside if d.is_telling and any(map(d.fits, impurities)))
        return max(fitting, default=0)

    def _results_after(self, node: CountedNode) -> Iterator[Result]:
        later = self._mentions[node.index : node.index + NODES_IN_REACH]
        return (mention for mention in later if isinstance(mention, Result))
