"""`verify check`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import click

from verify.api.checks import FORMATS, audit_file, fails, render
from verify.checking.findings import Audit
from verify.cli.corrections import correct_file, show_corrections, show_unconfirmed
from verify.cli.folders import check_inside, passed_over, posts_in
from verify.cli.help import Command
from verify.cli.output import OutputFile, emit, language, language_option, output_option, progress
from verify.cli.table_options import load_table, table_options
from verify.errors import InputError, VerifyError
from verify.files import check_outputs, write_files
from verify.reports.checking.marks import Unread
from verify.reports.formulas import formula, plain
from verify.wording import Message

_MOST_NAMED = 5


@click.command("check", cls=Command)
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--data", metavar="DATA")
@click.option("--format", "form", type=click.Choice(list(FORMATS)))
@language_option
@output_option
@click.option("-v", "--verbose", is_flag=True)
@click.option("--strict", is_flag=True)
@click.option("--diff", is_flag=True)
@click.option("--fix", is_flag=True)
@click.option("--save-claims", type=OutputFile())
@click.option("--allow-empty", is_flag=True)
@table_options
def command(
    files: tuple[Path, ...],
    data: str | None,
    form: str | None,
    lang: str,
    output: Path | None,
    verbose: bool,
    strict: bool,
    diff: bool,
    fix: bool,
    save_claims: Path | None,
    allow_empty: bool,
    table_options: dict[str, Any],
) -> None:
    suffix = output.suffix[1:].lower() if output else ""
    form = form or (suffix if suffix in FORMATS else "text")
    encoding = table_options.pop("encoding", None)
    paths = {path: given for given in files for path in posts_in(given)}
    if table_options and data is None:
        raise InputError(Message("checking.option needs data", option=next(iter(table_options))))
    if save_claims and len(paths) != 1:
        raise InputError(Message("checking.claims of one post"))
    if fix and (diff or Path("-") in paths):
        raise InputError(Message("checking.fix alone"))
    table = None if data is None else load_table(data, table_options, lang)
    audit_of = partial(audit_file, table=table, encoding=encoding)

    failures: dict[Path, VerifyError] = {}
    audits: dict[Path, Audit] = {}
    with progress(Message("checking.progress").text(lang)) as advance:
        for done, path in enumerate(paths):
            advance(done, len(paths))
            with _carrying_on(path, failures):
                if path not in files:
                    check_inside(path, paths[path])
                audits[path] = audit_of(path)
    # Every input is known by now, and nothing has been written.
    check_outputs()
    for path in audits if fix else ():
        with _carrying_on(path, failures):
            folder = paths[path] if paths[path].is_dir() else path.parent
            audits[path] = correct_file(path, audits[path], folder, encoding, audit_of)

    checked = list(audits.values())
    if save_claims and checked:
        _save_claims(checked[0], save_claims)
    on_screen = form == "text" and output is None
    if diff:
        show_corrections(checked, output)
    elif checked or form in ("json", "csv"):
        unread = [Unread(str(path), e) for path, e in failures.items() if path not in audits]
        unread += passed_over(files, checked, is_marking=table is not None)
        paint = click.style if on_screen else None
        report = render(checked, form, lang, unread=unread, verbose=verbose, paint=paint)
        # Without the mark, a spreadsheet takes names in UTF-8 for its own legacy encoding.
        is_marked = form == "csv" and output is not None and not report.isascii()
        emit("\ufeff" * is_marked + report, output)
    if fix:
        show_unconfirmed(checked, err=not on_screen)

    # A folder or a commit may hold PDFs, locked or vast, that nobody meant to have checked.
    meant = [path for path in files if not (allow_empty and path.is_file())]
    if any(path in meant or path.suffix.lower() != ".pdf" for path in failures):
        sys.exit(2)
    if any(fails(audit, strict) for audit in checked):
        sys.exit(1)
    empty = [path for path, audit in audits.items() if audit.is_empty]
    if not allow_empty and (len(empty) == len(audits) or any(path in files for path in empty)):
        where = ", ".join(map(str, empty[:_MOST_NAMED] or files))
        key = "checking.nothing checked" if paths else "checking.no posts"
        raise InputError(Message(key, where=where))


@contextmanager
def _carrying_on(path: Path, failures: dict[Path, VerifyError]) -> Iterator[None]:
    """A file that cannot be read or corrected is reported, and does not stop the others."""
    try:
        yield
    except VerifyError as error:
        failures[path] = error
        click.echo(f"verify: {error.text(language())}", err=True)


def _save_claims(audit: Audit, path: Path) -> None:
    from verify.checking.claims_file.writer import claims_text

    write_files({path: claims_text(audit, lambda expr: plain(formula(expr))).encode()})
