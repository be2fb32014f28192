"""The comment or flag with which an author can settle what the checker only supposes."""

from pathlib import PurePath

from verify.checking.claims import Source
from verify.wording import Message

_COMMENTS = {".tex": "% verify: {}", ".txt": "[verify: {}]", "": "[verify: {}]"}


def comment(source: Source, words: str) -> str:
    """In the form that stays out of sight in this kind of file."""
    return _COMMENTS.get(PurePath(source.file).suffix.lower(), "<!-- verify: {} -->").format(words)


def asking_for_table(source: Source, edits: int) -> Message:
    names = list(dict.fromkeys(u.table.name for u in source.tables if u.origin == "recognised"))
    if len({use.table.name for use in source.tables}) == 1:
        return Message("checking.confirm table", n=edits, name=names[0])
    return Message("checking.confirm tables", n=edits, comment=comment(source, f"table={names[0]}"))
