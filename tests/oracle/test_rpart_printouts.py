"""Printouts as people paste and save them. R made these, and is not needed to read them."""

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

import verify
from verify.cli import cli

SESSION = (Path(__file__).parents[2] / "docs" / "examples" / "hours.txt").read_text("utf-8")
HOURS = SESSION.partition("> fit\n")[2]
WEATHER = """n= 14

node), split, n, loss, yval, (yprob)
      * denotes terminal node

1) root 14 5 yes (0.3571429 0.6428571)
  2) outlook=rain,sunny 10 5 no (0.5000000 0.5000000)
    4) humidity=high 5 1 no (0.8000000 0.2000000) *
    5) humidity=normal 5 1 yes (0.2000000 0.8000000) *
  3) outlook=overcast 4 0 yes (0.0000000 1.0000000) *
"""
FITS = {"hours-played": (HOURS, 7), "weather": (WEATHER, 5)}


def each_line(pattern):
    return lambda text: "".join(pattern.format(n, s) for n, s in enumerate(text.splitlines(), 1))


PASTINGS = {
    "knitr": each_line("## {1}\n"),
    "reprex": each_line("#> {1}\n"),
    "quoted": each_line("> {1}\n"),
    "capture.output": each_line(' [{0}] "{1}"   \n'),
    "double-spaced": each_line("{1}\n\n"),
    "fenced": lambda text: f"My tree:\n\n```\n{text}```\n\n1) Why is it so?",
    "web page": lambda text: text.replace(" ", "\xa0"),
    "unindented": lambda text: re.sub(" +", " ", text),
    "nodes only": lambda text: text[text.index("1) root") :],
    "console": lambda text: f"> print(fit)\n{text}> plot(fit)\n",
}


def run(tmp_path, data, text, *options, encoding="utf-8"):
    (path := tmp_path / "fit.txt").write_bytes(text.encode(encoding))
    return CliRunner().invoke(cli, ["judge", data, str(path), "--rules", "rpart", *options])


@pytest.mark.parametrize("pasting", PASTINGS)
@pytest.mark.parametrize("data", FITS)
def test_every_way_of_pasting_gives_the_same_nodes(data, pasting):
    text, nodes = FITS[data]
    judgement = verify.judge(PASTINGS[pasting](text), data, min_split_rows=6)
    assert (judgement.ok, judgement.complete, len(judgement.nodes)) == (True, True, nodes)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_as_windows_saves_it(tmp_path, encoding):
    text = SESSION.replace("\n", "\r\n")
    result = run(tmp_path, "hours-played", text, "--format", "json", encoding=encoding)
    assert result.exit_code == 0
    assert json.loads(result.stdout)["counts"]["best"] == 7


@pytest.mark.parametrize(
    ("data", "right", "altered", "reason"),
    [
        ("hours-played", "43.20000", "43.20010", "wrong-value"),
        ("hours-played", "182.8000", "182.9000", "misreported"),
        ("weather", "5 1 no (0.8", "5 1 yes (0.8", "misreported"),
        ("weather", "4 0 yes", "4 4 no", "minority-label"),
    ],
)
def test_one_altered_figure_fails_its_node_alone(data, right, altered, reason):
    (node,) = verify.judge(FITS[data][0].replace(right, altered), data).failures
    assert reason in [finding.reason for finding in node.findings]


def test_a_pasted_call_is_held_to(tmp_path):
    for call in ("minsplit = 9", "control = rpart.control(minsplit = 6,\n+   cp = 0.3)"):
        assert run(tmp_path, "hours-played", SESSION.replace("minsplit = 6", call)).exit_code == 1
    assert verify.judge(SESSION.replace("minsplit = 6", "control = mine"), "hours-played").ok


def test_one_minimum_size_sets_the_other_as_in_r():
    assert verify.judge(HOURS, "hours-played", min_split_rows=6).rules.min_leaf_rows == 2
    assert verify.judge(HOURS, "hours-played", min_leaf_rows=2).rules.min_split_rows == 6


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (HOURS.rpartition("   3)")[0], "incomplete at node 1"),
        (HOURS + HOURS, "several"),
        (HOURS.replace("root 14", "root 15").replace("sunny 10", "sunny 11"), "15 rows"),
        (HOURS.replace("outlook", "sky"), "sky"),
        (HOURS.replace("=hot", "=warm"), "warm"),
        (HOURS.replace("46.25000", "many"), "cannot read node 3"),
        ("        CP nsplit rel error xerror\n1 0.19 0 1 1.2\n", "print(fit)"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, text, said):
    result = run(tmp_path, "hours-played", text)
    assert result.exit_code == 2
    assert said in result.stderr
