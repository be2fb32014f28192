"""`verify judge`."""

from pathlib import Path
from typing import Any

import click

from verify.cli.help import Command
from verify.cli.output import emit, language_option, output_option, progress
from verify.cli.rule_options import rule_options
from verify.cli.table_options import load_table, table_options
from verify.errors import InputError, VerifyError
from verify.files import check_outputs, declare_input
from verify.oracle.registry import judge_model
from verify.oracle.request import Request
from verify.reports.judging import WRITERS, Voice
from verify.trees.progress import reporting
from verify.wording import Message


@click.command("judge", cls=Command)
@click.argument("data")
@click.argument("tree")
@click.option("--format", "form", type=click.Choice(list(WRITERS)), default="text")
@click.option("--strict", is_flag=True)
@click.option("--pruned", is_flag=True)
@click.option("--train", metavar="ROWS")
@click.option("--params", metavar="SETTINGS")
@language_option
@output_option
@rule_options
@table_options
def command(
    data: str,
    tree: str,
    form: str,
    strict: bool,
    pruned: bool,
    train: str | None,
    params: str | None,
    lang: str,
    output: Path | None,
    rules: str | None,
    overrides: dict[str, object],
    table_options: dict[str, Any],
) -> None:
    if data == tree == "-":
        raise InputError(Message("judge.input twice"))
    declare_input(tree)
    if params is not None:
        declare_input(params)
        overrides = overrides | {"params": params}
    check_outputs()
    rows = None if train is None else train.replace(",", " ").split()
    request = Request(load_table(data, table_options, lang), rules, overrides, strict, pruned, rows)
    with progress(Message("judge.progress").text(lang)) as bar, reporting(bar):
        judgement = judge_model(Path(tree), request)
    emit(WRITERS[form](judgement, Voice(lang)), output)
    if judgement.vacuous:
        raise VerifyError(Message("judge.nothing judged"))
    raise SystemExit(0 if judgement.ok else 1)
