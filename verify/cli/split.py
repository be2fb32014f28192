"""`verify split`."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from verify.api.derivations import FORMATS
from verify.api.splits import split
from verify.cli.derive import format_of
from verify.cli.help import Command
from verify.cli.output import emit, language_option, output_option
from verify.derivation.presentation import NOTATIONS
from verify.errors import InputError, unknown_name
from verify.exact import Rational
from verify.trees.given_counts import read_count
from verify.wording import Message


# Unknown options are let through, so that -1,2 is refused as a count and -5=1,2 is a branch.
@click.command("split", cls=Command, context_settings={"ignore_unknown_options": True})
@click.argument("counts", nargs=-1, required=True)
@click.option("--classes", metavar="A,B,...")
@click.option("--attribute", metavar="NAME")
@click.option("--error", is_flag=True)
@click.option("--chi2", is_flag=True)
@click.option("--format", "form", type=click.Choice(FORMATS))
@language_option
@output_option
@click.option("--title")
@click.option("--places", type=int, default=3)
@click.option("--notation", type=click.Choice(NOTATIONS), default="zhou")
@click.option("--base", metavar="N|e", default="2")
@click.option("--carry", is_flag=True)
@click.option("--closed-forms/--no-closed-forms", default=False)
def command(
    counts: tuple[str, ...], form: str | None, output: Path | None, base: str, **settings: Any
) -> None:
    _refuse_options(counts)
    names, rows = zip(*(_branch(given, n) for n, given in enumerate(counts, 1)), strict=True)
    _check_lengths(counts, rows)
    settings["base"] = int(base) if re.fullmatch("[0-9]{1,9}", base) else base
    worked = split(rows, branches=names, **settings)
    emit(worked.render(form or (format_of(output) if output else "text")), output)


def _refuse_options(arguments: Sequence[str]) -> None:
    for given in arguments:
        if re.match("--?[A-Za-z]", given):
            flags = [flag for option in command.params for flag in option.opts if "--" in flag]
            raise unknown_name(Message("split.option"), given.partition("=")[0], flags)


def _branch(given: str, number: int) -> tuple[str, list[Rational]]:
    """`2,3` or `sunny=2,3`; the counts may stand as books print them, as in `[9+,5-]`."""
    name, _, listed = given.rpartition("=")
    cells = [cell.strip().rstrip("+-−") for cell in re.split("[,，、]", listed.strip("[]()（） "))]
    if not all(cells):
        raise InputError(Message("split.count missing", given=given))
    try:
        return name.strip() or str(number), list(map(read_count, cells))
    except InputError:
        raise InputError(Message("split.not counts", given=given[:60])) from None


def _check_lengths(arguments: Sequence[str], rows: Sequence[Sequence[Rational]]) -> None:
    for given, row in zip(arguments, rows, strict=True):
        if len(row) != len(rows[0]):
            sizes = {"n": len(row), "m": len(rows[0])}
            raise InputError(Message("split.ragged", given=given, first=arguments[0], **sizes))
    if len(rows[0]) == 1:
        raise InputError(Message("split.one count"))
