"""A run of generated tables, with the failing one ready to paste into a bug report."""

import json
from collections.abc import Iterator
from typing import Any

from wcwidth import wcswidth

from verify.data.table import Nominal
from verify.oracle.conform.examples import Example, TableSpec
from verify.oracle.conform.protocol import request
from verify.oracle.conform.search import Failure, Outcome, Plan
from verify.reports.escaping import one_line
from verify.reports.judging.prose import judgement_text
from verify.reports.judging.records import REPORT_VERSION, judgement_record
from verify.reports.judging.sentences import Voice
from verify.trees.json_form import rules_record


def outcome_text(outcome: Outcome, say: Voice) -> str:
    """In Python it is of a function under test, and otherwise of a command."""
    plan, failure = outcome.plan, outcome.failure
    setting = say("runs.setting", rules=say.rules(plan.chosen_rules), seed=plan.seed)
    if failure is None:
        return "\n".join(_passed(outcome, setting, say))
    example, number = failure.example, outcome.passed + outcome.skipped + 1
    size = say.counted(len(example.rows), "row")
    if outcome.first_rows > len(example.rows):
        size = say("runs.shrunk", first=outcome.first_rows, rows=size)
    lines = [say("runs.failed", n=number, setting=setting, size=size), ""]
    if say.in_python:
        lines += _as_python(example)
    else:
        lines += [*_as_grid(example, say), "", say("runs.sent"), json.dumps(_sent(failure, plan))]
    return "\n".join([*lines, "", *_what_happened(failure, say), *_hints(failure, plan.spec, say)])


def _sent(failure: Failure, plan: Plan) -> dict[str, Any]:
    return request(failure.example, plan.chosen_rules, failure.asked if plan.predictions else None)


def _passed(outcome: Outcome, setting: str, say: Voice) -> Iterator[str]:
    passed, skipped = (say.counted(n, "table") for n in (outcome.passed, outcome.skipped))
    if not outcome.passed:
        yield say("runs.all skipped", n=f"{outcome.skipped:,}")
    elif outcome.skipped > outcome.passed:
        yield say("runs.most skipped", setting=setting, passed=passed, skipped=skipped)
    elif outcome.vacuous:
        yield say("runs.all leaves", setting=setting, tables=passed)
    else:
        yield say("runs.passed", tables=passed, setting=setting, tally=say.tally(outcome.counts))
        if outcome.skipped:
            yield say("runs.skipped", tables=skipped)
        if untried := _untried(outcome, say):
            yield say("runs.not tried", features=say.some(untried))


def _untried(outcome: Outcome, say: Voice) -> list[str]:
    spec = outcome.plan.spec
    features = {
        "nominal": spec.kinds != "continuous",
        "continuous": spec.kinds != "nominal",
        "missing": spec.missing,
        "weights": spec.weights,
        "extremes": spec.extremes or spec.kinds == "nominal",
        "classes": spec.classes is None,
        "predictions": outcome.predicted,
        "unseen": outcome.plan.unseen or not outcome.predicted,
    }
    untried = [say(f"features.{name}") for name, tried in features.items() if not tried]
    return untried + [say("features.limit", name=limit) for limit in outcome.idle_limits]


def _as_python(example: Example) -> Iterator[str]:
    if "nan" in (rows := repr(example.X)):
        yield 'nan = float("nan")'
    yield f"X = {rows}"
    yield f"y = {example.y}"
    if example.weights:
        yield f"weights = {example.weights}"


def _as_grid(example: Example, say: Voice) -> Iterator[str]:
    table, weights = example.table, example.row_weights
    grid = [
        [
            say("runs.row"),
            *(column.name for column in table.attributes),
            "y",
            *[say("runs.weight")] * bool(weights),
        ]
    ]
    for i, (row, label) in enumerate(zip(example.rows, example.labels, strict=True)):
        cells = (i + 1, *row, label, *(weights or ())[i : i + 1])
        grid.append(["?" if cell is None else str(cell) for cell in cells])
    widths = [max(map(wcswidth, cells)) for cells in zip(*grid, strict=True)]
    for line in grid:
        yield "".join(
            " " * (2 + width - wcswidth(cell)) + cell
            for cell, width in zip(line, widths, strict=True)
        )


def _what_happened(failure: Failure, say: Voice) -> Iterator[str]:
    if mishap := failure.mishap:
        yield say(f"mishaps.{mishap.kind}", what=one_line(mishap.text(say.lang)))
        if mishap.log.strip():
            yield say("runs.stderr")
            yield from (f"  {one_line(line)}" for line in mishap.log.strip().splitlines())
    elif failure.judgement is not None:
        yield judgement_text(failure.judgement, say)


def _hints(failure: Failure, spec: TableSpec, say: Voice) -> Iterator[str]:
    """What is left after shrinking matters to the failure, and may simply be unsupported."""
    example = failure.example
    if failure.kind in ("stall", "unrepeatable"):
        return  # these are shrunk little or not at all
    suspects: list[tuple[str, str, object]] = []
    nodes = () if failure.judgement is None else failure.judgement.failures
    causes = {cause.name for node in nodes for f in node.findings for cause in f.causes}
    probe = failure.finding and failure.finding.probe
    # A program that is explained in any other way does take missing values and weights.
    if probe == "missing" or (any(None in row for row in example.rows) and not causes):
        suspects.append(("missing", "gaps", False))
    if example.row_weights and (not causes or "use_weights" in causes):
        suspects.append(("weights", "weights", False))
    extremes = {value for scale in spec.extremes for value in scale} - {0, 1}
    if any(cell in extremes for row in example.rows for cell in row):
        suspects.append(("extremes", "extremes", False))
    if probe == "unseen":
        suspects.append(("unseen", "unseen", False))
    if not (example.regression or spec.classes) and len(set(example.labels)) > 2 and not causes:
        suspects.append(("many classes", "classes", 2))
    if failure.mishap and spec.kinds == "both":
        if any(isinstance(column, Nominal) for column in example.table.attributes):
            suspects.append(("nominal", "kinds", "continuous"))
        elif len(example.rows) > 1:
            suspects.append(("continuous", "kinds", "nominal"))
    for feature, option, value in suspects:
        yield say(
            "runs.hint", feature=say(f"features.{feature}"), setting=say.setting(option, value)
        )


def outcome_json(outcome: Outcome, say: Voice) -> str:
    plan = outcome.plan
    record: dict[str, Any] = {
        "version": REPORT_VERSION,
        "ok": not outcome.failure and not outcome.vacuous,
        "rules": rules_record(plan.chosen_rules),
        "seed": plan.seed,
        "passed": outcome.passed,
        "skipped": outcome.skipped,
        "counts": outcome.counts,
        "not_tried": _untried(outcome, say),
        "failure": None,
    }
    if failure := outcome.failure:
        mishap, judgement = failure.mishap, failure.judgement
        record["failure"] = {
            "kind": failure.kind,
            "request": _sent(failure, plan),
            "message": mishap and mishap.text(say.lang),
            "stderr": mishap and mishap.log,
            "judgement": None if judgement is None else judgement_record(judgement, say),
        }
    return json.dumps(record, ensure_ascii=False, indent=1)
