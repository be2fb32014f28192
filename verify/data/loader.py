"""`load`: a bundled name, a file or data in memory becomes a table."""

import os
import re
from collections.abc import Mapping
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
from verify.wording import Message

__all__ = ["load", "load_cases", "load_named", "make_case", "parts_of"]


def load(source: Any, y: Any = None, **given: Any) -> Table:
    """As `verify.load`, which describes the options, but without its warnings."""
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
    data, y, weights = parts_of(source)
    draft = _draft(data, y, chosen)
    if weights is not None:
        draft = with_weights(draft, weights)
    return cases_of(draft, like, chosen)


def _table(draft: Draft, options: Options, name: str) -> Table:
    if options.weights is not None and not isinstance(options.weights, str):
        draft = with_weights(draft, options.weights)
    return assemble(draft, options, name)


def parts_of(data: Any) -> tuple[Any, Any, Any]:
    """X, y and the weights, where `data` is `(X, y)` or `(X, y, weights)`; else it is the first."""
    if not isinstance(data, tuple | list) or not data or not _has_rows(data[0]):
        return data, None, None
    if len(data) not in (2, 3):
        raise InputError(Message("table.parts", n=len(data)))
    return data[0], data[1], data[2] if len(data) == 3 else None


def _has_rows(part: Any) -> bool:
    """Whether it is a whole X, and not one row of a table."""
    if isinstance(part, tuple | list):
        return bool(part) and (isinstance(part[0], tuple | list | dict) or _rank(part[0]) == 1)
    if isinstance(part, Mapping):
        return any(isinstance(cells, tuple | list) or _rank(cells) for cells in part.values())
    return _rank(part) == 2


def _rank(array: Any) -> int:
    return len(getattr(array, "shape", ()))


def _draft(source: Any, y: Any, options: Options) -> Draft:
    if not isinstance(source, str | os.PathLike | Table):
        return draft_of_memory(source, y, options)
    if y is not None:
        raise InputError(Message("memory.y with file"))
    if isinstance(source, Table):
        return draft_of_table(source)
    name = os.fspath(source)
    if name in DATASETS and not os.path.isfile(name):
        return DATASETS[name].draft(options)
    if name != "-" and not os.path.exists(name):
        raise _not_found(name)
    from verify.data.files import draft_of_file

    draft = draft_of_file(name, options)
    file = None if name == "-" else Path(name).absolute()
    return replace(draft, reading=replace(draft.reading, file=file))


def _is_file_name(name: str) -> bool:
    return os.sep in name or (Path(name).suffix[1:].isalpha() and Path(name).stem not in DATASETS)


def _not_found(name: str) -> InputError:
    if _is_file_name(name):
        return InputError(Message("files.not found", file=name))
    return unknown_name(Message("table.file or bundled"), name, DATASETS)


def _name(source: Any) -> str:
    if not isinstance(source, str | os.PathLike) or source == "-":
        return "table"
    return str(source) if source in DATASETS else Path(source).stem
