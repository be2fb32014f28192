"""A column of text becomes nominal, ordinal or continuous."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from shlex import quote

from verify.data import numerals
from verify.data.cells import UNSAVED, ranked, recode
from verify.data.draft import Draft
from verify.data.inference import spellings
from verify.data.inference.missing import MissingMarks, perhaps_missing
from verify.data.numerals import Number
from verify.data.options import Options
from verify.data.reading import Note
from verify.data.table import (
    MISSING,
    Column,
    Continuous,
    Nominal,
    Ordinal,
    cell_at,
    exact_values,
    is_measurement,
)
from verify.errors import InputError, LimitError
from verify.exact import Rational
from verify.wording import Message

_FEW_VALUES = 5
"""A column with more distinct numbers than this is not taken for a set of categories."""
_TRUTH = {"false": "0", "true": "1"}


class ColumnReader:
    """Types the columns of one draft, and gathers what the user should be told."""

    def __init__(self, draft: Draft, options: Options) -> None:
        self._draft, self._options = draft, options
        self._marks = MissingMarks(draft, options)
        self.notes: list[Note] = []
        self.marks_met: dict[str, None] = {}
        self.decimal = "."

    def is_typed(self, column: Column) -> bool:
        return column.name in self._draft.typed

    def nominal(self, column: Column, keep: Iterable[str] = ()) -> Nominal:
        """As written. Marks become missing values, except those to `keep`."""
        if isinstance(column, Continuous):
            texts = {code: column.text(code) for code in set(column.codes) - {MISSING}}
            column = Nominal.of(column.name, map(texts.get, column.codes))
        if self._draft.reading.format == "workbook" and UNSAVED in column.values:
            raise InputError(Message("cells.unsaved", place=self._draft.place_of(column, UNSAVED)))
        marks = self._marks.of(column).difference(keep)
        if not marks or marks.isdisjoint(column.values):
            return column
        self.marks_met.update(dict.fromkeys(text for text in column.values if text in marks))
        kept = {text: code for code, text in enumerate(v for v in column.values if v not in marks)}
        new = [kept.get(text, MISSING) for text in column.values]
        return Nominal(column.name, tuple(kept), recode(column.codes, new))

    def categories(self, column: Column, *, as_written: bool = False) -> Nominal:
        return self._respelt(self._known(column), as_written)

    def ordinal(self, column: Column, levels: Sequence[str]) -> Ordinal:
        if not levels:
            if isinstance(column, Ordinal):
                return column
            if column.name not in self._draft.declared:
                raise InputError(Message("cells.no order", column=column.name))
            levels = self.nominal(column).values
        texts = self.like(column, levels)
        for code in set(texts.codes) - {MISSING}:
            if (text := texts.values[code]) not in levels:
                place, order = self._draft.place_of(texts, text), ", ".join(levels)
                raise InputError(Message("cells.no level", place=place, cell=text, levels=order))
        cells = [cell_at(texts, row) for row in range(len(texts.codes))]
        return Ordinal.ranking(column.name, cells, levels)

    def like(self, column: Column, values: Sequence[str], *, respell: bool = True) -> Nominal:
        """Cells that should hold these values, spelt as they are."""
        texts = self.nominal(column, keep=values)
        if not respell or not (new := set(texts.values).difference(values)):
            return texts
        known = {spellings.spelling_key(value): value for value in values}
        chosen = {
            text: value
            for text in new
            if (value := known.get(spellings.spelling_key(text)))
            and len(known) == len(values)
            and not spellings.case_may_matter([text, value], values)
        }
        return spellings.respelt(texts, chosen)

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

    def weights(self, given: Column) -> tuple[Rational, ...]:
        column = self.continuous(given)
        if MISSING in column.codes:
            place = self._draft.place(column.codes.index(MISSING), column.name)
            raise InputError(Message("cells.no weight", place=place))
        values = [int(value) if value.denominator == 1 else value for value in column.values]
        if values[0] < 0:
            place = self._draft.place(column.codes.index(0), column.name)
            raise InputError(Message("cells.negative weight", place=place, cell=column.text(0)))
        return tuple(map(values.__getitem__, column.codes))

    def target(self, column: Column, kind: str | None) -> Nominal:
        """As classes and, where every cell is a number, as numbers too."""
        if kind == "continuous":
            return replace(self.nominal(column), numbers=self.continuous(column))
        labels = self._known(column)
        if labels.numbers is not None:
            return labels
        numbers = self.as_numbers(column)
        if numbers and is_measurement(numbers):
            return replace(labels, numbers=numbers)
        if numbers is None and kind is None and not self.is_typed(labels):
            self._refuse_spoilt_measurement(labels)
        labels = self._respelt(labels, as_written=kind == "nominal")
        if numbers and kind is None and len(numbers.values) < len(labels.values):
            self._ask_about_numerals(labels, numbers, labels, "cells.one class or two")
        return replace(labels, numbers=numbers)

    def _refuse_spoilt_measurement(self, labels: Nominal) -> None:
        """For one mistyped cell, each of its numbers would become a class."""
        words = [text for text in labels.values if not numerals.looks_numeric(text)]
        if self._draft.manner == "lenient" or not 0 < 4 * len(words) <= len(labels.values):
            return
        left_out = {MISSING, *map(labels.index.get, words)}
        kept = [labels.values[code] for code in labels.codes if code not in left_out]
        numbers = self.as_numbers(Nominal.of(labels.name, kept))
        if numbers and is_measurement(numbers):
            advice = Message("cells.or nominal", flag=quote(labels.name))
            raise self._stray(labels, labels.index[words[0]], advice)

    def as_numbers(self, column: Column) -> Continuous | None:
        """None, and nothing noted, unless it is a column of numbers."""
        if isinstance(column, Continuous):
            return self.continuous(column)
        trial = ColumnReader(self._draft, self._options)
        with suppress(InputError):
            if all(map(numerals.looks_numeric, trial._known(column).values)):
                numbers = trial.continuous(column)
                self.decimal = "," if trial.decimal == "," else self.decimal
                return numbers
        return None

    def inferred(self, column: Column, target: Nominal) -> Column:
        if self.is_typed(column):
            kind = self.continuous if isinstance(column, Continuous) else self.nominal
            return kind(column)
        texts = self._known(column)
        numbers = self._if_numbers(texts)
        if numbers is None:
            return self._respelt(texts, as_written=False)
        self._ask_about_numerals(texts, numbers, target, "cells.one number or two")
        return numbers

    def _known(self, column: Column) -> Nominal:
        kept = self._marks.meant_as_values(column)
        if kept and not any("+" in text or "＋" in text for text in map(str, column.values)):
            self.notes.append(Note("mark_kept", column.name, tuple(kept)))
        return self.nominal(column, kept)

    def _respelt(self, column: Nominal, as_written: bool) -> Nominal:
        """With one spelling for each value."""
        if column.name in self._draft.typed:
            return column
        for text in () if self._options.missing is not None else perhaps_missing(column.values):
            if not as_written:
                self._marks.ask(column, text, Message("missing.often so"))
            self.notes.append(Note("missing_like", column.name, (text,)))
        groups = []
        for texts in spellings.alike_values(column):
            if as_written or self._draft.manner == "literal":
                self.notes.append(Note("spellings", column.name, tuple(texts)))
            elif not spellings.case_may_matter(texts, column.values):
                groups.append(texts)
            elif self._draft.manner == "lenient":
                self.notes.append(Note("spellings", column.name, tuple(texts)))
            else:
                place, flag = self._draft.place_of(column, texts[1]), quote(column.name)
                listed = ", ".join(texts[:6])
                raise InputError(Message("cells.case", place=place, values=listed, flag=flag))
        column = spellings.merged(column, groups) if groups else column
        for texts in groups:
            chosen_first = sorted(texts, key=lambda text: text not in column.index)
            self.notes.append(Note("merged", column.name, tuple(chosen_first)))
        return column

    def _ask_about_numerals(
        self, texts: Nominal, numbers: Continuous, target: Nominal, question: str
    ) -> None:
        if self._draft.manner == "lenient" or self.is_typed(texts):
            return
        for one, other in spellings.telling_numerals(texts, numbers, target):
            place, flag = self._draft.place_of(texts, other), quote(texts.name)
            raise InputError(Message(question, place=place, one=one, other=other, flag=flag))

    def _if_numbers(self, column: Nominal) -> Continuous | None:
        if not any(map(numerals.looks_numeric, column.values)):
            return None
        if short := self._short(column):
            return short
        numbers, unit = self._numbers(column)
        words = [code for code, number in enumerate(numbers) if number is None]
        distinct = len(numbers) - len(words)
        if unit.isalpha() and distinct <= _FEW_VALUES:
            if not words:
                self.notes.append(Note("unit_kept", column.name, (unit,)))
            return None
        if not words:
            return self._sorted(column, numbers, unit)
        rows = Counter(column.codes)
        stray = sum(rows[code] for code in words)
        numeric = len(column.codes) - rows[MISSING] - stray
        if (distinct > _FEW_VALUES and (numeric > stray or len(words) == 1)) or (
            numeric > stray and (stray == 1 or numeric >= 4 * stray)
        ):
            raise self._stray(
                column, words[0], Message("cells.or nominal", flag=quote(column.name))
            )
        if distinct > 1:
            self.notes.append(Note("mixed", column.name, tuple(column.values[c] for c in words)))
        return None

    def _short(self, column: Nominal) -> Continuous | None:
        """The quick way for the usual column of short decimals."""
        places = numerals.short_decimal_places(column.values)
        if places is None or self._mark(column, column.values) != ".":
            return None
        values = ranked(column.name, list(map(float, column.values)), places)
        return replace(values, codes=recode(column.codes, values.codes))

    def _stray(self, column: Nominal, code: int, advice: Message | str) -> InputError:
        place, cell = self._place(column, code), column.values[code][:40]
        flags = self._marks.flags(cell)
        return InputError(
            Message("cells.no number", place=place, cell=cell, flags=flags, advice=advice)
        )

    def _place(self, column: Nominal, code: int) -> Message:
        return self._draft.place_of(column, column.values[code])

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
                raise error.at(self._place(column, code)) from None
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
        point, comma = (numerals.parse(text, mark) for mark in ".,")
        place = self._place(column, unsure[0])
        raise InputError(
            Message("cells.which mark", place=place, cell=text, one=point, other=comma)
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
