"""`verify check --fix` and `--diff`."""

import difflib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import click

from verify.checking.findings import Audit
from verify.checking.fixes import Fix, fix_post, split_lines
from verify.cli.output import emit, language
from verify.data.text import read_text
from verify.errors import InputError
from verify.files import rewrite_file
from verify.reports.checking.advice import asking_for_table
from verify.reports.escaping import one_line
from verify.wording import Message

_NO_NEWLINE = "\n\\ No newline at end of file\n"


def correct_file(
    path: Path, audit: Audit, folder: Path, encoding: str | None, audit_of: Callable[[Path], Audit]
) -> Audit:
    """Make the corrections that are certain, and give the audit of what is left."""
    if not _is_correctable(audit):
        _tell_of_pdf(audit)
        return audit
    saved = read_text(path, encoding)
    if saved.text != audit.source.text:
        audit = audit_of(path)  # It may have been corrected under another name.
    if saved.text != audit.source.text:
        raise InputError(Message("checking.changed meanwhile", file=path))
    fix = fix_post(audit)
    if not fix.fixed:
        if not fix.unconfirmed:
            _tell(audit, Message("checking.none to fix"))
        return audit
    rewrite_file(path, saved.encode(fix.text), within=folder)
    _tell(audit, Message("checking.fixed", n=len(fix.fixed)))
    return audit_of(path)


def show_corrections(audits: Sequence[Audit], output: Path | None) -> None:
    fixes = list(_fixes(audits))
    for audit in audits:
        _tell_of_pdf(audit)
    diff = "".join(_diff(audit, fix) for audit, fix in fixes)
    if diff or output:
        emit(diff, output)
    for audit, fix in fixes:
        shown, left = len(fix.fixed) + len(fix.unconfirmed), len(fix.left) - len(fix.unconfirmed)
        _tell(audit, Message("checking.fixable", n=shown, left=left))
        if fix.unconfirmed:
            _tell(audit, asking_for_table(audit.source, len(fix.unconfirmed)))


def show_unconfirmed(audits: Sequence[Audit], err: bool) -> None:
    """After `--fix`: the edits that wait for the table to be named."""
    for audit, fix in _fixes(audits):
        if fix.unconfirmed:
            click.echo("\n" + _diff(audit, fix), nl=False, err=err)
            _tell(audit, asking_for_table(audit.source, len(fix.unconfirmed)))


def _fixes(audits: Sequence[Audit]) -> Iterator[tuple[Audit, Fix]]:
    return ((audit, fix_post(audit)) for audit in audits if _is_correctable(audit))


def _is_correctable(audit: Audit) -> bool:
    return bool(audit.problems) and audit.source.text is not None and not audit.source.pages


def _tell_of_pdf(audit: Audit) -> None:
    if audit.problems and audit.source.pages:
        _tell(audit, Message("checking.pdf stays"))


def _diff(audit: Audit, fix: Fix) -> str:
    file, before = audit.source.file, split_lines(audit.source.text or "")
    lines = difflib.unified_diff(before, split_lines(fix.proposed), file, file)
    return "".join(line if line[-1] in "\r\n" else line + _NO_NEWLINE for line in lines)


def _tell(audit: Audit, message: Message) -> None:
    click.echo(one_line(f"{audit.source.file}: {message.text(language())}"), err=True)
