"""A textbook's table under other names, or in another language, known by its root's scores."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import TypeAlias

from verify.checking.claims import Calculation, TableUse
from verify.data.table import Nominal
from verify.posts.mentions.numerals import Numeral
from verify.posts.subjects.revision import Revision
from verify.posts.subjects.series.peers import BLOCKS_APART
from verify.posts.subjects.tables.books import BOOKS
from verify.posts.subjects.tables.candidates import Candidate, bundled
from verify.posts.subjects.tables.survey import MAX_BRANCHES, Query, Survey
from verify.trees.quantities import Quantity

_Scores: TypeAlias = list[tuple[int, set[float]]]
"""For each score, how many of its values must stand together, and those that the splits have."""
_IN_A_RUN = {
    Quantity.GAIN: 2,
    Quantity.CONDITIONAL_ENTROPY: 3,
    Quantity.GAIN_RATIO: 3,
    Quantity.GINI_INDEX: 3,
}
"""Gains are few and far apart. Of the other scores, two agree by chance."""
_MOST_RIVALS = 8
"""Tables, of a text that may print thousands."""


def books_by_figures(
    numerals: Sequence[Numeral], revision: Revision, candidates: Sequence[Candidate]
) -> Iterator[Candidate]:
    """Those that give figures which are tied to no table, and which no other candidate gives."""
    loose = [n for n in numerals if n.is_long and n.digits.is_telling and _is_loose(n, revision)]
    if len(loose) < 2 or any(candidate.use.origin == "given" for candidate in candidates):
        return
    known = {name for c in candidates for name in (c.table.name, c.use.book)}
    books = [name for book in BOOKS for name in book.tables if name not in known]
    given = {book: _given(_scores_of_book(book), loose) for book in books}
    # Some books are one table under other names, or share most of its columns.
    rivals = candidates[:_MOST_RIVALS] if any(given.values()) else ()
    taken = {numeral for rival in rivals for numeral in _given(_scores(rival.survey), loose)}
    for book in sorted(books, key=lambda book: -len(given[book])):
        if len(given[book] - taken) > 1:
            taken |= given[book]
            yield _recognised(book)


def _is_loose(numeral: Numeral, revision: Revision) -> bool:
    claim = revision.at(numeral.number)
    return not (isinstance(claim, Calculation) and claim.subject and claim.is_likely)


def _recognised(book: str) -> Candidate:
    return Candidate(TableUse(bundled()[book], "recognised"))


@cache
def _scores_of_book(book: str) -> _Scores:
    return _scores(_recognised(book).survey)


def _scores(survey: Survey) -> _Scores:
    """At the root: of each attribute, and the Gini index of each value against the rest."""
    columns = () if survey.is_regression else survey.table.attributes[:MAX_BRANCHES]
    series = [(n, [Query(score, (), c.name) for c in columns]) for score, n in _IN_A_RUN.items()]
    nominal = (column.name for column in columns if isinstance(column, Nominal))
    sides = (side for name in nominal for side in survey.branches((), name))
    binary = [Query(Quantity.GINI_INDEX, (), side.attribute, side) for side in sides]
    series.append((_IN_A_RUN[Quantity.GINI_INDEX], binary))
    return [(n, {own.value for own in map(survey.answer, queries) if own}) for n, queries in series]


def _given(scores: _Scores, numerals: Sequence[Numeral]) -> set[Numeral]:
    """Those that are a score of one split, next to the same score of others."""
    given: set[Numeral] = set()
    for size, values in scores:
        found = [(n, v) for n in numerals for v in values if n.digits.is_rounded_or_cut(v)]
        for run in zip(*(found[start:] for start in range(size)), strict=False):
            figures, fitted = zip(*run, strict=True)
            is_near = all(b.block - a.block <= BLOCKS_APART for a, b in pairwise(figures))
            if is_near and len({n.digits.value for n in figures}) == len(set(fitted)) == size:
                given.update(figures)
    return given
