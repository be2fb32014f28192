"""Our own derivations, read as anyone's post."""

import random
import re

import pytest
from click.testing import CliRunner

from verify.cli import cli

DERIVATIONS = [
    ("weather", "md"),
    ("weather --criterion error --lang zh", "html"),
    ("weather --base e --carry --depth 0", "tex"),
    ("watermelon-2.0 --lang zh --depth 1", "tex"),
    ("watermelon-3.0-en --depth 0 --ignore color,root,sound", "md"),
    ("watermelon-2.0a --lang zh --rules c45 --depth 0", "html"),
    ("watermelon-2.0a-en --rules cart --depth 0", "md"),
    ("watermelon-2.0 --lang zh --validation 4,5,8,9,11,12,13 --prune post --tables-only", "md"),
    ("loan-lihang --lang zh --notation lihang --rules c45 --carry", "md"),
    ("loan-tan --rules cart", "html"),
    ("restaurant --rules cart --depth 1", "md"),
    ("weather-numeric --rules j48 --notation mitchell --depth 0", "tex"),
    ("weather-numeric --rules sklearn --ignore outlook,windy --tables-only", "md"),
]


def derived(arguments, form="md"):
    run = CliRunner().invoke(cli, ["derive", *arguments.split(), "--format", form])
    assert run.exit_code == 0, run.output
    return run.stdout


@pytest.mark.parametrize(("arguments", "form"), DERIVATIONS)
def test_a_derivation_is_clean_and_nearly_all_checked(check, arguments, form):
    read = check(derived(arguments, form), f"post.{form}")
    figures = [finding for finding in read.results if finding.codes != ("definition",)]
    on_data = [f for f in figures if f.basis == "data" and f.verdict != "unchecked"]
    assert (read.wrong, read.asked) == ([], [])
    assert len(on_data) >= max(0.8 * len(figures), 20)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("arguments", "form"),
    [
        ("weather --depth 1", "md"),
        ("loan-lihang --lang zh --rules c45", "tex"),
        ("loan-tan --rules cart --depth 0", "html"),
    ],
)
def test_one_altered_figure_is_found(check, arguments, form, seed):
    text, draw = derived(arguments, form), random.Random(seed)
    figure = draw.choice(list(re.finditer(r"(?<![\d.])0\.\d{3,4}(?![\d.])", text)))
    at = figure.start() + 2
    digit = (int(text[at]) + draw.randint(2, 8)) % 10
    read = check(f"{text[:at]}{digit}{text[at + 1 :]}", f"post.{form}")
    assert f"0.{digit}{figure[0][3:]}" in [printed.lstrip("-") for printed in read.wrong]
    assert {f.line for f in read.findings if f.verdict == "wrong"} == {text.count("\n", 0, at) + 1}


AWKWARD_VALUES = {
    "A": ["none", "some", "a lot"],
    "level": ["1", "2", "3"],
    "age": ["0-9", "10-19", "20-29", "30+"],
    "grade": ["A", "B", "C"],
    "income": ["<5k", "5k-10k", ">10k"],
}


@pytest.mark.parametrize("seed", range(12))
def test_names_and_values_that_look_like_notation_draw_no_accusation(check, saved, seed):
    chance = random.Random(seed)
    names = chance.sample(sorted(AWKWARD_VALUES), 3)
    rows = [
        [*(chance.choice(AWKWARD_VALUES[name]) for name in names), chance.choice("+-")]
        for _ in range(12)
    ]
    table = saved("\n".join(map(",".join, [[*names, "class"], *rows])), "table.csv")
    rules, notation = chance.choice(["cart", "cart", "c45"]), chance.choice(["lihang", "mitchell"])
    read = check(derived(f"{table} --rules {rules} --notation {notation} --depth 1"))
    assert read.wrong == []
    assert any(finding.basis == "data" and finding.verdict == "correct" for finding in read.results)
