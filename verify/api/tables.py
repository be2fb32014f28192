"""`verify.load`."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from verify.data import loader
from verify.data.table import Table

_Names = str | int | Iterable[str | int] | None


def load(
    source: Any,
    y: Any = None,
    *,
    target: str | int | None = None,
    nominal: _Names = None,
    continuous: _Names = None,
    ordinal: Mapping[str, Iterable[object] | None] | _Names = None,
    counts: _Names = None,
    ignore: _Names = None,
    weights: Any = None,
    missing: _Names = None,
    names: Iterable[str] | None = None,
    header: bool | None = None,
    skip: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Table:
    """Read a table: a bundled name, a path (`-` is standard input), a DataFrame, or `X` and `y`.

    A float stands for the decimal that it prints as, so 0.1 is 1/10; NaN and None are missing.
    A column is given by its name or its index.

    target: the class, by default the last column.
    nominal, continuous: columns to read so, or "*" for all the others. Naming the column that
        numbers the rows makes it an attribute.
    ordinal: columns to cut along an order, as `{"size": ["S", "M", "L"]}`. A name alone takes
        the order that a categorical or an ARFF file declares.
    counts: a column for each class, holding how many examples of it each row stands for.
    ignore: columns to leave out.
    weights: the column that holds the rows' weights, or the weights themselves.
    missing: the marks of a missing value, in place of `?`, `-`, `NA` and their like.
    names: names for all the columns.
    header, skip: whether the first row holds names; how many lines stand above the table.
    separator, decimal, sheet, encoding: how the file is saved.

    >>> load("watermelon-2.0")
    <Table watermelon-2.0: 17 rows, 6 attributes, class 好瓜>
    >>> load([[0.1, "a"], [0.2, "b"]], ["no", "yes"]).column("x0").values
    (Fraction(1, 10), Fraction(1, 5))
    """
    options = {key: value for key, value in locals().items() if key not in ("source", "y")}
    return _read(source, y, options)


def table_of(data: Any) -> Table:
    """A function's `data`: what `load` takes, or `(X, y)`, or `(X, y, weights)`."""
    return _read(data, None, {})


def _read(source: Any, y: Any, options: dict[str, Any]) -> Table:
    if y is None:
        source, y, weights = loader.parts_of(source)
        options = options if weights is None else options | {"weights": weights}
    table = loader.load(source, y, **options)
    # A Table has had its warnings, and X and y leave nothing to guess.
    if y is None and not isinstance(source, Table):
        from verify.reports.reading import reading_warnings

        for warning in reading_warnings(table):
            warnings.warn(warning, stacklevel=3)
    return table
