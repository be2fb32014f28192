"""What a node's or a split's counts give, and what else a text may mean under that name."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from verify.checking.claims import Reference
from verify.data.table import Nominal
from verify.exact import Exact, in_base
from verify.formulas.syntax import Base
from verify.posts.mentions.digits import Digits
from verify.posts.subjects.count_groups import Group
from verify.trees.criteria import MEASURED_BY
from verify.trees.quantities import IMPURITIES as NODE_QUANTITIES
from verify.trees.quantities import Quantity
from verify.trees.rules import Rules
from verify.trees.splits import Grouping, Split
from verify.trees.statistics import Counts
from verify.trees.terms import Working
from verify.trees.working import IN_BITS, impurity_working, split_working

_RULES = Rules()
_MOST_ROWS = 30
"""Of a parent that is only supposed. Among more sizes, one gives any three digits."""
_MOST_UNKNOWN = 3
"""Rows with a missing value, in an example worked by hand."""
_MOST_CLASSES = 4
"""Of more, some change gives any three digits."""
_WITH_UNKNOWN = Quantity.GAIN, Quantity.SPLIT_INFO, Quantity.GAIN_RATIO


class CountedValue(NamedTuple):
    quantity: Quantity
    group: Group
    base: Base = 2

    @classmethod
    def of(cls, quantity: Quantity, group: Group, base: Base) -> "CountedValue":
        """In the post's base, if the quantity has one."""
        return cls(quantity, group, base if quantity in IN_BITS else 2)

    @property
    def value(self) -> float:
        return _value(self.quantity, self.group.counts, self.base)


def parts_of(option: CountedValue, digits: Digits) -> Iterator[float]:
    """What a text may call a node's impurity: half its Gini, one class's term, that of all its
    rows together, its entropy to the base of its classes, or its own term in a split of rows that
    were never counted. Only three digits tell that last from chance."""
    if option.quantity not in NODE_QUANTITIES:
        return
    size = int(option.group.size)
    for share in (float(count / size) for count in option.group.counts[0] if 0 < count < size):
        bits = -math.log2(share)
        is_gini = option.quantity is Quantity.GINI
        yield from (share**2, share * (1 - share)) if is_gini else (bits, share * bits)
    yield option.value * size
    if option.quantity is Quantity.ENTROPY and (classes := len(option.group.counts[0])) > 2:
        yield option.value / math.log2(classes)
    if digits.significant > 2 and digits.value > 0:
        whole = round(option.value * size / digits.value)
        yield from [option.value * size / whole] if size < whole <= _MOST_ROWS else []


def of_changed_counts(option: CountedValue) -> Iterator[float]:
    """What one word may make of a node's impurity: smooth it, take a few rows away, add or move
    them, weigh a class, or turn to the entropies that come from a sum of squares."""
    counts = option.group.counts[0]
    classes = range(len(counts) if len(counts) <= _MOST_CLASSES else 0)
    changed = [tuple(count + 1 for count in counts)]
    for own, step in product(classes, (1, 2)):
        for new in counts[own] + step, counts[own] - step, counts[own] * (step + 1):
            changed.append((*counts[:own], new, *counts[own + 1 :]))
        for other in classes:
            changed.append(
                tuple(n + step * ((i == own) - (i == other)) for i, n in enumerate(counts))
            )
    possible = (own for own in changed if min(own) >= 0 < max(own) and own != counts)
    yield from (_value(option.quantity, (own,), option.base) for own in possible)
    if option.quantity is Quantity.ENTROPY:
        gini = _value(Quantity.GINI, (counts,), 2)
        yield from (gini, -math.log2(1 - gini))


def with_sizes_for_counts(option: CountedValue) -> Iterator[float]:
    """`3 yes, 7 no` may be an attribute's two branches, whose classes are not given. Their weighted
    impurity is then one of these."""
    sizes, *others = option.group.counts
    is_small_node = option.quantity in NODE_QUANTITIES and option.group.size <= _MOST_ROWS / 2
    if not is_small_node or others or len(sizes) != 2 or not all(sizes):
        return
    sides = ({_value(option.quantity, ((k, n - k),), 2) * n for k in range(int(n))} for n in sizes)
    yield from (float(sum(masses) / option.group.size) for masses in product(*sides))


def with_unknown_rows(option: CountedValue) -> Iterator[float]:
    """C4.5 scales a gain by the share of known rows, and makes the others a branch of the split
    information. A table of branches leaves them out."""
    counts, size = option.group.counts, option.group.size
    for unknown in range(1, _MOST_UNKNOWN + 1) if option.quantity in _WITH_UNKNOWN else ():
        rest = (unknown, *[0] * (len(counts[0]) - 1))
        gain = _value(Quantity.GAIN, counts, option.base) * size / (size + unknown)
        spread = _value(Quantity.SPLIT_INFO, (*counts, rest), option.base)
        yield dict(zip(_WITH_UNKNOWN, (gain, spread, gain / spread), strict=True))[option.quantity]


def reference_to(
    option: CountedValue, *, is_proved: bool = False, is_likely: bool = False
) -> Reference:
    counts = option.group.counts
    return Reference(
        _working(option.quantity, counts, option.base),
        tuple(sorted({node.line for node in option.group.nodes})),
        option.quantity,
        counts,
        is_proved,
        is_likely,
    )


def _split(counts: Sequence[Counts]) -> Split:
    column = Nominal.of("", map(str, range(len(counts))))
    return Split(Grouping.by_value(column), tuple(counts), (0,) * len(counts[0]))


@cache
def _value(quantity: Quantity, counts: tuple[Counts, ...], base: Base) -> float:
    value: Exact
    if quantity in NODE_QUANTITIES:
        value = MEASURED_BY[quantity]().impurity(counts[0])
    else:
        value = _split(counts).measure(quantity, _RULES)
    return float(in_base(value, base) if quantity in IN_BITS else value)


def _working(quantity: Quantity, counts: tuple[Counts, ...], base: Base) -> Working:
    if quantity in NODE_QUANTITIES:
        return impurity_working(quantity, counts[0], base)
    return split_working(quantity, _split(counts), _RULES, base)
