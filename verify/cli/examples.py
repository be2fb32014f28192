"""`verify examples`."""

from pathlib import Path

import click

import verify
from verify.api.checks import audit_file, render
from verify.cli.help import Command
from verify.cli.output import emit, language_option
from verify.errors import InputError
from verify.files import former_content, read_bytes, write_files
from verify.reports.checking.index import index_report
from verify.reports.checking.review import Review
from verify.wording import LANGUAGES, Message

_MODELS = (".toml", ".csv")
"""Users edit these copies."""


def bundled_examples() -> Path:
    """Inside the package once it is installed; beside it in a checkout."""
    package = Path(verify.__file__).parent
    installed = package / "worked_examples"
    return installed if installed.is_dir() else package.parent / "worked_examples"


@click.command("examples", cls=Command)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="verify-examples",
)
@language_option
def command(out: Path, lang: str) -> None:
    _refuse_other_readme(out / "README.md")
    home = bundled_examples()
    audits = {path.parent.name: audit_file(path) for path in sorted(home.glob("*/claims.toml"))}
    pages, files = {}, {}
    # The claims go with their reports, as models for the user's own.
    for path in sorted(home.glob("*/*")):
        relative = path.relative_to(home).as_posix()
        if path.is_file() and path.name != "report.md":
            content, copy = read_bytes(path), out / relative
            if path.suffix in _MODELS and former_content(copy) not in (None, content):
                emit(Message("command.kept", file=copy).text(lang), None)
            elif not (copy.exists() and copy.samefile(path)):
                files[copy] = content
            if path.suffix == ".md" and (path.name == "README.md" or path.parent.name in audits):
                pages[relative] = content.decode().partition("\n")[0].lstrip("# ")
    for name, audit in audits.items():
        files[out / name / "report.md"] = render([audit], "md", lang).encode()
    files[out / "README.md"] = index_report(audits, pages, lang).encode()
    write_files(files)
    for name, audit in audits.items():
        emit(f"{name:<16}{Review(audit, lang).outcome()}", None)
    emit(Message("check.index.written", path=out / "README.md").text(lang), None)


def _refuse_other_readme(path: Path) -> None:
    """`--out .` must not cost a project its own."""
    titles = tuple(f"# {Message('check.index.title').text(lang)}".encode() for lang in LANGUAGES)
    if (former := former_content(path)) and former.splitlines()[0] not in titles:
        raise InputError(Message("command.other readme", file=path))
