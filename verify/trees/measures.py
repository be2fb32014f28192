"""The measures of a node and of a split, on class counts.

Counts may be ints, Fractions, Decimals or text such as "14/3", and shares do as well. A split's
table, which may be a pandas crosstab, has one row per branch and one column per class. Nothing
weighs nothing: an empty node has impurity 0.
"""

from collections.abc import Iterable
from typing import Any, TypeAlias

from verify.errors import InputError
from verify.exact import Exact, RationalLike, rational
from verify.trees.chi_square import Contingency
from verify.trees.criteria.entropy import Entropy
from verify.trees.criteria.error import Misclassification
from verify.trees.criteria.gini import Gini
from verify.trees.statistics import Counts as Counts
from verify.wording import Message

_Table: TypeAlias = Iterable[Iterable[RationalLike]]


def read_counts(table: _Table) -> list[Counts]:
    """A split's table as users give it, checked."""
    if hasattr(table, "columns") and hasattr(table, "to_numpy"):
        table = _crosstab(table)
    try:
        rows = [tuple(n if type(n) is int else rational(n) for n in _listed(r)) for r in table]
    except TypeError:
        raise InputError(Message("counts.shape")) from None
    if len({len(row) for row in rows}) > 1:
        raise InputError(Message("counts.ragged"))
    if any(n < 0 for row in rows for n in row):
        raise InputError(Message("counts.negative"))
    return rows


def _crosstab(frame: Any) -> _Table:
    """Iterating a data frame would give the names of its columns."""
    rows = frame.to_numpy(dtype=object).tolist()
    # Totals would pass for one more branch and one more class.
    if len(rows) > 1 and frame.index[-1] == frame.columns[-1] and _has_margins(rows):
        return [row[:-1] for row in rows[:-1]]
    return rows  # type: ignore[no-any-return]


def _has_margins(rows: list[list[Any]]) -> bool:
    lines = [*rows, *zip(*rows, strict=True)]
    return len(rows[0]) > 1 and all(sum(map(rational, n[:-1])) == rational(n[-1]) for n in lines)


def _listed(counts: Iterable[RationalLike]) -> Iterable[RationalLike]:
    if isinstance(counts, str | dict) or hasattr(counts, "columns"):
        raise TypeError  # iterating would take characters or keys for counts
    return counts


def conditional_entropy(table: _Table) -> Exact:
    """The branches' entropies, weighted by their sizes."""
    return Entropy().index(read_counts(table))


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
    return Entropy().decrease(read_counts(table))


def split_info(table: _Table) -> Exact:
    """The entropy of the branch sizes, also called intrinsic value."""
    return entropy(map(sum, read_counts(table)))


def gain_ratio(table: _Table) -> Exact:
    """Gain divided by split information, which needs two branches that hold rows."""
    rows = read_counts(table)
    if not (information := split_info(rows)):
        raise InputError(Message("counts.no ratio"))
    return gain(rows) / information


def gini_index(table: _Table) -> Exact:
    """The branches' Gini impurities, weighted by their sizes.

    >>> gini_index([[2, 8], [3, 3]])
    Exact('31/80')
    """
    return Gini().index(read_counts(table))


def gini(counts: Iterable[RationalLike]) -> Exact:
    """Gini impurity, 1 - Σ p²."""
    return gini_index([counts])


def error_index(table: _Table) -> Exact:
    """The share of rows outside their branch's majority class."""
    return Misclassification().index(read_counts(table))


def error(counts: Iterable[RationalLike]) -> Exact:
    """The misclassification rate of a leaf."""
    return error_index([counts])


def chi_square(table: _Table) -> Exact:
    """Pearson's χ², without a continuity correction. It needs counts, not shares.

    >>> chi_square([[2, 3], [4, 0], [3, 2]])
    Exact('266/75')
    """
    return Contingency(read_counts(table)).chi_square
