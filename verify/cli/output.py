"""Where results and progress go."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from typing import Any

import click

from verify.files import declare_output, write_files
from verify.wording import LANGUAGES, Message


class OutputFile(click.Path):
    """The type of every option that names a file to write."""

    def __init__(self) -> None:
        super().__init__(dir_okay=False, readable=False, path_type=Path)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        path = Path(str(super().convert(value, param, ctx)))
        declare_output(path)
        return path


def language_in(words: Sequence[str]) -> str:
    """Found before the words are parsed, since help and errors may come first."""
    line = " ".join(takewhile(lambda word: word != "--", words))
    return str(["en", *re.findall(rf"(?:^| )--lang[ =]({'|'.join(LANGUAGES)})\b", line)][-1])


def language() -> str:
    """What the running command's --lang says."""
    return str(click.get_current_context().meta.get("lang", "en"))


output_option = click.option("-o", "--output", type=OutputFile())
language_option = click.option("--lang", type=click.Choice(LANGUAGES), default=language)


def emit(text: str, output: Path | None) -> None:
    text = text if text.endswith("\n") else text + "\n"
    if output is None:
        click.echo(text, nl=False)
    else:
        write_files({output: text.encode()})


@contextmanager
def progress(title: Message | str) -> Iterator[Callable[[int, int], None]]:
    """A function of (done, total) that draws a bar on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    said = title.text(language()) if isinstance(title, Message) else title
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(said, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
