"""A row for each file, as a teacher needs for marking."""

import csv
import io
import re
from collections.abc import Sequence
from typing import NamedTuple

from verify.checking.findings import Audit
from verify.data.writers import inert_cell
from verify.errors import VerifyError
from verify.reports.checking.review import Review
from verify.wording import Wording

_COLUMNS = (
    *("file", "mistakes", "follow", "questions", "root", "chosen"),
    *("tree", "checked", "unchecked", "note"),
)


class Unread(NamedTuple):
    file: str
    error: VerifyError


def by_name(file: object) -> list[tuple[int, str]]:
    """As a class list is sorted: by the numbers in names, and whatever the case.

    >>> sorted(["s10.txt", "S2.txt", "bo.md"], key=by_name)
    ['bo.md', 'S2.txt', 's10.txt']
    """
    parts = re.split("([0-9]+)", str(file).casefold())
    return [(len(part.lstrip("0")) * (n % 2), part.lstrip("0")) for n, part in enumerate(parts)]


class Batch:
    """The files of one run. Those that could not be read keep their rows."""

    def __init__(self, audits: Sequence[Audit], lang: str, unread: Sequence[Unread] = ()) -> None:
        self.reviews = [Review(audit, lang) for audit in audits]
        self.unread, self.words = unread, Wording(lang, "check")
        self.is_several = len(audits) + len(unread) > 1

    def total(self) -> str:
        reviews, words = self.reviews, self.words
        counts = {
            "wrong": sum(bool(review.mistakes) for review in reviews),
            "asked": sum(bool(review.questions) for review in reviews),
            "empty": sum(not review.audit.checked for review in reviews),
            "unread": len(self.unread),
        }
        parts = [words(f"totals.{key}", n=n) for key, n in counts.items() if n or key == "wrong"]
        files = len(reviews) + len(self.unread)
        return words("totals.files", n=files, parts=words("comma").join(parts))

    def table(self, whole: bool = False) -> tuple[list[str], list[list[str]]]:
        """The header and the rows. Unless `whole`, a column of notes that has none is left out."""
        words = self.words
        rows = [self._row(review) for review in self.reviews]
        for file, error in self.unread:
            note = words("not read", why=error.text(words.lang))
            rows.append([file, *[""] * (len(_COLUMNS) - 2), note])
        width = len(_COLUMNS) - (not whole and not any(row[-1] for row in rows))
        header = [words(f"columns.{name}") for name in _COLUMNS[:width]]
        return header, [row[:width] for row in sorted(rows, key=lambda row: by_name(row[0]))]

    def _row(self, review: Review) -> list[str]:
        words, checked = self.words, review.audit.checked.total()
        counts = map(len, (review.mistakes, review.consequences, review.questions))
        return [
            review.source.file,
            *map(str, counts),
            words(f"roots.{review.root_choice}"),
            words("or").join(review.chosen_root),
            review.tree_word(review.changes_tree) if review.mistakes else "",
            str(checked),
            str(len(review.unchecked)),
            "" if checked else words("nothing checked"),
        ]


def csv_report(batch: Batch) -> str:
    header, rows = batch.table(whole=True)
    text = io.StringIO()
    cells = (map(inert_cell, row) for row in (header, *rows))
    csv.writer(text, lineterminator="\n").writerows(cells)
    return text.getvalue()
