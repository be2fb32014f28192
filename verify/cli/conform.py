"""`verify conform`."""

import json
from math import isnan
from pathlib import Path
from shutil import which
from typing import Any

import click

from verify.cli.help import Command
from verify.cli.output import emit, language_option, output_option, progress
from verify.cli.rule_options import rule_options
from verify.errors import InputError, VerifyError
from verify.files import check_outputs, declare_input
from verify.oracle.conform.examples import TableSpec
from verify.oracle.conform.protocol import Program
from verify.oracle.conform.search import Plan, search
from verify.oracle.conform.vectors import vectors
from verify.reports.judging import Voice
from verify.reports.judging.runs import outcome_json, outcome_text
from verify.trees.rules import rule_set
from verify.wording import Message

MAX_TIMEOUT = 86_400


@click.command("conform", cls=Command, context_settings={"allow_interspersed_args": False})
@click.argument("program", nargs=-1, metavar="-- COMMAND...", type=click.UNPROCESSED)
@click.option("--tables", default=500)
@click.option("--seed", default=0)
@click.option("--kinds", type=click.Choice(["nominal", "continuous", "both"]))
@click.option("--gaps/--no-gaps", default=None)
@click.option("--weights/--no-weights", default=None)
@click.option("--extremes/--no-extremes", default=True)
@click.option("--classes", type=int)
@click.option("--max-rows", type=int)
@click.option("--predict/--no-predict", default=True)
@click.option("--unseen/--no-unseen", default=True)
@click.option("--timeout", type=click.FloatRange(0, MAX_TIMEOUT, min_open=True), default=10)
@click.option("--strict", is_flag=True)
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text")
@click.option("--export", is_flag=True)
@language_option
@output_option
@rule_options
def command(
    program: tuple[str, ...],
    tables: int,
    seed: int,
    predict: bool,
    unseen: bool,
    timeout: float,
    strict: bool,
    form: str,
    export: bool,
    lang: str,
    output: Path | None,
    rules: str | None,
    overrides: dict[str, object],
    **table_options: Any,
) -> None:
    if export == bool(program):
        raise InputError(Message("conform.command or export"))
    if isnan(timeout):
        raise InputError(Message("conform.timeout"))
    chosen = rule_set(rules or "id3", **overrides)
    spec = TableSpec.of(chosen, **table_options)
    plan = Plan(rules or "id3", overrides, spec, tables, seed, strict, predict, unseen)
    if export:
        emit("\n".join(json.dumps(vector) for vector in vectors(plan)), output)
        return
    for word in (which(program[0]) or "", *program, *" ".join(program).split()):
        declare_input(word)
        declare_input(word.partition("=")[2])
    check_outputs()
    learner = Program(program, chosen, timeout, predict)
    try:
        with progress(Message("conform.progress").text(lang)) as bar:
            outcome = search(learner, plan, bar)
    finally:
        learner.forget()
    emit((outcome_json if form == "json" else outcome_text)(outcome, Voice(lang)), output)
    if outcome.vacuous:
        raise VerifyError(Message("conform.too few" if outcome.splits else "conform.no split"))
    raise SystemExit(1 if outcome.failure else 0)
