"""What `verify check` reads in a folder, and what it owns up to passing over."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from verify.checking.findings import Audit
from verify.errors import InputError
from verify.files import named_file
from verify.reports.checking.marks import Unread, by_name
from verify.wording import Message

POSTS = (
    *(".md", ".markdown", ".mdx", ".rmd", ".qmd", ".txt"),
    *(".html", ".htm", ".tex", ".ipynb", ".pdf"),
)
_DOCUMENTS = (".doc", ".docx", ".odt", ".rtf", ".pages", ".wps")
_HANDED_IN = (".jpg", ".jpeg", ".png", ".heic", ".zip", ".rar", ".7z")
"""Photographs of answers on paper, and archives."""


def posts_in(given: Path) -> list[Path]:
    if not given.is_dir():
        return [given]
    return [
        path
        for path in _visible_files(given)
        if path.suffix.lower() in POSTS or path.name.lower().endswith("claims.toml")
    ]


def passed_over(given: Iterable[Path], read: Sequence[Audit], is_marking: bool) -> Iterator[Unread]:
    """No student may vanish from the marks. A picture that a text names is only part of that."""
    texts = "\n".join(audit.source.text or "" for audit in read)
    for path in dict.fromkeys(path for folder in given for path in _visible_files(folder)):
        suffix = path.suffix.lower()
        if suffix in _DOCUMENTS:
            yield Unread(str(path), InputError(Message("checking.other format", suffix=suffix)))
        elif suffix in _HANDED_IN and is_marking and path.name not in texts:
            yield Unread(str(path), InputError(Message("checking.no text", suffix=suffix)))


def check_inside(path: Path, folder: Path) -> None:
    """A report prints what a post holds, so a link found in a folder may not lead just anywhere."""
    try:
        named_file(str(path.relative_to(folder)), folder)
    except InputError:
        raise InputError(Message("checking.link leads out", file=path, folder=folder)) from None


def _visible_files(folder: Path) -> Iterator[Path]:
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "." and name != "node_modules"]
        found += [Path(parent, name) for name in names if name[0] != "."]
    return filter(Path.is_file, sorted(found, key=by_name))
