"""`verify check`."""

import difflib
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from verify.api.checks import FORMATS, audit_file, render
from verify.checking.findings import Audit
from verify.checking.fixes import fix_post, split_lines
from verify.cli.output import emit, language_option, output_option, progress, replace_file
from verify.cli.table_options import load_table, table_options
from verify.data.table import Table
from verify.data.text import read_text
from verify.errors import InputError, VerifyError
from verify.reports.checking.terminal import terminal_report
from verify.reports.formulas import formula, plain
from verify.wording import Wording

_POSTS = (".md", ".markdown", ".mdx", ".rmd", ".qmd", ".txt", ".html", ".htm", ".tex", ".ipynb")


@click.command("check")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--data", metavar="DATA", help="The table to check against: a file or bundled name.")
@click.option(
    "--format",
    "form",
    type=click.Choice(list(FORMATS)),
    help="By default text, or what the suffix of -o says.",
)
@language_option
@output_option
@click.option("--diff", is_flag=True, help="Print the corrections that --fix would make.")
@click.option("--fix", is_flag=True, help="Correct the figures that are certain, in place.")
@click.option(
    "--save-claims",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write what was read from one post as a claims file.",
)
@click.option("--allow-empty", is_flag=True, help="Exit 0 where there is nothing to check.")
@table_options
def command(
    files: tuple[Path, ...],
    data: str | None,
    form: str | None,
    lang: str,
    output: Path | None,
    diff: bool,
    fix: bool,
    save_claims: Path | None,
    allow_empty: bool,
    table_options: dict[str, Any],
) -> None:
    """Find the wrong numbers in posts, claims files (.toml) or folders of them.

    --encoding is that of FILES. The other table options say how to read --data.
    """
    suffix = output.suffix[1:].lower() if output else ""
    form = form or (suffix if suffix in FORMATS else "text")
    encoding = table_options.pop("encoding", None)
    paths = list(dict.fromkeys(path for given in files for path in _files_in(given)))
    if table_options and data is None:
        raise click.UsageError(
            f"--{next(iter(table_options))} says how to read --data; give that too"
        )
    if save_claims and len(paths) != 1:
        raise click.UsageError("--save-claims takes one post at a time")
    if fix and (diff or Path("-") in paths):
        raise click.UsageError(
            "--fix changes files; it goes with neither --diff nor standard input"
        )
    for target in filter(None, (output, save_claims)):
        if target.exists() and any(path.exists() and target.samefile(path) for path in paths):
            raise InputError(f"{target} is being checked, so it will not be written over")
    table = None if data is None else load_table(data, table_options, lang)

    audits = list(_audits(paths, table, encoding, Wording(lang, "check") if fix else None))
    if save_claims and audits:
        from verify.checking.claims_file.writer import claims_text

        text = claims_text(audits[0], lambda expr: plain(formula(expr)))
        replace_file(save_claims, text.encode())
    if diff:
        _write_diffs(audits, output, Wording(lang, "check"))
    elif form == "text" and output is None and audits:
        emit(terminal_report(audits, lang, lambda text, colour: click.style(text, colour)), None)
    elif audits or form == "json":
        emit(render(audits, form, lang), output)

    empty = [audit.source.file for audit in audits if not audit.checked]
    named = len(empty) == len(audits) or any(Path(file) in files for file in empty)
    if len(audits) < len(paths):
        sys.exit(2)
    if any(audit.problems for audit in audits):
        sys.exit(1)
    if named and not allow_empty:
        where = ", ".join(empty[:5] or map(str, files))
        hint = "" if paths else "; in a folder, posts and files named *claims.toml are read"
        raise InputError(f"nothing could be checked in {where}{hint}")


def _files_in(given: Path) -> list[Path]:
    """In a folder, posts and files named *claims.toml, outside hidden folders."""
    if not given.is_dir():
        return [given]
    return [
        path
        for path in sorted(given.rglob("*"))
        if (path.suffix.lower() in _POSTS or path.name.endswith("claims.toml"))
        and not any(p.startswith(".") or p == "node_modules" for p in path.relative_to(given).parts)
        and path.is_file()
    ]


def _audits(
    paths: Sequence[Path], table: Table | None, encoding: str | None, fixing: Wording | None
) -> Iterator[Audit]:
    """A file that cannot be read is reported, and does not stop the others."""
    with progress("Checking") as advance:
        for done, path in enumerate(paths):
            advance(done, len(paths))
            try:
                audit = audit_file(path, table, encoding)
                if fixing and _fix(path, audit, encoding, fixing):
                    audit = audit_file(path, table, encoding)
                yield audit
            except (VerifyError, OSError) as error:
                click.echo(f"verify: {error}", err=True)


def _fix(path: Path, audit: Audit, encoding: str | None, words: Wording) -> bool:
    if audit.source.text is None or not audit.problems:
        return False
    fix, saved = fix_post(audit), read_text(path, encoding)
    if saved.text != audit.source.text:
        raise InputError(f"{path} changed while it was being checked, so it was not corrected")
    if fix.fixed:
        replace_file(path, saved.encode(fix.text))
    click.echo(f"{path}: {words('fixed', fixed=len(fix.fixed), left=len(fix.left))}", err=True)
    return bool(fix.fixed)


def _write_diffs(audits: Sequence[Audit], output: Path | None, words: Wording) -> None:
    lines: list[str] = []
    for audit in audits:
        if (text := audit.source.text) is not None and audit.problems:
            fix, file = fix_post(audit), audit.source.file
            lines += difflib.unified_diff(split_lines(text), split_lines(fix.text), file, file)
            summary = words("fixable", fixed=len(fix.fixed), left=len(fix.left))
            click.echo(f"{file}: {summary}", err=True)
    ending = "\n\\ No newline at end of file\n"
    if lines or output:
        emit("".join(line if line[-1] in "\r\n" else line + ending for line in lines), output)
