"""One fitted tree's nodes and settings."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, isfinite, isqrt
from numbers import Integral
from typing import Any

import numpy as np

from verify.data.cells import cell_text
from verify.errors import InputError
from verify.oracle.given import GivenBranch, GivenNode, GivenTree, NodeFigure, Search, Stated
from verify.oracle.scikit.training import Training
from verify.trees.fast.survey import FlatTree
from verify.trees.rules import RULE_SETS
from verify.wording import Message

_CRITERIA = {"squared_error": "mse", "friedman_mse": "mse"}
"""Those that go by another name here."""


def read_estimator(estimator: Any, training: Training, owner: Any = None) -> GivenTree:
    """`owner` is the ensemble whose settings the tree must keep to."""
    owner = estimator if owner is None else owner
    settings, search = _settings(estimator, owner, training), _search(estimator, owner, training)
    nodes = TreeArrays(estimator.tree_, training)
    return GivenTree(nodes, RULE_SETS["sklearn"], settings, search, refitted=training.is_boosted)


def number(setting: float) -> str:
    return cell_text(float(setting))


def _settings(estimator: Any, owner: Any, training: Training) -> dict[str, object]:
    def count(setting: float, default: int) -> int:
        rows = len(training.table)
        whole = int(setting) if isinstance(setting, Integral) else ceil(setting * rows)
        return whole if whole > default else 0

    criterion = estimator.criterion if training.is_boosted else owner.criterion
    if not isinstance(criterion, str):
        raise InputError(Message("estimator.own criterion"))
    least = owner.min_impurity_decrease
    if estimator.criterion == "friedman_mse":
        # Before version 1.9 its improvement is a sum over the rows, not a share of the whole.
        least /= estimator.tree_.weighted_n_node_samples[0]
    weights = getattr(estimator, "class_weight", None)
    return {
        "criterion": _CRITERIA.get(criterion, criterion),
        "max_depth": owner.max_depth,
        "min_split_rows": count(owner.min_samples_split, 2),
        "min_leaf_rows": count(owner.min_samples_leaf, 1),
        "min_weight_fraction": number(owner.min_weight_fraction_leaf),
        "min_decrease": number(least),
        "max_leaves": owner.max_leaf_nodes,
        "ccp_alpha": number(owner.ccp_alpha),
        "class_weight": class_factors(estimator, training)
        if isinstance(weights, dict)
        else weights,
    }


def class_factors(model: Any, training: Training) -> dict[str, str]:
    """By the table's name of each class that the model's `class_weight` has."""
    classes = zip(model.classes_.tolist(), training.labels or (), strict=True)
    names, weights = training.table.target.values, model.class_weight
    return {names[code]: number(weights[key]) for key, code in classes if key in weights}


def _search(estimator: Any, owner: Any, training: Training) -> Search:
    width, attributes = len(training.positions), training.table.attributes
    shown = max(int(estimator.max_features_), _max_features(owner.max_features, width))
    directions = getattr(owner, "monotonic_cst", None)
    constrained = zip(training.positions, () if directions is None else directions, strict=False)
    return Search(
        shown if shown < width else None,
        estimator.splitter != "best",
        {attributes[position].name: int(way) for position, way in constrained if way},
        training.labels[-1] if training.labels else 0,
    )


def _max_features(setting: Any, width: int) -> int:
    if isinstance(setting, str):
        return {"sqrt": isqrt(width), "log2": width.bit_length() - 1}.get(setting, 1)
    if setting is None or isinstance(setting, Integral):
        return int(setting or width)
    return int(setting * width)


class TreeArrays(Sequence[GivenNode]):
    """A copy of a `tree_`. Its nodes are made when asked for, as most are proven right in bulk."""

    def __init__(self, tree: Any, training: Training) -> None:
        self._training, left = training, np.array(tree.children_left)
        self.flat = FlatTree(
            left,
            np.array(tree.children_right),
            np.array(training.positions)[np.maximum(tree.feature, 0)],
            np.array(tree.threshold),
            np.array(getattr(tree, "missing_go_to_left", left * 0), bool),
        )
        self.rows = np.array(tree.n_node_samples)
        self.weight, self.impurity = np.array(tree.weighted_n_node_samples), np.array(tree.impurity)
        self.value = np.array(tree.value[:, 0, :])
        """[node, class of the model], or [node, 0] in regression."""
        self.is_of_classes = training.labels is not None and not training.is_boosted
        # Counts up to version 1.3, and shares since.
        if self.is_of_classes and _holds_counts(self.value, self.weight):
            self.value /= np.where(self.weight > 0, self.weight, 1)[:, None]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, node: Any) -> Any:
        table, labels, flat = self._training.table, self._training.labels, self.flat
        figures = [
            NodeFigure("rows", binary(int(self.rows[node]))),
            NodeFigure("weight", binary(float(self.weight[node]))),
            NodeFigure("impurity", binary(float(self.impurity[node]))),
        ]
        label = None
        if labels and self.is_of_classes:
            label = labels[self.value[node].argmax()]
            for code, share in zip(labels, self.value[node].tolist(), strict=True):
                figures.append(NodeFigure("share", binary(share), table.target.values[code]))
        else:
            figures.append(NodeFigure("value", binary(float(self.value[node, 0]))))
        if flat.left[node] < 0:
            return GivenNode(label, figures=tuple(figures))
        missing_left = bool(flat.missing_left[node])
        return GivenNode(
            label,
            table.attributes[flat.feature[node]],
            (
                GivenBranch(int(flat.left[node]), missing=missing_left),
                GivenBranch(int(flat.right[node]), missing=not missing_left),
            ),
            binary(float(flat.threshold[node])),
            figures=tuple(figures),
        )


def _holds_counts(value: Any, weight: Any) -> bool:
    """Going by most nodes, as any one may be at fault."""
    totals = value.sum(axis=1)
    return bool(np.sign(abs(totals - 1) - abs(totals - weight)).sum() > 0)


def binary(number: float) -> Stated:
    return Stated(Fraction(number) if isfinite(number) else None, repr(number))
