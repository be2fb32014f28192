"""A column of text becomes nominal or continuous."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from shlex import quote

from verify.data import numerals
from verify.data.cells import ranked, recode
from verify.data.draft import Draft
from verify.data.numerals import Number
from verify.data.options import Options
from verify.data.reading import Note
from verify.data.table import MISSING, Column, Continuous, Nominal, exact_values
from verify.errors import InputError, LimitError

_FEW_VALUES = 5
"""A column with more distinct numbers than this is not taken for a set of categories."""
_PLUSES, _MINUSES = {"+", "++", "＋"}, {"-", "--", "－", "–", "—", "−"}
"""Beside a plus, a minus is a value."""
_TRUTH = {"false": "0", "true": "1"}


class ColumnReader:
    """Types the columns of one draft, and gathers what the user should be told."""

    def __init__(self, draft: Draft, options: Options) -> None:
        self._draft, self._options = draft, options
        self.notes: list[Note] = []
        self.gap_marks: dict[str, None] = {}
        self.decimal = "."

    def is_typed(self, column: Column) -> bool:
        return column.name in self._draft.typed

    def nominal(self, column: Column, keep: Iterable[str] = ()) -> Nominal:
        """Gap marks become gaps, except those to `keep` as values."""
        if isinstance(column, Continuous):
            texts = {code: column.text(code) for code in set(column.codes) - {MISSING}}
            column = Nominal.of(column.name, map(texts.get, column.codes))
        stated = self.is_typed(column)
        marks = frozenset(self._options.missing or ()) if stated else self._options.gap_marks
        if not (marks := marks.difference(keep)):
            return column
        if self._options.missing is None and not _PLUSES.isdisjoint(column.values):
            marks -= _MINUSES
        if marks.isdisjoint(column.values):
            return column
        self.gap_marks.update(dict.fromkeys(text for text in column.values if text in marks))
        kept = {text: code for code, text in enumerate(v for v in column.values if v not in marks)}
        new = [kept.get(text, MISSING) for text in column.values]
        return Nominal(column.name, tuple(kept), recode(column.codes, new))

    def continuous(self, column: Column) -> Continuous:
        if isinstance(column, Continuous) and not self._options.missing:
            return column
        column = self.nominal(column)
        if all(text.lower() in _TRUTH or text in _TRUTH.values() for text in column.values):
            texts = [_TRUTH.get(text.lower(), text) for text in column.values]
            column = Nominal(column.name, texts, column.codes)
        if short := self._short(column):
            return short
        numbers, unit = self._numbers(column)
        if None in numbers:
            raise self._stray(column, numbers.index(None), "")
        return self._sorted(column, numbers, unit)

    def target(self, column: Column) -> Nominal:
        """As classes and, where every cell is a number, as numbers too."""
        labels = self.nominal(column)
        if labels.numbers is None and all(map(numerals.looks_numeric, labels.values)):
            with suppress(InputError):
                numbers = self.continuous(column)
                return replace(labels, numbers=numbers)
        return labels

    def inferred(self, column: Column) -> Column:
        if self.is_typed(column):
            kind = self.continuous if isinstance(column, Continuous) else self.nominal
            return kind(column)
        column = self.nominal(column)
        if not any(map(numerals.looks_numeric, column.values)):
            return column
        if short := self._short(column):
            return short
        numbers, unit = self._numbers(column)
        words = [code for code, number in enumerate(numbers) if number is None]
        distinct = len(numbers) - len(words)
        if unit.isalpha() and distinct <= _FEW_VALUES:
            if not words:
                self.notes.append(Note("unit_kept", column.name, (unit,)))
            return column
        if not words:
            return self._sorted(column, numbers, unit)
        rows = Counter(column.codes)
        stray = sum(rows[code] for code in words)
        numeric = len(column.codes) - rows[MISSING] - stray
        if numeric > stray and (stray == 1 or numeric >= 4 * stray or distinct > _FEW_VALUES):
            raise self._stray(
                column, words[0], f", or --nominal {quote(column.name)} for categories"
            )
        if distinct > 1:
            self.notes.append(Note("mixed", column.name, tuple(column.values[c] for c in words)))
        return column

    def _short(self, column: Nominal) -> Continuous | None:
        """The quick way for the usual column of short decimals."""
        places = numerals.short_decimal_places(column.values)
        if places is None or self._mark(column, column.values) != ".":
            return None
        values = ranked(column.name, list(map(float, column.values)), places)
        return replace(values, codes=recode(column.codes, values.codes))

    def _stray(self, column: Nominal, code: int, advice: str) -> InputError:
        text = column.values[code]
        # Giving one mark drops the others, so the advice names all that the table uses.
        marks = self._options.gap_marks - {""}
        used = {
            v for c in self._draft.columns if isinstance(c, Nominal) for v in marks & {*c.values}
        }
        flags = " ".join(f"--missing {quote(mark)}" for mark in (*sorted(used), text[:40]))
        return InputError(
            f"{self._place(column, code)}: {text[:40]!r} is not a number like the rest of its "
            f"column. Correct it, or give {flags} if it marks a gap{advice}"
        )

    def _place(self, column: Nominal, code: int) -> str:
        if code not in column.codes:
            return f"{self._draft.source}, column {column.name!r}"
        return self._draft.place(column.codes.index(code), column.name)

    def _numbers(self, column: Nominal) -> tuple[list[Number | None], str]:
        """Each value as a number, or None; and the unit that most of them carry."""
        if all(map(numerals.is_plain, column.values)) and self._mark(column, column.values) == ".":
            return list(map(Decimal, column.values)), ""
        parts = [numerals.split_unit(text) for text in column.values]
        units = Counter(unit for numeral, unit in parts if numerals.marks_that_fit(numeral))
        unit = max(units, key=units.__getitem__, default="")
        mark = self._mark(column, [numeral for numeral, _ in parts])
        numbers: list[Number | None] = []
        for code, (numeral, its_unit) in enumerate(parts):
            try:
                numbers.append(numerals.parse(numeral, mark) if its_unit == unit else None)
            except LimitError as error:
                raise LimitError(f"{self._place(column, code)}: {error}") from None
        if mark == "," and None not in numbers:
            self.decimal = mark
        return numbers, unit

    def _mark(self, column: Nominal, texts: Sequence[str]) -> str:
        """The decimal mark: as given, or as this column shows it, or as the others do."""
        if self.is_typed(column):
            return "."
        if self._options.decimal:
            return self._options.decimal
        unsure = []
        for code, text in enumerate(texts):
            fits = numerals.marks_that_fit(text) if "," in text or "." in text else ""
            if len(fits) == 1:
                return fits
            if fits:
                unsure.append(code)
        if not unsure:
            return "."
        text, reading = texts[unsure[0]], self._draft.reading
        european = reading.format == "text" and reading.separator != ","
        if self._table_marks == {"."} or (self._table_marks == {","} and ("," in text or european)):
            return min(self._table_marks)
        # 1.234 is a decimal, unless semicolons or a neighbour such as 950 suggest thousands.
        hundreds = any(len(other) == 3 and other.isdecimal() for other in texts)
        doubtful = european and (self._table_marks or hundreds or reading.separator == ";")
        if "," not in text and not doubtful:
            return "."
        raise InputError(
            f"{self._place(column, unsure[0])}: {text!r} may be {numerals.parse(text, '.')} or "
            f"{numerals.parse(text, ',')}. Name the decimal mark: --decimal . or --decimal ,"
        )

    @cached_property
    def _table_marks(self) -> set[str]:
        return numerals.shown_marks(
            text
            for column in self._draft.columns
            if isinstance(column, Nominal)
            for text in column.values[:1000]
        )

    def _sorted(self, column: Nominal, numbers: Sequence[Number | None], unit: str) -> Continuous:
        known = [number for number in numbers if number is not None]
        values: list[Number] = []
        new = [0] * len(known)
        for code in sorted(range(len(known)), key=known.__getitem__):
            if not values or values[-1] != known[code]:
                values.append(known[code])
            new[code] = len(values) - 1
        if unit:
            self.notes.append(Note("unit", column.name, (unit,)))
        codes = recode(column.codes, new)
        return Continuous(column.name, exact_values(values, Fraction), codes, _places(known))


def _places(numbers: Sequence[Number]) -> int:
    """The decimal places of a column that writes all its numbers alike, as in 0.460; else 0."""
    first = numbers[0] if numbers else None
    if isinstance(first, Decimal) and all(
        isinstance(number, Decimal) and number.same_quantum(first) for number in numbers
    ):
        return max(0, -int(first.as_tuple().exponent))
    return 0
