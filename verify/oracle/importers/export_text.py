"""What scikit-learn's `export_text` prints."""

import re
from dataclasses import dataclass, field
from fractions import Fraction

from verify.data.cells import clean
from verify.data.table import Column, Continuous, Table
from verify.errors import InputError
from verify.exact import rational
from verify.oracle.given import GivenBranch, GivenNode, GivenTree, NodeFigure, Stated
from verify.oracle.importers.naming import NUMBER, attribute, find_attribute, label_code, stated
from verify.trees.rules import RULE_SETS
from verify.wording import Message

_LINE = re.compile(r"((?:\|\s*)*)\|-+ (.*)")
_TEST = re.compile(rf"(.+?) (<=|>) ({NUMBER}|inf)")
_CLASS = re.compile(r"(?:weights: \[(.*?)\] )?class: (.*)")
_VALUE = re.compile(r"value: \[(.*)\]")
_TRUNCATED = re.compile(r"truncated branch of depth \d+")


@dataclass
class _Lines:
    """Those of one node."""

    leaf: GivenNode | None = None
    tests: list[tuple[str, str, str]] = field(default_factory=list)
    children: list[int] = field(default_factory=list)


def looks_like_export_text(text: str) -> bool:
    return any(_LINE.fullmatch(line.strip()) for line in text.splitlines()[:50])


def is_truncated(node: GivenNode) -> bool:
    return node == GivenNode()


def read_export_text(text: str, table: Table) -> GivenTree:
    """Thresholds are as printed, and no branch is marked for missing values."""
    nodes, open_nodes = [_Lines()], [0]
    for number, line in enumerate(text.splitlines(), 1):
        if not (match := _LINE.fullmatch(line.strip())):
            continue
        depth, words = match[1].count("|"), clean(match[2])
        try:
            if depth >= len(open_nodes) or nodes[open_nodes[depth]].leaf:
                raise InputError(Message("export_text.indented"))
            del open_nodes[depth + 1 :]
            here = nodes[open_nodes[depth]]
            if not here.tests and (leaf := _leaf(words, table)):
                here.leaf = leaf
            elif (test := _TEST.fullmatch(words)) and len(here.tests) < 2:
                here.tests.append((test[1], test[2], test[3]))
                here.children.append(len(nodes))
                open_nodes.append(len(nodes))
                nodes.append(_Lines())
            else:
                raise InputError(Message("export_text.expected", text=words[:60]))
        except InputError as error:
            raise InputError(Message("export_text.line", n=number, error=error.args[0])) from None
    given = [lines.leaf or _inner(lines, table) for lines in nodes]
    settings = {"criterion": "mse"} if any(node.value for node in given) else {}
    return GivenTree(given, RULE_SETS["sklearn"], settings)


def _rounded(text: str) -> Stated:
    places = len(text.strip().partition(".")[2])
    return stated(text, Message("given.a figure"), Fraction(1, 2 * 10**places))


def _leaf(words: str, table: Table) -> GivenNode | None:
    if _TRUNCATED.fullmatch(words):
        return GivenNode()
    if value := _VALUE.fullmatch(words):
        if "," in value[1]:
            raise InputError(Message("estimator.outputs"))
        return GivenNode(figures=(NodeFigure("value", _rounded(value[1])),))
    if not (match := _CLASS.fullmatch(words)):
        return None
    counts, classes = match[1].split(",") if match[1] else [], list(table.target.values)
    if counts and len(counts) != len(classes):
        raise InputError(Message("export_text.classes", n=len(counts), classes=len(classes)))
    classes.sort(key=rational if all(re.fullmatch(NUMBER, name) for name in classes) else str)
    figures = (
        NodeFigure("count", _rounded(n), name) for n, name in zip(counts, classes, strict=False)
    )
    # Of a single class it prints the position.
    label = 0 if len(classes) == 1 and match[2] == "0" else label_code(table, match[2])
    return GivenNode(label, figures=tuple(figures))


def _inner(lines: _Lines, table: Table) -> GivenNode:
    if len(lines.tests) != 2:
        raise InputError(Message("export_text.cut short"))
    (name, lower, threshold), other = lines.tests
    if lower != "<=" or other != (name, ">", threshold):
        raise InputError(Message("given.two sides", name=name))
    branches = tuple(map(GivenBranch, lines.children))
    return GivenNode(None, _column(name, table), branches, _rounded(threshold))


def _column(name: str, table: Table) -> Column:
    unnamed = re.fullmatch(r"feature_(\d{1,9})", name) if not find_attribute(table, name) else None
    column = attribute(table, int(unnamed[1]) if unnamed else name)
    if not isinstance(column, Continuous):
        raise InputError(Message("estimator.nominal", name=column.name))
    return column
