"""The pre-commit hook reads what `verify check .` reads, and fails where that fails."""

import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from verify.cli import cli
from verify.cli.folders import POSTS, posts_in

TEXT = (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text(encoding="utf-8")
HOOK = dict(re.findall(r"(?m)^[- ] (\w+): (.*)$", TEXT))


def run(*words):
    return CliRunner().invoke(cli, [*HOOK["entry"].split()[1:], *map(str, words)])


def test_the_hook_and_a_folder_take_the_same_files(tmp_path):
    ends = [*POSTS, "claims.toml", ".claims.toml", ".toml", ".csv", ".py", ".md.bak", "md"]
    for number, end in enumerate([*ends, *map(str.upper, ends), *map(str.title, ends)]):
        (tmp_path / f"{number}{end}").touch()
    hooked = [path for path in sorted(tmp_path.iterdir()) if re.search(HOOK["files"], str(path))]
    assert hooked == sorted(posts_in(tmp_path))
    assert {".Rmd", ".PDF"} <= {path.suffix for path in hooked}


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("post.Rmd", "Entropy = -(1/2)log2(1/2) - (1/2)log2(1/2) = 0.7\n", 1),
        ("requirements.txt", "numpy==2.0\n", 0),
        ("figure.pdf", "%PDF-1.4 cut short", 0),
        ("claims.toml", "version =", 2),
    ],
)
def test_only_a_fault_stops_a_commit(saved, name, content, code):
    assert run(saved(content, name)).exit_code == code


def test_a_file_that_is_not_there_is_no_success(tmp_path):
    assert run(tmp_path / "post.pdf").exit_code == 2
