"""`verify.check`."""

import os
from collections.abc import Sequence
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

from verify.api.tables import load
from verify.checking.checker import check_source
from verify.checking.findings import Audit
from verify.data.table import Table
from verify.errors import unknown_name
from verify.reports.checking.records import ReportedFinding, finding_records
from verify.wording import LANGUAGES, Message

__all__ = ["FORMATS", "Report", "ReportedFinding", "audit_file", "check", "render"]

FORMATS = {
    "text": ("terminal", "terminal_report"),
    "md": ("markdown", "markdown_report"),
    "html": ("page", "html_report"),
    "json": ("records", "json_report"),
    "github": ("records", "github_report"),
}


class Report:
    """What was found in one post or claims file."""

    def __init__(self, audit: Audit) -> None:
        self._audit = audit

    @cached_property
    def findings(self) -> tuple[ReportedFinding, ...]:
        """One for each figure or statement met, the unchecked ones too."""
        return finding_records([self._audit], "en")

    @property
    def ok(self) -> bool:
        """Something was checked, and none of it is wrong."""
        return bool(self._audit.checked) and not self._audit.problems

    def render(self, format: str = "text", lang: str = "en") -> str:
        """As `verify check --format` prints it: text, md, html, json or github."""
        return render([self._audit], format, lang)

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        wrong = sum(finding.wrong for finding in self._audit.findings)
        return f"<Report on {self._audit.source.file}: {wrong} of {len(self.findings)} wrong>"

    def _repr_markdown_(self) -> str:
        return self.render("md")


def check(file: str | os.PathLike[str], data: Any = None, *, encoding: str | None = None) -> Report:
    """Check a claims file (`.toml`) or a post (anything else).

    `data` is the table to check against, as for `load`. Without it, a post's table is looked for.
    """
    return Report(audit_file(Path(file), None if data is None else load(data), encoding))


def audit_file(path: Path, table: Table | None = None, encoding: str | None = None) -> Audit:
    # Each reader is slow to import, and a run seldom needs both.
    if path.suffix.lower() == ".toml":
        from verify.checking.claims_file.reader import read_claims

        return check_source(read_claims(path, data=table, encoding=encoding))
    from verify.posts.reading import read_post

    return check_source(read_post(path, data=table, encoding=encoding))


def render(audits: Sequence[Audit], format: str, lang: str) -> str:
    if format not in FORMATS:
        raise unknown_name(Message("checking.format"), format, FORMATS)
    if lang not in LANGUAGES:
        raise unknown_name(Message("checking.language"), lang, LANGUAGES)
    module, function = FORMATS[format]
    return str(getattr(import_module(f"verify.reports.checking.{module}"), function)(audits, lang))
