"""Judging the trees of a model. Most nodes are proven right in bulk, the rest judged exactly."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import groupby, islice

import numpy as np

from verify.data.arrays import ArrayColumn
from verify.errors import InputError
from verify.oracle.allowance import Arithmetic
from verify.oracle.draws import drawn
from verify.oracle.figures import impossible
from verify.oracle.findings import NodeFinding, NodeVerdict, Reason, hidden
from verify.oracle.given import GivenTree, NodeFigure
from verify.oracle.judge import judge_nodes
from verify.oracle.judgement import JudgedTree
from verify.oracle.layout import Layout
from verify.oracle.request import Request
from verify.oracle.scikit.figures import Reports
from verify.oracle.scikit.reading import TreeArrays, binary
from verify.oracle.scikit.training import Training
from verify.oracle.scikit.weights import RowWeights
from verify.trees.fast.survey import Array, FittedTree, Forest, Proof, Survey, can_survey
from verify.trees.progress import Progress, quietly
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.wording import Message

CELLS_WORTH_SURVEYING = 150
"""Below this a single tree is judged node by node, which leaves more evidence for causes."""
_ROWS_AT_ONCE = 1 << 16
_VERDICTS = {
    Proof.BEST: NodeVerdict.BEST,
    Proof.TIED: NodeVerdict.TIED,
    Proof.DRAWN: NodeVerdict.UNDECIDABLE,
    Proof.PURE: NodeVerdict.DEVIATION,
}


@dataclass(frozen=True, eq=False)
class Member:
    tree: GivenTree
    weights: RowWeights
    name: Message | None = None
    targets: Array | None = None
    """In place of the table's."""
    least_magnitude: int = 0
    """As `Arithmetic` takes it."""
    leaf_findings: Sequence[tuple[int, NodeFinding]] = ()
    """On leaves that were refitted."""

    @property
    def arrays(self) -> TreeArrays:
        assert isinstance(self.tree.nodes, TreeArrays)
        return self.tree.nodes

    def layout(self, training: Training, rules: Rules) -> Layout:
        table, targets = training.table, None
        if rules.scoring.regression == self.arrays.is_of_classes:
            kind = (
                "classes under regression" if rules.scoring.regression else "numbers under classes"
            )
            raise InputError(Message(f"given.{kind}", rules=rules.name))
        if rules.scoring.regression:
            own = self.targets
            targets = table.numeric_target if own is None else ArrayColumn(table.target.name, own)
        root = self.weights.sample(table, self.weights.rows, targets=targets)
        layout = Layout(self.tree, root, rules)
        layout.arithmetic = Arithmetic(root, rules, self.least_magnitude)
        return layout


class SurveyedTree(JudgedTree):
    """A node that the survey left open is judged when it is first asked about."""

    def __init__(self, layout: Layout, proofs: Array, negative: Array, pruned: bool) -> None:
        """`negative` marks the nodes that report an impurity just below 0."""
        super().__init__(layout, {})
        self._proofs, self._negative, self._pruned = proofs, negative, pruned
        self._open = np.flatnonzero(proofs == Proof.NONE).tolist()
        self._deviating = np.flatnonzero(proofs == Proof.PURE).tolist()
        """Their verdict is proved, but their findings are worked out only to be read."""

    def _own(self, index: int) -> tuple[NodeFinding, ...]:
        if (proof := self._proofs[index]) in (Proof.NONE, Proof.PURE):
            if index not in self._found:
                self._found |= judge_nodes(self.layout, self.layout.rules, [index], self._pruned)
            return self._found[index]
        arrays, found = self.layout.tree.nodes, []
        assert isinstance(arrays, TreeArrays)
        if proof == Proof.DRAWN:
            found.append(self._drawn[bool(arrays.flat.left[index] < 0)])
        if self._negative[index]:
            found.append(impossible(NodeFigure("impurity", binary(float(arrays.impurity[index])))))
        return tuple(found)

    @cached_property
    def _drawn(self) -> tuple[NodeFinding, NodeFinding]:
        return drawn(self.layout.tree.search, False), drawn(self.layout.tree.search, True)

    def _judge(self, indices: Iterable[int]) -> None:
        for index in indices:
            self._own(index)

    def _own_verdicts(self) -> dict[int, NodeVerdict]:
        self._judge(self._open)
        verdicts = dict(enumerate(map(_VERDICTS.get, self._proofs.tolist())))
        rounded = np.flatnonzero(self._negative & (self._proofs != Proof.DRAWN)).tolist()
        return verdicts | dict.fromkeys(rounded, NodeVerdict.ROUNDING) | super()._own_verdicts()  # type: ignore[return-value]

    def _may_fail(self, strict: bool) -> Iterable[int]:
        if not strict:
            return self._open
        return [*np.flatnonzero(self._negative).tolist(), *self._deviating, *self._open]

    @property
    def has_judged_choice(self) -> bool:
        arrays = self.layout.tree.nodes
        assert isinstance(arrays, TreeArrays)
        if self._proofs[0] or self._proofs[arrays.flat.left >= 0].any():
            return True
        return any(map(self._is_judged_choice, self._open))

    @property
    def examined(self) -> dict[int, tuple[NodeFinding, ...]]:
        self._judge(sorted(self._open + self._deviating))
        return dict(super().examined)

    def leave_open(self, excuse: Message) -> None:
        self._found = dict.fromkeys(self._open, (hidden(excuse),))


def judge_members(
    members: Sequence[Member], training: Training, request: Request, most_failed: int, why: Message
) -> list[JudgedTree]:
    """Once `most_failed` trees have failed, what is not proven in bulk is left unjudged: `why`."""
    trees: list[JudgedTree] = []
    failed, progress = 0, Progress()
    for member, found in zip(members, _surveyed(members, training, request), strict=True):
        tree: JudgedTree
        if isinstance(found, SurveyedTree):
            tree = found
            if failed >= most_failed:
                found.leave_open(why)
        elif failed >= most_failed:
            tree = JudgedTree.undecidable(found, why)
        else:
            with quietly():
                tree = JudgedTree.judged(found, request.pruned)
        tree.name = member.name
        for index, finding in member.leaf_findings:
            if failed < most_failed:
                tree.add(index, finding)
            elif not any(own.reason is Reason.HIDDEN for own in tree.findings(index)):
                tree.add(index, hidden(why))
        trees.append(tree)
        failed += any(True for _ in tree.failing(strict=False))
        progress.advance(1 / len(members))
    return trees


def after_warm_start(tree: JudgedTree, any_failure: bool = False) -> JudgedTree:
    """The tree may be of an earlier fit, on other rows or residuals. Those spoil the figures of
    the root, or of two siblings."""

    def is_spoilt(index: int) -> bool:
        wrong = (f for f in tree.findings(index) if f.verdict is NodeVerdict.WRONG)
        return any(any_failure or finding.figure for finding in wrong)

    spoilt = filter(is_spoilt, tree.failing(strict=False))
    if is_spoilt(0) or any(True for _ in islice(spoilt, 0 if any_failure else 1, None)):
        return JudgedTree.undecidable(tree.layout, Message("judge.excuses.warm start"), tree.name)
    return tree


def _surveyed(
    members: Sequence[Member], training: Training, request: Request
) -> Iterator[SurveyedTree | Layout]:
    """For each member; its bare layout where the survey cannot take it."""
    cells = len(training.table) * len(training.positions)
    pays = len(members) > 1 or cells >= CELLS_WORTH_SURVEYING
    for (_, search), alike in groupby(members, lambda m: (m.tree.settings, m.tree.search)):
        listed = list(alike)
        rules = request.rules_for(listed[0].tree)
        in_order = all(member.arrays.flat.is_preorder for member in listed)
        if not (pays and in_order and can_survey(rules)) or search.monotonic:
            yield from (member.layout(training, rules) for member in listed)
            continue
        shown = search.attributes or len(training.positions)
        survey = Survey(training.values, rules, shown, search.random_cuts)
        at_once = max(1, _ROWS_AT_ONCE // len(training.table))
        for first in range(0, len(listed), at_once):
            some = listed[first : first + at_once]
            yield from _together(some, survey, training, rules, request.pruned)


def _together(
    members: Sequence[Member], survey: Survey, training: Training, rules: Rules, pruned: bool
) -> Iterator[SurveyedTree]:
    layouts, fits = [member.layout(training, rules) for member in members], []
    for member in members:
        weights, targets = member.weights, member.targets
        own = None if weights.are_ones else weights.floats[weights.rows]
        targets = training.targets if targets is None else targets
        fits.append(FittedTree(member.arrays.flat, weights.rows, own, targets[weights.rows]))
    classes = 0 if rules.scoring.regression else len(training.table.target.values)
    forest = Forest(training.values, fits, classes, all(m.weights.whole for m in members))
    with np.errstate(all="ignore"):  # a NaN proves nothing
        proofs = survey.proofs(forest)
        reports = Reports(forest, [member.arrays for member in members], rules)
        if classes:
            hold, tied = reports.of_classes(training.labels or ())
            proofs[tied & (proofs == Proof.BEST)] = Proof.TIED
        else:
            hold = reports.of_numbers(members[0].least_magnitude, members[0].tree.refitted)
    sizes = [len(member.arrays) for member in members]
    leaves_a_trace = np.repeat([member.weights.fractional for member in members], sizes)
    proofs *= hold & ((proofs != Proof.PURE) | (leaves_a_trace & (reports.impurity >= 0)))
    negative = (reports.impurity < 0) & (proofs != Proof.NONE)
    for member, layout, root in zip(members, layouts, forest.roots.tolist(), strict=True):
        layout.shortcut = (
            partial(_sample, forest, root, member.weights, layout.root),
            member.arrays.flat.parents.item,
        )
        own = slice(root, root + len(member.arrays))
        yield SurveyedTree(layout, proofs[own], negative[own], pruned)


def _sample(forest: Forest, first: int, weights: RowWeights, root: Sample, index: int) -> Sample:
    return weights.sample(root.table, forest.rows_at(first + index), root=root)
