"""One command-line option per rule, shared by the commands that take a rule set."""

from collections.abc import Callable
from functools import wraps
from typing import Any, get_origin

import click

from verify.trees.rules import CONVENTIONS, RULE_SETS, choices_of
from verify.wording import Message


def rule_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds `--rules` and the overrides; the command gets `rules` (or None) and `overrides`."""

    @wraps(command)
    def gather(**arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in CONVENTIONS}
        command(overrides={k: v for k, v in given.items() if v not in (None, ())}, **arguments)

    for name, kind in reversed(CONVENTIONS.items()):
        flag = name.replace("_", "-")
        settings: dict[str, Any] = {"multiple": get_origin(kind) is tuple, "default": None}
        if choices := choices_of(name):
            settings["metavar"] = "|".join(choices)
        spelling = f"--{flag}/--no-{flag}" if kind is bool else f"--{flag}"
        click.option(spelling, name, help=str(Message(f"help.options.{flag}")), **settings)(gather)
    return click.option(
        "--rules", metavar="|".join(RULE_SETS), help=str(Message("help.options.rules"))
    )(gather)
