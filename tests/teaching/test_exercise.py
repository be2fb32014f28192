import json
import re
import shlex
import warnings
from hashlib import sha256
from pathlib import Path

import pytest
from click.testing import CliRunner

import verify
from tests.teaching.campaign import examine, solved
from tests.teaching.solver import Solution
from verify.cli import cli
from verify.data.writers import to_csv
from verify.derivation.exercises import search
from verify.derivation.exercises.topics import TOPICS, Topic
from verify.trees.rules import RULE_SETS

FILES = ["answers.md", "questions.md", "table.csv"]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(line):
    return CliRunner().invoke(cli, shlex.split(line), catch_exceptions=False)


def contents(folder="."):
    files = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 8, 11, 17, 25, 37, 43])
def test_keys_agree_with_an_independent_solution_and_answers_are_marked_rightly(seed, tmp_path):
    counts, faults = examine(seed, tmp_path)
    assert counts["passed in keys"] >= counts["figures solved"] >= 10
    assert counts["errors proved"]
    assert {kind: found for kind, found in faults.items() if found} == {}


@pytest.mark.parametrize("seed", [3, 4])
def test_regression_keys_agree_with_an_independent_solution(seed, tmp_path):
    assert solved(seed, tmp_path).audit() >= 10


@pytest.mark.parametrize(
    "pattern", [r"(?<=≈ 0\.)\d", r"(?<=\| 0\.)\d", r"(?<=labelled “)\w", r"(?<=as “\*\*)\w"]
)
def test_the_solver_notices_a_wrong_key(pattern, tmp_path):
    verify.exercise(seed=1).save(tmp_path)
    key = tmp_path / "answers.md"
    wrong = re.sub(pattern, lambda m: "12"[m[0] == "1"], key.read_text(encoding="utf-8"), count=1)
    key.write_text(wrong, encoding="utf-8")
    with pytest.raises(AssertionError):
        Solution(tmp_path, "id3", 2).audit()


def test_a_seed_gives_the_same_tables_everywhere():
    """Teachers keep seeds. A new digest means other exercises for them, and must be announced."""
    made = [verify.exercise(rules=rules, seed=7) for rules in ("c45", "cart", "cart-regression")]
    made += [*verify.exercise(seed=7).variants(2), verify.exercise("restaurant", seed=7)]
    tables = "".join(to_csv(one.table) for one in made).encode()
    assert sha256(tables).hexdigest()[:16] == "b234f4e77b863f46"


@pytest.mark.parametrize("topic", TOPICS)
def test_both_languages_pose_one_problem_in_names_that_load_plainly(topic):
    made = [
        verify.exercise(topic=topic, attributes=9, allow_ties=True, lang=lang)
        for lang in ("en", "zh")
    ]
    english, chinese = ([c.codes for c in (*e.table.attributes, e.table.target)] for e in made)
    assert english == chinese
    for lang, one in zip(("en", "zh"), made, strict=True):
        Path(f"{lang}.csv").write_text(to_csv(one.table), encoding="utf-8")
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            loaded = verify.load(f"{lang}.csv")
        assert verify.grow(loaded).to_json() == one.tree.to_json()
        named = Topic.named(topic, lang)
        words = [w for f in (*named.nominal, named.classes) for w in (f.name, *f.values)]
        assert len(set(words)) == len(words)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_every_rule_set_gives_a_tree_without_ties(rules):
    assert run(f"exercise --seed 3 --rules {rules} --out x").exit_code == 0
    assert list(contents("x")) == FILES
    derived = run(f"derive x/table.csv --rules {rules} --max-depth 2 --format json")
    nodes = [json.loads(derived.stdout)["tree"]]
    for node in nodes:
        assert len(node.get("tied", ())) < 2
        nodes += (branch["node"] for branch in node.get("branches", ()))
    assert len(nodes) >= 5


@pytest.mark.parametrize(("depth", "rows", "attributes"), [(1, 6, 2), (2, 9, 3), (3, 20, 5)])
def test_the_size_is_as_asked(depth, rows, attributes, tmp_path):
    verify.exercise(seed=5, depth=depth, rows=rows, attributes=attributes).save(tmp_path)
    solution = Solution(tmp_path, "id3", depth)
    assert (len(solution.rows), len(solution.head)) == (rows, attributes + 2)
    assert solution.audit()


def test_the_sheet_gives_nothing_away():
    sheet = verify.exercise(seed=1, rules="c45").questions()
    assert not re.search(r"\d\.\d\d", sheet)
    assert "split information and gain ratio of each attribute" in sheet


def test_variants_differ_but_are_as_much_work():
    assert run("exercise --seed 2 --variants 4 --format html --format tex --out c").exit_code == 0
    folders = [Path(f"c/variant-{n}") for n in range(1, 5)]
    solutions = [Solution(folder, "id3", 2) for folder in folders]
    assert all(solution.audit() for solution in solutions)
    assert len({solution.sections[1] for solution in solutions}) == 4
    assert len({len(solution.sections) for solution in solutions}) == 1
    assert len(contents(folders[3])) == 7
    assert "(variant 4)" in (folders[3] / "questions.tex").read_text(encoding="utf-8")
    assert verify.exercise(seed=2).variants(2)[1].answers() == solutions[1].key


def test_a_small_table_is_kept_whole_if_it_is_clear(tmp_path):
    made = verify.exercise("weather")
    assert (len(made.table), made.notes) == (14, [])
    made.save(tmp_path)
    assert Solution(tmp_path, "id3", 2).audit()


def test_rows_are_left_out_to_avoid_ties_and_the_teacher_is_told():
    said = run("exercise --data watermelon-2.0 --depth 2 --attributes 6 --out x").output
    assert "--allow-ties" in said
    left = re.findall(r"\d+", re.search("it leaves out (.*)", said)[1])
    taken = [n for n in range(1, 18) if str(n) not in left]
    source = run("datasets watermelon-2.0").output.splitlines()
    written = Path("x/table.csv").read_text(encoding="utf-8-sig").splitlines()
    assert [row.split(",")[1:] for row in written[1:]] == [source[n].split(",")[1:] for n in taken]
    whole = verify.exercise("watermelon-2.0", allow_ties=True)
    assert len(whole.table) == 17
    assert "If attributes tie" in whole.questions()


def test_a_large_table_gives_an_excerpt_that_the_keys_command_reads_alike():
    lines = [
        f"{n % 3},{'SML'[n // 3 % 3]},{'<b>$x$' if n % 4 else 'y'},{int(n % 3 + n // 3 % 3 > 2)}"
        for n in range(90)
    ]
    Path("own.csv").write_text("\n".join(["zone,size,mark,sold", *lines]), encoding="utf-8")
    made = run("exercise --data own.csv --nominal zone --ordinal size=S,M,L --format html --out x")
    assert made.exit_code == 0
    assert "<b>" not in Path("x/questions.html").read_text(encoding="utf-8")
    key = Path("x/answers.md").read_text(encoding="utf-8")
    flags = re.search("`verify check answers/ --data table.csv(.*)`", key)[1]
    derived = run(f"derive x/table.csv {flags} --max-depth 2 --no-closed-forms --full").stdout
    choices = [re.findall(r"### The choice.*?\*\*", page, flags=re.S) for page in (key, derived)]
    assert choices[0] == choices[1] != []


def test_a_table_of_class_counts_is_posed_with_its_weights():
    Path("own.csv").write_text("a,b,yes,no\np,x,9,1\np,y,2,7\nq,x,1,8\nq,y,0,9\n")
    assert run("exercise --data own.csv --counts yes,no --allow-ties --out x").exit_code == 0
    assert "as many examples as its weight" in Path("x/questions.md").read_text(encoding="utf-8")
    assert "--weights weight" in Path("x/answers.md").read_text(encoding="utf-8")


def test_a_target_is_centred_where_leaves_are_drawn_towards_0():
    target = verify.exercise(rules="xgboost", seed=5).table.numeric_target
    assert target.name == "extra_hours"
    assert min(target.values) < 0 < max(target.values)


def test_nothing_is_overwritten_unasked():
    run("exercise --seed 1 --format html --out x")
    before = contents()
    refused = run("exercise --seed 2 --out x")
    assert (refused.exit_code, contents()) == (2, before)
    assert "--overwrite" in refused.stderr
    assert run("exercise --data x/table.csv --overwrite --out x").exit_code == 2
    assert contents() == before
    run("exercise --seed 2 --overwrite --out x")
    run("exercise --seed 2 --format html --out y")
    assert contents("x") == contents("y")


def test_saving_from_python_keeps_the_table_that_was_given():
    run("exercise --seed 1 --rows 30 --out x")
    before = contents()
    with pytest.raises(verify.InputError, match="will not be written over"):
        verify.exercise("x/table.csv").save("x", overwrite=True)
    assert contents() == before


def test_formats_and_variants_can_be_added_but_an_edited_sheet_is_kept():
    run("exercise --variants 2 --out x")
    assert run("exercise --variants 3 --format tex --out x").exit_code == 0
    assert len(contents()) == 15
    Path("x/variant-2/questions.md").write_text("mine")
    before = contents()
    assert (run("exercise --variants 4 --out x").exit_code, contents()) == (2, before)


@pytest.mark.parametrize("obstacle", ["c/variant-2", "c/variant-2/answers.md/note"])
def test_an_obstacle_to_one_variant_stops_them_all(obstacle):
    Path(obstacle).parent.mkdir(parents=True)
    Path(obstacle).write_text("mine")
    assert run("exercise --variants 2 --overwrite --out c").exit_code == 2
    assert contents() == {obstacle: b"mine"}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--rows 1000", "from 4 to 60"),
        ("--variants 0", "from 1 to 200"),
        ("--depth 4 --attributes 2", "at least 4 nominal attributes"),
        ("--numeric 3 --attributes 2", "only 2 in all"),
        ("--attributes 12", "at most 6 nominal and 3 numeric"),
        ("--topic flat", "Did you mean 'flats'"),
        ("--rules sdr --classes 3", "no classes"),
        ("--target play", "needs --data"),
        ("--data weather --topic cafe", "invented table"),
        ("--data weather --rows 20", "only 14 rows"),
        ("--data hours-played", "cart-regression"),
        ("--rows 4 --depth 4", "found no table"),
        ("--data weather --rows 14 --variants 2", "only 1 different variant"),
        ("--rows 3 --lang zh", "4 至 60"),
    ],
)
def test_refusals(flags, cause, monkeypatch):
    monkeypatch.setattr(search, "MAX_TRIALS", 50)
    result = run(f"exercise --out x {flags}")
    assert result.exit_code == 2
    assert cause in result.stderr
    assert not Path("x").exists()
