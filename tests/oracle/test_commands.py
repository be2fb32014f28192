import json
import shutil
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from sklearn.metrics import mutual_info_score
from sympy import sympify

import verify
from verify.cli import cli
from verify.oracle.conform import protocol

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "docs" / "examples"
STUMP = "{'humidity': {'high': 'no', 'normal': 'yes'}}"
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")


def run(*arguments, stdin=None):
    return CliRunner().invoke(cli, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def test_a_failure_shows_path_rows_better_split_and_exact_scores():
    result = run("judge", "weather", "-", "--max-depth", 1, stdin=STUMP)
    assert result.exit_code == 1
    for part in ("the root", "All 14 rows", "humidity: 0.151836", "outlook: 0.246750", "log2(7)"):
        assert part in result.stdout


def test_json_report():
    report = json.loads(run("judge", "weather", "-", "--format", "json", stdin=STUMP).stdout)
    assert (report["version"], report["ok"], report["counts"]["wrong"]) == (1, False, 3)
    finding = report["nodes"][0]["findings"][0]
    assert finding["better"]["attribute"] == "outlook"
    assert float(sympify(finding["loss"]["exact"])) == pytest.approx(0.246750 - 0.151836, abs=1e-6)
    assert report["nodes"][1]["path"] == ["humidity=high"]


def test_a_derived_tree_passes(tmp_path):
    tree = tmp_path / "tree.json"
    tree.write_text(verify.grow("watermelon-3.0", "j48").to_json(), encoding="utf-16")
    assert run("judge", "watermelon-3.0", tree, "--rules", "j48", "--strict").exit_code == 0
    assert run("judge", "watermelon-3.0", tree, "--rules", "cart").exit_code == 1
    assert run("judge", "weather", tree).exit_code == 2
    assert run("judge", "weather", tmp_path / "none.json").exit_code == 2


def test_a_derivation_names_its_own_rules():
    options = ["--rules", "cart", "--min-weight", "1.5", "--prefer", "wind", "--format", "json"]
    result = run(
        "judge", "weather", "-", "--strict", stdin=run("derive", "weather", *options).stdout
    )
    assert result.exit_code == 0
    assert "the cart rules with --min-weight 1.5 --prefer wind" in result.stdout


def test_users_text_stays_text_in_markdown(tmp_path):
    (data := tmp_path / "t.csv").write_text("<b>|x,y\na,*p*\nb,q\n")
    result = run("judge", data, "-", "--format", "md", stdin='{"label": "q"}')
    assert r"| gain of \<b>\|x | 1.000000 | `1` |" in result.stdout
    assert r"\*p\*" in result.stdout


def program(body):
    """A program that is right unless `body`, run for each table, interferes."""
    source = f"""
import json, os, sys, time
sys.path.insert(0, {str(ROOT)!r})
from tests.oracle.planted import Learner
for number, line in enumerate(sys.stdin):
    table = json.loads(line)
    rows = table["rows"]
    answer = json.dumps(Learner("id3")(rows, table["labels"], table["weights"]))
    {body}
    print(answer, flush=True)
"""
    return "--", sys.executable, "-c", source


@pytest.mark.parametrize(
    ("body", "status", "parts"),
    [
        ("pass", 0, ["Passed 12 tables"]),
        ("if len(rows) > 4: print(answer); break", 0, ["Passed 12 tables"]),
        ("if number % 3 == 0: answer = json.dumps({'skip': 'some'})", 0, ["Skipped: 4 tables"]),
        ("if number: answer = json.dumps({'skip': 'most'})", 2, ["Too little was judged"]),
        ("answer = json.dumps({'skip': 'all'})", 2, ["Nothing was judged"]),
        ("if len(rows) > 2: sys.exit('out of cheese')", 1, ["3 rows", "status 1", "out of cheese"]),
        ('if len(rows) > 2: answer = \'{"error": "oops"}\'', 1, ["reported an error: oops"]),
        ("answer = 'Segmentation'", 1, ["'Segmentation', which is not a JSON object"]),
        ('answer = \'{"label": "cat"}\'', 1, ["unknown class"]),
        ("print(answer)", 1, ["more than one line"]),
        ("if number == 3: os._exit(3)", 1, ["not when given it again afresh"]),
    ],
)
def test_conform_reports_what_the_program_does(body, status, parts):
    result = run("conform", "--tables", 12, "--max-rows", 6, "--kinds", "nominal", *program(body))
    assert result.exit_code == status
    assert all(part in result.stdout for part in parts), result.stdout


def test_an_unsupported_kind_of_attribute_gets_a_hint():
    result = run("conform", *program("assert not any(isinstance(c, str) for c in rows[0])"))
    assert "give --kinds continuous" in result.stdout


def test_rules_may_name_what_some_tables_lack():
    named = ["--class-weight", "2=1", "--prefer", "x3", "--prefer-label", "2", "--tables", 9]
    assert run("conform", *named, *program("pass")).exit_code == 0
    assert run("conform", *named, "--export").exit_code == 0


def test_a_stall_is_reported():
    result = run("conform", "--timeout", 0.3, "--format", "json", *program("time.sleep(60)"))
    assert (result.exit_code, json.loads(result.stdout)["failure"]["kind"]) == (1, "stall")


def test_an_endless_line_is_cut_off(monkeypatch):
    monkeypatch.setattr(protocol, "MAX_LINE_BYTES", 1000)
    result = run("conform", "--", sys.executable, "-Sc", "while True: print('x', end='')")
    assert "printed a line of over" in result.stdout


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["--", "./no-such-program"],
        ["--export", "--", "node"],
        ["--timeout", "nan", "--", "node"],
        ["--class-weight", "heavy", *program("pass")],
        ["--rules", "weka-id3", "--gaps", "--export"],
    ],
)
def test_a_job_that_cannot_be_done(arguments):
    result = run("conform", *arguments)
    assert result.exit_code == 2
    assert result.stderr.startswith("verify: ")


@needs_node
def test_a_program_in_javascript():
    command = ["--", "node", EXAMPLES / "id3.js"]
    assert run("conform", "--tables", 80, "--strict", *command).exit_code == 0
    first, second = (run("conform", "--seed", 3, *command, "--unweighted") for _ in range(2))
    assert first.exit_code == 1
    assert "children-unweighted" in first.stdout
    assert first.stdout == second.stdout


def test_the_exported_vectors_are_current_and_right():
    text = run("conform", "--export", "--tables", 30, "--max-rows", 10).stdout
    assert text == (EXAMPLES / "vectors.jsonl").read_text(encoding="utf-8")
    vectors = list(map(json.loads, text.splitlines()))
    assert "".join(v["relation"] for v in vectors if v["kind"] == "comparison") == "==>><==<"
    for vector in vectors:
        if vector["kind"] == "scores":
            nats = mutual_info_score(None, None, contingency=vector["counts"])
            assert float(vector["gain"]["value"]) == pytest.approx(
                nats * 1.4426950408889634, abs=1e-12
            )
        elif vector["kind"] == "tree":
            table = verify.load(vector["rows"], vector["labels"], weights=vector["weights"])
            assert verify.judge(vector["tree"], table, strict=True).ok
    assert any(len(v["tree"].get("tied_splits", ())) > 1 for v in vectors if "tree" in v)


@pytest.mark.parametrize("form", ["label", "int(label)", "{'version': 1, 'tree': label}"])
def test_a_tree_may_be_one_bare_label(form, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "0").write_text("a label is never a path")
    leaf = "(label := json.loads(answer)['label']) and 'branches' not in answer"
    result = run("conform", "--tables", 20, *program(f"if {leaf}: answer = json.dumps({form})"))
    assert result.exit_code == 0, result.stdout


def test_a_run_without_a_split_exits_with_2():
    body = "answer = json.dumps(max(table['labels'], key=table['labels'].count))"
    options = ["--tables", 5, "--no-weights", "--max-depth", 0, "--format", "json"]
    result = run("conform", *options, *program(body))
    assert (result.exit_code, json.loads(result.stdout)["ok"]) == (2, False)
