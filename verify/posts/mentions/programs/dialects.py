"""A statement's syntax tree. Other languages are read where they are like Python."""

import ast
import re
import warnings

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
_LONGEST_STATEMENT = 20_000
"""Characters, which hold a table of some hundred rows."""


def parsed(code: str) -> ast.stmt | None:
    if len(code) > _LONGEST_STATEMENT:
        return None
    for pattern, new in _AS_PYTHON:
        code = pattern.sub(new, code)
    try:
        with warnings.catch_warnings(action="ignore"):
            return next(iter(ast.parse(code).body), None)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def names_changed(code: str) -> set[str]:
    """Those that it may assign to or alter. A function keeps its own names to itself."""
    heading = _FUNCTION.match(code)
    return {own[1] or own[2] for own in _CHANGED.finditer(heading[0] if heading else code)}
