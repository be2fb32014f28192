"""The judgement on a tree, and on a whole model."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import islice

from verify.data.table import Table
from verify.oracle.causes import Causes, explained
from verify.oracle.evidence import is_suspect
from verify.oracle.findings import Explanation, NodeFinding, NodeVerdict, Reason, gravest, hidden
from verify.oracle.given import GivenTree
from verify.oracle.judge import Found, judge_nodes
from verify.oracle.layout import Layout
from verify.trees.fast import best_splits_of
from verify.trees.progress import Progress
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.wording import Message

MAX_EXPLAINED_TREES = 3
"""Causes are sought in this many of a model's trees, the failing ones first."""
PLAIN = (NodeVerdict.BEST, NodeVerdict.TIED)


class JudgedTree:
    """One tree with its findings."""

    def __init__(self, layout: Layout, found: Found, name: Message | None = None) -> None:
        """`found` has every node, a parent before its children. `name` is its place in a model."""
        self.layout, self._found, self.name = layout, dict(found), name
        self._added: dict[int, tuple[NodeFinding, ...]] = {}
        self.witnesses: Sequence[JudgedTree] = ()
        """Other trees of the same program, which a cause must fit too."""
        self.has_causes = True
        """Whether it was judged by its rules alone, so that others can be tried in their place."""

    @classmethod
    def judged(cls, layout: Layout, pruned: bool = False) -> "JudgedTree":
        """Node by node, by the layout's rules."""
        indices, rules = layout.walk(), layout.rules
        # Stated scores need every candidate worked out in any case.
        if not any(figure.kind == "score" for figure in layout.node(0).figures):
            layout.best_splits = best_splits_of(layout.root, rules, layout.fork, layout.sample)
        found = judge_nodes(layout, rules, indices, pruned, Progress())
        unreached = NodeFinding(NodeVerdict.UNDECIDABLE, "split", Reason.UNREACHED)
        for index in indices:
            if isinstance(layout.binding(index), NodeFinding):
                found |= {branch.child: (unreached,) for branch in layout.node(index).branches}
        return cls(layout, found)

    @classmethod
    def undecidable(
        cls, layout: Layout, excuse: Message, name: Message | None = None
    ) -> "JudgedTree":
        return cls(layout, dict.fromkeys(range(len(layout.tree.nodes)), (hidden(excuse),)), name)

    def add(self, index: int, finding: NodeFinding) -> None:
        """One that the rules do not yield. Those on a whole model go to its first root."""
        self._added[index] = (*self._added.get(index, ()), finding)
        vars(self).pop("verdicts", None)

    def _own(self, index: int) -> tuple[NodeFinding, ...]:
        return self._found[index]

    def findings(self, index: int) -> tuple[NodeFinding, ...]:
        return self._own(index) + self._added.get(index, ())

    def _own_verdicts(self) -> dict[int, NodeVerdict]:
        return {index: gravest(findings) for index, findings in self._found.items()}

    @cached_property
    def verdicts(self) -> Mapping[int, NodeVerdict]:
        verdicts = self._own_verdicts()
        for index, added in self._added.items():
            verdicts[index] = max(verdicts[index], gravest(added), key=NodeVerdict.gravity)
        return verdicts

    def _may_fail(self, strict: bool) -> Iterable[int]:
        return self._found

    def failing(self, strict: bool) -> Iterator[int]:
        for index in dict.fromkeys((*self._added, *self._may_fail(strict))):
            if any(finding.verdict.fails(strict) for finding in self.findings(index)):
                yield index

    @property
    def has_judged_choice(self) -> bool:
        """Whether one of its splits, or its only leaf, could be judged."""
        return any(map(self._is_judged_choice, self._found))

    def _is_judged_choice(self, index: int) -> bool:
        choice = self._own(index)[0]
        judged = choice.verdict is not NodeVerdict.UNDECIDABLE or choice.reason is Reason.DRAWN
        return judged and (index == 0 or self.layout.node(index).column is not None)

    @property
    def examined(self) -> Found:
        """The nodes that were judged exactly."""
        found = self._found.items()
        return {
            i: own for i, own in found if own[0].reason not in (Reason.UNREACHED, Reason.HIDDEN)
        }

    @cached_property
    def causes(self) -> Causes:
        trees = (self, *self.witnesses)
        return explained(*((tree.layout, tree.layout.rules, tree.examined) for tree in trees))

    def depends_on(self, rule: str) -> bool:
        """Whether a tree that passes would fail without this limit."""
        lifted = replace(self.layout.rules, **{rule: getattr(Rules(), rule)})
        found = judge_nodes(self.layout, lifted, self.layout.walk())
        return any(gravest(findings) is NodeVerdict.WRONG for findings in found.values())


@dataclass(frozen=True, eq=False)
class JudgedNode:
    tree: int
    """Its tree's number in the model, from 0."""
    index: int
    """The estimator's own number for the node, or its number in the order read."""
    verdict: NodeVerdict
    model: "JudgedModel" = field(repr=False)

    @property
    def layout(self) -> Layout:
        return self.model.trees[self.tree].layout

    @cached_property
    def findings(self) -> tuple[NodeFinding, ...]:
        """The one on its split or leaf first; none where the node was proven right in bulk."""
        return tuple(
            replace(finding, search=partial(self.model.causes_at, self.tree, self.index, number))
            if is_suspect(finding)
            else finding
            for number, finding in enumerate(self.model.trees[self.tree].findings(self.index))
        )

    @property
    def path(self) -> tuple[str, ...]:
        return self.layout.path(self.index)

    @property
    def rows(self) -> tuple[str, ...]:
        """The ids of the rows that reach it."""
        return self.sample.row_ids()

    @property
    def sample(self) -> Sample:
        return self.layout.sample(self.index)

    @property
    def attribute(self) -> str | None:
        column = self.layout.node(self.index).column
        return column.name if column else None

    @property
    def label(self) -> str | Fraction | None:
        """Its class or, in regression, the number that it states."""
        node = self.layout.node(self.index)
        if node.label is None:
            return node.value.value if node.value else None
        return self.layout.root.table.target.values[node.label]


class JudgedModel:
    """One tree or many. True, as is `ok`, where no node fails and some choice could be judged."""

    def __init__(
        self, trees: Sequence[JudgedTree], strict: bool = False, notes: Sequence[Message] = ()
    ) -> None:
        self.trees, self.strict = tuple(trees), strict
        self.notes = tuple(notes)
        """What was not checked, beyond the undecidable nodes."""

    @property
    def rules(self) -> Rules:
        return self.trees[0].layout.rules

    @property
    def table(self) -> Table:
        return self.trees[0].layout.root.table

    def _nodes(self, plain_too: bool) -> Iterator[JudgedNode]:
        for number, tree in enumerate(self.trees):
            for index, verdict in tree.verdicts.items():
                if plain_too or verdict not in PLAIN:
                    yield JudgedNode(number, index, verdict, self)

    @cached_property
    def nodes(self) -> tuple[JudgedNode, ...]:
        """Every node, tree by tree, a parent before its children."""
        return tuple(self._nodes(plain_too=True))

    @cached_property
    def remarks(self) -> tuple[JudgedNode, ...]:
        """The nodes that are neither best nor tied."""
        return tuple(self._nodes(plain_too=False))

    @cached_property
    def counts(self) -> dict[NodeVerdict, int]:
        """How many nodes have each verdict."""
        counts: Counter[NodeVerdict] = Counter()
        for tree in self.trees:
            counts.update(tree.verdicts.values())
        return {verdict: counts[verdict] for verdict in NodeVerdict}

    @cached_property
    def failures(self) -> tuple[JudgedNode, ...]:
        failing = [set(tree.failing(self.strict)) for tree in self.trees]
        if not any(failing):
            return ()
        return tuple(node for node in self.remarks if node.index in failing[node.tree])

    @cached_property
    def failed(self) -> bool:
        """This stops at the first failure, and so can be far quicker than `failures`."""
        return any(True for tree in self.trees for _ in tree.failing(self.strict))

    @property
    def ok(self) -> bool:
        return not self.failed and not self.vacuous

    @property
    def complete(self) -> bool:
        """Whether every node could be decided."""
        return not self.counts[NodeVerdict.UNDECIDABLE]

    @cached_property
    def vacuous(self) -> bool:
        """Whether most trees have no split, or only leaf, that could be judged."""
        judged = sum(tree.has_judged_choice for tree in self.trees)
        return not self.failed and 2 * judged < len(self.trees)

    @cached_property
    def _explained(self) -> set[int]:
        suspect = (node for node in self.remarks if node.verdict is NodeVerdict.DEVIATION)
        numbers = dict.fromkeys(node.tree for node in (*self.failures, *suspect))
        return set(islice(numbers, MAX_EXPLAINED_TREES))

    def causes_at(self, tree: int, index: int, number: int) -> tuple[Explanation, ...] | None:
        """Of one of a node's findings; None where none was sought."""
        judged = self.trees[tree]
        if not judged.has_causes or number >= len(judged.examined.get(index, ())):
            return ()
        if len(self.trees) > 1 and tree not in self._explained:
            return None
        return judged.causes.get((index, number))

    def corroborated(self, others: Sequence["JudgedModel"]) -> "JudgedModel":
        """With only the causes that other trees of the same program bear out."""
        trees = list(map(copy, self.trees))
        for tree in trees:
            vars(tree).pop("causes", None)
            tree.witnesses = [other.trees[0] for other in others]
        return JudgedModel(trees, self.strict, self.notes)

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        counts = ", ".join(f"{count} {verdict}" for verdict, count in self.counts.items() if count)
        result = "ok" if self.ok else "failed" if self.failed else "undecided"
        trees = f"{len(self.trees)} trees, " * (len(self.trees) > 1)
        return f"<Judgement {result} by {self.rules.name} rules: {trees}{counts}>"


def judge_tree(
    tree: GivenTree, root: Sample, rules: Rules, *, strict: bool = False, pruned: bool = False
) -> JudgedModel:
    return JudgedModel([JudgedTree.judged(Layout(tree, root, rules), pruned)], strict)
