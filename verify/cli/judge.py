"""`verify judge`."""

from pathlib import Path
from typing import Any

import click

from verify.api.judgements import judge_given
from verify.cli.output import emit, output_option, progress
from verify.cli.rule_options import rule_options
from verify.cli.table_options import load_table, table_options
from verify.errors import InputError, VerifyError
from verify.oracle.importers import read_tree_file
from verify.reports.judging import judgement_json, judgement_markdown, judgement_text
from verify.trees.progress import reporting

_WRITERS = {"text": judgement_text, "md": judgement_markdown, "json": judgement_json}


@click.command("judge")
@click.argument("data")
@click.argument("tree")
@click.option("--format", "form", type=click.Choice(list(_WRITERS)), default="text")
@click.option("--strict", is_flag=True, help="Rounding and known harmless deviations fail too.")
@click.option("--pruned", is_flag=True, help="It was pruned by other means: leaves may be early.")
@click.option("--train", metavar="ROWS", help="The rows that it was grown from, as in 1,2,3,6.")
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
    output: Path | None,
    rules: str | None,
    overrides: dict[str, object],
    table_options: dict[str, Any],
) -> None:
    """Say whether TREE is one that the rules can grow from DATA. Any exact tie is accepted.

    TREE is a file (or - for standard input) of our JSON, nested dicts, or Weka's printed Id3 or
    J48. The output of Weka and of `verify derive` names its own rules; otherwise they are id3.
    """
    if data == tree == "-":
        raise InputError("standard input can hold the table or the tree, but not both")
    table = load_table(data, table_options)
    rows = None if train is None else train.replace(",", " ").split()
    given = read_tree_file(tree, table)
    with progress("Judging") as bar, reporting(bar):
        judgement = judge_given(
            given, table, rules, overrides, strict=strict, pruned=pruned, train=rows
        )
    emit(_WRITERS[form](judgement), output)
    if judgement.vacuous:
        raise VerifyError("none of the tree's choices could be judged")
    raise SystemExit(0 if judgement.ok else 1)
