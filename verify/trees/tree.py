"""A grown tree, as users hold it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

from verify.data.loader import load_cases, make_case
from verify.data.table import Case, Table
from verify.errors import InputError, unknown_name
from verify.trees.builder import grow_nodes
from verify.trees.forcing import Force, ForcedSplit, grow_forced
from verify.trees.json_form import tree_json
from verify.trees.nodes import Position
from verify.trees.prediction import Evaluation, Prediction, classify, evaluate
from verify.trees.pruning.cost_complexity import PruningPath, Risk, RiskKind, Selection, Ties
from verify.trees.pruning.passes import Trimming, trim, trims
from verify.trees.pruning.reduced_error import Method, Pruned, prune
from verify.trees.pruning.subtrees import collapse
from verify.trees.rules import Rules
from verify.trees.sample import Sample
from verify.trees.structure import Node
from verify.wording import Message


@dataclass(frozen=True, eq=False)
class Tree:
    sample: Sample = field(repr=False)
    """The training rows."""
    rules: Rules
    nodes: Node = field(repr=False)
    pruning: Pruned | None = field(default=None, repr=False)
    """The steps that led here, if the tree was pruned on held-out rows."""
    trimming: Trimming | None = field(default=None, repr=False)
    """The tree as grown and the steps that led here, if the rules prune by themselves."""
    selection: Selection | None = field(default=None, repr=False)
    """The nested subtrees and their results, if this one was chosen by cost complexity."""
    forced: tuple[ForcedSplit, ...] = field(default=(), repr=False)
    greedy: "Tree | None" = field(default=None, repr=False)
    """If splits were forced, the tree that the rules give by themselves."""

    @classmethod
    def grown(cls, sample: Sample, rules: Rules, force: Force | None = None) -> Self:
        nodes = grow_nodes(sample, rules)
        greedy = cls._pruned_by_rules(Position(nodes, rules, sample))
        if not force:
            return greedy
        root, forced = grow_forced(sample, rules, force, nodes)
        tree = replace(cls._pruned_by_rules(root), forced=forced, greedy=greedy)
        if not tree.trimming:
            vars(tree)["root"] = root  # so that the forced splits stand at its own positions
        return tree

    @classmethod
    def _pruned_by_rules(cls, grown: Position) -> Self:
        if not trims(grown.rules):
            return cls(grown.sample, grown.rules, grown.node)
        trimming = trim(grown)
        return cls(grown.sample, grown.rules, trimming.nodes, trimming=trimming)

    @property
    def table(self) -> Table:
        return self.sample.table

    @cached_property
    def root(self) -> Position:
        return Position(self.nodes, self.rules, self.sample)

    def predict(self, row: Mapping[str, object] | Sequence[object]) -> Prediction:
        """The class or value of a row, and its path. Attributes left out are missing."""
        return classify(self.root, make_case(row, self.table))

    def evaluate(self, rows: Any = None) -> Evaluation:
        """Accuracy or squared error on `rows`: ids in this table, or another table or file.

        By default the rows held out from training are used or, if none were, the training rows.
        """
        return evaluate(self.root, cases_for(self.sample, rows))

    def prune(
        self,
        method: Method | Literal["cost-complexity"],
        rows: Any = None,
        *,
        on_equal: bool = False,
        risk: RiskKind | None = None,
    ) -> Self:
        """The tree that "pre" or "post" pruning leaves, or the best of `pruning_path(risk)`.

        `rows` are as for `evaluate`.
        """
        if method == "cost-complexity":
            return self.selected(self.pruning_path(risk), cases_for(self.sample, rows))
        if method not in ("pre", "post"):
            raise unknown_name(Message("pruning.kind"), method, ["pre", "post", "cost-complexity"])
        if risk:
            raise InputError(Message("pruning.risk unused"))
        record = prune(self.root, cases_for(self.sample, rows), method, on_equal)
        return replace(
            self, nodes=collapse(self.root, record.collapsed), pruning=record, selection=None
        )

    def pruning_path(
        self, risk: RiskKind | None = None, *, ties: Ties = "together", summed: bool = False
    ) -> PruningPath:
        """The nested subtrees of cost-complexity pruning, with their α.

        `risk` is by default the rule `ccp_risk`. If `summed`, it is not divided by the training
        weight.
        """
        whole = 1 if summed else self.sample.weight
        return PruningPath(self.root, Risk(self.rules, risk or self.rules.ccp_risk, whole), ties)

    def selected(self, path: PruningPath, cases: Iterable[Case]) -> Self:
        selection = path.select(cases)
        return replace(self, nodes=selection.chosen.nodes, pruning=None, selection=selection)

    def to_json(self) -> str:
        """`{"version": 1, "tree": ...}`, with every candidate's exact score."""
        return tree_json(self.root)


def cases_for(sample: Sample, rows: Any) -> Iterable[Case]:
    """The rows that `Tree.evaluate` takes, for a model that was grown from `sample`."""
    table = sample.table
    if rows is None and (own := sample.targets) and own is not table.numeric_target:
        # A round of boosting is measured against the residuals that it was fitted to.
        return [replace(table.case(row), number=own.values[own.codes[row]]) for row in sample.rows]
    if rows is None:
        training = set(sample.rows)
        held_out = [
            c for r in range(len(table)) if r not in training if (c := table.case(r)).weight
        ]
        return held_out or map(table.case, sample.rows)
    if isinstance(rows, list | tuple | set | range):
        if len(cases := [row for row in rows if isinstance(row, Case)]) == len(rows):
            return cases
        if all(isinstance(row, int | str) for row in rows):
            return map(table.case, table.rows(rows))
    return load_cases(rows, table)
