"""Writes the other files of this folder. Run it with Python after a change to derivations."""

import shlex
from pathlib import Path

from click.testing import CliRunner

from verify.cli import cli
from verify.data.datasets import WATERMELON_ENGLISH

HOLD_OUT = "watermelon-2.0 --validation 4,5,8,9,11,12,13 --prefer 脐部"
EXAMPLES = {
    "gain": ("Information gain", "watermelon-2.0"),
    "gain-carried": ("The root with the book's rounding: 0.109", "watermelon-2.0 --carry --node 1"),
    "row-number": (
        "Gain's bias: the row number as an attribute",
        "watermelon-2.0 --nominal 编号",
    ),
    "gain-ratio": ("Gain ratio", "watermelon-2.0 --rules c45"),
    "gain-ratio-row-number": (
        "Gain ratio with the row number",
        "watermelon-2.0 --rules c45 --nominal 编号 --node 1",
    ),
    "gini": ("Gini index, one branch per value", "watermelon-2.0 --criterion gini"),
    "cart": ("Gini index, two-way splits", "watermelon-2.0 --rules cart"),
    "pre-pruning": ("Pre-pruning", f"{HOLD_OUT} --prune pre --tables-only"),
    "post-pruning": ("Post-pruning", f"{HOLD_OUT} --prune post --tables-only"),
    "continuous": ("Continuous values", "watermelon-3.0"),
    "missing": ("Missing values", "watermelon-2.0a"),
    "j48": ("Weka's J48, with its own pruning", "watermelon-2.0 --rules j48 --tables-only"),
}
PICTURE = f"{HOLD_OUT} --prune post --classify 脐部=稍凹,根蒂=稍蜷,色泽=乌黑 --format svg"
INTRODUCTION = """\
# Chapter 4, derived

The worked examples of chapter 4 of Zhou Zhihua's *Machine Learning* (2016), as `verify derive`
writes them. `python regenerate.py` writes every file here again, and a test fails if one is stale.

The Chinese files come from the same commands with `--lang zh`, on the tables without `-en`.

| Topic | Files | `verify derive` … |
| --- | --- | --- |
"""


def arguments(command: str, lang: str) -> list[str]:
    if lang == "zh":
        return [*command.split(), "--lang", "zh"]
    table, options = command.split(maxsplit=1) if " " in command else (command, "")
    for chinese, english in WATERMELON_ENGLISH.items():
        options = options.replace(chinese, shlex.quote(english))
    return [f"{table}-en", *shlex.split(options)]


def derived(command: str, lang: str) -> str:
    result = CliRunner().invoke(cli, ["derive", *arguments(command, lang)], catch_exceptions=False)
    if result.exit_code:
        raise SystemExit(result.stderr)
    return result.stdout


def files() -> dict[str, str]:
    found = {"README.md": INTRODUCTION}
    listed = [(name, "md", *example) for name, example in EXAMPLES.items()]
    listed.append(("pruned-tree", "svg", "The post-pruned tree, with one row's path", PICTURE))
    for name, suffix, topic, command in listed:
        found |= {f"{name}.{lang}.{suffix}": derived(command, lang) for lang in ("en", "zh")}
        links = f"[English]({name}.en.{suffix}), [中文]({name}.zh.{suffix})"
        found["README.md"] += f"| {topic} | {links} | `{shlex.join(arguments(command, 'en'))}` |\n"
    return found


if __name__ == "__main__":
    for name, text in files().items():
        (Path(__file__).parent / name).write_text(text, encoding="utf-8", newline="\n")
