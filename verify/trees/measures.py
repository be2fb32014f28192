"""The measures of a node and of a split, on class counts.

Counts may be ints, Fractions, Decimals or text such as "14/3". A split's table has one row per
branch and one column per class. Nothing weighs nothing: an empty node has impurity 0.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import lcm
from typing import TypeAlias

from verify.errors import InputError
from verify.exact import Exact, LogSum, Rational, RationalLike, exact, rational

Counts: TypeAlias = tuple[Rational, ...]
_Table: TypeAlias = Iterable[Iterable[RationalLike]]


def _whole(table: _Table) -> list[list[int]]:
    """The counts scaled to integers, which changes none of the measures."""
    try:
        rows = [[n if type(n) is int else rational(n) for n in _listed(row)] for row in table]
    except TypeError:
        raise InputError(
            "expected class counts such as [8, 9] for a node, or one such list per branch, "
            "as in [[3, 3], [4, 2]], for a split"
        ) from None
    if len({len(row) for row in rows}) > 1:
        raise InputError("every branch needs one count per class; these rows differ in length")
    if any(n < 0 for row in rows for n in row):
        raise InputError("a count cannot be negative")
    scale = lcm(*(n.denominator for row in rows for n in row))
    return [[n.numerator * (scale // n.denominator) for n in row] for row in rows]


def _listed(counts: Iterable[RationalLike]) -> Iterable[RationalLike]:
    if isinstance(counts, str | dict):
        raise TypeError  # iterating would take characters or keys for counts
    return counts


def _entropy_terms(counts: Sequence[int], sign: int = 1) -> list[tuple[int, int]]:
    """total × entropy = total·log2(total) - Σ n·log2(n)."""
    total = sum(counts)
    return [(sign * total, total), *((-sign * n, n) for n in counts)]


def _total(rows: list[list[int]]) -> int:
    return sum(map(sum, rows)) or 1


def class_totals(table: Iterable[Counts]) -> Counts:
    return tuple(map(sum, zip(*table, strict=True)))


def conditional_entropy(table: _Table) -> Exact:
    """The branches' entropies, weighted by their sizes."""
    rows = _whole(table)
    return LogSum.of([term for row in rows for term in _entropy_terms(row)], _total(rows))


def entropy(counts: Iterable[RationalLike]) -> Exact:
    """Entropy in bits.

    >>> entropy([8, 9]).round(3)
    Decimal('0.998')
    """
    return conditional_entropy([counts])


def gain(table: _Table) -> Exact:
    """Information gain in bits.

    >>> gain([[3, 3], [4, 2], [1, 4]]).round(3)
    Decimal('0.108')
    """
    rows = _whole(table)
    terms = _entropy_terms([sum(column) for column in zip(*rows, strict=True)])
    for row in rows:
        terms += _entropy_terms(row, -1)
    return LogSum.of(terms, _total(rows))


def split_info(table: _Table) -> Exact:
    """The entropy of the branch sizes, also called intrinsic value."""
    return entropy(map(sum, _whole(table)))


def gain_ratio(table: _Table) -> Exact:
    """Gain divided by split information, which needs two branches that hold rows."""
    rows = _whole(table)
    if not (information := split_info(rows)):
        raise InputError("the gain ratio is undefined: fewer than two branches hold any rows")
    return gain(rows) / information


def gini_index(table: _Table) -> Exact:
    """The branches' Gini impurities, weighted by their sizes.

    >>> gini_index([[2, 8], [3, 3]])
    Exact('31/80')
    """
    rows = _whole(table)
    impure = (Fraction(sum(r) ** 2 - sum(n * n for n in r), sum(r)) for r in rows if any(r))
    return exact(sum(impure, Fraction(0)) / _total(rows))


def gini(counts: Iterable[RationalLike]) -> Exact:
    """Gini impurity, 1 - Σ p²."""
    return gini_index([counts])


def error_index(table: _Table) -> Exact:
    """The share of rows outside their branch's majority class."""
    rows = _whole(table)
    return exact(Fraction(sum(sum(row) - max(row, default=0) for row in rows), _total(rows)))


def error(counts: Iterable[RationalLike]) -> Exact:
    """The misclassification rate of a leaf."""
    return error_index([counts])
