"""`verify.check`."""

import os
from collections.abc import Sequence
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

from verify.api.tables import table_of
from verify.checking.checker import check_source
from verify.checking.findings import Audit
from verify.data.table import Table
from verify.errors import unknown_name
from verify.reports.checking.marks import Batch, Unread
from verify.reports.checking.records import ReportedFinding, finding_records
from verify.reports.checking.review import Review
from verify.reports.checking.terminal import Paint, terminal_report
from verify.wording import LANGUAGES, Message

__all__ = ["FORMATS", "Report", "ReportedFinding", "audit_file", "check", "fails", "render"]

_WRITERS = {
    "md": ("markdown", "markdown_report"),
    "html": ("page", "html_report"),
    "json": ("records", "json_report"),
    "github": ("annotations", "github_report"),
    "csv": ("marks", "csv_report"),
}
FORMATS = ("text", *_WRITERS)


class Report:
    """What was found in one post or claims file."""

    def __init__(self, audit: Audit, strict: bool = False) -> None:
        self._audit, self._strict = audit, strict

    @cached_property
    def findings(self) -> tuple[ReportedFinding, ...]:
        """One for each figure or statement met, the unchecked ones too."""
        return tuple(finding_records(Review(self._audit, "en")))

    @property
    def questions(self) -> tuple[ReportedFinding, ...]:
        """The findings that look wrong, but only on an assumption."""
        return tuple(finding for finding in self.findings if finding.suspect)

    @property
    def ok(self) -> bool:
        """Something was checked, and none of it is wrong; nor, if strict, questioned."""
        return not (self._audit.is_empty or fails(self._audit, self._strict))

    def render(self, format: str = "text", lang: str = "en", *, verbose: bool = False) -> str:
        """As `verify check --format` prints it: text, md, html, json, github or csv."""
        return render([self._audit], format, lang, verbose=verbose)

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        return f"<Report on {self._audit.source.file}: {Review(self._audit, 'en').outcome()}>"

    def _repr_markdown_(self) -> str:
        return self.render("md")


def check(
    file: str | os.PathLike[str],
    data: Any = None,
    *,
    encoding: str | None = None,
    strict: bool = False,
) -> Report:
    """Check a claims file (`.toml`) or a post (anything else).

    data: the table to check against: what `load` takes, or `(X, y)`. Without it, a post's table
        is looked for.
    strict: a question makes `ok` false too.
    """
    table = None if data is None else table_of(data)
    return Report(audit_file(Path(file), table, encoding), strict)


def fails(audit: Audit, strict: bool) -> bool:
    return bool(audit.problems) or (strict and any(f.is_question for f in audit.findings))


def audit_file(path: Path, table: Table | None = None, encoding: str | None = None) -> Audit:
    # Each reader is slow to import, and a run seldom needs both.
    if path.suffix.lower() == ".toml":
        from verify.checking.claims_file.reader import read_claims

        return check_source(read_claims(path, data=table, encoding=encoding))
    from verify.posts.reader import read_post

    return check_source(read_post(path, data=table, encoding=encoding))


def render(
    audits: Sequence[Audit],
    format: str,
    lang: str,
    *,
    unread: Sequence[Unread] = (),
    verbose: bool = False,
    paint: Paint | None = None,
) -> str:
    if format not in FORMATS:
        raise unknown_name(Message("checking.format"), format, FORMATS)
    if lang not in LANGUAGES:
        raise unknown_name(Message("checking.language"), lang, LANGUAGES)
    batch = Batch(audits, lang, unread)
    if format == "text":
        return terminal_report(batch, verbose, paint)
    module, function = _WRITERS[format]
    return str(getattr(import_module(f"verify.reports.checking.{module}"), function)(batch))
