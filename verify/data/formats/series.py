"""Columns of pandas, polars and pyarrow as NumPy arrays, lists or declared categories."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Categories:
    cells: list[Any]
    declared: list[Any]

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, index: Any) -> Any:
        return self.cells[index]


def library_of(data: Any) -> str:
    return type(data).__module__.partition(".")[0]


def plain_series(cells: Any) -> Any:
    """Floats keep their own type, and integers are never turned into floats to hold a null."""
    if hasattr(cells, "iloc"):
        if hasattr(cells, "cat"):
            return Categories(list(cells), list(cells.cat.categories))
        is_plain = library_of(cells.dtype) == "numpy" and cells.dtype.kind in "biufO"
        return cells.to_numpy() if is_plain else list(cells)
    if library_of(cells) == "polars":
        kind = cells.dtype
        if type(kind).__name__ in ("Enum", "Categorical"):
            is_enum = type(kind).__name__ == "Enum"
            return Categories(cells.to_list(), kind.categories.to_list() if is_enum else [])
        is_plain = kind.is_float() or (kind.is_integer() and not cells.null_count())
        return cells.to_numpy() if is_plain else cells.to_list()
    if library_of(cells) == "pyarrow":
        from pyarrow import types

        cells = cells.combine_chunks() if hasattr(cells, "chunks") else cells
        if types.is_dictionary(cells.type):
            return Categories(cells.to_pylist(), cells.dictionary.to_pylist())
        kind = cells.type
        is_plain = types.is_floating(kind) or (types.is_integer(kind) and not cells.null_count)
        return cells.to_numpy(zero_copy_only=False) if is_plain else cells.to_pylist()
    return cells
