"""The choices that a user may make in place of the reader."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from numbers import Integral
from typing import Any

from verify.data.cells import cell_text, clean
from verify.errors import InputError, unknown_name
from verify.wording import Message

DASHES = frozenset({"-", "--", "－", "–", "—", "——", "−"})
MISSING_MARKS = DASHES | {
    "?", "？", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NULL", "null", "\\N",
}  # fmt: skip
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True)
class Options:
    """None, or nothing, leaves a choice to the reader. `load` describes each."""

    target: str | int | None = None
    nominal: tuple[str | int, ...] = ()
    continuous: tuple[str | int, ...] = ()
    ordinal: tuple[tuple[str | int, tuple[str, ...]], ...] = ()
    counts: tuple[str | int, ...] = ()
    ignore: tuple[str | int, ...] = ()
    weights: Any = None
    missing: tuple[str, ...] | None = None
    names: tuple[str, ...] = ()
    header: bool | None = None
    skip: int | None = None
    separator: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    encoding: str | None = None

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Options":
        chosen = {key: value for key, value in given.items() if value is not None}
        known = [option.name for option in fields(cls)]
        for key, value in chosen.items():
            if key not in known:
                raise unknown_name(Message("options.table option"), key, known)
            if key in ("nominal", "continuous", "counts", "ignore", "missing", "names"):
                several = isinstance(value, Iterable) and not isinstance(value, str)
                convert = cell_text if key in ("missing", "names") else _column_key
                chosen[key] = tuple(map(convert, value if several else [value]))
            elif key == "ordinal":
                chosen[key] = _orders(value)
            elif key == "target":
                chosen[key] = _column_key(value)
            elif key in ("sheet", "encoding", "decimal"):
                chosen[key] = str(value)
            elif key == "separator":
                chosen[key] = _SEPARATOR_NAMES.get(str(value), str(value))
        return cls(**chosen)

    def __post_init__(self) -> None:
        separator, skip = self.separator, self.skip
        for name, is_valid in {
            "decimal": self.decimal in (None, ".", ","),
            "separator": separator is None or (len(separator) == 1 and separator not in '"\r\n'),
            "header": self.header is None or isinstance(self.header, bool),
            "skip": skip is None or (isinstance(skip, int) and skip >= 0),
        }.items():
            if not is_valid:
                raise InputError(Message(f"options.bad {name}", given=getattr(self, name)))


def _orders(given: Any) -> tuple[tuple[str | int, tuple[str, ...]], ...]:
    """From `{"size": ["S", "M"]}`, `"size=S,M"`, a bare name, or a list of the last two."""
    if not isinstance(given, Mapping):
        entries = given if isinstance(given, list | tuple) else [given]
        split = (e.partition("=")[::2] if isinstance(e, str) else (e, "") for e in entries)
        given = dict(split)
    orders = []
    for name, levels in given.items():
        if not isinstance(levels, Iterable) or isinstance(levels, str):
            levels = str(levels).replace("，", ",").split(",") if levels else ()
        texts = tuple(map(cell_text, levels))
        if "" in texts or len(set(texts)) < len(texts):
            raise InputError(Message("options.bad order", column=name))
        orders.append((_column_key(name), texts))
    return tuple(orders)


def _column_key(given: object) -> str | int:
    return int(given) if isinstance(given, Integral) else clean(str(given))


def find_column(given: str | int, names: Sequence[str]) -> str:
    """The column of this name. Failing that, an int is an index and digits count from 1."""
    if str(given) in names:
        return str(given)
    if isinstance(given, int):
        if -len(names) <= given < len(names):
            return names[given]
    elif given.isdecimal() and len(given) < 9 and 1 <= int(given) <= len(names):
        return names[int(given) - 1]
    raise unknown_name(Message("table.column"), given, names)


def find_columns(given: Iterable[str | int], names: Sequence[str]) -> list[str]:
    """An entry that is no column's name may list several, with commas between them."""
    found = []
    for entry in given:
        if isinstance(entry, int) or entry in names:
            found.append(find_column(entry, names))
        elif entry != "*":
            parts = entry.replace("，", ",").split(",")
            found += [find_column(part.strip(), names) for part in parts]
    return found
