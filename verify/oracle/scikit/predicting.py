"""An estimator's `predict` against its own trees, walked here."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from verify.oracle.findings import NodeFinding
from verify.oracle.judgement import JudgedTree
from verify.oracle.predictions import MAX_PROBED, mispredicted, predict_failed
from verify.oracle.scikit.members import Member
from verify.oracle.scikit.training import Training
from verify.trees.fast.survey import Array, FlatTree

_MOST_WALKS = 1 << 17
"""Rows times trees. Beyond that, the training rows that are tried are evenly spaced."""


class Probes:
    """Training rows; and for splits, one of their rows with another value of their attribute: on
    either side of the threshold, missing, and beyond all that were seen."""

    def __init__(self, model: Any, members: Sequence[Member], training: Training) -> None:
        self.model, self.training = model, training
        self._tree, self._roots = FlatTree.joined([member.arrays.flat for member in members])
        self._values = np.concatenate([member.arrays.value for member in members])
        spacing = -(-len(training.table) * len(members) // _MOST_WALKS)
        rows = training.values[::spacing]
        seen = self._leaves(rows)
        groups = [("training", rows), *self._variations(rows, seen)]
        self.kinds = np.repeat([kind for kind, _ in groups], [len(part) for _, part in groups])
        self.rows = np.concatenate([part for _, part in groups])
        self._ends = np.concatenate([seen, self._leaves(self.rows[len(rows) :])])
        self.features = np.ascontiguousarray(self.rows[:, training.positions])
        """In the model's order, and laid out as its `predict` would lay them out."""

    def _leaves(self, rows: Array) -> Array:
        """[row, tree]"""
        count = len(self._roots)
        each = np.arange(len(rows)).repeat(count), np.tile(self._roots, len(rows))
        return self._tree.leaves(rows, *each).reshape(len(rows), count)

    def _variations(self, rows: Array, leaves: Array) -> Iterator[tuple[str, Array]]:
        tree, inner = self._tree, np.flatnonzero(self._tree.left >= 0)
        witness = np.zeros(len(tree.left), np.intp)
        witness[leaves] = np.arange(len(rows))[:, None]
        nodes = inner[:: len(inner) // MAX_PROBED + 1]
        bases, features = rows[witness[tree.ends[nodes] - 1]], tree.feature[nodes]
        top = np.finfo(np.float32).max
        at = np.clip(tree.threshold[nodes], -top, top).astype(np.float32)
        values = [("threshold", v) for v in (at, np.nextafter(at, -top), np.nextafter(at, top))]
        values += [("unseen", far) for far in (-top / 2**32, top / 2**32)]
        if _takes_missing(self.model, self.training):
            values.append(("missing", np.nan))
        for kind, value in values:
            changed = bases.copy()
            changed[np.arange(len(nodes)), features] = value
            yield kind, changed

    def leaf_values(self) -> Array:
        """[row, tree, class], with one class in regression."""
        return self._values[self._ends]

    def compare(self, method: str, own: Array, error: Array | float) -> NodeFinding | None:
        """`own` and `error` are [row, number]."""

        def misses(answers: Array) -> Array:
            return ~(abs(answers.astype(float).reshape(own.shape) - own) <= error).all(axis=1)

        return self._ask(method, misses, lambda row: own[row].squeeze().tolist())

    def compare_labels(self, votes: Array, error: Array | float) -> NodeFinding | None:
        """Any class that may have the most votes will do."""
        classes = self.model.classes_
        leading = votes + 2 * error >= votes.max(axis=1, keepdims=True)

        def misses(answers: Array) -> Array:
            return ~(leading & (answers.reshape(len(votes), 1) == classes)).any(axis=1)

        return self._ask("predict", misses, lambda row: classes[votes[row].argmax()])

    def _ask(
        self, method: str, misses: Callable[[Array], Array], own: Callable[[int], object]
    ) -> NodeFinding | None:
        def attempt(rows: Array) -> Array | Exception:
            try:
                with warnings.catch_warnings(action="ignore"):  # of feature names and large sums
                    return np.asarray(getattr(self.model, method)(rows))
            except Exception as error:
                return error

        answers, features = attempt(self.features), self.features
        if isinstance(answers, Exception):
            low, high = 0, len(features)
            while high - low > 1:
                middle = (low + high) // 2
                raises = isinstance(attempt(features[low:middle]), Exception)
                low, high = (low, middle) if raises else (middle, high)
            return predict_failed(self.kinds[low], shown(features[low]), answers)
        try:
            wrong = np.flatnonzero(misses(answers))
        except (ValueError, TypeError) as error:
            return predict_failed(self.kinds[0], shown(features[0]), error)
        if not len(wrong):
            return None
        row = int(wrong[0])
        given, cells = np.squeeze(answers[row]).tolist(), shown(features[row])
        return mispredicted(self.kinds[row], cells, given, own(row), len(wrong), len(features))


def shown(row: Array) -> list[float]:
    return [float(np.format_float_scientific(value, unique=True)) for value in row]


def _takes_missing(model: Any, training: Training) -> bool:
    if np.isnan(training.values).any():
        return True
    tags = getattr(model, "__sklearn_tags__", None)
    unconstrained = getattr(model, "monotonic_cst", None) is None
    return bool(tags and unconstrained and tags().input_tags.allow_nan)


def sum_margin(terms: Array) -> Array:
    """[row, number] from [row, term, number]: a sum or mean of n terms, each a product or quotient,
    is off by (n + 2)u times their absolute total, in our hands and in theirs."""
    return (terms.shape[1] + 4) * 2.0**-52 * abs(terms).sum(axis=1)


def check_average(
    model: Any, members: Sequence[Member], training: Training, first: JudgedTree
) -> None:
    """For a tree, or a forest, which predicts the mean of its trees."""
    if not hasattr(model, "predict"):
        return
    probes = Probes(model, members, training)
    terms = probes.leaf_values() / len(members)
    own, error = terms.sum(axis=1), sum_margin(terms)
    if training.labels is None:
        finding = probes.compare("predict", own, error)
    else:
        # Old versions divide counts by their own sum, which is off as a share is.
        error = error + (len(training.table) + 8) * 2.0**-50
        finding = probes.compare_labels(own, error) or probes.compare("predict_proba", own, error)
    if finding:
        first.add(0, finding)
