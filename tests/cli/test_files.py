"""No command writes over what it read, and no document reads what is not its own."""

import ast
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import verify
from verify import InputError
from verify.cli import cli
from verify.files import guarded_run, read_bytes, rewrite_file, write_files

TABLE = "sky,play\nsun,no\nsun,no\nrain,yes\nrain,yes\n"
CLAIMS = 'version = 1\ndata = "{}"\nclaims = [{{ entropy = "1.0" }}]\n'
FILES = {
    "w.csv": TABLE,
    "v.csv": TABLE,
    "post.md": "Entropy = -(1/2)log2(1/2) - (1/2)log2(1/2) = 0.7\n",
    "directed.md": "<!-- verify: table=w.csv -->\n\nEnt(D) = 1.0\n",
    "claims.toml": CLAIMS.format("w.csv"),
    "tree.json": '{"sky": {"sun": "no", "rain": "yes"}}',
}
RUNS = [
    ("check post.md -o", "post.md"),
    ("check post.md --diff -o", "post.md"),
    ("check post.md --save-claims", "post.md"),
    ("check post.md --data w.csv -o", "w.csv"),
    ("check post.md --data w.csv --fix -o", "w.csv"),
    ("check post.md --data w.csv --save-claims", "w.csv"),
    ("check post.md --data w.csv --save-claims new.toml -o", "w.csv"),
    ("check claims.toml -o", "w.csv"),
    ("check claims.toml -o", "claims.toml"),
    ("check directed.md -o", "w.csv"),
    ("check directed.md --save-claims new.toml -o", "w.csv"),
    ("check . -o", "w.csv"),
    ("derive w.csv -o", "w.csv"),
    ("derive w.csv --validation-file v.csv -o", "v.csv"),
    ("judge w.csv tree.json -o", "w.csv"),
    ("judge w.csv tree.json -o", "tree.json"),
    ("datasets w.csv -o", "w.csv"),
    ("datasets w.csv --format text -o", "w.csv"),
]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    home = tmp_path / "home"
    (home / ".links").mkdir(parents=True)
    for name, text in FILES.items():
        (home / name).write_text(text)
    monkeypatch.chdir(home)
    return home


def run(line, *more):
    return CliRunner().invoke(cli, [*line.split(), *map(str, more)])


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.is_file()}


@pytest.mark.parametrize("spelling", ["plain", "roundabout", "symbolic link", "hard link"])
@pytest.mark.parametrize(("line", "name"), RUNS)
def test_an_input_is_never_written_over(folder, line, name, spelling):
    output = {"plain": name, "roundabout": f"{folder}/.links/../{name}"}.get(spelling, ".links/out")
    if spelling.endswith("link"):
        (os.link if spelling == "hard link" else os.symlink)(folder / name, output)
    result = run(line, output)
    assert result.exit_code == 2
    assert "will not be written over" in result.stderr
    assert contents(folder) == FILES


@pytest.mark.parametrize("link", [None, os.link, os.symlink])
def test_an_exercise_does_not_replace_its_table(folder, link):
    Path("sheet").mkdir()
    source = Path("own.csv" if link else "sheet/table.csv")
    assert run("datasets weather -o", source).exit_code == 0
    before = source.read_bytes()
    if link:
        link(source.resolve(), "sheet/answers.md")
    result = run(f"exercise --data {source} --out sheet --overwrite")
    assert "will not be written over" in result.stderr
    assert source.read_bytes() == before


def test_a_table_keeps_its_file_from_what_is_made_of_it(folder):
    table = verify.load(verify.load("w.csv"), nominal="sky")
    with pytest.raises(InputError, match="will not be written over"):
        write_files({Path("new.md"): b"", Path("w.csv"): b""}, source=table.reading.file)
    assert contents(folder) == FILES


@pytest.mark.parametrize("program", [["sh", "post.md"], ["sh", "-c", "sh ./post.md"]])
def test_a_tested_program_is_not_written_over(folder, program):
    assert "will not be written over" in run("conform -o post.md --", *program).stderr
    assert contents(folder) == FILES


def test_the_examples_do_not_replace_a_readme_or_an_edited_copy(folder):
    Path("README.md").write_text("# My project\n")
    assert run("examples --out .").exit_code == 2
    assert contents(folder) == FILES | {"README.md": "# My project\n"}
    Path("README.md").write_text("# Worked examples\n")
    Path("tan").mkdir()
    Path("tan/claims.toml").write_text("mine")
    assert run("examples --out .").exit_code == 0
    assert Path("tan/claims.toml").read_text() == "mine"
    assert "tan/report.md" in Path("README.md").read_text(encoding="utf-8")


def test_a_way_through_a_folder_that_does_not_exist_is_no_way_round(folder):
    assert run("datasets w.csv --format arff -o nowhere/../w.csv").exit_code == 2
    assert contents(folder) == FILES


@pytest.mark.parametrize("piped", [False, True])
def test_the_source_of_standard_input_is_not_written_over(folder, piped):
    command = [sys.executable, "-m", "verify", "derive", "-", "-o", "w.csv"]
    environment = os.environ | {"PYTHONPATH": str(Path(verify.__file__).parents[1])}
    with open("w.csv", "rb") as file:
        source = {"input": file.read()} if piped else {"stdin": file}
        done = subprocess.run(command, capture_output=True, env=environment, **source)
    assert (done.returncode, contents(folder)) == (2, FILES)


def test_the_refusal_speaks_chinese(folder):
    assert "不能覆盖" in run("datasets w.csv -o w.csv --lang zh").stderr


def test_other_files_are_still_replaced(folder):
    assert run("datasets w.csv --format arff -o v.csv").exit_code == 0
    assert "@relation" in Path("v.csv").read_text()


def test_two_outputs_are_not_one_file(folder):
    with guarded_run(), pytest.raises(InputError, match="one file"):
        write_files({Path("new"): b"a", folder / "new": b"b"})
    assert contents(folder) == FILES


def test_every_file_passes_through_the_guard():
    """Only the package's own wording is read elsewhere."""
    package = Path(verify.__file__).parent
    methods = {"read_bytes", "read_text", "write_bytes", "write_text", "open"}
    found = {
        path.relative_to(package).as_posix()
        for path in package.rglob("*.py")
        if path.name != "wording.py"
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call)
        and (getattr(node.func, "id", "") == "open" or getattr(node.func, "attr", "") in methods)
        and not ast.unparse(node).startswith(("os.open(os.devnull", "self.open("))
    }
    assert found == {"files.py"}


@pytest.mark.parametrize(
    "name",
    ["../secret.csv", "{outside}", "link.csv", "link", "up/secret.csv", ".env", "../none.csv"],
)
def test_a_claims_file_reads_nothing_from_outside(folder, name):
    secret = folder.parent / "secret.csv"
    for path in (secret, folder / ".env"):
        path.write_text("user,password\nroot,hunter2\nme,swordfish\n")
    for link, target in (("link.csv", secret), ("link", secret), ("up", folder.parent)):
        os.symlink(target, link)
    Path("claims.toml").write_text(CLAIMS.format(name.format(outside=secret)))
    result = run("check claims.toml")
    assert result.exit_code == 2
    assert "--data" in result.stderr
    assert "hunter2" not in result.output
    assert run("check claims.toml --data w.csv").exit_code == 0


def test_a_claims_file_does_not_read_standard_input(folder):
    Path("claims.toml").write_text(CLAIMS.format("-"))
    assert CliRunner().invoke(cli, ["check", "claims.toml"], input=TABLE).exit_code == 2


def test_a_claims_file_reads_under_its_own_folder_or_the_working_folder(folder, monkeypatch):
    Path("posts").mkdir()
    Path("posts/claims.toml").write_text(CLAIMS.format("../w.csv"))
    assert run("check posts/claims.toml").exit_code == 0
    monkeypatch.chdir("posts")
    assert run("check claims.toml").exit_code == 2
    assert run("check ../claims.toml").exit_code == 0


@pytest.mark.parametrize("linked", [False, True])
@pytest.mark.parametrize("new", [b"short", b"long" * 100])
def test_rewriting_keeps_links_owner_and_mode(folder, linked, new):
    path = Path("post.md")
    path.chmod(0o640)
    if os.geteuid() == 0:
        os.chown(path, 12, 34)
    if linked:
        os.link(path, "twin.md")
    os.symlink("post.md", "alias.md")
    before = path.stat()
    with guarded_run():
        read_bytes(path)
        rewrite_file(Path("alias.md"), new, within=folder)
    after = path.stat()
    assert Path("twin.md" if linked else "post.md").read_bytes() == new
    assert Path("alias.md").is_symlink()
    for kept in ("st_mode", "st_uid", "st_gid", "st_nlink"):
        assert getattr(after, kept) == getattr(before, kept)


def test_rewriting_declines_read_only_files_and_links_that_lead_out(folder):
    os.symlink("../post.md", ".links/post.md")
    with pytest.raises(InputError, match="leads out"):
        rewrite_file(Path(".links/post.md"), b"new", within=Path(".links"))
    Path("post.md").chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        rewrite_file(Path("post.md"), b"new", within=folder)
    assert contents(folder) == FILES


@pytest.mark.parametrize("linked", [False, True])
def test_a_write_that_fails_leaves_the_file_as_it_was(folder, linked):
    resource = pytest.importorskip("resource")
    if linked:
        os.link("post.md", ".links/twin.md")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200, limits[1]))
    try:
        with pytest.raises(InputError, match="cannot write"):
            rewrite_file(Path("post.md"), b"x" * 1000, within=folder)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents(folder) == FILES


def test_a_set_of_files_is_written_whole_or_not_at_all(folder):
    with pytest.raises(InputError, match="cannot write"):
        write_files({Path("w.csv"): b"new", Path("post.md/inside"): b"new"})
    assert contents(folder) == FILES
