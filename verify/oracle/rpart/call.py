"""The call that made a fit, where it was pasted with the printout. It is read, never run."""

import re
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from verify.data.table import Table
from verify.exact import rational
from verify.oracle.importers.naming import NUMBER
from verify.oracle.rpart.fit import CONTROL, RpartFit, control_settings
from verify.oracle.rpart.variables import check_response, find_column
from verify.wording import Message

_CALL = re.compile(r"\brpart\(")
_FORMULA = re.compile(r"\brpart\(\s*(?:formula\s*=\s*)?([^~,\n]{1,200}?)\s*~([^,]{1,5000}),")
_NAME = r"(?:(?:as\.)?factor\()?(?:`[^`]+`|[\w.]+)\)?"
_SETTING = re.compile(rf"\b({'|'.join(CONTROL)}|cp|surrogatestyle)\s*=\s*({NUMBER})L?\s*[,)]")
_PROMPT = re.compile(r"^\s*[>+] ", re.MULTILINE)


def as_called(fit: RpartFit, table: Table, text: str) -> tuple[RpartFit, Table] | None:
    """The fit with the call's settings, and the table with the formula's columns."""
    if len(_CALL.findall(text)) != 1:
        return None
    text = _PROMPT.sub("", text)
    control = {name: rational(number) for name, number in _SETTING.findall(text)}
    settings = control_settings(control)
    if not fit.regression and re.search(r"""\bsplit\s*=\s*["']info""", text):
        settings["criterion"] = "entropy"
    pruned = bool(re.search(r"\b(?:prune|prune\.rpart|snip\.rpart)\(|\bprint\(.*\bcp\b", text))
    if formula := _FORMULA.search(text):
        check_response(table, formula[1])
        table = _with_terms(table, formula[2])
    argument = re.search(r"\b(prior|loss|cost)\s*=", text)
    excuse = Message("rpart.excuses.argument", name=argument[1]) if argument else None
    return replace(fit, settings=settings, pruned=pruned, unmodelled=excuse), table


def shows_every_limit(text: str) -> bool:
    """Of a text with a call. It does not if a limit is a variable, or is set elsewhere."""
    rest = _SETTING.sub("", _PROMPT.sub("", text))
    return not re.search(rf"\b({'|'.join(CONTROL)}|cp)\s*=|\bcontrol\s*=\s*[\w.]+\s*[,)]", rest)


def _with_terms(table: Table, terms: str) -> Table:
    """Of `a + b` or `. - c`; any other formula leaves the table whole."""
    if not re.fullmatch(rf"\s*{_NAME}(?:\s*[-+]\s*{_NAME})*\s*", terms):
        return table
    names: list[str] = []
    for sign, term in re.findall(rf"([-+]?)\s*({_NAME})", terms):
        columns = table.attributes if term == "." else [find_column(table, term)]
        own = [column.name for column in columns if column and column is not table.target]
        names = [name for name in names if name not in own] + own * (sign != "-")
    return replace(table, attributes=tuple(map(table.column, names))) if names else table


def coupled(settings: Mapping[str, object]) -> dict[str, object]:
    """What R makes of one minimum size when it is given only the other.

    >>> coupled({"min_split_rows": 5}), coupled({"min_leaf_rows": 3})
    ({'min_leaf_rows': 2}, {'min_split_rows': 9})
    """
    split, leaf = (settings.get(name) for name in ("min_split_rows", "min_leaf_rows"))
    if split is not None and leaf is None:
        return {"min_leaf_rows": max(1, round(Fraction(rational(str(split)), 3)))}
    if split is None and leaf is not None:
        return {"min_split_rows": int(3 * rational(str(leaf)))}
    return {}
