"""Our JSON form of a tree."""

from collections.abc import Iterator, Mapping
from numbers import Real
from typing import Any

from verify.data.cells import cell_text
from verify.data.table import Table
from verify.errors import InputError
from verify.oracle.given import GivenBranch, GivenNode, GivenTree, NodeFigure, Stated
from verify.oracle.importers.naming import attribute, labelled, stated
from verify.oracle.importers.nested import read_nested
from verify.oracle.importers.walking import Queue
from verify.trees.json_form import TREE_VERSION
from verify.trees.rules import rule_set
from verify.wording import Message

_SIDES = (("<=", ">"), ("<", ">="))


def is_record(tree: Mapping[Any, Any]) -> bool:
    """Nested dicts have one key, whose value is a mapping of branches."""
    if len(tree) != 1:
        return any(key in tree for key in ("tree", "label", "branches"))
    key, value = next(iter(tree.items()))
    if key == "tree" and isinstance(value, Mapping):
        return "label" in value or "branches" in value
    return key in ("tree", "label", "branches") and not isinstance(value, Mapping)


def read_record(record: Mapping[str, Any], table: Table, regression: bool) -> GivenTree:
    if str(version := record.get("version", TREE_VERSION)) != str(TREE_VERSION):
        raise InputError(Message("given.version", given=version, own=TREE_VERSION))
    root = record.get("tree", record)
    is_dicts = isinstance(root, Mapping) and len(root) == 1 and not is_record(root)
    if is_dicts or isinstance(root, str | Real):
        return read_nested(root, table, regression)
    rules, settings = None, {}
    match record:
        case {"steps": {"rules": {"name": str(name), **stated_rules}}}:  # as `verify derive` prints
            rules, settings = rule_set(name), {str(k): v for k, v in stated_rules.items()}
            regression = rule_set(rules, **settings).scoring.regression
    queue = Queue(root)
    nodes = queue.read(lambda node: _node(node, table, queue, regression))
    return GivenTree(nodes, rules, settings, may_round=True)


def _node(node: Any, table: Table, queue: Queue, regression: bool) -> GivenNode:
    if not isinstance(node, Mapping):
        raise InputError(Message("given.no object", text=str(node)[:40]))
    leaf = labelled(table, node.get("label"), regression)
    label, figures = leaf.label, (*leaf.figures, *_figures(node, table))
    listed = node.get("branches")
    if not listed:
        if "label" not in node:
            raise InputError(Message("given.empty node"))
        return GivenNode(label, figures=figures)
    if not isinstance(listed, list | tuple) or not all(
        isinstance(branch, Mapping) and "value" in branch and "node" in branch for branch in listed
    ):
        raise InputError(Message("given.branches"))
    if node.get("attribute") is None:
        raise InputError(Message("given.no attribute"))
    column = attribute(table, node["attribute"])
    threshold, relations = None, _SIDES[0]
    if node.get("threshold") is not None:
        threshold = stated(node["threshold"], '"threshold"')
        listed = sorted(listed, key=lambda branch: str(branch["value"]))
        sides = tuple(str(branch["value"]) for branch in listed)
        if len(sides) != 2 or sides not in _SIDES:
            raise InputError(Message("given.sides", sides=list(sides)))
        relations = sides[0], sides[1]
    branches = tuple(
        GivenBranch(
            queue.add(branch["node"], f"{column.name} {branch['value']}"),
            () if threshold else _values(branch["value"]),
            missing=bool(branch.get("missing")),
        )
        for branch in listed
    )
    if sum(branch.missing for branch in branches) > 1:
        raise InputError(Message("given.missing twice"))
    return GivenNode(label, column, branches, threshold, relations, figures)


def _values(given: object) -> tuple[str, ...]:
    return tuple(map(cell_text, given if isinstance(given, list | tuple | set) else [given]))


def _figures(node: Mapping[str, Any], table: Table) -> Iterator[NodeFigure]:
    if node.get("weight") is not None:
        yield NodeFigure("weight", _number(node["weight"], '"weight"'))
    if node.get("impurity") is not None:
        yield NodeFigure("impurity", _number(node["impurity"], '"impurity"'))
    scores = node.get("scores") or {}
    if not isinstance(scores, Mapping):
        raise InputError(Message("given.scores"))
    for name, score in scores.items():
        subject = attribute(table, name).name
        yield NodeFigure("score", _number(score, Message("given.a score", name=subject)), subject)


def _number(given: object, what: Message | str) -> Stated:
    return stated(given.get("value") if isinstance(given, Mapping) else given, what)
