"""The manual's examples are run, in a copy of docs/examples, and its links are followed."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

from verify.checking.claims import Doubt
from verify.checking.claims_file.schema import FIGURE_KEYS, STATEMENT_KEYS
from verify.checking.findings import Route, Why
from verify.trees.rules import Rules

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
by_name = {"ids": lambda page: page.name}


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    return [m[2] for m in re.finditer(rf"^(```+){language}\n(.*?)^\1$", text_of(page), re.M | re.S)]


def having(language):
    return [page for page in PAGES if blocks(page, language)]


@pytest.fixture
def examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs" / "examples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


@pytest.mark.usefixtures("examples")
@pytest.mark.parametrize("page", having("console"), **by_name)
def test_commands(page):
    for session in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.M)[1:]:
        command, _, expected = session.replace("\\\n", "").partition("\n")
        if "node " in command and "-- node" in command and not shutil.which("node"):
            continue
        run = subprocess.run(
            command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
        )
        matches = doctest.OutputChecker().check_output(expected, run.stdout, FLAGS)
        assert matches, f"$ {command}\n{run.stdout}"


@pytest.mark.usefixtures("examples")
@pytest.mark.parametrize("page", having("pycon"), **by_name)
def test_python(page):
    source = "\n".join(blocks(page, "pycon"))
    test = doctest.DocTestParser().get_doctest(source, {}, page.name, str(page), 0)
    failed, attempted = doctest.DocTestRunner(optionflags=FLAGS).run(test)
    assert attempted
    assert not failed


@pytest.mark.parametrize("page", PAGES, **by_name)
def test_links(page):
    prose = re.sub(r"^```.*?^```$|`[^`\n]*`", "", text_of(page), flags=re.M | re.S)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", prose):
        headings = re.findall(r"^#+ (.+)", text_of(page.parent / (target or page.name)), re.M)
        assert anchor in {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("docs/conventions.md", [rule.name for rule in fields(Rules) if rule.name != "name"]),
        ("docs/claims.md", [*FIGURE_KEYS, *STATEMENT_KEYS]),
        ("docs/check.md", [*Why, *Route, *Doubt]),
    ],
)
def test_references_are_complete(page, names):
    assert [name for name in names if f"`{name}`" not in text_of(page)] == []
