"""The measures of a node and of a split, on class counts.

Counts may be ints, Fractions, Decimals or text such as "14/3", and shares do as well. A split's
table has one row per branch and one column per class. Dicts, a pandas Series and a crosstab do for
lists. Nothing weighs nothing: an empty node has impurity 0.
"""

from collections.abc import Iterable
from typing import TypeAlias

from verify.errors import InputError
from verify.exact import Exact, RationalLike
from verify.trees.chi_square import Contingency
from verify.trees.criteria.entropy import Entropy
from verify.trees.criteria.gini import Gini
from verify.trees.given_counts import read_counts
from verify.trees.statistics import Counts
from verify.wording import Message

_Table: TypeAlias = Iterable[Iterable[RationalLike]]


def _branches(table: _Table) -> list[Counts]:
    given = read_counts(table)
    if given.is_node and given.rows != [()]:
        raise InputError(Message("counts.shape"))
    return given.rows


def _node(counts: Iterable[RationalLike]) -> list[Counts]:
    given = read_counts(counts)
    if not given.is_node:
        raise InputError(Message("counts.shape"))
    return given.rows


def conditional_entropy(table: _Table) -> Exact:
    """The branches' entropies, weighted by their sizes."""
    return Entropy().index(_branches(table))


def entropy(counts: Iterable[RationalLike]) -> Exact:
    """Entropy in bits.

    >>> entropy([8, 9]).round(3)
    Decimal('0.998')
    """
    return conditional_entropy(_node(counts))


def gain(table: _Table) -> Exact:
    """Information gain in bits.

    >>> gain([[3, 3], [4, 2], [1, 4]]).round(3)
    Decimal('0.108')
    """
    return Entropy().decrease(_branches(table))


def split_info(table: _Table) -> Exact:
    """The entropy of the branch sizes, also called intrinsic value."""
    return entropy(map(sum, _branches(table)))


def gain_ratio(table: _Table) -> Exact:
    """Gain divided by split information, which needs two branches that hold rows."""
    rows = _branches(table)
    if not (information := split_info(rows)):
        raise InputError(Message("counts.no ratio"))
    return gain(rows) / information


def gini_index(table: _Table) -> Exact:
    """The branches' Gini impurities, weighted by their sizes.

    >>> gini_index([[2, 8], [3, 3]])
    Exact('31/80')
    """
    return Gini().index(_branches(table))


def gini(counts: Iterable[RationalLike]) -> Exact:
    """Gini impurity, 1 - Σ p²."""
    return gini_index(_node(counts))


def chi_square(table: _Table) -> Exact:
    """Pearson's χ², without a continuity correction. It needs counts, not shares.

    >>> chi_square([[2, 3], [4, 0], [3, 2]])
    Exact('266/75')
    """
    return Contingency(_branches(table)).chi_square
