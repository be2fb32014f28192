"""`verify conform`."""

import json
from math import isnan
from pathlib import Path

import click

from verify.cli.output import emit, output_option, progress
from verify.cli.rule_options import rule_options
from verify.errors import InputError, VerifyError
from verify.oracle.conform.examples import Kinds, TableSpec
from verify.oracle.conform.protocol import Program
from verify.oracle.conform.search import Plan, search
from verify.oracle.conform.vectors import vectors
from verify.reports.judging.runs import outcome_json, outcome_text
from verify.trees.rules import rule_set

MAX_TIMEOUT = 86_400


@click.command("conform", context_settings={"allow_interspersed_args": False})
@click.argument("program", nargs=-1, metavar="-- COMMAND...", type=click.UNPROCESSED)
@click.option("--tables", default=500, show_default=True, help="How many tables to try.")
@click.option("--seed", default=0, show_default=True, help="Another seed gives other tables.")
@click.option(
    "--kinds",
    type=click.Choice(["nominal", "continuous", "both"]),
    help="The attributes in the tables; by default all that the rules take.",
)
@click.option("--gaps/--no-gaps", default=None, help="Tables with missing values.")
@click.option("--weights/--no-weights", default=None, help="Tables with weighted rows.")
@click.option(
    "--max-rows",
    type=int,
    help="The size of the largest tables; by default 24, or more if the rules' limits need it.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, MAX_TIMEOUT, min_open=True),
    default=10,
    show_default=True,
    help="Seconds to wait for one answer.",
)
@click.option("--strict", is_flag=True, help="Rounding and known harmless deviations fail too.")
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text")
@click.option("--export", is_flag=True, help="Run nothing; write test vectors as JSON Lines.")
@output_option
@rule_options
def command(
    program: tuple[str, ...],
    tables: int,
    seed: int,
    kinds: Kinds | None,
    gaps: bool | None,
    weights: bool | None,
    max_rows: int | None,
    timeout: float,
    strict: bool,
    form: str,
    export: bool,
    output: Path | None,
    rules: str | None,
    overrides: dict[str, object],
) -> None:
    """Give COMMAND generated tables, judge its trees, and shrink the first failure.

    COMMAND reads one table a line as JSON: {"attributes", "rows", "labels", "weights", ...}.
    For each it prints one line, the tree in the JSON form that `verify derive` prints.
    """
    if export == bool(program):
        raise InputError("give a command after --, or --export for test vectors, but not both")
    if isnan(timeout):
        raise InputError("--timeout must be a number of seconds")
    chosen = rule_set(rules or "id3", **overrides)
    spec = TableSpec.of(chosen, kinds, gaps, weights, max_rows)
    plan = Plan(rules or "id3", overrides, spec, tables, seed, strict)
    if export:
        emit("\n".join(json.dumps(vector) for vector in vectors(plan)), output)
        return
    learner = Program(program, chosen, timeout)
    try:
        with progress("Tables") as bar:
            outcome = search(learner, plan, bar)
    finally:
        learner.forget()
    emit(outcome_json(outcome) if form == "json" else outcome_text(outcome), output)
    if outcome.vacuous:
        raise VerifyError("no split was judged")
    raise SystemExit(1 if outcome.failure else 0)
