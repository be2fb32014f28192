"""The JSON form of a tree."""

import json
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from verify.data.table import Ordinal
from verify.errors import LimitError
from verify.exact import Exact, decimal_text, digits_text, fraction_text, sympy_text
from verify.trees.nodes import Label, Position
from verify.trees.progress import Progress
from verify.trees.rules import Rules, changed_rules
from verify.trees.splits import Cut, Test, threshold_text
from verify.wording import Message

TREE_VERSION = 1
MAX_JSON_DEPTH = 250
"""Each level nests three times, and common JSON readers, Python's too, stop near 1,000."""


def number_record(value: Exact) -> dict[str, str]:
    return {"exact": sympy_text(value), "value": digits_text(value)}


def label_text(label: Label) -> str:
    return label if isinstance(label, str) else fraction_text(label)


def rules_record(rules: Rules) -> dict[str, Any]:
    changes = changed_rules(rules).items()
    return {"name": rules.name} | {
        name: decimal_text(value) if isinstance(value, Fraction) else value
        for name, value in changes
    }


def tree_record(
    root: Position, more: Callable[[Position], dict[str, Any]] | None = None
) -> dict[str, Any]:
    """`more` gives further fields for each node."""
    records: dict[Position, dict[str, Any]] = {}
    positions, progress = list(root.walk()), Progress()
    if max(position.depth for position in positions) > MAX_JSON_DEPTH:
        raise LimitError(Message("growth.deep json", most=MAX_JSON_DEPTH))
    # Weights first: where they pass their limit, that shows before the slow scores are written.
    weights = [position.sample.weight for position in positions]
    for position, weight in zip(positions, weights, strict=True):
        progress.advance(1 / len(positions))
        labelled = position.rules.label_empty or position.sample.rows
        records[position] = record = {
            "label": label_text(position.label) if labelled else None,
            "weight": fraction_text(weight),
        }
        record |= more(position) if more else {}
        if position.children:
            record |= _test_fields(position)
        if parent := position.parent:
            records[parent]["branches"][position.branch]["node"] = record
    return {"version": TREE_VERSION, "tree": records[root]}


def record_of_test(test: Test) -> dict[str, Any]:
    return {
        "attribute": test.column.name,
        **_threshold_fields(test),
        "branches": [
            {"value": value if isinstance(value, str) else list(value)}
            | ({"missing": True} if branch == test.gap_branch else {})
            for branch, value in enumerate(test.branch_values())
        ],
    }


def _threshold_fields(test: Test) -> dict[str, str | None]:
    if not isinstance(test, Cut):
        return {"threshold": None}
    if isinstance(test.column, Ordinal) and not test.unbounded:
        return {"threshold": decimal_text(test.threshold), "level": threshold_text(test)}
    return {"threshold": threshold_text(test)}


def _test_fields(position: Position) -> dict[str, Any]:
    record, decision = record_of_test(position.test), position.decision
    record["tied"] = [candidate.attribute for candidate in decision.tied]
    record["scores"] = {c.attribute: number_record(c.score) for c in decision.candidates}
    record["branches"] = record.pop("branches")  # last, as it holds the rest of the tree
    return record


def tree_json(root: Position) -> str:
    return json.dumps(tree_record(root), ensure_ascii=False, indent=1)
