"""`verify check` as an author runs it."""

import json
import os
import subprocess
import sys
from html.parser import HTMLParser
from itertools import pairwise
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import verify
from tests.checking.running import CHINESE, CLEAN, POST, run, save


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["clean.md"], 0),
        (["post.md", "clean.md"], 1),
        (["empty.md"], 2),
        (["empty.md", "clean.md"], 2),
        (["empty.md", "--allow-empty"], 0),
        (["asked.md"], 0),
        (["asked.md", "--strict"], 1),
        (["absent.md", "clean.md"], 2),
        (["notes"], 0),
        (["other"], 2),
        (["picture.png"], 2),
        (["clean.md", "--data", "no-such-table"], 2),
        (["clean.md", "-o", "clean.md"], 2),
    ],
)
def test_exit_codes(arguments, code):
    for name in ("empty.md", "notes/empty.md", "other/empty.md"):
        save(name, "Release 3.11.7 came out on 2023-12-04.\n")
    save("asked.md", "left [1, 9]: entropy = 0.496\n")
    for name in ("clean.md", "notes/deep/clean.md"):
        save(name, CLEAN)
    for name in ("post.md", "notes/.hidden/post.md"):
        save(name, POST)
    save("notes/pyproject.toml", "[project]\n")
    Path("picture.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    result = run(*arguments)
    assert result.exit_code == code
    assert bool(result.stderr) == (code == 2)


def test_json_is_printed_even_if_nothing_was_checked():
    result = run(save("empty.md", "Nothing here.\n"), "--format", "json")
    assert (result.exit_code, json.loads(result.stdout)["findings"]) == (2, [])


def test_json_places_are_those_of_the_file():
    findings = json.loads(run(save("post.md", CHINESE), "--format", "json").stdout)["findings"]
    errors = [f for f in findings if f["verdict"] == "wrong"]
    assert [f["printed"] for f in errors] == ["0.989", "0.114"]
    for finding in errors:
        line = CHINESE.split("\n")[finding["line"] - 1]
        assert line[finding["column"] - 1 :].startswith(finding["printed"])


def test_the_caret_lines_up_under_chinese():
    lines = run(save("post.md", CHINESE)).stdout.splitlines()
    source, carets = next(pair for pair in pairwise(lines) if "0.114" in pair[0] and "^" in pair[1])
    assert len(source[: source.index("0.114")].encode("gbk")) == carets.index("^^^^^")


def test_standard_input():
    assert run("-", input=POST).exit_code == 1


def test_saved_claims_check_as_the_post_did():
    run(save("post.md", POST), "--save-claims", "claims.toml")
    post, claims = (verify.check(name).findings for name in ("post.md", "claims.toml"))
    assert [(f.line, f.verdict, f.value) for f in claims] == [
        (f.line, f.verdict, f.value) for f in post
    ]


def test_github_annotations_are_one_line_each():
    lines = run(save("a,b.md", POST), "--format", "github").stdout.splitlines()
    assert lines[0].startswith("::error file=a%2Cb.md,title=miscount,line=11,col=21::")
    assert all(line.startswith("::") for line in lines)


class Text(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.text, self.tags = "", set()
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("name", ["a|b", "<u>", "$x_1$", "50%", "*a*", "{0}", "[a](b)"])
def test_names_stay_text(name, lang):
    claims = f'{{ attribute = "{name}", gain = 0.5 }}, {{ node = "{name}=p", counts = [1, 0] }}'
    data = [[name, "class"], ["p", "yes"], ["q", "no"]]
    report = verify.check(save("c.toml", f"version = 1\ndata = {data}\nclaims = [{claims}]"))
    rendered = MarkdownIt().enable("table").render(report.render("md", lang))
    for page in map(Text, (rendered, report.render("html", lang))):
        assert f"{name}=p" in page.text
        assert not page.tags & {"u", "em", "script"}


def test_the_page_escapes_the_post():
    page = Text(run(save("post.md", POST + "<script>x</script>\n"), "--format", "html").stdout)
    assert "<script>x</script>" in page.text
    assert "script" not in page.tags


@pytest.mark.parametrize(
    "setting", [{"LC_ALL": "C", "PYTHONUTF8": "0"}, {"PYTHONIOENCODING": "gbk"}]
)
def test_output_in_other_locales(setting):
    command = [sys.executable, "-m", "verify", "check", save("post.md", CHINESE), "--lang", "zh"]
    result = subprocess.run(command, capture_output=True, env=os.environ | setting)
    assert (result.returncode, result.stderr) == (1, b"")
    assert "敲声" in result.stdout.decode("utf-8")


@pytest.mark.parametrize(("suffix", "start"), [("html", "<!DOCTYPE"), ("md", "2 files: 1 with")])
def test_a_folder_s_report_takes_its_format_from_the_suffix_and_names_each_file(suffix, start):
    save("posts/one.md", POST)
    save("posts/two.md", "# A title\n\n" + CLEAN)
    assert run("posts", "-o", f"report.{suffix}").exit_code == 1
    text = Path(f"report.{suffix}").read_text(encoding="utf-8")
    assert text.startswith(start)
    assert text.count("two.md") >= 2


def test_raised_digits_survive_in_saved_claims():
    run(save("a.md", "Gini = 1 - (2/5)² - (3/5)² = 0.48\n"), "--save-claims", "claims.toml")
    assert verify.check("claims.toml").ok
