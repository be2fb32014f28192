"""One judged tree as evidence for or against a guess at what the program does."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from verify.oracle.faults import Scene
from verify.oracle.findings import NodeFinding, NodeVerdict
from verify.oracle.judge import Found, judge_nodes
from verify.oracle.layout import Layout
from verify.oracle.pruning import prunes_by_errors
from verify.trees.pruning.passes import trims
from verify.trees.rules import Rules

Mended: TypeAlias = set[tuple[int, str]] | None
"""The nodes and aspects that a guess puts right, or None where it breaks a right node."""


def is_suspect(finding: NodeFinding) -> bool:
    return finding.verdict in (NodeVerdict.WRONG, NodeVerdict.DEVIATION)


@dataclass(frozen=True, eq=False)
class Evidence:
    layout: Layout
    rules: Rules
    found: Found
    most_cells: int
    is_witness: bool
    """It can refute a guess that mends nothing in it, so its right nodes are always tried."""

    @cached_property
    def scenes(self) -> dict[int, Scene]:
        """The nodes that can be afforded, the suspect ones first."""
        order = sorted(self.found, key=lambda index: not any(map(is_suspect, self.found[index])))
        chosen, cells, width = {}, 0, len(self.layout.root.table.attributes)
        for index in order[: self.most_cells]:
            size = (len(self.layout.sample(index).rows) + 5) * width
            if cells + size <= self.most_cells:
                chosen[index] = Scene(self.layout, index, self.rules)
                cells += size
        return chosen

    @cached_property
    def wrong_choices(self) -> set[tuple[int, str]]:
        choices = ((index, self.found[index][0]) for index in self.scenes)
        return {
            (index, choice.aspect)
            for index, choice in choices
            if choice.verdict is NodeVerdict.WRONG and choice.aspect in ("split", "leaf")
        }

    def under(self, rules: Rules, layout: Layout | None = None) -> Mended:
        """Judged again by other rules, or with other rows at the nodes, which changes figures."""
        if self.layout.shortcut and (layout or trims(rules)):
            return set()
        if prunes_by_errors(rules) and not self.layout.tree.search.is_full:
            return set()  # the tree to compare with would be grown by a full search
        if trims(rules) and len(self.scenes) < len(self.layout.walk()):
            return set()

        def faulty(findings: tuple[NodeFinding, ...]) -> set[str]:
            return {
                f.aspect for f in findings if is_suspect(f) and (layout or f.aspect != "figure")
            }

        before = {index: faulty(self.found[index]) for index in self.scenes}
        failing = [index for index, aspects in before.items() if aspects]
        right = [index for index, aspects in before.items() if not aspects]
        if not failing and not self.is_witness:
            return set()
        after = judge_nodes(layout or self.layout, rules, before if trims(rules) else failing)
        mended = {(i, aspect) for i in failing if not faulty(after[i]) for aspect in before[i]}
        # Most guesses mend nothing, which the failing nodes alone can show.
        if not mended and not self.is_witness:
            return mended
        if not trims(rules):
            after = judge_nodes(layout or self.layout, rules, right)
        return None if any(faulty(after[index]) for index in right) else mended

    def with_fault(self, fits: Callable[[Scene], bool]) -> Mended:
        mended = {key for key in self.wrong_choices if fits(self.scenes[key[0]])}
        if not mended and not self.is_witness:
            return mended
        right = (scene for i, scene in self.scenes.items() if _is_right_split(self.found[i]))
        return mended if all(map(fits, right)) else None


def _is_right_split(findings: tuple[NodeFinding, ...]) -> bool:
    """Where anything else is wrong, another fault may have made the split right by chance."""
    choice = findings[0]
    is_right = choice.aspect == "split" and choice.verdict in (NodeVerdict.BEST, NodeVerdict.TIED)
    return is_right and not any(finding.verdict is NodeVerdict.WRONG for finding in findings)
