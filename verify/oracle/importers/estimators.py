"""A fitted scikit-learn tree, read by its attributes: scikit-learn itself is never imported."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, isfinite
from numbers import Integral
from typing import TYPE_CHECKING, Any

from verify.data.cells import cell_text
from verify.data.table import Continuous, Table
from verify.errors import InputError
from verify.oracle.given import Blindness, GivenBranch, GivenNode, GivenTree, NodeFigure, Stated
from verify.oracle.importers.naming import find_value
from verify.trees.rules import RULE_SETS

if TYPE_CHECKING:
    from verify.trees.fast.surveying import FlatTree


def is_estimator(tree: object) -> bool:
    return any(hasattr(tree, name) for name in ("get_params", "tree_", "children_left"))


def read_estimator(estimator: Any, table: Table) -> GivenTree:
    _refuse_others(estimator)
    nodes = _Nodes(estimator, table)
    settings = _settings(estimator, table)
    return GivenTree(
        "sklearn", nodes, RULE_SETS["sklearn"], settings, _blind(estimator), nodes.flat
    )


def _refuse_others(estimator: Any) -> None:
    name = getattr(estimator, "__name__", type(estimator).__name__)
    if hasattr(estimator, "estimators_"):
        raise InputError(
            f"this {name} is many trees: judge each of its estimators_ by itself, with the class "
            "codes as y and the number of times each row was drawn as weights"
        )
    if hasattr(estimator, "steps"):
        raise InputError("judge the pipeline's last step, on the table that the others give it")
    if hasattr(estimator, "best_estimator_"):
        raise InputError(f"judge the best_estimator_ of this {name}")
    if hasattr(estimator, "children_left"):
        raise InputError("judge the estimator itself, not its tree_: its settings are needed too")
    if not hasattr(estimator, "tree_"):
        raise InputError(f"this {name} is not a fitted decision tree: it has no tree_")
    if not hasattr(estimator, "classes_"):
        raise InputError(f"a {name} is a regression tree; only classification trees are judged")
    if estimator.n_outputs_ != 1:
        raise InputError("the tree has several outputs; only trees for one class column are judged")
    if not isinstance(estimator.criterion, str):
        raise InputError("the tree has a criterion of its own; gini and entropy can be judged")


def _settings(estimator: Any, table: Table) -> dict[str, object]:
    def count(setting: float, default: int) -> int:
        whole = int(setting) if isinstance(setting, Integral) else ceil(setting * len(table))
        return whole if whole > default else 0

    def number(setting: float) -> str:
        return cell_text(float(setting))

    weights = estimator.class_weight
    if isinstance(weights, dict):
        classes = zip(estimator.classes_.tolist(), _labels(estimator, table), strict=True)
        names = table.target.values
        weights = {names[code]: number(weights[key]) for key, code in classes if key in weights}
    return {
        "criterion": estimator.criterion,
        "max_depth": estimator.max_depth,
        "min_split_rows": count(estimator.min_samples_split, 2),
        "min_leaf_rows": count(estimator.min_samples_leaf, 1),
        "min_weight_fraction": number(estimator.min_weight_fraction_leaf),
        "min_decrease": number(estimator.min_impurity_decrease),
        "max_leaves": estimator.max_leaf_nodes,
        "ccp_alpha": number(estimator.ccp_alpha),
        "class_weight": weights,
    }


def _blind(estimator: Any) -> tuple[Blindness, ...]:
    constraints = getattr(estimator, "monotonic_cst", None)
    settings: dict[Blindness, bool] = {
        "max_features": estimator.max_features_ < estimator.n_features_in_,
        "splitter": estimator.splitter != "best",
        "monotonic_cst": constraints is not None and any(constraints),
    }
    return tuple(setting for setting, is_set in settings.items() if is_set)


def _positions(estimator: Any, table: Table) -> list[int]:
    """Where each of the estimator's features stands in the table."""
    names = [cell_text(name) for name in getattr(estimator, "feature_names_in_", ())]
    attributes = {column.name for column in table.attributes}
    for column, role in ((table.target, "the class"), (table.ids, "the rows' numbers")):
        if column and column.name in names and len(set(names) - attributes) == 1:
            raise InputError(
                f"the tree was fitted on the column {column.name}, which the table takes for "
                f"{role}: give the data as a pair (X, y)"
            )
    if estimator.n_features_in_ != len(table.attributes):
        raise InputError(
            f"the tree was fitted on {estimator.n_features_in_} columns, but the table has "
            f"{len(table.attributes)} attributes: give the same X, as in the pair (X, y)"
        )
    for attribute in table.attributes:
        if not isinstance(attribute, Continuous):
            raise InputError(
                f"{attribute.name} is nominal, and scikit-learn takes numbers only: "
                "give the encoded X that the tree was fitted on"
            )
    if set(names) == attributes:
        return [table.position(name) for name in names]
    return list(range(len(table.attributes)))


def _labels(estimator: Any, table: Table) -> list[int]:
    """The table's code for each of the estimator's classes."""
    classes = [cell_text(label) for label in estimator.classes_]
    if len(set(classes)) < len(classes):
        raise InputError(
            f"some of the classes {estimator.classes_.tolist()[:10]} differ only in spacing, which "
            "a table ignores: fit on class codes"
        )
    codes = [code for name in classes if (code := find_value(table.target, name)) is not None]
    if len(codes) < len(classes):
        are_codes = classes == list(map(str, range(len(classes))))
        raise InputError(
            f"the tree was fitted on the classes {', '.join(classes[:10])}, but "
            f"{table.target.name} holds {', '.join(table.target.values[:10])}: give the same y"
            + ". A forest fits its trees on np.searchsorted(forest.classes_, y)"
            * are_codes
        )
    return codes


class _Nodes(Sequence[GivenNode]):
    """Made when asked for: most nodes of a large tree are proven right in bulk."""

    def __init__(self, estimator: Any, table: Table) -> None:
        self._table, self._positions = table, _positions(estimator, table)
        self._labels = _labels(estimator, table)
        tree = estimator.tree_
        self._left, self._right = tree.children_left, tree.children_right
        self._feature, self._threshold = tree.feature, tree.threshold
        self._missing_left = getattr(tree, "missing_go_to_left", self._left * 0)
        self._rows, self._weight = tree.n_node_samples, tree.weighted_n_node_samples
        self._impurity = tree.impurity
        # Counts up to version 1.3 and shares since.
        value = tree.value[:, 0, :]
        totals = value.sum(axis=1, keepdims=True)
        self._shares = value / (totals + (totals == 0))
        self._clipped = "monotonic_cst" in _blind(estimator)

    def __len__(self) -> int:
        return len(self._left)

    def __getitem__(self, node: Any) -> Any:
        table = self._table
        figures = [
            NodeFigure("rows", _binary(int(self._rows[node]))),
            NodeFigure("weight", _binary(float(self._weight[node]))),
            NodeFigure("impurity", _binary(float(self._impurity[node]))),
        ]
        label = self._labels[self._shares[node].argmax()]
        for code, share in zip(self._labels, self._shares[node].tolist(), strict=True):
            if not self._clipped:
                figures.append(NodeFigure("share", _binary(share), table.target.values[code]))
        if self._left[node] < 0:
            return GivenNode(label, figures=tuple(figures))
        missing_left = bool(self._missing_left[node])
        return GivenNode(
            label,
            table.attributes[self._positions[self._feature[node]]],
            (
                GivenBranch(int(self._left[node]), missing=missing_left),
                GivenBranch(int(self._right[node]), missing=not missing_left),
            ),
            _binary(float(self._threshold[node])),
            figures=tuple(figures),
        )

    def flat(self) -> "FlatTree":
        import numpy as np

        from verify.trees.fast.surveying import FlatTree

        labels = np.array(self._labels)
        shares = np.zeros((len(self), len(self._table.target.values)))
        shares[:, labels] = self._shares
        return FlatTree(
            self._left,
            self._right,
            np.array(self._positions)[np.maximum(self._feature, 0)],
            self._threshold,
            self._missing_left.astype(bool),
            labels[self._shares.argmax(axis=1)],
            self._rows,
            self._weight,
            self._impurity,
            shares,
        )


def _binary(number: float) -> Stated:
    return Stated(Fraction(number) if isfinite(number) else None, repr(number))
