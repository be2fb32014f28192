"""Writes the derivations in worked_examples. Run it with Python after a change to them."""

import shlex
from contextlib import chdir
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
PICTURES = {
    "pruned-tree": (
        "The post-pruned tree, with one row's path",
        f"{HOLD_OUT} --prune post --classify 脐部=稍凹,根蒂=稍蜷,色泽=乌黑 --format svg",
    )
}
CHAPTER_4 = """\
# Chapter 4, derived

The worked examples of chapter 4 of Zhou Zhihua's *Machine Learning* (2016), as `verify derive`
writes them. The Chinese files come from the same commands with `--lang zh`, on the tables without
`-en`.
"""
REGRESSION_AND_PRUNING = """\
# Regression and pruning, derived

As `verify derive` writes them; the Chinese files come from the same commands with `--lang zh`.
Three tables are made up so that their trees have the counts of a published example of pruning:
`links.csv` those in Alexey Grigorev's ML Wiki, `tan.csv` those of Tan, Steinbach and Kumar, and
`contracts.csv` those of Witten and Frank. `greedy.csv` is from one of Tan's exercises.

The published figures are checked in the reports on Li Hang's [5.2](../li-hang-5.2/report.md) and
[8.2](../li-hang-8.2/report.md), on [Sayad](../sayad/report.md) and on the
[ML Wiki](../ml-wiki/report.md).
"""
FURTHER_EXAMPLES = {
    "li-hang-5.2": (
        "A least-squares tree: Li Hang, exercise 5.2",
        "li-hang-5.2 --rules cart-regression --max-depth 2 --threshold lower",
    ),
    "li-hang-8.2": ("Boosted stumps: Li Hang, example 8.2", "li-hang-8.2 --boost 6"),
    "li-hang-8.2-carried": (
        "The same with the book's leaves of two places",
        "li-hang-8.2 --boost 6 --carry --places 2",
    ),
    "hours-played": (
        "Standard-deviation reduction: Saed Sayad's hours played",
        "hours-played --rules sdr --min-cv 0.1 --min-split-rows 4",
    ),
    "weakest-links": (
        "Cost-complexity pruning, with tied links",
        "links.csv --rules cart --depth 0 --prune cost-complexity --ccp-risk errors "
        "--tied-links one-by-one",
    ),
    "cost-complexity": (
        "Cost-complexity pruning, with the choice on validation rows",
        f"{HOLD_OUT} --rules cart --prune cost-complexity --depth 0",
    ),
    "tan": ("Half an error for each leaf", "tan.csv --counts yes,no --pessimistic tan"),
    "witten-frank": (
        "Pruning by the normal approximation",
        "contracts.csv --counts bad,good --pessimistic witten-frank",
    ),
    "what-if": (
        "A forced split that beats the greedy one, and the tree as rules",
        "greedy.csv --counts C1,C2 --nominal X,Y,Z --criterion error --max-depth 2 --force X "
        "--if-then",
    ),
    "chi-square": ("χ² of the weather's splits", "weather --chi-square --node 1"),
}
FOLDERS = {
    "chapter-4": (CHAPTER_4, EXAMPLES | PICTURES),
    "regression-and-pruning": (REGRESSION_AND_PRUNING, FURTHER_EXAMPLES),
}
WORKED_EXAMPLES = Path(__file__).parents[1] / "worked_examples"


def arguments(command: str, lang: str) -> list[str]:
    if lang == "zh":
        return [*command.split(), "--lang", "zh"]
    table, _, options = command.partition(" ")
    for chinese, english in WATERMELON_ENGLISH.items():
        options = options.replace(chinese, shlex.quote(english))
    return [table + "-en" * table.startswith("watermelon"), *shlex.split(options)]


def derived(command: str, lang: str) -> str:
    result = CliRunner().invoke(cli, ["derive", *arguments(command, lang)], catch_exceptions=False)
    if result.exit_code:
        raise SystemExit(result.stderr)
    return result.stdout


def files(folder: str) -> dict[str, str]:
    introduction, examples = FOLDERS[folder]
    found, rows = {}, ["| Topic | Files | `verify derive` … |", "| --- | --- | --- |"]
    for name, (topic, command) in examples.items():
        suffix = "svg" if name in PICTURES else "md"
        with chdir(WORKED_EXAMPLES / folder):
            found |= {f"{name}.{lang}.{suffix}": derived(command, lang) for lang in ("en", "zh")}
        links = f"[English]({name}.en.{suffix}), [中文]({name}.zh.{suffix})"
        rows.append(f"| {topic} | {links} | `{shlex.join(arguments(command, 'en'))}` |")
    return found | {"README.md": "\n".join([introduction, *rows, ""])}


if __name__ == "__main__":
    for folder in FOLDERS:
        for name, text in files(folder).items():
            (WORKED_EXAMPLES / folder / name).write_text(text, encoding="utf-8", newline="\n")
