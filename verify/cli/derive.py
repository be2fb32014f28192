"""`verify derive`."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

import click

from verify.api.derivations import FORMATS, Pruning, derive
from verify.cli.help import Command
from verify.cli.output import emit, language_option, output_option, progress
from verify.cli.rule_options import rule_options
from verify.cli.table_options import load_table, table_options
from verify.data.loader import load_cases, make_case
from verify.data.table import Nominal, Table
from verify.derivation.presentation import NOTATIONS
from verify.errors import InputError, unknown_name
from verify.exact import rational
from verify.trees.progress import reporting
from verify.trees.pruning.cost_complexity import Ties
from verify.wording import Message

_SUFFIXES = {f".{name}": name for name in FORMATS} | {".htm": "html", ".txt": "text", ".gv": "dot"}
_FILE_OPTIONS = (
    "missing",
    "names",
    "header",
    "skip",
    "separator",
    "decimal",
    "encoding",
    "weights",
    "counts",
)
"""Those of the table's options that a validation file is read with too."""


@click.command("derive", cls=Command)
@click.argument("data")
@click.option("--format", "form", type=click.Choice(FORMATS))
@language_option
@output_option
@click.option("--title", metavar="TEXT")
@click.option("--places", type=int, default=3)
@click.option("--notation", type=click.Choice(NOTATIONS), default="zhou")
@click.option("--base", metavar="N|e", default="2")
@click.option("--carry", is_flag=True)
@click.option("--closed-forms/--no-closed-forms", default=True)
@click.option("--tables-only", is_flag=True)
@click.option("--node", metavar="N|PATH")
@click.option("--depth", type=int)
@click.option("--full", is_flag=True)
@click.option("--validation", metavar="ROWS")
@click.option("--validation-file", metavar="FILE")
@click.option("--validation-share", metavar="SHARE")
@click.option("--seed", type=int)
@click.option("--prune", type=click.Choice(get_args(Pruning)))
@click.option("--prune-on-equal", is_flag=True)
@click.option("--tied-links", type=click.Choice(get_args(Ties)), default="together")
@click.option("--summed-risk", is_flag=True)
@click.option("--force", metavar="[PATH:]SPLIT", multiple=True)
@click.option("--chi-square", is_flag=True)
@click.option("--if-then", is_flag=True)
@click.option("--boost", metavar="ROUNDS", type=int)
@click.option(
    "--learning-rate",
    metavar="RATE",
    callback=lambda _, __, rate: 1 if rate is None else rational(rate),
)
@click.option("--boost-from", type=click.Choice(["zero", "mean"]), default="zero")
@click.option("--classify", metavar="A=X,B=Y", multiple=True)
@rule_options
@table_options
def command(
    data: str,
    form: str | None,
    lang: str,
    output: Path | None,
    base: str,
    validation: str | None,
    validation_file: str | None,
    validation_share: str | None,
    classify: tuple[str, ...],
    overrides: dict[str, Any],
    table_options: dict[str, Any],
    **settings: Any,
) -> None:
    if sum(given is not None for given in (validation, validation_file, validation_share)) > 1:
        raise InputError(Message("derive.one validation"))
    form = form or format_of(output)
    table = load_table(data, table_options, lang)
    held_out: object = None
    if validation is not None:
        held_out = _rows(validation, table)
    elif validation_file is not None:
        shared = {key: value for key, value in table_options.items() if key in _FILE_OPTIONS}
        held_out = load_cases(validation_file, table, **shared)
    elif validation_share is not None:
        held_out = rational(validation_share.rstrip("%")) / (100 if "%" in validation_share else 1)
    settings["base"] = int(base) if re.fullmatch("[0-9]{1,9}", base) else base
    settings["classify"] = _cells(classify, table) if classify else None
    with progress(Message("derive.growing").text(lang)) as report, reporting(report):
        derivation = derive(table, lang=lang, validation=held_out, **settings, **overrides)
    if classify:
        _warn_of_new_values(settings["classify"], table, lang)
    with progress(Message("derive.deriving").text(lang)) as report, reporting(report):
        text = derivation.render(form)
    emit(text, output)


def format_of(output: Path | None) -> str:
    suffix = output.suffix.lower() if output else ""
    if suffix in (".pdf", ".png", ".jpg", ".docx"):
        raise InputError(Message("derive.cannot write", suffix=suffix))
    return _SUFFIXES.get(suffix, "md")


def _warn_of_new_values(cells: dict[str, str], table: Table, lang: str) -> None:
    """A new row may hold a new value, but more often it is misspelt."""
    case = make_case(cells, table)
    for column in table.attributes:
        value = case.cells.get(column.name)
        if isinstance(column, Nominal) and value is not None and value not in column.values:
            warning = unknown_name(
                Message("derive.value of", name=column.name), value, column.values
            )
            click.echo(f"verify: {warning.text(lang)}", err=True)


def _rows(given: str, table: Table) -> list[str]:
    """Row ids; `11-13` is a range, unless a row is so named."""
    ids = set(map(table.row_id, range(len(table))))
    if given not in ids and (
        re.fullmatch(r"0?\.\d+|\d+%", given) or Path(given).suffix[1:].isalpha()
    ):
        raise InputError(Message("derive.takes row numbers"))
    rows: list[str] = []
    for item in filter(None, map(str.strip, re.split("[,，、]", given.strip("{} ")))):
        ends = re.fullmatch("([0-9]{1,9})-([0-9]{1,9})", item)
        if ends and item not in ids and 0 <= int(ends[2]) - int(ends[1]) < len(table):
            rows += map(str, range(int(ends[1]), int(ends[2]) + 1))
        else:
            rows += [item] if item in ids else item.split()
    if not rows:
        raise InputError(Message("derive.names no rows"))
    return rows


def _cells(given: Sequence[str], table: Table) -> dict[str, str]:
    """`a=x,b=y`. A comma parts cells only before an attribute's name, so values may hold one."""
    names = sorted((column.name for column in table.attributes), key=len, reverse=True)
    start = re.compile(rf"(?:^|[,，])\s*({'|'.join(map(re.escape, names))})\s*=")
    cells: dict[str, str] = {}
    for text in given:
        stray, *pieces = start.split(text)
        if stray or not pieces:
            if "=" in stray:
                raise unknown_name(
                    Message("derive.attribute"), stray.partition("=")[0].strip(), names
                )
            raise InputError(Message("derive.takes pairs", given=text))
        for name, value in zip(pieces[::2], map(str.strip, pieces[1::2]), strict=True):
            misspelt = re.search("[,，]([^,，=]+)=", value)
            if misspelt and value not in table.column(name).values:
                raise unknown_name(Message("derive.attribute"), misspelt[1].strip(), names)
            if cells.setdefault(name, value) != value:
                raise InputError(Message("derive.two values", name=name))
    return cells
