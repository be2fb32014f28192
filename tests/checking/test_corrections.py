"""What `verify check` writes: corrections, and never over an input."""

import json
import os
from pathlib import Path

import pytest

import verify
from tests.checking.running import CHINESE, CLEAN, POST, run, save
from verify.data.writers import to_csv

WEATHER = ("--data", "weather")
MELONS = ("--data", "watermelon-2.0")
MENDED = "overcast: 4 days (4 yes, 0 no)"
GAINS = "Gain(S, outlook) = 0.247\nGain(S, humidity) = 0.152\nGain(S, wind) = 0.084\n"
PRINTING = {
    "cell_type": "code",
    "source": ["print(gains)"],
    "outputs": [{"output_type": "stream", "text": [GAINS]}],
}
TABLE = "outlook,play\nsunny,no\nrain,yes\nrain,no\n"


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("encoding", "ending"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("gbk", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")],
)
def test_fix_changes_nothing_but_the_figures(encoding, ending):
    text = CHINESE.replace("\n", ending)
    assert run(save("post.md", text, encoding), "--fix", *MELONS).exit_code == 0
    mended = text.replace("0.989", "0.998").replace("0.114", "0.141")
    assert Path("post.md").read_bytes() == mended.encode(encoding)
    assert os.listdir() == ["post.md"]


def test_fix_mends_consequences_and_leaves_words():
    result = run(save("post.md", POST), "--fix", *WEATHER)
    assert result.exit_code == 1
    errors = [f.printed for f in verify.check("post.md").findings if f.verdict == "wrong"]
    assert errors == ["Humidity"]


def test_fix_removes_a_stray_sign():
    run(save("post.md", CHINESE.replace("0.114", "-0.141")), "--fix", *MELONS)
    assert "Gain(D,敲声) = 0.141" in Path("post.md").read_text(encoding="utf-8")


def test_fix_leaves_what_only_arithmetic_shows():
    text = CLEAN.replace("0.940", "0.904")
    assert run(save("post.md", text), "--fix").exit_code == 1
    assert Path("post.md").read_text() == text


def test_fix_edits_against_a_table_that_the_post_prints():
    rows = verify.load("weather")
    head, *body = (f"| {line.replace(',', ' | ')} |\n" for line in to_csv(rows).splitlines())
    text = "".join([head, "|---" * head.count(" |") + "|\n", *body, "\n", GAINS])
    assert run(save("post.md", text), "--fix").exit_code == 0
    assert text_of("post.md") == text.replace("0.084", "0.048")


@pytest.mark.parametrize(
    ("name", "text", "code"),
    [
        ("output.md", f"```python\nprint(gains)\n```\n\n```\n{GAINS}```\n", 1),
        ("output.ipynb", json.dumps({"cells": [PRINTING]}, indent=1), 1),
        ("question.md", GAINS.replace("Gain(S, wind)", "\nDrop a day.\n\nGain(S, outlook)"), 0),
    ],
)
def test_fix_leaves_a_programs_output_and_a_question(name, text, code):
    result = run(save(name, text), "--fix", *WEATHER)
    assert (result.exit_code, text_of(name)) == (code, text)
    assert "0.084" in result.stdout


def test_diff_leaves_the_file():
    result = run(save("post.md", POST), "--diff")
    assert "+- overcast: 4 days (4 yes, 0 no)" in result.stdout
    assert Path("post.md").read_text(encoding="utf-8") == POST


def text_of(name):
    return Path(name).read_text(encoding="utf-8")


def test_against_a_recognised_table_fix_shows_the_edits_and_asks_for_the_table():
    result = run(save("post.md", POST), "--fix")
    assert (result.exit_code, text_of("post.md")) == (1, POST)
    assert f"+- {MENDED}" in result.stdout
    assert "--data weather" in result.stderr


def test_the_edits_that_wait_leave_json_whole():
    result = run(save("post.md", POST), "--fix", "--format", "json")
    assert json.loads(result.stdout)["findings"]
    assert f"+- {MENDED}" in result.stderr


@pytest.mark.parametrize("writing", [["-o"], ["--save-claims"], ["--diff", "-o"], ["--fix", "-o"]])
@pytest.mark.parametrize("target", ["post.md", "w.csv", "./sub/../w.csv", "soft.csv", "hard.csv"])
def test_no_input_is_written_over(writing, target):
    save("post.md", POST)
    save("w.csv", TABLE)
    Path("sub").mkdir()
    os.symlink("w.csv", "soft.csv")
    os.link("w.csv", "hard.csv")
    result = run("post.md", "--data", "w.csv", *writing, target)
    assert (result.exit_code, text_of("post.md"), text_of("w.csv")) == (2, POST, TABLE)
    assert Path(target).name in result.stderr


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("claims.toml", 'version = 1\ndata = "w.csv"\nclaims = [{ entropy = 0.918 }]'),
        ("post.md", "<!-- verify: table=w.csv -->\n\nEntropy(S) = 0.918\n"),
    ],
)
def test_a_table_that_a_document_names_is_an_input(name, text):
    save("w.csv", TABLE)
    assert run(save(name, text)).exit_code == 0
    assert (run(name, "-o", "w.csv").exit_code, text_of("w.csv")) == (2, TABLE)


def test_a_clash_stops_the_run_before_any_correction():
    save("posts/a.md", POST)
    save("posts/b.md", CLEAN)
    assert run("posts", "--fix", *WEATHER, "-o", "posts/b.md").exit_code == 2
    assert (text_of("posts/a.md"), text_of("posts/b.md")) == (POST, CLEAN)


def test_the_report_and_the_claims_cannot_share_a_file():
    assert run(save("post.md", POST), "-o", "out", "--save-claims", "out").exit_code == 2
    assert not Path("out").exists()


@pytest.mark.parametrize("given", ["posts", "posts/link.md"])
def test_fix_follows_no_link_out_of_the_folder(given):
    save("elsewhere/post.md", POST)
    save("posts/own.md", POST)
    os.symlink("../elsewhere/post.md", "posts/link.md")
    result = run(given, "posts/own.md", "--fix", *WEATHER)
    assert (result.exit_code, text_of("elsewhere/post.md")) == (2, POST)
    assert "link.md" in result.stderr
    assert Path("posts/link.md").is_symlink()
    assert MENDED in text_of("posts/own.md")


def test_fix_follows_no_link_to_a_folder():
    save("elsewhere/post.md", POST)
    save("posts/own.md", CLEAN)
    os.symlink("../elsewhere", "posts/more")
    run("posts", "--fix", *WEATHER)
    assert text_of("elsewhere/post.md") == POST


def test_a_link_in_a_folder_brings_no_outside_text_into_a_report(monkeypatch):
    save("private.md", "A diary.\n" + CLEAN)
    save("work/answers/own.md", CLEAN)
    os.symlink("../../private.md", "work/answers/link.md")
    monkeypatch.chdir("work")
    result = run("answers", "--format", "html")
    assert result.exit_code == 2
    assert "diary" not in result.output
    assert "link.md" in result.stderr


@pytest.mark.parametrize("link", [os.link, lambda _, name: os.symlink("a.md", name)])
def test_two_names_of_one_post_stay_one_file(link):
    link(save("posts/a.md", POST), "posts/b.md")
    assert run("posts", "--fix", *WEATHER).exit_code == 1
    assert Path("posts/a.md").samefile("posts/b.md")
    assert MENDED in text_of("posts/b.md")


def test_fix_keeps_the_owner_and_the_mode():
    os.chmod(save("post.md", POST), 0o640)
    if os.geteuid() == 0:
        os.chown("post.md", 1234, 5678)
    before = os.stat("post.md")
    run("post.md", "--fix", *WEATHER)
    after = os.stat("post.md")
    assert MENDED in text_of("post.md")
    assert (after.st_uid, after.st_gid, after.st_mode) == (
        before.st_uid,
        before.st_gid,
        before.st_mode,
    )


def test_fix_leaves_a_read_only_post_says_so_and_still_reports():
    os.chmod(save("post.md", POST), 0o444)
    result = run("post.md", "--fix", *WEATHER)
    assert (result.exit_code, text_of("post.md")) == (2, POST)
    assert "read-only" in result.stderr
    assert "miscount" in result.stdout
