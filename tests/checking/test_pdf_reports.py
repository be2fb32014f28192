"""A PDF's findings are placed by page, since its lines are of the reader's making."""

import json
import re
from pathlib import Path

import pytest

from tests.checking.running import CLEAN, run, save
from tests.posts.pdf.typesetting import line, pdf

PAGES = ["Decision trees and entropy", CLEAN.strip().replace("0.940", "0.904")]


@pytest.fixture(autouse=True)
def handout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("notes").mkdir()
    Path("notes/a.pdf").write_bytes(pdf(*map(line, PAGES)))


def test_json_has_pages_and_no_lines():
    findings = json.loads(run("notes", "--format", "json").stdout)["findings"]
    (error,) = [finding for finding in findings if finding["verdict"] == "wrong"]
    assert [error[key] for key in ("printed", "page", "line", "column")] == ["0.904", 2, None, None]
    assert error["proof"] == {"kind": "arithmetic", "lines": [], "pages": [2]}


@pytest.mark.parametrize("form", ["text", "md", "html", "github"])
def test_reports_speak_of_pages(form):
    text = run("notes/a.pdf", "--format", form).stdout
    assert "page 2" in text
    assert not re.search(r"\b[Ll]ines?[ =]\d|a\.pdf:\d", text)


def test_the_page_with_the_mistake_is_shown_and_marked():
    page = run("notes/a.pdf", "--format", "html").stdout
    assert page.count("<img") == 1
    (target,) = re.findall('<a class="wrong"[^>]*href="#([^"]*)"', page)
    assert f'id="{target}"' in page


@pytest.mark.parametrize("flag", ["--fix", "--diff"])
def test_a_pdf_is_not_corrected(flag):
    before = Path("notes/a.pdf").read_bytes()
    result = run("notes/a.pdf", flag, "--data", "weather")
    assert (result.exit_code, Path("notes/a.pdf").read_bytes()) == (1, before)
    assert "PDF cannot be corrected" in result.stderr


def test_a_broken_pdf_fails_only_when_it_is_named():
    save("notes/a.pdf", "%PDF-1.4 and no more")
    save("notes/b.md", CLEAN)
    found, named = run("notes"), run("notes/a.pdf", "notes/b.md")
    assert (found.exit_code, named.exit_code) == (0, 2)
    assert "1 not read" in found.stdout
