"""Nodes as a claims file writes them, `["纹理=清晰", "密度<=0.381"]`, and trees."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from verify.checking.claims import Condition, Path, Setting, Sketch
from verify.checking.locator import grouping, threshold_of
from verify.data.table import Column, Continuous, Table
from verify.errors import InputError, unknown_name
from verify.exact import rational
from verify.wording import Message

_TEST = re.compile(r"\s*(<=|≤|>|＞|!=|≠|=|＝|∈)\s*(.*?)\s*", re.DOTALL)


def read_path(texts: Iterable[str], table: Table) -> Path:
    return tuple(_condition(text.strip(), table) for text in texts if text.strip() != "")


def _condition(text: str, table: Table) -> Condition:
    # Matching the table's names, longest first, lets a name hold any character.
    for column in sorted(table.attributes, key=lambda column: -len(column.name)):
        if text.startswith(column.name):
            rest = text.removeprefix(column.name)
            if rest.strip() == "known":
                return Condition(column.name, "known")
            if _TEST.fullmatch(rest):
                return _test(column, rest)
    if (sign := _TEST.search(text)) and text[: sign.start()]:
        table.position(text[: sign.start()])
    raise InputError(Message("claims.no node", text=text))


def _test(column: Column, text: str) -> Condition:
    found = _TEST.fullmatch(text)
    sign, value = (unicodedata.normalize("NFKC", found[1]), found[2]) if found else ("=", text)
    if isinstance(column, Continuous):
        if sign not in ("<=", "≤", ">"):
            raise InputError(Message("claims.continuous", column=column.name))
        threshold_of(column, value)
        return Condition(column.name, ">" if sign == ">" else "<=", (value,))
    if sign in ("<=", "≤", ">"):
        raise InputError(
            Message("claims.nominal", column=column.name, names=", ".join(column.values))
        )
    values: tuple[str, ...] = (value,)
    if value not in column.index and value.startswith("{") and value.endswith("}"):
        values = tuple(part.strip() for part in re.split("[,，]", value[1:-1]))
    taken, others = grouping(column, values).groups
    codes = others if sign in ("!=", "≠") else taken
    return Condition(column.name, "in", tuple(map(column.text, codes)))


def condition_text(condition: Condition) -> str:
    name, values = condition.attribute, condition.values
    if condition.operator == "known":
        return f"{name} known"
    if condition.operator != "in":
        return name + condition.operator + values[0]
    return f"{name}={values[0]}" if len(values) == 1 else f"{name}={{{','.join(values)}}}"


def read_label(given: object, setting: Setting) -> str:
    """A leaf's class or, in regression, its value as printed."""
    label, classes = str(given), setting.table.target.values
    if setting.rules.scoring.regression:
        rational(label)
    elif label not in classes:
        raise unknown_name(Message("claims.class"), given, classes)
    return label


def read_sketch(tree: Any, setting: Setting, top: Path) -> Sketch:
    """A leaf is its class; an inner node is `{attribute = {branch = subtree, ...}}`."""
    splits, leaves, pending = [], [], [(top, tree)]
    while pending:
        path, drawn = pending.pop()
        if not isinstance(drawn, dict):
            leaves.append((path, read_label(drawn, setting)))
            continue
        if len(drawn) != 1 or not isinstance(branches := next(iter(drawn.values())), dict):
            raise InputError(Message("claims.inner node"))
        column = setting.table.column(next(iter(drawn)))
        splits.append((path, column.name))
        steps = [((*path, _branch(column, name)), below) for name, below in branches.items()]
        pending += reversed(steps)
    return Sketch(tuple(splits), tuple(leaves))


def _branch(column: Column, name: str) -> Condition:
    plain_value = not isinstance(column, Continuous) and name in column.index
    return _test(column, f"={name}" if plain_value else name)
