"""A judgement for programs."""

import json
from typing import Any

from verify.exact import fraction_text
from verify.oracle.findings import NodeFinding
from verify.oracle.judgement import JudgedNode, Judgement
from verify.reports.judging import wording
from verify.trees.json_form import number_record, record_of_test, rules_record
from verify.trees.rules import Rules
from verify.trees.splits import Split

REPORT_VERSION = 1


def judgement_json(judgement: Judgement) -> str:
    return json.dumps(judgement_record(judgement), ensure_ascii=False, indent=1)


def judgement_record(judgement: Judgement) -> dict[str, Any]:
    return {
        "version": REPORT_VERSION,
        "ok": judgement.ok,
        "complete": judgement.complete,
        "strict": judgement.strict,
        "rules": rules_record(judgement.rules),
        "counts": judgement.counts,
        "not_judged": list(wording.not_judged(judgement)),
        "nodes": [_node(node, judgement.rules) for node in judgement.nodes],
    }


def _node(node: JudgedNode, rules: Rules) -> dict[str, Any]:
    findings = [f for f in node.findings if f.reason != "as-rules"]
    record = {
        "path": node.path,
        "verdict": node.verdict,
        "attribute": node.attribute,
        "label": node.label,
        "findings": [_finding(finding, node, rules) for finding in findings],
    }
    return record | {"rows": node.rows} if findings else record


def _finding(finding: NodeFinding, node: JudgedNode, rules: Rules) -> dict[str, Any]:
    record: dict[str, Any] = {
        "verdict": finding.verdict,
        "aspect": finding.aspect,
        "reason": finding.reason,
        "message": wording.finding_text(finding, node, rules),
        "causes": [
            {"kind": cause.kind, "name": cause.name, "message": wording.cause_text(cause)}
            for cause in finding.causes
        ],
    }
    splits = {"given": finding.given, "better": finding.better}
    record |= {key: _split(split) for key, split in splits.items() if split}
    numbers = {
        "given_score": finding.given_score,
        "better_score": finding.better_score,
        "loss": finding.loss,
    }
    record |= {key: number_record(value) for key, value in numbers.items() if value is not None}
    return record | {"quantity": finding.quantity} if finding.quantity else record


def _split(split: Split) -> dict[str, Any]:
    counts = [list(map(fraction_text, branch)) for branch in split.counts]
    return record_of_test(split.test) | {"counts": counts}
