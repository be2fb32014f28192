"""Nested dicts as teaching code builds them: `{attribute: {value: subtree or label}}`."""

import re
from collections.abc import Mapping
from typing import Any

from verify.data.cells import cell_text
from verify.data.table import Column, Continuous, Nominal, Table
from verify.errors import InputError
from verify.oracle.given import GivenBranch, GivenNode, GivenTree
from verify.oracle.importers.naming import (
    NUMBER,
    attribute,
    find_attribute,
    find_value,
    labelled,
    stated,
)
from verify.oracle.importers.walking import Queue
from verify.wording import Message

_RELATIONS = {
    "<=": ("<=", "≤", "小于等于", "不大于"),
    ">=": (">=", "≥", "大于等于", "不小于"),
    "!=": ("!=", "≠", "not ", "非"),
    "<": ("<", "小于"),
    ">": (">", "大于"),
    "=": ("==", "="),
}
_MEANING = {word: relation for relation, words in _RELATIONS.items() for word in words}
_RELATION = "|".join(sorted(map(re.escape, _MEANING), key=len, reverse=True))
_OPPOSITE = {"<=": ">", ">": "<=", "<": ">=", ">=": "<", "=": "!=", "!=": "="}
_ANSWERS = {
    **dict.fromkeys(("true", "yes", "y", "是"), True),
    **dict.fromkeys(("false", "no", "n", "否", "不是"), False),
}


def read_nested(tree: Any, table: Table, regression: bool) -> GivenTree:
    queue = Queue(tree)
    return GivenTree(queue.read(lambda node: _node(node, table, queue, regression)), may_round=True)


def _node(node: Any, table: Table, queue: Queue, regression: bool) -> GivenNode:
    if not isinstance(node, Mapping):
        return labelled(table, node, regression)
    head, below = next(iter(node.items()), (None, None))
    if len(node) != 1 or not isinstance(below, Mapping) or not below:
        raise InputError(Message("given.other keys", keys=list(node)[:8]))
    column, keys = _test(head, list(below), table)
    children = [
        queue.add(child, f"{column.name} {key}")
        for key, child in zip(keys, below.values(), strict=True)
    ]
    if isinstance(column, Continuous) and (cut := _cut(column, keys, children)):
        return cut
    branches = (_branch(column, key, child) for key, child in zip(keys, children, strict=True))
    return GivenNode(column=column, branches=tuple(branches))


def _test(head: Any, keys: list[Any], table: Table) -> tuple[Column, list[Any]]:
    """The attribute, and the keys with a question such as `density<=0.38` moved into them."""
    if isinstance(head, str) and find_attribute(table, head) is None:
        for match in re.finditer(_RELATION, head):
            if (column := find_attribute(table, head[: match.start()])) is None:
                continue
            relation, value = _MEANING[match[0]], head[match.end() :].rstrip("?？ ")
            if relation == "=" and all(cell_text(key) in _MEANING for key in keys):
                return column, [cell_text(key) + value for key in keys]  # density=0.38: <=, >
            answers = [_ANSWERS.get(cell_text(key).lower()) for key in keys]
            if None in answers:
                raise InputError(Message("given.no answers", question=head, keys=keys))
            return column, [(relation if yes else _OPPOSITE[relation]) + value for yes in answers]
    return attribute(table, head), keys


def _related(column: Column, key: Any) -> tuple[str, str] | None:
    pattern = rf"(?:{re.escape(column.name)})?\s*({_RELATION})\s*(.+)"
    match = re.fullmatch(pattern, cell_text(key))
    return (_MEANING[match[1]], match[2]) if match else None


def _cut(column: Continuous, keys: list[Any], children: list[int]) -> GivenNode | None:
    sides = [_related(column, key) for key in keys]
    if not any(side and side[0][0] in "<>" for side in sides):
        return None
    found = sorted((side, child) for side, child in zip(sides, children, strict=True) if side)
    if (
        len(keys) != 2
        or [relation[0] for (relation, _), _ in found] != ["<", ">"]
        or found[0][0][1] != found[1][0][1]
        or not re.fullmatch(NUMBER, found[0][0][1])
    ):
        raise InputError(Message("given.cut keys", name=column.name, keys=keys))
    ((below, number), lower), ((above, _), upper) = found
    # `<` with `>` leaves the threshold itself out, which is harmless at a midpoint.
    return GivenNode(
        column=column,
        branches=(GivenBranch(lower), GivenBranch(upper)),
        threshold=stated(number, Message("given.a threshold")),
        relations=(below, above),
    )


def _branch(column: Column, key: Any, child: int) -> GivenBranch:
    if isinstance(key, tuple | frozenset):
        return GivenBranch(child, tuple(map(cell_text, key)))
    text = cell_text(key)
    is_value = isinstance(column, Nominal) and find_value(column, text) is not None
    if not is_value and (side := _related(column, key)) and side[0] in ("=", "!="):
        return GivenBranch(child, (side[1],), others=side[0] == "!=")
    return GivenBranch(child, (text,))
