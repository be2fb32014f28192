"""`verify datasets`."""

from pathlib import Path
from typing import Any

import click

from verify.cli.help import Command
from verify.cli.output import emit, language_option, output_option
from verify.cli.table_options import load_table, table_options
from verify.data.loader import load
from verify.data.writers import to_arff, to_csv
from verify.reports.reading import describe_reading, list_datasets


@click.command("datasets", cls=Command)
@click.argument("name", required=False)
@click.option(
    "--format",
    "form",
    type=click.Choice(["csv", "arff", "text"]),
    default="csv",
)
@language_option
@output_option
@table_options
def command(
    name: str | None, form: str, lang: str, output: Path | None, table_options: dict[str, Any]
) -> None:
    if name is None:
        emit(list_datasets(lang), output)
    elif form == "text":
        emit("\n".join(describe_reading(load(name, **table_options), lang)), output)
    else:
        table = load_table(name, table_options, lang)
        emit(to_arff(table) if form == "arff" else to_csv(table), output)
