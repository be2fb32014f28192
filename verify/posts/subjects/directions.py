"""What the author's comments ask: to ignore a figure, or to use a table and a node."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path as File

from verify.checking.claims import Path, TableUse
from verify.data.loader import load_named
from verify.errors import InputError, unknown_name
from verify.posts.formats.comments import Comment
from verify.posts.formats.document import Document
from verify.posts.subjects.tables.candidates import Candidate
from verify.wording import Message

_WORD = re.compile(r"""(\w+) *= *(?:"([^"]*)"|'([^']*)'|(\S+))|(\S+)""")
_KEYS = ("ignore", "off", "on", "table", "node")


@dataclass(frozen=True)
class Direction:
    """What holds from one comment to the next."""

    is_off: bool = False
    has_no_table: bool = False
    table: Candidate | None = None
    node: Path | None = None


class Directions:
    def __init__(self, document: Document, candidates: list[Candidate], folder: File) -> None:
        """A table that a comment names is added to `candidates`."""
        self._candidates, self._folder = candidates, folder
        self._ignored: list[range] = []
        self._starts, self._directions = [-1], [Direction()]
        for comment in document.comments:
            try:
                self._directions.append(self._read(comment, self._directions[-1]))
            except InputError as error:
                line = document.origin.locate(comment.at).line
                raise InputError(Message("post.comment", line=line, error=error.args[0])) from None
            self._starts.append(comment.covers.start)

    def at(self, offset: int) -> Direction:
        return self._directions[bisect_right(self._starts, offset) - 1]

    def silences(self, first: int, last: int) -> bool:
        index = bisect_right(self._ignored, last, key=lambda covered: covered.start)
        return self.at(first).is_off or any(
            first < r.stop for r in self._ignored[index - 1 : index]
        )

    def _read(self, comment: Comment, direction: Direction) -> Direction:
        for key, *values, bare in _WORD.findall(comment.words):
            value = "".join(values)
            if bare.rstrip(",:;") == "ignore":
                self._ignored.append(comment.covers)
                break  # The rest is the author's reason.
            if bare in ("off", "on"):
                return replace(direction, is_off=bare == "off")
            if key == "table":
                table = None if value in ("auto", "none") else self._table(value, comment.at)
                direction = Direction(direction.is_off, value == "none", table)
            elif key == "node":
                table = direction.table or self._table("above", comment.at)
                node = None if value == "auto" else _node(value, table)
                direction = replace(direction, table=table, node=node)
            else:
                raise unknown_name(Message("post.word"), key or bare, _KEYS)
        return direction

    def _table(self, name: str, at: int) -> Candidate:
        whole = [candidate for candidate in self._candidates if candidate.training is None]
        given = [candidate for candidate in whole if candidate.use.origin == "given"]
        if given and not given[0].is_directed:
            return given[0]
        if name == "above":
            return _last_printed(whole, at)
        found = next((c for c in whole if c.table.name == name), None)
        if found is None:
            found = Candidate(TableUse(load_named(name, self._folder), "given"), is_directed=True)
            self._candidates.append(found)
        return found


def _last_printed(candidates: Sequence[Candidate], at: int) -> Candidate:
    shown = {grid.at: c for c in candidates for grid in c.shown_by if grid.at < at}
    if not shown:
        raise InputError(Message("post.no table above"))
    return shown[max(shown)]


def _node(text: str, candidate: Candidate) -> Path:
    if text == "root":
        return ()
    found = candidate.lexicon.find(text.replace("<=", "≤").replace(">=", "≥"))
    if (
        found.attributes
        or re.search(r"\w", found.rest)
        or not found.branches
        or not all(branch.options for branch in found.branches)
    ):
        raise InputError(Message("post.no node", text=text, table=candidate.table.name))
    return tuple(branch.options[0] for branch in found.branches)
