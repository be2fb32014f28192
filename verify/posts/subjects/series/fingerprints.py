"""A textbook's table under other names, or in another language, known by its root's scores."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from verify.checking.claims import Calculation, TableUse
from verify.data.table import Nominal
from verify.posts.mentions.numerals import Numeral
from verify.posts.subjects.revision import Revision
from verify.posts.subjects.tables.books import BOOKS
from verify.posts.subjects.tables.candidates import Candidate, bundled
from verify.posts.subjects.tables.survey import MAX_BRANCHES, Query
from verify.trees.quantities import Quantity

_SCORES = Quantity.GAIN, Quantity.CONDITIONAL_ENTROPY, Quantity.GAIN_RATIO, Quantity.GINI_INDEX
_BLOCKS_APART = 12
"""An attribute's counts and workings may stand between two scores."""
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
    tables = (bundled()[name] for book in BOOKS for name in book.tables if name not in known)
    books = [Candidate(TableUse(table, "recognised")) for table in tables]
    given = {book: _scores_given(book, loose) for book in books}
    # Some books are one table under other names, or share most of its columns.
    rivals = candidates[:_MOST_RIVALS] if any(given.values()) else ()
    taken = {numeral for rival in rivals for numeral in _scores_given(rival, loose)}
    for book in sorted(books, key=lambda book: -len(given[book])):
        if len(given[book] - taken) > 1:
            taken |= given[book]
            yield book


def _is_loose(numeral: Numeral, revision: Revision) -> bool:
    claim = revision.at(numeral.number)
    return not (isinstance(claim, Calculation) and claim.subject and claim.is_likely)


def _scores_given(candidate: Candidate, numerals: Sequence[Numeral]) -> set[Numeral]:
    """Those that are a score of one of its splits, next to the same score of others."""
    survey, given = candidate.survey, set[Numeral]()
    names = [] if survey.is_regression else [c.name for c in survey.table.attributes[:MAX_BRANCHES]]
    series = [[Query(score, (), name) for name in names] for score in _SCORES]
    nominal = (c.name for c in survey.table.attributes[: len(names)] if isinstance(c, Nominal))
    sides = (side for name in nominal for side in survey.branches((), name))
    series.append([Query(Quantity.GINI_INDEX, (), side.attribute, side) for side in sides])
    for index, queries in enumerate(series):
        values = {answer.value for answer in map(survey.answer, queries) if answer}
        found = [
            (n, value) for n in numerals for value in values if n.digits.is_rounded_or_cut(value)
        ]
        # Gains are few and far apart. Of the other scores, two agree by chance.
        for run in zip(*(found[start:] for start in range(3 if index else 2)), strict=False):
            is_near = all(b.block - a.block <= _BLOCKS_APART for (a, _), (b, _) in pairwise(run))
            if is_near and len({n.digits.value for n, _ in run}) == len(
                {value for _, value in run}
            ) == len(run):
                given |= {numeral for numeral, _ in run}
    return given
