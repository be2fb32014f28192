"""A judgement for programs."""

import json
from fractions import Fraction
from typing import Any

from verify.exact import fraction_text
from verify.oracle.findings import NodeFinding, Reason
from verify.oracle.judgement import JudgedModel, JudgedNode
from verify.reports.judging.sentences import Voice
from verify.trees.json_form import number_record, record_of_test, rules_record
from verify.trees.splits import Split
from verify.trees.statistics import Moments

REPORT_VERSION = 1


def judgement_json(judgement: JudgedModel, say: Voice) -> str:
    return json.dumps(judgement_record(judgement, say), ensure_ascii=False, indent=1)


def judgement_record(judgement: JudgedModel, say: Voice) -> dict[str, Any]:
    return {
        "version": REPORT_VERSION,
        "ok": judgement.ok,
        "complete": judgement.complete,
        "strict": judgement.strict,
        "rules": rules_record(judgement.rules),
        "trees": len(judgement.trees),
        "counts": judgement.counts,
        "not_judged": list(say.not_judged(judgement)),
        "nodes": [_node(node, say) for node in judgement.nodes],
    }


def _node(node: JudgedNode, say: Voice) -> dict[str, Any]:
    findings = [finding for finding in node.findings if finding.reason is not Reason.AS_RULES]
    label = node.label
    record = {
        "tree": node.tree,
        "path": node.path,
        "verdict": node.verdict,
        "attribute": node.attribute,
        "label": fraction_text(label) if isinstance(label, Fraction) else label,
        "findings": [_finding(finding, node, say) for finding in findings],
    }
    return record | {"rows": node.rows} if findings else record


def _finding(finding: NodeFinding, node: JudgedNode, say: Voice) -> dict[str, Any]:
    record: dict[str, Any] = {
        "verdict": finding.verdict,
        "aspect": finding.aspect,
        "reason": finding.reason,
        "message": say.finding(finding, node),
        "causes": [
            {"kind": cause.kind, "name": cause.name, "message": say.cause(cause)}
            for cause in finding.causes
        ],
    }
    if finding.given:
        record["given"] = _as_stated(_split(finding.given), node)
    if finding.better:
        record["better"] = _split(finding.better)
    numbers = {
        "given_score": finding.given_score,
        "better_score": finding.better_score,
        "loss": finding.loss,
    }
    record |= {key: number_record(value) for key, value in numbers.items() if value is not None}
    return record | {"quantity": finding.quantity} if finding.quantity else record


def _as_stated(record: dict[str, Any], node: JudgedNode) -> dict[str, Any]:
    if (threshold := node.layout.threshold_text(node.index)) is not None:
        record["threshold"] = threshold
        for branch, relation in zip(
            record["branches"], node.layout.node(node.index).relations, strict=False
        ):
            branch["value"] = relation
    return record


def _split(split: Split) -> dict[str, Any]:
    record = record_of_test(split.test)
    if sums := [(b.weight, b.total, b.squares) for b in split.branches if isinstance(b, Moments)]:
        return record | {"sums": [list(map(fraction_text, branch)) for branch in sums]}
    return record | {"counts": [list(map(fraction_text, branch)) for branch in split.counts]}
