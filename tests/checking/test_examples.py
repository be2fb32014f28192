"""The worked examples: their known errors, and their committed reports."""

from functools import cache
from pathlib import Path

import pytest
from click.testing import CliRunner

import verify
from verify.cli import cli

EXAMPLES = Path(__file__).parents[2] / "worked_examples"


@cache
def findings(name):
    return verify.check(EXAMPLES / name / "claims.toml").findings


def figure(name, line, printed):
    return [f for f in findings(name) if (f.line, f.printed) == (line, printed)][-1]


def test_committed_reports_are_current(tmp_path):
    assert CliRunner().invoke(cli, ["examples", "--out", str(tmp_path)]).exit_code == 0
    written = [tmp_path / "README.md", *tmp_path.glob("*/report.md")]
    assert len(written) == 1 + len(list(EXAMPLES.glob("*/claims.toml")))
    for path in written:
        committed = (EXAMPLES / path.relative_to(tmp_path)).read_text(encoding="utf-8")
        assert committed == path.read_text(encoding="utf-8"), (
            "stale: run `verify examples --out worked_examples`"
        )


@pytest.mark.parametrize(
    ("name", "line", "printed", "right", "code"),
    [
        ("post-003", 5, "0.988", "0.998", "slipped-digit"),
        ("post-003", 6, "0.988", "0.998", "repeats"),
        ("post-004", 39, "1.117", "1.087", "arithmetic"),
        ("post-004", 125, "0.097", "0.141", "follows"),
        ("post-004", 205, "0.004", "0.006", "follows"),
        ("post-004", 251, "0.417", "0.721", "arithmetic"),
        ("post-004", 257, "0.760", "0.306", "arithmetic"),
        ("post-004", 275, "0.760", "0.306", "arithmetic"),
        ("post-004", 251, "0.347", "0.043", "follows"),
        ("post-004", 263, "0.303", "0.331", "follows"),
        ("post-004", 269, "0.363", "0.458", "follows"),
        ("post-004", 299, "0.171", "0.322", "follows"),
        ("post-004", 311, "0.322", "0.722", "follows"),
        ("post-004", 313, "色泽, 触感", "触感", "follows"),
        ("post-000", 99, "5/7", "3/7", "slip-in-working"),
        ("post-000", 299, "0.039", "0.041", None),
        ("post-000", 300, "0.291", "0.297", "slipped-digit"),
        ("post-000", 301, "纹理", "敲声", None),
    ],
)
def test_errors(name, line, printed, right, code):
    finding = figure(name, line, printed)
    assert (finding.verdict, finding.right) == ("wrong", right)
    assert code in finding.codes if code else not finding.codes


@pytest.mark.parametrize(
    ("name", "line", "printed"),
    [
        ("post-004", 69, "0.109"),
        ("post-004", 181, "0.290"),
        ("post-000", 148, "0.057"),
        ("post-000", 184, "0.263"),
        ("post-000", 200, "0.381"),
        ("post-002", 86, "4.088"),
    ],
)
def test_rounding(name, line, printed):
    assert figure(name, line, printed).verdict == "rounding"


def test_the_miscounts_behind_a_gain():
    causes = [findings("post-004")[index] for index in figure("post-004", 125, "0.097").follows]
    assert {("敲声=沉闷",), ("敲声=清脆",)} <= {finding.node for finding in causes}


def test_only_one_miscount_changes_the_tree():
    # Under 纹理=稍糊, 敲声 is miscounted too, but loses at 0.171 as it does at its true 0.322.
    changing = {f.line for f in findings("post-004") if f.changes_tree}
    assert changing == {309, 311, 313}


def test_right_for_the_wrong_reason():
    for line, printed in ((193, "1"), (277, "脐部")):
        finding = figure("post-004", line, printed)
        assert (finding.verdict, bool(finding.follows)) == ("correct", True)


@pytest.mark.parametrize(
    ("name", "starred"),
    [
        ("mitchell", ["0.246", "0.151", "0.970", "0.570", "0.019"]),
        ("witten-frank", ["0.693"]),
        ("han", ["0.246", "0.151"]),
        ("quinlan-1993", []),
        ("russell-norvig", []),
        ("tan", []),
    ],
)
def test_the_books_differ_by_rounding_only(name, starred):
    others = [(f.printed, f.verdict) for f in findings(name) if f.verdict != "correct"]
    assert others == [(printed, "rounding") for printed in starred]
