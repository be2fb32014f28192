"""`verify exercise`."""

from pathlib import Path
from typing import Any

import click

from verify.api.derivations import DOCUMENTS
from verify.api.exercises import exercise
from verify.cli.help import Command
from verify.cli.output import language_option
from verify.cli.rule_options import rule_options
from verify.cli.table_options import load_table, table_options
from verify.derivation.exercises.topics import TOPICS
from verify.derivation.presentation import NOTATIONS
from verify.errors import InputError
from verify.reports.escaping import one_line
from verify.wording import Message, Wording


@click.command("exercise", cls=Command)
@click.option("--out", required=True, metavar="DIR", type=click.Path(path_type=Path))
@click.option("--seed", type=int, default=0)
@click.option("--data", metavar="DATA")
@click.option("--rows", type=int)
@click.option("--attributes", type=int)
@click.option("--depth", type=int)
@click.option("--numeric", type=int)
@click.option("--classes", type=int)
@click.option("--topic", metavar="|".join(TOPICS))
@click.option("--allow-ties", is_flag=True)
@click.option("--variants", type=int)
@click.option("--format", "formats", type=click.Choice(list(DOCUMENTS)), multiple=True)
@click.option("--overwrite", is_flag=True)
@language_option
@click.option("--title")
@click.option("--places", type=int, default=3)
@click.option("--notation", type=click.Choice(NOTATIONS), default="zhou")
@rule_options
@table_options
def command(
    out: Path,
    data: str | None,
    variants: int | None,
    formats: tuple[str, ...],
    overwrite: bool,
    lang: str,
    rules: str | None,
    overrides: dict[str, Any],
    table_options: dict[str, Any],
    **settings: Any,
) -> None:
    if data is None and table_options:
        raise InputError(Message("exercise.needs data", name=next(iter(table_options))))
    table = None if data is None else load_table(data, table_options, lang)
    first = exercise(table, rules or "id3", lang=lang, **settings, **overrides)
    words = Wording(lang, "exercise")
    for folder, made in first.save(out, formats, variants=variants, overwrite=overwrite).items():
        root, rows = made.tree.root, len(made.table)
        splits = sum(bool(node.children) for node in root.walk())
        said = words("wrote", folder=folder, rows=rows, splits=splits, root=root.test.column.name)
        click.echo(one_line(said))
        for note in made.notes:
            click.echo(f"  {one_line(note)}")
