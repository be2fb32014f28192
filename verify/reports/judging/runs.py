"""A run of generated tables, with the failing one ready to paste into a bug report."""

import json
from collections.abc import Iterator
from typing import Any

from verify.data.table import Nominal
from verify.oracle.conform.examples import Example, TableSpec
from verify.oracle.conform.protocol import request
from verify.oracle.conform.search import Failure, Outcome
from verify.reports.escaping import one_line
from verify.reports.judging import wording
from verify.reports.judging.prose import judgement_text
from verify.reports.judging.records import REPORT_VERSION, judgement_record
from verify.trees.json_form import rules_record

_MISHAPS = {
    "crash": "The program crashed: {}.",
    "stall": "The program stalled: {}. It must answer each line as it comes, and flush its output.",
    "nonsense": "The answer is not a tree for this table: {}",
    "error": "The program reported an error: {}",
    "unrepeatable": (
        "It failed on this table ({}), but not when given it again afresh. Does it use chance, "
        "keep something from earlier tables, or print more than one line for a table?"
    ),
}


def outcome_text(outcome: Outcome, in_python: bool = False) -> str:
    """`in_python` is for a function under test, where the other is for a command."""
    plan, failure = outcome.plan, outcome.failure
    setting = f"{wording.rules_text(plan.chosen_rules, in_python)}, seed {plan.seed}"
    if failure is None:
        return "\n".join(_passed(outcome, setting))
    example, number = failure.example, outcome.passed + outcome.skipped + 1
    rows = wording.counted(len(example.rows), "row")
    size = (
        f"shrunk from {outcome.first_rows} to {rows}"
        if outcome.first_rows > len(example.rows)
        else rows
    )
    lines = [f"Failed on table {number} ({setting}), {size}:", ""]
    if in_python:
        lines += _as_python(example)
    else:
        lines += [*_as_grid(example), "", "The line that the program was sent:"]
        lines.append(json.dumps(request(example, plan.chosen_rules)))
    return "\n".join(
        [*lines, "", *_what_happened(failure, in_python), *_hints(failure, plan.spec, in_python)]
    )


def _passed(outcome: Outcome, setting: str) -> Iterator[str]:
    if outcome.vacuous and outcome.passed:
        yield (
            f"No split was judged ({setting}): the rules rightly leave all "
            f"{wording.counted(outcome.passed, 'table')} as one leaf. Allow more or larger tables, "
            "or loosen the limits."
        )
        return
    if outcome.vacuous:
        yield f"Nothing was judged: all {outcome.skipped:,} tables were skipped or undecidable."
        return
    counts = ", ".join(f"{count:,} {verdict}" for verdict, count in outcome.counts.items() if count)
    yield f"Passed {wording.counted(outcome.passed, 'table')} ({setting}). Nodes: {counts}."
    if outcome.skipped:
        yield f"Skipped: {wording.counted(outcome.skipped, 'table')}."
    if untried := _untried(outcome):
        yield f"Not tried: {', '.join(untried)}."


def _untried(outcome: Outcome) -> list[str]:
    spec = outcome.plan.spec
    features = {
        "nominal attributes": spec.kinds != "continuous",
        "continuous attributes": spec.kinds != "nominal",
        "missing values": spec.gaps,
        "weights": spec.weights,
    } | {f"a table on which {limit} makes a difference": False for limit in outcome.idle_limits}
    return [name for name, tried in features.items() if not tried]


def _as_python(example: Example) -> Iterator[str]:
    if "nan" in (rows := repr(example.X)):
        yield 'nan = float("nan")'
    yield f"X = {rows}"
    yield f"y = {example.y}"
    if example.weights:
        yield f"weights = {example.weights}"


def _as_grid(example: Example) -> Iterator[str]:
    table, weights = example.table, example.row_weights
    grid = [
        ["row", *(column.name for column in table.attributes), "y", *["weight"] * bool(weights)]
    ]
    for i, (row, label) in enumerate(zip(example.rows, example.labels, strict=True)):
        cells = (i + 1, *row, label, *(weights or ())[i : i + 1])
        grid.append(["?" if cell is None else str(cell) for cell in cells])
    widths = [max(map(len, cells)) for cells in zip(*grid, strict=True)]
    return ("  " + "  ".join(map(str.rjust, cells, widths)) for cells in grid)


def _what_happened(failure: Failure, in_python: bool) -> Iterator[str]:
    if mishap := failure.mishap:
        yield _MISHAPS[mishap.kind].format(one_line(str(mishap)))
        if mishap.log.strip():
            yield "The end of its standard error:"
            yield from (f"  {one_line(line)}" for line in mishap.log.strip().splitlines())
    elif failure.judgement is not None:
        yield judgement_text(failure.judgement, in_python)


def _hints(failure: Failure, spec: TableSpec, in_python: bool) -> Iterator[str]:
    """What is left after shrinking matters to the failure, and may simply be unsupported."""
    example = failure.example
    if failure.kind in ("stall", "unrepeatable"):
        return  # these are shrunk little or not at all
    suspects: list[tuple[str, str, object]] = []
    nodes = () if failure.judgement is None else failure.judgement.failures
    causes = {cause.name for node in nodes for f in node.findings for cause in f.causes}
    # A program that is explained in any other way does take gaps and weights.
    if any(None in row for row in example.rows) and not causes:
        suspects.append(("missing values", "gaps", False))
    if example.row_weights and (not causes or "use_weights" in causes):
        suspects.append(("weights", "weights", False))
    if failure.mishap and spec.kinds == "both":
        if any(isinstance(column, Nominal) for column in example.table.attributes):
            suspects.append(("nominal attributes", "kinds", "continuous"))
        elif len(example.rows) > 1:
            suspects.append(("continuous attributes", "kinds", "nominal"))
    for feature, option, value in suspects:
        setting = wording.setting_text(option, value, in_python)
        yield f"If {feature} are not meant to work, give {setting}, which leaves them untested."


def outcome_json(outcome: Outcome) -> str:
    plan = outcome.plan
    record: dict[str, Any] = {
        "version": REPORT_VERSION,
        "ok": not outcome.failure and not outcome.vacuous,
        "rules": rules_record(plan.chosen_rules),
        "seed": plan.seed,
        "passed": outcome.passed,
        "skipped": outcome.skipped,
        "counts": outcome.counts,
        "not_tried": _untried(outcome),
        "failure": None,
    }
    if failure := outcome.failure:
        mishap, judgement = failure.mishap, failure.judgement
        record["failure"] = {
            "kind": failure.kind,
            "request": request(failure.example, plan.chosen_rules),
            "message": mishap and str(mishap),
            "stderr": mishap and mishap.log,
            "judgement": None if judgement is None else judgement_record(judgement),
        }
    return json.dumps(record, ensure_ascii=False, indent=1)
