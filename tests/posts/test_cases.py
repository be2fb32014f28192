"""The small posts of cases.toml."""

import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

from verify.cli import cli

SUITE = tomllib.loads(Path(__file__).with_name("cases.toml").read_text(encoding="utf-8"))
WANTED = {"passes": {"correct", "rounding"}, "wrong": {"wrong"}, "raised": {"wrong", "question"}}


def cases(key=None):
    return [pytest.param(c, id=c["kind"]) for c in SUITE["case"] if key is None or c.get(key)]


def opening(case):
    return SUITE["openings"].get(case.get("after"), "")


@pytest.mark.parametrize("case", cases())
def test_a_case_gets_its_verdicts(check, case):
    read = check(opening(case) + case["text"] + "\n", data=case.get("data"))
    own = [finding for finding in read.findings if finding.line > opening(case).count("\n")]

    def verdicts(printed=None):
        same = (f for f in own if printed is None or f.printed.strip("-") == printed.strip("-"))
        return {"question" if finding.suspect else finding.verdict for finding in same}

    for kind, wanted in WANTED.items():
        for printed in case.get(kind, ()):
            assert verdicts(printed) & wanted, printed
    for printed in (*case.get("passes", ()), *case.get("spared", ())):
        assert "wrong" not in verdicts(printed)
    assert not (case.get("clean") and read.wrong)
    assert not case.get("flawed") or verdicts() & WANTED["raised"]
    assert all(finding.proof for finding in read.findings if finding.verdict == "wrong")


@pytest.mark.parametrize("case", cases("clean"))
def test_a_right_post_is_not_rewritten(saved, case):
    post = saved(opening(case) + case["text"] + "\n", "post.md")
    before = post.read_bytes()
    run = CliRunner().invoke(cli, ["check", str(post), "--fix"])
    assert run.exit_code == 0 or "nothing could be checked" in run.output
    assert post.read_bytes() == before
