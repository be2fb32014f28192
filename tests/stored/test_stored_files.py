"""What users stored with an earlier release opens whole, and its JSON keeps every key and value."""

import gzip
import json
import shutil
from fractions import Fraction
from pathlib import Path

import pytest
from click.testing import CliRunner

import verify
from verify.cli import cli

FOLDER = Path(__file__).parent / "0.1.0"
LINES = (FOLDER / "commands.txt").read_text(encoding="utf-8").splitlines()
COMMANDS = {name: words for name, *words in map(str.split, LINES) if name != "#"}
WORDING = {"message", "causes", "reading", "text", "latex"}
"""The manual lets these change."""
DIAGNOSIS = {"codes", "follows", "changes_tree"}
"""What an error is traced to may be corrected, as long as its verdict and value stay."""


@pytest.fixture(autouse=True)
def in_folder(monkeypatch):
    monkeypatch.chdir(FOLDER)


def stored(name):
    return gzip.decompress((FOLDER / f"{name}.gz").read_bytes()).decode()


def differences(old, new, path=""):
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key not in new:
                yield f"{path}/{key} is gone"
            elif key not in WORDING | DIAGNOSIS:
                yield from differences(value, new[key], f"{path}/{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, f"{path}/{index}")
    elif old != new:
        yield f"{path}: {old!r:.200} is now {new!r:.200}"


@pytest.mark.parametrize("name", [name for name in COMMANDS if name.endswith(".json")])
def test_the_same_command_gives_all_that_it_gave(name):
    """A check opens a stored claims file, and a judge a stored tree."""
    words = COMMANDS[name]
    tree = stored(name.replace(".judge.", ".tree.")) if "-" in words else None
    result = CliRunner().invoke(cli, words, input=tree)
    assert result.exit_code in (0, 1), result.stderr
    assert list(differences(json.loads(stored(name)), json.loads(result.stdout))) == []


def vectors(kind):
    lines = [line for name in COMMANDS if "vectors" in name for line in stored(name).splitlines()]
    found = [json.loads(line, parse_float=Fraction) for line in lines]
    found = [vector for vector in found if vector["kind"] == kind]
    assert found
    return found


def test_stored_comparisons_hold():
    for vector in vectors("comparison"):
        a, b = (getattr(verify, vector["measure"])(vector[side]) for side in "ab")
        assert {"<": a < b, "=": a == b, ">": a > b}[vector["relation"]]


def test_stored_scores_hold():
    for vector in vectors("scores"):
        for measure in ("gain", "split_info", "gain_ratio", "gini_index"):
            if vector[measure] is not None:
                found = float(getattr(verify, measure)(vector["counts"]))
                assert found == pytest.approx(float(vector[measure]["value"]), rel=1e-14)


def test_the_trees_of_stored_vectors_are_judged_right():
    for vector in vectors("tree"):
        nominal = [column["name"] for column in vector["attributes"] if column["type"] == "nominal"]
        table = verify.load(
            vector["rows"], vector["labels"], weights=vector["weights"], nominal=nominal
        )
        judgement = verify.judge(vector["tree"], table, vector["rules"]["name"])
        assert judgement.ok
        assert judgement.complete


def test_new_vectors_have_the_keys_of_the_stored_ones():
    """Those of a tree are also the keys of the protocol's request."""
    result = CliRunner().invoke(cli, COMMANDS["c45.vectors.jsonl"])
    new = {vector["kind"]: vector for vector in map(json.loads, result.stdout.splitlines())}
    for kind in ("comparison", "scores", "tree"):
        assert vectors(kind)[0].keys() <= new[kind].keys()
        assert new[kind]["version"] == 1


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is absent")
def test_a_program_for_the_first_protocol_still_conforms():
    result = CliRunner().invoke(cli, ["conform", "--tables", "60", "--", "node", "id3.js"])
    assert result.exit_code == 0, result.output
