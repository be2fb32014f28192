"""A tree's text or record becomes a `GivenTree`. Text is parsed, never executed."""

import ast
import json
import os
import re
import warnings
from collections.abc import Mapping
from numbers import Real
from typing import Any

from verify.data.table import Table
from verify.data.text import decode
from verify.errors import InputError, LimitError
from verify.files import read_bytes, shown_name
from verify.oracle.given import GivenTree
from verify.oracle.importers.naming import NUMBER
from verify.oracle.importers.nested import read_nested
from verify.oracle.importers.own import read_own
from verify.oracle.importers.records import is_record, read_record
from verify.trees.tree import Tree
from verify.wording import Message

MAX_LITERAL_CHARACTERS = 5_000_000
"""Python's parser needs about a hundred times its input in memory."""
_ASSIGNED = re.compile(r"\s*(?:\w+\s*[=:]\s*)?(?=\{)")
_SHOWN_TEXT = re.compile(r"""\s*(['"])\|-.*\\n\1\s*""")
"""`export_text` as a notebook shows it without `print`."""
_PICKLES = (".pkl", ".pickle", ".joblib")
_BINARY_JSON = b"{L\0\0\0\0"
"""How XGBoost starts a model that it saves under any name but .json."""
_NUMPY_SCALAR = re.compile(r"(?:np|numpy)\.(?:str_|bool_?|u?int\d+|float\d+)")
_FORMS = Message("given.forms")


def parsed(tree: Any) -> Any:
    """A file becomes its text, and the text of a mapping that mapping. A string is a path if there
    is such a file."""
    if isinstance(tree, os.PathLike) or (isinstance(tree, str) and os.path.isfile(tree)):
        if os.fspath(tree).lower().endswith(_PICKLES):
            raise InputError(Message("given.pickle", name=tree))
        if (content := read_bytes(tree)).startswith(_BINARY_JSON):
            raise InputError(Message("xgboost.binary"))
        tree = decode(content, shown_name(tree)).text
    if isinstance(tree, str) and _SHOWN_TEXT.fullmatch(tree):
        tree = tree.strip()[1:-1].replace("\\n", "\n")
    if isinstance(tree, str) and (start := _ASSIGNED.match(tree)):
        return _mapping(tree[start.end() :])
    return tree


def read_tree(tree: Any, table: Table, regression: bool = False) -> GivenTree:
    """Our own, its JSON form, nested dicts or a bare label. Labels are numbers in `regression`,
    and where the tree names such rules itself."""
    if isinstance(tree, str):
        return read_nested(_bare_label(tree, table, regression), table, regression)
    if isinstance(tree, Tree):
        return read_own(tree, table)
    if isinstance(tree, Mapping) and is_record(tree):
        return read_record(tree, table, regression)
    if tree is None or not (isinstance(tree, Mapping | Real) or hasattr(tree, "item")):
        raise InputError(Message("given.other type", name=type(tree).__name__, forms=_FORMS))
    return read_nested(tree, table, regression)


def _bare_label(text: str, table: Table, regression: bool) -> str:
    label = text.strip()
    for name in (label, label.strip("'\"")):
        if re.fullmatch(NUMBER, name) if regression else name in table.target.index:
            return name
    shown = repr(label[:60]) if label else Message("given.empty text")
    key = "given.other text" if "\n" in label else "given.other word"
    raise InputError(Message(key, text=shown, forms=_FORMS))


def _mapping(text: str) -> Mapping[Any, Any]:
    """JSON or a Python literal."""
    try:
        try:
            found = json.loads(text)
        except json.JSONDecodeError as error:
            found = _literal(text, error)
    except (RecursionError, MemoryError):
        raise LimitError(Message("given.too deep")) from None
    except InputError:
        raise
    except ValueError as error:
        raise InputError(Message("given.unreadable", error=error)) from None
    if not isinstance(found, Mapping):
        raise InputError(Message("given.no mapping", name=type(found).__name__))
    return found


def _literal(text: str, no_json: json.JSONDecodeError) -> Any:
    as_json = Message("given.at line", n=no_json.lineno, column=no_json.colno)
    if len(text) > MAX_LITERAL_CHARACTERS:
        most = f"{MAX_LITERAL_CHARACTERS:,}"
        raise LimitError(Message("given.long literal", json=as_json, most=most))
    try:
        with warnings.catch_warnings(action="ignore"):
            syntax = ast.parse(text.strip(), mode="eval")
        return ast.literal_eval(_WithoutNumpy().visit(syntax))
    except SyntaxError as error:
        if "nested" in error.msg:
            raise LimitError(Message("given.too deep")) from None
        problem = Message("given.at line", n=error.lineno or 1, column=error.offset or 1)
    except (ValueError, TypeError):
        problem = Message("given.not plain")
    neither = Message("given.neither", json=as_json, python=problem)
    raise InputError(Message("given.unreadable", error=neither))


class _WithoutNumpy(ast.NodeTransformer):
    """NumPy prints its scalars as `np.int64(1)`."""

    def visit_Call(self, node: ast.Call) -> ast.expr:
        is_scalar = len(node.args) == 1 and _NUMPY_SCALAR.fullmatch(ast.unparse(node.func))
        return node.args[0] if is_scalar else node
