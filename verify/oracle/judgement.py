"""The judgement on a whole tree."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar

from verify.data.table import Table
from verify.oracle.causes import explained
from verify.oracle.evidence import Found
from verify.oracle.findings import NodeFinding, NodeVerdict, Reason
from verify.oracle.given import GivenTree
from verify.oracle.judge import judge_nodes
from verify.oracle.layout import Layout
from verify.trees.builder import foresee
from verify.trees.fast.screening import bulk_pays
from verify.trees.progress import Progress
from verify.trees.pruning.passes import trims
from verify.trees.rules import Rules
from verify.trees.sample import Sample

_GRAVITY = {verdict: rank for rank, verdict in enumerate(NodeVerdict)}
_SCREENED = (None, NodeVerdict.BEST, NodeVerdict.TIED)


@dataclass(frozen=True, eq=False)
class JudgedNode:
    index: int
    """The estimator's own number for the node, or its number in the order read."""
    verdict: NodeVerdict
    findings: tuple[NodeFinding, ...] = field(repr=False)
    """The one on its split or leaf first. None where the node was proven right in bulk."""
    _layout: Layout = field(repr=False)

    @property
    def path(self) -> tuple[str, ...]:
        return self._layout.path(self.index)

    @property
    def rows(self) -> tuple[str, ...]:
        """The ids of the rows that reach it."""
        return self.sample.row_ids()

    @property
    def sample(self) -> Sample:
        return self._layout.sample(self.index)

    @property
    def attribute(self) -> str | None:
        column = self._layout.node(self.index).column
        return column.name if column else None

    @property
    def label(self) -> str | None:
        code = self._layout.node(self.index).label
        return None if code is None else self._layout.root.table.target.values[code]


@dataclass(frozen=True, eq=False, repr=False)
class Judgement:
    """True, as is `ok`, where no node fails and some choice could be judged."""

    rules: Rules
    strict: bool
    _layout: Layout
    _found: Mapping[int, tuple[NodeFinding, ...]]
    _screened: Sequence[int] = ()
    """For each node, its place in `_SCREENED`."""
    describe: ClassVar[Callable[["Judgement"], str]] = repr
    """What `str` gives. The package's face puts the text report here."""

    @property
    def table(self) -> Table:
        return self._layout.root.table

    @property
    def tree(self) -> GivenTree:
        return self._layout.tree

    @cached_property
    def _judged(self) -> dict[int, JudgedNode]:
        return {
            index: JudgedNode(index, _gravest(findings), findings, self._layout)
            for index, findings in self._found.items()
        }

    @cached_property
    def nodes(self) -> tuple[JudgedNode, ...]:
        """Every node, a parent before its children."""
        if not self._screened:
            return tuple(self._judged.values())
        return tuple(
            JudgedNode(index, verdict, (), self._layout)
            if (verdict := _SCREENED[status])
            else self._judged[index]
            for index, status in enumerate(self._screened)
        )

    @cached_property
    def counts(self) -> dict[NodeVerdict, int]:
        """How many nodes have each verdict."""
        counts = Counter(node.verdict for node in self._judged.values())
        counts[NodeVerdict.BEST] += self._screened.count(1)
        counts[NodeVerdict.TIED] += self._screened.count(2)
        return {verdict: counts[verdict] for verdict in NodeVerdict}

    @cached_property
    def remarks(self) -> tuple[JudgedNode, ...]:
        """The nodes that are neither best nor tied."""
        plain = (NodeVerdict.BEST, NodeVerdict.TIED)
        return tuple(node for node in self._judged.values() if node.verdict not in plain)

    @cached_property
    def failures(self) -> tuple[JudgedNode, ...]:
        return tuple(
            node
            for node in self.remarks
            if any(finding.verdict.fails(self.strict) for finding in node.findings)
        )

    @property
    def ok(self) -> bool:
        return not self.failures and not self.vacuous

    @property
    def complete(self) -> bool:
        """Whether every node could be decided."""
        return not self.counts[NodeVerdict.UNDECIDABLE]

    @cached_property
    def vacuous(self) -> bool:
        """Whether not even one of the tree's splits, or its only leaf, could be decided."""
        if self.complete or self.failures:
            return False
        decided = (node for node in self.nodes if node.verdict is not NodeVerdict.UNDECIDABLE)
        return not any(node.attribute for node in decided)

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return Judgement.describe(self)

    def __repr__(self) -> str:
        counts = ", ".join(f"{count} {verdict}" for verdict, count in self.counts.items() if count)
        result = "ok" if self.ok else "failed" if self.failures else "undecided"
        return f"<Judgement {result} by {self.rules.name} rules: {counts}>"


def corroborated(judgement: Judgement, others: Sequence[Judgement]) -> Judgement:
    """With the causes that other trees of the same program bear out."""
    causes = explained(*map(_reached, (judgement, *others)))
    return replace(judgement, _found={**judgement._found, **causes})


def _reached(judgement: Judgement) -> tuple[Layout, Rules, Found]:
    found = judgement._found.items()
    reached = {i: findings for i, findings in found if findings[0].reason is not Reason.UNREACHED}
    return judgement._layout, judgement.rules, reached


def depends_on(judgement: Judgement, rule: str) -> bool:
    """Whether a tree that passes would fail without this limit."""
    lifted = replace(judgement.rules, **{rule: getattr(Rules(), rule)})
    found = judge_nodes(judgement._layout, lifted, judgement._layout.walk())
    return any(_gravest(findings) is NodeVerdict.WRONG for findings in found.values())


def _gravest(findings: tuple[NodeFinding, ...]) -> NodeVerdict:
    return max((finding.verdict for finding in findings), key=_GRAVITY.__getitem__)


def judge_tree(
    tree: GivenTree,
    root: Sample,
    rules: Rules,
    *,
    strict: bool = False,
    pruned: bool = False,
    explain: bool = True,
) -> Judgement:
    layout = Layout(tree, root, rules)
    screened = _screen(layout)
    if screened:
        indices = [index for index, status in enumerate(screened) if not status]
    else:
        indices = layout.walk()
        # Stated scores need every candidate worked out in any case.
        if not any(figure.kind == "score" for figure in layout.node(0).figures):
            layout.foresights = foresee(root, rules, layout.fork, layout.sample)
    found = judge_nodes(layout, rules, indices, pruned, Progress())
    if explain:
        found = explained((layout, rules, found))
    if not screened:
        unreached = NodeFinding(NodeVerdict.UNDECIDABLE, "split", Reason.UNREACHED)
        for index in indices:
            if isinstance(layout.binding(index), NodeFinding):
                found |= {b.child: (unreached,) for b in layout.node(index).branches}
    return Judgement(rules, strict, layout, found, screened)


def _screen(layout: Layout) -> list[int]:
    """Which nodes are proven right in bulk, where the tree and the rules allow that."""
    if layout.tree.flat is None or trims(layout.rules) or not bulk_pays(layout.root):
        return []
    import numpy as np

    from verify.trees.fast.surveying import screen

    flat = layout.tree.flat()
    if (screened := screen(layout.root, layout.rules, flat)) is None:
        return []
    inner = np.flatnonzero(flat.left >= 0)
    parents = np.zeros(len(flat.left), dtype=int)
    parents[flat.left[inner]] = parents[flat.right[inner]] = inner
    layout.shortcut = screened.sample, parents.tolist().__getitem__
    status: list[int] = screened.status.tolist()
    return status
