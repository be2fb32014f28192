"""What Weka prints for Id3 and J48: the tree alone, or the whole output around it."""

import re
from dataclasses import dataclass, field
from fractions import Fraction

from verify.data.cells import clean
from verify.data.table import Column, Nominal, Table
from verify.errors import InputError
from verify.oracle.given import GivenBranch, GivenNode, GivenTree, NodeFigure
from verify.oracle.importers.naming import NUMBER, attribute, find_value, label_code, stated
from verify.trees.rules import RULE_SETS
from verify.wording import Message

THRESHOLD_SLACK = Fraction(3, 2 * 10**6)
"""Six printed decimals, and the 1e-6 within which Weka 3.6 takes two values for equal."""
_WEIGHT_SLACK = Fraction(1, 200) + Fraction(1, 10**6)
_TITLE = re.compile(r"Id3|J48 (un)?pruned tree")
_OPTIONS = re.compile(r"^ *(?:Options:|Scheme:\s*weka\.classifiers\.trees\.J48)(.*)", re.MULTILINE)
_WRAPPER = re.compile(r"weka\.classifiers\.meta\.(\w+)|^(\w+Classifier)(?: using |:)", re.MULTILINE)
_WEIGHTS = re.compile(rf"(.*) \(({NUMBER})(?:/({NUMBER}))?\)")
_TEST = re.compile(r"(.+?) (<=|>|!=|=) (.+)")
_FLAGS = {
    "-U": ("error_pruning", False),
    "-O": ("collapse", False),
    "-S": ("subtree_raising", False),
    "-J": ("mdl_correction", False),
    "-doNotMakeSplitPointActualValue": ("threshold", "midpoint"),
}
_REFUSED = ("-R", "-B")


@dataclass
class _PrintedNode:
    leaf: GivenNode | None = None
    column: Column | None = None
    branches: list[tuple[str, str, int]] = field(default_factory=list)


def looks_like_weka(text: str) -> bool:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    starts = lines and (lines[0].startswith(": ") or _TEST.fullmatch(lines[0]))
    return bool(starts) or any(map(_TITLE.fullmatch, lines))


def read_weka(text: str, table: Table) -> GivenTree:
    lines = [(number, line.strip()) for number, line in enumerate(text.splitlines(), 1)]
    titles = [(number, line) for number, line in lines if _TITLE.fullmatch(line)]
    if len(titles) > 1:
        raise InputError(Message("weka.many trees", n=len(titles)))
    if wrapper := _WRAPPER.search(text):
        raise InputError(Message("weka.wrapped", name=wrapper[1] or wrapper[2]))
    title = titles[0] if titles else None
    body: list[tuple[int, str]] = []
    for number, line in lines[title[0] if title else 0 :]:
        if body and not line:
            break
        if line.strip("-"):
            body.append((number, line))
    if not body:
        raise InputError(Message("weka.no tree"))
    is_j48 = title[1] != "Id3" if title else any(_WEIGHTS.fullmatch(line) for _, line in body)
    settings = _settings(text) if is_j48 else {}
    if title and is_j48:
        settings["error_pruning"] = "unpruned" not in title[1]
    nodes = _nodes(body, table, is_j48)
    size = re.search(r"Size of the tree\s*:\s*(\d+)", text)
    if size and size[1] != str(len(nodes)):
        raise InputError(Message("weka.other size", own=size[1], printed=len(nodes)))
    return GivenTree(nodes, RULE_SETS["j48" if is_j48 else "weka-id3"], settings)


def _settings(text: str) -> dict[str, object]:
    words = match[1].split() if (match := _OPTIONS.search(text)) else []
    settings: dict[str, object] = {}
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if word in _REFUSED:
            raise InputError(Message(f"weka.option {word}"))
        if word in _FLAGS:
            settings.update([_FLAGS[word]])
        elif word in ("-C", "-M"):
            settings["confidence" if word == "-C" else "min_weight"] = following
    return settings


def _nodes(body: list[tuple[int, str]], table: Table, is_j48: bool) -> list[GivenNode]:
    if len(body) == 1 and body[0][1].startswith(":"):
        return [_leaf(body[0][1][1:].strip(), table, is_j48)]
    drafts, open_nodes = [_PrintedNode()], [0]
    for number, line in body:
        words = line.lstrip("| \t\xa0")
        depth = line[: len(line) - len(words)].count("|")
        try:
            if depth >= len(open_nodes):
                raise InputError(Message("weka.indented"))
            column, relation, rest = _test(words, table)
            value, ending = _value(column, rest)
            del open_nodes[depth + 1 :]
            parent = drafts[open_nodes[depth]]
            if parent.column not in (None, column):
                raise InputError(Message("weka.other test", name=parent.column.name))
            parent.column = column
            parent.branches.append((relation, value, len(drafts)))
            if ending is None:
                open_nodes.append(len(drafts))
            drafts.append(_PrintedNode(None if ending is None else _leaf(ending, table, is_j48)))
        except InputError as error:
            raise InputError(Message("weka.line", n=number, error=error.args[0])) from None
    return [draft.leaf or _inner(draft) for draft in drafts]


def _test(words: str, table: Table) -> tuple[Column, str, str]:
    """Names may hold anything, so the table's own are tried first."""
    words = clean(words)
    named = (column for column in table.attributes if words.startswith(clean(column.name)))
    for column in sorted(named, key=lambda column: -len(column.name)):
        if match := re.fullmatch(rf"{re.escape(clean(column.name))} (<=|>|!=|=) (.+)", words):
            return column, match[1], match[2]
    if not (match := _TEST.fullmatch(words)):
        raise InputError(Message("weka.expected branch", text=words[:60]))
    return attribute(table, match[1]), match[2], match[3]


def _value(column: Column, rest: str) -> tuple[str, str | None]:
    """The branch's value and, if it ends in a leaf, what follows the colon."""
    ways: list[tuple[str, str | None]] = [
        (rest[: colon.start()], rest[colon.end() :]) for colon in re.finditer(": ", rest)
    ]
    ways.append((rest, None))
    if isinstance(column, Nominal):
        return next((way for way in ways[::-1] if find_value(column, way[0]) is not None), ways[0])
    return ways[0]


def _leaf(text: str, table: Table, is_j48: bool) -> GivenNode:
    if not is_j48:
        return GivenNode(
            None if text == "null" and text not in table.target.index else label_code(table, text)
        )
    if not (match := _WEIGHTS.fullmatch(text)):
        raise InputError(Message("weka.expected leaf", text=text[:60]))
    figures = (
        NodeFigure("weight", stated(match[2], Message("given.a weight"), _WEIGHT_SLACK)),
        NodeFigure("errors", stated(match[3] or "0", Message("given.a weight"), _WEIGHT_SLACK)),
    )
    return GivenNode(label_code(table, match[1]), figures=figures)


def _inner(draft: _PrintedNode) -> GivenNode:
    if draft.column is None:
        raise InputError(Message("weka.cut short"))
    relations = [relation for relation, _, _ in draft.branches]
    if "!=" in relations:
        raise InputError(Message("weka.option -B"))
    if set(relations) == {"="}:
        branches = tuple(GivenBranch(child, (value,)) for _, value, child in draft.branches)
        return GivenNode(column=draft.column, branches=branches)
    if relations != ["<=", ">"] or draft.branches[0][1] != draft.branches[1][1]:
        raise InputError(Message("given.two sides", name=draft.column.name))
    return GivenNode(
        column=draft.column,
        branches=tuple(GivenBranch(child) for _, _, child in draft.branches),
        threshold=stated(draft.branches[0][1], Message("given.a threshold"), THRESHOLD_SLACK),
    )
