"""Test vectors: tables with exact answers and tie sets, for a test suite in any language."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

from verify.exact import Exact
from verify.oracle.choices import winning_splits
from verify.oracle.conform.examples import Example, examples
from verify.oracle.conform.protocol import PROTOCOL_VERSION, request
from verify.oracle.conform.search import Plan
from verify.oracle.request import applicable
from verify.trees import measures
from verify.trees.json_form import number_record, record_of_test, tree_record
from verify.trees.nodes import Position
from verify.trees.rules import Rules
from verify.trees.splitter import majorities
from verify.trees.training_rows import root_sample
from verify.trees.tree import Tree

Counts = Sequence[Sequence[int]]
_MEASURES: dict[str, Callable[[Counts], Exact]] = {
    "gain": measures.gain,
    "split_info": measures.split_info,
    "gain_ratio": measures.gain_ratio,
    "gini_index": measures.gini_index,
}
_HARD_PAIRS: tuple[tuple[str, Counts, Counts], ...] = (
    ("gain", [[1, 6], [2, 1]], [[0, 3], [3, 4]]),
    ("gain", [[1, 2], [2, 4], [1, 1]], [[3, 6], [1, 1]]),
    ("gain", [[15, 41], [29, 15]], [[9, 33], [35, 23]]),
    ("gain", [[99, 55], [399, 447]], [[139, 88], [359, 414]]),
    ("gain", [[5552, 9738], [3238, 1472]], [[6366, 10409], [2424, 801]]),
    ("gini_index", [[0, 2], [2, 4]], [[1, 1], [1, 5]]),
    ("gain_ratio", [[1, 7], [6, 2]], [[1, 7], [2, 2], [4, 0]]),
    ("gain_ratio", [[23, 28], [56, 71]], [[28, 36], [51, 63]]),
)
"""Exact ties between different tables, and differences near or below a double's last digit."""


def vectors(plan: Plan) -> Iterator[dict[str, Any]]:
    head = {"version": PROTOCOL_VERSION}
    for name, a, b in _HARD_PAIRS:
        difference = _MEASURES[name](a) - _MEASURES[name](b)
        relation = ">" if difference > 0 else "<" if difference else "="
        yield head | {"kind": "comparison", "measure": name, "a": a, "b": b, "relation": relation}
    rng = Random(plan.seed)
    for _ in range(plan.tables):
        yield head | {"kind": "scores"} | _scores(draw_counts(rng))
    rules = plan.chosen_rules
    for example in examples(plan.spec, plan.seed, plan.tables):
        yield head | {"kind": "tree"} | request(example, rules) | {"tree": _tree(example, rules)}


def draw_counts(rng: Random) -> tuple[tuple[int, ...], ...]:
    """A split's class counts with no empty branch. Zeros and branches in proportion are common."""
    classes, most = rng.randint(2, 4), rng.choice((2, 4, 9, 60))
    rows: list[tuple[int, ...]] = []
    for _ in range(rng.randint(2, 4)):
        row = [rng.randint(0, most) for _ in range(classes)]
        row[rng.randrange(classes)] += not any(row)
        times = rng.randint(1, 3)
        rows.append(tuple(n * times for n in rows[0]) if rows and rng.random() < 0.25 else (*row,))
    return tuple(rows)


def _scores(counts: Counts) -> dict[str, Any]:
    totals = [sum(column) for column in zip(*counts, strict=True)]
    values = {"entropy": measures.entropy(totals), "gini": measures.gini(totals)}
    values |= {name: measure(counts) for name, measure in _MEASURES.items()}
    return {"counts": counts} | {name: number_record(value) for name, value in values.items()}


def _tree(example: Example, rules: Rules) -> dict[str, Any]:
    rules = applicable(rules, example.table)
    sample = root_sample(example.table, rules)
    tree = Tree.grown(sample, rules)
    record: dict[str, Any] = tree_record(tree.root, _tie_sets)["tree"]
    return record


def _tie_sets(position: Position) -> dict[str, Any]:
    counted = next(p.sample for p in reversed(position.lineage()) if p.sample.rows)
    names = counted.table.target.values
    extra: dict[str, Any] = {
        "impurity": number_record(position.rules.scoring.impurity(position.sample.statistics)),
    }
    if not position.rules.scoring.regression:
        extra["tied_labels"] = [names[code] for code in majorities(counted.counts)]
    if position.children:
        splits = winning_splits(position.decision, position.rules)
        extra["tied_splits"] = [record_of_test(split.test) for split in splits]
    return extra
