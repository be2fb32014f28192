"""The caller's data as XGBoost held it."""

from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import numpy as np

from verify.data.arrays import ArrayColumn
from verify.data.loader import load, parts_of
from verify.data.table import Table
from verify.errors import LimitError
from verify.oracle.request import Request
from verify.oracle.scikit.training import Training, as_numbers
from verify.oracle.xgboost.saved import Array, SavedModel
from verify.wording import Message

MAX_CELLS = 20_000_000
"""The search at the root holds some 200 bytes for each cell of the table."""


def training_table(request: Request) -> Table:
    """To XGBoost an entry that a sparse matrix does not store is missing, and not 0."""
    data = request.data
    if hasattr(data, "get_label"):  # a DMatrix
        weights = data.get_weight().astype(float)
        data = (data.get_data(), data.get_label(), *[weights] * bool(len(weights)))
    if hasattr(given := parts_of(data)[0], "tocoo"):
        _check_size(*given.shape)
        stored, dense = given.tocoo(), np.full(given.shape, np.nan, np.float32)
        dense[stored.row, stored.col] = stored.data
        request = replace(request, data=(dense, *data[1:]))
    table = as_numbers(request.table)
    if {name.lower() for name in table.target.values[:3]} <= {"false", "true"}:
        table = load(table, continuous=[table.target.name])
    if request.train is not None:
        table = table.select(table.rows(request.train))
    _check_size(len(table), len(table.attributes))
    return table


def _check_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise LimitError(Message("xgboost.too large", most=f"{MAX_CELLS:,}"))


def as_held(table: Table, model: SavedModel, missing: float) -> tuple[Table, Array]:
    """The table in single precision and the model's order of columns, and its [row, feature]."""
    features: Any = SimpleNamespace(n_features_in_=model.features, feature_names_in_=model.names)
    training = Training(features, table)
    values = training.values[:, training.positions]
    values[values == np.float32(missing)] = np.nan
    names = (table.attributes[position].name for position in training.positions)
    return replace(table, attributes=tuple(map(ArrayColumn, names, values.T))), values
