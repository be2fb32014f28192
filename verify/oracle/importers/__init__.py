"""Whatever form a tree comes in becomes a `GivenTree`. Text is parsed, never executed."""

import ast
import json
import os
import re
import warnings
from collections.abc import Mapping
from typing import Any

from verify.data.table import Table
from verify.data.text import read_text
from verify.errors import InputError, LimitError
from verify.oracle.given import GivenTree
from verify.oracle.importers.estimators import is_estimator, read_estimator
from verify.oracle.importers.nested import read_nested
from verify.oracle.importers.own import read_own
from verify.oracle.importers.records import is_record, read_record
from verify.oracle.importers.weka import looks_like_weka, read_weka
from verify.trees.tree import Tree

MAX_LITERAL_CHARACTERS = 5_000_000
"""Python's parser needs about a hundred times its input in memory."""
_ASSIGNED = re.compile(r"\s*(?:\w+\s*[=:]\s*)?(?=\{)")
_NUMPY_SCALAR = re.compile(r"(?:np|numpy)\.(?:str_|bool_?|u?int\d+|float\d+)")
_FORMS = "our JSON, nested dicts, Weka's printed Id3 or J48, or a fitted scikit-learn tree"


def read_tree(tree: Any, table: Table) -> GivenTree:
    """A string is a path if there is such a file, and otherwise the tree's own text."""
    if isinstance(tree, os.PathLike) or (isinstance(tree, str) and os.path.isfile(tree)):
        return read_tree_file(tree, table)
    if isinstance(tree, str):
        return read_tree_text(tree, table)
    if isinstance(tree, Tree):
        return read_own(tree, table)
    if is_estimator(tree):
        return read_estimator(tree, table)
    if isinstance(tree, Mapping) and is_record(tree):
        return read_record(tree, table)
    if tree is None or not (isinstance(tree, Mapping | int | float) or hasattr(tree, "item")):
        raise InputError(f"cannot read a tree from {type(tree).__name__}: give {_FORMS}")
    return read_nested(tree, table)


def read_tree_file(path: str | os.PathLike[str], table: Table) -> GivenTree:
    return read_tree_text(read_text(path).text, table)


def read_tree_text(text: str, table: Table) -> GivenTree:
    if start := _ASSIGNED.match(text):
        return read_tree(parse_mapping(text[start.end() :]), table)
    if (label := text.strip()) in table.target.index or label.strip("'\"") in table.target.index:
        return read_nested(label if label in table.target.index else label.strip("'\""), table)
    if "|--- " in text:
        raise InputError(
            "this is scikit-learn's export_text, which rounds thresholds and hides where missing "
            "values go: pass the fitted estimator to verify.judge"
        )
    if looks_like_weka(text):
        return read_weka(text, table)
    shown = repr(label[:60]) if label else "an empty text"
    if "\n" in label:
        raise InputError(f"the text that starts {shown} is no tree that can be read: give {_FORMS}")
    raise InputError(f"{shown} is no file, no class of the table and no tree: give {_FORMS}")


def parse_mapping(text: str) -> Mapping[Any, Any]:
    """JSON or a Python literal."""
    try:
        try:
            parsed = json.loads(text)
        except json.JSONDecodeError as error:
            parsed = _literal(text, error)
    except (RecursionError, MemoryError):
        raise LimitError("the tree is nested too deeply to be read from text") from None
    except ValueError as error:
        raise InputError(f"cannot read the tree: {error}") from None
    if not isinstance(parsed, Mapping):
        raise InputError(f"the text holds a {type(parsed).__name__}, not a tree")
    return parsed


def _literal(text: str, as_json: json.JSONDecodeError) -> Any:
    if len(text) > MAX_LITERAL_CHARACTERS:
        raise LimitError(
            f"the tree is not JSON ({as_json}), and a Python literal is limited to "
            f"{MAX_LITERAL_CHARACTERS:,} characters"
        )
    try:
        with warnings.catch_warnings(action="ignore"):
            parsed = ast.parse(text.strip(), mode="eval")
        return ast.literal_eval(_WithoutNumpy().visit(parsed))
    except SyntaxError as error:
        problem = f"line {error.lineno}: {error.msg}"
    except (ValueError, TypeError):
        problem = "it holds more than plain values"
    raise ValueError(f"it is neither JSON ({as_json}) nor a Python literal ({problem})")


class _WithoutNumpy(ast.NodeTransformer):
    """NumPy prints its scalars as `np.int64(1)`."""

    def visit_Call(self, node: ast.Call) -> ast.expr:
        is_scalar = len(node.args) == 1 and _NUMPY_SCALAR.fullmatch(ast.unparse(node.func))
        return node.args[0] if is_scalar else node
