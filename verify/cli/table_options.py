"""The options that say how to read a table, shared by the commands that take one."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

import click

from verify.data.loader import load
from verify.data.table import Table
from verify.files import check_outputs
from verify.reports.reading import reading_warnings

_COLUMNS: dict[str, Any] = {"metavar": "COLUMNS", "multiple": True}
_OPTIONS: dict[str, dict[str, Any]] = {
    "target": {"metavar": "COLUMN"},
    "nominal": _COLUMNS,
    "continuous": _COLUMNS,
    "ordinal": {"metavar": "COLUMN=A,B,...", "multiple": True},
    "ignore": _COLUMNS,
    "weights": {"metavar": "COLUMN"},
    "counts": _COLUMNS,
    "missing": {"metavar": "MARK", "multiple": True},
    "names": {"metavar": "A,B,..."},
    "header": {"default": None},
    "skip": {"metavar": "N", "type": int},
    "separator": {"metavar": "CHAR|tab|space"},
    "decimal": {"metavar": ".|,"},
    "sheet": {"metavar": "NAME"},
    "encoding": {"metavar": "NAME"},
}


def table_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets `table_options`: those that were given, as keywords for `load`."""

    @wraps(command)
    def gather(**arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in _OPTIONS}
        if given["names"]:
            given["names"] = given["names"].replace("，", ",").split(",")
        command(table_options={k: v for k, v in given.items() if v not in (None, ())}, **arguments)

    for name, settings in reversed(_OPTIONS.items()):
        flag = "--header/--no-header" if name == "header" else f"--{name}"
        click.option(flag, name, **settings)(gather)
    return gather


def load_table(source: str, options: Mapping[str, Any], lang: str = "en") -> Table:
    """Load a table, and warn on standard error of what may not be read as the user meant."""
    table = load(source, **options)
    check_outputs()
    for warning in reading_warnings(table, lang):
        click.echo(f"verify: {warning}", err=True)
    return table
