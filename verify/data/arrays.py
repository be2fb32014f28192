"""Columns that stay NumPy arrays until their exact values are needed."""

from array import array
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.data.cells import cell_text
from verify.data.table import MISSING, Continuous, LazyValues, Nominal
from verify.errors import InputError
from verify.wording import Message


class ArrayColumn(Continuous):
    """A float stands for the shortest decimal that rounds to it in its own type; NaN is missing.

    That keeps order and equality, so comparing the raw numbers is exact.
    """

    array: NDArray[Any]

    def __init__(self, name: str, numbers: NDArray[Any]) -> None:
        vars(self).update(name=name, array=numbers)

    @cached_property
    def _ranked(self) -> tuple[NDArray[Any], Sequence[int]]:
        distinct, codes = np.unique(np.ascontiguousarray(self.array), return_inverse=True)
        if distinct[-1] != distinct[-1]:
            distinct = distinct[:-1]
            codes[codes == len(distinct)] = MISSING
        return distinct, _packed(codes)

    @property
    def distinct(self) -> NDArray[Any]:
        """The numbers that `values` stand for."""
        return self._ranked[0]

    @cached_property
    def values(self) -> Sequence[Fraction]:
        return LazyValues(self.distinct, _printed)

    @cached_property
    def codes(self) -> Sequence[int]:
        return self._ranked[1]

    def missing_count(self) -> int:
        return int(np.count_nonzero(self.array != self.array))


def _printed(number: Any) -> Fraction:
    if isinstance(number, float):
        text = float.__repr__(number)
    elif isinstance(number, np.floating):
        # Unlike `str`, this does not depend on NumPy's print options.
        text = np.format_float_scientific(number, unique=True)
    else:
        return Fraction(int(number))
    return Fraction(*Decimal(text).as_integer_ratio())


def check_finite(source: Message, numbers: NDArray[Any], names: Sequence[str]) -> None:
    """`numbers` has a column for each name."""
    if numbers.dtype.kind == "f" and (infinite := np.isinf(numbers)).any():
        row, column = np.argwhere(infinite)[0]
        place = Message("place.cell in row", source=source, n=row + 1, column=names[column])
        raise InputError(Message("cells.infinite", place=place, cell=numbers[row, column]))


def label_column(name: str, labels: NDArray[Any]) -> Nominal:
    """Values in order of first appearance, without a Python loop over the rows."""
    distinct, first, codes = np.unique(labels, return_index=True, return_inverse=True)
    order = np.argsort(first)
    codes = np.argsort(order)[codes]
    if labels.dtype.kind in "iuf" and np.isfinite(distinct).all():
        values = distinct[order]
        texts = LazyValues(values, cell_text) if len(values) > 256 else (*map(cell_text, values),)
        return Nominal(name, texts, _packed(codes), ArrayColumn(name, labels))
    column = Nominal.of(name, [cell_text(label) or None for label in distinct[order]])
    return Nominal(name, column.values, _packed(np.array(column.codes)[codes]))


def _packed(codes: NDArray[Any]) -> Sequence[int]:
    """Gives Python ints when indexed, and `numpy.asarray` reads it without a copy."""
    return array("i", codes.astype(np.intc).tobytes())
