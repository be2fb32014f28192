"""Which cells of a column of text are missing, and which only look so."""

import re
from collections.abc import Collection, Iterable
from functools import cached_property
from shlex import quote

from verify.data.draft import Draft
from verify.data.numerals import looks_numeric
from verify.data.options import DASHES, MISSING_MARKS, Options
from verify.data.table import Column, Nominal
from verify.errors import InputError
from verify.wording import Message

_PLUS = re.compile(r"[+＋]+|±|\+/?-")
_TICKS = {"x", "×", "✓", "✔", "√", "*", "●", "○", "y", "yes", "true", "是", "有"}
"""What is put in a box that may also be left empty or struck out."""
_ALSO_WORDS = {"na", "n/a", "null"}
"""Marks that may be the other one of two answers, as `null` is beside `alternative`."""
_SYMBOL = re.compile(r"[^\w\s]+|[xoXO]")
_CODE = re.compile(r"[A-Z][A-Z0-9]{1,4}")
_WORDS_IN_CAPITALS = {"YES", "NO", "TRUE", "FALSE", "LOW", "HIGH", "MED", "MALE"}
_PERHAPS_MISSING = re.compile(
    r"(?i)[?./\\]|#?n/a|n\.a\.?|nan|null|missing|缺失|空|#[a-z/0]{3,6}[!?]"
)


def perhaps_missing(values: Iterable[str]) -> list[str]:
    """Values that some people write for a missing one, and that are no usual mark."""
    return list(filter(_PERHAPS_MISSING.fullmatch, values))


class MissingMarks:
    """The marks of one draft. `--missing` leaves nothing to infer."""

    def __init__(self, draft: Draft, options: Options) -> None:
        self._draft, self._given = draft, options.missing

    def of(self, column: Column) -> frozenset[str]:
        """The marks that may stand for a missing value in this column."""
        marks = frozenset(mark.removeprefix(f"{column.name}=") for mark in self._given or ())
        if column.name in self._draft.typed:
            return marks
        return (MISSING_MARKS if self._given is None else marks) | {""}

    def meant_as_values(self, column: Column) -> Collection[str]:
        """Those of its marks that are values after all. Stops where that cannot be told."""
        if self._given is not None or column.name in self._draft.typed:
            return ()
        assert isinstance(column, Nominal)
        marks = [text for text in column.values if text in MISSING_MARKS or not text]
        others = [text for text in column.values if text not in marks] if marks else []
        if not others:
            return ()
        dashes = [mark for mark in marks if mark in DASHES]
        is_tick = len(others) == 1 and others[0].casefold() in _TICKS
        if dashes and any(map(_PLUS.fullmatch, others)):
            return dashes
        if len(dashes) == 1 and is_tick and not self._users(dashes[0], column):
            return dashes
        if dashes and (len(others) == 1 or all(map(_SYMBOL.fullmatch, others))):
            self.ask(column, dashes[0], Message("missing.beside", others=", ".join(others[:3])))
            return () if looks_numeric(others[0]) else dashes
        if "NA" in marks and self._are_codes(others, column):
            self.ask(column, "NA", Message("missing.among codes", others=", ".join(others[:3])))
            return ["NA"]
        if len(others) == 1 and not looks_numeric(others[0]):
            for mark in marks:
                if mark.casefold() in _ALSO_WORDS and not self._users(mark, column):
                    self.ask(column, mark, Message("missing.beside", others=others[0]))
                    return [mark]
        if marks == [""] and is_tick and self._asks:
            raise InputError(
                Message("missing.empty box", place=self._draft.place_of(column, ""), tick=others[0])
            )
        written = [mark for mark in marks if mark]
        if len(written) > 1 and not all(map(looks_numeric, others)):
            for mark in (mark for mark in written if mark in DASHES or mark == "NA"):
                other = next(other for other in written if other != mark)
                self.ask(column, mark, Message("missing.second mark", other=other))
        return ()

    def ask(self, column: Nominal, mark: str, cause: Message) -> None:
        """Stop at a cell that may be a value or missing, if there is someone to ask."""
        if not self._asks:
            return
        elsewhere = [f"{name}={mark}" for name in self._users(mark, column)]
        raise InputError(
            Message(
                "missing.unclear",
                place=self._draft.place_of(column, mark),
                mark=mark,
                cause=cause,
                if_missing=self.flags(mark),
                if_value=_flags([*sorted(self._used - {mark}), *elsewhere[:5]] or [""]),
            )
        )

    def flags(self, mark: str) -> str:
        """Giving one mark drops the others, so advice names all that the table uses."""
        return _flags([*sorted(self._used - {mark}), mark])

    @property
    def _asks(self) -> bool:
        return self._given is None and self._draft.manner == "careful"

    @cached_property
    def _used(self) -> set[str]:
        marks = MISSING_MARKS if self._given is None else set(self._given) - {""}
        return {text for column in self._texts for text in column.values if text in marks}

    @property
    def _texts(self) -> list[Nominal]:
        return [column for column in self._draft.columns if isinstance(column, Nominal)]

    def _users(self, mark: str, but: Nominal) -> list[str]:
        """The other columns in which the mark is plainly a missing value."""
        found = []
        for column in self._texts:
            if column.name != but.name and mark in column.index:
                others = [text for text in column.values if text and text not in MISSING_MARKS]
                like = _CODE if mark == "NA" else _SYMBOL
                found += [column.name] * (len(others) > 1 and not all(map(like.fullmatch, others)))
        return found

    def _are_codes(self, others: list[str], column: Nominal) -> bool:
        if not all(map(_CODE.fullmatch, others)) or _WORDS_IN_CAPITALS.issuperset(others):
            return False
        return any(len(text) == 2 for text in others) or not self._users("NA", column)


def _flags(marks: Iterable[str]) -> str:
    return " ".join(f"--missing {quote(mark)}" for mark in marks)
