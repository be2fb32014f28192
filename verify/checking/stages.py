"""The tree that a source speaks of: grown with its own choices at ties, then pruned so far."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from verify.checking.claims import Choice, Claim, Drawing, Label, Path, Setting, Sketch, Stage
from verify.checking.locator import Locator, growing_rules, risk_of
from verify.data.table import Case
from verify.errors import InputError, VerifyError
from verify.exact import Rational
from verify.trees.builder import grow_nodes
from verify.trees.forcing import grow_forced
from verify.trees.nodes import Position
from verify.trees.prediction import Evaluation, evaluate
from verify.trees.pruning.cost_complexity import PruningPath, Subtree, Ties
from verify.trees.pruning.reduced_error import prune
from verify.trees.sample import Sample
from verify.trees.splits import Cut, Split, Test
from verify.trees.splitter import Decision, majorities
from verify.trees.structure import build
from verify.wording import Message


@dataclass(frozen=True)
class StagedTree:
    root: Position
    collapsed: frozenset[Position]
    cases: tuple[Case, ...]
    """The validation rows, or the training rows if none are held out."""

    def evaluate(self) -> Evaluation:
        return evaluate(self.root, self.cases, self.collapsed)

    def is_leaf(self, position: Position) -> bool:
        return not position.children or position in self.collapsed

    def find(self, path: Path) -> Position | None:
        """The node of the unpruned tree, if the tree makes these tests."""
        position = self.root
        for condition in path:
            test = position.node.test
            if test is None or test.column.name != condition.attribute:
                return None
            if isinstance(test, Cut):
                branch: int | None = int(condition.operator == ">")
            else:
                branches = (test.branch_of(test.column.code(v)) for v in condition.values)
                branch = next((found for found in branches if found is not None), None)
            if branch is None:
                return None
            position = position.children[branch]
        return position

    def need(self, path: Path) -> Position:
        if (position := self.find(path)) is None:
            raise InputError(Message("truth.no node"))
        return position


class Stages:
    def __init__(self, locator: Locator, claims: Iterable[Claim]) -> None:
        self._locator = locator
        self._said: dict[Setting, list[Sketch]] = {}
        for claim in claims:
            if isinstance(claim, Choice | Label | Drawing):
                self._said.setdefault(claim.setting, []).append(_as_sketch(claim))
        self._grown = cache(self._grow)
        self._sequence = cache(self._find_sequence)
        self.tree = cache(self._tree)

    def _find_sequence(self, setting: Setting, ties: Ties, sketch: Sketch | None) -> PruningPath:
        root = self._grown(setting, sketch).root
        return PruningPath(root, risk_of(setting, root.sample), ties)

    def subtree(self, setting: Setting, stage: Stage, sketch: Sketch | None = None) -> Subtree:
        """The one that the stage names, or else the best on the validation rows."""
        sequence = self._sequence(setting, stage.ties, sketch)
        if stage.subtree is None:
            return sequence.select(self._grown(setting, sketch).cases).chosen
        if stage.subtree >= len(sequence.subtrees):
            raise InputError(Message("truth.no subtree", last=len(sequence.subtrees) - 1))
        return sequence.subtrees[stage.subtree]

    def _tree(self, setting: Setting, stage: Stage, sketch: Sketch | None = None) -> StagedTree:
        whole = self._grown(setting, sketch)
        collapsed = {whole.need(path) for path in stage.collapsed}
        if stage.expanded is not None:
            collapsed |= set(whole.root.walk()) - {whole.need(path) for path in stage.expanded}
        if stage.subtree is not None or stage.pruning == "cost-complexity":
            collapsed |= self.subtree(setting, stage, sketch).collapsed
        if stage.pruning in ("pre", "post"):
            collapsed |= prune(whole.root, whole.cases, stage.pruning, stage.on_equal).collapsed
        return StagedTree(whole.root, frozenset(collapsed), whole.cases)

    def _grow(self, setting: Setting, first: Sketch | None) -> StagedTree:
        attributes: dict[object, list[str]] = {}
        labels: dict[object, list[str]] = {}
        for sketch in [first or Sketch(), *self._said.get(setting, ())]:
            for wishes, said in ((attributes, sketch.splits), (labels, sketch.leaves)):
                for path, name in said:
                    try:
                        sample = self._locator.spot(setting, path).sample
                    except VerifyError:
                        continue  # reported where that claim is checked
                    wishes.setdefault(_contents(sample), []).append(name)

        def pick(sample: Sample, decision: Decision) -> Split | None:
            tied = {candidate.attribute: candidate.split for candidate in decision.tied}
            return next((tied[n] for n in attributes.get(_contents(sample), ()) if n in tied), None)

        def relabel(position: Position) -> tuple[int, Test | None, list[Position]]:
            sample = position.rows_or_parents
            tied = {table.target.values[code]: code for code in majorities(sample.counts)}
            wished = (tied[name] for name in labels.get(_contents(sample), ()) if name in tied)
            return next(wished, position.node.label), position.node.test, list(position.children)

        table, rules = setting.table, growing_rules(setting)
        sample = self._locator.spot(setting, ()).sample
        nodes = grow_nodes(sample, rules, pick)
        if setting.force:
            nodes = grow_forced(sample, rules, setting.force, nodes)[0].node
        if not sample.targets:
            nodes = build(Position(nodes, rules, sample), relabel)
        training = set(range(len(table)) if setting.training is None else setting.training)
        held_out = [row for row in range(len(table)) if row not in training]
        cases = tuple(map(table.case, held_out or sample.rows))
        return StagedTree(Position(nodes, rules, sample), frozenset(), cases)


def _contents(sample: Sample) -> tuple[tuple[int, Rational], ...]:
    return tuple(sample.items())


def _as_sketch(claim: Choice | Label | Drawing) -> Sketch:
    if isinstance(claim, Choice):
        # A list of all tied attributes does not say which one is taken.
        taken = claim.attributes if len(claim.attributes) == 1 else ()
        return Sketch(splits=tuple((claim.node, name) for name in taken))
    return Sketch(leaves=((claim.node, claim.label),)) if isinstance(claim, Label) else claim.sketch
