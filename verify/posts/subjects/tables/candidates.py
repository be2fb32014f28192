"""The tables that a post may be about: the given one, those it prints, those it names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from verify.checking.claims import TableUse
from verify.data.datasets import WATERMELON_TRAINING_ROWS
from verify.data.loader import load
from verify.data.table import Continuous, Nominal, Table
from verify.posts.formats.blocks import Grid
from verify.posts.formats.document import Document
from verify.posts.subjects.tables.books import BOOKS, Book
from verify.posts.subjects.tables.classes import REGRESSION
from verify.posts.subjects.tables.lexicon import EVERYDAY, Lexicon, lenders
from verify.posts.subjects.tables.printed import Printed, differences, printed_table, rows_of
from verify.posts.subjects.tables.survey import Survey

_HOLDOUT = re.compile(r"(?i)验证集|测试集|划分训练集|留出法|表 ?4\.2|剪枝|validation|hold-?out")
"""表 4.2 is the textbook's name for the watermelon table with its rows held out."""
_TRAINING_ROWS = re.compile(
    r"(?i)\{([\d,\s]+)\}[^{},。.]{0,8}(?:组成|作为|构成|为|form|as) ?(?:the )?(?:训练集|training)"
    r"|(?:训练集|training (?:set|rows))[^{}。.]{0,10}\{([\d,\s]+)\}"
)
_NUMBERS = re.compile(
    r"(?i)continuous|numeric|threshold|连续|[划切]分点|阈值|密度|density|[≤<>]=? ?[6-9]\d"
)
_GAPS = re.compile(r"(?i)missing|unknown|缺失|ρ|\\rho|2\.0 ?[aα]")
_TABLES_RECALLED = 20
"""Each new table is compared with these, in a text that may print thousands."""
_GOLF = re.compile(r"(?i)golf|rainy|高尔夫")


@dataclass(eq=False)
class Candidate:
    use: TableUse
    training: tuple[int, ...] | None = None
    shown_by: list[Grid] = field(default_factory=list)
    is_directed: bool = False
    """It is used only where an author's comment says so."""
    is_variant: bool = False
    """It is a textbook's table as some posts alter it."""

    @property
    def table(self) -> Table:
        return self.use.table

    @cached_property
    def numbering(self) -> Nominal:
        """The row numbers, which posts use as an attribute to show the bias of the gain."""
        taken = {column.name for column in self.table.attributes}
        name = next(name for name in ("ID", "row number", "#" * 9) if name not in taken)
        return self.table.ids or Nominal.of(name, map(self.table.row_id, range(len(self.table))))

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.table, self.numbering.name, lenders(self.table, bundled()))

    @cached_property
    def survey(self) -> Survey:
        return Survey(self.table, self.training, self.numbering)

    @cached_property
    def rows_by_number(self) -> dict[str, int]:
        """Row D7 is 7 in a list."""
        table = self.table
        return {re.sub(r"^\D+", "", table.row_id(row)): row for row in range(len(table))}


@cache
def bundled() -> dict[str, Table]:
    return {name: load(name) for book in BOOKS for name in book.tables}


def printed_tables(document: Document) -> list[Printed]:
    found = (
        printed_table(
            grid, f"the table at line {document.origin.locate(grid.at).line}", document.words
        )
        for grid in document.blocks
        if isinstance(grid, Grid)
    )
    return list(filter(None, found))


def candidates_for(
    document: Document, printed: Sequence[Printed], given: Table | None
) -> list[Candidate]:
    if given is not None:
        found = [Candidate(TableUse(given, "given"))]
    else:
        books = {c.table.name: c for c in _recognised(document.words_on_topic)}
        found = _distinct(printed, document, books)
        copied = {c.use.book for c in found if not c.use.differences}
        # A copy replaces its book, unless other tables come first and put it out of reach.
        replaced = {c.use.book for c in found[:1]} & copied
        found += [
            c
            for name, c in books.items()
            if name not in replaced and not (c.is_variant and "weather" in copied)
        ]
    if _HOLDOUT.search(document.words):
        found += _with_rows_held_out(found, document.words)
    return found


def _recognised(words: str) -> Iterator[Candidate]:
    for book in BOOKS:
        usual, *variants = (Candidate(TableUse(bundled()[n], "recognised")) for n in book.tables)
        table = usual.table
        if table.target_is_measurement and not REGRESSION.search(words):
            continue
        if len(table.attributes) == 1:
            # It has no words of its own, so only its figures can earn it.
            yield from (usual, *variants)
        elif _is_worth_a_look(book, words) and usual.lexicon.is_spoken_in(words):
            yield usual
            if table.attributes[0].name == "outlook" and _GOLF.search(words):
                use = TableUse(_with_skies_exchanged(table), "recognised")
                yield Candidate(use, is_variant=True)
            yield from (variant for variant in variants if _is_called_for(variant.table, words))


def _with_skies_exchanged(weather: Table) -> Table:
    """A much copied version of the table has rain where the book has sun, and sun for rain."""
    outlook, *others = weather.attributes
    assert isinstance(outlook, Nominal)
    exchanged = replace(outlook, values=outlook.values[::-1])
    return replace(
        weather, attributes=(exchanged, *others), name=f"{weather.name} (sunny and rain exchanged)"
    )


def _is_called_for(variant: Table, words: str) -> bool:
    """A book's later tables add numbers or gaps, and a post that uses one speaks of those."""
    has_numbers = any(isinstance(column, Continuous) for column in variant.attributes)
    return bool((_NUMBERS if has_numbers else _GAPS).search(words))


def _is_worth_a_look(book: Book, words: str) -> bool:
    """A quick test, which spares most posts the making of a lexicon for each book."""
    table, lower = bundled()[book.tables[0]], words.lower()
    names = (s for column in table.attributes for s in book.spellings(column.name))
    values = (v for c in table.attributes if isinstance(c, Nominal) for v in c.values if v[1:])
    stems = {word.split("_")[0] for word in (*names, *values)} - EVERYDAY
    return sum(stem in lower for stem in stems) > 1


def _distinct(
    printed: Sequence[Printed], document: Document, books: dict[str, Candidate]
) -> list[Candidate]:
    """A table printed again, whole or in part, is the same table."""
    found: list[Candidate] = []
    for shown in printed:
        whole = next(
            (c for c in found[: -_TABLES_RECALLED - 1 : -1] if _is_part(shown.table, c.table)), None
        )
        if whole and len(whole.table) == len(shown.table):
            whole.shown_by.append(shown.grid)
        elif not whole:
            use = TableUse(shown.table, "printed", document.origin.locate(shown.grid.at))
            found.append(_compared(Candidate(use, shown_by=[shown.grid]), shown, document, books))
    return found


def _is_part(table: Table, whole: Table) -> bool:
    names = [column.name for column in (*table.attributes, table.target)]
    known = {column.name for column in (*whole.attributes, whole.target)}
    if not set(names) <= known:
        return False
    if table.ids and table.ids.name in known:
        # In a few rows an attribute's values may all differ, and look like row numbers.
        table = replace(table, attributes=(table.ids, *table.attributes), ids=None)
        names.append(table.attributes[0].name)
    return not rows_of(table, names) - rows_of(whole, names)


def _compared(
    candidate: Candidate, shown: Printed, document: Document, books: dict[str, Candidate]
) -> Candidate:
    copies = [
        (len(found), index, name, found)
        for book in BOOKS
        for index, name in enumerate(book.tables)
        if (found := differences(shown, book, bundled()[name], document.origin.locate)) is not None
    ]
    if copies:
        *_, name, found = min(copies)
        candidate.use = replace(candidate.use, book=name, differences=tuple(found))
        if found:
            # The figures may be the book's all the same.
            books.setdefault(name, Candidate(TableUse(bundled()[name], "recognised")))
    return candidate


def _with_rows_held_out(found: Sequence[Candidate], words: str) -> list[Candidate]:
    listed = [
        re.findall(r"\d+", a or b) for a, b in _TRAINING_ROWS.findall(words.replace("，", ","))
    ]
    held_out = []
    for candidate in found:
        ids = {candidate.table.row_id(row) for row in range(len(candidate.table))}
        is_zhous = "watermelon-2.0" in (candidate.use.book, candidate.table.name)
        options = [*listed[:1], *[list(WATERMELON_TRAINING_ROWS)] * is_zhous]
        rows = next((r for r in options if len(ids) / 2 <= len(set(r)) and set(r) < ids), None)
        if rows:
            held_out.append(Candidate(candidate.use, candidate.table.rows(rows)))
            held_out[-1].lexicon = candidate.lexicon
    return held_out
