"""The caller's table as the program took it, and a refusal where it plainly took another."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from verify.data.arrays import ArrayColumn
from verify.data.cells import cell_text
from verify.data.loader import load
from verify.data.table import Column, Continuous, Nominal, Table
from verify.errors import InputError
from verify.exact import Rational
from verify.oracle.importers.naming import find_value
from verify.oracle.request import Request
from verify.trees.fast.survey import Array
from verify.trees.precision import float32
from verify.wording import Message


def as_numbers(table: Table) -> Table:
    """Truth values and categories that are numbers are numbers to scikit-learn. It widens a
    half-precision 0.1 to the float32 0.099975586, and a target to a double."""
    if nominal := [c.name for c in table.attributes if not isinstance(c, Continuous)]:
        with suppress(InputError):
            table = load(table, continuous=nominal)
    target = table.target
    if target.numbers is not None:
        target = replace(target, numbers=_widened(target.numbers, 8))
    attributes = (_widened(c, 4) if isinstance(c, Continuous) else c for c in table.attributes)
    return replace(table, attributes=tuple(attributes), target=target)


def _with_truth_values(target: Nominal) -> Nominal:
    """To a regressor they are 0 and 1."""
    if target.numbers is not None or not set(target.values) <= {"False", "True"}:
        return target
    ones = np.array([value == "True" for value in target.values], np.int64)
    return replace(target, numbers=ArrayColumn(target.name, ones[np.asarray(target.codes)]))


def _widened(column: Continuous, size: int) -> Continuous:
    array = column.array
    if array is None or array.dtype.kind != "f" or array.itemsize >= size:
        return column
    return ArrayColumn(column.name, array.astype(f"f{size}"))


def doubles(column: Column) -> Array:
    assert isinstance(column, Continuous)
    if column.array is not None:
        return column.array.astype(np.float64)
    return np.array([*map(float, column.values), np.nan])[np.asarray(column.codes)]


class Training:
    """A table, with where a model's features and classes stand in it."""

    def __init__(self, model: Any, table: Table) -> None:
        self.table, self.positions = table, _positions(model, table)
        self.labels = _labels(model, table) if hasattr(model, "classes_") else None
        """The table's code for each of the model's classes."""
        self.is_boosted = hasattr(model, "learning_rate")

    @classmethod
    def readings(cls, model: Any, request: Request) -> Iterator["Training"]:
        """A table keeps only a weight's printed digits, which may be a double's or a float32's."""
        table = as_numbers(request.table)
        if not hasattr(model, "classes_"):
            table = replace(table, target=_with_truth_values(table.target))
        if request.train is not None:
            # Settings that are shares of the rows count those that the model was given.
            table = table.select(table.rows(request.train))
        yield cls(model, table)
        if singles := _single_weights(table.weights or ()):
            yield cls(model, replace(table, weights=singles))

    @cached_property
    def values(self) -> Array:
        """[row, attribute], in float32."""
        values = np.empty((len(self.table), len(self.table.attributes)), np.float32)
        with np.errstate(over="ignore"):
            for position, column in enumerate(self.table.attributes):
                assert isinstance(column, Continuous)
                values[:, position] = doubles(column) if column.array is None else column.array
        for position in np.flatnonzero(np.isinf(values).any(axis=0)).tolist():
            for end in (0, -1):
                float32(Fraction(self.table.attributes[position].values[end]))  # raises
        return values

    @cached_property
    def targets(self) -> Array:
        """By row: the table's code of its class, or its number."""
        if self.labels is None:
            return doubles(self.table.numeric_target)
        return np.asarray(self.table.target.codes, np.int64)


def _positions(model: Any, table: Table) -> list[int]:
    """Where each of the model's features stands in the table."""
    names = [cell_text(name) for name in getattr(model, "feature_names_in_", ())]
    attributes = {column.name for column in table.attributes}
    for column, role in ((table.target, "class"), (table.ids, "numbers")):
        if column and column.name in names and len(set(names) - attributes) == 1:
            taken = Message(f"estimator.as {role}")
            raise InputError(Message("estimator.other role", name=column.name, role=taken))
    if (own := model.n_features_in_) != (given := len(table.attributes)):
        raise InputError(Message("estimator.other columns", own=own, given=given))
    for attribute in table.attributes:
        if not isinstance(attribute, Continuous):
            raise InputError(Message("estimator.nominal", name=attribute.name))
    if set(names) == attributes:
        return [table.position(name) for name in names]
    return list(range(len(table.attributes)))


def _labels(model: Any, table: Table) -> list[int]:
    classes, target = [cell_text(label) for label in model.classes_], table.target
    if len(set(classes)) < len(classes):
        raise InputError(Message("estimator.spacing", classes=model.classes_.tolist()[:10]))
    codes = [code for name in classes if (code := find_value(target, name)) is not None]
    if len(codes) < len(classes):
        are_codes = classes == list(map(str, range(len(classes))))
        raise InputError(
            Message(
                "estimator.other classes",
                own=", ".join(classes[:10]),
                name=target.name,
                given=", ".join(target.values[:10]),
                hint=Message("estimator.class codes") if are_codes else "",
            )
        )
    return codes


def _single_weights(weights: Sequence[Rational]) -> tuple[Rational, ...] | None:
    """Each weight as the float32 that prints so, if all are such and that changes any."""
    singles: dict[Rational, Fraction] = {}
    for weight in weights:
        if (weight.denominator > 1 or weight > 2**24) and weight not in singles:
            if weight >= 2**127:
                return None
            single = np.float32(float(weight))
            if Fraction(np.format_float_scientific(single, unique=True)) != weight:
                return None
            singles[weight] = Fraction(float(single))
    if all(weight == single for weight, single in singles.items()):
        return None
    return tuple(singles.get(weight, weight) for weight in weights)
