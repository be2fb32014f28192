"""A grown tree, as users hold it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from verify.data.loader import load_cases, make_case
from verify.data.table import Case, Table
from verify.trees.json_form import tree_json
from verify.trees.nodes import Node, Position
from verify.trees.prediction import Evaluation, Prediction, classify, evaluate
from verify.trees.pruning.passes import Trimming, trim, trims
from verify.trees.pruning.reduced_error import Method, Pruned, collapse, prune
from verify.trees.rules import Rules
from verify.trees.sample import Sample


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

    @classmethod
    def finished(cls, sample: Sample, rules: Rules, grown: Node) -> "Tree":
        """The tree that is left of `grown` after the rules' own pruning."""
        if not trims(rules):
            return cls(sample, rules, grown)
        trimming = trim(Position(grown, rules, sample))
        return cls(sample, rules, trimming.nodes, trimming=trimming)

    @property
    def table(self) -> Table:
        return self.sample.table

    @cached_property
    def root(self) -> Position:
        return Position(self.nodes, self.rules, self.sample)

    def predict(self, row: Mapping[str, object] | Sequence[object]) -> Prediction:
        """The class of a row and its path. Attributes left out are missing."""
        return classify(self.root, make_case(row, self.table))

    def evaluate(self, rows: Any = None) -> Evaluation:
        """Accuracy and confusion matrix on `rows`: ids in this table, or another table or file.

        By default the rows held out from training are used or, if none were, the training rows.
        """
        return evaluate(self.root, self._cases(rows))

    def prune(self, method: Method, rows: Any = None, *, on_equal: bool = False) -> "Tree":
        """The tree that "pre" or "post" pruning leaves. `rows` are as for `evaluate`."""
        record = prune(self.root, self._cases(rows), method, on_equal)
        return replace(self, nodes=collapse(self.root, record.collapsed), pruning=record)

    def to_json(self) -> str:
        """`{"version": 1, "tree": ...}`, with every candidate's exact score."""
        return tree_json(self.root)

    def _cases(self, rows: Any) -> Iterable[Case]:
        table = self.table
        if rows is None:
            training = set(self.sample.rows)
            held_out = [
                c for r in range(len(table)) if r not in training if (c := table.case(r)).weight
            ]
            return held_out or map(table.case, self.sample.rows)
        if isinstance(rows, list | tuple | set | range):
            if len(cases := [row for row in rows if isinstance(row, Case)]) == len(rows):
                return cases
            if all(isinstance(row, int | str) for row in rows):
                return map(table.case, table.rows(rows))
        return load_cases(rows, table)
