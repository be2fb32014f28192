"""A statement's syntax, and what it may change. Other languages are read as Python."""

import ast
import re
import warnings
from typing import NamedTuple

_AS_PYTHON = (
    (re.compile(r"^(?:const|let|var) +"), ""),
    (re.compile(r"\bprint +(?![ (])(.*)"), r"print(\1)"),
    (re.compile(r"\bconsole\.log\b"), "print"),
    (re.compile(r"^([\w.]+) *<-"), r"\1 ="),
    (re.compile(r"\.?\^"), "**"),
    (re.compile(r"(?<!\d)\.(?=[*/])"), ""),
    (re.compile(r"(?<=\w)\$(\w+)"), r"['\1']"),
    (re.compile(r"\[[\d.]+(?: +[\d.]+)+\]"), lambda found: ", ".join(found[0].split())),
    (re.compile(r"(?<=[-+*/])\n"), " "),
)
_CHANGED = re.compile(
    r"(?<![\w.])(\w+)(?=(?:\[[^\n=]{0,80}\]|[.$]\w+|(?: *, *\w+){1,8})? *(?:[-+*/]?=(?!=)|<-| in )"
    r"|\.(?!count|head|items|values|keys)\w+\()|\b(?:del|def|as|function) +(\w+)"
)
_FUNCTION = re.compile(r"(?:def|class|function) +\w+|[\w.]+ *(?:=|<-)(?= *function\b)")
_FLOORED = re.compile(r"\bprint +(?![ (]).*(?<![\w.])\d+ ?/ ?\d+(?![\d.])")
"""Python 2 may round such a fraction down."""
_LONGEST_STATEMENT = 20_000
"""Characters, which hold a table of some hundred rows."""


class SideEffects(NamedTuple):
    names: frozenset[str] = frozenset()
    """Those outside the function that it sets."""
    alters_arguments: bool = False
    prints: bool = False


def parsed(code: str) -> ast.stmt | None:
    if len(code) > _LONGEST_STATEMENT or _FLOORED.search(code):
        return None
    for pattern, new in _AS_PYTHON:
        code = pattern.sub(new, code)
    try:
        with warnings.catch_warnings(action="ignore"):
            return next(iter(ast.parse(code).body), None)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def side_effects(function: ast.FunctionDef) -> SideEffects:
    own = {parameter.arg for parameter in function.args.args}
    outer: set[str] = set()
    alters = prints = False
    for node in ast.walk(function):
        match node:
            case ast.Global(names=names):
                outer.update(names)
            case ast.Subscript(target, _, ast.Store() | ast.Del()) | ast.Expr(
                ast.Call(ast.Attribute(target))
            ):
                while isinstance(target, ast.Subscript | ast.Attribute):
                    target = target.value
                alters |= isinstance(target, ast.Name) and target.id in own
            case ast.Name(id="print"):
                prints = True
    return SideEffects(frozenset(outer), alters, prints)


def names_changed(code: str) -> set[str]:
    """Those that it may assign to or alter. A function keeps its own names to itself."""
    heading = _FUNCTION.match(code)
    return {own[1] or own[2] for own in _CHANGED.finditer(heading[0] if heading else code)}
