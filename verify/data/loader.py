"""`load`: a bundled name, a file or data in memory becomes a table."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from verify.data.cases import cases_of, make_case
from verify.data.datasets import DATASETS
from verify.data.draft import Draft
from verify.data.formats.frames import draft_of_memory, draft_of_table, with_weights
from verify.data.inference.roles import assemble
from verify.data.options import Options
from verify.data.table import Case, Table
from verify.errors import InputError, unknown_name
from verify.files import named_file

__all__ = ["load", "load_cases", "load_named", "make_case"]

_Names = str | int | Iterable[str | int] | None


def load(
    source: Any,
    y: Any = None,
    *,
    target: str | int | None = None,
    nominal: _Names = None,
    continuous: _Names = None,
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

    A float stands for the decimal that it prints as, so 0.1 is 1/10; NaN and None are gaps.
    A column is given by its name or its index.

    target: the class, by default the last column.
    nominal, continuous: columns to read so, or "*" for all the others. Naming the column that
        numbers the rows makes it an attribute.
    ignore: columns to leave out.
    weights: the column that holds the rows' weights, or the weights themselves.
    missing: the marks of a gap, in place of `?`, `-`, `NA` and their like.
    names: names for all the columns.
    header, skip: whether the first row holds names; how many lines stand above the table.
    separator, decimal, sheet, encoding: how the file is saved.

    >>> load("watermelon-2.0")
    <Table watermelon-2.0: 17 rows, 6 attributes, class 好瓜>
    >>> load([[0.1, "a"], [0.2, "b"]], ["no", "yes"]).column("x0").values
    (Fraction(1, 10), Fraction(1, 5))
    """
    given = {key: value for key, value in locals().items() if key not in ("source", "y")}
    if isinstance(source, Table) and y is None and all(v is None for v in given.values()):
        return source
    options = Options.of(given)
    draft = _draft(source, y, options)
    if isinstance(source, Table):
        table = _table(draft, options, source.name)
        if len(table) == len(source):
            return replace(table, ids=source.ids, numbers=source.numbers)
        return table
    return _table(draft, options, _name(source))


def load_named(name: str, folder: Path, **options: Any) -> Table:
    """The table that a document in `folder` names: a bundled one, or a file that it may read."""
    if name in DATASETS:
        chosen = Options.of(options)
        return _table(DATASETS[name].draft(chosen), chosen, name)
    if re.fullmatch(r"[\w.-]+", name) and not (
        _is_file_name(name) or os.path.lexists(folder / name)
    ):
        raise _not_found(name)
    return load(named_file(name, folder), **options)


def load_cases(source: Any, like: Table, **options: Any) -> tuple[Case, ...]:
    """Rows with the columns of `like`, from whatever `load` takes or from a pair `(X, y)`."""
    chosen = Options.of(options)
    is_pair = isinstance(source, tuple) and len(source) == 2 and _has_rows(source[0])
    data, y = source if is_pair else (source, None)
    return cases_of(_draft(data, y, chosen), like, chosen)


def _table(draft: Draft, options: Options, name: str) -> Table:
    if options.weights is not None and not isinstance(options.weights, str):
        draft = with_weights(draft, options.weights)
    return assemble(draft, options, name)


def _has_rows(given: Any) -> bool:
    if hasattr(given, "shape"):
        return len(given.shape) == 2
    return isinstance(given, list | tuple) and all(isinstance(row, list | tuple) for row in given)


def _draft(source: Any, y: Any, options: Options) -> Draft:
    if not isinstance(source, str | os.PathLike | Table):
        return draft_of_memory(source, y, options)
    if y is not None:
        raise InputError("y goes with an array or a DataFrame; name a class column with target=")
    if isinstance(source, Table):
        return draft_of_table(source)
    name = os.fspath(source)
    if name in DATASETS and not os.path.isfile(name):
        return DATASETS[name].draft(options)
    if name != "-" and not os.path.exists(name):
        raise _not_found(name)
    from verify.data.files import draft_of_file

    return draft_of_file(name, options)


def _is_file_name(name: str) -> bool:
    return os.sep in name or (Path(name).suffix[1:].isalpha() and Path(name).stem not in DATASETS)


def _not_found(name: str) -> InputError:
    if _is_file_name(name):
        return InputError(f"there is no file {name!r}")
    return unknown_name("file or bundled table", name, DATASETS)


def _name(source: Any) -> str:
    if not isinstance(source, str | os.PathLike) or source == "-":
        return "table"
    return str(source) if source in DATASETS else Path(source).stem
