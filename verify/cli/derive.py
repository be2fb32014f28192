"""`verify derive`."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from verify.api.derivations import FORMATS, derive
from verify.cli.output import emit, language_option, output_option, progress
from verify.cli.rule_options import rule_options
from verify.cli.table_options import load_table, table_options
from verify.data.loader import load_cases, make_case
from verify.data.table import Nominal, Table
from verify.derivation.presentation import MAX_PLACES, NOTATIONS
from verify.errors import InputError, unknown_name
from verify.exact import rational
from verify.trees.progress import reporting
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
)
"""Those of the table's options that a validation file is read with too."""


@click.command("derive")
@click.argument("data")
@click.option(
    "--format",
    "form",
    type=click.Choice(FORMATS),
    help="The last three give the tree alone. By default md, or what -o's suffix says.",
)
@language_option
@output_option
@click.option(
    "--places", type=int, default=3, help=f"Decimal places, 1 to {MAX_PLACES}; 3 by default."
)
@click.option(
    "--notation",
    type=click.Choice(NOTATIONS),
    default="zhou",
    help="Whose symbols; zhou by default.",
)
@click.option("--base", metavar="N|e", default="2", help="The base of logarithms; 2 by default.")
@click.option("--carry", is_flag=True, help="Carry rounded terms forward, as the books do.")
@click.option("--tables-only", is_flag=True, help="Give the results without the working.")
@click.option("--node", metavar="N|PATH", help="One node: its number, or as outlook=sunny.")
@click.option("--depth", type=int, help="Nodes down to this depth; the root has depth 0.")
@click.option("--full", is_flag=True, help="Leave nothing out, however long it gets.")
@click.option("--validation", metavar="ROWS", help="Hold out these rows, such as 4,5,8,11-13.")
@click.option("--validation-file", metavar="FILE", help="Validate on the rows of another table.")
@click.option("--validation-share", metavar="SHARE", help="Hold out a share, such as 0.3 or 30%.")
@click.option("--seed", type=int, help="Picks the rows of that share; 0 by default.")
@click.option("--prune", type=click.Choice(["pre", "post"]), help="Prune on the validation rows.")
@click.option("--prune-on-equal", is_flag=True, help="Also change the tree at equal accuracy.")
@click.option(
    "--classify",
    metavar="A=X,B=Y",
    multiple=True,
    help="Follow a new row down the tree. Attributes left out are missing.",
)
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
    """Grow a tree on DATA, a file or a bundled table, and show the working."""
    if sum(given is not None for given in (validation, validation_file, validation_share)) > 1:
        raise InputError(Message("derive.one validation"))
    form = form or _format_of(output)
    for source in filter(None, (data, validation_file)):
        if output and output.exists() and Path(source).exists() and output.samefile(source):
            raise InputError(Message("derive.would overwrite", source=source))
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


def _format_of(output: Path | None) -> str:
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
